//! A trial's descriptors, rankings and judgements, in the forms that Python's tools read.

use super::{Scoring, Subset, Trial};
use crate::exchange::npz;
use crate::exchange::trec::{JUNK, field};
use crate::search::{Leads, Nearest, Ranker};
use std::io;
use std::ops::Range;

/// What a browser saves, and Python reads, on an ordinary laptop.
const LARGEST_RUN_BYTES: u64 = 1_000_000_000;
/// A line's `Q0`, rank, score and spaces, at most.
const NUMBERS_BYTES: u64 = 20;

impl Subset {
    /// The judgements by which its queries are scored, as TREC qrels.
    pub fn qrels(&self) -> String {
        let (members, mut text) = (self.members(), String::new());
        for query in &self.queries {
            let junk = query.judged.iter().flat_map(|judged| &judged.junk).map(|slot| (*slot, JUNK));
            let own = field(self.path(query.slot));
            for (slot, grade) in self.relevant(query, &members).into_iter().map(|slot| (slot, 1)).chain(junk) {
                text += &format!("{own} 0 {} {grade}\n", field(self.path(slot)));
            }
        }
        text
    }

    /// Refuses a run of `depth` results for each query that would be too large, or could not tell two pictures apart.
    pub fn check_run(&self, depth: usize, tag: &str) -> Result<(), String> {
        let mut paths: Vec<&str> = self.names.iter().map(|(path, _)| path.as_str()).collect();
        paths.sort_unstable();
        if let Some(pair) = paths.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(format!("Two pictures have the path “{}”, and a run file knows pictures by path.", pair[0]));
        }
        let path_bytes = paths.iter().map(|path| path.len() as u64).sum::<u64>() / paths.len().max(1) as u64;
        let rank_bytes = self.queries.len() as u64 * (2 * path_bytes + tag.len() as u64 + NUMBERS_BYTES);
        if rank_bytes * depth.min(paths.len()) as u64 <= LARGEST_RUN_BYTES {
            return Ok(());
        }
        let deepest = LARGEST_RUN_BYTES / rank_bytes;
        Err(format!("The run file would pass the limit of 1 GB. Choose a depth of at most {deepest} results a query."))
    }
}

impl Trial {
    /// The first `depth` results of each query in `slots`, as they are scored, in the lines of a TREC run.
    ///
    /// `trec_eval` sorts by score and breaks ties in its own way. So the score counts down the ranks, and never ties.
    pub fn run(&self, scoring: Scoring, slots: Range<u32>, leads: &[Leads], depth: usize, tag: &str) -> String {
        let fields: Vec<String> = self.subset.names.iter().map(|(path, _)| field(path)).collect();
        let (mut text, tag) = (String::new(), field(tag));
        self.search_each(scoring, slots, leads, |query, _, costs, _| {
            let found = (0..).zip(costs).filter(|(_, cost)| cost.is_finite());
            let mut keys: Vec<u64> = found.map(|(slot, cost)| Nearest::key(*cost, slot)).collect();
            keys.sort_unstable();
            for (place, key) in keys.iter().take(depth).enumerate() {
                let (own, other) = (&fields[query.slot as usize], &fields[*key as u32 as usize]);
                text += &format!("{own} Q0 {other} {} {} {tag}\n", place + 1, fields.len() - place);
            }
        });
        text
    }

    /// The descriptors as an NPZ file, with the `metric` by which SciPy's `cdist` ranks them as the method does.
    pub fn npz(&self) -> io::Result<Vec<u8>> {
        let (mut file, count) = (npz::Writer::default(), self.subset.ids.len());
        let (paths, labels): (Vec<&str>, Vec<&str>) =
            self.subset.names.iter().map(|(path, label)| (path.as_str(), label.as_str())).unzip();
        file.texts("paths", &paths)?;
        file.texts("labels", &labels)?;
        let metric = match &self.index.ranker {
            Ranker::Reductions(records) => file.matrix("vectors", count, &records.bytes()).map(|()| "euclidean"),
            Ranker::Vectors(records) => file.matrix("vectors", count, records.values()).map(|()| "euclidean"),
            Ranker::Graph(graph) => file.matrix("vectors", count, &graph.plain_vectors()).map(|()| "cosine"),
            Ranker::Own(own) => {
                own.table().map(|table| file.matrix("distances", count, table)).transpose()?;
                file.matrix("vectors", count, own.values()).map(|()| own.metric().scipy_name())
            }
        }?;
        file.texts("metric", &[metric])?;
        file.finish()
    }
}
