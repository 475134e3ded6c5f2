import { serveParent } from "../platform/workers.ts";
import { gameNamed } from "./games/mod.ts";
import { Effort, SharedProgress } from "./search/search.ts";
import type { SearchApi } from "./search_pool.ts";

const search: SearchApi["search"] = async (job, progress) => {
  const { task, view, subject, limits } = job, game = gameNamed(job.game)!;
  const started = performance.now(), effort = new Effort(limits, new SharedProgress(progress));
  if (task === "grade") return game.grade(view, subject, effort);
  if (task === "choose" && game.choose) return game.choose(view, subject, effort);
  const ranking = await game.rank(view, subject, effort);
  if (task === "choose") return { move: ranking.moves[0].move };
  return { ...ranking, seconds: (performance.now() - started) / 1000 };
};

serveParent({ search });
