/** Proves forced captures. */
export { type Proof, proofFor } from "./proof.ts";
export type { Line } from "./tables.ts";
