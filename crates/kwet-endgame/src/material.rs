//! Which men each side has.

use kwet_game::{Kind, MOST_MEN, Nature, Placement, Player};

/// The number of men of each side and kind, in four bits each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Material([u32; 2]);

/// A text that names no ending.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MaterialError {
    /// It is not two sides with a `v` between them.
    #[error("an ending is written as the men of two sides with a v between them")]
    Shape,
    /// The letter, and those that the game has.
    #[error("{0:?} is not a man of this game, which has {1}")]
    Letter(char, String),
    /// A side does not have one of this royal kind.
    #[error("each side must have exactly one {0}")]
    Royal(char),
    /// There are over [`MOST_MEN`].
    #[error("an ending may have at most {MOST_MEN} men")]
    TooMany,
    /// More than the men and the clocks matter in a position.
    #[error("no table holds a position in which a side may still castle, or has a piece to place")]
    Unsettled,
}

fn unit(kind: usize) -> u32 {
    1 << (4 * kind)
}

impl Material {
    /// That of a placement.
    #[inline]
    pub fn of(placement: &Placement) -> Material {
        let mut sides = [0; 2];
        placement.men().iter().for_each(|man| sides[man.side.index()] += unit(man.kind.into()));
        Material(sides)
    }

    pub(crate) fn parse(text: &str, kinds: &[Kind]) -> Result<Material, MaterialError> {
        let text = text.trim().to_ascii_uppercase();
        let sides = text.split_once('V').filter(|(first, second)| !first.is_empty() && !second.is_empty());
        let (first, second) = sides.ok_or(MaterialError::Shape)?;
        let mut material = Material::default();
        for (side, letters) in Player::BOTH.into_iter().zip([first, second]) {
            for letter in letters.chars() {
                let unknown =
                    || MaterialError::Letter(letter, kinds.iter().rev().map(|kind| kind.letter).collect());
                material.0[side.index()] +=
                    unit(kinds.iter().position(|kind| kind.letter == letter).ok_or_else(unknown)?);
                if material.men() > MOST_MEN {
                    return Err(MaterialError::TooMany);
                }
            }
            if let Some(kind) = (0..kinds.len())
                .find(|&kind| kinds[kind].nature == Nature::Royal && material.count(side, kind) != 1)
            {
                return Err(MaterialError::Royal(kinds[kind].letter));
            }
        }
        Ok(material)
    }

    pub(crate) fn name(self, kinds: &[Kind]) -> String {
        let side = |side| {
            String::from_iter(
                (0..kinds.len())
                    .rev()
                    .map(|kind| kinds[kind].letter.to_string().repeat(self.count(side, kind))),
            )
        };
        Player::BOTH.map(side).join("v")
    }

    #[inline]
    pub(crate) fn count(self, side: Player, kind: usize) -> usize {
        (self.0[side.index()] >> (4 * kind) & 15) as usize
    }

    pub(crate) fn men_of(self, side: Player) -> usize {
        (0..8).map(|kind| self.count(side, kind)).sum()
    }

    /// The men of both sides.
    pub fn men(self) -> usize {
        self.men_of(Player::First) + self.men_of(Player::Second)
    }

    /// Whether either side has one.
    pub fn has_pawns(self) -> bool {
        Player::BOTH.iter().any(|&side| self.count(side, 0) > 0)
    }

    /// The side and the kind of each man.
    pub(crate) fn each_man(self) -> impl Iterator<Item = (Player, u8)> {
        let kinds = Player::BOTH.into_iter().flat_map(|side| (0..8).map(move |kind| (side, kind)));
        kinds.flat_map(move |(side, kind)| std::iter::repeat_n((side, kind), self.count(side, kind.into())))
    }

    #[inline]
    pub(crate) fn has_an_empty_side(self) -> bool {
        self.0.contains(&0)
    }

