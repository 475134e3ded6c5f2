import { z } from "zod";
import { importConfined } from "../../engine/sandbox/host.ts";
import { seededRandom } from "../../platform/random.ts";
import { serveParent } from "../../platform/workers.ts";
import type { MindInput } from "./mind_input.ts";
import type { MindCallbacks, MindWorkerApi } from "./module_mind.ts";

const Chosen = z.union([
  z.string().transform((move) => ({ move })),
  z.object({ move: z.string(), text: z.string().optional() }),
]);

/** An error from outside any call of ours fails the move at hand, or else the next. */
const stray = Promise.withResolvers<never>();

let choose: (input: MindInput) => unknown;

const api: MindWorkerApi = {
  async load(url): Promise<void> {
    const loading = importConfined(url, (text) => parent.print.asEvent(text), stray.reject);
    choose = (await Promise.race([stray.promise, loading])).default as typeof choose;
    if (typeof choose !== "function") throw new Error("Its default export must be a function.");
  },
  async move(id, input, analysis, seeds): ReturnType<MindWorkerApi["move"]> {
    const analyze = analysis ? (): Promise<unknown> => parent.analyze(id) : undefined;
    const chosen = choose({ ...input, analyze, random: seededRandom(...seeds) });
    return Chosen.safeParse(await Promise.race([stray.promise, chosen])).data ?? {};
  },
};

const parent = serveParent<MindCallbacks>(api);
