import { type Conditions, scentQuality } from "../arena/conditions.ts";

const READERS_OF_THE_PLAYBOOK = ["solver", "erring"];

/** Gives this thread the playbook before its first game, so that every game is played with it. */
export async function prepare(
  conditions: Conditions,
  police: string,
  onProgress?: (detail: string) => void,
): Promise<void> {
  if (!READERS_OF_THE_PLAYBOOK.includes(police)) return;
  const { preparePlaybook } = await import("../records/playbook.ts");
  await preparePlaybook(conditions.rules, { scent: scentQuality(conditions), onProgress });
}
