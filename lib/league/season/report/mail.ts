/**
 * The league's e-mail, and what this user keeps for it: the sign-in, and the outbox of every report
 * handed to Gmail. That is apart from logs and settings, so that copying or deleting those cannot
 * lead to a second mail.
 */
import { join } from "node:path";
import { z } from "zod";
import { UserError } from "../../../platform/errors.ts";
import {
  exists,
  listFolder,
  removeFile,
  tryLockFile,
  writeAtomically,
} from "../../../platform/files.ts";
import { stateFolder } from "../../../platform/folders.ts";
import { messageOf, printable } from "../../../platform/text.ts";
import { artifactName } from "../../artifacts/mod.ts";
import { canonical, parseExact } from "../../protocol/json.ts";
import type { Settings } from "../../settings/settings.ts";
import { entriesOf, type LedgerEntry } from "../ledger.ts";
import type { SavedSeries } from "../result.ts";

export const LEAGUE_ADDRESS = "rmisegal+uoh26finalgame@gmail.com";

export interface Mail {
  readonly to: readonly string[];
  readonly subject: string;
  readonly body: string;
  /** The name of the attachment, which repeats the body. */
  readonly attachment: string;
}

/** A counted report goes to the league alone, and a friendly's to `recipients`. */
export function mailFor(series: SavedSeries, recipients: readonly string[]): Mail {
  const { final_result: totals, sub_games: rows, game_id: gameId } = series.result;
  const winner = totals.winner_group ?? "tie";
  const role = rows.find((row) => row.sub_game_number === 1)?.roles[series.ours] ?? "unknown";
  return {
    to: series.counted ? [LEAGUE_ADDRESS] : recipients,
    subject: printable(`Police-Thief series result: winner ${winner} (reported by ${role})`),
    body: canonical(parseExact(series.text)),
    attachment: artifactName("result", gameId),
  };
}

/** Gmail delivers to one mailbox whatever the case, the dots and the `+tag` of an address. */
export function reachesLeague(address: string): boolean {
  return mailboxOf(address) === mailboxOf(LEAGUE_ADDRESS);
}

function mailboxOf(address: string): string {
  return address.toLowerCase().replace(/\s|\+[^@]*/g, "").replace("@googlemail.", "@gmail.")
    .replaceAll(".", "");
}

const OutboxEntry = z.object({
  version: z.literal(1),
  group_id: z.string(),
  opponent_id: z.string(),
  counted: z.boolean(),
  fingerprint: z.string(),
  mail: z.enum(["unknown", "sent"]),
});

type OutboxEntry = z.output<typeof OutboxEntry>;

export function outboxPath(fingerprint: string): string {
  return join(outbox(), `${fingerprint}.json`);
}

/** What became of a series, by this computer's outbox and the team's ledger together. */
export function mailStatus(
  { paths }: Settings,
  { ours, fingerprint }: SavedSeries,
  entries: readonly LedgerEntry[] = entriesOf(paths.ledger, ours),
): LedgerEntry["mail"] {
  const path = outboxPath(fingerprint);
  // An outbox entry that cannot be read still shows an attempt.
  const attempt = exists(path) && (readEntry(path)?.mail ?? "unknown");
  const known = entries.find((entry) => entry.fingerprint === fingerprint)?.mail ?? "pending";
  return (["sent", "void", "unknown"] as const).find((state) =>
    state === attempt || state === known
  ) ?? known;
}

export function countedMails(groupId: string): OutboxEntry[] {
  return listFolder(outbox())
    .flatMap(({ name }) => name.endsWith(".json") ? readEntry(join(outbox(), name)) ?? [] : [])
    .filter((entry) => entry.counted && entry.group_id === groupId);
}

/**
 * Takes the sole right to mail a series, until it is disposed of or the process dies. Null if
 * another sender has it.
 */
export function reserve({ fingerprint }: SavedSeries): Disposable | null {
  try {
    return tryLockFile(join(outbox(), `${fingerprint}.lock`));
  } catch (error) {
    throw new UserError(`Nothing was sent, as ${outbox()} cannot be written: ${messageOf(error)}`);
  }
}

export function markMail(series: SavedSeries, mail: OutboxEntry["mail"] | "unsent"): void {
  const { ours: group_id, theirs: opponent_id, counted, fingerprint } = series;
  if (mail === "unsent") return removeFile(outboxPath(fingerprint));
  const entry: OutboxEntry = { version: 1, group_id, opponent_id, counted, fingerprint, mail };
  writeAtomically(outboxPath(fingerprint), `${JSON.stringify(entry)}\n`);
}

function outbox(): string {
  return join(stateFolder(), "outbox");
}

function readEntry(path: string): OutboxEntry | null {
  const text = Deno.readTextFileSync(path);
  try {
    return OutboxEntry.parse(JSON.parse(text));
  } catch {
    return null;
  }
}

/** The stored sign-in. It is outside every repository by default, so it cannot be committed. */
export function tokenPath(): string {
  return Deno.env.get("P2P_GMAIL_TOKEN") || join(stateFolder(), "gmail_token.json");
}

/** Google's client file, which only signing in needs. */
export function credentialsPath(): string {
  return Deno.env.get("P2P_GMAIL_CREDENTIALS") || "credentials.json";
}
