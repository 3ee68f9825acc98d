//! Keeping a user's text from being read as anything else.

/// A user's text without the characters that would steer a terminal, or that XML forbids.
pub fn plain(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

/// The start of a text that may be of any length, for a message.
pub fn shortened(text: &str) -> String {
    const MOST: usize = 120;
    let end = if text.chars().nth(MOST).is_some() { "..." } else { "" };
    text.chars().take(MOST).chain(end.chars()).collect()
}
