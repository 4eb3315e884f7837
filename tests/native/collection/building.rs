//! Small collections, made up on the spot.

use lookalike::collection::{Collection, Id, Record, content_hash};
use lookalike::methods::{Describer, Kind, Method};
use lookalike::picture::{Format, Picture};
use lookalike::search::Rows;
use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// A record whose bytes are `content`.
pub fn record(id: Id, path: &str, content: &str) -> Record {
    let record = Record::new(path.into(), content_hash(content.as_bytes()), 1000, Format::Jpeg);
    Record { id, modified: f64::from(id), width: 100, height: 100, sighting: 1, ..record }
}

pub fn collection_of(records: Vec<Record>) -> Collection {
    let mut collection = Collection::default();
    collection.records.set_segment(0, records);
    collection
}

/// A collection of different files at `paths`, numbered in that order.
pub fn with_paths(paths: &[&str]) -> Collection {
    collection_of((0..).zip(paths).map(|(id, path)| record(id, path, &id.to_string())).collect())
}

/// The descriptors of `ids`, where a picture's id is its place in `pictures`.
pub fn rows(ids: &[Id], pictures: &[Picture], kind: Kind) -> Rows {
    let (kinds, mut describer) = ([kind], Describer::default());
    let mut rows = Rows::new(ids.to_vec(), &kinds);
    for id in ids {
        rows.fill(0, &[*id], &describer.describe(&pictures[*id as usize], &kinds).unwrap());
    }
    rows
}

/// Loads the papers' indexes and the cluster table.
pub fn index(collection: &mut Collection, pictures: &[Picture]) {
    let ids: Vec<Id> = (0..pictures.len() as Id).collect();
    for method in [Method::Psnr, Method::Codebook] {
        let kind = method.kinds(collection.settings().codebook_size).remove(0);
        collection.extend_index(method, &rows(&ids, pictures, kind));
    }
    let features = rows(&collection.records.order().ids, pictures, collection.settings().feature_kind());
    collection.fit_clusters(&features).unwrap();
}

pub fn greys(levels: &[u8]) -> Vec<Picture> {
    levels.iter().map(|level| Picture::from_fn(8, 8, |_, _| [*level; 3])).collect()
}
