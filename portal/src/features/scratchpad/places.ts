import type { Text } from "@codemirror/state";

/** A place in a script as the API gives it: from 1, and in code points. */
export interface Place {
  line: number | null;
  column: number | null;
}

/** Returns the word at a place, or else one character, in the editor's units, which are those of UTF-16. */
export function rangeAt(script: Text, place: Place): { from: number; to: number } {
  const line = script.line(Math.min(place.line ?? 1, script.lines));
  let offset = 0;
  for (let column = 1; column < (place.column ?? 1) && offset < line.length; column++) {
    offset += (line.text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
  }
  const word = /^(?:[\p{L}\p{N}_]+(?:\.[\p{L}\p{N}_]+)*|.)/u.exec(line.text.slice(offset))?.[0] ?? "";
  return { from: line.from + offset, to: line.from + offset + word.length };
}
