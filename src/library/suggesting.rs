//! Suggesting categories from a few labelled pictures. Nothing is stored until the user accepts it.

use super::indexes::FEW_PICTURES;
use super::{Data, Host, Job, Library, Progress, Result, Task, stored_graph};
use crate::collection::labelling::{LabelChange, LabelError};
use crate::collection::{Categories, Collection, Id, NO_CATEGORY};
use crate::methods::Method;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use tsify::Tsify;

/// A category for a picture that has none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Suggestion {
    /// The picture.
    pub id: Id,
    /// The category.
    pub label: String,
    /// From 0 to 1. It orders suggestions, and is no probability.
    pub confidence: f32,
}

/// How to suggest.
#[derive(Clone, Copy, Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct SuggestOptions {
    /// Learn from the user's own labels alone, and treat the categories that the rule gives as none. By default that is
    /// done if the rule gives all other pictures one and the same, as it does in a flat folder.
    pub own_labels_only: Option<bool>,
    /// Use the quick match while the deep pass has not ended.
    pub provisional: Option<bool>,
}

impl Collection {
    fn categories_to_spread(&self, own_labels_only: Option<bool>) -> Categories {
        let records = &self.records;
        let by_rule = records.live().filter(|record| record.label.is_none()).map(|record| records.label(record));
        let rule_says_nothing =
            || by_rule.collect::<HashSet<_>>().len() == 1 && !records.categories().of.contains(&NO_CATEGORY);
        let own_labels_only = own_labels_only.unwrap_or_else(rule_says_nothing);
        Categories::new(
            records.live().map(|record| records.label(record).filter(|_| !own_labels_only || record.label.is_some())),
        )
    }

    /// The changes that accept `suggestions`. A picture that the user has labelled since keeps that label.
    pub fn accepting(&self, suggestions: &[Suggestion]) -> std::result::Result<Vec<LabelChange>, LabelError> {
        let is_open =
            |id: Id| self.records.get(id).is_some_and(|record| record.label.as_deref().is_none_or(str::is_empty));
        let open = suggestions.iter().filter(|suggestion| is_open(suggestion.id));
        let changes = open.map(|suggestion| self.label_changes(&[suggestion.id], Some(&suggestion.label)));
        Ok(changes.collect::<std::result::Result<Vec<_>, _>>()?.concat())
    }
}

/// The work of [`Task::Spread`].
pub(super) fn spread(graph: &[u8], categories: &[Vec<Id>], report: &mut dyn FnMut(Progress)) -> Result<Vec<u8>> {
    let (index, total) = (stored_graph(graph)?, categories.len());
    let slots: Vec<Vec<u32>> =
        categories.iter().map(|ids| ids.iter().filter_map(|id| index.slot(*id)).collect()).collect();
    let mut progress =
        |share: f32| report(Progress { stage: "Spreading labels", done: (share * total as f32) as usize, total });
    let guesses = index.graph().map(|graph| graph.spread(&slots, &mut progress)).unwrap_or_default();
    let by_id = guesses.iter().map(|guess| (index.ids()[guess.slot as usize], guess.category, guess.confidence));
    Ok(postcard::to_allocvec(&by_id.collect::<Vec<_>>())?)
}

impl<H: Host> Library<H> {
    /// A category for each picture that has none and fits one, the least certain first.
    pub async fn suggest_labels(&self, job: &impl Job<H::Data>, options: SuggestOptions) -> Result<Vec<Suggestion>> {
        self.refresh().await?;
        let (labels, categories) = {
            let collection = self.collection();
            let Categories { labels, members, of } = collection.categories_to_spread(options.own_labels_only);
            if labels.is_empty() || !of.contains(&NO_CATEGORY) {
                return Ok(Vec::new());
            }
            let ids = |members: &Vec<u32>| members.iter().map(|position| collection.records.at(*position).id).collect();
            (labels, members.iter().map(ids).collect())
        };
        let method =
            if options.provisional == Some(true) { self.best_so_far(FEW_PICTURES).await? } else { Method::Best };
        let graph = self.graph(job, method).await?;
        let guesses: Vec<(Id, u32, f32)> =
            postcard::from_bytes(&job.run(Task::Spread { categories }, vec![graph]).await?.bytes().await?)?;
        let suggestion =
            |(id, category, confidence)| Suggestion { id, label: labels[category as usize].clone(), confidence };
        let mut suggestions: Vec<Suggestion> = guesses.into_iter().map(suggestion).collect();
        suggestions.sort_by(|a, b| a.confidence.total_cmp(&b.confidence));
        Ok(suggestions)
    }
}
