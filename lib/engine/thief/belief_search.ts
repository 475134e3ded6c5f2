/**
 * The thief against a police that it cannot place: expectimax over beliefs. It picks one move for
 * all the cells that the police may be on, loses the chance of those that reach it, and branches
 * only on what it would then observe.
 */
import type { Cell } from "../../chase/mod.ts";
import { sum } from "../../platform/statistics.ts";
import type { BrainContext, View } from "../brain.ts";
import { mirror, reachOf } from "../position.ts";
import { byRoom } from "../search/mod.ts";
import { CHASER, type HabitFilter, type Whereabouts } from "./habits.ts";
import { CHOICES, isBarrierChoice, type Maze, type PoliceModel } from "./police_models.ts";

const DEPTHS = [1, 2, 3, 4, 6, 8, 11, 15, 20, 27, 35];
/** A chaser drives the thief into guesses that only a long search can see coming. */
const NODES_PER_MS = 5, NODES_PER_MS_OF_CHASE = 45;
/** The share of a move's time that the search may spend on predicting the police. */
const PREDICTION_SHARE = 0.05;
/** Moves whose chances differ by less than this share all get played. */
const VARIETY = 0.002;

/** What the search has worked out about the two cells on one maze. */
interface Position {
  readonly captures: boolean;
  /** The thief's room, from 0 to 1, as it is and at worst. Each is -1 until it is needed. */
  space: number;
  leastSpace: number;
  /** By the kind of habit. */
  readonly policies: Float64Array[];
}

/** A particle is one number: its kind of habit, then its earlier cell, then its cell. */
const CELL_BITS = 9, CELL_MASK = 2 ** CELL_BITS - 1;
/** A cell with less of a belief's chance is dropped from it. */
const NEGLIGIBLE = 0.001;

/**
 * The share of a position's worth that is taken from its worst case, in case the police is better
 * than its habit. That case assumes that the thief sees the police, so it counts for more if it will.
 */
const CAUTION = 0.05, CAUTION_IN_SIGHT = 0.5;
const WORST_POLICE: PoliceModel = {
  rounds: 2,
  placesBarriers: true,
  territory: 10,
  room: 30,
  distance: 1,
  approach: 0,
  barrier: 10,
};
/** The worth, by the same weights, of a thief with all the room that it needs. */
const AMPLE = 1000;
/** How much of its chance against a mere chaser a thief loses for want of room. */
const CHASER_THREAT = 0.2;
/** The same against any police that it will see, so that room is never worth a likely capture. */
const THREAT_IN_SIGHT = 0.15;
/** Those guesses flatter a gamble on a chaser beside a careful line, so its chance is scaled down. */
const CHASER_WEIGHT = 0.25;
/** With fewer moves left, a lack of room matters less. */
const MOVES_TO_TRAP = 8;
/** A move that looks this much worse than the best is not searched. */
const HOPELESS = 0.5;
/** Beliefs count as the same if the square roots of their chances are, to this many parts. */
const GRAIN = 40;

/** The move with the best chance of survival, by the deepest search that the budget allows. */
export function safestMove(
  { budgetMs, random }: BrainContext,
  view: View,
  habits: HabitFilter,
  whereabouts: Whereabouts,
): Cell {
  const { mazes } = habits;
  mazes.allow(budgetMs * PREDICTION_SHARE);
  const chase = sum(whereabouts.particles.map(({ kind, chance }) => kind === CHASER ? chance : 0));
  const maxNodes = budgetMs * (NODES_PER_MS + NODES_PER_MS_OF_CHASE * chase ** 2);
  const search = new BeliefSearch(habits, whereabouts, view.belief.scent !== null, maxNodes);
  const maze = mazes.of(view.board);
  const movesLeft = view.rules.maxSteps - view.step;
  let moves = reachOf(view.board, view.cell)
    .map((cell) => ({ cell, value: 0, bonus: 1 + VARIETY * random() }));
  for (const depth of DEPTHS) {
    let best = 0;
    const deeper = moves.map(({ cell, bonus }) => {
      const value = bonus * search.survival(maze, cell, depth, movesLeft, best / bonus);
      best = Math.max(best, value);
      return { cell, value, bonus };
    });
    if (search.exhausted) break;
    moves = deeper.sort((a, b) => b.value - a.value);
    if (depth >= movesLeft) break;
  }
  return moves[0].cell;
}

