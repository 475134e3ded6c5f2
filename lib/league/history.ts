/** What our saved logs remember of earlier series against a team. */
import { globSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Action, type Result, RESULTS, rival, type Rules } from "../chase/mod.ts";
import { rulesOf } from "../chase/terms.ts";
import type { Memory, PastGame } from "../engine/brain.ts";
import { asFields } from "./audit/loose.ts";
import { type Step, stepsOf } from "./audit/mod.ts";
import { heardIn } from "./replay/replay.ts";
import { auditLog, type Log, readLog } from "./saved/mod.ts";

/** Two series. */
const MAX_GAMES = 12;
/** A move may be waiting, so a full folder is not read to its end. */
const MAX_FILES = 60;

/** The latest games against `opponentId` under these rules, from our team's folder and its archive. */
export function earlierGames(folder: string, opponentId: string, rules: Rules): Memory {
  const games: { game: PastGame; started: number }[] = [];
  for (const path of likeliestLogs(folder, opponentId)) {
    if (games.length === MAX_GAMES) break;
    try {
      const log = readLog(path);
      if (log.opponentId !== opponentId || !isDeepStrictEqual(rulesOf(log.subGame.terms), rules)) {
        continue;
      }
      const game = pastGameOf(log, rules);
      const started = Date.parse(String(asFields(log.document.summary)?.started_at));
      if (game.played.length > 0) games.push({ game, started });
    } catch {
      // A damaged log is for `verify` to name. It must not stop a match.
    }
  }
  return games.sort((a, b) => a.started < b.started ? -1 : 1).map(({ game }) => game);
}

/** Newest first, after those named for the opponent, as a series is unless it has an agreed id. */
function likeliestLogs(folder: string, opponentId: string): string[] {
  return globSync(["log_*.json", "archive/*/log_*.json"], { cwd: folder }).map((name) => {
    const path = join(folder, name),
      saved = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return { path, saved, named: Number(name.includes(opponentId)) };
  }).sort((a, b) => b.named - a.named || b.saved - a.saved || (a.path < b.path ? 1 : -1))
    .slice(0, MAX_FILES).map(({ path }) => path);
}

function pastGameOf(log: Log, rules: Rules): PastGame {
  const role = log.subGame.holder, steps = stepsOf(log.subGame);
  const [ours, theirs] = [role, rival(role)].map((side) =>
    steps[side].filter(({ caught }) => !caught)
  );
  return {
    rules,
    role,
    result: RESULTS.includes(log.result as Result) ? log.result as Result : "technical_loss",
    played: actionsIn(ours),
    heard: theirs.map(heardIn),
    revealed: actionsIn(theirs),
    forgedScent: auditLog(log).scentForged,
    earlierSeries: true,
  };
}

/** As far as they can be read. */
function actionsIn(steps: readonly Step[]): Action[] {
  const unread = steps.findIndex(({ cell }) => cell === null);
  return steps.slice(0, unread < 0 ? undefined : unread).map(({ action }) => action!);
}
