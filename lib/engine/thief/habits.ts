/** A Bayes filter over a hidden police's cell and its habit: the way in which it picks its moves. */
import { type Board, type Cell, emptyBoard } from "../../chase/mod.ts";
import { sum } from "../../platform/statistics.ts";
import type { ScentHypothesis, View } from "../brain.ts";
import { weightOf } from "../tracker/filter.ts";
import { MAX_LAG } from "../tracker/scent.ts";
import {
  CHOICES,
  choicesIn,
  type Decision,
  firstOf,
  isBarrierChoice,
  type Maze,
  type Mazes,
  type PoliceModel,
  Precedents,
  TIE_ORDERS,
  type TieOrder,
} from "./police_models.ts";

const CHASE: PoliceModel = { rounds: 0, placesBarriers: false, approach: 10, barrier: 0 };
const SEARCH = { ...CHASE, placesBarriers: true, territory: 10, distance: 1, barrier: 10 };

/** With the chance of each in a stranger. */
const MODELS: readonly (readonly [PoliceModel, number])[] = [
  [CHASE, 0.3],
  [{ ...SEARCH, rounds: 1, placesBarriers: false }, 0.15],
  [{ ...SEARCH, rounds: 1 }, 0.15],
  [{ ...SEARCH, rounds: 2, approach: 0 }, 0.15],
  [{ ...SEARCH, rounds: 3, approach: 0 }, 0.25],
];

interface Habit {
  /** Habits with the same models are of one kind. */
  readonly kind: number;
  /** It follows one of these, drawn anew for each move. With none it acts at random. */
  readonly models: readonly PoliceModel[];
  /** Among a model's best choices it draws lots or keeps an order, or it is only near the model. */
  readonly ties: "lots" | "near" | TieOrder;
  readonly prior: number;
}

export const CHASER = 0;
const KINDS = MODELS.length + 2;

const RANDOM: Habit = { kind: KINDS - 1, models: [], ties: "lots", prior: 0.02 };
const ANY_PURSUIT: Habit = {
  kind: KINDS - 2,
  models: MODELS.map(([model]) => model),
  ties: "near",
  prior: 0.05,
};

const HABITS: readonly Habit[] = [
  RANDOM,
  ANY_PURSUIT,
  ...MODELS.flatMap(([model, chance], kind): Habit[] => {
    const models = [model], prior = 0.31 * chance;
    return [
      { kind, models, ties: "lots", prior },
      { kind, models, ties: "near", prior },
      ...TIE_ORDERS.map((ties) => ({ kind, models, ties, prior: prior / TIE_ORDERS.length })),
    ];
  }),
];

/** What a thief expects of a police before a sub-game. */
export interface Expectation {
  readonly habits: readonly Habit[];
  readonly precedents: Precedents;
  /** The chance that the police does again what it once did in the same position. */
  readonly determinism: number;
  /** The share of its moves that it makes against its habit. */
  readonly slip: number;
  /** How likely it is to pass over a capture. */
  readonly oversight: number;
}

/** Where scent is noisy the police may be guessing too, and a sharp habit would outvote the scent. */
export const VAGUE: Expectation = {
  habits: [{ ...ANY_PURSUIT, prior: 1 }],
  precedents: new Precedents(),
  determinism: 0,
  slip: 0.1,
  oversight: 0.3,
};

const SLIP = 0.02, OVERSIGHT = 0.002;
/** The chance that a police changes its habit between two turns, and between two sub-games. */
const DRIFT = 0.01;
/** A cell or a habit with less chance is not worth a search. */
const NEGLIGIBLE = 1e-4;
/** With more steps to go through, as after a resume, the filter starts from the tracker's belief. */
const MAX_CATCH_UP = 40;
/** The fit of a filter that has lost the police and started again, below that of any other. */
const LOST = -1e6;

/** Scores every habit on the police's revealed decisions, as far as the budget goes. */
export function learn(mazes: Mazes, decisions: readonly Decision[]): Expectation {
  const precedents = new Precedents(), policy = new Float64Array(CHOICES);
  let chances = HABITS.map(({ prior }) => prior), repeatOdds = 1;
  for (const decision of decisions) {
    const { maze, police, thief, choice } = decision;
    const earlier = precedents.get(maze, police, thief);
    precedents.add(decision);
    if (mazes.exhausted) continue;
    const joint = HABITS.map((habit, at) => {
      addPolicy(policy.fill(0), habit, 1, maze, police, thief);
      return chances[at] * (policy[choice] + 2 * SLIP / CHOICES);
    });
    const expected = sum(joint);
    chances = joint.map((chance) => chance / expected);
    if (earlier !== undefined) {
      repeatOdds *= (earlier === choice ? 1 : SLIP) / Math.max(0.1, expected);
    }
  }
  const drawsLots = sum(
    chances.filter((_, at) => HABITS[at].ties === "lots" && HABITS[at] !== RANDOM),
  );
  const odds = Math.min(1 / SLIP, repeatOdds * (1 + SLIP - drawsLots) / (drawsLots + 0.4));
  const habits = HABITS.map((habit, at) => ({
    ...habit,
    prior: (1 - DRIFT) * chances[at] + DRIFT * habit.prior,
  }));
  return { habits, precedents, determinism: odds / (1 + odds), slip: SLIP, oversight: OVERSIGHT };
}

