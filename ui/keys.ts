import { type Key, useInput, useStdin } from "ink";

const NAMES = {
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
  const named = Object.entries(NAMES).find(([flag]) => key[flag as keyof Key]);
  if (named !== undefined) return [key.shift ? `shift+${named[1]}` : named[1]];
  if (key.ctrl) return [`ctrl+${input}`];
  // Keys typed while a frame was being drawn arrive together.
  return [...input].map((character) => CHARACTER_NAMES[character] ?? character);
}
