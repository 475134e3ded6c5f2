/** Our saved series, joined with the ledger and the outbox: all of them, or the one that a user names. */
import { basename, relative, sep } from "node:path";
import { UserError } from "../../platform/errors.ts";
import { exists, isFolder } from "../../platform/files.ts";
import { printable } from "../../platform/text.ts";
import { sameGroup } from "../settings/fields.ts";
import { groupIdOf } from "../settings/folder.ts";
import { type LoadOptions, settingsAgainst } from "../settings/load.ts";
import type { Settings } from "../settings/settings.ts";
import { countedResults, groupFolder, resultsIn, tryReadSeries } from "./folders.ts";
import { countedSoFar, type LedgerEntry, ledgerOf } from "./ledger.ts";
import { mailStatus } from "./report/mail.ts";
import { entryIn, readSeries, reportedCount, type SavedSeries } from "./result.ts";

/**
 * One series, as `season --json` prints it. Without a result file, its date and points are null.
 */
export interface SeasonRow {
  readonly opponent: string;
  readonly status: "friendly" | LedgerEntry["mail"];
  /** Its place among our counted series. */
  readonly number: number | null;
  readonly date: string | null;
  readonly points: number | null;
  readonly their_points: number | null;
  readonly diversity_reward: number;
  readonly settled: boolean;
  readonly path: string | null;
}

export interface Season {
  /** Oldest first. */
  readonly rows: readonly SeasonRow[];
  /** Counted series that are not void, including any from before the ledger. */
  readonly played: number;
  /** Result files of ours that cannot be read. */
  readonly unreadable: readonly string[];
}

const WITHOUT_RESULT = {
  date: null,
  points: null,
  their_points: null,
  diversity_reward: 0,
  settled: false,
  path: null,
};

export function seasonOf(settings: Settings): Season {
  const { paths, team: { group_id: ours } } = settings, folder = groupFolder(settings);
  const entries = ledgerOf(settings), unlisted = new Set(entries);
  const rows: SeasonRow[] = [], unreadable: string[] = [], counted = new Set<string>();
  const depth = (path: string): number => path.split(sep).length;
  // Nearest first, so that a copy of a counted result gives way to the file itself.
  for (const path of resultsIn(paths.logs, { deep: true }).sort((a, b) => depth(a) - depth(b))) {
    const series = tryReadSeries(path, ours);
    const inOurFolder = !relative(folder, path).startsWith("..");
    if (series === null && inOurFolder) unreadable.push(path);
    if (series?.ours !== ours || counted.has(series.fingerprint)) continue;
    // Another program's result does not say who wrote it.
    if (!series.result.gridlock && !inOurFolder) continue;
    if (series.counted) {
      counted.add(series.fingerprint);
      unlisted.delete(entryIn(entries, series)!);
    }
    rows.push(rowOf(series, entries, settings));
  }
  rows.sort((a, b) => (Date.parse(a.date ?? "") || 0) - (Date.parse(b.date ?? "") || 0));
  for (const { opponent_id: opponent, mail: status, number } of unlisted) {
    rows.push({ opponent, status, number: status === "void" ? null : number, ...WITHOUT_RESULT });
  }
  const listed = rows.filter(({ number }) => number !== null).length;
  const played = Math.max(settings.team.counted_games_played, countedSoFar(entries), listed);
  return { rows, played, unreadable };
}

function rowOf(
  series: SavedSeries,
  entries: readonly LedgerEntry[],
  settings: Settings,
): SeasonRow {
  const { path, ours, theirs } = series;
  const { final_result: totals, sub_games, settlement } = series.result;
  const status = series.counted ? mailStatus(settings, series, entries) : "friendly";
  const counts = status !== "friendly" && status !== "void";
  const isRewarded = counts && totals.diversity_reward_applied?.[ours];
  return {
    opponent: theirs,
    status,
    number: counts ? reportedCount(series) : null,
    date: sub_games[0]?.started_at ?? null,
    points: totals.total_score[ours] ?? null,
    their_points: totals.total_score[theirs] ?? null,
    diversity_reward: isRewarded ? settings.season.diversityReward : 0,
    settled: settlement !== undefined,
    path,
  };
}

export const IF_UNFINISHED =
  "Run the same play command to finish it, or give it up with gridlock settle --void.";

const PRACTICE_RESULT = /^result_(sparring-vs-.+|.+-vs-sparring)\.json$/;

/** `operand` is a result file, a folder that holds one, or an opponent. */
export function namedSeries(
  operand: string,
  team: Settings,
  options: LoadOptions,
): { readonly series: SavedSeries; readonly settings: Settings } {
  const id = groupIdOf(team.paths.config, operand);
  // A counted series comes first, as a clone of that team's repository may lie here under its name.
  const series = countedAgainst(id, team) ??
    (exists(operand) ? readSeries(resultIn(operand), team.team.group_id) : lastFriendly(id, team));
  return { series, settings: settingsAgainst(team, options, series.theirs) };
}

/** A void series stays beside a replay that has another `series_id`, and gives way to it. */
function countedAgainst(id: string, settings: Settings): SavedSeries | undefined {
  const all = countedResults(settings).filter(({ theirs }) => sameGroup(theirs, id));
  return all.find((series) => mailStatus(settings, series) !== "void") ?? all[0];
}

/** Refuses if there is a counted series against the team, as the user may have meant that one. */
function lastFriendly(id: string, settings: Settings): SavedSeries {
  const rows = seasonOf(settings).rows.filter(({ opponent }) => sameGroup(opponent, id));
  const team = printable(id, 80), counted = rows.find(({ number }) => number !== null);
  if (counted !== undefined) {
    const advice = counted.status === "pending" ? ` ${IF_UNFINISHED}` : "";
    throw new UserError(
      `The counted series against ${team} has no result in ${groupFolder(settings)}.${advice}`,
    );
  }
  const path = rows.findLast(({ status }) => status === "friendly")?.path;
  if (path) return readSeries(path, settings.team.group_id);
  throw new UserError(`There is no ${team}, and no series against a team of that name.`);
}

function resultIn(path: string): string {
  if (!isFolder(path)) return path;
  // A team practises first, and that result stays beside the real one.
  const all = resultsIn(path), real = all.filter((file) => !PRACTICE_RESULT.test(basename(file)));
  const results = real.length > 0 ? real : all;
  if (results.length === 1) return results[0];
  throw new UserError(
    results.length === 0
      ? `${path} holds no result_*.json. Each team's results are in logs/<group id>.`
      : `${path} holds several results. Name one:\n  ${results.join("\n  ")}`,
  );
}
