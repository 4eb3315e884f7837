//! Searching a whole collection: every picture gets votes, and geometry checks those with the most.

use std::collections::HashSet;

use futures::lock::Mutex;

use super::evidence::{Evidence, Judgement, LEAST_POINTS, Side};
use super::features::{Description, Features, Query};
use super::inverted::Shard;
use super::outline::Match;
use super::votes::{Ballot, Candidate};

/// Enough for the inverted lists of about 27,000 pictures.
const MEMORY_BYTES: usize = 96 << 20;
/// Candidates checked in one round. There is another as long as the later half of a round has a match.
const ROUND: usize = 16;
/// The most candidates checked for one query.
const MOST_CHECKED: usize = 192;
/// A feature of the query is *common* once it is part of this many fits that were not confirmed.
const COMMON: u8 = 3;
/// Unless it covers this much, a match needs this share of points that are not common.
const FULL_COVERAGE: f32 = 0.8;
const LEAST_OWN_SHARE: f32 = 0.2;

/// Where the stored rows are.
#[allow(async_fn_in_trait, reason = "the engine has one thread")]
pub trait Shelf {
    /// Why rows could not be read.
    type Error;
    /// The [`Description::words`] of `ids`, one after another.
    async fn words(&self, ids: &[u32]) -> Result<Vec<u8>, Self::Error>;
    /// The descriptions of `ids`.
    async fn descriptions(&self, ids: &[u32]) -> Result<Vec<Description>, Self::Error>;
}

/// The pictures to search.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// Those that are on the shelf, in the collection's order.
    pub pictures: &'a [u32],
    /// Whether one may be a result.
    pub is_wanted: &'a dyn Fn(u32) -> bool,
    /// Some of them that are worth checking even without votes, as a tight crop has few features.
    pub lookalikes: &'a [u32],
}

/// What a search found.
#[derive(Debug, Default, PartialEq)]
pub struct Findings {
    /// The confirmed pictures, best first.
    pub matches: Vec<(u32, Match)>,
    /// Pictures that fell just short, in the same order.
    pub likely: Vec<u32>,
    /// Whether the search stopped while it was still finding matches.
    pub has_more: bool,
}

impl Findings {
    /// What several queries found between them. The first query's pictures come first.
    pub fn merged(all: Vec<Self>) -> Self {
        let (mut merged, mut listed) = (Self::default(), HashSet::new());
        for Self { matches, likely, has_more } in all {
            merged.matches.extend(matches.into_iter().filter(|(id, _)| listed.insert(*id)));
            merged.likely.extend(likely);
            merged.has_more |= has_more;
        }
        merged.likely.retain(|id| listed.insert(*id));
        merged
    }
}

/// The inverted lists that are held in memory. Those that do not fit are made from the shelf again for each search.
pub struct Index {
    shards: Mutex<Vec<Shard>>,
    most_bytes: usize,
}

impl Default for Index {
    fn default() -> Self {
        Self::within(MEMORY_BYTES)
    }
}

impl Index {
    /// An empty index that will hold at most `most_bytes`.
    pub fn within(most_bytes: usize) -> Self {
        Self { shards: Mutex::default(), most_bytes }
    }

    /// The memory that it holds.
    pub async fn bytes(&self) -> usize {
        self.shards.lock().await.iter().map(Shard::bytes).sum()
    }

    /// Frees its memory, unless a search is using it.
    pub fn clear(&self) {
        drop(self.shards.try_lock().map(|mut shards| std::mem::take(&mut *shards)));
    }

    /// Shows `visit` shards that between them hold each of `pictures` once.
    async fn visit<S: Shelf>(
        &self,
        shelf: &S,
        pictures: &[u32],
        positions: &Positions,
        mut visit: impl FnMut(&Shard),
    ) -> Result<(), S::Error> {
        let mut shards = self.shards.lock().await;
        let live = |shard: &Shard| shard.ids.iter().filter(|id| positions.of(**id).is_some()).count();
        if shards.iter().map(live).sum::<usize>() < pictures.len() {
            // Small shards are made again with the new pictures, so that many small imports do not leave many shards.
            shards.retain(|shard| live(shard) >= Shard::PICTURES / 2);
        }
        let mut is_held = vec![false; pictures.len()];
        for shard in shards.iter() {
            shard.ids.iter().filter_map(|id| positions.of(*id)).for_each(|position| is_held[position as usize] = true);
            visit(shard);
        }
        let mut missing: Vec<u32> =
            pictures.iter().zip(is_held).filter(|(_, is_held)| !is_held).map(|(id, _)| *id).collect();
        // Pictures with near ids are stored together.
        missing.sort_unstable();
        for ids in missing.chunks(Shard::PICTURES) {
            let shard = Shard::new(ids.to_vec(), &shelf.words(ids).await?);
            visit(&shard);
            if shards.iter().chain([&shard]).map(Shard::bytes).sum::<usize>() <= self.most_bytes {
                shards.push(shard);
            }
        }
        Ok(())
    }

