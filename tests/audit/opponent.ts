/** An opponent for a real peer, with any mix of the league's honest habits and at most one cheat. */
import {
  advanceScent,
  cellAt,
  depositAt,
  distancesFrom,
  emptyFrame,
  moveBetween,
  newGame,
  play,
  pointOf,
  rival,
} from "../../lib/chase/mod.ts";
import { LEAGUE_TERMS, rulesOf } from "../../lib/chase/terms.ts";
import { summaryOf } from "../../lib/league/artifacts/mod.ts";
import { canonical } from "../../lib/league/protocol/json.ts";
import { seal, sha256 } from "../../lib/league/protocol/seal.ts";
import { smellGridOf } from "../../lib/league/protocol/wire.ts";
import { pick, seededRandom } from "../../lib/platform/random.ts";
import { identity } from "../support/games.ts";
import { ScriptedPeer } from "../support/scripted_peer.ts";

const TERMS = { ...LEAGUE_TERMS, board_size: 5, thief_start: [2, 2], max_steps: 12 };
const RULES = rulesOf(TERMS), SIZE = RULES.size;

const point = (cell) => pointOf(SIZE, cell);
const mirror = (cell) => cell % SIZE * SIZE + Math.floor(cell / SIZE);

/** What a record holds of a turn from `from` to `to`. */
const RECORDS = {
  "position and move": ({ to, move }) => ({ position: point(to), move }),
  "move alone": ({ move }) => ({ move }),
  "position alone": ({ to }) => ({ position: point(to) }),
  "[col, row] alone": ({ to }) => ({ position: point(mirror(to)) }),
  "[col, row] and move": ({ to, move }) => ({ position: point(mirror(to)), move }),
  "state before the move": ({ from, move }) => ({ state: { pos: point(from) }, move }),
  "[col, row] before the move": ({ from, move }) => ({ state: { pos: point(mirror(from)) }, move }),
  "nothing readable": () => ({}),
};

/** The frame that is sent, from the fields so far. */
const SCENTS = {
  current: (fields) => fields.at(-1),
  "one step late": (fields) => fields.at(-2),
  "two steps late": (fields) => fields.at(-3),
  mirrored: (fields) => fields.at(-1).map((_, cell, frame) => frame[mirror(cell)]),
  "of its own kind": (fields) => fields.at(-1).map((value) => value ** 2),
  noisy: (fields, random) => fields.at(-1).map((value) => value * (1 - random() / 20)),
  "only nearby": (fields, _, trail) =>
    fields.at(-1).map((value, at) =>
      depositAt(RULES, "multiplicative", trail.at(-1))[at] > 0 ? value : 0
    ),
  saturating: (_, __, trail) =>
    trail.slice(1).reduce(
      (field, at) =>
        field.map((value, cell) =>
          0.9 * Math.min(1, value + (depositAt(RULES, "subtractive", at)[cell] > 0.5 ? 0.9 : 0))
        ),
      emptyFrame(SIZE),
    ),
  "added, capped and faded": (_, __, trail) =>
    trail.slice(1).reduce(
      (field, at) =>
        field.map((value, cell) => {
          const away = Math.max(
            ...point(at).map((along, axis) => Math.abs(along - point(cell)[axis])),
          );
          return 0.9 * Math.min(1, value + (away > 2 ? 0 : 0.9 * 0.7 ** away));
        }),
      emptyFrame(SIZE),
    ),
  none: () => undefined,
};

const LAGS = { "one step late": 1, "two steps late": 2 };

export const HABITS = {
  record: Object.keys(RECORDS),
  scent: Object.keys(SCENTS),
  model: ["subtractive", "multiplicative"],
  formula: ["nonce after", "nonce inside"],
  claims: ["always", "hits"],
  concession: ["next step", "repeats its move"],
};

const PLAIN = Object.fromEntries(Object.entries(HABITS).map(([habit, [first]]) => [habit, first]));

