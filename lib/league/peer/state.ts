import {
  newOwnState,
  type OwnState,
  type Result,
  rival,
  type Role,
  type Rules,
} from "../../chase/mod.ts";
import { rulesOf } from "../../chase/terms.ts";
import type { SubGameSummary } from "../artifacts/mod.ts";
import type { Audit } from "../audit/mod.ts";
import type { Greeting, OwnGreeting } from "../protocol/greeting.ts";
import type { Sealed } from "../protocol/seal.ts";
import type { DigestKind } from "../protocol/settlement.ts";
import type { Identity, LeagueTool, Reveal, Turn } from "../protocol/wire.ts";
import { nextNumber, type Plan, playsIn, roleIn } from "./plan.ts";

/** How many greetings and untied messages a sub-game takes, since the journal keeps each. */
export const MAX_UNSOLICITED = 1000;
/** The league's limit on one move, which is the least that any peer waits for ours. */
export const RESPONSE_LIMIT_MS = 30_000;

export const UNACKNOWLEDGED = "They never acknowledged our audit.";

/** Where a peer stands. A phase with a `deadline` waits; any other is a job for the loop. */
export type Phase =
  /** Under `--only`, our other process plays the sub-game before this one. */
  | { readonly kind: "standby"; readonly deadline: number }
  | { readonly kind: "opening" }
  | { readonly kind: "greeting"; readonly deadline: number }
  | { readonly kind: "thinking"; readonly deadline: number }
  | { readonly kind: "listening"; readonly deadline: number }
  /** The thief sounded caught without saying so, and its audit may be on the way. */
  | { readonly kind: "hesitating"; readonly deadline: number }
  | { readonly kind: "conceding" }
  | { readonly kind: "ended"; readonly result: Result }
  | { readonly kind: "auditing"; readonly result: Result; readonly deadline: number }
  | { readonly kind: "filing"; readonly result: Result }
  | { readonly kind: "consensus"; readonly deadline: number }
  /** Our greeting still goes out, so that they see the disagreement too. */
  | { readonly kind: "refusing"; readonly reason: string; readonly deadline: number }
  | { readonly kind: "over"; readonly outcome: SeriesOutcome };

export type SeriesOutcome =
  | { readonly kind: "finished" }
  | { readonly kind: "refused"; readonly reason: string }
  /** `greetedBy` played nothing out, and nothing showed that it was the peer that we call. */
  | { readonly kind: "absent"; readonly greetedBy?: string };

/** A message that is sent again and again until it is acknowledged. */
export interface Outgoing {
  readonly id: string;
  readonly tool: LeagueTool;
  readonly body: unknown;
  /** The opponent's role, which may decide its URL. */
  readonly to: Role;
  /** A repeat that is left out if the process that took the first copy is still there. */
  readonly ifLost?: boolean;
}

/** What the server knows of a message's sender. */
export interface MessageSource {
  /** A digest of its MCP session id or Gridlock run id; null if it sent neither. */
  readonly session: string | null;
  /** A digest of its user agent, its address and the path that it calls. */
  readonly client: string;
  readonly gridlock: boolean;
  /** Its greeting gives the address that we call as its own. */
  readonly namesOpponentUrl?: boolean;
}

/** The digest of the Gridlock run that plays each role. A team may have a process for each. */
export type Runs = Readonly<Partial<Record<Role, string | null>>>;

/** How the opponent's messages have come so far. */
export interface Contact {
  readonly sessions: readonly string[];
  readonly clients: readonly string[];
  /** The session that it used last, until it closes it. */
  readonly open: string | null;
  readonly openedAt: number;
  readonly closedAt: number | null;
  readonly gridlock: boolean;
  /** A turn of its has come on a session that it had used before. */
  readonly keepsSessions: boolean;
  /** Turns in a row that each came on a new session. */
  readonly reconnects: number;
  /** Its last turn's own timestamp. */
  readonly timestamp: string;
  /** The signs of another game's turn that its own turns show. */
  readonly quirks: readonly string[];
  /** The commits of turns, and the runs, that were not its own. */
  readonly strays: readonly string[];
  /** The client of each turn that came with an old timestamp, copies included. */
  readonly staleSenders: readonly string[];
}

const NO_CONTACT: Contact = {
  sessions: [],
  clients: [],
  open: null,
  closedAt: null,
  gridlock: false,
  reconnects: 0,
  keepsSessions: false,
  timestamp: "",
  openedAt: 0,
  quirks: [],
  strays: [],
  staleSenders: [],
};

export interface HeldGreeting extends Greeting {
  readonly sources: readonly MessageSource[];
  /** When its sender first greeted us for that sub-game. */
  readonly at: number;
}

