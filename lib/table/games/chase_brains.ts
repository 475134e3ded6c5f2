import { type Action, actionsOf, type Game, play } from "../../chase/mod.ts";
import type { View } from "../../engine/brain.ts";
import { brainFor } from "../../engine/brains/mod.ts";
import { PLAIN_SENDER, Player } from "../../engine/player.ts";
import { CELL_WORTH, rank } from "../../engine/search/mod.ts";
import { Engine } from "../../engine/solver/mod.ts";
import { count } from "../../platform/text.ts";
import { type Effort, type RankedMove, type RankedMoves, WIN_SCORE } from "../search/search.ts";
import { type ChaseView, nameOf, RULES } from "./chase_view.ts";
import type { ChosenMove, MoveGrade } from "./game.ts";

/** Brains take their budget as a time, and turn it into a fixed amount of work. */
const ITERATIONS_PER_MS = 1000;

/** About five cells of the thief's territory. */
const MISTAKE_REGRET = 0.05;

/** The table has one set of rules, so each thread proves them once. */
const engine = new Engine();

export function choose(seen: ChaseView, brain: string, effort: Effort): ChosenMove {
  const player = playerOf(seen, effort), view = player.view();
  const action = actionOf(brain, view, effort, budgetMsOf(effort));
  return { move: nameOf(view.cell, action), remark: player.speak(action).text };
}

/** The solver's choice, then the other moves by what is proved of them or else by look-ahead. */
export function advise(seen: ChaseView, effort: Effort): RankedMoves<string> {
  const view = playerOf(seen, effort).view(), budgetMs = budgetMsOf(effort) / 2;
  const chosen = nameOf(view.cell, actionOf("solver", view, effort, budgetMs));
  const captureAfter = (action: Action): number | null =>
    view.belief.certain && !effort.progress.stopped ? provedCapture(view, action) : null;
  const allProved = actionsOf(RULES, view.board, view.role, view.cell)
    .every((action) => captureAfter(action) !== null);
  const enough = (): boolean => allProved || effort.progress.stopped;
  const { options, rounds } = rank(view, { budgetMs, margin: Infinity }, enough);
  const police = view.role === "police";
  const moves = options.map(({ action, score }): RankedMove<string> => {
    const move = nameOf(view.cell, action), moves = captureAfter(action);
    if (moves === null) return { move, visits: 0, value: score };
    const value = police ? WIN_SCORE - moves : moves - WIN_SCORE;
    return { move, visits: 0, value, proven: police ? "win" : "loss" };
  });
  moves.sort((a, b) => Number(b.move === chosen) - Number(a.move === chosen) || b.value - a.value);
  return {
    metric: "minimax_score",
    moves,
    iterations: moves.length,
    note: "best_move is what the solver would play, given where the scent puts the opponent. " +
      `A proven score is ${police ? "1e9 less" : "-1e9 plus"} the moves in which a perfect ` +
      `police forces a capture.` +
      (allProved ? "" : ` Any other is an estimate from ${count(rounds, "round")} ahead.`),
  };
}

function playerOf({ role, turns }: ChaseView, { random }: Effort): Player {
  const player = new Player({ rules: RULES, role, random, reputation: PLAIN_SENDER });
  for (const turn of turns) {
    if ("action" in turn) player.played(turn.action, turn.signal.hint);
    else player.hear(turn.signal);
  }
  return player;
}

function budgetMsOf({ limits: { budget } }: Effort): number {
  return "seconds" in budget
    ? budget.seconds * 1000
    : Math.ceil(budget.iterations / ITERATIONS_PER_MS);
}

function actionOf(brain: string, view: View, { random }: Effort, budgetMs: number): Action {
  return brainFor(brain, view.role)({ rules: RULES, random, budgetMs, engine }).choose(view);
}

/** The police moves, from now, that are proved to catch the thief if we play `action`. */
function provedCapture({ role, step, board, cell, belief }: View, action: Action): number | null {
  const [police, thief] = role === "police" ? [cell, belief.likeliest] : [belief.likeliest, cell];
  return movesAfter({ board, police, thief, turn: role, step, ending: null }, action);
}

function movesAfter(before: Game, action: Action): number | null {
  const played = play(RULES, before, action);
  if (played.kind === "illegal") return null;
  const { board, police, thief, turn, step, ending } = played.game;
  if (ending !== null) return ending.result === "capture" ? 1 : null;
  if (turn === "police") {
    return engine.proof(RULES).movesToCapture(board, police, thief, RULES.maxSteps - step);
  }
  let longest = 0;
  for (const reply of actionsOf(RULES, board, "thief", thief)) {
    const moves = movesAfter(played.game, reply);
    if (moves === null) return null;
    longest = Math.max(longest, moves);
  }
  return longest + 1;
}

/**
 * Where a capture is proved the result is settled, so a move is also charged for the police moves
 * by which it puts that capture off (the police) or brings it on (the thief).
 */
export function grade(view: ChaseView, move: string, effort: Effort): MoveGrade {
  const thief = view.role === "thief";
  const steps = view.turns.filter(({ role }) => role === "thief").length;
  if (thief && steps + 1 === RULES.maxSteps) {
    return { regret: 0, best: move, exact: true, mistake: false };
  }
  const { moves } = advise(view, effort);
  const played = moves.find((ranked) => ranked.move === move)!;
  const best = moves.reduce((a, b) => b.value > a.value ? b : a, played);
  const regret = Math.abs(escapeChance(best, thief) - escapeChance(played, thief));
  const exact = played.proven !== undefined && best.proven !== undefined;
  const moves_lost = exact ? best.value - played.value : undefined;
  const mistake = regret >= MISTAKE_REGRET || Boolean(moves_lost);
  return { regret, best: best.move, exact, mistake, moves_lost };
}

/** 0 if a capture is forced; else a half, and up to a half more for the thief's territory. */
function escapeChance({ value, proven }: RankedMove<string>, thief: boolean): number {
  const safety = thief ? value : -value;
  if (proven !== undefined || safety < 0) return 0;
  return 0.5 + 0.5 * Math.min(1, safety / (CELL_WORTH * RULES.size ** 2));
}
