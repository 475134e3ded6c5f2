import assert from "node:assert/strict";
import { percentage } from "../../lib/platform/text.ts";

Deno.test("only all reads as 100, and only none as 0", () => {
  const shares = [0, 0.0001, 0.5, 0.9999, 1];
  assert.deepEqual(shares.map((share) => percentage(share)), ["0", "1", "50", "99", "100"]);
  assert.deepEqual(shares.map((share) => percentage(share, 1)), [
    "0",
    "0.1",
    "50.0",
    "99.9",
    "100",
  ]);
});
