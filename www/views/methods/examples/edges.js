// Shape without colour: how strong the edges of four directions are, in each cell of a grid.
const SIDE = 64;
const CELLS = 4;

function describe(picture) {
  const small = resize(picture, SIDE, SIDE);
  const strengths = new Array(CELLS * CELLS * 4).fill(0);
  for (let y = 1; y < SIDE - 1; y++) {
    for (let x = 1; x < SIDE - 1; x++) {
      const across = small.grey(x + 1, y) - small.grey(x - 1, y);
      const down = small.grey(x, y + 1) - small.grey(x, y - 1);
      const changes = [across, down, (across + down) / Math.SQRT2, (across - down) / Math.SQRT2].map(Math.abs);
      const strongest = Math.max(...changes);
      const cell = Math.floor((y * CELLS) / SIDE) * CELLS + Math.floor((x * CELLS) / SIDE);
      strengths[4 * cell + changes.indexOf(strongest)] += strongest;
    }
  }
  const total = strengths.reduce((sum, strength) => sum + strength, 0) || 1;
  return strengths.map((strength) => Math.sqrt(strength / total));
}