    /// The material that names this one's table, and whether the sides are swapped in it. Endings that exchanges lead
    /// back and forth between share a table, which is named as if all such men were of the first exchangeable kind.
    #[inline]
    pub(crate) fn family(mut self, kinds: &[Kind]) -> (Material, bool) {
        if let Some(first) = kinds.iter().position(|kind| kind.nature == Nature::Exchangeable) {
            for side in Player::BOTH {
                for kind in
                    (first + 1..kinds.len()).filter(|&kind| kinds[kind].nature == Nature::Exchangeable)
                {
                    let merged = if self.count(side, 0) > 0 { self.count(side, kind) as u32 } else { 0 };
                    self.0[side.index()] -= merged * (unit(kind) - unit(first));
                }
            }
        }
        let [first, second] = self.0;
        (Material([first.max(second), first.min(second)]), second > first)
    }

    /// Whether `side`'s men of `kind` in this family stand for those of every exchangeable kind.
    pub(crate) fn is_merged(self, side: Player, kind: &Kind) -> bool {
        kind.nature == Nature::Exchangeable && self.count(side, 0) > 0
    }

    /// The families that one capture or one promotion leads to from this one.
    pub(crate) fn successors(self, kinds: &[Kind]) -> Vec<Material> {
        let is_promotion = |&kind: &usize| {
            matches!(kinds[kind].nature, Nature::Exchangeable | Nature::Piece { is_promotion: true })
        };
        let mut all = Vec::new();
        for member in self.members(kinds) {
            for side in Player::BOTH {
                for lost in (0..kinds.len())
                    .filter(|&kind| member.count(side, kind) > 0 && kinds[kind].nature != Nature::Royal)
                {
                    let gains = (0..kinds.len()).filter(|_| lost == 0).filter(is_promotion).map(unit);
                    for gained in gains.chain([0]) {
                        let mut next = member;
                        next.0[side.index()] = next.0[side.index()] - unit(lost) + gained;
                        all.extend((!next.has_an_empty_side()).then(|| next.family(kinds).0));
                    }
                }
            }
        }
        all.sort_unstable();
        all.dedup();
        all
    }

    /// Every material of this family, some more than once.
    fn members(self, kinds: &[Kind]) -> Vec<Material> {
        let mut all = vec![self];
        for side in Player::BOTH {
            let merged = Vec::from_iter((0..kinds.len()).filter(|&kind| self.is_merged(side, &kinds[kind])));
            for _ in 0..merged.first().map_or(0, |&first| self.count(side, first)) {
                let exchanged = |mut material: Material, kind: usize| {
                    material.0[side.index()] += unit(kind) - unit(merged[0]);
                    material
                };
                all = all
                    .iter()
                    .flat_map(|&material| merged.iter().map(move |&kind| (material, kind)))
                    .map(|(material, kind)| exchanged(material, kind))
                    .collect();
            }
        }
        all
    }

    /// Every family of at most `men`, the smallest first.
    pub(crate) fn up_to(men: usize, kinds: &[Kind]) -> Vec<Material> {
        let is_royal = |&kind: &usize| kinds[kind].nature == Nature::Royal;
        let mut grown = vec![Material([(0..kinds.len()).filter(is_royal).map(unit).sum(); 2])];
        let mut all = Vec::new();
        while grown[0].men() <= men.min(MOST_MEN) {
            all.extend(
                grown
                    .iter()
                    .filter(|material| !material.has_an_empty_side())
                    .map(|material| material.family(kinds).0),
            );
            let added = |Material([first, second]): Material| {
                let units = (0..kinds.len()).filter(|kind| !is_royal(kind)).map(unit);
                units.flat_map(move |unit| {
                    [Material([first + unit, second]), Material([first, second + unit])]
                })
            };
            grown = grown.into_iter().flat_map(added).collect();
            grown.sort_unstable();
            grown.dedup();
        }
        all.sort_unstable_by_key(|&material| (material.men(), material));
        all.dedup();
        all
    }
}
