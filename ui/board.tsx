/** A board in a terminal, and the screen around it. */
import { Box, Text, useWindowSize } from "ink";
import type { ReactNode } from "react";
import { type Drawing, listOf } from "./drawing.ts";
import { COLOUR } from "./environment.ts";
import { smallBoard, type Square, squaresOf } from "./squares.ts";
import { BOARD, BORDER, MUTED } from "./theme.ts";
import { Line, Muted, Panel, PanelTop, type Size } from "./widgets.tsx";

/** Where the board and its panels go. */
export interface Layout {
  readonly cell: Size;
  /** With its frame. */
  readonly board: Size;
  /** The column to the right of the board. */
  readonly side: Size;
  /** The strip under both, or null when what it would hold goes in the side column. */
  readonly strip: Size | null;
}

/** Largest first. Characters are about twice as tall as they are wide. */
const CELLS: readonly Size[] = [
  ...[8, 7, 6, 5, 4, 3, 2].map((height) => ({ width: 2 * height + 1, height })),
  { width: 4, height: 2 },
  { width: 3, height: 1 },
  { width: 2, height: 1 },
];

const FRAME = 2;
/** The title line and the line of keys. */
const BARS = 2;
const SIDE: Size = { width: 38, height: 16 };
const BOARD_SHARE = 0.6;
const STRIP_HEIGHT = 5;
/** From this size the side column has room for the strip's contents as well. */
const ROOMY_SIDE: Size = { width: 56, height: 22 };

/** The smallest terminal that shows a board of this size. */
function smallestTerminal(boardSize: number): Size {
  const board = boardOf(boardSize, CELLS.at(-1)!);
  return {
    width: board.width + SIDE.width,
    height: Math.max(board.height, SIDE.height + STRIP_HEIGHT) + BARS,
  };
}

/** The layout with the largest cells that fit, or null if the terminal is too small. */
export function layoutFor(boardSize: number, terminal: Size): Layout | null {
  if (!fits(smallestTerminal(boardSize), terminal)) return null;
  const height = terminal.height - BARS;
  const room = {
    width: Math.min(terminal.width - SIDE.width, terminal.width * BOARD_SHARE),
    height,
  };
  const cell = CELLS.find((cell) => fits(boardOf(boardSize, cell), room)) ?? CELLS.at(-1)!;
  const board = boardOf(boardSize, cell);
  const width = terminal.width - board.width;
  const top = Math.max(board.height, SIDE.height);
  if (height - top >= STRIP_HEIGHT && !fits(ROOMY_SIDE, { width, height: top })) {
    const strip = { width: terminal.width, height: height - top };
    return { cell, board: { ...board, height: top }, side: { width, height: top }, strip };
  }
  return { cell, board: { ...board, height }, side: { width, height }, strip: null };
}

function boardOf(boardSize: number, cell: Size): Size {
  return { width: boardSize * cell.width + FRAME, height: boardSize * cell.height + FRAME };
}

function fits(inner: Size, outer: Size): boolean {
  return inner.width <= outer.width && inner.height <= outer.height;
}

interface FrameProps {
  readonly boardSize: number;
  readonly header: ReactNode;
  readonly footer: ReactNode;
  /** Shown in place of the board and its panels. */
  readonly overlay: { readonly title: string; readonly body: ReactNode } | null;
  readonly children: (layout: Layout) => { board: ReactNode; side: ReactNode; strip: ReactNode };
}

/** A full-terminal screen around a board. It follows the terminal's size. */
export function Frame({ boardSize, header, footer, overlay, children }: FrameProps): ReactNode {
  const { columns: width, rows: height } = useWindowSize();
  const layout = layoutFor(boardSize, { width, height });
  function body(): ReactNode {
    if (layout === null) return <TooSmall boardSize={boardSize} width={width} height={height} />;
    if (overlay !== null) {
      return <Panel title={overlay.title} width={width} height={height - 2}>{overlay.body}</Panel>;
    }
    const { board, side, strip } = children(layout);
    return (
      <>
        <Box flexShrink={0}>
          {board}
          <Box flexDirection="column">{side}</Box>
        </Box>
        {strip}
      </>
    );
  }
  return (
    <Box flexDirection="column" width={width} height={height} overflowY="hidden">
      {header}
      {body()}
      {footer}
    </Box>
  );
}

function TooSmall({ boardSize, width, height }: Size & { boardSize: number }): ReactNode {
  const needed = smallestTerminal(boardSize);
  return (
    <Box flexGrow={1} alignItems="center" justifyContent="center" paddingX={1}>
      <Text>
        {`This terminal is ${width}×${height}. Enlarge it to ${needed.width}×${needed.height} ` +
          `to see the ${boardSize}×${boardSize} board.`}
      </Text>
    </Box>
  );
}

interface BoardProps {
  readonly drawing: Drawing;
  readonly layout: Layout;
  readonly title: string;
}

/** The board in a frame that carries its row and column numbers, over a legend if there is room. */
export function BoardPanel({ drawing, layout: { board, cell }, title }: BoardProps): ReactNode {
  const size = drawing.rows.length;
  const squares = squaresOf(drawing, cell);
  const middle = Math.floor((cell.height - 1) / 2);
  const numbers = listOf(size, (index) => `${index % 10}`);
  const ruler = numbers.map((number) =>
    number.padStart(Math.ceil(cell.width / 2), "─").padEnd(cell.width, "─")
  );
  return (
    <Box flexDirection="column" width={board.width} height={board.height} flexShrink={0}>
      <PanelTop title={title} width={board.width} />
      {listOf(size * cell.height, (y) => {
        const row = Math.floor(y / cell.height), line = y % cell.height;
        const [edge, colour] = line === middle ? [numbers[row], MUTED] : ["│", BORDER];
        const across = squares.slice(row * size, (row + 1) * size);
        return (
          <Text key={y}>
            <Text color={colour}>{edge}</Text>
            {across.map((square, col) => slice(square, line, col))}
            <Text color={BORDER}>│</Text>
          </Text>
        );
      })}
      <Text color={BORDER}>╰{ruler.join("")}╯</Text>
      {board.height > size * cell.height + 2 && <Legend />}
    </Box>
  );
}

/** Any game's board at one line to a row. */
export function SmallBoard({ drawing }: { readonly drawing: Drawing }): ReactNode {
  return smallBoard(drawing).map((parts, row) => (
    <Line key={row}>
      {parts.map((part, key) =>
        typeof part === "string" ? <Muted key={key}>{part}</Muted> : slice(part, 0, key)
      )}
    </Line>
  ));
}

function slice({ lines, background, colour, bold }: Square, line: number, key: number): ReactNode {
  // Every change of style costs Ink time, so a blank gets only its background.
  const style = lines[line].trim() === "" ? {} : { color: colour, bold };
  return <Text key={key} backgroundColor={background} {...style}>{lines[line]}</Text>;
}

export function Legend(): ReactNode {
  const ramp = (colours: readonly string[]) =>
    colours.map((colour) => <Text key={colour} color={colour}>█</Text>);
  return (
    <Line>
      {" "}
      {COLOUR ? ramp(BOARD.scent) : "~ ≈"}
      <Muted>{` scent  `}</Muted>
      {COLOUR ? ramp(BOARD.belief) : "37%"}
      <Muted>{` belief  `}</Muted>
      <Text color={BOARD.barrier} backgroundColor={BOARD.mortar}>{COLOUR ? "▒▒" : "██"}</Text>
      <Muted>{` barrier`}</Muted>
    </Line>
  );
}
