//! Results go to standard output, and all else to standard error. `println!` would panic on a closed pipe.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use kwet_stats::Estimate;
use serde::Serialize;

use crate::failure::{Failure, Outcome};

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints a command's result: `data` with `--json`, and otherwise `text`.
    pub fn result(self, data: &impl Serialize, text: impl Display) -> Outcome {
        let text = if self.json {
            serde_json::to_string(data).expect("a result is plain data")
        } else {
            text.to_string()
        };
        match writeln!(io::stdout(), "{}", text.trim_end()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Failure::Other(format!("cannot write the result: {error}")))
            }
            _ => Ok(()),
        }
    }
}

/// A line on standard error.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// An Elo figure such as `+12`, or `unbounded` where there is none.
pub fn elo(figure: Option<f64>, unbounded: &str) -> String {
    figure.map_or(unbounded.into(), |elo| format!("{:+}", elo.round() as i64))
}

/// Such as `+12 [-3, +27]`.
pub fn elo_interval(estimate: &Estimate) -> String {
    let middle = elo(estimate.elo, if estimate.score > 0.5 { "+inf" } else { "-inf" });
    format!("{middle} [{}, {}]", elo(estimate.elo_low, "-inf"), elo(estimate.elo_high, "+inf"))
}

/// Such as `950`, `12.3k` or `4.56M`.
pub fn count(number: f64) -> String {
    match number {
        ..1e4 => format!("{number:.0}"),
        ..1e5 => format!("{:.1}k", number / 1e3),
        ..1e6 => format!("{:.0}k", number / 1e3),
        _ => format!("{:.2}M", number / 1e6),
    }
}
