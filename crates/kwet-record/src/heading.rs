//! What the lines above a printed game say of it.

use kwet_core::notation::side_named;
use kwet_game::Player;

use crate::draft::Placed;

/// How many of the lines between two games are the first one's closing remarks. A heading is no sentence.
pub(crate) fn closing_remarks(lines: &[Placed]) -> usize {
    let is_sentence = |line: &Placed| line.text.ends_with(['.', '!', '?']);
    let titled = lines.iter().position(|line| columns(line).is_some()).unwrap_or(lines.len());
    lines[..titled.saturating_sub(1)].iter().rposition(is_sentence).map_or(0, |last| last + 1)
}

/// The sides of a line such as `RED   BLACK`.
fn columns(line: &Placed) -> Option<[Player; 2]> {
    let words = line.text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(side_named).collect::<Option<Vec<_>>>()?.try_into().ok().filter(|[a, b]: &[Player; 2]| a != b)
}

/// Two names that are set apart by more than the spaces inside them.
fn names(line: &str) -> Option<[String; 2]> {
    let line = line.replace('\u{a0}', " ");
    let widest =
        line.split(|c| c != ' ').max_by_key(|spaces| spaces.len()).filter(|spaces| !spaces.is_empty());
    ["\t", "|", " - ", " – ", " v ", " vs ", " vs. "].into_iter().chain(widest).find_map(|gap| {
        let names = line.split(gap).map(|name| Vec::from_iter(name.split_whitespace()).join(" "));
        Vec::from_iter(names.filter(|name| !name.is_empty())).try_into().ok()
    })
}

/// Takes the event and the players out of `lines`, as tags.
pub(crate) fn take_tags(lines: &mut Vec<Placed>) -> Vec<(String, Placed)> {
    let mut tags = Vec::new();
    let players = lines
        .windows(2)
        .enumerate()
        .find_map(|(at, two)| Some((at, columns(&two[0])?, names(&two[1].text)?)));
    if let Some((at, sides, names)) = players {
        let line = lines[at + 1].line;
        let tag = |(side, text): (Player, String)| {
            (["White", "Black"][side.index()].to_owned(), Placed { text, line })
        };
        tags.extend(sides.into_iter().zip(names).map(tag));
        lines.drain(at..at + 2);
    }
    if players_stand_below(lines, &tags) {
        tags.insert(0, ("Event".to_owned(), lines.remove(0)));
    }
    tags
}

fn players_stand_below(lines: &[Placed], players: &[(String, Placed)]) -> bool {
    lines.first().is_some_and(|first| {
        columns(first).is_none() && players.iter().all(|(_, name)| name.line > first.line)
    })
}
