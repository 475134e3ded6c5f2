/** The sparring partner's own process. */
import { createInterface } from "node:readline";
import { stdin } from "node:process";
import { playMatch } from "../peer/match.ts";
import type { ExitStatus } from "./command.ts";
import type { Briefing } from "./play_partner.ts";

export async function run(): Promise<ExitStatus> {
  const lines = createInterface({ input: stdin }).on("close", () => Deno.exit(0));
  const line = await new Promise<string>((resolve) => lines.once("line", resolve));
  const { fixture, ...thinking }: Briefing = JSON.parse(line);
  const cast = import("./play_mind.ts").then(({ mindFor }) => ({
    mind: mindFor(fixture.plan, thinking),
    audience: { see(): void {}, linger(): void {} },
  }));
  const ending = await playMatch(fixture, cast, new AbortController().signal);
  return ending?.outcome.kind === "finished" ? 0 : 1;
}
