/** Turns in both directions. Delivery is at least once and in any order; each is applied once. */
import { announcedCells, concedes, hearTurn, takeTurn } from "../../chase/mod.ts";
import { readTurn } from "../protocol/messages.ts";
import { CONCESSION_HINT } from "../protocol/payloads.ts";
import { frameOf, type Turn } from "../protocol/wire.ts";
import { notify, refuse, type Tick, type TimedEvent, turnAway } from "./events.ts";
import { cameTooEarly, identifyBy } from "./opponent.ts";
import { playsIn, roleIn } from "./plan.ts";
import {
  countStale,
  isTied,
  learnFrom,
  markStray,
  NEW_PATH,
  signsAgainst,
  trustedAt,
  UNLIKELY_HOLD_MS,
} from "./sources.ts";
import {
  type EarlyTurn,
  endSubGame,
  enqueue,
  inPlay,
  listening,
  markSeen,
  MAX_UNSOLICITED,
  type MessageSource,
  type Peer,
  thinking,
  type UntiedTurn,
  withGame,
} from "./state.ts";

/** How many steps ahead of the expected one a turn is kept for later. */
export const TURN_WINDOW = 4;
/** An enclosed SMNGRP05 thief answers `caught: false`, audits at once, and reads no more turns. */
const HESITATION_MS = 2000;

export function receiveTurn(
  peer: Peer,
  body: unknown,
  source: MessageSource | undefined,
  tick: Tick,
): Peer {
  const parsed = readTurn(body);
  if (parsed.kind === "malformed") return refuse(peer, tick, `Malformed turn: ${parsed.reason}`);
  const turn = parsed.message, { game } = peer;
  const isRepeat = ({ commit }: Turn): boolean => commit === turn.commit;
  const inHand = game.received.some(isRepeat) || game.early.some(({ turn }) => isRepeat(turn));
  if (inHand || peer.pastCommits.includes(turn.commit)) return peer;
  if (source !== undefined && (peer.opponentId === null || !isTied(peer, source))) {
    return receiveUntied(peer, turn, source, tick);
  }
  if (opensNextSubGame(peer, turn)) return withGame(peer, { early: [{ turn, source }] });
  if (turn.sender === game.role || (!inPlay(peer) && peer.phase.kind !== "greeting")) return peer;

  const expected = game.received.length + 1;
  if (turn.step >= expected + TURN_WINDOW || game.early.length >= 2 * TURN_WINDOW) {
    return refuse(peer, tick, `Step ${turn.step} is too far ahead: the next is step ${expected}`);
  }
  return withGame(peer, { early: [...game.early, { turn, source }] });
}

/** Turns alternate, so only one step at a time can be the opponent's. Any other marks a stray. */
function receiveUntied(heard: Peer, turn: Turn, source: MessageSource, tick: Tick): Peer {
  const { game, contact, heldGreetings, candidates } = heard, next = opensNextSubGame(heard, turn);
  const greeted = next
    ? heldGreetings.length > 0
    : game.theirGreeting !== null || candidates.length > 0;
  const held = { turn, source, at: tick.now, ungreeted: !greeted },
    before = countStale(heard, held);
  const known = game.untied.some((held) => held.turn.commit === turn.commit);
  if (known || contact.strays.includes(turn.commit)) return before;
  const playable = isAwaited(before, turn) && trustedAt(before, held) === tick.now;
  if (game.unsolicited >= MAX_UNSOLICITED && !playable) {
    return refuse(before, tick, `A sub-game takes at most ${MAX_UNSOLICITED} turns from others`);
  }
  const peer = withGame(before, { unsolicited: game.unsolicited + (playable ? 0 : 1) });
  if (!next && !isAwaited(peer, turn)) {
    turnAway(
      tick,
      "A turn that does not fit this game was ignored. Another peer may be calling us",
    );
    return markStray(peer, [turn.commit]);
  }
  return withGame(peer, { untied: [...game.untied, held].slice(-2 * TURN_WINDOW) });
}

