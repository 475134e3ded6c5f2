/** The shapes that cross the wire, under their wire names. `messages.ts` validates them. */
import { type Cell, cellAt, emptyFrame, type Frame, type Point } from "../chase/mod.ts";
import { pointOf, type Role } from "../chase/mod.ts";

/** Scent by `"row,col"`, for cells above zero only. */
export type SmellGrid = Readonly<Record<string, number>>;

export interface ClaimResponse {
  readonly claim: Point | null;
  readonly caught: boolean;
}

/** A turn with all ten keys, as we send it and as we keep an opponent's. */
export interface Turn {
  readonly step: number;
  readonly sender: Role;
  readonly commit: string;
  readonly hint: string;
  readonly smell_grid: SmellGrid;
  readonly timestamp: string;
  readonly barrier_placed: Point | null;
  readonly capture_claim: Point | null;
  readonly claim_response: ClaimResponse | null;
  readonly win_claim: { readonly type: string } | null;
}

/** An audit message. `records` are exactly as parsed by `parseExact`, and of any shape. */
export interface Reveal {
  readonly sender: string;
  readonly result_claim: string;
  readonly records: readonly unknown[];
}

/** Who a team says it is. Nothing but `group_id` can be relied on in an opponent's. */
export interface Identity {
  readonly group_id: string;
  readonly group_name: string | null;
  readonly members: readonly string[];
  readonly repos: Readonly<Record<string, string>>;
  readonly mcp_servers: Readonly<Record<string, string>>;
  readonly llm_model: string | null;
  readonly counted_games_played: number | null;
  readonly github_commit: string | null;
  /** `os`, `cpu_type`, `cpu_cores`, `cpu_freq_mhz`, `ram_gb`, `gpu_type`, `vram_gb`. */
  readonly spec: Readonly<Record<string, string | number | null>>;
}

export function smellGridOf(size: number, frame: Frame): SmellGrid {
  const grid: Record<string, number> = {};
  frame.forEach((value: number, cell: Cell) => {
    if (value > 0) grid[pointOf(size, cell).join(",")] = value;
  });
  return grid;
}

/** The frame that a grid describes, or null if it names no cell of the board. */
export function frameOf(size: number, grid: SmellGrid): Frame | null {
  const frame = emptyFrame(size).slice();
  let smelled = false;
  for (const [key, value] of Object.entries(grid)) {
    const match = /^(\d+), ?(\d+)$/.exec(key);
    const cell = match && cellAt(size, [Number(match[1]), Number(match[2])]);
    if (cell === null || !(value > 0)) continue;
    frame[cell] = value;
    smelled = true;
  }
  return smelled ? frame : null;
}
