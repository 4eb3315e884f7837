/** A codevector as the 2x2 tile that it stands for. */
export function Codevector({ values }: { values: number[] }) {
  const pixels = [0, 3, 6, 9].map((first) => values.slice(first, first + 3).map(Math.round));
  return (
    <span class="codevector" title={pixels.map((pixel) => pixel.join(" ")).join(" | ")}>
      {pixels.map((pixel, place) => (
        <span key={place} style={{ background: `rgb(${pixel.join(" ")})` }} />
      ))}
    </span>
  );
}
