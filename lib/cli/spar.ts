/** The sparring partner's own process. */
import { playMatch } from "../peer/match.ts";
import type { ExitStatus } from "./command.ts";
import type { Briefing } from "./play/partner.ts";

export async function run(): Promise<ExitStatus> {
  Deno.stdin.readable.pipeTo(new WritableStream()).finally(() => Deno.exit(0));
  const { fixture, ...thinking }: Briefing = JSON.parse(Deno.env.get("GRIDLOCK_BRIEFING")!);
  const cast = import("./play/mind.ts").then(({ mindFor }) => ({
    mind: mindFor(fixture.plan, thinking),
    audience: { see(): void {}, linger(): void {} },
  }));
  const ending = await playMatch(fixture, cast, new AbortController().signal);
  return ending?.outcome.kind === "finished" ? 0 : 1;
}
