import { startWorker } from "../workers.ts";
import type { Choice } from "./games/game.ts";
import { Gauge, type Limits, type Ranking } from "./search/effort.ts";

/** More searches than this wait their turn, which bounds the memory that they take together. */
export const MAX_SEARCHES = 4;

/** A search that runs this long is likely to be overlapped by another. */
const LONG_SEARCH_MS = 250;

/** What each task gives. */
export interface Results {
  readonly choose: Choice;
  readonly rank: Ranking<string> & { readonly seconds: number };
}

/** All that a search is told. It holds one player's view, and never the game's true state. */
export interface Job<Task extends keyof Results = keyof Results> {
  readonly task: Task;
  readonly game: string;
  readonly view: unknown;
  readonly algorithm: string;
  readonly limits: Limits;
}

export type Answer = { readonly result: unknown } | { readonly error: unknown };

/** The Workers that searches run in, so that the server goes on answering meanwhile. */
export class Thinkers implements Disposable {
  readonly #idle: Worker[] = [];
  readonly #busy = new Map<Worker, Gauge>();
  readonly #waiting: (() => void)[] = [];

  /** Rejects as soon as `signal` aborts, and stops the search. */
  think<Task extends keyof Results>(
    job: Job<Task>,
    signal: AbortSignal,
    gauge: Gauge = new Gauge(),
  ): Promise<Results[Task]> {
    signal.throwIfAborted();
    const { promise, resolve, reject } = Promise.withResolvers<Results[Task]>();
    const cancel = (): void => {
      gauge.stop();
      reject(signal.reason);
    };
    signal.addEventListener("abort", cancel);
    this.#waiting.push(() => {
      if (!signal.aborted) this.#run(job, gauge).then(resolve, reject);
    });
    this.#dispatch();
    return promise.finally(() => signal.removeEventListener("abort", cancel));
  }

  /** Starts a Worker ahead of need, so that the next search does not wait for one to load. */
  warm(): void {
    if (this.#idle.length === 0 && this.#busy.size < MAX_SEARCHES) this.#idle.push(newWorker());
  }

  [Symbol.dispose](): void {
    this.#waiting.length = 0;
    for (const gauge of this.#busy.values()) gauge.stop();
    for (const worker of [...this.#idle.splice(0), ...this.#busy.keys()]) worker.terminate();
  }

  #dispatch(): void {
    while (this.#busy.size < MAX_SEARCHES && this.#waiting.length > 0) this.#waiting.shift()!();
  }

  async #run<Task extends keyof Results>(job: Job<Task>, gauge: Gauge): Promise<Results[Task]> {
    const worker = this.#idle.pop() ?? newWorker();
    this.#busy.set(worker, gauge);
    const spare = setTimeout(() => this.warm(), LONG_SEARCH_MS);
    try {
      const answer = await ask(worker, job, gauge);
      this.#idle.push(worker);
      if ("error" in answer) throw answer.error;
      return answer.result as Results[Task];
    } finally {
      clearTimeout(spare);
      this.#busy.delete(worker);
      this.#dispatch();
    }
  }
}

function newWorker(): Worker {
  return startWorker("lib/table/search.worker.ts", "none");
}

function ask(worker: Worker, job: Job, gauge: Gauge): Promise<Answer> {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<Answer>) => resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      worker.terminate();
      reject(new Error(`The search failed: ${event.message}`));
    };
    worker.postMessage({ job, gauge: gauge.buffer });
  });
}
