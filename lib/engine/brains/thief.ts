/** The `solver` thief: which of its methods a turn calls for. */
import { type Action, type Cell, cellAfter, sameScent } from "../../chase/mod.ts";
import { seededRandom } from "../../platform/random.ts";
import { sum } from "../../platform/statistics.ts";
import type { Brain, BrainContext, BrainFactory, PastGame, Signal, View } from "../brain.ts";
import { boardAfter, moveTo, sameStart } from "../position.ts";
import { assuming } from "../search/mod.ts";
import { safestMove } from "../thief/belief_search.ts";
import { HabitFilter, learn, VAGUE, type Whereabouts } from "../thief/habits.ts";
import { resistanceOf, roomiestMove } from "../thief/in_sight.ts";
import { type Decision, decisionsIn, Mazes, Precedents } from "../thief/police_models.ts";
import { isEnclosed, isWalledIn, LineFinder } from "../thief/walled_in.ts";
import { MAX_LAG, peakOf } from "../tracker/scent.ts";

/** Older sub-games add little, and each takes time to go through. */
const GAMES_RECALLED = 6;
/** The police counts as in sight if its cell is this sure: by the tracker, or else with its habits. */
const SURE = 0.99, SURE_BY_HABIT = 0.9;
/** The share of a move's time for following the police, and for finding lines behind a wall. */
const FILTER_SHARE = 0.3, LINE_SHARE = 0.4;
/** Lines against a smaller share of the police's models are not worth leaving the longest defence. */
const LEAST_SHARE = 0.1;
/** Once that defence has been tried against this police, almost any line is, unless it is safe. */
const LEAST_SHARE_LATER = 0.002, SAFE = 0.9;

export const solverThief: BrainFactory = (context) => new Thief(context);

class Thief implements Brain {
  readonly #context: BrainContext;
  readonly #games: readonly PastGame[];
  readonly #mazes: Mazes;
  readonly #decisions: readonly Decision[];
  readonly #lost = new Precedents();
  readonly #isBuilder: boolean;
  #vague?: HabitFilter;
  #learned?: HabitFilter;
  #lines?: LineFinder;
  /** Ponders for us. It shares only the caches, so that its guesses cannot sway our play. */
  #twin?: Thief;
  /** The police's cell when we made our last move, if we knew it and a wall stood. */
  #last: { readonly view: View; readonly police: Cell } | null = null;

