// The helpers that paint strips of a picture. `.ci/run` runs this after `scripts/site`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after } from "node:test";

import { SMALL, linkTo, visit } from "./steps.mjs";
import { SITE, difference, end, open, pages, snapshot } from "./visit.mjs";

after(end);

/** Opens a scene on a device of three cores. Each worker first runs `setUp`, and each helper reports the orders that it gets. */
async function openWithWorkers(visitor, words, setUp = "") {
  pages["/class/noise/worker.js"] = `import "./spy.js"; ${readFileSync(`${SITE}/worker.js`, "utf8")}`;
  pages["/class/noise/spy.js"] = `
    Object.defineProperty(navigator, "hardwareConcurrency", { value: 3 });
    const channel = new BroadcastChannel("helpers");
    const id = Math.random();
    const reportOrders = (port) => port.addEventListener("message", () => channel.postMessage(id));
    addEventListener("message", ({ ports }) => ports.forEach(reportOrders));
    ${setUp}`;
  await visitor.addInitScript(() => {
    window.helpers = new Set();
    window.channel = Object.assign(new BroadcastChannel("helpers"), { onmessage: ({ data }) => helpers.add(data) });
  });
  const page = await open(visitor, linkTo(`--preset ${words} ${SMALL}`));
  await page.waitForFunction(() => work.some(([name]) => name === "live"));
  return page;
}

const helperCount = (page) => page.evaluate(() => helpers.size);

for (const scene of ["island", "earth", "volcanic-island --set erosion.grid=129 --set canvas.samples=1"]) {
  visit(`helpers paint ${scene.split(" ")[0]} on the screen and in an export, as a desktop does`, async (visitor) => {
    const page = await openWithWorkers(visitor, scene);
    const canWait = await page.evaluate(() => !!WebAssembly.Suspending);
    await page.waitForFunction((count) => helpers.size === count, canWait ? 2 : 0);
    assert.ok(difference(await snapshot(page)).levels <= 1);
    assert.equal(await helperCount(page), canWait ? 4 : 0);
  });
}

visit("a worker that can't wait for helpers paints alone", async (visitor) => {
  const page = await openWithWorkers(visitor, "earth", "delete WebAssembly.Suspending; delete WebAssembly.promising;");
  assert.ok(difference(await snapshot(page)).levels <= 1);
  assert.equal(await helperCount(page), 0);
});

for (const [part, fault] of [
  ["script", `throw Error()`],
  ["program", `WebAssembly.instantiate = () => Promise.reject(Error())`],
]) {
  visit(`if its helpers' ${part} fails, a worker paints their strips`, async (visitor) => {
    const page = await openWithWorkers(visitor, "earth", `if (name === "helper") ${fault};`);
    assert.ok(difference(await snapshot(page)).levels <= 1);
  });
}
