/** A duel on the terminal: the games of one seed side by side, stepping together. */
import { Box, useWindowSize } from "ink";
import type { ReactNode } from "react";
import type { Round } from "../../../lib/table/duel/store.ts";
import { SmallBoard } from "../../board.tsx";
import type { Drawing } from "../../drawing.ts";
import { smallBoard } from "../../squares.ts";
import { showScreen } from "../../terminal.tsx";
import {
  KeyBar,
  type KeyBinding,
  Line,
  Muted,
  Panel,
  type Size,
  TitleBar,
} from "../../widgets.tsx";
import {
  type Cursor,
  drawingAt,
  extentOf,
  newCursor,
  type Playback,
  type Playlist,
  type Remark,
} from "../playback.ts";
import { playerKeys, Timeline, TONES, usePlayer } from "../player.tsx";
import { duelPlayback, gamesIn, logOf, roleOf, roundTitle, runResult } from "./playback.ts";
import wrapAnsi from "wrap-ansi";

const COLUMN_WIDTH = 38;
const SMALLEST: Size = { width: 20, height: 8 };
/** A panel's frame, and in height also its result and its timeline. */
const CHROME: Size = { width: 4, height: 4 };
const LEAST_LOG_LINES = 3;
const SCROLL_LINES = 3;

interface Scroll {
  /** The leftmost game, when they do not all fit. */
  readonly first: number;
  /** How far the logs are scrolled back from their newest line, and at which move of which round. */
  readonly back: { readonly lines: number; readonly place: string };
}

interface Game {
  readonly playback: Playback;
  readonly result: Remark;
}

/** One game at one move, cut to fit its panel. */
interface Column extends Game, Size {
  readonly at: number;
  readonly drawing: Drawing | null;
  readonly boardHeight: number;
  readonly logHeight: number;
  readonly log: readonly Remark[];
}

const prepared = new WeakMap<Round, Game[]>();
const wrapped = new WeakMap<Remark, { width: number; lines: Remark[] }>();

export function showDuel(rounds: readonly Round[]): Promise<void> {
  return showScreen(<Viewer rounds={rounds} />).closed;
}

function Viewer({ rounds }: { readonly rounds: readonly Round[] }): ReactNode {
  const { columns: across, rows } = useWindowSize();
  const width = Math.max(SMALLEST.width, across), height = Math.max(SMALLEST.height, rows);
  const gamesOf = (round: number): Game[] => prepared.getOrInsertComputed(rounds[round], prepare);
  const playlist: Playlist = {
    length: rounds.length,
    extentOf(round) {
      const extents = gamesOf(round).map(({ playback }) => extentOf(playback));
      const marks = extents.flatMap(({ marks }) => marks).sort((a, b) => a - b);
      return { last: Math.max(...extents.map(({ last }) => last)), marks, offence: null };
    },
  };
  // From the state alone, since keys typed ahead may reach one that has not been drawn yet.
  const viewOf = (state: Cursor & Scroll) => {
    const games = gamesOf(state.game), place = `${state.game} ${state.at}`;
    const abreast = Math.min(games.length, Math.max(1, Math.floor(width / COLUMN_WIDTH)));
    const first = Math.min(state.first, games.length - abreast);
    const size = { width: Math.floor(width / abreast), height: height - 2 };
    const columns = games.slice(first, first + abreast).map((game) => columnOf(game, state, size));
    const furthest = Math.max(0, ...columns.map(({ log, logHeight }) => log.length - logHeight));
    const back = state.back.place === place ? state.back.lines : 0;
    return { games, first, columns, furthest, place, back };
  };
  const cursor = usePlayer<Scroll>(
    playlist,
    () => ({ ...newCursor(playlist, 0, false), first: 0, back: { lines: 0, place: "" } }),
    (state, key) => {
      const by = ["up", "k"].includes(key) ? 1 : ["down", "j"].includes(key) ? -1 : 0;
      if (by === 0 && key !== "tab") return null;
      const { games, first, columns, furthest, place, back } = viewOf(state);
      if (by === 0) {
        return { ...state, first: first + columns.length < games.length ? first + 1 : 0 };
      }
      const lines = Math.max(0, Math.min(furthest, back + by * SCROLL_LINES));
      return { ...state, playing: false, back: { lines, place } };
    },
  );

  const { games, first, columns, furthest, back } = viewOf(cursor);
  const place = [
    rounds.length > 1 && `game ${cursor.game + 1}/${rounds.length}`,
    columns.length < games.length && `minds ${first + 1}-${first + columns.length}/${games.length}`,
    `step ${cursor.at}/${playlist.extentOf(cursor.game).last} `,
  ];
  const keys: (KeyBinding | false)[] = [
    ...playerKeys(cursor, playlist, "game"),
    games[0].playback.layers.hidden !== undefined && ["v", cursor.revealed ? "hide" : "reveal"],
    columns.length < games.length && ["tab", "minds"],
    ["q", "quit"],
    furthest > 0 && ["↑↓", "scroll"],
  ];
  return (
    <Box flexDirection="column" width={width} height={height} overflowY="hidden">
      <TitleBar end={<Muted>{place.filter(Boolean).join(" · ")}</Muted>}>
        {` ${roundTitle(rounds[cursor.game])}`}
      </TitleBar>
      <Box flexShrink={0}>
        {columns.map((column, index) => <GamePanel key={index} column={column} back={back} />)}
      </Box>
      <KeyBar keys={keys.filter((key) => key !== false)} />
    </Box>
  );
}

