/** The arena as a script calls it: in its own thread, with brains by name or as functions. */
import { LEAGUE_SCORING, type Role, ROLES, type Scoring } from "../chase/mod.ts";
import type { AnyBrainFactory } from "../engine/brain.ts";
import { brainFor } from "../engine/brains/mod.ts";
import { adaptPlugin, type Plugin } from "../engine/plugin.ts";
import { Engine } from "../engine/solver/mod.ts";
import { UserError } from "../platform/errors.ts";
import { meanPoints, playBatch, type Tally } from "./batch.ts";
import { CLAIMS, type Conditions, conditionsOf, HINTS, MAX_SERIES, STARTS } from "./conditions.ts";
import { SCENT_MODES } from "./scent.ts";

/** Conditions left out are those of `gridlock arena` under the league's terms. */
export interface ArenaOptions extends Partial<Conditions> {
  /** The name of a built-in brain, or a brain of your own. */
  readonly police: string | Plugin;
  readonly thief: string | Plugin;
  /** Default: 100. */
  readonly games?: number;
  /** Default: the league's. */
  readonly scoring?: Scoring;
  /** Keeps the solver's tables from one call to the next. Default: a new one. */
  readonly engine?: Engine;
}

export interface ArenaResult extends Tally {
  /** Each side's mean for a sub-game. */
  readonly points: Readonly<Record<Role, number>>;
}

/**
 * Plays games between two brains. A seed gives the same games as in `gridlock arena`, if both are
 * built in. Your own brains run unguarded: an exception or an illegal action rejects.
 *
 * @example
 * const { captures } = await arena({ police: "solver", thief: "greedy", games: 20 });
 */
export async function arena(options: ArenaOptions): Promise<ArenaResult> {
  const { police, thief, games = 100, scoring = LEAGUE_SCORING } = options;
  const conditions = conditionsOf(options), { series, starts, hints, claims, scent } = conditions;
  if (!Number.isInteger(games) || games < 1) {
    throw new UserError(`games must be a whole number from 1, but got ${games}.`);
  }
  if (series !== undefined && !(Number.isInteger(series) && series >= 1 && series <= MAX_SERIES)) {
    throw new UserError(
      `series must be a whole number from 1 to ${MAX_SERIES}, but got ${series}.`,
    );
  }
  checkChoice("starts", starts, STARTS);
  checkChoice("hints", hints, HINTS);
  checkChoice("claims", claims!, CLAIMS);
  for (const role of ROLES) checkChoice(`scent.${role}`, scent[role], SCENT_MODES);
  const brains = { police: factoryOf(police, "police"), thief: factoryOf(thief, "thief") };
  const batch = { first: 1, games, wanted: [] };
  const { tally } = await playBatch(conditions, brains, batch, options.engine ?? new Engine());
  return { ...tally, points: meanPoints(tally, scoring) };
}

function factoryOf(brain: string | Plugin, role: Role): AnyBrainFactory {
  return typeof brain === "string" ? brainFor(brain, role) : adaptPlugin(brain, role);
}

function checkChoice(option: string, given: string, choices: readonly string[]): void {
  if (choices.includes(given)) return;
  throw new UserError(`${option} must be one of ${choices.join(", ")}, but got "${given}".`);
}
