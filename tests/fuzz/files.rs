//! Model, shard and table files. Each is also tried with its length and checksum put right, to get past them.
#![no_main]

use kwet_core::{PlayerConfig, Registry};
use kwet_endgame::{Clocks, Host, TableFile, Tables};
use kwet_game::{Game, seeded_rng};
use kwet_model::Model;
use kwet_selfplay::{Shard, ShardSamples, Targets};
use kwet_sittuyin::Sittuyin;
use kwet_store::decode;

fn resealed(bytes: &[u8]) -> Option<Vec<u8>> {
    let (header, payload) = bytes.split_at_checked(24)?;
    let (length, checksum) = (payload.len() as u64, crc32fast::hash(payload));
    Some([&header[..12], &length.to_le_bytes(), &checksum.to_le_bytes(), payload].concat())
}

fn play(model: Model) -> Option<()> {
    let game = Registry::standard().game(model.rules()).ok()?;
    let player = PlayerConfig::of_model("model", model, 2, &game).ok()?;
    player.searcher().best_turn(&game.board(), 2, &mut seeded_rng(0, &[])).unwrap().map(drop)
}

fn learn<G: Game>(shard: &Shard) {
    let Ok(game) = G::named(&shard.rules) else { return };
    if ShardSamples::of(&game, shard, &Targets::default(), None).is_ok() {
        shard.games.iter().for_each(|record| drop((record.digest(&game), record.decisions(&game).unwrap())));
    }
}

/// It offers one file under every name.
struct OneFile<'a>(&'a [u8]);

impl Host for OneFile<'_> {
    fn load(&self, _: &str) -> Option<TableFile> {
        decode(self.0).ok()
    }
}

fn probe(bytes: &[u8]) {
    let mut tables = Tables::new(&Sittuyin::named("sittuyin").unwrap(), Clocks::Obeyed).unwrap();
    let (ending, rng) = (tables.material("KRvK").unwrap(), &mut seeded_rng(0, &[]));
    tables.fetch(&[ending], &OneFile(bytes)).unwrap();
    for position in (0..4).filter_map(|_| tables.random_position(ending, rng)) {
        tables.line(&position, 8);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drop((Model::from_bytes(bytes), decode::<Shard>(bytes), decode::<TableFile>(bytes)));
    let Some(bytes) = resealed(bytes) else { return };
    Model::from_bytes(&bytes).ok().and_then(play);
    if let Ok(shard) = decode::<Shard>(&bytes) {
        learn::<Sittuyin>(&shard);
        learn::<kwet_maya::Maya>(&shard);
        learn::<kwet_kyarkwet::KyarKwet>(&shard);
    }
    if decode::<TableFile>(&bytes).is_ok_and(|file| file.ending == "KRvK") {
        probe(&bytes);
    }
});
