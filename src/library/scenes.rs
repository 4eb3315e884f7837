//! Shots of one scene that look too different for the graph to be sure, but that local features confirm.

use super::confirming::KINDS;
use super::{Counter, Data, Gathered, Host, Job, Library, LibraryError, Result, Task, in_lanes};
use crate::collection::Id;
use crate::graph::SAME_SUBJECT;
use crate::methods::Method;
use crate::methods::local::{self, Description};
use crate::search::Rows;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// The derived row of the pairs that were checked, so that none is checked again after an import or a removal.
const CHECKED: &str = "same-scenes";
/// Neighbours of a lower cosine than this are not worth checking.
const LEAST_COSINE: f32 = 0.6;
/// So many of each picture's neighbours are looked at. One with more that are alike has its group without the rest.
const NEAREST: usize = 5;
/// A task takes the pairs between two blocks of so many ids, so that it needs the rows of few segments.
const BLOCK: Id = 1024;

/// A byte for each of `pairs`, which says whether it shows one scene.
pub(super) fn check_pairs(pairs: &[[Id; 2]], rows: &Rows) -> Vec<u8> {
    let descriptions: HashMap<Id, Description> =
        rows.iter().map(|(id, row)| (id, Description::from_row(row))).collect();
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

    /// Those of them that geometry confirms.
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
        let check = async |pairs: &Vec<[Id; 2]>| {
            job.check()?;
            let ids = pairs.as_flattened().iter().copied().collect::<BTreeSet<Id>>().into_iter().collect();
            let Gathered { ids, stored, .. } = self.gather(job, ids, KINDS.to_vec()).await?;
            let outcomes = job.run(Task::SameScenes { ids, pairs: pairs.clone() }, stored).await?.bytes().await?;
            counter.advance(job, pairs.len());
            Ok(outcomes)
        };
        let outcomes = in_lanes(by_blocks.values(), job.lanes(), check).await?.concat();
        checked.extend(by_blocks.into_values().flatten().zip(outcomes).map(|(pair, outcome)| (pair, outcome == 1)));
        let current: BTreeMap<[Id; 2], bool> =
            pairs.iter().filter_map(|pair| Some((*pair, *checked.get(pair)?))).collect();
        let stored = postcard::to_allocvec(&current).unwrap_or_default();
        self.set_derived(CHECKED, &version, Some(H::Data::of(&stored))).await?;
        Ok(pairs.into_iter().filter(|pair| current.get(pair) == Some(&true)).collect())
    }
}
