/** The first screen of a duel, or of several series: charts, and a list to find a game in. */
/** @jsxRuntime classic */
/** @jsx h */
// deno-lint-ignore-file jsx-key jsx-button-has-type -- This JSX is not React's.
import { grouped } from "../../lib/platform/text.ts";
import { type Child, fill, h, type Markup, nodeOf } from "./markup.ts";
import type { GameList, IntervalChart, ListCell, Overview, ResultSection } from "./page.ts";
import { pageTop, tableRow, toned } from "./parts.tsx";

const ROWS_AT_A_TIME = 25;

type Linker = (group: number, game?: number) => string;

export function overviewView(overview: Overview, linkTo: Linker): HTMLElement {
  const { sections, list } = overview, games = nodeOf(listView(list, linkTo));
  const skip = <button onclick={() => games.scrollIntoView()}>Find a game ↓</button>;
  return nodeOf(
    <div class="overview">
      {pageTop(overview, { after: sections.length > 1 && skip })}
      <main>{[sections.map(sectionView), games]}</main>
    </div>,
  );
}

function sectionView({ title, about, charts, tables }: ResultSection): Markup {
  const figures = tables.map(([headings, ...rows]) => {
    const body = <tbody>{rows.map((row) => tableRow("td", row))}</tbody>;
    return scrolling(`${title}: ${headings[1]}`, tableRow("th", headings), body);
  });
  return (
    <section class="card">
      <h2>{title}</h2>
      {about && <p class="muted">{about}</p>}
      <div class="charts">{charts.map(chartView)}</div>
      {tables.length > 0 && <details>{[<summary>All figures</summary>, figures]}</details>}
    </section>
  );
}

function chartView({ title, about, unit, ticks, rows }: IntervalChart): Markup {
  const from = ticks[0], span = ticks.at(-1)! - from;
  const place = (value: number): number => 100 * (value - from) / span;
  return (
    <figure class="chart" style={`--steps: ${ticks.length - 1}`}>
      <figcaption>
        <b>{title}</b> <span class="muted">{about}</span>
      </figcaption>
      {rows.map(({ name, mean, low, high, text }) => [
        <p>{[<bdi>{name}</bdi>, <span>{text}</span>]}</p>,
        <div class="range">
          <i class="interval" style={`left: ${place(low)}%; right: ${100 - place(high)}%`} />
          <i class="estimate" style={`left: ${place(mean)}%`} />
        </div>,
      ])}
      <div class="axis muted">{ticks.map((tick) => <span>{tick + unit}</span>)}</div>
    </figure>
  );
}

function listView({ title, columns, rows }: GameList, linkTo: Linker): Markup {
  const isNumeric = columns.map((_, at) => rows.some(({ cells }) => typeof cells[at] === "number"));
  const search = nodeOf<HTMLInputElement>(
    <input type="search" placeholder="Search" aria-label={`Search the ${title}`} />,
  );
  const menus = columns.map(({ name, filter }, column) =>
    filter ? menuOf(name, rows.map(({ cells }) => textOf(cells[column]))) : null
  );
  const body = nodeOf(<tbody />), status = nodeOf(<span class="muted" role="status" />);
  const more = nodeOf(<button>Show more</button>);
  more.onclick = () => show(body.children.length + 4 * ROWS_AT_A_TIME);
  const headings = columns.map(({ name }, column) => {
    const sorter = <button onclick={() => sortBy(column)}>{name}</button>;
    return nodeOf(<th class={isNumeric[column] && "number"}>{sorter}</th>);
  });
  let sorted = rows;

  function sortBy(column: number): void {
    const was = headings[column].ariaSort;
    const sign = (was ? was === "ascending" : isNumeric[column]) ? -1 : 1;
    headings.forEach((heading) => heading.ariaSort = null);
    headings[column].ariaSort = sign < 0 ? "descending" : "ascending";
    const order = (a: ListCell, b: ListCell): number =>
      isNumeric[column] ? Number(a) - Number(b) : textOf(a).localeCompare(textOf(b));
    sorted = rows.toSorted((a, b) => sign * order(a.cells[column], b.cells[column]));
    show();
  }

  function rowView({ group, game, cells }: GameList["rows"][number]): HTMLElement {
    const [first, ...rest] = cells.map((cell) =>
      typeof cell === "object" ? cell && toned(cell) : cell
    );
    const link = nodeOf(<a href={linkTo(group, game)}>{first}</a>);
    const shown = [link, ...rest].map((cell, at) => (
      <td class={isNumeric[at] && "number"}>{cell}</td>
    ));
    const row = nodeOf(<tr>{shown}</tr>);
    row.onclick = ({ target }) => target === link || link.click();
    return row;
  }

  function show(limit: number = ROWS_AT_A_TIME): void {
    const words = search.value.toLowerCase().split(" ");
    const found = sorted.filter(({ cells }) =>
      menus.every((menu, column) => !menu?.value || menu.value === textOf(cells[column])) &&
      words.every((word) => cells.some((cell) => textOf(cell).toLowerCase().includes(word)))
    );
    fill(body, found.slice(0, limit).map(rowView));
    status.textContent = found.length === 0
      ? "Nothing matches."
      : `${grouped(body.children.length)} of ${grouped(found.length)} shown`;
    more.hidden = found.length <= limit;
  }

  show();
  return (
    <section class="card list">
      <h2>{title}</h2>
      <p class="muted">
        Those most worth seeing come first. Choose one to replay it, or a heading to sort.
      </p>
      <div class="filters row" oninput={() => show()}>{[menus, search]}</div>
      {scrolling(title, <tr>{headings}</tr>, body)}
      <div class="filters row">{[more, status]}</div>
    </section>
  );
}

/** Null if there is nothing to choose between. */
function menuOf(name: string, texts: readonly string[]): HTMLSelectElement | null {
  const values = [...new Set(texts)].filter(Boolean).sort();
  return values.length < 2 ? null : nodeOf<HTMLSelectElement>(
    <select aria-label={name}>
      <option value="">{name}: all</option>
      {values.map((value) => <option value={value}>{value}</option>)}
    </select>,
  );
}

function textOf(cell: ListCell): string {
  return typeof cell === "object" ? cell?.text ?? "" : `${cell}`;
}

/** A table that scrolls sideways, by keyboard too, where it is wider than the screen. */
function scrolling(label: string, headings: Markup, body: Child): Markup {
  return (
    <div class="scrolling" tabindex={0} role="group" aria-label={label}>
      <table>{[<thead>{headings}</thead>, body]}</table>
    </div>
  );
}
