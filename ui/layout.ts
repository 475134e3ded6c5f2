/** Where the board and its panels go, for a board and a terminal of given sizes. */

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Layout {
  readonly cell: Size;
  /** With its frame. */
  readonly board: Size;
  /** The column to the right of the board. */
  readonly side: Size;
  /** The strip under both, or null when what it would hold goes in the side column. */
  readonly strip: Size | null;
}

/** Largest first. Characters are about twice as tall as they are wide. */
const CELLS: readonly Size[] = [
  ...[8, 7, 6, 5, 4, 3, 2].map((height) => ({ width: 2 * height + 1, height })),
  { width: 4, height: 2 },
  { width: 3, height: 1 },
  { width: 2, height: 1 },
];

const FRAME = 2;
/** The title line and the line of keys. */
const BARS = 2;
const SIDE: Size = { width: 38, height: 16 };
const BOARD_SHARE = 0.6;
const STRIP_HEIGHT = 5;
/** From this size the side column has room for the strip's contents as well. */
const ROOMY_SIDE: Size = { width: 56, height: 22 };

/** The smallest terminal that shows a board of this size. */
export function smallestTerminal(boardSize: number): Size {
  const board = boardOf(boardSize, CELLS.at(-1)!);
  return {
    width: board.width + SIDE.width,
    height: Math.max(board.height, SIDE.height + STRIP_HEIGHT) + BARS,
  };
}

/** The layout with the largest cells that fit, or null if the terminal is too small. */
export function layoutFor(boardSize: number, terminal: Size): Layout | null {
  if (!fits(smallestTerminal(boardSize), terminal)) return null;
  const height = terminal.height - BARS;
  const room = {
    width: Math.min(terminal.width - SIDE.width, terminal.width * BOARD_SHARE),
    height,
  };
  const cell = CELLS.find((cell) => fits(boardOf(boardSize, cell), room)) ?? CELLS.at(-1)!;
  const board = boardOf(boardSize, cell);
  const width = terminal.width - board.width;
  const top = Math.max(board.height, SIDE.height);
  if (height - top >= STRIP_HEIGHT && !fits(ROOMY_SIDE, { width, height: top })) {
    const strip = { width: terminal.width, height: height - top };
    return { cell, board: { ...board, height: top }, side: { width, height: top }, strip };
  }
  return { cell, board: { ...board, height }, side: { width, height }, strip: null };
}

/** About how many lines some prose takes, allowing for breaks between words. */
export function linesFor(text: string, width: number): number {
  return text.length <= width ? 1 : Math.ceil(text.length / (width - 6));
}

function boardOf(boardSize: number, cell: Size): Size {
  return { width: boardSize * cell.width + FRAME, height: boardSize * cell.height + FRAME };
}

function fits(inner: Size, outer: Size): boolean {
  return inner.width <= outer.width && inner.height <= outer.height;
}