function isAwaited({ phase, game }: Peer, turn: Turn): boolean {
  const { length } = game.received;
  if (turn.sender === game.role) return false;
  if (phase.kind === "greeting") return turn.step === 1 && turn.sender === "thief";
  if (concedes(turn) && turn.step === length) return inPlay({ phase });
  return phase.kind === "listening" && turn.step === length + 1;
}

/** The untied turn that is trusted soonest, and when. */
export function nextUntied(peer: Peer): { readonly held: UntiedTurn; readonly at: number } | null {
  if (peer.game.untied.length === 0 || !inPlay(peer)) return null;
  const { deadline } = peer.phase as { deadline: number };
  const waiting = peer.game.untied
    .filter(({ at }) => peer.opponentId !== null || !cameTooEarly(peer, at))
    .map((held) => ({ held, at: trustedAt(peer, held) }))
    // A hold never runs into a timeout.
    .map(({ held, at }) => ({ held, at: at < Infinity ? Math.min(at, deadline - 1) : at }))
    .sort((a, b) => a.at - b.at);
  // Having waited longer does not make an old turn likelier than one that was made just now.
  const fresh = waiting.find(({ held, at }) =>
    at < Infinity && (at === held.at || !signsAgainst(peer, held).includes("stale"))
  );
  return fresh ?? waiting.at(0) ?? null;
}

/**
 * A thief that takes a repeat of our last greeting for the next one moves while we still audit.
 * After a sub-game that was played out, a new first step can be nothing else.
 */
export function opensNextSubGame({ phase, plan, game }: Peer, turn: Turn): boolean {
  const playedOut = "result" in phase && ["capture", "survival"].includes(phase.result);
  return playedOut && turn.step === 1 && turn.sender === "thief" && !concedes(turn) &&
    playsIn(plan, game.number + 1) && roleIn(plan, game.number + 1) === "police";
}

/** Applies the earliest waiting turn if its time has come. */
export function applyWaitingTurn(peer: Peer, tick: Tick): Peer {
  const { early, received } = peer.game, listens = peer.phase.kind === "listening";
  const due = early.find(({ turn }) => turn.step <= received.length) ??
    early.find(({ turn }) => turn.step === received.length + 1 && listens);
  if (due !== undefined) {
    const rest = withGame(peer, { early: early.filter((waiting) => waiting !== due) });
    if (isStraggler(peer, due.turn)) return markSeen(rest, [due.turn.commit]);
    return (due.turn.step > received.length ? apply : receiveAgain)(rest, due, tick);
  }
  const untied = nextUntied(peer);
  if (untied === null || untied.at > tick.now) return peer;
  const { held } = untied, { presumed, doubted } = peer.game;
  if (isTied(peer, held.source) && trustedAt(peer, held) === held.at) {
    return apply(peer, held, tick);
  }
  const marked = withGame(peer, {
    presumed: [...presumed, held.turn.commit],
    doubted: doubted || trustedAt(peer, held) - held.at >= UNLIKELY_HOLD_MS,
  });
  return apply(marked, held, tick);
}

/** A turn that was on its way when an earlier sub-game timed out is older than this one's first. */
function isStraggler({ filed, game: { received } }: Peer, { timestamp }: Turn): boolean {
  return received.length > 0 && Date.parse(timestamp) < Date.parse(received[0].timestamp) &&
    filed.some(({ finished }) => finished.result === "timeout");
}

/** A second commit for a step that was applied. */
function receiveAgain(peer: Peer, again: EarlyTurn, tick: Tick): Peer {
  const { received, presumed } = peer.game, { turn } = again;
  // Some thieves concede under their previous step's number.
  if (concedes(turn) && turn.step === received.length) return apply(peer, again, tick);
  // One of the two may be a stranger's, so they prove nothing.
  if (presumed.length > 0) return markStray(peer, [turn.commit]);
  return endSubGame(withGame(peer, { received: [...received, turn] }), "technical_loss");
}

