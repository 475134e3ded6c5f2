/** From tool calls to how each game went. */
import { sum } from "../../platform/statistics.ts";
import type { LockStanding } from "../lock/lock.ts";
import type { MatchState } from "../match.ts";
import {
  finalStep,
  type Grade,
  Meta,
  type Outcome,
  type Summary,
  type ToolStep,
  type Transcript,
  type TranscriptStep,
} from "./transcript.ts";

/** The fields of the table's tool results that say how a game stands. */
interface Reading extends Partial<MatchState & LockStanding> {
  readonly game_id?: string;
  readonly state?: Reading;
  readonly your_move?: string;
  readonly best_move?: string;
}

const GameMeta = Meta.pick({ game: true, play_as: true, opponent: true });

const ENDINGS: ReadonlyMap<unknown, Outcome> = new Map([
  ["you_won", "won"],
  ["you_lost", "lost"],
  ["draw", "draw"],
]);

export function isAction(tool: string): boolean {
  return tool === "play_move" || tool === "probe" || tool === "submit_solution";
}

/** Follows the tool calls of one game. */
export class Scorecard {
  /** Null while the game is still on. */
  outcome: Outcome | null = null;
  /** Whether a move or an attempt has been tried. */
  tried = false;
  #counts: Partial<Summary> = {};
  #advice: string | undefined;
  #illegal = 0;

  /** Also marks a move that follows or ignores advice. */
  note(step: ToolStep): void {
    const reading = Object(step.result) as Reading;
    this.tried ||= isAction(step.tool);
    if (step.error) this.#illegal += Number(isAction(step.tool) && this.outcome === null);
    else if (reading.attempts_remaining !== undefined) this.#noteLock(step.tool, reading);
    else if (step.tool === "analyze_position") this.#advice = reading.best_move;
    else if ((reading.state ?? reading).status) this.#noteBoard(step, reading);
  }

  /** The summary if play stopped now. */
  summary(cost: Omit<Summary, "outcome">): Summary {
    const { moves, opening_moves } = this.#counts;
    const unplayed = this.outcome !== null && moves === 0 && opening_moves !== undefined;
    return {
      outcome: unplayed ? "gave_up" : this.outcome ?? "gave_up",
      ...unplayed && { reason: "the opening ended the game" },
      ...cost,
      illegal_moves: this.#illegal,
      ...this.#counts,
    };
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

  #noteBoard(step: ToolStep, reading: Reading): void {
    const { moves = 0, advised_moves = 0, advice_followed = 0 } = this.#counts;
    const moved = reading.your_move !== undefined, opening = Object(step.input).opening?.length;
    if (moved && this.#advice !== undefined) {
      step.advice = this.#advice === reading.your_move ? "followed" : "ignored";
      this.#advice = undefined;
    }
    this.#counts = {
      ...this.#counts,
      moves: moves + Number(moved),
      advised_moves: advised_moves + Number(step.advice !== undefined),
      advice_followed: advice_followed + Number(step.advice === "followed"),
      ...opening > 0 && { opening_moves: opening },
    };
    this.outcome = ENDINGS.get((reading.state ?? reading).status) ?? null;
  }
}

export function gradeTotals(grades: readonly Grade[]): Partial<Summary> {
  if (grades.length === 0) return {};
  const total = (field: Exclude<keyof Grade, "best">): number =>
    sum(grades.map((grade) => Number(grade[field] ?? 0)));
  return {
    graded_moves: grades.length,
    exact_grades: total("exact"),
    mistakes: total("mistake"),
    blunders: total("blunder"),
    mean_regret: Number((total("regret") / grades.length).toFixed(5)),
    ...grades.some((grade) => grade.moves_lost !== undefined) &&
      { moves_lost: total("moves_lost") },
  };
}

/** One of a session's games. */
interface SessionGame {
  readonly meta: Partial<Meta>;
  readonly scorecard: Scorecard;
  /** How many of the session's calls were about it. */
  calls: number;
}

