import { request } from "node:http";
import { join } from "node:path";
import { Server } from "@modelcontextprotocol/server";
import { checkOpponent, checkPublicUrl, listen } from "../../lib/league/doctor/addresses.ts";
import { withoutSecrets } from "../../lib/league/doctor/finding.ts";
import { serveLeague } from "../../lib/league/peer/server.ts";
import { connect } from "../../lib/league/peer/session.ts";
import { serveMcp } from "../../lib/platform/mcp/serve.ts";
import { gmailError, INVALID_GRANT } from "../season/google_stand_in.ts";
import { COUNTED, team } from "../season/report_support.ts";
import { load, writeSettings } from "../settings/support.ts";
import { freePort, gridlock, scratch } from "../support/cli.ts";
import { gitTest } from "../support/programs.ts";

import assert from "node:assert/strict";

const LOCAL = { host: "127.0.0.1", port: 0 };
const urlOf = (port) => `http://127.0.0.1:${port}/mcp`;
const served = (server) => ({ url: urlOf(server.port), [Symbol.asyncDispose]: server.close });

function plainServer(handler) {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, handler);
  return served({ port: server.addr.port, close: () => server.shutdown() });
}

function toolServer(argumentsByTool) {
  const tools = Object.entries(argumentsByTool).map(([name, argument]) => ({
    name,
    inputSchema: { type: "object", properties: { [argument]: {} }, required: [argument] },
  }));
  const createServer = () => {
    const server = new Server({ name: "other", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => ({ tools }));
    return server;
  };
  return served(serveMcp({ ...LOCAL, openSession: () => ({ createServer }) }));
}

/** Forwards to `port` under the `Host` name `host`, as a tunnel does. */
function tunnel(port, host) {
  return plainServer(async (incoming) => {
    const headers = {
      ...Object.fromEntries(incoming.headers),
      host,
      "accept-encoding": "identity",
    };
    const body = await incoming.text();
    const reply = await new Promise((resolve) =>
      request(urlOf(port), { method: incoming.method, headers, agent: false }, resolve).end(body)
    );
    const text = (await Array.fromAsync(reply)).join("");
    return new Response(text || null, { status: reply.statusCode, headers: reply.headers });
  });
}

const opponentAt = (url) => checkOpponent(load({ "game.toml": `network.opponent_url = "${url}"` }));

function failsWith({ state, detail }, cause) {
  assert.equal(state, "failed", detail);
  assert.match(detail, cause);
}

async function doctor(cwd, args, env = {}) {
  const { code, stdout, stderr } = await gridlock(
    ["doctor", "--json", "--port", String(freePort()), ...args],
    { cwd, env: { XDG_STATE_HOME: cwd, P2P_GMAIL_TOKEN: "", ...env } },
  );
  assert.notEqual(stdout, "", stderr);
  const lines = stdout.trim().split("\n").map((line) => JSON.parse(line));
  const failed = lines.filter(({ ok }) => !ok).map(({ check }) => check);
  return { code, failed, ...Object.fromEntries(lines.map((line) => [line.check, line])) };
}

Deno.test("with nothing configured, doctor skips what it cannot try", async () => {
  using folder = scratch();
  const found = await doctor(folder.path, ["--role", "thief"]);
  assert.deepEqual([found.code, found.failed], [0, []]);
  assert.match(found.settings.detail, /gridgold, from the league's defaults/);
  for (const check of ["opponent", "public_url", "model", "gmail", "report", "commit"]) {
    assert.ok(found[check].skipped, check);
  }
  assert.deepEqual([...Deno.readDirSync(join(folder.path, "logs/gridgold"))], []);
});

Deno.test("doctor prints the game_uid of a real series, and calls none of the opponent's tools", async () => {
  using folder = scratch();
  const calls = [];
  await using peer = served(serveLeague(LOCAL, (tool) => (calls.push(tool), null)));
  const toml = 'game.group_id = "SMNGRP05"\nleague.opponent_id = "imreeyal"';
  writeSettings(folder.path, { "game.toml": toml });
  const found = await doctor(folder.path, ["--config", ".", "--opponent", peer.url]);
  assert.deepEqual([found.code, found.opponent.skipped, calls], [0, false, []]);
  assert.match(found.terms.detail, /game_uid b9e8c36d-0c11-72a6-2a4c-88451a5e5ad6/);
});

gitTest("doctor reports every failure in one run, each with a fix", async () => {
  using folder = scratch();
  using taken = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  await using ollama = plainServer(() =>
    Response.json({ error: "no such model" }, { status: 404 })
  );
  writeSettings(folder.path, {
    "game.toml": `paths.logs_dir = "game.json/logs"
      strategy.thief_brain = "solvr"
      trash_talk = { provider = "ollama", ollama_url = "${new URL(ollama.url).origin}" }`,
    "credentials.json": {},
  });
  new Deno.Command("git", { cwd: folder.path, args: ["init"] }).outputSync();
  const port = String(taken.addr.port);
  const found = await doctor(folder.path, [
    "--config",
    ".",
    "--port",
    port,
    "--opponent",
    urlOf(freePort()),
  ]);
  const fixes = {
    brains: /Choose one of/,
    port: /choose another port/,
    logs: /choose other --logs/,
    opponent: /nothing listens there. Start the peer/,
    model: /Check that Ollama runs/,
    secrets: /Add it to \.gitignore/,
  };
  assert.deepEqual([found.code, found.failed], [1, Object.keys(fixes)]);
  for (const [check, fix] of Object.entries(fixes)) assert.match(found[check].detail, fix);
});

Deno.test("doctor stops at bad settings with status 2", async () => {
  using folder = scratch();
  writeSettings(folder.path, { "game.toml": "[network]\nport = 1" });
  const found = await doctor(folder.path, ["--config", "."]);
  assert.deepEqual([found.code, found.failed], [2, ["settings"]]);
  assert.match(found.settings.detail, /game.toml:2/);
});

gitTest(
  "for a counted series doctor renews the token, sends nothing and wants a commit and a repository",
  async () => {
    await using us = await team(COUNTED);
    await using peer = served(serveLeague(LOCAL, () => null));
    const run = () => doctor(us.home, ["--config", "team", "--opponent", peer.url], us.env);
    us.google.onToken.push(INVALID_GRANT);
    assert.deepEqual((await run()).failed.toSorted(), ["commit", "gmail", "report"]);

    const git = (...args) => new Deno.Command("git", { cwd: us.home, args }).outputSync();
    git("init");
    Deno.writeTextFileSync(join(us.home, ".gitignore"), "token.json");
    git(
      "-c",
      "user.name=test",
      "-c",
      "user.email=test@example.com",
      "commit",
      "--allow-empty",
      "-m",
      "a",
    );
    assert.match((await run()).commit.detail, / and no repository\./);
    git("remote", "add", "origin", "https://me:t0ken@github.com/team/peer.git");
    const found = await run();
    assert.deepEqual([found.failed, us.google.mails], [[], []]);
    assert.match(found.commit.detail, / of https:\/\/github\.com\/team\/peer\./);
    assert.ok(
      found.commit.detail.includes(
        new TextDecoder().decode(git("rev-parse", "HEAD").stdout).trim(),
      ),
    );
    assert.match(found.report.detail, /series number 1, a first meeting/);
  },
);

Deno.test("doctor fails a sign-in that Google renews and Gmail will not take", async () => {
  await using us = await team(COUNTED);
  for (
    const [fault, fix] of [
      [gmailError(403, "accessNotConfigured", "It is disabled."), /Enable the Gmail API/],
      [gmailError(400, "failedPrecondition", "Mail service not enabled"), /account that has Gmail/],
      [{ status: 400, body: "Bad request" }, /a proxy's answer/],
    ]
  ) {
    us.google.fault = fault;
    const { gmail } = await doctor(us.home, ["--config", "team"], us.env);
    assert.equal(gmail.ok, false);
    assert.match(gmail.detail, fix);
  }
});

Deno.test("doctor fails a model that answers without a word", async () => {
  using folder = scratch();
  await using ollama = plainServer(() =>
    Response.json({ message: { content: " " }, done_reason: "stop", eval_count: 9 })
  );
  writeSettings(folder.path, {
    "game.toml": `trash_talk = { provider = "ollama", ollama_url = "${
      new URL(ollama.url).origin
    }" }`,
  });
  const found = await doctor(folder.path, ["--config", "."]);
  assert.deepEqual([found.code, found.failed], [1, ["model"]]);
  assert.match(found.model.detail, /the reply was empty\. Choose another model/);
});

Deno.test("checkOpponent blames neither a login for ngrok's quota nor the URL for a revision", async () => {
  let reply;
  await using edge = plainServer(async (request) => reply(await request.json().catch(() => ({}))));
  const headers = { "ngrok-error-code": "ERR_NGROK_727" };
  reply = () => new Response("", { status: 403, headers });
  failsWith(await opponentAt(edge.url), /spent its monthly allowance.*ERR_NGROK_727/);
  const error = { code: -32022, message: "Unsupported protocol version: 2025-11-25" };
  reply = ({ id }) => Response.json({ jsonrpc: "2.0", id, error }, { status: 400 });
  failsWith(await opponentAt(edge.url), /no revision of MCP/);
  error.message = "Try another version";
  for (const status of [400, 200]) {
    reply = ({ id }) => Response.json({ jsonrpc: "2.0", id, error }, { status });
    failsWith(await opponentAt(edge.url), /no revision of MCP/);
  }
  const serverInfo = { name: "other", version: "1" };
  const result = { protocolVersion: "2031-01-01", capabilities: {}, serverInfo };
  reply = ({ id }) => Response.json({ jsonrpc: "2.0", id, result });
  failsWith(await opponentAt(edge.url), /no revision of MCP/);
});

Deno.test("checkOpponent explains what a tunnel answers", async () => {
  let reply;
  await using edge = plainServer(() => reply);
  const causes = {
    404: /ends in \/mcp/,
    406: /Accept header/,
    421: /--host-header=rewrite/,
    502: /nothing answers behind/,
    530: /no route/,
  };
  for (const [status, cause] of Object.entries(causes)) {
    reply = new Response("", { status: Number(status) });
    failsWith(await opponentAt(edge.url), cause);
  }
  reply = Response.redirect(new URL("/login", edge.url), 302);
  failsWith(await opponentAt(edge.url), /redirects to http:\S+\/login\. .*a login page/);
  reply = new Response("<h1>Hello</h1>", { headers: { "content-type": "text/html" } });
  failsWith(await opponentAt(edge.url), /does not answer as an MCP server/);
  failsWith(await opponentAt(edge.url.replace("http:", "https:")), /TLS failed/);
  failsWith(await opponentAt(urlOf(8802)), /our own address/);
});

Deno.test("checkOpponent names another wire, and tries each role's URL", async () => {
  const league = { negotiate: "message", receive_turn: "message", submit_audit: "payload" };
  await using good = toolServer(league);
  await using other = toolServer({ negotiate: "message", commit_move: "move" });
  await using renamed = toolServer({ ...league, submit_audit: "message" });
  await using unrelated = toolServer({ weather: "city" });
  assert.equal((await opponentAt(good.url)).state, "ok");
  failsWith(await opponentAt(other.url), /another wire.*lacks receive_turn and submit_audit/);
  failsWith(await opponentAt(renamed.url), /another wire: its submit_audit takes message/);
  failsWith(await opponentAt(unrelated.url), /no league peer \(its tools: weather\)/);
  const toml = `network.opponent_urls = { cop = "${good.url}", thief = "${other.url}" }`;
  failsWith(await checkOpponent(load({ "game.toml": toml })), /league's tools\.\n.*another wire/);
});

Deno.test("checkPublicUrl passes only if the tunnel ends at this process", async () => {
  const port = freePort();
  await using ours = tunnel(port, "team.example");
  await using stranger = served(serveLeague(LOCAL, () => null));
  const check = async (url, more = "") => {
    const toml = `game.mcp_servers = "${url}"\n[network]\nmy_port = ${port}\n${more}`;
    const settings = load({ "game.toml": toml });
    await using server = listen(settings);
    return await checkPublicUrl(settings, server);
  };
  failsWith(await check(ours.url), /HTTP 421. Add public_hosts = \["team.example"\]/);
  assert.equal((await check(ours.url, 'public_hosts = ["team.example"]')).state, "ok");
  failsWith(await check(stranger.url), /leads to another peer/);
});

Deno.test("doctor's server fails a greeting rather than lose it", async () => {
  const port = freePort();
  await using _server = listen(load({ "game.toml": `network.my_port = ${port}` }));
  const session = await connect(urlOf(port), 30_000);
  await assert.rejects(session.call("negotiate", {}), /checking its set-up/);
  await session.close();
});

Deno.test("doctor's server answers at our own secret path, as play's does", async () => {
  const port = freePort(), url = `http://127.0.0.1:${port}/0ur-s3cret/mcp`;
  await using server = listen(
    load({ "game.toml": `game.mcp_servers = "${url}"\nnetwork.my_port = ${port}` }),
  );
  assert.equal((await server.reach(url)).state, "ok");
});

Deno.test("doctor shows no secret of any address, whoever quotes it", async () => {
  using folder = scratch();
  await using edge = plainServer(({ url }) => {
    const { pathname, search } = new URL(url), error = `no route ${pathname}${search}`;
    if (pathname.includes("M0DEL")) return Response.json({ error }, { status: 404 });
    if (pathname.includes("0URS")) return Response.redirect(new URL("/login?next=STR4NGE", url));
    return Response.json({ jsonrpc: "2.0", id: 0, error: { code: -1, message: error } });
  });
  const { origin } = new URL(edge.url);
  writeSettings(folder.path, {
    "game.toml": `game.mcp_servers = "${origin}/0URS-abcdefgh/mcp"
      network.opponent_urls = { cop = "${origin}/TH3IRS/mpc?key=T0KEN-abcd", thief = "http://127.0.0.1:${freePort()}/D0WN/sse" }
      trash_talk = { provider = "ollama", ollama_url = "${origin}/M0DEL" }`,
  });
  const args = ["doctor", "--config", ".", "--port", String(freePort())];
  const { stdout, stderr } = await gridlock(args, { cwd: folder.path });
  const found = await doctor(folder.path, ["--config", "."]);
  assert.doesNotMatch(
    stdout + stderr + JSON.stringify(found),
    /0URS|TH3IRS|T0KEN|D0WN|M0DEL|STR4NGE/,
  );
  assert.deepEqual(found.failed, ["public_url", "opponent", "model"]);
  assert.ok(found.opponent.detail.includes(`${origin}/…(6)/mpc?…(3)=…(10) `));
  assert.match(found.opponent.detail, /no route \/…\/mpc.*\n.*\/…\(4\)\/sse cannot be reached/);
  assert.match(found.public_url.detail, /redirects to \S+\/login/);
  assert.match(found.model.detail, /no route \/…\/api\/chat/);
  assert.match(stdout, /…\(N\) hides N characters/);
});

Deno.test("doctor hides the secrets of an address that it cannot use", async () => {
  using folder = scratch();
  const typed = "http://me:PASS@127.0.0.1:1/S3CRET/mcp";
  const { code, stdout, stderr } = await gridlock(["doctor", "--json", "--opponent", typed], {
    cwd: folder.path,
  });
  assert.equal(code, 2);
  for (const text of [JSON.parse(stdout).detail, stderr]) {
    assert.match(
      text,
      /such as https:\/\/team.example\/mcp .*"http:\/\/…@127.0.0.1:1\/…\(6\)\/mcp"/,
    );
  }
});

Deno.test("withoutSecrets outlines an address however it is mistyped, and leaves other text", () => {
  const shown = {
    '"x.example/S3CRET/mcp"': '"x.example/…(6)/mcp"',
    '"localhost:1?S3CRET"': '"localhost:1?…(6)"',
    '"htps://x.example/S3C RET/MCP"': '"htps://x.example/…(7)/MCP"',
    '"https//x.example/S3CRET"': '"https//x.example/…(6)"',
    '"https:/x.example#S3CRET"': '"https:/x.example#…(6)"',
    '"me:PASS@x.example/mcp"': '"…@x.example/mcp"',
    '"http://me:PA/SS@x.example/mcp"': '"http://…(5)/…(12)/mcp"',
    '"http://me:CUT-SHORT…"': '"http://…(13)"',
    "for url (http://[::1]:1/S3(C)RET/mcp): no": "for url (http://[::1]:1/…(8)/mcp): no",
  };
  assert.deepEqual(Object.keys(shown).map((text) => withoutSecrets(text)), Object.values(shown));
  const plain =
    'team/game.toml:1: "./brains/mine.ts", "C:/brain.ts" or "a@b.example" ends in /mcp.';
  assert.equal(withoutSecrets(plain, ["https://x.example/MCP"]), plain);
});
