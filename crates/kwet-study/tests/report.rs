//! Pages, tables and folders, through the public API.

use std::fs;

use kwet_draw::Diagram;
use kwet_stats::Interval;
use kwet_study::report::{Cell, Matrix, Page, Plot, Provenance, Table};
use kwet_study::{FolderError, StudyFolder};
use serde_json::json;

const NAME: &str = "<b>=1+1";
const SCORE: Interval = Interval { value: 0.55, low: 0.51, high: 0.59 };

fn page_of(plot: &Plot) -> String {
    Page::new("").plot(plot).to_html(&[], &Provenance::new("", 1))
}

#[test]
fn a_name_stays_text_everywhere_on_a_page() {
    let mut provenance = Provenance::new(NAME, 1);
    (provenance.rules, provenance.warnings) = (vec![NAME.into()], vec![NAME.into()]);
    let mut page = Page::new(NAME);
    page.heading(NAME).paragraph(NAME).figures([(Diagram::new("maya", Vec::new()).unwrap(), NAME.into())]);
    page.table(Table::new([NAME]).row([NAME.into()]));
    page.folded_table(NAME, Table::new([NAME]).row([Cell::figures(NAME)]));
    page.plot(Plot::new(NAME, 2).row(NAME, SCORE));
    page.matrix(Matrix::new(NAME, [NAME]).row(NAME, [Some(SCORE)]));
    let html = page.to_html(&[NAME.into()], &provenance);
    assert!(!html.contains("<b>"));
    assert_eq!(html.matches("&lt;b&gt;=1+1").count(), 19);
    assert!(
        !html.contains("<script") && !html.contains("src=") && !html.contains("href=\"http"),
        "the page stands alone"
    );
}

#[test]
fn a_spreadsheet_finds_no_formula_in_a_name_and_still_reads_a_negative_number() {
    let mut table = Table::new(["=name", "figure"]);
    for name in [NAME, "=1+1", " +1", "-1", "@A1", "\t=1", "a,\"b\"\n=1"] {
        table.row([name.into(), Cell::figure(-0.125, 1)]);
    }
    table.row(["none".into(), Cell::figure(f64::NAN, 1)]);
    let expected = r#""'=name","figure"
"<b>=1+1",-0.125
"'=1+1",-0.125
"' +1",-0.125
"'-1",-0.125
"'@A1",-0.125
"' =1",-0.125
"a,""b"" =1",-0.125
"none",""
"#;
    assert_eq!(table.to_csv(), expected.replace('\n', "\r\n"));
}

#[test]
fn a_terminal_gets_straight_columns_and_no_control_characters() {
    let mut table = Table::new(["Name", "Games"]);
    table.row(["a\x1b[2Jb".into(), 7.into()]).row(["c".into(), 1200.into()]);
    assert_eq!(table.to_string(), "Name    Games\na [2Jb      7\nc        1200\n");
}

#[test]
fn a_plot_puts_each_figure_at_its_place_on_round_ticks() {
    let mut plot = Plot::new("", 2).with_reference(0.5);
    plot.row("", Interval { value: 0.5, low: 0.4, high: 0.6 });
    let html = page_of(&plot);
    // The bar is the one line that is two pixels wide.
    let after = |text: &str| html.split_once(text).unwrap().1;
    let number = |text: &str| text.split(['"', ',']).next().unwrap().parse::<f64>().unwrap();
    let (left, right) = after(r#"stroke-width="2" points=""#).split_once(' ').unwrap();
    let (left, dot, right) = (number(left), number(after("<circle cx=\"")), number(right));
    assert!(right - left > 300.0 && ((left + right) / 2.0 - dot).abs() <= 1.0, "{html}");
    assert!(html.contains("\n0.5\n</text>") && html.contains("0.50 [0.40, 0.60]"), "{html}");
}

#[test]
fn a_plot_draws_unbounded_missing_and_coinciding_figures() {
    let mut plot = Plot::new("", 1);
    plot.row("", Interval { value: 3.0, low: f64::NEG_INFINITY, high: f64::INFINITY });
    plot.row_with_marks("", Interval { value: f64::NAN, low: f64::NAN, high: f64::NAN }, &[f64::NAN]);
    let html = page_of(&plot);
    assert!(
        html.matches("<circle").count() == 1
            && html.matches(r#"stroke-width="2""#).count() == 1
            && !html.contains("NaN")
    );
}

#[test]
fn finished_work_comes_back_exactly_and_failed_work_is_not_kept() {
    let (scratch, settings) = (tempfile::tempdir().unwrap(), json!({ "minutes": 0.1 + 0.2 }));
    let folder = StudyFolder::open(scratch.path(), &settings, |saved| saved).unwrap();
    assert!(!folder.is_resumed());
    folder.record("../a 1", &(0.1 + 0.2)).unwrap();
    assert!(
        folder.recall_or::<f64, _>("../a/1", || Err(FolderError::Foreign("".into(), "".into()))).is_err()
    );
    drop(folder);

    let folder = StudyFolder::open(scratch.path(), &settings, |saved| saved).unwrap();
    assert!(folder.is_resumed());
    assert_eq!(folder.recall_or::<f64, FolderError>("../a 1", || unreachable!()).unwrap(), 0.1 + 0.2);
    assert_eq!(folder.recall::<f64>("../a/1").unwrap(), None);
}

#[test]
fn a_damaged_entry_is_set_aside_and_done_again() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = StudyFolder::open(scratch.path(), &json!({}), |saved| saved).unwrap();
    folder.record("a", &1_u32).unwrap();
    let entries = || Vec::from_iter(fs::read_dir(scratch.path().join("journal")).unwrap().flatten());
    let entry = entries()[0].path();
    fs::write(&entry, &fs::read(&entry).unwrap()[..25]).unwrap();
    assert_eq!(folder.recall_or::<u32, FolderError>("a", || Ok(2)).unwrap(), 2);
    assert!(folder.take_warnings()[0].contains("set aside"));
    assert_eq!(entries().len(), 2);
}

#[test]
fn a_folder_is_refused_when_foreign_in_use_or_begun_otherwise() {
    let scratch = tempfile::tempdir().unwrap();
    let (path, settings) = (scratch.path().join("study"), json!({ "seed": 1, "player": { "nodes": 8 } }));
    let refusal = |path, settings| StudyFolder::open(path, settings, |saved| saved).unwrap_err().to_string();
    let folder = StudyFolder::open(&path, &settings, |saved| saved).unwrap();
    assert!(refusal(&path, &settings).contains("in use"));
    drop(folder);

    let other = json!({ "seed": 1, "player": { "nodes": 9 }, "book": "b" });
    assert!(
        refusal(&path, &other).contains(r#"(book was null and is now "b"; player.nodes was 8 and is now 9)"#)
    );
    assert_ne!(
        StudyFolder::default_path("a", &settings, |saved| saved),
        StudyFolder::default_path("a", &other, |saved| saved)
    );

    assert!(refusal(scratch.path(), &settings).contains("not a kwet study"));
    assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 1, "nothing was written there");
}
