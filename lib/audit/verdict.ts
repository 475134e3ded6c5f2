import type { Role } from "../chase/mod.ts";

export type Verdict =
  | { readonly kind: "verified" }
  | {
    readonly kind: "tampered" | "illegal" | "incomplete";
    readonly by: Role;
    readonly step: number | null;
    readonly reason: string;
  };

export interface Audit {
  readonly verdict: Verdict;
  /** The checks that the evidence allowed. */
  readonly checked: readonly string[];
  /** What is worth knowing and accuses nobody. */
  readonly notes: readonly string[];
}
