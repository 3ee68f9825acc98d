//! The models that the player `builtin` stands for. `docs/models.md` gives the command and strength of each.

use kwet_game::Rules;
use kwet_model::Model;

/// Of models that are equally near to some rules, the first is chosen.
const FILES: &[&[u8]] = &[
    include_bytes!("../models/sittuyin.kwet"),
    include_bytes!("../models/sittuyin-falkener.kwet"),
    include_bytes!("../models/sittuyin-curtain.kwet"),
    include_bytes!("../models/sittuyin-modern.kwet"),
    include_bytes!("../models/maya.kwet"),
    include_bytes!("../models/kyarkwet.kwet"),
];

/// The shipped model that learned `rules`, or else the one of that game whose rules differ least.
pub fn model(rules: &Rules) -> Option<Model> {
    let models = FILES.iter().map(|bytes| Model::from_bytes(bytes).expect("a shipped model is sound"));
    let with_distance = |model: Model| {
        let learned = Rules::parse(model.rules(), &[rules.book()]).ok()?;
        Some((learned.differences(rules).len(), model))
    };
    models.filter_map(with_distance).min_by_key(|(distance, _)| *distance).map(|(_, model)| model)
}
