// Runs the sketches in real p5: those that `code` prints, and those of the lesson on motion.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { after } from "node:test";

import { visit } from "./steps.mjs";
import { BROWSER, end, origin, pages, run } from "./visit.mjs";

after(end);

const LESSON = "src/app/learn/lessons/sketches";
const skip = BROWSER !== "chromium" && "one browser is enough for p5";
const library = (name) => {
  const entry = createRequire(import.meta.url).resolve(name);
  return readFileSync(join(dirname(dirname(entry)), "lib/p5.min.js"), "utf8");
};

/** Gives every run of a sketch the same random numbers and the same number of frames, however quick the machine is. */
const repeatable = (sketch, frameCount) => `
  let randomState = 1;
  Math.random = () => (randomState = (randomState * 48271) % 2147483647) / 2147483647;
  ${sketch}
  const drawFrame = window.draw;
  window.draw = () => {
    drawFrame?.();
    if (frameCount >= ${frameCount}) noLoop();
  };`;

/** Runs a sketch for some frames. Returns the red, green and blue of pixels that are spread over its canvas. */
async function draw(visitor, version, sketch, frameCount) {
  const path = `/class/noise/sketch${Object.keys(pages).length}.html`;
  pages[`/class/noise/${version}.js`] ??= library(version);
  pages[path] = `<meta charset="utf-8"><script src="${version}.js"></script><script>${repeatable(sketch, frameCount)}</script>`;
  const page = await visitor.newPage();
  await page.goto(origin + path);
  const hasRun = () => window.frameCount >= 1 && !isLooping();
  await Promise.race([page.waitForFunction(hasRun), page.waitForEvent("pageerror").catch(() => {})]);
  assert.deepEqual(visitor.faults, []);
  const colors = await page.evaluate(() => {
    const { data } = drawingContext.getImageData(0, 0, width, height);
    return Array.from({ length: 4000 }, (_, n) => [...data.subarray(4 * ((n * 7919) % (width * height))).slice(0, 3)]);
  });
  await page.close();
  return colors;
}

const distinct = (colors) => new Set(colors.map(String)).size;
const mean = (colors) => [0, 1, 2].map((channel) => colors.reduce((sum, color) => sum + color[channel], 0) / colors.length);

for (const version of ["p5", "p5v1"]) {
  visit(`the lesson's sketches draw in ${version}`, async (visitor) => {
    for (const name of readdirSync(LESSON)) {
      const sketch = readFileSync(join(LESSON, name), "utf8");
      assert.ok(sketch.split("\n").length <= 60 && distinct(await draw(visitor, version, sketch, 20)) > 1, name);
    }
  }, { skip });

  visit(`short sketches draw in ${version}`, async (visitor) => {
    for (const preset of ["fire", "marble", "earth", "canyon", "silk", "poster", "contour-plot"]) {
      const colors = await draw(visitor, version, run("code", "--preset", preset, "--to", "p5"), 3);
      assert.ok(distinct(colors) > 5, preset);
    }
  }, { skip });
}

visit("both sketches of the whirlpools draw blue trails", async (visitor) => {
  for (const language of ["p5", "javascript"]) {
    const sketch = run("code", "--preset", "whirlpools", "--to", language, "--draw");
    const colors = await draw(visitor, "p5", sketch, 20);
    // The bare paper's blue is 34, and that of the darkest ink is 138.
    const inked = colors.filter(([, , blue]) => blue > 60);
    const [red, , blue] = mean(inked);
    assert.ok(inked.length > 0.03 * colors.length, `${language}: ${inked.length} pixels have ink`);
    assert.ok(blue > 1.5 * red, `${language}: the ink's red is ${red}, and its blue ${blue}`);
  }
}, { skip });
