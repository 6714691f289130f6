// A web worker's script. Its first message is the compiled module, and each later one is a piece of work.

import { serve, useModule } from "./protocol.js";
import start from "./noisefield.js";

onmessage = ({ data: module }) => {
  useModule(module);
  const program = start({ module_or_path: module });
  onmessage = ({ data }) =>
    program.then(
      (exports) => serve(exports, data),
      (error) => postMessage({ failure: `a worker could not be started (${error.message})` }),
    );
};
