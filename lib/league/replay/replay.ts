/** From a judged log to the positions and beliefs that a replay shows. Nothing here draws. */
import { basename } from "node:path";
import {
  type Board,
  byRole,
  type Cell,
  emptyBoard,
  type Frame,
  isBarrier,
  rival,
  type Role,
  type Rules,
  withBarrier,
} from "../../chase/mod.ts";
import { rulesOf } from "../../chase/terms.ts";
import type { Belief, Signal } from "../../engine/brain.ts";
import { Player, type PlayerOptions, type Reputation } from "../../engine/player.ts";
import { seededRandom } from "../../platform/random.ts";
import { type Audit, type Step, stepsOf, type SubGameRecord, type Verdict } from "../audit/mod.ts";
import type { JudgedSeries } from "../saved/mod.ts";

/** One sub-game, ready to step through. All its text is outside text. */
export interface Replay {
  /** The file's name, without its folder. */
  readonly name: string;
  readonly teams: Readonly<Record<Role, string | null>>;
  readonly audit: Audit;
  /** As the log records it. */
  readonly result: string | null;
  readonly number: number | null;
  readonly rules: Rules;
  /** The player whose log this is. */
  readonly holder: Role;
  /** Nothing of the other player is in the log, nor in one joined to it. */
  readonly oneSided: boolean;
  readonly positions: readonly SubGamePosition[];
  /** What the holder believed at each position. Empty if the log lacks the turns that it received. */
  readonly beliefs: readonly (Belief | null)[];
  /** The position that a failed audit points to. */
  readonly offence: number | null;
}

/** The replays of one team's series. Trust in hints carries over from one sub-game to the next. */
export function replaysOf({ subGames }: Pick<JudgedSeries, "subGames">): Replay[] {
  let reputation: Reputation | undefined, previous: number | null = null;
  return subGames.map(({ log: { path, groupId, opponentId, result, beliefLock }, ...judged }) => {
    const { number, holder, sides, terms } = judged.subGame, { setting } = terms;
    const rules = rulesOf(terms), positions = subGamePositions(judged.subGame);
    if (previous === null || number !== previous + 1) reputation = undefined;
    const { turns, records } = sides[rival(holder)];
    const recalled = turns === null
      ? null
      : recollect({ rules, role: holder, setting, beliefLock, reputation }, positions);
    reputation = recalled?.reputation;
    previous = number;
    return {
      name: basename(path),
      teams: byRole(holder, groupId, opponentId),
      audit: judged.audit,
      oneSided: turns === null && records === null,
      beliefs: recalled?.beliefs ?? [],
      offence: offenceOf(judged.audit.verdict, positions),
      number,
      rules,
      holder,
      result,
      positions,
    };
  });
}

/** The offending turn; for one that the log lacks, the last position before it. */
function offenceOf(verdict: Verdict, positions: readonly SubGamePosition[]): number | null {
  if (verdict.kind === "verified") return null;
  const { by, step } = verdict;
  return positions.findLastIndex(({ turn }) =>
    turn === null || step === null || turn.step < step ||
    (turn.step === step && (turn.role === "thief" || by === "police"))
  );
}

export interface SubGamePosition {
  /** The turn that led here; null at the start. */
  readonly turn: Step | null;
  readonly board: Board;
  /** Null for a player whose cell the log does not give. */
  readonly cells: Readonly<Record<Role, Cell | null>>;
  /** Each player's latest frame. */
  readonly scent: Readonly<Record<Role, Frame | null>>;
}

/** The start, and the position after each turn. Illegal turns are shown as revealed. */
export function subGamePositions(subGame: SubGameRecord): SubGamePosition[] {
  const rules = rulesOf(subGame.terms), steps = stepsOf(subGame);
  // The sort is stable, which keeps the thief's step ahead of the police's.
  const turns = [...steps.thief, ...steps.police].sort((a, b) => a.step - b.step);
  const positions: SubGamePosition[] = [{
    turn: null,
    board: emptyBoard(rules.size),
    cells: rules.start,
    scent: { police: null, thief: null },
  }];
  for (const turn of turns) {
    const before = positions.at(-1)!;
    const { role, cell, action } = turn;
    const placed = action?.kind === "barrier" ? [action.cell] : [];
    // With no police in the log, the thief's own list is all that tells of the barriers.
    const listed = steps.police.length === 0 ? turn.knownBarriers ?? [] : [];
    const cellOf = (player: Role): Cell | null =>
      player === role ? cell : isBehind(steps[player], turn) ? null : before.cells[player];
    positions.push({
      turn,
      board: [...placed, ...listed].reduce(withNewBarrier, before.board),
      cells: { police: cellOf("police"), thief: cellOf("thief") },
      scent: { ...before.scent, [role]: turn.scent },
    });
  }
  return positions;
}

/** Whether a player has moved before `turn`, the other's, in a way that the log does not hold. */
function isBehind(steps: readonly Step[], turn: Step): boolean {
  return steps.length < (turn.role === "police" ? turn.step : turn.step - 1);
}

function withNewBarrier(board: Board, cell: Cell): Board {
  return isBarrier(board, cell) ? board : withBarrier(board, cell);
}

/**
 * What one player believed at each position, by giving a `Player` the turns that it had in play, and
 * what it takes into its next sub-game. Beliefs are null from its first own turn that cannot be read.
 */
function recollect(
  options: Omit<PlayerOptions, "random">,
  positions: readonly SubGamePosition[],
): { beliefs: Replay["beliefs"]; reputation: Reputation } {
  const player = new Player({ ...options, random: seededRandom(0) });
  const path: (Cell | null)[] = [];
  let lost = false;
  const beliefs = positions.map(({ turn }) => {
    if (turn?.role === rival(options.role)) {
      if (!turn.caught) player.hear(heardIn(turn));
      path.push(turn.cell);
    } else if (turn?.action) player.played(turn.action, turn.hint);
    else if (turn !== null) lost = true;
    return lost ? null : player.view().belief;
  });
  if (path.every((cell) => cell !== null)) player.review(path);
  return { beliefs, reputation: player.reputation };
}

/** What the other player got to know of a turn. */
export function heardIn({ scent, hint, action, claim }: Step): Signal {
  return { scent, hint, barrier: action?.kind === "barrier" ? action.cell : null, claim };
}
