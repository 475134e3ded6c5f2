/** One game between two brains, each seeing only what a peer would. */
import {
  type Action,
  type Cell,
  type Game,
  newGame,
  play,
  rival,
  type Role,
  type Rules,
} from "../chase/mod.ts";
import type { Intent } from "../chase/terms.ts";
import type { AnyBrainFactory, Memory, Signal } from "../engine/brain.ts";
import { PLAIN_SENDER, Player, type Reputation } from "../engine/player.ts";
import { Engine } from "../engine/solver/mod.ts";
import {
  claimsFor,
  type Conditions,
  placeInSeries,
  randomFor,
  rulesFor,
  seriesLength,
} from "./conditions.ts";
import { forgedScent, scentSource } from "./scent.ts";

export type Brains = Readonly<Record<Role, AnyBrainFactory>>;

export interface ArenaTurn {
  readonly action: Action;
  readonly signal: Signal;
  readonly intent: Intent;
}

export interface ThinkingTime {
  moves: number;
  totalMs: number;
  longestMs: number;
}

export interface BrainFault {
  readonly game: number;
  readonly role: Role;
  readonly step: number;
  readonly fault: string;
}

interface Learned {
  readonly reputation: Reputation;
  readonly memory: Memory;
}

/** A finished game. Plain data. */
export interface ArenaGame {
  readonly number: number;
  readonly rules: Rules;
  readonly captured: boolean;
  /** The thief's first. */
  readonly turns: readonly ArenaTurn[];
  readonly thinking: Readonly<Record<Role, ThinkingTime>>;
  readonly faults: readonly BrainFault[];
  /** For the next game of the series; null after its last. */
  readonly learned: Readonly<Record<Role, Learned>> | null;
}

const NO_CLAIM = { tested: null, sent: null };
const SILENCE = { text: "", intent: "truth" } as const;

export async function playGame(
  conditions: Conditions,
  brains: Brains,
  number: number,
  engine: Engine = new Engine(),
  learned: ArenaGame["learned"] = null,
): Promise<ArenaGame> {
  const { setting, budgetMs, hints, beliefLock } = conditions;
  const rules = rulesFor(conditions, number), random = randomFor(conditions, number, "talk");
  const place = placeInSeries(conditions, number);
  const seriesSeed = Math.floor(randomFor(conditions, number - place, "series")() * 2 ** 32);
  const sideOf = (role: Role) => {
    const hintStyle = role === "thief" && hints !== "off" ? hints : "banked";
    const { reputation = PLAIN_SENDER, memory = [] } = learned?.[role] ?? {};
    return {
      player: new Player({ rules, role, random, setting, beliefLock, hintStyle, reputation }),
      brain: brains[role](
        {
          rules,
          random: randomFor(conditions, number, role),
          budgetMs,
          memory,
          engine,
          seriesSeed,
        },
        (fault) => faults.push({ game: number, role, step: game.step, fault }),
      ),
      scent: conditions.scent[role] === "forged"
        ? forgedScent(rules, rules.start[role], randomFor(conditions, number, `${role}Scent`))
        : scentSource(rules, conditions.scent[role]),
      memory,
      thinking: { moves: 0, totalMs: 0, longestMs: 0 },
      path: [] as Cell[],
    };
  };
  const sides = { police: sideOf("police"), thief: sideOf("thief") };
  const turns: ArenaTurn[] = [], faults: BrainFault[] = [];
  let game = newGame(rules);
  while (game.ending === null) {
    const role = game.turn, { player, brain, scent, thinking, path } = sides[role];
    const view = player.view(), began = performance.now();
    let action = brain.choose(view);
    if (action instanceof Promise) action = await action;
    clock(thinking, performance.now() - began);
    const claims = role === "police" ? claimsFor(conditions, game, action) : NO_CLAIM;
    game = after(rules, game, action, claims.sent);
    const { text: hint, intent } = hints === "off" ? SILENCE : player.speak(action);
    const signal = {
      scent: scent(game[role]),
      hint,
      barrier: action.kind === "barrier" ? action.cell : null,
      claim: claims.sent,
    };
    player.played(action, hint, claims.tested);
    sides[rival(role)].player.hear(signal);
    path.push(game[role]);
    turns.push({ action, signal, intent });
  }
  const { result } = game.ending;
  const learnedBy = (role: Role): Learned => {
    const { player, memory } = sides[role], { path } = sides[rival(role)];
    const forged = conditions.scent[rival(role)] === "forged";
    player.review(path);
    return {
      reputation: player.reputation,
      memory: [...memory, player.pastGame(result, path, forged)],
    };
  };
  const isLast = place === seriesLength(conditions) - 1;
  return {
    number,
    rules,
    captured: result === "capture",
    turns,
    thinking: { police: sides.police.thinking, thief: sides.thief.thinking },
    faults,
    learned: isLast ? null : { police: learnedBy("police"), thief: learnedBy("thief") },
  };
}

function after(rules: Rules, game: Game, action: Action, claim: Cell | null): Game {
  const played = play(rules, game, action, claim);
  if (played.kind === "played") return played.game;
  throw new Error(`The ${game.turn}'s step ${game.step} was illegal: ${played.breach}`);
}

function clock(thinking: ThinkingTime, ms: number): void {
  thinking.moves++;
  thinking.totalMs += ms;
  thinking.longestMs = Math.max(thinking.longestMs, ms);
}
