// What the page does for the game. `src/game/platform/browser/host.rs` is the other side.
// Workers import this too, so nothing here may touch the page until it is called.

/** The largest map that fits a browser is far smaller, in any format. */
const MAX_FILE_BYTES = 4 << 20;
/** Starting a worker takes a moment, so a few are kept. */
const MAX_IDLE_WORKERS = 6;

/** @type {object[]} */
const events = [];
/** @type {Map<string, Uint8Array>} */
const files = new Map();
/** @type {Map<number, Worker>} */
const busyWorkers = new Map();
/** @type {Worker[]} */
const idleWorkers = [];
/** @type {WebAssembly.Module} */
let program;
/** @type {() => void} */
let wake;

/**
 * @param {WebAssembly.Module} compiled for the workers
 * @param {() => void} askForFrame
 */
export function connect(compiled, askForFrame) {
  program = compiled;
  wake = askForFrame;
}

/** @param {object} event */
export function sendEvent(event) {
  events.push(event);
  wake();
}

/** @returns {string | undefined} */
export function next_event() {
  return events.length > 0 ? JSON.stringify(events.shift()) : undefined;
}

/**
 * @param {number} id
 * @param {string} kind
 * @param {string} job
 */
export function start_job(id, kind, job) {
  const worker = idleWorkers.pop() ?? new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @param {string} [cause] */
  const finish = (cause) => {
    busyWorkers.delete(id);
    if (cause === undefined && idleWorkers.length < MAX_IDLE_WORKERS) idleWorkers.push(worker);
    else worker.terminate();
    sendEvent({ type: "finished", id, cause });
  };
  worker.onmessage = ({ data }) => {
    if (!busyWorkers.has(id)) return;
    if (typeof data === "string") sendEvent({ type: "output", id, text: data });
    else finish(data.cause);
  };
  worker.onerror = (event) => finish(event.message ?? "its worker did not start");
  busyWorkers.set(id, worker);
  worker.postMessage({ program, kind, job });
}

/** @param {number} id */
export function stop_job(id) {
  busyWorkers.get(id)?.terminate();
  busyWorkers.delete(id);
}

/** @param {string} output */
export function post_output(output) {
  postMessage(output);
}

/**
 * @param {string} address
 * @param {boolean} isNewEntry
 */
export function set_address(address, isNewEntry) {
  if (isNewEntry) history.pushState("firemaze", "", `#${address}`);
  else history.replaceState("firemaze", "", `#${address}`);
}

/** @param {string} cause */
export function show_failure(cause) {
  const cover = /** @type {HTMLElement} */ (document.getElementById("cover"));
  cover.hidden = false;
  /** @type {HTMLElement} */ (cover.querySelector("progress")).hidden = true;
  /** @type {HTMLElement} */ (cover.querySelector("p")).textContent = `The game cannot run. ${cause}`;
}

/**
 * @param {string} text
 * @returns {boolean}
 */
export function copy_text(text) {
  // Where it is refused, the user can still copy it by hand.
  navigator.clipboard?.writeText(text).catch(() => prompt("Copy this:", text));
  return navigator.clipboard !== undefined;
}

/** @param {File | undefined} file */
export async function offerFile(file) {
  if (!file) return;
  // One that is too large or cannot be read is announced with no bytes, and the game says so.
  const bytes = file.size <= MAX_FILE_BYTES && (await file.arrayBuffer().catch(() => undefined));
  if (bytes) files.set(file.name, new Uint8Array(bytes));
  sendEvent({ type: "file", name: file.name });
}

export function ask_for_file() {
  const input = document.createElement("input");
  input.type = "file";
  input.onchange = () => offerFile(input.files?.[0]);
  input.click();
}

/**
 * @param {string} name
 * @returns {Uint8Array | undefined}
 */
export function take_file(name) {
  const bytes = files.get(name);
  files.delete(name);
  return bytes;
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([bytes]));
  link.click();
  // Safari reads it after the click has returned.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * @param {string} key
 * @returns {string | null}
 */
export function read_stored(key) {
  return localStorage.getItem(key);
}

/**
 * @param {string} key
 * @param {string | undefined} text
 */
export function write_stored(key, text) {
  if (text === undefined) localStorage.removeItem(key);
  else localStorage.setItem(key, text);
}
