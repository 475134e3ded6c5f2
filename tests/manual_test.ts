import assert from "node:assert/strict";
import { existsSync, globSync, readdirSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import { PROJECT } from "../scripts/deno.ts";

const PAGES = globSync(["*.md", "docs/*.md"], { cwd: PROJECT });

const textOf = (page) => Deno.readTextFileSync(join(PROJECT, page));
const allIn = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);

function anchorsOf(page) {
  return allIn(textOf(page), /^#+ (.*)/gm)
    .map((heading) => heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));
}

Deno.test("the manual's links and source paths lead somewhere", () => {
  assert.ok(PAGES.length > 10);
  for (const page of PAGES) {
    for (const link of allIn(textOf(page), /\]\((?!https?:)([^)]+)\)/g)) {
      const [file, anchor] = link.split("#"), target = file ? join(dirname(page), file) : page;
      assert.ok(existsSync(join(PROJECT, target)), `${page}: ${link}`);
      if (anchor) assert.ok(anchorsOf(target).includes(anchor), `${page}: ${link}`);
    }
    for (const path of allIn(textOf(page), /`((?:lib|ui|tests|bench|scripts)\/[\w./]+)`/g)) {
      assert.ok(existsSync(join(PROJECT, path)), `${page}: ${path}`);
    }
  }
});

Deno.test("the table of folders names the parts that are there", () => {
  for (const folder of ["lib/league", "ui"]) {
    const row = textOf("docs/architecture.md").split("\n")
      .find((line) => line.startsWith(`| \`${folder}\``));
    const [, ...named] = allIn(row, /`([^`]+)`/g);
    const entries = readdirSync(join(PROJECT, folder), { withFileTypes: true });
    const present = entries.map(({ name }) => parse(name).name);
    assert.deepEqual(named.filter((name) => !present.includes(name)), []);
    const folders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
    assert.deepEqual(folders.filter((name) => !named.includes(name)), []);
  }
});
