/** The main thread's part in a series: it hears the runtime's updates in order and chooses moves. */
import { setImmediate } from "node:timers/promises";
import { connectionAdvice } from "../../platform/network.ts";
import { connectWorker } from "../../platform/workers.ts";
import type { Update } from "./events.ts";
import { otherProgressPath, type PeerConfig } from "./plan.ts";
import type { PeerPlayer } from "./player.ts";
import type { Conclusion, Runtime, RuntimeListener } from "./runtime.ts";

const WATCH_MS = 250;
/** An opponent that answers sooner than this leaves no time worth using. */
const PONDER_AFTER_MS = 10;
const TURNS_ON_AN_ENDING = 4;

/** How a run ended: by the peer's own conclusion, by the watchdog, or by the user. */
export type RunEnd = Conclusion | {
  readonly outcome: { readonly kind: "frozen" | "stopped" };
  readonly result: null;
};

export interface MatchOptions {
  /** It may still be loading, so that the runtime starts meanwhile. */
  readonly player: Promise<PeerPlayer>;
  /** Default: in a Worker. */
  readonly start?: (listener: RuntimeListener) => Runtime & Partial<Disposable>;
  /** Called after the player has learned of the update. */
  readonly show?: (update: Update, player: PeerPlayer) => void;
  /** Lets a watcher take in what is shown, for so many turns' worth of time. */
  readonly pause?: (turns: number) => Promise<void> | void;
  readonly trace?: (line: string) => void;
  readonly signal?: AbortSignal;
}

export async function playMatch(config: PeerConfig, options: MatchOptions): Promise<RunEnd> {
  const { start = inWorker(config), show, pause, signal } = options;
  const interrupted = Promise.withResolvers<RunEnd>();
  const interrupt = (kind: "frozen" | "stopped"): void =>
    interrupted.resolve({ outcome: { kind }, result: null });
  signal?.addEventListener("abort", () => interrupt("stopped"));
  // What comes before `started` is the past, read from the journal, and is not paused on.
  let number = 1, live = false, answered = "";
  let pondering: ReturnType<typeof setTimeout> | undefined;
  // The runtime waits for this queue only for our moves, so a pause delays nothing else.
  let queue: Promise<unknown> = options.player.catch(interrupted.reject);

  async function handle(update: Exclude<Update, { kind: "trace" }>): Promise<void> {
    if (signal?.aborted) return;
    const player = await options.player;
    clearTimeout(pondering);
    if (live && update.kind === "heard") await pause?.(0.5);
    // A runtime on this thread gets to acknowledge their turn, so that they go on while we think.
    if (options.start && update.kind === "heard") await setImmediate();
    if (update.kind === "opened") {
      if (live) await pause?.(TURNS_ON_AN_ENDING);
      [number, answered] = [update.number, ""];
    }
    if (update.kind === "started") live = true;
    else if (update.kind !== "stage" && update.kind !== "trouble") player.learn(update);
    show?.(withAdvice(update), player);
    if (update.kind === "stage" && update.stage === "their_turn" && player.ponders) {
      const ponder = (): void => player.ponder();
      pondering = setTimeout(() => Promise.try(ponder).catch(interrupted.reject), PONDER_AFTER_MS);
    }
    // After a pause of the process, the same turn is announced again with a later deadline.
    if (update.kind === "stage" && update.stage === "our_turn" && answered !== `${update.step}`) {
      answered = `${update.step}`;
      await pause?.(0.5);
      runtime.move(number, update.step, await player.choose());
    }
  }

  // Counted in ticks rather than by the clock, so that a laptop waking from sleep is no freeze.
  let quietTicks = 0;
  const watchdog = setInterval(() => {
    if (++quietTicks * WATCH_MS > config.watchdogTimeoutMs) interrupt("frozen");
  }, WATCH_MS);
  const runtime = start((updates) => {
    quietTicks = 0;
    for (const update of updates) {
      if (update.kind === "trace") options.trace?.(update.line);
      else queue = queue.then(() => handle(update)).catch(interrupted.reject);
    }
  });
  try {
    const end = await Promise.race([runtime.play(config), interrupted.promise]);
    if (end.outcome.kind !== "frozen") await Promise.race([queue, interrupted.promise]);
    return end;
  } finally {
    clearInterval(watchdog);
    clearTimeout(pondering);
    runtime[Symbol.dispose]?.();
  }
}

/** Added here, as the Worker may not read the proxy variables. */
function withAdvice(update: Update): Update {
  if (update.kind !== "trouble" || update.failure === undefined) return update;
  const { url, cause } = update.failure, advice = connectionAdvice(url, cause);
  return advice ? { ...update, text: `Still trying ${url} (${advice}).` } : update;
}

function inWorker(config: PeerConfig): NonNullable<MatchOptions["start"]> {
  return (onUpdates) => {
    const entry = "lib/league/peer/peer.worker.ts";
    const worker = connectWorker<Runtime>(entry, permissionsFor(config), { onUpdates });
    return {
      ...worker,
      play: worker.call.play,
      move: (...move) => void (worker.call.$closed || worker.call.move.asEvent(...move)),
    };
  };
}

/** All that the Worker may touch. Keys and tokens stay out of its reach. */
export function permissionsFor(
  { host, port, opponentUrls, folder, plan }: PeerConfig,
): Deno.PermissionOptions {
  const opponents = Object.values(opponentUrls).map((text) => {
    const url = new URL(text);
    return `${url.hostname}:${url.port || (url.protocol === "https:" ? 443 : 80)}`;
  });
  const files = folder === null ? [] : [folder];
  const otherHalf = plan.only === null ? [] : [otherProgressPath(folder!, plan.only)];
  return {
    net: [`${host.includes(":") ? `[${host}]` : host}:${port}`, ...opponents],
    read: [...files, ...otherHalf],
    write: files.length > 0 && files,
    env: false,
    run: false,
    sys: false,
    ffi: false,
    import: false,
  };
}
