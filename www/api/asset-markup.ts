// How a large text lies in the page. The build writes this, and so does the page when it saves a course file.

/** WebKit takes time with the square of a script's length to read it, so no element holds more characters than this. */
export const PART_LENGTH = 1 << 17;

/** An element whose text is `base64`. */
export function assetMarkup(name: string, base64: string): string {
  const parts = Array.from({ length: Math.ceil(base64.length / PART_LENGTH) }, (_, part) => {
    return `<script type="application/gzip">${base64.slice(part * PART_LENGTH, (part + 1) * PART_LENGTH)}</script>`;
  });
  return `<div hidden id="asset-${name}">${parts.join("")}</div>\n`;
}
