use kwet_game::{Game, Position};
use kwet_sittuyin::Sittuyin;

use crate::support::{FrontEnd, field, mentions};

fn ready() -> FrontEnd {
    let mut front = FrontEnd::new("sittuyin");
    assert!(mentions(&front.ask("xboard\nprotover 2", "feature done=1"), "variants=\"sittuyin\""));
    let answer = front.ask("new\nvariant sittuyin\nsd 8\nping 1", "pong 1");
    assert!(
        mentions(&answer, "8x8+6_bughouse 8/8/4pppp/pppp4/4PPPP/PPPP4/8/8[KSSFRRNNkssfrrnn] w"),
        "{answer:?}"
    );
    assert_eq!(answer.iter().filter(|line| line.starts_with("piece ")).count(), 6);
    front
}

#[test]
fn it_answers_each_move_and_can_change_sides() {
    let (mut front, mut position) = (ready(), Position::new(&Sittuyin::named("sittuyin-modern").unwrap()));
    front.send("level 0 0:02 0.02");
    for round in 0..20 {
        let turn = position.game().turns(position.state()).swap_remove(0).text;
        let command = if round % 5 == 4 {
            "go".into()
        } else {
            format!("usermove {}", position.play(&turn).unwrap().text)
        };
        position.play(field(&front.ask(&format!("time 200\notim 200\n{command}"), "move"), "move")).unwrap();
    }
}

#[test]
fn it_announces_how_a_game_ends() {
    let mut front = ready();
    let answer = front.ask("force\nsetboard k7/8/1K6/8/8/8/8/7R[-] w 0 1\npost\ngo\nping 2", "pong 2");
    let answer = &answer[answer.len() - 4..];
    assert!(answer[0].contains(" 100001 "));
    assert_eq!(answer[1..], ["move h1h8", "1-0 {White mates}", "pong 2"]);
    let answer =
        front.ask("force\nsetboard k7/8/8/8/8/8/r7/K7[] w - - 0 1\nplayother\na1a2\nping 3", "pong 3");
    assert!(answer.len() == 2 && answer[0].starts_with("1/2-1/2 {"), "{answer:?}");
}

#[test]
fn moves_are_checked_and_can_be_taken_back() {
    let mut front = ready();
    front.send("force\nsetboard 7k/1P6/8/3P4/8/8/8/K7[] w - - 0 40");
    assert_eq!(front.ask("usermove b7b8.\nundo\nusermove d5c4f\nh8h7\nremove\nping 2", "pong"), ["pong 2"]);
    assert!(mentions(&front.ask("usermove a1a3\nping 3", "pong"), "Illegal move: a1a3"));
    assert!(mentions(&front.ask("undo\nping 4", "pong"), "Error (no move to take back): undo"));
    let answer = front.ask("setboard nonsense\ngo\nfly\nping 5", "pong");
    assert!(answer[0].starts_with("tellusererror Illegal position") && !mentions(&answer, "move "));
    assert_eq!(answer[2], "Error (unknown command): fly");
}

#[test]
fn it_keeps_to_what_xboard_can_pass_on_unless_told_otherwise() {
    let mut front = ready();
    let mut reply = |options: &str, fen: &str| {
        field(&front.ask(&format!("{options}\nforce\nsetboard {fen}\ngo"), "move"), "move").to_owned()
    };
    // In the first, every move but a promotion draws by the clock. In the second, a Ne takes a Yattah.
    let (promotion, capture) = ("7P/8/8/8/3k4/8/8/KR5R[] w - - 99 80", "k3r3/3P4/8/8/8/8/P7/7K[] w");
    assert!(!reply("", promotion).starts_with("h8"));
    assert_eq!(reply("", capture), "d7e8=");
    assert!(reply("option XBoard Workarounds=0", promotion).ends_with('f'));
    assert_eq!(reply("", capture), "d7e8");
}

#[test]
fn a_search_can_be_hurried_or_called_off() {
    let mut front = ready();
    front.ask("sd 60\nst 100000\ngo\n?", "move");
    assert_eq!(front.ask("go\nforce\nping 2", "pong"), ["pong 2"]);
}

#[test]
fn analysis_follows_the_position_and_never_moves() {
    let mut front = ready();
    front.send("force\nsetboard k7/8/2K5/8/8/8/8/7R[] w - - 0 1\nanalyze\n.\nusermove c6c7");
    let mut lines = Vec::new();
    while !mentions(&lines, " -100001 ") {
        lines.extend(front.until(""));
    }
    lines.extend(front.ask("exit\nping 2", "pong"));
    assert!(!mentions(&lines, "move"));
}

#[test]
fn a_dummy_move_before_a_position_is_passed_over() {
    let answer = ready().ask("force\nb2b3\nsetboard K7/8/1k6/8/8/8/8/7r[] b 0 1\ngo\nping 2", "pong");
    assert_eq!(answer, ["move h1h8", "0-1 {Black mates}", "pong 2"]);
}

#[test]
fn a_refused_model_is_told_to_the_user_and_nothing_plays_in_its_place() {
    let answer = ready().ask("option Model=typo.kwet\ngo\nping 2", "pong");
    assert!(
        answer.len() == 3 && answer[1].starts_with("tellusererror Model was refused: typo.kwet"),
        "{answer:?}"
    );
}
