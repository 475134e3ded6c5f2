/** Plays what is left of a plan, many games at once, and saves each as it ends. */
import { join } from "node:path";
import PQueue from "p-queue";
import { writeAtomically } from "../../platform/files.ts";
import { pick, seededRandom } from "../../platform/random.ts";
import { type ChosenMove, legalMovesIn, type MoveGrade, type TableGame } from "../games/game.ts";
import { gameNamed } from "../games/mod.ts";
import { Candidates, isDeducible } from "../lock/deduction.ts";
import { DEFAULT_LOCK } from "../lock/lock.ts";
import type { MatchSetup } from "../match.ts";
import { UNDECIDED } from "../search/search.ts";
import type { SearchPool } from "../search_pool.ts";
import { Table } from "../server/table.ts";
import { type DuelPlan, gamesOf, isBuiltIn, labelOf, type Run } from "./plan.ts";
import { DuelSeat, Forfeit, type Mind, Outage } from "./seat.ts";
import { finishedRuns } from "./store.ts";
import {
  type Meta,
  type Summary,
  type Transcript,
  type TranscriptStep,
  transcriptText,
  type Truth,
} from "./transcript.ts";

/** After this many failed games in a row, a service is taken to be down. */
const MAX_OUTAGES = 3;

export interface Entrant {
  readonly mind: Mind;
  /** Minds with the same queue share its `concurrency` games at once. */
  readonly queue: string;
  readonly concurrency: number;
  /** For a million tokens. */
  readonly prices?: { readonly input: number; readonly output: number };
}

export interface FinishedRun extends Pick<Transcript, "meta" | "summary" | "truth"> {
  readonly path: string;
}

export interface DuelOptions {
  readonly searches: SearchPool;
  /** By `labelOf`. */
  readonly entrants: ReadonlyMap<string, Entrant>;
  /** The minds that play no more, by label, each with the cause. The duel adds to it. */
  readonly stopped: Map<string, unknown>;
  /** Hears of each game as it ends. */
  onFinished(runs: readonly FinishedRun[]): void;
}

export class Duel {
  readonly #games: readonly Run[][];
  readonly #results: (FinishedRun[] | null)[];
  readonly #outages = new Map<string, number>();

  /** Reads what is already played, so that a damaged transcript costs no tokens. */
  constructor(readonly plan: DuelPlan, readonly folder: string) {
    this.#games = gamesOf(plan);
    this.#results = this.#games.map((runs) =>
      finishedRuns(folder, runs)?.map((saved, side) => this.#finished(runs[side], saved)) ?? null
    );
  }

  /** In the plan's order, with those that failed this time. */
  get finished(): FinishedRun[] {
    return this.#results.flatMap((runs) => runs ?? []);
  }

  /** A round-robin game counts once, though it has two runs. */
  get games(): number {
    return this.#games.length;
  }

  /** The games that need not be played again. */
  get scored(): number {
    return this.#results.filter((runs) => runs?.every(({ summary }) => summary.outcome !== "error"))
      .length;
  }

  get unplayed(): Run[] {
    return this.#games.flatMap((runs, index) => this.#results[index] ? [] : runs);
  }

