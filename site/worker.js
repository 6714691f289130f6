// A web worker's script. Its first message is the compiled module, and each later one is a piece of work.

import { serve } from "./protocol.js";
import start from "./noisefield.js";

onmessage = ({ data: module }) => {
  const program = start({ module_or_path: module });
  onmessage = ({ data }) =>
    program.then(
      (exports) => serve(exports.__indirect_function_table, data),
      (error) => postMessage({ failure: `a worker could not be started (${error.message})` }),
    );
};
