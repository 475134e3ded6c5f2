/** One step of the Bayes filter over the opponent's cell. */
import {
  type Board,
  type Cell,
  distancesFrom,
  emptyBoard,
  emptyFrame,
  isBarrier,
  type Role,
} from "../../chase/mod.ts";
import type { HintClaim } from "../hints/reading.ts";
import type { ClaimOdds, HintLikelihood } from "../hints/trust.ts";

/** Chances over the cells. `cells` lists those above zero. */
export interface Distribution {
  readonly chances: readonly number[];
  readonly cells: readonly Cell[];
}

/** What we know about one turn of the opponent, its scent and hint aside. */
export interface Clues {
  readonly mover: Role;
  /** With this turn's barrier on it. */
  readonly board: Board;
  /** Where we stood. */
  readonly watcher: Cell;
  /** The cell that we had just claimed in vain. */
  readonly missed: Cell | null;
  readonly barrier: Cell | null;
  readonly claim: Cell | null;
}

/** The very cell, or a likelihood for each. */
export type CellReading = Cell | readonly number[];

export function weightOf(reading: CellReading | undefined, cell: Cell): number {
  return typeof reading === "number" ? Number(reading === cell) : reading?.[cell] ?? 1;
}

/** A thief seldom steps where the police can take it. */
const RECKLESS = 0.05;
/** Most peers claim the cell they stand on, but the rules do not make them. */
const CLAIM_ELSEWHERE = 0.002;
/** After a refutation, each step from where we thought it stood is this much less likely. */
const STRAY = 0.1;

const points = new Map<number, Distribution[]>();

export function certainty(size: number, cell: Cell): Distribution {
  let known = points.get(size);
  if (known === undefined) points.set(size, known = []);
  return known[cell] ??= { chances: emptyFrame(size).with(cell, 1), cells: [cell] };
}

export function likeliestOf({ chances, cells }: Distribution): Cell {
  return cells.reduce((best, cell) => chances[cell] > chances[best] ? cell : best);
}

/** Each distribution in proportion to its weight. */
export function mixture(parts: readonly (readonly [Distribution, number])[]): Distribution {
  const [[first]] = parts;
  if (parts.every(([part]) => part === first)) return first;
  const weights = first.chances.map(() => 0);
  for (const [{ cells, chances }, weight] of parts) {
    for (const cell of cells) weights[cell] += weight * chances[cell];
  }
  return normalised(weights)!;
}

/** The distribution after a turn, or null if its evidence is impossible. */
export function advance(
  before: Distribution,
  clues: Clues,
  reading: CellReading | undefined,
  hinted?: HintLikelihood,
): Distribution | null {
  const { size } = clues.board;
  let likelihood = 0;
  if (typeof reading === "number") {
    eachTurn(before, clues, reading, (_from, _to, weight) => likelihood += weight);
    return likelihood > 0 ? certainty(size, reading) : null;
  }
  const chances = emptyFrame(size).slice(), cells: Cell[] = [];
  eachTurn(before, clues, reading, (from, to, weight) => {
    if (hinted !== undefined) weight *= hinted(from, to);
    if (chances[to] === 0 && weight > 0) cells.push(to);
    chances[to] += weight;
    likelihood += weight;
  });
  if (!(likelihood > 0)) return null;
  for (const cell of cells) chances[cell] /= likelihood;
  return { chances, cells };
}

/** What the other evidence on a turn makes of its hint, or null if that evidence is impossible. */
export function claimOdds(
  before: Distribution,
  clues: Clues,
  reading: CellReading | undefined,
  claim: HintClaim,
): ClaimOdds | null {
  let total = 0, held = 0, reversed = 0;
  eachTurn(before, clues, reading, (from, to, weight) => {
    total += weight;
    if (claim.holds(from, to)) held += weight;
    else if (claim.reversed(from, to)) reversed += weight;
  });
  return total > 0 ? { held: held / total, reversed: reversed / total } : null;
}

/** A fresh start when the evidence refutes every cell: anywhere open, but likelier near `cell`. */
export function anywhereNear(cell: Cell, { board, barrier }: Clues): Distribution {
  const weights = distancesFrom(emptyBoard(board.size), cell)
    .map((distance, at) => isBarrier(board, at) && at !== barrier ? 0 : STRAY ** distance);
  return normalised(weights) ?? certainty(board.size, cell);
}

function normalised(weights: readonly number[]): Distribution | null {
  const total = weights.reduce((sum, weight) => sum + weight);
  if (total === 0) return null;
  const cells = [...weights.keys()].filter((cell) => weights[cell] > 0);
  return { chances: weights.map((weight) => weight / total), cells };
}

/** Visits each turn that the opponent may have made, weighted by the evidence for it. */
function eachTurn(
  before: Distribution,
  clues: Clues,
  reading: CellReading | undefined,
  visit: (from: Cell, to: Cell, weight: number) => void,
): void {
  const { board, missed, barrier } = clues;
  for (const from of before.cells) {
    const exits = board.exits[from];
    if (missed !== null && (from === missed || exits.length === 0)) continue;
    if (barrier !== null && !within(emptyBoard(board.size), from, barrier)) continue;
    const steps = barrier === null ? exits.length : 0;
    let preferences = 0;
    for (let way = -1; way < steps; way++) {
      preferences += preference(clues, way < 0 ? from : exits[way]);
    }
    for (let way = -1; way < steps; way++) {
      const to = way < 0 ? from : exits[way];
      const fit = likelihoodOf(clues, reading, to);
      if (fit > 0) {
        visit(from, to, before.chances[from] * preference(clues, to) / preferences * fit);
      }
    }
  }
}

/** How well a turn's scent and claim fit its ending on `cell`. */
export function likelihoodOf(clues: Clues, reading: CellReading | undefined, cell: Cell): number {
  const { claim, barrier } = clues;
  const scent = weightOf(reading, cell);
  // On a barrier turn, a claim of the barrier says nothing more about the police's own cell.
  return claim === null || claim === barrier || claim === cell ? scent : scent * CLAIM_ELSEWHERE;
}

function preference({ mover, board, watcher }: Clues, cell: Cell): number {
  return mover === "thief" && within(board, watcher, cell) ? RECKLESS : 1;
}

function within(board: Board, from: Cell, cell: Cell): boolean {
  return cell === from || board.exits[from].includes(cell);
}
