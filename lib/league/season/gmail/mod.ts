/** Sends mail as the signed-in user. Every call to Google passes the gatekeeper. */
import type { OAuth2Client } from "google-auth-library";
import MailComposer from "nodemailer/lib/mail-composer";
import { gatekeeperFor, type ServiceLimits } from "../../../models/gatekeeper/mod.ts";
import { UserError } from "../../../platform/errors.ts";
import type { Mail } from "../report/mail.ts";
import {
  explain,
  googleClient,
  googleUrl,
  mayResend,
  provesUnsent,
  readAccount,
  refusedMessage,
  requireSendScope,
  SIGN_IN,
} from "./account.ts";

const SEND_URL = "https://gmail.googleapis.com/gmail/v1/users/me/messages/send";
/** A sign-in that ends sooner than this might not outlast a series. */
const SERIES_SECONDS = 3600;

type Delivery =
  | { readonly kind: "sent" }
  | { readonly kind: "unsent" | "unknown"; readonly cause: string };

/** Told of each attempt while there is still time to write it down. */
interface SendListener {
  /** Throws to stop the attempt. */
  leaving(): void;
  /** The attempt certainly sent nothing. */
  returned(): void;
}

/** Proves that the stored sign-in can send, without sending, or throws a `UserError` with the fix. */
export async function checkSignIn(limits: ServiceLimits): Promise<void> {
  const client = await signedInClient(limits);
  const { refresh_token_expires_in: left } = client.credentials as {
    refresh_token_expires_in?: number;
  };
  if (left !== undefined && left < SERIES_SECONDS) {
    throw new UserError(`This sign-in ends within the hour. ${SIGN_IN}`);
  }
  // Google renews a sign-in even while the Gmail API is off, and our scope allows no call but this.
  await gatekeeperFor("gmail", limits).call(() => post(client, {})).catch((error) => {
    if (!refusedMessage(error)) throw new UserError(explain(error, secretsOf(client)));
  });
}

/** Repeats an attempt only if it certainly sent nothing, so a mail never goes twice. */
export async function send(
  mail: Mail,
  limits: ServiceLimits,
  listener: SendListener,
): Promise<Delivery> {
  let client: OAuth2Client | undefined, inDoubt = false;
  try {
    const raw = (await compose(mail)).toBase64({ alphabet: "base64url" });
    const sender = client = await signedInClient(limits);
    await gatekeeperFor("gmail", limits).call(async () => {
      listener.leaving();
      inDoubt = true;
      try {
        await post(sender, { raw });
      } catch (error) {
        inDoubt = !provesUnsent(error);
        if (!inDoubt) listener.returned();
        throw error;
      }
    }, { retry: mayResend });
    return { kind: "sent" };
  } catch (error) {
    return { kind: inDoubt ? "unknown" : "unsent", cause: explain(error, secretsOf(client)) };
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
  try {
    await gatekeeperFor("gmail", limits).call(() => client.getAccessToken());
  } catch (error) {
    throw new UserError(explain(error, secretsOf(client)));
  }
  requireSendScope(client.credentials.scope);
  return client;
}

function secretsOf(client: OAuth2Client | undefined): (string | null | undefined)[] {
  const { access_token: access, refresh_token: refresh } = client?.credentials ?? {};
  return [client?._clientSecret, access, refresh];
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
