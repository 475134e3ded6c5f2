/** What the words of a hint mean: the places that they name, and what they claim. */
import { type Cell, type Direction, type Move, pointOf, shifted } from "../../chase/mod.ts";

/** What gives the words of a hint their meaning: the board, and the city that the terms name. */
export interface City {
  readonly size: number;
  readonly setting: string;
}

/** One of the nine blocks of the board, numbered row by row from the north-west. */
export type District = number;

export const DISTRICT_COUNT = 9;

// By district. Nothing signed fixes these; they are the meanings that SMNGRP05's hints have.
const LANDMARKS = new Map<string, readonly (readonly string[])[]>([
  ["new york", [
    ["Harlem", "Columbia"],
    ["the Bronx", "Yankee Stadium"],
    ["Astoria", "Queens"],
    ["Chelsea", "the Highline"],
    ["Midtown", "Broadway"],
    ["Gramercy", "the UN"],
    ["Tribeca", "Battery Park"],
    ["SoHo", "Chinatown"],
    ["Brooklyn", "Dumbo"],
  ]],
  ["london", [
    ["Camden", "Hampstead"],
    ["Islington", "Angel"],
    ["Hackney", "Shoreditch"],
    ["Kensington", "Notting Hill"],
    ["Soho", "Holborn"],
    ["Whitechapel", "Aldgate"],
    ["Chelsea", "Battersea"],
    ["Southwark", "Borough"],
    ["Greenwich", "Peckham"],
  ]],
  ["paris", [
    ["Batignolles", "Clichy"],
    ["Montmartre", "Sacre Coeur"],
    ["Belleville", "Buttes Chaumont"],
    ["Passy", "Trocadero"],
    ["the Louvre", "Chatelet"],
    ["Bastille", "Nation"],
    ["Grenelle", "the Eiffel Tower"],
    ["Montparnasse", "Denfert"],
    ["Bercy", "Tolbiac"],
  ]],
]);

const BEARINGS = [
  "the northwest",
  "the north side",
  "the northeast",
  "the west side",
  "the centre",
  "the east side",
  "the southwest",
  "the south side",
  "the southeast",
];

const DISTRICTS_BY_WORD = new Map([...LANDMARKS].map(([setting, districts]) => [
  setting,
  new Map(districts.flatMap((names, district) => names.map((name) => [keyword(name), district]))),
]));

function keyword(name: string): string {
  return name.replace(/^the /, "").split(" ")[0].toLowerCase();
}

function settingOf(city: City): string {
  return city.setting.trim().toLowerCase();
}

/** What a hint may call a district: its landmarks, or its bearing in a city without any. */
export function namesOf(city: City, district: District): readonly string[] {
  return LANDMARKS.get(settingOf(city))?.[district] ?? [BEARINGS[district]];
}

export function districtOf(size: number, cell: Cell): District {
  const [row, col] = pointOf(size, cell);
  return 3 * Math.floor(3 * row / size) + Math.floor(3 * col / size);
}

/** What a hint says about the turn that it came with. */
export interface HintClaim {
  readonly kind: "area" | "direction";
  /** In plain words, such as `north-west`, `not harlem` or `E`. */
  readonly gist: string;
  readonly holds: (from: Cell, to: Cell) => boolean;
  /** Whether the speaker was across the board from the area, or went the other way. */
  readonly reversed: (from: Cell, to: Cell) => boolean;
  /** The share of all turns that it would be true of: the less, the more the hint says. */
  readonly breadth: number;
}

/** Far more than any word limit allows; the rest of a longer hint is not read. */
const READ_CHARACTERS = 1000;

/** Speakers repeat themselves, and each of our own hints is read more than once. */
const REMEMBERED = 1000;
const known = new Map<string, HintClaim | null>();

const COMPASS = new Map<string, Direction>([
  ["north", "N"],
  ["uptown", "N"],
  ["south", "S"],
  ["downtown", "S"],
  ["east", "E"],
  ["west", "W"],
]);

// These are bearings only in the right company: compare "top left corner" and "you left a trail".
const SIDES = new Map<string, Direction>([
  ["up", "N"],
  ["top", "N"],
  ["upper", "N"],
  ["down", "S"],
  ["bottom", "S"],
  ["lower", "S"],
  ["right", "E"],
  ["left", "W"],
]);

const TRAVEL =
  /^(mov(e|ed|ing)|head(ed|ing)?|step(ped|ping)?|slip(ped|ping)|walk(ed|ing)|turn(ed|ing)|went|go(ing)?|r[au]n(ning)?|cut(ting)?|fle(d|eing)|drift(ed|ing)|dash(ed|ing))$/;
