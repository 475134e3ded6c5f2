import { Box, Text, useWindowSize } from "ink";
import type { ReactNode } from "react";
import wrapAnsi from "wrap-ansi";
import { rival, winnerOf } from "../../lib/chase/mod.ts";
import type { LiveView } from "../../lib/league/peer/live_view.ts";
import { count } from "../../lib/platform/text.ts";
import { BoardPanel, Frame, type Layout, Legend } from "../board.tsx";
import { drawScene, listOf, type Scene, signOf } from "../drawing.ts";
import { useKeys } from "../terminal.tsx";
import { ACCENT, BAD, BORDER, GOOD, ROLE_COLOUR, WARN } from "../theme.ts";
import {
  KeyBar,
  type KeyBinding,
  KeyList,
  Line,
  Muted,
  Panel,
  type Size,
  TitleBar,
} from "../widgets.tsx";
import { oneLine } from "../words.ts";
import { HintsPanel, SeriesPanel, STATUS_HEIGHT, StatusPanel } from "./panels.tsx";
import { noticesOf, playedByHand, type Watch } from "./watch.ts";

interface LiveProps {
  readonly view: LiveView;
  readonly watch: Watch;
  /** In epoch milliseconds. */
  readonly now: number;
  readonly onKey: (key: string) => void;
}

const SHORTEST_TALK = 6;
/** From this width the status and the series stand side by side. */
const TWO_PANELS = 84;

/** The whole live screen, as a function of its props. */
export function Live({ view: newest, watch, now, onKey }: LiveProps): ReactNode {
  useKeys(onKey);
  const view = watch.frozen ?? newest;
  const talk = (size: Size) => <HintsPanel view={view} {...size} />;

  function side({ side: { width, height }, strip }: Layout): ReactNode {
    const abreast = width >= TWO_PANELS && strip === null;
    const left = abreast ? Math.floor(width / 2) : width;
    const room = height - (abreast ? 0 : STATUS_HEIGHT) - (strip === null ? SHORTEST_TALK : 0);
    const wanted = Math.max(Math.min(view.games, 12) + 2, abreast ? STATUS_HEIGHT : 0);
    const series = strip === null ? Math.min(room, wanted) : room;
    const status = abreast ? series : STATUS_HEIGHT;
    return (
      <>
        <Box flexDirection={abreast ? "row" : "column"}>
          <StatusPanel view={view} watch={watch} now={now} width={left} height={status} />
          <SeriesPanel view={view} width={abreast ? width - left : width} height={series} />
        </Box>
        {strip === null && talk({ width, height: height - series - (abreast ? 0 : status) })}
      </>
    );
  }

  return (
    <Frame
      boardSize={view.rules.size}
      header={<Header view={view} />}
      footer={<Footer view={newest} watch={watch} />}
      overlay={view.stage === "done"
        ? null
        : watch.overlay === "help"
        ? { title: "Help", body: <Help view={view} /> }
        : watch.overlay === "notices"
        ? { title: "Notices", body: <Notices view={newest} watch={watch} /> }
        : null}
    >
      {(layout) => ({
        board: <MainPanel view={view} watch={watch} now={now} layout={layout} />,
        side: side(layout),
        strip: layout.strip !== null && talk(layout.strip),
      })}
    </Frame>
  );
}

function Header({ view: { ours, theirs, score, counted } }: { view: LiveView }): ReactNode {
  const brain = (name: string | null) =>
    name !== null && <Muted>{` (${oneLine(name.split(/[\\/]/).at(-1)!, 16)})`}</Muted>;
  return (
    <TitleBar end={counted && <Text color={WARN} bold inverse>{` COUNTED `}</Text>}>
      {` ${oneLine(ours.id, 20)}`}
      {brain(ours.brain)}
      {`  `}
      <Text bold inverse>{` ${score.ours} : ${score.theirs} `}</Text>
      {`  `}
      {theirs.id === null ? <Muted>no opponent yet</Muted> : oneLine(theirs.id, 40)}
      {brain(theirs.brain)}
    </TitleBar>
  );
}

/** The board, or the card that stands in for it before and after the series. */
function MainPanel(props: Omit<LiveProps, "onKey"> & { layout: Layout }): ReactNode {
  const { view, watch, now, layout } = props;
  if (view.stage === "done") return <Summary view={view} {...layout.board} />;
  if (view.stage === "greeting" && view.finished.length === 0) {
    return <Lobby view={view} now={now} {...layout.board} />;
  }
  const title = watch.frozen === null ? `What the ${view.role} knows` : "Paused";
  return <BoardPanel drawing={drawScene(sceneOf(view, watch))} layout={layout} title={title} />;
}

