/** The quickest capture that can be proved from the start, as a strategy for every position. */
import {
  type Action,
  type Board,
  type Cell,
  cellAfter,
  emptyBoard,
  type Rules,
} from "../../chase/mod.ts";
import { boardAfter, positionKey, reachOf } from "../position.ts";
import { add, has, NONE, remove } from "./bitboards.ts";
import { bookFor, bookNet } from "./book.ts";
import { diagramOf, listedFamily, longestWallProof } from "./families.ts";
import { BOOK_METHODS, type Method, Proof } from "./proof.ts";
import type { Region, Regions } from "./regions.ts";
import { CaptureTables } from "./tables.ts";
import { LARGEST_NET_BOARD, MoveRater, movesFor, type ValueNet } from "./value_net.ts";

/** What the police does in one position. */
export interface StrategyStep {
  readonly barriers: readonly Cell[];
  readonly police: Cell;
  readonly thief: Cell;
  readonly action: Action;
}

export interface Solution {
  readonly moves: number;
  /** The most that any line places. */
  readonly barriers: number;
  /** Where its barriers come from. */
  readonly method: Method | "search";
  readonly steps: readonly StrategyStep[];
}

export interface SearchProgress {
  /** The length of capture being tried, and the shortest that is proved. */
  readonly moves: number;
  readonly proved: number | null;
  readonly sets: number;
  readonly bytes: number;
}

/**
 * Starts from what the police would play, and searches for ever shorter proofs until one is
 * `within` or `proceed`, which is asked every few milliseconds, says no.
 */
export function solve(
  rules: Rules,
  within: number,
  proceed: (progress: SearchProgress) => boolean,
): Solution | null {
  const { size, barrierQuota, maxSteps, start } = rules, book = bookFor(size).proof;
  const played = solutionOf(new Proof(rules, book));
  if (size > LARGEST_NET_BOARD || (played?.moves ?? Infinity) <= within) return played;
  const search = new GuidedSearch(bookNet(), size, book), { tables } = search;
  let proved = played?.moves ?? null, found: string[] | null = null;
  let moves = Math.min((proved ?? maxSteps) - 1, longestWallProof(size));
  const goesOn = (): boolean =>
    proceed({ moves, proved, sets: tables.regions.count, bytes: tables.bytes });
  for (; moves > 0 && (proved ?? Infinity) > within; proved = moves--) {
    if (!search.prove(barrierQuota, start.police, start.thief, moves, goesOn)) break;
    found = diagramsOf(tables.regions, barrierQuota);
  }
  // The search only chose the sets. Tables of their own prove the result.
  return found === null ? played : { ...solutionOf(new Proof(rules, found))!, method: "search" };
}

function solutionOf(proof: Proof): Solution | null {
  const { rules } = proof, opening = proof.opening(rules);
  if (opening === null) return null;
  const { moves, method } = opening;
  const start = emptyBoard(rules.size), { police, thief } = rules.start;
  // One choice of families for the whole strategy, so that each step shortens the next.
  const inBook = reachOf(start, thief)
    .every((cell) => proof.line(start, police, cell, moves, BOOK_METHODS) !== null);
  const methods = inBook ? BOOK_METHODS : undefined;
  const steps: StrategyStep[] = [], lengths = new Map<string, number>();
  let barriers = 0;

  /** The longest line's moves. Families that take over on the way can make it beat the bound. */
  function answerEveryMove(board: Board, police: Cell, from: Cell): number {
    return Math.max(
      ...reachOf(board, from).map((thief) =>
        lengths.getOrInsertComputed(positionKey(board.barriers, police, thief), () => {
          const line = proof.line(board, police, thief, moves, methods)!, [action] = line.actions;
          steps.push({ barriers: board.barriers, police, thief, action });
          const after = boardAfter(board, action);
          barriers = Math.max(barriers, after.barriers.length);
          return line.moves === 1
            ? 1
            : 1 + answerEveryMove(after, cellAfter(police, action), thief);
        })
      ),
    );
  }
  const longest = answerEveryMove(start, police, thief);
  return { moves: longest, barriers, method, steps };
}

/** The first pass tries only actions that the net expects to capture with this much to spare. */
const FIRST_SLACK = -0.5, SLACK_STEP = 0.5;
/** A pass tries two actions in a position, and one more for each this much slack. */
const SLACK_PER_ACTION = 1.5;
/** Forgotten sets are cleared away after this much work, and more for each region to solve anew. */
const WORK_BETWEEN_CLEARINGS = 12e6, WORK_PER_REGION = 150;

class Interrupted extends Error {}

/**
 * Looks for quicker proofs than the book's, depth first: the police tries the net's few best actions
 * and the thief tries everything. Each barrier set that it visits gets an exact table, which is
 * consulted first: that settles most positions, and all that differ only in where the two stand.
 */
export class GuidedSearch {
  readonly tables: CaptureTables;
  /** How many positions have been expanded. */
  positions = 0;
  readonly #rater: MoveRater;
  readonly #visited = new Set<Region>();
  /** By position: the most moves with which this pass has failed there. */
  readonly #failed = new Map<number, number>();
  /** How many sites have been added. A table is out of date if this rose since it was solved. */
  #additions = 0;
  #cleared = 0;
  #slack = FIRST_SLACK;
  #proceed: () => boolean = () => true;

