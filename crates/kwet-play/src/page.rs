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
    script!("api.js"),
    script!("board.js"),
    script!("dom.js"),
    script!("draft.js"),
    script!("form.js"),
    script!("main.js"),
    script!("panel.js"),
    script!("words.js"),
];

/// The file at a path without its leading slash.
pub(crate) fn file(name: &str) -> Option<Response<String>> {
    let (media_type, text) = match name {
        "" => {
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
