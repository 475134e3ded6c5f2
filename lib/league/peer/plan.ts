import { rival, type Role, type ScentModel, type Scoring } from "../../chase/mod.ts";
import type { Declared } from "../protocol/greeting.ts";
import type { DigestKind } from "../protocol/settlement.ts";
import type { Terms } from "../../chase/terms.ts";
import type { Identity } from "../protocol/wire.ts";

/** How long each wait lasts, in milliseconds. */
export interface Timeouts {
  readonly greeting: number;
  readonly turn: number;
  readonly audit: number;
  readonly consensus: number;
  /** For a message that is no longer likely to come or to be taken. */
  readonly grace: number;
  /** For our own move, after which we stay where we are. */
  readonly move: number;
}

/** All that is settled before a series starts. Plain data, and the journal's first entry. */
export interface Plan {
  readonly terms: Terms;
  readonly scoring: Scoring;
  readonly gameJson: string;
  readonly tokenBudget: number;
  readonly identity: Identity;
  readonly codeVersion: string;
  readonly games: number;
  readonly firstRole: Role;
  readonly roleOrder: "odd_even" | "first_half";
  /** Under `--only`, the role whose sub-games this process plays. */
  readonly only: Role | null;
  /** A secret that our calls carry, by which another Gridlock knows them across restarts. */
  readonly runId: string | null;
  readonly opponentId: string | null;
  readonly gameId: string | null;
  readonly gameUid: string | null;
  readonly locks: Declared;
  readonly beliefLock: boolean;
  readonly counted: boolean;
  readonly firstMeeting: boolean;
  /** The groups that we have played a counted series against. */
  readonly met: readonly string[];
  readonly consensus: DigestKind | null;
  /** The digest that the result is signed with, if the settings say. */
  readonly agreement: DigestKind | null;
  readonly scentModel: ScentModel;
  readonly timeouts: Timeouts;
}

/** Our role in a sub-game, numbered from 1. */
export function roleIn(plan: Plan, number: number): Role {
  const asAtFirst = plan.roleOrder === "odd_even"
    ? number % 2 === 1
    : number <= Math.ceil(plan.games / 2);
  return asAtFirst ? plan.firstRole : rival(plan.firstRole);
}

/** Whether this process plays a sub-game. */
export function playsIn(plan: Plan, number: number): boolean {
  return number >= 1 && number <= plan.games &&
    (plan.only ?? roleIn(plan, number)) === roleIn(plan, number);
}

/** The first sub-game after `number` that this process plays, or null if none is left. */
export function nextNumber(plan: Plan, number: number): number | null {
  while (++number <= plan.games) if (playsIn(plan, number)) return number;
  return null;
}

/** A series to play, and where. */
export interface PeerConfig {
  readonly plan: Plan;
  readonly host: string;
  readonly port: number;
  readonly publicHosts: readonly string[];
  /** By the role that the opponent plays. */
  readonly opponentUrls: Readonly<Record<Role, string>>;
  readonly callTimeoutMs: number;
  readonly retryIntervalMs: number;
  readonly watchdogTimeoutMs: number;
  /** Where our artifacts go; null for the sparring partner, which keeps none. */
  readonly folder: string | null;
  /** Whether every request and answer is reported as a `trace` update. */
  readonly trace: boolean;
  readonly journal: "resume" | "fresh" | "none";
}

/** Under `--only`, each process lists the sub-games that it has played in this file. */
export const PROGRESS_FILE = "progress.json";

export function otherProgressPath(folder: string, only: Role): string {
  return `${folder.slice(0, -only.length)}${rival(only)}/${PROGRESS_FILE}`;
}
