import { basename } from "node:path";
import { UserError } from "../errors.ts";
import { Painter } from "../peer/painter.ts";
import { ensureRoomIn } from "../records/room.ts";
import { loadSettings } from "../settings/load.ts";
import type { Settings } from "../settings/settings.ts";
import type { Arguments, ExitStatus } from "./command.ts";
import { conduct } from "./play_conduct.ts";
import { fixtureFor, type Options, overlaid, sparringFixtures } from "./play_fixture.ts";
import { announce } from "./play_lines.ts";
import { startPartner } from "./play_partner.ts";
import type { spec } from "./specs/play.ts";

export async function run({ options }: Arguments<typeof spec>): Promise<ExitStatus> {
  const settings = overlaid(loadSettings(options), options);
  const sparring = settings.network.opponentUrls === null;
  const watched = !options.headless && !options.json && Deno.stdout.isTerminal() &&
    Deno.stdin.isTerminal();
  checkUsage(settings, options, watched);
  const counted = options.counted === true;
  const mail = !sparring && (counted || settings.email.send)
    ? await import("../services/report.ts")
    : null;
  await mail?.prepareReport(settings, { counted });
  await using partner = sparring ? startPartner() : null;
  const seed = settings.play.seed ?? crypto.getRandomValues(new Uint32Array(1))[0];

  let fixture = await fixtureFor(settings, options);
  ensureRoomIn(fixture.folder!);
  const partnerBrains = partner && {
    police: options.sparring ?? "architect",
    thief: options.sparring ?? "openspace",
  };
  if (partner && partnerBrains) {
    const { ours, theirs } = sparringFixtures(fixture, options.port);
    fixture = ours;
    const budgetMs = settings.play.moveBudgetMs;
    await partner.brief({ fixture: theirs, brains: partnerBrains, seed: seed + 1, budgetMs });
  }

  const ours = {
    police: basename(settings.play.brains.police),
    thief: basename(settings.play.brains.thief),
  };
  const painter = new Painter(fixture, { ours, theirs: partnerBrains }, settings.notices);
  const ending = await conduct({ settings, options, fixture, painter, partner, seed, watched });
  const status = announce(ending, painter.picture, fixture, options.json === true);
  if (mail === null || !ending?.result) return status;
  const { kind, detail } = await mail.reportSeries(settings, ending.result.path, { counted });
  console.error(detail);
  return kind === "failed" ? 2 : kind === "refused" ? 1 : status;
}

function checkUsage({ network, play }: Settings, options: Options, watched: boolean): void {
  const sparring = network.opponentUrls === null;
  if (options.sparring !== undefined && !sparring) {
    throw new UserError("--sparring is for practice, but an opponent is named: drop one of them.");
  }
  if (options.counted && sparring) {
    throw new UserError("A counted series needs another team: give its address with --opponent.");
  }
  if (!watched && Object.values(play.brains).includes("human")) {
    throw new UserError(
      "The human brain needs the screen: use a terminal, without --headless or --json.",
    );
  }
}
