import { basename } from "node:path";
import { ROLES } from "../chase/mod.ts";
import type { Repetition, ScentHabit, Scouting } from "../league/season/scouting.ts";
import {
  IF_UNFINISHED,
  type Season,
  seasonOf,
  type SeasonRow,
} from "../league/season/standings.ts";
import { sameGroup } from "../league/settings/fields.ts";
import { groupIdOf, savedOpponents } from "../league/settings/folder.ts";
import { loadTeamSettings } from "../league/settings/load.ts";
import type { Settings } from "../league/settings/settings.ts";
import { UserError } from "../platform/errors.ts";
import { exists } from "../platform/files.ts";
import { sum } from "../platform/statistics.ts";
import { count, printable, textTable } from "../platform/text.ts";
import { type Arguments, type CommandSpec, type ExitStatus, TEAM_OPTIONS } from "./command.ts";

export const spec = {
  operands: "[TEAM [THEIR-LOGS...]]",
  options: {
    ...TEAM_OPTIONS,
    json: { type: "flag", help: "Print each series as a line of JSON" },
  },
  examples: ["season --config team", "season rivals01 their-repository/logs --config team"],
} as const satisfies CommandSpec;

const OWED: Partial<Record<SeasonRow["status"], string>> = {
  pending: "Settle or void it with gridlock settle, or mail it with gridlock report.",
  unsent: "It was not mailed. Send it with gridlock report --send --counted.",
  unknown: "It may not have left. Look in Gmail's Sent folder, then run gridlock report with " +
    "--found-in-sent or --missing-from-sent.",
};

export async function run(
  { options, operands: [name, ...paths] }: Arguments<typeof spec>,
): Promise<ExitStatus> {
  const settings = loadTeamSettings(options), season = seasonOf(settings);
  const missing = [options.logs, ...paths].find((path) => path !== undefined && !exists(path));
  if (missing !== undefined) throw new UserError(`There is no ${missing}.`);
  for (const path of season.unreadable) {
    console.error(printable(`Left out ${path}, which cannot be read.`, 1000));
  }
  if (name === undefined) {
    if (options.json) season.rows.forEach((row) => console.log(JSON.stringify(row)));
    else print([...table(season.rows), ...summary(season, settings)]);
    return 0;
  }

  const team = groupIdOf(settings.paths.config, name);
  const rows = season.rows.filter(({ opponent }) => sameGroup(opponent, team));
  const { scout } = await import("../league/season/scouting.ts");
  const results = rows.flatMap(({ path }) => path ?? []);
  const scouting = scout(team, { logs: settings.paths.logs, results, theirLogs: paths });
  if (scouting === null && rows.length === 0) {
    const known = [...new Set(season.rows.map(({ opponent }) => opponent))].join(", ");
    const others = known && ` We have played ${printable(known)}.`;
    throw new UserError(`No log shows ${printable(team, 80)}.${others}`);
  }
  if (options.json) {
    for (const row of rows.length > 0 ? rows : [{ opponent: team }]) {
      console.log(JSON.stringify({ ...row, scouting }));
    }
  } else {
    print([...table(rows), ...scouting ? report(team, scouting) : ["No log shows their moves."]]);
  }
  return 0;
}

function print(lines: readonly string[]): void {
  console.log(lines.map((line) => printable(line, 2000)).join("\n"));
}

function table(rows: readonly SeasonRow[]): string[] {
  if (rows.length === 0) return [];
  const cells = rows.map((row) => [
    String(row.number ?? ""),
    printable(row.opponent, 64),
    printable(row.date?.slice(0, 10) ?? ""),
    row.points === null ? "" : `${row.points}-${row.their_points}`,
    String(row.diversity_reward || ""),
    row.status + (row.settled ? ", settled" : ""),
  ]);
  return [
    ...textTable([["No.", "Opponent", "Date", "Points", "Reward", "Report"], ...cells]).split("\n"),
    "",
  ];
}

