import { count } from "../../platform/text.ts";
import { ismcts } from "../search/ismcts.ts";
import {
  atRandom,
  DRAW,
  type FastRandom,
  other,
  type SampledPosition,
  type Seat,
  UNDECIDED,
  type Winner,
} from "../search/search.ts";
import { gradeIn, type TableGame, withMoveNames } from "./game.ts";
import { cellNames, drawGrid, lineTable, listCells, marksOf, randomOf, sizeOf } from "./grid.ts";

const ALL_CELLS = 0xffff;
const CELLS = cellNames(4);
const HAS_LINE = lineTable(4);

export interface PhantomView {
  readonly seat: Seat;
  readonly stones: number;
  /** The opponent's stones that this player has hit. */
  readonly found: number;
  /** How many more the opponent has. */
  readonly hidden: number;
  readonly history: readonly string[];
  /** Both players' stones, once the game is over. */
  readonly revealed: readonly number[] | null;
}

class Phantom {
  readonly moveCount = 16;
  readonly stones = new Uint16Array(2);
  readonly found = new Uint16Array(2);
  turn: Seat = 0;
  result: Winner = UNDECIDED;

  get #untried(): number {
    return ALL_CELLS & ~(this.stones[this.turn] | this.found[this.turn]);
  }

  legalMoves(into: Uint8Array): number {
    return listCells(this.#untried, into);
  }

  randomMove(rng: FastRandom): number {
    return randomOf(this.#untried, rng);
  }

  play(cell: number): void {
    const { stones, turn } = this;
    if (stones[other(turn)] & 1 << cell) {
      this.found[turn] |= 1 << cell;
      return;
    }
    if (HAS_LINE[stones[turn] |= 1 << cell]) this.result = turn;
    else if ((stones[0] | stones[1]) === ALL_CELLS) this.result = DRAW;
    this.turn = other(turn);
  }
}

/** A board that agrees with a view. What the opponent has found of ours is unknown, and left out. */
export class PhantomSample extends Phantom implements SampledPosition {
  readonly #view: PhantomView;
  /** Every set of stones that the opponent may have. The game is on, so none holds a line. */
  readonly #layouts: number[] = [];

  constructor(view: PhantomView, rng: FastRandom) {
    super();
    this.#view = view;
    const unknown = ALL_CELLS & ~(view.stones | view.found);
    let subset = 0;
    do {
      const layout = subset | view.found;
      if (sizeOf(subset) === view.hidden && !HAS_LINE[layout]) this.#layouts.push(layout);
      subset = (subset - unknown) & unknown;
    } while (subset !== 0);
    this.resample(rng);
  }

  resample(rng: FastRandom): void {
    const { seat, stones, found } = this.#view;
    this.stones[seat] = stones;
    this.found[seat] = found;
    this.stones[other(seat)] = this.#layouts[rng.below(this.#layouts.length)];
    this.found[other(seat)] = 0;
    this.turn = seat;
    this.result = UNDECIDED;
  }

  knownTo(seat: Seat): number {
    return this.stones[seat] | this.found[seat] << 16;
  }
}

function viewOf(tries: readonly number[], seat: Seat): PhantomView {
  const position = new Phantom(), history: string[] = [];
  for (const cell of tries) {
    const mover = position.turn;
    position.play(cell);
    const placed = position.turn !== mover;
    if (mover !== seat) {
      if (placed) history.push("Your opponent placed a stone where you cannot see it.");
    } else if (placed) history.push(`You played ${CELLS[cell]}.`);
    else history.push(`You tried ${CELLS[cell]} and hit a hidden stone, so you move again.`);
  }
  const stones = position.stones[seat], found = position.found[seat];
  const hidden = sizeOf(position.stones[other(seat)] & ~found);
  const revealed = position.result === UNDECIDED ? null : [...position.stones];
  return { seat, stones, found, hidden, history, revealed };
}

export const phantom: TableGame<readonly number[], PhantomView> = {
  name: "phantom",
  title: "Phantom (4,4,4)",
  summary: "Four in a row on a 4x4 board, with the opponent's stones hidden.",
  moveFormat: "The column, then the row: a1 (top left) to d4 (bottom right).",
  rules: `# Phantom (4,4,4)

Four in a row on a 4x4 board, where neither player sees the other's stones. Player 1 moves first.

- Name a cell that is not yours and not known to be the opponent's.
- If it is empty your stone goes there, and the turn passes.
- If it holds a hidden stone, you see that stone from then on and name another cell. The opponent
  is not told.
- Four of your stones in a row, a column or a diagonal win. A full board without such a line is a
  draw. The whole board is shown at the end.

A move is the column, then the row: \`a1\` is the top left and \`d4\` the bottom right.
`,
  usualMoves: 11,
  perfectInformation: false,
  secretRetries: true,
  opponents: ["mo-ismcts", "so-ismcts", "random"],
  analysts: ["mo-ismcts", "so-ismcts"],
  start: () => [],
  standing(tries) {
    const position = new Phantom();
    for (const cell of tries) position.play(cell);
    return position;
  },
  play: (tries, move) => [...tries, CELLS.indexOf(move)],
  view: viewOf,
  scene({ seat, stones, found, hidden, history, revealed }) {
    const whole = revealed && drawGrid(4, marksOf(4, revealed), "12");
    return {
      board: drawGrid(4, marksOf(4, [stones, found]), "Yo"),
      notes: [
        `You are player ${seat + 1}.`,
        "Y is your stone, o is one of the opponent's that you have hit, and . is unknown.",
        `Your opponent has ${count(hidden + sizeOf(found), "stone")}, ${hidden} of them hidden.`,
        ...whole ? [`The whole board, by player number:\n${whole}`] : [],
      ],
      history,
      legalMoves: CELLS.filter((_, cell) => !((stones | found) & 1 << cell)),
    };
  },
  rank(view, algorithm, effort) {
    const sample = new PhantomSample(view, effort.rng);
    const ranking = algorithm === "random"
      ? atRandom(sample, effort)
      : ismcts(sample, algorithm === "so-ismcts" ? "single" : "multiple", effort);
    return withMoveNames(ranking, CELLS);
  },
  grade(view, move, effort) {
    const ranking = ismcts(new PhantomSample(view, effort.rng), "multiple", effort);
    return gradeIn(withMoveNames(ranking, CELLS), move);
  },
};
