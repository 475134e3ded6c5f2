import "../../ui/environment.ts";
import { PassThrough } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { render } from "ink";

/** One frame of an element on a terminal of the given size, with its styles and without. */
export function draw(element, columns = 80, rows = 24) {
  let styled = "";
  const stdout = Object.assign(new PassThrough(), {
    columns,
    rows,
    write: (text) => styled ||= text,
  });
  render(element, { stdout, stdin: new PassThrough(), debug: true, patchConsole: false }).unmount();
  return { styled, text: `${stripVTControlCharacters(styled)}\n` };
}
