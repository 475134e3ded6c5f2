/** The replay page in real browsers. Any script error fails its step. */
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { seriesReplayOf } from "../../lib/league/replay/series.ts";
import { findRuns, judgeRun } from "../../lib/league/saved/mod.ts";
import { h, sourceOf } from "../../ui/web/markup.ts";
import { duelPage } from "../../ui/replay/duel/page.ts";
import { leaguePage } from "../../ui/replay/league/page.ts";
import { scene } from "../audit/scenes.ts";
import { gridlock, scratch } from "../support/cli.ts";
import { script } from "../support/games.ts";
import { browserTest, firefoxTest } from "../support/programs.ts";
import { chromium, firefox } from "./browsers.ts";
import { SCREENS, tabOf } from "./tab.ts";
import { edit, logIn, oneSided, resultIn, saved, savedSeries, tampered } from "./games.ts";
import { blunder, boardRun, lockRun, probe, ULTIMATE_WIN } from "./transcripts.ts";

const SAMPLE = fileURLToPath(new URL("../../logs/sample", import.meta.url));
const MARKUP = `</script><!--<img src=x onerror="document.title='ran'"><b id=hit>&amp;`;
const TEAM = "</title><i id=hit>x";
const HEADLINE = ".now h2", CURRENT = ".moves [aria-current=true]";
const TOGETHER = [".field", ".layers", ".timeline", ".controls", HEADLINE];

Deno.test("markup escapes text and attributes, and keeps its own elements", () => {
  const items = ["<&>", 0].map((item) => h("li", { title: `"'` }, item));
  assert.equal(
    sourceOf(h("ul", null, items, null)),
    `<ul><li title="&#34;&#39;">&#60;&#38;&#62;</li><li title="&#34;&#39;">0</li></ul>`,
  );
});

/** Writes every page that the steps open, and returns the path of each by its name. */
async function writePages(home) {
  const league = (...paths) =>
    leaguePage(findRuns(paths).runs.map((run) => seriesReplayOf(judgeRun(run))));
  cpSync(SAMPLE, `${home}/fifth`, { recursive: true });
  edit(
    `${home}/fifth/log_gridgold-vs-sparring_g05.json`,
    (log) => log.records[3].payload.intent = "x",
  );
  const [gaps] = savedSeries(`${home}/gaps`);
  Deno.removeSync(logIn(gaps, 2));
  Deno.truncateSync(logIn(gaps, 3), 900);
  edit(resultIn(gaps), (result) => result.final_result.total_score.alpha = 99);
  const [broken] = savedSeries(`${home}/broken`, { games: 6 });
  for (const number of [1, 2, 3, 4, 5]) Deno.truncateSync(logIn(broken, number), 900);
  const rewrite = (payload) => ({ ...payload, hint: MARKUP }),
    groups = { police: "alpha", thief: TEAM };
  const blunders = { groups, rewrite, thief: script([0, 1], [0, 2]), police: script([2, 1]) };
  saved(`${home}/hostile`, scene(blunders).police, TEAM);
  saved(`${home}/hostile`, tampered(scene({ number: 2, groups, rewrite }), 3), TEAM);

  const marks = { 1: { grade: blunder("b2"), said: MARKUP }, 2: { advised: "c3" } };
  const games = [
    [boardRun("tictactoe", "a1 b1 a2 b3 a3", { marks, model: TEAM })],
    [boardRun("ultimate", ULTIMATE_WIN, { marks: { 1: { grade: blunder("A3:b2") } } })],
    [boardRun("phantom", "a1 b1 a2 b2 a3 b3 a4")],
    [boardRun("chase", "N E N wall:S W", {
      outcome: "gave_up",
      marks: { 1: { grade: blunder("S") } },
    })],
    [lockRun("m", [probe("ABE", 0, 1), probe("ECE", 1, 2)]), lockRun("n", [probe("AAA", 0, 0)])],
  ];
  const many = Array.from({ length: 150 }, (_, seed) => [
    boardRun("tictactoe", "a1 b1 a2 b3 a3", { seed, model: "good" }),
    boardRun("tictactoe", "a1 b1 a2 b2 c3 b3", {
      seed,
      model: "bad",
      outcome: "lost",
      marks: seed === 77 ? marks : {},
    }),
  ]);
  const pages = {
    fifth: league(`${home}/fifth`),
    gaps: league(gaps),
    broken: league(broken),
    oneSided: league(oneSided(savedSeries(`${home}/one`)[0])),
    several: league(...savedSeries(`${home}/both`), gaps),
    hostile: league(`${home}/hostile`),
    games: duelPage(games),
    many: duelPage(many),
  };
  const pathOf = (name) => `${home}/${name}.html`;
  const written = gridlock(["replay", SAMPLE, "--html", pathOf("sample")]);
  for (const [name, page] of Object.entries(pages)) {
    Deno.writeTextFileSync(pathOf(name), await page);
  }
  assert.equal((await written).code, 0);
  return pathOf;
}

