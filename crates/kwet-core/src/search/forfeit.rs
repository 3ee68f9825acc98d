//! How a player can fail to make a turn.

use std::fmt;

/// A way to lose other than over the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Offence {
    /// The engine exited, closed its output or could not be started.
    Crash,
    /// It did not answer.
    Hang,
    /// It wrote far more than any search needs.
    Flood,
    /// It wrote a line of over 64 KB.
    LongLine,
    /// Its move was not legal.
    IllegalMove,
    /// The player's clock ran out, or an outside engine took far longer than its `ms`.
    Time,
}

impl Offence {
    /// A short lower-case phrase, for [`kwet_game::Ending::reason`].
    pub const fn reason(self) -> &'static str {
        match self {
            Offence::Crash => "forfeit by crash",
            Offence::Hang => "forfeit by hang",
            Offence::Flood => "forfeit by flood",
            Offence::LongLine => "forfeit by over-long line",
            Offence::IllegalMove => "forfeit by illegal move",
            Offence::Time => "forfeit on time",
        }
    }
}

/// A player's failure to make a turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forfeit {
    /// The kind of failure.
    pub offence: Offence,
    /// What happened, on one line.
    pub detail: String,
    /// The last few lines that an engine wrote for people. They may name the user's files.
    pub last_lines: Vec<String>,
}

impl Forfeit {
    /// Text from an engine, cut short and cleared of what would upset a terminal.
    pub fn excerpt(text: &str) -> String {
        text.chars().take(400).map(|c| if c.is_control() { ' ' } else { c }).collect()
    }

    /// With an excerpt of `detail`, and no last lines.
    pub fn new(offence: Offence, detail: impl AsRef<str>) -> Forfeit {
        Forfeit { offence, detail: Forfeit::excerpt(detail.as_ref()), last_lines: Vec::new() }
    }

    /// What happened, with the engine's last lines.
    pub fn account(&self) -> String {
        match self.last_lines.is_empty() {
            true => self.detail.clone(),
            false => format!("{}, after writing \"{}\"", self.detail, self.last_lines.join("\", \"")),
        }
    }
}

impl fmt::Display for Forfeit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.offence.reason(), self.account())
    }
}

impl std::error::Error for Forfeit {}
