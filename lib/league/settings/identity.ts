import { cpus, release, totalmem, type } from "node:os";
import { bareCommit } from "../audit/records.ts";
import type { Identity } from "../protocol/wire.ts";
import type { Settings } from "./settings.ts";

const GITHUB_REMOTE =
  /^(?:[\w+]+:\/\/)?(?:[^/]*@)?(?:www\.|ssh\.)?github\.com(?::\d+\/|[:/])([\w-]+\/[\w.-]+?)(?:\.git)?\/?$/i;

/** Git's exit status and what it prints. Null and nothing if it is not installed. */
export async function git(
  args: string[],
  cwd?: string,
): Promise<{ code: number | null; text: string }> {
  try {
    const { code, stdout } = await new Deno.Command("git", { args, cwd }).output();
    return { code, text: new TextDecoder().decode(stdout).trim() };
  } catch {
    return { code: null, text: "" };
  }
}

/** The commit checked out in the working folder. */
export async function gitCommit(): Promise<string | null> {
  return bareCommit((await git(["rev-parse", "--verify", "HEAD"])).text);
}

/** The page of a remote on GitHub, or "". It is built anew, as a remote may hold a token. */
export function gitHubPageOf(remote: string): string {
  const [, path] = remote.match(GITHUB_REMOTE) ?? [];
  return path === undefined ? "" : `https://github.com/${path}`;
}

/**
 * The repositories in the settings, or else git's origin: uoh-ay26's peer needs one for its report.
 */
export async function reposOf({ repos }: Settings["team"]): Promise<Identity["repos"]> {
  if (repos.cop !== "") return { cop: "", thief: "", ...repos };
  const page = gitHubPageOf((await git(["config", "remote.origin.url"])).text);
  return { cop: page, thief: page };
}

/** Who we tell the opponent we are. Whole numbers only, because step 0 seals them. */
export async function identityOf(team: Settings["team"]): Promise<Identity> {
  const cores = cpus();
  const spec = {
    os: `${type()} ${release()}`,
    cpu_type: cores[0]?.model ?? null,
    cpu_cores: cores.length,
    cpu_freq_mhz: Math.round(cores[0]?.speed ?? 0) || null,
    ram_gb: Math.round(totalmem() / 2 ** 30),
    gpu_type: null,
    vram_gb: null,
  };
  const [github_commit, repos] = await Promise.all([gitCommit(), reposOf(team)]);
  return { ...team, github_commit, repos, spec };
}
