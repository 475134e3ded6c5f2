/**
 * Who the opponent is. Anyone may greet us, so unless the settings say, it has to be found out.
 * Until then we play under a guess, which costs nothing: our calls go to the same address.
 */
import { readGreeting } from "../protocol/greeting.ts";
import type { Reveal } from "../protocol/wire.ts";
import { refuse, type Tick, turnAway } from "./events.ts";
import {
  clashes,
  enqueueGreeting,
  fromOpponent,
  numberOf,
  objectionOf,
  roleClash,
  withGreeting,
} from "./handshake.ts";
import { nextNumber } from "./plan.ts";
import { isAnotherRun, markStray, signsAgainst } from "./sources.ts";
import {
  type HeldGreeting,
  listening,
  MAX_UNSOLICITED,
  type MessageSource,
  type Peer,
  type Runs,
  withGame,
} from "./state.ts";

/** Whoever called us this long before the opponent's address answered is probably not there. */
const UNREACHABLE_MS = 1000;
/** So the peer that is there gets this long to greet us too. */
const SECOND_GREETING_MS = 5000;
const MAX_CANDIDATES = 64;

export function receiveGreeting(
  before: Peer,
  body: unknown,
  source: MessageSource | undefined,
  tick: Tick,
): Peer {
  const parsed = readGreeting(body);
  if (parsed.kind === "malformed") {
    return refuse(before, tick, `Malformed greeting: ${parsed.reason}`);
  }
  const id = parsed.message.identity.group_id;
  const greeting = { ...parsed.message, sources: source ? [source] : [], at: tick.now };
  const peer = source === undefined ? identify(before, id, tick) : before;
  // Before the terms are judged, so that a stranger cannot end our match.
  if (peer.opponentId !== null && id !== peer.opponentId) {
    const reason = `A greeting came from "${id}", but this series is against "${peer.opponentId}"`;
    return refuse(before, tick, reason);
  }
  const awaited = peer.opponentId !== null && peer.game.theirGreeting === null &&
    (greeting.number ?? peer.game.number) === peer.game.number;
  if (peer.game.unsolicited >= MAX_UNSOLICITED && !awaited) {
    return refuse(before, tick, `A sub-game takes at most ${MAX_UNSOLICITED} greetings`);
  }
  const take = fromAnotherRun(peer, greeting)
    ? doubtRun
    : peer.opponentId === null
    ? addCandidate
    : fromOpponent;
  const next = take(peer, greeting, tick);
  return next === before ? before : withGame(next, { unsolicited: next.game.unsolicited + 1 });
}

function fromAnotherRun(peer: Peer, { sources, role }: HeldGreeting): boolean {
  return sources.length > 0 && sources.every((source) => isAnotherRun(peer, source, role));
}

/** The opponent may have started afresh, so its address is asked again, once for each caller. */
function doubtRun(peer: Peer, { identity, sources: [source] }: HeldGreeting, tick: Tick): Peer {
  const caller = source.gridlock ? source.session! : source.client, { phase, outbox } = peer;
  const idle = outbox.length === 0 && (phase.kind === "greeting" || phase.kind === "listening");
  const asks = idle && !peer.contact.strays.includes(caller);
  const reason = `A greeting came from a second "${identity.group_id}", which is not the one at ` +
    "the address that we call. A peer from an earlier match may still be running";
  return refuse(asks ? enqueueGreeting(markStray(peer, [caller]), tick) : peer, tick, reason);
}

/** Forgets the greetings of any other run that goes by the opponent's id. */
export function learnRuns(before: Peer, runs: Runs): Peer {
  const peer = { ...before, runs: { ...before.runs, ...runs } };
  const theirs = (greeting: HeldGreeting): boolean => !fromAnotherRun(peer, greeting);
  const { candidates, heldGreetings, game: { theirGreeting, begun }, filed } = peer;
  const kept = {
    ...peer,
    candidates: candidates.filter(theirs),
    heldGreetings: heldGreetings.filter(theirs),
  };
  if (begun || theirGreeting === null || theirs(theirGreeting)) return kept;
  const opponent = filed.length > 0 ? peer.opponent : null;
  return withGame({ ...kept, opponent }, { theirGreeting: null });
}

/** Until the opponent is known, anyone's greeting is kept and none can end the wait. */
function addCandidate(peer: Peer, greeting: HeldGreeting, tick: Tick): Peer {
  const id = greeting.identity.group_id, objection = objectionOf(peer, greeting);
  if (objection !== null) turnAway(tick, `Cannot play "${id}": ${objection}`);
  else if (clashes(peer, greeting)) turnAway(tick, roleClash(peer, greeting));
  const number = numberOf(peer, greeting);
  const isSame = (known: HeldGreeting): boolean =>
    known.identity.group_id === id && known.number === number && runOf(known) === runOf(greeting);
  const tooLate = number === peer.game.number && peer.game.received.length > 0;
  const candidates = tooLate
    ? peer.candidates
    : withGreeting(peer.candidates, { ...greeting, number }, isSame, MAX_CANDIDATES);
  const next = candidates === peer.candidates ? peer : { ...peer, candidates };
  const fits = id === peer.opponent?.group_id && objection === null;
  return fits ? fromOpponent(next, greeting, tick) : next;
}

function runOf({ sources }: HeldGreeting): string | null | undefined {
  return sources.find(({ gridlock }) => gridlock)?.session;
}

/** Settles who the opponent is, on proof: its address, its session or its records have named it. */
export function identify(peer: Peer, id: string, tick: Tick): Peer {
  const greeted = peer.candidates.some(({ identity }) => identity.group_id === id);
  const same = id === peer.opponent?.group_id;
  if (peer.opponentId !== null || (peer.game.received.length > 0 && !greeted && !same)) return peer;
  const known = { ...peer, opponentId: id };
  return { ...same ? known : switchTo(known, id, tick), candidates: [] };
}

