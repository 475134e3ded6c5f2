import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Gatekeeper, gatekeeperFor, retryAfterMs } from "../../lib/models/gatekeeper/mod.ts";
import { scratch } from "../support/cli.ts";
import { ROOMY } from "../support/models.ts";

function gate(limits = {}) {
  const folder = scratch();
  const keeper = new Gatekeeper("mail", { ...ROOMY, ...limits }, folder.path);
  const quotaFile = `${folder.path}/quota_mail.json`;
  return { ...folder, quotaFile, call: keeper.call.bind(keeper) };
}

function failing(status, headers = {}) {
  const times = [];
  const attempt = () => {
    times.push(performance.now());
    const failure = { status, headers: new Headers(headers) };
    return Promise.reject(Object.assign(new Error(`failed ${times.length}`), failure));
  };
  return { attempt, times };
}

const ok = () => Promise.resolve("sent");

Deno.test("gatekeeperFor gives every caller of a service the same gatekeeper", () => {
  assert.equal(gatekeeperFor("gmail", ROOMY), gatekeeperFor("gmail", { ...ROOMY }));
  assert.notEqual(gatekeeperFor("gmail", ROOMY), gatekeeperFor("ollama", ROOMY));
});

Deno.test("only failures that may pass are retried, up to the limit", async () => {
  using keeper = gate();
  const expected = [[undefined, 3], [408, 3], [429, 3], [529, 3], [400, 1], [401, 1], [404, 1]];
  for (const [status, attempts] of expected) {
    await assert.rejects(keeper.call(failing(status).attempt), { message: `failed ${attempts}` });
  }
});

Deno.test("a caller can forbid a retry", async () => {
  using keeper = gate();
  const lost = keeper.call(failing(undefined).attempt, { retry: () => false });
  await assert.rejects(lost, { message: "failed 1" });
});

Deno.test("back-off grows with each attempt, and Retry-After lengthens it", async () => {
  using keeper = gate({ backoffSeconds: 0.05 });
  const plain = failing(500), asked = failing(429, { "retry-after": "0.2" });
  await assert.rejects(keeper.call(plain.attempt));
  assert.ok(plain.times[1] - plain.times[0] >= 48 && plain.times[2] - plain.times[1] >= 98);
  await assert.rejects(keeper.call(asked.attempt));
  assert.ok(asked.times[1] - asked.times[0] >= 198);
});

Deno.test("a long Retry-After fails the call at once and holds back later ones", async () => {
  using keeper = gate();
  const { attempt } = failing(429, { "retry-after": "3600" });
  await assert.rejects(keeper.call(attempt), { message: "failed 1" });
  await assert.rejects(keeper.call(ok), { gate: "rate", message: /allowed in 3\d{3} s/ });
});

Deno.test("retryAfterMs reads seconds, dates and Gmail's words, and ignores the rest", () => {
  const after = (value) => retryAfterMs({ response: { headers: { "Retry-After": value } } });
  assert.deepEqual(["7", "soon", "-3", new Date(0).toUTCString()].map(after), [7000, 0, 0, 0]);
  assert.equal(Math.round(after(new Date(Date.now() + 3_600_000).toUTCString()) / 600_000), 6);
  assert.equal(retryAfterMs(null), 0);
  const time = new Date(Date.now() + 900_000).toISOString();
  const gmail = new Error(`User-rate limit exceeded.  Retry after ${time} (Mail sending)`);
  assert.equal(Math.round(retryAfterMs(gmail) / 300_000), 3);
});

Deno.test("no more than the concurrency cap run at once, and the queue is bounded", async () => {
  using keeper = gate({ concurrent: 2, queue: 3 });
  let running = 0, most = 0;
  const bothIn = Promise.withResolvers();
  const results = await Promise.allSettled(Array.from({ length: 7 }, () =>
    keeper.call(async () => {
      most = Math.max(most, ++running);
      if (running === 2) bothIn.resolve();
      await bothIn.promise.then(() => sleep(20));
      running--;
    })));
  assert.equal(most, 2);
  assert.deepEqual(results.map((result) => result.reason?.gate).slice(4), [
    undefined,
    "queue",
    "queue",
  ]);
});

