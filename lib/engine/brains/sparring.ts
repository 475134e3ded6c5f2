/** Baselines, and opponents in the manner of student programs. Each is one program all series. */
import {
  type Action,
  actionsOf,
  barriersLeft,
  type Board,
  type Cell,
  cellAfter,
  distancesFrom,
  emptyBoard,
  isBarrier,
} from "../../chase/mod.ts";
import { pick, type Random, seededRandom } from "../../platform/random.ts";
import type { BrainFactory, View } from "../brain.ts";
import { middleOf, moveTo, reachOf, stepTowards } from "../position.ts";
import {
  bestOf,
  CELL_WORTH,
  Field,
  forcesCapture,
  rank,
  topAction,
  weighing,
} from "../search/mod.ts";

/** The thief's destinations with the least chance of being in the police's reach. */
function safestCells({ board, belief: { chances }, cell: from }: View): Cell[] {
  const cells = reachOf(board, from);
  const risks = cells.map((cell) =>
    board.exits[cell].reduce((risk, exit) => risk + chances[exit], chances[cell])
  );
  const least = Math.min(...risks);
  return cells.filter((_, index) => risks[index] <= least + 1e-9);
}

/** The mean walking distance from `cell` to the opponent; a cut-off cell counts as just far. */
function meanDistance({ board, belief }: View, cell: Cell): number {
  const far = belief.chances.length;
  if (belief.certain) return Math.min(far, distancesFrom(board, belief.likeliest)[cell]);
  const distances = distancesFrom(board, cell);
  return belief.chances.reduce((sum, chance, at) => sum + chance * Math.min(far, distances[at]), 0);
}

/** The police's step onto the likeliest cell in its reach, if that is as likely as not. */
function pounce({ board, belief, cell }: View): Action | null {
  const { chances } = belief;
  const target = reachOf(board, cell).reduce((a, b) => chances[b] > chances[a] ? b : a);
  return chances[target] >= 0.5 ? moveTo(target) : null;
}

/** Either role: the police walks towards the thief's likeliest cell, the thief away from its. */
export const greedy: BrainFactory = ({ random }) => ({
  choose({ role, board, cell, belief }) {
    const distances = distancesFrom(board, belief.likeliest);
    const sign = role === "thief" ? 1 : -1;
    return moveTo(bestOf(random, reachOf(board, cell), (to) => sign * distances[to]));
  },
});

/** Either role: any legal action, each as likely as the others. */
export const aimless: BrainFactory = ({ random }) => ({
  choose: ({ rules, board, role, cell }) => pick(random, actionsOf(rules, board, role, cell)),
});

/** A thief that picks evenly among the cells out of the police's reach. */
export const safeWalker: BrainFactory = ({ random }) => ({
  choose: (view) => moveTo(pick(random, safestCells(view))),
});

/** A thief that takes the cell that scores most, of those out of the police's reach. */
function safeThief(score: (view: View, field: Field, cell: Cell) => number): BrainFactory {
  return ({ random }) => ({
    choose(view) {
      const field = new Field(view.board);
      return moveTo(bestOf(random, safestCells(view), (cell) => {
        field.survey(view.belief.likeliest, cell);
        return score(view, field, cell);
      }));
    },
  });
}

export const evader: BrainFactory = safeThief((_, field, cell) =>
  CELL_WORTH * field.territory + field.exits(cell)
);

/** A thief that values room above distance, since far corners are where thieves get sealed in. */
export const openspace: BrainFactory = safeThief((view, field, cell) => {
  const cutOff = field.distance < 0;
  const deadEnd = field.exits(cell) <= 1;
  return (cutOff ? 100 : 0) + field.room(view.belief.likeliest, cell, 3) + field.territory / 10 +
    Math.min(4, meanDistance(view, cell)) / 2 - (deadEnd ? 10 : 0);
});

/**
 * A police that walls the middle row or column, closes it on the thief's side, and then searches
 * `rounds` ahead. The wall, the weights and the order of ties are drawn once for a series.
 */
export function wallBuilder(rounds: number): BrainFactory {
  return ({ rules: { size }, budgetMs, seriesSeed }) => {
    const random = seededRandom(seriesSeed), across = random() < 0.5;
    const evaluate = weighing({
      territory: 4 + upTo(random, 10),
      distance: upTo(random, 6),
      exits: upTo(random, 10),
    });
    const barrierWorth = upTo(random, 8);
    const ties = new Map(
      ["move", "barrier"].flatMap((kind) =>
        [0, 1, -1, size, -size].map((offset) => [`${kind} ${offset}`, random()])
      ),
    );

    function search(view: View): Action {
      const { options } = rank(view, { rounds, budgetMs, evaluate, barrierWorth });
      const order = ({ kind, cell }: Action): number => ties.get(`${kind} ${cell - view.cell}`)!;
      return options.filter(({ score }) => score === options[0].score)
        .map(({ action }) => action).sort((a, b) => order(a) - order(b))[0];
    }
    return { choose: (view) => pounce(view) ?? extendWall(view, across) ?? search(view) };
  };
}

function upTo(random: Random, most: number): number {
  return Math.floor(random() * (most + 1));
}

