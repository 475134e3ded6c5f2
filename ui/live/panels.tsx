/** The three panels beside the board: the status, the series and the hints. */
import { Box, Text } from "ink";
import type { ReactNode } from "react";
import {
  type Action,
  barriersLeft,
  moveBetween,
  type Result,
  winnerOf,
} from "../../lib/chase/mod.ts";
import type { Stage } from "../../lib/league/peer/events.ts";
import type { LiveView } from "../../lib/league/peer/live_view.ts";
import type { FinishedSubGame } from "../../lib/league/peer/state.ts";
import { listOf } from "../drawing.ts";
import { ACCENT, BAD, BOARD, GOOD, MUTED, ROLE_COLOUR, WARN } from "../theme.ts";
import { Fact, Line, linesFor, Meter, Muted, Panel, type Size, Split } from "../widgets.tsx";
import { ARROWS, oneLine, percent, verdictBadge } from "../words.ts";
import { noticesOf, type Watch } from "./watch.ts";

export const STATUS_HEIGHT = 8;

const DOING: Readonly<Record<Stage, string>> = {
  standby: "Our other process plays",
  greeting: "Agreeing the terms",
  our_turn: "Our turn",
  their_turn: "Their turn",
  auditing: "Auditing the sub-game",
  consensus: "Agreeing the result",
  done: "Series over",
};
const ENDINGS: Readonly<Record<Result, string>> = {
  capture: "The thief is caught",
  survival: "The thief got away",
  timeout: "Timed out",
  technical_loss: "Technical loss",
  tamper_forfeit: "Forfeit by tampering",
};
const HURRY_SECONDS = 10;
/** A sparring game waits for a day, which is not worth counting down. */
const ENDLESS_SECONDS = 3 * 3600;

interface StatusProps extends Size {
  readonly view: LiveView;
  readonly watch: Watch;
  readonly now: number;
}

export function StatusPanel({ view, watch, now, width, height }: StatusProps): ReactNode {
  const { rules, board, role, trust, prompt } = view;
  const step = Math.min(view.step, rules.maxSteps);
  const left = barriersLeft(rules, board);
  const meter = (share: number, colour: string) => (
    <Meter share={share} width={Math.min(width - 25, 35)} colour={colour} />
  );
  const title = `Sub-game ${view.number} of ${view.games} · as ${role}`;
  return (
    <Panel title={title} width={width} height={height} colour={prompt ? ACCENT : undefined}>
      <Split end={watch.frozen === null && <TimeLeft view={view} now={now} />}>
        <Turn view={view} watch={watch} />
      </Split>
      <Fact label="Step">
        {meter(step / rules.maxSteps, ROLE_COLOUR[role])} {step}
        <Muted>/{rules.maxSteps}</Muted>
      </Fact>
      <Fact label="Barriers">
        {meter(left / Math.max(1, rules.barrierQuota), BOARD.barrier)} {left} <Muted>left</Muted>
      </Fact>
      <Fact label="Trust">
        {meter(trust, trust > 0.6 ? GOOD : trust < 0.4 ? BAD : WARN)} {percent(trust)}
      </Fact>
      {prompt !== null && watch.advised
        ? (
          <Fact label="Advice">
            <Text color={GOOD} bold>{adviceOf(view, prompt.advice)}</Text>
          </Fact>
        )
        : <Fact label="Scent">{scentOf(view)}</Fact>}
      <Fact label="Forecast">
        <Forecast view={view} />
      </Fact>
    </Panel>
  );
}

function Turn({ view, watch }: Pick<StatusProps, "view" | "watch">): ReactNode {
  if (watch.frozen !== null) {
    const paused = view.opponentUrl === null ? "Paused" : "Paused; the match goes on";
    return <Text color={WARN} bold>‖ {paused}</Text>;
  }
  if (view.prompt !== null) {
    return <Text color={ACCENT} bold>▶ {watch.walling ? "Barrier: which way?" : "Your move"}</Text>;
  }
  const ended = view.finished.at(-1);
  if (ended?.number === view.number && view.stage !== "done") {
    const won = winnerOf(ended.result) === ended.role;
    return <Text color={won ? GOOD : BAD} bold>■ {ENDINGS[ended.result]}</Text>;
  }
  const ours = view.stage === "our_turn";
  return (
    <Text bold>
      <Text color={ours ? ROLE_COLOUR[view.role] : MUTED}>{ours ? "●" : "○"}</Text>
      {` ${DOING[view.stage]}`}
    </Text>
  );
}

