//! The steps from two pictures to a match, laid open. They run the same code that searches.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::evidence::{Evidence, Judgement, Side};
use super::features::{Entry, Features, Query, describe};
use super::outline::Match;
use super::pairs::Pair;
use super::ransac::{Arrow, Trial};
use super::votes::{compare, probes};
use crate::picture::Picture;

/// A keypoint of the query and one of the result, by their numbers.
type Link = [usize; 2];

/// A keypoint, in fractions of its picture's longer side.
#[derive(Debug, Serialize, Deserialize, Tsify)]
pub struct ShownKeypoint {
    /// Its centre.
    pub place: [f32; 2],
    /// Which way it points, and its blur as the length.
    pub arrow: [f32; 2],
}

/// Two keypoints with the same word and nearly the same signature.
#[derive(Debug, Serialize, Deserialize, Tsify)]
pub struct ShownVote {
    /// The keypoints.
    #[tsify(type = "[number, number]")]
    pub link: Link,
    /// The word.
    pub word: usize,
    /// How far the result's keypoint is turned from the query's, in degrees.
    pub turn: f32,
    /// How many times as large it is.
    pub scale: f32,
    /// Whether it lies in the bin with the most votes.
    pub wins: bool,
}

/// A trial of RANSAC that beat all before it.
#[derive(Debug, Serialize, Deserialize, Tsify)]
pub struct ShownTrial {
    /// Counted from 1.
    pub number: usize,
    /// The three pairs that it drew.
    #[tsify(type = "[number, number][]")]
    pub drawn: Vec<Link>,
    /// The pairs that agree with its map.
    #[tsify(type = "[number, number][]")]
    pub inliers: Vec<Link>,
}

/// Why two pictures match, or do not.
#[derive(Debug, Default, Serialize, Deserialize, Tsify)]
pub struct Proof {
    /// The query's keypoints and the result's.
    pub keypoints: [Vec<ShownKeypoint>; 2],
    /// The words that they share.
    pub votes: Vec<ShownVote>,
    /// The pairs that RANSAC chooses from.
    #[tsify(type = "[number, number][]")]
    pub tentative: Vec<Link>,
    /// Its way to the best map.
    pub trials: Vec<ShownTrial>,
    /// The distinct points that this map lays on each other.
    #[tsify(type = "[number, number][]")]
    pub points: Vec<Link>,
    /// The percentage of the overlap that they cover.
    pub coverage: f32,
    /// The match, if they confirm one.
    #[tsify(optional)]
    pub found: Option<Match>,
}

/// Lays a query on a result's working copy.
pub fn prove(query: &Picture, result: &Picture) -> Proof {
    let (query, description) = (Query::new(query), describe(result));
    let (sides, stored) = (Side::both(&query), Features::stored(&description));
    let [plain, mirror] = sides.each_ref().map(|side| Evidence::new(side, &stored));
    let worth = |evidence: &Option<Evidence>| evidence.as_ref().map(|found| (found.judgement(), found.pairs.len()));
    let mirrored = worth(&mirror) > worth(&plain).max(Some((Judgement::Chance, usize::MAX)));
    let (side, evidence) = if mirrored { (&sides[1], mirror) } else { (&sides[0], plain) };

    let shown = |arrow: &Arrow| {
        let fractions = |vector: Vec2| (vector / super::FRAME).to_array();
        ShownKeypoint { place: fractions(arrow.place), arrow: fractions(arrow.heading * arrow.size) }
    };
    // A feature has the same number in the query and in its mirror image.
    let keypoints = [&sides[0].arrows, &Arrow::all(&stored.keypoints)].map(|arrows| arrows.iter().map(shown).collect());
    let proof = Proof { keypoints, votes: votes(side.features, &stored, &description.words), ..Proof::default() };
    let Some(evidence) = evidence else { return proof };
    let links = |pairs: &[Pair]| pairs.iter().map(|pair| [pair.query, pair.stored]).collect::<Vec<Link>>();
    let trial = |trial: &Trial| ShownTrial {
        number: trial.number + 1,
        drawn: links(&trial.drawn),
        inliers: links(&trial.fit.inliers),
    };
    let is_confirmed = evidence.judgement() == Judgement::Confirmed;
    Proof {
        tentative: links(&evidence.tentative),
        trials: evidence.trials.iter().map(trial).collect(),
        points: links(&evidence.pairs),
        coverage: 100.0 * evidence.agreement.coverage,
        found: is_confirmed.then(|| Match::new(&evidence, side.features, &stored, mirrored)),
        ..proof
    }
}

fn votes(query: &Features, stored: &Features, words: &[u8]) -> Vec<ShownVote> {
    let (probes, mut cast, mut bins) = (probes(query), Vec::new(), super::votes::Bins::default());
    for (number, entry) in Entry::all(words).enumerate() {
        for &(probe, feature) in probes.iter().filter(|(probe, _)| probe.key() == entry.key()) {
            cast.extend(compare(probe, entry).map(|(_, bin)| ([usize::from(feature), number], entry.key(), bin)));
        }
    }
    let winner = cast.iter().map(|(_, _, bin)| bins.add(*bin, 1)).max().map(|(_, winner)| winner);
    let vote = |(link, word, bin): (Link, usize, _)| {
        let (from, to) = (query.keypoints[link[0]], stored.keypoints[link[1]]);
        let turn = 360.0 * ((to.turn - from.turn + 0.5).rem_euclid(1.0) - 0.5);
        let wins = super::votes::Bins::around(bin).into_iter().any(|bin| Some(bin) == winner);
        ShownVote { link, word, turn, scale: libm::exp2f(to.octave - from.octave), wins }
    };
    cast.into_iter().map(vote).collect()
}
