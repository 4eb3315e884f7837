//! Shots of one scene that look too different for the graph to be sure, but that local features confirm.

use super::confirming::KINDS;
use super::{Counter, Data, Host, Job, Library, LibraryError, Result, Task, in_lanes};
use crate::collection::Id;
use crate::collection::pairs::bring_together;
use crate::graph::SAME_SUBJECT;
use crate::methods::local::{self, Description};
use crate::methods::{Kind, Method};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// The derived row of the pairs that were checked, so that none is checked again after an import or a removal.
const CHECKED: &str = "same-scenes";
/// Neighbours of a lower cosine than this are not worth checking.
const LEAST_COSINE: f32 = 0.6;
/// So many of each picture's neighbours are looked at. One with more that are alike has its group without the rest.
const NEAREST: usize = 5;
/// The features of two blocks of so many ids are in memory at a time, which take 180 MB.
const BLOCK: Id = 1 << 14;
const PAIRS_PER_TASK: usize = 400;

/// A byte for each of `pairs`, which says whether it shows one scene. `rows` has the features of each of `ids`.
pub(super) fn check_pairs(pairs: &[[Id; 2]], ids: Vec<Id>, rows: &[u8]) -> Vec<u8> {
    let rows = rows.chunks_exact(KINDS.iter().map(Kind::bytes).sum());
    let descriptions: HashMap<Id, Description> = ids.into_iter().zip(rows.map(Description::from_row)).collect();
    pairs
        .iter()
        .map(|[first, second]| u8::from(local::same_scene(&descriptions[first], &descriptions[second])))
        .collect()
}

impl<H: Host> Library<H> {
    /// The neighbours in the graph that are too far apart to be taken for one subject, nearest first.
    async fn doubtful_neighbours(&self, job: &impl Job<H::Data>) -> Result<Vec<[Id; 2]>> {
        self.graph(job, Method::Quick).await?;
        self.ready(job, Method::Quick, false).await?;
        let collection = self.collection();
        let index = collection.index(Method::Quick)?;
        let mut pairs = index.graph().ok_or(LibraryError::Changed)?.similar_pairs(LEAST_COSINE, NEAREST);
        pairs.retain(|(_, _, cosine)| *cosine < SAME_SUBJECT);
        pairs.sort_by(|a, b| b.2.total_cmp(&a.2));
        Ok(pairs.into_iter().map(|(a, b, _)| [a, b].map(|slot| index.ids()[slot as usize])).collect())
    }

    /// Reads the features of all `pairs` once, and gives each worker those of its own pairs.
    async fn check_scenes(&self, job: &impl Job<H::Data>, pairs: &[[Id; 2]], counter: &Counter) -> Result<Vec<u8>> {
        let ids_of = |pairs: &[[Id; 2]]| Vec::from_iter(BTreeSet::from_iter(pairs.as_flattened().iter().copied()));
        let features = self.gather(job, ids_of(pairs), KINDS.to_vec()).await?.into_pieces().await?;
        let check = async |pairs: &[[Id; 2]]| {
            job.check()?;
            let ids = ids_of(pairs);
            let pieces: Vec<H::Data> = ids.iter().flat_map(|id| features[id].clone()).collect();
            let rows = H::Data::of(&H::Data::joined(&pieces).await?);
            let outcomes = job.run(Task::SameScenes { ids, pairs: pairs.to_vec() }, vec![rows]).await?;
            counter.advance(job, pairs.len());
            outcomes.bytes().await
        };
        Ok(in_lanes(pairs.chunks(PAIRS_PER_TASK), job.lanes(), check).await?.concat())
    }

    /// The doubtful neighbours that geometry confirms.
    pub async fn same_scenes(&self, job: &impl Job<H::Data>) -> Result<Vec<[Id; 2]>> {
        self.describe(job, &KINDS, &self.live_segments()).await?;
        let (pairs, version) = (self.doubtful_neighbours(job).await?, local::VERSION.to_string());
        let mut checked: BTreeMap<[Id; 2], bool> = match self.derived(CHECKED, &version).await? {
            Some(stored) => postcard::from_bytes(&stored.bytes().await?).unwrap_or_default(),
            None => BTreeMap::new(),
        };
        let mut by_blocks: BTreeMap<[Id; 2], Vec<[Id; 2]>> = BTreeMap::new();
        for &[a, b] in pairs.iter().filter(|pair| !checked.contains_key(*pair)) {
            by_blocks.entry([a.min(b) / BLOCK, a.max(b) / BLOCK]).or_default().push([a, b]);
        }
        let counter = Counter::new("Matching scenes", by_blocks.values().map(Vec::len).sum());
        for mut pairs in by_blocks.into_values() {
            bring_together(&mut pairs, |pair| *pair);
            let outcomes = self.check_scenes(job, &pairs, &counter).await?;
            checked.extend(pairs.into_iter().zip(outcomes).map(|(pair, outcome)| (pair, outcome == 1)));
        }
        let current: BTreeMap<[Id; 2], bool> =
            pairs.iter().filter_map(|pair| Some((*pair, *checked.get(pair)?))).collect();
        let stored = postcard::to_allocvec(&current).unwrap_or_default();
        self.set_derived(CHECKED, &version, Some(H::Data::of(&stored))).await?;
        Ok(pairs.into_iter().filter(|pair| current.get(pair) == Some(&true)).collect())
    }
}
