//! The indices of `features` and `codes`, in words. `tests/python/follow_maya.py` follows them, and is tested
//! against kwet.

use kwet_game::{Axis, Block, Legend};

use crate::{codes, features};

const ORIENTATION: &str = "A square is 8 * rank + file, both from 0, so a1 is 0, h1 is 7 and h8 is 63. When Black is \
    to act, the ranks are flipped and the files kept: square s becomes s xor 56. So side 0 always moves up the ranks.";

const TERMS: &[(&str, &str)] = &[
    ("role", "What is written on a piece: 0 pawn, 1 knight, 2 bishop, 3 rook, 4 queen, 5 king."),
    ("officer", "A knight, bishop, rook or queen."),
    (
        "pattern",
        "The squares that an orthodox piece of some role attacks, whatever stands there, and pinned or not. A line \
         runs up to and including the first piece, even a king.",
    ),
    (
        "unmoved",
        "The seventh field of a FEN lists the unmoved pieces other than pawns. Without it, a knight, bishop or \
         queen is unmoved on a home square of its role and colour, and a king or rook when a castling right \
         involves it. With the option transference=off, only those kings and rooks count as unmoved.",
    ),
    (
        "lend",
        "A piece that has moved lends its role on each square of its own role's pattern. A pawn has moved when it \
         is off its second rank, and lends nothing on the last rank. With transference=off nothing is lent.",
    ),
    (
        "powers",
        "An officer's powers are the roles that its side lends on its square, or its own role if there are none. A \
         pawn's or king's powers are always its own role.",
    ),
    ("altered", "An officer that has some power other than its own role."),
    ("attack", "A piece attacks the squares in the pattern of any of its powers."),
    ("defender", "A side's defenders of a square are its pieces that attack the square."),
    (
        "cheaper",
        "By role, whatever the powers: pawn < knight = bishop < rook < queen. When the attacked piece is a king, \
         every attacker counts as cheaper. Otherwise a king is never cheaper.",
    ),
    (
        "danger",
        "Of a piece that an enemy attacks: 0 if a cheaper piece does; or else 1 if it has no defender; or else 2.",
    ),
    ("ring", "The squares next to a king, empty or not."),
    (
        "mid-turn",
        "A turn is a move, with any change of the moving piece's role. If other pieces may then be exchanged, the \
         same player goes on in mid-turn, seeing the board and the halfmove clock after the move. Each action then \
         exchanges one piece on offer for another role, or declines all that remain.",
    ),
    (
        "on offer",
        "The mover's officers on the last rank that one of their pawns attacks, other than the piece just moved. \
         An offer is fresh if that pawn has just moved. The others are standing, and are made only with \
         maya_promotion=every-move. An exchange ends the offers on its own file and those nearer the a-file, and \
         taking a standing offer ends all standing offers. The turn ends when none is left.",
    ),
];

const SIDE: Axis = Axis::new("side", 2, "0 for the player to act, and 1 for the opponent.");
const KING: Axis = Axis::new("king", 2, "The king's side: 0 for the player to act, and 1 for the opponent.");
const ROLE: Axis = Axis::new("role", 6, "The piece's role.");
const POWER: Axis = Axis::new("power", 6, "The role that it moves as.");
const SQUARE: Axis = Axis::new("square", 64, "As the player to act sees it.");

pub(crate) fn legend() -> Legend {
    let mut legend = Legend::default();
    (legend.orientation, legend.terms) = (ORIENTATION, TERMS.to_vec());
    legend.features = [planes(), globals()].concat();
    legend.play.rows = vec![
        Block::new("leaves", 0_usize, &[ROLE, SQUARE], "A piece's old role and square."),
        Block::new("arrives", codes::ARRIVALS * 64, &[ROLE, SQUARE], "A piece's new role and square."),
    ];
    legend.play.kinds = kinds();
    legend
}

fn planes() -> Vec<Block> {
    let officer = Axis::new("officer", 4, "The piece's role, less 1.");
    let each_power = "For each power of each altered piece, its own role included if that is one.";
    let en_passant = "The square that a pawn has just passed by a double step, if it can legally be taken there. In \
        mid-turn, the square that the mover's pawn has just passed, even if it cannot.";
    vec![
        Block::new(
            "plain",
            features::PLAIN * 64,
            &[SIDE, ROLE, SQUARE],
            "For each piece that is not altered.",
        ),
        Block::new("altered", features::ALTERED * 64, &[SIDE, officer, SQUARE], "For each altered piece."),
        Block::new("borrowed", features::BORROWED * 64, &[SIDE, POWER, SQUARE], each_power),
        Block::new(
            "attacked",
            features::ATTACKED * 64,
            &[SIDE, Axis::new("danger", 3, "The piece's danger."), SQUARE],
            "For each piece, kings included, that an enemy attacks.",
        ),
        Block::new("unmoved", features::UNMOVED * 64, &[SQUARE], "For each unmoved piece other than a pawn."),
        Block::new("en_passant", features::EN_PASSANT * 64, &[SQUARE], en_passant),
        Block::new("on_offer", features::ON_OFFER * 64, &[SQUARE], "In mid-turn, for each piece on offer."),
    ]
}

