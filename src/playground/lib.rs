//! pyasm as a WebAssembly module. The page in `page/` sends it requests as JSON, and only shows the answers.
#![cfg(target_family = "wasm")]

mod exports;
mod host;
mod limits;
mod listing;
mod parts;
mod program;
mod stages;
mod stepper;

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use serde_json::{Value, json};

use self::program::{Document, Program};
use self::stepper::{Move, Stepper};
use pyasm::bytecode::Target;
use pyasm::disassembler::Format;

/// What the page can ask. `page/src/protocol.ts` has the same list, with the answers. Bytes travel as Base64.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Request {
    Build { document: Document },
    Bytes { document: Document },
    Tokens { document: Document },
    Tree { document: Document },
    MicroOps { document: Document },
    Graph { document: Document, code: usize },
    Decompile { document: Document },
    Disassemble { bytes: String },
    Reference { version: String },
    Load { document: Document },
    Scout {},
    Move { command: Move, breakpoints: Vec<i32> },
    TypeIn { text: String },
    Run { files: BTreeMap<String, String>, arguments: Vec<String>, fuel: Option<u64> },
}

/// An answer, or a message for the user.
type Answer<T = Value> = Result<T, String>;

fn message(error: impl ToString) -> String {
    error.to_string()
}

fn answer(request: Request, stepper: &mut Option<Stepper>) -> Answer {
    let unloaded = || "no program is loaded".to_owned();
    Ok(match request {
        Request::Build { document } => program::describe(&document),
        Request::Bytes { document } => json!(BASE64_STANDARD.encode(Program::of(&document)?.bytes)),
        Request::Tokens { document } => json!(stages::tokens(&document)?),
        Request::Tree { document } => json!(stages::tree(&document)?),
        Request::MicroOps { document } => json!(stages::micro_ops(&Program::of(&document)?)?),
        Request::Graph { document, code } => stages::graph(&Program::of(&document)?, code)?,
        Request::Decompile { document } => json!(stages::source(&Program::of(&document)?)?),
        Request::Disassemble { bytes } => {
            let bytes = BASE64_STANDARD.decode(bytes).map_err(message)?;
            json!(pyasm::disassemble(&bytes, &Target::default(), Format::Pyasm).map_err(message)?)
        }
        Request::Reference { version } => stages::reference(version.parse().map_err(message)?),
        Request::Load { document } => {
            *stepper = None;
            stepper.insert(Stepper::new(Program::of(&document)?)?).view()
        }
        Request::Scout {} => stepper.as_mut().ok_or_else(unloaded)?.scout(),
        Request::Move { command, breakpoints } => stepper.as_mut().ok_or_else(unloaded)?.go(command, &breakpoints),
        Request::TypeIn { text } => stepper.as_mut().ok_or_else(unloaded)?.type_in(&text),
        Request::Run { files, arguments, fuel } => {
            parts::require_full_module();
            let decode = |(name, bytes)| Ok((name, BASE64_STANDARD.decode(bytes).map_err(message)?));
            stepper::run_to_end(files.into_iter().map(decode).collect::<Answer<_>>()?, &arguments, fuel)?
        }
    })
}
