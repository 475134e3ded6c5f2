/**
 * Gridlock for scripts and plug-in brains: the rules, the brain interface, the arena and the audit.
 * See docs/brains.md.
 *
 * @module
 */

export * from "./lib/chase/mod.ts";
export { LEAGUE_TERMS, rulesOf, type Terms } from "./lib/chase/terms.ts";

export type {
  Belief,
  Brain,
  BrainContext,
  BrainFactory,
  GameContext,
  Memory,
  PastGame,
  Signal,
  View,
} from "./lib/engine/brain.ts";
export { brainFor, BRAINS, type BuiltInBrain } from "./lib/engine/brains/mod.ts";
export type { Plugin, PluginBrain, PluginContext, PluginView } from "./lib/engine/plugin.ts";
export { Engine } from "./lib/engine/solver/mod.ts";
export { pick, type Random, seededRandom } from "./lib/platform/random.ts";

export type { Conditions } from "./lib/arena/conditions.ts";
export type { ScentMode } from "./lib/arena/scent.ts";
export { type Interval, wilsonInterval } from "./lib/platform/statistics.ts";
export type { Tally } from "./lib/arena/batch.ts";
export { arena, type ArenaOptions, type ArenaResult } from "./lib/arena/scripting.ts";

export { type Audit, auditSubGame, type Evidence, type Verdict } from "./lib/league/audit/mod.ts";
export { auditLog, type Log, readLog, readLogs } from "./lib/league/saved/mod.ts";

export type { MindInput } from "./lib/table/duel/mind_input.ts";

export { UserError } from "./lib/platform/errors.ts";
export { UnreadableFile } from "./lib/platform/files.ts";
export { VERSION } from "./lib/platform/version.ts";
