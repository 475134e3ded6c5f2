/** Trains the value net by self-play, with temporal differences. */
import type { Cell, Role } from "../../lib/chase/mod.ts";
import { middleOf } from "../../lib/engine/position.ts";
import { has } from "../../lib/engine/solver/bitboards.ts";
import { usualStart } from "../../lib/engine/solver/book.ts";
import { freeFamily } from "../../lib/engine/solver/families.ts";
import { type Region, Regions } from "../../lib/engine/solver/regions.ts";
import {
  DISCOUNT,
  LEAK,
  MoveRater,
  NARROW,
  type NetInputs,
  type RatedMove,
  SECOND,
  UNIT,
  ValueNet,
  WEIGHTS,
  WIDE,
} from "../../lib/engine/solver/value_net.ts";
import { pick, type Random } from "../../lib/platform/random.ts";
import { QUOTA } from "./proofs.ts";

/** A batch plays this many positions, and then learns from them in random order. */
const BATCH = 6000;
/** How much of a target comes from the rest of the game, and not from the next position alone. */
const LAMBDA = 0.7;
const LONGEST_GAME = 46, KEPT_STARTS = 5000;

interface Start {
  readonly open: Int32Array;
  readonly stock: number;
  readonly police: Cell;
  readonly thief: Cell;
}

interface Sample {
  readonly rater: MoveRater;
  readonly region: Region;
  readonly police: Cell;
  readonly thief: Cell;
  readonly turn: Role;
  /** Whether the move made here was the best, so that the rest of the game tells its value. */
  readonly best: boolean;
  target: number;
}

/** What to train on, given the share of the training that is done. */
interface Course {
  readonly batches: number;
  readonly firstRate: number;
  readonly lastRate: number;
  readonly exploration: number;
  sizes(done: number): number[];
}

/** One net for every board. Small boards come first, as captures are found sooner there. */
export function generalNet(batches: number, random: Random): ValueNet {
  function sizes(done: number): number[] {
    const main = done < 0.04 ? [5, 6, 7] : done < 0.15 ? [7, 8] : done < 0.3 ? [8, 9] : [9, 9, 10];
    return [...main, pick(random, [5, 6, 7, 7, 8, 8].filter((size) => size <= main[1]))];
  }
  const course = { batches, firstRate: 0.02, lastRate: 0.003, exploration: 0.07, sizes };
  return train(untrained(random), course, random);
}

/** Trains a net further on one board alone. */
export function specialised(
  net: ValueNet,
  size: number,
  batches: number,
  random: Random,
): ValueNet {
  const course = { batches, firstRate: 0.02, lastRate: 0.002, exploration: 0.04 };
  return train(net, { ...course, sizes: () => [size] }, random);
}

function train(net: ValueNet, course: Course, random: Random): ValueNet {
  const { batches, firstRate, lastRate, exploration } = course, starts = new Map<number, Start[]>();
  for (let batch = 0; batch < batches; batch++) {
    const done = batch / batches, sizes = course.sizes(done), samples: Sample[] = [];
    for (const size of sizes) {
      const rater = new MoveRater(net, new Regions(freeFamily(size, Infinity)));
      const enough = samples.length + BATCH / sizes.length, kept = starts.getOrInsert(size, []);
      while (samples.length < enough) samples.push(...selfPlay(rater, kept, exploration, random));
    }
    const rate = firstRate * (lastRate / firstRate) ** done;
    while (samples.length > 0) {
      const at = Math.floor(random() * samples.length);
      const { rater, region, police, thief, turn, target } = samples[at];
      samples[at] = samples.at(-1)!;
      samples.pop();
      learn(net, rater.inputs.describe(region, police, thief, turn), target, rate);
    }
  }
  return net;
}

function untrained(random: Random): ValueNet {
  const weights = Float32Array.from({ length: WEIGHTS }, (_, at) => {
    const output = at >= SECOND && (at - SECOND) % UNIT === UNIT - 1;
    if (output) return Math.floor((at - SECOND) / UNIT) % 2 ? 0.4 : -0.4;
    return (random() - 0.5) * (at < SECOND - 12 * WIDE ? 0.06 : 0.4);
  });
  return new ValueNet(weights);
}

/** The best of `moves` for the police if `sign` is 1, for the thief if -1, give or take `noise`. */
export function roughlyBest(
  moves: readonly RatedMove[],
  sign: number,
  noise: number,
  random: Random,
): RatedMove {
  const scores = moves.map(({ value }) => sign * value * (1 + noise * random()));
  return moves[scores.indexOf(Math.max(...scores))];
}

