import { fileURLToPath } from "node:url";
import { existsSync } from "node:fs";

/** The league's vectors and real logs, which live beside the checkout and not in it. */
export const LEAGUE_DATA = fileURLToPath(new URL("../../../shared/league", import.meta.url));

/** A test that reads the league's data. Without that folder it is listed as ignored. */
export function leagueTest(name, fn) {
  Deno.test({ name: `${name} (league data)`, ignore: !existsSync(LEAGUE_DATA), fn });
}
