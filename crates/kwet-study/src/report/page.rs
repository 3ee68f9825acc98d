//! A report: the summary and warnings first, then whatever was added, then how it was made.

use kwet_core::AnyGame;
use kwet_draw::{Chart, Diagram, plain};
use maud::{DOCTYPE, Markup, PreEscaped, Render, html};

use super::{Matrix, Plot, Table, glossary};

const STYLE: &str = include_str!("style.css");

/// What a reader needs to repeat a study, or to distrust it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Provenance {
    /// The command line.
    pub command: String,
    /// The seed of every random choice.
    pub seed: u64,
    /// Each set of rules, with every option spelled out.
    pub rules: Vec<String>,
    /// Shown beneath the summary.
    pub warnings: Vec<String>,
}

impl Provenance {
    /// With no rules or warnings yet.
    pub fn new(command: impl Into<String>, seed: u64) -> Provenance {
        Provenance { command: command.into(), seed, rules: Vec::new(), warnings: Vec::new() }
    }
}

fn lines(text: &str) -> Markup {
    html! { @for (index, line) in text.lines().enumerate() { @if index > 0 { br; } (plain(line)) } }
}

/// One HTML page that needs no other file and no network. Only an opening tree needs a script.
#[derive(Clone, Debug)]
pub struct Page {
    title: String,
    body: String,
    has_figures: bool,
    has_script: bool,
    /// Until it has been shown, above the first board.
    key: Option<String>,
}

impl Page {
    /// An empty page.
    pub fn new(title: impl Into<String>) -> Page {
        Page { title: title.into(), body: String::new(), has_figures: false, has_script: false, key: None }
    }

    /// With a key to the pieces of `game`, if it gets any board.
    #[must_use]
    pub fn with_key(self, game: &AnyGame) -> Page {
        let name = game.rules().book().game;
        let key = html! {
            ul.key {
                @for kind in game.piece_kinds() {
                    li {
                        svg viewBox="0 0 100 100" aria-hidden="true" { use href={ "#kwet-" (name) "-" (kind.letter) } {} }
                        span { strong { (kind.name) } " (" (kind.letter) ")" @if !kind.moves.is_empty() { ". " (kind.moves) } }
                    }
                }
            }
            p { (game.rules().book().sides[0]) " moves first, and sits at the bottom of each board." }
        };
        Page { key: Some(key.into_string()), ..self }
    }

    fn before_a_board(&mut self) {
        self.has_figures = true;
        self.body.extend(self.key.take());
    }

    /// Begins a section.
    pub fn heading(&mut self, text: &str) -> &mut Page {
        self.add(html! { h2 { (plain(text)) } })
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, text: &str) -> &mut Page {
        self.add(html! { p { (plain(text)) } })
    }

    /// Adds lines that keep their indents, such as commands.
    pub fn lines(&mut self, lines: &[String]) -> &mut Page {
        self.add(html! { pre { @for line in lines { (plain(line)) "\n" } } })
    }

    /// Adds a table, which scrolls sideways on a narrow screen.
    pub fn table(&mut self, table: &Table) -> &mut Page {
        self.add(table)
    }

    /// Adds a table that stays folded under `label` until the reader opens it.
    pub fn folded_table(&mut self, label: &str, table: &Table) -> &mut Page {
        self.add(html! { details { summary { (plain(label)) } (table) } })
    }

    /// Adds a plot.
    pub fn plot(&mut self, plot: &Plot) -> &mut Page {
        self.add(plot)
    }

    /// Adds a matrix.
    pub fn matrix(&mut self, matrix: &Matrix) -> &mut Page {
        self.add(matrix)
    }

    /// Adds boards side by side, each with its caption. A caption may have several lines.
    pub fn figures(&mut self, figures: impl IntoIterator<Item = (Diagram, String)>) -> &mut Page {
        let figures = Vec::from_iter(figures);
        if figures.is_empty() {
            return self;
        }
        self.before_a_board();
        self.add(html! {
            div.figures {
                @for (diagram, caption) in figures {
                    figure {
                        (diagram)
                        figcaption { (lines(&caption)) }
                    }
                }
            }
        })
    }

