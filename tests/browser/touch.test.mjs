// The site and an embed under a finger, at a phone's size.

import assert from "node:assert/strict";
import { after } from "node:test";

import { SMALL, key, linkTo, visit } from "./steps.mjs";
import { BROWSER, end, frames, link, open, origin, pages, shows, snapshot } from "./visit.mjs";

after(end);

const PHONE = {
  viewport: { width: 360, height: 640 },
  hasTouch: true,
  isMobile: true,
  skip: BROWSER !== "chromium" && "a finger is dragged by Chromium's DevTools protocol",
};

/** Moves a finger from one point to another, and lets it rest before it lifts. */
async function swipe(visitor, page, [x, y], [toX, toY]) {
  const touch = await visitor.newCDPSession(page);
  const send = async (type, fraction) => {
    const point = { x: x + fraction * (toX - x), y: y + fraction * (toY - y) };
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints: type === "touchEnd" ? [] : [point] });
    await frames(page);
  };
  await send("touchStart", 0);
  for (const fraction of [0.25, 0.5, 0.75, 1, 1]) await send("touchMove", fraction);
  await page.waitForTimeout(300);
  await send("touchEnd", 1);
}

/** Returns the pixels of a part of the page, once they have stopped changing. */
async function atRest(page, clip) {
  for (let last = await page.screenshot({ clip }); ; ) {
    await page.waitForTimeout(1000);
    if (last.equals((last = await page.screenshot({ clip })))) return last;
  }
}

visit("a vertical swipe from a slider scrolls the controls, and a sideways one moves the slider", async (visitor) => {
  const page = await open(visitor, linkTo(`--preset marble ${SMALL}`));
  const [SEED_Y, SCALE_Y] = [339, 489];
  await swipe(visitor, page, [200, SCALE_Y], [205, SCALE_Y - 60]);
  assert.equal(key(await snapshot(page), "span"), key("linked.png", "span"));
  // Persistence has moved up by two rows, to where Seed was.
  await swipe(visitor, page, [200, SEED_Y], [340, SEED_Y]);
  const picture = await snapshot(page);
  assert.deepEqual([Number(key(picture, "persistence")), key(picture, "seed")], [1, key("linked.png", "seed")]);
}, PHONE);

visit("an embed follows a finger, lets its page scroll, and stores nothing", async (visitor) => {
  const address = link("--preset marble --set view.rate=0 --embed noise.seed");
  pages["/course"] = `<meta name="viewport" content="width=device-width"><body style="margin: 0; height: 2000px">
    <iframe src="${address}" style="width: 100%; height: 480px; border: 0"></iframe>`;
  const page = await visitor.newPage();
  await page.goto(`${origin}/course`);
  await shows(page.frames()[1]);
  const picture = () => atRest(page, { x: 0, y: 150, width: 360, height: 100 });
  const before = await picture();
  for (const y of [448, 250]) {
    await swipe(visitor, page, [200, y], [200, y - 120]);
    assert.ok((await page.evaluate(() => scrollY)) > 50);
    await page.evaluate(() => scrollTo(0, 0));
    assert.ok(before.equals(await picture()));
  }
  await swipe(visitor, page, [140, 448], [260, 448]);
  assert.ok(!before.equals(await picture()));
  assert.deepEqual(await page.evaluate(() => indexedDB.databases()), []);
}, PHONE);
