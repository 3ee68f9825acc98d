//! One measure of every variant, against the search budget.

use kwet_draw::Chart;
use kwet_draw::chart::{Anchor, Axis, GREY, PALETTE, Shape, Ticks};

use super::figures::Figures;

/// The letters of a name that fit in the legend.
const LONGEST_NAME: usize = 44;

impl Figures<'_> {
    /// For one of [`Budget::tested`](super::budget::Budget::tested). The budgets are evenly spaced.
    pub(super) fn ladder_chart(&self, measure: usize) -> (String, Chart) {
        let (ladder, count) = (Vec::from_iter(self.ladder().into_iter().rev()), self.variants.len());
        let rungs = |variant: usize| {
            // Side by side, so that the intervals do not hide each other.
            let shift = 0.3 * ((variant as f64 + 0.5) / count as f64 - 0.5);
            let rung = |(place, budget): (usize, &&super::budget::Budget<'_>)| {
                Some((place as f64 + shift, budget.tested[measure].of(variant, self.level)?))
            };
            Vec::from_iter(ladder.iter().enumerate().filter_map(rung))
        };
        let main = &ladder[0].tested[measure];
        let (ticks, margin) = if main.decimals == 3 { (Ticks::Percent, 0.03) } else { (Ticks::Whole, 5.0) };
        let ends = self
            .variants()
            .flat_map(rungs)
            .flat_map(|(_, interval)| [interval.low, interval.high, interval.value]);
        let mut y = Axis::holding("", ends, margin, ticks);
        y.range.start -= 0.1 * (y.range.end - y.range.start);
        let (floor, x) =
            (y.range.start, Axis::new("Nodes a move", -0.4..ladder.len() as f64 - 0.6, Ticks::None));
        let mut chart = Chart::new("", (440, 260 + 20 * count as u32), x, y);
        for (place, budget) in ladder.iter().enumerate() {
            chart.add(
                Shape::Label((place as f64 - 0.12, floor), Anchor::Left, budget.nodes.to_string()),
                GREY,
            );
        }
        for (variant, &colour) in self.variants().zip(PALETTE.iter().cycle()) {
            let (rungs, mut name) = (rungs(variant), self.name(variant));
            if let Some((cut, _)) = name.char_indices().nth(LONGEST_NAME) {
                name.replace_range(cut.., "…");
            }
            let points = Vec::from_iter(rungs.iter().map(|(x, interval)| (*x, interval.value)));
            chart.add(Shape::Dashes(points.clone()), colour);
            rungs.iter().for_each(|(x, interval)| {
                chart.add(Shape::Line(vec![(*x, interval.low), (*x, interval.high)]), colour)
            });
            chart.add_named(&name, Shape::Dots(points, 4), colour);
        }
        (main.label.clone(), chart)
    }
}