function summary({ rows, played }: Season, { team, season, paths }: Settings): string[] {
  const counted = rows.filter(({ number }) => number !== null);
  const [ours, theirs, rewards] = (["points", "their_points", "diversity_reward"] as const)
    .map((key) => sum(counted.map((row) => row[key] ?? 0)));
  const signs = counted.map((row) => Math.sign((row.points ?? NaN) - row.their_points!));
  const [won, level, lost] = [1, 0, -1].map((sign) => signs.filter((one) => one === sign).length);
  const unplayed = savedOpponents(paths.config).map((path) => basename(path))
    .filter((name) =>
      !counted.some(({ opponent }) => sameGroup(opponent, groupIdOf(paths.config, name)))
    );
  const owed = counted.filter(({ status }) => status !== "sent").map((row) => {
    const isUnfinished = row.status === "pending" && !row.path;
    const next = isUnfinished ? `It has no result here. ${IF_UNFINISHED}` : OWED[row.status];
    return `Owed: the report of series ${row.number}, against ${row.opponent}. ${next}`;
  });
  return [
    `${team.group_id} has played ${played} counted series: ${won} won, ${level} level, ${lost} lost.`,
    `${ours} points for and ${theirs} against, and ${rewards} in diversity rewards.`,
    `${Math.max(0, season.maxSeries - played)} of ${season.maxSeries} counted series remain` +
    (played < season.minSeries ? `, and a pass needs ${season.minSeries - played} more.` : "."),
    ...unplayed.length > 0 ? [`Saved opponents still to play: ${unplayed.join(", ")}.`] : [],
    ...owed.length > 0 ? owed : ["No report is owed."],
  ];
}

function report(team: string, scouting: Scouting): string[] {
  const { sub_games, scent, claims, hints, dialect, faults, repeats, heatmaps } = scouting;
  const facts = [
    ...ROLES.map((role) => [`Scent as ${role}`, scentText(scent[role])]),
    ["Scent it declares", scouting.declared_scent ?? "not seen"],
    ["Capture claims", claims ?? "not seen"],
    [
      "Hints",
      `${hints.truthful} true of the ${hints.checkable} that can be checked, among ${hints.sent} sent`,
    ],
    ...ROLES.map((role) => [`Repeats as ${role}`, repeatsText(repeats[role])]),
    ["Sealed keys", dialect.sealed_keys.join(", ") || "not seen"],
    ["Sealed moves", dialect.moves.join(", ") || "not seen"],
    ["Faults", faults.length === 0 ? "none" : `${count(faults.length, "sub-game")}. ${faults[0]}`],
  ];
  return [
    `${team} in ${count(sub_games, "sub-game")}`,
    ...facts.map(([name, value]) => `  ${name.padEnd(19)}${value}`),
    ...heatmapLines("Thief's turns", heatmaps.thief),
    ...heatmapLines("Police's turns", heatmaps.police),
    ...heatmapLines("Barriers", heatmaps.barriers),
  ];
}

function scentText(habit: ScentHabit | null): string {
  if (habit === null) return "not seen";
  const { model, lag, mirrored } = habit;
  if (model === "none") return "none is sent";
  return [
    model === "other" ? "neither league model" : model,
    lag === null ? "and off its path" : lag === 0 ? "current" : `${count(lag, "turn")} late`,
    ...mirrored ? ["rows and columns exchanged"] : [],
  ].join(", ");
}

function repeatsText(seen: Repetition | null): string {
  if (seen === null || seen.sub_games === 1) return seen ? "seen only once" : "not seen";
  if (seen.different === 1) return `yes, the same moves in all ${seen.sub_games} sub-games`;
  const opening = seen.same_opening > 0
    ? `, which share their first ${count(seen.same_opening, "move")}`
    : "";
  return `${seen.different} different paths in ${seen.sub_games} sub-games${opening}`;
}

function heatmapLines(title: string, rows: readonly (readonly number[])[]): string[] {
  const most = Math.max(...rows.flat()), width = String(most).length + 1;
  const square = (turns: number): string =>
    String(turns || "·").padStart(width) + " ░▒▓█"[Math.ceil(4 * turns / (most || 1))];
  return [
    "",
    `${title} on each cell`,
    ...rows.map((row) => ` ${row.map(square).join("")}`.trimEnd()),
  ];
}
