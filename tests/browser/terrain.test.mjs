// The graphics card's preview of a terrain. `.ci/run` runs this after `scripts/site`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after } from "node:test";

import { linkTo, visit } from "./steps.mjs";
import { end, frames, open } from "./visit.mjs";

after(end);

const LAND = "--preset flyover --set canvas.width=480 --set canvas.height=270 --set layers.ground.noise.octaves=4";
const CLIP = { x: 400, y: 150, width: 600, height: 300 };

const picture = async (page) => execFileSync("convert", ["-", "rgb:-"], { input: await page.screenshot({ clip: CLIP }) });
const distance = (a, b) => Math.sqrt(a.reduce((sum, level, index) => sum + (level - b[index]) ** 2, 0) / a.length);

/** Waits until the worker has done nothing for a while. */
async function rest(page) {
  for (let seen = -1; seen < (seen = await page.evaluate(() => work.length)) || !seen; ) await page.waitForTimeout(4000);
}

/** Orbits the land, and gives the picture while the button is still down. */
async function orbit(page) {
  for (const step of [["move", 600, 110], ["down"], ["move", 650, 110], ["move", 700, 110]]) {
    await page.mouse[step[0]](...step.slice(1));
    await frames(page);
  }
  return picture(page);
}

visit("a terrain orbits without the worker, and looks like the exact frame that follows", async (visitor) => {
  // While `held` is a list, the page's messages to its workers wait in it.
  await visitor.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (...message) {
      if (window.held) held.push(() => post.apply(this, message));
      else post.apply(this, message);
    };
  });
  const page = await open(visitor, linkTo(LAND));
  await rest(page);
  const before = await picture(page);
  await page.evaluate(() => (window.held = []));
  const preview = await orbit(page);
  await page.evaluate(() => [held, (window.held = undefined)][0].forEach((post) => post()));
  await rest(page);
  const exact = await picture(page);
  const [moved, error] = [distance(before, exact), distance(preview, exact)];
  assert.ok(moved > 20 && error > 0 && error < 12, `${moved} and ${error}`);
});

visit("if a shader of the preview fails, the worker draws the terrain", async (visitor) => {
  await visitor.addInitScript(() => {
    const setSource = WebGL2RenderingContext.prototype.shaderSource;
    WebGL2RenderingContext.prototype.shaderSource = function (shader, source) {
      const isPreviews = source.includes("gl_InstanceID");
      window.hasFailed ||= isPreviews;
      setSource.call(this, shader, isPreviews ? `${source} syntax error` : source);
    };
  });
  const page = await open(visitor, linkTo(LAND));
  await rest(page);
  assert.ok(await page.evaluate(() => window.hasFailed));
  const before = await picture(page);
  await orbit(page);
  await rest(page);
  assert.ok(distance(before, await picture(page)) > 20);
});
