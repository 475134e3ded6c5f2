/**
 * The thief that a wall is shutting in. A perfect police then catches it, but most search a few
 * moves ahead and always answer alike, which leaves lines that survive.
 */
import { type Board, type Cell, distancesFrom, UNREACHABLE } from "../../chase/mod.ts";
import { seededRandom } from "../../platform/random.ts";
import { middleOf, reachOf, regionSize } from "../position.ts";
import {
  type Choice,
  CHOICES,
  choicesIn,
  type Decision,
  isBarrierChoice,
  type Maze,
  type Mazes,
  type PoliceModel,
  Precedents,
} from "./police_models.ts";

const MODEL_COUNT = 300;
const THREATS = ["all", "steps", "all", "steps", "none"] as const;
/** How many of the likeliest models are searched for a line. */
const CONSULTED = 48;
/** What a line adds to its share if the police has been seen to give every answer in it. */
const PROVEN = 0.5;
/** What a line is worth if it needs the police to break ties in the thief's favour. */
const LUCKY = 0.1;
/** The chance of a choice that a model nearly makes, and of any other that it does not. */
const NEAR_MISS = 0.1, MISS = 0.02;
/** In a larger enclosure the lines are too many. */
const MAX_ENCLOSURE = 40;

const random = seededRandom(1);
/** Small weights are commoner than large ones. */
const weight = (most: number): number => Math.floor((most + 1) * random() ** 2);

const MODELS = Array.from({ length: MODEL_COUNT }, (_, at) => {
  const model: PoliceModel = {
    rounds: 2 + at % 3,
    placesBarriers: true,
    threats: THREATS[Math.floor(at / 3) % THREATS.length],
    territory: 10,
    exits: weight(24),
    distance: weight(14),
    approach: 0,
    barrier: weight(16),
  };
  // Most programs list their steps before their barriers.
  const stepsFirst = random() < 0.5;
  const priorityOf = (choice: Choice): number =>
    random() + Number(stepsFirst && !isBarrierChoice(choice));
  return { model, priorities: choicesIn(2 ** CHOICES - 1).map(priorityOf) };
});

/** A model, and how it has fared on the first `scored` decisions. */
interface Candidate {
  readonly model: PoliceModel;
  /** A guess at how it breaks ties, where `preferredTo` does not say. */
  readonly priorities: readonly number[];
  /** For each choice, those that the police took instead when they were as good. */
  readonly preferredTo: number[];
  likelihood: number;
  scored: number;
}

/** Whether barriers leave the police at most about half of the board. */
export function isEnclosed(board: Board, police: Cell): boolean {
  if (board.barriers.length < board.size / 2) return false;
  return regionSize(board, police) <= Math.min(MAX_ENCLOSURE, 0.6 * board.exits.length);
}

/** The open cells of the middle row or column, whichever has fewer, and the step across it. */
export function middleWall({ size, barriers }: Board): { gaps: Cell[]; across: number } {
  const [column, row] = [[1, size], [size, 1]].map(([across, along]) => {
    const cells = Array.from({ length: size }, (_, at) => middleOf(size) * across + at * along);
    return { gaps: cells.filter((cell) => !barriers.includes(cell)), across };
  });
  return row.gaps.length < column.gaps.length ? row : column;
}

/**
 * Whether it is time to look for lines. The side of the wall matters, so that is as soon as a known
 * builder begins one. A stranger must have built half of a straight wall and nothing else: a police
 * that does otherwise is likelier to slip than to repeat itself.
 */
export function isWalledIn(board: Board, police: Cell, isBuilder: boolean): boolean {
  const { size, barriers, exits } = board;
  if (barriers.length < (isBuilder ? 2 : size / 2)) return false;
  if (isBuilder && isEnclosed(board, police)) return true;
  const first = barriers.slice(0, size);
  const built = size - middleWall({ ...board, barriers: first }).gaps.length;
  return exits.length <= 2 * MAX_ENCLOSURE + 1 && built === first.length;
}

/** What the police may do in a position for which there is no precedent. */
type Expect = (maze: Maze, police: Cell, thief: Cell, movesLeft: number) => readonly Choice[];

