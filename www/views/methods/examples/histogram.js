// How much there is of each colour, with LEVELS levels of red, green and blue.
const LEVELS = 4;

function describe(picture) {
  const pixels = resize(picture, 64, 64).pixels();
  const shares = new Array(LEVELS ** 3).fill(0);
  for (const pixel of pixels) {
    const [red, green, blue] = pixel.map((value) => Math.floor((value * LEVELS) / 256));
    shares[(red * LEVELS + green) * LEVELS + blue] += 1 / pixels.length;
  }
  return shares;
}

// Swain and Ballard's intersection: the share that two pictures do not have in common.
function distance(a, b) {
  let common = 0;
  for (let bin = 0; bin < a.length; bin++) common += Math.min(a[bin], b[bin]);
  return 1 - common;
}
