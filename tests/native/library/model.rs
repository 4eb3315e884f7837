//! What a collection should hold after some operations, when each may have succeeded or failed.

use std::collections::{BTreeMap, BTreeSet};

/// What a path holds: nothing, or a picture with its own label, if it has one.
pub type Holding = Option<Option<String>>;

/// For each path, everything that it may hold. An operation that reports success leaves one possibility. One that
/// reports failure may still have happened, and so leaves both.
#[derive(Default)]
pub struct Model {
    paths: BTreeMap<String, BTreeSet<Holding>>,
    /// Sets of paths that an operation changed together, and what it made them hold.
    wholes: Vec<(Vec<String>, Holding)>,
}

impl Model {
    /// Applies `change` to each of `paths`, for sure or only perhaps.
    pub fn apply(&mut self, paths: &[String], is_sure: bool, change: impl Fn(&Holding) -> Holding) {
        for path in paths {
            self.wholes.retain(|(whole, _)| !whole.contains(path));
            let before = self.paths.entry(path.clone()).or_insert_with(|| BTreeSet::from([None]));
            let after: BTreeSet<Holding> = before.iter().map(&change).collect();
            before.retain(|_| !is_sure);
            before.extend(after);
        }
    }

    /// Notes that either all of `paths` hold `holding`, or none does.
    pub fn expect_all_or_none(&mut self, paths: Vec<String>, holding: Holding) {
        self.wholes.push((paths, holding));
    }

    /// Says what in `contents` the operations cannot have led to.
    pub fn check(&self, contents: &BTreeMap<String, Option<String>>) -> Result<(), String> {
        let holding = |path: &String| contents.get(path).cloned();
        if let Some(path) = contents.keys().find(|path| !self.paths.contains_key(*path)) {
            return Err(format!("{path} was never added"));
        }
        if let Some((path, possible)) = self.paths.iter().find(|(path, possible)| !possible.contains(&holding(path))) {
            return Err(format!("{path} holds {:?}, and should hold one of {possible:?}", holding(path)));
        }
        let is_torn = |(paths, wanted): &&(Vec<String>, Holding)| {
            (1..paths.len()).contains(&paths.iter().filter(|path| holding(path) == *wanted).count())
        };
        self.wholes.iter().find(is_torn).map_or(Ok(()), |whole| Err(format!("only a part of {whole:?} happened")))
    }
}

#[test]
fn the_model_notices_a_lost_picture_and_a_torn_operation() {
    let (mut model, paths) = (Model::default(), vec!["a".to_owned(), "b".to_owned()]);
    let only_a = BTreeMap::from([("a".to_owned(), None)]);
    model.apply(&paths, false, |_| Some(None));
    assert_eq!(model.check(&only_a), Ok(()));
    model.expect_all_or_none(paths.clone(), Some(None));
    assert!(model.check(&only_a).unwrap_err().contains("only a part"));
    model.apply(&paths, true, |_| Some(None));
    assert!(model.check(&only_a).unwrap_err().starts_with("b holds None"));
}
