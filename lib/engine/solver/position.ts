import type { Cell, Rules } from "../../chase/mod.ts";

/** Names a position, whatever the order in which its barriers were placed. */
export function positionKey(barriers: readonly Cell[], police: Cell, thief: Cell): string {
  return String.fromCharCode(police, thief, ...barriers.toSorted((a, b) => a - b));
}

/** Names the rules that decide what a position is worth. */
export function gameKey({ size, barrierQuota, maxSteps }: Rules): string {
  return `${size}x${size}-${barrierQuota}-barriers-${maxSteps}-steps`;
}

/** Names the start cells. */
export function startKey({ start }: Rules): string {
  return `from-${start.police}-against-${start.thief}`;
}
