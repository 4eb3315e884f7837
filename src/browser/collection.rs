//! Bindings for a collection's records and settings. Changes come back as rows to store, and are applied once stored.

use super::{Outcome, from_js, to_js};
use crate::collection::{self, Collection, Edit, Id, Record, Settings};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

/// A collection in memory.
#[wasm_bindgen]
#[derive(Default)]
pub struct Core(pub(super) Collection);

/// The files that one import was given.
#[wasm_bindgen]
pub struct Sighting(collection::Sighting);

#[wasm_bindgen]
impl Sighting {
    /// The hashes of the pictures that were at `path` when the import began.
    #[wasm_bindgen(js_name = knownHashes)]
    pub fn known_hashes(&self, path: &str) -> Vec<String> {
        self.0.known_hashes(path).to_vec()
    }
}

/// The places of `paths`, in the order in which a collection lists them.
#[wasm_bindgen(js_name = listingOrder)]
pub fn listing_order(paths: Vec<String>) -> Vec<u32> {
    let mut places: Vec<u32> = (0..paths.len() as u32).collect();
    places.sort_by_cached_key(|place| collection::path::natural_key(&paths[*place as usize]));
    places
}

/// The fate of some arrivals.
#[derive(Serialize, Tsify)]
pub struct Admission {
    /// The stored form of the new records.
    json: String,
    /// For each arrival, why it was passed over, if it was.
    refusals: Vec<Option<String>>,
}

/// A segment without the records that are due to be purged.
#[derive(Serialize, Tsify)]
pub struct Purge {
    segment: u32,
    /// The stored form of the records that stay.
    json: String,
    gone: Vec<Id>,
}

/// Checks settings, and gives them in their stored form. Without any, gives the defaults.
#[wasm_bindgen(js_name = checkedSettings, unchecked_return_type = "Settings")]
pub fn checked_settings(
    #[wasm_bindgen(unchecked_param_type = "Settings | undefined")] settings: JsValue,
) -> Outcome<JsValue> {
    to_js(&from_js::<Option<Settings>>(settings)?.unwrap_or_default())
}

#[wasm_bindgen]
impl Core {
    /// An empty collection.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets everything, which frees its memory.
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Takes the stored form of a segment's records.
    #[wasm_bindgen(js_name = setSegment)]
    pub fn set_segment(&mut self, segment: u32, json: &str) -> Outcome<()> {
        self.0.records.set_segment(segment, serde_json::from_str(json)?);
        Ok(())
    }

    /// Takes the settings.
    pub fn configure(&mut self, #[wasm_bindgen(unchecked_param_type = "Settings")] settings: JsValue) -> Outcome<()> {
        self.0.configure(from_js(settings)?);
        Ok(())
    }

    /// The number of pictures.
    pub fn count(&self) -> usize {
        self.0.records.count()
    }

    /// The pictures, in order.
    pub fn order(&self) -> Vec<Id> {
        self.0.records.order().ids.clone()
    }

    /// Changes whenever pictures come or go.
    pub fn stamp(&self) -> String {
        self.0.records.order().stamp.clone()
    }

    /// Equal for collections of the same paths, bytes and labels.
    pub fn fingerprint(&self) -> String {
        self.0.records.fingerprint()
    }

    /// The numbers of all segments.
    pub fn segments(&self) -> Vec<u32> {
        self.0.records.segments().collect()
    }

    /// The segments that hold `ids`, each once.
    #[wasm_bindgen(js_name = segmentsOf)]
    pub fn segments_of(&self, ids: &[Id]) -> Vec<u32> {
        let mut segments: Vec<u32> = ids.iter().filter_map(|id| self.0.records.segment_of(*id)).collect();
        segments.sort_unstable();
        segments.dedup();
        segments
    }

    /// A segment's records, live or removed.
    #[wasm_bindgen(js_name = idsIn)]
    pub fn ids_in(&self, segment: u32) -> Vec<Id> {
        self.0.records.in_segment(segment).map(|record| record.id).collect()
    }

    /// Begins an import of the files at `paths`.
    pub fn sighting(&self, paths: Vec<String>) -> Sighting {
        Sighting(collection::Sighting::new(&self.0.records, paths))
    }

    /// The edits that record which files that import no longer finds.
    #[wasm_bindgen(unchecked_return_type = "[Id, Edit][]")]
    pub fn absences(&self, sighting: &Sighting) -> Outcome<JsValue> {
        to_js(&sighting.0.absences(&self.0.records))
    }

    /// Decides which `arrivals` are new.
    #[wasm_bindgen(unchecked_return_type = "Admission")]
    pub fn admit(
        &self,
        sighting: &Sighting,
        #[wasm_bindgen(unchecked_param_type = "PictureRecord[]")] arrivals: JsValue,
    ) -> Outcome<JsValue> {
        let outcomes = sighting.0.admit(&self.0.records, from_js(arrivals)?);
        let json = serde_json::to_string(&outcomes.iter().flatten().collect::<Vec<_>>())?;
        to_js(&Admission { json, refusals: outcomes.into_iter().map(Result::err).collect() })
    }

    /// The stored form of each segment that `edits` would change.
    #[wasm_bindgen(unchecked_return_type = "[number, string][]")]
    pub fn edited(&self, #[wasm_bindgen(unchecked_param_type = "[Id, Edit][]")] edits: JsValue) -> Outcome<JsValue> {
        let segments = self.0.records.edited(&from_js::<Vec<(Id, Edit)>>(edits)?);
        let stored = segments.iter().map(|(segment, records)| Ok((*segment, serde_json::to_string(records)?)));
        to_js(&stored.collect::<Outcome<Vec<_>>>()?)
    }

    /// When the longest-removed picture was removed.
    #[wasm_bindgen(js_name = earliestRemoval)]
    pub fn earliest_removal(&self) -> Option<f64> {
        let records = &self.0.records;
        records
            .segments()
            .flat_map(|segment| records.in_segment(segment))
            .filter_map(|record| record.removed)
            .reduce(f64::min)
    }

    /// A segment that holds records removed before `time`, if there is one.
    #[wasm_bindgen(js_name = nextPurge, unchecked_return_type = "Purge | undefined")]
    pub fn next_purge(&self, time: f64) -> Outcome<JsValue> {
        let records = &self.0.records;
        let is_due = |record: &&Record| record.removed.is_some_and(|removed| removed <= time);
        let Some(segment) = records.segments().find(|segment| records.in_segment(*segment).any(|r| is_due(&r))) else {
            return Ok(JsValue::UNDEFINED);
        };
        let (gone, staying): (Vec<&Record>, Vec<&Record>) = records.in_segment(segment).partition(is_due);
        to_js(&Purge {
            segment,
            json: serde_json::to_string(&staying)?,
            gone: gone.iter().map(|record| record.id).collect(),
        })
    }
}
