/** How each square of a drawing looks in a terminal, at any cell size, with or without colour. */
import type { Role } from "../lib/chase/mod.ts";
import { percentage } from "../lib/platform/text.ts";
import { type Drawing, listOf, type Piece, type PieceKind } from "./drawing.ts";
import { COLOUR } from "./environment.ts";
import { BOARD } from "./theme.ts";
import type { Size } from "./widgets.tsx";
import { FAINTEST_CHANCE } from "./words.ts";

export interface Square {
  /** As many as the cell is tall, each as long as it is wide. */
  readonly lines: readonly string[];
  readonly background: string;
  readonly colour: string;
  readonly bold: boolean;
}

const LETTERS: Readonly<Record<Role, readonly string[]>> = {
  police: ["█▀▀▀▄", "█▄▄▄▀", "█    "],
  thief: ["▀▀█▀▀", "  █  ", "  █  "],
};
const INITIALS: Readonly<Record<PieceKind, string>> = {
  police: "P",
  thief: "T",
  cross: "X",
  nought: "O",
  black: "1",
  white: "2",
};
const SCENT_WAVES = ["~", "~~", "≈≈", "≈≈≈"];
const QUADRANTS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█";
/** Heat is relative to the likeliest cell, but an even spread must not look like a certainty. */
const LOWEST_PEAK = 0.2;
const UNFILLED_HEAT = 0.4;

/** `coloured` is false where everything must be said in characters. */
export function squaresOf(drawing: Drawing, size: Size, coloured: boolean = COLOUR): Square[] {
  const { tiles, columns: { length: width } } = drawing;
  const peakChance = Math.max(...tiles.map(({ chance = 0 }) => chance));
  const peakScent = Math.max(...tiles.map(({ scent = 0 }) => scent));
  return tiles.map(({ ground, letter, chance = 0, scent = 0 }, cell) => {
    const lit = ground === "open" || ground === "last" ? BOARD[ground] : null;
    const background = lit ?? BOARD.squares[(Math.floor(cell / width) + cell % width) % 2];
    const bare = plain(background, [letter ?? (coloured ? "" : "·")], size);
    const floor = chance >= FAINTEST_CHANCE
      ? believed(bare, chance, peakChance, size)
      : scent > 0
      ? scented(bare, scent / peakScent, size, coloured)
      : bare;
    return covering(drawing, cell, floor, size, coloured) ?? floor;
  });
}

/** A drawing with its labels, one line to a row. Text between the squares is a plain string. */
export function smallBoard(drawing: Drawing, coloured: boolean = COLOUR): (Square | string)[][] {
  if (drawing.text) return drawing.text.map((line) => [line]);
  const { rows, columns, block, pegs, caption } = drawing, size = { width: 3, height: 1 };
  const squares = squaresOf(drawing, size, coloured),
    margin = Math.max(...rows.map(({ length }) => length)) + 1;
  const startsBlock = (index: number): boolean =>
    block !== undefined && index > 0 && index % block === 0;
  const across = (label: string, cells: readonly (Square | string)[]): (Square | string)[] => [
    label.padEnd(margin),
    ...cells.flatMap((cell, column) => startsBlock(column) ? [" ", cell] : [cell]),
  ];
  const lines = rows.flatMap((label, row) => {
    const line = across(label, squares.slice(row * columns.length, (row + 1) * columns.length));
    const { aligned = 0, displaced = 0, word } = pegs?.[row] ?? {};
    line.push(` ${word ?? "●".repeat(aligned) + "○".repeat(displaced)}`);
    return startsBlock(row) ? [[" "], line] : [line];
  });
  const heading = across("", columns.map((label) => centred([label], size)[0]));
  return [...columns.some(Boolean) ? [heading] : [], ...lines, ...caption ? [[caption]] : []];
}

