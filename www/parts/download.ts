/** Long enough for a user to answer the browser's question about where to save. */
const LINK_LIFE_MILLISECONDS = 10 * 60_000;

export function saveAs(blob: Blob, name: string): void {
  const link = document.createElement("a");
  // Given a type, a browser adds the extension that it prefers.
  link.href = URL.createObjectURL(new Blob([blob], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), LINK_LIFE_MILLISECONDS);
}

/** Saves under a file name made of the words of `title`. */
export function download(blob: Blob, title: string, extension: string): void {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["lookalike"];
  saveAs(blob, `${words.join("-")}.${extension}`);
}
