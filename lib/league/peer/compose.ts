/** Builds the events that carry something of ours: a greeting, a turn, step 0, a verdict. */
import {
  byRole,
  type Cell,
  pointsFor,
  registeredName,
  type Result,
  rival,
  type Role,
} from "../../chase/mod.ts";
import type { SubGameReport, SubGameSummary } from "../artifacts/mod.ts";
import { type Audit, auditWithPath, type Evidence } from "../audit/mod.ts";
import { composeGreeting } from "../protocol/greeting.ts";
import { openingPayload, sealTurn, type SpokenAction } from "../protocol/payloads.ts";
import { seal, type Sealed } from "../protocol/seal.ts";
import { isoTime } from "../protocol/wire.ts";
import type { PeerEvent } from "./events.ts";
import { declaredTo } from "./handshake.ts";
import { groupIn, isNamed } from "./opponent.ts";
import { appliedAStray } from "./reveals.ts";
import { seriesOf } from "./series.ts";
import { NEW_PATH } from "./sources.ts";
import { type Peer, type SubGame, UNACKNOWLEDGED, withGame } from "./state.ts";

/** A move and its hint, as the brain, a person or the fallback gives them. */
export interface ChosenTurn extends SpokenAction {
  readonly tokens: number;
  /** What went wrong on the way, for the log. */
  readonly remarks: readonly string[];
}

export function stay({ game }: Peer, hint: string, remarks: readonly string[] = []): ChosenTurn {
  return {
    action: { kind: "move", cell: game.own.cell },
    hint,
    intent: "truth",
    tokens: 0,
    remarks,
  };
}

export function greeted(peer: Peer, nonce: string): PeerEvent {
  const { plan: { terms, identity }, game: { role, number } } = peer;
  const declared = declaredTo(peer, peer.opponentId);
  return {
    kind: "greeted",
    greeting: composeGreeting({ terms, identity, role, number, declared, nonce }),
  };
}

export function moved(peer: Peer, choice: ChosenTurn, nonce: () => string, now: number): PeerEvent {
  const { rules, game } = peer, { action, tokens, remarks } = choice;
  const opening = game.sent.length === 0 ? sealOpening(peer, nonce()) : undefined;
  const { record, turn } = sealTurn(rules, game.own, choice, {
    subGame: game.number,
    nonce: nonce(),
    timestamp: isoTime(now),
    stepZeroCommit: opening?.commit,
  });
  return { kind: "moved", action, ...opening && { opening }, record, turn, tokens, remarks };
}

export function declared(peer: Peer, nonce: string): PeerEvent {
  return { kind: "declared", record: peer.game.opening ?? sealOpening(peer, nonce) };
}

/** What may still change is left out: until the opponent has moved, it may greet us anew. */
function sealOpening(peer: Peer, nonce: string): Sealed {
  const { plan, game } = peer, nonces = greetingNonces(game);
  const known = peer.opponentId !== null;
  const fixed = known && (game.received.length > 0 || peer.phase.kind === "ended");
  const payload = openingPayload(plan.identity, {
    sub_game_number: game.number,
    role: game.role,
    code_version: plan.codeVersion,
    scent_model: registeredName(plan.scentModel),
    game_uid: known ? seriesOf(peer).gameUid : null,
    greeting_nonces: fixed ? nonces : { ...nonces, [rival(game.role)]: null },
  });
  return seal(payload, nonce);
}

function greetingNonces(game: SubGame): Record<Role, string | null> {
  return byRole(game.role, game.ourGreeting?.nonce ?? null, game.theirGreeting?.nonce ?? null);
}

export interface AuditedSubGame extends SubGameReport {
  readonly theirPath: readonly Cell[];
}

export function audited(peer: Peer, played: Result, now: number): AuditedSubGame {
  const { number, role, records, sent, received, reveal, startedAt, tokens, remarks } = peer.game;
  const named = underRevealedName(peer);
  const evidence: Evidence = {
    terms: peer.plan.terms,
    number,
    role,
    result: played,
    records,
    sent,
    received,
    reveal,
    gameUid: seriesOf(named).gameUid,
    greetingNonces: greetingNonces(named.game),
  };
  const { audit: found, theirPath } = auditWithPath(evidence), { revealPending } = peer.game;
  const reason = doubtAbout(peer, played, found);
  const doubt = { kind: "incomplete", by: rival(role), step: null, reason: reason! } as const;
  const audit: Audit = reason === null
    ? found
    : { ...found, verdict: doubt, provenResult: null, scentForged: false };
  return {
    evidence,
    audit,
    theirPath,
    startedAt,
    endedAt: now,
    tokens,
    result: audit.verdict.kind === "tampered" ? "tamper_forfeit" : played,
    remarks: revealPending ? [...remarks, UNACKNOWLEDGED] : remarks,
    // Other peers may exit as they take our last audit. Gridlock stays until we have its answer.
    revealDelivered: !(revealPending && peer.contact.gridlock),
  };
}

/** If we began on a stranger's greeting, the opponent's may never have come. */
function underRevealedName(peer: Peer): Peer {
  const id = peer.opponentId === null ? groupIn(peer.game.reveal) : null;
  return id === null || id === peer.opponent?.group_id
    ? peer
    : withGame({ ...peer, opponent: null, opponentId: id }, { theirGreeting: null });
}

/** Why a third peer may have changed what the audit found, or null. */
function doubtAbout(peer: Peer, played: Result, { verdict }: Audit): string | null {
  const accuses = verdict.kind === "tampered" || verdict.kind === "illegal";
  if (accuses && appliedAStray(peer, played)) {
    return `We played a turn that may have been another peer's, so nobody is accused. ${NEW_PATH}`;
  }
  // Step 0 holds who played, and the last sub-game is filed even under a guess.
  const misnamed = accuses ? verdict.step === 0 : verdict.kind === "verified" && isNamed(peer);
  return misnamed && peer.opponentId === null
    ? "We cannot tell which group we played, so nobody is accused. Set league.opponent_id."
    : null;
}

/** The sub-games whose files have waited for the opponent's name, with the verdicts given then. */
export function auditedBefore(peer: Peer): SubGameReport[] {
  return peer.filed.flatMap(({ finished: { audit, result }, unwritten }) => {
    if (unwritten === undefined) return [];
    const { game, played, at } = unwritten;
    const theirs = game.theirGreeting?.identity.group_id === peer.opponent?.group_id;
    const then = { ...peer, game: theirs ? game : { ...game, theirGreeting: null } };
    return { ...audited(then, played, at), audit, result };
  });
}

export function filed(
  { plan }: Peer,
  { result, audit, evidence, theirPath }: AuditedSubGame,
  summary: SubGameSummary | null,
): PeerEvent & { kind: "filed" } {
  const { number, role, sent, received } = evidence;
  const counted: Role = result === "capture" ? "police" : "thief";
  const steps = (role === counted ? sent : received).length;
  const points = {
    ours: pointsFor(plan.scoring, result, role),
    theirs: pointsFor(plan.scoring, result, rival(role)),
  };
  const finished = { number, role, result, steps, points, audit };
  return { kind: "filed", finished, summary, theirPath };
}