function apply(heard: Peer, { turn, source }: EarlyTurn, tick: Tick): Peer {
  const others = heard.game.untied.map((held) => held.turn.commit)
    .filter((commit) => commit !== turn.commit);
  const known = source && !heard.game.doubted ? identifyBy(heard, source, tick) : heard;
  const before = markStray(learnFrom(known, turn, source, tick.now), others);
  const { rules, game } = before, own = hearTurn(rules, game.own, turn);
  const peer = withGame({
    ...before,
    // Their answer shows that our turn arrived, and some peers would apply a second copy.
    outbox: [],
    behind: false,
    silences: 0,
  }, { received: [...game.received, turn], own, untied: [] });
  const cells = announcedCells(rules, game.own.board, turn);
  const signal = { scent: frameOf(rules.size, turn.smell_grid), hint: turn.hint, ...cells };
  tick.news.push({ kind: "heard", step: turn.step, signal, concession: concedes(turn) });
  if (turn.sender === "thief") return afterThief(peer, turn, tick);
  return own.response?.caught
    ? { ...peer, phase: { kind: "conceding" } }
    : thinking(peer, tick.now);
}

function afterThief(peer: Peer, turn: Turn, tick: Tick): Peer {
  if (concedes(turn)) return endSubGame(peer, "capture");
  const last = turn.step >= peer.rules.maxSteps;
  if (turn.win_claim?.type === "survival") {
    return endSubGame(peer, last ? "survival" : "technical_loss");
  }
  if (turn.hint.trim() !== CONCESSION_HINT) return playOn(peer, tick);
  // After the last step the result itself hangs on their audit.
  const wait = last ? peer.plan.timeouts.audit : HESITATION_MS;
  return { ...peer, phase: { kind: "hesitating", deadline: tick.now + wait } };
}

/** The police's answer to a turn that conceded nothing. */
export function playOn(peer: Peer, tick: Tick): Peer {
  const survived = peer.game.received.length >= peer.rules.maxSteps;
  return survived ? endSubGame(peer, "survival") : thinking(peer, tick.now);
}

/** Why no turn came, where what did come points at a known misunderstanding. */
export function silenceCauses({ game }: Peer): string[] {
  const { begun, role, received, early, untied } = game, expected = received.length + 1;
  if (!begun) return [];
  if (untied.length > 0) {
    return [
      `A step ${expected} came that looked like another peer's, and was not played. ` +
      `If it was theirs, ask them to check their clock. ${NEW_PATH}`,
    ];
  }
  if (early.length > 0) {
    return [
      `Their step ${early[0].turn.step} came, but never step ${expected}. ` +
      "If their peer keeps one count for both sides, ask them to count only their own steps.",
    ];
  }
  return role === "police" && expected === 1
    ? ["Their thief never moved. If their peer waits for the police, the thief must move first."]
    : [];
}

export function applyOwnTurn(
  before: Peer,
  event: TimedEvent & { kind: "moved" },
  tick: Tick,
): Peer {
  const { rules, game } = before, { action, record, turn, tokens } = event;
  const peer = withGame(enqueue(before, `turn ${turn.step}`, "receive_turn", turn), {
    opening: event.opening ?? game.opening,
    own: takeTurn(rules, game.own, action).own,
    records: [...game.records, record],
    sent: [...game.sent, turn],
    tokens: game.tokens + tokens,
    remarks: [...game.remarks, ...event.remarks],
  });
  const { step, hint, intent } = record.payload;
  tick.news.push({ kind: "played", step, action, hint, intent, tokens });
  for (const text of event.remarks) notify(tick, text);
  if (concedes(turn)) return endSubGame(peer, "capture");
  return turn.win_claim === null ? listening(peer, tick.now) : endSubGame(peer, "survival");
}
