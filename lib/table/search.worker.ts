/// <reference lib="deno.worker" />
import { gameNamed } from "./games/mod.ts";
import { Effort, Gauge } from "./search/effort.ts";
import type { Answer, Job } from "./thinkers.ts";

self.onmessage = async ({ data }: MessageEvent<{ job: Job; gauge: SharedArrayBuffer }>) => {
  const { game, view, algorithm, limits } = data.job;
  const started = performance.now();
  try {
    const effort = new Effort(limits, new Gauge(data.gauge));
    const ranking = await gameNamed(game)!.think(view, algorithm, effort);
    const seconds = (performance.now() - started) / 1000;
    self.postMessage({ thought: { ...ranking, seconds } } satisfies Answer);
  } catch (error) {
    self.postMessage({ error } satisfies Answer);
  }
};
