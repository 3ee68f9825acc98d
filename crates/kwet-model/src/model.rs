//! A `.kwet` file: a quantised network, and where it came from.

use std::path::Path;

use kwet_game::{Game, Layout, Rulebook, Rules};
use kwet_store::{Fault, FileError, Format, Kind};
use serde::{Deserialize, Serialize};

use crate::{Part, Shape, Weights};

/// How much training a run has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Experience {
    /// Finished generations.
    pub generations: u64,
    /// Rounds of self-play and training. A generation has several.
    pub rounds: u64,
    /// Self-play games.
    pub games: u64,
    /// Searched positions in those games.
    pub positions: u64,
}

/// The parts that a sparse network has.
const SPARSE_PARTS: usize = Part::Filters as usize;

/// The file's field for the network. Another architecture is another variant.
#[derive(Serialize, Deserialize)]
enum Body {
    Sparse { layout: Layout, width: usize, parts: Vec<Vec<i16>> },
    Residual { layout: Layout, width: usize, blocks: usize, parts: Vec<Vec<i16>> },
}

#[derive(Serialize, Deserialize)]
struct Contents {
    game: String,
    rules: String,
    experience: Experience,
    body: Body,
}

impl Format for Contents {
    const KIND: Kind = Kind::Model;
    const VERSION: u32 = 1;
}

/// A trained network for one game.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    game: String,
    rules: String,
    experience: Experience,
    shape: Shape,
    parts: Vec<Vec<i16>>,
}

impl Model {
    /// Quantises `weights`, first bringing each within its [`Part::limit`].
    pub fn new(rules: &Rules, weights: &Weights, experience: Experience) -> Model {
        let quantise = |&part: &Part| {
            let round = |weight: f32| (weight + 0.5_f32.copysign(weight)) as i16;
            let (limit, scale) = (part.limit(), part.scale());
            weights[part].iter().map(|weight| round(weight.clamp(-limit, limit) * scale)).collect()
        };
        let (shape, parts) = (weights.shape().clone(), Part::ALL.iter().map(quantise).collect());
        Model { game: rules.book().game.to_owned(), rules: rules.resolved(), experience, shape, parts }
    }

    /// Reads and verifies a model file.
    ///
    /// # Errors
    /// Names the file and the cause.
    pub fn load(path: &Path) -> Result<Model, FileError> {
        Model::checked(kwet_store::load(path)?).map_err(|fault| fault.at(path))
    }

    /// Verifies the bytes of a model file.
    ///
    /// # Errors
    /// If they are damaged, foreign or of a newer format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Model, Fault> {
        Model::checked(kwet_store::decode(bytes)?)
    }

    fn checked(Contents { game, rules, experience, body }: Contents) -> Result<Model, Fault> {
        let (shape, parts) = match body {
            Body::Sparse { layout, width, mut parts } => {
                parts.extend(Part::ALL[SPARSE_PARTS..].iter().map(|_| Vec::new()));
                (Shape { layout, width, blocks: 0 }, parts)
            }
            Body::Residual { layout, width, blocks, parts } => (Shape { layout, width, blocks }, parts),
        };
        if !shape.fits(&parts) {
            return Err(Fault::Damaged("its weights do not fit its shape".into()));
        }
        Ok(Model { game, rules, experience, shape, parts })
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Model { game, rules, experience, shape: Shape { layout, width, blocks }, mut parts } =
            self.clone();
        let body = if blocks == 0 {
            parts.truncate(SPARSE_PARTS);
            Body::Sparse { layout, width, parts }
        } else {
            Body::Residual { layout, width, blocks, parts }
        };
        kwet_store::encode(&Contents { game, rules, experience, body })
    }

    /// Sixteen hexadecimal digits that tell it from any other model.
    pub fn checksum(&self) -> String {
        format!("{:016x}", kwet_game::hash_bytes(&self.to_bytes()))
    }

    /// The game's name.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// The rules that it learned, with every option spelled out.
    pub fn rules(&self) -> &str {
        &self.rules
    }

    /// The training that it had in its last run.
    pub fn experience(&self) -> Experience {
        self.experience
    }

    /// Its feature layout and size.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    pub(crate) fn parts(&self) -> &[Vec<i16>] {
        &self.parts
    }

    /// The weights as floats.
    pub fn weights(&self) -> Weights {
        let float = |(part, weights): (&Part, &Vec<i16>)| {
            weights.iter().map(|&weight| f32::from(weight) / part.scale()).collect()
        };
        Weights::new(self.shape().clone(), Part::ALL.iter().zip(self.parts()).map(float).collect())
            .expect("a model's weights fit its shape")
    }

    /// The rules that it learned, which must be some of `book`'s.
    ///
    /// # Errors
    /// Says why they are not.
    pub fn learned_rules(&self, book: &'static Rulebook) -> Result<Rules, String> {
        if self.game() != book.game {
            return Err(format!("it is a model of {}, not of {}", self.game(), book.game));
        }
        Rules::parse(self.rules(), &[book]).map_err(|error| format!("its rules are not known: {error}"))
    }

    /// `game` with its features in the layout that this model reads. Its network must be given no other positions.
    ///
    /// # Errors
    /// Says why the model cannot play `game`.
    pub fn fed_by<G: Game>(&self, game: &G) -> Result<G, String> {
        self.learned_rules(G::RULEBOOK)?;
        game.with_layout(&self.shape.layout).ok_or_else(|| {
            let (own, newest) = (&self.shape.layout.name, G::layout().name);
            format!("it reads the feature layout {own}, and this kwet has {newest}")
        })
    }

    /// The same for the rules that it learned.
    ///
    /// # Errors
    /// Says why the model does not fit `G`.
    pub fn learned<G: Game>(&self) -> Result<G, String> {
        let game = G::new(self.learned_rules(G::RULEBOOK)?);
        self.fed_by(&game.map_err(|error| format!("its rules are not known: {error}"))?)
    }

    /// In the layout of new networks, which is the one that training takes. It gives the same answers.
    ///
    /// # Errors
    /// Says why the model does not fit `G`.
    pub fn upgraded<G: Game>(&self) -> Result<Model, String> {
        self.learned::<G>()?;
        let mut model = Model { shape: Shape { layout: G::layout(), ..self.shape }, ..self.clone() };
        model.shape.pad(&mut model.parts);
        Ok(model)
    }
}
