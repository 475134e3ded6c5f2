import {
  type Action,
  barriersLeft,
  type Board,
  breachOf,
  captureOf,
  type Cell,
  cellAfter,
  distancesFrom,
  UNREACHABLE,
} from "../../chase/mod.ts";
import {
  boardAfter,
  middleOf,
  moveTo,
  positionKey,
  reachOf,
  stepTowards,
  symmetriesOf,
  type Symmetry,
  turnedBack,
} from "../position.ts";
import { AlphaBeta } from "../search/alphabeta.ts";
import { byTerritory, Field, weighing, type Weights } from "../search/field.ts";
import { type ActionValue, provedValues } from "./action_values.ts";
import { type Proof, wallsUnderWay } from "./proof.ts";

/** A blind search so far, with the police to move. */
export interface Sweep {
  readonly board: Board;
  readonly police: Cell;
  readonly actions: readonly Action[];
  readonly models: ModelChances;
  /** The weight of the modelled thieves that have been caught by now. */
  readonly caught: number;
}

const MAX_MODELS = 2000;

/**
 * Plays out searches for a thief that sends no scent. Every miss tells the police the same thing,
 * so a list of actions is a whole strategy, and its worth against modelled thieves is exact.
 */
export class Sweeper {
  readonly #models = new Map<string, ThiefModels>();

  /** `moves` is the most actions that a search may take. */
  constructor(readonly proof: Proof, readonly moves: number) {}

  /** The search before it begins: the thief is on `thief`, and about to move. */
  begin(board: Board, police: Cell, thief: Cell): Sweep {
    const models = this.#moved(board, police, modelsAt(board, thief));
    return { board, police, actions: [], models, caught: 0 };
  }

  /** The search after one more action, and the reply of a thief that it missed. */
  extend(sweep: Sweep, action: Action): Sweep {
    const board = boardAfter(sweep.board, action);
    const police = cellAfter(sweep.police, action);
    const models = sweep.models.slice();
    let { caught } = sweep;
    for (const cell of reachOf(board, action.cell)) {
      if (captureOf(board, cell, action.cell) === null) continue;
      for (let at = cell; at < models.length; at += board.exits.length) {
        caught += models[at];
        models[at] = 0;
      }
    }
    const actions = [...sweep.actions, action];
    return { board, police, actions, models: this.#moved(board, police, models), caught };
  }

  /** Follows `actions` for as long as they are legal and the moves last. */
  follow(sweep: Sweep, actions: readonly Action[]): Sweep {
    for (const action of actions) {
      const { board, police } = sweep;
      const underfoot = action.kind === "barrier" && action.cell === police;
      const legal = !underfoot &&
        breachOf(this.proof.rules, board, "police", police, action) === null;
      if (!legal || sweep.actions.length >= this.moves) break;
      sweep = this.extend(sweep, action);
    }
    return sweep;
  }

  #moved(board: Board, police: Cell, models: ModelChances): ModelChances {
    if (this.#models.size >= MAX_MODELS) this.#models.clear();
    return this.#models.getOrInsertComputed(
      placeKey(board, police),
      () => new ThiefModels(board, police, barriersLeft(this.proof.rules, board)),
    ).advance(models);
  }
}

function placeKey(board: Board, police: Cell): string {
  return positionKey(board.barriers, police, police);
}

/** For each cell, the chance that a thief of any kind is there and still free. */
function chancesOf({ board, models }: Sweep): number[] {
  const chances = board.exits.map(() => 0);
  for (let base = 0; base < models.length; base += chances.length) {
    for (let cell = 0; cell < chances.length; cell++) chances[cell] += models[base + cell];
  }
  return chances;
}

/** The least gain in the chance of a capture that is worth a change of plan. */
const WORTHWHILE = 2e-4, FAIR_SHARE = 0.04;
const MOST_DROPPED = 2;
/** A blind police wastes moves, so a capture that needs more of them is worth much less. */
const DISCOUNT = 0.9;
/** How many lines to the same barriers and police cell a beam keeps, as a share of its width. */
const CROWD = 1 / 20;

/** The best way found to go on from `start`, by beam searches that keep `width` lines. */
export function planSweep(sweeper: Sweeper, start: Sweep, width: number): Sweep {
  const seeds = [start, ...straightWalls(start).map((wall) => sweeper.follow(start, wall))];
  const plan = bestOf(seeds.map((seed) => {
    let beam = [seed];
    for (let left = sweeper.moves - seed.actions.length; left > 0; left--) {
      const next = nextBeam(sweeper, beam, left, width);
      if (next.length === 0) break;
      beam = next;
    }
    return bestOf(beam);
  }));
  return revised(sweeper, start, plan);
}

/**
 * Improves a plan by edits until none helps. Each drops a few actions in a row and puts an enclosure
 * there. The beam hurries, as it cannot tell what a spare move is worth; this spends those moves.
 */