/** The opponent's turn names it by its session, or else rules out those who call in another way. */
export function identifyBy(peer: Peer, source: MessageSource, tick: Tick): Peer {
  const alike = rankedCandidates(peer).filter(({ sources }) =>
    sources.some(({ client, gridlock, session }) =>
      client === source.client && gridlock === source.gridlock && !session === !source.session
    )
  );
  const same = alike.find(({ sources }) => sources.some((it) => it.session === source.session));
  if (same && source.session !== null) return identify(peer, same.identity.group_id, tick);
  // A client's address may change between two calls, but not whether it is Gridlock.
  const possible = peer.candidates.filter((held) =>
    held.number! > peer.game.number ||
    (alike.length > 0 ? alike.includes(held) : (runOf(held) !== undefined) === source.gridlock)
  );
  return { ...peer, candidates: possible };
}

/**
 * Before a sub-game is filed. Whoever moved in it greeted us for it first, so a lone greeter is the
 * opponent. So is the only one that gives the address that we call as its own.
 */
export function settleOpponent(peer: Peer, tick: Tick): Peer {
  const { received, reveal } = peer.game, greeters = rankedCandidates(peer);
  const there = greeters.filter(({ sources }) => sources.some((it) => it.namesOpponentUrl));
  const possible = there.length > 0 || received.length === 0 ? there : greeters;
  const [id, other] = new Set(possible.map(({ identity }) => identity.group_id));
  // Their records may name a group whose greeting never came. By the next sub-game it has.
  const denied = (groupIn(reveal) ?? id) !== id && peer.filed.length === 0;
  return id === undefined || other !== undefined || denied ? peer : identify(peer, id, tick);
}

/** The group that a reveal's step 0 names. */
export function groupIn(reveal: Reveal | null): string | null {
  const id = Object(Object(reveal?.records[0]).payload).group_id;
  return typeof id === "string" ? id : null;
}

/** Whether there is a name to write files under. In the end, a series that was played needs one. */
export function isNamed({ opponentId, plan, game, filed, phase }: Peer): boolean {
  const results = [
    ...filed.map(({ finished }) => finished.result),
    "result" in phase && phase.result,
  ];
  return opponentId !== null ||
    (nextNumber(plan, game.number) === null && results.some((result) => result !== "timeout"));
}

/** Short of proof, plays the likeliest of those who have greeted us. */
export function chooseCandidate(peer: Peer, tick: Tick): Peer {
  if (peer.reachedAt === null || peer.game.received.length > 0) return peer;
  const best = rankedCandidates(peer).at(0)?.identity.group_id;
  return best === undefined || best === peer.opponent?.group_id ? peer : switchTo(peer, best, tick);
}

/** When the handshake may end, which is later if only an unlikely candidate has greeted us. */
export function handshakeDueAt(peer: Peer): number {
  const best = rankedCandidates(peer).at(0);
  const unlikely = best !== undefined && likelihood(peer, best) <= 0;
  return unlikely ? (peer.reachedAt ?? Infinity) + SECOND_GREETING_MS : 0;
}

/** Whether something came while the opponent's address was still unreachable. */
export function cameTooEarly({ reachedAt }: Peer, at: number): boolean {
  return at < (reachedAt ?? Infinity) - UNREACHABLE_MS;
}

function rankedCandidates(peer: Peer): HeldGreeting[] {
  return peer.candidates.filter((greeting) =>
    greeting.number === peer.game.number && !clashes(peer, greeting) &&
    objectionOf(peer, greeting) === null
  ).sort((a, b) => likelihood(peer, b) - likelihood(peer, a) || a.at - b.at);
}

function likelihood(peer: Peer, { sources, at }: HeldGreeting): number {
  // Only the peer that we call gets our greeting, and an honest one does not move without it.
  const moved = peer.game.untied.some((held) =>
    !cameTooEarly(peer, held.at) && signsAgainst(peer, held).every((sign) => sign === "client") &&
    sources.some(({ session, client }) =>
      session === held.source.session && client === held.source.client
    )
  );
  // Gridlock names itself in its answer, so one that has not is elsewhere, or behind a relay.
  if (sources.some(({ gridlock }) => gridlock)) return -1;
  const named = sources.some((source) => source.namesOpponentUrl);
  return (cameTooEarly(peer, at) ? 0 : 2) + (named ? 2 : 0) + (moved ? 1 : 0);
}

function switchTo(before: Peer, id: string, tick: Tick): Peer {
  // The greetings of the wrong guess have tied its sessions, and made the opponent's client a quirk.
  const quirks = before.contact.quirks.filter((quirk) => quirk !== "client");
  const forgotten = { sessions: [], clients: [], open: null, gridlock: false, quirks };
  const peer = { ...before, contact: { ...before.contact, ...forgotten } };
  const theirs = peer.candidates.filter(({ identity }) => identity.group_id === id);
  if (peer.game.received.length > 0) {
    // The turns were the opponent's all along, and only the name was wrong.
    const [first, ...later] = theirs.toSorted((a, b) => (a.number ?? 0) - (b.number ?? 0));
    const renamed = { ...peer, opponent: first.identity, heldGreetings: later };
    return withGame(renamed, { theirGreeting: first });
  }
  const cleared = withGame(
    {
      ...peer.phase.kind === "listening" ? listening(peer, tick.now) : peer,
      opponent: null,
      heldGreetings: [],
    },
    { theirGreeting: null, reveal: null },
  );
  return theirs.filter((greeting) =>
    peer.opponentId !== null || objectionOf(peer, greeting) === null
  )
    .reduce((next, greeting) => fromOpponent(next, greeting, tick), cleared);
}
