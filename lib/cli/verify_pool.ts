/** Judges many runs on several threads, with only a few batches' findings held at a time. */
import { Worker } from "node:worker_threads";
import { judgeListed, type ListedRun, logsIn, type SeriesFindings } from "../league/saved/mod.ts";
import { ownFile } from "../platform/installation.ts";
import { connectPort, type RemoteWorker, WorkerPool } from "../platform/workers.ts";
import type { VerifyWorker } from "./verify.worker.ts";

const MAX_WORKERS = 8;
const LOGS_PER_BATCH = 48;
/** Enough to keep every Worker busy while the oldest answer is awaited. */
const BATCHES_AHEAD = 3;
/**
 * A league log fits many times over. Left alone, V8 lets garbage pile up for minutes, and with it
 * the native memory that each hash holds.
 */
const HEAP_LIMITS = { maxYoungGenerationSizeMb: 8, maxOldGenerationSizeMb: 40 };

/**
 * The findings come in the order of `runs`. A batch that a Worker fails on is judged here, and so is
 * one that takes `timeoutMs`: Deno does not always report that a Worker has run out of heap.
 */
export async function* judgeInWorkers(
  runs: readonly ListedRun[],
  workers: number,
  timeoutMs = 10_000,
): AsyncGenerator<SeriesFindings> {
  const size = Math.min(workers, navigator.hardwareConcurrency, MAX_WORKERS);
  using pool = new WorkerPool(size, startWorker);
  const answers: Promise<SeriesFindings[]>[] = [];
  for (const batch of batchesOf(runs)) {
    const answer = pool.run((worker) => {
      const timer = setTimeout(() => worker.$close(), timeoutMs);
      return worker.judge(batch).finally(() => clearTimeout(timer));
    });
    answers.push(answer.catch(() => batch.flatMap(judgeListed)));
    if (answers.length > size * BATCHES_AHEAD) yield* await answers.shift()!;
  }
  for (const answer of answers) yield* await answer;
}

function* batchesOf(runs: readonly ListedRun[]): Generator<ListedRun[]> {
  let from = 0, logs = 0;
  for (const [at, run] of runs.entries()) {
    logs += logsIn(run) || 1;
    if (logs < LOGS_PER_BATCH && at + 1 < runs.length) continue;
    yield runs.slice(from, from = at + 1);
    logs = 0;
  }
}

/** Only Node's kind of Worker takes a limit on its heap. */
function startWorker(): RemoteWorker<VerifyWorker> {
  const worker = new Worker(ownFile("lib/cli/verify.worker.ts"), { resourceLimits: HEAP_LIMITS });
  const call = connectPort<VerifyWorker>(worker, {});
  worker.unref(); // One that was given up on must not keep the program running.
  worker.on("error", (error: Error) => call.$close(error));
  return { call, [Symbol.dispose]: () => void worker.terminate() };
}