function revised(sweeper: Sweeper, start: Sweep, plan: Sweep): Sweep {
  let best = plan, before;
  do {
    before = best;
    for (let head = start, at = start.actions.length; at < best.actions.length; at++) {
      const { actions } = best;
      for (const detour of enclosures(sweeper, head)) {
        for (let dropped = 0; dropped <= MOST_DROPPED; dropped++) {
          const edited = sweeper.follow(detour, actions.slice(at + dropped));
          if (edited.caught > best.caught + WORTHWHILE) best = edited;
        }
      }
      head = sweeper.follow(head, best.actions.slice(at, at + 1));
    }
  } while (best !== before);
  return best;
}

/** The ways to catch a fair share of the thieves with two barriers, which no wall's plan sees. */
function enclosures(sweeper: Sweeper, sweep: Sweep): Sweep[] {
  const exits = sweep.board.exits[sweep.police];
  return exits.flatMap((first) =>
    exits.map((second) =>
      sweeper.follow(sweep, [first, second].map((cell) => ({ kind: "barrier", cell })))
    )
  ).filter(({ caught }) => caught > sweep.caught + FAIR_SHARE);
}

/** A plan's actions from `start` on, without the last ones if they catch next to nothing. */
export function usefulActions(sweeper: Sweeper, start: Sweep, plan: Sweep): readonly Action[] {
  let sweep = start;
  while (sweep.caught < plan.caught - WORTHWHILE) {
    sweep = sweeper.extend(sweep, plan.actions[sweep.actions.length]);
  }
  return sweep.actions;
}

function bestOf(sweeps: readonly Sweep[]): Sweep {
  return sweeps.reduce((best, sweep) => sweep.caught > best.caught ? sweep : best);
}

/**
 * Most of a wall built from the nearest edge, which drives a thief to a side that can be foretold.
 * A narrow beam misses it, because a police that could see would build from both ends.
 */
function straightWalls({ board, police }: Sweep): Action[][] {
  const { size } = board, corner = middleOf(size) - 1;
  if (board.barriers.length > 0 || corner < 0) return [];
  const walk = ({ from }: Symmetry): number => distancesFrom(board, police)[from[corner]];
  const nearest = symmetriesOf(size).toSorted((a, b) => walk(a) - walk(b)).slice(0, 2);
  return nearest.map((symmetry) => {
    const actions: Action[] = [];
    for (let cell = symmetry.to[police]; cell !== corner; cell = actions.at(-1)!.cell) {
      actions.push(stepTowards(board, cell, corner)!);
    }
    for (let cell = corner; cell < size * (size - 2); cell += size) {
      actions.push({ kind: "barrier", cell: cell + 1 }, moveTo(cell + size));
    }
    return actions.map((action) => turnedBack(symmetry, action));
  });
}

function nextBeam(sweeper: Sweeper, beam: readonly Sweep[], left: number, width: number): Sweep[] {
  const { proof } = sweeper;
  const places = Map.groupBy(beam, ({ board, police }) => placeKey(board, police));
  const candidates = [...places.values()].flatMap((alike) => {
    const { board, police } = alike[0], chances = alike.map(chancesOf);
    const suspects = [...board.exits.keys()].filter((cell) => chances.some((of) => of[cell] > 0));
    const walls = wallsUnderWay(board, police);
    return provedValues(proof, board, police, suspects, left, DISCOUNT).flatMap((value) =>
      alike.map((sweep, line) => ({
        sweep,
        action: value.action,
        promise: sweep.caught +
          Math.max(...walls.map((wall) => hopeOf(value, chances[line], wall, board.size))),
      }))
    );
  }).sort((a, b) => b.promise - a.promise);

  const next: Sweep[] = [], crowds = new Map<string, number>();
  let last = Infinity;
  for (const { sweep, action, promise } of candidates) {
    // Equal promise marks a mirror image, or the same actions in another order.
    if (last - promise < 1e-6) continue;
    last = promise;
    const extended = sweeper.extend(sweep, action);
    const place = placeKey(extended.board, extended.police), crowd = crowds.get(place) ?? 0;
    if (crowd >= CROWD * width) continue;
    crowds.set(place, crowd + 1);
    if (next.push(extended) === width) break;
  }
  return next;
}

/** What an action promises to a police that will have to guess the thief's side of the wall. */
function hopeOf({ worth }: ActionValue, chances: number[], wall: Symmetry, size: number): number {
  const sides = [0, 0, 0];
  chances.forEach((chance, cell: Cell) => {
    const side = worth[cell] === 1 ? 0 : Math.sign(wall.to[cell] % size - middleOf(size));
    sides[side + 1] += chance * worth[cell];
  });
  return sides[1] + Math.max(sides[0], sides[2]);
}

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
type ModelChances = Float32Array;

function modelsAt(board: Board, thief: Cell): ModelChances {
  const cells = board.exits.length, models = new Float32Array(MODELS.length * cells);
  MODELS.forEach(({ share }, model) => models[model * cells + thief] = share);
  return models;
}

/** Where each kind of thief goes, for one board and police cell. Worked out as it is needed. */
class ThiefModels {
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
