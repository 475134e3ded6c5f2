/** Signing in to Gmail and sending. Every call passes the gatekeeper, and no secret is printed. */
import { CodeChallengeMethod, OAuth2Client } from "google-auth-library";
import MailComposer from "nodemailer/lib/mail-composer";
import { z } from "zod";
import {
  gatekeeperFor,
  Refusal,
  retryAfterMs,
  type ServiceLimits,
  statusOf,
} from "../../../models/gatekeeper/mod.ts";
import { within } from "../../../platform/deadline.ts";
import { UserError } from "../../../platform/errors.ts";
import { exists, readText, writeAtomically } from "../../../platform/files.ts";
import {
  causeOf,
  connectionAdvice,
  isLoopback,
  neverConnected,
} from "../../../platform/network.ts";
import { count, printable } from "../../../platform/text.ts";
import { credentialsPath, type Mail, tokenPath } from "./mail.ts";

const SEND_SCOPE = "https://www.googleapis.com/auth/gmail.send";
const SIGN_IN = 'Run "gridlock report --sign-in".';

const SEND_URL = "https://gmail.googleapis.com/gmail/v1/users/me/messages/send";
const TOKEN_URL = "https://oauth2.googleapis.com/token";
/** A sign-in that ends sooner than this might not outlast a series. */
const SERIES_SECONDS = 3600;
const ANSWER_MS = 30_000;
const CONSENT_MINUTES = 10;

const Application = z.object({ client_id: z.string().min(1), client_secret: z.string().min(1) });

// Google's own libraries store a sign-in in this shape, without the version.
const GmailAccount = Application.extend({
  version: z.literal(1).optional(),
  refresh_token: z.string().min(1),
});

type Application = z.output<typeof Application>;

type Delivery =
  | { readonly kind: "sent" }
  | { readonly kind: "unsent" | "unknown"; readonly cause: string };

/** Proves that the stored sign-in can send, without sending, or throws a `UserError` with the fix. */
export async function checkSignIn(limits: ServiceLimits): Promise<void> {
  const client = await signedInClient(limits);
  if (Object(client.credentials).refresh_token_expires_in < SERIES_SECONDS) {
    throw new UserError(`This sign-in ends within the hour. ${SIGN_IN}`);
  }
  // Google renews a sign-in even while the Gmail API is off, and our scope allows no call but this.
  await gatekeeperFor("gmail", limits).call(() => post(client, {})).catch((error) => {
    if (!refusedMessage(error)) throw new UserError(explain(error, client));
  });
}

/**
 * Repeats an attempt only if it certainly sent nothing, so a mail never goes twice. `note` hears of
 * each attempt while there is still time to write it down, or to stop it by throwing.
 */
export async function send(
  mail: Mail,
  limits: ServiceLimits,
  note: (state: "unknown" | "unsent") => void,
): Promise<Delivery> {
  let client: OAuth2Client | undefined, inDoubt = false;
  try {
    const raw = (await compose(mail)).toBase64({ alphabet: "base64url" });
    const sender = client = await signedInClient(limits);
    await gatekeeperFor("gmail", limits).call(async () => {
      note("unknown");
      try {
        await post(sender, { raw });
      } catch (error) {
        inDoubt = !provesUnsent(error);
        if (!inDoubt) note("unsent");
        throw error;
      }
    }, { retry: mayResend });
    return { kind: "sent" };
  } catch (error) {
    return { kind: inDoubt ? "unknown" : "unsent", cause: explain(error, client) };
  }
}

async function post(client: OAuth2Client, message: { readonly raw?: string }): Promise<void> {
  // Not `client.request`, which may refresh the token and repeat the call by itself.
  const { data } = await client.transporter.request<{ id?: string }>({
    method: "POST",
    url: googleUrl(SEND_URL),
    headers: { authorization: `Bearer ${client.credentials.access_token}` },
    data: message,
  });
  if (!data.id) throw new Error("the reply names no message");
}

async function signedInClient(limits: ServiceLimits): Promise<OAuth2Client> {
  const account = readAccount();
  const client = googleClient(account);
  client.setCredentials({ refresh_token: account.refresh_token });
  await gatekeeperFor("gmail", limits).call(() => client.getAccessToken()).catch((error) => {
    throw new UserError(explain(error, client));
  });
  requireSendScope(client.credentials.scope);
  return client;
}

/** Gmail fills in the sender. Base64 keeps the body's bytes, which a text encoding would re-wrap. */
function compose({ to, subject, body, attachment }: Mail): Promise<Uint8Array> {
  const part = { content: body, contentTransferEncoding: "base64" } as const;
  return new MailComposer({
    to: [...to],
    subject,
    text: part,
    attachments: [{ ...part, filename: attachment, contentType: "application/json" }],
  }).compile().build();
}

