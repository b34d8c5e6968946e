//! `hitlock-js-bind MODULE FOLDER` is `wasm-bindgen --target web`, without the HTTP client, server
//! and test runner that installing that command would compile. It also [inlines](inline) what is slow as a call.

mod inline;

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        return Err("usage: hitlock-js-bind MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("hitlock").web(true)?.typescript(true);
    bindgen.omit_default_module_path(true).remove_name_section(true);
    let mut output = bindgen.generate_output()?;
    inline::inline(output.wasm_mut())?;
    Ok(output.emit(folder)?)
}
