/** Hints: reading them, judging the speaker's honesty, and writing our own. */
export * from "./reading.ts";
export * from "./trust.ts";
export * from "./writing.ts";
