/** From the settings to the last line printed, and the report. */
import { join } from "node:path";
import { rival, type Role } from "../../chase/mod.ts";
import { ensureRoomIn, type ResultArtifact } from "../../league/artifacts/mod.ts";
import { hasJournal } from "../../league/peer/journal.ts";
import {
  awaitFolder,
  claimFolder,
  friendlyFolder,
  groupFolder,
} from "../../league/season/folders.ts";
import {
  discardHalf,
  halfFolder,
  joinHalves,
  readHalf,
  removeHalf,
  resultWith,
} from "../../league/season/halves.ts";
import { claimLedger } from "../../league/season/ledger.ts";
import { readSeries } from "../../league/season/result.ts";
import { sameGroup } from "../../league/settings/fields.ts";
import { loadTeamSettings } from "../../league/settings/load.ts";
import type { Settings } from "../../league/settings/settings.ts";
import { UserError } from "../../platform/errors.ts";
import { printable } from "../../platform/text.ts";
import type { ExitStatus } from "../command.ts";
import { type Options, peerConfigFor } from "./config.ts";
import { announceResult, announceUnfinished } from "./lines.ts";
import type { Partner } from "./partner.ts";

export async function playSeries(
  options: Options,
  partner: Partner,
  watched: boolean,
): Promise<ExitStatus> {
  const settings = loadTeamSettings(options);
  const sparring = settings.network.opponentUrls === null;
  if (!sparring) await partner.stop();
  checkUsage(settings, options, watched);
  const { only } = options, counted = options.counted === true, json = options.json === true;
  const reports = !sparring && (counted || settings.email.send)
    ? await import("../../league/season/report/mod.ts")
    : null;
  const home = counted ? groupFolder(settings) : friendlyFolder(settings);
  const folder = only ? halfFolder(home, only) : home;
  ensureRoomIn(folder);
  using claim = new DisposableStack();
  claim.use(claimFolder(folder));

  async function finish(path: string, written?: ResultArtifact): Promise<ExitStatus> {
    // Mailed before anything is printed, as a full or blocked terminal must not cost the report.
    const reported = await reports?.reportSeries(settings, path, { counted });
    const artifact = written ?? JSON.parse(readSeries(path, settings.team.group_id).text);
    const status = announceResult(path, artifact, json);
    if (reported) console.error(printable(reported.detail, 4000));
    return reported?.kind === "failed" ? 2 : reported?.kind === "refused" ? 1 : status;
  }

  /** Whichever process ends last joins the halves, and each then shows the one result. */
  async function finishHalf(role: Role): Promise<ExitStatus> {
    const half = readHalf(home, role), other = rival(role);
    claim.dispose();
    if (hasJournal(halfFolder(home, other))) console.error(`Waiting for our ${other} to finish.`);
    (await awaitFolder(halfFolder(home, other)))[Symbol.dispose]();
    using _claim = await awaitFolder(home);
    const path = joinHalves(home) ?? (half && resultWith(home, half));
    if (path !== null) return await finish(path);
    const next =
      `"play --only ${other}", with the same group id and logs folder, writes the result when it ends.`;
    console.error(`Our ${role}'s sub-games are saved in ${printable(folder, 4000)}. ${next}`);
    return 0;
  }

  // A crash can fall between the last move and the mail. The same command then carries on from there.
  const started = counted ? reports!.opponentsInPlay(settings) : [];
  const inPlay = started.some((id) => sameGroup(id, settings.league.opponentId));
  const resumes = hasJournal(folder) && !options.fresh;
  const unreported = counted ? reports!.unreportedSeries(settings) : undefined;
  if (inPlay && !unreported && (options.fresh || !(resumes || only))) {
    throw mustResume(settings, settings.league.opponentId!);
  }
  if (!inPlay && !unreported && started.length > 0 && hasJournal(folder)) {
    throw mustResume(settings, started[0]);
  }
  if (unreported && !(inPlay && resumes && !only)) return await finish(unreported.path);
  if (only && !resumes && isHalfPlayed(home, only, settings, options)) {
    return await finishHalf(only);
  }
  if (!unreported) await reports?.prepareReport(settings, { counted });
  using _ledger = counted
    ? claimLedger(settings.paths.ledger!, settings.league.opponentId!, only)
    : null;

  // The engine loads while git is asked for our commit.
  const [agreed, { runSeries }] = await Promise.all([
    peerConfigFor(settings, options),
    import("./run.ts"),
  ]);
  const config = { ...agreed, folder };
  const onMet = counted && !inPlay ? (): void => reports!.holdNumber(settings) : undefined;
  const run = await runSeries({ settings, options, config, partner, watched, onMet });
  if (only && run.outcome?.kind === "finished") return await finishHalf(only);
  return run.result ? await finish(run.result.path, run.result.artifact) : announceUnfinished(run);
}

/** Whether an earlier run finished this role's half, which still waits for the other. */
function isHalfPlayed(home: string, role: Role, { league }: Settings, options: Options): boolean {
  if (options.fresh) discardHalf(home, role);
  const half = readHalf(home, role);
  if (half === null) return false;
  if (resultWith(home, half) !== null) {
    removeHalf(home, role);
    return false;
  }
  const { counted, theirs } = half.series;
  if (counted === (options.counted === true) && sameGroup(theirs.group_id, league.opponentId)) {
    return true;
  }
  throw new UserError(
    `Half of a series against ${printable(theirs.group_id)} is waiting in ${
      halfFolder(home, role)
    }: ` +
      "repeat the first command to finish it, or add --fresh to set it aside.",
  );
}

function mustResume({ paths }: Settings, opponent: string): UserError {
  return new UserError(
    `A counted series against ${printable(opponent)} has started, says ${paths.ledger}. ` +
      "Only the command that started it, from the same logs folder and without --fresh, carries it on. " +
      'If both teams agree in writing to start again, void it first with "gridlock settle TEAM --void".',
  );
}

function checkUsage(
  { network, league, play, paths }: Settings,
  options: Options,
  watched: boolean,
): void {
  const sparring = network.opponentUrls === null;
  if (options.sparring !== undefined && !sparring) {
    throw new UserError(
      "--sparring is for practice, but --opponent gives a URL: drop one of them.",
    );
  }
  if (sparring && paths.opponent !== null && options.sparring === undefined) {
    throw new UserError(
      `Set opponent_url in ${
        join(paths.opponent, "game.toml")
      }, or practise their terms with --sparring.`,
    );
  }
  if (options.counted && sparring) {
    throw new UserError("A counted series needs another team: give its address with --opponent.");
  }
  if (options.only && (sparring || league.opponentId === null)) {
    throw new UserError(
      "--only needs another team's address, and its id as opponent_id under [league] in game.toml.",
    );
  }
  if (!watched && Object.values(play.brains).includes("human")) {
    throw new UserError(
      "The human brain needs the screen: use a terminal, without --headless or --json.",
    );
  }
}
