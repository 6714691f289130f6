// Serves target/site from a subfolder, as plainly as a server can, and visits it in a browser.
// The variable BROWSER chooses chromium (the default), firefox or webkit, and SITE names another folder to serve.
// Firefox and WebKit need an X display, such as that of xvfb-run.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import * as webkit from "./webkit.mjs";

export const BROWSER = process.env.BROWSER ?? "chromium";
const PROGRAM = resolve(process.env.NOISEFIELD ?? "target/debug/noisefield");
export const SITE = resolve(process.env.SITE ?? "target/site");
const PATIENCE = Number(process.env.PATIENCE ?? 120_000);
const TYPES = { html: "text/html", js: "text/javascript" };

export const folder = mkdtempSync(join(tmpdir(), "noisefield-"));
export const run = (...words) => execFileSync(PROGRAM, words, { cwd: folder, encoding: "utf8", maxBuffer: 1e8 }).trim();

/** Further pages of the server, by their paths. */
export const pages = {};

/** The server sends each file at this rate. */
export const network = { bytesPerSecond: Infinity };

async function send(response, body) {
  const size = Math.min(body.length, network.bytesPerSecond / 10);
  let sent = 0;
  for (; sent + size < body.length; sent += size) {
    response.write(body.slice(sent, sent + size));
    await sleep(100);
  }
  response.end(body.slice(sent));
}

const server = createServer(({ url }, response) => {
  const name = url.match(/^\/class\/noise\/([\w.]*)$/)?.[1];
  try {
    const body = pages[url] ?? readFileSync(join(SITE, name === "" ? "index.html" : name));
    response.setHeader("Content-Type", TYPES[name?.split(".")[1] ?? "html"] ?? "application/octet-stream");
    send(response, body);
  } catch {
    response.writeHead(404).end();
  }
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
export const origin = `http://127.0.0.1:${server.address().port}`;
export const base = `${origin}/class/noise/`;
export const link = (words) => run("link", "--base", base, ...words.split(" "));

const downloadsPath = mkdtempSync(join(folder, "downloads-"));
const playwright = () => createRequire(import.meta.url)("playwright-core");
const which = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();
const LAUNCHERS = {
  chromium: () =>
    playwright().chromium.launch({ executablePath: process.env.CHROMIUM ?? which("chromium"), args: ["--enable-unsafe-swiftshader"] }),
  // This channel drives an ordinary Firefox, by WebDriver BiDi.
  firefox: () =>
    playwright().firefox.launch({ executablePath: process.env.FIREFOX ?? which("firefox-esr"), channel: "moz-firefox", downloadsPath }),
  webkit: () => webkit.launch(origin),
};
if (!LAUNCHERS[BROWSER]) throw new Error(`BROWSER must be one of ${Object.keys(LAUNCHERS).join(", ")}, not ${BROWSER}`);
const browser = await LAUNCHERS[BROWSER]();

export async function end() {
  await browser.close();
  server.close();
  rmSync(folder, { recursive: true });
}

/** A new user. `faults` gathers errors of scripts, and requests to other hosts. */
export async function newVisitor(options = {}) {
  const context = await browser.newContext({ viewport: { width: 1100, height: 640 }, ...options });
  context.setDefaultTimeout(PATIENCE);
  context.faults = [];
  context.on("weberror", (fault) => context.faults.push(fault.error().message));
  context.on("request", (request) => request.url().includes(origin) || context.faults.push(request.url()));
  // Notes how long each piece of work takes, by the name of its worker.
  await context.addInitScript(() => {
    window.work = [];
    window.busy = {};
    window.Worker = class extends Worker {
      constructor(script, options) {
        super(script, options);
        this.name = options.name;
        this.addEventListener("message", ({ data }) => {
          if (data.output) work.push([this.name, performance.now() - this.asked]);
          if (data.output || data.failure) busy[this.name] = false;
        });
      }
      postMessage(...message) {
        this.asked = performance.now();
        busy[this.name] = true;
        super.postMessage(...message);
      }
    };
  });
  return context;
}

/** Returns once the studio shows. */
export async function open(visitor, address) {
  const page = await visitor.newPage();
  await page.goto(address);
  await shows(page);
  return page;
}

export async function shows(page) {
  await page.waitForFunction(() => document.querySelector("#message")?.checkVisibility() === false);
  await frames(page, 4);
}

/** Lets some frames pass. A frame does not count while a short job runs, such as the one that reads a link. */
export async function frames(page, count = 3) {
  const nextFrame = async () => {
    do await new Promise(requestAnimationFrame);
    while (window.busy?.Answer);
  };
  for (let frame = 0; frame < count; frame++) await page.evaluate(nextFrame);
}

/** Waits for a file in Firefox's folder of downloads. Playwright drops the event of a blob's download, because it has no ID. */
async function firefoxDownload() {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(50)) {
    // The file stays empty until Firefox replaces it with the finished `.part`.
    const name = readdirSync(downloadsPath).find((name) => !name.endsWith(".part"));
    if (name && statSync(join(downloadsPath, name), { throwIfNoEntry: false })?.size) {
      return { suggestedFilename: () => name, saveAs: (path) => renameSync(join(downloadsPath, name), path) };
    }
  }
  throw new Error("timed out waiting for a download");
}

/** Gives the path of what `action` downloads. */
export async function download(page, action) {
  const [file] = await Promise.all([BROWSER === "firefox" ? firefoxDownload() : page.waitForEvent("download"), action()]);
  const path = join(mkdtempSync(join(folder, "download-")), file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

export const snapshot = (page) => download(page, () => page.keyboard.press("s"));

/** Between a PNG and the program's own render of its scene, by ImageMagick: the most levels, and how many pixels differ. */
export function difference(png) {
  run("render", png, "-o", "native.png");
  const measure = (metric) => spawnSync("compare", ["-metric", metric, png, "native.png", "null:"], { cwd: folder, encoding: "utf8" }).stderr;
  return { levels: Math.round(255 * measure("PAE").match(/\((.*)\)/)[1]), pixels: parseFloat(measure("AE")) };
}
