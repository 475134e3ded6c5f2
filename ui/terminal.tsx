// No JSX here: its runtime would be imported first, and load React before the environment is set.
import "./environment.ts";
import { constants } from "node:os";
import process from "node:process";
import { type Key, render, useInput, useStdin } from "ink";
import { createElement, type ReactNode, useLayoutEffect } from "react";

export interface Screen {
  /** Draws `node` in place of the last one. Components keep their state. */
  update(node: ReactNode): void;
  /** Gives the terminal back. */
  close(): void;
  /** Settles once the screen is gone: by `close`, by Ink's `exit`, or with a component's error. */
  readonly closed: Promise<void>;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
// Uncaught errors are reported without an `unload`, and would be printed on the screen we leave.
const LAST_EVENTS = ["unload", "error", "unhandledrejection"] as const;

// Terminals disagree on the width of some characters. Unwrapped, a long line spoils only itself.
const WRAP_OFF = "\x1b[?7l";
const WRAP_ON = "\x1b[?7h";
const ERASE = "\x1b[H\x1b[J";

/**
 * Shows an Ink app on the alternate screen, and restores the terminal however the process ends.
 * Import this module, or `environment.ts`, before any module that holds JSX. `onInterrupt` is called
 * on Ctrl-C and on a signal to end. By default Ctrl-C closes the screen and a signal ends the process.
 *
 * @example
 * await showScreen(<Replay games={games} />).closed;
 */
export function showScreen(node: ReactNode, onInterrupt?: () => void): Screen {
  const framed = (child: ReactNode): ReactNode =>
    createElement(Root, { onInterrupt: onInterrupt ?? close }, child);
  const onSignal = (signal: typeof SIGNALS[number]): void =>
    onInterrupt ? onInterrupt() : Deno.exit(128 + constants.signals[signal]);
  const signalListeners = SIGNALS.map((signal) => [signal, () => onSignal(signal)] as const);
  let open = true;

  function close(): void {
    if (!open) return;
    open = false;
    for (const [signal, listener] of signalListeners) process.off(signal, listener);
    for (const event of LAST_EVENTS) removeEventListener(event, close);
    app.unmount();
    process.stdout.write(WRAP_ON);
    if (process.stdin.isRaw) process.stdin.setRawMode(false);
  }

  // A terminal that has hung up fails every write, and that must not end a game in progress.
  process.stdout.on("error", () => {});
  process.stdin.on("error", () => {});
  process.stdout.write(WRAP_OFF);
  const app = render(framed(node), {
    alternateScreen: true,
    exitOnCtrlC: false,
    incrementalRendering: true,
    interactive: true,
  });
  for (const [signal, listener] of signalListeners) process.on(signal, listener);
  for (const event of LAST_EVENTS) addEventListener(event, close);

  return {
    update: (next) => open ? app.rerender(framed(next)) : undefined,
    close,
    closed: app.waitUntilExit().then(() => {}).finally(close),
  };
}

function Root(props: { onInterrupt: () => void; children?: ReactNode }): ReactNode {
  useKeys((key) => {
    if (key === "ctrl+c") props.onInterrupt();
  });
  // After a resize, tmux spills what is left on the alternate screen onto the main one.
  useLayoutEffect(() => () => void process.stdout.write(ERASE), []);
  return props.children;
}

const KEY_NAMES = {
  upArrow: "up",
  downArrow: "down",
  leftArrow: "left",
  rightArrow: "right",
  pageUp: "pageup",
  pageDown: "pagedown",
  home: "home",
  end: "end",
  return: "enter",
  escape: "escape",
  tab: "tab",
} as const satisfies Partial<Record<keyof Key, string>>;

const CHARACTER_NAMES: Readonly<Record<string, string>> = {
  " ": "space",
  "\r": "enter",
  "\t": "tab",
  "\x03": "ctrl+c",
};

/**
 * Calls `onKey` with the name of each key pressed: a character as typed, or a name such as `left`,
 * `shift+left`, `space` or `ctrl+c`. It does nothing when input is not a terminal.
 */
export function useKeys(onKey: (key: string) => void): void {
  const { isRawModeSupported } = useStdin();
  useInput((input, key) => namesOf(input, key).forEach((name) => onKey(name)), {
    isActive: isRawModeSupported === true,
  });
}

function namesOf(input: string, key: Key): string[] {
  const named = Object.entries(KEY_NAMES).find(([flag]) => key[flag as keyof Key]);
  if (named !== undefined) return [key.shift ? `shift+${named[1]}` : named[1]];
  if (key.ctrl) return [`ctrl+${input}`];
  // Keys typed while a frame was being drawn arrive together.
  return [...input].map((character) => CHARACTER_NAMES[character] ?? character);
}
