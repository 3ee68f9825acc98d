//! The indices of `features`, in words. `scripts/examples/kyarkwet.js` follows them, and is tested against kwet.

use kwet_game::{Axis, Block, Legend};

use crate::{features, patterns};

const ORIENTATION: &str = "A square is 8 * rank + file, both from 0, from the side of Green (W in a FEN). The square \
    numbered n in the notation has rank = floor((n - 1) / 4) and file = 7 - 2 * ((n - 1) mod 4) - rank mod 2, so \
    1 is square 7 and 32 is square 56. When Black is to act, the board is turned by 180 degrees: square s becomes \
    63 - s. So the men of side 0 always move up the ranks, and are crowned on rank 7.";

const TERMS: &[(&str, &str)] = &[
    (
        "exposed",
        "A piece that some enemy piece could take with the first jump of a chain, whether or not the duty to take \
         the most would allow that chain. A man jumps over a neighbour: forward only, unless \
         backward_capture=on. A king jumps along any diagonal: from any distance, unless flying_kings=off. The square just behind the victim must be empty.",
    ),
    (
        "safe step",
        "A step of a man from one square to an empty one, judged with every piece where it now stands, even that \
         man. An enemy piece reaches a square along a diagonal if it could jump a piece there, room to land aside. \
         The step is unsafe if one reaches its end along any diagonal, and the square beyond is empty or is the \
         step's start.",
    ),
    (
        "action",
        "A step, a slide, a whole chain of jumps, or a huff. Routes with the same start, end and captured pieces \
         are one action.",
    ),
    (
        "mid-turn",
        "After a huff the same player moves. The huffed piece is then gone, nothing is marked, and the quiet count \
         is 0.",
    ),
    (
        "twin",
        "Another legal move with the same start and end. Twins are ordered by the sum, over the pieces that each \
         captures, of 2 to the power 6 * floor((rank - 1) / 2) + file - 1, with squares as the mover sees them.",
    ),
];

const SIDE: Axis = Axis::new("side", 2, "0 for the player to act, and 1 for the opponent.");
const KING: Axis = Axis::new("king", 2, "0 for a man, and 1 for a king.");
const SQUARE: Axis = Axis::new("square", 64, "As the player to act sees it.");

pub(crate) fn legend() -> Legend {
    let mut legend = Legend::default();
    (legend.orientation, legend.terms, legend.features) = (ORIENTATION, TERMS.to_vec(), feature_blocks());
    legend.features.extend(pattern_blocks());
    let arrives = "The end of a step or slide. A man that is crowned there counts as a man.";
    legend.play.rows = vec![
        Block::new(
            "leaves",
            features::LEAVES * 64,
            &[KING, SQUARE],
            "A piece, and the square that it leaves.",
        ),
        Block::new("arrives", features::ARRIVES * 64, &[KING, SQUARE], arrives),
        Block::new("ends_chain", features::ENDS_CHAIN * 64, &[SQUARE], "The end of a chain of jumps."),
        Block::new("huffed", features::IS_HUFFED * 64, &[SQUARE], "The square of a huffed piece."),
    ];
    legend.play.kinds = kinds();
    legend
}

fn feature_blocks() -> Vec<Block> {
    let number = Axis::new("number", features::COUNT_VALUES.into(), "How many there are, even if none.");
    let steps = "The distinct empty squares that the side's men, and not its kings, could step to, up to 8.";
    let steps = Axis::new("steps", features::STEP_VALUES.into(), steps);
    let fours = Axis::new("fours", features::CLOCK_VALUES.into(), "floor(quiet count / 4), up to 12.");
    let marked = "For each enemy piece that is marked for huffing, as in a FEN's X field.";
    let opposition = "If the pieces of both sides on ranks 0, 2, 4 and 6, as the player to act sees them, are odd \
        in number.";
    vec![
        Block::new("pieces", 0_u16, &[SIDE, KING, SQUARE], "For each piece."),
        Block::new("capturable", features::GROUPS * 64, &[SQUARE], "For each exposed piece of side 1."),
        Block::new("threatened", (features::GROUPS + 1) * 64, &[SQUARE], "For each exposed piece of side 0."),
        Block::new("marked", (features::GROUPS + 2) * 64, &[SQUARE], marked),
        Block::new("counts", features::COUNTS, &[SIDE, KING, number], "For each side's men, and its kings."),
        Block::new("steps", features::OWN_STEPS, &[SIDE, steps], "For each side."),
        Block::new("clock", features::CLOCK, &[fours], "If the quiet count, a FEN's H field, is above 0."),
        Block::new(
            "must_capture",
            features::MUST_CAPTURE,
            &[],
            "If side 1 has an exposed piece, unless may_capture applies.",
        ),
        Block::new(
            "may_capture",
            features::MAY_CAPTURE,
            &[],
            "If side 1 has an exposed piece, with huffing=on or capture=optional.",
        ),
        Block::new("opposition", features::OPPOSITION, &[], opposition),
        Block::new("huffed", features::HUFFED, &[], "In mid-turn."),
    ]
}

