//! A benchmark's protocol: its own queries, and its own ground truth in place of the categories.

use super::Subset;
use super::subset::{Judged, TrialQuery};
use crate::collection::path::folded;
use crate::collection::{CollectionError, Id, Records};
use crate::exchange::names::Names;
use crate::exchange::trec;
use serde::Deserialize;
use std::collections::{BTreeSet, HashMap};
use tsify::Tsify;

/// The pictures to search with.
#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum QuerySet {
    /// Those in this folder, at any depth. The folders above it may be left out.
    Folder(String),
    /// Those of this category.
    Category(String),
    /// Those of a text with a path on each line.
    List(String),
    /// These.
    Ids(Vec<Id>),
}

/// How an evaluation differs from taking every labelled picture as a query for its category.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Benchmark {
    /// Without it, the queries are those of `truth`, or else all labelled pictures.
    pub queries: Option<QuerySet>,
    /// TREC qrels by path.
    pub truth: Option<String>,
    /// Keeps the queries out of each other's results, unless `truth` calls them relevant.
    pub apart: bool,
}

impl QuerySet {
    fn ids(&self, records: &Records, names: &Names) -> Result<Vec<Id>, String> {
        let (ids, lack): (Vec<Id>, _) = match self {
            Self::Folder(folder) => {
                let part = format!("/{}/", folded(folder.trim()).trim_matches('/'));
                let inside = records.live().filter(|record| format!("/{}", folded(&record.path)).contains(&part));
                (inside.map(|record| record.id).collect(), format!("No picture is in a folder “{folder}”."))
            }
            Self::Category(label) => {
                let members = records.live().filter(|record| records.label(record).as_ref() == Some(label));
                (members.map(|record| record.id).collect(), format!("There is no category “{label}”."))
            }
            Self::List(text) => (trec::read_list(text, names)?, "The list of queries is empty.".into()),
            Self::Ids(ids) => (ids.clone(), "The list of queries is empty.".into()),
        };
        match ids.iter().find(|id| records.get(**id).is_none()) {
            Some(id) => Err(CollectionError::NoSuchPicture(*id).to_string()),
            None if ids.is_empty() => Err(lack),
            None => Ok(ids),
        }
    }
}

impl Benchmark {
    /// [`Subset::of`], with this benchmark's queries and judgements. It has at least one query.
    pub fn subset(&self, records: &Records, count: Option<usize>) -> Result<Subset, String> {
        let mut subset = Subset::of(records, count);
        if self.queries.is_none() && self.truth.is_none() {
            return if self.apart { Err("Keeping the queries apart needs a query set.".into()) } else { Ok(subset) };
        }
        let names = Names::new(records);
        let qrels = self.truth.as_deref().map(|text| trec::read_qrels(text, &names)).transpose()?;
        let ids = match &self.queries {
            Some(set) => set.ids(records, &names)?,
            None => qrels.iter().flat_map(|qrels| qrels.keys().copied()).collect(),
        };
        let slots: HashMap<Id, u32> = subset.ids.iter().copied().zip(0..).collect();
        let chosen: BTreeSet<u32> = ids.iter().filter_map(|id| slots.get(id).copied()).collect();
        let members = subset.members();
        let judge = |slot: u32| {
            let Some(qrels) = &qrels else {
                let category = members.get(subset.categories[slot as usize] as usize);
                let outsiders = category.into_iter().flatten().copied().filter(|other| !chosen.contains(other));
                let is_judged = self.apart || category.is_none();
                return is_judged.then(|| Judged { relevant: outsiders.collect(), junk: Vec::new() });
            };
            let graded = |is_wanted: fn(i32) -> bool| {
                let grades = qrels.get(&subset.ids[slot as usize]).into_iter().flatten();
                let wanted =
                    grades.filter(|(_, grade)| is_wanted(**grade)).filter_map(|(id, _)| slots.get(id).copied());
                Vec::from_iter(wanted.collect::<BTreeSet<u32>>())
            };
            Some(Judged { relevant: graded(|grade| grade > 0), junk: graded(|grade| grade == trec::JUNK) })
        };
        let (queries, unscored): (Vec<_>, Vec<_>) = (chosen.iter())
            .map(|&slot| TrialQuery { slot, judged: judge(slot) })
            .partition(|query| query.judged.as_ref().is_none_or(|judged| !judged.relevant.is_empty()));
        if queries.is_empty() {
            return Err(match qrels {
                Some(_) => "The ground truth gives none of these queries a relevant picture.".into(),
                None => "None of these queries has a picture of its own category to find. Give a ground truth.".into(),
            });
        }
        (subset.queries, subset.apart) = (queries, self.apart);
        subset.unscored = unscored.iter().map(|query| query.slot).collect();
        Ok(subset)
    }
}