/** The tracker keeps a small doubt about a stranger's scent until an audit has shown its ways. */
const ALL_BUT_CERTAIN = 0.985;

function sceneOf({ board, cell, role, belief, scent, prompt }: LiveView, watch: Watch): Scene {
  const pieces = [{ kind: role, cell, caption: "you" }];
  if (belief !== null && belief.chances[belief.likeliest] > ALL_BUT_CERTAIN) {
    const caption = belief.certain ? "100%" : "99%";
    pieces.push({ kind: rival(role), cell: belief.likeliest, caption });
  }
  const advice = watch.advised && prompt !== null ? [prompt.advice] : [];
  const offered = prompt?.actions.filter(({ kind }) =>
    kind === (watch.walling ? "barrier" : "move")
  );
  const signs = [...advice, ...offered ?? []].map((action, index) =>
    signOf(board, cell, action, index < advice.length)
  );
  return { board, pieces, chances: belief?.chances, scent, signs };
}

type CardProps = Size & { readonly view: LiveView };

/** Three lines of figures, three columns to a character. */
const FIGURES = {
  characters: "0123456789:",
  lines: [
    "┏━┓╺┓ ┏━┓┏━┓╻ ╻┏━╸┏━┓┏━┓┏━┓┏━┓   ",
    "┃ ┃ ┃ ┏━┛╺━┫┗━┫┗━┓┣━┓  ┃┣━┫┗━┫ : ",
    "┗━┛╺┻╸┗━╸┗━┛  ╹┗━┛┗━┛  ╹┗━┛┗━┛   ",
  ],
};
const TRACK = 9;

function Lobby({ view, now, ...size }: CardProps & { now: number }): ReactNode {
  const { rules, opponentUrl, games } = view;
  const lap = Math.floor(now / 500);
  return (
    <Card title="Waiting" {...size}>
      <Text>
        {listOf(TRACK, (at) => {
          const role = at === lap % TRACK ? "police" : at === (lap + 2) % TRACK ? "thief" : null;
          return role === null
            ? <Text key={at} color={BORDER}>{`· `}</Text>
            : <Text key={at} color={ROLE_COLOUR[role]} bold>{`${role[0].toUpperCase()} `}</Text>;
        })}
      </Text>
      <Box flexDirection="column" alignItems="center">
        <Text bold>
          {opponentUrl === null ? "Starting a sparring partner" : "Waiting for the opponent"}
        </Text>
        {opponentUrl !== null && <Text color={ACCENT}>{oneLine(opponentUrl, 120)}</Text>}
        {opponentUrl !== null && <Muted>Either side may start first.</Muted>}
      </Box>
      <Box flexDirection="column" alignItems="center">
        <Muted>{count(games, "sub-game")} on {rules.size}×{rules.size}</Muted>
        <Muted>{count(rules.maxSteps, "step")}, {count(rules.barrierQuota, "barrier")}</Muted>
      </Box>
    </Card>
  );
}

function Summary({ view: { score, finished }, ...size }: CardProps): ReactNode {
  const lead = score.ours - score.theirs;
  const played = finished.filter(({ result }) => winnerOf(result) !== null);
  const won = played.filter(({ result, role }) => winnerOf(result) === role);
  const failed = finished.filter(({ audit }) => audit.verdict.kind !== "verified");
  const colour = lead > 0 ? GOOD : lead < 0 ? BAD : WARN;
  const headline = lead > 0 ? "We won" : lead < 0 ? "We lost" : "A draw";
  const verdict = failed[0]?.audit.verdict;
  return (
    <Card title="Result" {...size}>
      <Text color={colour} bold>{played.length === 0 ? "No result" : headline}</Text>
      <Text color={colour}>{large(`${score.ours}:${score.theirs}`, size.width - 4)}</Text>
      <Box flexDirection="column" alignItems="center">
        <Text>{won.length} of {count(finished.length, "sub-game")} won</Text>
        <Text color={failed.length === 0 ? GOOD : BAD}>
          {failed.length === 0 ? "✓" : "✗"} {finished.length - failed.length} of{" "}
          {count(finished.length, "audit")} passed
        </Text>
        {verdict !== undefined && verdict.kind !== "verified" && (
          <Muted>{oneLine(`Sub-game ${failed[0].number}: ${verdict.reason}`, 120)}</Muted>
        )}
      </Box>
    </Card>
  );
}

