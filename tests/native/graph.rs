//! The neighbour search, the index and the overview, on made-up descriptors and pictures.

use std::collections::HashSet;

use lookalike::distance::Distance;
use lookalike::graph::Example::{Outside, Stored};
use lookalike::graph::neighbours::nearest;
use lookalike::graph::{Example, Index, Recipe, SAME_SUBJECT, overview};
use lookalike::methods::vocabulary;
use lookalike::picture::Picture;
use lookalike::random::{Random, seeded};
use rand::Rng;

fn random_row(recipe: Recipe, random: &mut Random) -> Vec<u8> {
    (0..recipe.row_bytes()).map(|_| if random.random_bool(0.3) { random.random_range(0..128) } else { 0 }).collect()
}

/// `row` with this share of its bytes drawn anew.
fn varied(recipe: Recipe, row: &[u8], share: f64, random: &mut Random) -> Vec<u8> {
    let other = random_row(recipe, random);
    row.iter().zip(other).map(|(&own, other)| if random.random_bool(share) { other } else { own }).collect()
}

/// Slot `s` is in family `s / size`.
fn families(recipe: Recipe, count: usize, size: usize) -> Vec<Vec<u8>> {
    let random = &mut seeded(7);
    let parents: Vec<_> = (0..count).map(|_| random_row(recipe, random)).collect();
    (0..count * size).map(|slot| varied(recipe, &parents[slot / size], 0.25, random)).collect()
}

fn build(recipe: Recipe, rows: &[Vec<u8>]) -> Index {
    Index::build(recipe, &rows.concat(), &mut |_| ())
}

fn scores(index: &Index, like: &[Example], unlike: &[Example], rerank: bool) -> Vec<f32> {
    let mut scores = vec![f32::NAN; 3];
    index.scores(like, unlike, rerank, &mut scores);
    assert_eq!(scores.len(), index.len());
    assert!(scores.iter().all(|score| score.abs() <= 1.001), "{scores:?}");
    scores
}

fn ranking(index: &Index, like: &[Example], unlike: &[Example], rerank: bool) -> Vec<usize> {
    let scores = scores(index, like, unlike, rerank);
    let mut slots: Vec<usize> = (0..scores.len()).collect();
    slots.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    slots
}

fn unit_vectors(count: usize, dimensions: usize) -> Vec<Vec<f32>> {
    let random = &mut seeded(3);
    let draw = |_| {
        let vector: Vec<f32> = (0..dimensions).map(|_| random.random_range(-1.0..1.0)).collect();
        vector.iter().map(|value| value / dot(&vector, &vector).sqrt()).collect()
    };
    (0..count).map(draw).collect()
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(x, y)| x * y).sum()
}

fn true_cosines(vectors: &[Vec<f32>], own: usize) -> Vec<f32> {
    let others = (0..vectors.len()).filter(|&other| other != own);
    let mut cosines: Vec<f32> = others.map(|other| dot(&vectors[own], &vectors[other])).collect();
    cosines.sort_by(|a, b| b.total_cmp(a));
    cosines
}

#[test]
fn among_few_vectors_the_nearest_are_exact() {
    for (size, dimensions, count) in [(0, 4, 3), (1, 4, 3), (3, 30, 5), (9, 3, 0), (301, 37, 6)] {
        let vectors = unit_vectors(size, dimensions);
        let lists = nearest(&vectors.concat(), dimensions, count);
        assert_eq!(lists.len(), size);
        for (own, list) in lists.iter().enumerate() {
            assert_eq!(list.len(), count.min(size - 1));
            for (&(other, cosine), expected) in list.iter().zip(true_cosines(&vectors, own)) {
                assert!((cosine - expected).abs() < 2e-4);
                assert!((cosine - dot(&vectors[own], &vectors[other as usize])).abs() < 2e-4);
            }
        }
    }
}

#[test]
fn cells_find_nearly_all_of_the_nearest_beside_thousands_of_identical_vectors() {
    let mut vectors = unit_vectors(12_000, 12);
    vectors.extend(vec![vectors[0].clone(); 3000]);
    let lists = nearest(&vectors.concat(), 12, 5);
    let found = (1..200).map(|own| (lists[own][4].1 - true_cosines(&vectors, own)[4]).abs() < 2e-4);
    assert!(found.filter(|found| *found).count() > 190);
    for (own, list) in lists.iter().enumerate().skip(12_000) {
        let others: HashSet<u32> = list.iter().map(|entry| entry.0).collect();
        assert!(others.len() == 5 && !others.contains(&(own as u32)) && list[4].1 > 0.999);
    }
}

