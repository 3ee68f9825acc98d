//! The squares of an eight by eight board.

use std::fmt;

use serde::{Serialize, Serializer};

/// `8 * rank + file`, from 0 at a1, the first player's near left corner. It is written by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(pub u8);

impl Square {
    /// Files and ranks count from 0.
    pub const fn at(file: u8, rank: u8) -> Square {
        Square(8 * rank + file)
    }

    /// The square whose name, in either letter case, `text` starts with.
    pub fn parse(text: impl AsRef<[u8]>) -> Option<Square> {
        let [file, rank] = *text.as_ref().first_chunk()?;
        let (file, rank) = (file.to_ascii_lowercase().wrapping_sub(b'a'), rank.wrapping_sub(b'1'));
        (file < 8 && rank < 8).then(|| Square::at(file, rank))
    }

    /// From 0 for the a-file.
    pub const fn file(self) -> u8 {
        self.0 % 8
    }

    /// From 0 for the first rank.
    pub const fn rank(self) -> u8 {
        self.0 / 8
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.file()), self.rank() + 1)
    }
}

impl Serialize for Square {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
