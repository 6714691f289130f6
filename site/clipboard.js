// Writes to the clipboard. WebKit allows that only while it is handling the user's key press or click.

let tell = () => {};
let enterCopies = false;

/** The write that waits for a picture: how to complete it, and the promise of its outcome. */
let pending;

export const setEnterCopies = (isOn) => (enterCopies = isOn);

const refusal = (error) => `The browser would not copy it (${error.name}). Allow the clipboard, or save a file instead.`;

/** `tellProgram` takes the kind and the text of a message for the user. */
export function listenForCopies(tellProgram) {
  tell = tellProgram;
  addEventListener(
    "keydown",
    (event) => {
      const isCopy = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase() === "c";
      if (!isCopy && !(event.key === "Enter" && enterCopies)) return;
      // The program handles a key in its next frame, which is too late, but a copy event at once. It gets only that event.
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat) event.target.dispatchEvent(new ClipboardEvent("copy", { bubbles: true }));
    },
    { capture: true },
  );
}

export async function copyText(text, notice) {
  try {
    await navigator.clipboard.writeText(text);
    tell("notice", notice);
  } catch (error) {
    tell("complaint", refusal(error));
  }
}

export function promisePicture() {
  if (!navigator.clipboard?.write) return;
  let complete;
  const blob = new Promise((resolve) => (complete = resolve));
  const outcome = navigator.clipboard.write([new ClipboardItem({ "image/png": blob })]);
  // A refusal is reported when the picture is delivered.
  outcome.catch(() => {});
  pending = { complete, outcome };
}

/** Completes the promised write with an `ImageData`. Fails if the browser refuses. */
export async function deliverPicture(picture) {
  const canvas = new OffscreenCanvas(picture.width, picture.height);
  canvas.getContext("2d").putImageData(picture, 0, 0);
  pending.complete(canvas.convertToBlob());
  await pending.outcome.catch((error) => Promise.reject(new Error(refusal(error))));
}
