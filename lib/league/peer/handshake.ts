/** The exchange of greetings that opens each sub-game. */
import { type Declared, type Greeting, objectionTo } from "../protocol/greeting.ts";
import { gameUidOf, labelledUidOf } from "../protocol/seal.ts";
import { notify, refuse, type Tick, turnAway } from "./events.ts";
import { playsIn, roleIn } from "./plan.ts";
import { isTied, markStray, tie } from "./sources.ts";
import {
  enqueue,
  type HeldGreeting,
  inPlay,
  listening,
  markSeen,
  openSubGame,
  type Peer,
  withGame,
} from "./state.ts";

/** How often our greeting is repeated until theirs arrives. */
const REMINDER_MS = 3000;
/** Longer than a move may take, and shorter than any peer waits for a greeting. */
const SILENCE_MS = 45_000;
/** A greeting acknowledged longer ago than this may have died with the process that took it. */
const RESTART_MS = 250;
/** A new greeting this long after the handshake asks for the sub-game again. */
const REPLAY_AFTER_MS = 10_000;
const MAX_REPLAYS = 6;
const MAX_HELD_GREETINGS = 8;

/** The locks, and the uid once we know whom we play. */
export function declaredTo({ plan, gameUid }: Peer, opponentId: string | null): Declared {
  const uid = gameUid ??
    (opponentId === null ? null : gameUidOf(plan.terms, plan.identity.group_id, opponentId));
  return uid === null ? plan.locks : { ...plan.locks, game_uid: uid };
}

/** moamteam queues a second copy, and gives up the series when it reads it in the next sub-game. */
export function enqueueGreeting(peer: Peer, { now }: Tick): Peer {
  const { ourGreeting, greetedAt, repeatAt } = peer.game;
  const ifLost = greetedAt !== null && now < (repeatAt ?? Infinity) && !peer.contact.gridlock;
  return enqueue(peer, "greeting", "negotiate", ourGreeting, ifLost);
}

/** Our greeting has arrived. A peer that says who it is in its answer expects to be asked again. */
export function afterGreeting(peer: Peer, answered: boolean, { now }: Tick): Peer {
  return withGame(peer, { repeatAt: answered && peer.game.theirGreeting === null ? now : null });
}

/** A dying process can acknowledge a greeting and lose it, so ours is repeated until theirs comes. */
export function reminderAt({ phase, game, outbox }: Peer): number {
  if (outbox.length > 0 || game.greetedAt === null) return Infinity;
  if (phase.kind === "greeting") return game.greetedAt + REMINDER_MS;
  const silent = phase.kind === "listening" && game.received.length + game.untied.length === 0;
  return silent ? game.repeatAt ?? Infinity : Infinity;
}

export function fromOpponent(before: Peer, greeting: HeldGreeting, tick: Tick): Peer {
  const { plan, game, phase } = before, id = greeting.identity.group_id;
  const objection = objectionOf(before, greeting);
  if (objection !== null) {
    if (before.opponent !== null || phase.kind !== "greeting") {
      return refuse(before, tick, `Cannot accept a greeting: ${objection}`);
    }
    const deadline = tick.now + plan.timeouts.grace;
    const peer = mayBeLost(before, tick) ? enqueueGreeting(before, tick) : before;
    return { ...peer, phase: { kind: "refusing", reason: objection, deadline } };
  }
  if (phase.kind === "refusing" || isStraggler(before, greeting)) return before;

  const peer = withAgreedUid(before, greeting), number = numberOf(peer, greeting);
  if (clashes(peer, greeting)) {
    turnAway(tick, roleClash(peer, greeting));
    return before;
  }
  if (startsAfresh(peer, greeting, number)) {
    notify(tick, `"${id}" has begun a new series, so this one ends.`);
    return { ...peer, abandoned: true };
  }
  if (number === replayable(peer) && !greeting.sources.some(({ gridlock }) => gridlock)) {
    // A first greeting is only late, and its sender may be about to follow us to the next sub-game.
    if (peer.ungreeted) return markSeen({ ...peer, ungreeted: false }, [greeting.nonce]);
    notify(tick, `"${id}" asks again for sub-game ${number}, in which it made no move.`);
    const rewound = { ...peer, filed: peer.filed.slice(0, -1), replays: peer.replays + 1 };
    return accept(openSubGame({ ...rewound, unplayed: false }, number, tick), greeting, tick);
  }
  if (number < game.number || !playsIn(plan, number)) {
    // COSMOS77 answers with its last greeting until it has made the next.
    if (number < game.number && greeting.sources.length === 0) return before;
    const ours = plan.only === null ? "" : `, and this process plays only the ${plan.only}`;
    const where = `we are in sub-game ${game.number} of ${plan.games}${ours}`;
    turnAway(tick, `"${id}" greets us for sub-game ${number}, but ${where}`);
    return before;
  }
  if (number === game.number) return accept(peer, greeting, tick);
  const heldGreetings = withGreeting(
    peer.heldGreetings,
    { ...greeting, number },
    (held) => held.number === number,
    MAX_HELD_GREETINGS,
  );
  return heldGreetings === peer.heldGreetings
    ? peer
    : meet({ ...peer, heldGreetings }, greeting, tick);
}

