/** Hosts one plug-in brain, so that whatever it does the game goes on. */
import { format, inspect } from "node:util";
import { type Action, actionsOf } from "../chase/mod.ts";
import type { View } from "../engine/brain.ts";
import type { Choice, Plugin, PluginBrain } from "../engine/plugin.ts";
import { seededRandom } from "../random.ts";
import { messageOf } from "../text.ts";

export type Request =
  | { readonly kind: "load"; readonly url: string }
  | {
    readonly kind: "choose";
    readonly view: View;
    readonly budgetMs: number;
    /** For a brain made on this turn. */
    readonly seed: number;
    readonly newSubGame: boolean;
  };

export type Reply = Choice | { readonly kind: "loaded" };
export type Printed = { readonly kind: "printed"; readonly line: string };

const LINES_PER_REQUEST = 50;

const port = self as unknown as Worker;
let plugin: Plugin, brain: PluginBrain | null = null, linesLeft = 0;

// The terminal belongs to the screen, or to JSON.
for (const method of ["log", "info", "debug", "warn", "error"] as const) {
  console[method] = (...values: unknown[]): void => {
    if (linesLeft-- > 0) port.postMessage({ kind: "printed", line: format(...values) });
  };
}

port.addEventListener("message", async ({ data: request }: MessageEvent<Request>) => {
  linesLeft = LINES_PER_REQUEST;
  try {
    port.postMessage(request.kind === "load" ? await load(request.url) : await choose(request));
  } catch (error) {
    port.postMessage(fault(`threw "${messageOf(error)}"`));
  }
});

async function load(url: string): Promise<Reply> {
  plugin = (await import(url)).default;
  return typeof plugin === "function"
    ? { kind: "loaded" }
    : fault("has no function as its default export");
}

async function choose(request: Request & { kind: "choose" }): Promise<Choice> {
  const { view, budgetMs, seed } = request, { rules, role, board, cell } = view;
  if (request.newSubGame) brain = null;
  brain ??= plugin({ rules, role, random: seededRandom(seed), budgetMs });
  if (typeof brain?.choose !== "function") {
    return fault("has a default export that returns no object with a choose method");
  }
  const answer: unknown = await brain.choose({
    ...view,
    actions: actionsOf(rules, board, role, cell),
  });
  const { kind, cell: target } = (answer ?? {}) as Action;
  return (kind === "move" || kind === "barrier") && Number.isInteger(target)
    ? { kind: "action", action: { kind, cell: target } }
    : fault(`returned ${inspect(answer, { breakLength: Infinity })}, which is not an action`);
}

function fault(words: string): Choice {
  return { kind: "fault", fault: words };
}
