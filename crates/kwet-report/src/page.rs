//! A report: the summary and warnings first, then whatever was added, then how it was made.

use std::fmt::Write;

use crate::text::escaped;
use crate::{Matrix, Plot, Table};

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

/// One HTML page that needs no other file, no script and no network.
#[derive(Clone, Debug)]
pub struct Page {
    title: String,
    provenance: Provenance,
    summary: Vec<String>,
    body: String,
    has_figures: bool,
}

impl Page {
    /// An empty page.
    pub fn new(title: impl Into<String>, provenance: Provenance) -> Page {
        Page { title: title.into(), provenance, summary: Vec::new(), body: String::new(), has_figures: false }
    }

    /// Adds a finding, in plain words, to the summary at the top.
    pub fn summary(&mut self, finding: impl Into<String>) -> &mut Page {
        self.summary.push(finding.into());
        self
    }

    /// Begins a section.
    pub fn heading(&mut self, text: &str) -> &mut Page {
        self.add(&element("h2", text))
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, text: &str) -> &mut Page {
        self.add(&element("p", text))
    }

    /// Adds a table, which scrolls sideways on a narrow screen.
    pub fn table(&mut self, table: &Table) -> &mut Page {
        self.add(&table.to_html())
    }

    /// Adds a table that stays folded under `label` until the reader opens it.
    pub fn folded_table(&mut self, label: &str, table: &Table) -> &mut Page {
        self.add(&format!("<details>{}{}</details>\n", element("summary", label), table.to_html()))
    }

    /// Adds a plot.
    pub fn plot(&mut self, plot: &Plot) -> &mut Page {
        self.add(&plot.to_html())
    }

    /// Adds a matrix.
    pub fn matrix(&mut self, matrix: &Matrix) -> &mut Page {
        self.add(&matrix.to_html())
    }

    /// Adds pictures side by side, each an `<svg>` element with a `viewBox`, and its caption. The SVG goes
    /// in as it is, so whatever drew it must have escaped its text. A caption may have several lines.
    ///
    /// The page then holds [`kwet_draw::symbols`], so a [`kwet_draw::Diagram`] needs nothing more.
    pub fn figures(&mut self, figures: impl IntoIterator<Item = (String, String)>) -> &mut Page {
        self.has_figures = true;
        let figures = figures.into_iter().map(|(svg, caption)| {
            let caption = Vec::from_iter(caption.lines().map(escaped)).join("<br>");
            format!("<figure>{svg}<figcaption>{caption}</figcaption></figure>\n")
        });
        self.add(&format!("<div class=\"figures\">\n{}</div>\n", String::from_iter(figures)))
    }

    fn add(&mut self, html: &str) -> &mut Page {
        self.body += html;
        self
    }

    /// The whole page. It has no date, so that a seed gives the same file.
    pub fn to_html(&self) -> String {
        let Provenance { command, seed, rules, warnings } = &self.provenance;
        let mut html = format!(
            "<!DOCTYPE html>\n<html lang=\"en-GB\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" \
             content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:\">\n\
             {}<style>\n{STYLE}</style>\n</head>\n<body>\n{}",
            element("title", &self.title),
            element("h1", &self.title),
        );
        for (class, heading, items) in
            [("summary", "Summary", &self.summary), ("warnings", "Warnings", warnings)]
        {
            if !items.is_empty() {
                let items = String::from_iter(items.iter().map(|item| element("li", item)));
                let _ = writeln!(
                    html,
                    "<section class=\"{class}\"><h2>{heading}</h2><ul>\n{items}</ul></section>"
                );
            }
        }
        html.extend(self.has_figures.then(kwet_draw::symbols));
        html += &self.body;
        html += "<h2>How this was made</h2>\n<dl>\n";
        let facts = [("Command", command.clone()), ("Seed", seed.to_string())].into_iter();
        let facts = facts.chain(rules.iter().map(|rules| ("Rules", rules.clone())));
        for (name, value) in facts.chain([("Version", format!("kwet {}", env!("CARGO_PKG_VERSION")))]) {
            html += &(element("dt", name) + &element("dd", &value));
        }
        html + "</dl>\n</body>\n</html>\n"
    }
}

fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>\n", escaped(text))
}
