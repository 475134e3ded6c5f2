/**
 * Moves between the arena's thread and a plug-in's, through shared memory. A message and a timeout
 * for each move would take twenty times as long as a quick brain does. The memory only ever holds
 * what the plug-in may know.
 */
import { deserialize, serialize } from "node:v8";
import {
  type Action,
  type Board,
  type Cell,
  emptyBoard,
  MAX_BOARD_SIZE,
  SCENT_MODELS,
  withBarrier,
} from "../../chase/mod.ts";
import type { Signal, View } from "../brain.ts";
import { boardAfter } from "../position.ts";

/** Numbers for the usual turn, and bytes for any other value. */
export interface ChannelMemory {
  readonly numbers: SharedArrayBuffer;
  readonly bytes: SharedArrayBuffer;
}

export const ARENA = 0, PLUGIN = 1;

// The header says whose turn it is and how many bytes were sent.
const TURN = 0, LENGTH = 1, HEADER_BYTES = 8;
/** Two numbers for each cell, and a few more. */
const NUMBERS = 2 * MAX_BOARD_SIZE ** 2 + 16;
const NONE = -1;
/** A list that is copied from this one need not change its layout to hold fractions. */
const FRACTIONS = Array.from({ length: MAX_BOARD_SIZE ** 2 }, () => 0.5);
const KINDS = ["move", "barrier"] as const, MODELS = [...SCENT_MODELS, "fitted"] as const;
const NO_SIGNAL: Signal = { scent: null, hint: "", barrier: null, claim: null };
/** Polling beats sleeping only if the other thread has a core, so a failure is slow to be retried. */
const POLLS = 10_000, TURNS_BEFORE_RETRY = 200;

/** A sub-game up to the two turns that come with a view. */
interface EarlierTurns extends Pick<View, "rules" | "role"> {
  readonly heard: Signal[];
  readonly played: Action[];
}

/** One thread's end. The two take turns, and each reads in the order in which the other wrote. */
export class Channel {
  readonly #header: Int32Array;
  readonly #numbers: Float64Array;
  #at = 0;
  #turnsToSleep = 0;
  /** At the plug-in's end: what the next view builds on, and the plug-in's copy of the board. */
  #last!: EarlierTurns & { board: Board };
  #board: Board | undefined;

  constructor(
    readonly side: typeof ARENA | typeof PLUGIN,
    readonly memory: ChannelMemory = {
      numbers: new SharedArrayBuffer(HEADER_BYTES + 8 * NUMBERS),
      bytes: new SharedArrayBuffer(0, { maxByteLength: 2 ** 30 }),
    },
  ) {
    this.#header = new Int32Array(memory.numbers, 0, 2);
    this.#numbers = new Float64Array(memory.numbers, HEADER_BYTES);
  }

  get #isOurTurn(): boolean {
    return Atomics.load(this.#header, TURN) === this.side;
  }

