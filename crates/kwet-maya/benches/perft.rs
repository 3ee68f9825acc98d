//! Deep perft, checked against known counts: `cargo bench -p kwet-maya --bench perft`.

use std::time::Instant;

use kwet_game::Game;
use kwet_maya::Maya;

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// The `chess` counts are from the Chess Programming Wiki's "Perft Results". The `maya` count comes from
/// a separate, plain implementation of the rules.
const CASES: [(&str, &str, u32, u64); 7] = [
    ("chess", START, 6, 119_060_324),
    ("chess", "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 5, 193_690_690),
    ("chess", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 7, 178_633_661),
    ("chess", "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 5, 15_833_292),
    ("chess", "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 5, 89_941_194),
    ("chess", "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10", 5, 164_075_551),
    ("maya", START, 6, 120_556_254),
];

fn main() {
    for (rules, fen, depth, expected) in CASES {
        let game = Maya::named(rules).expect("a preset");
        let state = game.parse_fen(fen).expect("a valid FEN");
        let started = Instant::now();
        let nodes = game.perft(&state, depth);
        let seconds = started.elapsed().as_secs_f64();
        assert_eq!(nodes, expected, "{rules} {fen}");
        println!("{rules:5} depth {depth} {nodes:>11} nodes {seconds:6.2} s  {fen}");
    }
}
