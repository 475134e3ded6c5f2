// First, as it must run before a viewer loads React.
import "../../ui/environment.ts";
import { statSync } from "node:fs";
import { type SeriesReplay, seriesReplayOf } from "../league/replay/series.ts";
import {
  failuresOf,
  type FileVerdict,
  findRuns,
  type JudgedSeries,
  judgeRun,
  type SeriesRun,
} from "../league/saved/mod.ts";
import { UserError } from "../platform/errors.ts";
import { count, grouped, printable } from "../platform/text.ts";
import { duelFilesAt, readRounds } from "../table/duel/store.ts";
import type { Arguments, CommandSpec, ExitStatus } from "./command.ts";
import { checkPagePath, writeOutput } from "./output.ts";
import { progressBar } from "./progress.ts";

export const spec = {
  operands: "[PATH...]",
  options: {
    html: {
      type: "text",
      value: "FILE",
      help: "Write the replay as one self-contained web page instead of showing it",
    },
  },
  examples: [
    "replay",
    "replay logs/alpha/log_alpha-vs-beta_g01.json",
    "replay logs/alpha --html alpha-vs-beta.html",
    "replay logs/duels",
  ],
} as const satisfies CommandSpec;

/** A replay holds every sub-game in memory. */
const MAX_LOGS = 1000;

export async function run({ options, operands }: Arguments<typeof spec>): Promise<ExitStatus> {
  checkPagePath(options.html);
  const duels = operands.filter((path) => duelFilesAt(path).length > 0);
  if (duels.length === 0) return await replayLeague(operands, options.html);
  if (duels.length === operands.length) return await replayDuels(duels, options.html);
  throw new UserError(`${duels[0]} is a duel and other paths are not: replay them separately.`);
}

async function replayDuels(paths: readonly string[], html?: string): Promise<ExitStatus> {
  const rounds = readRounds(paths);
  if (html !== undefined) {
    const { duelPage } = await import("../../ui/replay/duel/page.ts");
    writePage(html, await duelPage(rounds), count(rounds.flat().length, "run"));
  } else if (hasScreen()) {
    await (await import("../../ui/replay/duel/viewer.tsx")).showDuel(rounds);
  } else {
    const { roundText } = await import("../../ui/replay/duel/playback.ts");
    console.log(rounds.map(roundText).join("\n\n"));
  }
  return 0;
}

async function replayLeague(paths: readonly string[], html?: string): Promise<ExitStatus> {
  const { runs, unreadable } = runsToReplay(paths);
  const judged = runs.map((run) => judgeRun(run)), series = judged.flat();
  const hasLog = (run: readonly JudgedSeries[]): boolean =>
    run.some(({ subGames }) => subGames.length > 0);
  const replays = judged.filter(hasLog).map(seriesReplayOf);
  const strays = [...unreadable, ...judged.filter((run) => !hasLog(run)).flat().flatMap(failuresOf)]
    .filter(({ verdict }) => verdict === "unreadable");
  if (replays.length > 0) {
    await (html === undefined ? show(replays) : publish(replays, strays, html));
  }
  // Printed last, as the screen would hide them. It shows each log's fault, which --html does not.
  const failures = [...unreadable, ...series.flatMap(failuresOf)];
  for (const failure of failures) {
    const { path, verdict, reason } = failure;
    if (verdict === "unreadable") console.error(printable(`Cannot read ${path}. ${reason}`, 4096));
    else if (html !== undefined || series.some(({ verdict }) => verdict === failure)) {
      console.error(printable(`${path} is ${verdict}. ${reason}`, 4096));
    }
  }
  if (failures.some(({ verdict }) => verdict === "unreadable")) return 2;
  if (replays.length === 0) throw new UserError("There is no log to replay beside that result.");
  return failures.length > 0 ? 1 : 0;
}

/** Without `paths`, the series in `logs` that was written last. */
function runsToReplay(paths: readonly string[]): { runs: SeriesRun[]; unreadable: FileVerdict[] } {
  const { runs, unreadable } = findRuns(paths.length > 0 ? paths : ["logs"]);
  if (paths.length === 0) {
    const played = runs.flat().filter(({ logs }) => logs.length > 0).map((set) => (
      { set, writtenAt: statSync(set.logs.at(-1)!.path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }
    ));
    const latest = played.sort((a, b) => b.writtenAt - a.writtenAt).slice(0, 1);
    return { runs: latest.map(({ set }) => [set]), unreadable };
  }
  const logs = runs.flat().flatMap((set) => set.logs).length;
  if (logs <= MAX_LOGS) return { runs, unreadable };
  throw new UserError(
    `That is ${count(logs, "log")}, and a replay takes at most ${grouped(MAX_LOGS)}: name fewer.`,
  );
}

async function show(series: readonly SeriesReplay[]): Promise<void> {
  if (hasScreen()) return (await import("../../ui/replay/league/viewer.tsx")).showSeries(series);
  const { leagueTexts } = await import("../../ui/replay/league/series.ts");
  leagueTexts(series).forEach((text, index) => console.log(index > 0 ? `\n${text}` : text));
}

async function publish(
  series: readonly SeriesReplay[],
  unreadable: readonly FileVerdict[],
  path: string,
): Promise<void> {
  const { leaguePage } = await import("../../ui/replay/league/page.ts");
  const logs = series.flatMap(({ subGames }) => subGames).filter(({ replay }) => replay).length;
  const progress = progressBar("Analysing");
  let analysed = 0;
  const page = await leaguePage(series, unreadable, () => progress.update(++analysed, logs));
  progress.clear();
  writePage(path, page, count(logs, "sub-game"));
}

function hasScreen(): boolean {
  return Deno.stdout.isTerminal() && Deno.stdin.isTerminal();
}

/** `contents` is what the page holds, such as "6 sub-games". */
function writePage(path: string, page: string, contents: string): void {
  writeOutput(path, page);
  console.log(`Wrote ${contents} to ${printable(path, 4096)}.`);
}
