/** What a duel's runs add up to, as plain data. */
import { sum } from "../../platform/statistics.ts";
import { entrantName } from "./plan.ts";
import { type Estimate, meanEstimate, ratings, scoreEstimate } from "./statistics.ts";
import { BLUNDER_REGRET, type Outcome, type Transcript } from "./transcript.ts";

export type ScoredRun = Pick<Transcript, "meta" | "summary">;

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
export interface PairedDifference extends Figures {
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
    const ratings = new Map(ratingsOf(played));
    const minds = [...Map.groupBy(played, ({ meta }) => entrantName(meta))].map(([name, runs]) => {
      const games = runs.filter(counts), rating = ratings.get(name) ?? null;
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

export function scoreIn(games: readonly ScoredRun[]): Estimate | null {
  return scoreEstimate(games.map(scoreOf));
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
