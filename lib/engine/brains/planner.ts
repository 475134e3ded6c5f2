/** The police for positions without a proof. */
import { type Action, barriersLeft, type Board, type Cell } from "../../chase/mod.ts";
import type { BrainFactory, View } from "../brain.ts";
import { moveTo, sameAction } from "../position.ts";
import { BARRIER_KEYS, POLICE_KEYS, THIEF_KEYS } from "../search/alphabeta.ts";
import {
  byConfinement,
  bySurvival,
  CELL_WORTH,
  EFFORT_PER_MS,
  Field,
  forcesCapture,
  rank,
  topAction,
  type Weights,
} from "../search/mod.ts";

/** The police plans against one cell only when it is this sure of it. */
const IN_SIGHT = 0.9;
const NARROWEST = 16, WIDEST = 256;

/**
 * Takes any capture that it can force within eight plies, and otherwise follows a plan made for the
 * habit that the thief has shown.
 */
export const lookaheadPolice: BrainFactory = ({ random, budgetMs }) => {
  const planner = new Planner(budgetMs / 2);
  const limits = { rounds: 4, budgetMs: budgetMs / 4 };
  return {
    choose(view) {
      const { chances, likeliest } = view.belief;
      if (chances[likeliest] >= IN_SIGHT) {
        const forcing = rank(view, { ...limits, evaluate: bySurvival }, forcesCapture);
        if (forcing.options[0].capture >= IN_SIGHT) return topAction(random, forcing);
        const planned = planner.next(view);
        if (planned !== null) return planned;
      }
      return topAction(random, rank(view, { ...limits, barrierWorth: CELL_WORTH }, forcesCapture));
    },
  };
};

/** Learns a visible thief's habit as the game goes, and keeps a plan that would catch it. */
class Planner {
  readonly #effortLimit: number;
  /** For each habit, how many of the thief's moves it foretold. */
  readonly #hits: number[] = HABITS.map(() => 0);
  /** Moves that the thief was seen to make, by `positionHash`. */
  readonly #replies = new Map<number, Cell>();
  #plan: Exchange[] = [];
  #widest: number = WIDEST;
  #last: { readonly step: number; readonly thief: Cell; readonly expected?: Exchange } | null =
    null;

  constructor(budgetMs: number) {
    this.#effortLimit = budgetMs * EFFORT_PER_MS;
  }

  /** The plan's next action, or null if there is no plan. The thief must be out of reach. */
  next(view: View): Action | null {
    const thief = view.belief.likeliest, last = this.#last;
    const inSequence = last?.step === view.step - 1;
    if (inSequence) this.#learn(view, last.thief);
    const onCourse = inSequence && last.expected?.thief === thief &&
      sameAction(last.expected.action, view.played.at(-1));
    if (!onCourse || this.#plan.length === 0) this.#replan(view);
    const expected = this.#plan.shift();
    this.#last = { step: view.step, thief, expected };
    return expected?.action ?? null;
  }

  #learn({ rules, board, cell, belief }: View, from: Cell): void {
    const field = new Field(board), hasBarrier = barriersLeft(rules, board) > 0;
    this.#replies.set(positionHash(barrierHash(board), cell, from), belief.likeliest);
    HABITS.forEach((habit, index) => {
      if (replyOf(habit, field, cell, from, hasBarrier) === belief.likeliest) this.#hits[index]++;
    });
  }

