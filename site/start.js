// Loads the program, or says why it can't run.

import { restore } from "./files.js";
import { useModule } from "./protocol.js";
import start from "./noisefield.js";
import { complain, isEmbed, listen, say } from "./page.js";

/** The size of the program, which `scripts/site` fills in. A server that compresses it states only the compressed size. */
const PROGRAM_BYTES = 0;

/** Reads a response to its end, and shows how much of it has arrived. */
function download(response) {
  const bar = document.querySelector("progress");
  Object.assign(bar, { max: PROGRAM_BYTES, value: 0, hidden: false });
  const count = (chunk, stream) => {
    bar.value += chunk.length;
    stream.enqueue(chunk);
  };
  const bytes = new Response(response.body.pipeThrough(new TransformStream({ transform: count }))).arrayBuffer();
  return bytes.finally(() => (bar.hidden = true));
}

async function load() {
  const gl = document.createElement("canvas").getContext("webgl2") ?? document.createElement("canvas").getContext("webgl");
  if (!gl) {
    return say("noisefield needs WebGL, which this browser does not offer. Turn on its graphics acceleration, or try another browser.");
  }
  gl.getExtension("WEBGL_lose_context")?.loseContext();

  // Streaming would need the server to name the file's type.
  const response = await fetch(new URL("noisefield_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const module = await WebAssembly.compile(await download(response));
  useModule(module);
  if (!isEmbed()) await restore(complain);
  listen();
  await start({ module_or_path: module });
}

load().catch((error) =>
  say(
    error instanceof WebAssembly.CompileError
      ? "noisefield needs WebAssembly with SIMD, which this browser lacks. Update it, or try another."
      : `noisefield could not be loaded (${error.message}). Reload the page to try again.`,
  ),
);
