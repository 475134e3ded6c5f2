/** A duel's results as tables of text, and its runs as JSON or CSV. */
import { sum } from "../../platform/statistics.ts";
import { grouped, percentage, textTable } from "../../platform/text.ts";
import type { Duel, FinishedRun } from "./duel.ts";
import { type DuelPlan, labelOf } from "./plan.ts";
import {
  type Estimate,
  type GameResults,
  type MindResults,
  ratingsOf,
  resultsOf,
  type ScoredRun,
  scoreIn,
} from "./results.ts";
import { attemptsIn, type Outcome, type Summary } from "./transcript.ts";

/** By heading. A column that is null in every row is left out. */
type Row = Record<string, string | null>;

const CSV_FIELDS = (
  "game,mind,backend,model,analysis,seed,play_as,opponent,outcome,reason,moves,probes_used," +
  "submits_used,graded_moves,exact_grades,mistakes,blunders,mean_regret,moves_lost,illegal_moves," +
  "refusals,advised_moves,advice_followed,turns,seconds,tokens_in,tokens_out,cost,path"
).split(",");

/** All the tables of a command's duels. */
export function report(duels: readonly Duel[]): string {
  const parts = duels.flatMap(({ plan, finished }) =>
    resultsOf(finished).flatMap((results) => [titleOf(plan), ...standings(results).map(textTable)])
  );
  const ratings = ratingsOf(duels.flatMap((duel) => duel.finished));
  if (duels.length > 1 && ratings.length > 0) {
    const rows = ratings.map(([name, elo]) => ({
      "Mind": name,
      "Rating (95% CI)": intervalText(elo),
    }));
    parts.push("All games", textTable(tableOf(rows)));
  }
  if (parts.some((part) => part.includes("Regret"))) {
    parts.push(
      "A mistake is a move clearly worse than the best. Regret is what a move gives away, out of 100.",
    );
  }
  return parts.join("\n\n");
}

function titleOf({ game, board, seed, games }: DuelPlan): string {
  const seeds = games === 1 ? `seed ${seed}` : `seeds ${seed} to ${seed + games - 1}`;
  if (board?.round_robin) return `Round robin at ${game}, ${seeds}`;
  const opponents = [board?.opponent, board?.second_player].filter(Boolean).join(" and ");
  return `Duel at ${game}${opponents && ` against ${opponents}`}, ${seeds}`;
}

/** Scores, then moves and costs, then each mind against the next. Each table begins with headings. */
export function standings({ game, minds, differences }: GameResults): string[][][] {
  const mixed = new Set(minds.map(({ runs }) => runs[0].meta.analysis)).size > 1;
  const names = minds.map(({ name, runs }) => mixed ? name : labelOf(runs[0].meta));
  const steps = differences.flatMap(({ seeds, score, mistakes, regret }, at) =>
    seeds < 2 ? [] : {
      "Difference": `${names[at]} less ${names[at + 1]}`,
      "Seeds": grouped(seeds),
      "Score (95% CI)": intervalText(score, 100),
      "Mistakes (95% CI)": intervalText(mistakes, 100, 1),
      "Regret (95% CI)": intervalText(regret, 100, 1),
    }
  );
  return [
    minds.map((mind, at) => ({ "Mind": names[at], ...scoreRow(mind, game === "lock") })),
    minds.map((mind, at) => ({ "Mind": names[at], ...moveRow(mind) })),
    steps,
  ].map(tableOf).filter(([headings]) => headings.length > 1);
}

function scoreRow({ runs, games, score, rating }: MindResults, atLock: boolean): Row {
  const ending = (...outcomes: Outcome[]): ScoredRun[] =>
    games.filter(({ summary }) => outcomes.includes(summary.outcome));
  const scoreAs = (player: number): string | null => {
    const seated = scoreIn(games.filter(({ meta }) => meta.play_as === player));
    return seated && `${percentage(seated.mean)}%`;
  };
  const failed = runs.filter(({ summary }) => summary.outcome === "error").length;
  const attempts = ending("opened").map(({ summary }) => attemptsIn(summary) ?? 0);
  return {
    "Rating (95% CI)": intervalText(rating),
    [atLock ? "Opened" : "Won"]: grouped(ending("won", "opened").length),
    "Drawn": atLock ? null : grouped(ending("draw").length),
    [atLock ? "Locked out" : "Lost"]: grouped(ending("lost", "locked_out").length),
    "Gave up": unlessZero(ending("gave_up").length),
    "Failed": unlessZero(failed),
    "From an opening": unlessZero(runs.length - games.length - failed),
    "Score (95% CI)": score &&
      `${percentage(score.mean)}% (${percentage(score.low)}-${percentage(score.high)})`,
    "As 1": scoreAs(1),
    "As 2": scoreAs(2),
    "Attempts": attempts.length === 0 ? null : (sum(attempts) / attempts.length).toFixed(2),
  };
}