export function objectionOf(peer: Peer, greeting: Greeting): string | null {
  const { terms, identity, gameJson } = peer.plan, id = greeting.identity.group_id;
  return id === identity.group_id
    ? `the opponent has our own group id, "${id}". Give one side another with --group`
    : objectionTo(greeting, terms, declaredTo(withAgreedUid(peer, greeting), id), gameJson);
}

/** Some teams derive the uid from an agreed `series_id`, and then so do we. */
function withAgreedUid(peer: Peer, { declared: { game_uid: gameUid } }: Greeting): Peer {
  const { plan: { terms, gameId }, game: { ourGreeting } } = peer;
  const agreed = peer.gameUid === null && gameId !== null && peer.filed.length === 0;
  if (!agreed || gameUid !== labelledUidOf(terms, gameId)) return peer;
  if (ourGreeting === null) return { ...peer, gameUid };
  const changed = { ourGreeting: { ...ourGreeting, game_uid: gameUid } };
  // Under a new id, as the first one may be on its way.
  const next = withGame({ ...peer, gameUid, outbox: [] }, changed);
  return enqueue(next, "greeting with uid", "negotiate", changed.ourGreeting);
}

export function clashes(peer: Peer, greeting: Greeting): boolean {
  return greeting.role === roleIn(peer.plan, numberOf(peer, greeting));
}

export function roleClash(peer: Peer, greeting: Greeting): string {
  return `"${greeting.identity.group_id}" also wants to be the ${greeting.role} in sub-game ` +
    `${numberOf(peer, greeting)}. One side must start with the other --role`;
}

/** The number outranks the nonce, since nothing obliges a peer to sign each greeting afresh. */
function isStraggler({ pastCommits, game, phase }: Peer, { nonce, number }: Greeting): boolean {
  return pastCommits.includes(nonce) && ((number ?? 0) < game.number || phase.kind === "consensus");
}

/** Some peers do not number their greetings. A new one after this sub-game began is the next's. */
export function numberOf(peer: Peer, { number, nonce, role }: Greeting): number {
  const { game } = peer;
  if (number !== null) return number;
  if (role === game.role || peer.phase.kind === "consensus") {
    const again = replayable(peer);
    if (again !== null) return again;
  }
  const underway = game.received.length > 0 || (game.begun && !inPlay(peer));
  return underway && nonce !== game.theirGreeting?.nonce ? game.number + 1 : game.number;
}

/** uoh-sqak does not count a sub-game that timed out unplayed, and greets for it again. */
function replayable({ unplayed, replays, abandoned, filed, game, phase }: Peer): number | null {
  const between = phase.kind === "consensus" || (!game.begun && game.theirGreeting === null);
  const allowed = unplayed && between && !abandoned && replays < MAX_REPLAYS;
  return allowed ? filed.at(-1)!.finished.number : null;
}

function startsAfresh(peer: Peer, greeting: Greeting, number: number): boolean {
  return peer.behind && number === 1 && greeting.nonce !== peer.firstNonce &&
    (peer.game.number > 1 || peer.game.received.length > 0);
}

/** `list` with `greeting` in place of the one that it repeats or replaces. */
export function withGreeting(
  list: readonly HeldGreeting[],
  greeting: HeldGreeting,
  isSame: (known: HeldGreeting) => boolean,
  limit: number,
): readonly HeldGreeting[] {
  const known = list.find(isSame), repeat = known?.nonce === greeting.nonce;
  const sessions = known?.sources.map(({ session }) => session) ?? [];
  if (repeat && greeting.sources.every(({ session }) => sessions.includes(session))) return list;
  const sources = [...repeat ? known.sources : [], ...greeting.sources].slice(-4);
  const others = list.filter((held) => held !== known);
  return [...others, { ...greeting, sources, at: known?.at ?? greeting.at }]
    .slice(-limit);
}