class BeliefSearch {
  /** Once true, the last result and all later ones mean nothing. */
  exhausted: boolean = false;
  #nodes = 0;
  /** By maze, the thief's cell and the police's. */
  readonly #positions: Position[][][] = [];
  readonly #values = new Map<number, number>();
  // A stack of particles. A belief is a run of it, and so are the outcomes of a police move.
  readonly #cells: number[] = [];
  readonly #chances: number[] = [];
  readonly #observations: number[] = [];
  readonly #rootEnd: number;

  /** `exact` is whether the thief learns the very cell, and not only a noisy reading. */
  constructor(
    private readonly habits: HabitFilter,
    private readonly whereabouts: Whereabouts,
    private readonly exact: boolean,
    private readonly maxNodes: number,
  ) {
    let end = 0;
    for (const { kind, from, cell, chance } of whereabouts.particles) {
      if (!(chance > NEGLIGIBLE / 10)) continue;
      const weight = kind === CHASER ? CHASER_WEIGHT * chance : chance;
      end = this.#insert(0, end, 0, this.#particle(kind, from, cell), weight);
    }
    this.#rootEnd = this.#normalise(0, end, 0);
  }

  /** The chance of outlasting the police's `movesLeft` after a move to `thief`, `depth` moves ahead. */
  survival(maze: Maze, thief: Cell, depth: number, movesLeft: number, bar: number): number {
    return this.#afterMove(maze, thief, 0, this.#rootEnd, this.#rootEnd, depth, movesLeft, bar);
  }

