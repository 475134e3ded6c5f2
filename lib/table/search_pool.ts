import { setTimeout } from "node:timers";
import { connectWorker, WorkerPool } from "../platform/workers.ts";
import type { ChosenMove, MoveGrade } from "./games/game.ts";
import { type MoveLimits, type RankedMoves, SharedProgress } from "./search/search.ts";

/** More searches than this wait their turn, which bounds the memory that they take together. */
export const MAX_SEARCHES = 4;

/** One for a long analysis, and one for whatever is played meanwhile. */
const WARM_WORKERS = 2;

/** A chat client keeps its server for days, so unused Workers give their memory back. */
const IDLE_WORKER_MS = 5 * 60 * 1000;

/** What each task gives. */
export interface SearchResults {
  readonly choose: ChosenMove;
  readonly grade: MoveGrade;
  readonly rank: RankedMoves<string> & { readonly seconds: number };
}

/** All that a search is told. It holds one player's view, and never the game's true state. */
export interface SearchJob<Task extends keyof SearchResults = keyof SearchResults> {
  readonly task: Task;
  readonly game: string;
  readonly view: unknown;
  /** The algorithm, or the move to grade. */
  readonly subject: string;
  readonly limits: MoveLimits;
}

export interface SearchApi {
  search(job: SearchJob, progress: SharedArrayBuffer): Promise<SearchResults[keyof SearchResults]>;
}

/** The Workers that searches run in, so that the server goes on answering meanwhile. */
export class SearchPool implements Disposable {
  readonly #workers: WorkerPool<SearchApi>;
  readonly #running = new Set<SharedProgress>();
  readonly #idleTimer = setTimeout(() => this.#workers.stopIdle(), IDLE_WORKER_MS).unref();

  constructor(size: number = MAX_SEARCHES) {
    this.#workers = new WorkerPool(size, () => connectWorker("lib/table/search.worker.ts", "none"));
  }

  /** Rejects as soon as `signal` aborts, and stops the search. */
  search<Task extends keyof SearchResults>(
    job: SearchJob<Task>,
    signal: AbortSignal,
    progress: SharedProgress = new SharedProgress(),
  ): Promise<SearchResults[Task]> {
    signal.throwIfAborted();
    const { promise, resolve, reject } = Promise.withResolvers<SearchResults[Task]>();
    const cancel = (): void => {
      progress.stop();
      reject(signal.reason);
    };
    signal.addEventListener("abort", cancel);
    this.#running.add(progress);
    this.#workers.run(async (worker) => {
      if (signal.aborted) return;
      resolve(await worker.search(job, progress.buffer) as SearchResults[Task]);
    }).catch(reject);
    return promise.finally(() => {
      signal.removeEventListener("abort", cancel);
      this.#running.delete(progress);
      this.#idleTimer.refresh();
    });
  }

  /** Starts Workers ahead of need, as starting one holds up every call for some milliseconds. */
  warm(): void {
    this.#workers.warm(WARM_WORKERS);
    this.#idleTimer.refresh();
  }

  [Symbol.dispose](): void {
    this.#idleTimer.close();
    // Terminating a Worker does not interrupt its loop.
    for (const progress of this.#running) progress.stop();
    this.#workers[Symbol.dispose]();
  }
}
