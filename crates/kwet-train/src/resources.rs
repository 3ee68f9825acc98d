//! What a run plays and learns with, besides its recipe and its network.

use std::sync::Arc;

use kwet_core::{AnyGame, TableSource};
use kwet_endgame::Tables;
use kwet_game::Game;
use kwet_selfplay::{Book, Endings, SelfPlay};

use crate::TrainError;
use crate::config::BookUse;

pub(crate) struct Resources<G> {
    pub tables: Option<Arc<Tables<G>>>,
    pub book: Option<Arc<Book>>,
}

impl<G: Game> Resources<G> {
    pub const NONE: Self = Resources { tables: None, book: None };

    /// Building the tables may take minutes.
    pub fn fetch(
        game: &G,
        endings: &Endings,
        source: &TableSource,
        book: Option<Book>,
    ) -> Result<Self, TrainError> {
        let tables = AnyGame::of(game.clone()).with_tables(source.clone()).tables(endings.men)?;
        Ok(Resources { tables: tables.map(|tables| tables.typed()), book: book.map(Arc::new) })
    }

    pub fn equip(&self, selfplay: SelfPlay<G>, endings: &Endings, book: &BookUse) -> SelfPlay<G> {
        selfplay
            .with_tables(self.tables.clone(), endings.start_share)
            .with_book(self.book.clone(), book.share)
    }
}
