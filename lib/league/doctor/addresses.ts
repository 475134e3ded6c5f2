/** Whether each address of a match answers: our port, our tunnel and the opponent's. */
import { ProtocolErrorCode } from "@modelcontextprotocol/client";
import { rival, type Role } from "../../chase/mod.ts";
import { causeOf, connectionAdvice, isLoopback, proxyVariableFor } from "../../platform/network.ts";
import { printable } from "../../platform/text.ts";
import { declaredPaths, serveLeague } from "../peer/server.ts";
import { connect, HttpError, type ListedTool } from "../peer/session.ts";
import { type LeagueTool, TOOL_ARGUMENTS } from "../protocol/wire.ts";
import type { Settings } from "../settings/settings.ts";
import { type CheckResult, failed, passed, skipped } from "./finding.ts";

/** We never call `receive_control`, so a peer without it is playable. */
const NEEDED: readonly LeagueTool[] = ["negotiate", "receive_turn", "submit_audit"];

export interface OwnServer extends AsyncDisposable {
  /** Whether calls to `url` arrive at this very process. */
  reach(url: string): Promise<CheckResult>;
}

/** Serves as `play` would, but takes no greeting: one that we acknowledged would be lost. */
export function listen({ network, team }: Settings): OwnServer {
  const probes = new Set<unknown>();
  let refused = false;
  const onRefusal = (): void => void (refused = true);
  const paths = declaredPaths(team);
  const serving = serveLeague({ ...network, paths, onRefusal }, (tool, body) => {
    if (tool !== "receive_control") return "This peer is checking its set-up. Try again shortly.";
    probes.add(Object(body).payload);
    return null;
  });

  async function reach(url: string): Promise<CheckResult> {
    const payload = crypto.randomUUID();
    try {
      const session = await connect(url, network.callTimeoutMs);
      await session.call("receive_control", { kind: "status", sender: "police", payload })
        .finally(() => session.close());
    } catch (error) {
      const named = refused && error instanceof HttpError && /to the host ([^"]+)/.exec(error.said);
      if (!named) return failed(diagnose(url, error));
      const host = printable(named[1], 100);
      return failed(
        `${url} reaches us under the host name ${host}, which we answer with HTTP 421. ` +
          `Add public_hosts = ["${host}"] under [network] in game.toml.`,
      );
    }
    if (probes.has(payload)) return passed(`${url} reaches this peer.`);
    return failed(`${url} leads to another peer. Point the tunnel at port ${network.port}.`);
  }

  return { reach, [Symbol.asyncDispose]: () => serving.close() };
}

export async function checkPublicUrl(
  { team, network }: Settings,
  server: OwnServer | null,
  only?: Role,
): Promise<CheckResult> {
  const { cop: police, thief } = team.mcp_servers;
  const urls = [...new Set(only ? [{ police, thief }[only]] : [police, thief])]
    .filter((url) => !isOwnPort(url, network.port));
  if (urls.length === 0) return skipped("No tunnel is set as mcp_servers under [game].");
  if (server === null) return skipped("It cannot be tried until the port is free.");
  const findings = await Promise.all(urls.map(server.reach));
  const failure = findings.find(({ state }) => state === "failed");
  if (failure === undefined) return passed(findings.map(({ detail }) => detail).join("\n"));
  const split = "If each role has its own process, check each with --only and its --port.";
  return urls.length > 1 ? failed(`${failure.detail}\n${split}`) : failure;
}

function isOwnPort(url: string, port: number): boolean {
  return isLoopback(url) && Number(new URL(url).port || 80) === port;
}

/** Lists the opponent's tools and calls none, so no game starts. */
export async function checkOpponent(settings: Settings, only?: Role): Promise<CheckResult> {
  const { opponentUrls } = settings.network;
  if (opponentUrls === null) return skipped("None is set, so play starts a sparring partner.");
  const urls = only ? [opponentUrls[rival(only)]] : [...new Set(Object.values(opponentUrls))];
  const findings = await Promise.all(urls.map((url) => checkUrl(url, settings)));
  const detail = findings.map((finding) => finding.detail).join("\n");
  const down = findings.filter(({ state }) => state === "failed").length;
  if (down === 0) return passed(detail);
  const maybe = "Some teams start each role's peer only for its own sub-games: ask them.";
  return failed(down < urls.length ? `${detail}\n${maybe}` : detail);
}

async function checkUrl(url: string, { network, team }: Settings): Promise<CheckResult> {
  if (isOwnPort(url, network.port) || Object.values(team.mcp_servers).includes(url)) {
    return failed(`${url} is our own address. Give the other team's URL, or choose another port.`);
  }
  try {
    const session = await connect(url, network.callTimeoutMs);
    const fault = toolFault(await session.tools().finally(() => session.close()));
    return fault === null ? passed(`${url} serves the league's tools.`) : failed(`${url} ${fault}`);
  } catch (error) {
    return failed(diagnose(url, error));
  }
}

function toolFault(tools: readonly ListedTool[]): string | null {
  const names = tools.map(({ name }) => name);
  const missing = NEEDED.filter((tool) => !names.includes(tool));
  const offered = printable(names.join(", "), 160) || "none";
  if (missing.length === NEEDED.length) {
    return `is an MCP server, but no league peer (its tools: ${offered}). Check the URL.`;
  }
  if (missing.length > 0) {
    return `speaks another wire, which Gridlock cannot play: it lacks ${missing.join(" and ")} ` +
      `(its tools: ${offered}). Ask the other team to run the reference-v3 wire.`;
  }
  for (const tool of NEEDED) {
    const { properties, required = [] } = tools[names.indexOf(tool)].inputSchema;
    const expected = TOOL_ARGUMENTS[tool], takes = Object.keys(properties ?? {});
    const fits = takes.length === 0 || takes.includes(expected);
    if (fits && required.every((name) => name === expected)) continue;
    return `speaks another wire: its ${tool} takes ${printable(takes.join(", "), 80)}. ` +
      `Ask the other team to take only "${expected}", as the reference-v3 wire does.`;
  }
  return null;
}

const NOTHING_BEHIND = "the tunnel is up, but nothing answers behind it. " +
  "Start the peer, and check that the tunnel forwards to its port";

const GUARDED = "something in front of the peer wants a login. League peers send none, so " +
  "turn off the tunnel's authentication and bot checks";

const SPENT = "the tunnel's ngrok account has spent its monthly allowance. Its owner needs " +
  "another tunnel, such as cloudflared";

const OTHER_REVISION = "it speaks no revision of MCP that Gridlock does (2024-11-05 to " +
  "2026-07-28). Ask the other team to change its MCP library's version, or update Gridlock";

/** ngrok gives these under statuses that mean something else, such as 403. */
const BY_NGROK_CODE: Readonly<Record<string, string>> = {
  725: SPENT,
  727: SPENT,
  3200: "the ngrok tunnel is offline. Start it, and check that the URL is today's",
  8012: NOTHING_BEHIND,
};

const BY_STATUS: Readonly<Record<number, string>> = {
  401: GUARDED,
  403: GUARDED,
  404: "nothing is at this path, or the tunnel is offline. Check that the URL is today's and " +
    "ends in /mcp",
  405: "it takes no MCP messages here. Check that the URL ends in /mcp, and that the peer serves " +
    "streamable HTTP rather than SSE",
  406:
    "a peer is there, but our Accept header did not reach it. A 406 is healthy only for a bare " +
    "GET, so stop the proxy from rewriting that header",
  407: "the proxy wants a login. Give it in HTTP_PROXY, with NAME:PASSWORD@ before the host",
  421: "the peer refuses the tunnel's host name. Have the tunnel rewrite Host, with ngrok's " +
    "--host-header=rewrite or Cloudflare's originRequest.httpHostHeader",
  429: "the tunnel is over its rate limit. Wait a minute, or use another tunnel",
  502: NOTHING_BEHIND,
  503: NOTHING_BEHIND,
  504: NOTHING_BEHIND,
  530: "Cloudflare has no route to this tunnel. Start cloudflared again, and pass on its URL if " +
    "that changes",
};

const BY_CAUSE: readonly (readonly [RegExp, string])[] = [
  [/refused/i, "nothing listens there. Start the peer, and check the port in the URL"],
  [
    /dns|lookup/i,
    "the host name is unknown. Check its spelling; a free tunnel's changes on restart",
  ],
  [/certificate|tls|corrupt message/i, "TLS failed. Check for https:// where http:// is meant"],
  [/no answer in|timed out/i, "it gave no answer in time. Check the peer and any firewall"],
];

const NAMES_REVISION = /unsupported protocol version|protocol version is not supported/i;

/** Since 2026-07-28 this fault has a code, and each SDK words it in its own way. */
const REVISION_CODE = ProtocolErrorCode.UnsupportedProtocolVersion;
const HAS_REVISION_CODE = new RegExp(`"code":\\s*${REVISION_CODE}\\b`);

/** How the SDK tells of a redirect that it will not follow, and where that points. */
const REDIRECT = /Redirect (?:to|from https to plain http not followed; try) (\S+)/;

/** Why a URL does not answer as an MCP server, and what its owner should do. */
function diagnose(url: string, error: unknown): string {
  if (error instanceof HttpError) {
    return `${url} answered HTTP ${error.status}: ${adviceFor(url, error)}.`;
  }
  const cause = causeOf(error);
  if (NAMES_REVISION.test(cause) || Object(error).code === REVISION_CODE) {
    return `${url} answered, but ${OTHER_REVISION}.`;
  }
  const target = REDIRECT.exec(cause)?.[1];
  if (target !== undefined) {
    return `${url} redirects to ${printable(target, 160)}. If the peer is there, use that URL. ` +
      `If it is a login page, ${GUARDED}.`;
  }
  // The URL is often quoted in the cause, and may hold any of the words below.
  const advice = connectionAdvice(url, error) ??
    BY_CAUSE.find(([sign]) => sign.test(cause.replaceAll(url, "")))?.[1];
  if (advice !== undefined) return `${url} cannot be reached: ${advice}.`;
  return `${url} does not answer as an MCP server (${printable(cause, 160)}). ` +
    "Check the URL, and that the tunnel forwards to the peer's port.";
}

function adviceFor(url: string, { status, headers, said }: HttpError): string {
  const ngrok = /ERR_NGROK_(\d{1,6})/.exec(headers.get("ngrok-error-code") ?? said)?.[1];
  if (ngrok !== undefined) {
    const advice = BY_NGROK_CODE[ngrok] ?? "ngrok stopped the call. Look the code up in its docs";
    return `${advice} (ERR_NGROK_${ngrok})`;
  }
  if (NAMES_REVISION.test(said) || HAS_REVISION_CODE.test(said)) return OTHER_REVISION;
  const advice = BY_STATUS[status] ?? "check the URL, and look in the peer's own log";
  // Over plain HTTP a proxy's own refusal looks like the server's.
  const proxy = url.startsWith("http:") && status !== 407 && proxyVariableFor(url);
  return proxy ? `${advice}. The answer may also be that of the proxy in ${proxy}` : advice;
}
