// The program's access to the page, and the files and links that the page passes to the program.

import { listenForCopies } from "./clipboard.js";
import { take } from "./files.js";

const arrivals = [];
let wake = () => {};
/** The link that has been passed to the program, until that has read it. */
let takenLink;

export const address = () => (globalThis.document ? location.href : undefined);
export const canvas = () => document.querySelector("canvas");
export const isEmbed = () => /^#v\d+\/embed\//.test(location.hash);
export const takeArrivals = () => arrivals.splice(0).flat();
export const setTitle = (title) => (document.title = title);

export function say(text) {
  document.querySelector("#message p").textContent = text;
  document.querySelector("#message").hidden = false;
}

export const fail = (cause) => say(`noisefield has stopped (${cause}). Reload the page to go on.`);

export function opened(wakeProgram, close) {
  wake = wakeProgram;
  // A link is read by a worker. Until then the studio shows other work, which stays covered.
  document.querySelector("#message").hidden = isEmbed() || !location.hash;
  if (isEmbed()) return;
  canvas().focus();
  if (!location.hash) takeMark();
  takeLink();
  addEventListener("hashchange", takeLink);
  addEventListener("popstate", takeMark);
  // Closing writes the state. A page that comes back from the history has then lost its program.
  addEventListener("pagehide", () => close(), { once: true });
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

export function setFullscreen(isOn) {
  const change = isOn ? document.documentElement.requestFullscreen?.() : document.exitFullscreen?.();
  // If the browser refuses, the presentation runs within its tab.
  change?.catch(() => {});
}

export function pick(answer) {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.onchange = () => taken(input.files[0]).then(answer);
  input.oncancel = () => answer();
  input.click();
}

function arrive(kind, text) {
  arrivals.push([kind, text]);
  wake();
}

export const complain = (text) => arrive("complaint", text);
const taken = (file) => take(file).catch((error) => complain(`${file.name}: ${error.message}`));

/** Notes in the current entry of the history which work it shows. The program does not call this while it reads a link. */
export function markHistory(mark) {
  if (takenLink && !arrivals.some(([kind]) => kind === "link")) finishLink();
  if (!location.hash && !arrivals.length) history.replaceState({ mark }, "");
}

/** Asks the program for the work that this entry of the history showed, after Back, Forward or a reload. */
function takeMark() {
  if (history.state?.mark) arrive("return", history.state.mark);
}

/** Passes on the link in the address. It stays there until it is open, so that a reload meanwhile does not lose it. */
function takeLink() {
  if (isEmbed()) return location.reload();
  if (location.hash) arrive("link", (takenLink = location.hash));
}

/** Shows the link's work, and removes the link from the address, so that a reload brings back the user's own edits. */
function finishLink() {
  document.querySelector("#message").hidden = true;
  if (location.hash === takenLink) history.replaceState(null, "", location.pathname + location.search);
  takenLink = undefined;
}

/** Listens for an event before the canvas gets it. */
const first = (type, listener) => addEventListener(type, listener, { capture: true, passive: false });

export function listen() {
  // A finger's press also arrives as `touchstart`. This earlier event would make it look like that of a mouse.
  first("pointerdown", (event) => event.pointerType === "touch" && event.stopPropagation());
  if (isEmbed()) {
    // The wheel and a vertical swipe scroll the page around the embed.
    canvas().style.touchAction = "pan-y";
    first("wheel", (event) => event.ctrlKey || event.stopPropagation());
    return addEventListener("hashchange", () => location.reload());
  }
  listenForCopies(arrive);
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || arrive("windowed", ""));
  first("dragover", (event) => event.preventDefault());
  first("drop", async (event) => {
    event.preventDefault();
    event.stopPropagation();
    for (const file of [...event.dataTransfer.files]) {
      const path = await taken(file);
      if (path) arrive("file", path);
    }
  });
  first("keydown", (event) => {
    const isOurs = event.ctrlKey || event.metaKey ? ["e", "k"].includes(event.key) : ["F1", "F5"].includes(event.key);
    if (isOurs) event.preventDefault();
  });
}
