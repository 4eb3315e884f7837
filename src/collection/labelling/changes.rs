//! Changes of labels, worked out before they are made so that they can be shown first and undone after.

use super::{Categories, LabelError, Labelling, check_label};
use crate::collection::{Collection, Edit, Id, Record};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// One picture's change of label.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct LabelChange {
    /// The picture.
    pub id: Id,
    /// Its path.
    pub path: String,
    /// Its category before. Empty for none.
    pub from: String,
    /// Its category after. Empty for none.
    pub to: String,
    /// Whether the rule gave it `from`, as it had no label of its own.
    pub from_rule: bool,
    /// Whether the rule gives it `to`.
    pub to_rule: bool,
}

impl LabelChange {
    /// The edit that makes this change.
    pub fn edit(&self) -> (Id, Edit) {
        (self.id, Edit::Label { label: (!self.to_rule).then(|| self.to.clone()) })
    }
}

impl Collection {
    /// What it changes to give `record` its `own` label or, without one, the rule's.
    pub fn label_change(&self, record: &Record, own: Option<&str>) -> Option<LabelChange> {
        let category = |own| self.settings().labelling.category(&record.path, own).unwrap_or_default();
        (record.label.as_deref() != own).then(|| LabelChange {
            id: record.id,
            path: record.path.clone(),
            from: category(record.label.as_deref()),
            to: category(own),
            from_rule: record.label.is_none(),
            to_rule: own.is_none(),
        })
    }

    /// The changes that give `ids` a label or, without one, take them back to the rule.
    pub fn label_changes(&self, ids: &[Id], label: Option<&str>) -> Result<Vec<LabelChange>, LabelError> {
        let label = label.map(str::trim);
        label.map(check_label).transpose()?;
        Ok(ids.iter().filter_map(|id| self.label_change(self.records.get(*id)?, label)).collect())
    }

    /// The changes that undo `made`. A picture that was labelled again since keeps its newer label.
    pub fn undoing(&self, made: &[LabelChange]) -> Vec<LabelChange> {
        let undo = |change: &LabelChange| {
            let record = self.records.get(change.id)?;
            let is_untouched = record.label.as_ref() == (!change.to_rule).then_some(&change.to);
            self.label_change(record, (!change.from_rule).then_some(&change.from)).filter(|_| is_untouched)
        };
        made.iter().filter_map(undo).collect()
    }

    /// The pictures whose own label overrides the rule.
    pub fn own_labels(&self) -> Vec<Id> {
        self.records.live().filter(|record| record.label.is_some()).map(|record| record.id).collect()
    }

    /// The categories that there would be under `rule`.
    pub fn categories_under(&self, rule: &Labelling) -> Categories {
        Categories::new(self.records.live().map(|record| rule.category(&record.path, record.label.as_deref())))
    }
}
