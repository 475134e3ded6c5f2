/** League series as one web page. */
import { Engine } from "../../../lib/engine/solver/mod.ts";
import { analyse } from "../../../lib/league/replay/analysis.ts";
import { openingOf, type SeriesReplay } from "../../../lib/league/replay/series.ts";
import type { FileVerdict } from "../../../lib/league/saved/mod.ts";
import { count } from "../../../lib/platform/text.ts";
import {
  type Alert,
  type GameGroup,
  type KeyEntry,
  type Overview,
  replayPage,
} from "../../web/page.ts";
import { oneLine } from "../../words.ts";
import { remark } from "../playback.ts";
import { badgeOf, checkedRemark, resultOf, subGamePlayback, titleOf } from "./playback.ts";
import { dateOf, seriesHeading, unreadableAlert } from "./series.ts";

const ABOUT = "The police must catch the thief before the steps run out, and may place barriers. " +
  "Neither sees the other: each has only the other's scent, and hints that may be lies. There is no " +
  "referee, so every move is sealed with a hash and checked afterwards.";

const KEY: readonly KeyEntry[] = [
  ["↑ [2,3]", "A step north, to row 2 and column 3. A dot is a stay."],
  ["#→ [2,3]", "The police places a barrier to its east, on that cell."],
  [{ swatch: "barrier" }, "A barrier. Nobody can enter it."],
  [{ swatch: "scent" }, "Scent: the larger the dot, the fresher."],
  [
    { swatch: "belief" },
    "Belief: the chance that the log's own side gave to its opponent being there.",
  ],
  [{ swatch: "better" }, "The better move, when a move is marked."],
  ["??", "A blunder: it let go of a proved capture, or walked into one."],
  ["?!", "A slip: it passed up a near capture, or hastened a lost game."],
  ["✗", "The step that failed the audit."],
  [
    "Proof",
    "“Capture within 21 moves” means that at most 21 police moves are enough, whatever the thief does. No proof does not mean an escape.",
  ],
  [
    "Graph",
    "The same proof, move by move. The taller the bar, the nearer the capture; no bar, no proof.",
  ],
];

/** `unreadable` are files of no series. `onAnalysed` is called after each sub-game that has a log. */
export function leaguePage(
  all: readonly SeriesReplay[],
  unreadable: readonly FileVerdict[] = [],
  onAnalysed: () => void = () => {},
): Promise<string> {
  const engine = new Engine(), strays = unreadable.map(unreadableAlert);
  const overview = all.length > 1 ? overviewOf(all, strays) : null;
  const groups = all.values().map((series): GameGroup => {
    const heading = seriesHeading(series);
    const games = series.subGames.map((subGame) => {
      const { replay } = subGame, analysis = replay ? [...analyse(replay, engine)] : [];
      if (replay) onAnalysed();
      const tab = { title: titleOf(subGame), result: resultOf(subGame), badge: badgeOf(replay) };
      return { tab, playback: subGamePlayback(subGame, analysis) };
    });
    const notes = series.verdicts.flatMap(({ path, checked, notes }) => [
      ...notes.map((note) => remark("plain", oneLine(note))),
      checkedRemark(path, checked),
    ]);
    return {
      ...heading,
      alerts: [...overview ? [] : strays, ...heading.alerts],
      games,
      opening: openingOf(series.subGames),
      compared: false,
      revealed: true,
      about: ABOUT,
      key: KEY,
      notes,
    };
  });
  return replayPage(groups, overview);
}

function overviewOf(all: readonly SeriesReplay[], strays: readonly Alert[]): Overview {
  const rows = all.map((series, group) => {
    const { headline, badge } = seriesHeading(series), { subGames, folders } = series;
    const cells = [headline, badge, dateOf(series), oneLine(folders.join(", ")), subGames.length];
    return { group, cells, doubt: ["good", "warn", "bad"].indexOf(badge.tone) };
  }).sort((a, b) => b.doubt - a.doubt);
  const failed = rows.filter(({ doubt }) => doubt === 2).length;
  const whole = rows.filter(({ doubt }) => doubt === 0).length;
  const columns = ["Result", "Audit", "Played", "Folder", "Sub-games"]
    .map((name) => ({ name, filter: name === "Audit" }));
  return {
    name: "All series",
    headline: `${all.length} series of cops and robbers`,
    detail: count(all.flatMap(({ subGames }) => subGames).length, "sub-game"),
    badge: failed > 0
      ? remark("bad", `✗ ${failed} failed`)
      : whole < all.length
      ? remark("warn", `◐ ${all.length - whole} not fully checked`)
      : remark("good", "✓ all verified"),
    alerts: strays,
    sections: [],
    list: { title: "Series", columns, rows },
  };
}
