// The site in a browser. `.ci/run` runs this after `scripts/site`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, test } from "node:test";

import { SMALL, click, drag, drop, key, linkTo, paste, press, titled, visit } from "./steps.mjs";
import {
  BROWSER, SITE, base, difference, download, end, folder, frames, link, network, open, run, shows, snapshot,
} from "./visit.mjs";

after(end);

test("the download is under 4.9 MB", () => {
  assert.ok(Number(execFileSync("sh", ["-c", 'tar -C "$0" -c . | gzip | wc -c', SITE])) < 4.9e6);
});

visit("a link opens, a drag changes it, its PNG renders alike natively, and a reload loses nothing", async (visitor) => {
  const page = await open(visitor, linkTo(`--preset marble ${SMALL}`));
  await drag(page, 91, 140, 194);
  const picture = await snapshot(page);
  const seed = Number(key(picture, "seed"));
  assert.ok(seed > 600 && seed < 720, `${seed}`);
  assert.equal(run("scene", picture), run("scene", "linked.png", "--set", `noise.seed=${seed}`));
  assert.ok(difference(picture).levels <= 1);

  await press(page, "r");
  const rolled = await snapshot(page);
  assert.equal(basename(rolled), "noisefield-002.png");
  await page.reload();
  await shows(page);
  assert.equal(run("scene", await snapshot(page)), run("scene", rolled));
});

visit("a flow, a planet and an eroded land are the pictures that their author saw", async (visitor) => {
  const page = await open(visitor, base + "#v1/lesson/1.1/");
  for (const preset of ["ink", "poster", "living-earth", "volcanic-island --set erosion.grid=129"]) {
    await page.goto(linkTo(`--preset ${preset} ${SMALL} --set view.step=2000`));
    await frames(page, 6);
    const picture = await snapshot(page);
    assert.equal(key(picture, "mode"), key("linked.png", "mode"));
    assert.ok(difference(picture).levels <= 1, preset);
  }
});

visit("Share gives the link that the command prints", async (visitor) => {
  const address = linkTo("--preset agate");
  const page = await open(visitor, address);
  await press(page, "l");
  await press(page, "Enter");
  assert.equal(await paste(page), address);
});

visit("files open by drop and by picker, and a photo outlasts a reload", async (visitor) => {
  run("render", "--preset", "wood", "--size", "64x36", "-o", "Holz für später.png");
  run("render", "--preset", "agate", "--size", "64x36", "-o", "photo.jpg");
  const page = await open(visitor, linkTo("--preset clouds"));
  await drop(page, "Holz für später.png");
  await titled(page, "Holz für später –");

  await press(page, "Control+o");
  const [picker] = await Promise.all([page.waitForEvent("filechooser"), click(page, 550, 349)]);
  await picker.setFiles(join(folder, "photo.jpg"));
  await titled(page, "Holz für später*");
  await page.reload();
  await shows(page);
  const picture = await snapshot(page);
  assert.equal(key(picture, "kind"), '"image"');
  assert.ok(difference(picture).levels <= 1);
});

visit("a saved scene downloads, and a series comes as one archive", async (visitor) => {
  const page = await open(visitor, linkTo(`--preset clouds ${SMALL} --set export.frames=3`));
  await press(page, "Control+s");
  assert.equal(run("scene", await download(page, () => press(page, "Enter"))), run("scene", "linked.png"));
  await press(page, "Control+e");
  // Animation, and Numbered.
  await click(page, 620, 110);
  await click(page, 835, 150);
  const archive = await download(page, () => press(page, "Enter"));
  assert.equal(basename(archive), "noisefield-001.zip");
  const names = execFileSync("python3", ["-m", "zipfile", "-l", archive], { encoding: "utf8" });
  assert.deepEqual(names.match(/-000\d\.png/g), ["-0000.png", "-0001.png", "-0002.png"]);
});

visit("work of hours leaves the page free, and gives way to an edit", async (visitor) => {
  const page = await open(visitor, link("--preset ink --set flow.particles=500000 --set flow.steps=100000 --set view.step=100000"));
  await page.waitForTimeout(1500);
  await page.goto(linkTo("--preset marble --set color.palette=#ff00ff"));
  const middle = async () => {
    const png = await page.screenshot({ clip: { x: 700, y: 320, width: 1, height: 1 } });
    return execFileSync("convert", ["-", "rgb:-"], { input: png });
  };
  for (let tries = 0; !(await middle().then(([red, green]) => red > 150 && green < 30)); tries++) assert.ok(tries < 600);
});

visit("leaving the browser's full screen ends presenting", async (visitor) => {
  const page = await open(visitor, linkTo(`--preset marble ${SMALL}`));
  const isFull = (expected) => page.waitForFunction((expected) => !!document.fullscreenElement === expected, expected);
  // If the first presentation went on, the second press would end it.
  for (let round = 0; round < 2; round++) {
    await press(page, "F5");
    await isFull(true);
    await frames(page, 6);
    await page.evaluate(() => document.exitFullscreen());
    await isFull(false);
    await frames(page, 6);
  }
}, { skip: BROWSER !== "chromium" && "only Chromium gives a test the full screen" });

visit("the search leads to a page of Export, and a name with a slash gives one file", async (visitor) => {
  const page = await open(visitor, linkTo(`--preset marble ${SMALL}`));
  await press(page, "Control+k");
  await page.keyboard.type("wallpaper");
  await frames(page, 6);
  await press(page, "Enter");
  await click(page, 550, 511);
  await press(page, "Control+a");
  await page.keyboard.type("week 3/4 v1.2");
  await frames(page, 6);
  assert.equal(basename(await download(page, () => press(page, "Enter"))), "week 3-4 v1.2.png");
});

visit("a bar shows how much of the program has arrived", async (visitor) => {
  const page = await visitor.newPage();
  network.bytesPerSecond = 3e6;
  visitor.on("close", () => (network.bytesPerSecond = Infinity));
  await page.goto(base, { waitUntil: "commit" });
  await page.waitForFunction(() => {
    const bar = document.querySelector("progress");
    return bar && !bar.hidden && bar.position > 0.2 && bar.position < 0.9;
  });
  await shows(page);
});

visit("without WebGL it says so", async (visitor) => {
  await visitor.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  const page = await visitor.newPage();
  await page.goto(base);
  await page.waitForFunction(() => document.querySelector("#message").innerText.includes("needs WebGL"));
  assert.ok(await page.evaluate(() => document.querySelector("#message p").offsetHeight > 0));
});

visit("a show's link fills the page, and its slides fade into each other by themselves", async (visitor) => {
  const slides = ["red", "blue"].map((color, seed) => `[[slides]]\nscene = { color.palette = "${color}", noise.seed = ${seed} }\n`);
  writeFileSync(join(folder, "show.toml"), `transition = 2\nstay = 1\n${slides.join("")}`);
  const page = await open(visitor, link("show.toml --show"));
  const corner = async () => [...execFileSync("convert", ["-", "rgb:-"], { input: await page.screenshot({ clip: { x: 1090, y: 1, width: 1, height: 1 } }) })];
  const sights = [([red, , blue]) => red < 5 && blue > 250, ([red, , blue]) => red > 40 && blue > 40, ([red, , blue]) => red > 250 && blue < 5];
  const deadline = Date.now() + 120_000;
  for (const isSeen of sights) {
    while (!isSeen(await corner())) assert.ok(Date.now() < deadline, String(isSeen));
  }
});
