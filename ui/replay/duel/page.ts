/** A duel as one web page: its results, a list of its games, and each game. */
import { count } from "../../../lib/platform/text.ts";
import {
  type Estimate,
  gameOf,
  type GameResults,
  ratingsOf,
  resultsOf,
} from "../../../lib/table/duel/results.ts";
import { standings } from "../../../lib/table/duel/standings.ts";
import type { Round } from "../../../lib/table/duel/store.ts";
import { attemptsIn, type Transcript } from "../../../lib/table/duel/transcript.ts";
import { gameNamed } from "../../../lib/table/games/mod.ts";
import { listOf } from "../../drawing.ts";
import {
  type GameGroup,
  type GameList,
  type IntervalChart,
  type KeyEntry,
  type ListCell,
  type Overview,
  replayPage,
  type ResultSection,
} from "../../web/page.ts";
import { capitalised, oneLine } from "../../words.ts";
import { remark } from "../playback.ts";
import { type DuelGame, duelPlayback, gamesIn, nameOf, OUTCOMES, roleOf } from "./playback.ts";

const LOCK = {
  title: "The lock",
  summary:
    "Find a secret code in a few attempts. A probe tells how many glyphs are right, and only a submission opens the lock.",
};

const BETTER: KeyEntry = [
  { swatch: "better" },
  "The better or the advised move, when a move is marked.",
];
const LAST: KeyEntry = [{ swatch: "last" }, "The last move."];
const KEYS: ReadonlyMap<string, readonly KeyEntry[]> = new Map([
  ["tictactoe", [["b2", "A move: the column, then the row."], LAST, BETTER]],
  ["ultimate", [
    ["B2:a1", "A move: the small board, then the cell in it."],
    [{ swatch: "open" }, "Where the next move may go."],
    LAST,
    BETTER,
  ]],
  ["phantom", [
    ["b2", "A move: the column, then the row. A player who hits a hidden stone moves again."],
    [{ swatch: "hidden" }, "A stone that its opponent had not found."],
    LAST,
    BETTER,
  ]],
  ["chase", [
    ["wall:N", "The police places a barrier to its north. N, S, E, W and STAY are steps."],
    [{ swatch: "barrier" }, "A barrier. Nobody can enter it."],
    [{ swatch: "scent" }, "The opponent's scent: the larger the dot, the fresher."],
    BETTER,
  ]],
  ["lock", [
    ["●", "A glyph that is aligned: right, and in the right place."],
    ["○", "A glyph that is displaced: right, but in the wrong place."],
  ]],
]);
const MARKS: readonly KeyEntry[] = [
  [
    "??",
    "A blunder: it gave away a quarter of the score or more, or five moves of a proved capture.",
  ],
  ["?", "A mistake: another move was clearly better."],
  ["≠", "The mind asked for analysis, and then played another move."],
];

const FILTERED = ["Mind", "Result", "Game", "Side", "Opponent"];

/** What each chart says of itself, and the least that its axis covers. */
const CHARTS = {
  rating: ["Elo points above the average mind.", [-1, 1]],
  score: ["A win is 100%, and a draw 50%.", [0, 100]],
  mistakes: ["Moves worse than the best. Lower is better.", [0, 1]],
} as const;

export function duelPage(rounds: readonly Round[]): Promise<string> {
  const groups = rounds.map(gamesIn);
  return replayPage(groups.values().map(groupOf), overviewOf(groups));
}

function describe(game: string): { readonly title: string; readonly summary: string } {
  return game === "lock" ? LOCK : gameNamed(game) ?? { title: "Recorded play", summary: "" };
}

function groupOf(games: readonly DuelGame[]): GameGroup {
  const kinds = [...new Set(games.map(([run]) => gameOf(run)))], described = kinds.map(describe);
  const seeds = [...new Set(games.flatMap(([{ meta }]) => meta.seed ?? []))];
  const about = described.map(({ summary }) => summary).join(" ");
  return {
    headline: described.map(({ title }) => title).join(", ") +
      (seeds.length === 1 ? `, seed ${seeds}` : ""),
    detail: about,
    badge: null,
    alerts: [],
    games: games.map((game, index) => {
      const playback = duelPlayback(game), [run, rival] = game, { outcome } = run.summary;
      const score = { won: "1–0", lost: "0–1", draw: "½–½" }[outcome as string];
      const badge = rival && score ? remark("plain", score) : OUTCOMES[outcome];
      const title = rival ? `Game ${index + 1}` : playback.title;
      const unit = playback.sides.length > 1 ? "move" : "attempt";
      return {
        tab: { title, result: count(playback.moves.at(-1)!.number, unit), badge },
        playback,
      };
    }),
    // Between two minds, neither side's view is the one to follow.
    revealed: games.some(([, rival]) => rival),
    opening: 0,
    compared: games.length > 1,
    about,
    notes: [],
    key: [...new Set(kinds.flatMap((game) => KEYS.get(game) ?? [])), ...MARKS],
  };
}