/** The police's cell now, with the one before it and the kind of its habit. */
export interface Particle {
  readonly kind: number;
  readonly from: Cell;
  readonly cell: Cell;
  readonly chance: number;
}

interface Estimate {
  readonly maze: Maze;
  /** For each cell that is possible, the chance of each habit there. */
  readonly chances: ReadonlyMap<Cell, readonly number[]>;
  readonly particles: readonly Particle[];
  /** The log of the chance of all evidence so far. */
  readonly fit: number;
}

/** Where the police may be, over all the ways to read its scent. */
export interface Whereabouts {
  readonly particles: readonly Particle[];
  /** The steps by which the thief learns its cell; Infinity if it never does. */
  readonly lag: number;
  /** Whether the thief cannot tell a cell from its mirror image, except by a barrier. */
  readonly eitherAxes: boolean;
}

/** With current scent it costs little to guard against the other order of the axes, by this factor. */
const MIRROR_CAUTION = 40;
/** The thief guards against both orders of the axes while each has this chance. */
const EITHER_AXES = 0.02;
const NO_SCENT: ScentHypothesis = { id: 0, prior: 1, mirrored: false, hiddenLag: 0, evidence: [] };

export class HabitFilter {
  /** By hypothesis and by the police's step, from the `first`. */
  readonly #histories: { readonly estimates: Estimate[]; first: number }[] = [];
  /** By kind, the likely habits and their shares of it. */
  #likely: { readonly habit: Habit; readonly share: number }[][] = [];

  constructor(readonly mazes: Mazes, readonly expected: Expectation) {}

  /** Takes in the turns since the last call. `lag` is by the tracker's best guess at the scent. */
  update(view: View, lag: number): Whereabouts {
    const { hypotheses = [NO_SCENT] } = view, caution = lag === 0 ? MIRROR_CAUTION : 1;
    const estimates = hypotheses.map((hypothesis) => this.#catchUp(view, hypothesis));
    const fits = hypotheses.map(({ prior, mirrored }, at) =>
      estimates[at].fit +
      Math.log(mirrored === hypotheses[0].mirrored ? prior : caution * prior)
    );
    const best = Math.max(...fits), { hiddenLag } = hypotheses[fits.indexOf(best)];
    // To guard against two lags at once drives the thief to the rim, and loses under either.
    const odds = fits.map((fit, at) =>
      hypotheses[at].hiddenLag === hiddenLag ? Math.exp(fit - best) : 0
    );
    const shares = odds.map((odd) => odd / sum(odds));
    const all = this.expected.habits.map((habit, at) => ({
      habit,
      chance: sum(
        estimates.map(({ chances }, way) =>
          shares[way] * sum([...chances.values()].map((here) => here[at]))
        ),
      ),
    }));
    this.#likely = [];
    for (const [kind, habits] of Map.groupBy(all, ({ habit }) => habit.kind)) {
      const least = Math.max(...habits.map(({ chance }) => chance)) * 10 * NEGLIGIBLE;
      const likely = habits.filter(({ chance }) => chance > least);
      const total = sum(likely.map(({ chance }) => chance));
      this.#likely[kind] = likely.map(({ habit, chance }) => ({ habit, share: chance / total }));
    }
    const mirrored = sum(shares.filter((_, at) => hypotheses[at].mirrored));
    return {
      particles: estimates.flatMap(({ particles }, at) =>
        particles.map((particle) => ({ ...particle, chance: shares[at] * particle.chance }))
      ),
      lag: Math.max(0, lag + hiddenLag - hypotheses[0].hiddenLag),
      eitherAxes: Math.min(mirrored, 1 - mirrored) > EITHER_AXES,
    };
  }

  /** The chance of each choice of a police that cannot capture, over its likely habits of a kind. */
  policy(kind: number, maze: Maze, police: Cell, thief: Cell): Float64Array {
    const policy = new Float64Array(CHOICES), { precedents, determinism } = this.expected;
    const precedent = precedents.get(maze, police, thief);
    const repeats = precedent === undefined ? 0 : policy[precedent] = determinism;
    for (const { habit, share } of this.#likely[kind]) {
      addPolicy(policy, habit, (1 - repeats) * share, maze, police, thief);
    }
    return policy;
  }

  #catchUp(view: View, hypothesis: ScentHypothesis): Estimate {
    const { rules, board, heard: { length: steps }, belief } = view;
    const history = this.#histories[hypothesis.id] ??= { estimates: [], first: 0 };
    const { estimates } = history;
    if (steps - estimates.length > MAX_CATCH_UP) {
      estimates[history.first = steps] = this.#afresh(board, belief.chances.entries());
    }
    estimates[0] ??= this.#afresh(emptyBoard(rules.size), [[rules.start.police, 1]]);
    // A late frame is news of an earlier step.
    estimates.length = Math.max(history.first + 1, Math.min(estimates.length, steps - MAX_LAG));
    for (let step = estimates.length; step <= steps; step++) {
      estimates[step] = this.#advance(estimates[step - 1], view, hypothesis, step);
    }
    if (!estimates[steps].particles.some(({ cell }) => belief.chances[cell] > 0)) {
      estimates[steps] = this.#afresh(board, belief.chances.entries(), LOST);
    }
    return estimates[steps];
  }