const NEGATION = /^(not|never|nowhere|far|away)$|n't$/;
const LISTENER = /^you/;
const SPEAKER = /^(i|me|my|we|us|our)('|$)/;
const CENTRE = /^(cent(re|er|ral)|middle)$/;
const EDGE = /^(edge|border|outskirts|perimeter)$/;
const PART = /^(side|half|corner|edge|row|column)$/;
const STILL =
  /\b(stay(ed|ing)? put|st(and|ood|anding|aying) still|h(o|e)ld(ing)? (my )?position)\b|(not|n't) moved?\b/;

/**
 * The area or direction that a hint claims for its speaker, or null if it claims none. The first
 * clause that names one decides.
 *
 * @example
 * readHint("I moved east.", city)?.gist; // "E"
 * readHint("You won't find me near Harlem", city)?.gist; // "not harlem"
 */
export function readHint(hint: string, city: City): HintClaim | null {
  if (hint === "") return null;
  const text = hint.slice(0, READ_CHARACTERS);
  if (known.size >= REMEMBERED) known.clear();
  return known.getOrInsertComputed(`${city.size} ${city.setting}\n${text}`, () => read(text, city));
}

function read(hint: string, city: City): HintClaim | null {
  const text = hint.toLowerCase().replaceAll("’", "'")
    .replace(/\b(north|south)-?(east|west)/g, "$1 $2")
    .replace(/\b(north|south|east|west)(ern|side)\b/g, "$1 side")
    .replace(/\b(north|south|east|west)(wards?|bound)\b/g, "moving $1");
  for (const clause of text.split(/[.,;:!?—]|--|\bbut\b/)) {
    const claim = readClause(clause, city);
    if (claim !== null && claim.breadth > 0 && claim.breadth < 1) return claim;
  }
  return null;
}

/** Whether a hint was true of the turn it came with, or null if it claimed nothing. */
export function hintWasTrue(hint: string, city: City, from: Cell, to: Cell): boolean | null {
  return readHint(hint, city)?.holds(from, to) ?? null;
}

function readClause(clause: string, city: City): HintClaim | null {
  const words = clause.match(/[a-z']+/g) ?? [];
  let negated = false, aboutListener = false;
  for (const [at, word] of words.entries()) {
    if (LISTENER.test(word)) aboutListener = true;
    else if (SPEAKER.test(word)) aboutListener = false;
    else if (NEGATION.test(word)) negated = true;
    else if (!aboutListener) {
      const claim = claimAt(words, at, city);
      if (claim !== null) return negated ? denial(claim) : claim;
    }
  }
  return !aboutListener && STILL.test(clause) ? directionClaim(city.size, ["STAY"]) : null;
}

function claimAt(words: readonly string[], at: number, city: City): HintClaim | null {
  const { size } = city, word = words[at];
  const district = DISTRICTS_BY_WORD.get(settingOf(city))?.get(word);
  if (district !== undefined) {
    const inside = (wanted: number) => (cell: Cell): boolean => districtOf(size, cell) === wanted;
    return areaClaim(size, word, inside(district), inside(DISTRICT_COUNT - 1 - district));
  }
  if (COMPASS.has(word) || SIDES.has(word)) return bearingAt(words, at, size);
  if (CENTRE.test(word)) {
    return shapeClaim(size, "centre", (...offsets) => offsets.every((by) => Math.abs(by) <= 0.5));
  }
  if (!/^(the|a)$/.test(words[at - 1] ?? "")) return null;
  if (EDGE.test(word)) {
    return shapeClaim(size, "edge", (...offsets) => offsets.some((by) => Math.abs(by) === 1));
  }
  return word === "corner"
    ? shapeClaim(size, "corner", (...offsets) => offsets.every((by) => Math.abs(by) > 0.5))
    : null;
}

function bearingAt(words: readonly string[], at: number, size: number): HintClaim | null {
  const [before = "", word, after = ""] = [words[at - 1], words[at], words[at + 1]];
  const first = (COMPASS.get(word) ?? SIDES.get(word))!;
  const second = COMPASS.get(after) ?? SIDES.get(after);
  const vertical = (direction: Direction): boolean => direction === "N" || direction === "S";
  const paired = second !== undefined && vertical(first) && !vertical(second);
  const bearings = paired ? [first, second] : [first];
  // "Going up" is said of walls too, so a side word needs a step already taken.
  const travelled = TRAVEL.test(before) && (COMPASS.has(word) || /(ed|went|ran)$/.test(before));
  if (travelled) return directionClaim(size, bearings);
  if (!COMPASS.has(word) && !paired && !PART.test(after)) return null;
  // The middle line belongs to both halves, so that no honest speaker on it is called a liar.
  return shapeClaim(
    size,
    paired ? `${word}-${after}` : word,
    (down, across) =>
      bearings.every((bearing) => ({ N: -down, S: down, E: across, W: -across })[bearing] >= 0),
  );
}

const REVERSE: Record<Move, Move> = { N: "S", S: "N", E: "W", W: "E", STAY: "STAY" };

function directionClaim(size: number, moves: readonly Move[]): HintClaim {
  return {
    kind: "direction",
    gist: moves.join(""),
    holds: (from, to) => moves.some((move) => shifted(size, from, move) === to),
    reversed: (from, to) => moves.some((move) => shifted(size, from, REVERSE[move]) === to),
    breadth: moves.length / 5,
  };
}

/** `inside` takes a cell's offsets from the middle of the board, scaled so that an edge is at 1. */
function shapeClaim(
  size: number,
  gist: string,
  inside: (down: number, across: number) => boolean,
): HintClaim {
  const middle = (size - 1) / 2;
  const facing = (sign: number) => (cell: Cell): boolean => {
    const [row, col] = pointOf(size, cell);
    return inside(sign * (row - middle) / middle, sign * (col - middle) / middle);
  };
  return areaClaim(size, gist, facing(1), facing(-1));
}

function denial(claim: HintClaim): HintClaim {
  return {
    kind: claim.kind,
    gist: `not ${claim.gist}`,
    holds: (from, to) => !claim.holds(from, to),
    reversed: (from, to) => !claim.reversed(from, to),
    breadth: 1 - claim.breadth,
  };
}

function areaClaim(
  size: number,
  gist: string,
  inside: (cell: Cell) => boolean,
  across: (cell: Cell) => boolean,
): HintClaim {
  let covered = 0;
  for (let cell = 0; cell < size * size; cell++) if (inside(cell)) covered++;
  return {
    kind: "area",
    gist,
    holds: (_, to) => inside(to),
    reversed: (_, to) => across(to),
    breadth: covered / (size * size),
  };
}
