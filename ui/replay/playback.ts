/**
 * A league sub-game or a duel's game, ready to show: plain data, in final words. The page, the
 * screen and the plain lines all show this. Every string is printable, and may be outside text.
 */
import { ALL_LAYERS, type Drawing, type Layers, type PieceKind } from "../drawing.ts";
import { draw, type ReplayPosition } from "../games.ts";
import type { Extent } from "./cursor.ts";

/** `quote` is a model's or an opponent's own words. */
export type Tone = "plain" | "muted" | "quote" | "good" | "warn" | "bad";

export interface Remark {
  readonly tone: Tone;
  readonly text: string;
  /** A short verdict on it, such as whether a hint was true. */
  readonly tag?: Remark;
}

/** A judgement of a move, such as "??". */
export interface Annotation extends Remark {
  readonly glyph: string;
}

export type Labelled = readonly [label: string, text: string];

/** One player's move and the position after it. Move 0 is the start of the game. */
export interface PlaybackMove {
  readonly position: ReplayPosition | null;
  /** The index in `sides` of the player who moved. */
  readonly side: number | null;
  /** The move's row in the list of moves. */
  readonly number: number;
  readonly notation: string;
  readonly headline: string;
  /** What a mind said and did on the way to the move. */
  readonly before: readonly Remark[];
  /** What was said with the move, or is to be said about it. */
  readonly remarks: readonly Remark[];
  readonly annotations: readonly Annotation[];
  readonly facts: readonly Labelled[];
  readonly evidence?: { readonly seal: Remark; readonly commit: string; readonly record: string };
  /** Its height on the graph, from 0 to 1. */
  readonly level: number | null;
}

export interface PlaybackSide {
  readonly piece: PieceKind | null;
  readonly name: string;
  readonly role: string;
  readonly won: boolean;
  /** Empty where the game gives none. */
  readonly points: string;
}

export interface Playback {
  readonly title: string;
  /** In the order of play. */
  readonly sides: readonly PlaybackSide[];
  readonly moves: readonly PlaybackMove[];
  /** Who won, and how. */
  readonly ending: Remark;
  /** The move that failed the audit. The game opens there, and playing stops there. */
  readonly offence: number | null;
  readonly graph: { readonly title: string; readonly top: string; readonly bottom: string } | null;
  /** What each layer is called, if this game has it. */
  readonly layers: Readonly<Partial<Record<keyof Layers, string>>>;
  /** The audit's findings, or the figures of a duel's run. */
  readonly report: { readonly title: string; readonly remarks: readonly Remark[] };
}

export function extentOf({ moves, offence }: Playback): Extent {
  const marks = moves.flatMap(({ annotations }, at) => annotations.length > 0 ? at : []);
  return { last: moves.length - 1, marks, offence };
}

/** The board after a move. The end of a game hides nothing. */
export function boardAfter(
  { moves }: Playback,
  at: number,
  chosen: Partial<Layers>,
): Drawing | null {
  const { position } = moves[at], layers = { ...ALL_LAYERS, ...chosen };
  return position &&
    draw(position, { ...layers, hidden: layers.hidden || at === moves.length - 1 });
}

export function remark(tone: Tone, text: string): Remark {
  return { tone, text };
}

/** A move with nothing in it, to build on. */
export const NO_MOVE: PlaybackMove = {
  position: null,
  side: null,
  number: 0,
  notation: "",
  headline: "",
  before: [],
  remarks: [],
  annotations: [],
  facts: [],
  level: null,
};
