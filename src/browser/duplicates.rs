//! Bindings for finding and reviewing duplicates.

use super::host::Content;
use super::job::Job;
use super::library::Library;
use super::studies::rows_of;
use super::{Outcome, from_js, to_js};
use crate::collection::deletion::deletion_list;
use crate::collection::duplicates::{self, Likenesses};
use crate::collection::{Edit, Id, Verdict};
use crate::library::{Data, LibraryError, stored_graph};
use crate::methods::{Kind, Method};
use crate::{copies, graph};
use std::collections::HashMap;
use tsify::Ts;
use wasm_bindgen::prelude::*;

const LIKENESSES: &str = "likenesses";

#[wasm_bindgen]
impl Library {
    /// Brings the descriptors and facts up to date, and gives the stamp of what the likenesses depend on.
    #[wasm_bindgen(js_name = likenessStamp)]
    pub async fn likeness_stamp(&self, job: Job) -> Outcome<String> {
        self.0.refresh().await?;
        let kinds = [self.0.kinds_of(Method::Best), vec![Kind::Signature]].concat();
        self.0.describe(&job, &kinds, &self.0.live_segments()).await?;
        self.0.read_facts(&job).await?;
        Ok(self.0.stamp(&format!("{} {}", self.0.graph_stamp(Method::Best), Kind::Signature.key())))
    }

    /// The graph, and the signature of one picture for each content.
    #[wasm_bindgen(js_name = suspectInputs, unchecked_return_type = "[Data, Gathered<Uint8Array>]")]
    pub async fn suspect_inputs(&self, job: Job) -> Outcome<JsValue> {
        let graph = self.0.graph(&job, Method::Best).await?;
        let distinct = duplicates::distinct(&self.0.collection().records);
        to_js(&(graph, self.0.gather(&job, distinct, vec![Kind::Signature]).await?))
    }

    /// Stores what comparing the pictures found.
    #[wasm_bindgen(js_name = setLikenesses)]
    pub async fn set_likenesses(&self, stamp: String, likenesses: Ts<Likenesses>) -> Outcome<()> {
        let stored = serde_json::to_vec(&from_js::<Likenesses>(likenesses)?)?;
        self.0.set_derived(LIKENESSES, &stamp, Some(Content::of(&stored))).await
    }

    /// The groups of duplicates and the paths that are safe to delete, if likenesses with this stamp are stored.
    #[wasm_bindgen(unchecked_return_type = "[DuplicateGroup[], DeletionList] | undefined")]
    pub async fn duplicates(&self, stamp: String) -> Outcome<JsValue> {
        let Some(stored) = self.0.derived(LIKENESSES, &stamp).await? else { return Ok(JsValue::UNDEFINED) };
        let likenesses: Likenesses = serde_json::from_slice(&stored.bytes().await?)?;
        let records = &self.0.collection().records;
        let groups = duplicates::groups(records, &likenesses);
        to_js(&(&groups, deletion_list(records, &groups)))
    }

    /// Overrides the suggestion for these pictures or, without a verdict, goes back to it.
    pub async fn judge(&self, ids: Vec<Id>, verdict: Option<Ts<Verdict>>) -> Outcome<()> {
        self.0.edit(&ids, Edit::Judge { verdict: verdict.map(from_js).transpose()? }).await
    }

    /// Remembers that these pictures are not duplicates of each other.
    #[wasm_bindgen(js_name = notDuplicates)]
    pub async fn not_duplicates(&self, ids: Vec<Id>) -> Outcome<()> {
        self.0.edit(&ids, Edit::Dismiss { number: self.0.random() }).await
    }

    /// Forgets every "not a duplicate" of these pictures.
    pub async fn reconsider(&self, ids: Vec<Id>) -> Outcome<()> {
        self.0.edit(&ids, Edit::Reconsider).await
    }
}

/// Likely shots of one thing, most alike first, and the pairs among `signatures` that may be copies.
#[wasm_bindgen(unchecked_return_type = "[[Id, Id][], Candidate[]]")]
pub fn suspects(
    graph: &[u8],
    #[wasm_bindgen(unchecked_param_type = "Gathered<Uint8Array>")] signatures: JsValue,
) -> Outcome<JsValue> {
    let (index, signatures) = (stored_graph(graph)?, rows_of(from_js(signatures)?)?);
    let mut pairs = index.graph().ok_or(LibraryError::Changed)?.similar_pairs(graph::SAME_SUBJECT);
    pairs.sort_by(|a, b| b.2.total_cmp(&a.2));
    let (slots, ids) = (index.ids(), signatures.ids());
    let similar: Vec<[Id; 2]> = pairs.iter().map(|(a, b, _)| [slots[*a as usize], slots[*b as usize]]).collect();
    let rows: HashMap<Id, u32> = ids.iter().copied().zip(0..).collect();
    let hints: Vec<[u32; 2]> = similar.iter().filter_map(|[a, b]| Some([*rows.get(a)?, *rows.get(b)?])).collect();
    let mut candidates = copies::candidates(signatures.bytes(), &hints);
    for candidate in &mut candidates {
        (candidate.first, candidate.second) = (ids[candidate.first as usize], ids[candidate.second as usize]);
    }
    to_js(&(similar, candidates))
}
