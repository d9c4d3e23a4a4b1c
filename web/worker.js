// Does the game's slow jobs, one at a time. Outputs go to the page as strings, and then an object says that the job is over.

import init, { run_job } from "./firemaze.js";

onmessage = async ({ data: { program, kind, job } }) => {
  try {
    await init({ module_or_path: program });
    run_job(kind, job);
    postMessage({});
  } catch (error) {
    postMessage({ cause: String(error) });
  }
};