export interface EarlyTurn {
  readonly turn: Turn;
  readonly source: MessageSource | undefined;
}

export interface UntiedTurn extends EarlyTurn {
  readonly source: MessageSource;
  readonly at: number;
  /** It came before any greeting for its sub-game. */
  readonly ungreeted: boolean;
}

export interface SubGame {
  readonly number: number;
  readonly role: Role;
  /** When we made our greeting. */
  readonly openedAt: number | null;
  readonly startedAt: number;
  readonly ourGreeting: OwnGreeting | null;
  /** When ours was last acknowledged. */
  readonly greetedAt: number | null;
  /** When ours goes out again even to the process that took it, unless they have moved. */
  readonly repeatAt: number | null;
  readonly theirGreeting: HeldGreeting | null;
  /** How many greetings and untied messages have changed something. */
  readonly unsolicited: number;
  /** Whether the handshake was completed. */
  readonly begun: boolean;
  readonly own: OwnState;
  /** Step 0, from our first move on. */
  readonly opening: Sealed | null;
  readonly records: readonly Sealed[];
  readonly sent: readonly Turn[];
  readonly received: readonly Turn[];
  /** The opponent's turns that came before their time. */
  readonly early: readonly EarlyTurn[];
  /** Turns that may be the opponent's, waiting for proof or for their hold to end. */
  readonly untied: readonly UntiedTurn[];
  /** The commits of the turns that were applied without proof of their sender. */
  readonly presumed: readonly string[];
  /** One of those was unlikely to be the opponent's, and no other came. */
  readonly doubted: boolean;
  readonly reveal: Reveal | null;
  readonly digestLikely: boolean;
  /** Our own reveal was sent and never acknowledged. */
  readonly revealPending: boolean;
  readonly tokens: number;
  readonly remarks: readonly string[];
}

export interface FinishedSubGame {
  readonly number: number;
  readonly role: Role;
  readonly result: Result;
  /** The police's moves in a capture, else the thief's steps. */
  readonly steps: number;
  readonly points: { readonly ours: number; readonly theirs: number };
  readonly audit: Audit;
}

/** What the digests need of a sub-game. */
export type SubGameResult = Pick<FinishedSubGame, "number" | "role" | "result">;

export interface Filed {
  readonly finished: FinishedSubGame;
  /** Null for a peer that keeps no files. */
  readonly summary: SubGameSummary | null;
  /** What its files need, while they wait for the opponent's name. */
  readonly unwritten?: { readonly game: SubGame; readonly played: Result; readonly at: number };
}

export interface Peer {
  readonly plan: Plan;
  readonly rules: Rules;
  readonly phase: Phase;
  readonly game: SubGame;
  readonly outbox: readonly Outgoing[];
  /** Whom we play. Only a guess while `opponentId` is null. */
  readonly opponent: Identity | null;
  readonly opponentId: string | null;
  /** While `opponentId` is null, the greetings of all who may be the opponent. */
  readonly candidates: readonly HeldGreeting[];
  /** Set once our first greeting is delivered: the earliest that it can have arrived. */
  readonly reachedAt: number | null;
  readonly contact: Contact;
  /** As the opponent's address last gave them. */
  readonly runs: Runs;
  /** An agreed uid, in place of the usual one. */
  readonly gameUid: string | null;
  readonly filed: readonly Filed[];
  /** The last of `filed` timed out before the opponent moved. */
  readonly unplayed: boolean;
  /** Its greeting for that one has not come yet. */
  readonly ungreeted: boolean;
  /** How often the opponent has had such a sub-game played again. */
  readonly replays: number;
  /** Whether an earlier series' files have been moved aside. */
  readonly archived: boolean;
  /** Under `--only`, what our other process has played. */
  readonly otherHalf: readonly SubGameResult[];
  /** Greetings for later sub-games. */
  readonly heldGreetings: readonly HeldGreeting[];
  /** The opponent's latest commits and nonces from earlier sub-games, to know stragglers by. */
  readonly pastCommits: readonly string[];
  /** The nonce with which the opponent opened this series. */
  readonly firstNonce: string | null;
  readonly digests: { readonly sent: string | null; readonly received: string | null };
  /** The digest that the result is signed with. */
  readonly agreement: DigestKind;
  /** Digests from untied senders, which count only if they equal ours. */
  readonly untiedDigests: readonly string[];
  /** We were down for long enough that the opponent may have gone on without us. */
  readonly behind: boolean;
  /** Waits in a row that ended without a word from the opponent. */
  readonly silences: number;
  /** The opponent has left this series, so what remains of it is closed without waiting. */
  readonly abandoned: boolean;
}

