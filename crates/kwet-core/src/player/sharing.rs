//! Naming a player in files that other people may see. No such name shows a folder.

use std::path::Path;

use kwet_game::hash_bytes;
use kwet_model::Model;

use super::spec::{PlayerSpec, Source, quoted};

/// Of a checksum.
const DIGITS: usize = 8;

impl PlayerSpec {
    /// The same text, with every path cut down to its last part.
    pub fn without_folders(&self) -> String {
        self.shortened().to_string()
    }

    /// All about the player that bears on its moves, besides a model's weights. Moving a model does not change it.
    pub fn identity(&self) -> String {
        let short = self.shortened();
        let name = match self.source {
            Source::Path(_) => "model".into(),
            Source::Uci(_) if short != *self => {
                let checksum = format!("{:016x}", hash_bytes(self.to_string().as_bytes()));
                format!("{}#{}", short.name, &checksum[..DIGITS])
            }
            _ => return PlayerSpec { book: short.book, ..self.clone() }.to_string(),
        };
        PlayerSpec { name, ..short }.to_string()
    }

    /// The player with `model`, the one that it loaded, called by a short name and a checksum.
    pub(crate) fn naming(&self, model: &Model) -> PlayerSpec {
        let name = self.path().map_or(self.name.clone(), |path| quoted(&Self::model_name(path, model)));
        PlayerSpec { name, book: self.shortened().book, ..self.clone() }
    }

    /// Such as `my.kwet#1a2b3c4d`, for the `model` that was loaded from `path`.
    pub fn model_name(path: &Path, model: &Model) -> String {
        format!("{}#{}", last_part(&path.to_string_lossy()), &model.checksum()[..DIGITS])
    }

    fn shortened(&self) -> PlayerSpec {
        let mut short = self.clone();
        short.options.iter_mut().for_each(|(_, value)| *value = last_part(value).into());
        short.book = self.book.as_deref().map(|book| last_part(book).into());
        match &self.source {
            Source::Path(path) => short.name = quoted(last_part(&path.to_string_lossy())),
            Source::Uci(words) if words.iter().any(|word| last_part(word) != word) => {
                short.name = format!("uci:{}", shell_words::join(words.iter().map(|word| last_part(word))));
            }
            _ => {}
        }
        short
    }
}

/// Either kind of slash counts, since a file may be read on another system.
fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(path)
}
