/**
 * What a game says of its own look. The page turns it into SVG, and the terminal into characters.
 */
import type { Role } from "../lib/chase/mod.ts";

export type PieceKind = Role | "cross" | "nought" | "black" | "white";

/** Cells are numbered in reading order. */
export interface Drawing {
  /** A label for each row and each column, which may be empty. */
  readonly rows: readonly string[];
  readonly columns: readonly string[];
  /** The side of the blocks that cells are grouped in, if they are. */
  readonly block?: number;
  /** Its tiles touch, in two shades. */
  readonly chequered?: boolean;
  readonly tiles: readonly Tile[];
  readonly pieces: readonly Piece[];
  readonly trails?: readonly { readonly role: Role; readonly cells: readonly number[] }[];
  /** The cells of the line that won. */
  readonly line?: readonly number[];
  readonly signs?: readonly Sign[];
  /** Where the last move was made, for its annotation. */
  readonly focus?: number;
  /** What stands to the right of each row. */
  readonly pegs?: readonly Pegs[];
  readonly caption?: string;
  /** In place of all the above, for a game that has no drawing: its board as the mind read it. */
  readonly text?: readonly string[];
}

export interface Tile {
  /** `open`: the next move may go here. `last`: the move just made. */
  readonly ground?: "barrier" | "open" | "last";
  readonly letter?: string;
  /** Both from 0 to 1. `chance` is that of an unseen player being here. */
  readonly scent?: number;
  readonly chance?: number;
}

export interface Piece {
  readonly kind: PieceKind;
  readonly cell: number;
  /** It covers the whole block around its cell. */
  readonly large?: boolean;
  /** The player could not see it. */
  readonly hidden?: boolean;
  readonly caption?: string;
}

/** A move that is on offer, or is the best. */
export interface Sign {
  readonly cell: number;
  /** One character. */
  readonly sign: string;
  readonly best: boolean;
  /** For a step, where it starts. */
  readonly from?: number;
}

/** A lock's answer: glyphs in the right place and in the wrong one, or else a word. */
export interface Pegs {
  readonly aligned: number;
  readonly displaced: number;
  readonly word?: string;
}

/** What the reader has chosen to see. */
export interface Layers {
  readonly hidden: boolean;
  readonly scent: boolean;
  readonly belief: boolean;
}

export const ALL_LAYERS: Layers = { hidden: true, scent: true, belief: true };

export function listOf<Item>(length: number, item: (index: number) => Item): Item[] {
  return Array.from({ length }, (_, index) => item(index));
}
