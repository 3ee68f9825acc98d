//! The indices of `features` and `codes`, in words. `scripts/examples/sittuyin.py` follows them, and is tested
//! against kwet.

use kwet_game::{Axis, Block, Legend};

use crate::{codes, features, hunt};

const ORIENTATION: &str = "A square is 8 * rank + file, both from 0, so a1 is 0, h1 is 7 and h8 is 63. When Black is \
    to act, the board is turned by 180 degrees: square s becomes 63 - s. So side 0 always moves up the ranks.";

const TERMS: &[(&str, &str)] = &[
    ("role", "0 Ne (P in a FEN), 1 Sit-ke (F), 2 Sin (S), 3 Myin (N), 4 Yattah (R), 5 king or Min-gyi (K)."),
    (
        "pattern",
        "The squares on which a man could capture, whatever stands there, and pinned or not. A Ne's are one step \
         diagonally forward, and a king's the eight neighbours. A Yattah's run along rank and file, up to and \
         including the first man in each direction. The others' are the leaps of the options sitke_moves, sin_moves \
         and myin_moves: W is one step along a rank or file, F one diagonally, D and A are jumps of two squares in \
         those directions, and N is a chess knight's. The letters f, b and s before a leap keep only its forward, \
         backward and sideways directions.",
    ),
    (
        "attack",
        "A man attacks the squares of its pattern, except that a Yattah's lines go on through the enemy king.",
    ),
    ("defender", "A side's defenders of a square are its men that attack the square."),
    (
        "cheaper",
        "Ne < Sit-ke < Sin = Myin < Yattah. When the attacked man is a king, every attacker counts as cheaper. \
         Otherwise a king is never cheaper.",
    ),
    ("ring", "The squares next to a king, empty or not."),
    ("flight", "A square of a king's ring that holds none of his own men, and that no enemy attacks."),
    ("arranging", "Either side has a man in hand."),
    (
        "hunt",
        "Nobody is arranging, and one side, but not both, has only its king. The other side's men are the hunters. \
         The blocks of a hunt number the squares as the hunters would if they were to act. If the bare king is \
         then on file 4 or beyond, they mirror the board too: file f becomes 7 - f.",
    ),
    (
        "curtain",
        "With the option setup=curtain, and while arranging, first put the opponent's men other than Ne back in \
         their hand. The network must not see them.",
    ),
    (
        "drop order",
        "The set-up head scores the actions when they are drops, and the play head otherwise. The set-up head has \
         learned one order of dropping: Yattah, king, Sit-ke, Sin, Myin, Ne. Offer it only the drops of the first \
         of these that has a legal drop.",
    ),
];

const SIDE: Axis = Axis::new("side", 2, "0 for the player to act, and 1 for the opponent.");
const KING: Axis = Axis::new("king", 2, "The king's side: 0 for the player to act, and 1 for the opponent.");
const ROLE: Axis = Axis::new("role", 6, "The man's role.");
const SQUARE: Axis = Axis::new("square", 64, "As the player to act sees it.");

pub(crate) fn legend() -> Legend {
    let mut legend = Legend::default();
    (legend.orientation, legend.terms) = (ORIENTATION, TERMS.to_vec());
    legend.features = [men(), kings(), stage(), hunting()].concat();
    legend.play.rows = vec![
        Block::new("leaves", 0_u16, &[ROLE, SQUARE], "A man, and the square that it leaves."),
        Block::new(
            "arrives",
            codes::ARRIVALS * 64,
            &[ROLE, SQUARE],
            "A man, and the square that it reaches.",
        ),
        Block::new("promoted", codes::PROMOTED * 64, &[SQUARE], "Where a promotion puts the new piece."),
        Block::new("lifted", codes::LIFTED * 64, &[SQUARE], "Where a piece is lifted from."),
    ];
    legend.play.kinds = play_kinds();
    legend.setup.rows = vec![
        Block::new("arrives", 0_u16, &[ROLE, SQUARE], "A man, and the square that it is dropped on."),
        Block::new("leaves_hand", codes::IN_HAND, &[ROLE], "The man that is dropped."),
        Block::new("unused", codes::IN_HAND + 6, &[Axis::new("index", 58, "Fills the plane.")], "Never."),
    ];
    legend.setup.kinds = vec![Block::new(
        "drop",
        0_u16,
        &[ROLE, Axis::new("displaces", 2, "1 if a Ne stands on the square, as Gollon's set-up allows.")],
        "A drop. `from` is in leaves_hand, and `to` in arrives.",
    )];
    legend
}

