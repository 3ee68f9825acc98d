//! The rule options: their names for users, and the few bytes that move generation reads.

use std::sync::Arc;

use kwet_game::{OptionSpec, OptionValues, Player, Preset, Rulebook, Rules, RulesError};

use crate::attacks::Attacks;
use crate::board::{
    BACK_RANK, FAR_HALF, INNER_ZONE, LONG_DIAGONALS, PAWN_LINE, Role, Square, for_side, usual_steps,
};
use crate::leaps::Leaps;

const fn choice(name: &'static str, words: &'static [&'static str], about: &'static str) -> OptionSpec {
    OptionSpec { name, values: OptionValues::Choice(words), about }
}

const fn number(name: &'static str, [default, min, max]: [u16; 3], about: &'static str) -> OptionSpec {
    OptionSpec { name, values: OptionValues::Number { default, min, max }, about }
}

const fn leaps(name: &'static str, usual: Leaps, about: &'static str) -> OptionSpec {
    OptionSpec { name, values: usual.as_default(), about }
}

const fn preset(name: &'static str, changes: &'static str, about: &'static str) -> Preset {
    Preset { name, aliases: &[], changes, about }
}

const YES: &[&str] = &["true", "false"];
const NO: &[&str] = &["false", "true"];

pub(crate) const RULEBOOK: Rulebook = Rulebook {
    game: "sittuyin",
    sides: ["Red", "Black"],
    options: &[
        choice("setup", &["sequential", "curtain", "alternating", "gollon"], "how the pieces are arranged"),
        choice("back_rank", &["reserved", "shared", "free"], "who may start on the back rank"),
        choice("file_restriction", YES, "Black may not start a Yattah facing an unshielded red king"),
        number("max_lifts", [2, 0, 99], "how often each side may take a piece back in Gollon's set-up"),
        choice("promotion_piece", &["sitke", "yattah", "sin", "myin"], "what a Ne becomes"),
        choice("promotion_limited", YES, "a side may promote only while it has no such piece"),
        choice(
            "promotion_squares",
            &["diagonals", "far-half", "none"],
            "where on the long diagonals a Ne promotes",
        ),
        choice("promotion_on_arrival", YES, "a Ne may promote in the turn that it arrives"),
        choice("promotion_placement", &["same", "adjacent", "diagonal"], "where the new piece may be put"),
        choice("promotion_last_pawn", NO, "a side's only Ne may promote anywhere"),
        choice("promotion_quiet", NO, "a promotion may not attack or give check"),
        choice("stalemate", &["illegal", "draw", "win", "loss"], "what giving stalemate is"),
        choice("dead_positions", &["minimal", "modern"], "which material is a draw at once"),
        choice("counting", NO, "a lone king draws by outlasting a count"),
        number("quiet_plies", [100, 1, 10_000], "plies without progress that draw"),
        number("repetitions", [3, 2, 100], "occurrences of a position that draw"),
        choice("bare_king", &["plays-on", "loses"], "what becomes of a side that has only its king"),
        leaps("sitke_moves", Leaps::USUAL[0], "the Sit-ke's leaps, in Betza's notation"),
        leaps("sin_moves", Leaps::USUAL[1], "the Sin's leaps"),
        leaps("myin_moves", Leaps::USUAL[2], "the Myin's leaps"),
    ],
    presets: &[
        Preset {
            aliases: &["sittuyin-federation"],
            ..preset("sittuyin", "", "Burmese chess, by the Burmese Chess Federation's rules")
        },
        preset(
            "sittuyin-falkener",
            "promotion_piece=yattah,promotion_limited=false",
            "a Ne promotes to a Yattah",
        ),
        preset("sittuyin-gollon", "promotion_placement=adjacent", "the new Sit-ke may be put on a neighbour"),
        preset(
            "sittuyin-gollon-setup",
            "setup=gollon,back_rank=free,file_restriction=false",
            "the sides arrange in turn, and may rearrange",
        ),
        preset(
            "sittuyin-curtain",
            "setup=curtain,file_restriction=false",
            "the sides arrange out of each other's sight",
        ),
        preset(
            "sittuyin-modern",
            "setup=alternating,back_rank=shared,file_restriction=false,promotion_squares=far-half,\
             promotion_on_arrival=false,promotion_placement=diagonal,promotion_last_pawn=true,\
             promotion_quiet=true,stalemate=draw,dead_positions=modern,counting=true",
            "the game that Fairy-Stockfish plays",
        ),
    ],
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setup {
    /// Red makes all eight drops, then Black.
    Sequential,
    /// The same turns, out of each other's sight.
    Curtain,
    Alternating,
    /// Alternating, with lifts and displaced Ne (Gollon, as quoted by Nicolaus).
    Gollon,
}

/// Where the promoted piece may be put, besides the promotion square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Placement {
    Same,
    Adjacent,
    Diagonal,
}

impl Placement {
    pub fn around(self, square: Square) -> u64 {
        match self {
            Placement::Same => 0,
            Placement::Adjacent => usual_steps(Role::Mingyi, Player::First, square.bit()),
            Placement::Diagonal => usual_steps(Role::Sitke, Player::First, square.bit()),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Promotion {
    pub role: Role,
    pub limited: bool,
    /// For each side.
    pub squares: [u64; 2],
    pub on_arrival: bool,
    pub placement: Placement,
    pub last_pawn: bool,
    pub quiet: bool,
}

/// What giving stalemate is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stalemate {
    Illegal,
    Draw,
    Win,
    Loss,
}

/// Which material draws at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DeadPositions {
    /// Under rules by which any one piece might win.
    BareKings,
    Minimal,
    Modern,
}

#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub attacks: Arc<Attacks>,
    pub setup: Setup,
    yattah_area: [u64; 2],
    other_area: [u64; 2],
    pub file_restriction: bool,
    pub max_lifts: u8,
    pub promotion: Promotion,
    pub stalemate: Stalemate,
    pub bare_king_loses: bool,
    pub dead_positions: DeadPositions,
    pub counting: bool,
    pub quiet_plies: u16,
    pub repetitions: u16,
}

impl Options {
    pub fn read(rules: &Rules) -> Result<Options, RulesError> {
        let setup = match rules.choice("setup") {
            "sequential" => Setup::Sequential,
            "curtain" => Setup::Curtain,
            "alternating" => Setup::Alternating,
            _ => Setup::Gollon,
        };
        let (back_rank, file_restriction) = (rules.choice("back_rank"), rules.flag("file_restriction"));
        if file_restriction && (setup != Setup::Sequential || back_rank != "reserved") {
            return Err(RulesError::Contradiction(
                "file_restriction=true needs setup=sequential and back_rank=reserved; add file_restriction=false",
            ));
        }
        let both = |set| Player::BOTH.map(|player| for_side(set, player));
        let inner = if setup == Setup::Gollon { INNER_ZONE | PAWN_LINE } else { INNER_ZONE };
        let half = match rules.choice("promotion_squares") {
            "diagonals" => !0,
            "far-half" => FAR_HALF,
            _ if rules.flag("promotion_last_pawn") => {
                return Err(RulesError::Contradiction(
                    "promotion_squares=none needs promotion_last_pawn=false; add that",
                ));
            }
            _ => 0,
        };
        let attacks =
            Attacks::new(["sitke_moves", "sin_moves", "myin_moves"].map(|name| Leaps(rules.number(name))));
        let stalemate = match rules.choice("stalemate") {
            "illegal" => Stalemate::Illegal,
            "draw" => Stalemate::Draw,
            "win" => Stalemate::Win,
            _ => Stalemate::Loss,
        };
        let bare_king_loses = rules.choice("bare_king") == "loses";
        let any_piece_may_win =
            !attacks.is_usual() || bare_king_loses || matches!(stalemate, Stalemate::Win | Stalemate::Loss);
        Ok(Options {
            attacks: Arc::new(attacks),
            setup,
            yattah_area: both(if back_rank == "free" { BACK_RANK | inner } else { BACK_RANK }),
            other_area: both(if back_rank == "reserved" { inner } else { BACK_RANK | inner }),
            file_restriction,
            max_lifts: rules.number("max_lifts") as u8,
            promotion: Promotion {
                role: match rules.choice("promotion_piece") {
                    "sitke" => Role::Sitke,
                    "yattah" => Role::Yattah,
                    "sin" => Role::Sin,
                    _ => Role::Myin,
                },
                limited: rules.flag("promotion_limited"),
                squares: both(LONG_DIAGONALS & half),
                on_arrival: rules.flag("promotion_on_arrival"),
                placement: match rules.choice("promotion_placement") {
                    "same" => Placement::Same,
                    "adjacent" => Placement::Adjacent,
                    _ => Placement::Diagonal,
                },
                last_pawn: rules.flag("promotion_last_pawn"),
                quiet: rules.flag("promotion_quiet"),
            },
            stalemate,
            bare_king_loses,
            dead_positions: match rules.choice("dead_positions") {
                _ if any_piece_may_win => DeadPositions::BareKings,
                "minimal" => DeadPositions::Minimal,
                _ => DeadPositions::Modern,
            },
            counting: rules.flag("counting"),
            quiet_plies: rules.number("quiet_plies"),
            repetitions: rules.number("repetitions"),
        })
    }

    /// Where `player` may drop `role`.
    #[inline]
    pub fn area(&self, role: Role, player: Player) -> u64 {
        if role == Role::Yattah { self.yattah_area[player.index()] } else { self.other_area[player.index()] }
    }

    #[inline]
    pub fn bans_stalemate(&self) -> bool {
        self.stalemate == Stalemate::Illegal
    }

    /// Whether a side makes all its drops in a row.
    #[inline]
    pub fn drops_in_a_row(&self) -> bool {
        matches!(self.setup, Setup::Sequential | Setup::Curtain)
    }
}
