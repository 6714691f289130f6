// How many pixels a second a page paints while every frame has a new seed, and while it plays. SITE names the build to measure.
// Usage: node benches/browser-motion.mjs [PRESET...]

import { end, link, newVisitor, open } from "../tests/browser/visit.mjs";

const presets = process.argv.length > 2 ? process.argv.slice(2) : ["clouds", "earth", "island"];
const SECONDS = 4;

/** Counts the pictures that reach the screen. Nothing is drawn, because without a graphics card that would take the cores. */
function countUploads() {
  const gl = WebGL2RenderingContext.prototype;
  window.uploads = [];
  gl.clear = gl.drawElements = () => {};
  gl.texImage2D = (_target, _level, _format, width, height) => uploads.push([width, height]);
  gl.texSubImage2D = () => {};
}

function keepEditing() {
  for (const type of ["keydown", "keyup"]) {
    document.querySelector("canvas").dispatchEvent(new KeyboardEvent(type, { key: "r", code: "KeyR", bubbles: true }));
  }
  requestAnimationFrame(keepEditing);
}

/** Returns the frames a second, their last width, and the million pixels a second. */
async function measure(preset, isEdited) {
  const visitor = await newVisitor({ viewport: { width: 1920, height: 1080 } });
  await visitor.addInitScript(countUploads);
  const page = await open(visitor, link(`--preset ${preset}${isEdited ? " --set view.rate=0" : ""}`));
  if (isEdited) await page.evaluate(keepEditing);
  // The browser first has to optimize the program, and the drafts have to settle on a size.
  await page.waitForTimeout(6000);
  await page.evaluate(() => (uploads.length = 0));
  await page.waitForTimeout(1000 * SECONDS);
  const frames = (await page.evaluate(() => uploads)).filter(([, height]) => height > 16);
  await visitor.close();
  const pixels = frames.reduce((sum, [width, height]) => sum + width * height, 0);
  return [(frames.length / SECONDS).toFixed(0), frames.at(-1)?.[0] ?? 0, (pixels / SECONDS / 1e6).toFixed(2)];
}

const row = (first, ...rest) => console.log(first.padEnd(12) + rest.map((cell) => `${cell}`.padStart(11)).join(""));
row("preset", "new seeds/s", "width", "Mpixels/s", "playing/s", "width", "Mpixels/s");
for (const preset of presets) row(preset, ...(await measure(preset, true)), ...(await measure(preset, false)));
await end();
