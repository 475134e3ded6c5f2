import { Box, Text, useWindowSize } from "ink";
import { type Layout, layoutFor, smallestTerminal } from "./layout.ts";
import type { ReactNode } from "./react.ts";
import { Panel } from "./widgets.tsx";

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
  return (
    <Box flexDirection="column" width={width} height={height} overflowY="hidden">
      {header}
      {layout === null
        ? <TooSmall boardSize={boardSize} width={width} height={height} />
        : overlay === null
        ? <Panels {...children(layout)} />
        : <Panel title={overlay.title} width={width} height={height - 2}>{overlay.body}</Panel>}
      {footer}
    </Box>
  );
}

function Panels({ board, side, strip }: ReturnType<FrameProps["children"]>): ReactNode {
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

function TooSmall(props: { boardSize: number; width: number; height: number }): ReactNode {
  const { boardSize, width, height } = props;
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
