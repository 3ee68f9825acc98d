//! What a front end says over UCI or the XBoard protocol.
#![no_main]

use std::io::{Cursor, sink};

use kwet_core::{PlayerConfig, PlayerError, PlayerSpec, Registry};
use kwet_engine::{Startup, serve};
use libfuzzer_sys::Corpus;

/// It needs no table of results and no threads, whatever the front end asks for.
fn quick_player() -> Result<PlayerSpec, PlayerError> {
    "minimax,nodes=8".parse()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> Corpus {
    // These ask for work without end.
    if ["perft", "table"].iter().any(|word| String::from_utf8_lossy(bytes).to_lowercase().contains(word)) {
        return Corpus::Reject;
    }
    let registry = Registry::standard();
    let mut startup = Startup::new(&registry, quick_player().unwrap());
    startup.parse = |text| text.parse::<PlayerSpec>().and_then(|_| quick_player());
    let player = PlayerConfig::new(&startup.player, &registry.game("sittuyin").unwrap()).unwrap();
    serve(player, startup, Cursor::new(bytes.to_vec()), &mut sink()).unwrap();
    Corpus::Keep
});
