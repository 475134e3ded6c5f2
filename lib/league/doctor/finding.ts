/** What a check finds, made safe for users to paste to the other team. */
import { secretHider } from "../peer/trace.ts";

/** What one check found. A failure's `detail` ends with what to do about it. */
export interface CheckResult {
  readonly state: "ok" | "failed" | "skipped";
  readonly detail: string;
}

export function passed(detail: string): CheckResult {
  return { state: "ok", detail };
}

export function failed(detail: string): CheckResult {
  return { state: "failed", detail };
}

/** For what is not configured. It does not fail the run. */
export function skipped(detail: string): CheckResult {
  return { state: "skipped", detail };
}

/** A quoted address is one that the user typed, perhaps with a space or without its scheme. */
const ADDRESS = new RegExp(
  `(${/(?<=")(?:\w\w+:?\/\/|\w\w+:\/|[^\s"/]*\w[.:]\w[^\s"/]*[/?])[^"\n]*/.source}` +
    `|${/\bhttps?:\/\/\S*[^\s.,:;)"]/.source})`,
);
const ORIGIN = /^(\w+(?::?\/\/|:\/))?([^/?#]*@)?((?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?(?=[/?#]|$))?/i;
const PART = /[^/?&=#]+/g;

/** No secret is one of these, or a slip for `mcp`, and a wrong path usually is. */
const PLAIN = /^([mcp]{2,4}|sse|api|v\d|cop|police|thief|login|chat|completions|messages)\W?$/i;

/**
 * All of an address but its host may be a secret. Hides those parts of every address in `text`, a
 * redirect's too, and those of `known` wherever a server has quoted them. Their lengths stay, by
 * which a bad copy of an address can be told.
 */
export function withoutSecrets(text: string, known: readonly string[] = []): string {
  const hide = secretHider(known.flatMap(withoutPlainParts));
  return text.split(ADDRESS).map((piece, at) => at % 2 ? outlineOf(piece) : hide(piece)).join("");
}

function outlineOf(address: string): string {
  const [origin, scheme = "", user, host = ""] = ORIGIN.exec(address)!;
  const rest = address.slice(origin.length)
    .replace(PART, (part) => PLAIN.test(part) ? part : `…(${part.length})`);
  return `${scheme}${user ? "…@" : ""}${host}${rest}`;
}

/** Our own advice names such parts. */
function withoutPlainParts(address: string): string[] {
  const url = URL.parse(address.includes("://") ? address : `http://${address}`);
  if (url === null) return [];
  const rest = `${url.pathname}/${url.username}/${url.password}${url.search}`;
  return [url.origin + rest.replace(PART, (part) => PLAIN.test(part) ? "" : part)];
}
