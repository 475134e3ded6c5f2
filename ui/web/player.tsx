/** The page's player, for a league sub-game and a duel's game alike. */
/** @jsxRuntime classic */
/** @jsx h */
// deno-lint-ignore-file jsx-key jsx-button-has-type -- This JSX is not React's.
import type { Layers } from "../drawing.ts";
import {
  advance,
  type Cursor,
  drawingAt,
  extentOf,
  newCursor,
  openGame,
  type Playback,
  type Playlist,
  press,
  seek,
} from "../replay/playback.ts";
import { boardSvg, pieceIcon } from "./board.tsx";
import { type Child, fill, h, type Markup, nodeOf } from "./markup.ts";
import type { GameGroup } from "./page.ts";
import * as parts from "./parts.tsx";

const ICONS = {
  home: "M5 5h2.5v14H5zM19 5v14L8 12z",
  left: "M15.5 4 7.5 12l8 8 1.8-1.8L11.1 12l6.2-6.2z",
  right: "M8.5 4l8 8-8 8-1.8-1.8L12.9 12 6.7 5.8z",
  end: "M16.5 5H19v14h-2.5zM5 5v14l11-7z",
  space: "M7 4v16l13-8z",
  stop: "M6 5h4v14H6zM14 5h4v14h-4z",
};
const SLIDE_MS = 140;

