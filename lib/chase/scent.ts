import type { Cell } from "./board.ts";

export const SCENT_MODELS = ["subtractive", "multiplicative"] as const;
export type ScentModel = typeof SCENT_MODELS[number];

export interface ScentRules {
  readonly emit: number;
  readonly decay: number;
  /** The side of the square that a deposit covers. */
  readonly window: number;
}

/** A player's whole scent field: one value for each cell, zero where there is none. */
export type Frame = readonly number[];

// By absolute row and column offset. The league pins these values rather than a formula.
const BOOK_KERNEL = [[0.9, 0.62, 0.2], [0.62, 0.42, 0.14], [0.2, 0.14, 0.04]];

export function emptyFrame(size: number): Frame {
  return new Array<number>(size * size).fill(0);
}

/** The frame that a player sends after a turn that ends on `cell`. */
export function advanceScent(
  rules: { readonly size: number; readonly scent: ScentRules },
  model: ScentModel,
  previous: Frame,
  cell: Cell,
): Frame {
  const { emit, decay } = rules.scent;
  const deposit = depositAt(rules, model, cell);
  const next = deposit.slice();
  for (let at = 0; at < next.length; at++) {
    next[at] = model === "subtractive"
      ? thousandths(Math.max(0, Math.max(previous[at], deposit[at]) - decay))
      : Math.min(emit, (1 - decay) * previous[at] + deposit[at]);
  }
  return next;
}

/** What one turn on `cell` adds, before any decay. */
export function depositAt(
  { size, scent }: { readonly size: number; readonly scent: ScentRules },
  model: ScentModel,
  cell: Cell,
): Frame {
  const reach = Math.floor(scent.window / 2);
  const deposit = emptyFrame(size).slice();
  const row = Math.floor(cell / size), col = cell % size;
  for (let r = Math.max(0, row - reach); r <= Math.min(size - 1, row + reach); r++) {
    for (let c = Math.max(0, col - reach); c <= Math.min(size - 1, col + reach); c++) {
      const down = Math.abs(r - row), across = Math.abs(c - col);
      deposit[r * size + c] = model === "subtractive"
        ? thousandths(scent.emit - Math.max(down, across) * scent.emit / (reach + 1))
        : BOOK_KERNEL[down]?.[across] ?? 0;
    }
  }
  return deposit;
}

function thousandths(value: number): number {
  return Math.round(value * 1000) / 1000;
}
