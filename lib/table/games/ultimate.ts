import {
  DRAW,
  type FastRandom,
  type OpenPosition,
  other,
  type Seat,
  UNDECIDED,
  type Winner,
} from "../search/search.ts";
import type { Diagram } from "./game.ts";
import {
  cellNames,
  lineIn,
  listCells,
  type Marks,
  marksOf,
  nthOfSmall,
  range,
  sizeOfSmall,
} from "./grid.ts";
import { openGame } from "./open_game.ts";
import { ALL_NINE, HAS_LINE, openLineValue } from "./tictactoe.ts";

const CELLS = cellNames(3);
const BOARDS = CELLS.map((name) => name.toUpperCase());
const ANY_BOARD = -1;

// Where things are in `Ultimate.sets`: each seat's marks on the nine boards and the boards it has
// won, then the cells still playable on each board.
const SEAT_STRIDE = 10, WON = 9, PLAYABLE = 20;

/** A board matters as much as the lines of boards that run through it. */
const BOARD_WEIGHTS = [3, 2, 3, 2, 4, 2, 3, 2, 3];
const WON_BOARD = 16, LINE_OF_BOARDS = 24, FREE_CHOICE = 20;

/** A move is nine times its board plus its cell. */
export class Ultimate implements OpenPosition {
  readonly moveCount = 81;
  readonly sets = new Uint16Array(PLAYABLE + 9).fill(ALL_NINE, PLAYABLE);
  turn: Seat = 0;
  result: Winner = UNDECIDED;
  /** The board that the player on turn was sent to. */
  target = ANY_BOARD;
  closed = 0;
  movesLeft = 81;

  legalMoves(into: Uint8Array): number {
    const { sets, target } = this;
    if (target !== ANY_BOARD) return listCells(sets[PLAYABLE + target], into, 0, target * 9);
    let count = 0;
    for (let board = 0; board < 9; board++) {
      count = listCells(sets[PLAYABLE + board], into, count, board * 9);
    }
    return count;
  }

  randomMove(rng: FastRandom): number {
    const { sets, target } = this;
    if (target !== ANY_BOARD) {
      const cells = sets[PLAYABLE + target];
      return target * 9 + nthOfSmall(cells, rng.below(sizeOfSmall(cells)));
    }
    let nth = rng.below(this.movesLeft), board = 0;
    while (nth >= sizeOfSmall(sets[PLAYABLE + board])) nth -= sizeOfSmall(sets[PLAYABLE + board++]);
    return board * 9 + nthOfSmall(sets[PLAYABLE + board], nth);
  }

  play(move: number): void {
    const { sets, turn } = this, mine = turn * SEAT_STRIDE;
    // Dividing by nine, without a division.
    const board = move * 57 >> 9, cell = move - board * 9;
    let playable = sets[PLAYABLE + board] & ~(1 << cell);
    this.movesLeft--;
    if (HAS_LINE[sets[mine + board] |= 1 << cell]) {
      this.movesLeft -= sizeOfSmall(playable);
      playable = 0;
      if (HAS_LINE[sets[mine + WON] |= 1 << board]) this.result = turn;
    }
    sets[PLAYABLE + board] = playable;
    if (playable === 0) {
      this.closed |= 1 << board;
      if (this.closed === ALL_NINE && this.result === UNDECIDED) this.result = DRAW;
    }
    this.target = this.closed & 1 << cell ? ANY_BOARD : cell;
    this.turn = other(turn);
  }

  copyFrom(source: this): void {
    this.sets.set(source.sets);
    this.turn = source.turn;
    this.result = source.result;
    this.target = source.target;
    this.closed = source.closed;
    this.movesLeft = source.movesLeft;
  }

  evaluate(): number {
    const freedom = this.target === ANY_BOARD ? FREE_CHOICE : 0;
    return this.#worth(this.turn) - this.#worth(other(this.turn)) + freedom;
  }

  #worth(seat: Seat): number {
    const { sets, closed } = this, mine = seat * SEAT_STRIDE, theirs = other(seat) * SEAT_STRIDE;
    const won = sets[mine + WON];
    let worth = LINE_OF_BOARDS * openLineValue(won, closed & ~won);
    for (let board = 0; board < 9; board++) {
      const here = closed & 1 << board
        ? WON_BOARD * (won >> board & 1)
        : openLineValue(sets[mine + board], sets[theirs + board]);
      worth += BOARD_WEIGHTS[board] * here;
    }
    return worth;
  }
}

/** The marks on a board, or at `WON` who has won each board. */
function marksAt({ sets }: Ultimate, index: number): Marks {
  return marksOf(3, [sets[index], sets[SEAT_STRIDE + index]]);
}

function draw(position: Ultimate): string {
  const boards = range(9).map((board) => marksAt(position, board).map((mark) => ".XO"[mark ?? 0]));
  const band = (bandRow: number): string =>
    range(3).map((row) => {
      const across = boards.slice(3 * bandRow, 3 * bandRow + 3)
        .map((cells) => cells.slice(3 * row, 3 * row + 3).join(" "));
      return `${row === 1 ? bandRow + 1 : " "}  ${row + 1} ${across.join(" | ")}`;
    }).join("\n");
  return "       A       B       C\n     a b c   a b c   a b c\n" +
    range(3).map(band).join("\n     ------+-------+------\n");
}

function notes(position: Ultimate): string[] {
  const closed = range(9).filter((board) => position.closed & 1 << board).map((board) => {
    const winner = marksAt(position, WON)[board];
    return `${BOARDS[board]} (${winner ? `won by ${"XO"[winner - 1]}` : "drawn"})`;
  });
  const where = position.target === ANY_BOARD
    ? "any open board"
    : `board ${BOARDS[position.target]}`;
  return [
    `Closed boards: ${closed.join(", ") || "none"}.`,
    ...position.result === UNDECIDED ? [`Your move goes in ${where}.`] : [],
  ];
}

function diagramOf(position: Ultimate): Diagram {
  const { closed, target, result } = position;
  const won = marksAt(position, WON), open = range(9).filter((board) => !(closed & 1 << board));
  const playable = result !== UNDECIDED ? [] : target === ANY_BOARD ? open : [target];
  const cells = range(9).flatMap((board) => marksAt(position, board));
  return { kind: "ultimate", cells, line: lineIn(won, 3), boards: { won, playable } };
}

export const ultimate = openGame({
  name: "ultimate",
  title: "Ultimate tic-tac-toe",
  summary: "Nine small boards make one large one, and each move picks the opponent's next board.",
  moveFormat: "The board (A1 to C3), a colon, then the cell (a1 to c3), such as B2:a1.",
  rules: `# Ultimate tic-tac-toe

Nine tic-tac-toe boards are laid out 3x3. Player 1 is X and opens in any cell; player 2 is O.

- Your cell sends the opponent to the board in the same place: after a top-left cell, the reply
  goes in the top-left board.
- Three in a row on a small board wins that board. A board that is won or full is closed.
- A player sent to a closed board plays in any open one.
- Three won boards in a row, a column or a diagonal win the game. A full board without a winner
  counts for neither player, and the game is a draw when no move is left.

A move is the board, a colon and the cell, each as column then row. \`B2:a1\` is the top-left cell
of the centre board, and sends the opponent to board \`A1\`.
`,
  usualMoves: 24,
  moveNames: BOARDS.flatMap((board) => CELLS.map((cell) => `${board}:${cell}`)),
  newPosition: () => new Ultimate(),
  draw,
  notes,
  diagramOf,
});
