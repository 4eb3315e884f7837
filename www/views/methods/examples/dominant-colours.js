// K-means finds the picture's K main colours. Each is stored as red, green, blue and its share.
const K = 5;

function describe(picture) {
  const pixels = resize(picture, 32, 32).pixels();
  const { centroids, counts } = kmeans(pixels, K);
  return centroids.map((colour, cluster) => [...colour, counts[cluster] / pixels.length]);
}

// The clusters come in no fixed order, so each colour meets the nearest one of the other picture.
function oneWay(a, b) {
  let total = 0;
  for (let i = 0; i < a.length; i += 4) {
    let nearest = Infinity;
    for (let j = 0; j < b.length; j += 4) {
      const gap = Math.abs(a[i] - b[j]) + Math.abs(a[i + 1] - b[j + 1]) + Math.abs(a[i + 2] - b[j + 2]);
      nearest = Math.min(nearest, gap);
    }
    total += a[i + 3] * nearest;
  }
  return total;
}

function distance(a, b) {
  return oneWay(a, b) + oneWay(b, a);
}