function newSubGame(plan: Plan, rules: Rules, number: number, now: number): SubGame {
  const role = roleIn(plan, number);
  return {
    number,
    role,
    openedAt: null,
    startedAt: now,
    ourGreeting: null,
    greetedAt: null,
    repeatAt: null,
    theirGreeting: null,
    unsolicited: 0,
    begun: false,
    own: newOwnState(rules, role, plan.scentModel),
    opening: null,
    records: [],
    sent: [],
    received: [],
    early: [],
    untied: [],
    presumed: [],
    doubted: false,
    reveal: null,
    digestLikely: false,
    revealPending: false,
    tokens: 0,
    remarks: [],
  };
}

export function newPeer(plan: Plan, now: number): Peer {
  const rules = rulesOf(plan.terms), number = nextNumber(plan, 0)!;
  return {
    plan,
    rules,
    phase: firstPhase(plan, number, now),
    game: newSubGame(plan, rules, number, now),
    outbox: [],
    opponent: null,
    opponentId: plan.opponentId,
    candidates: [],
    reachedAt: null,
    contact: NO_CONTACT,
    runs: {},
    gameUid: plan.gameUid,
    filed: [],
    unplayed: false,
    ungreeted: false,
    replays: 0,
    archived: false,
    otherHalf: [],
    heldGreetings: [],
    pastCommits: [],
    firstNonce: null,
    digests: { sent: null, received: null },
    agreement: plan.agreement ?? "settlement_hash",
    untiedDigests: [],
    behind: false,
    silences: 0,
    abandoned: false,
  };
}

export function openSubGame(peer: Peer, number: number, { now }: { now: number }): Peer {
  const game = newSubGame(peer.plan, peer.rules, number, now);
  return { ...peer, game, phase: firstPhase(peer.plan, number, now), outbox: [] };
}

/** A greeting that comes early is taken for the wrong sub-game by peers that ignore its number. */
function firstPhase(plan: Plan, number: number, now: number): Phase {
  let others = 0;
  while (number - others > 1 && !playsIn(plan, number - others - 1)) others++;
  const longest = plan.timeouts.greeting + plan.terms.max_steps * RESPONSE_LIMIT_MS;
  return others === 0 ? { kind: "opening" } : { kind: "standby", deadline: now + others * longest };
}

export function withGame(peer: Peer, changes: Partial<SubGame>): Peer {
  return { ...peer, game: { ...peer.game, ...changes } };
}

/** Queues a message for the opponent, unless it is queued already. */
export function enqueue(
  peer: Peer,
  name: string,
  tool: LeagueTool,
  body: unknown,
  ifLost = false,
): Peer {
  const id = `${peer.game.number}:${name}`;
  if (peer.outbox.some((queued) => queued.id === id)) return peer;
  return {
    ...peer,
    outbox: [...peer.outbox, { id, tool, body, to: rival(peer.game.role), ifLost }],
  };
}

export function thinking(peer: Peer, now: number): Peer {
  return { ...peer, phase: { kind: "thinking", deadline: now + peer.plan.timeouts.move } };
}

export function listening(peer: Peer, now: number): Peer {
  return { ...peer, phase: { kind: "listening", deadline: now + peer.plan.timeouts.turn } };
}

export function endSubGame(peer: Peer, result: Result): Peer {
  return { ...peer, phase: { kind: "ended", result } };
}

export function finishSeries(peer: Peer, outcome: SeriesOutcome = { kind: "finished" }): Peer {
  return { ...peer, outbox: [], phase: { kind: "over", outcome } };
}

/** Whether turns are being exchanged. */
export function inPlay({ phase }: Pick<Peer, "phase">): boolean {
  return phase.kind === "thinking" || phase.kind === "listening" || phase.kind === "hesitating";
}

/** Lets the present wait last no longer than the grace period from `now`. */
export function shortenDeadline(peer: Peer, now: number): Peer {
  const { phase } = peer, deadline = now + peer.plan.timeouts.grace;
  if (!("deadline" in phase) || phase.kind === "thinking" || phase.deadline <= deadline) {
    return peer;
  }
  return { ...peer, phase: { ...phase, deadline } };
}

/** Remembers commits or nonces as belonging to a sub-game that is over. */
export function markSeen(peer: Peer, values: readonly string[]): Peer {
  const fresh = new Set(values).difference(new Set(peer.pastCommits));
  if (fresh.size === 0) return peer;
  return { ...peer, pastCommits: [...peer.pastCommits, ...fresh].slice(-4 * peer.rules.maxSteps) };
}
