// Where the colours lie: the picture shrunk to SIDE by SIDE pixels.
const SIDE = 4;

function describe(picture) {
  return resize(picture, SIDE, SIDE).pixels();
}
