//! kwet
fn main() {}