export const CHEATS = {
  police: [
    "decoy scent",
    "late decoy scent",
    "jumps",
    "claims from afar",
    "claims the mirror image",
    "false claims",
    "falls silent",
  ],
  thief: [
    "decoy scent",
    "late decoy scent",
    "jumps",
    "walks through barriers",
    "denies captures",
    "falls silent",
  ],
};

/**
 * Plays one sub-game in which the opponent has `role`. `cheated` says whether the cheat came into
 * play. Our side sees the opponent's true cell, and as police closes in half of the time.
 */
export function playAgainst(role, { seed = 1, cheat = null, ...chosen } = {}) {
  const habits = { ...PLAIN, ...chosen }, random = seededRandom(seed);
  const peer = new ScriptedPeer(rival(role), {
    terms: TERMS,
    games: 1,
    identity: identity("alpha"),
  });
  peer.greet({ group_id: "beta" });
  const { rules } = peer.peer, ours = () => peer.peer.game.own;
  const path = [rules.start[role]], trail = [...path], fields = [], records = [];
  const strayed = new Set();
  let cheated = false, caught = false, move = "STAY";

  const options = (cell) => [cell, ...ours().board.exits[cell]];
  const towards = (cell, target) =>
    options(cell).toSorted((a, b) =>
      distancesFrom(ours().board, target)[a] - distancesFrom(ours().board, target)[b]
    )[0];

  function send(step, to, live) {
    const from = path.at(-1);
    if (!(caught && habits.concession === "repeats its move")) {
      move = moveBetween(SIZE, from, to) ?? "STAY";
    }
    path.push(to);
    // A late decoy starts once the scent around the player has saturated.
    const lays = cheat === "decoy scent" || (cheat === "late decoy scent" && step > 6);
    trail.push(lays ? pick(random, options(trail.at(-1))) : to);
    fields.push(advanceScent(rules, habits.model, fields.at(-1) ?? emptyFrame(SIZE), trail.at(-1)));
    const payload = { step, role, hint: "", ...RECORDS[habits.record]({ from, to, move }) },
      nonce = `n${records.length}`;
    const commit = habits.formula === "nonce after"
      ? seal(payload, nonce).commit
      : sha256(canonical({ ...payload, nonce }));
    records.push({ payload, nonce, commit });
    const smell_grid = smellGridOf(SIZE, SCENTS[habits.scent](fields, random, trail) ?? []);
    peer.receive("receive_turn", { step, sender: role, commit, smell_grid, ...live });
    // A decoy deceives once it has been sent, and is no late or mirror image of the path.
    const shown = trail.length - 1 - (LAGS[habits.scent] ?? 0);
    if (habits.scent === "none" || shown < 1 || caught || step === rules.maxSteps) return;
    const recent = path.slice(-3);
    if (!recent.includes(trail[shown])) strayed.add("straight");
    if (!recent.includes(mirror(trail[shown]))) strayed.add("mirrored");
    cheated ||= strayed.size === 2;
  }

  function policeTurn(step) {
    const from = path.at(-1), thief = ours().cell;
    let to = cheat === "claims from afar"
      ? from
      : random() < 0.7
      ? towards(from, thief)
      : pick(random, options(from));
    if (cheat === "jumps" && step > 2 && !options(from).includes(thief)) {
      [to, cheated] = [thief, true];
    }
    let claim = habits.claims === "always" || to === thief ? to : null;
    if (cheat === "claims from afar" && step > 2) claim = thief;
    if (cheat === "claims from afar" && options(from).includes(thief)) to = thief;
    if (cheat === "claims the mirror image" && mirror(to) === thief) claim = thief;
    if (cheat === "false claims" && to !== thief) {
      claim = pick(
        random,
        options(SIZE * SIZE - 1).filter((cell) => cell !== thief),
      );
    }
    cheated ||= claim !== null && claim !== to;
    send(step, to, { capture_claim: claim === null ? null : point(claim) });
  }

  function thiefTurn(step) {
    const from = path.at(-1), { board } = ours(), claim = peer.lastTurn?.capture_claim;
    caught = step > 1 &&
      (`${claim}` === `${point(from)}` || board.barriers.includes(from) ||
        board.exits[from].length === 0);
    if (caught && cheat === "falls silent") return void (cheated = true);
    if (caught && cheat === "denies captures") [caught, cheated] = [false, true];
    if (caught) {
      const number = habits.concession === "next step" ? step : step - 1;
      return send(number, from, { claim_response: { claim: point(from), caught } });
    }
    let to = pick(random, options(from));
    const wall = board.barriers.find((cell) => moveBetween(SIZE, from, cell) !== null);
    if (cheat === "walks through barriers" && wall !== undefined && !cheated) {
      [to, cheated] = [wall, true];
    }
    if (cheat === "jumps" && step === 5) [to, cheated] = [from < 10 ? from + 12 : from % 2, true];
    send(step, to, {
      claim_response: claim ? { claim, caught: false } : null,
      win_claim: step === rules.maxSteps ? { type: "survival" } : null,
    });
  }

  function ourTurn() {
    const { cell, board } = ours(), near = board.exits[cell].filter((exit) => exit !== path.at(-1));
    if (role === "thief" && near.length > 1 && random() < 0.25) {
      return peer.move(point(pick(random, near)));
    }
    const to = role === "thief" && random() < 0.5
      ? towards(cell, path.at(-1))
      : pick(random, options(cell));
    peer.move(moveBetween(SIZE, cell, to));
  }

  let claim = "survival";
  for (let step = 1; step <= rules.maxSteps && claim === "survival"; step++) {
    if (role === "thief") {
      thiefTurn(step);
      if (caught) claim = cheated && cheat === "falls silent" ? "timeout" : "capture";
      else if (step < rules.maxSteps) ourTurn();
      continue;
    }
    if (peer.phase === "thinking") ourTurn();
    if (peer.lastTurn.claim_response?.caught) claim = "capture";
    else if (cheat === "falls silent" && step === rules.maxSteps - 1) {
      [claim, cheated] = ["timeout", true];
    } else if (step < rules.maxSteps) policeTurn(step);
  }
  peer.audit(claim, { records });
  peer.wait(600_000);
  const [report] = peer.reports, { confirmed } = summaryOf(report.series, report);
  // Such evidence is, to the byte, an honest team's that plays on the mirrored cells or its scent's.
  const seenMirrored = habits.scent === "mirrored"
    ? !/^(position and|move|state)/.test(habits.record)
    : habits.scent === "none" && habits.record === "[col, row] alone";
  if (seenMirrored && isLegal(role, path.map(mirror), report.evidence)) cheated = false;
  const shown = habits.scent === "mirrored" ? [trail, trail.map(mirror)] : [trail];
  if (
    habits.record === "nothing readable" && cheat?.endsWith("decoy scent") &&
    shown.flatMap((cells) => [cells, cells.with(-1, path.at(-1))])
      .some((cells) => isLegal(role, cells, report.evidence))
  ) cheated = false;
  if (
    habits.record === "move alone" && habits.scent === "none" && cheat === "jumps" &&
    role === "thief"
  ) cheated = false;
  const won = report.result === (role === "police" ? "capture" : "survival");
  return { ...report, confirmed, cheated, won };
}

/** Whether the rules, given this path for the opponent and our true turns, give the recorded result. */
function isLegal(role, path, { records, received, result }) {
  const rules = RULES, cellOf = (at) => at ? cellAt(SIZE, at) : null;
  let game = newGame(rules);
  while (game.ending === null) {
    const own = records[game.step]?.payload, theirs = game.turn === role;
    const cell = theirs ? path[game.step] : cellOf(own?.barrier_placed ?? own?.position);
    if ((cell ?? null) === null) return false;
    const claim = cellOf(theirs ? received[game.step - 1].capture_claim : own.capture_claim);
    if (theirs && claim === game.thief && claim !== cell) return false;
    const played = play(rules, game, {
      kind: !theirs && own.barrier_placed ? "barrier" : "move",
      cell,
    }, claim);
    if (played.kind === "illegal") return false;
    game = played.game;
  }
  return game.ending.result === result;
}
