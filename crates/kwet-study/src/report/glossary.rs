//! The words that a report may use, for a reader who has seen no other page.

/// The start of a word as a page spells it, the word, and its meaning.
const TERMS: &[(&str, &str, &str)] = &[
    ("plies", "Ply", "One side's move. Two plies make a full move."),
    (
        "score",
        "Score",
        "A win counts 1 and a draw a half, so an average of 0.5, or 50%, is even. A point is a hundredth.",
    ),
    (
        "interval",
        "Interval",
        "The range in which the true figure lies, at least 19 times in 20. Tables put it in square brackets. A difference is found when \
         its interval leaves out 0.",
    ),
    (
        "nodes",
        "Nodes",
        "The positions that the program looks at before each move: its search budget. With more, it plays better.",
    ),
    (
        "ettled",
        "Settled",
        "Found at two search budgets, one at least four times the other. Otherwise the program's weak play could explain it.",
    ),
    (
        "model",
        "Model",
        "A neural network that has learned the game by playing itself. The one that comes with kwet is called builtin.",
    ),
    ("seed", "Seed", "The number that decides every random choice. Two seeds train two different models."),
    ("set-up head", "Set-up head", "The part of a model that arranges its pieces before play."),
    ("Elo", "Elo", "A measure of strength. A lead of 100 is a score of 64%."),
    ("tables=", "Tables", "With tables=3, the program plays perfectly once three men are left."),
];

/// Each word that `page` uses, with its meaning.
pub(super) fn terms_in(page: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    TERMS.iter().filter(move |(start, ..)| page.contains(start)).map(|&(_, word, meaning)| (word, meaning))
}
