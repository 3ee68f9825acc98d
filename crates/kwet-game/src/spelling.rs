//! Forgiving comparison of the names that people type.

/// Long enough for any real name, and short enough to compare quickly.
const LONGEST_NAME: usize = 64;
/// A slip of the keyboard changes no more letters than this, nor over two in five.
const MOST_EDITS: usize = 3;
const MOST_LISTED: usize = 60;

fn plain(name: &str) -> String {
    let letters = name.chars().filter(|c| !matches!(c, '-' | '_') && !c.is_whitespace());
    letters.flat_map(char::to_lowercase).take(LONGEST_NAME).collect()
}

/// Whether two names differ only in letter case, hyphens, underscores and spaces.
pub fn same_name(a: &str, b: &str) -> bool {
    plain(a) == plain(b)
}

/// The candidate that `name` most likely meant, if any is near enough for that.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = plain(name);
    let with_distance = |candidate: &'a str| {
        let known = plain(candidate);
        // `falkener` means `sittuyin-falkener`, though many edits lie between them.
        let is_part = name.len() > 3 && known.contains(&name);
        let edits = strsim::damerau_levenshtein(&name, &known);
        let is_slip = edits <= MOST_EDITS && 5 * edits <= 2 * known.len().max(name.len());
        (is_part || is_slip).then_some(((!is_part, edits), candidate))
    };
    candidates.into_iter().filter_map(with_distance).min_by_key(|found| found.0).map(|found| found.1)
}

/// Help for someone who typed an unknown `name`: the [`nearest`] candidate, or else the list.
pub fn suggestion<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates = Vec::from_iter(candidates);
    match nearest(name, candidates.iter().copied()) {
        Some(meant) => format!("did you mean {meant}?"),
        None if candidates.len() > MOST_LISTED => {
            format!(
                "the choices are {} and {} more",
                candidates[..MOST_LISTED].join(", "),
                candidates.len() - MOST_LISTED
            )
        }
        None => format!("the choices are {}", candidates.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_near_name_is_offered_and_otherwise_the_list() {
        let known = ["sittuyin", "sittuyin-falkener", "maya"];
        for (typed, meant) in [("sitwin", "sittuyin"), ("Falkener", "sittuyin-falkener"), ("mayo", "maya")] {
            assert_eq!(suggestion(typed, known), format!("did you mean {meant}?"));
        }
        for typed in ["go", "mine", "runs/a", ""] {
            assert_eq!(suggestion(typed, known), "the choices are sittuyin, sittuyin-falkener, maya");
        }
    }
}
