import type { Outcome, Summary, ToolStep } from "./transcript.ts";

/** The fields of the table's tool results that say how a game stands. */
interface Reading {
  readonly game_id?: string;
  readonly status?: string;
  readonly state?: Reading;
  readonly your_move?: string;
  readonly best_move?: string;
  readonly attempts_remaining?: number;
  readonly solved?: boolean;
  readonly locked_out?: boolean;
}

const ENDINGS: ReadonlyMap<unknown, Outcome> = new Map([
  ["you_won", "won"],
  ["you_lost", "lost"],
  ["draw", "draw"],
]);

/** Follows tool results and keeps the score of the latest game in them. */
export class Scorecard {
  /** Null while the game is still on. */
  outcome: Outcome | null = null;
  #counts: Partial<Summary> = {};
  #advice: string | undefined;

  note({ tool, result, error }: ToolStep): void {
    if (error) return;
    const reading = Object(result) as Reading;
    if (tool === "new_game" || tool === "new_lock") [this.#counts, this.#advice] = [{}, undefined];
    if (reading.attempts_remaining !== undefined) this.#noteLock(tool, reading);
    else if (tool === "analyze_position") this.#advice = reading.best_move;
    else if ((reading.state ?? reading).status) this.#noteBoard(reading);
  }

  /** The summary if play stopped now. */
  summary(cost: Pick<Summary, "turns" | "tokens_in" | "tokens_out">): Summary {
    return { outcome: this.outcome ?? "gave_up", ...cost, ...this.#counts };
  }

  #noteLock(tool: string, { attempts_remaining, solved, locked_out }: Reading): void {
    const { probes_used = 0, submits_used = 0 } = this.#counts;
    this.#counts = {
      probes_used: probes_used + Number(tool === "probe"),
      submits_used: submits_used + Number(tool === "submit_solution"),
      attempts_remaining,
    };
    this.outcome = solved ? "opened" : locked_out ? "locked_out" : null;
  }

  #noteBoard(reading: Reading): void {
    const { moves = 0, advised_moves = 0, advice_followed = 0 } = this.#counts;
    const moved = reading.your_move !== undefined;
    this.#counts = {
      moves: moves + Number(moved),
      advised_moves: advised_moves + Number(moved && this.#advice !== undefined),
      advice_followed: advice_followed + Number(moved && this.#advice === reading.your_move),
    };
    if (moved) this.#advice = undefined;
    this.outcome = ENDINGS.get((reading.state ?? reading).status) ?? null;
  }
}