  /** Blocks this thread. Says whether its turn came in time. */
  wait(limitMs: number): boolean {
    if (this.#turnsToSleep-- <= 0) {
      for (let polls = 0; polls < POLLS; polls++) if (this.#isOurTurn) return true;
      this.#turnsToSleep = TURNS_BEFORE_RETRY;
    }
    // Being woken proves nothing: it may be for a turn that polling has already seen.
    const end = performance.now() + limitMs;
    while (Atomics.wait(this.#header, TURN, 1 - this.side, limitMs) !== "timed-out") {
      if (this.#isOurTurn) return true;
      if ((limitMs = end - performance.now()) <= 0) break;
    }
    return false;
  }

  /** Leaves this thread to its timers until the other one wakes it. */
  async idle(): Promise<void> {
    await Atomics.waitAsync(this.#header, TURN, 1 - this.side).value;
  }

  /**
   * `game` comes with the first view of a sub-game that this Worker gets, which is not the first
   * move's if it replaces another. After that only the last two turns are sent.
   */
  sendView({ rules, role, cell, belief, heard, played }: View, game: object | null): void {
    const { chances, likeliest, certain, scent } = belief;
    const signal = heard.at(-1) ?? NO_SIGNAL, action = played.at(-1);
    this.#at = 0;
    this.#write(cell, likeliest, +certain, heard.length, signal.barrier, signal.claim);
    this.#write(scent && MODELS.indexOf(scent.model), scent?.lag, scent?.lastSeen);
    this.#writeAction(action);
    this.#writeList(chances);
    this.#writeList(signal.scent);
    const { hint } = signal;
    const earlier = game && { rules, role, heard: heard.slice(0, -1), played: played.slice(0, -1) };
    this.#pass(game ? { hint, game, earlier } : hint ? { hint } : null);
  }

  /** The view is the plug-in's to change, as one from a message would be. */
  takeView<Game>(): { view: View; game: Game | null } {
    const { hint = "", game = null, earlier } =
      this.#receive<{ hint: string; game: Game; earlier: EarlierTurns }>() ?? {};
    if (earlier) this.#last = { ...earlier, board: boardOf(earlier) };
    const last = this.#last, { rules, role, heard, played } = last;
    const cell = this.#read()!, likeliest = this.#read()!, certain = this.#read() === 1;
    const turns = this.#read()!, barrier = this.#read(), claim = this.#read();
    const model = this.#read(), lag = this.#read()!, lastSeen = this.#read()!;
    const action = this.#readAction(), chances = this.#readList()!;
    const scent = model === null ? null : { model: MODELS[model], lag, lastSeen };
    const belief = { chances, likeliest, certain, scent };
    if (turns > 0) heard.push({ scent: this.#readList(), hint, barrier, claim });
    if (action !== null) played.push(action);
    const built = action?.kind === "barrier" ? action.cell : barrier;
    if (built !== null) last.board = withBarrier(last.board, built);
    const board = this.#board = copyOf(last.board, this.#board), step = played.length + 1;
    const view = { rules, role, step, cell, board, belief, heard: [...heard], played: [...played] };
    return { view, game };
  }

  /** A plain action alone, or else any `other` value. */
  sendAnswer(action: Action | undefined, other: object | null): void {
    this.#at = 0;
    this.#writeAction(action);
    this.#pass(other);
  }

  takeAnswer<Other>(): Action | Other {
    return this.#receive<Other>() ?? this.#readAction()!;
  }

  #write(...numbers: (number | null | undefined)[]): void {
    for (const number of numbers) this.#numbers[this.#at++] = number ?? NONE;
  }

  #read(): number | null {
    const number = this.#numbers[this.#at++] | 0;
    return number === NONE ? null : number;
  }

  #writeAction(action: Action | undefined): void {
    this.#write(action && KINDS.indexOf(action.kind), action?.cell);
  }

  #readAction(): Action | null {
    const kind = this.#read(), cell = this.#numbers[this.#at++];
    return kind === null ? null : { kind: KINDS[kind], cell };
  }

  #writeList(list: readonly number[] | null): void {
    this.#write(list?.length);
    if (list === null) return;
    this.#numbers.set(list, this.#at);
    this.#at += list.length;
  }

  #readList(): number[] | null {
    const length = this.#read();
    if (length === null) return null;
    const list = FRACTIONS.slice(0, length), numbers = this.#numbers, first = this.#at;
    for (let at = 0; at < length; at++) list[at] = numbers[first + at];
    this.#at += length;
    return list;
  }

  #pass(value: object | null): void {
    const { bytes } = this.memory, sent = value && serialize(value);
    if (sent !== null) {
      if (sent.length > bytes.byteLength) bytes.grow(sent.length);
      new Uint8Array(bytes).set(sent);
    }
    this.#header[LENGTH] = sent?.length ?? 0;
    Atomics.store(this.#header, TURN, 1 - this.side);
    Atomics.notify(this.#header, TURN);
  }

  #receive<Value>(): Value | null {
    const length = this.#header[LENGTH];
    this.#at = 0;
    return length === 0 ? null : deserialize(new Uint8Array(this.memory.bytes, 0, length).slice());
  }
}

function boardOf({ rules, heard, played }: EarlierTurns): Board {
  const own = played.reduce(boardAfter, emptyBoard(rules.size));
  return heard.flatMap(({ barrier }) => barrier ?? []).reduce(withBarrier, own);
}

/** The earlier copy serves while it is true, since distances are remembered for each board. */
function copyOf({ size, barriers, exits }: Board, earlier: Board | undefined): Board {
  const isTrue = earlier !== undefined && sameCells(barriers, earlier.barriers) &&
    exits.every((cells, at) => sameCells(cells, earlier.exits[at]));
  return isTrue
    ? earlier
    : { size, barriers: barriers.slice(), exits: exits.map((cells) => cells.slice()) };
}

function sameCells(one: readonly Cell[], other: readonly Cell[]): boolean {
  if (one.length !== other.length) return false;
  for (let at = 0; at < one.length; at++) if (one[at] !== other[at]) return false;
  return true;
}
