/** What passes between the main thread and the Worker that faces the opponent. */
import type { Role } from "../chase/mod.ts";
import type { ResultArtifact } from "../records/artifacts/mod.ts";
import type { Choice } from "./compose.ts";
import type { News } from "./events.ts";
import type { Stage } from "./picture.ts";
import type { Plan } from "./plan.ts";
import type { Outcome } from "./state.ts";

/** A series to play, and where. */
export interface Fixture {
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
  readonly journal: "resume" | "fresh" | "none";
}

export interface Move {
  readonly number: number;
  readonly step: number;
  readonly choice: Choice;
}

export interface Conclusion {
  readonly outcome: Outcome;
  /** The result artifact, if the series was played to its end and files are kept. */
  readonly result: { readonly path: string; readonly artifact: ResultArtifact } | null;
}

export type Dispatch =
  | News
  /** What came before this was read from the journal. */
  | { readonly kind: "started" }
  /** In the stage `our_turn` the Worker waits for a `Move` for this `step`. */
  | {
    readonly kind: "stage";
    readonly stage: Stage;
    readonly step: number;
    readonly deadline: number | null;
  }
  | ({ readonly kind: "concluded" } & Conclusion)
  | { readonly kind: "failed"; readonly message: string }
  | { readonly kind: "crashed"; readonly error: unknown };
