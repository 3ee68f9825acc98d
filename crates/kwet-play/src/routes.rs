//! What each path does.

use http::{Method, Request, Response, StatusCode};
use kwet_core::PlayerError;
use matchit::Router;
use serde::Deserialize;
use serde::de::DeserializeOwned;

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
const ROUTES: [(&str, Method, Handler); 12] = [
    ("/", Method::GET, |call| call.file()),
    ("/{name}", Method::GET, |call| call.file()),
    ("/api/rules", Method::GET, |call| Ok(reply::json(StatusCode::OK, &call.lobby.catalogue()))),
    ("/api/games", Method::POST, |call| {
        Ok(reply::json(StatusCode::CREATED, &call.lobby.open(&call.body()?)?))
    }),
    ("/api/games/{name}", Method::GET, |call| call.change(|_| Ok(()))),
    ("/api/games/{name}/record", Method::GET, |call| {
        let (name, text) = call.lobby.at(call.name, |game| game.record())?;
        let disposition = format!("attachment; filename=\"{name}\"");
        Ok(with_header(reply::text("text/plain", text), "content-disposition", &disposition))
    }),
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
];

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
    ///
    /// # Errors
    /// If the player cannot play the game of `options`.
    pub fn new(options: Options, host: impl Host + 'static) -> Result<Site, PlayerError> {
        let mut router = Router::new();
        for (path, method, handler) in ROUTES {
            router.insert(path, (method, handler)).expect("no two routes clash");
        }
        Ok(Site { lobby: Lobby::new(options, std::sync::Arc::new(host))?, router })
    }

    /// What the user should know, such as that the model learned other rules.
    pub fn warnings(&self) -> &[String] {
        self.lobby.warnings()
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

    /// Answers with the game as `change` leaves it.
    fn change(&self, change: impl FnOnce(&mut GameSession) -> Result<(), Refusal>) -> Answer {
        let view = self.lobby.at(self.name, |game| change(game).map(|()| game.view(self.name)))?;
        Ok(reply::json(StatusCode::OK, &view))
    }

    fn ask<T: serde::Serialize>(&self, question: fn(&GameSession) -> Result<T, Refusal>) -> Answer {
        Ok(reply::json(StatusCode::OK, &self.lobby.at(self.name, |game| question(game))?))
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
