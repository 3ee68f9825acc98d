//! What each path does.

use http::{Method, Request, Response, StatusCode};
use kwet_core::PlayerError;
use kwet_record::Record;
use matchit::Router;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::analysis::{self, Place};
use crate::annotated::{self, Annotated};
use crate::lobby::Lobby;
use crate::reply::{self, Refusal, single_header, with_header};
use crate::session::GameSession;
use crate::{Host, Options, page};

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

type Answer = Result<Response<String>, Refusal>;
type Handler = fn(&Call<'_>) -> Answer;

/// Each path with its method. `{name}` is a file of the page, or a game's id.
const ROUTES: [(&str, Method, Handler); 17] = [
    ("/", Method::GET, |call| call.file()),
    ("/{name}", Method::GET, |call| call.file()),
    ("/api/rules", Method::GET, |call| Ok(reply::json(StatusCode::OK, &call.lobby.catalogue()))),
    ("/api/games", Method::POST, |call| {
        Ok(reply::json(StatusCode::CREATED, &call.lobby.open(call.body()?)?))
    }),
    ("/api/games/{name}", Method::GET, |call| call.ask(|game| Ok(game.view(call.name)))),
    ("/api/games/{name}/record", Method::GET, |call| Ok(download(&call.at(|game| game.record())?))),
    ("/api/games/{name}/move", Method::POST, |call| {
        let Move { r#move } = call.body()?;
        call.change(|game| game.play(&r#move))
    }),
    ("/api/games/{name}/arrange", Method::POST, |call| {
        let Arrange { opening, seed } = call.body()?;
        let seed = seed.unwrap_or_else(|| call.lobby.host.random() as u64);
        call.change(|game| game.arrange(opening.as_deref(), seed))
    }),
    ("/api/games/{name}/reply", Method::POST, |call| call.without_body()?.change(GameSession::reply)),
    ("/api/games/{name}/undo", Method::POST, |call| call.without_body()?.change(GameSession::undo)),
    ("/api/games/{name}/hint", Method::POST, |call| call.without_body()?.ask(GameSession::hint)),
    ("/api/games/{name}/chances", Method::POST, |call| call.without_body()?.ask(GameSession::chances)),
    ("/api/analysis/position", Method::POST, |call| {
        let place: Place = call.body()?;
        let game = call.lobby.game(place.rules.as_deref())?;
        Ok(reply::json(StatusCode::OK, &analysis::show(&game, place.board(&game)?)))
    }),
    ("/api/analysis/search", Method::POST, |call| {
        Ok(reply::json(StatusCode::OK, &call.lobby.analyse(&call.body()?, analysis::search)?))
    }),
    ("/api/analysis/review", Method::POST, |call| {
        let judgement =
            call.lobby.analyse(&call.body()?, |analyst, board| analysis::review(analyst, board))?;
        Ok(reply::json(StatusCode::OK, &judgement))
    }),
    ("/api/records/read", Method::POST, |call| {
        let rules = single_header(call.request.headers(), "Kwet-Rules")?;
        let game = rules.map(|rules| call.lobby.game(Some(rules))).transpose()?;
        Ok(reply::json(
            StatusCode::OK,
            &annotated::read(call.request.body(), &call.lobby.options.registry, game.as_ref())?,
        ))
    }),
    ("/api/records/write", Method::POST, |call| {
        let annotated: Annotated = call.body()?;
        Ok(download(&annotated.record(&call.lobby.game(annotated.rules.as_deref())?)?))
    }),
];

/// The most kilobytes in the body of a request for `path`.
pub fn body_limit(path: &str) -> u64 {
    if path.starts_with("/api/records/") { 4096 } else { 64 }
}

fn download(record: &Record) -> Response<String> {
    let name = format!("{}.{}", record.board.rules().book().game, Record::extension(&record.board));
    let disposition = format!("attachment; filename=\"{name}\"");
    with_header(reply::text("text/plain", record.to_text(&[])), "content-disposition", &disposition)
}

/// The page and the games in progress.
pub struct Site {
    lobby: Lobby,
    router: Router<(Method, Handler)>,
}

fn missing() -> Refusal {
    Refusal::new(StatusCode::NOT_FOUND, "there is no such route")
}

impl Site {
    /// A site with no game yet.
    pub fn new(options: Options, host: impl Host + 'static) -> Site {
        let mut router = Router::new();
        for (path, method, handler) in ROUTES {
            router.insert(path, (method, handler)).expect("no two routes clash");
        }
        Site { lobby: Lobby::new(options, std::sync::Arc::new(host)), router }
    }

    /// What the user should know, such as that the model learned other rules.
    ///
    /// # Errors
    /// If the player cannot play the first game.
    pub fn check(&self) -> Result<Vec<String>, PlayerError> {
        self.lobby.check()
    }

    /// Answers one request. This blocks while the opponent thinks.
    pub fn answer(&self, request: &Request<Vec<u8>>) -> Response<String> {
        let Ok(route) = self.router.at(request.uri().path()) else { return missing().into() };
        let (method, handler) = route.value;
        if request.method() != method && (request.method(), method) != (&Method::HEAD, &Method::GET) {
            let refusal = Refusal::new(StatusCode::METHOD_NOT_ALLOWED, format!("this route takes {method}"));
            return with_header(
                refusal.into(),
                "allow",
                if method == Method::GET { "GET, HEAD" } else { "POST" },
            );
        }
        let call = Call { lobby: &self.lobby, request, name: route.params.get("name").unwrap_or_default() };
        handler(&call).unwrap_or_else(Response::from)
    }
}

/// A request that has found its route.
struct Call<'a> {
    lobby: &'a Lobby,
    request: &'a Request<Vec<u8>>,
    name: &'a str,
}

impl Call<'_> {
    fn file(&self) -> Answer {
        page::file(self.name).ok_or_else(missing)
    }

    fn at<T>(&self, work: impl FnOnce(&mut GameSession) -> Result<T, Refusal>) -> Result<T, Refusal> {
        let version = single_header(self.request.headers(), "If-Match")?;
        self.lobby.at(self.name, version.map(|tag| tag.trim_matches('"')), work)
    }

    /// Answers with the game as `change` leaves it.
    fn change(&self, change: impl FnOnce(&mut GameSession) -> Result<(), Refusal>) -> Answer {
        let view = self.at(|game| {
            change(game)?;
            game.version = game.version.saturating_add(1);
            Ok(game.view(self.name))
        })?;
        Ok(reply::json(StatusCode::OK, &view))
    }

    fn ask<T: serde::Serialize>(&self, question: impl FnOnce(&GameSession) -> Result<T, Refusal>) -> Answer {
        Ok(reply::json(StatusCode::OK, &self.at(|game| question(game))?))
    }

    fn without_body(&self) -> Result<&Self, Refusal> {
        self.body().map(|Nothing {}| self)
    }

    /// No body is the same as `{}`.
    fn body<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        let media_type =
            single_header(self.request.headers(), "Content-Type")?.and_then(|value| value.split(';').next());
        let is_json = media_type.is_some_and(|name| name.trim().eq_ignore_ascii_case("application/json"));
        let text = match self.request.body().as_slice() {
            [] => b"{}",
            _ if !is_json => {
                return Err(Refusal::new(
                    StatusCode::UNSUPPORTED_MEDIA_TYPE,
                    "the body must be application/json",
                ));
            }
            // serde would take a list for a struct's fields in order.
            text if !text.trim_ascii_start().starts_with(b"{") => {
                return Err(Refusal::bad_request("the body must be a JSON object"));
            }
            text => text,
        };
        serde_json::from_slice(text).map_err(|error| Refusal::bad_request(format!("bad JSON: {error}")))
    }
}
