//! The description of a game's indices, against its layout.

use std::collections::HashSet;
use std::hash::Hash;

use kwet_game::{Block, Game, Phase};

pub(crate) fn all_distinct<T: Eq + Hash>(items: &[T]) -> bool {
    items.iter().collect::<HashSet<_>>().len() == items.len()
}

/// Checks that every index of the layout is in exactly one block of the legend.
pub(crate) fn check_legend<G: Game>() {
    let (layout, legend) = (G::layout(), G::legend());
    assert!(!legend.orientation.is_empty(), "the legend does not say how squares are numbered");
    check_tiling(&legend.features, layout.features());
    for (phase, head) in [(Phase::Play, &legend.play), (Phase::Setup, &legend.setup)] {
        check_tiling(&head.rows, layout.rows(phase));
        check_tiling(&head.kinds, layout.kinds(phase));
    }
    for block in &legend.features {
        let has_squares = block.axes.last().is_some_and(|axis| (axis.name, axis.size) == ("square", 64));
        let is_in_planes = block.offset < usize::from(layout.planes) * 64;
        assert_eq!(has_squares, is_in_planes, "{}: planes, and only they, end in a square", block.name);
    }
}

fn check_tiling(blocks: &[Block], size: usize) {
    let mut next = 0;
    for block in blocks {
        assert_eq!(block.offset, next, "{} does not start where the block before it ends", block.name);
        let axes: Vec<_> = block.axes.iter().map(|axis| axis.name).collect();
        assert!(all_distinct(&axes), "two axes of {} share a name", block.name);
        next += block.size();
    }
    let names: Vec<_> = blocks.iter().map(|block| block.name).collect();
    assert_eq!(next, size, "{names:?} do not fill their index space");
    assert!(all_distinct(&names), "two of {names:?} share a name");
}
