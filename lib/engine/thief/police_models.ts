/** The police programs that a thief can foresee, what each would do, and what the real one did. */
import {
  type Action,
  barriersLeft,
  type Board,
  type Cell,
  cellAfter,
  DIRECTIONS,
  distancesFrom,
  emptyBoard,
  type Rules,
  shifted,
  withBarrier,
} from "../../chase/mod.ts";
import type { PastGame } from "../brain.ts";
import { AlphaBeta } from "../search/alphabeta.ts";
import { EFFORT_PER_MS, Field, weighing, type Weights } from "../search/mod.ts";

/**
 * A police action by its direction: a step in each of `DIRECTIONS`, a stay, then a barrier in each.
 * A set of them is a bit mask.
 */
export type Choice = number;
const STAY = 4;
export const CHOICES = 9;

export function isBarrierChoice(choice: Choice): boolean {
  return choice > STAY;
}

/** A minimax police. The weights price what it wants to take from the thief. */
export interface PoliceModel extends Weights {
  /** How many of its moves it searches, each with the thief's reply. */
  readonly rounds: number;
  readonly placesBarriers: boolean;
  /** Which captures it notices one move past its search. Default: all. */
  readonly threats?: "all" | "steps" | "none";
  /** The price of each step between the two after the police's first move. */
  readonly approach: number;
  /** What a barrier costs. */
  readonly barrier: number;
}

/** What a model makes of its choices. */
export interface Prediction {
  readonly best: number;
  /** Those that a slightly different model might take, the best included. */
  readonly near: number;
  /** What the best leaves the thief; below zero if it forces a capture. */
  readonly value: number;
  readonly effort: number;
}

const NEAR = 15;
/** Beyond any sum of weights. */
const CUT_OFF = 100_000;

/** Of two equal choices, a program that does not draw lots takes the one that it lists first. */
export type TieOrder = readonly Choice[];

export const TIE_ORDERS: readonly TieOrder[] = permutations([0, 1, 2, 3])
  .map((steps) => [...steps, STAY, ...steps.map((step) => STAY + 1 + step)]);

function permutations(items: readonly number[]): number[][] {
  return items.length === 0
    ? [[]]
    : items.flatMap((first) =>
      permutations(items.filter((item) => item !== first)).map((rest) => [first, ...rest])
    );
}

export function firstOf(order: TieOrder, choices: number): Choice {
  let at = 0;
  while ((choices >> order[at] & 1) === 0) at++;
  return order[at];
}

/**
 * Predictions by barriers, model and cells, for all games of this thread. They only save time: a
 * game pays the `effort` of each the first time that it asks, so no game sways a later one.
 */
const predicted = new Map<string, Map<PoliceModel, Map<number, Prediction>>>();
const MAX_PREDICTED = 150_000;
let predictedCount = 0;

/** After this much work a game lets go of its mazes, so that a long one does not fill the memory. */
const EFFORT_KEPT = 1500 * EFFORT_PER_MS;

/** All the sets of barriers that one thief has looked at, and the work that they took. */
export class Mazes {
  effort: number = 0;
  readonly #known = new Map<string, Maze>();
  #limit = 0;
  #made = 0;
  #keptSince = 0;

  constructor(readonly rules: Rules) {}

  get exhausted(): boolean {
    return this.effort >= this.#limit;
  }

  /** Allows about this much more thinking, as a fixed amount of work. */
  allow(ms: number): void {
    this.#limit = this.effort + ms * EFFORT_PER_MS;
    if (this.effort - this.#keptSince < EFFORT_KEPT) return;
    this.#keptSince = this.effort;
    this.#known.forEach((maze) => maze.forget());
    this.#known.clear();
  }

  of(board: Board): Maze {
    const { size, barrierQuota } = this.rules;
    const key = `${size} ${barrierQuota} ${board.barriers.toSorted((a, b) => a - b)}`;
    return this.#known.getOrInsertComputed(key, () => new Maze(this, board, key, this.#made++));
  }
}

/** One set of barriers. */
export class Maze {
  readonly field: Field;
  readonly hasBarrier: boolean;
  readonly #next = new Map<Cell, Maze>();
  readonly #predictions = new Map<PoliceModel, Map<number, Prediction>>();

  constructor(
    readonly mazes: Mazes,
    readonly board: Board,
    readonly key: string,
    readonly id: number,
  ) {
    this.field = new Field(board);
    this.hasBarrier = barriersLeft(mazes.rules, board) > 0;
    mazes.effort += 20 * board.exits.length;
  }

  forget(): void {
    this.#next.clear();
    this.#predictions.clear();
  }

  /** A number for the two cells. */
  pair(police: Cell, thief: Cell): number {
    return police * this.board.exits.length + thief;
  }

  with(barrier: Cell): Maze {
    if (this.field.blocked[barrier] !== 0) return this;
    return this.#next.getOrInsertComputed(
      barrier,
      () => this.mazes.of(withBarrier(this.board, barrier)),
    );
  }

  /** Whether the police, on turn, can end the game. */
  captures(police: Cell, thief: Cell): boolean {
    return this.field.canCapture(police, thief, this.hasBarrier);
  }

