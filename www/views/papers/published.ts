// The figures that the two papers print.
import type { Distance } from "../../api/types.ts";

/** Rejito et al., Table II: PSNR-min, PSNR-max and record count of each cluster, by k. */
export const CLUSTERS: Record<number, number[][]> = {
  2: [
    [7.3248, 12.4807, 2406],
    [3.0613, 7.7925, 1594],
  ],
  4: [
    [5.6727, 12.5336, 933],
    [2.1925, 6.3712, 803],
    [4.6237, 9.4844, 1161],
    [9.1404, 13.2625, 1103],
  ],
  8: [
    [6.1977, 11.5169, 604],
    [1.8016, 5.6546, 462],
    [3.0334, 7.8349, 629],
    [4.8183, 9.6886, 674],
    [3.74, 13.137, 304],
    [8.3888, 11.1569, 555],
    [7.96, 15.3997, 434],
    [10.4274, 13.4723, 338],
  ],
};

/** Table III: the minimum, average and maximum in ms, without clusters and at k = 2, 4 and 8. */
export const MILLISECONDS = [
  [692.27, 246.745, 130.869, 75.987],
  [694.463, 249.864, 131.074, 76.048],
  [702.977, 264.795, 132.178, 76.097],
];

/** Table IV: the minimum, average and maximum speed-up at k = 2, 4 and 8. */
export const SPEED_UPS = [
  [2.615, 5.239, 9.101],
  [2.781, 5.298, 9.132],
  [2.831, 5.37, 9.248],
];

export const CATEGORY_COUNTS = [10, 20, 30, 40];
export const QUERY_COUNTS = [5, 10, 15];

/** Chaurasia and Suryawanshi, Tables I to III: crossover in percent, by number of categories. */
export const CROSSOVER: Record<Distance, number[]> = {
  euclidean: [86.83, 80.3, 67.9, 66.49],
  cityblock: [82.14, 77.28, 65.8, 63.49],
  chessboard: [84.39, 81.05, 76.78, 69.73],
};

/** Tables IV to VI: relevance in percent, by number of categories and of query pictures. */
export const RELEVANCE: Record<Distance, number[][]> = {
  euclidean: [
    [80, 90, 90],
    [50, 75, 80],
    [43.33, 53.33, 66.67],
    [42.5, 57.5, 70],
  ],
  cityblock: [
    [70, 80, 90],
    [50, 85, 75],
    [40, 53.33, 73.33],
    [38, 46.15, 66.67],
  ],
  chessboard: [
    [80, 80, 80],
    [45, 60, 70],
    [40, 63.3, 76.7],
    [42, 55, 70],
  ],
};
