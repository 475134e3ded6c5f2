/** The arena's results as JSON and as text. */
import { added, type Tally } from "../../arena/batch.ts";
import { type Conditions, type Pairing, seriesLength } from "../../arena/conditions.ts";
import type { ThinkingTime } from "../../arena/game.ts";
import { type Role, ROLES } from "../../chase/mod.ts";
import { sum, wilsonInterval } from "../../platform/statistics.ts";
import { count, grouped, percentage, printable, textTable } from "../../platform/text.ts";

export interface PairingResult {
  readonly pairing: Pairing;
  readonly tally: Tally;
  readonly points: Readonly<Record<Role, number>>;
  readonly seconds: number;
  /** The paths of the logs written. */
  readonly saved: readonly string[];
}

export function jsonLine(
  conditions: Conditions,
  { pairing, tally, points, seconds, saved }: PairingResult,
): string {
  const { games, captures } = tally, { low, high } = wilsonInterval(captures, games);
  const timing = (thinking: ThinkingTime) => ({
    mean: rounded(meanMs(thinking)),
    max: rounded(thinking.longestMs),
  });
  return JSON.stringify({
    ...pairing,
    games,
    captures,
    seconds: rounded(seconds),
    interval: [rounded(low), rounded(high)],
    mean_moves: captures === 0 ? null : rounded(tally.captureMoves / captures),
    max_moves: captures === 0 ? null : tally.longestCapture,
    points: { police: rounded(points.police), thief: rounded(points.thief) },
    series: tally.series,
    series_escaped: tally.seriesEscaped,
    captures_by_place: tally.capturesByPlace,
    move_ms: { police: timing(tally.thinking.police), thief: timing(tally.thinking.thief) },
    first_captures: tally.first.captures,
    first_escapes: tally.first.escapes,
    faults: tally.faults,
    seed: conditions.seed,
    scent: conditions.scent.thief,
    saved,
  });
}

export function textReport(conditions: Conditions, results: readonly PairingResult[]): string {
  const games = sum(results.map(({ tally }) => tally.games));
  const seconds = sum(results.map((result) => result.seconds));
  const pace = grouped(Math.round(games / seconds));
  return [
    heading(conditions, results[0].tally.games),
    pairingTable(results, seriesLength(conditions) > 1),
    ...ROLES.flatMap((role) => standings(results, role) ?? []),
    [
      `${count(games, "game")} in ${seconds.toFixed(2)} s, ${pace} a second.`,
      ...results.flatMap(({ saved }) => saved.map((path) => `Saved ${printable(path)}`)),
    ].join("\n"),
  ].join("\n\n");
}

/** What to tell the author of a plug-in that faulted, or null if none did. */
export function faultNotice({ pairing, tally }: PairingResult): string | null {
  if (tally.firstFault === null) return null;
  const { game, role, step, fault } = tally.firstFault;
  return `${title(pairing)}: greedy stood in on ${count(tally.faults, "move")}. ` +
    `The first was step ${step} of game ${game}, where the ${role}'s brain ${fault}.`;
}

export function title({ police, thief }: Pairing): string {
  return printable(`${police} against ${thief}`);
}

function heading(conditions: Conditions, games: number): string {
  const { rules, seed, starts, scent, hints, beliefLock, claims = "all" } = conditions;
  const series = seriesLength(conditions);
  return [
    `${rules.size}x${rules.size}`,
    `${count(games, "game")} a pairing`,
    `seed ${seed}`,
    `${starts} starts`,
    `scent ${scent.thief}`,
    ...scent.police === "current" ? [] : [`police scent ${scent.police}`],
    ...claims === "all" ? [] : [`claims on ${claims}`],
    ...series === 1 ? [] : [`series of ${series}`],
    ...hints === "off" ? [] : [`${hints} hints`],
    ...beliefLock ? ["belief lock"] : [],
  ].join(", ");
}

function pairingTable(results: readonly PairingResult[], inSeries: boolean): string {
  const rows = results.map(({ pairing, tally, points }) => [
    printable(pairing.police),
    printable(pairing.thief),
    ...rate(tally.captures, tally.games),
    tally.captures === 0
      ? "-"
      : `${(tally.captureMoves / tally.captures).toFixed(1)}/${tally.longestCapture}`,
    ROLES.map((role) => points[role].toFixed(1)).join("-"),
    ...inSeries ? [`${tally.seriesEscaped}/${tally.series}`] : [],
    ...ROLES.map((role) => {
      const thinking = tally.thinking[role];
      return `${milliseconds(meanMs(thinking))}/${Math.ceil(thinking.longestMs)}`;
    }),
  ]);
  const head = [
    "Police",
    "Thief",
    "Caught",
    "95% within",
    "Moves",
    "Points",
    ...inSeries ? ["Series"] : [],
    "Police ms",
    "Thief ms",
  ];
  return [
    textTable([head, ...rows]),
    "Moves to a capture and time for a move are mean/most. Points are police-thief for a sub-game.",
    ...inSeries ? ["Series counts those in which the thief escaped at least once."] : [],
  ].join("\n");
}

/** The brains of one role, best first, or null unless several met several. */
function standings(results: readonly PairingResult[], role: Role): string | null {
  const byBrain = Map.groupBy(results, ({ pairing }) => pairing[role]);
  if (byBrain.size === 1 || byBrain.size === results.length) return null;
  const records = [...byBrain].map(([name, played]) => {
    const { games, captures } = played.map(({ tally }) => tally).reduce(added);
    return { name, games, wins: role === "police" ? captures : games - captures };
  }).sort((a, b) => b.wins - a.wins);
  return textTable([
    [...role === "police" ? ["Police", "Caught"] : ["Thief", "Escaped"], "95% within"],
    ...records.map(({ name, wins, games }) => [printable(name), ...rate(wins, games)]),
  ]);
}

function rate(wins: number, games: number): [string, string] {
  const { low, high } = wilsonInterval(wins, games);
  return [`${percentage(wins / games, 1)}%`, `${percentage(low, 1)}-${percentage(high, 1)}`];
}

function meanMs({ totalMs, moves }: ThinkingTime): number {
  return moves === 0 ? 0 : totalMs / moves;
}

function milliseconds(ms: number): string {
  return ms.toFixed(ms < 1 ? 3 : 1);
}

function rounded(value: number): number {
  return Number(value.toPrecision(6));
}
