/** How soon the screens appear, and how fast a replay is analysed. It needs tmux. */
import { relaunch } from "../lib/cli/relaunch.ts";
import { CACHES, gridlock, scratch } from "../tests/support/cli.ts";
import { type Figure, medianOf, timed } from "./support.ts";

const RUNS = 9;

export async function measure(): Promise<Figure[]> {
  using home = scratch();
  const cwd = home.path, target = "at most 500";
  await gridlock(["play", "--headless", "--seed", "1", "--logs", "series"], { cwd });
  const firstFrame = (...args: string[]) => medianOf(RUNS, () => untilFirstFrame(args, cwd));
  const page = async (): Promise<number> =>
    (await timed(["replay", "series", "--html", "page.html"], { cwd })).seconds * 1000;
  return [
    { name: "play, first frame", value: await firstFrame("play"), unit: "ms", target },
    {
      name: "replay, first frame",
      value: await firstFrame("replay", "series"),
      unit: "ms",
      target,
    },
    {
      name: "replay --html, six sub-games analysed",
      value: await medianOf(RUNS, page),
      unit: "ms",
    },
  ];
}

/** From starting an 80×24 terminal, whose control mode reports what the program writes to it. */
async function untilFirstFrame(args: readonly string[], cwd: string): Promise<number> {
  const launch = relaunch(args), socket = `${cwd}/${crypto.randomUUID().slice(0, 8)}`;
  const session = ["new-session", "-x", "80", "-y", "24", launch.command, ...launch.args];
  const start = performance.now();
  const tmux = new Deno.Command("tmux", {
    args: ["-C", "-S", socket, "-f", "/dev/null", ...session],
    cwd,
    env: CACHES,
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  const commands = tmux.stdin.getWriter();
  let output = "", elapsed: number | null = null;
  for await (const chunk of tmux.stdout.pipeThrough(new TextDecoderStream())) {
    output += chunk;
    if (elapsed !== null || !output.includes("GRIDLOCK")) continue;
    elapsed = performance.now() - start;
    await commands.write(new TextEncoder().encode("send-keys C-c\n"));
  }
  await commands.close().catch(() => {});
  await tmux.status;
  if (elapsed === null) throw new Error(`No frame was drawn:\n${output}`);
  return elapsed;
}