    /// The pictures that show what `query` does. The answer does not depend on what is held in memory.
    pub async fn confirm<S: Shelf>(&self, shelf: &S, query: &Query, scope: Scope<'_>) -> Result<Findings, S::Error> {
        let (positions, mut ballot) = (Positions::new(scope.pictures), Ballot::new(query));
        let wanted_position = |id: u32| positions.of(id).filter(|_| (scope.is_wanted)(id));
        self.visit(shelf, scope.pictures, &positions, |shard| ballot.count(shard, wanted_position)).await?;

        let mut checks = Checks::new(query, scope.pictures);
        let (mut ranking, mut has_more) = (ballot.candidates(2 * MOST_CHECKED), true);
        while has_more && checks.tried.len() < MOST_CHECKED {
            let round: Vec<Candidate> =
                ranking.iter().copied().filter(|candidate| checks.is_open(candidate)).take(ROUND).collect();
            checks.check(shelf, &round).await?;
            has_more = round.iter().skip(ROUND / 2).any(|candidate| checks.is_confirmed(candidate.position));
            // A menu bar that hundreds of screenshots share would otherwise keep the true match out of every round.
            if ballot.strike(|feature| checks.failures[feature] >= COMMON) >= LEAST_POINTS {
                (ranking, has_more) = (ballot.candidates(2 * MOST_CHECKED), true);
            }
        }
        if !checks.fits.iter().any(|fit| fit.judgement == Judgement::Confirmed) {
            let both_ways = |position| [false, true].map(|mirrored| Candidate { position, mirrored });
            let lookalikes = scope.lookalikes.iter().filter_map(|id| wanted_position(*id)).flat_map(both_ways);
            let round: Vec<Candidate> = lookalikes.filter(|candidate| checks.is_open(candidate)).collect();
            checks.check(shelf, &round).await?;
        }
        Ok(checks.findings(has_more))
    }
}

/// Each picture's place in the collection's order, by id.
struct Positions(Vec<Option<u32>>);

impl Positions {
    fn new(pictures: &[u32]) -> Self {
        let mut positions = vec![None; pictures.iter().max().map_or(0, |id| *id as usize + 1)];
        (0..).zip(pictures).for_each(|(position, id)| positions[*id as usize] = Some(position));
        Self(positions)
    }

    fn of(&self, id: u32) -> Option<u32> {
        *self.0.get(id as usize)?
    }
}

/// A candidate that is at least likely.
struct Fit {
    position: u32,
    judgement: Judgement,
    weight: u32,
    evidence: Evidence,
    found: Match,
}

/// What geometry has said so far.
struct Checks<'a> {
    sides: [Side<'a>; 2],
    pictures: &'a [u32],
    tried: HashSet<Candidate>,
    fits: Vec<Fit>,
    /// For each feature of the query, in how many fits it agreed while the pictures as a whole did not.
    failures: Vec<u8>,
}

impl<'a> Checks<'a> {
    fn new(query: &'a Query, pictures: &'a [u32]) -> Self {
        let failures = vec![0; query.sides[0].keypoints.len()];
        Self { sides: Side::both(query), pictures, tried: HashSet::new(), fits: Vec::new(), failures }
    }

    fn is_confirmed(&self, position: u32) -> bool {
        self.fits.iter().any(|fit| fit.position == position && fit.judgement == Judgement::Confirmed)
    }

    fn is_open(&self, candidate: &Candidate) -> bool {
        !self.tried.contains(candidate) && !self.is_confirmed(candidate.position)
    }

    async fn check<S: Shelf>(&mut self, shelf: &S, round: &[Candidate]) -> Result<(), S::Error> {
        let ids: Vec<u32> = round.iter().map(|candidate| self.pictures[candidate.position as usize]).collect();
        for (&candidate, description) in round.iter().zip(shelf.descriptions(&ids).await?) {
            self.tried.insert(candidate);
            let (side, stored) = (&self.sides[usize::from(candidate.mirrored)], Features::stored(&description));
            let Some(evidence) = Evidence::new(side, &stored) else { continue };
            let judgement = evidence.judgement();
            if matches!(judgement, Judgement::SharedPart | Judgement::Likely) {
                evidence
                    .pairs
                    .iter()
                    .for_each(|pair| self.failures[pair.query] = self.failures[pair.query].saturating_add(1));
            }
            if judgement >= Judgement::Likely {
                let found = Match::new(&evidence, side.features, &stored, candidate.mirrored);
                self.fits.push(Fit {
                    position: candidate.position,
                    judgement,
                    weight: evidence.weight(side),
                    evidence,
                    found,
                });
            }
        }
        Ok(())
    }

    fn findings(mut self, has_more: bool) -> Findings {
        let stands_alone = |Fit { evidence, .. }: &Fit| {
            let own = evidence.pairs.iter().filter(|pair| self.failures[pair.query] < COMMON).count();
            evidence.agreement.coverage >= FULL_COVERAGE || own as f32 >= LEAST_OWN_SHARE * evidence.pairs.len() as f32
        };
        self.fits.retain(stands_alone);
        self.fits.sort_by_key(|fit| (std::cmp::Reverse((fit.judgement, fit.weight)), fit.position));
        let (mut findings, mut listed) = (Findings::default(), HashSet::new());
        for Fit { position, judgement, found, .. } in self.fits.into_iter().filter(|fit| listed.insert(fit.position)) {
            let id = self.pictures[position as usize];
            if judgement == Judgement::Confirmed {
                findings.matches.push((id, found))
            } else {
                findings.likely.push(id)
            }
        }
        findings.has_more = has_more && !findings.matches.is_empty();
        findings
    }
}
