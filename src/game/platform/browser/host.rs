//! What the page does for the game. `web/host.js` is the other side.

#![allow(unsafe_code, reason = "wasm-bindgen writes it")]

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    /// The oldest event that the game has not seen, as JSON.
    pub fn next_event() -> Option<String>;
    pub fn start_job(id: u32, kind: &str, job: &str);
    pub fn stop_job(id: u32);
    /// From a worker to the page.
    pub fn post_output(output: &str);

    pub fn set_address(address: &str, is_new_entry: bool);
    pub fn show_failure(cause: &str);
    /// Says whether the browser allows it.
    pub fn copy_text(text: &str) -> bool;

    pub fn ask_for_file();
    /// The bytes of a file that an event has named.
    pub fn take_file(name: &str) -> Option<Vec<u8>>;
    pub fn download(name: &str, bytes: &[u8]);

    #[wasm_bindgen(catch)]
    pub fn read_stored(key: &str) -> Result<Option<String>, JsValue>;
    /// With no `text`, it removes the key.
    #[wasm_bindgen(catch)]
    pub fn write_stored(key: &str, text: Option<&str>) -> Result<(), JsValue>;
}

/// Opens the game on the page's canvas.
#[wasm_bindgen]
pub fn start() {
    super::launch();
}

/// Asks for a frame, since there is a new event.
#[wasm_bindgen]
pub fn wake() {
    super::wake();
}

/// In a worker: does a job, and posts its outputs.
#[wasm_bindgen]
pub fn run_job(kind: &str, job: &str) {
    super::workers::run_job(kind, job);
}
