// The things that a visitor does, for the tests of the site.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { folder, frames, link, newVisitor, run } from "./visit.mjs";

export const SMALL = "--set canvas.width=480 --set canvas.height=270";
export const key = (file, name) => run("scene", file).match(new RegExp(`^${name} = (.*)$`, "m"))[1];

/** A link to a scene at rest. */
export function linkTo(words) {
  run("render", ...words.split(" "), "-o", "linked.png");
  return link("linked.png");
}

/** Declares a test with a new visitor. `skip` is a reason not to run it, and the other options are those of `newVisitor`. */
export function visit(name, body, { skip, ...options } = {}) {
  test(name, { skip }, async () => {
    const visitor = await newVisitor(options);
    try {
      await body(visitor);
      assert.deepEqual(visitor.faults, []);
    } finally {
      await visitor.close();
    }
  });
}

/** The studio sees each step in a frame of its own. */
async function gesture(page, ...steps) {
  for (const step of steps) {
    await step(page.mouse);
    await frames(page);
  }
}

/** At once, because on a busy machine a press of several frames is too long for a click. */
export const click = (page, x, y) => gesture(page, (mouse) => mouse.move(x, y), (mouse) => mouse.click(x, y));
export const drag = (page, y, from, to) =>
  gesture(page, (mouse) => mouse.move(from, y), (mouse) => mouse.down(), (mouse) => mouse.move(to, y), (mouse) => mouse.up());

export async function press(page, keys) {
  await page.keyboard.press(keys);
  await frames(page, 6);
}

/** Pastes by the keys, and returns the text instead of passing it to the studio. This needs no permission in any browser. */
export async function paste(page) {
  await page.evaluate(() => {
    const take = (event) => {
      event.stopPropagation();
      window.pasted = event.clipboardData.getData("text/plain");
    };
    addEventListener("paste", take, { capture: true, once: true });
  });
  await press(page, "Control+v");
  return page.evaluate(() => window.pasted);
}

export const titled = (page, start) => page.waitForFunction((start) => document.title.startsWith(start), start);

export async function drop(page, name) {
  await page.evaluate(
    ([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, [...readFileSync(join(folder, name))]],
  );
}
