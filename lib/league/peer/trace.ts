/** `--trace`: a line of JSON for each HTTP request and answer, fit to show to the other team. */
import { messageOf } from "../../platform/text.ts";
import { parseExact } from "../protocol/json.ts";
import { sha256 } from "../protocol/seal.ts";

const MAX_BODY_LENGTH = 200_000;
/** A shorter part of an address, such as `api` or `police`, is also an ordinary word. */
const MIN_TOKEN_LENGTH = 8;
/** A part of an address that shares this much with a longer secret is a mistyped copy of it. */
const NEAR_MISS_LENGTH = 5;
/** After a separator of a path or a query, escaped or not. A host follows two slashes. */
const PART_START = String.raw`(?<=(?<!/)/|[?&=]|%2F|%3F|%26|%3D|&#x2F;)`;
const PART = RegExp(String.raw`${PART_START}[\w.~+-]+`, "gi");
const ADDRESS = /(https?:\/\/[\w.:[\]-]+)([^\s"'\\()<>]*)/g;

export type Tracer = (
  direction: "in" | "out",
  request: Request,
  answer: () => Promise<Response>,
) => Promise<Response>;

export function createTracer(addresses: readonly string[], write: (line: string) => void): Tracer {
  const hide = secretHider(addresses);
  const hidden = (_: string, value: unknown): unknown =>
    typeof value === "string" ? hide(hideMcpAddresses(value)) : value;
  let requests = 0;

  return async (direction, request, answer) => {
    const id = ++requests, { method, url, headers } = request;
    const log = (kind: string, fields: object): void =>
      write(
        JSON.stringify({ time: new Date().toISOString(), id, direction, kind, ...fields }, hidden),
      );
    // A session id is a credential, so only a digest tells the sessions apart.
    const session = headers.get("mcp-session-id");
    const long = Number(headers.get("content-length")) > MAX_BODY_LENGTH;
    log("request", {
      method,
      url,
      accept: headers.get("accept"),
      content_type: headers.get("content-type"),
      protocol_version: headers.get("mcp-protocol-version"),
      session: session && sha256(session).slice(0, 8),
      body: long ? "(too long to show)" : await bodyOf(request.clone()),
    });
    try {
      const response = await answer(), { status } = response;
      // An event stream may stay open, so nothing waits for its end.
      void bodyOf(response.clone()).then((body) => log("answer", { status, body }));
      return response;
    } catch (error) {
      log("answer", { error: messageOf(Object(error).cause ?? error) });
      throw error;
    }
  };
}

/**
 * Whatever in `addresses` follows the host may be a secret. An error page may quote an address
 * escaped or in part, and a caller may mistype it.
 */
export function secretHider(addresses: readonly string[]): (text: string) => string {
  const parts = addresses.flatMap((address) => URL.parse(address) ?? [])
    .flatMap(({ pathname, search, searchParams }) => [
      ...`${pathname}${search}`.split(/[/?&=]/),
      ...searchParams.values(),
    ])
    .filter((part) => part !== "" && part !== "mcp")
    .flatMap((part) => [part, encodeURIComponent(part)])
    .sort((a, b) => b.length - a.length);
  if (parts.length === 0) return (text) => text;
  const [tokens, words] = [true, false].map((long) =>
    parts.filter(({ length }) => length >= MIN_TOKEN_LENGTH === long)
  );
  const pieces = tokens.flatMap((token) =>
    Array.from(token.slice(NEAR_MISS_LENGTH - 1), (_, at) => token.slice(at, at + NEAR_MISS_LENGTH))
  );
  const anyOf = (texts: string[]): string => texts.map(RegExp.escape).join("|") || "(?!)";
  const secret = RegExp(`${anyOf(tokens)}|${PART_START}(?:${anyOf(words)})(?![\\w-])`, "gi");
  const nearMiss = RegExp(anyOf(pieces), "i");
  return (text) =>
    text.replace(secret, "…").replace(PART, (part) => nearMiss.test(part) ? "…" : part);
}

/** Greetings declare addresses that we do not call, a stranger's among them. */
function hideMcpAddresses(text: string): string {
  return text.replace(
    ADDRESS,
    (address, origin: string, rest: string) =>
      /\/mcp\b/.test(rest)
        ? origin + rest.replace(/[^/?&=]+/g, (part) => /^mcp\W*$/.test(part) ? part : "…")
        : address,
  );
}

/** The JSON in a body or in its last event, or else its text. */
async function bodyOf({ body }: Request | Response): Promise<unknown> {
  let text = "";
  try {
    for await (const chunk of body?.pipeThrough(new TextDecoderStream()) ?? []) {
      if ((text += chunk).length > MAX_BODY_LENGTH) return "(too long to show)";
    }
    return parseExact(text.match(/^data:.*/gm)?.at(-1)?.slice("data:".length) ?? text);
  } catch {
    return text || null;
  }
}