export class LineFinder {
  readonly #decisions: Decision[] = [];
  readonly #precedents = new Precedents();
  readonly #candidates: Candidate[] = MODELS.map((model) => {
    return { ...model, preferredTo: new Array(CHOICES).fill(0), likelihood: 0, scored: 0 };
  });

  constructor(private readonly mazes: Mazes) {}

  learn(decision: Decision): void {
    const { maze, police, thief, choice } = decision;
    const isNews = this.#precedents.get(maze, police, thief) !== choice;
    if (isNews && isEnclosed(maze.board, police)) this.#decisions.push(decision);
    this.#precedents.add(decision);
  }

  /** For each of the thief's moves, the share of the likely models that it has a line against. */
  shares(maze: Maze, police: Cell, thief: Cell, movesLeft: number): Map<Cell, number> {
    const shares = new Map(reachOf(maze.board, thief).map((cell) => [cell, 0]));
    const escapes = (expect: Expect): Cell[] => {
      const survives = this.#lines(expect);
      return [...shares.keys()].filter((cell) => survives(maze, police, cell, movesLeft));
    };
    const proven = escapes(() => []), candidates = this.#likeliest();
    let total = 0;
    for (const candidate of candidates) {
      const weight = Math.exp(candidate.likelihood - candidates[0].likelihood);
      const open: Expect = (...position) => expectedChoices(candidate, ...position);
      const likely = escapes((...position) => open(...position).slice(0, 1));
      const lucky = likely.length > 0 ? [] : escapes(open);
      if (this.mazes.exhausted) break;
      for (const cell of likely) shares.set(cell, shares.get(cell)! + weight);
      for (const cell of lucky) shares.set(cell, shares.get(cell)! + weight * LUCKY);
      total += weight;
    }
    for (const [cell, share] of shares) {
      shares.set(cell, (share && share / total) + (proven.includes(cell) ? PROVEN : 0));
    }
    return shares;
  }

  /** A likelihood only falls, so a model is scored further only while it is among the best. */
  #likeliest(): Candidate[] {
    for (;;) {
      const best = this.#candidates.sort((a, b) => b.likelihood - a.likelihood).slice(0, CONSULTED);
      const behind = best.filter(({ scored }) => scored < this.#decisions.length);
      if (behind.length === 0 || this.mazes.exhausted) return best;
      for (const candidate of behind) this.#score(candidate, this.#decisions[candidate.scored++]);
    }
  }

  #score(candidate: Candidate, { maze, police, thief, choice }: Decision): void {
    const { best, near } = maze.predict(candidate.model, police, thief);
    const open = undecided(candidate, best);
    const missed = near >> choice & 1 ? NEAR_MISS : MISS;
    candidate.likelihood += Math.log(open.includes(choice) ? 1 / open.length : missed);
    if ((best >> choice & 1) === 0) return;
    for (const other of choicesIn(best & ~(1 << choice))) {
      candidate.preferredTo[other] |= 1 << choice;
      candidate.preferredTo[choice] &= ~(1 << other);
    }
  }

  /** A test of whether the thief can outlast `movesLeft` of a police on turn that acts as expected. */
  #lines(expect: Expect): (maze: Maze, police: Cell, thief: Cell, movesLeft: number) => boolean {
    const known = new Map<number, { lasts: number; fallsIn: number }>();
    const survives = (maze: Maze, police: Cell, thief: Cell, movesLeft: number): boolean => {
      if (movesLeft === 0) return true;
      if (maze.captures(police, thief) || this.mazes.exhausted) return false;
      const key = maze.id * maze.board.exits.length ** 2 + maze.pair(police, thief);
      const bounds = known.getOrInsertComputed(key, () => ({ lasts: 1, fallsIn: Infinity }));
      if (movesLeft <= bounds.lasts || movesLeft >= bounds.fallsIn) {
        return movesLeft <= bounds.lasts;
      }
      this.mazes.effort += 50;
      const precedent = this.#precedents.get(maze, police, thief), { lasts } = bounds;
      const choices = precedent === undefined
        ? expect(maze, police, thief, movesLeft)
        : [precedent];
      // To meet this position again on the way is to have found a loop.
      bounds.lasts = movesLeft;
      const found = choices.some((choice) => {
        const target = maze.target(police, choice), blocks = isBarrierChoice(choice);
        const after = blocks ? maze.with(target) : maze, to = blocks ? police : target;
        return reachOf(after.board, thief).some((cell) => survives(after, to, cell, movesLeft - 1));
      });
      if (!found) bounds.lasts = lasts, bounds.fallsIn = movesLeft;
      return found;
    };
    return survives;
  }
}

const closingChoices = new WeakMap<Maze, Map<number, Choice | null>>();

/** The likeliest first. None if the candidate sees a capture that it has time for. */
function expectedChoices(
  candidate: Candidate,
  maze: Maze,
  police: Cell,
  thief: Cell,
  movesLeft: number,
): readonly Choice[] {
  const known = closingChoices.getOrInsertComputed(maze, () => new Map());
  const closing = known.getOrInsertComputed(
    maze.pair(police, thief),
    () => closingChoice(maze, police, thief),
  );
  if (closing !== null) return [closing];
  const { model, priorities } = candidate, { best, value } = maze.predict(model, police, thief);
  if (value < 0 && movesLeft > model.rounds) return [];
  return undecided(candidate, best).toSorted((a, b) => priorities[b] - priorities[a]);
}

/** The choices among `best` to which no other has been preferred. */
function undecided({ preferredTo }: Candidate, best: number): readonly Choice[] {
  const open = choicesIn(best).filter((choice) => (preferredTo[choice] & best) === 0);
  return open.length > 0 ? open : choicesIn(best);
}

/** The plain way to finish a middle wall: gap by gap, and the last from the thief's side. */
function closingChoice(maze: Maze, police: Cell, thief: Cell): Choice | null {
  const { board, field } = maze;
  if (!maze.hasBarrier || distancesFrom(board, police)[thief] === UNREACHABLE) return null;
  const { gaps, across } = middleWall(board);
  if (gaps.length === 0 || isEnclosed(board, police)) return null;
  const gap = gaps.reduce((a, b) => field.gap(police, b) < field.gap(police, a) ? b : a);
  const side = gaps.length > 1 ? police : thief;
  const post = field.gap(side, gap - across) < field.gap(side, gap + across)
    ? gap - across
    : gap + across;
  if (police === post) return maze.choiceOf(police, { kind: "barrier", cell: gap });
  const distances = distancesFrom(board, post);
  const cell = board.exits[police].find((exit) => distances[exit] < distances[police]);
  return cell === undefined ? null : maze.choiceOf(police, { kind: "move", cell });
}