export class WebPlayer {
  readonly root: HTMLElement;
  readonly #group: GameGroup;
  readonly #playlist: Playlist;
  readonly #onMove: (cursor: Cursor) => void;
  readonly #tabs: HTMLElement[];
  readonly #board = nodeOf(<div class="field" />);
  readonly #caption = nodeOf(<span class="caption muted" />);
  readonly #toggles = nodeOf(<div class="layers row" />);
  readonly #graph = nodeOf(<div class="graph" />);
  readonly #slider = nodeOf<HTMLInputElement>(<input type="range" min={0} aria-label="Move" />);
  readonly #now = nodeOf(<section class="card now" tabindex={0} aria-label="The move on show" />);
  readonly #moves = nodeOf(<section class="card moves" aria-label="Moves" />);
  readonly #report = nodeOf(<section class="card report" />);
  readonly #play = nodeOf(this.#control("space", "Play"));
  readonly #nextMark = nodeOf(<button class="next-mark row" onclick={() => this.press("n")} />);
  readonly #layers = { scent: true, belief: true };
  /** By index in `moves`. The start has no button. */
  #moveButtons: (HTMLElement | undefined)[] = [];
  #cursor: Cursor;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(group: GameGroup, links: parts.TitleLinks, onMove: (cursor: Cursor) => void) {
    const extents = group.games.map(({ playback }) => extentOf(playback));
    this.#group = group;
    this.#onMove = onMove;
    this.#playlist = { length: extents.length, extentOf: (game) => extents[game] };
    this.#cursor = newCursor(this.#playlist, group.opening, group.revealed);
    this.#tabs = group.games.map(({ tab, playback }, game) => {
      const content = [parts.tabContent(tab, playback), group.compared && <span class="small" />];
      const open = (): void => this.go(game, group.compared ? this.#cursor.at : undefined);
      return nodeOf(<button onclick={open}>{content}</button>);
    });
    this.#slider.oninput = () => this.#seek(this.#slider.valueAsNumber);

    const key = nodeOf(parts.keyView(group));
    function showKey(): void {
      key.scrollIntoView();
      key.querySelector("h2")!.focus();
    }
    const help = <button class="help" title="How to read this" onclick={showKey}>Key</button>;
    const after = [links.after, help];
    const top = nodeOf(parts.pageTop(group, { ...links, after }, (game) => this.go(game)));
    const player = nodeOf(
      <div class="player">
        <nav class={group.compared && "compared"} aria-label="Games">{this.#tabs}</nav>
        {this.#board}
        {this.#toggles}
        <div class="timeline">{[this.#graph, this.#slider]}</div>
        <div class="controls">
          {[this.#control("home", "Start"), this.#control("left", "Previous move"), this.#play]}
          {[this.#control("right", "Next move"), this.#control("end", "End"), this.#nextMark]}
        </div>
        {this.#now}
        {this.#moves}
      </div>,
    );
    const notes = <div class="notes">{[key, this.#report]}</div>;
    this.root = nodeOf(<div>{[top, <main>{[player, notes]}</main>]}</div>);
    // The player takes whatever height the headline and the alerts leave.
    new ResizeObserver(() => {
      player.style.setProperty("--top", `${top.offsetHeight}px`);
      bringIntoView(this.#tabs[this.#cursor.game]);
      this.#markCurrentMove(true);
    }).observe(top);
  }

  /** Without `at`, at the game's offence or else its start. Call it once the player is on the page. */
  go(game: number = this.#group.opening, at?: number): void {
    const index = Math.min(game, this.#playlist.length - 1);
    this.#show(seek(openGame(this.#cursor, this.#playlist, index), this.#playlist, at));
  }

  /** Whether the key means anything. */
  press(key: string): boolean {
    const next = press(this.#cursor, this.#playlist, key), moved = next !== this.#cursor;
    if (moved) this.#show(next);
    if (/^n$/i.test(key) && this.#nextMark.ariaDisabled === "true") {
      const comment = <p class="comment muted">No move of this game is marked.</p>;
      this.#now.querySelector(".headline")!.after(nodeOf(comment));
    }
    return moved;
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  get #playback(): Playback {
    return this.#group.games[this.#cursor.game].playback;
  }

  #control(key: keyof typeof ICONS, label: string): Markup {
    return (
      <button
        class={`${key} row`}
        aria-label={label}
        title={label}
        onclick={() => this.press(key)}
      >
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <path d={ICONS[key]} />
        </svg>
      </button>
    );
  }

  #seek(at: number, scroll: boolean = true): void {
    this.#show(seek(this.#cursor, this.#playlist, at), scroll);
  }

  #show(cursor: Cursor, scroll: boolean = true): void {
    const newGame = cursor.game !== this.#cursor.game || this.#moveButtons.length === 0;
    const stepped = !newGame && Math.abs(cursor.at - this.#cursor.at) === 1;
    this.#cursor = cursor;
    this.stop();
    if (cursor.playing) {
      this.#timer = setTimeout(() => this.#show(advance(cursor, this.#playlist)), cursor.paceMs);
    }
    if (newGame) this.#layGame();
    this.#drawBoards(stepped);

    const { at, playing } = cursor, playback = this.#playback;
    const evidenceOpen = at === playback.offence ||
      this.#now.querySelector("details[open]") !== null;
    this.#now.ariaLive = playing ? "off" : "polite";
    fill(this.#now, parts.moveContent(playback, at, evidenceOpen));
    this.#now.scrollTop = 0;
    this.#slider.valueAsNumber = at;
    this.#slider.ariaValueText = playback.moves[at].headline;
    this.#graph.style.setProperty("--at", `${100 * at / Math.max(1, playback.moves.length - 1)}%`);
    this.#play.ariaLabel = this.#play.title = playing ? "Stop" : "Play";
    // A press and its release must land on one node to be a click, so the icon is kept.
    this.#play.querySelector("path")!.setAttribute("d", ICONS[playing ? "stop" : "space"]);
    this.#markCurrentMove(scroll);
    this.#onMove(cursor);
  }

  #layGame(): void {
    const playback = this.#playback, { game } = this.#cursor;
    const { last, marks: { length: marks } } = this.#playlist.extentOf(game);
    this.#tabs.forEach((tab, index) => tab.ariaCurrent = `${index === game}`);
    bringIntoView(this.#tabs[game]);
    this.#slider.max = `${last}`;
    this.#nextMark.ariaDisabled = `${marks === 0}`;
    fill(this.#nextMark, marks ? ["Next mark ", <span class="count">{marks}</span>] : "No marks");
    fill(this.#graph, parts.graphContent(playback));
    fill(this.#report, parts.reportContent(playback, this.#group));
    const layers = Object.entries(playback.layers) as [keyof Layers, string][];
    fill(this.#toggles, layers.map(([layer, label]) => this.#toggle(layer, label)), this.#caption);
    this.#listMoves(playback);
  }

  #toggle(layer: keyof Layers, label: string): Markup {
    const flip = (): void => {
      if (layer === "hidden") return void this.press("v");
      this.#layers[layer] = !this.#layers[layer];
      this.#drawBoards(false);
    };
    const checked = layer === "hidden" || this.#layers[layer];
    return (
      <label class="row">
        <input type="checkbox" name={layer} checked={checked} onchange={flip} />
        {layer !== "hidden" && parts.swatch(layer)}
        {label}
      </label>
    );
  }

  #listMoves({ moves, sides, ending }: Playback): void {
    const place = (number: number, column: number): string =>
      `grid-area: ${number + 1} / ${column}`;
    this.#moveButtons = moves.map(({ side, number, notation, annotations }, at) => {
      if (side === null) return undefined;
      const text = [
        notation,
        annotations.map(({ tone, glyph }) => <b class={tone}>{` ${glyph}`}</b>),
      ];
      // The list stays put under the pointer, or a double click would land on another move.
      const choose = (): void => this.#seek(at, false);
      return nodeOf(<button style={place(number, side + 2)} onclick={choose}>{text}</button>);
    });
    const numbers = [...new Set(moves.slice(1).map(({ number }) => number))];
    const names = sides.map(({ piece, name }) => [pieceIcon(piece), <bdi>{name}</bdi>]);
    this.#moves.style.setProperty("--sides", `${sides.length}`);
    fill(this.#moves, [
      <div class="sides">{names.map((name) => <span class="row">{name}</span>)}</div>,
      numbers.map((number) => <span class="muted" style={place(number, 1)}>{number}</span>),
      this.#moveButtons,
      <p class={ending.tone} style={`grid-row: ${(numbers.at(-1) ?? 0) + 2}`}>{ending.text}</p>,
    ]);
  }

  #drawBoards(stepped: boolean): void {
    const { at, revealed } = this.#cursor, layers = { ...this.#layers, hidden: revealed };
    const boardOf = (playback: Playback): Child => {
      const shown = Math.min(at, playback.moves.length - 1);
      const drawing = drawingAt(playback, shown, layers);
      const { headline, annotations } = playback.moves[shown];
      if (playback === this.#playback) this.#caption.textContent = drawing?.caption ?? "";
      if (drawing?.text) return <pre>{drawing.text.join("\n")}</pre>;
      return drawing && boardSvg(drawing, `The board: ${headline}`, annotations[0]);
    };
    const before = walkersOn(this.#board);
    fill(this.#board, boardOf(this.#playback) ?? <p class="muted">There is no board to show.</p>);
    if (stepped) slide(before, walkersOn(this.#board));
    const reveal = this.#toggles.querySelector("[name=hidden]");
    const isLast = at === this.#playback.moves.length - 1;
    if (reveal) Object.assign(reveal, { checked: revealed || isLast, disabled: isLast });
    this.#tabs.forEach((tab, game) => {
      const small = tab.querySelector(".small");
      if (small) fill(small, boardOf(this.#group.games[game].playback));
    });
  }

  #markCurrentMove(scroll: boolean): void {
    const current = this.#moveButtons[this.#cursor.at], stop = current ?? this.#moveButtons[1];
    for (const move of this.#moves.querySelectorAll("button")) {
      move.ariaCurrent = `${move === current}`;
      // The list is one stop for the Tab key, and the arrows move in it.
      move.tabIndex = move === stop ? 0 : -1;
    }
    if (this.#moves.contains(document.activeElement)) stop?.focus({ preventScroll: true });
    if (scroll && stop) bringIntoView(stop);
  }
}

function walkersOn(board: Element): Element[] {
  return [...board.querySelectorAll(".piece.police, .piece.thief")];
}

function slide(before: readonly Element[], after: readonly Element[]): void {
  if (before.length !== after.length || matchMedia("(prefers-reduced-motion)").matches) return;
  const placeOf = (piece: Element): string =>
    piece.getAttribute("transform")!.replace(/ /, "px,").replace(")", "px)");
  after.forEach((piece, index) =>
    piece.animate({ transform: [before[index], piece].map(placeOf) }, SLIDE_MS)
  );
}

/** Centres an item in its list. `scrollIntoView` would move the page as well. */
function bringIntoView(item: HTMLElement): void {
  const list = item.parentElement!;
  list.scrollTo(
    item.offsetLeft - (list.clientWidth - item.offsetWidth) / 2,
    item.offsetTop - (list.clientHeight - item.offsetHeight) / 2,
  );
}
