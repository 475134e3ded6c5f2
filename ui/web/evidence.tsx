/** One page of evidence on a disputed series, for a reader who has not seen the game. */
/** @jsxRuntime classic */
/** @jsx h */
// deno-lint-ignore-file jsx-key -- This JSX is not React's.
import { type Cell, pointOf, ROLES } from "../../lib/chase/mod.ts";
import { commitOf, type Step } from "../../lib/league/audit/mod.ts";
import { canonical } from "../../lib/league/protocol/json.ts";
import { type SubGamePosition, subGamePositions } from "../../lib/league/replay/replay.ts";
import type { JudgedSubGame } from "../../lib/league/saved/mod.ts";
import type { SavedSeries } from "../../lib/league/season/result.ts";
import type { Dispute } from "../../lib/league/season/settle.ts";
import { drawScene } from "../drawing.ts";
import { boardSvg } from "./board.tsx";
import { type Child, h, type Markup } from "./markup.ts";
import { pageOf } from "./page.ts";
import { tableRow } from "./parts.tsx";

const TURNS_SHOWN = 5, RECORDS_SHOWN = 3;

const STYLE = `
body { max-width: 880px; padding: 20px; font-size: 15px; }
section { margin-top: 16px; break-inside: avoid; }
h2 { font-size: 12px; letter-spacing: .06em; text-transform: uppercase; color: var(--muted); }
h3 { margin: 14px 0 4px; font-size: 15px; }
th, td { padding: 3px 12px 3px 0; text-align: left; vertical-align: top; }
.scene { display: flex; flex-wrap: wrap; gap: 24px; align-items: start; }
.scene > div { width: 300px; }
pre { white-space: pre-wrap; }
`;

export function evidencePage({ result, ours }: SavedSeries, disputes: readonly Dispute[]): string {
  const { groups, sub_games: rows, final_result: { total_score: totals } } = result;
  const title = `Evidence: ${groups.join(" against ")}`;
  const score = <strong>{groups.map((group) => `${group} ${totals[group]}`).join(", ")}</strong>;
  const uid = <code>{result.game_uid}</code>, hash = <code>{result.mutual_agreement.sha256}</code>;
  const date = rows[0]?.started_at?.slice(0, 10) ?? "on an unknown date";
  const body = (
    <main>
      <h1>{title}</h1>
      <p>
        The series stands at {score}, {result.settlement ? "as settled" : "as recorded in play"}.
        {` ${disputes.length} of its ${rows.length} sub-games `}
        {disputes.length === 1 ? "is" : "are"} in question.
      </p>
      <table>
        {tableRow("th", ["Sub-game", "Police", "In play", "The evidence", "Now", ...groups])}
        {rows.map((row) => subGameRow(row, groups, disputes))}
      </table>
      <p>
        There is no referee. With each move a player sends a{" "}
        <em>commit</em>, a SHA-256 hash of where it stands and what it did. After the sub-game it
        reveals those records. A record cannot be changed without changing its hash, so what follows
        rests on each team's own records, as {ours} received and kept them.
      </p>
      <p class="muted">Played {date}. Series {uid}, result hash {hash}</p>
      {disputes.map(disputeSection)}
    </main>
  );
  return pageOf({ title, body, style: STYLE });
}

/** Every sub-game has a line, so that the totals can be followed. */
function subGameRow(
  { sub_game_number: number, roles, result, score }: SavedSeries["result"]["sub_games"][number],
  groups: readonly string[],
  disputes: readonly Dispute[],
): Markup {
  const dispute = disputes.find((dispute) => dispute.number === number);
  const police = groups.find((group) => roles[group] !== "thief");
  const evidence = dispute ? dispute.proven ?? "no result" : "confirms it";
  const cells = [number, police, dispute?.recorded ?? result, evidence, result];
  return tableRow("td", [...cells, ...groups.map((group) => score[group])], dispute && "bad");
}

function disputeSection(
  { number, groups, recorded, proven, atFault, reason, settled, judged }: Dispute,
): Markup {
  const facts = [
    ["Players", `${groups.police} as police, ${groups.thief} as thief`],
    ["Recorded in play", recorded],
    ["The evidence gives", proven ?? "no result"],
    ["At fault", atFault ?? "nobody"],
    ["Why", reason],
    ["Settled", settled ? `${settled.result}, by ${settled.basis}` : "not yet"],
  ].map(([name, value]) => <tr>{[<th scope="row">{name}</th>, <td>{value}</td>]}</tr>);
  return (
    <section class="card">
      <h2>Sub-game {number}</h2>
      <table>{facts}</table>
      {judged && scene(judged)}
    </section>
  );
}

/** The board and the turns around the fault, or at the end if it has no step. */
function scene({ subGame, audit: { verdict, unchecked } }: JudgedSubGame): Child {
  const positions = subGamePositions(subGame), size = subGame.terms.board_size;
  const fault = verdict.kind === "verified" ? null : verdict;
  const played = positions.flatMap(({ turn }) => turn ?? []);
  const culprit = played.find(({ role, step }) => role === fault?.by && step === fault.step);
  const upTo = played.slice(0, culprit && played.indexOf(culprit) + 1);
  if (upTo.length === 0) return null;
  const records = upTo.slice(-RECORDS_SHOWN).flatMap(({ role, commit }) =>
    subGame.sides[role].records?.filter((record) => commitOf(record) === commit) ?? []
  );
  const when = culprit ? `before the ${culprit.role}'s step ${culprit.step}` : "at the end";
  return [
    <h3>The board {when}</h3>,
    <div class="scene">
      <div>
        {boardOf(positions[upTo.length - (culprit ? 1 : 0)])}
        <p class="muted">Cells are [row, column], from [0, 0] at the top left.</p>
      </div>
      <table>
        {tableRow("th", ["Step", "Player", "Did", "Said", "Record"])}
        {upTo.slice(-TURNS_SHOWN).map((step) => turnRow(size, step, step === culprit))}
      </table>
    </div>,
    records.length > 0 && [
      <h3>The last records, as revealed</h3>,
      <p>
        To check one, hash its <code>payload</code>, a <code>|</code> and its{" "}
        <code>nonce</code>, and compare that with the <code>commit</code> that was sent in play.
        {" "}
        <code>gridlock verify</code> does so for every record.
      </p>,
      records.map((record) => <pre>{canonical(record)}</pre>),
    ],
    unchecked.map((note) => <p class="warn">{note}</p>),
  ];
}

function boardOf({ board, cells }: SubGamePosition): Markup {
  const pieces = ROLES.flatMap((role) =>
    cells[role] === null ? [] : { kind: role, cell: cells[role] }
  );
  return boardSvg(drawScene({ board, pieces }), "The board");
}

function turnRow(size: number, turn: Step, isFault: boolean): Markup {
  const { step, role, action, claim, caught, seal } = turn;
  const at = (cell: Cell): string => `[${pointOf(size, cell).join(", ")}]`;
  const did = action && `${action.kind === "barrier" ? "walled" : "stood on"} ${at(action.cell)}`;
  const answer = caught === null ? "nothing" : caught ? "caught" : "not caught";
  const said = claim === null ? answer : `claims ${at(claim)}`;
  return tableRow("td", [step, role, did ?? "unknown", said, seal], isFault && "bad");
}
