/** What a player's live scent shows of its path, and how that compares with the path it revealed. */
import {
  advanceScent,
  type Cell,
  emptyFrame,
  type Frame,
  type Rules,
  sameScent,
  SCENT_MODELS,
  SCENT_TOLERANCE,
  type ScentModel,
} from "../../chase/mod.ts";

/** Honest teams have been seen sending their scent up to two steps late. */
export const USUAL_LAGS = [0, 1, 2];

/** One turn's frame. */
export interface ReadFrame {
  readonly step: number;
  readonly frame: Frame;
  /** The last frame before it, which is empty at the start. */
  readonly previous: Frame;
  /** The cells on which one deposit of a league model turns `previous` into `frame`. */
  readonly deposits: readonly Cell[];
  readonly model: ScentModel | null;
  /** It is `previous` again, as a late sender's may be. */
  readonly repeats: boolean;
}

/** The start cell, then the cell after each step. Null where it is unknown. */
export type Path = readonly (Cell | null)[];

/** `frames` has one entry for each turn, and null for one that carried none. */
export function readFrames(rules: Rules, frames: readonly (Frame | null)[]): ReadFrame[] {
  const read: ReadFrame[] = [];
  for (const [at, frame] of frames.entries()) {
    if (frame === null) continue;
    const previous = read.at(-1)?.frame ?? emptyFrame(rules.size);
    const peak = Math.max(...frame);
    const deposits: Cell[] = [];
    const model = SCENT_MODELS.find((model) => {
      for (let cell = 0; cell < frame.length; cell++) {
        // Under either model nothing smells stronger than the newest cell.
        if (frame[cell] < peak - SCENT_TOLERANCE) continue;
        if (sameScent(advanceScent(rules, model, previous, cell), frame)) deposits.push(cell);
      }
      return deposits.length > 0;
    }) ?? null;
    const repeats = sameScent(previous, frame);
    read.push({ step: at + 1, frame, previous, deposits, model, repeats });
  }
  return read;
}

/** The cell of each deposit from the first, for as long as every frame adds exactly one. */
export function depositedCells(frames: readonly ReadFrame[]): Cell[] {
  const end = frames.findIndex(({ step, deposits }, at) =>
    deposits.length !== 1 || step !== frames[0].step + at
  );
  return frames.slice(0, end < 0 ? undefined : end).map(({ deposits }) => deposits[0]);
}

/** The same path with rows and columns exchanged. */
export function mirrored(size: number, path: Path): Path {
  return path.map((cell) => cell === null ? null : cell % size * size + Math.floor(cell / size));
}

export type ScentFit =
  /** Every frame is a league model's. `lag` is null if it varies. */
  | {
    readonly kind: "exact";
    readonly model: ScentModel;
    readonly lag: number | null;
    readonly mirrored: boolean;
  }
  /** At `step` it follows a league model exactly, to a cell that no lag or axis order explains. */
  | { readonly kind: "forged"; readonly step: number; readonly cell: Cell }
  /** `misfits` has the steps of the frames that are no league model's. */
  | { readonly kind: "unknown model"; readonly misfits: readonly number[] };

/** Null if there is no frame to compare. The axis order is one for the whole sub-game. */
export function compareScent(
  rules: Rules,
  frames: readonly ReadFrame[],
  path: Path,
): ScentFit | null {
  if (frames.length === 0 || path.slice(1).every((cell) => cell === null)) return null;
  const orders = [path, mirrored(rules.size, path)];
  const misfits = frames.flatMap(({ step, model, repeats }) => model || repeats ? [] : step);
  const model = misfits.length === 0 ? frames[0].model : null;
  for (const order of model === null ? [] : orders) {
    const lag = USUAL_LAGS.find((lag) => frames.every((frame) => shows(frame, order, lag)));
    if (lag !== undefined) return { kind: "exact", model: model!, lag, mirrored: order !== path };
  }
  const forged = orders.map((order) => firstForged(frames, order));
  if (forged.every((frame) => frame !== undefined)) {
    const { step, deposits } = forged[1].step > forged[0].step ? forged[1] : forged[0];
    return { kind: "forged", step, cell: deposits[0] };
  }
  return model === null
    ? { kind: "unknown model", misfits }
    : { kind: "exact", model, lag: null, mirrored: forged[0] !== undefined };
}

function cellBefore(path: Path, step: number, lag: number): Cell | null {
  return path[Math.max(0, step - lag)] ?? null;
}

function shows({ step, deposits }: ReadFrame, path: Path, lag: number): boolean {
  const cell = cellBefore(path, step, lag);
  return cell === null || deposits.includes(cell);
}

/**
 * Late scent falls further behind only by skipping a deposit. While each frame adds one, the lag
 * cannot grow. A late sender may begin with a deposit or two on its start cell.
 */
function firstForged(frames: readonly ReadFrame[], path: Path): ReadFrame | undefined {
  let lag = Infinity, lastDeposit = 0;
  return frames.find((frame) => {
    if (frame.model === null) return false;
    if (frame.repeats || frame.step > lastDeposit + 1) lag = Infinity;
    lastDeposit = frame.step;
    lag = Math.min(lag, frame.step + 1);
    while (lag >= 0 && !shows(frame, path, lag)) lag--;
    return lag < 0;
  });
}

/** Of a deposit's strength. Wide enough for a peer that rounds to two decimals. */
const ROUNDING = 0.015;
/** Scent within this share of a league model's is that model with noise. */
const NOISE = 0.06;