Deno.test("the bucket starts with twice the concurrency", async () => {
  using keeper = gate({ concurrent: 2, perMinute: 0.1 });
  for (let call = 0; call < 4; call++) await keeper.call(ok);
  await assert.rejects(keeper.call(ok), { gate: "rate" });
});

Deno.test("an abort ends any wait, and frees the caller's place", async () => {
  using keeper = gate({ concurrent: 1, backoffSeconds: 100 });
  const soon = () => ({ signal: AbortSignal.timeout(20) });
  const held = Promise.withResolvers();
  const first = keeper.call(() => held.promise);
  await assert.rejects(keeper.call(assert.fail, soon()), { name: "TimeoutError" });
  held.resolve();
  await first;
  await assert.rejects(keeper.call(failing(500).attempt, soon()));
  assert.equal(await keeper.call(ok), "sent");
});

Deno.test("a call that succeeds after its abort is reported as a success", async () => {
  using keeper = gate();
  const stop = new AbortController();
  assert.equal(await keeper.call(() => (stop.abort(), ok()), { signal: stop.signal }), "sent");
});

Deno.test("a runaway burst trips the breaker, which stays shut", async () => {
  using keeper = gate({ burstCalls: 5, burstSeconds: 0.05 });
  const results = await Promise.allSettled(Array.from({ length: 9 }, () => keeper.call(ok)));
  assert.deepEqual([...new Set(results.map((result) => result.reason?.gate))], ["breaker"]);
  await sleep(80);
  await assert.rejects(keeper.call(ok), { gate: "breaker", message: /5 calls to mail/ });
});

Deno.test("callers who wait for each answer, or give up waiting, never trip it", async () => {
  using eager = gate({ concurrent: 1, burstCalls: 6, burstSeconds: 0.1 });
  for (let call = 0; call < 20; call++) assert.equal(await eager.call(ok), "sent");
  using hasty = gate({ concurrent: 1, burstCalls: 5, perMinute: 1 });
  await hasty.call(ok).then(() => hasty.call(ok));
  for (let call = 0; call < 20; call++) {
    await assert.rejects(hasty.call(ok, { signal: AbortSignal.timeout(1) }), (e) => !e.gate);
  }
});

Deno.test("processes share the day's quota exactly", async () => {
  using keeper = gate({ daily: 30 });
  const module = import.meta.resolve("../../lib/models/gatekeeper/mod.ts");
  const code = `import { spendQuota } from "${module}";
    let granted = 0;
    for (let i = 0; i < 25; i++) granted += await spendQuota(Deno.args[0], "mail", 30);
    console.log(String(granted));`;
  const spend = () => new Deno.Command(Deno.execPath(), { args: ["eval", code, keeper.path] });
  const outputs = await Promise.all([spend().output(), spend().output()]);
  const [first, second] = outputs.map(({ stdout }) => Number(new TextDecoder().decode(stdout)));
  assert.equal(first + second, 30);
  await assert.rejects(keeper.call(assert.fail), { gate: "quota", message: /30 calls to mail/ });
});

Deno.test("without a daily limit nothing is written", async () => {
  using keeper = gate({ daily: Infinity });
  await keeper.call(ok);
  assert.deepEqual([...Deno.readDirSync(keeper.path)], []);
});

Deno.test("the quota starts again on a new day, but not from a damaged file", async () => {
  using keeper = gate({ daily: 1 });
  Deno.writeTextFileSync(keeper.quotaFile, `{"version":1,"day":"2020-01-01","calls":1}`);
  assert.equal(await keeper.call(ok), "sent");
  for (const text of ["{", `{"version":2}`]) {
    Deno.writeTextFileSync(keeper.quotaFile, text);
    await assert.rejects(keeper.call(ok), { gate: "quota", message: /quota_mail.json.*Delete it/ });
    assert.equal(Deno.readTextFileSync(keeper.quotaFile), text);
  }
});
