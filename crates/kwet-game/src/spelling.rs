//! Forgiving comparison of the names that people type.

/// Long enough for any real name, and short enough to compare quickly.
const LONGEST_NAME: usize = 64;

fn plain(name: &str) -> String {
    let letters = name.chars().filter(|c| !matches!(c, '-' | '_') && !c.is_whitespace());
    letters.flat_map(char::to_lowercase).take(LONGEST_NAME).collect()
}

/// Whether two names differ only in letter case, hyphens, underscores and spaces.
pub fn same_name(a: &str, b: &str) -> bool {
    plain(a) == plain(b)
}

/// The candidate that `name` most likely meant.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = plain(name);
    candidates.into_iter().min_by_key(|candidate| {
        let candidate = plain(candidate);
        // `falkener` means `sittuyin-falkener`, though many edits lie between them.
        let is_part = name.len() > 3 && candidate.contains(&name);
        (!is_part, strsim::damerau_levenshtein(&name, &candidate))
    })
}
