//! Keeping a user's text from being read as anything else.

/// A user's text without the characters that would steer a terminal, or that XML forbids.
pub fn plain(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}
