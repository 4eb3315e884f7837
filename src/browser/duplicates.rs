//! Bindings for finding and reviewing duplicates.

use super::host::Content;
use super::job::Job;
use super::library::Library;
use super::pictures::{PictureFile, Pixels};
use super::studies::rows_of;
use super::{Outcome, from_js, to_js, typed};
use crate::collection::duplicates::{self, Check, Findings, Review, Suspects};
use crate::collection::{Edit, Id, Verdict};
use crate::copies::{self, Alignment, Relation};
use crate::library::{Data, LibraryError, stored_graph};
use crate::methods::{Kind, Method};
use crate::{graph, picture};
use std::collections::BTreeSet;
use tsify::Ts;
use wasm_bindgen::prelude::*;

/// The derived rows: the first is good for one set of pictures, and the second for any.
const SUSPECTS: &str = "suspects";
const FINDINGS: &str = "findings";

/// One search for duplicates: the suspects, and what checking them has found.
#[wasm_bindgen]
pub struct Inquiry {
    suspects: Suspects,
    findings: Findings,
}

#[wasm_bindgen]
impl Library {
    /// Brings the descriptors and facts up to date, and gives the stamp of what the suspects depend on.
    #[wasm_bindgen(js_name = suspectsStamp)]
    pub async fn suspects_stamp(&self, job: Job) -> Outcome<String> {
        self.0.refresh().await?;
        self.0.read_facts(&job).await?;
        let kinds = [self.0.kinds_of(Method::Quick), vec![Kind::Signature, Kind::Sharpness]].concat();
        self.0.describe(&job, &kinds, &self.0.live_segments()).await?;
        let (graph, signature) = (self.0.graph_stamp(Method::Quick), Kind::Signature.key());
        let (words, sharpness) = (Kind::VisualWords.key(), Kind::Sharpness.key());
        Ok(self.0.stamp(&format!("{graph} {signature} {words} {sharpness} {}", copies::VERSION)))
    }

    /// The graph, and the signature of one picture for each content.
    #[wasm_bindgen(js_name = suspectInputs, unchecked_return_type = "[Data, Gathered<Uint8Array>]")]
    pub async fn suspect_inputs(&self, job: Job) -> Outcome<JsValue> {
        let graph = self.0.graph(&job, Method::Quick).await?;
        let distinct = duplicates::distinct(&self.0.collection().records);
        to_js(&(graph, self.0.gather(&job, distinct, vec![Kind::Signature]).await?))
    }

    /// The similar shots that only local features find.
    #[wasm_bindgen(js_name = sameScenes)]
    pub async fn same_scenes(&self, job: Job) -> Outcome<Vec<Id>> {
        Ok(self.0.same_scenes(&job).await?.into_flattened())
    }

    /// Stores what [`suspects`] and [`Self::same_scenes`] gave, and the sharpness of those pictures.
    #[wasm_bindgen(js_name = setSuspects)]
    pub async fn set_suspects(&self, job: Job, stamp: String, suspects: Vec<u8>, scenes: Vec<Id>) -> Outcome<()> {
        let mut suspects: Suspects = serde_json::from_slice(&suspects)?;
        suspects.similar.extend(scenes.as_chunks().0.iter().copied().map(<(Id, Id)>::from));
        suspects.leave_out_sensor_data(&self.0.collection().records);
        let alike = suspects.similar.iter().flat_map(|&pair| <[Id; 2]>::from(pair));
        let copied = suspects.candidates.iter().flat_map(|pair| [pair.first, pair.second]);
        let ids = alike.chain(copied).collect::<BTreeSet<Id>>().into_iter().collect();
        let rows = self.0.gather(&job, ids, vec![Kind::Sharpness]).await?.into_rows().await?;
        suspects.sharpness = rows.iter().map(|(id, row)| (id, bytemuck::pod_read_unaligned(row))).collect();
        self.0.set_derived(SUSPECTS, &stamp, Some(Content::of(&serde_json::to_vec(&suspects)?))).await
    }

    /// Takes up the search where it was left, if suspects with this stamp are stored.
    pub async fn inquiry(&self, stamp: String) -> Outcome<Option<Inquiry>> {
        let Some(suspects) = self.0.derived(SUSPECTS, &stamp).await? else { return Ok(None) };
        let findings = match self.0.derived(FINDINGS, &copies::VERSION.to_string()).await? {
            Some(stored) => serde_json::from_slice(&stored.bytes().await?)?,
            None => Findings::default(),
        };
        Ok(Some(Inquiry { suspects: serde_json::from_slice(&suspects.bytes().await?)?, findings }))
    }

