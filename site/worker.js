// A helper. Its first message is the program, and each later one a piece of work.

import { serve } from "./helper.js";
import start from "./noisefield.js";

onmessage = ({ data: module }) => {
  const program = start({ module_or_path: module });
  onmessage = ({ data }) =>
    program.then(
      (exports) => serve(exports.__indirect_function_table, data),
      (error) => postMessage({ failure: `a worker could not be started (${error.message})` }),
    );
};
