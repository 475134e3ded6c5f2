/** What a duel's runs add up to: means, paired differences and ratings, with 95% intervals. */
import { type Interval, sum, wilsonInterval, Z_95 } from "../../platform/statistics.ts";
import { entrantName } from "./plan.ts";
import { BLUNDER_REGRET, type Outcome, type Transcript } from "./transcript.ts";

export type ScoredRun = Pick<Transcript, "meta" | "summary">;

export interface Estimate extends Interval {
  readonly mean: number;
}

/** Each is null if no game gives it. */
interface Figures {
  /** From 0 to 1: a draw is a half, and giving up a loss. */
  readonly score: Estimate | null;
  /** Each seed's mean regret for a move, averaged over the seeds. */
  readonly regret: Estimate | null;
  /** The share of moves that are mistakes, averaged likewise. */
  readonly mistakes: Estimate | null;
}

/** One mind at one game, with the analysis or without. */
export interface MindResults extends Figures {
  /** Its `entrantName`. */
  readonly name: string;
  readonly runs: readonly ScoredRun[];
  /** The runs that count: not those that failed, nor those begun from the player's `opening`. */
  readonly games: readonly ScoredRun[];
  /** In Elo points, in a round robin. */
  readonly rating: Estimate | null;
}

/** One mind's figures less another's, over the `seeds` that both have played. */
interface PairedDifference extends Figures {
  readonly seeds: number;
}

export interface GameResults {
  readonly game: string;
  /** The best first: by rating or else score, then by mistakes. */
  readonly minds: readonly MindResults[];
  /** Of each mind from the next. */
  readonly differences: readonly PairedDifference[];
}

const SCORES: Readonly<Partial<Record<Outcome, number>>> = { won: 1, opened: 1, draw: 0.5 };

/** Half a win and half a loss of doubt in a paired difference of scores (Agresti and Min, 2005). */
const SCORE_DOUBT = 1;

export function resultsOf(runs: readonly ScoredRun[]): GameResults[] {
  return [...Map.groupBy(runs, gameOf)].map(([game, played]) => {
    const rated = new Map(ratingsOf(played));
    const minds = [...Map.groupBy(played, ({ meta }) => entrantName(meta))].map(([name, runs]) => {
      const games = runs.filter(counts), rating = rated.get(name) ?? null;
      const grades = gradesOf(games, 0, (figure) => [...bySeed(games, figure).values()]);
      return { name, runs, games, rating, score: scoreIn(games), ...grades };
    });
    const merit = ({ rating, score }: MindResults): number => (rating ?? score)?.mean ?? -Infinity;
    minds.sort((a, b) => merit(b) - merit(a) || (a.mistakes?.mean ?? 1) - (b.mistakes?.mean ?? 1));
    const differences = minds.slice(1).map((next, at) => differenceOf(minds[at].games, next.games));
    return { game, minds, differences };
  });
}

/** By `entrantName`, the best first, from the round-robin games among `runs`, whatever was played. */
export function ratingsOf(runs: readonly ScoredRun[]): (readonly [string, Estimate])[] {
  // Each such game has two runs, and the first player's stands for it.
  const games = runs.filter((run) => counts(run) && run.meta.round_robin && run.meta.play_as === 1)
    .map((run) => ({ sides: [entrantName(run.meta), run.meta.opponent!], score: scoreOf(run) }));
  const names = [...new Set(games.flatMap(({ sides }) => sides))];
  const results = games.map(({ sides: [first, second], score }) => (
    { first: names.indexOf(first), second: names.indexOf(second), score }
  ));
  return ratings(names.length, results).map((rating, at) => [names[at], rating] as const)
    .sort(([, a], [, b]) => b.mean - a.mean);
}

/** A recording names no game if none was played in it, though its client may have seen the lock. */
export function gameOf({ meta, summary }: ScoredRun): string {
  return meta.game ?? (summary.attempts_remaining === undefined ? "unknown" : "lock");
}

/** Wilson's interval, with a draw as half a win. Draws vary less, so it errs on the wide side. */
export function scoreIn(games: readonly ScoredRun[]): Estimate | null {
  if (games.length === 0) return null;
  const points = sum(games.map(scoreOf));
  return { mean: points / games.length, ...wilsonInterval(points, games.length) };
}

function counts({ summary }: ScoredRun): boolean {
  return summary.outcome !== "error" && summary.opening_moves === undefined;
}

function scoreOf({ summary }: ScoredRun): number {
  return SCORES[summary.outcome] ?? 0;
}

type Figure = (run: ScoredRun) => number | undefined;

/** Games of one seed are not independent, so each seed gives one value. */
function bySeed(runs: readonly ScoredRun[], figure: Figure): Map<unknown, number> {
  const known = runs.filter((run) => figure(run) !== undefined);
  const meanOf = (games: ScoredRun[]): number =>
    sum(games.map((run) => figure(run)!)) / games.length;
  const seeds = Map.groupBy(known, (run) => run.meta.seed ?? run);
  return new Map(seeds.entries().map(([seed, games]) => [seed, meanOf(games)]));
}