function moveRow({ runs, games, mistakes, regret }: MindResults): Row {
  const total = (field: Exclude<keyof Summary, "outcome" | "reason">, over = games): number =>
    sum(over.map(({ summary }) => summary[field] ?? 0));
  const has = (field: keyof Summary, over = games): boolean =>
    over.some(({ summary }) => summary[field] !== undefined);
  const graded = total("graded_moves");
  const asked = total("advised_moves"), followed = total("advice_followed");
  return {
    "Mistakes (95% CI)": points(mistakes, "%", games.length),
    "Regret (95% CI)": points(regret, "", games.length),
    "Blunders": regret && `${grouped(total("blunders"))} in ${grouped(graded)}`,
    "Exact": regret && `${percentage(total("exact_grades") / graded)}%`,
    "Moves lost": has("moves_lost") ? (total("moves_lost") / games.length).toFixed(1) : null,
    "Illegal": unlessZero(total("illegal_moves")),
    "Refusals": unlessZero(total("refusals")),
    "Advised": unlessZero(asked),
    "Followed": asked === 0 ? null : grouped(followed),
    "Ignored": asked === 0 ? null : grouped(asked - followed),
    // These include the failed runs, which were paid for.
    "Seconds": total("seconds", runs) === 0 ? null : total("seconds", runs).toFixed(1),
    "Tokens": unlessZero(total("tokens_in", runs) + total("tokens_out", runs)),
    "Cost": has("cost", runs) ? money(total("cost", runs)) : null,
  };
}

function tableOf(rows: readonly Row[]): string[][] {
  const headings = Object.keys(rows[0] ?? {}).filter((heading) =>
    rows.some((row) => row[heading] !== null)
  );
  return [headings, ...rows.map((row) => headings.map((heading) => row[heading] ?? "-"))];
}

/** Out of 100. One game gives no interval. */
function points(estimate: Estimate | null, unit: string, games: number): string | null {
  if (estimate === null) return null;
  const [mean, low, high] = [estimate.mean, estimate.low, estimate.high]
    .map((share) => (100 * share).toFixed(1));
  return `${mean}${unit}${games > 1 ? ` (${low}-${high})` : ""}`;
}

function intervalText(estimate: Estimate | null, scale = 1, decimals = 0): string | null {
  const text = (value: number): string =>
    (scale * value).toFixed(decimals).replace(/^-(?=[0.]+$)/, "");
  return estimate && `${text(estimate.mean)} (${text(estimate.low)} to ${text(estimate.high)})`;
}

export function money(amount: number): string {
  return amount > 0 && amount < 0.1 ? amount.toFixed(4) : amount.toFixed(2);
}

function unlessZero(amount: number): string | null {
  return amount === 0 ? null : grouped(amount);
}

/** A line of JSON for each run. */
export function jsonLines(finished: readonly FinishedRun[]): string {
  return finished.map(({ meta, summary, path }) =>
    JSON.stringify({ ...meta, opponent: meta.opponent ?? null, blunders: null, ...summary, path })
  ).join("\n");
}

/** A row for each run. */
export function csvOf(runs: readonly FinishedRun[]): string {
  const rows = runs.map(({ meta, summary, path }) => {
    const fields: Record<string, unknown> = { ...meta, ...summary, mind: labelOf(meta), path };
    return CSV_FIELDS.map((field) => csvCell(fields[field] ?? ""));
  });
  return [CSV_FIELDS, ...rows].map((row) => `${row.join(",")}\r\n`).join("");
}

function csvCell(value: unknown): string {
  // A spreadsheet would run text that begins like a formula.
  const text = typeof value === "string" ? value.replace(/^\s*[=+\-@]/, "'$&") : String(value);
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
