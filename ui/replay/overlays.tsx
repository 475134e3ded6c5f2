/** The pages that cover the board: the keys, and the evidence behind a step. */
import { Box, Text } from "ink";
import { ROLES } from "../../lib/chase/mod.ts";
import { Legend } from "../board.tsx";
import type { ReactNode } from "../react.ts";
import { BAD, GOOD } from "../theme.ts";
import { Fact, KeyList, Line, Muted } from "../widgets.tsx";
import { capitalised, oneLine, verdictBadge } from "../words.ts";
import { conductOf, headlineOf, recordOf, SEALS } from "./narration.ts";
import type { Shown } from "./panels.tsx";

export function Help(): ReactNode {
  return (
    <>
      <KeyList
        keys={[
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
        ]}
      />
      <Line />
      <Legend />
      <KeyList
        keys={[
          ["#↑", "a barrier to the north"],
          ["??", "let go of a proved capture, or walked into one"],
          ["?!", "passed up a near capture, or hastened a lost game"],
          ["(↑)", "on the board, the better move"],
          ["✗", "the step that failed the audit"],
        ]}
      />
    </>
  );
}

export function Evidence({ replay, at, analysis }: Shown): ReactNode {
  const { audit: { verdict, checked, notes }, moments, name } = replay, { turn } = moments[at];
  return (
    <>
      <Fact label="Log">{oneLine(name)}</Fact>
      <Paragraph label="Verdict">
        <Text color={verdict.kind === "verified" ? GOOD : BAD}>{verdictBadge(verdict)}</Text>
        {verdict.kind !== "verified" && `: ${oneLine(verdict.reason)}`}
      </Paragraph>
      <Paragraph label="Checked">{checked.join(", ")}</Paragraph>
      <Line />
      {turn !== null && (
        <>
          <Fact label={`Step ${turn.step}`}>{headlineOf(replay, at)}</Fact>
          <Paragraph label="Commit">{oneLine(turn.commit ?? "none", 128)}</Paragraph>
          <Fact label="Seal">
            <Text color={turn.seal === "intact" ? GOOD : BAD}>{SEALS[turn.seal]}</Text>
          </Fact>
          <Paragraph label="Record">{recordOf(turn)}</Paragraph>
          <Line />
        </>
      )}
      {ROLES.map((role) => (
        <Fact key={role} label={capitalised(role)}>
          {conductOf(replay, analysis.findings, role)}
        </Fact>
      ))}
      {notes.map((note, index) => <Paragraph key={index} label="Note">{oneLine(note)}</Paragraph>)}
    </>
  );
}

function Paragraph({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <Box flexShrink={0}>
      <Box width={9} flexShrink={0}>
        <Muted>{label}</Muted>
      </Box>
      <Text>{children}</Text>
    </Box>
  );
}
