import { Box, Text } from "ink";
import { type ReactNode, useEffect, useReducer, useState } from "react";
import { ROLES } from "../../../lib/chase/mod.ts";
import { Engine } from "../../../lib/engine/solver/mod.ts";
import { analyse, type MoveAnalysis } from "../../../lib/league/replay/analysis.ts";
import {
  type ListedSubGame,
  openingOf,
  type SeriesReplay,
} from "../../../lib/league/replay/series.ts";
import { count } from "../../../lib/platform/text.ts";
import { BoardPanel, Frame, Legend } from "../../board.tsx";
import { listOf } from "../../drawing.ts";
import { COLOUR } from "../../environment.ts";
import { showScreen } from "../../terminal.tsx";
import type { Alert } from "../../web/page.ts";
import { BAD, ROLE_COLOUR } from "../../theme.ts";
import {
  Fact,
  KeyBar,
  type KeyBinding,
  KeyList,
  Line,
  linesFor,
  Muted,
  Panel,
  type Size,
  Split,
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
  remark,
} from "../playback.ts";
import { playerKeys, Timeline, Toned, TONES, usePlayer } from "../player.tsx";
import { badgeOf, resultOf, SIDES, subGamePlayback, teamOf } from "./playback.ts";
import { seriesHeading } from "./series.ts";

type Overlay = { readonly overlay: "help" | "evidence" | null };

/** How long the solver runs before keys and frames get their turn. */
const SLICE_MS = 40;
/** How often a long analysis shows what it has so far. */
const REDRAW_MS = 400;

/** A sub-game whose analysis goes on between frames. */
class AnalysedGame {
  readonly #analysis: MoveAnalysis[] = [];
  #rest: Iterator<MoveAnalysis> | null;
  #playback: Playback | null = null;

  constructor(readonly series: SeriesReplay, readonly subGame: ListedSubGame, engine: Engine) {
    this.#rest = analyse(subGame.replay!, engine);
  }

  get done(): boolean {
    return this.#rest === null;
  }

  get playback(): Playback {
    return this.#playback ??= subGamePlayback(this.subGame, this.#analysis, !this.done);
  }

  work(): void {
    for (const start = performance.now(); this.#rest && performance.now() - start < SLICE_MS;) {
      const next = this.#rest.next();
      if (next.done) this.#rest = null;
      else this.#analysis.push(next.value);
    }
    this.#playback = null;
  }
}

/** Shows series on the terminal until the user leaves. */
export function showSeries(all: readonly SeriesReplay[]): Promise<void> {
  return showScreen(<Viewer all={all} />).closed;
}

function Viewer({ all }: { readonly all: readonly SeriesReplay[] }): ReactNode {
  const [games] = useState(() => {
    const engine = new Engine();
    return all.flatMap((series) =>
      series.subGames.flatMap((subGame) =>
        subGame.replay ? new AnalysedGame(series, subGame, engine) : []
      )
    );
  });
  const playlist: Playlist = {
    length: games.length,
    extentOf: (game) => extentOf(games[game].playback),
  };
  const opening = openingOf(games.map(({ subGame }) => subGame));
  const start = (): Cursor & Overlay => ({ ...newCursor(playlist, opening, true), overlay: null });
  const cursor = usePlayer(playlist, start, pressOverlay);
  const game = games[cursor.game], { playback, subGame, series } = game, replay = subGame.replay!;
  useAnalysis(game);

  const { headline, badge, alerts } = seriesHeading(series);
  // A sub-game's own fault is told with the move that failed.
  const others = alerts.filter(({ game }) => series.subGames[game ?? -1] !== subGame);
  const notes = [{ tone: badge.tone, title: `${headline}.`, text: "" }, ...others];
  const shown = { playback, at: cursor.at, notes };
  const overlay = cursor.overlay === "help"
    ? { title: "Help", body: <Help /> }
    : cursor.overlay && { title: "Evidence", body: <Evidence {...shown} /> };
  const place = games.length > 1 ? ` (${cursor.game + 1}/${games.length})` : "";
  const name = subGame.number === null ? "Log" : playback.title;
  const title = cursor.revealed ? name + place : `What the ${replay.holder} knew`;
  const drawing = drawingAt(playback, cursor.at, { hidden: cursor.revealed })!;
  return (
    <Frame
      boardSize={replay.rules.size}
      header={<Header subGame={subGame} seriesBadge={badge} />}
      footer={<KeyBar keys={keysNow(cursor, playlist)} />}
      overlay={overlay}
    >
      {(layout) => {
        const { side: { width, height }, strip } = layout, room = height - STEP_HEIGHT;
        const hints = strip === null ? Math.max(7, Math.floor(room / 2)) : 0;
        return {
          board: <BoardPanel drawing={drawing} layout={layout} title={title} />,
          side: (
            <>
              <StepPanel {...shown} steps={replay.rules.maxSteps} width={width} />
              <MovesPanel {...shown} width={width} height={room - hints} />
              {strip === null && <HintsPanel {...shown} width={width} height={hints} />}
            </>
          ),
          strip: strip !== null && <HintsPanel {...shown} {...strip} />,
        };
      }}
    </Frame>
  );
}

