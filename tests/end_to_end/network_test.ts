/** Real processes on a network that is not kind to them. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stepsOf } from "../../lib/league/audit/mod.ts";
import { judgeFiles } from "../../lib/league/saved/mod.ts";
import { playMatch } from "../../lib/league/peer/match.ts";
import { createRuntime } from "../../lib/league/peer/runtime.ts";
import { serveLeague } from "../../lib/league/peer/server.ts";
import { connect } from "../../lib/league/peer/session.ts";
import { createTracer, secretHider } from "../../lib/league/peer/trace.ts";
import { commitmentTo, seal } from "../../lib/league/protocol/seal.ts";
import { LEAGUE_GAME_JSON } from "../../lib/league/settings/game_json.ts";
import { freePort, gridlock, scratch, start } from "../support/cli.ts";
import { planFor } from "../support/plans.ts";
import { unixTest } from "../support/programs.ts";
import { linesIn, twoPeers } from "../support/two_peers.ts";

const urlOf = (port) => `http://127.0.0.1:${port}/mcp`;

function settingsIn(folder, gameToml) {
  Deno.mkdirSync(join(folder.path, "team"));
  Deno.writeTextFileSync(join(folder.path, "team", "game.json"), LEAGUE_GAME_JSON);
  Deno.writeTextFileSync(join(folder.path, "team", "game.toml"), gameToml);
  return ["--config", "team"];
}

unixTest("a peer left over from an earlier match changes nothing in the next", async () => {
  using folder = scratch();
  const [ours, first, second] = [freePort(), freePort(), freePort()];
  const play = (group, role, port, opponent, ...args) =>
    start([
      ...["play", "--group", group, "--role", role, "--port", `${port}`, "--games", "2"],
      ...["--opponent", urlOf(opponent), ...args],
    ], { cwd: folder.path });
  const leftover = play("first", "thief", first, ours, "--pace", "5000");
  const interrupted = play("ours", "police", ours, first);
  async function heardATurn(group, unless = "\0") {
    for (const until = Date.now() + 60_000;; await sleep(20)) {
      const text = `${await linesIn(join(folder.path, "logs", group, "series.journal"), 1)}`;
      if (text.includes('"tool":"receive_turn"') && !text.includes(unless)) return;
      assert.ok(Date.now() < until, `${group} heard no turn`);
    }
  }
  // It has our turn, and its slow pace keeps its answer back until we are gone.
  await heardATurn("first");
  interrupted.child.kill("SIGKILL");
  await interrupted.done;

  const again = play("ours", "police", ours, second, "--fresh", "--json");
  await heardATurn("ours", '"kind":"moved"');
  const runs = await Promise.all([
    again.done,
    play("second", "thief", second, ours, "--json").done,
  ]);
  leftover.child.kill("SIGKILL");
  await leftover.done;
  assert.deepEqual(runs.map(({ code }) => code), [0, 0], runs[0].stderr);
  const [one, other] = runs.map(({ stdout }) => JSON.parse(stdout).mutual_agreement);
  assert.deepEqual([one.sha256, one.confirmed], [other.sha256, true]);
});

unixTest(
  "a process that is suspended past its deadline plays on with the turn that waits",
  async () => {
    using folder = scratch();
    const peers = twoPeers(folder.path),
      config = settingsIn(
        folder,
        "[network]\nturn_timeout_seconds = 4\ncall_timeout_seconds = 3\n",
      );
    const steady = peers.police("--games", "1", "--pace", "60");
    const paused = peers.thief("--games", "1", ...config);
    await linesIn(join(folder.path, "logs", "thief", "series.journal"), 12);
    paused.child.kill("SIGSTOP");
    await sleep(5000);
    paused.child.kill("SIGCONT");
    const runs = await Promise.all([paused.done, steady.done]);
    assert.deepEqual(runs.map(({ code }) => code), [0, 0], runs[0].stderr);
  },
);

/** Our police in this process, and the test as a thief that survives one step. */
async function oneStepSeries(whileWaiting) {
  const greeted = Promise.withResolvers(), port = freePort();
  const server = serveLeague({ host: "127.0.0.1", port: 0 }, () => (greeted.resolve(), null));
  const plan = planFor("ours", "police", { games: 1 }), terms = { ...plan.terms, max_steps: 1 };
  const results = [];
  const ended = playMatch({
    plan: { ...plan, terms },
    host: "127.0.0.1",
    port,
    folder: null,
    trace: false,
    callTimeoutMs: 10_000,
    retryIntervalMs: 100,
    watchdogTimeoutMs: 60_000,
    opponentUrls: { police: urlOf(server.port), thief: urlOf(server.port) },
  }, {
    start: createRuntime,
    player: Promise.resolve({
      learn: ({ finished }) => finished && results.push(finished.result),
    }),
  }).finally(() => server.close());
  await greeted.promise;
  const session = await connect(urlOf(port), 10_000), signature = commitmentTo(terms, "n");
  await session.call("negotiate", { terms, nonce: "n", signature, group_id: "theirs" });
  await sleep(300);
  await whileWaiting(session);
  const record = seal({ step: 1, position: [3, 3] }, "n");
  await session.call("receive_turn", { step: 1, sender: "thief", commit: record.commit });
  await session.call("submit_audit", { result_claim: "survival", records: [record] });
  return { session, ended, results };
}

