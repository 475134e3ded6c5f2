/** Proves forced captures, and prepares the police for late or missing scent. */
export { type Proof, proofFor } from "./proof.ts";
export type { Line } from "./tables.ts";
