/** Why a URL does not answer as an MCP server, and what its owner should do. */
import { ProtocolErrorCode } from "@modelcontextprotocol/client";
import { HttpError } from "../peer/session.ts";
import { causeOf, connectionAdvice, proxyVariableFor } from "../../platform/network.ts";
import { printable } from "../../platform/text.ts";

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

export function diagnose(url: string, error: unknown): string {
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
