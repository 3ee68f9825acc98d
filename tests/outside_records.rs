//! kwet's Sittuyin records against Fairy-Stockfish's, through pyffish.

use crate::support::Sandbox;

#[test]
#[ignore = "needs Python with pyffish"]
fn kwet_and_pyffish_read_each_others_san() {
    Sandbox::new().python("exchange_san.py", &[]).succeeded();
}
