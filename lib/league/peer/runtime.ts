/** The code that faces the opponent: the loop, wired to sockets, the clock and the disk. */
import { atMost } from "../../platform/deadline.ts";
import { UserError } from "../../platform/errors.ts";
import type { WriteOptions } from "../../platform/files.ts";
import { causeOf } from "../../platform/network.ts";
import { messageOf, systemCause } from "../../platform/text.ts";
import { archiveSeries, type ResultArtifact, writeSeries, writeSubGame } from "../artifacts/mod.ts";
import type { LeagueTool } from "../protocol/wire.ts";
import type { ChosenTurn } from "./compose.ts";
import type { Failure, Update } from "./events.ts";
import { readProgress, writeHalf, writeProgress } from "./halves.ts";
import { Journal } from "./journal.ts";
import { EventOutOfOrder, Loop, type Ports, type SendResult } from "./loop.ts";
import { PHASES } from "./machine.ts";
import { otherProgressPath, type PeerConfig } from "./plan.ts";
import { seriesOf } from "./series.ts";
import { declaredPaths, serveLeague } from "./server.ts";
import { OpponentClient, RefusedCall, Unreachable } from "./session.ts";
import type { MessageSource, Outgoing, Peer, SeriesOutcome } from "./state.ts";
import { createTracer, secretHider } from "./trace.ts";

const HEARTBEAT_MS = 250;
/** A longer gap between two heartbeats is a pause of the process or a change of the clock. */
const JUMP_MS = 2000;
/** Failures to deliver are routine while the other side starts, so only lasting ones are told. */
const QUIET_FAILURE_MS = 3000;
/** sharNamr closes its session 12 s after the last audit, and fails the game if we are gone. */
const LINGER_MS = 15_000;

export interface Conclusion {
  readonly outcome: SeriesOutcome;
  /** The result artifact, if the whole series was played to its end and files are kept. */
  readonly result: { readonly path: string; readonly artifact: ResultArtifact } | null;
}

export interface Runtime {
  play(config: PeerConfig): Promise<Conclusion>;
  /** Answers the stage `our_turn`. */
  move(number: number, step: number, choice: ChosenTurn): void;
}

/** Hears the updates of one round of work together. An empty list is a heartbeat. */
export type RuntimeListener = (updates: readonly Update[]) => void;

export function createRuntime(listener: RuntimeListener): Runtime {
  let running: RunningPeer | undefined;
  return {
    async play(config): Promise<Conclusion> {
      const heartbeat = setInterval(() => running?.beat(), HEARTBEAT_MS);
      try {
        running = new RunningPeer(config, listener);
        return await running.concluded.promise;
      } catch (error) {
        throw explained(error);
      } finally {
        clearInterval(heartbeat);
      }
    },
    move: (...move) => running?.round((loop) => loop.choose(...move)),
  };
}

class RunningPeer {
  readonly concluded = Promise.withResolvers<Conclusion>();
  readonly #opponentLeft = Promise.withResolvers<void>();
  readonly #updates: Update[] = [];
  readonly #client: OpponentClient;
  readonly #server: { close(): Promise<void> };
  readonly #journal: Journal | null;
  readonly #loop: Loop;
  /** Users paste notices to the other team, and to anyone who might help. */
  readonly #hide: (text: string) => string;
  readonly #startedAt: number;
  #clocks = { wall: Date.now(), steady: performance.now() };
  #timer: ReturnType<typeof setTimeout> | undefined;
  #shown: Peer | null = null;
  #failingSince: number | null = null;
  #troubled = false;
  #failed = false;

