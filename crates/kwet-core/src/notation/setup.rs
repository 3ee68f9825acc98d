//! Set-ups as people type them.

use kwet_game::Square;

use super::piece_named;

/// Rewrites a list such as `Mi F2, Sk E3, Si D2 F3` as `Kf2 Fe3 Sd2 Sf3`. A word that is neither a piece nor a square
/// stays, so that the game can name it in its refusal. So does a FEN.
pub fn standard_setup(text: &str) -> String {
    if text.contains('/') {
        return text.into();
    }
    let (mut kind, mut listed) = (None, Vec::new());
    for word in text.split(|c: char| c.is_whitespace() || ",;:()@.".contains(c)).filter(|it| !it.is_empty()) {
        let cut = word.split_at_checked(word.len().saturating_sub(2));
        let square = cut.and_then(|(_, end)| Square::parse(end.to_ascii_lowercase().as_bytes()));
        let name = cut.filter(|_| square.is_some()).map_or(word, |(name, _)| name.trim_end_matches('-'));
        kind = if name.is_empty() { kind } else { piece_named(name) };
        match (kind, square) {
            (Some(kind), Some(square)) => listed.push(format!("{kind}{square}")),
            (Some(_), None) => {}
            (None, _) => listed.push(word.into()),
        }
    }
    listed.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_letters_give_one_list() {
        for typed in
            ["Kf2 Sd2 Sf3", "Mi F2, Si D2, Si F3", "Min-gyi (Mi): F2; Sin (Si): D2, F3", "K@f2 ed2 S-f3"]
        {
            assert_eq!(standard_setup(typed), "Kf2 Sd2 Sf3", "{typed}");
        }
        assert_eq!(standard_setup("Kf2 Zebra d2"), "Kf2 Zebra d2");
    }
}
