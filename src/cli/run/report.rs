//! The JSON of `--report`.

use std::path::Path;

use serde_json::{Value, json};

use super::conclusion::{limit_of, status_of};
use crate::cli::failure::Failure;
use crate::cli::files;
use crate::vm::report::{Cause, Report, Uncaught};
use crate::vm::{Ending, Stop};
use bytecode::literal::push_ascii_json;

pub fn write(path: &Path, report: &Value, program: &Path) -> Result<(), Failure> {
    let mut text = String::new();
    push_ascii_json(&mut text, &format!("{report:#}\n"));
    files::write(path, text.as_bytes(), program)
}

pub fn of_run(ending: Ending, report: &Report) -> Value {
    let limit = limit_of(ending).map(|limit| match limit {
        Stop::Fuel => "fuel",
        Stop::Time => "timeout",
        Stop::Output => "max-output",
        Stop::Deadlock => "deadlock",
        _ => "max-memory",
    });
    let ended = match (ending, report.cause) {
        _ if limit.is_some() => "limit",
        (_, Cause::Exception) => "exception",
        (Ending::Exited(0), Cause::Returned) => "returned",
        _ => "exit",
    };
    let texts = |all: &[Vec<u8>]| all.iter().map(|text| String::from_utf8_lossy(text).into()).collect::<Vec<Value>>();
    let refused = report.refused.iter().map(|refusal| {
        json!({"action": refusal.action, "subject": String::from_utf8_lossy(&refusal.subject), "option": refusal.option})
    });
    json!({
        "started": true,
        "ended": ended,
        "status": status_of(ending),
        "limit": limit,
        "exception": report.exception.as_ref().map(|it| json!({"type": it.class, "message": it.message})),
        "place": report.place.as_ref().map(|place| {
            json!({"file": place.file, "function": place.function, "line": place.line, "offset": place.offset})
        }),
        "results": texts(&report.results),
        "instructions": report.instructions,
        "fuel": report.fuel,
        "output": report.output,
        "refused": refused.collect::<Vec<_>>(),
        "saved": texts(&report.saved),
    })
}

/// The report on a program that could not be read, assembled or compiled.
pub fn of_failure(failure: &Failure) -> Value {
    let message = match failure {
        Failure::Message(message) | Failure::Usage(message) => message.clone(),
        Failure::Source(errors) => errors.to_string(),
        Failure::ClosedPipe => String::new(),
    };
    let mut report = Report::default();
    (report.cause, report.exception) = (Cause::Exception, Some(Uncaught { class: "StartError".to_owned(), message }));
    let mut json = of_run(Ending::Exited(1), &report);
    json["started"] = false.into();
    json
}
