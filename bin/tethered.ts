/** The program as gridlock.cjs starts it. That passes signals on, but cannot if it is killed. */
const CHECK_MS = 250;

const launcher = Number(Deno.env.get("GRIDLOCK_LAUNCHER"));
Deno.unrefTimer(setInterval(() => Deno.ppid === launcher || Deno.exit(1), CHECK_MS));

await import("../main.ts");
