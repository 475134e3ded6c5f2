import type { Role, ScentModel } from "../../chase/mod.ts";
import type { RateLimits } from "../../models/gatekeeper/mod.ts";
import type { ModelChoice } from "../../models/providers/mod.ts";
import type { PeerConfig, Plan, Timeouts } from "../peer/plan.ts";
import type { Identity } from "../protocol/wire.ts";

/** Who each role is until a team says otherwise. They differ, so that the two can play each other. */
export const STOCK_TEAMS: Readonly<Record<Role, { groupId: string; port: number }>> = {
  police: { groupId: "gridblue", port: 8802 },
  thief: { groupId: "gridgold", port: 8801 },
};

/** A team's three settings files, validated and with every default filled in. Plain data. */
export interface Settings extends Pick<Plan, "terms" | "scoring" | "gameJson" | "tokenBudget"> {
  readonly team: Omit<Identity, "github_commit" | "spec"> & {
    readonly counted_games_played: number;
  };
  /**
   * Keys that `game.toml` leaves out. `team` has defaults for them, but a counted series needs
   * them.
   */
  readonly unset: readonly ("group_id" | "members")[];
  /** What `game.json` says of a whole season. */
  readonly season: {
    readonly diversityReward: number;
    readonly minSeries: number;
    readonly maxSeries: number;
  };
  readonly network:
    & Pick<PeerConfig, "host" | "port" | "publicHosts">
    & Pick<PeerConfig, "callTimeoutMs" | "retryIntervalMs" | "watchdogTimeoutMs">
    /** Null means sparring. */
    & { readonly opponentUrls: PeerConfig["opponentUrls"] | null };
  readonly timeouts: Omit<Timeouts, "move">;
  /** The parts of a series' plan that come from `game.toml` and the ledger. */
  readonly league:
    & Pick<Plan, "opponentId" | "gameId" | "gameUid" | "roleOrder" | "locks" | "beliefLock">
    & Pick<Plan, "counted" | "firstMeeting" | "met" | "consensus" | "agreement">;
  readonly play: {
    /** A built-in brain's name, or the absolute path of a module. */
    readonly brains: Readonly<Record<Role, string>>;
    readonly moveBudgetMs: number;
    /** The model of the scent that we send. */
    readonly scentModel: ScentModel;
    readonly seed: number | null;
    readonly paceMs: number | null;
  };
  readonly talk: Pick<ModelChoice, "model" | "ollamaUrl" | "baseUrl"> & {
    readonly provider: "template" | ModelChoice["provider"];
    readonly everyNSteps: number;
    readonly deadlineMs: number;
  };
  readonly email: {
    /** Whether `play` mails the report by itself. */
    readonly send: boolean;
    /** Who receives a friendly's report. */
    readonly recipients: readonly string[];
    /** `enabled = false`: nothing may be mailed, so no series can count. */
    readonly forbidden: boolean;
  };
  readonly limits: RateLimits;
  readonly paths: {
    readonly logs: string;
    /** The settings folder and its ledger of counted series; null with the league's defaults. */
    readonly config: string | null;
    readonly ledger: string | null;
    /** The folder of the saved opponent that was chosen, if one was. */
    readonly opponent: string | null;
  };
  /** Things to tell the user once, such as keys that were ignored. */
  readonly notices: readonly string[];
}
