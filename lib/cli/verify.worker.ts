import type { ListedRun } from "../league/saved/mod.ts";
import { serveParent } from "../platform/workers.ts";
import { judgeListed, type SeriesFindings } from "./verify_runs.ts";

const api = {
  judge: (runs: readonly ListedRun[]): SeriesFindings[] => runs.flatMap(judgeListed),
};
export type VerifyWorker = typeof api;

serveParent(api);
