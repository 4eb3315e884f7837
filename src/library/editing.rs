//! The user's changes to records and settings.

use super::commit::{Change, Writes};
use super::{Data, Host, Key, Library, LibraryError, NewRow, Result};
use crate::collection::{BaseImage, ClusterCount, Edit, Id, Labelling, Records, Settings, content_hash};
use crate::methods::codebook::{CodebookSize, Variant};
use serde::Deserialize;
use tsify::Tsify;

/// The settings to change. The others stay.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
#[tsify(rename = "SettingsFields")]
#[allow(missing_docs, reason = "the fields are the settings' own")]
pub struct SettingsChange {
    pub k: Option<ClusterCount>,
    pub codebook_size: Option<CodebookSize>,
    pub variant: Option<Variant>,
    pub labelling: Option<Labelling>,
}

/// A change of the base image.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
#[allow(missing_docs, reason = "the names say it")]
pub enum NewBase<D> {
    Default,
    Picture { name: String, working_copy: D },
}

/// The writes that replace the base image of `old` with `new`.
pub(super) fn base_rows<D: Data>(old: &Settings, new: Option<(&BaseImage, D)>) -> Writes<D> {
    let key = |base: &BaseImage| Key::Base { hash: base.hash.clone() };
    let dropped = old.base.iter().map(|base| (key(base), None));
    dropped.chain(new.map(|(base, file)| (key(base), Some(NewRow::file(file))))).collect()
}

impl<H: Host> Library<H> {
    /// Stores the edits that `plan` makes from the latest records, with no other change in between.
    pub async fn edit_with(&self, plan: impl FnOnce(&Records) -> Result<Vec<(Id, Edit)>>) -> Result<()> {
        self.commit(async |_| {
            let records = &self.collection().records;
            Ok(Change::of_records(records.edited(&plan(records)?)))
        })
        .await
    }

    /// Makes one edit to each of `ids`.
    pub async fn edit(&self, ids: &[Id], edit: Edit) -> Result<()> {
        self.edit_with(|_| Ok(ids.iter().map(|id| (*id, edit.clone())).collect())).await
    }

    /// Hides pictures. They are purged once that can no longer be undone.
    pub async fn remove(&self, ids: &[Id]) -> Result<()> {
        self.edit(ids, Edit::Remove { time: self.host.now() }).await
    }

    /// Brings back removed pictures. Fails, after bringing back the rest, if some have been purged.
    pub async fn undo_remove(&self, ids: &[Id]) -> Result<()> {
        self.edit(ids, Edit::BringBack).await?;
        match ids.iter().filter(|id| self.collection().records.stored(**id).is_none()).count() {
            0 => Ok(()),
            purged => Err(LibraryError::Refused(format!("It is too late to bring back {purged} of these pictures"))),
        }
    }

    /// A number that nobody can foresee.
    pub fn random(&self) -> u32 {
        self.host.random()
    }

    /// Changes the settings.
    pub async fn configure(&self, change: SettingsChange, base: Option<NewBase<H::Data>>) -> Result<()> {
        let base = match base {
            Some(NewBase::Picture { name, working_copy }) => {
                let bytes = working_copy.bytes().await?;
                Some(Some((BaseImage { hash: content_hash(&bytes), name }, H::Data::of(&bytes))))
            }
            other => other.map(|_| None),
        };
        self.commit(async |head| {
            let settings = &mut head.settings;
            let mut rows = Vec::new();
            if let Some(base) = base {
                rows = base_rows(settings, base.as_ref().map(|(image, file)| (image, file.clone())));
                settings.base = base.map(|(image, _)| image);
            }
            settings.k = change.k.unwrap_or(settings.k);
            settings.codebook_size = change.codebook_size.unwrap_or(settings.codebook_size);
            settings.variant = change.variant.unwrap_or(settings.variant);
            settings.labelling = change.labelling.unwrap_or_else(|| settings.labelling.clone());
            Ok(Change::of_rows(rows))
        })
        .await
    }
}
