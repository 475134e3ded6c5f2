/** The shapes that cross the wire, under their wire names. `messages.ts` validates them. */
import { type Announcement, type Cell, emptyFrame, type Frame, pointOf } from "../../chase/mod.ts";

/** Scent by `"row,col"`, for cells above zero only. */
export type SmellGrid = Readonly<Record<string, number>>;

/** A turn with all ten keys, as we send it and as we keep an opponent's. */
export interface Turn extends Announcement {
  readonly commit: string;
  readonly hint: string;
  readonly smell_grid: SmellGrid;
  readonly timestamp: string;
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

/** A team of which nothing is known but its id. */
export function bareIdentity(groupId: string): Identity {
  return {
    group_id: groupId,
    group_name: null,
    members: [],
    repos: {},
    mcp_servers: {},
    llm_model: null,
    counted_games_played: null,
    github_commit: null,
    spec: {},
  };
}

/** With an offset and not `Z`, which Python before 3.11 cannot read. */
export function isoTime(epochMs: number): string {
  return new Date(epochMs).toISOString().replace("Z", "+00:00");
}

const cellsByKey = new Map<number, ReadonlyMap<string, Cell>>();

function cellsOf(size: number): ReadonlyMap<string, Cell> {
  return cellsByKey.getOrInsertComputed(
    size,
    () => new Map(emptyFrame(size).map((_, cell) => [pointOf(size, cell).join(","), cell])),
  );
}

export function smellGridOf(size: number, frame: Frame): SmellGrid {
  const grid: Record<string, number> = {};
  cellsOf(size).forEach((cell, key) => {
    if (frame[cell] > 0) grid[key] = frame[cell];
  });
  return grid;
}

/** The frame that a grid describes, or null if it names no cell of the board. */
export function frameOf(size: number, grid: SmellGrid): Frame | null {
  const frame = emptyFrame(size).slice(), cells = cellsOf(size);
  let smelled = false;
  for (const key in grid) {
    const cell = cells.get(key) ?? cells.get(key.replace(" ", ""));
    if (cell === undefined || !(grid[key] > 0)) continue;
    frame[cell] = grid[key];
    smelled = true;
  }
  return smelled ? frame : null;
}

/** The league's four MCP tools, each with the name of its only argument. */
export const TOOL_ARGUMENTS = {
  negotiate: "message",
  receive_turn: "message",
  submit_audit: "payload",
  receive_control: "message",
} as const;

/** Gridlock's calls carry a secret of the run in this header, which outlasts their sessions. */
export const RUN_HEADER = "gridlock-run";

export type LeagueTool = keyof typeof TOOL_ARGUMENTS;
