/**
 * Each game's position as a `Drawing`, which the page turns into SVG and the terminal into
 * characters. This code runs in both.
 */
import { type Board, type Cell, moveBetween, pointOf } from "../lib/chase/board.ts";
import type { Action, Role } from "../lib/chase/mod.ts";
import { count, grouped } from "../lib/platform/text.ts";
import type { LinesDiagram } from "../lib/table/games/game.ts";
import type { Attempt } from "../lib/table/lock/lock.ts";
import { ARROWS, percent } from "./words.ts";

export type PieceKind = Role | "cross" | "nought" | "black" | "white";

/** Cells are numbered in reading order. */
export interface Drawing {
  /** A label for each row and each column, which may be empty. */
  readonly rows: readonly string[];
  readonly columns: readonly string[];
  /** The side of the blocks that cells are grouped in, if they are. */
  readonly block?: number;
  /** Its tiles touch, in two shades. */
  readonly chequered?: boolean;
  readonly tiles: readonly Tile[];
  readonly pieces: readonly Piece[];
  readonly trails?: readonly { readonly role: Role; readonly cells: readonly number[] }[];
  /** The cells of the line that won. */
  readonly line?: readonly number[];
  readonly signs?: readonly Sign[];
  /** Where the last move was made, for its annotation. */
  readonly focus?: number;
  /** What stands to the right of each row. */
  readonly pegs?: readonly Pegs[];
  readonly caption?: string;
  /** In place of all the above, for a game that has no drawing: its board as the mind read it. */
  readonly text?: readonly string[];
}

export interface Tile {
  /** `open`: the next move may go here. `last`: the move just made. */
  readonly ground?: "barrier" | "open" | "last";
  readonly letter?: string;
  /** Both from 0 to 1. `chance` is that of an unseen player being here. */
  readonly scent?: number;
  readonly chance?: number;
}

export interface Piece {
  readonly kind: PieceKind;
  readonly cell: number;
  /** It covers the whole block around its cell. */
  readonly large?: boolean;
  /** The player could not see it. */
  readonly hidden?: boolean;
  readonly caption?: string;
}

/** A move that is on offer, or is the best. */
export interface Sign {
  readonly cell: number;
  /** One character. */
  readonly sign: string;
  readonly best: boolean;
  /** For a step, where it starts. */
  readonly from?: number;
}

/** A lock's answer: glyphs in the right place and in the wrong one, or else a word. */
export interface Pegs {
  readonly aligned: number;
  readonly displaced: number;
  readonly word?: string;
}

/** What the reader has chosen to see. */
export interface Layers {
  readonly hidden: boolean;
  readonly scent: boolean;
  readonly belief: boolean;
}

export const ALL_LAYERS: Layers = { hidden: true, scent: true, belief: true };

export function listOf<Item>(length: number, item: (index: number) => Item): Item[] {
  return Array.from({ length }, (_, index) => item(index));
}

/** A game with no drawing of its own, as the mind saw it. */
export interface TextPosition {
  readonly kind: "text";
  readonly lines: readonly string[];
}

export type ReplayPosition = ChasePosition | RowPosition | LockPosition | TextPosition;

/** Draws the last of `positions`. Those before it leave the trails. */
export function draw(positions: readonly ReplayPosition[], layers: Layers): Drawing {
  const position = positions.at(-1)!;
  switch (position.kind) {
    case "chase":
      return drawChase(positions.slice(-1 - TRAIL_TURNS) as ChasePosition[], layers);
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
  readonly pieces: readonly Piece[];
  /** For each cell, the chance that the unseen player is on it. */
  readonly chances?: readonly number[] | null;
  readonly scent?: readonly number[] | null;
  readonly signs?: readonly Sign[];
}

/** A position of a replay, with all that is known of it afterwards. */
export interface ChasePosition extends Omit<Scene, "pieces"> {
  readonly kind: "chase";
  /** Whose scent and belief these are to read. The other player was hidden from it. */
  readonly viewer: Role;
  readonly mover: Role | null;
  /** Null for a player whose cell is not known. */
  readonly cells: Readonly<Record<Role, Cell | null>>;
}

/** How many turns back a trail goes. */
const TRAIL_TURNS = 12;

export function signOf({ size }: Grid, from: Cell, { kind, cell }: Action, best: boolean): Sign {
  return kind === "barrier"
    ? { cell, best, sign: "#" }
    : { cell, best, from, sign: ARROWS[moveBetween(size, from, cell)!] };
}

export function drawScene({ board: { size, barriers }, pieces, signs, ...scene }: Scene): Drawing {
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
    pieces,
    signs,
  };
}

function drawChase(recent: readonly ChasePosition[], layers: Layers): Drawing {
  const position = recent.at(-1)!;
  const { board, viewer, mover } = position;
  const signs = layers.hidden || mover === viewer ? position.signs : [];
  const chances = layers.belief ? position.chances : null;
  const trails = (["police", "thief"] as const)
    .filter((role) => position.cells[role] !== null && (layers.hidden || role === viewer))
    .map((role) => {
      const path = recent.map(({ cells }) => cells[role]);
      return { role, cells: path.slice(path.lastIndexOf(null) + 1) as Cell[] };
    });
  const pieces = trails.map(({ role, cells }) => {
    const cell = cells.at(-1)!, believed = role !== viewer && chances;
    const caption = believed ? percent(chances[cell]) : `${pointOf(board.size, cell)}`;
    return { kind: role, cell, caption };
  });
  const scent = layers.scent ? position.scent : null;
  const focus = pieces.find(({ kind }) => kind === mover)?.cell;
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
