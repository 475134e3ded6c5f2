import {
  DRAW,
  type FastRandom,
  type OpenPosition,
  other,
  type Seat,
  UNDECIDED,
  type Winner,
} from "../search/search.ts";
import {
  cellNames,
  drawGrid,
  lineIn,
  linesOf,
  lineTable,
  listCells,
  marksOf,
  randomOf,
  sizeOf,
} from "./grid.ts";
import { openGame } from "./open_game.ts";

export const ALL_NINE = 511;
export const HAS_LINE = lineTable(3);
const LINES = linesOf(3);
const WORTH_BY_MARKS = [0, 1, 4, 0];

// By marks and blocked cells, each filled in when first asked for. Zero means not yet.
const OPEN_LINE_VALUES = new Uint8Array(1 << 18);

/** What a player's marks are worth, by the lines that they could still complete. */
export function openLineValue(marks: number, blocked: number): number {
  const index = marks << 9 | blocked;
  if (OPEN_LINE_VALUES[index] === 0) OPEN_LINE_VALUES[index] = 1 + worthOfLines(marks, blocked);
  return OPEN_LINE_VALUES[index] - 1;
}

function worthOfLines(marks: number, blocked: number): number {
  return LINES.filter((line) => (line & blocked) === 0)
    .reduce((worth, line) => worth + WORTH_BY_MARKS[sizeOf(line & marks)], 0);
}

export class TicTacToe implements OpenPosition {
  readonly moveCount = 9;
  readonly marks = new Uint16Array(2);
  turn: Seat = 0;
  result: Winner = UNDECIDED;

  get #empty(): number {
    return ALL_NINE & ~(this.marks[0] | this.marks[1]);
  }

  get movesLeft(): number {
    return sizeOf(this.#empty);
  }

  legalMoves(into: Uint8Array): number {
    return listCells(this.#empty, into);
  }

  randomMove(rng: FastRandom): number {
    return randomOf(this.#empty, rng);
  }

  play(cell: number): void {
    if (HAS_LINE[this.marks[this.turn] |= 1 << cell]) this.result = this.turn;
    else if (this.#empty === 0) this.result = DRAW;
    this.turn = other(this.turn);
  }

  copyFrom(source: this): void {
    this.marks.set(source.marks);
    this.turn = source.turn;
    this.result = source.result;
  }

  evaluate(): number {
    const mine = this.marks[this.turn], theirs = this.marks[other(this.turn)];
    return openLineValue(mine, theirs) - openLineValue(theirs, mine);
  }
}

export const tictactoe = openGame({
  name: "tictactoe",
  title: "Tic-tac-toe",
  summary: "Three in a row on a 3x3 board.",
  moveFormat: "The column, then the row: a1 (top left) to c3 (bottom right).",
  rules: `# Tic-tac-toe

Player 1 is X and moves first; player 2 is O.

- A move marks an empty cell of the 3x3 board.
- Three of your marks in a row, a column or a diagonal win.
- A full board without such a line is a draw.

A move is the column, then the row: \`a1\` is the top left, \`c1\` the top right and \`b2\` the centre.
`,
  usualMoves: 4,
  moveNames: cellNames(3),
  newPosition: () => new TicTacToe(),
  draw: ({ marks }) => drawGrid(3, marksOf(3, marks), "XO"),
  diagramOf({ marks }) {
    const cells = marksOf(3, marks);
    return { kind: "tictactoe", cells, line: lineIn(cells, 3) };
  },
});
