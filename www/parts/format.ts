// Numbers as the page writes them: the same on every computer, so that a class can compare.
import type { Distance, Protocol } from "../api/types.ts";

const whole = new Intl.NumberFormat("en");

export const count = (number: number) => whole.format(number);
export const plural = (number: number, one: string, many = `${one}s`) =>
  `${count(number)} ${number === 1 ? one : many}`;
export const fixed = (number: number, digits = 2) => (Number.isFinite(number) ? number.toFixed(digits) : "∞");
export const fileName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

export function bytes(number: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, number)) / 3));
  const scaled = number / 1000 ** power;
  return `${scaled.toFixed(power > 0 && scaled < 10 ? 1 : 0)} ${["bytes", "kB", "MB", "GB", "TB"][power]}`;
}

export function duration(seconds: number): string {
  return seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

export function score(value: number, unit: string): string {
  return unit === "dB" ? `${fixed(value)} dB` : `${unit} ${fixed(value, Math.abs(value) < 10 ? 3 : 1)}`;
}

export const DISTANCES: Record<Distance, string> = {
  euclidean: "Euclidean",
  cityblock: "City block",
  chessboard: "Chessboard",
};
export const PROTOCOLS: Record<Protocol, string> = { included: "queries left in", heldOut: "queries held out" };
export const CODEBOOK_SIZES = [2, 4, 8, 16, 32, 64, 128, 256];
