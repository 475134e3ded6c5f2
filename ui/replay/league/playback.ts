/** A sub-game in words. */
import {
  type Action,
  barriersLeft,
  type Cell,
  type Move,
  moveBetween,
  pointOf,
  type Result,
  rival,
  type Role,
  winnerOf,
} from "../../../lib/chase/mod.ts";
import type { Step } from "../../../lib/league/audit/mod.ts";
import type { Fault } from "../../../lib/league/audit/verdict.ts";
import type { Mark, MoveAnalysis } from "../../../lib/league/replay/analysis.ts";
import type { Replay } from "../../../lib/league/replay/replay.ts";
import type { ListedSubGame } from "../../../lib/league/replay/series.ts";
import { count } from "../../../lib/platform/text.ts";
import { type ChasePosition, signOf } from "../../drawing.ts";
import { ARROWS, capitalised, COMPASS, oneLine, percent, verdictBadge } from "../../words.ts";
import {
  type Annotation,
  NO_MOVE,
  type Playback,
  type PlaybackMove,
  type Remark,
  remark,
} from "../playback.ts";

/** In the order of play. */
export const SIDES = ["thief", "police"] as const;
/** The longest sealed record that is shown whole. */
const RECORD_LIMIT = 4000;

const SEALS: Readonly<Record<Step["seal"], Remark>> = {
  intact: remark("good", "✓ holds"),
  tampered: remark("bad", "✗ tampered"),
  unrevealed: remark("warn", "? unrevealed"),
};

const HINT_TAGS = { true: remark("good", "✓ true"), false: remark("warn", "✗ false") };

const MARKS: Readonly<Record<Mark["kind"], Annotation>> = {
  let_go: { glyph: "??", tone: "bad", text: "Let go of a proved" },
  walked_in: { glyph: "??", tone: "bad", text: "Walked into a forced" },
  delayed: { glyph: "?!", tone: "warn", text: "Passed up a" },
  hastened: { glyph: "?!", tone: "warn", text: "Allowed a" },
};

type Teams = Pick<ListedSubGame, "teams">;

/** `analysis` has an entry for each position so far. `pending` says that more will come. */
export function subGamePlayback(
  subGame: ListedSubGame,
  analysis: readonly MoveAnalysis[],
  pending: boolean = false,
): Playback {
  const { replay, points, result } = subGame;
  const sides = SIDES.map((role) => ({
    piece: role,
    name: teamOf(subGame, role),
    role,
    won: winnerOf(result as Result) === role,
    points: result === null ? "" : `${points[role]}`,
  }));
  const common = { title: titleOf(subGame), sides, ending: endingOf(subGame) };
  if (replay === null) {
    const moves = [{ ...NO_MOVE, headline: "No log of this sub-game can be read" }];
    const unchecked = remark("warn", "Without a log, nothing in this sub-game was checked.");
    const report = { title: "Audit", remarks: [unchecked] };
    return { ...common, moves, offence: null, graph: null, layers: {}, report };
  }
  const { positions, holder, beliefs, offence } = replay, watched = scentOwner(replay);
  const longest = Math.max(-1, ...analysis.map(({ forecast }) => forecast ?? -1));
  const isSeen = positions.slice(2).some(({ cells }) => cells[rival(holder)] !== null);
  const scale = 5 * Math.floor(longest / 5) + 5;
  return {
    ...common,
    offence,
    moves: positions.map((_, at) => moveAt(replay, at, analysis[at], pending, scale)),
    graph: longest >= 0
      ? { title: "Police moves to a proved capture", top: "0", bottom: `${scale}` }
      : { title: whyNoGraph(replay, analysis), top: "", bottom: "" },
    layers: {
      hidden: isSeen ? `Show the ${rival(holder)}` : undefined,
      scent: watched && `${capitalised(watched)}'s scent`,
      belief: beliefs.length > 0 ? `${capitalised(holder)}'s belief` : undefined,
    },
    report: { title: "Audit", remarks: auditOf(replay, analysis, subGame) },
  };
}

function whyNoGraph({ offence, oneSided }: Replay, analysis: readonly MoveAnalysis[]): string {
  if (analysis.length > 0) return "No capture is proved at any point";
  if (offence !== null && !oneSided) return "No analysis: the audit failed at the start";
  return "No analysis: it needs both players' moves";
}

export function teamOf({ teams }: Teams, role: Role): string {
  return oneLine(teams[role] ?? "an unnamed team", 40);
}

export function titleOf({ number, replay }: ListedSubGame): string {
  return number === null ? oneLine(replay!.name, 60) : `Sub-game ${number}`;
}