function Card(props: Size & { title: string; children: ReactNode }): ReactNode {
  return (
    <Panel title={props.title} width={props.width} height={props.height}>
      <Box
        flexDirection="column"
        flexGrow={1}
        alignItems="center"
        justifyContent="center"
        rowGap={1}
      >
        {props.children}
      </Box>
    </Panel>
  );
}

function large(text: string, width: number): string {
  if (text.length * 3 > width) return text;
  const starts = [...text].map((character) => FIGURES.characters.indexOf(character) * 3);
  return FIGURES.lines.map((line) => starts.map((at) => line.slice(at, at + 3)).join("")).join(
    "\n",
  );
}

/** The last line: the keys that apply now, or a warning. */
function Footer({ view, watch }: { view: LiveView; watch: Watch }): ReactNode {
  const match = view.counted ? "counted match" : "match";
  const warning = watch.overlay === "quit" && view.stage !== "done"
    ? `Quit the ${match}? The opponent will not wait long.  y quit   n stay`
    : watch.refusal;
  if (warning === null) return <KeyBar keys={keysNow(view, watch)} />;
  return <Line color={WARN} bold>{` ${warning}`}</Line>;
}

function keysNow(view: LiveView, watch: Watch): KeyBinding[] {
  if (view.stage === "done") {
    return [["any key", watch.frozen === null ? "leave" : "show the result"]];
  }
  if (watch.overlay === "help") return [["any key", "back"]];
  if (watch.overlay === "notices") return [["↑↓", "older, newer"], ["any other key", "back"]];
  const notices: KeyBinding[] = noticesOf(view).length > 0 ? [["n", "notices"]] : [];
  const always: KeyBinding[] = [["?", "help"], ["q", "quit"], ...notices];
  const byHand = playedByHand(view);
  if (watch.frozen !== null) return [[byHand ? "p" : "space", "resume"], ...always];
  if (!byHand) {
    const pace = watch.paceMs === 0 ? "full" : `${watch.paceMs} ms a turn`;
    return [["space", "pause"], ["+ -", `speed: ${pace}`], ...always];
  }
  if (watch.walling) return [["←↑↓→", "place the barrier"], ["esc", "cancel"], ...always];
  return [
    ["←↑↓→", "move"],
    ["space", "stay"],
    ...view.role === "police" ? [["b", "barrier"] as const] : [],
    watch.advised ? ["enter", "follow advice"] : ["h", "advice"],
    ["p", "pause"],
    ...always,
  ];
}

const PLAYING: readonly KeyBinding[] = [
  ["arrows, wasd", "move"],
  ["space, .", "stay"],
  ["b", "as police, wall the next direction; shift does the same"],
  ["h, enter", "show or hide the solver's advice, and follow it"],
];

function Help({ view }: { view: LiveView }): ReactNode {
  const sparring = view.opponentUrl === null;
  const byHand = playedByHand(view);
  return (
    <>
      <KeyList
        keys={[
          ...byHand ? PLAYING : [],
          [byHand ? "p" : "space, p", sparring ? "pause" : "freeze the screen; the match goes on"],
          ["+ -", "faster, slower"],
          ["n", "read the notices in full"],
          ["q", sparring ? "quit" : "quit, after asking"],
          ["ctrl-c", "quit at once; finished sub-games are kept"],
        ]}
      />
      <Line />
      <Line>The board shows only what this peer knows. The opponent's cell is deduced.</Line>
      <Legend />
      <Line />
      <KeyList
        keys={[
          ["P, T", "the police and the thief; the opponent only when all but certain"],
          ["Belief", "the chance that the opponent is on a cell"],
          ["Scent", "the trail that the opponent sends with each turn"],
          ["Trust", "how honest its hints have seemed"],
          ["Forecast", "police moves within which capture is proved"],
          ["✓ ✗", "the audit's verdict on a finished sub-game"],
        ]}
      />
    </>
  );
}

function Notices({ view, watch }: { view: LiveView; watch: Watch }): ReactNode {
  const { columns, rows } = useWindowSize(), notices = noticesOf(view);
  if (notices.length === 0) return <Muted>There are no notices.</Muted>;
  return notices.slice(0, Math.max(1, notices.length - watch.scroll)).slice(-rows)
    .flatMap((text) =>
      wrapAnsi(`! ${oneLine(text, 1000)}`, columns - 4, { hard: true }).split("\n")
    )
    .slice(4 - rows).map((line, index) => <Line key={index}>{line}</Line>);
}
