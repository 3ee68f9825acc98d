//! Legal moves, which are the basic moves less those that the stalemate ban forbids, and the end of a game.

use std::ops::ControlFlow;

use kwet_game::{Ending, Player};

use crate::basic::{Generator, Group, Visit, break_at_a_turn};
use crate::board::{DARK, Role, Square, forward, squares};
use crate::options::{DeadPositions, Options, Stalemate};
use crate::state::State;
use crate::turn::Move;

#[inline]
pub(crate) fn visit_legal(state: &State, options: &Options, visit: &mut impl Visit) -> ControlFlow<()> {
    let risky = if options.bans_stalemate() { risky_squares(state, options) } else { 0 };
    Generator::new(state, options).visit(&mut |mut group: Group| {
        if (group.targets | group.via) & risky != 0 {
            group.targets &= !banned(state, options, &group, risky);
        }
        visit(group)
    })
}

fn banned(state: &State, options: &Options, group: &Group, risky: u64) -> u64 {
    let suspects = group.targets & if group.via & risky == 0 { risky } else { !0 };
    squares(suspects)
        .filter(|&target| is_stalemate(&state.after(Move::of(group.action(target)), options), options))
        .fold(0, |set, target| set | target.bit())
}

pub(crate) fn is_stalemate(state: &State, options: &Options) -> bool {
    let generator = Generator::new(state, options);
    !generator.in_check() && !generator.has_move()
}

/// The squares that a turn must reach if it is to stalemate; any other leaves a man that can plainly move.
#[inline]
fn risky_squares(state: &State, options: &Options) -> u64 {
    let (us, them) = (state.mover, state.mover.other());
    let free_ne = |player: Player| state.men(player, Role::Ne) & forward(!state.occupied(), player.other());
    if options.drops_in_a_row() && state.hand(us).has_several() {
        // The same side acts again. Its drop blocks at most one Ne, and at most four are pinned.
        return if free_ne(us).count_ones() > 5 && free_ne(them).count_ones() > 5 { 0 } else { !0 };
    }
    if state.open.is_some() && state.hand(us).is_empty() {
        // A lift's target is the square that it leaves, which this shortcut knows nothing of.
        return !0;
    }
    let unpinnable = !state.king(them).map_or(0, |king| king.file() | king.rank());
    let ne = free_ne(them) & unpinnable;
    if ne != 0 {
        // One turn captures at most one Ne and blocks at most one more.
        let others = ne & (ne - 1);
        let witness = ne ^ others;
        return if others & others.wrapping_sub(1) != 0 { 0 } else { witness | forward(witness, them) };
    }
    // A piece cannot be blocked, since it may capture the blocker.
    for role in [Role::Yattah, Role::Myin, Role::Sin, Role::Sitke] {
        let can_move = |&from: &Square| options.attacks.of(role, them, from, !0) & !state.side(them) != 0;
        if let Some(witness) = squares(state.men(them, role) & unpinnable).find(can_move) {
            return witness.bit();
        }
    }
    !0
}

#[inline]
pub(crate) fn ending(state: &State, options: &Options) -> Option<Ending> {
    if visit_legal(state, options, &mut break_at_a_turn).is_continue() {
        return Some(without_a_move(state, options));
    }
    if options.stalemate == Stalemate::Draw && can_only_promote(state, options) {
        Some(Ending::draw("stalemate"))
    } else if options.bare_king_loses
        && let Some(loser) = only_bare_king(state)
    {
        Some(Ending::win(loser.other(), "bare king"))
    } else if is_dead(state, options) {
        Some(Ending::draw("dead position"))
    } else if state.count.is_some_and(|count| count.plies > count.limit) {
        Some(Ending::draw("counting"))
    } else if state.quiet >= options.quiet_plies {
        Some(Ending::draw("quiet plies"))
    } else {
        None
    }
}

fn without_a_move(state: &State, options: &Options) -> Ending {
    let generator = Generator::new(state, options);
    if generator.has_move() {
        Ending::draw("every move stalemates")
    } else if generator.in_check() {
        Ending::win(state.mover.other(), "checkmate")
    } else {
        match options.stalemate {
            Stalemate::Illegal | Stalemate::Draw => Ending::draw("stalemate"),
            Stalemate::Win => Ending::win(state.mover.other(), "stalemate"),
            Stalemate::Loss => Ending::win(state.mover, "stalemate"),
        }
    }
}

/// The side that has nothing but its king, unless both are so.
fn only_bare_king(state: &State) -> Option<Player> {
    let men = |player| Role::ALL.into_iter().map(|role| state.owned(player, role)).sum::<u32>();
    Player::BOTH.into_iter().find(|&player| men(player) == 1 && men(player.other()) > 1)
}

/// A king and one Ne are not forced to promote.
#[inline]
fn can_only_promote(state: &State, options: &Options) -> bool {
    let besides_king = state.side(state.mover) & !state.all(Role::Mingyi);
    besides_king.is_power_of_two() && besides_king & state.all(Role::Ne) != 0 && {
        let generator = Generator::new(state, options);
        state.hand(state.mover).is_empty() && !generator.in_check() && !generator.has_step()
    }
}

#[inline]
fn is_dead(state: &State, options: &Options) -> bool {
    if state.all(Role::Yattah) | state.all(Role::Sin) != 0 || state.is_arranging() {
        return false;
    }
    let men = state.occupied() & !state.all(Role::Mingyi);
    if options.dead_positions == DeadPositions::BareKings {
        return men == 0;
    }
    let is_modern = options.dead_positions == DeadPositions::Modern;
    if men & men.wrapping_sub(1) == 0 {
        let ne_is_harmless = is_modern && options.promotion.role == Role::Sitke;
        return state.all(Role::Ne) == 0 || ne_is_harmless;
    }
    is_modern && men == state.all(Role::Sitke) && (men & DARK == 0 || men & !DARK == 0)
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow::Continue;

    use kwet_game::{Game, seeded_rng};

    use super::*;
    use crate::Sittuyin;

    #[test]
    fn the_shortcut_bans_the_same_moves_as_trying_every_one() {
        let mut bans = 0;
        let mixes = kwet_conformance::random_mixes::<Sittuyin>(16);
        for game in
            kwet_conformance::presets::<Sittuyin>().chain(mixes).filter(|game| game.options.bans_stalemate())
        {
            for state in
                (0..40).flat_map(|seed| kwet_conformance::random_game(&game, &mut seeded_rng(seed, &[])))
            {
                let mut basic = Vec::new();
                let _ = Generator::new(&state, &game.options).visit(&mut |group: Group| {
                    basic.extend(squares(group.targets).map(|target| group.action(target)));
                    Continue(())
                });
                let mut legal = Vec::new();
                game.actions(&state, &mut legal);
                bans += basic.len() - legal.len();
                basic.retain(|&action| !is_stalemate(&game.apply(&state, action), &game.options));
                assert_eq!(legal, basic, "{}", game.fen(&state));
            }
        }
        assert!(bans > 0);
    }
}