  constructor(net: ValueNet, size: number, book: readonly string[]) {
    this.tables = new CaptureTables(listedFamily(size, book));
    this.#rater = new MoveRater(net, this.tables.regions);
  }

  /**
   * Whether a capture within `moves` is proved, with the thief on turn on an empty board. It makes
   * ever wider passes until it has a proof, has tried everything, or `proceed` says no.
   */
  prove(quota: number, police: Cell, thief: Cell, moves: number, proceed: () => boolean): boolean {
    const { regions } = this.tables, root = regions.enter(regions.reach([], police), quota);
    this.#proceed = proceed;
    try {
      for (this.#slack = FIRST_SLACK; this.#slack < 4 * moves + 20; this.#slack += SLACK_STEP) {
        this.#failed.clear();
        if (this.#catchesEveryMove(root, police, thief, moves)) return true;
      }
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
    }
    return false;
  }

  #catchesEveryMove(region: Region, police: Cell, thief: Cell, moves: number): boolean {
    if (this.tables.isCaught(region, police, thief, moves)) return true;
    const replies = this.#rater.thiefMoves(region, police, thief).sort((a, b) => a.value - b.value);
    const failedOn = (cell: Cell): boolean => this.#hasFailed(region, police, cell, moves);
    if (replies.some((reply) => failedOn(reply.thief))) return false;
    return replies.every((reply) => this.#catches(region, police, reply.thief, moves));
  }

  #catches(region: Region, police: Cell, thief: Cell, moves: number): boolean {
    const { tables } = this;
    if (moves < 2) return false;
    if (tables.capturing(region, police, thief, moves).length > 0) return true;
    if (this.#hasFailed(region, police, thief, moves)) return false;
    this.#tick();
    const options = this.#rater.policeMoves(region, police, thief).map((move) => {
      const spare = moves - 1 - movesFor(move.value);
      // With moves to spare, a set that already has a table is better than a slightly quicker one.
      const novelty = this.#visited.has(move.region) ? 0 : Math.max(0, Math.min(1, spare / 3));
      return { move, spare, merit: spare - novelty };
    }).sort((a, b) => b.merit - a.merit)
      .filter(({ spare }, rank) => spare + this.#slack + (rank === 0 ? 1 : 0) >= 0);

    for (const { move } of options.slice(0, 2 + Math.max(0, this.#slack) / SLACK_PER_ACTION)) {
      const before = this.#additions;
      if (move.barrier !== NONE) this.#allow(region, move.barrier), this.#visit(move.region);
      const caught = this.#catchesEveryMove(move.region, move.police, thief, moves - 1);
      if (move.barrier !== NONE && this.#additions > before) tables.forget(region);
      if (caught) return true;
    }
    this.#failed.set(this.#keyOf(region, police, thief), moves);
    return false;
  }

  /** Joins a new set to the visited ones that have one barrier more or fewer. */
  #visit(region: Region): void {
    if (this.#visited.has(region)) return;
    this.#visited.add(region);
    const { regions } = this.tables, open = regions.openIn(region), stock = regions.stock[region];
    for (let cell = 0; cell < regions.bitboards.cells; cell++) {
      const isOpen = has(open, 0, cell);
      (isOpen ? remove : add)(open, 0, cell);
      const other = regions.lookUp(open, isOpen ? stock - 2 : stock + 2);
      (isOpen ? add : remove)(open, 0, cell);
      if (this.#visited.has(other)) this.#allow(isOpen ? region : other, cell);
    }
  }

  #allow(region: Region, cell: Cell): void {
    if (this.tables.regions.isSite(region, cell)) return;
    this.tables.regions.addSite(region, cell);
    this.#additions++;
  }

  #tick(): void {
    if (++this.positions % 64 === 0 && !this.#proceed()) throw new Interrupted();
    const { work, regions } = this.tables;
    if (work < this.#cleared + WORK_BETWEEN_CLEARINGS + WORK_PER_REGION * regions.count) return;
    this.tables.forgetAll();
    this.#cleared = work;
  }

  #hasFailed(region: Region, police: Cell, thief: Cell, moves: number): boolean {
    return (this.#failed.get(this.#keyOf(region, police, thief)) ?? 0) >= moves;
  }

  #keyOf(region: Region, police: Cell, thief: Cell): number {
    const { cells } = this.tables.regions.bitboards;
    return (region * cells + police) * cells + thief;
  }
}

/** Every set that the sites lead to from the empty board, as a book. */
export function diagramsOf(regions: Regions, quota: number): string[] {
  const { bitboards } = regions, { size, words } = bitboards, diagrams = new Set<string>();
  const reached = new Set([regions.enter(regions.reach([], 0), quota)]);
  for (const region of reached) {
    const sites = bitboards.cellsOf(regions.sites, region * words);
    diagrams.add(diagramOf(size, regions.openIn(region), sites));
    for (const site of sites) {
      for (const police of regions.exits(region, site)) {
        reached.add(regions.after(region, police, site));
      }
    }
  }
  return [...diagrams];
}