/** Each takes `open(name, options)`, which visits a page. */
const STEPS = {
  async "a series opens on its winner and score, and each sub-game ends on who won"(open) {
    const page = await open("sample", { screen: SCREENS.desktop });
    assert.equal(await page.text("h1"), "gridgold beat sparring 90–30");
    assert.equal(await page.text("header .badge"), "✓ verified");
    assert.deepEqual((await page.texts("nav .side")).slice(2, 4), [
      "Tsparringthief5",
      "Pgridgoldpolice20",
    ]);
    assert.deepEqual(await page.texts("nav .winner bdi"), Array(6).fill("gridgold"));
    await page.keys("End");
    assert.equal(await page.text(".now .ending"), "gridgold wins 10–5, by surviving to the end.");
    await page.keys("]", "End");
    assert.equal(await page.text(".now .ending"), "gridgold wins 20–5, by catching the thief.");
    assert.match(await page.text(".graph"), /^Police moves to a proved capture025$/);
    for (const symbol of ["??", "#→", "Proof", "at most 21"]) {
      assert.ok((await page.text(".key")).includes(symbol), symbol);
    }
  },

  async "on a phone, the failure, the team at fault and the reason come first"(open) {
    const page = await open("fifth", { screen: SCREENS.upright });
    assert.match(
      await page.text("header > :first-child"),
      /^Sub-game 5 is tampered: gridgold \(thief\) is at fault\. The thief's record of step 3 /,
    );
    assert.deepEqual(await page.outOfView(".alert", "nav [aria-current=true]", ...TOGETHER), []);
    assert.deepEqual(await page.outOfView(".help"), []);
    assert.match(await page.text(".now details[open]"), /✗ tampered.*"intent":"x"/);
    await page.keys("[");
    await page.click(".alert button");
    assert.equal(await page.text(".field .annotation"), "✗");
  },

  async "a deleted log, a cut log, an altered result and a missing side are each said at the top"(
    open,
  ) {
    const page = await open("gaps");
    assert.equal(await page.text("header .badge"), "✗ illegal");
    assert.match(
      await page.text(".alert"),
      /^The series is illegal.*\n.*g03.json cannot be read.*\nNo log of sub-game 2\./,
    );
    await page.keys("]", "End", "n", " ");
    assert.equal(await page.text(HEADLINE), "No log of this sub-game can be read");

    await open("broken", { screen: SCREENS.laptop });
    const alertsShown = () =>
      page.$$eval(".alert", (all) => all.filter((alert) => alert.offsetHeight > 0).length);
    for (const [size, fit] of [["laptop", 3], ["sideways", 1], ["upright", 1]]) {
      await page.showAs(SCREENS[size]);
      assert.equal(await alertsShown(), fit, size);
      assert.deepEqual(await page.outOfView(".alert", ".unfold", ...TOGETHER), [], size);
    }
    assert.equal(await page.text(".unfold"), "All 5 problems");
    await page.tap(".unfold");
    await page.waitForSelector(".unfold[aria-expanded=true]");
    assert.equal(await alertsShown(), 5);

    const half = await open("oneSided");
    assert.match(await half.text(".alert"), /the moves of beta are missing.*name both folders/);
    assert.equal(await half.count("header .good, nav .good"), 0);
  },

  async "the address holds the move, and a wrong one is put right"(open) {
    const page = await open("sample");
    await page.keys("]", "ArrowRight", "ArrowRight", "ArrowRight");
    const shown = await page.text(".now");
    await page.waitForFunction(() => location.hash === "#1/2/3", { polling: 20 });
    await page.reload();
    await page.until(".now", /2 of 25/);
    assert.equal(await page.text(".now"), shown);
    await page.evaluate(() => location.hash = "#9/99/999");
    await page.waitForFunction(() => location.hash === "#1/6/49", { polling: 20 });

    // A link that is followed just before the address is due to be written.
    const address = await page.evaluate(async () => {
      document.querySelector("[aria-label=Start]").click();
      history.pushState(null, "", "#1/3/5");
      await new Promise((done) => setTimeout(done, 200));
      return location.hash;
    });
    assert.equal(address, "#1/3/5");
  },

  async "several series are told apart, and both teams' logs are joined"(open) {
    const page = await open("several", { screen: SCREENS.upright });
    assert.deepEqual(await page.outOfView("tbody a", "tbody .bad"), []);
    assert.match(
      await page.text("tbody tr"),
      /unconfirmed✗ illegal.*alpha3\nbeta beat alpha 25–20✓ verified.*alpha, beta3$/,
    );
    await page.click("tbody tr:last-child a");
    await page.until("h1", /beta beat alpha/);
    assert.equal(await page.count("nav button"), 3);
    await page.click("header a");
    await page.until("h1", /2 series/);
  },

  async "marks, the space bar and a double click do what they should"(open) {
    const page = await open("sample", { hash: "#1/2/0", screen: SCREENS.laptop });
    assert.equal(await page.text(".next-mark[aria-disabled=true]"), "No marks");
    await page.keys("n");
    assert.match(await page.text(".now"), /No move of this game is marked/);

    await page.focus("[aria-label='Next move']");
    await page.keys("Space");
    assert.match(await page.text(HEADLINE), /^Thief/);
    await page.focus("[name=scent]");
    assert.ok(await page.count(".field .scent") > 0);
    await page.keys("Space");
    assert.equal(await page.count(".field .scent, [aria-label=Stop]"), 0);

    await page.click(".moves button:nth-of-type(14)", { count: 2 });
    assert.equal(await page.count(`${CURRENT}:nth-of-type(14)`), 1);
    await page.keys("ArrowRight");
    assert.equal(await page.count(`${CURRENT}:nth-of-type(15):focus`), 1);

    await page.click("h1");
    await page.keys("8", "+", "+", "+", "Space");
    await page.waitForSelector(".now .ending");
    assert.deepEqual(await page.outOfView(CURRENT), []);
    assert.equal(await page.count("[aria-label=Play]"), 1);
  },

  async "a finger can choose a sub-game, step, and seek on the graph"(open) {
    const page = await open("sample", { screen: SCREENS.upright });
    await page.tap("nav button:nth-child(2)");
    await page.tap("[aria-label='Next move']");
    await page.until(".now", /1 of 25/);
    await page.tap(".timeline input");
    await page.until(".now", /1[23] of 25/);
  },

  async "an opponent's and a model's markup stays text"(open) {
    const page = await open("hostile");
    assert.equal(await page.text(".now .quote"), MARKUP);
    assert.ok((await page.title()).includes(TEAM));
    await page.keys("[", "n");
    assert.match(
      await page.text(".now .comment"),
      /^\?\? Walked into a forced capture in 1\. Better: /,
    );
    assert.equal(await page.count(".field .better"), 1);
    assert.equal(await page.count("#hit, img"), 0);

    const duel = await open("games");
    assert.ok((await duel.text(".chart")).includes(TEAM));
    await duel.evaluate(() => location.hash = "#1/1/3");
    await duel.until(".now .quote", /onerror/);
    assert.equal(await duel.text(".now .quote"), MARKUP);
    assert.equal(await duel.count("#hit, img"), 0);
  },

  async "all five games are drawn, with hidden pieces on request"(open) {
    const page = await open("games", { hash: "#1" });
    const counts = (...names) => Promise.all(names.map((name) => page.count(`.field ${name}`)));
    const next = async (title) => {
      await page.click("[aria-label=Next]");
      await page.until("h1", title);
    };
    assert.match(await page.text("header p"), /^Three in a row/);
    assert.ok((await page.text(".now .seat")).includes(`ollama:${TEAM} plays X`));
    assert.equal(await page.count(".marks i"), 2);
    await page.click(".next-mark");
    assert.deepEqual([await page.text(".field .annotation"), await counts(".better", ".last")], [
      "??",
      [1, 1],
    ]);
    await page.click(".next-mark");
    assert.equal(await page.text(".now .comment"), "≠ The analysis advised c3.");
    assert.deepEqual(await counts(".cross", ".nought", ".winning"), [3, 2, 1]);

    await next(/Ultimate/);
    await page.keys("ArrowRight");
    assert.deepEqual(await counts(".open", ".last"), [9, 1]);
    await page.keys("End");
    assert.deepEqual(await counts(".large.cross", ".large.nought", ".winning"), [3, 2, 1]);
    assert.deepEqual(await page.outOfView(CURRENT), []);

    await next(/Phantom/);
    await page.keys("End", "ArrowLeft");
    assert.deepEqual(await counts(".black", ".white", ".last"), [3, 0, 0]);
    await page.click("[name=hidden]");
    assert.deepEqual(await counts(".white.hidden", ".last"), [3, 1]);

    await next(/Cops/);
    await page.keys("End", "ArrowLeft");
    assert.deepEqual(await counts(".piece.thief", ".piece.police", ".barrier"), [1, 0, 1]);
    assert.equal(await page.text(HEADLINE), "built-in mcts places a barrier to the south");
    await page.keys("v", "n");
    assert.equal(await page.text(HEADLINE), "ollama:m moves north");
    assert.deepEqual(await counts(".piece.police", ".better"), [1, 1]);

    await next(/lock/);
    await page.keys("ArrowRight");
    assert.equal((await page.texts(".field .letter")).join(""), "???ABE");
    assert.equal((await page.texts("nav .letter")).join(""), "???ABEEECAAA");
    await page.keys("ArrowRight");
    assert.equal((await page.texts(".field .letter")).join(""), "EECABEECE");
    assert.deepEqual(await counts(".aligned", ".displaced"), [1, 3]);
  },

  async "a duel opens on its results, and the game worth seeing is found among hundreds"(open) {
    const page = await open("many");
    assert.match(
      await page.text(".chart:first-child p"),
      /^ollama:good100% \(98 to 100\)\nollama:bad0% \(0 to 2\)$/,
    );
    assert.equal(
      await page.$eval(".interval", ({ style }) => Math.round(parseFloat(style.left))),
      98,
    );
    assert.match(await page.text(".list tbody tr:first-child"), /^ollama:bad✗ Lost1.*77$/);
    await page.select("[aria-label=Result]", "✓ Won");
    assert.equal(await page.text("[role=status]"), "25 of 150 shown");
    await page.click(".list th:last-child button");
    assert.match(await page.text(".list tbody tr:first-child"), /^ollama:good.*149$/);
    await page.type("[type=search]", "123");
    await page.click(".list tbody td:last-child");
    await page.until("h1", /seed 123/);
    await page.evaluate(() => history.back());
    await page.until("[role=status]", /^1 of 1 shown/);
  },

  async "the board, the controls and the move are in view together on every screen"(open) {
    for (
      const [name, hash] of [["sample", "#1/2/21"], ["oneSided", "#1/1/3"], ["games", "#2/1/3"], [
        "games",
        "#5/1/2",
      ]]
    ) {
      const page = await open(name, { hash });
      for (const [size, screen] of Object.entries(SCREENS)) {
        await page.showAs(screen);
        assert.deepEqual(await page.outOfView(...TOGETHER), [], `${name}${hash} ${size}`);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      }
    }
  },
};

