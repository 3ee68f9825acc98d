//! Equilibria of zero-sum matrix games, by regret matching+ (Tammelin, 2014).

/// Far below the error of any payoff that games can give.
const TOLERANCE: f64 = 1e-5;
const MOST_ITERATIONS: u32 = 200_000;

/// The mixtures of the row player, who wants the payoff high, and of the column player.
pub(crate) fn solve(payoffs: &[Vec<f64>]) -> [Vec<f64>; 2] {
    let zeros = || [vec![0.0; payoffs.len()], vec![0.0; payoffs[0].len()]];
    let (mut regrets, mut sums) = (zeros(), zeros());
    for iteration in 1..=MOST_ITERATIONS {
        for side in 0..2 {
            let (own, gains) = (shares(&regrets[side]), gains(payoffs, side, &shares(&regrets[1 - side])));
            let mean = dot(&own, &gains);
            for (choice, gain) in gains.into_iter().enumerate() {
                regrets[side][choice] = (regrets[side][choice] + gain - mean).max(0.0);
                // Only the average converges, and it does so sooner when later mixtures weigh more.
                sums[side][choice] += f64::from(iteration).powi(2) * own[choice];
            }
        }
        if iteration % 64 == 0 && gap(payoffs, &sums.each_ref().map(|sum| shares(sum))) < TOLERANCE {
            break;
        }
    }
    sums.map(|sum| shares(&sum))
}

/// What each choice of `side` gains against the other's mixture.
fn gains(payoffs: &[Vec<f64>], side: usize, other: &[f64]) -> Vec<f64> {
    let of_column = |column: usize| -payoffs.iter().zip(other).map(|(row, p)| p * row[column]).sum::<f64>();
    match side {
        0 => payoffs.iter().map(|row| dot(row, other)).collect(),
        _ => (0..payoffs[0].len()).map(of_column).collect(),
    }
}

/// What the two sides could gain between them by changing their mixtures: zero at an equilibrium.
fn gap(payoffs: &[Vec<f64>], mixtures: &[Vec<f64>; 2]) -> f64 {
    (0..2).map(|side| gains(payoffs, side, &mixtures[1 - side]).into_iter().fold(f64::MIN, f64::max)).sum()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// In proportion to `weights`, or uniform if they are all zero.
pub(crate) fn shares(weights: &[f64]) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights
        .iter()
        .map(|weight| if total > 0.0 { weight / total } else { 1.0 / weights.len() as f64 })
        .collect()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[track_caller]
    fn assert_solved(payoffs: &[&[f64]], expected: [&[f64]; 2]) {
        let found = solve(&Vec::from_iter(payoffs.iter().map(|row| row.to_vec())));
        for (found, expected) in found.iter().zip(expected.map(shares)) {
            assert!(
                found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-3),
                "{found:?}, not {expected:?}"
            );
        }
    }

    #[test]
    fn known_games_get_their_known_equilibria() {
        // Matching pennies, and rock, paper, scissors.
        assert_solved(&[&[1., -1.], &[-1., 1.]], [&[1., 1.]; 2]);
        assert_solved(&[&[0., -1., 1.], &[1., 0., -1.], &[-1., 1., 0.]], [&[1., 1., 1.]; 2]);
        // With stakes, each sign is shown in proportion to the stake between the other two.
        assert_solved(&[&[0., -1., 2.], &[1., 0., -5.], &[-2., 5., 0.]], [&[5., 2., 1.]; 2]);
        // Odd or even, with one or two fingers: each side shows one finger seven times in twelve.
        assert_solved(&[&[-2., 3.], &[3., -4.]], [&[7., 5.]; 2]);
        // A saddle point.
        assert_solved(&[&[4., 1., -3.], &[3., 2., 5.], &[0., 1., 6.]], [&[0., 1., 0.]; 2]);
        // A diagonal game is played in inverse proportion to its entries. The last column is dominated.
        assert_solved(
            &[&[1., 0., 0., 2.], &[0., 2., 0., 1.], &[0., 0., 4., 1.]],
            [&[4., 2., 1.], &[4., 2., 1., 0.]],
        );
        assert_solved(&[&[0.5, 0.2, 0.7]], [&[1.], &[0., 1., 0.]]);
    }

    #[test]
    fn no_reply_gains_against_the_solution_of_a_large_random_game() {
        let mut rng = kwet_game::seeded_rng(1, &[]);
        let payoffs = Vec::from_iter((0..32).map(|_| Vec::from_iter((0..27).map(|_| rng.random::<f64>()))));
        let [rows, columns] = solve(&payoffs);
        let by_column =
            (0..27).map(|column| (0..32).map(|row| rows[row] * payoffs[row][column]).sum::<f64>());
        let floor = by_column.fold(f64::MAX, f64::min);
        assert!(payoffs.iter().all(|row| dot(row, &columns) < floor + 1e-4));
    }
}
