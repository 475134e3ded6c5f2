/**
 * The parts that only some runs of `play` need. As in `main.ts`, the casts keep Deno from reading
 * their 120 modules before every run.
 */

export function loadScreen(): Promise<typeof import("./play_screen.ts")> {
  return import("./play_screen.ts" as string);
}

export function loadPlugins(): Promise<typeof import("../services/plugin.ts")> {
  return import("../services/plugin.ts" as string);
}

export function loadWording(): Promise<typeof import("../services/wording.ts")> {
  return import("../services/wording.ts" as string);
}

export function loadReport(): Promise<typeof import("../services/report.ts")> {
  return import("../services/report.ts" as string);
}

export function loadMind(): Promise<typeof import("./play_mind.ts")> {
  return import("./play_mind.ts" as string);
}