  /** The cell that a legal choice steps on or blocks. */
  target(police: Cell, choice: Choice): Cell {
    const { size } = this.board, side = choice % (STAY + 1);
    return police + (side === 0 ? -size : side === 1 ? size : side === 2 ? 1 : side === 3 ? -1 : 0);
  }

  legal(police: Cell): number {
    let steps = 0;
    for (let side = 0; side < STAY; side++) {
      const to = shifted(this.board.size, police, DIRECTIONS[side]);
      if (to !== null && this.field.blocked[to] === 0) steps |= 1 << side;
    }
    return steps | 1 << STAY | (this.hasBarrier ? steps << STAY + 1 : 0);
  }

  /** Null for an action that no model makes, such as a barrier on the police's own cell. */
  choiceOf(police: Cell, { kind, cell }: Action): Choice | null {
    return choicesIn(this.legal(police)).find((choice) =>
      this.target(police, choice) === cell && isBarrierChoice(choice) === (kind === "barrier")
    ) ?? null;
  }

  /** Null for an action that no model makes, and for a turn on which the police could capture. */
  decision(police: Cell, thief: Cell, action: Action): Decision | null {
    const choice = this.choiceOf(police, action);
    if (choice === null || this.captures(police, thief)) return null;
    return { maze: this, police, thief, choice };
  }

  /** For a police on turn that cannot capture. */
  predict(model: PoliceModel, police: Cell, thief: Cell): Prediction {
    const known = this.#predictions.getOrInsertComputed(model, () => new Map());
    const pair = this.pair(police, thief);
    let prediction = known.get(pair);
    if (prediction === undefined) {
      prediction = predicted.getOrInsertComputed(this.key, () => new Map())
        .getOrInsertComputed(model, () => new Map())
        .getOrInsertComputed(pair, () => this.#search(model, police, thief));
      known.set(pair, prediction);
      this.mazes.effort += prediction.effort;
    }
    return prediction;
  }

  #search(model: PoliceModel, police: Cell, thief: Cell): Prediction {
    if (++predictedCount % MAX_PREDICTED === 0) predicted.clear();
    const { board } = this, distances = distancesFrom(board, thief);
    const search = model.rounds === 0 ? null : new AlphaBeta({
      board,
      barriersLeft: barriersLeft(this.mazes.rules, board),
      policeMoves: model.threats === "none" ? model.rounds : Infinity,
      missesEnclosure: model.threats === "steps",
      evaluate: weighing(model, CUT_OFF),
      barrierWorth: model.barrier,
      effortLimit: Infinity,
    });
    const choices = choicesIn(this.legal(police))
      .filter((choice) => model.placesBarriers || !isBarrierChoice(choice));
    let least = Infinity;
    const costs = choices.map((choice) => {
      const cell = this.target(police, choice), blocks = isBarrierChoice(choice);
      const walk = model.approach * Math.min(distances[blocks ? police : cell], distances.length);
      const action: Action = { kind: blocks ? "barrier" : "move", cell };
      const safety = search?.afterPolice(police, action, thief, model.rounds, least + NEAR + 1) ??
        0;
      const cost = safety < 0 ? safety * CUT_OFF : safety + walk;
      least = Math.min(least, cost);
      return cost;
    });
    const within = (margin: number): number =>
      choices.reduce((set, choice, at) => costs[at] <= least + margin ? set | 1 << choice : set, 0);
    const effort = 200 + (search?.effort ?? 0);
    return { best: within(0), near: within(NEAR), value: least, effort };
  }
}

const CHOICES_BY_MASK = Array.from(
  { length: 2 ** CHOICES },
  (_, mask) =>
    Array.from({ length: CHOICES }, (_, choice) => choice).filter((at) => mask >> at & 1),
);

export function choicesIn(mask: number): readonly Choice[] {
  return CHOICES_BY_MASK[mask];
}

/** A police turn on which it could not capture, and what it did. */
export interface Decision {
  readonly maze: Maze;
  readonly police: Cell;
  readonly thief: Cell;
  readonly choice: Choice;
}

export function decisionsIn(mazes: Mazes, { rules, played, revealed }: PastGame): Decision[] {
  const decisions: Decision[] = [];
  let maze = mazes.of(emptyBoard(rules.size)), police = rules.start.police;
  for (const [at, action] of revealed.slice(0, played.length).entries()) {
    const decision = maze.decision(police, played[at].cell, action);
    if (decision !== null) decisions.push(decision);
    if (action.kind === "barrier") maze = maze.with(action.cell);
    police = cellAfter(police, action);
  }
  return decisions;
}

/** What the police last did in each position that it has met. */
export class Precedents {
  readonly #choices = new Map<string, Map<number, Choice>>();

  get(maze: Maze, police: Cell, thief: Cell): Choice | undefined {
    return this.#choices.get(maze.key)?.get(maze.pair(police, thief));
  }

  add({ maze, police, thief, choice }: Decision): void {
    const choices = this.#choices.getOrInsertComputed(maze.key, () => new Map());
    choices.set(maze.pair(police, thief), choice);
  }
}
