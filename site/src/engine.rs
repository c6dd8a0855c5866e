//! What worker.js calls. `morabaraba::in_browser` says what each function does.

#![cfg(target_family = "wasm")]

use morabaraba::in_browser;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn attempt(tables: &str, address: &str, body: &[u8]) -> String {
    in_browser::attempt(tables, address, body)
}

#[wasm_bindgen]
pub fn deliver(number: usize, bytes: Vec<u8>) {
    in_browser::deliver(number, bytes);
}

#[wasm_bindgen]
pub fn disconnect() {
    in_browser::disconnect();
}
