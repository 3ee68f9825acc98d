//! Prints the games of a file: `convert FILE [moves|san|pgn] [RULES]`.
//!
//! `moves` and `san` give one line a game, as `rules | start | moves | result`. `pgn` gives PGN or PDN.

use std::error::Error;
use std::fs::File;
use std::io::{self, Write};
use std::process::ExitCode;

use kwet_game::{Game, Rules};
use kwet_kyarkwet::KyarKwet;
use kwet_maya::Maya;
use kwet_record::{Reader, Record, Replay};
use kwet_sittuyin::Sittuyin;

const USAGE: &str = "usage: convert FILE [moves|san|pgn] [RULES]";

fn show(record: &Record, form: &str) -> Result<String, Box<dyn Error>> {
    let mut moves = record.moves.clone();
    match form {
        "pgn" => return Ok(record.to_text(&[])?),
        "moves" => {}
        "san" => {
            let mut replay = Replay::new(&record.rules, Some(&record.start_fen))?;
            for text in &mut moves {
                *text = replay.san(text)?;
                replay.play(text)?;
            }
        }
        _ => return Err(USAGE.into()),
    }
    Ok(format!("{} | {} | {} | {}\n", record.rules, record.start_fen, moves.join(" "), record.result))
}

/// Whether every game was read.
fn convert() -> Result<bool, Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let mut reader = Reader::new(File::open(arguments.next().ok_or(USAGE)?)?);
    let form = arguments.next().unwrap_or_else(|| "moves".to_owned());
    if let Some(rules) = arguments.next() {
        reader = reader
            .with_rules(Rules::parse(&rules, &[Sittuyin::RULEBOOK, Maya::RULEBOOK, KyarKwet::RULEBOOK])?);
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
