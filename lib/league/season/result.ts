/** A saved result, as far as reporting needs to understand it. */
import { z } from "zod";
import { TIE_RULES } from "../../chase/mod.ts";
import { UserError } from "../../platform/errors.ts";
import { parseJson, readText } from "../../platform/files.ts";
import { printable } from "../../platform/text.ts";
import { canonical, parsePlain } from "../protocol/json.ts";
import { sha256 } from "../protocol/seal.ts";
import { digestsOf } from "../protocol/settlement.ts";
import { isoTime } from "../protocol/wire.ts";
import { isTable } from "../settings/source.ts";
import { type LedgerEntry, sameSeries } from "./ledger.ts";

const MAX_BYTES = 16 * 1024 * 1024;

/** Not `z.record`, which drops a group named `__proto__`. */
function byGroup<Value>(value: z.ZodType<Value>): z.ZodType<Readonly<Record<string, Value>>> {
  return z.custom<Record<string, Value>>(
    (map) => isTable(map) && Object.values(map).every((item) => value.safeParse(item).success),
    "it has no valid value for each group",
  );
}

const numbers = byGroup(z.number());

const Row = z.object({
  sub_game_number: z.int(),
  roles: byGroup(z.string()),
  result: z.string(),
  winner_group: z.string().nullable(),
  score: numbers,
  started_at: z.string().nullish(),
  audit: z.object({ log_verified: z.boolean(), tampered: z.boolean().nullish() }).optional(),
});

const Result = z.object({
  game_id: z.string(),
  game_uid: z.string(),
  gridlock: z.object({ format: z.literal(1), group_id: z.string() }).optional(),
  league: z.object({ counted: z.boolean(), tie_rule: z.enum(TIE_RULES).optional() }).optional(),
  groups: z.tuple([z.string(), z.string()]),
  sub_games: z.array(Row),
  final_result: z.object({
    total_score: numbers,
    sub_games_won: numbers,
    ties: z.int(),
    winner_group: z.string().nullable(),
    series_tie: z.boolean(),
    games_played_including_this: byGroup(z.int().nullable()).optional(),
    first_meeting_between_groups: z.boolean().nullish(),
    diversity_reward_applied: byGroup(z.boolean()).optional(),
  }),
  mutual_agreement: z.object({ sha256: z.string(), confirmed: z.boolean() }),
  settlement: z.object({
    original: z.string(),
    original_sha256: z.string(),
    sub_games: z.array(z.object({
      sub_game_number: z.int(),
      recorded: z.string(),
      result: z.string(),
      basis: z.enum(["evidence", "agreement"]),
    })),
  }).optional(),
});

export interface SavedSeries {
  readonly path: string;
  readonly result: z.output<typeof Result>;
  /** The whole file. */
  readonly text: string;
  /** The team that wrote it. */
  readonly ours: string;
  /** The team whose settings are in use. Only `ours` may mail or settle it. */
  readonly sender: string;
  readonly theirs: string;
  readonly counted: boolean;
  /** The same for a copy of the file, and different for a replay against the same team. */
  readonly fingerprint: string;
}

/** `groupId` is who we are, which also says which side is ours in a result that another program wrote. */
export function readSeries(path: string, groupId: string): SavedSeries {
  const text = readText(path, MAX_BYTES);
  const result = parseJson(path, text, "the result of a series", Result, parsePlain);
  const ours = result.gridlock?.group_id ?? groupId;
  const theirs = result.groups.find((group) => group !== ours);
  if (!result.groups.includes(ours) || theirs === undefined) {
    const pair = printable(result.groups.join(" and "));
    throw new UserError(`${path} is between ${pair}, and we are ${ours}. Name ours with --group.`);
  }
  // An editor may respell a time. In Gridlock's own spelling it still names the same series.
  for (const row of result.gridlock ? result.sub_games : []) {
    const time = Date.parse(row.started_at ?? "");
    if (!Number.isNaN(time)) row.started_at = isoTime(time);
  }
  const starts = result.sub_games.map((row) => row.started_at ?? null);
  const fingerprint = sha256(canonical([ours, result.game_id, result.game_uid, starts]));
  const counted = result.league?.counted ?? false;
  return { path, result, text, ours, sender: groupId, theirs, counted, fingerprint };
}

/** Whether the scores still give the hash that was stored with them. */
export function isIntact({ result }: SavedSeries): boolean {
  const { total_score, sub_games_won, ties, winner_group, series_tie } = result.final_result;
  const aggregate = { total_score, sub_games_won, ties, winner_group, series_tie };
  const rows = result.sub_games.map(({ started_at: _start, audit: _audit, ...settled }) => settled);
  const digests = digestsOf(result.game_id, result.game_uid, aggregate, rows);
  return Object.values(digests).includes(result.mutual_agreement.sha256);
}

/** How many counted series a result says that we have played, itself included. */
export function reportedCount({ result, ours }: SavedSeries): number {
  return result.final_result.games_played_including_this?.[ours] ?? 0;
}

export function entryFor(series: SavedSeries, mail: LedgerEntry["mail"]): LedgerEntry {
  const { ours: group_id, theirs: opponent_id, result: { game_id }, fingerprint } = series;
  return { group_id, opponent_id, game_id, number: reportedCount(series) || 1, fingerprint, mail };
}

/** The ledger's entry for a series, at whatever stage it was made. */
export function entryIn(
  entries: readonly LedgerEntry[],
  series: SavedSeries,
): LedgerEntry | undefined {
  return entries.find((entry) => sameSeries(entry, entryFor(series, "pending")));
}
