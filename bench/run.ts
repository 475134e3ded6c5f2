/** `deno task bench [AREA...]` prints the figures of docs/performance.md. */
import { cpus } from "node:os";
import { textTable } from "../lib/platform/text.ts";
import { grouped } from "../lib/platform/text.ts";
import type { Figure } from "./support.ts";

const AREAS = [
  "start",
  "play",
  "screen",
  "solver",
  "brains",
  "thief",
  "arena",
  "verify",
  "table",
  "duel",
  "match_day",
  "replay",
];

const unknown = Deno.args.find((area) => !AREAS.includes(area));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${AREAS.join(", ")}.`);
  Deno.exit(2);
}
console.log(`Deno ${Deno.version.deno} on ${cpus().length} × ${cpus()[0].model}`);
for (const area of Deno.args.length > 0 ? Deno.args : AREAS) {
  const { measure }: { measure(): Promise<Figure[]> } = await import(`./${area}.ts`);
  const rows = (await measure()).map((
    { name, value, unit, target = "" },
  ) => [name, grouped(Number(value.toPrecision(3))), unit, target]);
  console.log(`\n${textTable([[area, "", "", "target"], ...rows])}`);
}
