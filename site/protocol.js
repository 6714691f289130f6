// The messages between the page and a web worker. docs/workers.md explains the protocol.

import { deliverPicture } from "./clipboard.js";
import { blobs, withBlobs, write } from "./files.js";

/** The milliseconds between a worker's checks for cancelling. A draft is done before the first one. */
const CHECK_INTERVAL = 25;

let module;
export const useModule = (compiled) => (module = compiled);

/** The page's end of one web worker, which is started by its first piece of work. */
export class WorkerHandle {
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
    const cancelUrl = URL.createObjectURL(new Blob());
    let progress = [0, 0];
    const watching = setInterval(() => watch(...progress) && URL.revokeObjectURL(cancelUrl), 10);
    const end = (output, failure) => {
      clearInterval(watching);
      URL.revokeObjectURL(cancelUrl);
      if (failure) this.close();
      done(output, failure);
    };
    worker.onerror = () => end(undefined, "a worker could not be started; reload the page");
    let copying;
    worker.onmessage = async ({ data }) => {
      if (data.progress) return void (progress = data.progress);
      if (data.picture) return void (copying = deliverPicture(data.picture)).catch(() => {});
      try {
        await copying;
        data.written?.forEach((file) => write(...file));
      } catch (error) {
        return end(undefined, error.message);
      }
      end(data.output, data.failure);
    };
    const input = view.slice();
    worker.postMessage({ entry, work, input, cancelUrl, files: blobs(), canCopy: !!navigator.clipboard?.write }, [input.buffer]);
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

// The rest runs within a worker.

/** The call that is being served: its message, and what the program has answered so far. */
let call;

export function serve(functions, message) {
  call = { ...message, lastCheck: performance.now() };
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
  if (call.isCancelled || performance.now() - call.lastCheck < CHECK_INTERVAL) return !!call.isCancelled;
  postMessage({ progress: [fraction, expectedBytes] });
  call.isCancelled = !isReachable(call.cancelUrl) && canRequestBlobs();
  call.lastCheck = performance.now();
  return call.isCancelled;
}

function isReachable(address) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.send();
    return true;
  } catch {
    return false;
  }
}

/** A server's policy may forbid all requests for blobs. Work then runs to its end. */
let areBlobsReachable;
const canRequestBlobs = () => (areBlobsReachable ??= isReachable(URL.createObjectURL(new Blob())));

export function copyPicture(width, view) {
  if (call.canCopy) postMessage({ picture: new ImageData(new Uint8ClampedArray(view), width) });
  return call.canCopy;
}