  constructor(context: BrainContext) {
    this.#context = context;
    this.#games = context.memory.filter(({ role }) => role === "thief").slice(-GAMES_RECALLED);
    this.#mazes = new Mazes(context.rules);
    // The police may have changed since an earlier series, so that only serves until this one tells.
    const recent = this.#games.filter(({ earlierSeries, revealed }) =>
      !earlierSeries && revealed.length > 0
    );
    this.#decisions = (recent.length > 0 ? recent : this.#games).flatMap((game) => {
      const decisions = decisionsIn(this.#mazes, game);
      if (game.result === "capture") decisions.forEach((decision) => this.#lost.add(decision));
      return decisions;
    });
    this.#isBuilder = this.#decisions.some(({ maze, police }) => isEnclosed(maze.board, police));
  }

  choose = (view: View): Action => moveTo(this.#move(view));

  /** A wall takes the longest thought, and the proof says how it goes on. */
  ponder = (view: View): void => {
    const { rules, board, belief, heard } = view, { engine } = this.#context;
    if (!belief.certain || !resistanceOf(engine, view)?.underWay) return;
    const movesLeft = rules.maxSteps - heard.length - 1;
    const line = engine.proof(rules).line(board, belief.likeliest, view.cell, movesLeft);
    if (line === null || line.moves === 1) return;
    const [action] = line.actions, barrier = action.kind === "barrier" ? action.cell : null;
    this.#twin ??= new Thief({ ...this.#context, random: seededRandom(0) });
    this.#twin.#inSight({
      ...view,
      board: boardAfter(board, action),
      belief: { ...belief, certain: false },
      heard: [...heard, { scent: null, hint: "", barrier, claim: null }],
    }, cellAfter(belief.likeliest, action));
  };

  #move(view: View): Cell {
    const mazes = this.#mazes;
    const { chances, likeliest, scent } = view.belief, lag = lagOf(view), isCurrent = lag === 0;
    const repeated = repeatedMove(this.#games, view), inDoubt = (view.hypotheses?.length ?? 1) > 1;
    if (isCurrent && !inDoubt && chances[likeliest] > SURE) {
      return repeated ?? this.#inSight(view, likeliest);
    }
    mazes.allow(this.#context.budgetMs * FILTER_SHARE);
    const habits = isCurrent && scent === null
      ? this.#vague ??= new HabitFilter(mazes, VAGUE)
      : this.#learned ??= new HabitFilter(mazes, learn(mazes, this.#decisions));
    // Unseen, a police that draws lots may already have left the old line.
    if (repeated !== undefined && (isCurrent || habits.expected.determinism > 0.5)) return repeated;
    const whereabouts = habits.update(view, lag);
    const sure = sureCell(whereabouts);
    return sure === undefined
      ? safestMove(this.#context, view, habits, whereabouts)
      : this.#inSight(view, sure);
  }

  #inSight(view: View, police: Cell): Cell {
    const { board, belief } = view, mazes = this.#mazes;
    const seen = belief.certain ? view : assuming(view, police);
    return roomiestMove(this.#context, seen, {
      linesAbove: (chance) =>
        isWalledIn(board, police, this.#isBuilder)
          ? this.#survivingMoves(view, police, chance)
          : null,
      failed: (cell) =>
        this.#decisions.length > 0 && this.#lost.get(mazes.of(board), police, cell) !== undefined,
    });
  }

  /** The moves that leave a line against the most of the police's likely models, if any does. */
  #survivingMoves(view: View, police: Cell, otherwise: number): Cell[] | null {
    const mazes = this.#mazes, last = this.#last;
    if (this.#lines === undefined) {
      this.#lines = new LineFinder(mazes);
      for (const decision of this.#decisions) this.#lines.learn(decision);
    }
    if (last?.view.step === view.step - 1) {
      const { barrier } = view.heard.at(-1)!;
      const action: Action = barrier === null ? moveTo(police) : { kind: "barrier", cell: barrier };
      const decision = mazes.of(last.view.board).decision(last.police, view.cell, action);
      if (decision !== null) this.#lines.learn(decision);
    }
    this.#last = { view, police };
    mazes.allow(this.#context.budgetMs * LINE_SHARE);
    const movesLeft = view.rules.maxSteps - view.step;
    const shares = this.#lines.shares(mazes.of(view.board), police, view.cell, movesLeft);
    const most = Math.max(...shares.values());
    const least = this.#isBuilder && otherwise < SAFE
      ? LEAST_SHARE_LATER
      : Math.max(LEAST_SHARE, otherwise);
    return most <= least
      ? null
      : [...shares.keys()].filter((cell) => shares.get(cell)! > 0.98 * most);
  }
}

function sureCell({ particles, lag, eitherAxes }: Whereabouts): Cell | undefined {
  if (lag !== 0 || eitherAxes) return undefined;
  return [...Map.groupBy(particles, ({ cell }) => cell)]
    .find(([, here]) => sum(here.map(({ chance }) => chance)) > SURE_BY_HABIT)?.[0];
}

/** The steps by which we learn the police's cell, from its claims or its scent. */
function lagOf({ heard, belief }: View): number {
  if (heard.length === 0 || heard.slice(-2).some(({ claim }) => claim !== null)) return 0;
  if (belief.scent !== null) return belief.scent.lag;
  const scented = heard.map(({ scent }) => scent !== null && peakOf(scent) > 0);
  return scented.at(-1) ? Math.min(MAX_LAG, scented.indexOf(true)) : Infinity;
}

/** The move that a sub-game which we survived made next, if this one has so far been the same. */
function repeatedMove(games: readonly PastGame[], view: View): Cell | undefined {
  const { rules, heard, played } = view;
  return games.findLast((game) =>
    game.result === "survival" && game.played.length > played.length &&
    sameStart(game.rules, rules) &&
    played.every(({ cell }, at) => cell === game.played[at].cell) &&
    heard.every((signal, at) => sameSignal(signal, game.heard[at]))
  )?.played[played.length].cell;
}

function sameSignal({ barrier, claim, scent }: Signal, other: Signal | undefined): boolean {
  if (barrier !== other?.barrier || claim !== other.claim) return false;
  return scent === null || other.scent === null
    ? scent === other.scent
    : sameScent(scent, other.scent);
}
