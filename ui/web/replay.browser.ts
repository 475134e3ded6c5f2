/** The replay page's script. The address says what is on show: `#GROUP/GAME/MOVE`, or nothing. */
import { type Child, fill, h, nodeOf } from "./markup.ts";
import { overviewView } from "./overview.tsx";
import type { GameGroup, PageData } from "./page.ts";
import { WebPlayer } from "./player.tsx";

/** Browsers refuse an address that changes as fast as a dragged slider. */
const ADDRESS_DELAY_MS = 120;
/** The keys that scroll or move the focus stay the browser's. */
const KEY_NAMES: ReadonlyMap<string, string> = new Map([
  ["ArrowLeft", "left"],
  ["ArrowRight", "right"],
  ["Home", "home"],
  ["End", "end"],
  [" ", "space"],
]);

const { overview, groups }: PageData = JSON.parse(document.getElementById("data")!.textContent!);
const stage = document.body.appendChild(nodeOf(h("div", {})));
// Kept, so that its filters are as the reader left them.
const firstScreen = overview && overviewView(overview, addressOf);
let shown: { readonly index: number; readonly player: WebPlayer } | null = null;
let overviewScroll = 0, addressTimer: ReturnType<typeof setTimeout> | undefined;

function addressOf(group: number, game?: number, at?: number): string {
  return `#${[group + 1, game === undefined ? [] : game + 1, at ?? []].flat().join("/")}`;
}

async function unpack(packed: string): Promise<GameGroup> {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")))
    .json();
}

async function route(): Promise<void> {
  const address = location.hash;
  const [, group, game, at] = (/^#([1-9]\d*)(?:\/([1-9]\d*)(?:\/(\d+))?)?$/.exec(address) ?? [])
    .map((part) => part === undefined ? undefined : Number(part));
  const index = Math.min(group ?? 1, groups.length) - 1;
  clearTimeout(addressTimer);
  shown?.player.stop();
  if (firstScreen && group === undefined) {
    shown = null;
    fill(stage, firstScreen);
    return scrollTo(0, overviewScroll);
  }
  if (shown?.index !== index) {
    const unpacked = await unpack(groups[index]);
    if (address !== location.hash) return;
    if (firstScreen?.isConnected) overviewScroll = scrollY;
    shown = { index, player: playerOf(unpacked, index) };
    fill(stage, shown.player.root);
    scrollTo(0, 0);
    stage.querySelector("h1")!.focus();
  }
  shown.player.go(game && game - 1, at);
}

function playerOf(group: GameGroup, index: number): WebPlayer {
  const link = (kind: string, href: string, label: string, text: Child): Child =>
    h("a", { class: `button ${kind}`, href, "aria-label": label, title: label }, text);
  const neighbour = (to: number, label: string, arrow: string): Child =>
    to in groups && link("neighbour", addressOf(to), label, arrow);
  const links = {
    before: overview && link("back", "#", overview.name, ["‹ ", h("span", {}, overview.name)]),
    after: [neighbour(index - 1, "Previous", "‹"), neighbour(index + 1, "Next", "›")],
  };
  return new WebPlayer(group, links, ({ game, at }) => {
    clearTimeout(addressTimer);
    const address = location.hash;
    addressTimer = setTimeout(() => {
      // A link may have been followed, whose `hashchange` is still to come.
      if (location.hash === address) history.replaceState(null, "", addressOf(index, game, at));
    }, ADDRESS_DELAY_MS);
  });
}

document.addEventListener("keydown", (event) => {
  const { key, target, shiftKey, ctrlKey, metaKey, altKey } = event;
  const name = KEY_NAMES.get(key) ?? (key.length === 1 ? key : null);
  const onControl = key === " " && (target as Element).matches("button, summary, [type=checkbox]");
  if (name === null || onControl || ctrlKey || metaKey || altKey) return;
  if (shown?.player.press(shiftKey && key.startsWith("Arrow") ? `shift+${name}` : name)) {
    event.preventDefault();
  }
});
history.scrollRestoration = "manual";
addEventListener("hashchange", route);
await route();
