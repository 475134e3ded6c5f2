/** The page's script. It builds nodes and sets their text, and never parses markup. */

/** Nodes, and the board, on which a cell is 100 units wide. */
const BOARD = `
const $ = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const element = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);
const shape = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS($("board").namespaceURI, tag), attributes, children);

function say(id, text, className = "") {
  Object.assign($(id), { textContent: text, className: text ? className : "" });
}

const centre = (cell) => [cell % game.size * 100 + 50, Math.floor(cell / game.size) * 100 + 50];
const on = (cell, ...children) => shape("g", { transform: "translate(" + centre(cell) + ")" }, ...children);
const tile = (className, half, more = {}) =>
  shape("rect", { class: className, x: -half, y: -half, width: 2 * half, height: 2 * half, ...more });

function layBoard() {
  const { size } = game, side = size * 100, lines = [...Array(size).keys()];
  const squares = lines.flatMap((row) =>
    lines.map((col) => on(row * size + col, tile((row + col) % 2 ? "square dark" : "square", 50)))
  );
  const rulers = lines.flatMap((line) => [
    shape("text", { class: "ruler", x: -20, y: line * 100 + 50 }, line),
    shape("text", { class: "ruler", x: line * 100 + 50, y: side + 20 }, line),
  ]);
  const pieces = game.players.map(({ role }) =>
    shape("g", { id: role, class: "piece " + role },
      shape("circle", { r: 28 }), shape("text", {}, role[0].toUpperCase()))
  );
  $("board").setAttribute("viewBox", [-40, -14, side + 54, side + 54].join(" "));
  $("board").replaceChildren(...squares, ...rulers, shape("g", { id: "layers" }), ...pieces, shape("g", { id: "advice" }));
}

function drawBoard({ cells, scent, chances, barriers, mark, turn, headline }) {
  const layer = (id, values) => $(id).checked ? Object.entries(values) : [];
  const bricks = "M-44-15h88M-44 15h88M0-44v29M-22-15v30M22-15v30M0 15v29";
  const trail = ({ role }) => {
    const path = game.moments.slice(Math.max(0, at - 12), at + 1).map(({ cells }) => cells[role]);
    const points = path.slice(path.lastIndexOf(null) + 1).map(centre).join(" ");
    return shape("polyline", { class: "trail " + role, points });
  };
  $("layers").replaceChildren(
    ...layer("show-scent", scent).map(([cell, value]) => {
      const strength = Math.min(1, value / 100);
      return on(cell, shape("circle", { class: "scent", r: 5 + 26 * strength, opacity: 0.1 + 0.5 * strength }));
    }),
    ...game.players.map(trail),
    ...layer("show-belief", chances).map(([cell, value]) =>
      on(cell, tile("belief", 47, { rx: 10, opacity: 0.12 + 0.55 * Math.sqrt(value / 100) }),
        shape("text", { class: "chance", y: 38 }, value + "%"))
    ),
    ...game.barriers.slice(0, barriers).map((cell) =>
      on(cell, tile("barrier", 44, { rx: 8 }), shape("path", { class: "mortar", d: bricks }))
    ),
  );
  for (const [role, cell] of Object.entries(cells)) {
    $(role).style.display = cell === null ? "none" : "";
    if (cell === null) continue;
    const [x, y] = centre(cell), apart = cells.police !== cells.thief ? 0 : role === "police" ? -17 : 17;
    $(role).style.transform = "translate(" + (x + apart) + "px," + y + "px)";
  }
  $("advice").replaceChildren(...mark ? [betterMove(game.moments[at - 1].cells[turn.role], mark)] : []);
  $("board").setAttribute("aria-label", headline);
}

function betterMove(from, { kind, cell }) {
  if (kind === "barrier" || cell === from) return on(cell, tile("better " + kind, 40, { rx: 10 }));
  const [x, y] = centre(from), [toX, toY] = centre(cell);
  const transform = "rotate(" + Math.atan2(toY - y, toX - x) * 180 / Math.PI + ")";
  return on(from, shape("path", { class: "better", d: "M36 0H100M80-20L100 0L80 20", transform }));
}
`;