/** The first step whose scent, of any model, no lag and no axis order squares with the path, or null. */
export function strayStep(rules: Rules, frames: readonly ReadFrame[], path: Path): number | null {
  let explained = 0;
  for (const order of [path, mirrored(rules.size, path)]) {
    explained = Math.max(explained, framesAlong(rules, frames, order));
    if (explained === frames.length) return null;
  }
  return frames[explained].step;
}

/**
 * How many frames from the first can have come from the path, in its own axis order. The player may
 * have laid a deposit on its start cell before its first move.
 */
export function framesAlong(rules: Rules, frames: readonly ReadFrame[], path: Path): number {
  let explained = 0;
  for (const startScented of [false, true]) {
    explained = Math.max(explained, framesOfModel(rules, frames, path, startScented));
    if (explained === frames.length) return explained;
  }
  const byRule = USUAL_LAGS.map((lag) =>
    longestPrefix(frames, (first) => followsOneRule(rules, first, path, lag))
  );
  return Math.max(explained, ...byRule);
}

/** Short ones are tried first, since a wrong lag or order soon shows. */
function longestPrefix<T>(items: readonly T[], passes: (first: readonly T[]) => boolean): number {
  let passed = 0, failed = items.length + 1;
  while (failed - passed > 1) {
    const tried = failed > items.length
      ? Math.min(4 * passed + 4, items.length)
      : (passed + failed) >> 1;
    if (passes(items.slice(0, tried))) passed = tried;
    else failed = tried;
  }
  return passed;
}

/** How many frames from the first are a league model's along the path, on time or a little late. */
function framesOfModel(
  rules: Rules,
  frames: readonly ReadFrame[],
  path: Path,
  startScented: boolean,
): number {
  const trails = SCENT_MODELS.map((model) => {
    let field = emptyFrame(rules.size);
    return path.map((cell, step) =>
      (step === 0 && !startScented) || cell === null
        ? field
        : field = advanceScent(rules, model, field, cell)
    );
  });
  const stray = frames.findIndex(({ step, frame, deposits }) =>
    !USUAL_LAGS.some((lag) =>
      deposits.includes(cellBefore(path, step, lag)!) ||
      trails.some((trail) => (step > lag || startScented) && isNear(frame, trail[step - lag]))
    )
  );
  return stray < 0 ? frames.length : stray;
}

/** Whether a frame is a field with noise, in tenths or without its weakest cells. */
function isNear(frame: Frame, field: Frame | undefined): boolean {
  if (field === undefined) return false;
  const weakestSent = Math.min(...field.filter((_, at) => frame[at] > 0));
  return field.every((value, at) => {
    const sent = frame[at], error = Math.abs(sent - value);
    return error <= NOISE * value + ROUNDING || sent === Math.round(10 * value) / 10 ||
      value < weakestSent;
  });
}

/** What became of one cell in one turn. */
interface Change {
  readonly before: number;
  readonly after: number;
  /** The smaller and the larger of its row and column distances from the player. */
  readonly near: number;
  readonly far: number;
}

/**
 * Whether one rule gives every frame. No model is assumed but this: what a cell becomes depends only
 * on what it held and on how far the player is, and is no less for holding more or being nearer. No
 * cell outside the agreed window gains.
 */
function followsOneRule(
  { size, scent: { window } }: Rules,
  frames: readonly ReadFrame[],
  path: Path,
  lag: number,
): boolean {
  const [{ frame: first }] = frames, background = Math.min(...first);
  // A faint scent gets a finer tolerance, or a whole decoy could hide inside it.
  const tolerance = ROUNDING * Math.min(1, Math.max(...first) - background);
  const floors: Change[] = [], ceilings: Change[] = [];
  // A cell that is sent as empty may be too weak or too far to send, and still hold what it had.
  const lastSent = new Float64Array(size * size);
  for (const { step, frame, previous } of frames) {
    const cell = cellBefore(path, step, lag);
    if (cell === null) break;
    // It may hold the start cell's deposit too, and the nearer of the two gave at least half.
    const twofold = frame === first && step <= lag + 1;
    for (let at = 0; at < frame.length; at++) {
      const after = frame[at], before = lastSent[at], [near, far] = offsetOf(size, at, cell);
      ceilings.push({ before: previous[at], after, near, far });
      const [near0, far0] = twofold ? offsetOf(size, at, path[0]!) : [near, far];
      const floor = {
        before,
        after: twofold ? (after + background) / 2 : after,
        near: Math.min(near, near0),
        far: Math.min(far, far0),
      };
      const gains = after > (frame === first ? background : before) + tolerance;
      if (gains && 2 * floor.far > window) return false;
      floors.push(floor);
      lastSent[at] = after || before;
    }
  }
  for (const changes of [floors, ceilings]) changes.sort((a, b) => a.before - b.before);

  // From the weakest cells up: the most that any as weak and as far has become.
  const reached = new Float64Array(size * size);
  let next = 0;
  return ceilings.every(({ before, after, near, far }) => {
    for (; floors[next]?.before <= before; next++) raise(size, reached, floors[next]);
    return after >= reached[near * size + far] - tolerance;
  });
}

function offsetOf(size: number, one: Cell, other: Cell): [near: number, far: number] {
  const down = Math.abs(Math.floor(one / size) - Math.floor(other / size));
  const across = Math.abs(one % size - other % size);
  return down < across ? [down, across] : [across, down];
}

function raise(size: number, reached: Float64Array, { after, near, far }: Change): void {
  if (reached[near * size + far] >= after) return;
  for (let row = 0; row <= near; row++) {
    for (let at = row * size + row; at <= row * size + far; at++) {
      reached[at] = Math.max(reached[at], after);
    }
  }
}
