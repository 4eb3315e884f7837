use crate::tests::collection::building::{greys, index, seeded, with_paths};
use lookalike::collection::{Collection, CollectionError, Edit, Id, QueryPicture, Request};
use lookalike::distance::{Distance, squared};
use lookalike::kmeans::KMeans;
use lookalike::methods::Method;
use lookalike::methods::codebook::{Variant, global_codebook};
use lookalike::sample::scene;
use proptest::prelude::*;

fn stored(ids: &[Id]) -> Vec<QueryPicture> {
    ids.iter().map(|id| QueryPicture { id: Some(*id), row: None }).collect()
}

fn like(method: Method, ids: &[Id]) -> Request {
    Request { method, like: stored(ids), ..Request::default() }
}

fn found(collection: &mut Collection, request: &Request) -> Vec<Id> {
    collection.search(request).unwrap().hits.iter().map(|hit| hit.id).collect()
}

/// Two dark greys in `dark`, and three light ones in `light`, of which two are identical.
fn five_greys() -> Collection {
    let mut collection = with_paths(&["dark/a", "dark/b", "light/c", "light/d", "light/e"]);
    index(&mut collection, &greys(&[0, 51, 200, 200, 255]));
    collection
}

#[test]
fn scores_are_in_the_methods_own_units() {
    let mut collection = five_greys();
    let mut second = |request| collection.search(&request).unwrap().hits[1].score;
    assert!((second(like(Method::Psnr, &[0])) - 13.9794).abs() < 1e-4, "20 log10(255 / 51)");
    assert_eq!(second(Request { distance: Distance::Cityblock, ..like(Method::Codebook, &[0]) }), 51.0 * 12.0 * 16.0);
}

#[test]
fn a_stored_query_is_its_own_first_hit_even_beside_an_identical_picture() {
    let mut collection = five_greys();
    assert_eq!(found(&mut collection, &like(Method::Psnr, &[3])), [3, 2, 4, 1, 0]);
    assert_eq!(found(&mut collection, &Request { limit: 1, ..like(Method::Codebook, &[3]) }), [3]);
}

#[test]
fn a_category_narrows_the_search_and_an_unwanted_example_sends_its_like_to_the_end() {
    let mut collection = five_greys();
    assert_eq!(found(&mut collection, &Request { category: Some("dark".into()), ..like(Method::Psnr, &[4]) }), [1, 0]);
    assert_eq!(found(&mut collection, &Request { unlike: stored(&[0]), ..like(Method::Psnr, &[4]) }), [4, 2, 3, 1]);
}

#[test]
fn a_removed_picture_is_not_found_until_it_is_brought_back() {
    let mut collection = five_greys();
    let apply = |collection: &mut Collection, edit| {
        let records = collection.records.edited(&[(1, edit)]).remove(&0).unwrap();
        collection.records.set_segment(0, records);
    };
    apply(&mut collection, Edit::Remove { time: 0.0 });
    assert_eq!(found(&mut collection, &like(Method::Psnr, &[0])), [0, 2, 3, 4]);
    assert_eq!(collection.search(&like(Method::Psnr, &[1])), Err(CollectionError::NoSuchPicture(1)));
    assert!(collection.cluster_table().is_err(), "the table is outdated");
    apply(&mut collection, Edit::BringBack);
    assert_eq!(found(&mut collection, &like(Method::Psnr, &[0])), [0, 1, 2, 3, 4]);
}

#[test]
fn category_codebooks_follow_a_change_of_label() {
    let mut collection = five_greys();
    let request = like(Method::Codebook, &[1]);
    let make_missing = |collection: &mut Collection| {
        let missing = collection.missing_category_codebooks().unwrap();
        let global = |values: &[f32]| global_codebook(&values.chunks(192).collect::<Vec<_>>(), Variant::Pooled);
        collection
            .add_category_codebooks(missing.iter().map(|(stamp, values)| (stamp.clone(), global(values))).collect());
        missing.len()
    };
    assert_eq!(make_missing(&mut collection), 2);
    assert_eq!(collection.search_categories(&request).unwrap()[0].label, "dark");
    let records = collection.records.edited(&[(1, Edit::Label { label: Some("own".into()) })]).remove(&0).unwrap();
    collection.records.set_segment(0, records);
    assert_eq!(make_missing(&mut collection), 2, "light is unchanged");
    let winner = collection.search_categories(&request).unwrap().remove(0);
    assert_eq!((winner.label.as_str(), winner.score), ("own", 0.0));
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_default_search_equals_the_exhaustive_one(seeds in prop::collection::vec(0..60u64, 1..50), limit in 1..25usize) {
        let paths: Vec<String> = (0..seeds.len()).rev().map(|place| place.to_string()).collect();
        let mut collection = with_paths(&paths.iter().map(String::as_str).collect::<Vec<_>>());
        index(&mut collection, &seeds.iter().map(|seed| scene(*seed, 40, 32)).collect::<Vec<_>>());
        for query in 0..seeds.len() as Id {
            for (method, distance) in Distance::ALL.map(|d| (Method::Codebook, d)).into_iter().chain([(Method::Psnr, Distance::Euclidean)]) {
                let request = Request { limit, distance, ..like(method, &[query, query / 2][..1 + query as usize % 2]) };
                let exhaustive = collection.search(&Request { exhaustive: true, ..request.clone() }).unwrap();
                prop_assert_eq!(exhaustive.compared, seeds.len());
                prop_assert_eq!(collection.search(&request).unwrap().hits, exhaustive.hits);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn kmeans_never_raises_distortion_and_its_bounds_change_nothing(
        points in prop::collection::vec([0.0..100.0f32, 0.0..100.0, 0.0..100.0], 20..200),
        k in 1..20usize,
    ) {
        let mut kmeans = KMeans::new(points.as_flattened(), 3, points[..k].concat());
        let mut distortion = f64::INFINITY;
        loop {
            let moved = kmeans.assign();
            for (point, cluster) in points.iter().zip(kmeans.clusters()) {
                let distances: Vec<f32> = kmeans.centroids().chunks(3).map(|centroid| squared(point, centroid)).collect();
                prop_assert!(distances.iter().all(|other| distances[*cluster as usize] <= other * 1.000_001));
            }
            prop_assert!(kmeans.distortion() <= distortion * 1.000_001);
            distortion = kmeans.distortion();
            kmeans.update();
            prop_assert!(kmeans.distortion() <= distortion * 1.000_001);
            if moved == 0 {
                break;
            }
        }
    }
}
