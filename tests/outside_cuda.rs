//! The CUDA kernels, as far as they can be tested without a card.

use crate::support::{Finished, Sandbox, repository};

#[test]
#[ignore = "needs g++ 12 or newer"]
fn the_kernels_give_the_sums_of_plain_loops_on_an_emulated_card() {
    let sandbox = Sandbox::new();
    let flags = "-std=c++20 -O1 -pthread -fno-strict-aliasing -DWIDTH=128 -o emulate -I".split(' ');
    let sources = ["crates/kwet-net/src/dense", "tests/cuda/emulate.cpp"].map(repository);
    Finished::run(sandbox.command("g++").args(flags).args(sources)).succeeded();
    let errors = Finished::run(&mut sandbox.command(sandbox.path("emulate"))).succeeded().stdout;
    assert_eq!(errors.lines().count(), 9, "{errors}");
}
