import { start } from "../tests/support/cli.ts";

export interface Figure {
  readonly name: string;
  readonly value: number;
  readonly unit: string;
  readonly target?: string;
}

export interface Run {
  readonly seconds: number;
  /** The largest resident size that sampling saw. */
  readonly megabytes: number;
  readonly stdout: string;
}

export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) =>
    a - b
  )[Math.min(values.length - 1, Math.floor(values.length * share))];
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

/** Runs a command to its end. Sampling its memory costs time, so it is off without `sampleMs`. */
export async function timed(
  args: readonly string[],
  { sampleMs, ...options }: Deno.CommandOptions & { readonly sampleMs?: number } = {},
): Promise<Run> {
  const began = performance.now(), { child, done } = start(args, { signal: undefined, ...options });
  let kilobytes = 0;
  const sampler = sampleMs && setInterval(async () => {
    const ps = await new Deno.Command("ps", { args: ["-o", "rss=", "-p", `${child.pid}`] })
      .output();
    kilobytes = Math.max(kilobytes, Number(new TextDecoder().decode(ps.stdout)));
  }, sampleMs);
  const { code, stdout, stderr } = await done, seconds = (performance.now() - began) / 1000;
  clearInterval(sampler);
  if (code !== 0) throw new Error(`${args.join(" ")} exited with ${code}: ${stderr}`);
  return { seconds, megabytes: kilobytes / 1024, stdout };
}

/** The median of several runs, one after the other. */
export async function medianOf(runs: number, run: () => Promise<number>): Promise<number> {
  const values: number[] = [];
  while (values.length < runs) values.push(await run());
  return median(values);
}