function useAnalysis(game: AnalysedGame): void {
  const [, redraw] = useReducer((frames: number) => frames + 1, 0);
  useEffect(() => {
    let drawnAt = performance.now(), timer = game.done ? undefined : setTimeout(work);
    function work(): void {
      game.work();
      if (!game.done) timer = setTimeout(work);
      if (!game.done && performance.now() - drawnAt < REDRAW_MS) return;
      drawnAt = performance.now();
      redraw();
    }
    return () => clearTimeout(timer);
  }, [game]);
}

function pressOverlay(state: Cursor & Overlay, key: string): Cursor & Overlay | null {
  if (state.overlay === "help" || key === "escape") return { ...state, overlay: null };
  if (key === "e") return { ...state, overlay: state.overlay === null ? "evidence" : null };
  return key === "?" ? { ...state, playing: false, overlay: "help" } : null;
}

function Header(
  { subGame, seriesBadge }: { subGame: ListedSubGame; seriesBadge: Remark },
): ReactNode {
  const badge = badgeOf(subGame.replay),
    series = { ...seriesBadge, text: `  series ${seriesBadge.text}` };
  const end = (
    <>
      {`${resultOf(subGame)}  `}
      <Text bold>
        <Toned remark={badge} />
        {seriesBadge.text !== badge.text && <Toned remark={series} />}
        {" "}
      </Text>
    </>
  );
  return (
    <TitleBar end={end}>
      {ROLES.map((role) => (
        <Text key={role}>
          <Text color={ROLE_COLOUR[role]} bold>{` ${role[0].toUpperCase()} `}</Text>
          {teamOf(subGame, role)}
          {role === "police" && <Muted>{` vs`}</Muted>}
        </Text>
      ))}
    </TitleBar>
  );
}

function keysNow(cursor: Cursor & Overlay, playlist: Playlist): KeyBinding[] {
  if (cursor.overlay === "help") return [["any key", "back"]];
  if (cursor.overlay === "evidence") return [["←→", "step"], ["e", "back"], ["q", "quit"]];
  const own: KeyBinding[] = [["e", "evidence"], ["?", "help"], ["q", "quit"]];
  return [...playerKeys(cursor, playlist, "sub-game"), ...own];
}

/** One move of one sub-game. `notes` are the score of its series, and what failed or is missing. */
interface Shown {
  readonly playback: Playback;
  readonly at: number;
  readonly notes: readonly Alert[];
}

const STEP_HEIGHT = 7;
const MOVE_WIDTH = 15;

function StepPanel(
  { playback, at, steps, width }: Shown & { steps: number; width: number },
): ReactNode {
  const { number, side, headline, evidence, facts } = playback.moves[at];
  const title = at === 0 ? "Start" : `Step ${number} of ${steps}`;
  const colour = at === playback.offence ? BAD : undefined;
  return (
    <Panel title={title} width={width} height={STEP_HEIGHT} colour={colour}>
      <Line color={ROLE_COLOUR[SIDES[side ?? 0]]} bold>{headline}</Line>
      <Fact label="Commit">
        {evidence ? `${evidence.commit.slice(0, width - 27)} ` : <Muted>·</Muted>}
        {evidence && <Toned remark={evidence.seal} />}
      </Fact>
      {facts.map(([label, text]) => <Fact key={label} label={label}>{text}</Fact>)}
    </Panel>
  );
}

/** The steps in two columns, the thief's first, scrolled to keep the present one in the middle. */
function MovesPanel({ playback: { moves }, at, width, height }: Shown & Size): ReactNode {
  const steps = moves.at(-1)!.number, lines = Math.min(steps, height - 2);
  const first = Math.max(1, Math.min(steps - lines + 1, moves[at].number - Math.floor(lines / 2)));
  const entry = (step: number, side: number): ReactNode => {
    const move = moves.find((move) => move.number === step && move.side === side);
    const [annotation] = move?.annotations ?? [], present = move === moves[at];
    const pointer = present && !COLOUR ? ">" : " ";
    const text = `${pointer}${move?.notation ?? ""} ${annotation?.glyph ?? ""}`.padEnd(MOVE_WIDTH);
    return <Text {...TONES[annotation?.tone ?? "plain"]} inverse={present}>{text}</Text>;
  };
  return (
    <Panel title="Moves: thief, police" width={width} height={height}>
      {listOf(lines, (line) => (
        <Line key={line}>
          <Muted>{`${first + line}`.padStart(`${steps}`.length)}</Muted>
          {entry(first + line, 0)}
          {entry(first + line, 1)}
        </Line>
      ))}
    </Panel>
  );
}

