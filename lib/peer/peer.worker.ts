/**
 * The code that faces the opponent: the loop, wired to sockets, the clock and the disk. It may
 * reach its own port and the opponent's hosts, use the team's logs folder, and nothing else.
 */
import { UserError } from "../errors.ts";
import { Courier } from "../net/courier.ts";
import { serveLeague } from "../net/league_server.ts";
import { archiveSeries, writeSeries, writeSubGame } from "../records/artifacts/mod.ts";
import { Journal } from "../records/journal.ts";
import { messageOf } from "../text.ts";
import type { Event } from "./events.ts";
import { Loop, type Ports } from "./loop.ts";
import type { Dispatch, Fixture, Order } from "./orders.ts";
import type { Stage } from "./picture.ts";
import type { Plan } from "./plan.ts";
import { resumeOrBegin } from "./resume.ts";
import { seriesOf } from "./series.ts";
import type { Outcome, Outgoing, Peer, Phase } from "./state.ts";

const HEARTBEAT_MS = 250;
/** Failures to deliver are routine while the other side starts, so only lasting ones are told. */
const QUIET_FAILURE_MS = 3000;

const STAGES: Partial<Record<Phase["kind"], Stage>> = {
  greeting: "greeting",
  thinking: "our_turn",
  listening: "their_turn",
  hesitating: "their_turn",
  auditing: "auditing",
  consensus: "consensus",
};

const main = self as unknown as Worker;
const unsent: Dispatch[] = [];
let loop: Loop;

function flush(): void {
  main.postMessage(unsent.splice(0));
}

function notice(text: string): void {
  unsent.push({ kind: "notice", text });
}

/** Whatever the loop cannot write it must not act on, so any failure in it ends the run. */
function guarded<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    const isDisk = typeof Object(error).code === "string";
    if (error instanceof UserError || isDisk) {
      const advice = `Cannot write the logs (${messageOf(error)}): free some space or fix the ` +
        "folder, then run the same command again.";
      unsent.push({ kind: "failed", message: isDisk ? advice : messageOf(error) });
      flush();
      self.close();
    }
    reportError(error);
    throw error;
  } finally {
    if (unsent.length > 0) flush();
  }
}

function play(fixture: Fixture): void {
  const { folder } = fixture;
  const courier = new Courier(fixture.callTimeoutMs);
  const serving = serveLeague({
    ...fixture,
    onUnknownHost: (name) =>
      notice(`A request for the host ${name} was turned away: list it in network.public_hosts.`),
  }, (tool, body) => guarded(() => loop.receive(tool, body)));
  const journal = folder === null || fixture.journal === "none"
    ? null
    : new Journal<Plan, Event>(folder);
  const start = journal && resumeOrBegin(journal, fixture.plan, fixture.journal === "fresh");
  let timer: ReturnType<typeof setTimeout> | undefined;
  let shown: Phase | null = null, failingSince: number | null = null;

  async function send({ to, tool, body }: Outgoing): Promise<void> {
    const url = fixture.opponentUrls[to];
    try {
      await courier.deliver(url, tool, body);
      failingSince = null;
    } catch (error) {
      failingSince ??= Date.now();
      const cause = messageOf(Object(error).cause ?? error).replace(/^.*error: | \(os .*/g, "");
      if (Date.now() - failingSince >= QUIET_FAILURE_MS) notice(`Still trying ${url} (${cause}).`);
    }
    guarded(() => loop.attempted(failingSince === null));
  }

  function conclude(peer: Peer, outcome: Outcome): void {
    const summaries = peer.filed.flatMap(({ summary }) => summary ?? []);
    const written = folder !== null && outcome.kind === "finished"
      ? writeSeries(folder, seriesOf(peer), summaries, peer.digests)
      : null;
    journal?.remove();
    const result = written && { path: written.path, artifact: written.result };
    Promise.all([courier.close(), serving.close()]).then(() =>
      guarded(() => unsent.push({ kind: "concluded", outcome, result }))
    );
  }

  const ports: Ports = {
    now: Date.now,
    nonce: () => crypto.getRandomValues(new Uint8Array(16)).toHex(),
    journal: (event) => journal?.append(event),
    send,
    archive({ gameId }): void {
      const archive = folder && archiveSeries(folder, gameId);
      if (archive) notice(`The earlier series is now in ${archive}.`);
    },
    file: (series, report) => folder === null ? null : writeSubGame(folder, series, report),
    tell: (news) => unsent.push(news),
    settled(peer, wakeAt): void {
      clearTimeout(timer);
      if (wakeAt !== null) timer = setTimeout(guarded, wakeAt - Date.now(), () => loop.wake());
      const { phase, game } = peer;
      if (phase === shown) return;
      if (shown === null) unsent.push({ kind: "started" });
      shown = phase;
      if (phase.kind === "over") return conclude(peer, phase.outcome);
      const stage = STAGES[phase.kind];
      const step = stage === "their_turn" ? game.received.length + 1 : game.sent.length + 1;
      const deadline = "deadline" in phase ? phase.deadline : null;
      if (stage !== undefined) unsent.push({ kind: "stage", stage, step, deadline });
    },
  };

  if (start?.notice) notice(start.notice);
  loop = new Loop(start?.plan ?? fixture.plan, ports, fixture.retryIntervalMs);
  loop.start(start?.past ?? []);
  setInterval(flush, HEARTBEAT_MS);
}

main.onmessage = ({ data: order }: MessageEvent<Order>): void =>
  guarded(() =>
    order.kind === "start"
      ? play(order.fixture)
      : loop.choose(order.number, order.step, order.choice)
  );
