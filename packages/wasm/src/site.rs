//! The routes of `kwet play`, for a worker to answer with.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use kwet_core::{AnyGame, Model, PlayerConfig, PlayerError, PlayerSpec, Registry};
use kwet_play::{Options, Refusal, body_limit};
use serde_json::json;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_at_random(bytes: &mut [u8]);
}

fn random() -> u128 {
    let mut bytes = [0; 16];
    fill_at_random(&mut bytes);
    u128::from_le_bytes(bytes)
}

#[derive(Default)]
struct Models {
    by_preset: HashMap<String, Model>,
    /// One that the last request lacked.
    wanted: Option<&'static str>,
}

#[derive(Clone, Default)]
struct Browser(Arc<Mutex<Models>>);

impl Browser {
    fn models(&self) -> MutexGuard<'_, Models> {
        self.0.lock().expect("there is one thread")
    }
}

impl kwet_play::Host for Browser {
    fn load(&self, spec: &PlayerSpec, game: &AnyGame) -> Result<PlayerConfig, PlayerError> {
        let (preset, mut models) =
            (kwet_builtin::preset(game.rules()).expect("each game has a model"), self.models());
        let model = models.by_preset.get(preset).cloned();
        models.wanted = model.is_none().then_some(preset);
        PlayerConfig::with_model(spec, model.ok_or(PlayerError::NoName)?, game)
    }

    fn now(&self) -> Duration {
        crate::now()
    }

    fn random(&self) -> u128 {
        random()
    }
}

#[wasm_bindgen]
pub struct Site {
    site: kwet_play::Site,
    browser: Browser,
}

#[wasm_bindgen]
impl Site {
    /// `player` is `builtin`, with any keys.
    #[wasm_bindgen(constructor)]
    pub fn new(player: &str) -> Result<Site, JsError> {
        let (registry, browser) = (Registry::standard(), Browser::default());
        let (game, player, seed) = (registry.game("sittuyin")?, player.parse()?, random() as u64);
        Ok(Site {
            site: kwet_play::Site::new(Options { registry, game, player, threads: 1, seed }, browser.clone()),
            browser,
        })
    }

    /// The headers and the answer are JSON. If the answer `wants` a preset's model, add that and ask again.
    pub fn answer(&self, method: &str, path: &str, headers: &str, body: Vec<u8>) -> Result<String, JsError> {
        let headers: HashMap<String, String> = serde_json::from_str(headers)?;
        let request = http::Request::builder().method(method).uri(path);
        let request =
            headers.iter().fold(request, |request, (name, value)| request.header(name, value)).body(body)?;
        let (head, body) = match body_limit(path) {
            limit if request.body().len() as u64 > limit << 10 => Refusal::too_large(limit).into(),
            _ => self.site.answer(&request),
        }
        .into_parts();
        let headers =
            Vec::from_iter(head.headers.iter().map(|(name, value)| (name.as_str(), value.to_str().ok())));
        let wants = self.browser.models().wanted.take();
        Ok(json!({ "status": head.status.as_u16(), "headers": headers, "body": body, "wants": wants })
            .to_string())
    }

    pub fn add_model(&self, preset: String, bytes: &[u8]) -> Result<(), JsError> {
        let model =
            Model::from_bytes(bytes).map_err(|fault| JsError::new(&format!("{preset}.kwet: {fault}")))?;
        self.browser.models().by_preset.insert(preset, model);
        Ok(())
    }
}

/// Each name and text, as JSON.
#[wasm_bindgen]
pub fn page_files() -> String {
    json!(Vec::from_iter(kwet_play::page_files())).to_string()
}
