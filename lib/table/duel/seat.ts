import type { CallToolResult } from "@modelcontextprotocol/server";
import type { TimedReply } from "../../models/providers/mod.ts";
import { count, printable } from "../../platform/text.ts";
import type { MoveGrade } from "../games/game.ts";
import type { TableSession } from "../server/table.ts";
import { refusal } from "../server/tool.ts";
import type { Run } from "./plan.ts";
import { gradeTotals, isAction, Scorecard } from "./scorecard.ts";
import {
  BLUNDER_MOVES,
  BLUNDER_REGRET,
  type Grade,
  resultText,
  type Summary,
  type ToolStep,
  toolStep,
  type TranscriptStep,
} from "./transcript.ts";

/** Plays one game from its seat. It ends the game early by throwing. */
export type Mind = (seat: DuelSeat) => Promise<void>;

/** The mind's own failure to finish, which counts as a loss. */
export class Forfeit extends Error {}

/** A failure of what runs the mind, which says nothing about its play. */
export class Outage extends Error {
  /** `lasting` means that the next game would fail the same way. */
  constructor(reason: string, readonly lasting: boolean) {
    super(reason);
  }
}

/** Judges the move or attempt that has just been made. Null if moves are not graded. */
type Grader = () => MoveGrade | Promise<MoveGrade> | null;

const MAX_IDLE_CALLS = 12;

const LOCK_TOOLS = ["observe_system", "probe", "submit_solution", "get_status"];
const BOARD_TOOLS = ["get_rules", "get_state", "play_move"];

/** One mind's place at one game. It passes on tool calls, and writes down all that happens. */
export class DuelSeat {
  readonly steps: TranscriptStep[] = [];
  /** What the mind may call. Starting another game or lock is never among them. */
  readonly tools: TableSession["tools"];
  /** What `get_state` or `observe_system` would give now. */
  state: Record<string, unknown> = {};
  readonly #session: TableSession;
  readonly #gradeLastMove: Grader;
  readonly #scorecard = new Scorecard();
  readonly #cost: Omit<Summary, "outcome"> = { turns: 0, tokens_in: 0, tokens_out: 0 };
  readonly #grading: Promise<Grade | undefined>[] = [];
  #idleCalls = 0;
  #secondsAtLastMove = 0;

  constructor(readonly game: string, readonly run: Run, session: TableSession, grader: Grader) {
    const analysis = run.analysis ? ["analyze_position"] : [];
    const offered = game === "lock" ? LOCK_TOOLS : [...BOARD_TOOLS, ...analysis];
    this.#session = session;
    this.#gradeLastMove = grader;
    this.tools = session.tools.filter(({ name }) => offered.includes(name));
  }

  get over(): boolean {
    return this.#scorecard.outcome !== null;
  }

  /** Sets the game up, the same for every mind, and has `mind` play it. */
  async play(mind: Mind): Promise<void> {
    const { game, run: { seed, seat } } = this;
    const reply = seat === undefined
      ? await this.#send("observe_system", {})
      : await this.#send("new_game", { game, play_as: seat + 1, seed });
    if (reply.isError) throw new Error(resultText(reply));
    this.state = reply.structuredContent as Record<string, unknown>;
    await mind(this);
  }

