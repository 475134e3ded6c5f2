/** The small parts that every screen is made of. */
import { Box, Text, type TextProps } from "ink";
import type { ReactNode } from "react";
import { ACCENT, BORDER, MUTED } from "./theme.ts";

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** About how many lines some prose takes, allowing for breaks between words. */
export function linesFor(text: string, width: number): number {
  return text.length <= width ? 1 : Math.ceil(text.length / (width - 6));
}

interface Parent {
  readonly children?: ReactNode;
}

/** One line, cut short if it does not fit. */
export function Line(props: TextProps): ReactNode {
  return (
    <Box height={1} flexShrink={0}>
      <Text wrap="truncate" {...props} />
    </Box>
  );
}

/** One line with `end` at its right edge. The start gives way when both do not fit. */
export function Split({ children, end }: Parent & { readonly end: ReactNode }): ReactNode {
  return (
    <Box height={1} flexShrink={0} justifyContent="space-between" columnGap={1}>
      <Text wrap="truncate">{children}</Text>
      <Box flexShrink={0}>
        <Text>{end}</Text>
      </Box>
    </Box>
  );
}

/** The top line of a screen. */
export function TitleBar({ children, end }: Parent & { readonly end: ReactNode }): ReactNode {
  return (
    <Split end={end}>
      <Text color={ACCENT} bold>{` GRIDLOCK `}</Text>
      {children}
    </Split>
  );
}

export function Muted({ children }: Parent): ReactNode {
  return <Text color={MUTED}>{children}</Text>;
}

/** A labelled line. */
export function Fact({ label, children }: Parent & { readonly label: string }): ReactNode {
  return (
    <Line>
      <Muted>{label.padEnd(9)}</Muted>
      {children}
    </Line>
  );
}

interface PanelProps extends Parent, Size {
  /** Our own words, one column to a character. */
  readonly title: string;
  readonly colour?: string;
}

/** A titled frame, with `width - 4` columns and `height - 2` lines inside it. */
export function Panel({ title, width, height, colour = BORDER, children }: PanelProps): ReactNode {
  return (
    <Box flexDirection="column" width={width} height={height} flexShrink={0}>
      <PanelTop title={title} width={width} colour={colour} />
      <Box
        flexDirection="column"
        height={height - 1}
        paddingX={1}
        overflowY="hidden"
        borderStyle="round"
        borderColor={colour}
        borderTop={false}
      >
        {children}
      </Box>
    </Box>
  );
}

export function PanelTop(
  { title, width, colour = BORDER }: Pick<PanelProps, "title" | "width" | "colour">,
): ReactNode {
  const shown = title.slice(0, width - 5);
  return (
    <Text>
      <Text color={colour}>{`╭─ `}</Text>
      <Text bold>{shown}</Text>
      <Text color={colour}>{` ${"─".repeat(width - 5 - shown.length)}╮`}</Text>
    </Text>
  );
}

/** A bar filled to `share`, from 0 to 1. */
export function Meter(
  { share, width, colour }: { share: number; width: number; colour: string },
): ReactNode {
  const filled = Math.round(Math.min(1, Math.max(0, share)) * width);
  return (
    <Text>
      <Text color={colour}>{"━".repeat(filled)}</Text>
      <Text color={BORDER}>{"╌".repeat(width - filled)}</Text>
    </Text>
  );
}

export type KeyBinding = readonly [keys: string, meaning: string];

export function KeyBar({ keys }: { readonly keys: readonly KeyBinding[] }): ReactNode {
  return (
    <Line>
      {keys.map(([key, meaning]) => (
        <Text key={key}>
          <Text color={ACCENT} bold>{` ${key} `}</Text>
          <Muted>{`${meaning} `}</Muted>
        </Text>
      ))}
    </Line>
  );
}

/** Keys or symbols, each with its meaning on a line of its own. */
export function KeyList({ keys }: { readonly keys: readonly KeyBinding[] }): ReactNode {
  const width = Math.max(...keys.map(([key]) => key.length)) + 2;
  return keys.map(([key, meaning]) => (
    <Line key={key}>
      <Text color={ACCENT} bold>{key.padEnd(width)}</Text>
      {meaning}
    </Line>
  ));
}
