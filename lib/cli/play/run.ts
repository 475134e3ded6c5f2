/** Plays a series before the screen, or in plain lines. */
import { basename, join } from "node:path";
import { newView, reduceView, type ViewSetup, withKnowledge } from "../../league/peer/live_view.ts";
import { playMatch, type RunEnd } from "../../league/peer/match.ts";
import type { PeerConfig } from "../../league/peer/plan.ts";
import type { PeerPlayer } from "../../league/peer/player.ts";
import type { Settings } from "../../league/settings/settings.ts";
import { UserError } from "../../platform/errors.ts";
import { writeAll } from "../../platform/files.ts";
import { systemCause } from "../../platform/text.ts";
import { type Options, sparringConfigs } from "./config.ts";
import { closingLines, noticeFilter, type PlayedSeries, progressLine } from "./lines.ts";
import type { Partner, SparringConfig } from "./partner.ts";
import { createPlayer } from "./player.ts";
import type { PlayScreen } from "./screen.ts";

const WATCHING_PACE_MS = 300;
/** However slow the pace, a real opponent is never kept waiting long. */
const LONGEST_PAUSE_MS = 3000;

export interface PlayContext {
  readonly settings: Settings;
  readonly options: Options;
  /** As agreed with an opponent. Without one, it is moved to loopback for sparring. */
  readonly config: PeerConfig;
  readonly partner: Partner;
  readonly watched: boolean;
  /** Hears who the opponent is before our first move is chosen, also on resuming. */
  readonly onMet?: (groupId: string) => void;
}

export async function runSeries(context: PlayContext): Promise<PlayedSeries> {
  const { settings, options, partner, watched } = context, { play } = settings;
  const seed = play.seed ?? crypto.getRandomValues(new Uint32Array(1))[0];
  const { ours: config, theirs: sparring } = settings.network.opponentUrls === null
    ? sparringConfigs(context.config, options, seed + 1, play.moveBudgetMs)
    : { ours: context.config, theirs: null };
  const brains = { police: basename(play.brains.police), thief: basename(play.brains.thief) };
  const setup: ViewSetup = { config, brains, sparringBrains: sparring?.brains ?? null };
  let view = newView(setup, settings.notices);

  using traceFile = options.trace === undefined ? null : openTrace(options.trace);
  const paceMs = options.pace ?? play.paceMs;
  const stop = new AbortController(), { signal } = stop;
  const stopped = new Promise((resolve) => signal.addEventListener("abort", resolve));
  const quit = (): void => stop.abort();
  Deno.addSignalListener("SIGINT", quit);
  if (!watched) settings.notices.forEach((notice) => console.error(notice));
  // Before anything else starts, so that nothing competes with the first frame for a core.
  const screen = watched
    ? (await import("./screen.ts"))
      .openScreen(view, paceMs ?? WATCHING_PACE_MS, quit)
    : null;

  async function playOurSide(): Promise<RunEnd> {
    // The Worker walls off another team's program, and the sparring partner is our own.
    const inThread = sparring && await import("../../league/peer/runtime.ts");
    const player = loadPlayer(settings, config, seed, screen), isFresh = noticeFilter();
    // A real opponent is greeted only once it is certain that we can play.
    if (sparring === null) await player;
    return playMatch(config, {
      player,
      signal,
      start: inThread?.createRuntime,
      trace: (line) => traceFile?.write(line),
      show(update, player): void {
        if (update.kind === "met") context.onMet?.(update.id);
        view = reduceView(setup, view, update);
        // The forecast may cost a search, and plain lines do not show it.
        if (screen !== null) return screen.show(view = withKnowledge(view, update, player));
        const line = progressLine(update, view, config.port);
        if (line !== null && (!("text" in update) || isFresh(line))) console.error(line);
      },
      async pause(turns): Promise<void> {
        const wantedMs = turns * (screen?.paceMs ?? paceMs ?? 0);
        const ms = sparring === null ? Math.min(wantedMs, LONGEST_PAUSE_MS) : wantedMs;
        if (ms > 0) await new Promise((resolve) => setTimeout(resolve, ms));
        await screen?.held;
      },
    });
  }

  async function partnerFailure(theirs: SparringConfig): Promise<never> {
    const message = await partner.play(theirs);
    if (signal.aborted) return new Promise<never>(() => {});
    throw new UserError(message.trim() || "The sparring partner was stopped.");
  }

  try {
    const end = await Promise.race([...sparring ? [partnerFailure(sparring)] : [], playOurSide()]);
    // A report is due at once, so it does not wait for someone to close the screen.
    if (screen !== null && end.result && (sparring !== null || !settings.email.send)) {
      screen.show({ ...view, stage: "done", deadline: null });
      await stopped;
    }
    return { ...end, view, config };
  } finally {
    Deno.removeSignalListener("SIGINT", quit);
    await screen?.close();
    if (watched) closingLines(view).forEach((line) => console.error(line));
  }
}

/** A trace that can no longer be written is given up, so that it cannot cost the match. */
function openTrace(path: string): Disposable & { write(line: string): void } {
  let file: Deno.FsFile | null;
  try {
    // Appended to, so that a resumed series keeps the trace of its start.
    file = Deno.openSync(path, { create: true, append: true });
  } catch (error) {
    throw new UserError(`Cannot write the trace to ${path} (${systemCause(error)}).`);
  }
  function close(): void {
    file?.close();
    file = null;
  }
  return {
    write(line): void {
      try {
        if (file !== null) writeAll(file, `${line}\n`);
      } catch (error) {
        close();
        console.error(`The trace stops here (${systemCause(error)}).`);
      }
    },
    [Symbol.dispose]: close,
  };
}

async function loadPlayer(
  settings: Settings,
  { plan }: PeerConfig,
  seed: number,
  screen: PlayScreen | null,
): Promise<PeerPlayer> {
  const wording = settings.talk.provider === "template"
    ? null
    : await import("../../league/wording/mod.ts");
  return createPlayer(plan, {
    brains: settings.play.brains,
    budgetMs: settings.play.moveBudgetMs,
    seed,
    logs: settings.network.opponentUrls === null
      ? undefined
      : join(settings.paths.logs, settings.team.group_id),
    worder: wording && ((spent) => wording.createWorder(settings, spent)),
    human: screen?.human,
    print: screen ? undefined : console.error,
  });
}