  #afresh(board: Board, cells: Iterable<[Cell, number]>, fit = 0): Estimate {
    const { habits } = this.expected, possible = [...cells].filter(([, chance]) => chance > 0);
    const chances = new Map(
      possible.map(([cell, chance]) => [cell, habits.map(({ prior }) => prior * chance)]),
    );
    const particles = possible.flatMap(([cell, chance]) =>
      habits.map(({ kind, prior }) => ({ kind, from: cell, cell, chance: prior * chance }))
    );
    return { maze: this.mazes.of(board), chances, particles, fit };
  }

  #advance(
    { maze, chances: before, fit }: Estimate,
    view: View,
    { evidence }: ScentHypothesis,
    step: number,
  ): Estimate {
    const { habits, precedents, determinism, slip, oversight } = this.expected;
    const thief = view.played[step - 1].cell, { barrier } = view.heard[step - 1];
    const chances = new Map<Cell, number[]>(), particles: Particle[] = [];
    const policy = new Float64Array(CHOICES);
    for (const [from, here] of before) {
      const mass = sum(here), legal = choicesIn(maze.legal(from));
      if (!(mass > NEGLIGIBLE ** 2)) continue;
      const overlooked = maze.captures(from, thief);
      const precedent = precedents.get(maze, from, thief);
      const foreseen = !overlooked && mass > NEGLIGIBLE && !this.mazes.exhausted;
      const repeats = precedent === undefined ? 0 : determinism;
      const moves = legal.flatMap((choice) => {
        const target = maze.target(from, choice), blocks = isBarrierChoice(choice);
        const cell = blocks ? from : target;
        const weight = weightOf(evidence[step], cell) * (overlooked ? oversight : 1);
        if (weight === 0 || barrier !== (blocks ? target : null)) return [];
        const there = chances.getOrInsertComputed(cell, () => habits.map(() => 0));
        const otherwise = slip / legal.length + (choice === precedent ? (1 - slip) * repeats : 0);
        const byKind = new Array<number>(KINDS).fill(0);
        return [{ choice, weight, there, otherwise, cell, byKind }];
      });
      for (let at = 0; at < habits.length && moves.length > 0; at++) {
        const chance = (1 - DRIFT) * here[at] + DRIFT * mass * habits[at].prior;
        if (chance < mass * NEGLIGIBLE ** 2) continue;
        const habit = foreseen ? habits[at] : RANDOM;
        addPolicy(policy.fill(0), habit, (1 - slip) * (1 - repeats), maze, from, thief);
        for (const { choice, weight, there, otherwise, byKind } of moves) {
          const moved = chance * weight * (policy[choice] + otherwise);
          there[at] += moved;
          byKind[habits[at].kind] += moved;
        }
      }
      for (const { cell, byKind } of moves) {
        byKind.forEach((chance, kind) =>
          chance > 0 && particles.push({ kind, from, cell, chance })
        );
      }
    }
    const total = sum(particles.map(({ chance }) => chance));
    for (const there of chances.values()) there.forEach((chance, at) => there[at] = chance / total);
    return {
      maze: barrier === null ? maze : maze.with(barrier),
      chances,
      particles: particles.map((particle) => ({ ...particle, chance: particle.chance / total })),
      fit: fit + Math.log(total),
    };
  }
}

function addPolicy(
  policy: Float64Array,
  { models, ties }: Habit,
  weight: number,
  maze: Maze,
  police: Cell,
  thief: Cell,
): void {
  if (models.length === 0) addEvenly(policy, maze.legal(police), weight);
  for (const model of models) {
    const { best, near } = maze.predict(model, police, thief), share = weight / models.length;
    if (ties === "lots") addEvenly(policy, best, share);
    else if (ties !== "near") policy[firstOf(ties, best)] += share;
    else {
      addEvenly(policy, best, share / 2);
      addEvenly(policy, near, share / 2);
    }
  }
}

function addEvenly(policy: Float64Array, mask: number, weight: number): void {
  const choices = choicesIn(mask);
  for (const choice of choices) policy[choice] += weight / choices.length;
}
