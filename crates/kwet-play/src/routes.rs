//! Who may ask, and what each path does.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::http::{Request, Response};
use crate::lobby::Lobby;
use crate::page;
use crate::refusal::{Refusal, Status, bad_request};
use crate::table::Table;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Nothing {}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Move {
    r#move: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Arrange {
    opening: Option<String>,
    seed: Option<u64>,
}

pub(crate) fn answer(lobby: &Lobby, request: &Request) -> Response {
    check_source(request).and_then(|()| route(lobby, request)).unwrap_or_else(Response::from)
}

/// Any site that the user visits can make the browser call this server, directly or by pointing a name of its
/// own at 127.0.0.1. The port is not compared with ours, so that a tunnel may change it.
fn check_source(request: &Request) -> Result<(), Refusal> {
    let host = request.header("Host")?.ok_or_else(|| bad_request("there is no Host header"))?;
    let name =
        host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |cut| cut.0);
    if name != "127.0.0.1" && !name.eq_ignore_ascii_case("localhost") {
        return Err(Status::Forbidden.because("the Host must be 127.0.0.1 or localhost"));
    }
    match request.header("Origin")? {
        Some(origin) if !origin.eq_ignore_ascii_case(&format!("http://{host}")) => {
            Err(Status::Forbidden.because("pages of another Origin may not call this server"))
        }
        _ => Ok(()),
    }
}

fn route(lobby: &Lobby, request: &Request) -> Result<Response, Refusal> {
    let missing = || Status::NotFound.because("there is no such route");
    let path = request.path.strip_prefix('/').ok_or_else(missing)?;
    let get = |answer: &dyn Fn() -> Result<Response, Refusal>| only(request, &["GET", "HEAD"], answer);
    let post = |answer: &dyn Fn() -> Result<Response, Refusal>| only(request, &["POST"], answer);
    match *path.split('/').collect::<Vec<_>>() {
        [name] => get(&|| page::file(name).ok_or_else(missing)),
        ["api", "rules"] => get(&|| Ok(Response::json(Status::Ok, &lobby.catalogue()))),
        ["api", "games"] => post(&|| Ok(Response::json(Status::Created, &lobby.open(&body(request)?)?))),
        ["api", "games", id] => get(&|| change(lobby, id, |_| Ok(()))),
        ["api", "games", id, "record"] => get(&|| {
            let (name, text) = lobby.at(id, |table| table.record())?;
            let disposition = format!("attachment; filename=\"{name}\"");
            Ok(Response::new(Status::Ok, "text/plain", text).with_header("Content-Disposition", &disposition))
        }),
        ["api", "games", id, "move"] => post(&|| {
            let Move { r#move } = body(request)?;
            change(lobby, id, |table| table.play(&r#move))
        }),
        ["api", "games", id, "arrange"] => post(&|| {
            let Arrange { opening, seed } = body(request)?;
            change(lobby, id, |table| table.arrange(opening.as_deref(), seed.unwrap_or_else(rand::random)))
        }),
        ["api", "games", id, verb @ ("reply" | "undo" | "hint" | "chances")] => post(&|| {
            let Nothing {} = body(request)?;
            match verb {
                "reply" => change(lobby, id, |table| table.reply()),
                "undo" => change(lobby, id, |table| table.undo()),
                "hint" => Ok(Response::json(Status::Ok, &lobby.at(id, |table| table.hint())?)),
                _ => Ok(Response::json(Status::Ok, &lobby.at(id, |table| table.chances())?)),
            }
        }),
        _ => Err(missing()),
    }
}

fn only(
    request: &Request,
    methods: &[&str],
    answer: &dyn Fn() -> Result<Response, Refusal>,
) -> Result<Response, Refusal> {
    if methods.contains(&request.method.as_str()) {
        return answer();
    }
    let refusal = Status::MethodNotAllowed.because(format!("this route takes {}", methods[0]));
    Ok(Response::from(refusal).with_header("Allow", &methods.join(", ")))
}

/// Answers with the game as `change` leaves it.
fn change(
    lobby: &Lobby,
    id: &str,
    change: impl FnOnce(&mut dyn Table) -> Result<(), Refusal>,
) -> Result<Response, Refusal> {
    let view = lobby.at(id, |table| change(table).map(|()| table.view(id)))?;
    Ok(Response::json(Status::Ok, &view))
}

/// No body is the same as `{}`.
fn body<T: DeserializeOwned>(request: &Request) -> Result<T, Refusal> {
    let media_type = request.header("Content-Type")?.and_then(|value| value.split(';').next());
    let is_json = media_type.is_some_and(|name| name.trim().eq_ignore_ascii_case("application/json"));
    let text = match &*request.body {
        [] => b"{}",
        _ if !is_json => {
            return Err(Status::UnsupportedMediaType.because("the body must be application/json"));
        }
        // serde would take a list for a struct's fields in order.
        text if !text.trim_ascii_start().starts_with(b"{") => {
            return Err(bad_request("the body must be a JSON object"));
        }
        text => text,
    };
    serde_json::from_slice(text).map_err(|error| bad_request(format!("bad JSON: {error}")))
}