fn men() -> Vec<Block> {
    let danger = "0 if a cheaper man attacks it; or else 1 if it has no defender; or else 2.";
    let defence = "0 with no defender; 1 with one defender against two attackers or more; or else 2.";
    vec![
        Block::new("men", features::MEN * 64, &[SIDE, ROLE, SQUARE], "For each man on the board."),
        Block::new(
            "attacked",
            features::ATTACKED * 64,
            &[SIDE, Axis::new("danger", 3, danger), SQUARE],
            "For each man, kings included, that an enemy attacks.",
        ),
        Block::new(
            "owned",
            features::OWNED,
            &[
                SIDE,
                Axis::new("role", 5, "Any role but the king."),
                Axis::new("number", 16, "On the board and in hand together. 0 is never used."),
            ],
            "For each side, and each role of which it owns any.",
        ),
        Block::new(
            "held",
            features::HELD,
            &[SIDE, ROLE, Axis::new("several", 2, "1 if it holds more than one.")],
            "For each side, and each role of which it has any in hand.",
        ),
        Block::new(
            "exchange",
            features::EXCHANGE,
            &[
                SIDE,
                ROLE,
                Axis::new("attacker", 6, "The lowest role among the enemies that attack it."),
                Axis::new("defence", 3, defence),
            ],
            "For each man, kings included, that an enemy attacks.",
        ),
        Block::new(
            "approach",
            features::APPROACH,
            &[SIDE, ROLE, Axis::new("distance", features::NEAR.into(), "The number of steps, less 1.")],
            "For each man other than a Ne, kings included, within four king's steps of the enemy king.",
        ),
    ]
}

fn kings() -> Vec<Block> {
    let weak =
        "The squares of the ring that an enemy attacks and that have no defender but the king, up to 4.";
    let attacks = "The sum over the ring of the enemies that attack each square, with at most 2 for a square and \
        10 in all.";
    let safe = "1 if the king's side has no defender of the square, or has only the king against two attackers or \
        more.";
    let flights = "The king's flights that are outside the pattern of that role on that square, up to 2. For this, \
        a Yattah's lines go on through the king.";
    vec![
        Block::new(
            "shelter",
            features::SHELTER,
            &[KING, Axis::new("flights", 5, "The king's flights, up to 4."), Axis::new("weak", 5, weak)],
            "For each king on the board.",
        ),
        Block::new(
            "pressure",
            features::PRESSURE,
            &[KING, Axis::new("attacks", 11, attacks)],
            "For each king on the board.",
        ),
        Block::new(
            "checks",
            features::CHECKS,
            &[
                KING,
                Axis::new("role", 5, "The role that would check."),
                Axis::new("safe", 2, safe),
                Axis::new("flights", 3, flights),
            ],
            "For each king on the board, enemy role other than the king, and square, if the enemy has no man on \
             the square, a man of that role can reach it, and that role's pattern from there holds the king. A Ne \
             reaches an empty square just ahead, or an occupied one that it attacks. Any other man reaches what it \
             attacks. Patterns are taken on the board as it stands, with nothing moved.",
        ),
        Block::new(
            "shields",
            features::SHIELDS,
            &[KING, SIDE, ROLE],
            "For each enemy Yattah on a king's rank or file with exactly one man between them. `side` and `role` \
             are that man's.",
        ),
    ]
}