    /// The checks to make next.
    #[wasm_bindgen(js_name = pendingChecks, unchecked_return_type = "Check[]")]
    pub fn pending_checks(&self, inquiry: &Inquiry) -> Outcome<JsValue> {
        to_js(&duplicates::pending(&self.0.collection().records, &inquiry.suspects, &inquiry.findings))
    }

    /// Notes the outcome of a check or, without one, that its files could not be read.
    #[wasm_bindgen(js_name = noteOutcome)]
    pub fn note_outcome(&self, inquiry: &mut Inquiry, check: Ts<Check>, outcome: Option<Ts<Relation>>) -> Outcome<()> {
        inquiry.findings.note(&self.0.collection().records, &from_js(check)?, outcome.map(from_js).transpose()?);
        Ok(())
    }

    /// Stores the outcomes so far.
    #[wasm_bindgen(js_name = saveFindings)]
    pub async fn save_findings(&self, inquiry: &mut Inquiry) -> Outcome<()> {
        inquiry.findings.forget_removed(&self.0.collection().records);
        let stored = Content::of(&serde_json::to_vec(&inquiry.findings)?);
        self.0.set_derived(FINDINGS, &copies::VERSION.to_string(), Some(stored)).await
    }

    /// The groups of duplicates, and the paths that are safe to delete.
    pub fn review(&self, inquiry: &Inquiry) -> Outcome<Ts<Review>> {
        typed(&duplicates::review(&self.0.collection().records, &inquiry.suspects, &inquiry.findings))
    }

    /// Overrides the suggestion for these pictures or, without a verdict, goes back to it.
    pub async fn judge(&self, ids: Vec<Id>, verdict: Option<Ts<Verdict>>) -> Outcome<()> {
        self.0.edit(&ids, Edit::Judge { verdict: verdict.map(from_js).transpose()? }).await
    }

    /// Remembers that these pictures are not duplicates of each other, and gives the number of that dismissal.
    #[wasm_bindgen(js_name = notDuplicates)]
    pub async fn not_duplicates(&self, ids: Vec<Id>) -> Outcome<u32> {
        let number = self.0.random();
        self.0.edit(&ids, Edit::Dismiss { number }).await.map(|()| number)
    }

    /// Every group that was called "not duplicates".
    #[wasm_bindgen(unchecked_return_type = "Dismissal[]")]
    pub async fn dismissals(&self) -> Outcome<JsValue> {
        self.0.refresh().await?;
        to_js(&duplicates::dismissals(&self.0.collection().records))
    }

    /// Undoes one dismissal.
    #[wasm_bindgen(js_name = undoDismissal)]
    pub async fn undo_dismissal(&self, number: u32) -> Outcome<()> {
        self.0.edit_with(|records| Ok(duplicates::undoing(records, number))).await
    }

    /// Forgets every "not a duplicate" of these pictures.
    pub async fn reconsider(&self, ids: Vec<Id>) -> Outcome<()> {
        self.0.edit(&ids, Edit::Reconsider).await
    }
}

/// The stored form of the suspects among the pictures of `signatures`.
#[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
pub fn suspects(
    graph: &[u8],
    #[wasm_bindgen(unchecked_param_type = "Gathered<Uint8Array>")] signatures: JsValue,
) -> Outcome<Vec<u8>> {
    let (index, signatures) = (stored_graph(graph)?, rows_of(from_js(signatures)?)?);
    let mut pairs = index.graph().ok_or(LibraryError::Changed)?.similar_pairs(graph::SAME_SUBJECT, usize::MAX);
    pairs.sort_by(|a, b| b.2.total_cmp(&a.2));
    let similar = pairs.iter().map(|&(a, b, _)| [a, b].map(|slot| index.ids()[slot as usize]));
    Ok(serde_json::to_vec(&Suspects::new(signatures.ids(), signatures.bytes(), similar))?)
}

/// How two working copies are related.
#[wasm_bindgen(js_name = verifyCopy)]
pub fn verify_copy(first: &Pixels, second: &Pixels, alignment: Ts<Alignment>) -> Outcome<Ts<Relation>> {
    typed(&copies::verify(&first.0, &second.0, &from_js(alignment)?))
}

/// A file at its full size.
#[wasm_bindgen]
pub struct Original(picture::Original);

#[wasm_bindgen]
impl Original {
    /// Decodes it.
    #[wasm_bindgen(constructor)]
    pub fn new(file: &PictureFile) -> Outcome<Self> {
        Ok(Self(picture::Original::read(file.source())?))
    }

    /// How it and `second` are related.
    pub fn compare(&self, second: &Original) -> Outcome<Ts<Relation>> {
        typed(&copies::compare(&self.0, &second.0))
    }
}