/** What stands on the cell and hides its floor, if anything does. */
function covering(
  drawing: Drawing,
  cell: number,
  floor: Square,
  size: Size,
  coloured: boolean,
): Square | null {
  const pieces = piecesOn(drawing, cell), { ground } = drawing.tiles[cell];
  const sign = drawing.signs?.find((sign) => sign.cell === cell);
  if (pieces.length > 0) {
    const [{ kind, hidden }] = pieces, won = drawing.line?.includes(cell);
    const [before, after] = won ? "==" : hidden ? "()" : ground === "last" ? "[]" : "  ";
    const mark = size.width > 2 ? before + INITIALS[kind] + after : INITIALS[kind];
    const square = kind === "police" || kind === "thief"
      ? player(kind, pieces, size, coloured)
      : { ...plain(floor.background, [mark], size), colour: BOARD.mark[kind], bold: !hidden };
    if (sign?.best) return { ...square, background: BOARD.advice, colour: BOARD.dark };
    return ground === "barrier" ? { ...square, background: BOARD.mortar } : square;
  }
  if (sign?.best) {
    const lines = centred([size.width > 2 ? `(${sign.sign})` : `${sign.sign}!`], size);
    return { lines, background: BOARD.advice, colour: BOARD.dark, bold: true };
  }
  if (ground === "barrier") {
    const lines = new Array<string>(size.height).fill((coloured ? "▒" : "█").repeat(size.width));
    return { lines, background: BOARD.mortar, colour: BOARD.barrier, bold: false };
  }
  return sign === undefined ? null : { ...plain(floor.background, [sign.sign], size), bold: true };
}

/** A large piece fills every cell of its block. */
function piecesOn({ pieces, columns: { length: width } }: Drawing, cell: number): Piece[] {
  const near = (centre: number): boolean =>
    Math.abs(centre % width - cell % width) <= 1 &&
    Math.abs(Math.floor(centre / width) - Math.floor(cell / width)) <= 1;
  const large = pieces.find((piece) => piece.large && near(piece.cell));
  return large ? [large] : pieces.filter((piece) => piece.cell === cell);
}

function player(role: Role, pieces: readonly Piece[], size: Size, coloured: boolean): Square {
  const [{ caption = "" }] = pieces;
  const initials = pieces.map(({ kind }) => INITIALS[kind]).toSorted().join("");
  const label = pieces.length === 1 && size.width > 2 && !coloured ? `[${initials}]` : initials;
  const emblem = size.height >= 5 && pieces.length === 1 ? LETTERS[role] : [label];
  const lines = size.height > 1 && caption.length <= size.width ? [...emblem, caption] : emblem;
  return { ...plain(BOARD.piece[role], lines, size), bold: true };
}

function believed(bare: Square, chance: number, peak: number, size: Size): Square {
  const figure = percentage(size.width > 3 ? chance : Math.min(chance, 0.99));
  const lines = centred([size.width > 2 ? `${figure}%` : figure], size);
  const heat = Math.sqrt(chance / Math.max(peak, LOWEST_PEAK));
  if (heat < UNFILLED_HEAT) return { ...bare, lines, colour: BOARD.belief[2] };
  const level = levelOf((heat - UNFILLED_HEAT) / (1 - UNFILLED_HEAT), BOARD.belief);
  const bold = level >= 2;
  return { lines, background: BOARD.belief[level], colour: bold ? BOARD.dark : BOARD.light, bold };
}

/** A mark in the middle of a bare square, larger and brighter for a stronger scent. */
function scented(bare: Square, share: number, size: Size, coloured: boolean): Square {
  const level = levelOf(share ** 1.25, BOARD.scent);
  const radius = Math.max(1, Math.round(size.height * (level + 1) / 8));
  const dot = size.height === 1 ? centred(["•"], size) : block(radius, size);
  const lines = coloured ? dot : centred([SCENT_WAVES[level]], size);
  return { ...bare, lines, colour: BOARD.scent[level] };
}

/** A square centred to half a character. `radius` is in half lines. */
function block(radius: number, { width, height }: Size): string[] {
  const lit = (x: number, y: number): number =>
    Number(Math.abs(x + 0.5 - width) < 2 * radius && Math.abs(y + 0.5 - height) < radius);
  const quadrant = (x: number, y: number): string =>
    QUADRANTS[lit(x, y) + 2 * lit(x + 1, y) + 4 * lit(x, y + 1) + 8 * lit(x + 1, y + 1)];
  return listOf(height, (row) => listOf(width, (col) => quadrant(2 * col, 2 * row)).join(""));
}

function levelOf(share: number, ramp: readonly string[]): number {
  return Math.min(ramp.length - 1, Math.floor(share * ramp.length));
}

function plain(background: string, lines: readonly string[], size: Size): Square {
  return { lines: centred(lines, size), background, colour: BOARD.light, bold: false };
}

function centred(lines: readonly string[], { width, height }: Size): string[] {
  // A caption hangs below the middle, and a single line sits above it.
  const top = (lines.length > 1 ? Math.ceil : Math.floor)((height - lines.length) / 2);
  return listOf(height, (row) => {
    const text = (lines[row - top] ?? "").slice(0, width);
    return text.padStart(Math.floor((width + text.length) / 2)).padEnd(width);
  });
}
