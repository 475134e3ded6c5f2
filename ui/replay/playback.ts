/**
 * A league sub-game or a duel's game, ready to show, and the cursor that moves through it. It is
 * plain data in final words, for the page, the screen and the plain lines alike. Every string is
 * printable, and may be outside text.
 */
import {
  ALL_LAYERS,
  draw,
  type Drawing,
  type Layers,
  type PieceKind,
  type ReplayPosition,
} from "../drawing.ts";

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
  readonly facts: readonly (readonly [label: string, text: string])[];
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
export function drawingAt(
  { moves }: Playback,
  at: number,
  chosen: Partial<Layers>,
): Drawing | null {
  if (moves[at].position === null) return null;
  const layers = { ...ALL_LAYERS, ...chosen, ...at === moves.length - 1 && { hidden: true } };
  return draw(moves.slice(0, at + 1).map(({ position }) => position!), layers);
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

/** The one player: where it is in a list of playbacks. The page and the screens share it. */
export interface Cursor {
  readonly game: number;
  readonly at: number;
  readonly playing: boolean;
  /** The time that a move stays up while playing. */
  readonly paceMs: number;
  /** Whether pieces that the player could not see are shown. */
  readonly revealed: boolean;
}

/** What the cursor must know of a game. */
interface Extent {
  readonly last: number;
  readonly marks: readonly number[];
  /** The game opens here, and playing stops here. */
  readonly offence: number | null;
}

export interface Playlist {
  readonly length: number;
  extentOf(game: number): Extent;
}

const PACE_MS = { fastest: 50, usual: 400, slowest: 3200 };
/** How many moves on each group of keys goes. */
const JUMPS: readonly (readonly [moves: number, ...keys: string[]])[] = [
  [1, "right", "l"],
  [-1, "left", "h"],
  [2, "down", "j"],
  [-2, "up", "k"],
  [10, "pagedown", "shift+right"],
  [-10, "pageup", "shift+left"],
  [Infinity, "end", "G"],
  [-Infinity, "home", "g"],
];

export function newCursor(playlist: Playlist, game: number, revealed: boolean): Cursor {
  return openGame({ game, at: 0, playing: false, paceMs: PACE_MS.usual, revealed }, playlist, game);
}

export function openGame(cursor: Cursor, playlist: Playlist, index: number): Cursor {
  const game = (index + playlist.length) % playlist.length;
  return { ...cursor, game, at: playlist.extentOf(game).offence ?? 0, playing: false };
}

export function seek(cursor: Cursor, playlist: Playlist, at: number = cursor.at): Cursor {
  const { last } = playlist.extentOf(cursor.game);
  return { ...cursor, at: Math.max(0, Math.min(last, at)), playing: false };
}

/** One move on while playing. */
export function advance(cursor: Cursor, playlist: Playlist): Cursor {
  const { last, offence } = playlist.extentOf(cursor.game), at = Math.min(cursor.at + 1, last);
  return { ...cursor, at, playing: at < last && at !== offence };
}

/** `key` is named as `useKeys` names it. A key with no meaning gives the same cursor back. */
export function press(cursor: Cursor, playlist: Playlist, key: string): Cursor {
  const { last, marks } = playlist.extentOf(cursor.game), { at, playing, paceMs } = cursor;
  const to = (move: number | undefined): Cursor => seek(cursor, playlist, move);
  const jump = JUMPS.find((keys) => keys.includes(key));
  if (jump !== undefined) return to(at + jump[0]);
  if (/^\d$/.test(key)) return to(Math.round(last * Number(key) / 9));
  switch (key) {
    case "space":
      return { ...to(at === last ? 0 : at), playing: !playing && last > 0 };
    case "+":
    case "=":
      return { ...cursor, paceMs: Math.max(PACE_MS.fastest, paceMs / 2) };
    case "-":
      return { ...cursor, paceMs: Math.min(PACE_MS.slowest, paceMs * 2) };
    case "]":
    case "tab":
      return openGame(cursor, playlist, cursor.game + 1);
    case "[":
    case "shift+tab":
      return openGame(cursor, playlist, cursor.game - 1);
    case "n":
      return to(marks.find((mark) => mark > at) ?? marks[0]);
    case "N":
      return to(marks.findLast((mark) => mark < at) ?? marks.at(-1));
    case "v":
      return { ...cursor, revealed: !cursor.revealed };
    default:
      return cursor;
  }
}
