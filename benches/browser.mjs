// Each preset in Chromium and in the program: how far their pictures differ, and how long each takes on one thread.
// Then how quickly `welcome` plays. Usage: node benches/browser.mjs [PRESET...]

import { difference, end, link, newVisitor, open, run, snapshot } from "../tests/browser/visit.mjs";

const all = () => run("presets").split("\n").map((line) => line.split(" ")[0]);
const presets = process.argv.length > 2 ? process.argv.slice(2) : all();
const RUNS = Number(process.env.RUNS ?? 3);

/** Leaves out the drawing of the window, which without a graphics card would take the cores. */
function drawNothing() {
  for (const name of ["clear", "drawElements", "texImage2D"]) WebGL2RenderingContext.prototype[name] = () => {};
}

console.log("preset            levels  pixels   browser ms  native ms  speed over native");
for (const preset of presets) {
  run("render", "--preset", preset, "--size", process.env.SIZE ?? "1280x720", "-o", "scene.png");
  const visitor = await newVisitor();
  await visitor.addInitScript(drawNothing);
  const page = await open(visitor, link("scene.png"));
  // The live picture must have come to rest.
  for (let seen = -1; seen < (seen = await page.evaluate(() => work.length)) || !seen; ) await page.waitForTimeout(1500);

  let picture;
  let native = Infinity;
  for (let count = 0; count < RUNS; count++) {
    picture = await snapshot(page);
    const started = performance.now();
    run("render", picture, "--threads", "1", "-o", "native.png");
    native = Math.min(native, performance.now() - started);
  }
  const browser = Math.min(...(await page.evaluate(() => work.filter(([name]) => name === "Snapshot").map(([, took]) => took))));
  const { levels, pixels } = difference(picture);
  const columns = [levels, pixels, browser.toFixed(0), native.toFixed(0), (native / browser).toFixed(2)];
  console.log(preset.padEnd(14) + columns.map((column) => `${column}`.padStart(10)).join(""));
  await visitor.close();
}

const visitor = await newVisitor({ viewport: { width: 1280, height: 720 } });
await visitor.addInitScript(drawNothing);
const page = await open(visitor, link("--preset welcome"));
const framesAfter = (milliseconds) => page.waitForTimeout(milliseconds).then(() => page.evaluate(() => work.length));
const warm = await framesAfter(4000);
console.log(`welcome plays at ${((await framesAfter(4000)) - warm) / 4} frames a second`);
await end();