function readAccount(): z.output<typeof GmailAccount> {
  const path = tokenPath();
  if (!exists(path)) throw new UserError(`Nobody has signed in to Gmail. ${SIGN_IN}`);
  return readSecret(path, GmailAccount, `${path} is not a Gmail sign-in. ${SIGN_IN}`);
}

/** Reads the OAuth client file that the Google Cloud console offers for download. */
function readApplication(given?: string): Application {
  const path = given ?? credentialsPath();
  const expected = 'the JSON file of a Google OAuth client of type "Desktop app"';
  if (!exists(path)) {
    const absent = `There is no ${path}. Give --sign-in the path of ${expected}.`;
    if (given !== undefined || !exists(tokenPath())) throw new UserError(absent);
    // An earlier sign-in remembers its client, so the weekly renewal needs no file.
    return readSecret(tokenPath(), Application, absent);
  }
  const schema = z.object({ installed: Application });
  return readSecret(path, schema, `${path} is not ${expected}.`).installed;
}

/** `GRIDLOCK_GOOGLE_URL` puts a local stand-in in the place of every Google address. */
function googleUrl(real: string): string {
  const standIn = Deno.env.get("GRIDLOCK_GOOGLE_URL");
  if (!standIn) return real;
  if (isLoopback(standIn)) return new URL(new URL(real).pathname, standIn).href;
  throw new UserError("GRIDLOCK_GOOGLE_URL must be a loopback URL, as it receives your token.");
}

/** A plain OAuth client: unlike `GoogleAuth`, it never looks for a cloud metadata server. */
function googleClient(application: Application, redirectUri?: string): OAuth2Client {
  const client = new OAuth2Client({
    clientId: application.client_id,
    clientSecret: application.client_secret,
    redirectUri,
    endpoints: {
      oauth2AuthBaseUrl: googleUrl("https://accounts.google.com/o/oauth2/v2/auth"),
      oauth2TokenUrl: googleUrl(TOKEN_URL),
    },
    // Nothing but the gatekeeper may repeat a call: not the library, and not a redirect.
    transporterOptions: {
      timeout: ANSWER_MS,
      retryConfig: { retry: 0 },
      redirect: "manual",
      fetchImplementation: fetchOnce,
    },
  });
  client.transporter.interceptors.response.add({
    // The library takes any successful reply for an object, even a captive portal's page.
    resolved: (response) =>
      typeof response.data === "object" && response.data !== null
        ? Promise.resolve(response)
        : Promise.reject(new Error("the reply was empty or not JSON")),
  });
  return client;
}

/**
 * Deno's `fetch`, which follows the proxy variables. It would take a dropped connection for a stale
 * one and send again, so each call has a new connection and a body that can be read only once.
 */
async function fetchOnce(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  const request = new Request(url, init), body = new Blob([await request.bytes()]);
  using client = Deno.createHttpClient({ poolMaxIdlePerHost: 0 });
  const response = await fetch(request, { body, client });
  return new Response(response.body && await response.bytes(), response);
}

/** The league allows no scope but `gmail.send`. */
function requireSendScope(granted: string | undefined): void {
  // OAuth leaves the scope out when it is the one that was asked for.
  if (granted === undefined || granted.trim() === SEND_SCOPE) return;
  throw new UserError(
    granted.split(" ").includes(SEND_SCOPE)
      ? `This sign-in may do more than send mail, which the league forbids. ${SIGN_IN}`
      : `This sign-in may not send mail: tick that box on Google's consent page. ${SIGN_IN}`,
  );
}

/** A parser's own message would quote the file. */
function readSecret<Value>(path: string, schema: z.ZodType<Value>, otherwise: string): Value {
  const text = readText(path, 256 * 1024);
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw new UserError(otherwise);
  }
}

/** Whether it is certain that Gmail sent nothing. A server fault or a silence leaves it open. */
function provesUnsent(error: unknown): boolean {
  const status = statusOf(error);
  return status === null ? neverConnected(error) : status >= 400 && status < 500;
}

/** Whether a send that certainly failed is worth repeating. Gmail has rate limits under 403 too. */
function mayResend(error: unknown): boolean {
  const status = statusOf(error);
  if (status === 403) return reasonsOf(error).some((reason) => /rateLimitExceeded/i.test(reason));
  return status === 429 || (status === null && neverConnected(error));
}

