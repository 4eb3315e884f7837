// The simplest descriptor: the mean of red, green and blue.
function describe(picture) {
  const sums = [0, 0, 0];
  for (const [red, green, blue] of picture.pixels()) {
    sums[0] += red;
    sums[1] += green;
    sums[2] += blue;
  }
  return sums.map((sum) => sum / (picture.width * picture.height));
}
