//! Telling what a line from an engine is.

const KEYWORDS: [&str; 8] =
    ["id", "uciok", "readyok", "bestmove", "copyprotection", "registration", "info", "option"];

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The line's keyword, and what follows it. The protocol asks that unknown words before a keyword be skipped.
pub(super) fn message(line: &str) -> Option<(&str, &str)> {
    let mut words = std::iter::successors(Some(first_word(line)), |(_, rest)| {
        (!rest.is_empty()).then(|| first_word(rest))
    });
    words.find(|(word, _)| KEYWORDS.contains(word))
}

/// The text of a line that is meant for people: an `info string`, or one that starts with no keyword.
pub(super) fn remark(line: &str) -> Option<&str> {
    match message(line).map(|(keyword, rest)| (keyword, first_word(rest))) {
        Some(("info", ("string", text))) => Some(text),
        _ => (!line.is_empty() && !KEYWORDS.contains(&first_word(line).0)).then_some(line),
    }
}

/// A remark that begins with the word "error". The protocol has no other way to refuse an option.
pub(super) fn complaint(line: &str) -> Option<&str> {
    let is_error = |text: &&str| {
        text.split(|c: char| !c.is_alphabetic()).next().is_some_and(|word| word.eq_ignore_ascii_case("error"))
    };
    remark(line).filter(is_error)
}
