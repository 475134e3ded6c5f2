/** How long the searching brains take over a move, as `arena` reports it. */
import { spawnSync } from "node:child_process";
import league from "../config/police/game.json" with { type: "json" };
import { relaunch } from "../lib/cli/relaunch.ts";
import type { Figure } from "./support.ts";

type MoveTimes = Record<"police" | "thief", { mean: number; max: number }>;

function moveTimes(line: string, ...more: string[]): MoveTimes {
  const { command, args } = relaunch([...`arena ${line} --jobs 1 --json`.split(" "), ...more]);
  const { status, stdout, stderr } = spawnSync(command, args, { encoding: "utf8" });
  if (status !== 0) throw new Error(`${line}: ${stderr}`);
  return JSON.parse(stdout).move_ms;
}

export async function measure(): Promise<Figure[]> {
  const folder = await Deno.makeTempDir();
  try {
    const board = { ...league.board_and_agents, grid_size: 15, thief_start: [7, 7] };
    const terms = JSON.stringify({ ...league, board_and_agents: board });
    await Deno.writeTextFile(`${folder}/game.json`, terms);
    const large = moveTimes("--police planner --thief solver --games 3", "--config", folder);
    const sparring = moveTimes("--police architect --thief solver --games 200");
    const resisting = moveTimes("--police erring --thief solver --games 30");
    return [
      { name: "architect, mean move", value: sparring.police.mean, target: "<= 0.3" },
      { name: "thief against architect, mean move", value: sparring.thief.mean, target: "<= 1" },
      { name: "thief against a wall, mean move", value: resisting.thief.mean },
      { name: "thief against a wall, longest move", value: resisting.thief.max, target: "<= 1000" },
      { name: "thief on 15x15, longest move", value: large.thief.max, target: "<= 1000" },
      { name: "planner on 15x15, longest move", value: large.police.max, target: "<= 1000" },
    ].map((figure) => ({ ...figure, unit: "ms" }));
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}
