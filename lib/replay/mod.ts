/** From logs to what a replay shows. Nothing here reads a file or draws. */
export { analyse, type Finding, type Mark } from "./analysis.ts";
export type { Moment } from "./moments.ts";
export { openingOf, type Replay, replaysOf, type Source } from "./replay.ts";
