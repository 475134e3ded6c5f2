import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { gridlock } from "../support/cli.ts";

// Written by version 0.1.0 and never to be regenerated: what users have stored must keep opening.
const SAMPLE = fileURLToPath(new URL("../../logs/sample", import.meta.url));

Deno.test("the stored sample series verifies, replays and reports", async () => {
  const [verify, replay, report] = await Promise.all(
    [["verify", "--json"], ["replay"], ["report", "--group", "gridgold"]].map((command) =>
      gridlock([...command, SAMPLE])
    ),
  );
  const verdicts = verify.stdout.trim().split("\n").map((line) => JSON.parse(line).verdict);
  assert.deepEqual([verify.code, verdicts], [0, Array(6).fill("verified")]);
  assert.deepEqual([replay.code, replay.stdout.match(/^Sub-game \d/gim).length], [0, 6]);
  assert.match(report.stdout, /winner gridgold/);
});
