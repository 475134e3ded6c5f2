/** Each game's position as a `Drawing`. This code runs in the terminal and in the browser. */
import { type Board, type Cell, moveBetween, pointOf } from "../lib/chase/board.ts";
import type { Action, Role } from "../lib/chase/mod.ts";
import { count, grouped } from "../lib/platform/text.ts";
import type { LinesDiagram } from "../lib/table/games/game.ts";
import type { Attempt } from "../lib/table/lock/lock.ts";
import {
  type Drawing,
  type Layers,
  listOf,
  type Pegs,
  type Piece,
  type Sign,
  type Tile,
} from "./drawing.ts";
import { ARROWS, percent } from "./words.ts";

/** A game with no drawing of its own, as the mind saw it. */
export interface TextPosition {
  readonly kind: "text";
  readonly lines: readonly string[];
}

export type ReplayPosition = ChasePosition | RowPosition | LockPosition | TextPosition;

export function draw(position: ReplayPosition, layers: Layers): Drawing {
  switch (position.kind) {
    case "chase":
      return drawChase(position, layers);
    case "lock":
      return drawLock(position, layers);
    case "text":
      return { rows: [], columns: [], tiles: [], pieces: [], text: position.lines };
    default:
      return drawInARow(position, layers);
  }
}

type Grid = Pick<Board, "size" | "barriers">;

/** The board as one player, or the reader of a replay, sees it. */
export interface Scene {
  readonly board: Grid;
  readonly pieces: readonly {
    readonly role: Role;
    readonly cell: Cell;
    readonly caption: string;
  }[];
  /** For each cell, the chance that the unseen player is on it. */
  readonly chances: readonly number[] | null;
  readonly scent: readonly number[] | null;
  readonly signs: readonly Sign[];
}

/** A position of a replay, with all that is known of it afterwards. */
export interface ChasePosition extends Pick<Scene, "board" | "chances" | "scent" | "signs"> {
  readonly kind: "chase";
  /** Whose scent and belief these are to read. The other player was hidden from it. */
  readonly viewer: Role;
  readonly mover: Role | null;
  /** Each player's latest cells, ending with where it stands. Empty if that is not known. */
  readonly paths: Readonly<Record<Role, readonly Cell[]>>;
}

/** How many turns back a trail goes. */
export const TRAIL_TURNS = 12;

export function signOf({ size }: Grid, from: Cell, { kind, cell }: Action, best: boolean): Sign {
  return kind === "barrier"
    ? { cell, best, sign: "#" }
    : { cell, best, from, sign: ARROWS[moveBetween(size, from, cell)!] };
}

export function drawScene({ board: { size, barriers }, pieces, ...scene }: Scene): Drawing {
  const numbers = listOf(size, String);
  return {
    rows: numbers,
    columns: numbers,
    chequered: true,
    tiles: listOf(size * size, (cell) => ({
      ground: barriers.includes(cell) ? "barrier" : undefined,
      scent: scene.scent?.[cell],
      chance: scene.chances?.[cell],
    })),
    pieces: pieces.map(({ role, cell, caption }) => ({ kind: role, cell, caption })),
    signs: scene.signs,
  };
}

function drawChase(position: ChasePosition, layers: Layers): Drawing {
  const { board, viewer, mover, paths } = position;
  const signs = layers.hidden || mover === viewer ? position.signs : [];
  const chances = layers.belief ? position.chances : null;
  const trails = (["police", "thief"] as const)
    .filter((role) => paths[role].length > 0 && (layers.hidden || role === viewer))
    .map((role) => ({ role, cells: paths[role] }));
  const pieces = trails.map(({ role, cells }) => {
    const cell = cells.at(-1)!, believed = role !== viewer && chances;
    return {
      role,
      cell,
      caption: believed ? percent(chances[cell]) : `${pointOf(board.size, cell)}`,
    };
  });
  const scent = layers.scent ? position.scent : null;
  const focus = pieces.find(({ role }) => role === mover)?.cell;
  return { ...drawScene({ board, pieces, chances, scent, signs }), trails, focus };
}

/** Tic-tac-toe, Ultimate or Phantom, with the last move and the one that would have been better. */
export interface RowPosition extends LinesDiagram {
  readonly last: string | null;
  readonly better: string | null;
  /** The last move was the opponent's, and the mind was not told it. */
  readonly unseen: boolean;
}

const MARKS = { 1: "cross", 2: "nought" } as const;
const STONES = { 1: "black", 2: "white" } as const;

