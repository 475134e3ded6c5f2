/** Judges many runs on several threads, with only a few batches' findings held at a time. */
import type { ListedRun } from "../league/saved/mod.ts";
import { connectWorker, WorkerPool } from "../platform/workers.ts";
import type { VerifyWorker } from "./verify.worker.ts";
import { logsIn, type SeriesFindings } from "./verify_runs.ts";

const MAX_WORKERS = 8;
const LOGS_PER_BATCH = 48;
/** Enough to keep every Worker busy while the oldest answer is awaited. */
const BATCHES_AHEAD = 3;

/** The findings come in the order of `runs`. */
export async function* judgeInWorkers(
  runs: readonly ListedRun[],
  workers: number,
): AsyncGenerator<SeriesFindings> {
  const size = Math.min(workers, navigator.hardwareConcurrency, MAX_WORKERS);
  // No heap limit: Deno may stop a Worker that passes one and never say so, and we would wait.
  using pool = new WorkerPool(
    size,
    () => connectWorker<VerifyWorker>("lib/cli/verify.worker.ts", { read: "inherit" }),
  );
  const answers: Promise<SeriesFindings[]>[] = [];
  for (const batch of batchesOf(runs)) {
    answers.push(pool.run((worker) => worker.judge(batch)));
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