/** The timeline, the hints up to the present turn, and what is to be said about that turn. */
function HintsPanel({ playback, at, notes, width, height }: Shown & Size): ReactNode {
  const { moves, ending } = playback, digits = `${moves.at(-1)!.number}`.length;
  const all = [
    ...moves[at].annotations.map(({ glyph, tone, text }) => ({ tone, text: `${glyph} ${text}` })),
    ...at > 0 && at === moves.length - 1 ? [ending] : [],
    ...at === 0 || at === playback.offence
      ? notes.map(({ tone, title }) => remark(tone, title))
      : [],
  ];
  const comments = fitted(all, width - 4, height - 3);
  const commentLines = comments.reduce((lines, { text }) => lines + linesFor(text, width - 4), 0);
  const said = moves.slice(Math.max(1, at + 1 - Math.max(0, height - 3 - commentLines)), at + 1);
  return (
    <Panel title="Timeline and hints" width={width} height={height}>
      <Timeline playback={playback} at={at} width={width - 4} />
      {said.map(({ number, side, remarks: [hint] }, index) => (
        <Split key={index} end={hint?.tag && <Toned remark={hint.tag} />}>
          <Muted>{`${number}`.padStart(digits)}</Muted>
          <Text color={ROLE_COLOUR[SIDES[side!]]}>{` ${SIDES[side!].padEnd(7)}`}</Text>
          {hint?.text ?? <Muted>(silence)</Muted>}
        </Split>
      ))}
      <Paragraphs remarks={comments} />
    </Panel>
  );
}

/** As many remarks as fit, the first at least, and a line that says where the others are. */
function fitted(remarks: readonly Remark[], width: number, height: number): readonly Remark[] {
  let lines = 0;
  const ends = remarks.map(({ text }) => lines += linesFor(text, width));
  if (lines <= height) return remarks;
  const kept = Math.max(1, ends.filter((end) => end < height).length), rest = remarks.length - kept;
  const more = rest > 0 ? [remark("warn", `${count(rest, "more note")}: press e`)] : [];
  return [...remarks.slice(0, kept), ...more];
}

function Evidence({ playback: { moves, report }, at, notes }: Shown): ReactNode {
  const { number, headline, evidence } = moves[at];
  const series = notes.map(({ tone, title, text }) => remark(tone, `${title} ${text}`));
  return (
    <>
      {evidence && (
        <>
          <Fact label={`Step ${number}`}>{headline}</Fact>
          <Fact label="Seal">
            <Toned remark={evidence.seal} />
          </Fact>
          {[["Commit", evidence.commit], ["Record", evidence.record]].map(([label, text]) => (
            <Box key={label} flexShrink={0}>
              <Box width={9} flexShrink={0}>
                <Muted>{label}</Muted>
              </Box>
              <Text>{text}</Text>
            </Box>
          ))}
          <Line />
        </>
      )}
      <Paragraphs remarks={[...series, ...report.remarks]} />
    </>
  );
}

function Paragraphs({ remarks }: { remarks: readonly Remark[] }): ReactNode {
  return remarks.map((remark, index) => (
    <Box key={index} flexShrink={0}>
      <Toned remark={remark} />
    </Box>
  ));
}

const KEYS: readonly KeyBinding[] = [
  ["← →", "one turn back or on; with shift, ten"],
  ["↑ ↓", "one step back or on"],
  ["home, end", "the start, the end"],
  ["0 to 9", "scrub from the start to the end"],
  ["space, + -", "play or stop, faster, slower"],
  ["n, N", "the next or previous marked move"],
  ["[ ], tab", "the previous or next sub-game"],
  ["v", "show only what the log's own side knew"],
  ["e", "the step's commitment and record, and the audit's notes"],
  ["q", "quit"],
];

const SYMBOLS: readonly KeyBinding[] = [
  ["#↑", "a barrier to the north"],
  ["??", "let go of a proved capture, or walked into one"],
  ["?!", "passed up a near capture, or hastened a lost game"],
  ["(↑)", "on the board, the better move"],
  ["✗", "the step that failed the audit"],
];

function Help(): ReactNode {
  return (
    <>
      <KeyList keys={KEYS} />
      <Line />
      <Legend />
      <KeyList keys={SYMBOLS} />
    </>
  );
}
