// No JSX here: its runtime would load React before `terminal.tsx` has set the environment.
import { showScreen } from "../terminal.tsx";
import type { LiveView } from "../../lib/league/peer/live_view.ts";
import { messageOf, printable } from "../../lib/platform/text.ts";
import { createElement, type ReactNode } from "react";
import { Live } from "./live.tsx";
import { type Controls, newWatch, press } from "./watch.ts";

export interface LiveScreen {
  /** Cheap at any rate: only the newest view is drawn. */
  update(view: LiveView): void;
  close(): Promise<void>;
}

const SHORTEST_REST_MS = 35;
/** The rest after a frame, in frames. Moves are chosen on this thread, and keep most of it. */
const REST_PER_FRAME = 2;
/** How often the clocks and the spinner move when nothing else does. */
const TICK_MS = 500;

/** Shows a series as it is played, and passes the keyboard's requests to `controls`. */
export function showLive(
  first: LiveView,
  controls: Controls,
  options: { readonly paceMs: number },
): LiveScreen {
  let view = first;
  let watch = newWatch(options.paceMs);
  let restedAt = 0, gone = false;
  let pending: ReturnType<typeof setTimeout> | undefined;

  function element(): ReactNode {
    return createElement(Live, { view, watch, now: Date.now(), onKey });
  }

  function onKey(key: string): void {
    watch = press(watch, key, view, controls);
    drawSoon();
  }

  function drawSoon(): void {
    pending ??= setTimeout(() => {
      pending = undefined;
      const start = performance.now();
      screen.update(element());
      const end = performance.now();
      restedAt = end + Math.max(SHORTEST_REST_MS, (end - start) * REST_PER_FRAME);
    }, Math.max(0, restedAt - performance.now()));
  }

  const screen = showScreen(element(), () => controls.quit());
  const clock = setInterval(() => view.stage !== "done" && drawSoon(), TICK_MS);
  // A fault in the screen must not forfeit the match, nor leave its end waiting for a key.
  const closed = screen.closed
    .catch((error) => console.error(`The screen failed: ${printable(messageOf(error))}`))
    .finally(() => {
      clearInterval(clock);
      clearTimeout(pending);
      gone = true;
    });

  return {
    update(next) {
      view = next;
      if (!gone) drawSoon();
      else if (next.stage === "done") controls.quit();
    },
    close() {
      screen.close();
      return closed;
    },
  };
}