function TimeLeft({ view, now }: Pick<StatusProps, "view" | "now">): ReactNode {
  const { deadline } = view.prompt ?? view;
  if (deadline === null) return null;
  const seconds = Math.max(0, Math.ceil((deadline - now) / 1000));
  if (seconds > ENDLESS_SECONDS) return <Muted>no time limit</Muted>;
  const clock = `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
  const hurry = seconds <= HURRY_SECONDS;
  return <Text color={hurry ? BAD : MUTED} bold={hurry}>{clock} left</Text>;
}

function Forecast({ view: { forecast, role, stage } }: Pick<StatusProps, "view">): ReactNode {
  if (stage !== "our_turn" && stage !== "their_turn") return <Muted>·</Muted>;
  if (forecast === null) return <Muted>no proved capture</Muted>;
  return <Text color={role === "police" ? GOOD : WARN} bold>capture in at most {forecast}</Text>;
}

function scentOf({ belief, scent }: LiveView): ReactNode {
  if (!belief?.scent) return <Muted>{scent === null ? "none received" : "fits no model"}</Muted>;
  const { model, lag } = belief.scent;
  return `${model}, ${lag === 0 ? "current" : `${lag} late`}`;
}

function adviceOf({ rules, cell }: LiveView, advice: Action): string {
  const move = moveBetween(rules.size, cell, advice.cell)!;
  return advice.kind === "move" && move === "STAY" ? "stay" : `${advice.kind} ${ARROWS[move]}`;
}

/** One line for each sub-game. In a long series the window follows the one in play. */
export function SeriesPanel({ view, width, height }: Size & { view: LiveView }): ReactNode {
  const { games, number, finished, stage, role } = view;
  const shown = Math.min(games, height - 2);
  const first = Math.max(1, Math.min(number, games) - shown + 1);
  return (
    <Panel title="Series" width={width} height={height}>
      {listOf(shown, (index) => {
        const at = first + index;
        const label = <Muted>{`${at} `.padStart(`${games} `.length)}</Muted>;
        const game = finished.findLast((game) => game.number === at);
        if (game !== undefined) {
          return <Row key={at} label={label} game={game} wide={width >= 43} />;
        }
        const playing = at === number && stage !== "done";
        return (
          <Line key={at}>
            {label}
            {playing && <Text color={ROLE_COLOUR[role]}>{role.padEnd(7)}</Text>}
            <Muted>
              {playing && stage !== "greeting" && stage !== "standby" ? "in play" : "·"}
            </Muted>
          </Line>
        );
      })}
    </Panel>
  );
}

function Row(props: { label: ReactNode; game: FinishedSubGame; wide: boolean }): ReactNode {
  const { role, points, audit: { verdict } } = props.game;
  const won = winnerOf(props.game.result) === role;
  const score = `${points.ours}:${points.theirs}`;
  return (
    <Split
      end={
        <>
          <Text bold={won}>{score}</Text>{" "}
          <Text color={verdict.kind === "verified" ? GOOD : BAD}>{verdictBadge(verdict)}</Text>
        </>
      }
    >
      {props.label}
      <Text color={ROLE_COLOUR[role]}>{role.padEnd(7)}</Text>
      {outcomeOf(props.game, props.wide)}
    </Split>
  );
}

function outcomeOf({ result, role, steps }: FinishedSubGame, wide: boolean): string {
  return {
    capture: `${role === "police" ? "capture" : "caught"}${wide ? ` in ${steps}` : ""}`,
    survival: role === "thief" ? "survived" : "got away",
    timeout: "timeout",
    technical_loss: "no score",
    tamper_forfeit: "forfeit",
  }[result];
}

/** The latest hints, newest last, over the latest notices. */
export function HintsPanel({ view, width, height }: Size & { view: LiveView }): ReactNode {
  const lines = height - 2;
  const share = view.hints.length === 0 ? lines : Math.max(1, Math.floor(lines / 4));
  const notices = fitted(noticesOf(view), share, width - 4);
  const room = notices.reduce((room, notice) => room - notice.lines, lines);
  const hints = view.hints.slice(Math.max(0, view.hints.length - room));
  const digits = `${view.rules.maxSteps}`.length;
  return (
    <Panel title="Hints" width={width} height={height}>
      {hints.map(({ step, by, text, intent }, index) => (
        <Split key={index} end={intent === "lie" && <Muted>bluff</Muted>}>
          <Muted>{`${step}`.padStart(digits)}</Muted>
          <Text color={ROLE_COLOUR[by]}>{by === view.role ? " we   " : " they "}</Text>
          {oneLine(text).trim() || <Muted>(silence)</Muted>}
        </Split>
      ))}
      {view.hints.length + notices.length === 0 && <Muted>Nothing said yet.</Muted>}
      <Box flexGrow={1} />
      {notices.map(({ text, lines }, index) => (
        <Box key={index} height={lines} flexShrink={0} overflowY="hidden">
          <Text color={WARN} wrap={lines > 1 ? "wrap" : "truncate"}>{text}</Text>
        </Box>
      ))}
    </Panel>
  );
}

/** The newest notices that fit in `room` lines, each with the lines that it gets. */
function fitted(
  notices: readonly string[],
  room: number,
  width: number,
): { text: string; lines: number }[] {
  const shown = [];
  for (const notice of notices.toReversed()) {
    const text = `! ${oneLine(notice)}`, lines = Math.min(room, linesFor(text, width));
    if (lines > 0) shown.unshift({ text, lines });
    room -= lines;
  }
  return shown;
}
