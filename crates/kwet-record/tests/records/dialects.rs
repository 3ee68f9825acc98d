//! Random games in random dialects. Each is read whole or refused, and none comes back shorter or different.

use kwet_core::{Player, SeededRng, Turn};
use rand::RngExt;

use crate::*;

const NUMBERS: [&str; 9] = ["N. ", "N.", "N) ", "N)", "N ", "N: ", "N.\t", "Move N: ", "| N | "];
const BETWEEN_MOVES: [&str; 7] = [" ", "     ", "\t", ", ", ",", " | ", "\n"];
const AFTER_MOVES: [&str; 8] = [" ", "\n", "; ", ";\n", ", ", ".\n", " |\n", "\n\n"];
const MARKS: [&str; 14] =
    ["!", "?", "!?", " !!", " +-", " =", " N", " (!)", " $1", " ±", " check", " hasty", " {fine}", "*"];
const RESULTS: [[&str; 3]; 5] = [
    ["1-0", "0-1", "1/2-1/2"],
    ["1 - 0", "0 – 1", "½-½"],
    ["1:0", "0:1", "1/2"],
    ["Black resigns", "White resigns.", "Draw agreed"],
    ["and White wins", "Black wins", "Drawn"],
];
/// M stands for a legal move that was not played, and N for the number of the last one that was.
const PROSE: [&str; 12] = [
    " a strong move ",
    " (or M) ",
    " [if M] ",
    " threatening M ",
    " ; M was expected\n",
    " ; a true comment\n",
    "\nBoth players were short of time here.\n",
    "\nNow M would be a mistake.\n",
    "\nBetter was N. M, as Black showed in 1986.\n",
    "\nM is the usual move.\n",
    "\nN. M has been tried too\n",
    "\n8 . . r . k . . .\n  a b c d e f g h\n",
];

#[derive(Clone, Copy)]
enum Spelling {
    Standard,
    Coordinates,
    Long(&'static str),
    Book,
}

impl Spelling {
    fn of(self, board: &Board, turn: &Turn) -> String {
        let (text, san) = (&turn.text, board.san(turn));
        let is_simple = text.len() == 4 && !text.contains('@');
        match self {
            Spelling::Long(dash) if board.pdn_game_type().is_some() => text.replace('-', dash),
            Spelling::Long(dash) if is_simple => format!("{}{dash}{}", &text[..2], &text[2..]),
            Spelling::Book if is_simple => {
                let label = ["Mi", "Sk", "Si", "My", "Ya", "Ne"]["KFSNR".find(&san[..1]).unwrap_or(5)];
                let (joint, victim) = if san.contains('x') { ('X', " (Ne)") } else { ('-', "") };
                let squares = format!("{}{joint}{}", &text[..2], &text[2..]).to_uppercase();
                format!("({label}) {squares}{victim}")
            }
            Spelling::Coordinates => text.clone(),
            _ => san,
        }
    }
}

/// The text before the moves, and the position that they start from.
fn start(preset: &str, spelling: Spelling, rng: &mut SeededRng) -> (String, Board) {
    let mut board = rules(preset).board();
    if !matches!(spelling, Spelling::Book) {
        return (format!("[KwetRules \"{preset}\"]\n"), board);
    }
    (0..16).for_each(|_| board.push(&board.random_turn(rng).unwrap()));
    let squares = |drops: &[&str], letter| {
        Vec::from_iter(drops.iter().filter_map(|it| it.strip_prefix(letter))).join(", ")
    };
    let drops = board.moves();
    let labels = [("Mi", "K@"), ("Sk", "F@"), ("Si", "S@"), ("My", "N@"), ("Ya", "R@")];
    let lists = labels
        .map(|(label, it)| format!("({label}): {} / {}", squares(&drops[..8], it), squares(&drops[8..], it)));
    (lists.join("; ") + "\n", board.continued())
}

fn printed(game: &Record, spelling: Spelling, prose_share: f64, rng: &mut SeededRng) -> String {
    let [numbering, between, after] =
        [&NUMBERS[..], &BETWEEN_MOVES, &AFTER_MOVES].map(|forms| *forms.choose(rng).unwrap());
    let (mut board, mut text, mut number) = (game.board.restarted(), String::new(), 0);
    let numbers_reply = rng.random_bool(0.5);
    for turn in game.board.turns() {
        let is_first = board.to_act() == Player::First;
        if is_first {
            number += 1;
            text += &numbering.replace('N', &number.to_string());
        } else if numbers_reply && text.ends_with('\n') {
            text += &format!("{number}... ");
        }
        text += &spelling.of(&board, turn);
        board.push(turn);
        if rng.random_bool(0.1) {
            text += MARKS.choose(rng).unwrap();
        }
        match board.random_turn(rng).filter(|_| rng.random_bool(prose_share)) {
            Some(other) => {
                let prose = PROSE.choose(rng).unwrap().replace("N.", &format!("{number}."));
                text += &prose.replace('M', &spelling.of(&board, &other));
            }
            None => text += if is_first { between } else { after },
        }
    }
    let results = [Outcome::FirstWins, Outcome::SecondWins, Outcome::Draw];
    text + results.iter().position(|&it| it == game.result).map_or("", |it| RESULTS.choose(rng).unwrap()[it])
}

#[test]
fn a_game_in_any_dialect_is_read_whole_or_refused_with_its_line() {
    let spellings = [Spelling::Standard, Spelling::Coordinates, Spelling::Long("-"), Spelling::Long(" – ")];
    let rounds = 3000;
    for (prose_share, least_read) in [(0.0, 0.9), (0.1, 0.6)] {
        let mut whole = 0;
        for seed in 0..rounds {
            let rng = &mut seeded_rng(seed, &[]);
            let preset = ["sittuyin", "sittuyin-modern", "maya", "chess", "kyarkwet", "kyarkwet-huffing"]
                .choose(rng)
                .unwrap();
            let spelling =
                if *preset == "sittuyin" { Spelling::Book } else { *spellings.choose(rng).unwrap() };
            let (above, board) = start(preset, spelling, rng);
            let mut game = random_record(board, seed, rng.random_range(1..60));
            if game.result == Outcome::Unfinished {
                game.result = *[Outcome::FirstWins, Outcome::SecondWins, Outcome::Draw, game.result]
                    .choose(rng)
                    .unwrap();
            }
            let text = above + &printed(&game, spelling, prose_share, rng);
            match &Vec::from_iter(reader(text.as_bytes()))[..] {
                [Ok(found)] => {
                    assert_eq!(found.board, game.board, "{text}");
                    assert!([game.result, Outcome::Unfinished].contains(&found.result), "{text}");
                    assert!(found.result == game.result || prose_share > 0.0, "{text}");
                    whole += 1;
                }
                [Err(error)] => {
                    assert!((1..=text.lines().count() as u64).contains(&error.line), "{text}")
                }
                several => panic!("{text}\n{several:?}"),
            }
        }
        assert!(f64::from(whole) > least_read * rounds as f64, "only {whole} of {rounds} were read");
    }
}
