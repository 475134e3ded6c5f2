/** Our side's thinking through a series: what it knows, and its move and hint for each turn. */
import { isDeepStrictEqual } from "node:util";
import type { Action, Role, Rules } from "../../chase/mod.ts";
import type { AnyBrainFactory, Brain, Memory, PastGame, View } from "../../engine/brain.ts";
import { Player } from "../../engine/player.ts";
import type { Engine } from "../../engine/solver/mod.ts";
import { seededRandom } from "../../platform/random.ts";
import type { Worder } from "../wording/mod.ts";
import type { ChosenTurn } from "./compose.ts";
import type { News } from "./events.ts";

export interface PeerPlayerOptions {
  readonly rules: Rules;
  readonly setting: string;
  readonly beliefLock: boolean;
  readonly seed: number;
  readonly budgetMs: number;
  readonly engine: Engine;
  readonly brains: Readonly<Record<Role, AnyBrainFactory>>;
  /** Our games of earlier series against a team. After a resume it may give this series' too. */
  readonly recall: (opponentId: string) => Memory;
  /** Makes what words our hints, once it is known what a resumed series has spent. */
  readonly worder: ((tokensSpent: number) => Worder) | null;
}

export class PeerPlayer {
  #number = 0;
  #memory: Memory = [];
  #player!: Player;
  #brain!: Brain<Action | Promise<Action>>;
  /** For the turn being chosen. */
  #remarks: string[] = [];
  #tokensSpent = 0;
  #worder: Worder | undefined;
  readonly #fallbacksTold = new Set<string>();

  constructor(private readonly options: PeerPlayerOptions) {}

  get view(): View {
    return this.#player.view();
  }

  get trust(): number {
    return this.#player.trust;
  }

  get forecast(): number | null {
    return this.#brain.forecast?.(this.view) ?? null;
  }

  get ponders(): boolean {
    return this.#brain.ponder !== undefined;
  }

  ponder(): void {
    this.#brain.ponder?.(this.view);
  }

  learn(news: News): void {
    switch (news.kind) {
      case "opened":
        return this.#open(news.number, news.role);
      case "met":
        this.#memory = this.options.recall(news.id);
        return this.#makeBrain();
      case "heard":
        return news.concession ? undefined : this.#player.hear(news.signal);
      case "played":
        this.#tokensSpent += news.tokens;
        return this.#player.played(news.action, news.hint);
      case "filed":
        return this.#remember(news);
    }
  }

  async choose(): Promise<ChosenTurn> {
    const player = this.#player, view = player.view(), remarks: string[] = this.#remarks = [];
    const action = await this.#brain.choose(view);
    const { text: draft, intent } = player.speak(action);
    this.#worder ??= this.options.worder?.(this.#tokensSpent);
    const opponentHint = view.heard.at(-1)?.hint ?? null;
    const worded = await this.#worder?.word({ ...view, draft, opponentHint });
    if (worded?.fallback && !this.#fallbacksTold.has(worded.fallback)) {
      this.#fallbacksTold.add(worded.fallback);
      remarks.push(`Step ${view.step}: the template worded our hint, as ${worded.fallback}.`);
    }
    return { action, hint: worded?.text ?? draft, intent, tokens: worded?.tokens ?? 0, remarks };
  }

  #open(number: number, role: Role): void {
    const { rules, setting, beliefLock, seed } = this.options;
    const reputation = this.#player?.reputation, random = seededRandom(seed, number, 0);
    this.#number = number;
    this.#player = new Player({ rules, role, random, setting, beliefLock, reputation });
    this.#makeBrain();
  }

  #makeBrain(): void {
    const { rules, seed, budgetMs, engine, brains } = this.options;
    const random = seededRandom(seed, this.#number, 1);
    this.#brain = brains[this.view.role](
      { rules, random, budgetMs, memory: this.#memory, engine, seriesSeed: seed },
      (fault) => this.#remarks.push(`Step ${this.view.step}: ${fault}; solver moved instead.`),
    );
  }

  #remember({ finished: { result, audit }, theirPath }: News & { kind: "filed" }): void {
    this.#player.review(theirPath);
    const game = this.#player.pastGame(
      result,
      theirPath,
      "scentForged" in audit && audit.scentForged === true,
    );
    const isOwnLog = ({ earlierSeries, role, played, heard }: PastGame): boolean =>
      earlierSeries &&
      isDeepStrictEqual([role, played, heard.length], [game.role, game.played, game.heard.length]);
    const ownLog = this.#memory.findLastIndex(isOwnLog);
    this.#memory = [...this.#memory.filter((_, at) => at !== ownLog), game];
  }
}
