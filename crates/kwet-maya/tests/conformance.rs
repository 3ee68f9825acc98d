//! The suite that every game passes.

use kwet_maya::Maya;

#[test]
fn reference_positions_agree() {
    kwet_conformance::check_vectors::<Maya>(include_str!("data/maya-vectors.jsonl"));
}

#[test]
fn reference_games_agree() {
    kwet_conformance::check_playouts::<Maya>(include_str!("data/maya-playouts.jsonl"));
}

fn swap_colours(fen: &str) -> Option<String> {
    let swap_case = |c: char| if c.is_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() };
    let flip_rank = |c: char| c.to_digit(9).and_then(|rank| char::from_digit(9 - rank, 10)).unwrap_or(c);
    let fields = fen.split(' ').enumerate().map(|(index, field)| match index {
        0 => field.rsplit('/').collect::<Vec<_>>().join("/").chars().map(swap_case).collect(),
        1 => if field == "w" { "b" } else { "w" }.to_owned(),
        2 => field.chars().map(swap_case).collect(),
        3 | 6 => field.chars().map(flip_rank).collect(),
        _ => field.to_owned(),
    });
    Some(fields.collect::<Vec<String>>().join(" "))
}

fn without_clocks(fen: &str) -> String {
    let mut fields: Vec<_> = fen.split(' ').collect();
    fields.drain(4..6);
    fields.join(" ")
}

#[test]
fn random_games_keep_the_contracts() {
    kwet_conformance::check_contracts::<Maya>(12, swap_colours, without_clocks);
}

#[test]
fn damaged_text_is_refused_without_a_panic() {
    kwet_conformance::check_damaged_text::<Maya>(8);
}
