/**
 * A web page as one file that loads nothing, and the data that a replay page holds. The data is all
 * worded beforehand, and the page's script only lays it out.
 */
import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { browserScript } from "../../lib/platform/installation.ts";
import type { Playback, Remark } from "../replay/playback.ts";
import baseStyle from "./base.css" with { type: "text" };
import { h, type Markup, sourceOf } from "./markup.ts";
import replayStyle from "./replay.css" with { type: "text" };

export interface PageData {
  /** Null for a single series, which opens at once. */
  readonly overview: Overview | null;
  /** Each `GameGroup` as gzipped JSON in base64, so that only the one on show is ever parsed. */
  readonly groups: readonly string[];
}

/** Something that the reader must see first. */
export interface Alert extends Remark {
  readonly title: string;
  /** The game that shows it. */
  readonly game?: number;
}

export interface PageHeading {
  readonly headline: string;
  readonly detail: string;
  readonly badge: Remark | null;
  readonly alerts: readonly Alert[];
}

/** The sub-games of a series, or the games of a duel that share a seed. */
export interface GameGroup extends PageHeading {
  readonly games: readonly { readonly tab: GameTab; readonly playback: Playback }[];
  readonly opening: number;
  /** The games began alike, so each tab has a small board that follows the player. */
  readonly compared: boolean;
  /** Whether hidden pieces are shown at first. */
  readonly revealed: boolean;
  /** The game, in a line or two. */
  readonly about: string;
  readonly key: readonly KeyEntry[];
  /** On the group as a whole. */
  readonly notes: readonly Remark[];
}

export interface GameTab {
  readonly title: string;
  readonly result: string;
  readonly badge: Remark;
}

export type Swatch = "scent" | "belief" | "barrier" | "better" | "open" | "last" | "hidden";
export type KeyEntry = readonly [symbol: string | { readonly swatch: Swatch }, meaning: string];

export interface Overview extends PageHeading {
  /** What the link back to it says. */
  readonly name: string;
  readonly sections: readonly ResultSection[];
  readonly list: GameList;
}

export interface ResultSection {
  readonly title: string;
  readonly about: string;
  readonly charts: readonly IntervalChart[];
  /** Each begins with its headings. */
  readonly tables: readonly (readonly (readonly string[])[])[];
}

export interface IntervalChart {
  readonly title: string;
  readonly about: string;
  readonly unit: string;
  /** Evenly spaced, from one end of the axis to the other. */
  readonly ticks: readonly number[];
  readonly rows: readonly {
    readonly name: string;
    readonly mean: number;
    readonly low: number;
    readonly high: number;
    readonly text: string;
  }[];
}

export type ListCell = string | number | Remark | null;

export interface GameList {
  readonly title: string;
  /** The first holds the link. A `filter` column gets a menu of its values. */
  readonly columns: readonly { readonly name: string; readonly filter?: boolean }[];
  /** Those most worth seeing come first. A row without a `game` opens where its group does. */
  readonly rows: readonly {
    readonly group: number;
    readonly game?: number;
    readonly cells: readonly ListCell[];
  }[];
}

interface Page {
  readonly title: string;
  readonly body: Markup;
  /** Added after the base style. Ours, never outside text. */
  readonly style: string;
  /** The page's only script, which finds `data` in the element `#data`. Ours, never outside text. */
  readonly script?: string;
  readonly data?: PageData;
}

/** The whole document. Its security policy lets it run its own script and fetch nothing. */
export function pageOf({ title, body, style, script = "", data }: Page): string {
  const digest = createHash("sha256").update(script).digest("base64");
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${digest}'`;
  // Only "<" can end a script element or open a comment in one.
  const json = JSON.stringify(data ?? null).replaceAll("<", "\\u003c");
  return [
    `<!doctype html>`,
    `<html lang="en">`,
    `<meta charset="utf-8">`,
    `<meta name="viewport" content="width=device-width, initial-scale=1">`,
    `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    `<title>${sourceOf(title)}</title>`,
    `<style>${baseStyle}${style}</style>`,
    `<body>${sourceOf(body)}`,
    `<script type="application/json" id="data">${json}</script>`,
    `<script type="module">${script}</script>`,
    `</body>`,
    `</html>\n`,
  ].join("\n");
}

/** Takes the groups one at a time, as a thousand games unpacked would fill the memory. */
export async function replayPage(
  groups: Iterable<GameGroup>,
  overview: Overview | null,
): Promise<string> {
  // A checkout builds the script in another process while the games are analysed.
  const script = browserScript("ui/web/replay.browser.ts"), packed: string[] = [];
  let heading: PageHeading | null = overview;
  for (const group of groups) {
    heading ??= group;
    packed.push(gzipSync(JSON.stringify(group)).toString("base64"));
  }
  const { headline, badge, alerts } = heading!;
  const lines = [badge?.text, ...alerts.map(({ title, text }) => `${title} ${text}`)];
  const summary = [h("h1", {}, headline), lines.map((line) => h("p", {}, line))];
  return pageOf({
    title: `${headline} · Gridlock replay`,
    body: h("noscript", {}, summary, "The replay itself needs JavaScript."),
    style: replayStyle,
    script: await script,
    data: { overview, groups: packed },
  });
}
