/** Workers: starting one, calling it, and sharing work among several. */
import { fileURLToPath } from "node:url";
import type { MessagePort as NodePort, Worker as NodeWorker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import { UserError } from "./errors.ts";
import { ownCode, ownFile } from "./installation.ts";

/**
 * Starts the Worker whose entry file is at `path` from the project's root, however the program was
 * installed. Whatever else it may do, it may read our own code, which it loads on demand.
 */
export function startWorker(
  path: `${string}.worker.ts`,
  permissions: Deno.PermissionOptions = "inherit",
): Worker {
  const deno = { permissions: withOwnCode(permissions) };
  return new Worker(ownFile(path), { type: "module", deno });
}

function withOwnCode(permissions: Deno.PermissionOptions): Deno.PermissionOptions {
  if (permissions === "inherit") return permissions;
  const { read = false, ...others } = permissions === "none" ? {} : permissions;
  if (read === true || read === "inherit") return permissions;
  return { ...others, read: [...read || [], ...ownCode().map((url) => fileURLToPath(url))] };
}

/** The other thread's functions. Calls keep their order, and `asEvent` waits for no answer. */
export type Remote<Api extends object> = BirpcReturn<Api, object>;

export interface RemoteWorker<Api extends object> extends Disposable {
  readonly call: Remote<Api>;
}

/**
 * Starts a Worker that answers with {@link serveParent}, and may itself call `callbacks`. If it
 * crashes or is disposed of, the calls that are under way reject.
 */
export function connectWorker<Api extends object>(
  path: `${string}.worker.ts`,
  permissions?: Deno.PermissionOptions,
  callbacks: object = {},
): RemoteWorker<Api> {
  const worker = startWorker(path, permissions), call = connectPort<Api>(worker, callbacks);
  const close = (reason: string): void => {
    call.$close(new Error(reason));
    worker.terminate();
  };
  worker.onerror = (event): void => {
    event.preventDefault();
    close(`A Worker failed: ${event.message}`);
  };
  return { call, [Symbol.dispose]: () => close("The Worker was stopped.") };
}

/** In a Worker: offers `api` to the thread that started it, and gives that thread's callbacks. */
export function serveParent<Callbacks extends object = object>(api: object): Remote<Callbacks> {
  return connectPort(self as unknown as Worker, api);
}

/** Either end of a Worker, of the web's kind or of Node's. */
type Port = Worker | NodeWorker | NodePort;

/** Offers `own` at a port, and gives the functions of the other end. */
export function connectPort<Api extends object>(port: Port, own: object): Remote<Api> {
  return createBirpc<Api, object>(own, {
    post: (message) => port.postMessage(message),
    on: (hear) =>
      "on" in port ? port.on("message", hear) : port.onmessage = ({ data }) => hear(data),
    // A copied error loses its class, and this one decides how the program ends.
    serialize: (sent) => sent.e instanceof UserError ? { ...sent, user: sent.e.message } : sent,
    deserialize: (got) => got.user === undefined ? got : { ...got, e: new UserError(got.user) },
    timeout: -1,
  });
}

/** Up to `size` Workers, started as they are needed. Each does one task at a time. */
export class WorkerPool<Api extends object> implements Disposable {
  readonly #start: () => RemoteWorker<Api>;
  readonly #idle: RemoteWorker<Api>[] = [];
  readonly #busy = new Set<RemoteWorker<Api>>();
  readonly #waiting: (() => void)[] = [];

  constructor(readonly size: number, start: () => RemoteWorker<Api>) {
    this.#start = start;
  }

  /** Lends `task` a Worker until it settles. Tasks start in the order in which they came. */
  run<Output>(task: (call: Remote<Api>) => Promise<Output>): Promise<Output> {
    return new Promise((resolve, reject) => {
      this.#waiting.push(() => this.#lend(task).then(resolve, reject));
      this.#dispatch();
    });
  }

  /** Starts Workers ahead of need. */
  warm(workers: number): void {
    while (this.#idle.length + this.#busy.size < workers) this.#idle.push(this.#start());
  }

  /** Gives back the memory of the Workers that have no task. */
  stopIdle(): void {
    for (const worker of this.#idle.splice(0)) worker[Symbol.dispose]();
  }

  [Symbol.dispose](): void {
    this.#waiting.length = 0;
    this.stopIdle();
    for (const worker of this.#busy) worker[Symbol.dispose]();
  }

  #dispatch(): void {
    while (this.#busy.size < this.size && this.#waiting.length > 0) this.#waiting.shift()!();
  }

  async #lend<Output>(task: (call: Remote<Api>) => Promise<Output>): Promise<Output> {
    const worker = this.#idle.pop() ?? this.#start();
    this.#busy.add(worker);
    try {
      return await task(worker.call);
    } finally {
      this.#busy.delete(worker);
      if (!worker.call.$closed) this.#idle.push(worker);
      this.#dispatch();
    }
  }
}
