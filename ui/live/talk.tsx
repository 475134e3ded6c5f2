import { Box, Text } from "ink";
import type { Picture, SpokenHint } from "../../lib/peer/picture.ts";
import type { Size } from "../layout.ts";
import type { ReactNode } from "../react.ts";
import { ROLE_COLOUR, WARN } from "../theme.ts";
import { Line, Muted, Panel, Split } from "../widgets.tsx";
import { oneLine } from "../words.ts";

/** The latest hints, newest last, over the latest notices. */
export function TalkPanel({ picture, width, height }: Size & { picture: Picture }): ReactNode {
  const lines = height - 2;
  const share = picture.hints.length === 0 ? lines : Math.max(1, Math.floor(lines / 4));
  const notices = picture.notices.slice(-share);
  const hints = picture.hints.slice(Math.max(0, picture.hints.length - (lines - notices.length)));
  const digits = `${picture.rules.maxSteps}`.length;
  return (
    <Panel title="Hints" width={width} height={height}>
      {hints.map((hint, index) => (
        <Hint key={index} hint={hint} digits={digits} ours={hint.by === picture.role} />
      ))}
      {picture.hints.length + notices.length === 0 && <Muted>Nothing said yet.</Muted>}
      <Box flexGrow={1} />
      {notices.map((notice, index) => (
        <Line key={index}>
          <Text color={WARN}>! {oneLine(notice)}</Text>
        </Line>
      ))}
    </Panel>
  );
}

function Hint(
  { hint, digits, ours }: { hint: SpokenHint; digits: number; ours: boolean },
): ReactNode {
  const text = oneLine(hint.text).trim();
  return (
    <Split end={hint.intent === "lie" && <Muted>bluff</Muted>}>
      <Muted>{`${hint.step}`.padStart(digits)}</Muted>
      <Text color={ROLE_COLOUR[hint.by]}>{ours ? " we   " : " they "}</Text>
      {text === "" ? <Muted>(silence)</Muted> : text}
    </Split>
  );
}