  /** The belief runs from `start` to `end`, and the stack is free from `top`. */
  #afterMove(
    maze: Maze,
    thief: Cell,
    start: number,
    end: number,
    top: number,
    depth: number,
    movesLeft: number,
    bar: number,
  ): number {
    const { lag, eitherAxes } = this.whereabouts;
    const cells = this.#cells, chances = this.#chances, observations = this.#observations;
    const byThief = this.#positions[maze.id] ??= [];
    const positions = byThief[thief] ??= new Array<Position>(maze.board.exits.length);
    this.#nodes++;
    let free = 0, value = 0;
    for (let at = start; at < end; at++) {
      const police = cells[at] & CELL_MASK;
      const position = positions[police] ??= {
        captures: maze.captures(police, thief),
        space: -1,
        leastSpace: -1,
        policies: [],
      };
      if (position.captures) continue;
      free += chances[at];
      if (depth <= 1) {
        value += chances[at] *
          this.#chanceWith(cells[at], this.#space(position, maze, police, thief));
      }
    }
    if (movesLeft <= 1 || free <= bar) return free;
    if (depth <= 1) return free - (free - value) * Math.min(1, movesLeft / MOVES_TO_TRAP);

    let last = top;
    const caution = lag === 0 ? CAUTION_IN_SIGHT : CAUTION;
    for (let at = start; at < end; at++) {
      const police = cells[at] & CELL_MASK, position = positions[police];
      if (position.captures) continue;
      const kind = cells[at] >> 2 * CELL_BITS;
      if (position.policies[kind] === undefined && maze.mazes.exhausted) this.exhausted = true;
      if (this.exhausted) return 0;
      const policy = position.policies[kind] ??= this.habits.policy(kind, maze, police, thief);
      value += caution * chances[at] *
        this.#chanceWith(cells[at], leastSpace(position, maze, police, thief));
      free -= caution * chances[at];
      for (let choice = 0; choice < CHOICES; choice++) {
        if (policy[choice] === 0) continue;
        const target = maze.target(police, choice), blocks = isBarrierChoice(choice);
        const to = blocks ? police : target;
        const seen = lag === 0 ? to : lag === 1 ? police : cells[at] >> CELL_BITS & CELL_MASK;
        const shown = eitherAxes ? Math.min(seen, mirror(maze.board.size, seen)) : seen;
        const observation = (blocks ? target + 1 : 0) << CELL_BITS | shown;
        const chance = (1 - caution) * chances[at] * policy[choice];
        last = this.#insert(top, last, observation, this.#particle(kind, police, to), chance);
      }
    }

    for (let first = top, next = top; first < last; first = next) {
      let chance = 0;
      while (next < last && observations[next] === observations[first]) chance += chances[next++];
      const barrier = (observations[first] >> CELL_BITS) - 1;
      const after = barrier < 0 ? maze : maze.with(barrier);
      const ahead = Math.min(depth - 1, depthWorth(chance, barrier >= 0));
      const kept = this.#normalise(first, next, chance);
      value += chance * this.#beforeMove(after, thief, first, kept, last, ahead, movesLeft - 1);
      free -= chance;
      if (value + free <= bar) return value + free;
    }
    return value;
  }

  #beforeMove(
    maze: Maze,
    thief: Cell,
    start: number,
    end: number,
    top: number,
    depth: number,
    movesLeft: number,
  ): number {
    let hash = mix(mix(mix(mix(1, maze.id), thief), depth), movesLeft);
    for (let at = start; at < end; at++) {
      hash = mix(mix(hash, this.#cells[at]), Math.round(GRAIN * Math.sqrt(this.#chances[at])));
    }
    const known = this.#values.get(hash >> 1);
    if (known !== undefined) return known;
    if (this.#nodes > this.maxNodes || maze.mazes.exhausted) this.exhausted = true;
    const moves = reachOf(maze.board, thief).map((cell) => {
      return { cell, value: this.#afterMove(maze, cell, start, end, top, 1, movesLeft, 0) };
    }).sort((a, b) => b.value - a.value);
    let best = depth <= 1 ? moves[0].value : 0;
    for (const { cell, value } of depth <= 1 ? [] : moves) {
      if (this.exhausted || value <= moves[0].value * HOPELESS) break;
      best = Math.max(best, this.#afterMove(maze, cell, start, end, top, depth, movesLeft, best));
    }
    this.#values.set(hash >> 1, best);
    return best;
  }

  /** Only with scent two steps late does the cell before matter. */
  #particle(kind: number, from: Cell, cell: Cell): number {
    return (kind << CELL_BITS | (this.whereabouts.lag === 2 ? from : 0)) << CELL_BITS | cell;
  }

  /** Adds to a run that is sorted by observation and particle, and returns its new end. */
  #insert(
    start: number,
    end: number,
    observation: number,
    particle: number,
    chance: number,
  ): number {
    const cells = this.#cells, chances = this.#chances, observations = this.#observations;
    let at = end;
    while (at > start && (observations[at - 1] - observation || cells[at - 1] - particle) >= 0) {
      at--;
    }
    if (at < end && observations[at] === observation && cells[at] === particle) {
      chances[at] += chance;
      return end;
    }
    for (let to = end; to > at; to--) {
      observations[to] = observations[to - 1];
      cells[to] = cells[to - 1];
      chances[to] = chances[to - 1];
    }
    observations[at] = observation, cells[at] = particle, chances[at] = chance;
    return end + 1;
  }

  /** Makes a belief of a run, without what is negligible beside `total`, and returns its new end. */
  #normalise(start: number, end: number, total: number): number {
    const cells = this.#cells, chances = this.#chances;
    let kept = start, sum = 0;
    for (let at = start; at < end; at++) {
      if (chances[at] < NEGLIGIBLE * total) continue;
      cells[kept] = cells[at];
      sum += chances[kept++] = chances[at];
    }
    for (let at = start; at < kept; at++) chances[at] /= sum;
    return kept;
  }

  /** A guess at the chance of surviving a particle's kind of police. */
  #chanceWith(particle: number, space: number): number {
    if (particle >> 2 * CELL_BITS === CHASER) return 1 - CHASER_THREAT * (1 - space);
    const threat = this.whereabouts.lag === 0 && this.exact ? THREAT_IN_SIGHT : 1;
    return 1 - threat * (1 - space * space * space);
  }

  #space(position: Position, maze: Maze, police: Cell, thief: Cell): number {
    if (position.space >= 0) return position.space;
    return position.space = this.whereabouts.lag === 0 && !maze.mazes.exhausted
      ? leastSpace(position, maze, police, thief)
      : spaceOf(byRoom(maze.field, police, thief));
  }
}

function leastSpace(position: Position, maze: Maze, police: Cell, thief: Cell): number {
  if (position.leastSpace >= 0) return position.leastSpace;
  return position.leastSpace = spaceOf(maze.predict(WORST_POLICE, police, thief).value);
}

function spaceOf(worth: number): number {
  return Math.max(0, Math.min(1, worth / AMPLE));
}

/** Unlikely turns are searched less far, and those with a barrier cost new predictions. */
function depthWorth(chance: number, barrier: boolean): number {
  if (!barrier) return chance < 0.01 ? 2 : Infinity;
  return chance < 0.01 ? 1 : chance < 0.1 ? 2 : chance < 0.3 ? 4 : Infinity;
}

function mix(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x9e3779b1) + 0x7f4a7c15 | 0;
  return Math.imul(mixed ^ mixed >>> 15, 0x85ebca6b);
}
