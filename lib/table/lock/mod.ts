/** The cipher lock: Mastermind with one budget for probes and submissions. */
export * from "./deduction.ts";
export * from "./lock.ts";
export * from "./rules.ts";