fn globals() -> Vec<Block> {
    let flights = "The squares of the ring that hold none of the king's own pieces and that no enemy attacks, up \
        to 4.";
    let weak =
        "The squares of the ring that an enemy attacks and that have no defender but the king, up to 4.";
    let attacks = "The sum over the ring of the enemies that attack each square, with at most 2 for a square and \
        10 in all.";
    let safe = "1 if, on any such square, the king's side has no defender, or has only the king against two \
        attackers or more.";
    let bucket = "How many of 1, 2, 4, 8, 16, 24 and 32 the halfmove clock has reached.";
    vec![
        Block::new(
            "counts",
            features::COUNTS,
            &[
                SIDE,
                Axis::new("role", 5, "Any role but the king."),
                Axis::new("more", features::MOST_PIECES, "The number of such pieces less 1, up to 14."),
            ],
            "For each side, and each role of which it has any.",
        ),
        Block::new(
            "en_prise",
            features::EN_PRISE,
            &[
                Axis::new("mid_turn", 2, "1 in mid-turn."),
                SIDE,
                ROLE,
                Axis::new("danger", 2, "The piece's danger, if it is 0 or 1."),
            ],
            "Once if an enemy attacks any such piece, however many there are.",
        ),
        Block::new(
            "shelter",
            features::SHELTER,
            &[KING, Axis::new("flights", 5, flights), Axis::new("weak", 5, weak)],
            "For each king.",
        ),
        Block::new(
            "pressure",
            features::PRESSURE,
            &[KING, Axis::new("attacks", 11, attacks)],
            "For each king.",
        ),
        Block::new(
            "checks",
            features::CHECKS,
            &[KING, Axis::new("officer", 4, "The role that checks, less 1."), Axis::new("safe", 2, safe)],
            "Once for each king and officer's role, if there is a square that holds no enemy piece, that an enemy \
             officer attacks, that is in the pattern of an enemy piece of that role, moved or not, and from which that \
             role's pattern holds the king. All is taken on the board as it stands, so the two enemies may be one.",
        ),
        Block::new("borrowers", features::BORROWERS, &[SIDE, POWER], "For each power of each altered piece."),
        Block::new(
            "quiet",
            features::QUIET,
            &[Axis::new("bucket", features::QUIET_BUCKETS.len(), bucket)],
            "Always.",
        ),
        Block::new(
            "offers",
            features::STAGE,
            &[Axis::new("standing", 2, "0 for fresh offers, and 1 for standing ones.")],
            "In mid-turn, once for each sort of offer that is open.",
        ),
    ]
}

fn kinds() -> Vec<Block> {
    let risk = "0 if no enemy attacks the new square. 2 if a cheaper one does, or if any does and the square is \
        unguarded. Or else 1. It is guarded if the mover's side has two defenders of it, counting the piece that \
        moves, or one when a piece whose role is pawn goes straight forward.";
    let powers = "The piece's powers after the move: 2 with a rook's or a queen's; or else 1 with a knight's or a \
        bishop's; or else 0.";
    let check = "1 if, after the move, this piece itself attacks the enemy king.";
    vec![
        Block::new(
            "move",
            codes::MOVES,
            &[
                ROLE,
                Axis::new(
                    "en_prise",
                    2,
                    "1 if an enemy attacks the piece where it stands, with danger 0 or 1.",
                ),
                Axis::new("victim", 6, "0 without a capture, or else 1 + the captured role, en passant too."),
                Axis::new("risk", 3, risk),
                Axis::new("powers", 3, powers),
                Axis::new("check", 2, check),
            ],
            "A move that keeps the piece's role, other than castling. `from` is in leaves, and `to` in arrives. \
             `en_prise` and `risk` are taken on the board before the move.",
        ),
        Block::new(
            "change",
            codes::CHANGES,
            &[
                Axis::new("old", 5, "The old role."),
                Axis::new("new", 4, "The new role, less 1."),
                Axis::new("moves", 2, "1 if the piece moves, and 0 for an exchange in mid-turn."),
                Axis::new("attacked", 2, "1 if, before the action, an enemy attacks the new square."),
            ],
            "A promotion or an exchange. `from` is in leaves, and `to` in arrives with the new role.",
        ),
        Block::new(
            "castling",
            codes::CASTLING,
            &[Axis::new("long", 2, "1 towards the a-file.")],
            "Castling. `from` and `to` are those of the king's move.",
        ),
        Block::new(
            "decline",
            codes::DECLINING,
            &[],
            "Declining all offers. `from` is the mover's king in leaves, and `to` the same in arrives.",
        ),
    ]
}
