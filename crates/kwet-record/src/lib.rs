//! PGN, PDN and book notation for kwet's games.
//!
//! A [`Reader`] streams the games of a file, whatever its format, and a [`Book`] streams them as openings.
//! [`Record::to_text`] writes a game.
//!
//! ```
//! use kwet_record::{Outcome, Reader};
//!
//! let text = "1. f3 e5 2. g4 {oops} Qh4# 0-1";
//! let record = Reader::new(text.as_bytes(), &kwet_core::Registry::standard()).next().expect("one game")?;
//! assert_eq!(record.board.rules().to_string(), "chess");
//! assert_eq!(record.board.moves(), ["f2f3", "e7e5", "g2g4", "d8h4"]);
//! assert_eq!(record.result, Outcome::SecondWins);
//! assert!(record.to_text(&[]).ends_with("1. f3 e5 2. g4 {oops} 2... Qh4# 0-1\n\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The formats and their dialects are in `docs/records.md`. All go through the same steps: `lines` decodes the bytes,
//! `scanner` cuts a line into the tokens of `token`, `phrase` tells its moves from its prose, `cutter` gathers each
//! game's draft, `rules` chooses its rules, and `main_line` plays it.

mod book;
mod cutter;
mod draft;
mod epd;
mod error;
mod heading;
mod lines;
mod list;
mod main_line;
mod phrase;
mod reader;
mod record;
mod remarks;
mod rules;
mod scanner;
mod token;
mod write;

pub use book::Book;
pub use error::{Problem, ReadError};
pub use reader::Reader;
pub use record::{Heading, Outcome, Record};
pub use remarks::{Remark, Remarks};
pub use write::Note;
