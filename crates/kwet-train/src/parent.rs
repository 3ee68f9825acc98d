//! The model that a run starts from: finding it, and holding a run to it.

use std::path::Path;

use kwet_game::Rules;
use kwet_model::{Experience, Model};

use crate::config::Init;
use crate::config::saved::Recipe;
use crate::folder::{Folder, MODELS};
use crate::{Overrides, TrainError, recipe};

/// A model to start from.
#[derive(Clone, Debug)]
pub struct Parent {
    pub(crate) init: Init,
    pub(crate) model: Model,
}

impl Parent {
    /// `model`, which the user knows by `name`.
    pub fn new(name: &Path, model: Model) -> Parent {
        Parent { init: Init { model: name.display().to_string(), checksum: model.checksum() }, model }
    }

    /// What the user knows it by.
    pub fn name(&self) -> &str {
        &self.init.model
    }

    /// Its weights.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The parent of the run in `folder`, as its first generation has kept it. `None` if it began from nothing.
    fn kept_in(folder: &Folder, rules: &Rules) -> Result<Option<Parent>, TrainError> {
        let path = folder.file(MODELS, 0);
        let first = Model::load(&path).map_err(|error| {
            TrainError::Refused(format!("cannot tell which model {} began from: {error}", folder.0.display()))
        })?;
        let weights = first.weights();
        let model =
            weights.is_trained().then(|| Model::new(rules, &weights.narrowed(), Experience::default()));
        Ok(model.map(|model| Parent { model, ..Parent::new(&path, first) }))
    }

    /// The model that a recipe starts from, if any.
    pub(crate) fn of_recipe(overrides: &Overrides, rules: &Rules) -> Result<Option<Parent>, TrainError> {
        let run = overrides.run.clone().map(Folder).filter(Folder::has_begun);
        match (overrides.init(), run) {
            (Some(init), _) if init == Init::default() => Ok(None),
            (Some(init), run) => {
                // A run's own copy comes first, since the original may have moved or trained on.
                let run = run.filter(|run| Recipe::read(run).is_ok_and(|recipe| recipe.init.as_ref() == Some(&init)));
                match run.and_then(|run| Parent::kept_in(&run, rules).ok().flatten()) {
                    Some(kept) => Ok(Some(Parent { init, ..kept })),
                    None => Parent::load(&init, rules).map(Some),
                }
            }
            (None, Some(run)) => Parent::kept_in(&run, rules),
            (None, None) if overrides.is_listing() && overrides.include(&recipe::carried_on()) => Err(TrainError::Refused(
                "this recipe is of a run that began from a model, and does not say which. Name that parent with --init, \
                 or start from nothing with --set init.model="
                    .into(),
            )),
            (None, None) => Ok(None),
        }
    }

    fn load(init: &Init, rules: &Rules) -> Result<Parent, TrainError> {
        let (name, wanted) = (Path::new(&init.model), &init.checksum);
        let refuse = |problem: String| {
            TrainError::Refused(format!(
                "the recipe starts from the model {:?}, but {problem}. Name a model to start from with --init",
                init.model
            ))
        };
        let model = kwet_arena::load_model(name, rules)
            .map_err(|error| refuse(format!("it is missing ({error})")))?;
        match model.checksum() {
            found if wanted.is_empty() || found == *wanted => Ok(Parent::new(name, model)),
            found => Err(refuse(format!("that now has the checksum {found}, and init.checksum is {wanted}"))),
        }
    }
}

/// What the run in `folder` began from. `saved` is what its recipe says, and `overrides` and `given` are this call's.
///
/// # Errors
/// If this call names another parent, which the run would not be using.
pub(crate) fn confirm(
    folder: &Folder,
    saved: Option<Init>,
    overrides: &Overrides,
    given: Option<&Parent>,
    rules: &Rules,
) -> Result<Init, TrainError> {
    let kept = || Parent::kept_in(folder, rules);
    let own = saved.unwrap_or_else(|| match kept() {
        Ok(kept) => kept.map(|parent| parent.init).unwrap_or_default(),
        // Whoever starts from this recipe is then told what is missing.
        Err(_) => Init { model: folder.file(MODELS, 0).display().to_string(), checksum: String::new() },
    });
    let asked = match (given, overrides.init()) {
        (Some(given), _) => Some(given.clone()),
        (None, Some(init)) if !init.model.is_empty() && init != own => Parent::of_recipe(overrides, rules)?,
        _ => None,
    };
    let Some(asked) = asked.filter(|asked| asked.init.checksum != own.checksum) else { return Ok(own) };
    if kept()?.is_some_and(|kept| kept.model.weights() == asked.model.weights().narrowed()) {
        return Ok(own);
    }
    let began = match &own.model {
        name if name.is_empty() => "nothing".into(),
        name if *name == asked.init.model => format!("an earlier {name}"),
        name => name.clone(),
    };
    Err(TrainError::Refused(format!(
        "{} began from {began}, so it cannot start from {}. Leave out --init to resume it, or name another folder with --run",
        folder.0.display(),
        asked.init.model
    )))
}
