// The messages between the page and a web worker. docs/workers.md explains the protocol.

import { deliverPicture } from "./clipboard.js";
import { blobs, withBlobs, write } from "./files.js";

/** The milliseconds between a worker's checks for cancelling. A draft is done before the first one. */
const CHECK_INTERVAL = 25;
/** The memory that all the helpers of one worker may take: 1 GB, or a quarter of a smaller device's. */
const HELPERS_BYTES = Math.min(1, (navigator.deviceMemory ?? 4) / 4) * 2 ** 30;

let module;
export const useModule = (compiled) => (module = compiled);

/** Ends the running call's wait for its helpers. */
let resume = () => {};

/** Starts a web worker. If it is given a port, its calls come through that. */
function startWorker(name, ...ports) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module", name });
  worker.postMessage(module, ports);
  return worker;
}

/**
 * Asks the page for a helper, and returns a port that stands in for it. A worker does not start another itself,
 * because that sometimes hangs in Firefox.
 */
function askForHelper() {
  const [calls, life] = [new MessageChannel(), new MessageChannel()];
  postMessage({ wantsHelper: true }, [calls.port2, life.port2]);
  const helper = Object.assign(calls.port1, { terminate: () => life.port1.postMessage("end") });
  life.port1.onmessage = (event) => helper.onerror(event);
  return helper;
}

/** The owner's end of one web worker, which is started by its first piece of work. The owner is the page, or another worker. */
export class WorkerHandle {
  #name;
  #mayHaveHelpers;
  #worker;
  /** The helpers that the page has started for this worker. */
  #helpers = new Set();
  #timer;
  /** The address whose revoking cancels a call. It serves one call after another until then. */
  #cancelUrl;

  constructor(name, mayHaveHelpers) {
    this.#name = name;
    this.#mayHaveHelpers = mayHaveHelpers;
  }

  /** Answers `askForHelper`. The port `life` reports that the helper could not start, and hears when to end it. */
  #startHelper(calls, life) {
    const helper = startWorker("helper", calls);
    this.#helpers.add(helper);
    helper.onerror = (event) => {
      event.preventDefault();
      life.postMessage("failed");
    };
    life.onmessage = () => {
      helper.terminate();
      this.#helpers.delete(helper);
    };
  }

  run(entry, work, view, watch, done) {
    clearTimeout(this.#timer);
    const worker = (this.#worker ??= globalThis.document ? startWorker(this.#name) : askForHelper());
    const cancelUrl = (this.#cancelUrl ??= URL.createObjectURL(new Blob()));
    let progress = [0, 0];
    const watching = setInterval(() => watch(...progress) && this.#cancel(), 10);
    const end = (output, failure) => {
      clearInterval(watching);
      if (failure) this.close();
      done(output, failure);
      resume();
    };
    worker.onerror = (event) => {
      event.preventDefault();
      end(undefined, "a worker could not be started; reload the page");
    };
    let copying;
    worker.onmessage = async ({ data, ports }) => {
      if (data.wantsHelper) return this.#startHelper(...ports);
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
    const may = { copy: !!navigator.clipboard?.write, haveHelpers: this.#mayHaveHelpers };
    worker.postMessage({ entry, work, input, cancelUrl, files: blobs(), may }, [input.buffer]);
  }

  #cancel() {
    if (this.#cancelUrl) URL.revokeObjectURL(this.#cancelUrl);
    this.#cancelUrl = undefined;
  }

  after(milliseconds, then) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(then, milliseconds);
  }

  close() {
    clearTimeout(this.#timer);
    this.#cancel();
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#helpers.forEach((helper) => helper.terminate());
    this.#helpers.clear();
  }
}

// The rest runs within a worker.

/** The call that is being served: its message, where to answer, and what the program has answered so far. */
let call;

/** Whether a call can wait for other workers. That takes JavaScript Promise Integration. */
const CAN_WAIT = !!WebAssembly.Suspending;

export async function serve({ __indirect_function_table: functions, memory }, message, owner) {
  call = { ...message, owner, memory, lastCheck: performance.now() };
  try {
    const entry = functions.get(call.entry);
    const run = CAN_WAIT ? WebAssembly.promising(entry) : entry;
    const written = await withBlobs(call.files, () => run(call.work));
    owner.postMessage({ output: call.output, written }, [call.output.buffer, ...written.map(([, bytes]) => bytes.buffer)]);
  } catch {
    owner.postMessage({ failure: call.panic ?? "this takes more memory than a page gets; make it smaller, or use the desktop app" });
  }
  call = undefined;
}

export const takeInput = () => call.input;
export const giveOutput = (view) => (call.output = view.slice());
export const givePanic = (message) => (call.panic = message);

/** Returns how many helpers the call may have. A helper is taken to need as much memory as its owner has. */
export function spareCores() {
  if (!CAN_WAIT || !call.may.haveHelpers) return 0;
  return Math.min(navigator.hardwareConcurrency - 1, Math.floor(HELPERS_BYTES / call.memory.buffer.byteLength));
}

const answerOrTimeout = (milliseconds) =>
  new Promise((resolve) => {
    resume = resolve;
    setTimeout(resolve, milliseconds);
  });

/** Suspends the call, so that this worker can hear from its helpers. No JavaScript may stand between it and the program. */
export const suspend = CAN_WAIT ? new WebAssembly.Suspending(answerOrTimeout) : () => {};

export function isCancelled(fraction, expectedBytes) {
  if (call.isCancelled || performance.now() - call.lastCheck < CHECK_INTERVAL) return !!call.isCancelled;
  call.owner.postMessage({ progress: [fraction, expectedBytes] });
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
  if (call.may.copy) call.owner.postMessage({ picture: new ImageData(new Uint8ClampedArray(view), width) });
  return call.may.copy;
}