/** The pages that between them have every kind of element and colour. */
const AUDITED = [["hostile", ""], ["gaps", "#1/1/3"], ["games", ""], ["games", "#1/1/5"], [
  "games",
  "#5/1/2",
]];

/** Written once, for both browsers. */
let pages;

function pagesOnDisk() {
  const home = scratch();
  addEventListener("unload", home[Symbol.dispose]);
  return writePages(home.path);
}

/** `schemes` are the screens and colours to audit. Without colours, the system's must be dark. */
async function runSteps(test, browser, schemes) {
  const pathOf = await (pages ??= pagesOnDisk()), tab = await tabOf(browser);
  const open = (name, options) => tab.visit(pathOf(name), options);
  async function accessible() {
    for (const [name, hash] of AUDITED) {
      await open(name, { hash, screen: SCREENS[schemes[0][0]] });
      for (const [screen, scheme] of schemes) {
        await tab.showAs(SCREENS[screen], scheme);
        assert.equal(await tab.scheme(), scheme ?? "dark");
        assert.deepEqual(await tab.violations(), [], `${name}${hash} ${screen} ${scheme}`);
      }
    }
  }
  const steps = { ...STEPS, "an accessibility check passes, contrast included": accessible };
  for (const [name, step] of Object.entries(steps)) {
    await test.step(name, async () => {
      await step(open);
      assert.deepEqual(tab.troubles.splice(0), []);
    });
  }
}

browserTest("the replay page", async (test) => {
  await using browser = await chromium();
  await runSteps(test, browser, [["laptop", "light"], ["upright", "dark"]]);
});

firefoxTest("the replay page, from a dark system", async (test) => {
  await using browser = await firefox();
  await runSteps(test, browser, [["desktop"], ["desktop", "light"]]);
});
