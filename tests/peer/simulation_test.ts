import assert from "node:assert/strict";
import { checkSchedule } from "../support/simulation.ts";

const SEEDS = Number(Deno.env.get("GRIDLOCK_SIMULATION_SEEDS") ?? 300);

Deno.test(`${SEEDS} schedules of loss, repeats, delay and crashes end agreed or timed out`, () => {
  let agreed = 0, restarts = 0;
  for (let seed = 0; seed < SEEDS; seed++) {
    const run = checkSchedule(seed);
    agreed += run.agreed;
    restarts += run.restarts;
  }
  console.log(`${agreed} of ${4 * SEEDS} sub-games agreed, through ${restarts} restarts`);
  assert.ok(restarts > SEEDS && agreed < 4 * SEEDS, "the schedules were too kind to prove much");
});
