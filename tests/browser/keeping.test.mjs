// A page loses none of its visitor's work, and tells the truth about the clipboard.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";

import { SMALL, drop, key, linkTo, press, titled, visit } from "./steps.mjs";
import { download, end, folder, frames, open, run, shows, snapshot } from "./visit.mjs";

after(end);

/** Returns the text of each file that the browser has stored in a folder of the program's state. */
const stored = (page, folder) =>
  page.evaluate(async (folder) => {
    const outcome = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await outcome(indexedDB.open((await indexedDB.databases())[0].name));
    const files = await outcome(database.transaction("files").objectStore("files").getAll());
    database.close();
    return files.filter(([path]) => path.includes(`/${folder}/`)).map(([, bytes]) => new TextDecoder().decode(bytes));
  }, folder);

/** Waits until some stored file in the folder holds a scene with this seed. */
async function keeps(page, folder, seed) {
  for (let tries = 0; !(await stored(page, folder)).some((text) => text.includes(`seed = ${seed}\n`)); tries++) {
    assert.ok(tries < 100, `the seed ${seed} is not in ${folder}`);
    await page.waitForTimeout(200);
  }
}

const seedInView = async (page) => key(await snapshot(page), "seed");

async function rollSeed(page) {
  await press(page, "r");
  return seedInView(page);
}

/** Saves the scene, and answers this many questions with Enter. */
const save = (page, questions) =>
  download(page, async () => {
    for (const keys of ["Control+s", ...Array(questions).fill("Enter")]) await press(page, keys);
  });

async function openScene(page, name, seed) {
  writeFileSync(join(folder, `${name}.toml`), `canvas.width = 64\ncanvas.height = 36\nnoise.seed = ${seed}\n`);
  await drop(page, `${name}.toml`);
  await titled(page, `${name} –`);
  await frames(page, 6);
}

visit("an edit outlasts someone's link and a reload, and Back leads to it", async (visitor) => {
  const page = await open(visitor, linkTo(`--preset marble ${SMALL}`));
  const own = await rollSeed(page);
  await page.goto(linkTo(`--preset wood ${SMALL} --set noise.seed=4321`));
  // The link leaves the address once it is open.
  await page.waitForFunction(() => !location.hash);
  await keeps(page, "recent", own);
  await page.reload();
  await shows(page);
  assert.equal(await seedInView(page), "4321");
  await page.goBack();
  await shows(page);
  await frames(page, 6);
  assert.equal(await seedInView(page), own);
});

visit("two tabs that save one scene keep both versions", async (visitor) => {
  const first = await open(visitor, linkTo(`--preset marble ${SMALL}`));
  await save(first, 1);
  await keeps(first, "scenes", key("linked.png", "seed"));
  await first.waitForTimeout(3000);
  const second = await open(visitor, first.url());
  const earlier = await rollSeed(second);
  await save(second, 0);
  await first.bringToFront();
  const later = await rollSeed(first);
  // The file has changed, so this tab asks before it replaces it.
  await save(first, 2);
  await second.close();
  await keeps(first, "scenes", later);
  await keeps(first, "recent", earlier);
});

visit("a saved scene outlasts many opened files, and one of its own name", async (visitor) => {
  const page = await open(visitor, linkTo(`--preset marble ${SMALL}`));
  await openScene(page, "hw", 1);
  const saved = await rollSeed(page);
  await save(page, 1);
  for (let number = 0; number < 9; number++) await openScene(page, `other-${number}`, 2);
  await openScene(page, "hw", 3);
  await page.reload();
  await shows(page);
  await keeps(page, "scenes", saved);
});

/** Acts as WebKit does: a write to the clipboard is refused unless a key press or a click is being handled. */
function strictClipboard() {
  window.writes = [];
  const write = (kind) => async (content) => {
    const isInGesture = ["keydown", "copy", "pointerup", "click"].includes(window.event?.type);
    if (!isInGesture) throw new DOMException("refused", "NotAllowedError");
    writes.push(kind === "text" ? content : (await content[0].getType("image/png")).type);
  };
  Object.assign(navigator.clipboard ?? {}, { write: write("picture"), writeText: write("text") });
}

visit("each way to copy writes once, within the user's gesture", async (visitor) => {
  await visitor.addInitScript(strictClipboard);
  const address = linkTo(`--preset agate ${SMALL}`);
  const page = await open(visitor, address);
  for (const [count, keys] of [["Control+c"], ["Control+Shift+C"], ["l", "Enter"]].entries()) {
    for (const pressed of keys) await press(page, pressed);
    await page.waitForFunction((count) => writes.length > count, count);
  }
  await page.waitForTimeout(1000);
  const [picture, scene, ...links] = await page.evaluate(() => writes);
  assert.deepEqual([picture, scene.trim(), links], ["image/png", run("scene", "linked.png"), [address]]);
});
