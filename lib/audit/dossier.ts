import { type Frame, rival, type Role } from "../chase/mod.ts";
import type { Terms } from "../protocol/terms.ts";
import { frameOf, type Turn } from "../protocol/wire.ts";
import type { Evidence } from "./evidence.ts";

/** A live turn as the audit and our logs keep it. A frame takes half the time of a grid to read. */
export type KeptTurn = Omit<Turn, "smell_grid"> & { readonly scent: Frame | null };

export function kept(terms: Terms, turns: readonly Turn[]): KeptTurn[] {
  return turns.map(({ smell_grid, ...turn }) => ({
    ...turn,
    scent: frameOf(terms.board_size, smell_grid),
  }));
}

/** What is known of one player. */
export interface Side {
  /** What it revealed, in any shape; null if there is no reveal. */
  readonly records: readonly unknown[] | null;
  /** The turns that it sent in play; null if nobody kept them. */
  readonly turns: readonly KeptTurn[] | null;
  /** The result that it claims. */
  readonly claim: string | null;
  /** Its records number both players' turns with one counter: thief 1, police 2, thief 3. */
  readonly sharedCounter?: boolean;
  /** How many turns, and how many records in all, a summary says that it has. */
  readonly declared?: { readonly turns: number | null; readonly records: number | null };
}

/** A sub-game as it comes before the audit: from live play, from any team's log, or from two. */
export interface Dossier {
  readonly terms: Terms;
  readonly number: number | null;
  /** Whose account this is. Its side's `claim` is the recorded result. */
  readonly holder: Role;
  readonly gameUid: string | null;
  readonly greetingNonces: Readonly<Record<Role, string | null>> | null;
  readonly sides: Readonly<Record<Role, Side>>;
}

export function byRole<T>(role: Role, own: T, other: T): Record<Role, T> {
  return role === "police" ? { police: own, thief: other } : { police: other, thief: own };
}

export function dossierOf(evidence: Evidence): Dossier {
  const { terms, number, role, gameUid, greetingNonces, reveal } = evidence;
  const sides = byRole<Side>(
    role,
    { records: evidence.records, turns: kept(terms, evidence.sent), claim: evidence.result },
    {
      records: reveal?.records ?? null,
      turns: kept(terms, evidence.received),
      claim: reveal?.result_claim ?? null,
    },
  );
  return { terms, number, holder: role, gameUid, greetingNonces, sides };
}

/** `ours` with the other team's log of the same sub-game: each one's records, as the other saw play. */
export function joined(ours: Dossier, theirs: Dossier): Dossier {
  const side = (own: Dossier, witness: Dossier): Side => {
    const told = own.sides[own.holder], seen = witness.sides[own.holder].turns;
    const turns = seen ? [...seen, ...told.turns?.slice(seen.length) ?? []] : told.turns;
    return { ...told, turns };
  };
  const other = side(theirs, ours), seen = ours.sides[rival(ours.holder)].turns;
  // A turn that never reached us was not played as far as our result goes.
  const sides = byRole(ours.holder, side(ours, theirs), { ...other, turns: seen ?? other.turns });
  return { ...ours, sides };
}
