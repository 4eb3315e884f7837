/** Long enough for a user to answer the browser's question about where to save. */
const LINK_LIFE_MILLISECONDS = 10 * 60_000;

export function download(blob: Blob, title: string, extension: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = `${
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .replace(/^-|-$/g, "") || "lookalike"
  }.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), LINK_LIFE_MILLISECONDS);
}
