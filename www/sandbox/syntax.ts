// Browsers word a syntax error each in their own way, and some give no line. So the code is parsed here first.
import { parse } from "acorn";

export interface SyntaxFault {
  message: string;
  line: number;
  /** In characters from the start. */
  position: number;
}

export function syntaxFault(source: string): SyntaxFault | undefined {
  try {
    parse(source, { ecmaVersion: "latest", allowHashBang: false });
    return undefined;
  } catch (error) {
    const { message, pos, loc } = error as SyntaxError & { pos: number; loc: { line: number } };
    return { message: message.replace(/ \(\d+:\d+\)$/, ""), line: loc.line, position: pos };
  }
}
