import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";
import { html } from "../../ui/page.ts";
import { scene } from "../audit/scenes.ts";
import { gridlock, scratch } from "../support/cli.ts";
import { script } from "../support/games.ts";
import { saved, tampered } from "./games.ts";
import { browserTest } from "../support/programs.ts";

const MARKUP = `</script><!--<img src=x onerror="document.title='ran'"><b id=hit>&amp;`;
const TEAM = "</title><i id=hit>x";

Deno.test("html escapes values, and keeps markup made by itself", () => {
  const list = html`<ul title="${`"'`}">${
    ["<&>", 0].map((item) => html`<li>${item}</li>`)
  }${null}</ul>`;
  assert.equal(
    list.source.replace(/\n\s*/g, ""),
    `<ul title="&#34;&#39;"><li>&#60;&#38;&#62;</li><li>0</li></ul>`,
  );
});

browserTest(
  "the page replays a series in a browser, loads nothing, and shows markup as text",
  async () => {
    using home = scratch();
    const rewrite = (payload) => ({ ...payload, hint: MARKUP });
    const groups = { police: "alpha", thief: TEAM };
    const blunders = { groups, rewrite, thief: script([0, 1], [0, 2]), police: script([2, 1]) };
    saved(home.path, scene(blunders).police, TEAM);
    saved(home.path, tampered(scene({ number: 2, groups, rewrite }), 3), TEAM);
    const file = `${home.path}/replay.html`;
    assert.equal((await gridlock(["replay", home.path, "--html", file])).code, 1);
    assert.ok(!Deno.readTextFileSync(file).includes(home.path));

    const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" })
      .trim();
    await using browser = await launch({ executablePath, args: ["--no-sandbox"] });
    const page = await browser.newPage(), requests = [], errors = [];
    page.on("request", (request) => requests.push(request.url()));
    page.on("pageerror", (error) => errors.push(error));
    page.on("console", (message) => errors.push(message.text()));
    await page.goto(pathToFileURL(file).href);
    const text = (selector) => page.$eval(selector, (node) => node.textContent);
    const count = async (selector) => (await page.$$(selector)).length;

    assert.equal(await text("#step-title"), "Step 3");
    assert.match(await text("#remark"), /^✗ The thief/);
    assert.match(await text("details[open] #record"), /forged/);
    assert.equal(await text("#hint"), MARKUP);
    assert.equal(await text("h1"), `alpha vs ${TEAM}`);

    await page.click("#games button");
    await page.keyboard.press("n");
    assert.match(await text("#remark"), /^\?\? Walked into a forced capture in 1\. Better: /);
    assert.equal(await count("#advice .better"), 1);
    assert.match(
      await page.$eval("#thief", (node) => node.style.transform),
      /translate\(150px, 50px\)/,
    );
    await page.keyboard.press("ArrowRight");
    assert.equal(await text("#headline"), "Police moves south to [2,1]");
    await page.click("#move-13");
    await page.click("#play");
    await page.waitForSelector("#move-15[aria-current=true]");
    assert.equal(await text("#step-title"), "Step 8");

    assert.equal(await count("#hit, img"), 0);
    assert.equal(await page.title(), `alpha vs ${TEAM} · Gridlock replay`);
    assert.deepEqual([requests, errors], [[pathToFileURL(file).href], []]);
  },
);
