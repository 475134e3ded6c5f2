/** Our own hints: when to lie, and in which words. */
import type { Cell, Role } from "../../chase/mod.ts";
import type { Intent } from "../../chase/terms.ts";
import { pick, type Random } from "../../platform/random.ts";
import {
  type City,
  type District,
  DISTRICT_COUNT,
  districtOf,
  hintWasTrue,
  namesOf,
} from "./reading.ts";

/** `banked` is how Gridlock talks; the others are sparring styles for the arena. */
export type HintStyle = "banked" | "honest" | "liar";

export interface Speech {
  readonly text: string;
  readonly intent: Intent;
}

/** The turn that a hint goes with. */
export interface HintContext {
  readonly city: City;
  readonly role: Role;
  readonly cell: Cell;
  readonly maxWords: number;
  /** The trust that our hints have earned, by the detector that we run on the opponent's. */
  readonly credibility: number;
  /** Whether a capture hangs on the opponent's next guess. */
  readonly decisive: boolean;
}

/** A lie is told only when it is likely to be believed. */
const CREDIBLE = 0.65;
/** Above this another truth earns too little to be worth what it gives away. */
const TRUSTED = 0.75;

export function compose(random: Random, style: HintStyle, context: HintContext): Speech {
  const { city, role, cell, maxWords } = context;
  const district = districtToName(random, style, context);
  const place = district === null ? null : pick(random, namesOf(city, district));
  const text = phrase(random, role, place, maxWords);
  const intent = hintWasTrue(text, city, cell, cell) === false ? "lie" : "truth";
  return { text, intent };
}

function districtToName(random: Random, style: HintStyle, context: HintContext): District | null {
  const { city, cell, credibility, decisive } = context;
  const here = districtOf(city.size, cell);
  if (style === "honest") return here;
  if (style === "liar" || (decisive && credibility >= CREDIBLE)) return decoy(random, here);
  return decisive || credibility >= TRUSTED ? null : here;
}

/** Any other district: always naming the opposite one would tell as much as the truth. */
function decoy(random: Random, here: District): District {
  return (here + 1 + Math.floor(random() * (DISTRICT_COUNT - 1))) % DISTRICT_COUNT;
}

// Other peers read hints by keyword, so these avoid stray bearings, shapes and negations.
const ABOUT_A_PLACE: Record<Role, readonly string[]> = {
  thief: [
    "Lying low in @ until the sirens pass.",
    "Watching the blue lights from @.",
    "Lovely night for a stroll through @.",
    "Counting the loot somewhere in @.",
    "I just bought a coffee in @. Join me?",
    "The rooftops of @ suit me fine.",
    "Blending in with the crowd around @.",
    "Greetings from @, officer.",
    "A friend in @ is lending me a sofa.",
    "Try @.",
  ],
  police: [
    "Patrol car rolling through @.",
    "I am knocking on every door in @.",
    "Dispatch, show me on foot in @.",
    "My torch is searching @ tonight.",
    "Taking statements around @. People remember faces.",
    "The dogs and I have reached @.",
    "I am unrolling the tape across @.",
    "Stakeout in @, with plenty of coffee.",
    "Checking the cellars of @ one by one.",
    "Patrolling @.",
  ],
};

const SMALL_TALK: Record<Role, readonly string[]> = {
  thief: [
    "Is that siren meant for me?",
    "Your shift ends before my luck does.",
    "Mind the puddles, officer.",
    "I admire the bricklaying.",
    "Warmer. Or was it colder?",
    "Tick tock.",
  ],
  police: [
    "The paperwork is already filled in.",
    "Every street ends somewhere.",
    "I brought handcuffs in your size.",
    "This city shrinks by the minute.",
    "Take your time. I am paid by the hour.",
    "Soon.",
  ],
};

export function wordCount(text: string): number {
  return text.match(/\S+/g)?.length ?? 0;
}

/** A line that puts the speaker in `place`, or small talk for null. Empty if none is so short. */
function phrase(random: Random, role: Role, place: string | null, maxWords: number): string {
  const lines = place === null ? SMALL_TALK[role] : ABOUT_A_PLACE[role];
  const first = Math.floor(random() * lines.length);
  for (let tried = 0; tried < lines.length; tried++) {
    const line = lines[(first + tried) % lines.length].replace("@", place ?? "");
    if (wordCount(line) <= maxWords) return line;
  }
  return "";
}
