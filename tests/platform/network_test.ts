import assert from "node:assert/strict";
import { createServer, request } from "node:http";
import { connectionAdvice, proxyVariableFor } from "../../lib/platform/network.ts";
import { COUNTED, team } from "../season/report_support.ts";
import { freePort, gridlock, scratch } from "../support/cli.ts";
import { environment } from "../support/models.ts";

const UNSET = Object.fromEntries(
  ["http_proxy", "https_proxy", "all_proxy", "no_proxy"]
    .flatMap((name) => [[name, ""], [name.toUpperCase(), ""]]),
);

/** A proxy for plain HTTP, to which every host is this machine. */
async function startProxy() {
  const hosts = new Set();
  const server = createServer((incoming, outgoing) => {
    const { hostname, port, pathname: path } = new URL(incoming.url);
    hosts.add(hostname);
    const headers = { ...incoming.headers, host: `127.0.0.1:${port}` };
    const options = { host: "127.0.0.1", port, path, method: incoming.method, headers };
    const forwarded = request({ ...options, agent: false }, (reply) => {
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
    });
    incoming.pipe(forwarded.on("error", () => outgoing.writeHead(502).end()));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    hosts,
    env: { ...UNSET, HTTP_PROXY: url, http_proxy: url },
    [Symbol.asyncDispose]: () =>
      new Promise((resolve) => (server.close(resolve), server.closeAllConnections())),
  };
}

Deno.test("play reaches an opponent through the proxy, and this machine without it", async () => {
  using folder = scratch();
  await using proxy = await startProxy();
  const [police, thief] = [freePort(), freePort()];
  const play = (role, port, opponent) =>
    gridlock([
      ...["play", "--games", "1", "--json", "--role", role, "--group", role],
      ...["--port", `${port}`, "--opponent", opponent],
    ], { cwd: folder.path, env: { ...proxy.env, no_proxy: "campus.invalid" } });
  const peers = await Promise.all([
    play("police", police, `http://them.invalid:${thief}/mcp`),
    play("thief", thief, `http://127.0.0.1:${police}/mcp`),
  ]);
  for (const { code, stderr } of peers) assert.equal(code, 0, stderr);
  assert.deepEqual([...proxy.hosts], ["them.invalid"]);
});

Deno.test("Gmail is called through the proxy", async () => {
  await using us = await team(COUNTED), proxy = await startProxy();
  // Apart from the command line, which would keep our stand-in on loopback off the proxy.
  const code = `import { checkSignIn } from "${
    import.meta.resolve("../../lib/league/season/report/gmail.ts")
  }";
    await checkSignIn(${JSON.stringify(us.settings().limits.gmail)});`;
  const options = { args: ["eval", code], env: { ...us.env, ...proxy.env }, stderr: "inherit" };
  assert.ok((await new Deno.Command(Deno.execPath(), options).output()).success);
  assert.deepEqual([[...proxy.hosts], us.google.paths.length], [["127.0.0.1"], 2]);
});

Deno.test("proxyVariableFor follows the scheme and NO_PROXY, and never names loopback", () => {
  using _ = environment({
    ...UNSET,
    https_proxy: "http://proxy.invalid",
    NO_PROXY: "example.org, .campus.example",
  });
  const urls = [
    "https://a.example",
    "http://a.example",
    "https://localhost",
    "https://example.org",
  ];
  assert.deepEqual(
    [...urls, "https://lab.campus.example", "https://notexample.org"].map(proxyVariableFor),
    ["https_proxy", undefined, undefined, undefined, undefined, "https_proxy"],
  );
});

Deno.test("connectionAdvice tells certificates and proxies apart, in Deno's own words", () => {
  using _ = environment({ ...UNSET, HTTPS_PROXY: "http://proxy.invalid" });
  const url = "https://them.example/mcp";
  for (
    const [said, advice] of [
      ["invalid peer certificate: UnknownIssuer", /DENO_TLS_CA_STORE=system/],
      ["invalid peer certificate: certificate expired: verification time 2", /clock/],
      ['invalid peer certificate: certificate not valid for name "them.example"', /another name/],
      ["proxy authentication required", /wants a login/],
      ["unsuccessful tunnel", /would not connect/],
      ["tcp connect error: Connection refused (os error 111)", /proxy in HTTPS_PROXY does not/],
    ]
  ) {
    const cause = new Error(
      `error sending request for url (${url}): client error (Connect): ${said}`,
    );
    assert.match(connectionAdvice(url, new TypeError("fetch failed", { cause })), advice);
  }
});
