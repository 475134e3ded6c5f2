/** From one sub-game to the next, and the end of the series. */
import type { Series } from "../artifacts/mod.ts";
import { gameIdOf, gameUidOf } from "../protocol/seal.ts";
import { aggregateOf, type DigestKind, digestsOf, settledRow } from "../protocol/settlement.ts";
import { bareIdentity } from "../protocol/wire.ts";
import { type Tick, type TimedEvent, turnAway } from "./events.ts";
import { accept } from "./handshake.ts";
import { isNamed } from "./opponent.ts";
import { nextNumber } from "./plan.ts";
import { isTied, markStray } from "./sources.ts";
import {
  type EarlyTurn,
  enqueue,
  finishSeries,
  markSeen,
  type MessageSource,
  openSubGame,
  type Peer,
  shortenDeadline,
  withGame,
} from "./state.ts";
import { opensNextSubGame } from "./turns.ts";

const UNTIED_DIGESTS_KEPT = 8;

export function seriesOf(peer: Peer): Series {
  const { identity: ours, terms, gameId, ...plan } = peer.plan;
  const theirs = peer.opponent ?? bareIdentity(peer.opponentId ?? "unknown-opponent");
  const { scoring, gameJson, tokenBudget, counted, beliefLock } = plan, { agreement } = peer;
  const firstMeeting = plan.firstMeeting && !plan.met.includes(theirs.group_id);
  return {
    gameId: gameId ?? gameIdOf(ours.group_id, theirs.group_id),
    gameUid: peer.gameUid ?? gameUidOf(terms, ours.group_id, theirs.group_id),
    terms,
    scoring,
    gameJson,
    tokenBudget,
    ours,
    theirs,
    counted,
    firstMeeting,
    agreement,
    beliefLock,
  };
}

export function afterFiling(before: Peer, event: TimedEvent & { kind: "filed" }, tick: Tick): Peer {
  const { plan, game, phase } = before, { finished, summary, earlier, theirPath } = event;
  tick.news.push({ kind: "filed", finished, theirPath });
  const opensNext = ({ turn }: EarlyTurn): boolean => opensNextSubGame(before, turn);
  const left = (waiting: readonly EarlyTurn[]): string[] =>
    waiting.flatMap((one) => opensNext(one) ? [] : one.turn.commit);
  const seen = [...game.received.map(({ commit }) => commit), ...left(game.early)];
  if (game.theirGreeting !== null) seen.push(game.theirGreeting.nonce);
  const named = isNamed(before), played = "result" in phase ? phase.result : finished.result;
  const filed = earlier?.map((summary, at) => ({ finished: before.filed[at].finished, summary }));
  const unwritten = named ? undefined : { game, played, at: tick.now };
  const peer: Peer = {
    ...markStray(markSeen(before, seen), left(game.untied)),
    filed: [...filed ?? before.filed, { finished, summary, unwritten }],
    archived: named,
    candidates: before.candidates.filter(({ number }) => number! > game.number),
    unplayed: finished.result === "timeout" && game.received.length === 0,
    ungreeted: game.theirGreeting === null,
    outbox: [],
  };
  const number = nextNumber(plan, game.number);
  if (number === null && named) return closeSeries(peer, tick);
  if (number === null) {
    return finishSeries({ ...peer, opponent: null }, {
      kind: "absent",
      greetedBy: peer.opponent?.group_id,
    });
  }

  const heldGreetings = peer.heldGreetings.filter((held) => held.number! > number);
  const greeting = peer.heldGreetings.find((held) => held.number === number);
  const opened = openSubGame({ ...peer, heldGreetings }, number, tick);
  return withGame(greeting ? accept(opened, greeting, tick) : opened, {
    early: game.early.filter(opensNext),
    untied: game.untied.filter(opensNext),
  });
}

