import { MAX_BOARD_SIZE } from "../../chase/mod.ts";
import { seededRandom } from "../../random.ts";

const CELLS = MAX_BOARD_SIZE ** 2;

const random = seededRandom(1);
const randomWords = (): Int32Array => Int32Array.from({ length: CELLS }, () => random() * 2 ** 32);

/** Zobrist keys by cell. A position's `slot` hash picks its entry, and its `check` confirms it. */
export const KEYS = {
  barrierSlot: randomWords(),
  barrierCheck: randomWords(),
  policeSlot: randomWords(),
  thiefSlot: randomWords(),
};

/** An entry is four words: these are their offsets. */
export const OWNER = 0, CHECK = 1, SCORE = 2, DETAIL = 3;

const MIN_ENTRIES = 2 ** 12, MAX_ENTRIES = 2 ** 19;

let shared = new Int32Array(0);
let owners = 0;

/**
 * Room for one search's results. All searches share the memory, so that none pays to clear it, but
 * each trusts only entries that carry its own number: no search can sway a later one.
 */
export function borrowTable(
  positions: number,
): { entries: Int32Array; mask: number; owner: number } {
  const wanted = 2 ** Math.ceil(Math.log2(positions));
  const count = Math.min(MAX_ENTRIES, Math.max(MIN_ENTRIES, wanted));
  if (shared.length < 4 * count) shared = new Int32Array(4 * count);
  owners = (owners + 1) | 0;
  return { entries: shared, mask: count - 1, owner: owners };
}
