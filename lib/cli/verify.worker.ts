import { parentPort } from "node:worker_threads";
import { judgeListed, type ListedRun, type SeriesFindings } from "../league/saved/mod.ts";
import { connectPort } from "../platform/workers.ts";

for (const name of ["write", "net", "run"] as const) Deno.permissions.revokeSync({ name });

const api = {
  // From a timer, as Deno reports no overflow of the heap that happens while it handles a message.
  judge: (runs: readonly ListedRun[]): Promise<SeriesFindings[]> =>
    new Promise((resolve) => setTimeout(() => resolve(runs.flatMap(judgeListed)))),
};
export type VerifyWorker = typeof api;

connectPort(parentPort!, api);
