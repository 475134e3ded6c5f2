/** Runs the peer's Worker from the main thread, and watches that it stays alive. */
import { UserError } from "../errors.ts";
import { startWorker } from "../workers.ts";
import type { Choice } from "./compose.ts";
import type { Conclusion, Dispatch, Fixture, Order } from "./orders.ts";

const WATCH_MS = 250;

export type Update = Exclude<Dispatch, { kind: "concluded" | "failed" }>;

/** How a run ended: by the peer's own conclusion, or because the watchdog gave up on it. */
export type Ending = Conclusion | {
  readonly outcome: { readonly kind: "frozen" };
  readonly result: null;
};

export interface RunningPeer extends Disposable {
  move(number: number, step: number, choice: Choice): void;
  readonly ended: Promise<Ending>;
}

/** All that the Worker may touch. Keys and tokens stay out of its reach. */
export function permissionsFor(
  { host, port, opponentUrls, folder }: Fixture,
): Deno.PermissionOptions {
  const opponents = Object.values(opponentUrls).map((text) => {
    const url = new URL(text);
    return `${url.hostname}:${url.port || (url.protocol === "https:" ? 443 : 80)}`;
  });
  const files = folder !== null && [folder];
  return {
    net: [`${host.includes(":") ? `[${host}]` : host}:${port}`, ...opponents],
    ...{ read: files, write: files },
    ...{ env: false, run: false, sys: false, ffi: false, import: false },
  };
}

export function startPeer(fixture: Fixture, onUpdate: (update: Update) => void): RunningPeer {
  const worker = startWorker("lib/peer/peer.worker.ts", permissionsFor(fixture));
  const order = (message: Order): void => worker.postMessage(message);
  const { promise: ended, resolve, reject } = Promise.withResolvers<Ending>();

  // Counted in ticks rather than by the clock, so that a laptop waking from sleep is no freeze.
  let quietTicks = 0;
  const watchdog = setInterval(() => {
    if (++quietTicks * WATCH_MS > fixture.watchdogTimeoutMs) {
      resolve({ outcome: { kind: "frozen" }, result: null });
    }
  }, WATCH_MS);

  worker.onmessage = ({ data }: MessageEvent<readonly Dispatch[]>): void => {
    quietTicks = 0;
    for (const dispatch of data) {
      if (dispatch.kind === "concluded") resolve(dispatch);
      else if (dispatch.kind === "failed") reject(new UserError(dispatch.message));
      else onUpdate(dispatch);
    }
  };
  worker.onerror = (event): void => {
    event.preventDefault();
    reject(new Error(`${event.message} (${event.filename}:${event.lineno})`));
  };
  order({ kind: "start", fixture });

  return {
    move: (number, step, choice) => order({ kind: "move", number, step, choice }),
    ended,
    [Symbol.dispose](): void {
      clearInterval(watchdog);
      worker.terminate();
    },
  };
}
