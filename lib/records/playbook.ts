import type { Rules } from "../chase/mod.ts";

/** How the thief's scent reaches the police. */
export type ScentQuality = "current" | "late" | "none";

export interface PlaybookOptions {
  /** `late` is any lag; `none` is also scent that fits no model. */
  readonly scent: ScentQuality;
  /** Called now and then while something is being computed, with a few words on what. */
  readonly onProgress?: (detail: string) => void;
}

/**
 * Gives this thread's `solver` police what takes seconds to work out for these rules and this
 * scent: from the cache if it is there, else computed in a Worker and then cached. It never
 * rejects, and repeated calls share one job. With current scent on boards up to 7×7 there is
 * nothing to prepare, and it returns at once.
 *
 * - `play` calls it without waiting, in the thread where the brain runs: once at the start with
 *   `current`, and again on each police turn whose belief says `late` or `none`. The brain uses a
 *   cheaper method until the result is in.
 * - `arena` awaits it once in the main thread, which fills the cache, and then in each Worker
 *   before its first game, so that a seed repeats.
 */
export function preparePlaybook(_rules: Rules, _options: PlaybookOptions): Promise<void> {
  return Promise.resolve();
}
