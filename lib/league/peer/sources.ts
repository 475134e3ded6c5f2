/**
 * Whether a message is the opponent's. The server is public, and a peer left over from another
 * match sends well-formed messages too. One is tied to the opponent by the session that carried it.
 * Many honest peers change sessions, so an untied turn is judged by whether it continues the play.
 */
import { rival, type Role } from "../../chase/mod.ts";
import { sha256 } from "../protocol/seal.ts";
import type { Turn } from "../protocol/wire.ts";
import type { Contact, MessageSource, Peer, UntiedTurn } from "./state.ts";

const SESSIONS_KEPT = 32;
const STRAYS_KEPT = 256;
/** How long the opponent's own turn has to displace a likely one, and an unlikely one. */
const LIKELY_HOLD_MS = 2000;
export const UNLIKELY_HOLD_MS = 20_000;
/** What is left of that for a turn that came long before the handshake ended. */
const AFTER_HANDSHAKE_MS = 5000;
/** A turn stamped this long before our greeting is no answer to it, or its sender's clock is wrong. */
const STALE_MS = 60_000;
/** An opponent with a wrong clock sends one such turn and waits, and a leftover peer has one more. */
const MAX_STALE_TURNS = 2;
/** ahk-yosi loses a turn that arrives before its own call, closing included, has returned. */
const AFTER_CLOSE_MS = 100, CLOSE_WAIT_MS = 2000;

export const NEW_PATH = "To tell two peers apart, put a new path into game.mcp_servers, " +
  "and give that address to the opponent alone.";

/** Signs that a turn belongs to another game. One that the opponent has shown counts no more. */
const SIGNS = {
  client: ({ contact: { clients } }, { source }) =>
    clients.length > 0 && !clients.includes(source.client),
  // il-nv-ai stamps every sub-game from the same fixed date.
  timestamp: ({ contact: { timestamp, quirks } }, { turn }) =>
    Date.parse(turn.timestamp) < Date.parse(timestamp) && !quirks.includes("stale"),
  stale: ({ game }, { turn, at }) =>
    Date.parse(turn.timestamp) < Math.min(at, game.openedAt ?? at) - STALE_MS,
  // Under every model a trail only fades, and by no more than this in a turn.
  scent: ({ game, rules: { scent: { decay } } }, { turn }) =>
    Object.entries(game.received.at(-1)?.smell_grid ?? {})
      .some(([cell, before]) => (turn.smell_grid[cell] ?? 0) < before - decay - 0.01),
  answer: ({ game }, { turn: { claim_response: response } }) =>
    response?.caught === false && `${response.claim}` !== `${game.sent.at(-1)?.capture_claim}`,
  ending: ({ rules }, { turn }) =>
    turn.win_claim?.type === "survival" && turn.step < rules.maxSteps,
  ungreeted: (_, { ungreeted }) => ungreeted,
} satisfies Record<string, (peer: Peer, untied: UntiedTurn) => boolean>;

export function signsAgainst(peer: Peer, untied: UntiedTurn): string[] {
  return Object.entries(SIGNS).flatMap(([name, shows]) =>
    !peer.contact.quirks.includes(name) && shows(peer, untied) ? name : []
  );
}

/** A message without a source is the answer to a call that we made. */
export function isTied(peer: Peer, source: MessageSource | undefined): boolean {
  if (source === undefined || isTheirRun(peer, source)) return true;
  return source.session !== null && peer.contact.sessions.includes(source.session) &&
    !isAnotherRun(peer, source);
}

/** Stands for a session or a run without letting anyone use it. */
export function sourceDigest(text: string): string {
  return sha256(text).slice(0, 24);
}

export function isTheirRun({ runs }: Peer, { session }: MessageSource): boolean {
  return session !== null && (session === runs.police || session === runs.thief);
}

/** Whether the opponent's address has named a run for `role`, and this caller is not it. */
export function isAnotherRun(peer: Peer, source: MessageSource, role?: Role | null): boolean {
  const run = peer.runs[role ?? rival(peer.game.role)];
  // Until that run has called us, a relay may be dropping its header.
  return typeof run === "string" && !isTheirRun(peer, source) &&
    (source.gridlock || peer.contact.sessions.includes(run));
}

/** Takes `source` to be the opponent from now on. */
export function tie(peer: Peer, source: MessageSource | undefined, now: number): Peer {
  const { sessions, clients, open } = peer.contact;
  if (source === undefined || (open === source.session && clients.includes(source.client))) {
    return peer;
  }
  const { session, client, gridlock } = source;
  return withContact(peer, {
    sessions: session === null ? sessions : withLatest(sessions, session, SESSIONS_KEPT),
    clients: withLatest(clients, client, SESSIONS_KEPT),
    open: session,
    openedAt: now,
    gridlock,
  });
}

