//! `kwet-bindgen MODULE FOLDER` writes `kwet.js`, `kwet.d.ts` and `kwet_bg.wasm`. wasm-bindgen's own command must be of exactly the
//! library's version, and here the lock file sees to that.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: kwet-bindgen MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("kwet").web(true)?.typescript(true).omit_default_module_path(false);
    Ok(bindgen.remove_name_section(true).generate(folder)?)
}