function overviewOf(groups: readonly (readonly DuelGame[])[]): Overview {
  const runs = groups.flat(2), results = resultsOf(runs), ratings = ratingsOf(runs);
  const overall: ResultSection[] = results.length > 1 && ratings.length > 0
    ? [{ title: "All games together", about: "", charts: [chartOf("rating", ratings)], tables: [] }]
    : [];
  const failed = runs.filter(({ summary }) => summary.outcome === "error").length;
  const minds = [...new Set(runs.map(nameOf))];
  const at = results.length === 1
    ? describe(results[0].game).title
    : `${results.length} kinds of game`;
  return {
    name: "Results",
    headline: `${at}: ${minds.length <= 2 ? minds.join(" and ") : count(minds.length, "mind")}`,
    detail: `A duel of ${count(groups.flat().length, "game")}. ` +
      "Each dot is an estimate, and its line the 95% interval.",
    badge: null,
    alerts: failed === 0 ? [] : [{
      tone: "warn",
      title: `${count(failed, "run")} failed.`,
      text: "A failed run counts in no score. Run the duel again to play it.",
    }],
    sections: [...overall, ...results.map(sectionOf)],
    list: listOfRuns(groups),
  };
}

function sectionOf(results: GameResults): ResultSection {
  const { title, summary } = describe(results.game);
  const of = (figure: keyof typeof CHARTS, about?: string): IntervalChart =>
    chartOf(figure, results.minds.map((mind) => [mind.name, mind[figure]]), about);
  const scored = results.game === "lock" ? "Locks opened." : undefined;
  const charts = [of("rating"), of("score", scored), of("mistakes")];
  const tables = standings(results).map((table) =>
    table.map((row) => row.map((cell) => oneLine(cell)))
  );
  return { title, about: summary, charts: charts.filter(({ rows }) => rows.length > 0), tables };
}

function chartOf(
  figure: keyof typeof CHARTS,
  estimates: readonly (readonly [name: string, estimate: Estimate | null])[],
  about: string = CHARTS[figure][0],
): IntervalChart {
  const title = capitalised(figure), [unit, scale] = figure === "rating" ? ["", 1] : ["%", 100];
  const shown = (value: number): number => Number(value.toFixed(figure === "mistakes" ? 1 : 0));
  const rows = estimates.flatMap(([name, estimate]) => {
    if (estimate === null) return [];
    const [mean, low, high] = [estimate.mean, estimate.low, estimate.high].map((at) => scale * at);
    const text = `${shown(mean)}${unit} (${shown(low)} to ${shown(high)})`;
    return { name: oneLine(name, 80), mean, low, high, text };
  });
  const ends = [...CHARTS[figure][1], ...rows.flatMap(({ low, high }) => [low, high])];
  const from = Math.min(...ends), to = Math.max(...ends), rough = (to - from) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 2.5, 5, 10].map((factor) => factor * power).find((size) =>
    size >= rough - 1e-9
  )!;
  const first = Math.floor(from / step), steps = Math.ceil(to / step - 1e-9) - first;
  return { title, about, unit, rows, ticks: listOf(steps + 1, (at) => (first + at) * step) };
}

/** A column of the list for each field. One that no run has is left out. */
function fieldsOf(run: Transcript): Record<string, ListCell | undefined> {
  const { meta, summary } = run, { mean_regret, advised_moves = 0, advice_followed = 0 } = summary;
  return {
    "Mind": nameOf(run),
    "Result": OUTCOMES[summary.outcome],
    "Blunders": summary.blunders,
    "Mistakes": summary.mistakes,
    "Regret %": mean_regret && Math.round(1000 * mean_regret) / 10,
    "Ignored advice": advised_moves - advice_followed || null,
    "Illegal moves": summary.illegal_moves || null,
    "Moves": summary.moves ?? attemptsIn(summary),
    "Game": describe(gameOf(run)).title,
    "Side": roleOf(run),
    "Opponent": meta.opponent && oneLine(meta.opponent, 80),
    "Seed": meta.seed,
  };
}

function listOfRuns(groups: readonly (readonly DuelGame[])[]): GameList {
  const rows = groups.flatMap((games, group) =>
    games.flatMap((runs, game) => runs.map((run) => ({ group, game, fields: fieldsOf(run) })))
  );
  for (const name of ["Regret %", "Blunders"]) {
    rows.sort((a, b) => Number(b.fields[name] ?? 0) - Number(a.fields[name] ?? 0));
  }
  const oneGame = rows.every(({ fields }) => fields.Game === rows[0].fields.Game);
  const names = Object.keys(rows[0].fields).filter((name) =>
    name === "Game" ? !oneGame : rows.some(({ fields }) => fields[name] != null)
  );
  return {
    title: "Games",
    columns: names.map((name) => ({ name, filter: FILTERED.includes(name) })),
    rows: rows.map(({ fields, ...row }) => ({
      ...row,
      cells: names.map((at) => fields[at] ?? null),
    })),
  };
}
