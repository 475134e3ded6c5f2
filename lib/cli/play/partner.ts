/** The sparring partner as its parent sees it: a second process that shares no memory with us. */
import type { Role } from "../../chase/mod.ts";
import type { Fixture } from "../../peer/orders.ts";
import { relaunch } from "../relaunch.ts";

export interface Briefing {
  readonly fixture: Fixture;
  readonly brains: Readonly<Record<Role, string>>;
  readonly seed: number;
  readonly budgetMs: number;
}

export interface Partner extends AsyncDisposable {
  /** Resolves to its last words if it fails. */
  readonly failed: Promise<string>;
}

/** It exits when its stdin closes, so it cannot outlive us however we end. */
export function startPartner(briefing: Briefing): Partner {
  const { command, args } = relaunch(["spar"]);
  const child = new Deno.Command(command, {
    args,
    env: { GRIDLOCK_BRIEFING: JSON.stringify(briefing) },
    stdin: "piped",
    stdout: "null",
    stderr: "piped",
  })
    .spawn();
  const stdin = child.stdin.getWriter(), exited = child.output();
  return {
    failed: new Promise((resolve) =>
      exited.then(({ success, stderr }) => success || resolve(new TextDecoder().decode(stderr)))
    ),
    [Symbol.asyncDispose]: () => stdin.close().catch(() => {}),
  };
}
