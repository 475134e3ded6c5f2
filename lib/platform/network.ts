/** Proxies and certificates, which Deno's `fetch` takes from the environment. */
import { messageOf } from "./text.ts";

const LOOPBACK = "localhost,127.0.0.0/8,::1,0.0.0.0";

export function isLoopback(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(URL.parse(url)?.hostname ?? "");
}

/**
 * Deno would send even a call to this machine through `HTTP_PROXY`. Call this before the first
 * `fetch`; Workers and child processes inherit it.
 */
export function keepLoopbackOffProxies(): void {
  const listed = exemptHosts();
  if (listed.endsWith(LOOPBACK)) return;
  Deno.env.set("NO_PROXY", [listed, LOOPBACK].filter(Boolean).join(","));
}

/** The innermost cause's words, which is where `fetch` and its users put what went wrong. */
export function causeOf(error: unknown): string {
  return error instanceof Error && error.cause ? causeOf(error.cause) : messageOf(error);
}

/** Whether `fetch` failed before it had a connection, so that it certainly sent nothing. */
export function neverConnected(error: unknown): boolean {
  return causeOf(error).includes("client error (Connect)");
}

const ADVICE: readonly (readonly [RegExp, string])[] = [
  [
    /UnknownIssuer|CaUsedAsEndEntity/,
    "its certificate comes from an authority that Deno does not know, as on a network that " +
    "inspects TLS. Set DENO_TLS_CA_STORE=system to trust this machine's authorities, or " +
    "DENO_CERT to that authority's PEM file",
  ],
  [
    /certificate.*(expired|not ?valid ?yet)/i,
    "its certificate is out of date, or this machine's clock is wrong",
  ],
  [/not valid for name/, "its certificate is for another name. Check the host in the URL"],
  [
    /proxy authentication required/i,
    "the proxy wants a login. Give it in HTTPS_PROXY, with NAME:PASSWORD@ before the host",
  ],
  [
    /unsuccessful tunnel/i,
    "the proxy would not connect to it. Check the URL and any login in HTTPS_PROXY, or name " +
    "the host in NO_PROXY",
  ],
];

/** What to do if a certificate or a proxy made `fetch(url)` fail, or else undefined. */
export function connectionAdvice(url: string, error: unknown): string | undefined {
  const cause = causeOf(error).replaceAll(url, ""), variable = proxyVariableFor(url);
  // With a proxy, the only connection that we make ourselves is to the proxy.
  if (variable !== undefined && /tcp connect error|dns error/.test(cause)) {
    return `the proxy in ${variable} does not answer. Correct that variable, or unset it`;
  }
  return ADVICE.find(([sign]) => sign.test(cause))?.[1];
}

/** The variable that names the proxy for `url`, if a proxy is used. */
export function proxyVariableFor(url: string): string | undefined {
  const { protocol, hostname } = new URL(url);
  const exempt = exemptHosts().split(",").map((host) => host.trim().replace(/^\*?\./, ""));
  const covers = (host: string): boolean => host === "*" || `.${hostname}`.endsWith(`.${host}`);
  if (isLoopback(url) || exempt.some(covers)) return undefined;
  return [`${protocol.slice(0, -1)}_proxy`, "all_proxy"]
    .flatMap((name) => [name.toUpperCase(), name]).find((name) => Deno.env.get(name));
}

function exemptHosts(): string {
  return (Deno.env.get("NO_PROXY") || Deno.env.get("no_proxy") || "").trim();
}