function selfPlay(rater: MoveRater, kept: Start[], exploration: number, random: Random): Sample[] {
  const { regions } = rater, samples: Sample[] = [], start = startOf(regions, kept, random);
  let at = {
    region: regions.find(start.open, start.stock),
    police: start.police,
    thief: start.thief,
  };
  while (samples.length < 2 * LONGEST_GAME) {
    const { region, police, thief } = at, turn = samples.length % 2 ? "police" : "thief";
    const moves = turn === "police"
      ? rater.policeMoves(region, police, thief)
      : rater.thiefMoves(region, police, thief);
    if (moves.length === 0) break;
    const sign = turn === "police" ? 1 : -1, { value } = roughlyBest(moves, sign, 0, random);
    const move = random() < exploration * (turn === "police" ? 1 : 0.6)
      ? pick(random, moves)
      : roughlyBest(moves, sign, 0.05, random);
    const best = Math.abs(move.value / value - 1) <= 0.02;
    const target = turn === "police" ? DISCOUNT * value : value;
    samples.push({ rater, region, police, thief, turn, best, target });
    at = move;
    if (turn === "thief") continue;
    if (value < 0.02 && random() < 0.25) break;
    if (value < 0.1 || random() > 1 / 16) continue;
    kept[Math.min(kept.length, Math.floor(random() * KEPT_STARTS))] = {
      police: move.police,
      thief,
      open: regions.openIn(move.region),
      stock: regions.stock[move.region],
    };
  }
  for (let index = samples.length - 2; index >= 0; index--) {
    const sample = samples[index], discount = sample.turn === "police" ? DISCOUNT : 1;
    if (!sample.best) continue;
    sample.target += LAMBDA * (discount * samples[index + 1].target - sample.target);
  }
  return samples;
}

/** The usual start, any start, a position of an earlier game, or one with a rough wall. */
function startOf(regions: Regions, kept: readonly Start[], random: Random): Start {
  const { size, cells } = regions.bitboards, kind = random();
  const below = (limit: number): number => Math.floor(random() * limit);
  if (kind < 0.35 && kept.length > 0) {
    const start = pick(random, kept), cell = below(cells);
    if (!has(start.open, 0, cell)) return start;
    return { ...start, ...pick(random, [{}, {}, { police: cell }, { thief: cell }]) };
  }
  const usual = kind > 0.8, barriers = kind < 0.7 ? roughWall(size, below) : [];
  const { police, thief } = usual
    ? usualStart(size)
    : { police: below(cells), thief: below(cells) };
  const open = regions.reach(barriers, police).slice();
  if (!has(open, 0, thief) || barriers.includes(police)) return startOf(regions, kept, random);
  const left = Math.max(0, QUOTA - barriers.length) + (below(4) === 0 ? below(9) - 3 : 0);
  return { open, stock: 2 * Math.max(0, left), police, thief };
}

function roughWall(size: number, below: (limit: number) => number): Cell[] {
  const gap = below(size), gapEnd = gap + below(below(3) ? 3 : size), crooked = below(2);
  const wall: Cell[] = Array.from({ length: below(2) * below(4) }, () => below(size * size));
  for (let row = 0, col = middleOf(size) - 1 + below(3); row < size; row++) {
    if (row < gap || row >= gapEnd) wall.push(row * size + col);
    col = Math.max(0, Math.min(size - 1, col + crooked * (below(3) - 1)));
  }
  return wall;
}

const blame = new Float32Array(WIDE);

/** One step of gradient descent on the cross-entropy. */
function learn(net: ValueNet, inputs: NetInputs, target: number, rate: number): void {
  const { weights, wide, narrow } = net, step = rate * (target - net.value(inputs));
  blame.fill(0);
  for (let unit = 0, at = inputs.second; unit < NARROW; unit++, at += UNIT) {
    const share = step * weights[at + WIDE + 1] * (narrow[unit] > 0 ? 1 : LEAK);
    weights[at + WIDE + 1] += 0.3 * step * narrow[unit];
    weights[at + WIDE] += share;
    for (let input = 0; input < WIDE; input++) {
      blame[input] += share * weights[at + input];
      weights[at + input] += share * wide[input];
    }
  }
  const { rows, strengths, length } = inputs;
  for (let unit = 0; unit < WIDE; unit++) {
    if (wide[unit] === 0) continue;
    const share = blame[unit];
    for (let input = 0; input < length; input++) {
      weights[rows[input] + unit] += share * strengths[input];
    }
  }
}
