//! Listing pictures: filtered, sorted, and by month.

use super::dates::{Period, Zone};
use super::path::folded;
use super::{Absence, CollectionError, Id, NO_CATEGORY, Record, Records};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use tsify::Tsify;

/// The order of a listing. Pictures without a date come last in both orders by date.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it")]
pub enum Sorting {
    #[default]
    Path,
    Newest,
    Oldest,
}

/// Which pictures to list, and how.
#[derive(Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Filter {
    /// Only this category. An empty one means the pictures without a category.
    pub category: Option<String>,
    /// Only paths that hold this text, in any letter case.
    pub name: Option<String>,
    /// The first day, such as `2015-07-31`.
    pub from: Option<String>,
    /// The last day.
    pub to: Option<String>,
    /// Only the pictures whose files are absent for this reason.
    pub absence: Option<Absence>,
    /// By path, unless it says otherwise.
    pub sort: Sorting,
}

/// The pictures of one month, which follow each other in a listing by date.
#[derive(Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct Month {
    /// Such as `2015-07`, or empty for the pictures without a date.
    pub month: String,
    /// How many there are.
    pub count: usize,
}

/// The pictures that pass a filter.
#[derive(Debug)]
pub struct Listing {
    /// In order.
    pub ids: Vec<Id>,
    /// In the same order. None in a listing by path.
    pub months: Vec<Month>,
}

impl Records {
    /// The pictures that pass `filter`. Those of one second stay in the order of their paths.
    pub fn browse(&self, filter: &Filter, zone: Zone) -> Result<Listing, CollectionError> {
        let period = Period::new(filter.from.as_deref(), filter.to.as_deref(), zone)?;
        let name = filter.name.as_deref().map(folded).filter(|name| !name.is_empty());
        let in_category = |position: usize| {
            filter.category.as_deref().is_none_or(|wanted| match self.categories().of[position] {
                NO_CATEGORY => wanted.is_empty(),
                found => self.categories().labels[found as usize] == wanted,
            })
        };
        let passes = |(position, record): &(usize, &Record)| {
            in_category(*position)
                && filter.absence.is_none_or(|wanted| record.absence == Some(wanted))
                && name.as_ref().is_none_or(|name| folded(&record.path).contains(name))
                && period.as_ref().is_none_or(|period| period.contains(record))
        };
        let passing = self.live().enumerate().filter(passes).map(|(_, record)| record);
        if filter.sort == Sorting::Path {
            return Ok(Listing { ids: passing.map(|record| record.id).collect(), months: Vec::new() });
        }

        let mut dated: Vec<(String, Id)> = passing.map(|r| (r.date(zone).unwrap_or_default(), r.id)).collect();
        dated.sort_by(|(a, _), (b, _)| match filter.sort {
            Sorting::Newest => Reverse(a).cmp(&Reverse(b)),
            _ => (a.is_empty(), a).cmp(&(b.is_empty(), b)),
        });
        let runs = dated.chunk_by(|(a, _), (b, _)| month_of(a) == month_of(b));
        Ok(Listing {
            months: runs.map(|run| Month { month: month_of(&run[0].0).into(), count: run.len() }).collect(),
            ids: dated.iter().map(|(_, id)| *id).collect(),
        })
    }
}

fn month_of(date: &str) -> &str {
    date.get(.."2015-07".len()).unwrap_or_default()
}