function prepare(round: Round): Game[] {
  return gamesIn(round).map((runs) => {
    const result = runResult(runs[0]), role = roleOf(runs[0]);
    const text = role === null ? result.text : `As ${role}: ${result.text}`;
    return { playback: duelPlayback(runs), result: { ...result, text } };
  });
}

function columnOf(game: Game, cursor: Cursor, size: Size): Column {
  const { playback } = game, at = Math.min(cursor.at, playback.moves.length - 1);
  const drawing = drawingAt(playback, at, { hidden: cursor.revealed });
  const room = size.height - CHROME.height;
  const drawn = drawing ? smallBoard(drawing).length : 0;
  const boardHeight = Math.max(0, Math.min(drawn, room - LEAST_LOG_LINES));
  const log = logOf(playback, at).flatMap((entry) => linesOf(entry, size.width - CHROME.width));
  return { ...game, ...size, at, drawing, boardHeight, logHeight: room - boardHeight, log };
}

function linesOf(entry: Remark, width: number): Remark[] {
  if (wrapped.get(entry)?.width !== width) {
    // The bar marks a model's own words, which could otherwise pass for ours.
    const margin = entry.tone === "quote" ? "▏" : /^ */.exec(entry.text)![0];
    const lines = wrapAnsi(entry.text.trim(), width - margin.length, { hard: true }).split("\n");
    wrapped.set(entry, { width, lines: lines.map((line) => ({ ...entry, text: margin + line })) });
  }
  return wrapped.get(entry)!.lines;
}

function GamePanel({ column, back }: { column: Column; back: number }): ReactNode {
  const { playback, result, at, drawing, width, height, boardHeight, logHeight, log } = column;
  const top = Math.max(0, log.length - logHeight - back);
  const line = ({ tone, text }: Remark, key?: number): ReactNode => (
    <Line key={key} {...TONES[tone]}>{text}</Line>
  );
  return (
    <Panel title={playback.title.replace(/[^ -~]/g, "?")} width={width} height={height}>
      {line(result)}
      <Box flexDirection="column" height={boardHeight} flexShrink={0} overflowY="hidden">
        {drawing && <SmallBoard drawing={drawing} />}
      </Box>
      <Timeline playback={playback} at={at} width={width - CHROME.width} />
      {log.slice(top, top + logHeight).map(line)}
    </Panel>
  );
}
