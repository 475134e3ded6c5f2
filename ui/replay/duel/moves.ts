/** A game's moves: each position, with what the mind said and did before its move. */
import { z } from "zod";
import { type Move, shifted } from "../../../lib/chase/mod.ts";
import { count, grouped } from "../../../lib/platform/text.ts";
import type { Grade, ToolStep, TranscriptStep } from "../../../lib/table/duel/transcript.ts";
import type { Candidates } from "../../../lib/table/lock/deduction.ts";
import type { Attempt } from "../../../lib/table/lock/lock.ts";
import { type ReplayPosition, signOf } from "../../drawing.ts";
import { COMPASS, oneLine, percent } from "../../words.ts";
import { type Annotation, NO_MOVE, type PlaybackMove, type Remark, remark } from "../playback.ts";
import type { GamePositions } from "./positions.ts";

const SAID_CHARACTERS = 20_000;
const ROLES = { 1: "thief", 2: "police" } as const;

const Advice = z.object({
  best_move: z.string(),
  metric: z.string(),
  moves: z.array(
    z.object({ move: z.string(), value: z.number().nullish(), proven: z.string().optional() }),
  ),
});

/** The boards are the first mind's. `names` are those of player 1 and player 2. */
export function movesOf(minds: readonly GamePositions[], names: readonly string[]): PlaybackMove[] {
  const [positions] = minds, { frames } = positions;
  let number = 0;
  const moves = frames.map(({ player, move, position, candidates }, at): PlaybackMove => {
    const before = minds.flatMap(({ steps }) => steps[at] ?? []);
    const { grade, advice } = (before.pop() ?? {}) as Partial<ToolStep>;
    const advised = before.map(adviceIn).findLast(Boolean)?.best_move;
    const ignored = advice === "followed" || advised === move ? undefined : advised;
    const marked = grade?.blunder ?? grade?.mistake;
    // Only player 2's reply shares a row: in Phantom a player may move twice running.
    if (player === 1 || (player === 2 && frames[at - 1].player !== 1)) number++;
    const lock = position.kind === "lock" ? position : null, attempt = lock?.attempts.at(-1);
    return {
      ...NO_MOVE,
      position: positionAt(positions, at, (marked ? grade!.best : ignored) ?? null),
      side: player && player - 1,
      number,
      notation: oneLine(move ?? "hidden", 44),
      headline: player === null ? "The start" : headlineOf(positions, at, names[player - 1]),
      before: before.flatMap(remarksOn),
      remarks: [
        ...attempt && candidates ? reviewOf(attempt, frames[at - 1].candidates!, candidates) : [],
        ...grade && !marked && !lock ? [remark("muted", gradeText(grade))] : [],
      ],
      annotations: annotationsOf(grade, ignored),
      level: lock
        // On a log scale, equally good probes take equal bites.
        ? lock.possible && Math.log(lock.possible) / Math.log(Math.max(2, lock.codes!))
        : grade?.regret ?? null,
    };
  });
  const last = moves.pop() ?? { ...NO_MOVE, headline: "No game was begun" };
  const rest = minds.flatMap(({ rest }) => rest.flatMap(remarksOn));
  return [...moves, { ...last, remarks: [...last.remarks, ...rest] }];
}

function headlineOf({ frames }: GamePositions, at: number, name: string): string {
  const { move, position } = frames[at], before = frames[at - 1].position;
  if (move === null) return `${name} makes a hidden move`;
  if (position.kind === "lock") {
    const attempt = position.attempts.at(-1)!;
    return attempt.action === "probe"
      ? `${move}: ${attempt.aligned} aligned, ${attempt.displaced} displaced`
      : `${move}: ${attempt.opened ? "it opens" : "wrong"}`;
  }
  const action = position.kind === "chase" ? chaseAction(move) : null;
  if (action !== null) {
    const { wall, heading } = action, way = COMPASS[heading];
    if (heading === "STAY") return `${name} ${wall ? "places a barrier" : "stays"} ${way}`;
    return `${name} ${wall ? "places a barrier to the" : "moves"} ${way}`;
  }
  const hit = before.kind === "phantom" && frames[at + 1]?.player === frames[at].player;
  return oneLine(hit ? `${name} tries ${move} and hits a hidden stone` : `${name} plays ${move}`);
}

function positionAt(
  { frames, player }: GamePositions,
  at: number,
  better: string | null,
): ReplayPosition {
  const { position, move, player: mover } = frames[at];
  if (position.kind === "text" || position.kind === "lock") return position;
  if (position.kind !== "chase") {
    const unseen = position.kind === "phantom" && mover !== player;
    return { ...position, last: move, better, unseen };
  }
  const { board: { size, barriers }, police, thief, scent } = position, board = { size, barriers };
  const role = mover && ROLES[mover], action = chaseAction(better ?? "");
  const from = role && (frames[at - 1].position as typeof position)[role];
  const cell = action && shifted(size, from!, action.heading);
  const kind = action?.wall ? "barrier" : "move";
  const signs = cell === null ? [] : [signOf(board, from!, { kind, cell }, true)];
  const cells = { police, thief };
  return { kind: "chase", board, viewer: ROLES[player], mover: role, cells, scent, signs };
}