/** Such as "capture in 12" or "technical loss". */
export function resultOf({ result, replay }: ListedSubGame): string {
  const steps = replay?.positions.findLast(({ turn }) => turn?.role === "police")?.turn?.step;
  if (result === "capture" && steps !== undefined) return `capture in ${steps}`;
  return oneLine(result ?? "no result", 30).replaceAll("_", " ");
}

/** A plain tick is only for a sub-game in which everything was checked. */
export function badgeOf(replay: Replay | null): Remark {
  if (replay === null) return remark("warn", "? no log");
  const { verdict, unchecked } = replay.audit, badge = verdictBadge(verdict);
  if (verdict.kind !== "verified") {
    return remark(verdict.kind === "incomplete" ? "warn" : "bad", badge);
  }
  if (unchecked.length === 0) return remark("good", badge);
  return remark("warn", replay.oneSided ? "◐ one side verified" : "◐ verified in part");
}

/** An `incomplete` verdict blames nobody, as silence proves no cheating. */
export function blameOf(subGame: Teams, { kind, by }: Fault): string {
  const team = `${teamOf(subGame, by)} (${by})`;
  return kind === "incomplete" ? `the gap is on the side of ${team}.` : `${team} is at fault.`;
}

function endingOf(subGame: ListedSubGame): Remark {
  const { result, points, replay } = subGame, winner = winnerOf(result as Result);
  if (result === null) return remark("muted", "Its result is not known.");
  if (winner === null) {
    return remark("warn", `${capitalised(resultOf(subGame))}: neither team scores.`);
  }
  const team = teamOf(subGame, winner), score = `${points[winner]}–${points[rival(winner)]}`;
  const kind = replay?.audit.verdict.kind ?? "verified";
  const doubt = `Recorded as ${score} to ${team}, but the sub-game is ${kind}.`;
  if (kind !== "verified") return remark(badgeOf(replay).tone, doubt);
  const played = winner === "police" ? "by catching the thief" : "by surviving to the end";
  const how = replay && replay.result !== result ? "as settled after play" : played;
  return remark("plain", `${team} wins ${score}, ${how}.`);
}

function auditOf(replay: Replay, analysis: readonly MoveAnalysis[], teams: Teams): Remark[] {
  const { verdict, checked, notes, unchecked } = replay.audit, { tone, text } = badgeOf(replay);
  const conduct = (role: Role): string =>
    `The ${role}, ${teamOf(teams, role)}: ${conductOf(replay, analysis, role)}.`;
  return [
    remark(tone, "reason" in verdict ? `${text}: ${oneLine(verdict.reason)}` : text),
    ...notes.map((note) => remark(unchecked.includes(note) ? "warn" : "plain", oneLine(note))),
    ...SIDES.map((role) => remark("plain", conduct(role))),
    checkedRemark(replay.name, checked),
  ];
}

export function checkedRemark(file: string, checked: readonly string[]): Remark {
  return remark("muted", `Checked in ${oneLine(file)}: ${checked.join(", ") || "nothing"}.`);
}

/** Such as "3 of 8 checkable hints true, 1 marked move". */
function conductOf({ positions }: Replay, analysis: readonly MoveAnalysis[], role: Role): string {
  const turns = positions.flatMap(({ turn }) => turn?.role === role ? turn : []);
  if (turns.length === 0) return "no turns in this log";
  const checked = turns.filter(({ truthful }) => truthful !== null);
  const truths = checked.filter(({ truthful }) => truthful).length;
  const hints = checked.length === 0
    ? "no checkable hints"
    : `${truths} of ${count(checked.length, "checkable hint")} true`;
  const marks = analysis.filter(({ mark }, at) => mark && positions[at].turn?.role === role).length;
  return marks === 0 ? hints : `${hints}, ${count(marks, "marked move")}`;
}

