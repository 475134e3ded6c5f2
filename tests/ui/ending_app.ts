/** Mounts a screen, and then ends the process in the way that the pressed key names. */
import { showScreen, useKeys } from "../../ui/terminal.tsx";
import { Text } from "ink";
import { createElement, useState } from "react";

function App() {
  const [broken, setBroken] = useState(false);
  useKeys((key) => {
    if (key === "x") Deno.exit(7);
    if (key === "r") Promise.reject(new Error("a rejection"));
    if (key === "c") setBroken(true);
    if (key === "t") {
      setTimeout(() => {
        throw new Error("an uncaught error");
      });
    }
  });
  if (broken) throw new Error("a broken component");
  return createElement(Text, null, "ready");
}

await showScreen(createElement(App)).closed;
