/** Shares out the games of a pairing among Workers. */
import { connectWorker, WorkerPool } from "../platform/workers.ts";
import type { ArenaWorker } from "./arena.worker.ts";
import { added, type BatchResult, isWanted, NO_GAMES, type Tally, type Wanted } from "./batch.ts";
import { type Conditions, type Pairing, seriesLength } from "./conditions.ts";
import type { ArenaGame } from "./game.ts";

/** Batches grow until they take about this long: few messages, and still a lively progress bar. */
const BATCH_MS = 80;

/** `print` gets the lines that plug-ins write. */
export function arenaPool(jobs: number, print: (line: string) => void): WorkerPool<ArenaWorker> {
  return new WorkerPool(
    jobs,
    () => connectWorker("lib/arena/arena.worker.ts", "inherit", { print }),
  );
}

export async function playPairing(
  pool: WorkerPool<ArenaWorker>,
  conditions: Conditions,
  pairing: Pairing,
  { games, wanted, progress }: { games: number; wanted: Wanted; progress(tally: Tally): void },
): Promise<BatchResult> {
  const unit = seriesLength(conditions);
  let next = 1, tally = NO_GAMES, kept: ArenaGame[] = [];
  await Promise.all(Array.from({ length: pool.size }, () =>
    pool.run(async (worker) => {
      for (let units = 1; next <= games;) {
        const batch = { first: next, games: Math.min(units * unit, games + 1 - next), wanted };
        next += batch.games;
        const result = await worker.play(conditions, pairing, batch);
        units = Math.max(1, Math.min(4 * units, Math.round(units * BATCH_MS / result.ms)));
        tally = added(tally, result.tally);
        kept = [...kept, ...result.kept].filter((game) => isWanted(wanted, tally, game.number));
        progress(tally);
      }
    })));
  return { tally, kept: kept.sort((a, b) => a.number - b.number) };
}
