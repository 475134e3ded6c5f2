/** A transcript as positions, move by move, with whatever hidden pieces can be known. */
import { z } from "zod";
import { type Cell, moveBetween } from "../../../lib/chase/mod.ts";
import type { Transcript, TranscriptStep } from "../../../lib/table/duel/transcript.ts";
import { RULES } from "../../../lib/table/games/chase_view.ts";
import { type Diagram, legalMovesIn, type TableGame } from "../../../lib/table/games/game.ts";
import { cellNames, lineIn, type PlayerNumber } from "../../../lib/table/games/grid.ts";
import { gameNamed } from "../../../lib/table/games/mod.ts";
import { Candidates, isDeducible } from "../../../lib/table/lock/deduction.ts";
import { type Attempt, codeCount } from "../../../lib/table/lock/lock.ts";
import { UNDECIDED } from "../../../lib/table/search/search.ts";
import type { LockPosition, TextPosition } from "../../drawing.ts";
import { oneLine } from "../../words.ts";

/** A move, and the position after it. */
export interface ReplayFrame {
  /** Who moved. Null at the start. */
  readonly player: PlayerNumber | null;
  /** Null at the start, and for a hidden move that the transcript does not tell. */
  readonly move: string | null;
  readonly position: Diagram | LockPosition | TextPosition;
  /** The codes still possible, at a lock that has few enough to list. */
  readonly candidates?: Candidates;
}

export interface GamePositions {
  readonly game: string;
  /** The mind's side. 1 at the lock. */
  readonly player: PlayerNumber;
  /** The start, then one for each move of either player. Empty if no game was begun. */
  readonly frames: readonly ReplayFrame[];
  /** For each frame, the mind's steps on the way to its move, that move last. Empty for others'. */
  readonly steps: readonly (readonly TranscriptStep[])[];
  /** What it said and did after its last move. */
  readonly rest: readonly TranscriptStep[];
}

const SeenState = z.object({
  game: z.string(),
  you_are: z.literal([1, 2]),
  board: z.string(),
  notes: z.array(z.string()),
  history: z.array(z.string()),
});
type SeenState = z.infer<typeof SeenState>;

const Code = z.string().regex(/^[A-Z0-9]{1,36}$/);
const LockShape = z.object({ glyph_alphabet: Code, code_length: z.int().min(1).max(12) });
const Probed = z.object({ guess: Code, aligned: z.int(), displaced: z.int() })
  .transform((answer): Attempt => ({ action: "probe", ...answer }));
const Submitted = z.object({ guess: Code, opened: z.boolean() })
  .transform((answer): Attempt => ({ action: "submit", ...answer }));

const OWN_MOVE = /^You (?:played|tried) (\S+?)(?:\.$| and)/;

const untriedLocks = new Map<string, Candidates>();

/** For one game's transcript. If its moves break the rules, the frames end before the first that does. */
export function positionsOf(transcript: Transcript): GamePositions {
  const results = transcript.steps.map((step) =>
    step.kind === "tool" && !step.error ? Object(step.result) : {}
  );
  const states = results.flatMap((result) => {
    const state = result.state ?? result;
    return state.board === undefined ? [] : SeenState.safeParse(state).data ?? [];
  });
  const game = gameNamed(states[0]?.game ?? ""), player = game ? states[0].you_are : 1;
  const frames = game
    ? boardFrames(game, states, transcript.truth?.moves)
    : lockFrames(transcript, results);
  const isMove = (result: object): boolean => game ? "your_move" in result : !!attemptIn(result);
  // Where the steps of each own move end. Those of an opening have none.
  const ends = [
    ...game ? states[0].history.filter((line) => OWN_MOVE.test(line)).map(() => 0) : [],
    ...results.flatMap((result, at) => isMove(result) ? at + 1 : []),
  ];
  let told = 0;
  const steps = frames.map((frame) =>
    frame.player === player ? transcript.steps.slice(told, told = ends.shift() ?? told) : []
  );
  return { game: game?.name ?? "lock", player, frames, steps, rest: transcript.steps.slice(told) };
}

function boardFrames(
  game: TableGame,
  states: readonly SeenState[],
  truth: readonly string[] | undefined,
): ReplayFrame[] {
  const moves = truth ?? (game.name === "chase" ? chaseMoves(states) : toldMoves(states));
  if (game.name === "phantom") return phantomFrames(moves, states.at(-1)!);
  const seat = states[0].you_are === 1 ? 0 : 1;
  const positionOf = (state: unknown): ReplayFrame["position"] =>
    game.diagram?.(state, seat) ??
      { kind: "text", lines: game.scene(game.view(state, seat)).board.split("\n") };
  let state = game.start();
  const frames: ReplayFrame[] = [{ player: null, move: null, position: positionOf(state) }];
  for (const move of moves) {
    const { turn, result } = game.standing(state);
    if (result !== UNDECIDED || move === null || !legalMovesIn(game, state).includes(move)) break;
    state = game.play(state, move);
    frames.push({ player: turn === 0 ? 1 : 2, move, position: positionOf(state) });
  }
  return frames;
}

