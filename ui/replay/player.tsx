/** The player in a terminal, which the league's screen and the duel's share. */
import { Text, useApp } from "ink";
import { type ReactNode, useEffect, useState } from "react";
import { listOf } from "../drawing.ts";
import { useKeys } from "../terminal.tsx";
import { ACCENT, BAD, BORDER, GOOD, MUTED, WARN } from "../theme.ts";
import { type KeyBinding, Line } from "../widgets.tsx";
import {
  advance,
  type Cursor,
  type Playback,
  type Playlist,
  press,
  type Remark,
  type Tone,
} from "./playback.ts";

export const TONES: Readonly<Record<Tone, { color?: string; italic?: boolean }>> = {
  plain: {},
  quote: { italic: true },
  muted: { color: MUTED },
  good: { color: GOOD },
  warn: { color: WARN },
  bad: { color: BAD },
};

/**
 * A cursor that follows the keys, and the clock while playing. `Own` is what a screen keeps beside
 * it, and `pressOwn` has the first say on each key: null leaves the key to the player.
 */
export function usePlayer<Own>(
  playlist: Playlist,
  start: () => Cursor & Own,
  pressOwn: (state: Cursor & Own, key: string) => Cursor & Own | null,
): Cursor & Own {
  const { exit } = useApp();
  const [state, setState] = useState(start);
  useKeys((key) =>
    key === "q"
      ? exit()
      : setState((now) => pressOwn(now, key) ?? { ...now, ...press(now, playlist, key) })
  );
  useEffect(() => {
    if (!state.playing) return;
    const timer = setTimeout(
      () => setState((now) => ({ ...now, ...advance(now, playlist) })),
      state.paceMs,
    );
    return () => clearTimeout(timer);
  }, [state]);
  return state;
}

/** `gameName` is what `[` and `]` move between. */
export function playerKeys(
  { game, playing }: Cursor,
  playlist: Playlist,
  gameName: string,
): KeyBinding[] {
  return [
    ["←→", "step"],
    ["space", playing ? "stop" : "play"],
    ["n", playlist.extentOf(game).marks.length > 0 ? "next mark" : "no marks"],
    ...playlist.length > 1 ? [["[ ]", gameName] as const] : [],
  ];
}

export function Toned({ remark }: { readonly remark: Remark }): ReactNode {
  return <Text {...TONES[remark.tone]}>{remark.text}</Text>;
}

export function Timeline(
  { playback: { moves }, at, width }: { playback: Playback; at: number; width: number },
): ReactNode {
  const columnOf = (move: number): number =>
    Math.round(move * (width - 1) / Math.max(1, moves.length - 1));
  const track = listOf(width, (column) => column < columnOf(at) ? ["━", ACCENT] : ["─", BORDER]);
  moves.forEach(({ annotations: [first] }, move) => {
    if (first) track[columnOf(move)] = [first.glyph[0], TONES[first.tone].color!];
  });
  track[columnOf(at)] = ["●", ACCENT];
  return (
    <Line>
      {track.map(([sign, colour], column) => <Text key={column} color={colour}>{sign}</Text>)}
    </Line>
  );
}