Deno.test("a jump of the clock by ten minutes times nothing out", async () => {
  const { now } = Date;
  try {
    const { session, ended, results } = await oneStepSeries(async (session) => {
      Date.now = () => now() + 600_000;
      // Any request makes the peer look at its deadline.
      await session.call("receive_control", { kind: "status" });
      await sleep(100);
    });
    await session.close();
    await ended;
    assert.deepEqual(results, ["survival"]);
  } finally {
    Date.now = now;
  }
});

Deno.test("we are still there when the opponent closes its session seconds after the last audit", async () => {
  const { session, ended } = await oneStepSeries(() => {});
  assert.equal(await Promise.race([ended, sleep(3000, "serving")]), "serving");
  await session.call("receive_control", { kind: "done" });
  await session.close();
  assert.equal((await ended).outcome.kind, "finished");
});

unixTest(
  "when no greeting comes, the closing message gives the last request that was refused",
  async () => {
    using folder = scratch();
    const peers = twoPeers(folder.path);
    const { done } = peers.police(
      ...settingsIn(folder, "[network]\nconnect_timeout_seconds = 4\n"),
    );
    await linesIn(join(folder.path, "logs", "police", "series.journal"), 2);
    await (await fetch(`http://127.0.0.1:${peers.ports.police}/sse`, { method: "POST" })).text();
    assert.match(
      (await done).stderr,
      /^A POST to \/sse[^]*\nNo greeting came.+POST to \/sse.+\n$/m,
    );
  },
);

Deno.test("--trace pairs each request with its answer, and holds no nonce before its audit", async () => {
  using folder = scratch();
  const args = ["play", "--games", "1", "--role", "thief", "--trace", "wire.jsonl"];
  const { code, stderr } = await gridlock(args, { cwd: folder.path });
  assert.equal(code, 0);
  assert.doesNotMatch(stderr, /Deno\.serve/);
  const lines = Deno.readTextFileSync(join(folder.path, "wire.jsonl")).trim().split("\n");
  const entries = lines.map((line) => JSON.parse(line));
  const calls = (direction, tool) =>
    entries.filter((entry) => entry.direction === direction && entry.body?.params?.name === tool);
  const turns = [calls("out", "receive_turn"), calls("in", "receive_turn")];
  assert.ok(turns[0].length > 5 && turns[0].length === turns[1].length + 1);
  for (const { id } of turns.flat()) {
    const answer = entries.find((entry) => entry.id === id && entry.kind === "answer");
    assert.deepEqual([answer.status, answer.body.result.structuredContent], [200, { ok: true }]);
  }
  const [audit] = calls("out", "submit_audit");
  const before = lines.slice(0, entries.indexOf(audit)).join();
  assert.ok(
    audit.body.params.arguments.payload.records.every(({ nonce }) => !before.includes(nonce)),
  );
});

Deno.test("a trace hides a secret path, a query and a session id, wherever they occur", async () => {
  const url = "https://them.example.com/s3cret/mcp?key=t0ken", lines = [];
  const trace = createTracer([url, "https://us.example.com/mcp/0urs"], (line) => lines.push(line));
  const body = JSON.stringify({ cop: "https://us.example.com/mcp/0urs" });
  const request = new Request(url, {
    method: "POST",
    body,
    headers: { "mcp-session-id": "sess10n" },
  });
  await assert.rejects(trace("out", request, () => Promise.reject(new Error(`No ${url}`))));
  assert.equal(lines.length, 2);
  assert.match(lines[0], /them\.example\.com\/…\/mcp\?…/);
  assert.doesNotMatch(lines.join(), /s3cret|t0ken|0urs|sess10n/);
});

Deno.test("a trace hides an address that an error page quotes escaped or in part", async () => {
  const url = "https://them.example.com/s3cret-path/police/mcp?key=l0ng%2Bt0ken&v=1", lines = [];
  const trace = createTracer([url], (line) => lines.push(line));
  const page = `${encodeURIComponent(url)} &#x2F;s3cret-path&#x2F;police, bad key l0ng+t0ken`;
  const request = new Request(url, { method: "POST", body: '{"sender":"police"}' });
  await assert.rejects(trace("out", request, () => Promise.reject(new Error(page))));
  assert.equal(JSON.parse(lines[0]).body.sender, "police");
  assert.doesNotMatch(lines.join(), /s3cret|t0ken/);
});

