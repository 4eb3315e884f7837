use crate::tests::collection::building::{greys, rows, with_paths};
use lookalike::collection::MethodIndex;
use lookalike::distance::Distance;
use lookalike::evaluation::{Benchmark, Scoring, Subset, Trial};
use lookalike::methods::{Kind, Method};

#[test]
fn five_greys_score_as_worked_out_on_paper() {
    let collection = with_paths(&["a/1", "a/2", "b/3", "b/4", "lone/5"]);
    let subset = Subset::of(&collection.records, None);
    let descriptors = rows(&subset.ids, &greys(&[0, 30, 40, 100, 255]), Kind::Reduction);
    let trial = Trial::new(subset, MethodIndex::build(Method::Psnr, &descriptors, &mut |_| ()), Vec::new()).unwrap();
    let scoring = Scoring { distance: Distance::Euclidean, rerank: false, k: Default::default(), probes: None };
    let scores = trial.scores(&[trial.tally(scoring, 0..3), trial.tally(scoring, 3..5)]);

    // The partners of 0, 30, 40 and 100 come 1st, 2nd, 3rd and 1st. 255 is alone in its category, and is not scored.
    assert_eq!(scores.queries, 4);
    assert!((scores.map - 100.0 * (1.0 + 1.0 / 2.0 + 1.0 / 3.0 + 1.0) / 4.0).abs() < 1e-9);
    assert_eq!(scores.crossover, 75.0);
    assert_eq!(scores.precision_at[..2], [(1, 50.0), (5, 20.0)]);
    assert_eq!((scores.by_rank[1].precision, scores.by_rank[1].recall), (75.0, 75.0));
    assert_eq!(scores.worst[0].0, 2);
    let cells: Vec<_> = scores.confusion.iter().map(|cell| (cell.actual, cell.found.unwrap(), cell.ids[0])).collect();
    assert_eq!(cells, [(0, 0, 0), (0, 1, 1), (1, 0, 2), (1, 1, 3)]);
}

#[test]
fn the_first_categories_are_those_in_natural_order() {
    let collection = with_paths(&["obj10/a", "obj10/b", "obj2/a", "obj2/b", "loose"]);
    assert_eq!(Subset::of(&collection.records, Some(1)).ids, [2, 3]);
}

#[test]
fn junk_leaves_the_ranking_and_queries_apart_do_not_find_each_other() {
    let collection = with_paths(&["1", "2", "3", "4", "5"]);
    let precisions = |truth: &str, apart| {
        let benchmark = Benchmark { truth: Some(truth.into()), apart, queries: None };
        let subset = benchmark.subset(&collection.records, None).unwrap();
        let descriptors = rows(&subset.ids, &greys(&[0, 10, 30, 70, 150]), Kind::Reduction);
        let trial =
            Trial::new(subset, MethodIndex::build(Method::Psnr, &descriptors, &mut |_| ()), Vec::new()).unwrap();
        let scoring = Scoring { distance: Distance::Euclidean, rerank: false, k: Default::default(), probes: None };
        trial.scores(&[trial.tally(scoring, 0..5)]).per_query.iter().map(|query| query.ap).collect::<Vec<_>>()
    };
    // From 1, picture 5 comes 4th. From 2, picture 3 comes 2nd.
    assert_eq!(precisions("1 0 5 1\n2 0 3 1", false), [25.0, 50.0]);
    assert_eq!(precisions("# Comment\n1,0,5,1\n1\t3\t-1\n1 Q0 4 -1\n2;0;3;2.0", false), [50.0, 50.0]);
    assert_eq!(precisions("1 0 5 1\n1 0 4 -1\n2 0 3 1", true), [50.0, 100.0]);
}
