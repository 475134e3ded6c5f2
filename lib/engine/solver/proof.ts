import {
  type Action,
  barriersLeft,
  type Board,
  type Cell,
  distancesFrom,
  emptyBoard,
  type Rules,
  UNREACHABLE,
} from "../../chase/mod.ts";
import {
  middleOf,
  positionKey,
  reachOf,
  regionSize,
  symmetriesOf,
  type Symmetry,
  turnedBack,
  wallDirections,
} from "../position.ts";
import {
  type Family,
  freeFamily,
  halvingFamily,
  listedFamily,
  longestWallProof,
  wallFamily,
} from "./families.ts";
import type { Region, Regions } from "./regions.ts";
import { CaptureTables } from "./tables.ts";

/** Up to this size a wall is solved from any position; larger boards take seconds. */
export const LARGEST_LIVE_BOARD = 7;
const SIDE_BARRIERS = 3;
/** A couple of barriers anywhere: briefly on the open board, at length in a small region. */
const FREE = { spare: 2, moves: 5, smallRegion: 32, movesInSmallRegion: 16 };
/** Halving a board takes fewer moves than this for each cell of its side. */
const HALVING_MOVES = 10;
/** On a smaller board the book and the net do better than halving against late scent. */
const LEAST_HALVED_BOARD = 9;
/** Each position adds regions to the free and wall families, so their tables are begun anew. */
const MAX_TABLE_BYTES = 48 << 20;
const MAX_ANSWERS = 100_000;

/** The families that the police plays from. */
export type Method = "free" | "book" | "wall" | "halving";
export const BOOK_METHODS: readonly Method[] = ["free", "book"];

/** The police's quickest forced capture within some families. */
export interface Line {
  /** Police moves against the best defence, the next one included. */
  readonly moves: number;
  /** Every action that captures that soon. */
  readonly actions: readonly Action[];
  /** The family of the first. */
  readonly method: Method;
}

/** Where a position is in a family's regions, once the board is turned. */
export interface TurnedRegion {
  readonly symmetry: Symmetry;
  readonly region: Region;
}

export interface TableLookup extends TurnedRegion {
  readonly method: Method;
  readonly tables: CaptureTables;
  /** The longest capture worth looking for. */
  readonly horizon: number;
}

interface Answer {
  readonly line: Line | null;
  readonly within: number;
}

/** `book` lists barrier sets for {@link listedFamily}. */
export function familyOf(method: Method, size: number, book: readonly string[]): Family {
  if (method === "book") return listedFamily(size, book);
  if (method === "halving") return halvingFamily(size);
  return method === "wall" ? wallFamily(size, SIDE_BARRIERS) : freeFamily(size, FREE.spare);
}

/** The position under each way to turn the board in which the method's family covers it. */
export function turnedRegions(
  regions: Regions,
  method: Method,
  rules: Rules,
  board: Board,
  police: Cell,
): TurnedRegion[] {
  const symmetries = method === "wall"
    ? wallsUnderWay(board, police)
    : symmetriesOf(board.size).slice(0, method === "book" ? 8 : 1);
  return symmetries.flatMap((symmetry) => {
    const { to } = symmetry, open = regions.reach(board.barriers.map((at) => to[at]), to[police]);
    if (!regions.family.covers(open)) return [];
    return { symmetry, region: regions.enter(open, Math.max(0, barriersLeft(rules, board))) };
  });
}

/**
 * Forced captures from any position, found on demand and remembered. An answer depends on the
 * position alone, and following it shortens the next answer by at least one move.
 */
export class Proof {
  readonly #tables = new Map<Method, CaptureTables>();
  readonly #answers = new Map<string, Answer>();
  /** The families that suit the board. */
  readonly #methods: readonly Method[];

  constructor(readonly rules: Rules, readonly book: readonly string[]) {
    this.#methods = ["free", "book", rules.size <= LARGEST_LIVE_BOARD ? "wall" : "halving"];
  }

  /**
   * Police moves that force a capture, with the police to move; null if no proof of at most
   * `within` moves is found, which does not mean that the thief escapes.
   */
  movesToCapture(board: Board, police: Cell, thief: Cell, within?: number): number | null {
    return this.line(board, police, thief, within)?.moves ?? null;
  }

  /** An action that keeps to `movesToCapture`. */
  bestAction(board: Board, police: Cell, thief: Cell, within?: number): Action | null {
    return this.line(board, police, thief, within)?.actions[0] ?? null;
  }