/** The next step of building the wall, or null if it stands or cannot be finished. */
function extendWall({ rules, board, cell, belief }: View, across: boolean): Action | null {
  const { size } = rules, middle = middleOf(size);
  const cellAt = (along: number, side: number): Cell =>
    across ? side * size + along : along * size + side;
  const sideOf = (at: Cell): number => across ? Math.floor(at / size) : at % size;
  const gaps = Array.from({ length: size }, (_, along) => along).filter((along) =>
    !isBarrier(board, cellAt(along, middle))
  );
  if (gaps.length === 0 || gaps.length > barriersLeft(rules, board)) return null;
  const side = sideOf(gaps.length > 1 ? rules.start.police : belief.likeliest) < middle ? -1 : 1;
  const post = cellAt(gaps[0], middle + side);
  return cell === post
    ? { kind: "barrier", cell: cellAt(gaps[0], middle) }
    : stepTowards(board, cell, post);
}

/** A thief that walks to a cell drawn for the series, and stays there. */
export const sitter: BrainFactory = ({ rules: { size }, seriesSeed }) => {
  const goal = upTo(seededRandom(seriesSeed), size * size - 1);
  return { choose: ({ board, cell }) => stepTowards(board, cell, goal) ?? moveTo(cell) };
};

/** A thief that repeats its last path while that is legal, and otherwise plays as `first`. */
export function repeating(first: BrainFactory): BrainFactory {
  return (context) => {
    const path = context.memory.findLast(({ role }) => role === "thief")?.played ?? [];
    const otherwise = first(context);
    return {
      choose(view) {
        const again = path.at(view.step - 1);
        return again && reachOf(view.board, view.cell).includes(again.cell)
          ? again
          : otherwise.choose(view);
      },
    };
  };
}

/** `sound`, but with `rate` of its moves left to `slip`. */
export function erring(sound: BrainFactory, slip: BrainFactory, rate: number): BrainFactory {
  return (context) => {
    const [usually, sometimes] = [sound(context), slip(context)];
    return { choose: (view) => (context.random() < rate ? sometimes : usually).choose(view) };
  };
}

/** Barriers that the architect keeps for the last third of the game. */
const RESERVE = 3;

/**
 * Pursues by shrinking the board. It takes the action that leaves the thief's best reply the least
 * room, and favours barriers that extend a fence, more so as time runs out.
 */
export const architect: BrainFactory = ({ random }) => ({
  choose(view) {
    const { rules, board, step } = view;
    const urgency = step / rules.maxSteps;
    const saving = barriersLeft(rules, board) <= RESERVE && urgency < 2 / 3;
    const price = CELL_WORTH * (saving ? 6 : 2.5 - 2 * urgency);
    const { options } = rank(view, { rounds: 1, margin: Infinity });
    return bestOf(random, options, ({ action, score }) => {
      const standing = cellAfter(view.cell, action);
      const pressure = -CELL_WORTH * meanDistance(view, standing);
      if (action.kind === "move") return score + pressure;
      return score + pressure + CELL_WORTH * anchors(board, action.cell) - price;
    }).action;
  },
});

/** How firmly a barrier on `cell` joins what stands: 1 for each barrier around it, less for a rim. */
function anchors({ size, barriers }: Board, cell: Cell): number {
  const touches = (other: Cell): boolean =>
    Math.abs(other % size - cell % size) <= 1 &&
    Math.abs(Math.floor(other / size) - Math.floor(cell / size)) <= 1;
  const rim = 4 - emptyBoard(size).exits[cell].length;
  return Math.min(2, barriers.filter(touches).length) + rim / 4;
}

/** Herds the thief towards a corner, then walls its exits one by one. */
export const trapper: BrainFactory = ({ random }) => ({
  choose: (view) => pounce(view) ?? sealExit(view) ?? herd(view, random),
});

/** The step that leaves the thief's best reply the least territory. */
function herd(view: View, random: Random): Action {
  const steps = rank(view, { rounds: 1, margin: Infinity }).options
    .filter(({ action }) => action.kind === "move");
  return bestOf(random, steps, ({ action, score }) => {
    return score - CELL_WORTH * Math.max(2, meanDistance(view, action.cell));
  }).action;
}

/** The barrier on an exit of a cornered thief that leaves it least room, if it can still be reached. */
function sealExit({ rules, board, cell, belief }: View): Action | null {
  const field = new Field(board);
  const thief = belief.likeliest;
  const exits = board.exits[thief];
  field.survey(cell, thief);
  if (exits.length > 3 || field.territory > rules.size + 2) return null;
  let best: Action | null = null, least = Infinity;
  for (const action of actionsOf(rules, board, "police", cell)) {
    if (action.kind !== "barrier" || !exits.includes(action.cell)) continue;
    if (exits.length === 1) return action;
    field.toggle(action.cell);
    field.survey(cell, thief);
    const room = field.room(cell, thief, 3);
    field.toggle(action.cell);
    if (field.distance > 0 && room < least) best = action, least = room;
  }
  return best;
}

/** A police that looks a fixed number of plies ahead, and two fewer when a position repeats. */
export function fixedDepthPolice(plies: number): BrainFactory {
  return ({ random, budgetMs }) => {
    const visits = new Map<string, number>();
    return {
      choose(view) {
        // Barriers only accumulate, so their number will do.
        const position = `${view.board.barriers.length} ${view.cell} ${view.belief.likeliest}`;
        const before = visits.get(position) ?? 0;
        visits.set(position, before + 1);
        const limits = { rounds: plies / 2 - before % 2, budgetMs, barrierWorth: CELL_WORTH };
        return topAction(random, rank(view, limits, forcesCapture));
      },
    };
  };
}

/** A thief that searches four plies after each of its moves. */
export const alphaBetaThief: BrainFactory = ({ random }) => ({
  choose: (view) => topAction(random, rank(view, { rounds: 2 })),
});
