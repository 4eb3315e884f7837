//! Outside queries and relevance feedback on the Wang photos.

use std::sync::LazyLock;

use lookalike::graph::Example::{Outside, Stored};
use lookalike::graph::{Example, Index, Recipe};
use lookalike::methods::network::Network;
use lookalike::methods::vocabulary;
use lookalike::picture::{Picture, prepare};

use crate::tests::support::{in_data, weights};

const PHOTOS: usize = 1000;
const CLASS_SIZE: usize = 100;
/// Every photo whose number is a multiple of this is a query.
const STEP: usize = 10;
const RECIPES: [Recipe; 2] = [Recipe::Vocabulary, Recipe::Quick];

/// Rows for [`Recipe::Quick`], whose beginnings are the rows for [`Recipe::Vocabulary`].
struct Wang {
    photos: Vec<Vec<u8>>,
    /// For each query, at half size and saved again.
    copies: Vec<Vec<u8>>,
    /// For each query, a third of its area.
    parts: Vec<Vec<u8>>,
}

static WANG: LazyLock<Wang> = LazyLock::new(|| {
    let folder = in_data("wang");
    let mut network = Network::load(&weights("network")).unwrap();
    let mut row = |picture: &Picture| [vocabulary::describe(picture), network.describe(picture)].concat();
    let mut wang = Wang { photos: Vec::new(), copies: Vec::new(), parts: Vec::new() };
    for number in 0..PHOTOS {
        let picture =
            prepare(std::fs::read(folder.join(format!("{number}.jpg"))).unwrap().as_slice().into()).unwrap().picture;
        wang.photos.push(row(&picture));
        if number % STEP == 0 {
            wang.copies.push(row(&saved_again(&picture.shrunk(192))));
            wang.parts.push(row(&picture.cropped([0.15, 0.2, 0.6, 0.55])));
        }
    }
    wang
});

fn saved_again(picture: &Picture) -> Picture {
    let (mut jpeg, width, height) = (Vec::new(), picture.width() as u16, picture.height() as u16);
    jpeg_encoder::Encoder::new(&mut jpeg, 70)
        .encode(picture.rgb(), width, height, jpeg_encoder::ColorType::Rgb)
        .unwrap();
    prepare(jpeg.as_slice().into()).unwrap().picture
}

/// An index of some of the photos.
struct Photos {
    index: Index,
    numbers: Vec<usize>,
}

impl Photos {
    fn new(wang: &Wang, recipe: Recipe, included: impl Fn(&usize) -> bool) -> Self {
        let numbers: Vec<usize> = (0..PHOTOS).filter(included).collect();
        let rows: Vec<&[u8]> = numbers.iter().map(|&number| &wang.photos[number][..recipe.row_bytes()]).collect();
        Self { index: Index::build(recipe, &rows.concat(), &mut |_| ()), numbers }
    }

    /// The photos' numbers, nearest first.
    fn search(&self, like: &[Example], unlike: &[Example]) -> Vec<usize> {
        let mut scores = Vec::new();
        self.index.scores(like, unlike, true, &mut scores);
        let mut hits: Vec<(usize, f32)> = self.numbers.iter().copied().zip(scores).collect();
        hits.sort_by(|a, b| b.1.total_cmp(&a.1));
        hits.into_iter().map(|(number, _)| number).collect()
    }
}

fn queries() -> impl Iterator<Item = usize> {
    (0..PHOTOS).step_by(STEP)
}

fn same_class(a: usize, b: usize) -> bool {
    a / CLASS_SIZE == b / CLASS_SIZE
}

/// In percent, with the `ignored` photos taken out of the ranking.
fn average_precision(query: usize, hits: &[usize], ignored: &[usize]) -> f64 {
    let ranked = (1..).zip(hits.iter().filter(|hit| !ignored.contains(hit)));
    let ranks = ranked.filter(|(_, hit)| same_class(**hit, query)).map(|(rank, _)| rank);
    mean((1..).zip(ranks).map(|(found, rank)| 100.0 * f64::from(found) / f64::from(rank)))
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.collect();
    values.iter().sum::<f64>() / values.len() as f64
}

fn stored(numbers: &[usize]) -> Vec<Example<'static>> {
    numbers.iter().map(|&number| Stored(number as u32)).collect()
}

#[test]
#[ignore = "needs LOOKALIKE_DATA"]
fn held_out_photos_and_parts_of_them_search_nearly_as_well_as_stored_ones() {
    let wang = &*WANG;
    for recipe in RECIPES {
        let (all, rest) = (Photos::new(wang, recipe, |_| true), Photos::new(wang, recipe, |number| number % STEP != 0));
        let held_out: Vec<usize> = queries().collect();
        let inside =
            mean(queries().map(|query| average_precision(query, &all.search(&stored(&[query]), &[]), &held_out)));
        let by_row = |query, row: &[u8]| {
            average_precision(query, &rest.search(&[Outside(&row[..recipe.row_bytes()])], &[]), &[])
        };
        let outside = mean(queries().map(|query| by_row(query, &wang.photos[query])));
        let part = mean(queries().map(|query| by_row(query, &wang.parts[query / STEP])));
        println!("{recipe:?}: mAP {inside:.1} stored, {outside:.1} held out, {part:.1} by a part");
        assert!(outside > inside - 2.0 && part > 0.8 * inside);
    }
}

#[test]
#[ignore = "needs LOOKALIKE_DATA"]
fn a_smaller_copy_saved_again_finds_its_photo_first() {
    let wang = &*WANG;
    for recipe in RECIPES {
        let all = Photos::new(wang, recipe, |_| true);
        for (query, copy) in queries().zip(&wang.copies) {
            assert_eq!(all.search(&[Outside(&copy[..recipe.row_bytes()])], &[])[0], query);
        }
    }
}

#[test]
#[ignore = "needs LOOKALIKE_DATA"]
fn marking_the_first_results_improves_the_ranking_of_the_others() {
    let wang = &*WANG;
    for recipe in RECIPES {
        let all = Photos::new(wang, recipe, |_| true);
        let mut rounds = Vec::new();
        for query in 0..PHOTOS {
            let shown = &all.search(&stored(&[query]), &[])[..20];
            let (right, wrong): (Vec<usize>, Vec<usize>) = shown.iter().partition(|&&hit| same_class(hit, query));
            // Nobody marks results that are all right.
            if !wrong.is_empty() {
                let marks: [(&[usize], &[usize]); 4] =
                    [(&[query], &[]), (&right, &[]), (&[query], &wrong), (&right, &wrong)];
                rounds.push(marks.map(|(like, unlike)| {
                    average_precision(query, &all.search(&stored(like), &stored(unlike)), shown)
                }));
            }
        }
        let [unmarked, like, unlike, both] = [0, 1, 2, 3].map(|marks| mean(rounds.iter().map(|round| round[marks])));
        println!(
            "{recipe:?}: mAP {unmarked:.1} unmarked, {like:.1} like, {unlike:.1} unlike, {both:.1} both, of {} queries",
            rounds.len()
        );
        assert!(like > unmarked + 2.0 && unlike > unmarked + 2.0 && both > like.max(unlike));
    }
}