  /** Waits for the last grades. `failure` is what `play` threw. */
  async summary(failure?: Forfeit | Outage): Promise<Summary> {
    const grades = (await Promise.all(this.#grading)).filter((grade) => grade !== undefined);
    const summary = { ...this.#scorecard.summary(this.#cost), ...gradeTotals(grades) };
    if (failure === undefined) return summary;
    const outcome = failure instanceof Forfeit ? "gave_up" : "error";
    return { ...summary, outcome, reason: printable(failure.message) };
  }

  /** One turn of the mind's: what it said, and what that cost. */
  turn({ tokensIn = 0, tokensOut = 0, seconds, ...said }: Partial<TimedReply> = {}): void {
    const cost = this.#cost;
    cost.turns++;
    cost.tokens_in += tokensIn;
    cost.tokens_out += tokensOut;
    if (seconds !== undefined) cost.seconds = rounded((cost.seconds ?? 0) + seconds);
    if (said.refusal) cost.refusals = (cost.refusals ?? 0) + 1;
    for (const kind of ["thinking", "text", "refusal"] as const) {
      if (said[kind]?.trim()) this.steps.push({ kind, text: said[kind] });
    }
  }

  async call(tool: string, input: unknown): Promise<CallToolResult> {
    const offered = this.tools.map(({ name }) => name);
    const reply = !offered.includes(tool)
      ? this.#refuse(tool, input, `There is no such tool. Use one of: ${offered.join(", ")}.`)
      : typeof input !== "object" || Array.isArray(input)
      ? this.#refuse(tool, input, "The arguments must be a JSON object.")
      : await this.#send(tool, { ...input });
    this.#countCall(tool, reply);
    return reply;
  }

  /** Counts a call that never arrived whole as an illegal move. */
  malformedCall(cause: string): void {
    const { name } = this.callFor("");
    this.#countCall(name, this.#refuse(name, {}, cause));
  }

  /** The call that makes a move written as text: `b2`, or at the lock `probe ABC` or `submit ABC`. */
  callFor(move: string): { name: string; input: object } {
    const { game_id } = this.state;
    if (this.game !== "lock") return { name: "play_move", input: { game_id, move } };
    const [, submit, code] = /^\s*(?:(submit)|probe)?(.*)$/is.exec(move)!;
    return submit
      ? { name: "submit_solution", input: { answer: code.trim() } }
      : { name: "probe", input: { approach: code.trim() } };
  }

  async #send(tool: string, input: Record<string, unknown>): Promise<CallToolResult> {
    const session = this.#session;
    const reply = await session.call(tool, input), step = this.#note(tool, input, reply);
    if (!isAction(tool) || reply.isError) return reply;
    const { seconds } = this.#cost;
    if (seconds !== undefined) step.seconds = rounded(seconds - this.#secondsAtLastMove);
    this.#secondsAtLastMove = seconds ?? 0;
    const graded = Promise.resolve(this.#gradeLastMove()).then((grade) =>
      step.grade = grade ? marked(grade) : undefined
    );
    // A failure is thrown by `summary`, unless the game is abandoned first.
    graded.catch(() => {});
    this.#grading.push(graded);
    this.state = tool === "play_move"
      ? Object(reply.structuredContent).state
      : (await session.call("observe_system", {})).structuredContent;
    return reply;
  }

  #countCall(tool: string, reply: CallToolResult): void {
    this.#idleCalls = isAction(tool) && !reply.isError ? 0 : this.#idleCalls + 1;
    if (this.#idleCalls < MAX_IDLE_CALLS) return;
    const calls = count(MAX_IDLE_CALLS, "call");
    throw new Forfeit(`looped: ${calls} in a row did nothing, the last to ${printable(tool, 40)}`);
  }

  #refuse(tool: string, input: unknown, text: string): CallToolResult {
    const reply = refusal(text);
    this.#note(tool, input, reply);
    return reply;
  }

  #note(tool: string, input: unknown, reply: CallToolResult): ToolStep {
    const step = toolStep(tool, input, reply);
    this.steps.push(step);
    this.#scorecard.note(step);
    return step;
  }
}

function marked(grade: MoveGrade): Grade {
  const regret = Number(grade.regret.toFixed(4));
  const blunder = regret >= BLUNDER_REGRET || (grade.moves_lost ?? 0) >= BLUNDER_MOVES;
  const mistake = grade.mistake || blunder;
  return { ...grade, regret, mistake: mistake || undefined, blunder: blunder || undefined };
}

function rounded(seconds: number): number {
  return Number(seconds.toFixed(3));
}
