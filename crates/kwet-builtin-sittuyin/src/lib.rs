//! The Sittuyin models of `kwet-builtin`. They are apart because a published crate may hold only 10 MB.

/// Declares `PRESETS` and `FILES` for those models in the calling crate's folder `models`.
#[macro_export]
macro_rules! shipped {
    ($visibility:vis [$($preset:literal),* $(,)?]) => {
        /// The presets that have a model here. Of those that are equally near to some rules, the first is chosen.
        $visibility const PRESETS: &[&str] = &[$($preset),*];
        /// Apart from the names, so that a web page which fetches its model is built without these.
        $visibility static FILES: &[&[u8]] = &[$(include_bytes!(concat!("../models/", $preset, ".kwet"))),*];
    };
}

shipped!(pub ["sittuyin", "sittuyin-falkener", "sittuyin-curtain", "sittuyin-modern", "sittuyin-gollon", "sittuyin-gollon-setup"]);
