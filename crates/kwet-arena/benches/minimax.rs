//! The yardstick's nodes a second in each game, over whole games on one thread.

use std::sync::atomic::AtomicBool;

use kwet_arena::{Entrant, MatchSettings, play_match};
use kwet_game::Game;

fn measure<G: Game>(rules: &str) -> Result<(), Box<dyn std::error::Error>> {
    let game = G::named(rules)?;
    let minimax = Entrant::new(&"minimax,nodes=10000".parse()?, &game)?;
    let result =
        play_match(&game, [&minimax; 2], &MatchSettings::new(4, 1), &AtomicBool::new(false), |_| {})?;
    let rate = result.effort[0].nodes as f64 / result.effort[0].time.as_secs_f64();
    println!("{rules}: {:.1} million nodes a second", rate / 1e6);
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    measure::<kwet_sittuyin::Sittuyin>("sittuyin")?;
    measure::<kwet_maya::Maya>("maya")?;
    measure::<kwet_kyarkwet::KyarKwet>("kyarkwet")
}