#[test]
fn tiny_and_uniform_collections_give_sensible_answers() {
    for recipe in [Recipe::Vocabulary, Recipe::Quick] {
        let rows = families(recipe, 11, 1);
        for members in [&rows[..0], &rows[..1], &rows[..2], &rows[..10], &vec![rows[0].clone(); 500]] {
            let index = build(recipe, members);
            for rerank in [false, true] {
                assert!(scores(&index, &[Outside(&rows[10])], &[], rerank).iter().all(|score| *score < 0.5));
                assert!(scores(&index, &[], &[], rerank).iter().all(|score| *score == 0.0));
                for (slot, row) in members.iter().enumerate().take(10) {
                    let inside = scores(&index, &[Stored(slot as u32)], &[], rerank);
                    assert!(members.iter().zip(inside).all(|(other, score)| (score > 0.999) == (other == row)));
                    assert!(scores(&index, &[Outside(row)], &[], rerank)[slot] > 0.999);
                }
            }
            let groups = overview::groups(&index, 4);
            assert_eq!(groups.len(), members.iter().collect::<HashSet<_>>().len().min(4));
            assert_eq!(groups.concat().len(), members.len());
            let places = overview::map(&index);
            assert!(places.as_flattened().iter().all(|value| (0.0..1.0).contains(value)));
            assert_eq!(places.iter().map(|place| place.map(f32::to_bits)).collect::<HashSet<_>>().len(), members.len());
        }
    }
}

#[test]
fn reranking_follows_a_chain_to_pictures_that_the_cosine_cannot_tell_from_strangers() {
    let (recipe, random) = (Recipe::Vocabulary, &mut seeded(1));
    let mut rows = Vec::new();
    for _ in 0..8 {
        rows.push(random_row(recipe, random));
        (1..30).for_each(|_| rows.push(varied(recipe, &rows[rows.len() - 1], 0.15, random)));
    }
    let index = build(recipe, &rows);
    let in_chain = |rerank| ranking(&index, &[Stored(0)], &[], rerank)[..30].iter().filter(|slot| **slot < 30).count();
    assert!(in_chain(false) < 20 && in_chain(true) >= 28, "{} and {}", in_chain(false), in_chain(true));
}

#[test]
fn examples_add_their_families_and_unwanted_ones_sink_theirs() {
    let rows = families(Recipe::Vocabulary, 6, 10);
    let index = build(Recipe::Vocabulary, &rows);
    for rerank in [false, true] {
        let ranked = ranking(&index, &[Stored(0), Outside(&rows[15])], &[Stored(25)], rerank);
        assert!(ranked[..20].iter().all(|slot| slot / 10 < 2) && ranked[50..].iter().all(|slot| slot / 10 == 2));
        assert_eq!(ranking(&index, &[Outside(&rows[3])], &[Stored(3)], rerank).last(), Some(&3));
    }
}

#[test]
fn a_smaller_copy_finds_its_frame_in_a_burst() {
    let frame = |shift: u32| {
        Picture::from_fn(200, 150, |x, y| {
            let inside = (x + shift).abs_diff(120).pow(2) + y.abs_diff(70).pow(2) < 1600;
            if inside { [240, 200, 40] } else { [20, y as u8, 90 + (x * y % 7) as u8 * 9] }
        })
    };
    let rows: Vec<_> = (0..12).map(|shot| vocabulary::describe(&frame(2 * shot))).collect();
    let index = build(Recipe::Vocabulary, &[rows, families(Recipe::Vocabulary, 30, 1)].concat());
    for shot in 0..12 {
        let copy = vocabulary::describe(&frame(2 * shot).shrunk(90));
        assert_eq!(ranking(&index, &[Outside(&copy)], &[], true)[0], shot as usize);
    }
}

