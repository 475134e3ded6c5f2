/** The built-in brains, by the names that users give them. */
import type { Role } from "../../chase/mod.ts";
import { UserError } from "../../platform/errors.ts";
import { suggestionFor } from "../../platform/spelling.ts";
import { printable } from "../../platform/text.ts";
import type { Brain, BrainContext, BrainFactory, GameContext } from "../brain.ts";
import { Engine } from "../solver/mod.ts";
import { lookaheadPolice } from "./planner.ts";
import { halver, solverPolice } from "./police.ts";
import {
  aimless,
  alphaBetaThief,
  architect,
  erring,
  evader,
  fixedDepthPolice,
  greedy,
  openspace,
  repeating,
  safeWalker,
  sitter,
  trapper,
  wallBuilder,
} from "./sparring.ts";
import { solverThief } from "./thief.ts";

/** Scripts and plug-ins need give no more than the rules, a generator and a budget. */
type NamedFactory = (context: Omit<GameContext, "memory"> & Partial<BrainContext>) => Brain;

export interface BuiltInBrain {
  readonly name: string;
  readonly roles: readonly Role[];
  readonly summary: string;
  readonly factories: Readonly<Partial<Record<Role, NamedFactory>>>;
}

function builtIn(
  name: string,
  summary: string,
  given: Partial<Record<Role, BrainFactory>>,
): BuiltInBrain {
  const factories: Partial<Record<Role, NamedFactory>> = {}, roles = Object.keys(given) as Role[];
  for (const role of roles) {
    factories[role] = ({ engine = new Engine(), memory = [], seriesSeed = 0, ...context }) =>
      given[role]!({ ...context, engine, memory, seriesSeed });
  }
  return { name, roles, summary, factories };
}

const SOLVER = builtIn("solver", "Plays the proved capture as police and searches as thief", {
  police: solverPolice,
  thief: solverThief,
});

export const BRAINS: readonly BuiltInBrain[] = [
  SOLVER,
  builtIn("architect", "Shrinks the thief's room with fences", { police: architect }),
  builtIn("openspace", "Keeps as much room as it can", { thief: openspace }),
  builtIn("greedy", "Walks straight towards the opponent, or straight away", {
    police: greedy,
    thief: greedy,
  }),
  builtIn("random", "Makes any legal move", { police: aimless, thief: aimless }),
  builtIn("walker", "Walks at random among the cells out of reach", { thief: safeWalker }),
  builtIn("evader", "Keeps out of reach, then prefers territory and exits", { thief: evader }),
  builtIn("alphabeta", "Searches four plies after each move", { thief: alphaBetaThief }),
  builtIn("trapper", "Herds the thief into a corner and walls its exits", { police: trapper }),
  ...[4, 6, 8].map((plies) =>
    builtIn(`lookahead${plies}`, `Searches ${plies} plies ahead`, {
      police: fixedDepthPolice(plies),
    })
  ),
  ...[2, 3, 4].map((moves) =>
    builtIn(`wall${moves}`, `Walls the middle line, then searches ${moves} moves ahead`, {
      police: wallBuilder(moves),
    })
  ),
  builtIn("halver", "Halves the thief's rectangle with walls until it is caught", {
    police: halver,
  }),
  builtIn("sitter", "Walks to one cell for the whole series, and stays there", { thief: sitter }),
  builtIn("repeater", "Walks its last sub-game's path again while it can", {
    thief: repeating(openspace),
  }),
  builtIn("planner", "The solver without its proofs: plans against the thief's habits", {
    police: lookaheadPolice,
  }),
  builtIn("erring", "The solver, with one move in five made at random", {
    police: erring(solverPolice, aimless, 1 / 5),
  }),
];

/**
 * The brain of that name. One that does not play `role` leaves it to `solver`. Games that bring no
 * engine share the factory's own.
 */
export function brainFor(name: string, role: Role): NamedFactory {
  const wanted = name.trim().toLowerCase();
  const brain = BRAINS.find((known) => known.name === wanted);
  if (brain === undefined) {
    const names = BRAINS.map((known) => known.name), likely = suggestionFor(wanted, names);
    const suggestion = likely === undefined ? "" : ` Did you mean ${likely}?`;
    throw new UserError(
      `There is no brain called "${printable(name)}".${suggestion} Choose one of: ${
        names.join(", ")
      }.`,
    );
  }
  const factory = brain.factories[role] ?? SOLVER.factories[role]!, engine = new Engine();
  return (context) => factory({ engine, ...context });
}
