/** What every Gridlock process may do. No task, script or child process asks for more. */
export const PERMISSIONS: readonly string[] = [
  "--no-prompt",
  "--allow-net",
  "--allow-read",
  "--allow-write",
  "--allow-sys",
  "--allow-run=deno,git,claude",
  "--allow-env=HOME,USERPROFILE,LOCALAPPDATA,XDG_CACHE_HOME,XDG_STATE_HOME,NO_COLOR,TERM,COLORTERM,PATH,GRIDLOCK_*,ANTHROPIC_*,OLLAMA_URL,P2P_GMAIL_*",
  "--ignore-env",
];

/** The command line that starts this same program again with `args`, however it was installed. */
export function relaunch(args: readonly string[]): { command: string; args: string[] } {
  const own = Deno.execPath();
  if (Deno.build.standalone) return { command: own, args: [...args] };
  // We may run `deno` as the PATH names it, which is often a link to our own executable.
  const mayRunOwn = Deno.permissions.querySync({ name: "run", command: own }).state === "granted";
  const command = mayRunOwn ? own : "deno";
  const main = new URL("../../main.ts", import.meta.url).href;
  return { command, args: ["run", "-q", ...PERMISSIONS, main, ...args] };
}