function moveAt(
  replay: Replay,
  at: number,
  analysed: MoveAnalysis | undefined,
  pending: boolean,
  scale: number,
): PlaybackMove {
  const { rules, positions, offence, audit: { verdict } } = replay;
  const { turn, board } = positions[at];
  const forecast = analysed?.forecast ?? null, mark = analysed?.mark ?? null;
  const failure = at === offence && "reason" in verdict && {
    glyph: "✗",
    tone: badgeOf(replay).tone,
    text: `${oneLine(verdict.reason).replace(/\.$/, "")}; ${blameOf(replay, verdict)}`,
  };
  const move: PlaybackMove = {
    ...NO_MOVE,
    position: positionAt(replay, at, mark?.better),
    headline: positions.length > 1 ? "The thief moves first" : "No turn was played",
    annotations: [failure || [], mark ? annotationOf(replay, at, mark) : []].flat(),
    facts: [
      ["Proof", analysed ? proofOf(forecast) : pending ? "thinking…" : "not analysed"],
      ["Belief", beliefOf(replay, at)],
      ["Barriers", `${barriersLeft(rules, board)} left`],
    ],
    level: forecast === null ? null : 1 - forecast / scale,
  };
  if (turn === null) return move;
  const hint = oneLine(turn.hint).trim();
  const tag = turn.truthful === null ? undefined : HINT_TAGS[`${turn.truthful}`];
  const deed = turn.action ? deedOf(replay, at, turn.action, "s") : "makes an unknown move";
  return {
    ...move,
    side: SIDES.indexOf(turn.role),
    number: turn.step,
    notation: notationOf(replay, at, turn),
    headline: `${capitalised(turn.role)} ${turn.caught ? "is caught" : deed}`,
    remarks: hint === "" ? [] : [{ tone: "quote", text: hint, tag }],
    evidence: {
      seal: SEALS[turn.seal],
      commit: oneLine(turn.commit ?? "none", 128),
      record: oneLine(turn.sealed ?? "No record was revealed for this step.", RECORD_LIMIT),
    },
  };
}

function positionAt(replay: Replay, at: number, better?: Action): ChasePosition {
  const { positions, holder, beliefs } = replay, { board, cells, scent, turn } = positions[at];
  const from = turn && positions[at - 1].cells[turn.role];
  return {
    kind: "chase",
    board: { size: board.size, barriers: board.barriers },
    viewer: holder,
    mover: turn?.role ?? null,
    cells,
    scent: scent[scentOwner(replay) ?? holder],
    chances: beliefs[at]?.chances.map((chance) => Math.round(chance * 1000) / 1000),
    signs: better && from !== null ? [signOf(board, from, better, true)] : [],
  };
}

/** The opponent's scent is what the log's own side went by. A one-sided log has at most its own. */
function scentOwner({ holder, positions }: Replay): Role | undefined {
  return [rival(holder), holder].find((role) => positions.some(({ scent }) => scent[role]));
}

function cellName({ rules }: Replay, cell: Cell): string {
  return `[${pointOf(rules.size, cell)}]`;
}

/** The direction of an action by the player of a position, if it is a single step. */
function headingOf({ rules, positions }: Replay, at: number, { cell }: Action): Move | null {
  const from = positions[at - 1].cells[positions[at].turn!.role];
  return from === null ? null : moveBetween(rules.size, from, cell);
}

/** "↑ [2,3]" is a step, and "#↑ [2,3]" a barrier. */
function notationOf(replay: Replay, at: number, { action, caught }: Step): string {
  if (caught) return "caught";
  if (action === null) return "unknown";
  const heading = headingOf(replay, at, action);
  const sign = `${action.kind === "barrier" ? "#" : ""}${heading === null ? "" : ARROWS[heading]}`;
  return `${sign.padStart(2)} ${cellName(replay, action.cell)}`;
}

function deedOf(replay: Replay, at: number, action: Action, s: "s" | ""): string {
  const heading = headingOf(replay, at, action), cell = cellName(replay, action.cell);
  if (action.kind === "barrier") return `wall${s} ${cell}`;
  if (heading === "STAY") return `stay${s} on ${cell}`;
  return `move${s} ${heading === null ? "" : `${COMPASS[heading]} `}to ${cell}`;
}

/** What was wrong with a turn, and the better move. */
function annotationOf(replay: Replay, at: number, mark: Mark): Annotation {
  const { action } = replay.positions[at].turn!;
  const unclaimed = action?.kind === mark.better.kind && action.cell === mark.better.cell;
  const better = unclaimed ? "claim the cell" : deedOf(replay, at, mark.better, "");
  const instead = mark.kind === "hastened" ? ` (at most ${mark.instead})` : "";
  const { text, ...sign } = MARKS[mark.kind];
  return { ...sign, text: `${text} capture in ${mark.moves}. Better: ${better}${instead}.` };
}

function proofOf(forecast: number | null): string {
  if (forecast === 0) return "captured";
  return forecast === null ? "no proved capture" : `capture within ${count(forecast, "move")}`;
}

/** How well the holder of the log knew where its opponent was. */
function beliefOf(replay: Replay, at: number): string {
  const belief = replay.beliefs[at], truth = replay.positions[at].cells[rival(replay.holder)];
  if (!belief) return "not in this log";
  return truth === null
    ? `${percent(belief.chances[belief.likeliest])} on ${cellName(replay, belief.likeliest)}`
    : `${percent(belief.chances[truth])} on the ${rival(replay.holder)}'s cell`;
}
