//! What is written reads back the same.

use kwet_record::Note;

use crate::*;

fn assert_round_trips(games: &[Board], count: u64, plies: usize) {
    for start in games {
        let games: Vec<_> = (0..count).map(|seed| random_record(start.clone(), seed, plies)).collect();
        let text: String = games.iter().map(|game| game.to_text(&[])).collect();
        let reread = reader(text.as_bytes()).map(Result::unwrap);
        let untagged = reread.map(|game| Record::new(game.board, game.result));
        assert_eq!(untagged.collect::<Vec<_>>(), games);
    }
}

/// Of every preset of `game`.
fn starts(game: &str) -> Vec<AnyGame> {
    rules(game).rules().book().presets.iter().map(|preset| rules(preset.name)).collect()
}

#[test]
fn random_games_of_every_preset_read_back() {
    for (game, count) in [("sittuyin", 20), ("maya", 20), ("kyarkwet", 50)] {
        assert_round_trips(&Vec::from_iter(starts(game).iter().map(AnyGame::board)), count, 400);
    }
}

#[test]
fn games_rich_in_promotions_read_back() {
    let mixed = rules("sittuyin-falkener:promotion_placement=diagonal");
    assert_round_trips(&[mixed.board()], 20, 150);
    let fen = "1RN2B2/2P1P3/3P4/k7/7K/4p3/3p1p2/2r1n1b1 b - - 0 7";
    let starts: Vec<_> = starts("maya").iter().map(|game| game.board_at(fen).unwrap()).collect();
    assert_round_trips(&starts, 40, 12);
}

fn game(preset: &str, fen: Option<&str>, moves: &str) -> Record {
    let mut board = fen.map_or(rules(preset).board(), |fen| rules(preset).board_at(fen).unwrap());
    moves.split(' ').for_each(|text| _ = board.play(text).unwrap());
    Record::new(board, Outcome::Unfinished)
}

fn movetext(game: &Record, notes: &[Note]) -> String {
    game.to_text(notes).split_once("\n\n").unwrap().1.trim().replace('\n', " ")
}

#[test]
fn a_note_follows_its_move_as_glyph_comment_and_variation() {
    let mut notes = vec![Note::default(); 3];
    notes[2].nag = Some(4);
    notes[2].comment = "loses at once".to_owned();
    notes[2].better = game("chess", None, "f2f3 e7e5 e2e4 g8f6").board.turns()[2..].to_vec();
    let text = movetext(&game("chess", None, "f2f3 e7e5 g2g4 d8h4"), &notes);
    assert_eq!(text, "1. f3 e5 2. g4 $4 {loses at once} (2. e4 Nf6) 2... Qh4# *");
}

#[test]
fn a_sequential_set_up_numbers_each_sides_drops_once() {
    let (red, black) = ("K@f2 F@e3 S@c2 S@f3 N@e2 N@g3 R@b1 R@d1", "K@c7 F@d6 S@c6 S@f7 N@d7 N@e7 R@e8 R@g8");
    let text = movetext(&game("sittuyin", None, &format!("{red} {black} h4h5 g6g5 f4f5")), &[]);
    assert_eq!(text, format!("1. {red} 1... {black} 1. h5 g5 2. f5 *"));
}

#[test]
fn kyar_kwet_is_written_as_pdn_with_its_rules() {
    let game = game("kyarkwet-huffing", Some("B:W5,14:B19,32:X14"), "h14,19-15 5-9");
    let tail = "[GameType \"24,W,8,8,N1,1\"]\n[KwetRules \"kyarkwet-huffing\"]\n\
                [SetUp \"1\"]\n[FEN \"B:W5,14:B19,32:X14\"]\n\n1... h14,19-15 2. 5-9 *\n\n";
    assert_eq!(game.to_text(&[]).split_once("[Result \"*\"]\n").unwrap().1, tail);
    assert_eq!(Record::extension(&game.board), "pdn");
}

#[test]
fn a_users_text_cannot_become_tags_or_moves() {
    let hostile = "ကျား\"] [FEN \"x\"]\r\n1. d4 } 1-0 {\n[Event \"b\"]\n% \\";
    let mut game = game("chess", None, "e2e4 e7e5");
    for name in ["White", "FEN", "Variant", "a b\"]"] {
        game.set_tag(name, hostile);
    }
    for padding in 0..80 {
        let mut note = Note::default();
        note.comment = format!("{} {hostile}", "x".repeat(padding));
        let reread = record(game.to_text(&[note]));
        assert_eq!(
            (&reread.board.moves(), reread.result, reread.tag("FEN")),
            (&game.board.moves(), game.result, None)
        );
        assert_eq!(reread.tag("White").unwrap(), hostile.replace(['\r', '\n'], " "));
        assert_eq!(reread.tag("a_b__"), reread.tag("White"));
    }
}
