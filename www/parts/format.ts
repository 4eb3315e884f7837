// Numbers as the page writes them: the same on every computer, so that a class can compare.
import type { Distance, ImageInfo, Protocol } from "../api/types.ts";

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

// Dates are already by the clock on the wall, so they are written as if that were UTC.
const moments = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeStyle: "medium", timeZone: "UTC" });
const months = new Intl.DateTimeFormat("en-GB", { month: "long", year: "numeric", timeZone: "UTC" });

export const monthName = (month: string) => (month ? months.format(new Date(`${month}-01`)) : "Without a date");

export function dateOf({ date, taken }: ImageInfo): string {
  const time = Date.parse(`${date}Z`);
  const text = Number.isNaN(time) ? date : moments.format(time);
  return taken ? `Taken ${text}` : `No date taken${text ? `. File date ${text}` : ""}`;
}

export const ABSENCES: Record<NonNullable<ImageInfo["absence"]>, string> = {
  unfiled: "Pasted, or inside a ZIP",
  missing: "No longer in its folder",
  changed: "An earlier version of its file",
  unchecked: "Not seen in the latest import",
};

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
