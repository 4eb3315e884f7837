// What the user's code is given: pictures, and the core's resizing, K-means and LBG. docs/own-methods.md lists them.
import * as core from "../generated/lookalike.js";

const LONGEST_SIDE = 4096;

function checkWhole(name: string, value: number, most: number): void {
  if (Number.isInteger(value) && value >= 1 && value <= most) return;
  throw new RangeError(`${name} must be a whole number from 1 to ${most}, not ${value}`);
}

/** Laid out as a canvas's `ImageData`. */
export class Picture {
  readonly width: number;
  readonly height: number;
  /** Red, green, blue and an opaque alpha of each pixel, in reading order. */
  readonly data: Uint8ClampedArray;

  constructor(pixels: core.Pixels) {
    [this.width = 0, this.height = 0] = pixels.size();
    const rgb = pixels.rgb();
    this.data = new Uint8ClampedArray(4 * this.width * this.height).fill(255);
    for (let at = 0; at < rgb.length; at++) this.data[at + Math.floor(at / 3)] = rgb[at] as number;
  }

  pixel(x: number, y: number): number[] {
    if (!(Number.isInteger(x) && Number.isInteger(y) && x >= 0 && y >= 0 && x < this.width && y < this.height)) {
      throw new RangeError(`There is no pixel (${x}, ${y}) in a picture of ${this.width} by ${this.height}`);
    }
    const [{ data }, at] = [this, 4 * (y * this.width + x)];
    return [data[at], data[at + 1], data[at + 2]] as number[];
  }

  grey(x: number, y: number): number {
    const [red = 0, green = 0, blue = 0] = this.pixel(x, y);
    return 0.299 * red + 0.587 * green + 0.114 * blue;
  }

  pixels(): number[][] {
    return Array.from({ length: this.width * this.height }, (_, at) =>
      this.pixel(at % this.width, Math.floor(at / this.width)),
    );
  }
}

function pixelsOf(picture: Picture): core.Pixels {
  if (!picture?.data) throw new TypeError("The first argument must be a picture");
  const { width, height, data } = picture;
  const rgb = new Uint8Array(3 * width * height);
  for (let at = 0; at < rgb.length; at++) rgb[at] = data[at + Math.floor(at / 3)] as number;
  return core.Pixels.fromRgb(width, height, rgb);
}

export const toolbox = {
  resize(picture: Picture, width: number, height: number): Picture {
    checkWhole("The width", width, LONGEST_SIDE);
    checkWhole("The height", height, LONGEST_SIDE);
    using pixels = pixelsOf(picture);
    using stretched = pixels.stretched(width, height);
    return new Picture(stretched);
  },

  lbg(picture: Picture, size = 16): number[][] {
    using pixels = pixelsOf(picture);
    return pixels.codebook(size);
  },

  kmeans(points: ArrayLike<number>[], k: number) {
    checkWhole("k", k, 256);
    const dimensions = points?.[0]?.length;
    if (!dimensions || points.some((point) => point.length !== dimensions)) {
      throw new TypeError("K-means takes a list of points, each a list of as many numbers as the others");
    }
    const values = new Float32Array(points.length * dimensions);
    for (const [place, point] of points.entries()) values.set(point, place * dimensions);
    const found = core.kmeans(values, dimensions, core.initialCentroids(values, dimensions, k));
    const centroids = Array.from({ length: found.centroids.length / dimensions }, (_, cluster) =>
      found.centroids.slice(cluster * dimensions, (cluster + 1) * dimensions),
    );
    const counts = centroids.map(() => 0);
    for (const cluster of found.clusters) (counts[cluster] as number)++;
    return { centroids, counts, clusters: found.clusters };
  },
};