function differenceOf(own: readonly ScoredRun[], other: readonly ScoredRun[]): PairedDifference {
  const paired = (figure: Figure): number[] => {
    const theirs = bySeed(other, figure);
    return [...bySeed(own, figure)].filter(([seed]) => theirs.has(seed))
      .map(([seed, value]) => value - theirs.get(seed)!);
  };
  const scores = paired(scoreOf), score = meanEstimate(scores, -1, SCORE_DOUBT);
  return { seeds: scores.length, score, ...gradesOf(own, -1, paired) };
}

/** `valuesOf` gives a value for each seed, none below `least`. */
function gradesOf(
  games: readonly ScoredRun[],
  least: number,
  valuesOf: (figure: Figure) => number[],
): Omit<Figures, "score"> {
  const moves = sum(games.map(({ summary }) => summary.graded_moves ?? 0));
  const seeds = new Set(games.map(({ meta }) => meta.seed)).size;
  // The interval is widened by one bad move, as a few clean games do not prove that there are none.
  const estimate = (badMove: number, figure: Figure): Estimate | null =>
    meanEstimate(valuesOf(figure), least, (badMove * seeds / moves) ** 2);
  const mistakeShare: Figure = ({ summary: { mistakes, graded_moves } }) =>
    mistakes === undefined || !graded_moves ? undefined : mistakes / graded_moves;
  return {
    regret: estimate(BLUNDER_REGRET, ({ summary }) => summary.mean_regret),
    mistakes: estimate(1, mistakeShare),
  };
}

/** One game between two players, who are numbered from 0. */
interface PairResult {
  readonly first: number;
  readonly second: number;
  /** The first's: 1, a half or 0. */
  readonly score: number;
}

const ELO_PER_LOGIT = 400 / Math.LN10;
/** Ratings are assumed to lie about this far from the mean, which keeps an unbeaten one finite. */
const PRIOR_ELO = 600;

/**
 * Student's interval, kept within `least` and 1. `doubt` is added to the squared deviations, so that
 * a few equal results are not taken for certainty.
 */
export function meanEstimate(
  values: readonly number[],
  least: number,
  doubt: number = 0,
): Estimate | null {
  const { length } = values;
  if (length === 0) return null;
  const mean = sum(values) / length, squares = sum(values.map((value) => (value - mean) ** 2));
  const reach = length === 1
    ? Infinity
    : studentQuantile(length - 1) * Math.sqrt((squares + doubt) / (length - 1) / length);
  return { mean, low: Math.max(least, mean - reach), high: Math.min(1, mean + reach) };
}

/** The 97.5% point of Student's t. From 5 degrees on, the series is right to within 0.01. */
function studentQuantile(degrees: number): number {
  return [12.706, 4.303, 3.182, 2.776][degrees - 1] ??
    Z_95 + 2.3723 / degrees + 2.8225 / degrees ** 2 + 2.5558 / degrees ** 3;
}

/**
 * Bradley-Terry ratings in Elo points, whose mean is 0. They are the posterior's mode, found by
 * Newton's method, and the intervals come from its curvature there.
 */
export function ratings(players: number, games: readonly PairResult[]): Estimate[] {
  const prior = (ELO_PER_LOGIT / PRIOR_ELO) ** 2, everyone = [...Array(players).keys()];
  let strengths = everyone.map(() => 0), covariance: number[][] = [];
  for (let change = Infinity; change > 1e-9;) {
    const gradient = strengths.map((strength) => -prior * strength);
    const curvature = everyone.map((row) => everyone.map((column) => row === column ? prior : 0));
    for (const { first, second, score } of games) {
      const expected = 1 / (1 + Math.exp(strengths[second] - strengths[first]));
      for (const [own, other, sign] of [[first, second, 1], [second, first, -1]]) {
        gradient[own] += sign * (score - expected);
        curvature[own][own] += expected * (1 - expected);
        curvature[own][other] -= expected * (1 - expected);
      }
    }
    covariance = inverse(curvature);
    const step = covariance.map((row) => sum(row.map((entry, at) => entry * gradient[at])));
    change = Math.max(...step.map(Math.abs));
    // A full step can overshoot where the games are lopsided.
    strengths = strengths.map((strength, at) => strength + step[at] / Math.max(1, change));
  }
  return strengths.map((strength, at) => {
    // Games say nothing of the mean rating, whose variance is the prior's and is taken out.
    const reach = Z_95 * Math.sqrt(covariance[at][at] - 1 / (prior * players)) * ELO_PER_LOGIT;
    const mean = strength * ELO_PER_LOGIT;
    return { mean, low: mean - reach, high: mean + reach };
  });
}

/** Gauss-Jordan, which needs no pivoting for a positive definite matrix. */
function inverse(matrix: readonly number[][]): number[][] {
  const rows = matrix.map((row, at) => [...row, ...row.map((_, column) => Number(column === at))]);
  for (const at of rows.keys()) {
    const pivot = rows[at].map((entry) => entry / rows[at][at]);
    for (const [index, row] of rows.entries()) {
      rows[index] = index === at
        ? pivot
        : row.map((entry, column) => entry - row[at] * pivot[column]);
    }
  }
  return rows.map((row) => row.slice(matrix.length));
}