/** Reads a move of the chase, such as `N` or `wall:E`. */
function chaseAction(move: string): { readonly wall: boolean; readonly heading: Move } | null {
  const [, wall, heading] = /^(wall:)?([NSEW]|STAY)$/.exec(move) ?? [];
  return heading === undefined ? null : { wall: wall !== undefined, heading: heading as Move };
}

/** An attempt with hindsight: what it left possible, and what the best probe would have. */
function reviewOf(attempt: Attempt, before: Candidates, after: Candidates): Remark[] {
  if (after.possible === 0) return [remark("bad", "no code fits these answers")];
  if (attempt.action === "submit") {
    if (!attempt.opened && after === before) return [remark("warn", "already ruled out")];
    return before.possible > 1
      ? [remark("muted", `a guess among ${grouped(before.possible)}`)]
      : [];
  }
  if (before.possible === 1) return [remark("warn", "the code was already known")];
  const worst = before.worstCaseOf(attempt.guess), { best } = before;
  const title = best.exact ? "best probe" : "best of a sample";
  return [
    remark("muted", `${count(after.possible, "code")} left, at worst ${grouped(worst)}`),
    worst <= best.worstCase
      ? remark("good", `no ${best.exact ? "" : "sampled "}probe does better`)
      : remark("warn", `${title} ${best.guess}: at worst ${grouped(best.worstCase)}`),
  ];
}

function annotationsOf(grade: Grade | undefined, ignored: string | undefined): Annotation[] {
  const annotations: Annotation[] = [];
  if (grade?.blunder) {
    annotations.push({ glyph: "??", tone: "bad", text: `Blunder. ${gradeText(grade)}` });
  } else if (grade?.mistake) {
    annotations.push({ glyph: "?", tone: "warn", text: `Mistake. ${gradeText(grade)}` });
  }
  if (ignored !== undefined) {
    const text = `The analysis advised ${oneLine(ignored, 20)}.`;
    annotations.push({ glyph: "≠", tone: "warn", text });
  }
  return annotations;
}

function gradeText({ regret, best, exact, moves_lost = 0 }: Grade): string {
  if (regret === 0 && moves_lost === 0) {
    return exact ? "No move was better." : "The search found no better move.";
  }
  const loss = regret > 0
    ? `${exact ? "" : "about "}${regret < 0.005 ? "0.5% or less" : percent(regret)} of the score`
    : count(moves_lost, "move");
  return `It gives away ${loss}. Better: ${oneLine(best, 44)}.`;
}

function adviceIn(step: TranscriptStep): z.infer<typeof Advice> | undefined {
  return step.kind === "tool" && step.tool === "analyze_position"
    ? Advice.safeParse(step.result).data
    : undefined;
}

function remarksOn(step: TranscriptStep): Remark[] {
  if (step.kind === "final") return [];
  if (step.kind === "tool") {
    return step.tool === "new_game" && !step.error ? [] : [callRemark(step)];
  }
  const cut = step.text.length > SAID_CHARACTERS ? "…" : "";
  const lines = (step.text.slice(0, SAID_CHARACTERS) + cut).split("\n")
    .map((line) => oneLine(line, Infinity).trim()).filter(Boolean).map((text) =>
      remark("quote", text)
    );
  if (step.kind === "text") return lines;
  return [
    step.kind === "refusal" ? remark("warn", "refused:") : remark("muted", "thinking:"),
    ...lines,
  ];
}

function callRemark(step: ToolStep): Remark {
  const { tool, input, result, error } = step, advice = adviceIn(step);
  if (advice) {
    const best = advice.moves.slice(0, 3).map(({ move, value, proven }) =>
      [move, proven ?? (value != null && advice.metric === "win_rate" ? percent(value) : "")]
        .join(" ").trim()
    );
    return remark("muted", oneLine(`asked for analysis: ${best.join(", ")}`));
  }
  if (!error) return remark("muted", `called ${oneLine(tool, 60)}`);
  const given = Object.entries(Object(input))
    .flatMap(([name, value]) =>
      name === "game_id" || typeof value === "object" ? [] : String(value)
    );
  const why = typeof result === "string" ? result : Object(result).note;
  const call = oneLine([tool, ...given].join(" "), 60);
  return remark("bad", `${call}: ${typeof why === "string" ? oneLine(why, 200) : "refused"}`);
}