/** A digest crashes peers that do not expect one, so ours goes only by agreement or in reply. */
function closeSeries(peer: Peer, { now }: Tick): Peer {
  const { plan, game, digests, untiedDigests, contact } = peer, { timeouts } = plan;
  const waitFor = (ms: number): Peer => (
    { ...peer, phase: { kind: "consensus", deadline: now + ms } }
  );
  if (peer.abandoned || game.number < plan.games) return finishSeries(peer);
  if ((plan.consensus ?? digests.received) !== null) return waitFor(timeouts.consensus);
  // A peer that sends a digest confirms nothing without an answer.
  const digestLikely = untiedDigests.length > 0 || game.digestLikely;
  const replayLikely = peer.unplayed && game.begun && !contact.gridlock;
  return digestLikely || replayLikely ? waitFor(timeouts.grace) : finishSeries(peer);
}

export function receiveDigest(
  peer: Peer,
  digest: string,
  source: MessageSource | undefined,
  tick: Tick,
): Peer {
  const { digests, untiedDigests } = peer;
  if (peer.game.number !== peer.plan.games || digests.received !== null) return peer;
  if (peer.opponentId !== null && isTied(peer, source)) {
    return { ...peer, digests: { ...digests, received: digest } };
  }
  if (untiedDigests.includes(digest) || untiedDigests.length >= UNTIED_DIGESTS_KEPT) return peer;
  if (peer.phase.kind === "consensus" && !isOurs(peer, digest)) {
    turnAway(
      tick,
      `A digest came that differs from ours, and may be another peer's: ${digest}. ` +
        "If it is theirs, check that game.series_id is the name that they give the series",
    );
  }
  return { ...peer, untiedDigests: [...untiedDigests, digest] };
}

export function exchangeDigests(peer: Peer, { now }: Tick): Peer {
  const { plan, digests: { sent, received } } = peer;
  if (peer.filed.length + peer.otherHalf.length < plan.games) return peer;
  const proven = received ?? peer.untiedDigests.find((digest) => isOurs(peer, digest)) ?? null;
  if (proven !== received) return { ...peer, digests: { sent, received: proven } };
  if (sent === null) return (plan.consensus ?? received) === null ? peer : offerDigest(peer, now);
  if (received === null) return peer;
  return peer.outbox.length === 0 ? finishSeries(peer) : shortenDeadline(peer, now);
}

function offerDigest(peer: Peer, now: number): Peer {
  const { plan, digests: { received } } = peer, ours = ourDigests(peer);
  const sent = received !== null && isOurs(peer, received)
    ? received.toLowerCase()
    : ours[plan.consensus ?? "series_digest"];
  const body = {
    sender: peer.game.role,
    records: [],
    result_claim: "series_consensus",
    consensus_sha: sent,
  };
  // uoh-ay26 signs its report with the digest that it offers. SMNGRP05 and Gridlock, which add no
  // key to an audit, offer the series digest and sign with the other.
  const theirs = plan.consensus === null && peer.game.digestLikely && sent === ours.series_digest;
  return {
    ...enqueue(peer, "consensus", "submit_audit", body),
    digests: { sent, received },
    agreement: plan.agreement ?? (theirs ? "series_digest" : "settlement_hash"),
    // A digest that has been sent settles the last sub-game.
    unplayed: false,
    phase: { kind: "consensus", deadline: now + plan.timeouts.consensus },
  };
}

function isOurs(peer: Peer, digest: string): boolean {
  return Object.values(ourDigests(peer)).includes(digest.toLowerCase());
}

function ourDigests(peer: Peer): Record<DigestKind, string> {
  const { gameId, gameUid, scoring, ours, theirs } = seriesOf(peer);
  const groups = { ours: ours.group_id, theirs: theirs.group_id };
  const rows = [...peer.filed.map(({ finished }) => finished), ...peer.otherHalf]
    .sort((a, b) => a.number - b.number).map((game) => settledRow(scoring, groups, game));
  return digestsOf(gameId, gameUid, aggregateOf(scoring, groups, rows), rows);
}
