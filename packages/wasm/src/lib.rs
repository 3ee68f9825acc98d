//! kwet as WebAssembly: the classes of the npm package, and the routes of the static site, each behind a feature.
//!
//! No model is built in. JavaScript fetches the one that is needed.

#[cfg(feature = "package")]
mod package;
#[cfg(feature = "site")]
mod site;

use std::time::Duration;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;
}

fn now() -> Duration {
    Duration::from_secs_f64(milliseconds() / 1000.0)
}