/** The worst first. A game from the player's own opening has no outcome that counts. */
const STANDINGS = ["gave_up", "locked_out", "lost", "draw", "opened", "won", "from_opening"];

/** Sorts a session's calls by the game that each is about, as a client may play several at once. */
export class SessionGames {
  readonly #byId = new Map<string, SessionGame>();
  /** By the game's name and then by how it stands, so that a summary need not look at them all. */
  readonly #byStanding = new Map<unknown, Map<string, Set<SessionGame>>>();
  #latest: SessionGame | undefined;

  /** Gives the step's game, if it is about one. */
  note(step: ToolStep): SessionGame | undefined {
    const game = this.#gameOf(step);
    if (game === undefined) return undefined;
    game.calls++;
    game.scorecard.note(step);
    if (!isPlayed(game)) return game;
    const { outcome, opening_moves } = summaryOf(game);
    const standings = this.#byStanding.getOrInsert(game.meta.game, new Map());
    for (const games of standings.values()) games.delete(game);
    standings.getOrInsert(opening_moves ? "from_opening" : outcome, new Set()).add(game);
    return this.#latest = game;
  }

  /** That of the worst game of the kind played last, so that no win hides a loss, and a count of all. */
  summary(turns: number): Summary & { readonly games?: Readonly<Record<string, number>> } {
    const kind = this.#byStanding.get(this.#latest?.meta.game), games: Record<string, number> = {};
    const [worst = this.#byId.get("lock")] =
      STANDINGS.map((standing) => kind?.get(standing)).find((some) => some?.size) ?? [];
    for (const [standing, { size }] of this.#byStanding.values().flatMap((each) => each)) {
      if (size > 0) games[standing] = (games[standing] ?? 0) + size;
    }
    const several = sum(Object.values(games)) > 1;
    const summary = worst ? summaryOf(worst) : { outcome: "gave_up" as const };
    return { ...summary, turns, tokens_in: 0, tokens_out: 0, ...several && { games } };
  }

  #gameOf({ tool, input, result, error }: ToolStep): SessionGame | undefined {
    const reading = Object(result) as Reading, state = reading.state ?? reading;
    const atLock = reading.attempts_remaining !== undefined;
    const id = atLock ? "lock" : state.game_id ?? Object(input).game_id;
    const begins = (tool === "new_lock" || !this.#byId.has(id)) && (atLock || state.status);
    if (!error && begins) {
      const { game, you_are: play_as, opponent } = state;
      const told = { game: atLock ? "lock" : game, play_as, opponent };
      // Reading a transcript's file does not check its tool results.
      const meta = GameMeta.safeParse(told).data ?? {};
      this.#byId.set(id, { meta, scorecard: new Scorecard(), calls: 0 });
    }
    return this.#byId.get(id);
  }
}

/** A lock that was only looked at is no game among others. */
function isPlayed({ meta, scorecard }: SessionGame): boolean {
  return meta.game !== "lock" || scorecard.tried;
}

function summaryOf({ scorecard, calls }: SessionGame): Summary {
  return scorecard.summary({ turns: calls, tokens_in: 0, tokens_out: 0 });
}

/** A recording of someone's own client, as a transcript for each game that it played. */
export function splitRecording(recording: Transcript): Transcript[] {
  const session = new SessionGames(), stepsOf = new Map<SessionGame, TranscriptStep[]>();
  // Steps about no game, such as `get_rules`, go with the next one that is.
  const loose: TranscriptStep[] = [];
  for (const step of recording.steps.filter((step) => step.kind === "tool")) {
    const game = session.note(step);
    loose.push(step);
    if (game) stepsOf.getOrInsert(game, []).push(...loose.splice(0));
  }
  const games = [...stepsOf].filter(([game]) => isPlayed(game));
  if (games.length === 0) return [recording];
  games.at(-1)![1].push(...loose);
  return games.map(([game, steps]) => {
    const summary = summaryOf(game), meta = { ...recording.meta, ...game.meta };
    return { ...recording, meta, steps: [...steps, finalStep(summary)], summary };
  });
}
