//! The evaluation of each game as SVG: one panel a game, one below another.

use kwet_engine::{Fault, Score};

use super::report::{Report, evaluation};
use crate::output::escaped;

const WIDTH: u64 = 760;
const PANEL_HEIGHT: u64 = 270;

// The plot, within a panel.
const LEFT: f32 = 56.0;
const RIGHT: f32 = 740.0;
const TOP: f32 = 60.0;
const BOTTOM: f32 = 220.0;

/// Size tells them apart as well as colour does.
const MARKS: [(Fault, &str, f32); 3] =
    [(Fault::Inaccuracy, "#56b4e9", 3.0), (Fault::Mistake, "#e69f00", 4.5), (Fault::Blunder, "#c22e00", 6.0)];

pub const FOOTER: &str = "</svg>\n";

/// It has one length for any number of games, so that it can be rewritten once that is known.
pub fn header(games: u64) -> String {
    let height = games * PANEL_HEIGHT;
    let size = format!(r#"width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}""#);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" {size:<90} font-family=\"sans-serif\" font-size=\"12\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
    )
}

fn text(x: f32, y: f32, attributes: &str, text: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{}</text>\n", escaped(text))
}

fn mark(x: f32, y: f32, fault: Fault, title: &str) -> String {
    let (_, colour, radius) = MARKS.into_iter().find(|mark| mark.0 == fault).expect("every fault has a mark");
    let title = escaped(title);
    format!(
        "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\" fill=\"{colour}\" stroke=\"#fff\"><title>{title}</title></circle>\n"
    )
}

pub fn panel(report: &Report, index: u64) -> String {
    let plies = report.review.verdicts.len();
    let x = |ply: usize| LEFT + (RIGHT - LEFT) * ply as f32 / plies.max(1) as f32;
    let y = |lead: f32| TOP + (BOTTOM - TOP) * (1.0 - lead) / 2.0;
    let grey = |anchor: &str| format!("fill=\"#555\" text-anchor=\"{anchor}\"");

    let mut svg = format!("<g transform=\"translate(0 {})\">\n", index * PANEL_HEIGHT);
    svg += &text(LEFT, 24.0, "font-size=\"15\" font-weight=\"bold\"", &report.title());
    let side = report.record.rules.book().sides[0];
    svg += &text(LEFT, 44.0, &grey("start"), &format!("{side}'s expected score"));
    for (place, (fault, ..)) in MARKS.into_iter().enumerate() {
        let (left, name) = (RIGHT - 250.0 + 95.0 * place as f32, fault.to_string());
        svg += &(mark(left, 40.0, fault, &name) + &text(left + 10.0, 44.0, &grey("start"), &name));
    }
    for percent in [0, 25, 50, 75, 100] {
        let (level, colour) = (y(percent as f32 / 50.0 - 1.0), if percent == 50 { "#888" } else { "#ddd" });
        svg += &format!("<path d=\"M{LEFT} {level}H{RIGHT}\" stroke=\"{colour}\"/>\n");
        svg += &text(LEFT - 10.0, level + 4.0, &grey("end"), &format!("{percent}%"));
    }
    let steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    for ply in (0..=plies).step_by(steps.into_iter().find(|step| plies / step <= 12).unwrap_or(1)) {
        svg += &text(x(ply), BOTTOM + 20.0, &grey("middle"), &ply.to_string());
    }
    svg += &text((LEFT + RIGHT) / 2.0, BOTTOM + 38.0, &grey("middle"), "ply");

    let point = |(ply, score): (usize, Score)| format!("{:.1},{:.1}", x(ply), y(score.value.lead));
    let points = report.scores().enumerate().map(point).collect::<Vec<_>>().join(" ");
    let (end, middle) = (x(plies), y(0.0));
    svg += &format!(
        "<polygon points=\"{LEFT},{middle} {points} {end:.1},{middle}\" fill=\"#234\" opacity=\"0.12\"/>\n"
    );
    svg += &format!("<polyline points=\"{points}\" fill=\"none\" stroke=\"#234\" stroke-width=\"1.5\"/>\n");
    for ((verdict, spelled), ply) in report.review.verdicts.iter().zip(&report.spelled).zip(1..) {
        if let Some(fault) = verdict.fault {
            let title =
                format!("Ply {ply}, {}: {}, {}", spelled.played, evaluation(verdict.score), spelled.remark);
            svg += &mark(x(ply), y(verdict.score.value.lead), fault, &title);
        }
    }
    svg + "</g>\n"
}
