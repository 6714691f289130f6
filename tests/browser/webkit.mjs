// Drives WebKitGTK by classic WebDriver, behind the few methods of Playwright that the tests use. It needs an X display.
//
// WebDriver has no scripts that run before a page's own, and no events. So the browser's requests pass through a proxy,
// which adds those scripts to each page, and takes the events that the page posts.

import { execFileSync, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, get } from "node:http";
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/** WebDriver's characters for the keys that type none. */
const KEYS = { Enter: "\uE006", Shift: "\uE008", Control: "\uE009", Escape: "\uE00C" };

/**
 * Runs in each page, and posts its events. It also takes over downloads, whose bar would shrink the page, and the file
 * picker, which WebDriver can't answer.
 */
function postEvents() {
  const post = (event, text = "", body) => fetch(`/driver/${event}?${encodeURIComponent(text)}`, { method: "POST", body });
  addEventListener("error", ({ message }) => post("weberror", message));
  addEventListener("unhandledrejection", ({ reason }) => post("weberror", reason));
  HTMLAnchorElement.prototype.click = async function () {
    post("download", this.download, await (await fetch(this.href)).arrayBuffer());
  };
  HTMLInputElement.prototype.click = function () {
    window.fileInput = this;
    post("filechooser");
  };
}

function chooseFile([name, bytes]) {
  const chosen = new DataTransfer();
  chosen.items.add(new File([new Uint8Array(bytes)], name));
  fileInput.files = chosen.files;
  fileInput.dispatchEvent(new Event("change"));
}

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

/** Calls `check` until it returns something true. */
async function until(check, timeout, description) {
  for (const deadline = Date.now() + timeout; !(await check()); await sleep(50)) {
    if (Date.now() > deadline) throw new Error(`timed out waiting for ${description}`);
  }
}

/** Starts the driver. Its pages can reach only `origin`. */
export async function launch(origin) {
  const placeholder = createServer();
  const port = await listen(placeholder);
  await once(placeholder.close(), "close");
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], { stdio: "ignore" });
  await once(driver, "spawn");

  async function send(method, path, body = {}) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: method === "POST" ? JSON.stringify(body) : null });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }
  await until(() => send("GET", "/status").catch(() => false), 30_000, "WebKitWebDriver");
  return { newContext: ({ viewport }) => new Context(origin, viewport).start(send), close: () => driver.kill() };
}

/** One session of WebDriver, which is a browser with storage of its own. Only one can be open at a time. */
class Context extends EventEmitter {
  #scripts = [postEvents];
  #proxy = createServer((request, response) => this.#forward(request, response).catch(() => response.destroy()));

  constructor(origin, viewport) {
    super();
    Object.assign(this, { origin, viewport });
  }

  async start(send) {
    const proxy = { proxyType: "manual", httpProxy: `127.0.0.1:${await listen(this.#proxy.unref())}` };
    const { sessionId } = await send("POST", "/session", { capabilities: { alwaysMatch: { proxy, timeouts: { script: 120_000 } } } });
    this.send = (method, path, body) => send(method, `/session/${sessionId}${path}`, body);
    return this;
  }

  async #forward(request, response) {
    this.emit("request", { url: () => request.url });
    const { origin, pathname, search } = new URL(request.url);
    if (origin !== this.origin) return response.writeHead(502).end();
    if (pathname === "/driver/scripts") {
      return response.setHeader("Content-Type", "text/javascript").end(this.#scripts.map((script) => `(${script})();`).join("\n"));
    }
    if (pathname.startsWith("/driver/")) {
      const [text, bytes] = [decodeURIComponent(search.slice(1)), await buffer(request)];
      const event = { error: () => new Error(text), suggestedFilename: () => text, saveAs: (path) => writeFileSync(path, bytes) };
      this.emit(basename(pathname), event);
      return response.end();
    }
    const [answer] = await once(get(request.url), "response");
    const type = answer.headers["content-type"];
    response.writeHead(answer.statusCode, type && { "Content-Type": type });
    if (type !== "text/html") return answer.pipe(response);
    response.end(`${await buffer(answer)}`.replace("<script", '<script src="/driver/scripts"></script>$&'));
  }

  setDefaultTimeout = (timeout) => (this.timeout = timeout);
  addInitScript = (script) => this.#scripts.push(script);

  async newPage() {
    const page = new Page(this, (await this.send("POST", "/window/new", { type: "window" })).handle);
    await page.setViewportSize(this.viewport);
    return page;
  }

  async close() {
    await this.send("DELETE", "");
    this.#proxy.close().closeAllConnections();
    this.emit("close");
  }
}

class Page {
  #context;
  #handle;
  #url;

  constructor(context, handle) {
    this.#context = context;
    this.#handle = handle;
  }

  async #send(method, path, body) {
    if (this.#context.front !== this) await this.bringToFront();
    return this.#context.send(method, path, body);
  }

  async bringToFront() {
    await this.#context.send("POST", "/window", { handle: this.#handle });
    this.#context.front = this;
  }

  async setViewportSize({ width, height }) {
    const outer = await this.#send("GET", "/window/rect");
    const [innerWidth, innerHeight] = await this.evaluate(() => [innerWidth, innerHeight]);
    await this.#send("POST", "/window/rect", { width: width + outer.width - innerWidth, height: height + outer.height - innerHeight });
    await this.waitForFunction(([width, height]) => innerWidth === width && innerHeight === height, [width, height]);
  }

  goto = (url) => this.#send("POST", "/url", { url });
  reload = () => this.#send("POST", "/refresh");
  goBack = () => this.#send("POST", "/back");
  close = () => this.#send("DELETE", "/window");
  /** Returns the address that the page had at its last `evaluate`. */
  url = () => this.#url;

  async evaluate(code, argument) {
    const script = `return Promise.resolve((${code})(arguments[0])).then((value) => ({ value, url: location.href }))`;
    const { value, url } = await this.#send("POST", "/execute/sync", { script, args: [argument ?? null] });
    this.#url = url;
    return value;
  }

  waitForTimeout = sleep;
  waitForFunction = (code, argument) => until(() => this.evaluate(code, argument), this.#context.timeout, code);

  async waitForEvent(name) {
    const [event] = await once(this.#context, name, { signal: AbortSignal.timeout(this.#context.timeout) });
    return { ...event, setFiles: (path) => this.evaluate(chooseFile, [basename(path), [...readFileSync(path)]]) };
  }

  async screenshot({ clip: { x, y, width, height } }) {
    const input = Buffer.from(await this.#send("GET", "/screenshot"), "base64");
    return execFileSync("convert", ["-", "-crop", `${width}x${height}+${x}+${y}`, "-strip", "png:-"], { input });
  }

  #act = (type, actions) => this.#send("POST", "/actions", { actions: [{ type, id: type, actions }] });

  mouse = {
    move: (x, y) => this.#act("pointer", [{ type: "pointerMove", x, y }]),
    down: () => this.#act("pointer", [{ type: "pointerDown", button: 0 }]),
    up: () => this.#act("pointer", [{ type: "pointerUp", button: 0 }]),
    click: (x, y) =>
      this.#act("pointer", [{ type: "pointerMove", x, y }, { type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 }]),
  };

  keyboard = {
    press: (keys) => {
      const actions = (type) => keys.split("+").map((key) => ({ type, value: KEYS[key] ?? key }));
      return this.#act("key", [...actions("keyDown"), ...actions("keyUp").reverse()]);
    },
    type: (text) => this.#act("key", [...text].flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value })))),
  };
}
