//! The models that the player `builtin` stands for. `docs/models.md` gives the command and strength of each.

use kwet_game::Rules;
use kwet_model::Model;

/// Each model beside the preset that it learned. Of those that are equally near to some rules, the first is chosen.
const FILES: &[(&str, &[u8])] = &[
    ("sittuyin", include_bytes!("../models/sittuyin.kwet")),
    ("sittuyin-falkener", include_bytes!("../models/sittuyin-falkener.kwet")),
    ("sittuyin-curtain", include_bytes!("../models/sittuyin-curtain.kwet")),
    ("sittuyin-modern", include_bytes!("../models/sittuyin-modern.kwet")),
    ("maya", include_bytes!("../models/maya.kwet")),
    ("chess", include_bytes!("../models/chess.kwet")),
    ("kyarkwet", include_bytes!("../models/kyarkwet.kwet")),
];

/// The shipped model that learned `rules`, or else the one of that game whose rules differ least.
pub fn model(rules: &Rules) -> Option<Model> {
    let with_distance = |&(preset, bytes): &(&str, &'static [u8])| {
        let learned = Rules::parse(preset, &[rules.book()]).ok()?;
        Some((learned.differences(rules).len(), bytes))
    };
    let (_, bytes) = FILES.iter().filter_map(with_distance).min_by_key(|(distance, _)| *distance)?;
    Some(Model::from_bytes(bytes).expect("a shipped model is sound"))
}
