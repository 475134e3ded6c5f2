/** What we seal. Only integers, ASCII strings, booleans and null, which every peer hashes alike. */
import {
  type Action,
  type Cell,
  type ClaimResponse,
  type Move,
  moveBetween,
  type OwnState,
  type Point,
  pointOf,
  type Role,
  type Rules,
  takeTurn,
} from "../../chase/mod.ts";
import type { Intent } from "../../chase/terms.ts";
import { seal, type Sealed } from "./seal.ts";
import { type Identity, smellGridOf, type Turn } from "./wire.ts";

/** A turn's record. It has no `type` key, by which other peers recognise step 0. */
export interface TurnPayload {
  readonly step: number;
  readonly role: Role;
  readonly sub_game: number;
  readonly state: string;
  readonly position: Point;
  readonly move: Move;
  /** The same again, for il-nv-ai, which cannot read a bare `move` and then files no report. */
  readonly action: {
    readonly type: "move" | "stay" | "barrier";
    readonly direction: Move;
    readonly barrier: Point | null;
  };
  readonly barrier_placed: Point | null;
  readonly capture_claim: Point | null;
  readonly claim_response: ClaimResponse | null;
  readonly intent: Intent;
  readonly hint: string;
  /** In step 1, which so proves that step 0 was sealed before play. */
  readonly step_zero_commit?: string;
}

export const CONCESSION_HINT = "You got me.";

/** A move with what is said about it. */
export interface SpokenAction {
  readonly action: Action;
  readonly hint: string;
  readonly intent: Intent;
}

/** Makes a turn: the state after it, the record to keep until the audit, and the message to send. */
export function sealTurn(
  rules: Rules,
  before: OwnState,
  { action, hint, intent }: SpokenAction,
  { subGame, nonce, timestamp, stepZeroCommit }: {
    subGame: number;
    nonce: string;
    timestamp: string;
    stepZeroCommit?: string;
  },
): { readonly own: OwnState; readonly record: Sealed<TurnPayload>; readonly turn: Turn } {
  const { own, announcement } = takeTurn(rules, before, action), { size } = rules;
  const { step, sender, barrier_placed, capture_claim, claim_response, win_claim } = announcement;
  const listed = (at: Cell): string => `[${pointOf(size, at).join(", ")}]`;
  const walls = own.board.barriers.toSorted((a, b) => a - b).map(listed).join(", ");
  const move = moveBetween(size, before.cell, own.cell)!;
  const type = action.kind === "move" && move === "STAY" ? "stay" : action.kind;
  // The keys are in order, which spares sorting them whenever either side hashes the record.
  const record = seal<TurnPayload>({
    action: { barrier: barrier_placed, direction: move, type },
    barrier_placed,
    capture_claim,
    claim_response: claim_response &&
      { caught: claim_response.caught, claim: claim_response.claim },
    hint,
    intent,
    move,
    position: pointOf(size, own.cell),
    role: sender,
    state: `grid=${size}x${size};self=${listed(own.cell)};barriers=[${walls}]`,
    step,
    ...stepZeroCommit && { step_zero_commit: stepZeroCommit },
    sub_game: subGame,
  }, nonce);
  const turn = {
    step,
    sender,
    commit: record.commit,
    hint,
    smell_grid: smellGridOf(size, own.scent),
    timestamp,
    barrier_placed,
    capture_claim,
    claim_response,
    win_claim,
  };
  return { own, record, turn };
}

/** Step 0: who played. The uid and the greeting nonces bind the log to this run. */
export interface OpeningPayload {
  readonly step: 0;
  readonly type: "system_spec";
  readonly sub_game_number: number;
  readonly group_id: string;
  readonly group_name: string | null;
  readonly role: Role;
  readonly github_commit: string | null;
  readonly model: string | null;
  readonly code_version: string;
  readonly spec: Identity["spec"];
  readonly scent_model?: string;
  readonly game_uid: string | null;
  /** By the role that sent the greeting; null for one that never came. */
  readonly greeting_nonces: Readonly<Record<Role, string | null>>;
}

export function openingPayload(
  identity: Identity,
  run: Pick<
    OpeningPayload,
    "sub_game_number" | "role" | "code_version" | "scent_model" | "game_uid" | "greeting_nonces"
  >,
): OpeningPayload {
  const { group_id, group_name, github_commit, llm_model: model, spec } = identity;
  return { step: 0, type: "system_spec", group_id, group_name, github_commit, model, spec, ...run };
}
