// How the page speaks of the user's own methods.
import type { MethodInfo, Metric, OwnMethod } from "../api/types.ts";
import { DISTANCES, plural } from "./format.ts";

export const METRICS: Record<Exclude<Metric, "own">, string> = { ...DISTANCES, cosine: "Cosine" };

export function summaryOf({ source, dimensions, distance }: OwnMethod): string {
  const origin = source === undefined ? "From a file" : "From code";
  return `${origin}: ${plural(dimensions, "number")} a picture. Distance: ${distance === "own" ? "its own" : METRICS[distance]}.`;
}

export const infoOf = (method: OwnMethod): MethodInfo => ({
  method: method.name,
  title: method.name,
  summary: summaryOf(method),
  unit: "distance",
  parameters: ["rerank"],
});
