import assert from "node:assert/strict";
import { Loop } from "../../lib/league/peer/loop.ts";
import { planFor } from "../support/plans.ts";

const ONE_WAY_MS = 75;

// On a fake clock, so this counts the waits that the protocol adds and not the time to compute.
Deno.test("two peers wait for nothing but one crossing of the network for each call", () => {
  let now = 0, nonces = 0, calls = 0, over = 0;
  const tasks = [], after = (ms, work) => tasks.push({ at: now + ms, work });
  const loops = ["police", "thief"].map((role, at) => {
    const source = { session: role, client: "", gridlock: true };
    let asked = null;
    return new Loop(planFor(role, role), {
      now: () => now,
      nonce: () => `${nonces++}`,
      file: () => null,
      journal() {},
      archive() {},
      tell() {},
      send: ({ tool, body }) =>
        after(ONE_WAY_MS, () => {
          const other = loops[1 - at];
          calls++;
          assert.equal(other.receive(tool, body, source), null);
          const reply = other.replyTo(body, source);
          after(ONE_WAY_MS, () => loops[at].attempted({ kind: "delivered", reply }));
        }),
      settled({ phase, game }) {
        if (phase === asked) return;
        asked = phase;
        if (phase.kind === "over") over++;
        if (phase.kind !== "thinking") return;
        const action = { kind: "move", cell: game.own.cell };
        const choice = { action, hint: "", intent: "truth", tokens: 0, remarks: [] };
        after(0, () => loops[at].choose(game.number, game.sent.length + 1, choice));
      },
    }, 1000);
  });
  for (const loop of loops) loop.start([]);
  while (tasks.length > 0) {
    const task = tasks.sort((a, b) => a.at - b.at).shift();
    now = task.at;
    task.work();
  }
  assert.deepEqual([over, calls], [2, 6 * (69 + 4)]);
  assert.ok(now <= 1.02 * calls * ONE_WAY_MS, `${now} ms`);
});
