import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { UserError } from "../platform/errors.ts";
import { printable } from "../platform/text.ts";
import { type ChosenMove, legalMovesIn, type TableGame } from "./games/game.ts";
import {
  type MoveLimits,
  other,
  pointsOf,
  type Seat,
  type SharedProgress,
  UNDECIDED,
} from "./search/search.ts";
import type { SearchPool, SearchResults } from "./search_pool.ts";

export interface MatchSetup {
  readonly game: TableGame;
  readonly seat: Seat;
  readonly opponent: string;
  /** The opponent's. Its seeds also serve analyses that are given none. */
  readonly limits: MoveLimits;
  /** Moves for both players, as typed. */
  readonly opening: readonly string[];
  /** Hears of each move after the opening, with what its player saw before it. */
  onMove?(seat: Seat, move: string, view: unknown): void;
  /** Stands in for the built-in opponent. Null means that it has given up. */
  opponentMove?(): Promise<ChosenMove | null>;
}

export const MatchState = z.object({
  game: z.string(),
  you_are: z.int().describe("Your player number. Player 1 moves first."),
  status: z.enum(["your_turn", "you_won", "you_lost", "draw"]),
  board: z.string().describe("Only what you may see of it."),
  notes: z.array(z.string()),
  legal_moves: z.array(z.string()).describe("Empty once the game is over."),
  history: z.array(z.string()),
  opponent: z.string(),
});
export type MatchState = z.infer<typeof MatchState>;

/** By the client's points: the status, and the history's last line. */
const ENDINGS = [
  ["you_lost", "You lost the game."],
  ["draw", "The game is a draw."],
  ["you_won", "You won the game."],
] as const;

const OPPONENT_STREAM = 1, ANALYSIS_STREAM = 2;

/** One game between a client and a built-in opponent. Its calls take effect one after another. */
export class Match {
  readonly #searches: SearchPool;
  #state: unknown;
  #replies = 0;
  #opponentGaveUp = false;
  #queue: Promise<unknown> = Promise.resolve();

  /** Throws a `UserError` if the opening is not legal. */
  constructor(readonly setup: MatchSetup, searches: SearchPool) {
    this.#searches = searches;
    this.#state = setup.game.start();
    for (const [index, typed] of setup.opening.entries()) {
      const label = `Opening move ${index + 1}, "${printable(typed, 40)}",`;
      if (this.over) {
        throw new UserError(`${label} comes after the end of the game. Leave it out.`);
      }
      this.#play(typed, label);
    }
  }

  look(signal: AbortSignal): Promise<MatchState> {
    return this.#inTurn(signal, () => this.#report());
  }

