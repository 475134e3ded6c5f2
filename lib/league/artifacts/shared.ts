/** What the four artifacts have in common: their input, header, hashes and file names. */
import type { Result, Scoring } from "../../chase/mod.ts";
import type { Terms } from "../../chase/terms.ts";
import type { Evidence } from "../audit/evidence.ts";
import { asFields, type Fields } from "../audit/loose.ts";
import type { Audit } from "../audit/verdict.ts";
import { canonical } from "../protocol/json.ts";
import { sha256 } from "../protocol/seal.ts";
import type { DigestKind } from "../protocol/settlement.ts";
import type { Identity } from "../protocol/wire.ts";

/** The version of what Gridlock adds to the league's shapes. */
export const FORMAT_VERSION = 1;
const LEAGUE_SCHEMA_VERSION = "1.1";
export const TIMEZONE = "UTC";

export function headerOf(
  { gameId, gameUid }: Series,
  purpose: string,
): Fields & { readonly links: Fields } {
  return {
    _schema: purpose,
    schema_version: LEAGUE_SCHEMA_VERSION,
    game_id: gameId,
    game_uid: gameUid,
    links: {
      declaration: artifactName("declaration", gameId),
      config: artifactName("config", gameId, "<NN>"),
      log: artifactName("log", gameId, "<NN>"),
      result: artifactName("result", gameId),
    },
  };
}

export function hashOf(value: unknown): string {
  return sha256(canonical(value));
}

/** A digest of a list of records that is quick to take, since each record's commit covers it. */
export function commitsDigest(records: readonly unknown[]): string {
  return hashOf(records.map((record) => asFields(record)?.commit ?? null));
}

const ADDED_TO_CONFIG = /^(_.*|game_id|game_uid|links|sub_game_number|config_name|config_sha256)$/s;

/** The part of a `game.json`, or of its artifact, that `config_sha256` covers. */
export function agreedPart(config: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(config).filter(([key]) => !ADDED_TO_CONFIG.test(key)));
}

/** Whether Gridlock wrote an artifact, so that the recipe of each of its hashes is known. */
export function isGridlocks(artifact: Fields | null): boolean {
  return asFields(artifact?.gridlock) !== null;
}

/** What every artifact of a series shares. */
export interface Series {
  /** May hold any text that the opponent chose. */
  readonly gameId: string;
  readonly gameUid: string;
  readonly terms: Terms;
  readonly scoring: Scoring;
  readonly gameJson: string;
  readonly tokenBudget: number;
  readonly ours: Identity;
  readonly theirs: Identity;
  readonly counted: boolean;
  readonly firstMeeting: boolean;
  readonly agreement: DigestKind;
  readonly beliefLock: boolean;
}

export interface SubGameReport {
  readonly evidence: Evidence;
  readonly audit: Audit;
  /** `evidence.result`, or `tamper_forfeit` after the verdict `tampered`. */
  readonly result: Result;
  /** In epoch milliseconds. */
  readonly startedAt: number;
  readonly endedAt: number;
  /** What our hints cost. */
  readonly tokens: number;
  /** What happened in play that a reader should know, such as a brain's illegal move. */
  readonly remarks: readonly string[];
  /** False if the opponent never took our reveal, and so cannot confirm the sub-game itself. */
  readonly revealDelivered?: boolean;
}

/** The digests exchanged after the series, each null if it was not sent. */
export interface Consensus {
  readonly sent: string | null;
  readonly received: string | null;
}

const LONGEST_NAME = 100;

/**
 * An id, which is the opponent's text, as one harmless file or folder name. An ordinary id stays as
 * it is; any other is cleaned and given part of its hash, so that two ids never share a name.
 */
export function safeName(id: string): string {
  const cleaned = id.replace(/[^\w.-]+|^[.-]|\.$|\.(?=\.)/g, "_").slice(0, LONGEST_NAME);
  const isDevice = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(id);
  if (cleaned === id && id !== "" && !isDevice) return id;
  return `${cleaned.replaceAll(".", "_")}-${sha256(id).slice(0, 8)}`;
}

type ArtifactKind = "declaration" | "config" | "log" | "result";

/** `number` is the sub-game, for a config or a log; `"<NN>"` gives the pattern that `links` holds. */
export function artifactName(kind: ArtifactKind, gameId: string, number?: number | "<NN>"): string {
  const subGame = number === undefined ? "" : `_g${String(number).padStart(2, "0")}`;
  return `${kind}_${safeName(gameId)}${subGame}.json`;
}

export interface ArtifactName {
  readonly kind: ArtifactKind;
  /** The part that names the series. */
  readonly stem: string;
  readonly number: number | null;
}

export function parseArtifactName(name: string): ArtifactName | null {
  const match = /^(?:(log|config)_(.*)_g(\d+)|(log|result|declaration)_(.*))\.json$/is.exec(name);
  if (match === null) return null;
  const kind = (match[1] ?? match[4]).toLowerCase() as ArtifactKind;
  return { kind, stem: match[2] ?? match[5], number: match[3] ? Number(match[3]) : null };
}