Deno.test("a trace hides the secret parts of an address that only a greeting gives", async () => {
  const lines = [], trace = createTracer([], (line) => lines.push(line));
  const repos = { cop: "https://github.com/team/cop" };
  const body = JSON.stringify({ repos, mcp_servers: { cop: "https://x.example/k3y/mcp?a=t0ken" } });
  const request = new Request("http://127.0.0.1:8801/mcp?0ld", { method: "POST", body });
  await assert.rejects(trace("in", request, () => Promise.reject(new Error("Gone"))));
  const { url, body: shown } = JSON.parse(lines[0]);
  assert.equal(url, "http://127.0.0.1:8801/mcp?…");
  assert.deepEqual(shown, { repos, mcp_servers: { cop: "https://x.example/…/mcp?…=…" } });
});

Deno.test("a secret is hidden when it is mistyped or short, and ordinary words are not", () => {
  const hide = secretHider([
    "https://us.example/Zq8xK2mVb7Tn4Rw1/mcp",
    "https://police.example/t/1/police/k3y/mcp?key=t0ken",
  ]);
  const shown = {
    "POST to /Zq8xK2mVb7Tn4Rw/mcp": "POST to /…/mcp",
    "POST to /zq8xk2mvb7tn4rw1/mcp": "POST to /…/mcp",
    "POST to /Zq8xK2mWb7Tn4Rw1": "POST to /…",
    "No route /k3y/mcp": "No route /…/mcp",
    "%2Fk3y%2Fmcp%3Fkey%3Dt0ken": "%2F…%2Fmcp%3F…%3D…",
  };
  assert.deepEqual(Object.keys(shown).map(hide), Object.values(shown));
  const plain = "https://police.example/mcp refused tools/call to /api: the police is at step 1";
  assert.equal(hide(plain), plain);
  assert.equal(secretHider(["http://127.0.0.1:8801/t/mcp"])(plain), plain);
});

Deno.test("notices hide the secret parts of both sides' addresses", async () => {
  using folder = scratch();
  const port = freePort(), ourUrl = `http://127.0.0.1:${port}/0ur-s3cret/mcp`;
  const refusing = serveLeague({ host: "127.0.0.1", port: 0, paths: ["/s3cret/mcp"] }, () => {
    void fetch(ourUrl, { method: "POST" }).then((answer) => answer.text(), () => {});
    return `We cannot reach ${ourUrl}`;
  });
  const config = settingsIn(
    folder,
    `[game]\nmcp_servers = { cop = "${ourUrl}", thief = "${ourUrl}" }\n` +
      "[network]\nconnect_timeout_seconds = 3\n",
  );
  const { stderr } = await gridlock([
    ...["play", ...config, "--port", `${port}`],
    ...["--opponent", `http://127.0.0.1:${refusing.port}/s3cret/mcp?key=t0ken`],
  ], { cwd: folder.path });
  await refusing.close();
  for (const line of ["calling", "Still trying", "cannot reach", "POST to", "came from"]) {
    assert.match(stderr, RegExp(`${line} \\S*/…/mcp`));
  }
  assert.doesNotMatch(stderr, /s3cret|t0ken/);
});

Deno.test("--sparring takes a module, and wins over a saved opponent", async () => {
  using folder = scratch();
  const config = settingsIn(folder, `[network]\nopponent_url = "${urlOf(freePort())}"\n`);
  const stays = `export default () => ({ choose: ({ cell }) => ({ kind: "move", cell }) });`;
  Deno.writeTextFileSync(join(folder.path, "rival.js"), stays);
  const args = ["play", ...config, "--games", "1", "--sparring", "rival.js"];
  const { code, stderr } = await gridlock(args, { cwd: folder.path });
  assert.equal(code, 0, stderr);
  const [{ subGame }] = judgeFiles([join(folder.path, "logs", "gridblue")]).series[0].subGames;
  const cells = stepsOf(subGame).thief.map(({ cell }) => cell);
  assert.ok(cells.length > 5 && cells.every((cell) => cell === 24));
});

Deno.test("--headless keeps to step_speed_seconds", async () => {
  using folder = scratch();
  const config = settingsIn(folder, "[play]\nstep_speed_seconds = 0.05\n");
  const args = ["play", ...config, "--games", "1", "--headless", "--trace", "wire.jsonl"];
  assert.equal((await gridlock(args, { cwd: folder.path })).code, 0);
  const sentAt = Deno.readTextFileSync(join(folder.path, "wire.jsonl")).trim().split("\n")
    .map((line) => JSON.parse(line).body?.params?.arguments?.message)
    .flatMap((turn) => turn?.sender === "police" ? Date.parse(turn.timestamp) : []);
  assert.ok(sentAt.length > 5 && sentAt.slice(1).every((time, at) => time - sentAt[at] >= 45));
});
