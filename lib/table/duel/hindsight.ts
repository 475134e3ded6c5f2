import {
  agrees,
  type Attempt,
  bestProbe,
  candidatesAfter,
  type LockRules,
  type Probe,
  worstCaseOf,
} from "../lock/mod.ts";

/** What a lock's answers so far have left possible. Games that begin alike share the work. */
export class Hindsight {
  readonly #rules: LockRules;
  readonly #codes: readonly string[];
  readonly #after = new Map<string, Hindsight>();
  #best: Probe | undefined;

  /** The lock must be deducible. */
  constructor(rules: LockRules, codes: readonly string[] = candidatesAfter(rules, [])) {
    this.#rules = rules;
    this.#codes = codes;
  }

  get possible(): number {
    return this.#codes.length;
  }

  /** Only while two codes or more are possible. */
  get best(): Probe {
    return this.#best ??= bestProbe(this.#rules, this.#codes);
  }

  worstCaseOf(guess: string): number {
    return worstCaseOf(this.#codes, guess);
  }

  after(attempt: Attempt): Hindsight {
    const next = (): Hindsight => {
      const codes = this.#codes.filter((code) => agrees(code, attempt));
      return codes.length === this.possible ? this : new Hindsight(this.#rules, codes);
    };
    // A wrong submission rules out one code, so remembering each would copy the list every time.
    if (attempt.action === "submit") return next();
    return this.#after.getOrInsertComputed(JSON.stringify(attempt), next);
  }
}
