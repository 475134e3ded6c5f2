/**
 * The barriers that the police allows itself. The thief is never restricted, so a capture found
 * within a family is a proof, and finding none proves nothing.
 */
export interface Family {
  /** The column that the police may wall off, or null for none. */
  readonly wall: number | null;
  /** How many barriers it may place off the wall. */
  readonly spare: number;
  /** It places those only once the wall lacks at most this many cells. */
  readonly gaps: number;
  /** After the first, it places them within this many steps of an earlier one; null for anywhere. */
  readonly reach: number | null;
}

export function middleOf(size: number): number {
  return Math.floor(size / 2);
}

/** The middle column, then up to `spare` barriers on the thief's side. */
export function wallFamily(size: number, spare: number, changes: Partial<Family> = {}): Family {
  return { wall: middleOf(size), spare, gaps: 0, reach: null, ...changes };
}

/** Up to `spare` barriers anywhere. */
export function freeFamily(spare: number): Family {
  return { wall: null, spare, gaps: 0, reach: null };
}

/** A wall and its endgame fit in this many police moves, on boards small enough to solve live. */
export function longestWallProof(size: number): number {
  return 5 * size;
}
