//! On pictures made by code.

use futures::executor::block_on;
use lookalike::methods::local::{self, Index, MatchRelation, Query, Scope, describe, prove};
use lookalike::picture::Picture;
use lookalike::sample::scene;

use crate::tests::confirming::edits::*;
use crate::tests::confirming::shelf::{Pictures, confirmed};

fn photo(seed: u64) -> Picture {
    scene(1000 + seed, 384, 256)
}

#[test]
fn the_stored_codebook_is_the_one_that_the_code_learns() {
    assert!(local::learn_codebook() == include_bytes!("../../../src/methods/local/codebook.bin"));
}

#[test]
fn a_picture_of_any_shape_has_a_description_and_can_be_a_query() {
    let pictures = Pictures::new([photo(0), plain(300, 200, 90)]);
    for (width, height) in [(1, 1), (2, 700), (767, 7), (9, 9), (13, 31), (5000, 40), (767, 767)] {
        let picture = scene(5, width, height);
        let description = describe(&picture);
        assert_eq!((description.words.len(), description.places.len()), (local::WORDS_BYTES, local::PLACES_BYTES));
        assert!(pictures.search(&picture).matches.is_empty());
    }
    assert!(!Query::new(&plain(300, 200, 90)).has_detail() && Query::new(&photo(0)).has_detail());
}

#[test]
fn each_edit_finds_its_original_alone_and_says_how_they_are_related() {
    let (pictures, original) = (Pictures::new((0..12).map(photo)), photo(3));
    for (query, relation, mirrored) in [
        (original.shrunk(250), MatchRelation::Same, false),
        (mirrored_grey(&original), MatchRelation::Same, true),
        (original.cropped([0.3, 0.2, 0.5, 0.6]), MatchRelation::Contains, false),
        (mirrored_grey(&original.cropped([0.0, 0.0, 0.6, 0.6])), MatchRelation::Contains, true),
        (turned(&original, 2.0), MatchRelation::Part, false),
        (screenshot(&original, 5), MatchRelation::Part, false),
        (collage([&photo(20), &photo(21), &original, &photo(22)]), MatchRelation::Part, false),
    ] {
        let query = saved(&query);
        let findings = pictures.search(&query);
        let [(3, found)] = &findings.matches[..] else { panic!("{relation:?}: {findings:?}") };
        assert_eq!((found.relation, found.mirrored), (relation, mirrored));
        assert_eq!(prove(&query, &original).found.as_ref(), Some(found));
    }
    let overlapping = prove(&original.cropped([0.0, 0.0, 0.7, 1.0]), &original.cropped([0.3, 0.0, 0.7, 1.0]));
    assert_eq!(overlapping.found.unwrap().relation, MatchRelation::Scene);
}

#[test]
fn overlapping_views_are_one_scene_and_pictures_that_share_a_logo_are_not() {
    let same_scene = |a: Picture, b: Picture| local::same_scene(&describe(&a), &describe(&b));
    assert!(same_scene(photo(0).cropped([0.0, 0.0, 0.8, 1.0]), photo(0).cropped([0.2, 0.0, 0.8, 1.0])));
    assert!(!same_scene(branded(&photo(0)), branded(&photo(1))));
}

#[test]
fn a_crop_is_outlined_where_it_was_cut() {
    let outline = prove(&photo(1).cropped([0.25, 0.125, 0.5, 0.625]), &photo(1)).found.unwrap().outline;
    assert_eq!(outline.len(), 4);
    for (found, [x, y]) in outline.iter().zip([[0.25, 0.125], [0.75, 0.125], [0.75, 0.75], [0.25, 0.75]]) {
        assert!((found[0] - x).abs().max((found[1] - y).abs()) < 0.01, "{outline:?}");
    }
}

#[test]
fn a_shared_logo_font_or_texture_confirms_nothing() {
    let kinds: [fn(u64) -> Picture; 4] = [
        |seed| branded(&photo(seed)),
        |seed| screenshot(&photo(seed), 50 + seed),
        |seed| text(10 + seed, 600, 400, 3),
        wall,
    ];
    for (number, kind) in kinds.into_iter().enumerate() {
        let pictures = Pictures::new((0..6).map(|seed| saved(&kind(seed))));
        for query in (6..9).map(|seed| saved(&kind(seed))) {
            assert_eq!(confirmed(&pictures.search(&query)), [0; 0], "kind {number}");
            assert_eq!(confirmed(&pictures.search_among(&query, &|id| id == 0)), [0; 0], "kind {number}, alone");
        }
        if number < 3 {
            assert_eq!(confirmed(&pictures.search(&saved(&kind(2).shrunk(340)))), [2], "kind {number}");
        }
    }
}

#[test]
fn screenshots_of_the_same_window_do_not_hide_the_picture_inside_it() {
    let pictures = Pictures::new((0..24).map(|seed| saved(&screenshot(&photo(seed), 50 + seed))).chain([photo(99)]));
    assert_eq!(confirmed(&pictures.search(&saved(&screenshot(&photo(99), 7)))), [24]);
}

#[test]
fn the_answer_depends_on_neither_ids_nor_memory_nor_earlier_searches() {
    let part = |left: f64| photo(0).cropped([left, 0.0, 0.8, 1.0]);
    let distinct = Pictures::new([part(0.0), part(0.1), part(0.2)].into_iter().chain((1..8).map(photo))).descriptions;
    // More than one shard, in which the parts are rare.
    let kind_at = |position: usize| if position % 700 < 3 { position % 700 } else { 3 + position % 7 };
    let query = Query::from_bytes(&Query::new(&part(0.05)).to_bytes()).unwrap();
    let answer = |ids: Vec<u32>, most_bytes: usize, earlier: &[usize]| {
        let mut shelf = Pictures { descriptions: vec![distinct[0].clone(); 2400], index: Index::within(most_bytes) };
        ids.iter()
            .enumerate()
            .for_each(|(position, id)| shelf.descriptions[*id as usize] = distinct[kind_at(position)].clone());
        let search = |pictures| {
            block_on(shelf.index.confirm(&shelf, &query, Scope { pictures, is_wanted: &|_| true, lookalikes: &[] }))
        };
        earlier.iter().for_each(|count| drop(search(&ids[..*count])));
        let matches = search(&ids[..2200]).unwrap().matches;
        assert!(block_on(shelf.index.bytes()) <= most_bytes);
        matches.into_iter().map(|(id, found)| (ids.iter().position(|other| *other == id), found)).collect::<Vec<_>>()
    };
    let expected = answer((0..2400).collect(), usize::MAX, &[]);
    assert_eq!(expected.len(), 12);
    assert_eq!(answer((0..2400).rev().collect(), 1 << 20, &[]), expected);
    assert_eq!(answer((0..2400).collect(), usize::MAX, &[5, 1500, 2400]), expected);
}

#[test]
fn matches_are_counted_past_the_first_round() {
    let pictures = Pictures { descriptions: vec![describe(&photo(0)); 40], ..Pictures::default() };
    let findings = pictures.search(&photo(0));
    assert_eq!((confirmed(&findings), findings.has_more), ((0..40).collect(), false));
}
