/** What decides an arena's games besides the brains: starts, scent, claims and series. */
import { type Action, type Cell, claimOf, type Game, type Role, type Rules } from "../chase/mod.ts";
import { LEAGUE_TERMS, rulesOf } from "../chase/terms.ts";
import { type Random, seededRandom } from "../platform/random.ts";
import type { ScentMode } from "./scent.ts";

export const STARTS = ["agreed", "random", "all"] as const;
export const CLAIMS = ["all", "hits", "moves"] as const;
export const HINTS = ["off", "banked", "honest", "liar"] as const;
export const MAX_SERIES = 100;

/** The brains' names, or the paths of their modules. */
export type Pairing = Readonly<Record<Role, string>>;

/** All that decides a run's games, the brains aside. Plain data. */
export interface Conditions {
  readonly rules: Rules;
  readonly setting: string;
  readonly seed: number;
  readonly budgetMs: number;
  readonly starts: typeof STARTS[number];
  /** By the role that sends it. */
  readonly scent: Readonly<Record<Role, ScentMode>>;
  /** How the thief talks. With `off` neither side does; otherwise the police is `banked`. */
  readonly hints: typeof HINTS[number];
  readonly beliefLock: boolean;
  /** When the police claims: on every turn (the default), only a hit, or on all but barrier turns. */
  readonly claims?: typeof CLAIMS[number];
  /** Over how many consecutive games both sides remember. */
  readonly series?: number;
}

/** Fills in the defaults, which are the league's terms where those apply. */
export function conditionsOf(
  given: Partial<Omit<Conditions, "scent">> & { scent?: Partial<Conditions["scent"]> },
): Conditions {
  return {
    rules: given.rules ?? rulesOf(LEAGUE_TERMS),
    setting: given.setting ?? LEAGUE_TERMS.setting,
    seed: given.seed ?? 1,
    budgetMs: given.budgetMs ?? 1000,
    starts: given.starts ?? "agreed",
    scent: { police: given.scent?.police ?? "current", thief: given.scent?.thief ?? "current" },
    hints: given.hints ?? "off",
    beliefLock: given.beliefLock ?? false,
    claims: given.claims ?? "all",
    series: given.series,
  };
}

const STREAMS = {
  start: 0,
  police: 1,
  thief: 2,
  talk: 3,
  series: 4,
  policeScent: 5,
  thiefScent: 6,
} as const;

/** Each use has its own stream, so a game depends on nothing but the seed and its number. */
export function randomFor(conditions: Conditions, game: number, use: keyof typeof STREAMS): Random {
  return seededRandom(conditions.seed, game, STREAMS[use]);
}

/** Hints are worth little until trust is earned, so with them a series is the league's by default. */
export function seriesLength({ series, hints }: Conditions): number {
  return series ?? (hints === "off" ? 1 : 6);
}

/** A game's place in its series, from 0. */
export function placeInSeries(conditions: Conditions, game: number): number {
  return (game - 1) % seriesLength(conditions);
}

/** The cell that a police turn tests for the thief, and the claim that the thief hears. */
export function claimsFor(
  { claims }: Conditions,
  { police, thief }: Game,
  action: Action,
): { tested: Cell | null; sent: Cell | null } {
  const tested = claims === "moves" && action.kind === "barrier" ? null : claimOf(police, action);
  return { tested, sent: claims === "hits" && tested !== thief ? null : tested };
}

/** How many ways the two can start on different cells. */
export function startPairs({ size }: Rules): number {
  return size * size * (size * size - 1);
}

/** The rules of a game, which is numbered from 1. */
export function rulesFor(conditions: Conditions, game: number): Rules {
  const { rules, starts } = conditions;
  if (starts === "agreed") return rules;
  const pairs = startPairs(rules), cells = rules.size ** 2;
  const pair = starts === "all"
    ? (game - 1) % pairs
    : Math.floor(randomFor(conditions, game, "start")() * pairs);
  const police = pair % cells, thief = (police + 1 + Math.floor(pair / cells)) % cells;
  return { ...rules, start: { police, thief } };
}