/** Learns the opponent's ways from a turn that is about to be applied. */
export function learnFrom(
  peer: Peer,
  turn: Turn,
  source: MessageSource | undefined,
  now: number,
): Peer {
  if (source === undefined) return peer;
  const { quirks, reconnects, gridlock } = peer.contact, tied = isTied(peer, source);
  if (gridlock && tied) return peer;
  return withContact(tie(peer, source, now), {
    quirks: [...quirks, ...signsAgainst(peer, { turn, source, at: now, ungreeted: false })],
    keepsSessions: tied || peer.contact.keepsSessions,
    reconnects: tied ? 0 : reconnects + 1,
    timestamp: turn.timestamp,
  });
}

/** When an untied turn is taken for the opponent's, unless a tied one has come by then. */
export function trustedAt(peer: Peer, untied: UntiedTurn): number {
  const { open, reconnects, keepsSessions, gridlock, clients } = peer.contact;
  const signs = signsAgainst(peer, untied);
  // Until the opponent is known, a session proves only which candidate is calling.
  if (isTied(peer, untied.source) && (peer.opponentId !== null || signs.length === 0)) {
    return untied.at;
  }
  // Gridlock sends its run with every call, and no other peer sends one. A Gridlock that is only
  // a guess shuts nobody out. Before its first call, its answer may have named the run.
  const byRun = clients.length > 0
    ? (gridlock && peer.opponentId !== null) || untied.source.gridlock
    : peer.runs[rival(peer.game.role)];
  if (byRun) return Infinity;
  if (signs.length > 1 || (signs.includes("stale") && keepsReplaying(peer, untied))) {
    return Infinity;
  }
  if (signs.length === 1) {
    return Math.max(untied.at + UNLIKELY_HOLD_MS, peer.game.startedAt + AFTER_HANDSHAKE_MS);
  }
  if (open === null || reconnects >= (keepsSessions ? 2 : 1)) return untied.at;
  // The opponent has a session open, and may be about to use it.
  const continuesTrail = Object.keys(peer.game.received.at(-1)?.smell_grid ?? {}).length > 0;
  return untied.at + (keepsSessions && !continuesTrail ? UNLIKELY_HOLD_MS : LIKELY_HOLD_MS);
}

function keepsReplaying({ contact }: Peer, { source }: UntiedTurn): boolean {
  return contact.staleSenders.filter((client) => client === source.client).length > MAX_STALE_TURNS;
}

/** Counts a turn against its sender if it is stale. */
export function countStale(peer: Peer, untied: UntiedTurn): Peer {
  const { staleSenders } = peer.contact;
  const counts = signsAgainst(peer, untied).includes("stale") && !keepsReplaying(peer, untied) &&
    staleSenders.length < STRAYS_KEPT;
  return counts
    ? withContact(peer, { staleSenders: [...staleSenders, untied.source.client] })
    : peer;
}

/** Remembers a turn as another peer's, so that it is not taken when its step comes round. */
export function markStray(peer: Peer, commits: readonly string[]): Peer {
  if (commits.length === 0) return peer;
  return withContact(peer, { strays: [...peer.contact.strays, ...commits].slice(-STRAYS_KEPT) });
}

export function closeSession(peer: Peer, session: string, now: number): Peer {
  return session === peer.contact.open ? withContact(peer, { open: null, closedAt: now }) : peer;
}

/** When our next turn may go out. Only a peer that closes a session after each call needs a pause. */
export function turnDueAt({ contact, game }: Peer): number {
  const { open, closedAt, openedAt, reconnects } = contact;
  if (closedAt === null) return 0;
  if (open !== null) return reconnects > 0 ? openedAt + CLOSE_WAIT_MS : 0;
  // How long it took to close shows how slow its machine or its line is.
  const pause = Math.min(AFTER_CLOSE_MS + 2 * Math.max(0, closedAt - openedAt), CLOSE_WAIT_MS);
  return Math.max(closedAt, game.greetedAt ?? 0) + pause;
}

function withContact(peer: Peer, changes: Partial<Contact>): Peer {
  return { ...peer, contact: { ...peer.contact, ...changes } };
}

function withLatest(list: readonly string[], item: string, limit: number): string[] {
  return [...list.filter((known) => known !== item), item].slice(-limit);
}
