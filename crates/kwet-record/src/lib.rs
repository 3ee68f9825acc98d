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
//! assert!(record.to_text(&[]).ends_with("1. f3 e5 2. g4 Qh4# 0-1\n\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The formats and their dialects are in `docs/records.md`.

mod book;
mod epd;
mod error;
mod lines;
mod long;
mod pgn;
mod reader;
mod record;
mod rules;
mod write;

pub use book::Book;
pub use error::{Problem, ReadError};
pub use reader::Reader;
pub use record::{Heading, Outcome, Record};
pub use write::Note;