function mayBeLost({ game: { greetedAt } }: Peer, { now }: Tick): boolean {
  return greetedAt !== null && now - greetedAt > RESTART_MS;
}

/** A greeting that comes well after ours may be from a peer that lost ours, and more so a second. */
function answerGreeting(peer: Peer, tick: Tick): Peer {
  const { theirGreeting, repeatAt } = peer.game;
  // Gridlock loses nothing that it has acknowledged, and finds our greeting in our answer too.
  if (!mayBeLost(peer, tick) || peer.contact.gridlock) {
    return theirGreeting === null ? withGame(peer, { repeatAt: null }) : peer;
  }
  const due = theirGreeting === null
    ? tick.now + SILENCE_MS
    : Math.min(repeatAt ?? Infinity, tick.now + REMINDER_MS);
  return enqueueGreeting(withGame(peer, { repeatAt: due }), tick);
}

/** Takes the opponent's greeting for the sub-game in hand. */
export function accept(before: Peer, greeting: HeldGreeting, tick: Tick): Peer {
  const { game, phase } = before, repeat = greeting.nonce === game.theirGreeting?.nonce;
  const waiting = ["standby", "opening", "greeting"].includes(phase.kind) || inPlay(before);
  const tied = greeting.sources.reduce((peer, source) => tie(peer, source, tick.now), before);
  if (!waiting || game.received.length > 0) return repeat ? tied : before;
  const peer = answerGreeting(tied, tick);
  if (repeat) return peer;
  const cleared = game.theirGreeting === null ? withoutEarlierTurns(peer, greeting, tick) : peer;
  const greeted = withGame(cleared, { theirGreeting: greeting });
  return meet(asksAgain(before, tick) ? beginAgain(greeted, tick) : greeted, greeting, tick);
}

/** Whoever sends a greeting sends it before its first turn, so one that came earlier is suspect. */
function withoutEarlierTurns(peer: Peer, greeting: HeldGreeting, { now }: Tick): Peer {
  // After a timeout, such a turn was meant for the last sub-game.
  const afterTimeout = peer.filed.at(-1)?.finished.result === "timeout", { game } = peer;
  // A greeting in an answer may be overtaken by the first turn.
  const answered = greeting.sources.length === 0;
  // Under a guess, the turn may follow another candidate's greeting.
  const others = peer.opponentId === null ? peer.candidates : [];
  const greetedAt = Math.min(greeting.at, ...others.map(({ at }) => at));
  const untied = game.untied.map((held) =>
    held.at < greetedAt ? { ...held, ungreeted: true, at: answered ? now : held.at } : held
  );
  const strays = untied.filter(({ ungreeted, source }) =>
    ungreeted && !answered && (afterTimeout || !isTied(peer, source))
  );
  const seen = afterTimeout ? markSeen(peer, game.early.map(({ turn }) => turn.commit)) : peer;
  return withGame(markStray(seen, strays.map(({ turn }) => turn.commit)), {
    early: afterTimeout ? [] : game.early,
    untied: untied.filter((held) => !strays.includes(held)),
  });
}

function asksAgain({ phase, game, replays }: Peer, { now }: Tick): boolean {
  return phase.kind === "listening" && game.theirGreeting !== null && replays < MAX_REPLAYS &&
    now - game.startedAt > REPLAY_AFTER_MS;
}

/** They have started the sub-game afresh, so they get our first turn again and a new deadline. */
function beginAgain(peer: Peer, tick: Tick): Peer {
  const [turn] = peer.game.sent;
  const again = withGame({ ...peer, replays: peer.replays + 1 }, { startedAt: tick.now });
  return listening(turn ? enqueue(again, "turn 1", "receive_turn", turn) : again, tick.now);
}

function meet(peer: Peer, { identity, nonce, declared }: Greeting, tick: Tick): Peer {
  const id = identity.group_id;
  const uidUnknown = peer.plan.opponentId === null && peer.gameUid === null;
  if (peer.opponent === null && declared.game_uid && uidUnknown && !peer.contact.gridlock) {
    notify(
      tick,
      `"${id}" may refuse our first greeting, which could not carry a game_uid. ` +
        `If it goes quiet, set league.opponent_id = "${id}" in game.toml and run with --fresh.`,
    );
  }
  const firstNonce = peer.game.number === 1 && peer.game.theirGreeting?.nonce === nonce
    ? nonce
    : peer.firstNonce;
  return { ...peer, opponent: peer.opponent ?? identity, firstNonce, silences: 0 };
}
