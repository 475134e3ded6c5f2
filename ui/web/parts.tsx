/** The parts of a page that only show something. */
/** @jsxRuntime classic */
/** @jsx h */
// deno-lint-ignore-file jsx-key jsx-button-has-type -- This JSX is not React's.
import { count } from "../../lib/platform/text.ts";
import type { Playback, Remark } from "../replay/playback.ts";
import { pieceIcon } from "./board.tsx";
import { type Child, h, type Markup, nodeOf } from "./markup.ts";
import type { GameGroup, GameTab, PageHeading, Swatch } from "./page.ts";

const SHORTCUTS = [
  ["← →", "step"],
  ["Home End", "start, end"],
  ["Space", "play"],
  ["+ −", "speed"],
  ["n N", "marks"],
  ["[ ]", "games"],
  ["v", "hidden pieces"],
];

/** What goes before and after a headline. */
export interface TitleLinks {
  readonly before?: Child;
  readonly after: Child;
}

/**
 * The top of a page. What failed comes before the headline, and what is missing after it. The style
 * folds away the alerts that would push the game off the screen, and the first has a button for them.
 */
export function pageTop(
  { headline, detail, badge, alerts }: PageHeading,
  { before, after }: TitleLinks,
  show?: (game: number) => void,
): Markup {
  const unfold = nodeOf(
    <button class="unfold" aria-expanded="false">All {alerts.length} problems</button>,
  );
  unfold.onclick = () => unfold.ariaExpanded = `${unfold.ariaExpanded === "false"}`;
  const failures = alerts.filter(({ tone }) => tone === "bad");
  const rows = [...new Set([...failures, ...alerts])].map(({ tone, title, text, game }, index) => (
    <div class={`alert row ${tone}`}>
      <p>{[<strong>{title}</strong>, " ", text]}</p>
      <div class="actions">
        {game !== undefined && <button onclick={() => show?.(game)}>Show</button>}
        {index === 0 && alerts.length > 1 && unfold}
      </div>
    </div>
  ));
  return (
    <header>
      {rows.slice(0, failures.length)}
      <div class="title row">
        {before}
        <div>
          <h1 tabindex={-1}>{headline}</h1>
          <p class="muted">{detail}</p>
        </div>
        {badge && toned(badge, "badge")}
        {after}
      </div>
      {rows.slice(failures.length)}
    </header>
  );
}

export function tabContent({ title, result, badge }: GameTab, { sides }: Playback): Child {
  return [
    <span class="name row">{[<b>{title}</b>, toned(badge)]}</span>,
    sides.length > 1 &&
    sides.map(({ piece, name, role, points, won }) => (
      <span class={won ? "side row winner" : "side row"}>
        {pieceIcon(piece)}
        <bdi>{name}</bdi>
        <span class="role muted">{role}</span>
        <span class="points">{points}</span>
      </span>
    )),
    <span class="result muted">{result}</span>,
  ];
}

/** The move on show, with all that there is to say about it. */
export function moveContent(playback: Playback, at: number, evidenceOpen: boolean): Child {
  const { moves, sides, ending } = playback;
  const { side, number, headline, annotations, before, remarks, facts, evidence } = moves[at];
  return [
    <div class="headline row">
      {side !== null && pieceIcon(sides[side].piece)}
      <h2>{headline}</h2>
      {at > 0 && <span class="muted">{number} of {moves.at(-1)!.number}</span>}
    </div>,
    annotations.map(({ tone, glyph, text }) => <p class={`comment ${tone}`}>{led(glyph, text)}</p>),
    at === moves.length - 1 && <p class={`ending ${ending.tone}`}>{ending.text}</p>,
    at === 0 &&
    sides.map(({ piece, name, role }) => (
      <p class="seat row">{[pieceIcon(piece), <span>{led(name, `plays ${role}`)}</span>]}</p>
    )),
    [...remarks, ...before].map(paragraph),
    facts.length > 0 && definitions(facts),
    evidence && (
      <details open={evidenceOpen}>
        <summary>Sealed record {toned(evidence.seal)}</summary>
        <pre>commit {evidence.commit}</pre>
        <pre>{evidence.record}</pre>
      </details>
    ),
  ];
}

/** The graph and the marks, both in line with the slider under them. */
export function graphContent({ moves, graph }: Playback): Child {
  const last = Math.max(1, moves.length - 1);
  const left = (at: number): string => `left: ${100 * at / last}%`;
  const bars = moves.map(({ level }, at) =>
    level !== null && <i style={`${left(at)}; height: ${100 * level}%`} />
  );
  const marks = moves.map(({ annotations: [first] }, at) =>
    first && <i class={first.tone} style={left(at)} />
  );
  return [
    <span class="caption muted">{graph?.title ?? count(moves.length - 1, "move")}</span>,
    <span class="scale muted">{[graph?.top, graph?.bottom].map((end) => <span>{end}</span>)}</span>,
    <div class="bars" style={`--width: ${100 / last}%`}>{bars}</div>,
    <div class="marks">{marks}</div>,
  ];
}

export function reportContent({ report, title }: Playback, { notes }: GameGroup): Child {
  return [
    <h2>{report.title}: {title}</h2>,
    report.remarks.map(paragraph),
    notes.length > 0 && [<h2>The series</h2>, notes.map(paragraph)],
  ];
}

export function keyView({ about, key }: GameGroup): Markup {
  const entries = key.map(([symbol, meaning]) => [
    typeof symbol === "string"
      ? symbol
      : <span role="img" aria-label={symbol.swatch}>{swatch(symbol.swatch)}</span>,
    meaning,
  ]);
  const shortcuts = SHORTCUTS.map(([keys, does]) => <span>{[<kbd>{keys}</kbd>, " ", does]}</span>);
  return (
    <section class="card key">
      <h2 tabindex={-1}>How to read this</h2>
      <p>{about}</p>
      {definitions(entries)}
      <p class="shortcuts muted">{shortcuts}</p>
    </section>
  );
}

export function swatch(name: Swatch): Markup {
  return <i class={`swatch ${name}`} style={`--colour: var(--${name})`} />;
}

export function toned({ tone, text }: Remark, name: string = ""): Markup {
  return <span class={`${name} ${tone}`}>{text}</span>;
}

export function tableRow(tag: "th" | "td", cells: readonly Child[], name?: string | false): Markup {
  return <tr class={name}>{cells.map((cell) => h(tag, {}, cell))}</tr>;
}

function paragraph({ tone, text, tag }: Remark): Markup {
  return <p class={tone}>{[<bdi>{text}</bdi>, tag && [" ", toned(tag, "badge")]]}</p>;
}

function definitions(entries: readonly (readonly Child[])[]): Markup {
  return <dl>{entries.map(([term, meaning]) => [<dt>{term}</dt>, <dd>{meaning}</dd>])}</dl>;
}

function led(bold: string, rest: string): Child {
  return [<b>{bold}</b>, " ", rest];
}