  /** `movesToCapture` with every action that keeps to it. Pass the moves left: less is quicker. */
  line(
    board: Board,
    police: Cell,
    thief: Cell,
    within: number = this.rules.maxSteps - 1,
    methods: readonly Method[] = this.#methods,
  ): Line | null {
    const key = methods + positionKey(board.barriers, police, thief);
    let answer = this.#answers.get(key);
    if (answer === undefined || answer.line === null && answer.within < within) {
      if (this.#answers.size >= MAX_ANSWERS) this.#answers.clear();
      answer = { line: this.#search(board, police, thief, within, methods), within };
      this.#answers.set(key, answer);
    }
    return answer.line !== null && answer.line.moves <= within ? answer.line : null;
  }

  /** Like `line`, but where the book has a proof it spares solving the wall or the halving. */
  quickLine(board: Board, police: Cell, thief: Cell, within: number): Line | null {
    const inBook = this.line(board, police, thief, within, ["book"]) !== null;
    return this.line(board, police, thief, within, inBook ? BOOK_METHODS : this.#methods);
  }

  /** The longest line that the thief's first move can lead to; null unless each has one. */
  opening(rules: Rules): Line | null {
    const { size, start: { police, thief }, maxSteps } = rules, board = emptyBoard(size);
    const lines = reachOf(board, thief).map((cell) =>
      this.quickLine(board, police, cell, maxSteps - 1)
    );
    if (!lines.every((line) => line !== null)) return null;
    return lines.reduce((longest, line) => line.moves > longest.moves ? line : longest);
  }

  /** The lookups by which to rate actions against a thief that is out of sight. */
  ratingLookups(board: Board, police: Cell): TableLookup[] {
    // The book's walls need the thief in sight, so they give way to a straight wall where one fits.
    const straight: Method[] = board.barriers.length === 0 ? ["wall"] : ["wall", "book"];
    const large: readonly Method[] = this.halves() ? ["free", "halving"] : this.#methods;
    return (board.size <= LARGEST_LIVE_BOARD ? straight : large)
      .flatMap((method) => this.#lookups(method, board, police));
  }

  /** Whether a police that cannot see the thief should halve, which needs the time and barriers. */
  halves(): boolean {
    const { size, maxSteps } = this.rules;
    return size >= LEAST_HALVED_BOARD &&
      this.line(emptyBoard(size), 0, size * size - 1, maxSteps - 1, ["halving"]) !== null;
  }

  #lookups(method: Method, board: Board, police: Cell): TableLookup[] {
    let tables = this.#tables.get(method);
    const grows = method === "free" || method === "wall";
    if (tables === undefined || grows && tables.bytes > MAX_TABLE_BYTES) {
      tables = new CaptureTables(familyOf(method, board.size, this.book));
      this.#tables.set(method, tables);
    }
    const horizon = horizonOf(method, board, police);
    return turnedRegions(tables.regions, method, this.rules, board, police)
      .map((turned) => ({ ...turned, method, tables, horizon }));
  }

  #search(
    board: Board,
    police: Cell,
    thief: Cell,
    within: number,
    methods: readonly Method[],
  ): Line | null {
    const distance = distancesFrom(board, police)[thief];
    if (distance === UNREACHABLE || board.barriers.includes(thief)) return null;
    const lookups = methods.flatMap((method) => this.#lookups(method, board, police));
    const longest = Math.min(within, Math.max(...lookups.map(({ horizon }) => horizon)));
    // Even a thief that stands still lasts until the police is two steps away. All families deepen
    // together, so none is solved further than the quickest needs.
    for (let moves = Math.max(1, distance - 1); moves <= longest; moves++) {
      const actions: Action[] = [];
      let first: Method | undefined;
      for (const { method, tables, symmetry, region, horizon } of lookups) {
        if (moves > horizon) continue;
        const { to } = symmetry;
        for (const action of tables.capturing(region, to[police], to[thief], moves)) {
          first ??= method;
          actions.push(turnedBack(symmetry, action));
        }
      }
      if (first !== undefined) return { moves, actions: distinct(actions), method: first };
    }
    return null;
  }
}

function horizonOf(method: Method, board: Board, police: Cell): number {
  if (method === "halving") return HALVING_MOVES * board.size;
  if (method !== "free") return longestWallProof(board.size);
  return regionSize(board, police) <= FREE.smallRegion ? FREE.movesInSmallRegion : FREE.moves;
}

/** The directions of the walls that are worth going on with: the most advanced, and any finished. */
export function wallsUnderWay(board: Board, police: Cell): Symmetry[] {
  const { size } = board, distances = distancesFrom(board, police);
  const walls = wallDirections(size).map((symmetry) => {
    const cells = symmetry.from.filter((_, turned) => turned % size === middleOf(size));
    const built = cells.filter((cell) => board.barriers.includes(cell)).length;
    return { symmetry, built, sealed: cells.every((cell) => distances[cell] === UNREACHABLE) };
  });
  const most = Math.max(...walls.map((wall) => wall.built));
  return walls.filter(({ built, sealed }) => built === most || sealed).map((wall) => wall.symmetry);
}

function distinct(actions: readonly Action[]): Action[] {
  return [...new Map(actions.map((action) => [action.kind + action.cell, action])).values()];
}
