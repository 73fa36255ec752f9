//! The page of `pyasm --help`. Clap alone would list all commands under one heading.

use clap::Command;

const JOBS: [(&str, &[&str]); 5] = [
    ("Write and read bytecode", &["asm", "dis", "hexdump", "verify", "opcodes"]),
    ("Run it", &["run", "debug"]),
    ("Go from source to bytecode and back", &["tokens", "ast", "compile", "decompile"]),
    ("Take a program apart", &["list", "grep", "diff", "clean", "opcode-map"]),
    ("Set up the shell", &["completions", "man"]),
];

/// Makes the help list the subcommands by job.
pub fn grouped_by_job(pyasm: Command) -> Command {
    let header = pyasm.get_styles().get_header();
    let literal = pyasm.get_styles().get_literal();
    let width = pyasm.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or(0);

    let mut template = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (job, names) in JOBS {
        // A build without the VM lacks some.
        let commands: Vec<&Command> = names.iter().filter_map(|name| pyasm.find_subcommand(name)).collect();
        if !commands.is_empty() {
            template += &format!("\n{header}{job}:{header:#}\n");
        }
        for command in commands {
            let name = command.get_name();
            let about = command.get_about().unwrap_or_default();
            template += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
        }
    }
    template += &format!("\n{header}Options:{header:#}\n{{options}}{{after-help}}");
    pyasm.help_template(template)
}