fn pattern_blocks() -> [Block; 4] {
    let sides = |size: u16, meaning| ["side_0", "side_1"].map(|name| Axis::new(name, size.into(), meaning));
    let steps = sides(features::STEP_VALUES, "The safe steps of that side's men, up to 8.");
    let runs = "The fewest safe steps in a row that take a man of that side to its far rank, if 4 or fewer; or else 0.";
    let [own_kings, enemy_kings] = sides(patterns::KING_VALUES, "That side's kings, up to 3.");
    let lead = "The men of side 0, less those of side 1, plus 4, held between 0 and 8. Kings are not men.";
    let stage = "The men of the side that has fewer: itself up to 2; 3 for 3 to 5; and 4 for more.";
    let balance = [
        Axis::new("lead", patterns::LEAD_VALUES.into(), lead),
        own_kings,
        enemy_kings,
        Axis::new("stage", patterns::STAGE_VALUES.into(), stage),
    ];
    let pattern = "The sum, over the men in the region, of (side + 1) times 3 to the power 3 * floor(r / 2) + f, \
        where r and f count ranks and files from the region's first, from 0.";
    let region = [
        Axis::new("row", 3, "The region has the four ranks from 2 * row."),
        Axis::new("column", 3, "The region has the three files from 0, 2 or 5."),
        Axis::new("pattern", patterns::TRIPLES.pow(2).into(), pattern),
    ];
    [
        Block::new("safe_steps", patterns::SAFE_STEPS, &steps, "Always."),
        Block::new("runs", patterns::RUNS, &sides(patterns::RUN_VALUES, runs), "Always."),
        Block::new("balance", patterns::BALANCE, &balance, "Always."),
        Block::new("regions", patterns::REGIONS, &region, "For each of the nine regions that has a man."),
    ]
}

fn kinds() -> Vec<Block> {
    let haul = "Without a capture: 1 if side 1 has an exposed piece, which some rules allow, or else 0. With one: \
        2 * min(pieces taken, 3), plus 1 if any is a king.";
    let danger =
        "After the move: 2 if the piece that moved is exposed; or else 1 if any of side 0 is; or else 0.";
    let twins = usize::from(features::KINDS - features::TWIN_KINDS);
    vec![
        Block::new(
            "move",
            0_u16,
            &[
                Axis::new("haul", 8, haul),
                Axis::new(
                    "mover",
                    3,
                    "0 for a man, 1 for a man that is crowned by this move, and 2 for a king.",
                ),
                Axis::new("danger", 3, danger),
                Axis::new("threat", 2, "1 if side 1 has an exposed piece after the move."),
            ],
            "A move. `from` is in leaves. `to` is in ends_chain if it captures, and otherwise in arrives.",
        ),
        Block::new(
            "huff",
            features::HUFF_KINDS,
            &[KING],
            "A huff of a man or king. `from` and `to` are in huffed.",
        ),
        Block::new(
            "twin",
            features::TWIN_KINDS,
            &[Axis::new(
                "earlier",
                twins,
                "The number of all its earlier twins less 1, up to the last value.",
            )],
            "In place of the kind in move, for a chain that takes two pieces or more when an earlier twin has the \
             same kind in move. `from` and `to` stay as they are.",
        ),
    ]
}
