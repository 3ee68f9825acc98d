//! Prints the games of a file: `convert FILE [moves|san|pgn] [RULES]`.
//!
//! `moves` and `san` give one line a game, as `rules | start | moves | result`. `pgn` gives PGN or PDN.

use std::error::Error;
use std::fs::File;
use std::io::{self, Write};
use std::process::ExitCode;

use kwet_core::Registry;
use kwet_record::{Reader, Record};

const USAGE: &str = "usage: convert FILE [moves|san|pgn] [RULES]";

fn show(record: &Record, form: &str) -> Result<String, Box<dyn Error>> {
    let mut replay = record.board.restarted();
    let moves = match form {
        "pgn" => return Ok(record.to_text(&[])),
        "moves" => record.board.moves().join(" "),
        "san" => {
            let spell = |turn| {
                let san = replay.san(turn);
                replay.push(turn);
                san
            };
            Vec::from_iter(record.board.turns().iter().map(spell)).join(" ")
        }
        _ => return Err(USAGE.into()),
    };
    Ok(format!("{} | {} | {moves} | {}\n", record.board.rules(), record.board.start().fen(), record.result))
}

/// Whether every game was read.
fn convert() -> Result<bool, Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let registry = Registry::standard();
    let mut reader = Reader::new(File::open(arguments.next().ok_or(USAGE)?)?, &registry);
    let form = arguments.next().unwrap_or_else(|| "moves".to_owned());
    if let Some(rules) = arguments.next() {
        reader = reader.with_rules(&registry.game(&rules)?);
    }
    let (mut out, mut all_read) = (io::stdout().lock(), true);
    for game in reader {
        match game {
            Ok(record) => out.write_all(show(&record, &form)?.as_bytes())?,
            Err(error) => {
                eprintln!("{error}");
                all_read = false;
            }
        }
    }
    Ok(all_read)
}

fn main() -> ExitCode {
    match convert().inspect_err(|error| eprintln!("{error}")) {
        Ok(true) => ExitCode::SUCCESS,
        _ => ExitCode::from(2),
    }
}
