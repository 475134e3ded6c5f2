/** Wording that the live screen, the replay and its page share. */
import type { Verdict } from "../lib/league/audit/verdict.ts";
import type { Move } from "../lib/chase/mod.ts";
import { percentage, printable } from "../lib/platform/text.ts";

/**
 * Outside text for one line of a screen. Joined and toned emoji fall apart into plain ones, whose
 * width every terminal agrees on.
 */
export function oneLine(text: string, limit: number = 400): string {
  return printable(text, limit).replace(
    /[\p{Default_Ignorable_Code_Point}\p{Emoji_Modifier}]/gu,
    "",
  );
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A smaller chance would read as 0%. */
export const FAINTEST_CHANCE = 0.005;

export function percent(share: number): string {
  return `${percentage(share < FAINTEST_CHANCE ? 0 : share)}%`;
}

/** Such as "✓ verified" or "✗ tampered". */
export function verdictBadge({ kind }: Verdict): string {
  return `${kind === "verified" ? "✓" : "✗"} ${kind}`;
}

export const ARROWS: Readonly<Record<Move, string>> = { N: "↑", S: "↓", E: "→", W: "←", STAY: "·" };

export const COMPASS: Readonly<Record<Move, string>> = {
  N: "north",
  S: "south",
  E: "east",
  W: "west",
  STAY: "in place",
};
