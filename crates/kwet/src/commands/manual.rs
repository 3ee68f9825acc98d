//! `kwet completions` and `kwet manual`, which are both made from the definition of the command line.

use std::io::{self, Write};

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::Roff;
use serde_json::json;

use crate::failure::Outcome;
use crate::output::Output;

#[derive(clap::Args)]
pub struct CompletionArgs {
    shell: Shell,
}

pub fn completions(args: &CompletionArgs, mut kwet: Command, output: Output) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut kwet, "kwet", &mut script);
    print(&String::from_utf8_lossy(&script), output)
}

pub fn manual(kwet: Command, output: Output) -> Outcome {
    let mut page = Vec::new();
    write_manual(kwet, &mut page).expect("a buffer takes all that is written");
    // Every section comes with the same preamble, and once is enough.
    let preamble = Roff::new().render();
    print(&(preamble.clone() + &String::from_utf8_lossy(&page).replace(&preamble, "")), output)
}

fn print(text: &str, output: Output) -> Outcome {
    output.result(&json!({ "text": text }), text)
}

/// One page, with a section for each command.
fn write_manual(kwet: Command, page: &mut Vec<u8>) -> io::Result<()> {
    let mut kwet = kwet.disable_help_subcommand(true);
    kwet.build();
    let top = Man::new(kwet.clone());
    top.render_title(page)?;
    top.render_name_section(page)?;
    top.render_synopsis_section(page)?;
    top.render_description_section(page)?;
    top.render_options_section(page)?;
    for command in kwet.get_subcommands() {
        let (man, mut sections) = (Man::new(command.clone()), Vec::new());
        man.render_description_section(&mut sections)?;
        man.render_synopsis_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
        writeln!(page, ".SH \"KWET {}\"", command.get_name().to_uppercase())?;
        for line in String::from_utf8_lossy(&sections).lines() {
            writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
        }
    }
    Ok(())
}
