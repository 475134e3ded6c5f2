/** Self-contained HTML pages: one file that loads nothing, in which outside text stays text. */
import { createHash } from "node:crypto";

/** Markup that is safe to put in a page as it is. Only `html` makes it. */
class Markup {
  constructor(readonly source: string) {}
}
export type { Markup };

export type Content = Markup | string | number | null | false | readonly Content[];

/**
 * A template whose values are escaped, unless they are markup themselves. Quote every attribute.
 *
 * @example
 * html`<ul>${hints.map((hint) => html`<li title="${hint}">${hint}</li>`)}</ul>`;
 */
export function html(parts: TemplateStringsArray, ...values: readonly Content[]): Markup {
  return new Markup(String.raw({ raw: parts }, ...values.map(sourceOf)));
}

function sourceOf(content: Content): string {
  if (content === null || content === false) return "";
  if (content instanceof Markup) return content.source;
  if (typeof content === "object") return content.map(sourceOf).join("");
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export interface Page {
  readonly title: string;
  readonly body: Markup;
  /** Added after the base style. Ours, never outside text. */
  readonly style?: string;
  /** The page's only script, which finds `data` in the constant `DATA`. Ours, never outside text. */
  readonly script?: string;
  /** Anything that JSON can hold, outside text included. */
  readonly data?: unknown;
}

/** Light and dark colours as custom properties, plus the classes `card`, `muted` and `badge`. */
const BASE_STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f1efea, #14151a);
  --card: light-dark(#ffffff, #1e2027);
  --line: light-dark(#dedad1, #31343f);
  --text: light-dark(#23252b, #e4e5ea);
  --muted: light-dark(#666a75, #989dab);
  --accent: light-dark(#1f66d0, #5aa2ff);
  --good: light-dark(#17803d, #55cd84);
  --bad: light-dark(#c92a36, #ff727c);
  --warn: light-dark(#9a6200, #f0b445);
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body {
  max-width: 1180px; margin: 0 auto; padding: 20px;
  background: var(--page); color: var(--text);
  font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere;
}
h1 { margin: 0; font-size: 22px; }
h2 { margin: 0 0 6px; font-size: 12px; letter-spacing: .06em; text-transform: uppercase; color: var(--muted); }
code, pre, kbd { font: 12.5px/1.45 ui-monospace, "DejaVu Sans Mono", monospace; }
button {
  padding: 6px 12px; border: 1px solid var(--line); border-radius: 8px;
  background: var(--card); color: inherit; font: inherit; cursor: pointer;
}
button:hover, button[aria-current="true"] { border-color: var(--accent); }
.card { padding: 12px 14px; border: 1px solid var(--line); border-radius: 12px; background: var(--card); }
.muted { color: var(--muted); }
.good { color: var(--good); }
.bad { color: var(--bad); }
.warn { color: var(--warn); }
.badge { padding: 1px 8px; border: 1px solid; border-radius: 99px; font-size: 12px; white-space: nowrap; }
`;

/** The whole document. Its security policy lets it run its own script and fetch nothing. */
export function pageOf({ title, body, style = "", script = "", data = null }: Page): string {
  const code = `const DATA = JSON.parse(document.getElementById("data").textContent);\n${script}`;
  const digest = createHash("sha256").update(code).digest("base64");
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${digest}'`;
  // Only "<" can end a script element or open a comment in one.
  const json = JSON.stringify(data).replaceAll("<", "\\u003c");
  return [
    `<!doctype html>`,
    `<html lang="en">`,
    `<meta charset="utf-8">`,
    `<meta name="viewport" content="width=device-width, initial-scale=1">`,
    `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    `<title>${sourceOf(title)}</title>`,
    `<style>${BASE_STYLE}${style}</style>`,
    `<body>${body.source}`,
    `<script type="application/json" id="data">${json}</script>`,
    `<script type="module">${code}</script>`,
    `</body>`,
    `</html>\n`,
  ].join("\n");
}