#[test]
fn appended_rows_are_found_at_once_even_by_an_index_built_on_nothing() {
    let rows = families(Recipe::Quick, 6, 5);
    for built in [0, 1, 12] {
        let mut index = build(Recipe::Quick, &rows[..built]);
        (built..30).for_each(|slot| assert_eq!(index.append(&rows[slot]), slot as u32));
        for slot in 0..30 {
            let ranked = ranking(&index, &[Stored(slot as u32)], &[], true);
            assert!(ranked[0] == slot && ranked[..5].iter().all(|hit| hit / 5 == slot / 5), "{built}: {ranked:?}");
        }
    }
}

#[test]
fn the_same_rows_give_the_same_bytes_which_load_to_the_same_scores_unless_damaged() {
    let rows = families(Recipe::Quick, 5, 8);
    let mut shares = Vec::new();
    let mut index = Index::build(Recipe::Quick, &rows[1..].concat(), &mut |share| shares.push(share));
    assert!(shares.is_sorted() && shares.last() == Some(&1.0));
    assert_eq!(index.to_bytes(), build(Recipe::Quick, &rows[1..]).to_bytes());

    index.append(&rows[0]);
    let bytes = index.to_bytes();
    let loaded = Index::from_bytes(&bytes).unwrap();
    let query = [Stored(39), Outside(&rows[20])];
    assert_eq!(scores(&loaded, &query, &[], true), scores(&index, &query, &[], true));
    assert_eq!(loaded.similar_pairs(0.0, usize::MAX), index.similar_pairs(0.0, usize::MAX));
    for place in (0..bytes.len()).step_by(bytes.len() / 50) {
        let mut damaged = bytes.clone();
        damaged[place] ^= 1;
        assert!(Index::from_bytes(&damaged).is_none() && Index::from_bytes(&bytes[..place]).is_none());
    }
}

#[test]
fn a_similar_pair_has_one_cosine_in_a_collection_of_two_and_of_hundreds() {
    let mut rows = families(Recipe::Quick, 30, 10);
    rows[1] = varied(Recipe::Quick, &rows[0], 0.05, &mut seeded(2));
    let alone = build(Recipe::Quick, &rows[..2]).similar_pairs(SAME_SUBJECT, usize::MAX);
    assert!(matches!(alone[..], [(0, 1, _)]));
    assert_eq!(build(Recipe::Quick, &rows).similar_pairs(SAME_SUBJECT, usize::MAX), alone);
}

#[test]
fn families_become_groups_and_islands() {
    // The first family is the smallest, and the second has one member that is only half like the others.
    let mut rows = families(Recipe::Vocabulary, 5, 40).split_off(15);
    rows[25] = varied(Recipe::Vocabulary, &rows[25], 0.5, &mut seeded(2));
    let (index, family) = (build(Recipe::Vocabulary, &rows), |slot: usize| (slot + 15) / 40);

    let groups = overview::groups(&index, 5);
    assert_eq!(groups.iter().map(Vec::len).collect::<Vec<_>>(), [40, 40, 40, 40, 25]);
    assert!(groups.iter().all(|group| group.iter().all(|&slot| family(slot as usize) == family(group[0] as usize))));
    assert_eq!(groups[0].last(), Some(&25));

    let places = overview::map(&index);
    assert_eq!(places, overview::map(&index));
    // Each picture touches one of its family.
    let cell = 1.0 / overview::map_side(rows.len()) as f32;
    let touch = |a: usize, b: usize| a != b && Distance::Chessboard.between(&places[a], &places[b]) < 1.5 * cell;
    assert!((0..rows.len()).all(|own| (0..rows.len()).any(|other| family(other) == family(own) && touch(own, other))));
}

#[test]
fn the_stored_codebooks_are_the_ones_that_the_code_learns() {
    assert!(vocabulary::learn_codebooks() == include_bytes!("../../src/methods/vocabulary/codebooks.bin"));
}

#[test]
fn a_picture_of_any_shape_has_a_descriptor() {
    for (width, height) in [(1, 1), (1, 700), (3000, 2), (127, 33)] {
        let descriptor = vocabulary::describe(&Picture::from_fn(width, height, |x, y| [x as u8, y as u8, 255]));
        assert_eq!(descriptor.len(), vocabulary::DESCRIPTOR_BYTES);
        assert!(
            descriptor[vocabulary::MINIATURE_BYTES..].chunks(vocabulary::WORDS).all(|counts| counts.contains(&127))
        );
    }
}