  async play({ searches, entrants, stopped, onFinished }: DuelOptions): Promise<void> {
    const { plan } = this, queues = new Map<string, PQueue>();
    const candidates = plan.lock && isDeducible(plan.lock) ? new Candidates(plan.lock) : null;
    const context = { plan, searches, candidates };
    for (const [index, runs] of this.#games.entries()) {
      if (this.#results[index]) continue;
      const labels = runs.map(({ mind }) => labelOf(mind));
      const players = labels.map((label) => entrants.get(label)!);
      // A game waits in the queue of its slower side. The gatekeeper limits the other's calls.
      const { queue, concurrency } = players.filter((_, side) => !isBuiltIn(runs[side].mind))
        .sort((a, b) => a.concurrency - b.concurrency)[0] ?? players[0];
      queues.getOrInsertComputed(queue, () => new PQueue({ concurrency })).add(async () => {
        if (labels.some((label) => stopped.has(label))) return;
        try {
          const played = await playGame(context, runs, players.map(({ mind }) => mind));
          const saved = runs.map((run, side) => this.#save(run, played[side], players[side]));
          this.#results[index] = saved;
          labels.forEach((label, side) => {
            if (this.#isDown(label, played[side])) stopped.set(label, played[side].outage);
          });
          onFinished(saved);
        } catch (fault) {
          const paid = labels.filter((_, side) => !isBuiltIn(runs[side].mind));
          for (const label of paid.length > 0 ? paid : labels) stopped.set(label, fault);
        }
      });
    }
    await Promise.all(queues.values().map((queue) => queue.onIdle()));
  }

  /** The plan gives `meta`, as a transcript of 0.1.0 says less of its run. */
  #finished(run: Run, { summary, truth }: Pick<Transcript, "summary" | "truth">): FinishedRun {
    const { mind, seed, analysis, seat, opponent, file } = run, { game, board } = this.plan;
    const play_as = seat === undefined ? seat : seat === 0 ? 1 : 2;
    const round_robin = board?.round_robin;
    const meta: Meta = { ...mind, seed, game, analysis, play_as, opponent, round_robin };
    return { path: join(this.folder, file), meta, summary, truth };
  }

  #save(run: Run, { steps, truth, ...played }: PlayedRun, { prices }: Entrant): FinishedRun {
    const { tokens_in, tokens_out } = played.summary;
    // A server that counts no tokens leaves the cost unknown, not zero.
    const cost = prices && tokens_in + tokens_out > 0
      ? (tokens_in * prices.input + tokens_out * prices.output) / 1e6
      : undefined;
    const summary = { ...played.summary, cost }, saved = this.#finished(run, { summary, truth });
    const durable = this.plan.minds.some((mind) => !isBuiltIn(mind));
    writeAtomically(saved.path, transcriptText(saved.meta, steps, summary, truth), { durable });
    return saved;
  }

  #isDown(label: string, { outage, summary }: PlayedRun): boolean {
    if (summary.outcome !== "error") this.#outages.delete(label);
    if (outage === undefined) return false;
    const inARow = (this.#outages.get(label) ?? 0) + 1;
    this.#outages.set(label, inARow);
    return outage.lasting || inARow >= MAX_OUTAGES;
  }
}

const GRADING_ITERATIONS = 10_000;

const OPENING_STREAM = 0x6f70656e;
/** The same for every game, so that equal positions get equal grades. */
const GRADING_SEEDS = [0x67726164];
const RIVAL_OUTAGE = new Outage("the other mind's service failed", false);
const NEVER = new AbortController().signal;

/** What all of a duel's games share. */
interface DuelContext {
  readonly plan: DuelPlan;
  readonly searches: SearchPool;
  /** The lock before any attempt, unless it has too many codes to grade. */
  readonly candidates: Candidates | null;
}

interface PlayedRun {
  readonly steps: readonly TranscriptStep[];
  readonly summary: Summary;
  readonly truth: Truth;
  /** Set if this mind's own service failed. */
  readonly outage?: Outage;
}

/** In a round robin each mind has a copy of the game, and plays the other's moves on it. */
interface Rival {
  readonly incoming: ReadableStreamDefaultReader<ChosenMove>;
  readonly outgoing: WritableStreamDefaultWriter<ChosenMove>;
}

/**
 * Plays one game: a mind against the table, or two minds against each other. Gives a result for
 * each run, and rejects if the duel itself cannot go on.
 */
async function playGame(
  context: DuelContext,
  runs: readonly Run[],
  minds: readonly Mind[],
): Promise<PlayedRun[]> {
  const streams = runs.map(() => new TransformStream({}, {}, { highWaterMark: Infinity }));
  const played = await Promise.allSettled(runs.map(async (run, side): Promise<PlayedRun> => {
    const outgoing = streams[side].writable.getWriter();
    const incoming = streams[1 - side]?.readable.getReader();
    const { seat, truth } = context.plan.board
      ? boardSeat(context, run, incoming && { incoming, outgoing })
      : lockSeat(context, run);
    try {
      await seat.play(minds[side]);
      return { steps: seat.steps, summary: await seat.summary(), truth };
    } catch (error) {
      if (error instanceof Forfeit) await outgoing.close();
      else await outgoing.abort(error instanceof Outage ? RIVAL_OUTAGE : error);
      if (!(error instanceof Forfeit || error instanceof Outage)) throw error;
      const outage = error instanceof Outage && error !== RIVAL_OUTAGE ? error : undefined;
      return { steps: seat.steps, summary: await seat.summary(error), truth, outage };
    }
  }));
  return played.map((result) => {
    if (result.status === "rejected") throw result.reason;
    return result.value;
  });
}

interface Seated {
  readonly seat: DuelSeat;
  /** Filled in as the game goes on. */
  readonly truth: Truth;
}

function lockSeat({ plan, searches, candidates }: DuelContext, run: Run): Seated {
  const session = new Table({ seed: run.seed, lock: plan.lock! }, searches).openSession();
  const gradeLastMove = (): MoveGrade | null => {
    const { rules, history } = session.lock(), attempt = history.at(-1)!, before = candidates;
    candidates = before?.after(attempt) ?? null;
    return before?.grade(attempt, history.length === rules.attempts) ?? null;
  };
  const seat = new DuelSeat(plan.game, run, session, gradeLastMove);
  return { seat, truth: { secret: session.lock().secret } };
}

function boardSeat({ plan, searches }: DuelContext, run: Run, rival: Rival | undefined): Seated {
  const { iterations, opening: length = 0, grading = GRADING_ITERATIONS } = plan.board!;
  const opening = randomOpening(gameNamed(plan.game)!, length, run.seed), moves = [...opening];
  let last: { move: string; view: unknown };
  const match: Partial<MatchSetup> = {
    opening,
    opponent: rival ? "another player" : run.opponent,
    onMove(mover, move, view): void {
      moves.push(move);
      if (mover !== run.seat) return;
      last = { move, view };
      rival?.outgoing.write({ move });
    },
    opponentMove: rival && (async () => (await rival.incoming.read()).value ?? null),
  };
  const gradeLastMove = (): Promise<MoveGrade> | null => {
    if (grading === 0) return null;
    const limits = { budget: { iterations: grading }, depth: 1, seeds: GRADING_SEEDS };
    const job = { game: plan.game, view: last.view, subject: last.move, limits };
    return searches.search({ ...job, task: "grade" }, NEVER);
  };
  const options = { lock: DEFAULT_LOCK, numbered: true, strict: true, iterations, match };
  const session = new Table(options, searches).openSession();
  return { seat: new DuelSeat(plan.game, run, session, gradeLastMove), truth: { moves } };
}

/** Stops short of a move that would end the game. */
function randomOpening(game: TableGame, length: number, seed: number): string[] {
  const random = seededRandom(seed, OPENING_STREAM), moves: string[] = [];
  for (let state = game.start(); moves.length < length;) {
    const move = pick(random, legalMovesIn(game, state));
    state = game.play(state, move);
    if (game.standing(state).result !== UNDECIDED) break;
    moves.push(move);
  }
  return moves;
}
