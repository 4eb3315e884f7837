//! How sure a mean over queries is, and whether two methods really differ. Both use Student's t.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;
use tsify::Tsify;

const CONFIDENCE: f64 = 0.95;

/// The standard error of the mean of `values`, and the distribution of that mean in such errors. Needs two values.
fn spread(values: &[f64]) -> Option<(f64, StudentsT)> {
    let count = values.len() as f64;
    let distribution = StudentsT::new(0.0, 1.0, count - 1.0).ok()?;
    Some((values.std_dev() / count.sqrt(), distribution))
}

/// The 95% confidence interval of the mean of `values`, if there are two or more.
pub fn interval(values: &[f64]) -> Option<[f64; 2]> {
    let (error, distribution) = spread(values)?;
    let reach = error * distribution.inverse_cdf(0.5 + CONFIDENCE / 2.0);
    Some([values.mean() - reach, values.mean() + reach])
}

/// A paired t-test of one run's AP against another's, on the same queries.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct PairedTest {
    /// This run's mAP less the other's.
    pub difference: f64,
    /// Its 95% confidence interval. Absent for a single query.
    #[tsify(optional)]
    pub interval: Option<[f64; 2]>,
    /// Two-sided: the chance of so large a difference between methods that are equally good. Absent for a single query.
    #[tsify(optional)]
    pub p: Option<f64>,
    /// The queries on which this run is better.
    pub wins: usize,
    /// Those on which it is worse.
    pub losses: usize,
}

impl PairedTest {
    /// Tests `own` against `other`, which are in the same order.
    pub fn new(own: &[f64], other: &[f64]) -> Self {
        let differences: Vec<f64> = own.iter().zip(other).map(|(own, other)| own - other).collect();
        let difference = differences.as_slice().mean();
        let p = spread(&differences).map(|(error, distribution)| {
            if difference == 0.0 { 1.0 } else { 2.0 * distribution.sf(difference.abs() / error) }
        });
        let count = |is_counted: fn(&&f64) -> bool| differences.iter().filter(is_counted).count();
        Self {
            difference,
            interval: interval(&differences),
            p,
            wins: count(|d| **d > 0.0),
            losses: count(|d| **d < 0.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_own_sleep_data_give_the_textbook_figures() {
        let first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0];
        let second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
        let PairedTest { difference, interval, p, wins, losses } = PairedTest::new(&second, &first);
        let [low, high] = interval.unwrap();
        assert_eq!(format!("{difference:.2} {low:.4} {high:.4} {:.6}", p.unwrap()), "1.58 0.7001 2.4599 0.002833");
        assert_eq!((wins, losses), (9, 0));
    }

    #[test]
    fn equal_runs_do_not_differ_a_steady_gain_does_and_one_query_cannot_tell() {
        assert_eq!(PairedTest::new(&[1.0, 2.0], &[1.0, 2.0]).p, Some(1.0));
        assert_eq!(PairedTest::new(&[2.0, 3.0], &[1.0, 2.0]).p, Some(0.0));
        assert_eq!((PairedTest::new(&[2.0], &[1.0]).p, interval(&[2.0])), (None, None));
    }
}