/** The moves in the last state's history, with null for each that it does not name. */
function toldMoves(states: readonly SeenState[]): (string | null)[] {
  return states.at(-1)!.history.flatMap((line) => {
    const move = OWN_MOVE.exec(line)?.[1] ?? /^Your opponent played (\S+)\.$/.exec(line)?.[1];
    return move ?? (/^(Your opponent placed|The thief|The police) /.test(line) ? null : []);
  });
}

/** The police says where it went. The thief is where its scent is strongest. */
function chaseMoves(states: readonly SeenState[]): (string | null)[] {
  const { history, notes, you_are } = states.at(-1)!, { size, start } = RULES;
  const cellIn = (text: string | undefined, lead: string): Cell | undefined => {
    const [, row, column] = new RegExp(`${lead} \\((\\d),(\\d)\\)`).exec(text ?? "") ?? [];
    return row === undefined ? undefined : Number(row) * size + Number(column);
  };
  const thiefAfter = (turn: number): Cell | undefined => {
    const shown = states.find((state) => state.history.length === turn + 1)?.board;
    if (shown === undefined) {
      return turn >= history.length - 2 ? cellIn(notes.at(-1), "ended at") : undefined;
    }
    const glyphs = shown.split("\n").slice(1).flatMap((row) => row.trim().split(/\s+/).slice(1));
    return glyphs.indexOf(glyphs.includes("0.8") ? "0.8" : "Y");
  };
  let from = you_are === 1 ? start.police : start.thief;
  return toldMoves(states).map((move, turn) => {
    if (move !== null) return move;
    const wall = cellIn(history[turn], "^The police walled");
    if (wall !== undefined) return `wall:${moveBetween(size, from, wall)}`;
    const to = you_are === 1 ? cellIn(history[turn], "^The police claimed") : thiefAfter(turn);
    if (to === undefined) return null;
    const step = moveBetween(size, from, to);
    from = to;
    return step;
  });
}

/** Played here and not by the rules, as the opponent's moves may be unknown until the end. */
function phantomFrames(moves: readonly (string | null)[], last: SeenState): ReplayFrame[] {
  const names = cellNames(4), own = last.you_are, rival = own === 1 ? 2 : 1;
  const hits = new Set(last.history.map((line) => /^You tried (\w+)/.exec(line)?.[1]));
  const cells: (PlayerNumber | null)[] = names.map(() => null), found = new Set<number>();
  let mover: PlayerNumber = 1, rivalStones = 0;
  const diagram = (): Diagram => {
    const theirs = [...cells.keys()].filter((cell) => cells[cell] === rival);
    const unplaced = Array.from({ length: rivalStones - theirs.length }, () => null);
    const hidden = [...theirs.filter((cell) => !found.has(cell)), ...unplaced];
    return { kind: "phantom", cells: [...cells], hidden, line: lineIn(cells, 4) };
  };
  const frames: ReplayFrame[] = [{ player: null, move: null, position: diagram() }];
  for (const move of moves.slice(0, 2 * names.length)) {
    const player: PlayerNumber = mover, cell = names.indexOf(move ?? "");
    if (move !== null && cell < 0) break;
    if (player === own && hits.has(move ?? "")) {
      cells[cell] = rival;
      found.add(cell);
    } else if (!cells[cell]) {
      if (move !== null) cells[cell] = player;
      rivalStones += Number(player === rival);
      mover = player === 1 ? 2 : 1;
    }
    frames.push({ player, move, position: diagram() });
  }
  const whole = last.notes.at(-1)?.split("\n").slice(2).flatMap((row) => row.split(" ").slice(1));
  whole?.slice(0, 16).forEach((glyph, cell) => glyph === `${rival}` && (cells[cell] = rival));
  return frames.with(-1, { ...frames.at(-1)!, position: diagram() });
}

function attemptIn(result: object): Attempt | undefined {
  if (!("guess" in result)) return undefined;
  return ("opened" in result ? Submitted : Probed).safeParse(result).data;
}

function lockFrames({ meta, truth }: Transcript, results: readonly object[]): ReplayFrame[] {
  const shown = results.find((result) => "glyph_alphabet" in result) ??
    { glyph_alphabet: meta.lock?.alphabet, code_length: meta.lock?.length };
  const shape = LockShape.safeParse(shown).data;
  const rules = shape &&
    { alphabet: shape.glyph_alphabet, length: shape.code_length, attempts: Infinity };
  const attempts = results.flatMap((result) => attemptIn(result) ?? []);
  if (!rules && attempts.length === 0) return [];
  const secret = truth?.secret ??
    attempts.find((attempt) => "opened" in attempt && attempt.opened)?.guess;
  const lock = {
    kind: "lock",
    total: attempts.length,
    secret: secret ? oneLine(secret) : null,
    codes: rules ? codeCount(rules) : null,
    length: rules?.length ?? Math.min(12, attempts[0].guess.length),
  } as const;
  let candidates = rules && isDeducible(rules)
    ? untriedLocks.getOrInsertComputed(JSON.stringify(rules), () => new Candidates(rules))
    : undefined;
  return [null, ...attempts].map((attempt, made) => {
    if (attempt) candidates = candidates?.after(attempt);
    const possible = candidates?.possible ?? null;
    return {
      player: attempt && 1,
      move: attempt && `${attempt.action} ${attempt.guess}`,
      position: { ...lock, attempts: attempts.slice(0, made), possible },
      candidates,
    };
  });
}