  #replan(view: View): void {
    const habit = HABITS[this.#hits.indexOf(Math.max(...this.#hits))];
    let effortLeft = this.#effortLimit;
    for (let width = NARROWEST; width <= this.#widest; width *= 4) {
      const plan = planCapture(view, habit, this.#replies, width, effortLeft);
      this.#plan = plan.exchanges;
      if (plan.captures) return;
      effortLeft -= plan.effort;
      if (effortLeft < 4 * plan.effort) break;
    }
    // A wide beam that failed once seldom succeeds with less time left.
    this.#widest = Math.max(NARROWEST, this.#widest / 4);
  }
}

/** A police action, and where the thief is expected to go in reply. */
interface Exchange {
  readonly action: Action;
  readonly thief: Cell;
}

interface CapturePlan {
  readonly exchanges: Exchange[];
  /** Whether it leaves the thief no safe cell. If not, it is the line that confines it most. */
  readonly captures: boolean;
  readonly effort: number;
}

interface Node extends Exchange {
  readonly parent: Node | null;
  readonly police: Cell;
  /** Those placed since the start. */
  readonly barriers: readonly Cell[];
  readonly hash: number;
  readonly freedom: number;
}

/** Making and sorting a node takes about as long as flooding this many words. */
const NODE_EFFORT = 100;

/**
 * Plans the rest of the game against a thief that keeps to `habit`, save for its known `replies`.
 * Only the police's moves branch, so a beam of the `width` most confining lines can see a fence
 * through to its end, twenty moves beyond alpha-beta. Stops early past `effortLimit`.
 */
export function planCapture(
  { rules, step, board, cell: police, belief: { likeliest: thief } }: View,
  habit: Habit,
  replies: ReadonlyMap<number, Cell>,
  width: number,
  effortLimit: number,
): CapturePlan {
  const field = new Field(board), quota = barriersLeft(rules, board);
  const seen = new Set<number>();

  const child = (parent: Node, action: Action): Node | null => {
    const walls = action.kind === "barrier";
    const police = walls ? parent.police : action.cell;
    const hash = walls ? parent.hash ^ BARRIER_KEYS[action.cell] : parent.hash;
    const position = positionHash(hash, police, parent.thief);
    if (seen.has(position)) return null;
    seen.add(position);
    field.effort += NODE_EFFORT;
    const barriers = walls ? [...parent.barriers, action.cell] : parent.barriers;
    if (walls) field.toggle(action.cell);
    const hasBarrier = barriers.length < quota;
    const expected = replyOf(habit, field, police, parent.thief, hasBarrier);
    const thief = expected < 0 ? expected : replies.get(position) ?? expected;
    const freedom = thief < 0 ? 0 : byConfinement(field, police, thief);
    if (walls) field.toggle(action.cell);
    const cutOff = thief >= 0 && field.distance < 0;
    return cutOff ? null : { parent, action, police, thief, barriers, hash, freedom };
  };

  const action = moveTo(police), hash = barrierHash(board);
  let beam: Node[] = [{ parent: null, action, police, thief, barriers: [], hash, freedom: 0 }];
  // The last move is kept for the capture itself.
  for (let moves = 1; moves < rules.maxSteps - step && field.effort < effortLimit; moves++) {
    const next: Node[] = [];
    for (const parent of beam) {
      for (const barrier of parent.barriers) field.toggle(barrier);
      const hasBarrier = parent.barriers.length < quota;
      for (const action of policeActions(field, parent.police, hasBarrier)) {
        const node = child(parent, action);
        if (node !== null) next.push(node);
      }
      for (const barrier of parent.barriers) field.toggle(barrier);
    }
    if (next.length === 0) break;
    beam = next.sort((a, b) => a.freedom - b.freedom).slice(0, width);
    if (beam[0].thief < 0) break;
  }
  return { exchanges: lineTo(beam[0]), captures: beam[0].thief < 0, effort: field.effort };
}

function barrierHash({ barriers }: Board): number {
  return barriers.reduce((hash, barrier) => hash ^ BARRIER_KEYS[barrier], 0);
}

/** Halved to stay a small integer. A rare collision only spoils one line of many. */
function positionHash(barriers: number, police: Cell, thief: Cell): number {
  return (barriers ^ POLICE_KEYS[police] ^ THIEF_KEYS[thief]) >> 1;
}

function policeActions(field: Field, from: Cell, hasBarrier: boolean): Action[] {
  const actions: Action[] = [moveTo(from)];
  for (let at = 4 * from; at < 4 * from + 4; at++) {
    const cell = field.neighbours[at];
    if (field.blocked[cell] !== 0) continue;
    actions.push(moveTo(cell));
    if (hasBarrier) actions.push({ kind: "barrier", cell });
  }
  return actions;
}

function lineTo(node: Node): Exchange[] {
  return node.parent === null ? [] : [...lineTo(node.parent), node];
}

/** A rule-of-thumb thief: what it looks for in its next cell. */
type Habit = Required<Omit<Weights, "exits">>;

/** The habits that the police can recognise, the hardest to catch first. */
export const HABITS: readonly Habit[] = [
  { room: 10, territory: 1, distance: 3 },
  { room: 10, territory: 0, distance: 1 },
  { room: 10, territory: 1, distance: 10 },
  { room: 10, territory: 3, distance: 3 },
  { room: 10, territory: 0, distance: 30 },
  { room: 3, territory: 10, distance: 3 },
  { room: 0, territory: 10, distance: 1 },
  { room: 1, territory: 0, distance: 100 },
];

/** Where a thief with this habit moves, or -1 if it would be caught wherever it went. */
function replyOf(habit: Habit, field: Field, police: Cell, thief: Cell, hasBarrier: boolean): Cell {
  let reply = -1, highest = -Infinity;
  for (let side = 0; side <= 4; side++) {
    const to = side === 4 ? thief : field.neighbours[4 * thief + side];
    if (field.blocked[to] !== 0 || field.canCapture(police, to, hasBarrier)) continue;
    field.survey(police, to);
    const liking = habit.room * field.room(police, to, 3) + habit.territory * field.territory +
      habit.distance * field.distance;
    if (liking > highest) reply = to, highest = liking;
  }
  return reply;
}
