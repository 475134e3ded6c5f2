import { basename, relative } from "node:path";
import { type Role, ROLES } from "../chase/mod.ts";
import { UserError } from "../errors.ts";
import type { Ending } from "../peer/host.ts";
import { type Audience, playMatch } from "../peer/match.ts";
import type { Mind, Seat } from "../peer/mind.ts";
import type { Fixture } from "../peer/orders.ts";
import { Painter } from "../peer/painter.ts";
import type { Picture } from "../peer/picture.ts";
import { ensureRoomIn } from "../records/room.ts";
import { loadSettings } from "../settings/load.ts";
import type { Settings } from "../settings/settings.ts";
import { count, printable } from "../text.ts";
import type { Arguments, ExitStatus } from "./command.ts";
import { fixtureFor, isModule, type Options, overlaid, sparringFixtures } from "./play_fixture.ts";
import { noticeFilter, progressLine, seriesLine, subGameLine } from "./play_lines.ts";
import { type Partner, startPartner } from "./play_partner.ts";
import type { Screen } from "./play_screen.ts";
import type { spec } from "./specs/play.ts";

const WATCHING_PACE_MS = 300;

export async function run({ options }: Arguments<typeof spec>): Promise<ExitStatus> {
  const settings = overlaid(loadSettings(options), options);
  const sparring = settings.network.opponentUrls === null;
  const watched = !options.headless && !options.json && Deno.stdout.isTerminal() &&
    Deno.stdin.isTerminal();
  checkUsage(settings, options, watched);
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
  return conclude(ending, painter.picture, fixture, options);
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

interface Occasion {
  readonly settings: Settings;
  readonly options: Options;
  readonly fixture: Fixture;
  readonly painter: Painter;
  readonly partner: Partner | null;
  readonly seed: number;
  readonly watched: boolean;
}

/** Plays the series before a screen or in plain lines. Null if the user stopped it. */
async function conduct(occasion: Occasion): Promise<Ending | null> {
  const { settings, options, fixture, painter, partner, watched } = occasion;
  const stop = new AbortController();
  const stopped = new Promise((resolve) => stop.signal.addEventListener("abort", resolve));
  Deno.addSignalListener("SIGINT", () => stop.abort());
  if (!watched) { for (const notice of settings.notices) console.error(notice); }

  let screen: Screen | null = null;
  const isFresh = noticeFilter();
  const cast = mindOf(occasion, (view, advise) => screen!.human(view, advise)).then(
    async (mind) => {
      if (watched) {
        const { openScreen } = await import("./play_screen.ts");
        const paceMs = options.pace ?? settings.play.paceMs ?? WATCHING_PACE_MS;
        screen = openScreen(painter, paceMs, () => stop.abort());
      }
      const audience: Audience = {
        see(update): void {
          if (update.kind === "notice" && !isFresh(update.text)) return;
          const picture = painter.after(update, mind);
          if (screen !== null) return screen.redraw();
          const line = progressLine(update, picture, fixture.port);
          if (line !== null) console.error(line);
        },
        linger: (turns) => screen?.linger(turns) ?? pause(turns * (options.pace ?? 0)),
      };
      return { mind, audience };
    },
  );

  try {
    // A real opponent is greeted only once we are sure that we can play.
    if (partner === null) await cast;
    const failures = partner === null ? [] : [partner.failed.then(partnerFailed)];
    const ending = await Promise.race([playMatch(fixture, cast, stop.signal), ...failures]);
    if (screen !== null && ending?.outcome.kind === "finished") {
      painter.paint({ stage: "done", deadline: null });
      (screen as Screen).redraw();
      await stopped;
    }
    return ending;
  } finally {
    await cast.catch(() => {});
    await (screen as Screen | null)?.close();
    if (watched) {
      const { finished, games } = painter.picture;
      for (const subGame of finished) console.error(subGameLine(subGame, games));
    }
  }
}

async function mindOf({ settings, options, fixture, seed }: Occasion, human: Seat): Promise<Mind> {
  const { mindFor } = await import("./play_mind.ts");
  const { brains, moveBudgetMs: budgetMs } = settings.play;
  const seats: Partial<Record<Role, Seat>> = {};
  for (const role of ROLES) {
    if (brains[role] === "human") seats[role] = human;
  }
  const wording = settings.talk.provider === "template"
    ? null
    : await import("../services/wording.ts");
  const worder = wording && ((spent: number) => wording.createWorder(settings, spent));
  return mindFor(fixture.plan, { brains, seed, budgetMs, seats, worder });
}

function pause(ms: number): Promise<void> | void {
  if (ms > 0) return new Promise((resolve) => setTimeout(resolve, ms));
}

function partnerFailed(lastWords: string): never {
  throw new UserError(`The sparring partner stopped. ${lastWords.trim()}`);
}

function conclude(
  ending: Ending | null,
  picture: Picture,
  fixture: Fixture,
  options: Options,
): ExitStatus {
  const folder = shortPath(fixture.folder!);
  const again = fixture.journal === "none" ? "" : " Run the same command again to carry on.";
  const kept = `The files of ${
    count(picture.finished.length, "finished sub-game")
  } are in ${folder}.`;
  if (ending === null) return fail(`Stopped. ${kept}${again}`);
  if (!("result" in ending)) {
    return fail(`The peer froze, so the watchdog ended it. ${kept}${again}`);
  }
  const { outcome, result } = ending;
  if (outcome.kind === "refused") return fail(`Cannot play: ${outcome.reason}.`);
  if (outcome.kind === "absent") {
    return fail(
      `No greeting came from ${picture.opponentUrl} in ${
        fixture.plan.patience.greeting / 1000
      } s: ` +
        "check that their peer is running and has our address, or run doctor.",
    );
  }
  console.log(
    options.json ? result!.json : `${seriesLine(picture)} Result: ${shortPath(result!.path)}`,
  );
  const held = picture.finished.every(({ result, audit }) =>
    audit.verdict.kind === "verified" && (result === "capture" || result === "survival")
  );
  return held ? 0 : 1;
}

function fail(message: string): ExitStatus {
  console.error(printable(message, 4000));
  return 1;
}

function shortPath(path: string): string {
  const near = relative(".", path);
  return near.startsWith("..") ? path : near;
}
