import { type Board, type Cell, distancesFrom, UNREACHABLE } from "../../chase/mod.ts";
import { reachOf } from "../position.ts";
import { AlphaBeta } from "../search/alphabeta.ts";
import { byTerritory, Field, weighing, type Weights } from "../search/field.ts";

/** How much a thief likes to move to `cell`. */
type Appeal = (at: ThiefModels, cell: Cell) => number;

/** A rule of thumb: keep out of the police's reach, then weigh these measures of the next cell. */
function safely(weights: Weights): Appeal {
  const evaluate = weighing(weights);
  return ({ field, police, distances }, cell) =>
    distances[cell] <= 1 ? -1 : evaluate(field, police, cell);
}

/** The kinds of thief that a blind search is planned against, and the weight that each is given. */
const MODELS: readonly { readonly share: number; readonly appeal: Appeal }[] = [
  { share: 0.3, appeal: safely({}) },
  { share: 0.08, appeal: safely({ distance: 1 }) },
  { share: 0.08, appeal: safely({ territory: 10, exits: 1 }) },
  { share: 0.08, appeal: safely({ exits: 2, distance: 1 }) },
  { share: 0.08, appeal: safely({ room: 10, distance: 1 }) },
  { share: 0.08, appeal: safely({ room: 10, territory: 1, distance: 3 }) },
  { share: 0.2, appeal: () => 0 },
  { share: 0.4, appeal: ({ search, police }, cell) => search.afterThief(police, cell, 2) },
  // Four that sit in a corner.
  ...[0, 1, 2, 3].map((corner) => ({
    share: 0.003,
    appeal: ({ field, board: { size } }: ThiefModels, cell: Cell) =>
      -field.gap(((corner >> 1) * size + corner % 2) * (size - 1), cell),
  })),
];
/** The first model takes any safe cell, and so does every other this often. */
const RANDOM_SHARE = 0.03;
/** A smaller chance is not worth the time that it takes to follow. */
const NEGLIGIBLE = 1e-5;

/** For each model in turn, the chance that the thief is of that kind and on each cell. */
export type ModelChances = Float32Array;

export function modelsAt(board: Board, thief: Cell): ModelChances {
  const cells = board.exits.length, models = new Float32Array(MODELS.length * cells);
  MODELS.forEach(({ share }, model) => models[model * cells + thief] = share);
  return models;
}

/** Where each kind of thief goes, for one board and police cell. Worked out as it is needed. */
export class ThiefModels {
  readonly field: Field;
  readonly distances: readonly number[];
  readonly search: AlphaBeta;
  /** These two are by model and cell. */
  readonly #appeals: number[];
  readonly #favourites: (readonly Cell[])[];

  constructor(readonly board: Board, readonly police: Cell, barriersLeft: number) {
    this.field = new Field(board);
    this.distances = distancesFrom(board, police);
    this.#appeals = new Array(MODELS.length * board.exits.length);
    this.#favourites = new Array(this.#appeals.length);
    this.search = new AlphaBeta({
      board,
      barriersLeft,
      policeMoves: Infinity,
      evaluate: byTerritory,
      barrierWorth: 0,
      effortLimit: Infinity,
    });
  }

  /** Where the thief is one turn later. One that is cut off from the police is dropped. */
  advance(before: ModelChances): ModelChances {
    const after = new Float32Array(before.length), cells = this.distances.length;
    for (let at = 0; at < before.length; at++) {
      if (before[at] < NEGLIGIBLE) continue;
      const cell = at % cells, base = at - cell;
      if (this.distances[cell] === UNREACHABLE) continue;
      const favourites = this.#favouritesOf(base / cells, cell), safe = this.#favouritesOf(0, cell);
      for (const to of favourites) {
        after[base + to] += before[at] * (1 - RANDOM_SHARE) / favourites.length;
      }
      for (const to of safe) after[base + to] += before[at] * RANDOM_SHARE / safe.length;
    }
    return after;
  }

  #favouritesOf(model: number, from: Cell): readonly Cell[] {
    return this.#favourites[model * this.distances.length + from] ??= this.#best(model, from);
  }

  #best(model: number, from: Cell): Cell[] {
    const moves = reachOf(this.board, from), base = model * this.distances.length;
    const appeals = moves.map((to) => this.#appeals[base + to] ??= MODELS[model].appeal(this, to));
    const highest = Math.max(...appeals);
    return moves.filter((_, index) => appeals[index] === highest);
  }
}
