// The site at a phone's width, as one picture. `scripts/screenshots` runs this.

import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { end, folder, link, newVisitor, open } from "../tests/browser/visit.mjs";

const views = [["--preset agate", 640], ["--lesson 9.2", 640], ["--preset gas-giant --set view.loop=0 --embed noise.seed,noise.octaves,noise.warp", 400]];
const files = [];
for (const [words, height] of views) {
  const visitor = await newVisitor({ viewport: { width: 380, height }, colorScheme: "light" });
  const page = await open(visitor, link(words));
  await page.keyboard.press("Space");
  await page.waitForTimeout(6000);
  files.push(join(folder, `${files.length}.png`));
  await page.screenshot({ path: files.at(-1) });
  await visitor.close();
}
execFileSync("montage", [...files, "-background", "#8a8d96", "-tile", "x1", "-geometry", "+12+12", "-quality", "90", process.argv[2]]);
await end();
