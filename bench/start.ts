/** What it costs just to start, beside Deno running an empty file. */
import { scratch } from "../tests/support/cli.ts";
import { type Figure, median, timed } from "./support.ts";

export async function measure(): Promise<Figure[]> {
  using folder = scratch();
  Deno.writeTextFileSync(`${folder.path}/empty.ts`, "");
  const bare: number[] = [], help: number[] = [];
  for (let run = 0; run < 41; run++) {
    const began = performance.now();
    await new Deno.Command(Deno.execPath(), { args: ["run", "empty.ts"], cwd: folder.path })
      .output();
    bare.push(performance.now() - began);
    help.push((await timed(["--help"])).seconds * 1000);
  }
  return [
    { name: "Deno with an empty file", value: median(bare), unit: "ms" },
    { name: "--help", value: median(help), unit: "ms" },
    { name: "--help over the empty file", value: median(help) / median(bare), unit: "×" },
  ];
}
