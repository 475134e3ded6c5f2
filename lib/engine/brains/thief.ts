import type { BrainFactory } from "../brain.ts";
import { alphaBetaThief } from "./lookahead.ts";

export const solverThief: BrainFactory = alphaBetaThief;
