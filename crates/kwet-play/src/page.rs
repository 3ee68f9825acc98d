//! The embedded page.

use http::Response;

use crate::reply;

macro_rules! script {
    ($name:literal) => {
        ($name, "text/javascript", include_str!(concat!("../page/", $name)))
    };
}

/// Each file's name, media type and text.
const FILES: &[(&str, &str, &str)] = &[
    ("style.css", "text/css", include_str!("../page/style.css")),
    script!("analysis.js"),
    script!("api.js"),
    script!("board.js"),
    script!("dom.js"),
    script!("draft.js"),
    script!("form.js"),
    script!("game.js"),
    script!("graph.js"),
    script!("lines.js"),
    script!("main.js"),
    script!("move-list.js"),
    script!("moving.js"),
    script!("open.js"),
    script!("panel.js"),
    script!("play.js"),
    script!("rules.js"),
    script!("shelf.js"),
    script!("transport.js"),
    script!("tree.js"),
    script!("words.js"),
];

/// The name and the text of every file of the page, for a copy on a plain web server.
pub fn page_files() -> impl Iterator<Item = (&'static str, String)> {
    let names = ["index.html", "icon.svg"].into_iter().chain(FILES.iter().map(|file| file.0));
    names.filter_map(|name| Some((name, file(name)?.into_body())))
}

/// The file at a path without its leading slash.
pub(crate) fn file(name: &str) -> Option<Response<String>> {
    let (media_type, text) = match name {
        "" | "index.html" => {
            let page = include_str!("../page/index.html");
            ("text/html", page.replace("<!-- symbols -->", &kwet_draw::symbols()))
        }
        "icon.svg" => {
            let open = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">"#;
            (
                "image/svg+xml",
                format!(r##"{open}{}<use href="#kwet-sittuyin-S"/></svg>"##, kwet_draw::symbols()),
            )
        }
        _ => FILES
            .iter()
            .find(|file| file.0 == name)
            .map(|&(_, media_type, text)| (media_type, text.into()))?,
    };
    Some(reply::text(media_type, text))
}
