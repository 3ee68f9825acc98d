//! The leaps of a piece, in Betza's notation: `FfW` is a step diagonally, or one straight forward.

use kwet_game::OptionValues;

/// A set of [`PARTS`], with a bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Leaps(pub u16);

/// Each leap's letter, in the order in which they are written, and what it is in words.
const LEAPS: [(char, &str, &str); 5] = [
    ('N', "as a chess knight", ""),
    ('W', "one step", "along a rank or file"),
    ('F', "one step diagonally", ""),
    ('D', "by a jump of two squares", "along a rank or file"),
    ('A', "by a jump of two squares diagonally", ""),
];

/// What a piece may have or lack: a leap's letter, the letter of its direction, and how far it goes to either side and
/// ahead.
const PARTS: [(char, char, i32, i32); 11] = [
    ('W', 'f', 0, 1),
    ('W', 'b', 0, -1),
    ('W', 's', 1, 0),
    ('F', 'f', 1, 1),
    ('F', 'b', 1, -1),
    ('D', 'f', 0, 2),
    ('D', 'b', 0, -2),
    ('D', 's', 2, 0),
    ('A', 'f', 2, 2),
    ('A', 'b', 2, -2),
    ('N', ' ', 0, 0),
];

const KNIGHT: [(i32, i32); 4] = [(1, 2), (2, 1), (2, -1), (1, -2)];

/// The parts that `is_wanted` says yes to, given the letters of a leap and a direction.
fn parts(is_wanted: impl Fn(char, char) -> bool) -> u16 {
    (0..).zip(PARTS).map(|(bit, (leap, way, ..))| u16::from(is_wanted(leap, way)) << bit).sum()
}

impl Leaps {
    /// Those of the Sit-ke, the Sin and the Myin: `F`, `FfW` and `N`.
    pub const USUAL: [Leaps; 3] = [Leaps(0b11 << 3), Leaps(0b11 << 3 | 1), Leaps(1 << 10)];

    /// The values of an option for which these are the default.
    pub const fn as_default(self) -> OptionValues {
        OptionValues::Coded {
            default: self.0,
            takes: "one or more of the leaps W, F, D, A and N, each but N perhaps after f, b or s",
            read,
            write,
        }
    }

    /// In files and ranks, for Red.
    pub fn offsets(self) -> impl Iterator<Item = (i32, i32)> {
        let own = (0..).zip(PARTS).filter(move |(bit, _)| self.0 >> bit & 1 != 0);
        own.flat_map(|(_, (leap, _, files, ranks))| match leap {
            'N' => KNIGHT.to_vec(),
            _ => vec![(files, ranks)],
        })
        .flat_map(|(files, ranks)| [(files, ranks), (-files, ranks)])
    }

    /// Whether it leaps alike in every direction.
    pub fn is_symmetric(self) -> bool {
        self.groups().all(|(_, ways)| ways.is_empty())
    }

    /// Each leap that it has, by its place in [`LEAPS`], with its directions unless it has them all. Whole leaps come first.
    fn groups(self) -> impl Iterator<Item = (usize, String)> {
        let group = |(place, (letter, ..)): (usize, (char, _, _))| {
            let all = parts(|leap, _| leap == letter);
            let has =
                |way: &char| self.0 & all != all && self.0 & parts(|a, b| (a, b) == (letter, *way)) != 0;
            (self.0 & all != 0).then(|| (place, String::from_iter("fbs".chars().filter(has))))
        };
        let mut groups = Vec::from_iter(LEAPS.into_iter().enumerate().filter_map(group));
        groups.sort_by_key(|(_, ways)| !ways.is_empty());
        groups.into_iter()
    }

    /// Such as `one step diagonally, or one step forward`.
    pub fn in_words(self) -> String {
        let phrase = |(place, ways): (usize, String)| {
            let (_, how, everywhere) = LEAPS[place];
            let names = [('f', "forward"), ('b', "backward"), ('s', "sideways")];
            let ways =
                Vec::from_iter(names.iter().filter(|(way, _)| ways.contains(*way)).map(|(_, name)| *name));
            format!("{how} {}", if ways.is_empty() { everywhere.into() } else { ways.join(" or ") })
                .trim_end()
                .to_owned()
        };
        Vec::from_iter(self.groups().map(phrase)).join(", or ")
    }
}

fn read(text: &str) -> Result<u16, String> {
    let (mut leaps, mut ways, mut last) = (0, String::new(), None);
    for letter in text.chars() {
        match letter {
            'f' | 'b' | 's' if ways.contains(letter) => return Err(format!("{letter} is doubled")),
            'f' | 'b' | 's' => ways.push(letter),
            'R' | 'B' | 'Q' => return Err(format!("{letter} is a rider")),
            'K' => return Err("a king's step is written WF".into()),
            'W' | 'F' | 'D' | 'A' | 'N' if last == Some(letter) => {
                return Err(format!("{letter}{letter} is a rider"));
            }
            'W' | 'F' | 'D' | 'A' | 'N' => {
                let of = |way| parts(|a, b| (a, b) == (letter, way));
                if let Some(way) = ways.chars().find(|&way| of(way) == 0) {
                    return Err(format!("{way} cannot stand before {letter}"));
                }
                leaps |= if ways.is_empty() {
                    parts(|leap, _| leap == letter)
                } else {
                    ways.drain(..).map(of).sum()
                };
            }
            '0'..='9' => return Err("a number makes a rider".into()),
            'w' | 'd' | 'a' | 'n' => {
                return Err(format!("{letter} is none of those; a leap is a capital letter"));
            }
            _ => return Err(format!("{letter:?} is none of those")),
        }
        last = Some(letter);
    }
    match (leaps, ways.is_empty()) {
        (_, false) => Err(format!("no leap follows {ways}")),
        (0, _) => Err("none is given".into()),
        _ => Ok(leaps),
    }
}

fn write(leaps: u16) -> String {
    Leaps(leaps).groups().map(|(place, ways)| format!("{ways}{}", LEAPS[place].0)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_set_of_leaps_has_one_spelling() {
        assert_eq!(Leaps::USUAL.map(|leaps| write(leaps.0)), ["F", "FfW", "N"]);
        (1..1 << PARTS.len()).for_each(|leaps| assert_eq!(read(&write(leaps)), Ok(leaps)));
        assert_eq!(
            ["fFW", "FW", "fbsW", "fWsW"].map(|text| write(read(text).unwrap())),
            ["WfF", "WF", "W", "fsW"]
        );
        assert_eq!(Leaps::USUAL[1].in_words(), "one step diagonally, or one step forward");
    }

    #[test]
    fn other_betza_text_is_refused_by_name() {
        for (text, problem) in [
            ("R", "R is a rider"),
            ("FNN", "NN is a rider"),
            ("W2", "makes a rider"),
            ("fN", "f cannot stand before N"),
            ("sF", "s cannot stand before F"),
            ("wf", "capital"),
            ("Wf", "no leap follows f"),
            ("mW", "'m' is none"),
            ("", "none is given"),
        ] {
            assert!(read(text).unwrap_err().contains(problem), "{text}");
        }
    }
}