    /// Adds charts side by side, each with its title.
    pub fn charts(&mut self, charts: impl IntoIterator<Item = (impl AsRef<str>, Chart)>) -> &mut Page {
        self.add(html! {
            div.charts {
                @for (title, chart) in charts {
                    figure.plot { figcaption { (plain(title.as_ref())) } (PreEscaped(chart.to_svg())) }
                }
            }
        })
    }

    /// Adds boards that the reader steps through, each with a caption that may have several lines. A page has room for
    /// one such game. Radio buttons choose the board, so it needs no script, and the arrow keys work.
    pub fn replay(&mut self, frames: &[(Diagram, String)]) -> &mut Page {
        self.before_a_board();
        let (id, last) = (|frame: usize| format!("frame-{frame}"), frames.len().saturating_sub(1));
        self.add(html! {
            div.replay {
                @for (frame, (diagram, caption)) in frames.iter().enumerate() {
                    input type="radio" name="frame" id=(id(frame)) checked[frame == 0];
                    figure {
                        (diagram)
                        nav {
                            @let steps = [("Start", 0), ("−10", frame.saturating_sub(10)), ("Back", frame.saturating_sub(1)),
                                ("Next", frame + 1), ("+10", frame + 10), ("End", last)];
                            @for (word, to) in steps { label for=(id(to.min(last))) { (word) } }
                        }
                        figcaption { (lines(caption)) }
                    }
                }
            }
        })
    }

    /// Adds a board on which the reader walks an opening tree, given in the form that `explorer.js` describes.
    pub(crate) fn explorer(&mut self, tree: &serde_json::Value) -> &mut Page {
        let game = tree["game"].as_str().unwrap_or_default();
        self.has_script = true;
        self.add(html! {
            div.explorer {
                figure {
                    @if kwet_draw::has_art(game) {
                        svg viewBox="-44 -4 848 852" role="img" aria-label="The position" {
                            use href={ "#kwet-" (game) } {} g.men {} use href={ "#kwet-" (game) "-coordinates-0" } {}
                        }
                    } @else { svg hidden { g.men {} } }
                    figcaption {}
                }
                div {
                    nav aria-label="The line so far" {}
                    h3 {}
                    div.scroll { table {
                        thead { tr { th { "Move" } @for name in ["Games", "Score", "Won, drawn, lost", "Engine"] { th.number { (name) } } } }
                        tbody {}
                    } }
                }
                // No text in the data can end the element.
                script type="application/json" { (PreEscaped(tree.to_string().replace('<', "\\u003c"))) }
            }
            script type="module" { (PreEscaped(include_str!("explorer.js"))) }
        });
        self.before_a_board();
        self
    }

    fn add(&mut self, part: impl Render) -> &mut Page {
        part.render_to(&mut self.body);
        self.body.push('\n');
        self
    }

    /// The whole page, with the findings of `summary` at the top. It has no date, so that a seed gives the same file.
    pub fn to_html(&self, summary: &[String], provenance: &Provenance) -> String {
        let Provenance { command, seed, rules, warnings } = provenance;
        let page = html! {
            (DOCTYPE)
            html lang="en-GB" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy"
                        content={
                            "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:"
                            @if self.has_script { "; script-src 'unsafe-inline'" }
                        };
                    title { (plain(&self.title)) }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    h1 { (plain(&self.title)) }
                    @for (class, heading, items) in [("summary", "Summary", summary), ("warnings", "Warnings", warnings)] {
                        @if !items.is_empty() {
                            section class=(class) { h2 { (heading) } ul { @for item in items { li { (plain(item)) } } } }
                        }
                    }
                    @if self.has_figures { (PreEscaped(kwet_draw::symbols())) }
                    (PreEscaped(&self.body))
                    h2 { "Words" }
                    dl.words { @for (word, meaning) in glossary::terms_in(&(summary.concat() + &self.body)) { dt { (word) } dd { (meaning) } } }
                    h2 { "How this was made" }
                    dl {
                        dt { "Command" } dd { (plain(command)) }
                        dt { "Seed" } dd { (seed) }
                        @for rules in rules { dt { "Rules" } dd { (plain(rules)) } }
                        dt { "Version" } dd { "kwet " (env!("CARGO_PKG_VERSION")) }
                    }
                }
            }
        };
        page.into_string() + "\n"
    }
}
