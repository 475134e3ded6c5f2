/** A dossier made ready for judging or showing: turns paired with records, and placed on the board. */
import { pointOf, type Role, type Rules } from "../chase/mod.ts";
import { rulesOf } from "../protocol/terms.ts";
import { bind, type Binding } from "./binding.ts";
import { conductOf } from "./conduct.ts";
import type { Dossier, Side } from "./dossier.ts";
import type { Fields } from "./loose.ts";
import { bindsRun, openingOf } from "./opening.ts";
import { checkOutcome } from "./outcome.ts";
import { type Player, referee, type Replay } from "./referee.ts";
import { type Track, tracksOf } from "./track.ts";
import type { Fault } from "./verdict.ts";

export interface SideReading extends Binding {
  /** The live turn that broke the protocol, if one did. */
  readonly violation: Fault | null;
  readonly opening: Fields;
  readonly track: Track;
}

export interface Reading {
  readonly rules: Rules;
  readonly sides: Readonly<Record<Role, SideReading>>;
  readonly replay: Replay;
}

/** Of the axis orders that the records allow, takes the one in which the game is legal longest. */
export function readDossier(dossier: Dossier): Reading {
  const rules = rulesOf(dossier.terms);
  let best: Reading | undefined, bestStep = -1;
  const thieves = candidates(rules, "thief", dossier);
  for (const police of candidates(rules, "police", dossier)) {
    for (const thief of thieves) {
      const replay = referee(rules, {
        police: playerOf(dossier.sides.police, police),
        thief: playerOf(dossier.sides.thief, thief),
      });
      const reading = { rules, sides: { police, thief }, replay };
      const legal = replay.kind === "legal";
      if (legal && !checkOutcome(rules, dossier, replay, thief.undelivered, [])) return reading;
      const step = legal ? Infinity : replay.fault.step ?? 0;
      if (step > bestStep) [best, bestStep] = [reading, step];
    }
  }
  return best!;
}

function candidates(rules: Rules, role: Role, { sides, holder }: Dossier): SideReading[] {
  const side = sides[role];
  const conduct = side.turns && conductOf(rules, role, side.turns, sides[holder].claim);
  const binding = bind(role, { ...side, turns: conduct?.played ?? null }, rules.maxSteps);
  const opening = openingOf(binding.records), violation = conduct?.violation ?? null;
  return tracksOf(role, pointOf(rules.size, rules.start[role]), binding.entries)
    .map((track) => ({ ...binding, violation, opening, track }));
}

function playerOf(side: Side, { track, opening }: SideReading): Player {
  const seen = side.records !== null || side.turns !== null;
  // Past a gap with no live turn, an unseen barrier or claim could explain anything.
  const gap = track.strides.findIndex(({ entry }) => entry.turn === null && entry.record === null);
  const strides = gap < 0 ? track.strides : track.strides.slice(0, gap);
  return {
    strides: seen ? strides : null,
    claim: gap < 0 ? side.claim : null,
    strict: bindsRun(opening),
  };
}