function drawInARow(position: RowPosition, layers: Layers): Drawing {
  const { kind, cells, line, boards, hidden = [] } = position, side = Math.sqrt(cells.length);
  const better = cellNamed(position.better, side);
  const last = position.unseen && !layers.hidden ? null : cellNamed(position.last, side);
  const pieces = cells.flatMap((player, cell): Piece | [] =>
    player === null ? [] : {
      kind: (kind === "phantom" ? STONES : MARKS)[player],
      cell: boards ? inGrid(Math.floor(cell / 9), cell % 9) : cell,
      hidden: hidden.includes(cell),
    }
  );
  const unshown = hidden.filter((cell) => cell === null || !layers.hidden).length;
  const grid: Drawing = {
    rows: listOf(side, (row) => `${row + 1}`),
    columns: [..."abcd".slice(0, side)],
    tiles: listOf(side * side, (cell) => cell === last ? { ground: "last" } : {}),
    pieces: pieces.filter((piece) => layers.hidden || !piece.hidden),
    line: line ?? undefined,
    focus: last ?? undefined,
    signs: better === null ? [] : [{ cell: better, sign: "*", best: true }],
    caption: unshown > 0 ? `${count(unshown, "hidden stone")} not shown` : undefined,
  };
  if (boards === undefined) return grid;
  const open = new Set(boards.playable.flatMap((board) => listOf(9, (at) => inGrid(board, at))));
  const won = boards.won.flatMap((player, board): Piece | [] =>
    player === null ? [] : { kind: MARKS[player], cell: inGrid(board, 4), large: true }
  );
  return {
    ...grid,
    rows: [..."123"].flatMap((name) => ["", name, ""]),
    columns: [..."ABC"].flatMap((name) => ["", name, ""]),
    block: 3,
    tiles: grid.tiles.map((tile, cell) => open.has(cell) ? { ground: "open", ...tile } : tile),
    pieces: [...pieces, ...won],
    line: line?.map((board) => inGrid(board, 4)),
  };
}

/** Where one cell of one small board lies in Ultimate's grid of nine by nine. */
function inGrid(board: number, cell: number): number {
  return Math.floor(board / 3) * 27 + board % 3 * 3 + Math.floor(cell / 3) * 9 + cell % 3;
}

/** The cell of a move such as `b2` or `B2:a1`. */
function cellNamed(move: string | null, side: number): number | null {
  const width = side === 9 ? 3 : side;
  const [first, second] = (move?.toLowerCase().match(/[a-d][1-4]/g) ?? [])
    .map(([column, row]) => (Number(row) - 1) * width + "abcd".indexOf(column));
  return second === undefined ? first ?? null : inGrid(first, second);
}

export interface LockPosition {
  readonly kind: "lock";
  /** Those made so far, of the whole game's `total`. */
  readonly attempts: readonly Attempt[];
  readonly total: number;
  readonly secret: string | null;
  /** Both null if the lock's shape is unknown, and `possible` if it has too many codes to list. */
  readonly possible: number | null;
  readonly codes: number | null;
  /** Of a code. */
  readonly length: number;
}

const LOCK_ROWS = { least: 4, most: 10 };
const NO_PEGS: Pegs = { aligned: 0, displaced: 0, word: "" };

/** The code on top, and the latest attempts under it. */
function drawLock(position: LockPosition, layers: Layers): Drawing {
  const { attempts, length, total, secret, possible, codes } = position;
  const height = Math.min(LOCK_ROWS.most, Math.max(LOCK_ROWS.least, total));
  const first = Math.max(0, attempts.length - height);
  const shown = listOf(height, (row): Attempt | undefined => attempts[first + row]);
  const code = (layers.hidden ? secret : null) ?? "?".repeat(length);
  const tilesOf = (letters: string, ground: Tile["ground"]): Tile[] =>
    listOf(length, (at) => ({ letter: letters[at], ground }));
  return {
    rows: ["", ...listOf(height, (row) => `${first + row + 1}`)],
    columns: listOf(length, () => ""),
    tiles: [
      ...tilesOf(code, "open"),
      ...shown.flatMap((attempt) =>
        tilesOf(attempt?.guess ?? "", attempt && attempt === attempts.at(-1) ? "last" : undefined)
      ),
    ],
    pieces: [],
    focus: attempts.length > 0 ? (attempts.length - first + 1) * length - 1 : undefined,
    pegs: [{ ...NO_PEGS, word: "the code" }, ...shown.map(pegsOf)],
    caption: codes === null
      ? undefined
      : possible === null
      ? `${count(codes, "code")}, too many to follow`
      : `${grouped(possible)} of ${count(codes, "code")} possible`,
  };
}

function pegsOf(attempt: Attempt | undefined): Pegs {
  if (attempt === undefined) return NO_PEGS;
  if (attempt.action === "submit") {
    return { ...NO_PEGS, word: attempt.opened ? "✓ opens" : "✗ wrong" };
  }
  // A transcript may claim any number.
  const [aligned, displaced] = [attempt.aligned, attempt.displaced]
    .map((pegs) => Math.max(0, Math.min(attempt.guess.length, pegs)));
  return { aligned, displaced, word: aligned + displaced === 0 ? "none" : undefined };
}
