import { auditSubGame, recordOf } from "../../lib/league/audit/mod.ts";
import { artifactName, writeSubGame } from "../../lib/league/artifacts/mod.ts";
import { parseExact } from "../../lib/league/protocol/json.ts";
import { replaysOf } from "../../lib/league/replay/replay.ts";
import { CLOSE } from "../audit/scenes.ts";
import { reportOf, script, seriesOf, writeGames } from "../support/games.ts";

export function replayOf(evidence) {
  const log = { path: "log.json", groupId: "alpha", opponentId: "beta", result: evidence.result };
  const subGames = [{ log, subGame: recordOf(evidence), audit: auditSubGame(evidence) }];
  return replaysOf({ subGames })[0];
}

/** The police's evidence of a game, with the thief's revealed record of `step` changed. */
export function tampered({ police }, step) {
  police.reveal.records[step].payload.intent = "forged";
  return police;
}

/** Saves a log and returns its path. */
export function saved(folder, evidence, theirs = "beta") {
  const series = seriesOf("alpha", theirs, evidence.terms);
  writeSubGame(folder, series, reportOf(evidence));
  return `${folder}/${artifactName("log", series.gameId, evidence.number)}`;
}

/** Both teams' folders of three short sub-games that the thief survives. `beta` wins 25 to 20. */
export function savedSeries(logs, options = {}) {
  const police = script([2, 1], [3, 1], { wall: [3, 2] }), thief = script([0, 3], [0, 4], [1, 4]);
  return writeGames(logs, { games: 3, terms: CLOSE, police, thief, ...options });
}

export const logIn = (folder, number) => `${folder}/log_alpha-vs-beta_g0${number}.json`;
export const resultIn = (folder) => `${folder}/result_alpha-vs-beta.json`;

export function edit(path, change) {
  const document = parseExact(Deno.readTextFileSync(path));
  change(document);
  Deno.writeTextFileSync(path, JSON.stringify(document));
}

/** Leaves in a folder what most teams keep: each log's own side. */
export function oneSided(folder) {
  for (const number of [1, 2, 3]) {
    edit(logIn(folder, number), (log) => {
      for (const key of Object.keys(log)) {
        if (!["summary", "records", "game_uid"].includes(key)) delete log[key];
      }
    });
  }
  for (const path of [resultIn(folder), `${folder}/declaration_alpha-vs-beta.json`]) {
    Deno.removeSync(path);
  }
  return folder;
}
