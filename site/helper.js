// Both ends of a helper: the page's hold on a worker, and what the program asks of that worker.
//
// A busy worker gets no messages, and shared memory would need special headers. So the page gives each piece of work
// the address of an empty blob, and revokes it to cancel. The worker tries that address now and then.

import { blobs, withBlobs, write } from "./files.js";

/** In milliseconds. A draft is done before its first look. */
const BETWEEN_LOOKS = 25;

let module;
export const useModule = (compiled) => (module = compiled);

export class Helper {
  #name;
  #worker;
  #timer;

  constructor(name) {
    this.#name = name;
  }

  #start() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module", name: this.#name });
    worker.postMessage(module);
    return worker;
  }

  run(entry, work, view, watch, done) {
    clearTimeout(this.#timer);
    const worker = (this.#worker ??= this.#start());
    const wanted = URL.createObjectURL(new Blob());
    let progress = [0, 0];
    const watching = setInterval(() => watch(...progress) && URL.revokeObjectURL(wanted), 10);
    const end = (output, failure) => {
      clearInterval(watching);
      URL.revokeObjectURL(wanted);
      if (failure) this.close();
      done(output, failure);
    };
    worker.onerror = () => end(undefined, "a worker could not be started; reload the page");
    let copying;
    worker.onmessage = async ({ data }) => {
      if (data.progress) return void (progress = data.progress);
      if (data.picture) return void (copying = copy(data.picture));
      try {
        await copying;
        data.written?.forEach((file) => write(...file));
      } catch (error) {
        return end(undefined, error.message);
      }
      end(data.output, data.failure);
    };
    const input = view.slice();
    worker.postMessage({ entry, work, input, wanted, files: blobs(), canCopy: !!navigator.clipboard?.write }, [input.buffer]);
  }

  after(milliseconds, then) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(then, milliseconds);
  }

  close() {
    clearTimeout(this.#timer);
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}

function copy(picture) {
  const canvas = new OffscreenCanvas(picture.width, picture.height);
  canvas.getContext("2d").putImageData(picture, 0, 0);
  return navigator.clipboard.write([new ClipboardItem({ "image/png": canvas.convertToBlob() })]);
}

// Within a worker.

let call;

export function serve(functions, message) {
  call = { ...message, lastLook: performance.now() };
  try {
    const written = withBlobs(call.files, () => functions.get(call.entry)(call.work));
    postMessage({ output: call.output, written }, [call.output.buffer, ...written.map(([, bytes]) => bytes.buffer)]);
  } catch {
    postMessage({ failure: call.panic ?? "this takes more memory than a page gets; make it smaller, or use the desktop app" });
  }
  call = undefined;
}

export const takeInput = () => call.input;
export const giveOutput = (view) => (call.output = view.slice());
export const givePanic = (message) => (call.panic = message);

export function isCancelled(fraction, expectedBytes) {
  if (call.isCancelled || performance.now() - call.lastLook < BETWEEN_LOOKS) return !!call.isCancelled;
  postMessage({ progress: [fraction, expectedBytes] });
  call.isCancelled = !answers(call.wanted) && canLook();
  call.lastLook = performance.now();
  return call.isCancelled;
}

function answers(address) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.send();
    return true;
  } catch {
    return false;
  }
}

/** A server's policy may forbid all blobs. Work then runs to its end. */
let blobsAnswer;
const canLook = () => (blobsAnswer ??= answers(URL.createObjectURL(new Blob())));

export function copyPicture(width, view) {
  if (call.canCopy) postMessage({ picture: new ImageData(new Uint8ClampedArray(view), width) });
  return call.canCopy;
}