/** A sentence for the user, with its fix and without the client's secrets or `others`. */
function explain(error: unknown, client?: OAuth2Client, others: readonly string[] = []): string {
  if (error instanceof UserError || error instanceof Refusal) return error.message;
  const status = statusOf(error), reasons = reasonsOf(error);
  if (reasons.includes("invalid_grant")) {
    return "Google no longer accepts this sign-in. It was revoked, or the project is in testing " +
      `mode, where a sign-in lasts 7 days. ${SIGN_IN}`;
  }
  const { access_token, refresh_token } = client?.credentials ?? {};
  const said = [client?._clientSecret, access_token, refresh_token, ...others].reduce<string>(
    (text, secret) => secret ? text.replaceAll(secret, "[secret]") : text,
    status === null ? causeOf(error) : Object(error).message,
  );
  const quoted = printable(said, 300).replace(/\.$/, "");
  const advice = status === null && connectionAdvice(googleUrl(TOKEN_URL), error);
  if (advice) return `Google cannot be reached: ${advice}.`;
  if (status === null) return `Google gave no usable answer (${quoted}). Check the connection.`;
  return `Google answered HTTP ${status}${quoted && ` (${quoted})`}. ${fixFor(error)}`.trim();
}

function fixFor(error: unknown): string {
  const status = statusOf(error)!, reasons = reasonsOf(error), waitMs = retryAfterMs(error);
  if (status === 401) return SIGN_IN;
  if (reasons.includes("accessNotConfigured")) {
    return "Enable the Gmail API in the Google Cloud project.";
  }
  if (reasons.includes("failedPrecondition")) return `Use an account that has Gmail. ${SIGN_IN}`;
  if (waitMs > 0) return `Try again later, in ${count(Math.ceil(waitMs / 60_000), "minute")}.`;
  if (status >= 500 || mayResend(error)) return "Try again later.";
  return isFromGoogle(error) ? "" : "That may be a proxy's answer. Check the connection.";
}

/** Whether Gmail got as far as finding fault with the message itself. */
function refusedMessage(error: unknown): boolean {
  return statusOf(error) === 400 && isFromGoogle(error) &&
    !reasonsOf(error).includes("failedPrecondition");
}

/** Google's refusals are JSON with an `error`, whereas a proxy's are a page or plain text. */
function isFromGoogle(error: unknown): boolean {
  return Object(error).response?.data?.error !== undefined;
}

/** The token endpoint gives one code in `error`; Gmail lists reasons in `error.errors`. */
function reasonsOf(error: unknown): string[] {
  const body = Object(error).response?.data?.error;
  if (typeof body === "string") return [body];
  return [body?.errors ?? []].flat().map((item) => String(item?.reason));
}

/**
 * Has `show` give the user Google's consent page, waits for the answer and stores the sign-in. This
 * is Google's flow for desktop programs: a loopback redirect, guarded by PKCE and a state.
 */
export async function signIn(
  clientFile: string | undefined,
  limits: ServiceLimits,
  show: (url: string) => void,
): Promise<void> {
  const application = readApplication(clientFile);
  const state = crypto.randomUUID();
  const answer = Promise.withResolvers<URLSearchParams>();
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const query = new URL(request.url).searchParams;
    if (query.get("state") !== state) return new Response("Not this sign-in.", { status: 400 });
    answer.resolve(query);
    return new Response("Gridlock has Google's answer. Go back to the terminal.", {
      headers: { connection: "close" },
    });
  });
  const client = googleClient(application, `http://127.0.0.1:${server.addr.port}`);
  const { codeVerifier, codeChallenge } = await client.generateCodeVerifierAsync();
  show(client.generateAuthUrl({
    scope: SEND_SCOPE,
    state,
    code_challenge: codeChallenge,
    code_challenge_method: CodeChallengeMethod.S256,
    // Google hands out a refresh token only with both of these.
    access_type: "offline",
    prompt: "consent",
  }));

  const query = await within(CONSENT_MINUTES * 60_000, answer.promise).catch(() => {
    throw new UserError(`Nobody signed in within ${CONSENT_MINUTES} minutes. ${SIGN_IN}`);
  });
  const code = query.get("code");
  if (code === null) {
    const reason = printable(query.get("error") ?? "no reason given", 80);
    throw new UserError(`Google did not grant access (${reason}). ${SIGN_IN}`);
  }
  const { tokens } = await gatekeeperFor("gmail", limits)
    .call(() => client.getToken({ code, codeVerifier }))
    .catch((error) => {
      throw new UserError(explain(error, client, [code, codeVerifier]));
    });
  requireSendScope(tokens.scope);
  if (!tokens.refresh_token) throw new UserError(`Google gave no lasting sign-in. ${SIGN_IN}`);
  const account = { ...application, refresh_token: tokens.refresh_token };
  const stored = { version: 1, type: "authorized_user", ...account, scopes: [SEND_SCOPE] };
  writeAtomically(tokenPath(), `${JSON.stringify(stored, null, 2)}\n`, { mode: 0o600 });
}
