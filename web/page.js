// Loads the game, and passes on what the user does outside its canvas.

import init, { start, wake } from "./firemaze.js";
import { connect, offerFile, sendEvent, show_failure } from "./host.js";

const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("game"));
const cover = /** @type {HTMLElement} */ (document.getElementById("cover"));
const bar = /** @type {HTMLProgressElement} */ (cover.querySelector("progress"));

/** These would scroll the page or leave the canvas. With Alt, Ctrl or Command they are the browser's. */
const GAME_KEYS = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", " ", "Home", "End", "Backspace", "Tab"];
/** With Ctrl or Command, on the Edit screen. */
const EDITOR_KEYS = ["s", "o", "y"];

/**
 * The program is stored compressed, so that it is small from any host.
 * @returns {Promise<WebAssembly.Module>}
 */
async function download() {
  const response = await fetch(new URL("firemaze.bin", import.meta.url));
  if (!response.ok || !response.body) {
    throw new Error(`firemaze.bin could not be fetched (status ${response.status})`);
  }
  const size = Number(response.headers.get("Content-Length"));
  let loaded = 0;
  const count = new TransformStream({
    transform(chunk, output) {
      loaded += chunk.length;
      if (size > 0) bar.value = loaded / size;
      output.enqueue(chunk);
    },
  });
  const program = response.body.pipeThrough(count).pipeThrough(new DecompressionStream("gzip"));
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(program, { headers }));
}

function sendAddress() {
  sendEvent({ type: "address", text: location.hash.slice(1).replaceAll("%20", ""), is_own: history.state === "firemaze" });
  canvas.focus();
}

/** @param {KeyboardEvent} event */
function keepGameKeys(event) {
  // A phone's keyboard types into a hidden field.
  if (event.target instanceof HTMLInputElement) return;
  const isCommand = event.ctrlKey || event.metaKey;
  const isEditorKey = isCommand && location.hash.startsWith("#edit") && EDITOR_KEYS.includes(event.key);
  const isGameKey = !isCommand && !event.altKey && GAME_KEYS.includes(event.key);
  if (isEditorKey || isGameKey) event.preventDefault();
  // Alt and an arrow is Back or Forward, and should not also move the player.
  if (event.altKey) event.stopPropagation();
}

function listen() {
  addEventListener("popstate", sendAddress);
  addEventListener("keydown", keepGameKeys, { capture: true });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    offerFile(event.dataTransfer?.files[0]);
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("wheel", (event) => event.preventDefault(), { passive: false });
  canvas.addEventListener("webglcontextlost", () => show_failure("The browser took away the graphics."));
  // The game's window has a title, which winit puts in this attribute.
  const showTitle = () => {
    document.title = canvas.getAttribute("alt") ?? document.title;
    const hasFailed = bar.hidden;
    cover.hidden ||= document.title.endsWith(" - firemaze") && !hasFailed;
  };
  new MutationObserver(showTitle).observe(canvas, { attributeFilter: ["alt"] });
}

async function main() {
  if (!document.createElement("canvas").getContext("webgl2")) {
    show_failure("It needs WebGL 2, which this browser lacks or has turned off.");
    return;
  }
  // Where a phone is emulated this ignores the pixel ratio, and the game would be drawn too large. winit can do without it.
  Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");
  const program = await download();
  await init({ module_or_path: program });
  connect(program, wake);
  listen();
  sendAddress();
  start();
}

main().catch((error) => show_failure(String(error)));