/** The list of moves, the graph, and the cards. */
const PANELS = `
const toneOf = (moment, index) =>
  index === game.offence || moment.mark?.glyph === "??" ? "bad" : moment.mark ? "warn" : "";

function layPanels() {
  const rows = new Map();
  game.moments.forEach((moment, index) => {
    const { turn, mark } = moment;
    if (turn === null) return;
    const glyph = index === game.offence ? " ✗" : mark ? " " + mark.glyph : "";
    const button = element("button", { id: "move-" + index, class: toneOf(moment, index) }, turn.notation + glyph);
    button.onclick = () => seek(index);
    rows.set(turn.step, { ...rows.get(turn.step), [turn.role]: button });
  });
  $("moves").replaceChildren(
    element("h2"), element("h2", {}, "Thief"), element("h2", {}, "Police"),
    ...[...rows].flatMap(([step, { thief, police }]) =>
      [element("span", { class: "muted" }, step), thief ?? element("span"), police ?? element("span")]
    ),
  );

  const last = game.moments.length - 1;
  const longest = Math.max(...game.moments.map(({ forecast }) => forecast ?? -1));
  const heights = game.moments.map(({ forecast }, index) =>
    [index, forecast === null ? 1 : 0.85 * forecast / Math.max(1, longest)]
  );
  const rule = (x, attributes) => shape("line", { x1: x, x2: x, y1: 0, y2: 1, ...attributes });
  $("graph").style.display = longest < 0 ? "none" : "";
  $("graph").setAttribute("viewBox", [0, 0, Math.max(1, last), 1].join(" "));
  $("graph").replaceChildren(
    shape("title", {}, "The higher the graph, the nearer a proved capture"),
    shape("polygon", { points: [[0, 1], ...heights, [last, 1]].join(" ") }),
    ...game.moments.flatMap((moment, index) => toneOf(moment, index) ? rule(index, { class: toneOf(moment, index) }) : []),
    rule(0, { id: "needle" }),
  );
  $("scrub").max = last;

  say("believer", game.holder === "police" ? "Police's belief" : "Thief's belief");
  say("verdict", game.badge, game.reason ? "badge bad" : "badge good");
  say("reason", game.reason ?? "");
  $("players").replaceChildren(...game.players.map(({ role, team, conduct }) =>
    element("div", {}, element("b", { class: role }, team), " as " + role + ": " + conduct)
  ));
  const notes = [...game.notes, "Checked in " + game.file + ": " + game.checked + "."];
  $("notes").replaceChildren(...notes.map((note) => element("li", {}, note)));
}

function drawPanels(moment) {
  const { turn, mark } = moment, failed = at === game.offence;
  say("step-title", turn ? "Step " + turn.step : "Start");
  say("headline", moment.headline, turn?.role);
  say("hint", turn?.hint ?? "");
  say("truth", turn?.truth ?? "", turn?.truthful ? "badge good" : "badge warn");
  say("remark", failed ? "✗ " + game.reason : mark ? mark.glyph + " " + mark.comment : "", toneOf(moment, at));
  say("proof", moment.proof);
  say("belief", moment.belief);
  say("barriers", game.quota - moment.barriers + " left");
  say("seal", turn?.seal ?? "", turn?.intact ? "good" : "bad");
  say("commit", turn?.commit ?? "");
  say("record", turn?.record ?? "");
  $("step").classList.toggle("failed", failed);
  $("evidence").hidden = turn === null;
  if (failed) $("evidence").open = true;
  $("scrub").value = at;
  $("needle").setAttribute("transform", "translate(" + at + ")");
  const current = $("move-" + at), list = $("moves");
  for (const button of list.querySelectorAll("button")) button.ariaCurrent = button === current;
  list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
}
`;

/** The cursor, and what moves it. */
const CONTROLS = `
let number, game, at, timer;

function show(moment) {
  at = Math.max(0, Math.min(game.moments.length - 1, moment));
  drawBoard(game.moments[at]);
  drawPanels(game.moments[at]);
}

function stop() {
  timer = clearInterval(timer);
  say("play", "Play");
}

function seek(moment) {
  stop();
  show(moment);
}

function togglePlay() {
  if (timer !== undefined) return stop();
  const last = game.moments.length - 1;
  if (at === last) show(0);
  say("play", "Stop");
  timer = setInterval(() => {
    show(at + 1);
    if (at === last || at === game.offence) stop();
  }, 400);
}

function nextMark() {
  const marked = game.moments.flatMap((moment, index) => toneOf(moment, index) ? index : []);
  seek(marked.find((index) => index > at) ?? marked[0] ?? at);
}

function open(index) {
  number = (index + DATA.games.length) % DATA.games.length;
  game = DATA.games[number];
  [...$("games").children].forEach((tab, other) => tab.ariaCurrent = other === number);
  layBoard();
  layPanels();
  seek(game.offence ?? 0);
}

$("games").append(...DATA.games.map(({ title, result, badge, reason }, index) => {
  const tab = element("button", {}, element("b", {}, title),
    element("span", { class: "muted" }, result), element("span", { class: reason ? "bad" : "good" }, badge));
  tab.onclick = () => open(index);
  return tab;
}));

const KEYS = new Map([
  ["Home", $("first").onclick = () => seek(0)],
  ["ArrowLeft", $("back").onclick = () => seek(at - 1)],
  [" ", $("play").onclick = togglePlay],
  ["ArrowRight", $("on").onclick = () => seek(at + 1)],
  ["End", $("last").onclick = () => seek(Infinity)],
  ["n", $("marked").onclick = nextMark],
  ["[", () => open(number - 1)],
  ["]", () => open(number + 1)],
]);
onkeydown = (event) => {
  const ownSpace = event.key === " " && event.target.matches("summary, [type=checkbox]");
  if (!KEYS.has(event.key) || ownSpace || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS.get(event.key)();
};
$("scrub").oninput = () => seek($("scrub").valueAsNumber);
$("show-scent").onchange = $("show-belief").onchange = () => show(at);
$("graph").onclick = ({ clientX }) => {
  const { left, width } = $("graph").getBoundingClientRect();
  seek(Math.round((clientX - left) / width * (game.moments.length - 1)));
};

open(DATA.opening.game);
`;

export const SCRIPT = BOARD + PANELS + CONTROLS;
