// A web worker's script. Its first message is the compiled module, and each later one is a piece of work.
// A helper gets a port with the module, and its work comes through that.

import { serve } from "./protocol.js";
import start from "./noisefield.js";

onmessage = ({ data: module, ports: [owner = self] }) => {
  const program = start({ module_or_path: module });
  // A failure is reported to the first piece of work, which may come later.
  program.catch(() => {});
  owner.onmessage = ({ data }) =>
    program.then(
      (exports) => serve(exports, data, owner),
      (error) => owner.postMessage({ failure: `a worker could not be started (${error.message})` }),
    );
};