  /** Plays the client's move and the opponent's reply. */
  move(
    typed: string,
    signal: AbortSignal,
  ): Promise<{ move: string; events: string; report: MatchState }> {
    return this.#inTurn(signal, async () => {
      if (this.over) throw new UserError("This game is over. Start another with new_game.");
      const known = this.#report().history.length;
      const { game, seat, onMove } = this.setup, view = game.view(this.#state, seat);
      const move = this.#play(typed, `"${printable(typed, 40)}"`);
      onMove?.(seat, move, view);
      await this.#reply(signal);
      const report = this.#report();
      return { move, events: report.history.slice(known).join(" "), report };
    });
  }

  /** Searches the position as it stands at this call's turn. Later calls do not wait for it. */
  async analyse(
    algorithm: string,
    limits: Omit<MoveLimits, "seeds"> & { readonly seed?: number },
    signal: AbortSignal,
    progress: SharedProgress,
  ): Promise<SearchResults["rank"]> {
    const { game, seat } = this.setup;
    const state = await this.#inTurn(signal, () => {
      if (!this.over) return this.#state;
      throw new UserError(
        "This game is over, so it has no move to analyse. Start another with new_game.",
      );
    });
    const view = game.view(state, seat);
    const seeds = limits.seed === undefined
      ? [...this.setup.limits.seeds, ANALYSIS_STREAM, game.scene(view).history.length]
      : [limits.seed, ANALYSIS_STREAM];
    const job = { game: game.name, view, subject: algorithm, limits: { ...limits, seeds } };
    const ranking = await this.#searches.search({ ...job, task: "rank" }, signal, progress);
    if (state === this.#state) return ranking;
    return { ...ranking, note: `${ranking.note} A move has been played since this search began.` };
  }

  get over(): boolean {
    return this.#opponentGaveUp || this.setup.game.standing(this.#state).result !== UNDECIDED;
  }

  /**
   * A cancelled call keeps its move, or cancelling would be a free look at a hidden cell. So each
   * call begins with any reply that the opponent still owes.
   */
  #inTurn<T>(signal: AbortSignal, work: () => T | Promise<T>): Promise<T> {
    const done = this.#queue.then(async () => {
      signal.throwIfAborted();
      await this.#reply(signal);
      return work();
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  #play(typed: string, label: string): string {
    const { game } = this.setup, legalMoves = legalMovesIn(game, this.#state);
    const wanted = typed.replace(/\s/g, "").toLowerCase();
    const move = legalMoves.find((legal) => legal.toLowerCase() === wanted);
    if (move === undefined) {
      throw new UserError(`${label} is not a legal move. Legal moves: ${legalMoves.join(", ")}.`);
    }
    this.#state = game.play(this.#state, move);
    return move;
  }

  async #reply(signal: AbortSignal): Promise<void> {
    const { game, opponent, limits, opponentMove, onMove } = this.setup;
    const seat = other(this.setup.seat);
    // Where tries are secret a turn takes its whole time, so that the clock does not count them.
    const padded = game.secretRetries && opponent !== "random" && "seconds" in limits.budget;
    const deadline = padded ? performance.now() + limits.budget.seconds * 1000 : 0;
    let state = this.#state, replies = this.#replies;
    const onTurn = (): boolean => {
      const { turn, result } = game.standing(state);
      return turn === seat && result === UNDECIDED;
    };
    if (!onTurn() || this.#opponentGaveUp) return;
    do {
      const budget = padded ? { seconds: (deadline - performance.now()) / 2000 } : limits.budget;
      const seeds = [...limits.seeds, OPPONENT_STREAM, replies++];
      const view = game.view(state, seat);
      const job = {
        game: game.name,
        view,
        subject: opponent,
        limits: { ...limits, budget, seeds },
      };
      const chosen =
        await (opponentMove?.() ?? this.#searches.search({ ...job, task: "choose" }, signal));
      this.#opponentGaveUp = chosen === null;
      if (chosen === null) break;
      onMove?.(seat, chosen.move, view);
      state = game.play(state, chosen.move, chosen.remark);
    } while (onTurn());
    if (padded) await sleep(Math.max(0, deadline - performance.now()), undefined, { signal });
    this.#state = state;
    this.#replies = replies;
  }

  #report(): MatchState {
    const { game, seat, opponent } = this.setup, gaveUp = this.#opponentGaveUp;
    const result = gaveUp ? seat : game.standing(this.#state).result;
    const { board, notes, history, legalMoves } = game.scene(game.view(this.#state, seat));
    const [status, ...closing] = result === UNDECIDED
      ? ["your_turn"] as const
      : ENDINGS[pointsOf(result, seat)];
    return {
      game: game.name,
      you_are: seat + 1,
      status,
      board,
      notes: [...notes],
      legal_moves: status === "your_turn" ? [...legalMoves] : [],
      history: [...history, ...gaveUp ? ["Your opponent gave up."] : [], ...closing],
      opponent,
    };
  }
}

export const MAX_MATCHES = 100;
export const IDLE_MS = 60 * 60 * 1000;

/** The open games of one server. Past the limit, the session with the most loses its stalest. */
export class Matches {
  /** Least recently used first. */
  readonly #open = new Map<string, { match: Match; owner: object; usedAt: number }>();
  readonly #newId: () => string;
  readonly #now: () => number;

  constructor(newId: () => string, now: () => number = Date.now) {
    this.#newId = newId;
    this.#now = now;
  }

  add(match: Match, owner: object): string {
    const id = this.#newId();
    this.#open.set(id, { match, owner, usedAt: this.#now() });
    this.#expire();
    if (this.#open.size > MAX_MATCHES) {
      const owned = Map.groupBy(this.#open.keys(), (open) => this.#open.get(open)!.owner);
      this.#open.delete(owned.values().reduce((a, b) => b.length > a.length ? b : a)[0]);
    }
    return id;
  }

  /** Throws a `UserError` for an id that is not open. */
  get(id: string): Match {
    this.#expire();
    const open = this.#open.get(id);
    if (open === undefined) {
      throw new UserError(
        `There is no game with the id "${printable(id, 40)}". Use the game_id that new_game ` +
          `returned, or start another game with new_game: only the last ${MAX_MATCHES} are kept, ` +
          "and none after an idle hour.",
      );
    }
    this.#open.delete(id);
    this.#open.set(id, { ...open, usedAt: this.#now() });
    return open.match;
  }

  /** The id of a game that `owner` has yet to finish. */
  unfinished(owner: object): string | undefined {
    this.#expire();
    return this.#open.entries().find(([, open]) => open.owner === owner && !open.match.over)?.[0];
  }

  remove(id: string): boolean {
    this.#expire();
    return this.#open.delete(id);
  }

  #expire(): void {
    for (const [id, { usedAt }] of this.#open) {
      if (this.#now() - usedAt < IDLE_MS) return;
      this.#open.delete(id);
    }
  }
}
