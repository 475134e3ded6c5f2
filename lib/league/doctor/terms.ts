/** What the terms are, and what they mean for us. */
import { MAX_STEPS, ROLES } from "../../chase/mod.ts";
import { LEAGUE_TERMS, rulesOf, type Terms } from "../../chase/terms.ts";
import { Engine } from "../../engine/solver/mod.ts";
import { count } from "../../platform/text.ts";
import { agreedPart, hashOf } from "../artifacts/shared.ts";
import { parseExact } from "../protocol/json.ts";
import { gameUidOf } from "../protocol/seal.ts";
import type { Settings } from "../settings/settings.ts";
import { type CheckResult, passed } from "./finding.ts";

/** Larger boards take seconds to solve. */
const LARGEST_PROPOSED = 10;

const BELIEF_LOCK = "Do not accept yet: the belief lock keeps our police from the thief's exact " +
  "cell, which the proof needs. Ask to drop it.";

const OTHER_BRAIN = "All this is true of the solver brain, and game.toml chooses another.";

/** The most moves that our police needs against any thief, or null if it has no proof. */
type ProofLength = (terms: Terms) => number | null;

/** The fingerprint covers the signed terms alone, so it is equal whenever they are. */
export function describeTerms({ terms, team, league, gameJson }: Settings): CheckResult {
  const uid = league.gameUid ??
    (league.opponentId && gameUidOf(terms, team.group_id, league.opponentId));
  return passed([
    `${terms.board_size}x${terms.board_size} in "${terms.setting}", ` +
    `${count(terms.max_steps, "step")}, ${count(terms.barriers_max, "barrier")}, ` +
    `${count(terms.num_games, "sub-game")}.`,
    `Compare with theirs: fingerprint ${hashOf(terms).slice(0, 16)}`,
    ...uid ? [`A program that shows no fingerprint should show game_uid ${uid}`] : [],
    `With the very same game.json it shows config_sha256 ${
      hashOf(agreedPart(Object(parseExact(gameJson))))
    }`,
  ].join("\n"));
}

/** What the terms mean for the `solver` brains, and whether to accept them. */
export function adviseOnTerms({ terms, league, play }: Settings): CheckResult {
  const engine = new Engine();
  const proofLength: ProofLength = (terms) => {
    const prospect = engine.prospect(rulesOf(terms));
    return prospect.kind === "none" ? null : prospect.moves;
  };
  const moves = proofLength(terms);
  const lines = moves === null ? withoutProof(terms, proofLength) : [
    ...withProof(terms, moves, engine.lateGuarantee(rulesOf(terms))),
    ...league.beliefLock ? [BELIEF_LOCK] : [acceptance(terms), ...largerBoard(terms, proofLength)],
  ];
  const isSolver = ROLES.every((role) => play.brains[role] === "solver");
  return passed([...lines, ...isSolver ? [] : [OTHER_BRAIN]].join("\n"));
}

function withProof(terms: Terms, moves: number, lateRate: number | null): string[] {
  const spare = count(terms.max_steps - 1 - moves, "move");
  const late = lateRate && Math.floor(1000 * lateRate) / 10;
  return [
    "Our police has a proof: it catches any thief whose scent is current within " +
    `${count(moves, "move")}.`,
    ...late ? [`If that scent is a step late, it still catches at least ${late}%.`] : [],
    `A police that plays such a proof catches our thief too, with ${spare} to spare. ` +
    "Against a lesser one, arena measures its chances.",
  ];
}

function acceptance({ max_steps, barriers_max, num_games }: Terms): string {
  const isGenerous = max_steps > LEAGUE_TERMS.max_steps || barriers_max > LEAGUE_TERMS.barriers_max;
  return "Accept: with current scent we catch their thief every time" +
    (num_games % 2 === 0 ? ", and so cannot lose the series." : ".") +
    (isGenerous ? " Steps and barriers beyond what our proof needs help only their police." : "");
}

/** The largest board that our proof still fits leaves the other police the least room for error. */
function largerBoard(terms: Terms, proofLength: ProofLength): string[] {
  let advice: string[] = [];
  for (let size = terms.board_size + 1; size <= LARGEST_PROPOSED; size++) {
    const moves = proofLength({ ...terms, board_size: size });
    if (moves === null) break;
    advice = [
      `If their scent is current, grid_size ${size} favours us more: our proof takes ${
        count(moves, "move")
      }, ` +
      `so their police has far less time to waste.`,
    ];
  }
  return advice;
}

function withoutProof(terms: Terms, proofLength: ProofLength): string[] {
  return [
    "Our police has no proof on these terms, so a good thief may outlast it.",
    "We know of no police that catches our thief by force either. To measure both, give these terms to arena.",
    `Do not accept yet, as the series may well end level. ${proposal(terms, proofLength)}`,
  ];
}

/** Legal limits, not far above the least, that give a proof on the same board. */
function proposal(terms: Terms, proofLength: ProofLength): string {
  const plenty = { ...terms, max_steps: MAX_STEPS, barriers_max: terms.board_size ** 2 };
  const moves = proofLength(plenty);
  const league = "the league's own terms, 7x7 with 35 steps and 14 barriers";
  if (moves === null) return `Propose ${league}, on which it has one.`;
  const max_steps = Math.max(LEAGUE_TERMS.max_steps, moves + 1);
  const barriers =
    [0, 1, 2, 3, terms.board_size].map((walls) =>
      Math.max(LEAGUE_TERMS.barriers_max, walls * terms.board_size)
    )
      .find((barriers_max) => proofLength({ ...terms, max_steps, barriers_max }) !== null) ??
      plenty.barriers_max;
  return `It has a proof with max_moves and survival_threshold at ${max_steps} and max_barriers at ${barriers}. ` +
    `Propose that${terms.board_size === LEAGUE_TERMS.board_size ? "" : `, or ${league}`}.`;
}
