import {
  actionsOf,
  advanceScent,
  barriersLeft,
  type Cell,
  claimOf,
  emptyFrame,
  type Frame,
  type Game as Position,
  newGame,
  play,
  pointOf,
  rival,
  type Role,
  winnerOf,
} from "../../chase/mod.ts";
import { count } from "../../platform/text.ts";
import { other, type Seat, UNDECIDED } from "../search/search.ts";
import { type ChaseTurn, type ChaseView, nameOf, RULES } from "./chase_view.ts";
import type { TableGame } from "./game.ts";
import { range } from "./grid.ts";

const ROLE_OF_SEAT = ["thief", "police"] as const;

interface ChaseState {
  readonly position: Position;
  readonly turns: readonly ChaseTurn[];
}

function after({ position, turns }: ChaseState, move: string, hint: string = ""): ChaseState {
  const role = position.turn, from = position[role];
  const action = actionsOf(RULES, position.board, role, from)
    .find((offered) => nameOf(from, offered) === move)!;
  const played = play(RULES, position, action);
  if (played.kind === "illegal") throw new Error(`${move} was offered, but is ${played.breach}`);
  const signal = {
    scent: advanceScent(RULES, "subtractive", lastScent(turns, role), played.game[role]),
    hint,
    barrier: action.kind === "barrier" ? action.cell : null,
    claim: role === "police" ? claimOf(from, action) : null,
  };
  return { position: played.game, turns: [...turns, { role, from, action, signal }] };
}

function lastScent(turns: ChaseView["turns"], role: Role): Frame {
  return turns.findLast((turn) => turn.role === role)?.signal.scent ?? emptyFrame(RULES.size);
}

function viewOf({ position, turns }: ChaseState, seat: Seat): ChaseView {
  const role = ROLE_OF_SEAT[seat], { board, ending } = position;
  return {
    role,
    cell: position[role],
    board,
    turns: turns.map((turn) =>
      turn.role === role ? turn : { role: turn.role, signal: turn.signal }
    ),
    end: ending && { ending, opponent: position[rival(role)] },
  };
}

function at(cell: Cell): string {
  return `(${pointOf(RULES.size, cell).join(",")})`;
}

function describeTurn(turn: ChaseView["turns"][number]): string {
  if ("action" in turn) return `You played ${nameOf(turn.from, turn.action)}.`;
  const { barrier, claim, hint } = turn.signal;
  const claimed = claim === null ? "took a turn" : `claimed ${at(claim)}`;
  const action = barrier === null ? claimed : `walled ${at(barrier)}`;
  return `The ${turn.role} ${action}${hint === "" ? "." : ` and said: "${hint}"`}`;
}

function draw({ role, cell, board, turns }: ChaseView): string {
  const scent = lastScent(turns, rival(role));
  const glyphAt = (here: Cell): string => {
    if (board.barriers.includes(here)) return "#";
    return here === cell ? "Y" : scent[here] ? scent[here].toFixed(1) : ".";
  };
  const line = (items: readonly (string | number)[]): string =>
    items.map((item) => `${item}`.padStart(3)).join(" ");
  const indices = range(RULES.size);
  const rows = indices.map((y) => [y, ...indices.map((x) => glyphAt(y * RULES.size + x))]);
  return [["", ...indices], ...rows].map(line).join("\n");
}

function notes({ role, cell, board, turns, end }: ChaseView): string[] {
  const opponent = rival(role), steps = turns.filter((turn) => turn.role === "thief").length;
  const scentHere = lastScent(turns, opponent)[cell];
  const how = end?.ending.result === "capture" ? `was caught by ${end.ending.by}` : "survived";
  return [
    `You are player ${ROLE_OF_SEAT.indexOf(role) + 1}, the ${role}, at ${at(cell)} (row, column).`,
    `Y is you, # is a barrier and a number is the ${opponent}'s scent; under you it is ${scentHere}.`,
    `The thief has made ${steps} of its ${RULES.maxSteps} steps, and the police has ` +
    `${count(barriersLeft(RULES, board), "barrier")} left.`,
    ...end ? [`The thief ${how}. The ${opponent} ended at ${at(end.opponent)}.`] : [],
  ];
}

export const chase: TableGame<ChaseState, ChaseView> = {
  name: "chase",
  title: "Cops and robbers",
  summary: "The league's chase on a 7x7 grid, where each player follows the other by scent.",
  moveFormat: "N, S, E, W or STAY; for the police also wall:N, wall:S, wall:E or wall:W.",
  rules: `# Cops and robbers

The board is ${RULES.size}x${RULES.size}. A cell is (row,column), from (0,0) at the top left. Player 1 is the thief, who starts
at ${at(RULES.start.thief)} and moves first. Player 2 is the police, who starts at ${
    at(RULES.start.police)
  }.

- A move is \`N\` (up), \`S\`, \`E\`, \`W\` or \`STAY\`. Nobody crosses a barrier or leaves the board.
- Instead of moving, the police may put a barrier on a neighbouring cell for good: \`wall:N\`,
  \`wall:S\`, \`wall:E\` or \`wall:W\`. It has ${RULES.barrierQuota}, and both players see them.
- The police wins by ending its move on the thief's cell, by walling that cell, or by leaving the
  thief no free neighbour. Each of its turns tells the thief which cell it claimed or walled.
- The thief wins by making its step ${RULES.maxSteps}.

You are not shown the opponent, but you smell it. Its scent is strongest (0.8) on the cell where its
last turn ended, weaker for two cells around, and fades by ${RULES.scent.decay} a turn. Scent is always true. The
opponent also says something each turn, and that may be a lie.

The opponent \`architect\` plays only the police and \`openspace\` only the thief; in the other role
\`solver\` stands in.
`,
  usualMoves: 25,
  perfectInformation: false,
  opponents: ["solver", "architect", "openspace", "greedy", "random"],
  // The solver's police always wins, so a game against it would say nothing about a thief.
  beatableSecondPlayer: "architect",
  analysts: ["solver"],
  start: () => ({ position: newGame(RULES), turns: [] }),
  standing({ position: { turn, ending } }) {
    const seatOf = (role: Role): Seat => ROLE_OF_SEAT.indexOf(role) as Seat;
    return { turn: seatOf(turn), result: ending ? seatOf(winnerOf(ending.result)!) : UNDECIDED };
  },
  play: after,
  view: viewOf,
  scene: (view) => ({
    board: draw(view),
    notes: notes(view),
    history: view.turns.map(describeTurn),
    legalMoves: actionsOf(RULES, view.board, view.role, view.cell)
      .map((action) => nameOf(view.cell, action)),
  }),
  diagram({ position: { thief, police, board }, turns }, seat) {
    const scent = lastScent(turns, ROLE_OF_SEAT[other(seat)]);
    return { kind: "chase", board, thief, police, scent: [...scent] };
  },
  // The brains take long to load, and only a Worker that plays the chase needs them.
  choose: async (view, brain, effort) =>
    (await import("./chase_brains.ts")).choose(view, brain, effort),
  rank: async (view, _, effort) => (await import("./chase_brains.ts")).advise(view, effort),
  grade: async (view, move, effort) =>
    (await import("./chase_brains.ts")).grade(view, move, effort),
};