  constructor(private readonly config: PeerConfig, private readonly listener: RuntimeListener) {
    const { folder, opponentUrls, plan: { identity } } = config;
    const addresses = [...Object.values(opponentUrls), ...Object.values(identity.mcp_servers)];
    this.#hide = secretHider(addresses);
    const trace = config.trace
      ? createTracer(addresses, (line) => listener([{ kind: "trace", line }]))
      : undefined;
    this.#server = serveLeague(
      {
        ...config,
        trace,
        paths: declaredPaths(identity),
        onRefusal: (text) => listener([{ kind: "notice", text: this.#hide(text), refusal: true }]),
        onClosed: (session) => this.round((loop) => loop.sessionClosed(session)),
      },
      (tool, body, source) => this.#receive(tool, body, source),
    );
    this.#journal = folder === null || config.journal === "none" ? null : new Journal(folder);
    const { plan = config.plan, past = [], notice = null } =
      this.#journal?.resumeOrBegin(config.plan, config.journal === "fresh") ?? {};
    this.#client = new OpponentClient(config.callTimeoutMs, { runId: plan.runId, trace });
    this.#loop = new Loop(plan, this.#ports(), config.retryIntervalMs);
    this.#startedAt = past.at(0)?.at ?? Date.now();
    if (notice !== null) this.#notice(notice);
    this.#clocks = { wall: Date.now(), steady: performance.now() };
    this.round((loop) => loop.start(past));
  }

  /** What the loop cannot write it must not act on, so after one failure no more work is done. */
  round<T>(work: (loop: Loop) => T): T | undefined {
    if (this.#failed) return undefined;
    try {
      this.#checkClocks();
      return work(this.#loop);
    } catch (error) {
      this.#failed = true;
      this.concluded.reject(
        error instanceof EventOutOfOrder ? this.#journal!.outOfOrder(error.index) : error,
      );
    } finally {
      if (this.#updates.length > 0) this.listener(this.#updates.splice(0));
    }
  }

  beat(): void {
    const { folder, plan: { only } } = this.config;
    this.listener([]);
    this.round((loop) => {
      if (only !== null && this.#shown?.phase.kind !== "over") {
        loop.hearOtherHalf(readProgress(otherProgressPath(folder!, only), this.#startedAt));
      }
      loop.wake();
    });
  }

  /** The main thread hears of a turn before the flush, and thinks while the disk works. */
  #receive(tool: LeagueTool, body: unknown, source: MessageSource): string | object {
    const answer = this.round((loop) =>
      loop.receive(tool, body, source) ?? (tool === "negotiate" ? loop.replyTo(body, source) : {})
    );
    const flushed = this.round(() => (this.#journal?.flush(), answer));
    return flushed ?? "This peer is stopping: send it again";
  }

  /** Runs before any timer's work, so that no deadline passes in time that we did not see. */
  #checkClocks(): void {
    const last = this.#clocks, now = { wall: Date.now(), steady: performance.now() };
    this.#clocks = now;
    if (Math.abs(now.wall - last.wall) < JUMP_MS || this.#shown === null) return;
    this.#loop.interrupted(last.wall, now.steady - last.steady);
  }

  /** A series without a journal would not outlast a power cut anyway. */
  get #writing(): WriteOptions {
    return { durable: this.#journal !== null };
  }

  #ports(): Ports {
    const { folder } = this.config;
    return {
      now: Date.now,
      nonce: () => crypto.getRandomValues(new Uint8Array(16)).toHex(),
      journal: (event) => this.#journal?.append(event),
      send: (message) => {
        this.#journal?.flush();
        this.#send(message);
      },
      archive: ({ gameId }) => {
        this.#journal?.flush();
        const archive = folder && archiveSeries(folder, gameId);
        if (archive) this.#notice(`The earlier series is now in ${archive}.`);
      },
      file: (series, report) => {
        this.#journal?.flush();
        return folder === null ? null : writeSubGame(folder, series, report, this.#writing);
      },
      tell: (news) => void this.#updates.push(news),
      settled: (peer, wakeAt) => this.#settled(peer, wakeAt),
    };
  }

  #notice(text: string): void {
    this.#updates.push({ kind: "notice", text });
  }

  #trouble(text: string | null, failure?: Failure): void {
    if (text !== null || this.#troubled) this.#updates.push({ kind: "trouble", text, failure });
    this.#troubled = text !== null;
  }

  async #send({ to, tool, body, ifLost }: Outgoing): Promise<void> {
    const url = this.config.opponentUrls[to];
    let attempt: SendResult;
    try {
      attempt = ifLost && await this.#client.mayHoldGreeting()
        ? { kind: "withheld" }
        : { kind: "delivered", reply: await this.#client.deliver(url, tool, body) };
      this.#failingSince = null;
      this.#trouble(null);
    } catch (error) {
      attempt = {
        kind: error instanceof RefusedCall
          ? "refused"
          : error instanceof Unreachable
          ? "unreachable"
          : "failed",
      };
      const failingMs = performance.now() - (this.#failingSince ??= performance.now());
      const cause = messageOf(Object(error).cause ?? error).replace(/^.*error: | \(os .*/g, "");
      const trying = (why: string): string => this.#hide(`Still trying ${url} (${why}).`);
      if (attempt.kind === "refused") this.#trouble(trying(messageOf(error)));
      else if (failingMs >= QUIET_FAILURE_MS) {
        this.#trouble(trying(cause), { url: this.#hide(url), cause: this.#hide(causeOf(error)) });
      }
    }
    this.round((loop) => loop.attempted(attempt));
  }

  #settled(peer: Peer, wakeAt: number | null): void {
    clearTimeout(this.#timer);
    // Most deadlines are met, so one gets a timer only when no heartbeat comes before it.
    const waitMs = Math.max(0, (wakeAt ?? Infinity) - Date.now());
    if (waitMs <= HEARTBEAT_MS) {
      this.#timer = setTimeout(() => this.round((loop) => loop.wake()), waitMs);
    }
    const { phase, game, plan } = peer, { stage } = PHASES[phase.kind], shown = this.#shown;
    this.#shown = peer;
    if (peer.outbox.length === 0 && phase.kind !== "over") this.#trouble(null);
    if (plan.only !== null && peer.filed !== shown?.filed) writeProgress(this.config.folder!, peer);
    if (phase.kind === "over" && peer.contact.open === null) this.#opponentLeft.resolve();
    if (phase === shown?.phase) return;
    if (shown === null) this.#updates.push({ kind: "started" });
    if (phase.kind === "over") return this.#conclude(peer, phase.outcome);
    const step = 1 + (stage === "their_turn" ? game.received : game.sent).length;
    const deadline = "deadline" in phase ? phase.deadline : null;
    if (stage !== undefined) this.#updates.push({ kind: "stage", stage, step, deadline });
  }

  #conclude(peer: Peer, outcome: SeriesOutcome): void {
    const { folder } = this.config, { plan, contact, filed, digests } = peer;
    let result: Conclusion["result"] = null;
    if (folder !== null && outcome.kind === "finished") {
      if (plan.only !== null) writeHalf(folder, peer);
      else {
        const summaries = filed.flatMap(({ summary }) => summary ?? []);
        const written = writeSeries(folder, seriesOf(peer), summaries, digests, this.#writing);
        result = { path: written.path, artifact: written.result };
      }
    }
    this.#journal?.remove();
    // Gridlock sends its audit again until it has our answer, and then closes its session.
    const lingerMs = contact.gridlock ? plan.timeouts.audit : LINGER_MS;
    const audited = outcome.kind === "finished" && peer.game.reveal !== null;
    const left = atMost(audited ? lingerMs : 0, this.#opponentLeft.promise);
    Promise.all([this.#client.close(), left.then(() => this.#server.close())])
      .then(() => this.concluded.resolve({ outcome, result }));
  }
}

function explained(error: unknown): unknown {
  if (error instanceof UserError || typeof Object(error).code !== "string") return error;
  return new UserError(
    `Cannot write the logs (${systemCause(error)}): free some space or fix the folder, ` +
      "then run the same command again.",
  );
}