fn hunting() -> Vec<Block> {
    let flees = Axis::new("flees", 2, "1 if the bare king is to act.");
    let quarry = [
        flees,
        Axis::new("rank", 8, "His rank."),
        Axis::new("file", 4, "His file."),
        Axis::new("same", 2, "1 if a Sit-ke stands on a square of the same colour as his."),
        Axis::new("other", 2, "1 if one stands on the other colour."),
    ];
    let room = "The other squares that he can reach by any number of steps, each to a square that no hunter \
        attacks now, up to 39.";
    let room = Axis::new("squares", hunt::ROOM_VALUES.into(), room);
    let offset = "The hunter's, less the bare king's, plus 4, held between 0 and 8.";
    let [ranks, files] = ["rank", "file"].map(|name| Axis::new(name, hunt::OFFSET_VALUES.into(), offset));
    let square = Axis::new("place", 64, "Its square, as a hunt numbers it.");
    vec![
        Block::new("quarry", hunt::QUARRY, &quarry, "In a hunt, for the bare king."),
        Block::new("room", hunt::ROOM, &[flees, room], "In a hunt, for the bare king."),
        Block::new("hunters", hunt::HUNTERS, &[flees, ROLE, square], "In a hunt, for each hunter."),
        Block::new("offsets", hunt::OFFSETS, &[flees, ROLE, ranks, files], "In a hunt, for each hunter."),
    ]
}

fn stage() -> Vec<Block> {
    let clock = "floor(min(left, 96) / 8). `left` is the option quiet_plies less the quiet plies so far. While \
        counting, it is the limit less the count if that is smaller. It is never below 0.";
    let counting = "If the count against a lone king is running. Fields 4 and 5 of the FEN are then its limit and \
        its count. Otherwise they are - and the quiet plies.";
    vec![
        Block::new("clock", features::CLOCK, &[Axis::new("eights", 13, clock)], "Always."),
        Block::new("counting", features::COUNTING, &[], counting),
        Block::new(
            "arranging_as_black",
            features::ARRANGING_AS_BLACK,
            &[],
            "If arranging, with Black to act.",
        ),
        Block::new(
            "open_setup",
            features::OPEN_SETUP,
            &[Axis::new("may_lift", 2, "1 if the player to act has any lifts left.")],
            "While Gollon's set-up is open. The FEN then has a seventh field, with Red's and Black's lifts left.",
        ),
    ]
}

fn play_kinds() -> Vec<Block> {
    let safety = "0 if no enemy attacks the new square. 2 if a cheaper one does, or if any does and the square is \
        unguarded. Or else 1. It is guarded if the mover's side has two defenders of it, counting the man that \
        moves, or one when a Ne steps straight forward.";
    let flees = "1 if a cheaper enemy attacks the old square, or if any does and it has no defender.";
    let threat = "2 if the role's pattern from the new square holds the enemy king. Or else 1 if it holds an enemy \
        man that has no defender, or than which the mover is cheaper. Or else 0.";
    let direction = "Where the Ne goes before it promotes: 0 nowhere, 1 ahead and to the left, 2 straight ahead, 3 \
        ahead and to the right. In e5d6f under promotion_placement=diagonal it goes nowhere, and the piece is put \
        on d6.";
    vec![
        Block::new(
            "step",
            0_u16,
            &[
                ROLE,
                Axis::new("victim", 6, "0 without a capture, or else 1 + the captured man's role."),
                Axis::new("safety", 3, safety),
                Axis::new("flees", 2, flees),
                Axis::new("threat", 3, threat),
            ],
            "A move or capture without a promotion. `from` is in leaves, and `to` in arrives. Attacks and patterns \
             are taken on the board before the move, with the man still on its old square.",
        ),
        Block::new(
            "promotion",
            codes::STEP_KINDS,
            &[
                Axis::new("direction", 4, direction),
                Axis::new("attacked", 2, "1 if, before the move, an enemy attacks the new piece's square."),
            ],
            "A promotion. `from` is the Ne in leaves, and `to` is in promoted.",
        ),
        Block::new(
            "lift",
            codes::LIFT_KIND,
            &[],
            "A lift in Gollon's set-up. `from` is in leaves, and `to` is the same square in lifted.",
        ),
    ]
}
