//! Bindings for spreadsheets, ZIP archives and backups. Blobs are read synchronously, which only workers can do.

use super::collection::Core;
use super::{Outcome, from_js, to_js};
use crate::collection::Id;
use crate::exchange::archive::{self, ArchiveEntry};
use crate::exchange::backup::Manifest;
use crate::exchange::{label_sheet, spreadsheet};
use std::collections::HashSet;
use std::io::{self, Read, Seek, SeekFrom};
use tsify::Ts;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

/// Every read is a round trip to the browser, so small ones are served from the last block.
const BLOCK_BYTES: usize = 1 << 16;

fn read_blob(blob: Result<Blob, JsValue>) -> io::Result<Vec<u8>> {
    let buffer = blob.and_then(|blob| FileReaderSync::new()?.read_as_array_buffer(&blob));
    Ok(js_sys::Uint8Array::new(&buffer.map_err(|_| io::Error::other("a file can no longer be read"))?.into()).to_vec())
}

struct BlobReader {
    blob: Blob,
    position: u64,
    block_start: u64,
    block: Vec<u8>,
}

impl Read for BlobReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !(self.block_start..self.block_start + self.block.len() as u64).contains(&self.position) {
            let start = self.position as f64;
            self.block = read_blob(self.blob.slice_with_f64_and_f64(start, start + BLOCK_BYTES as f64))?;
            self.block_start = self.position;
        }
        let length = (&self.block[(self.position - self.block_start) as usize..]).read(buffer)?;
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for BlobReader {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.position = archive::seek_target(target, self.position, self.blob.size() as u64)?;
        Ok(self.position)
    }
}

/// Whether a file that starts with `head` is a plain ZIP archive, and not a document that is stored as one.
#[wasm_bindgen(js_name = isArchive)]
pub fn is_archive(head: &[u8]) -> bool {
    infer::get(head).is_some_and(|kind| kind.extension() == "zip")
}

/// The files of a ZIP archive.
#[wasm_bindgen(js_name = listArchive, unchecked_return_type = "ArchiveEntry[]")]
pub fn list_archive(blob: Blob) -> Outcome<JsValue> {
    to_js(&archive::list(BlobReader { blob, position: 0, block_start: 0, block: Vec::new() })?)
}

/// The first `length` bytes of a file in an archive, from the start of its packed form.
#[wasm_bindgen(js_name = unpackHead)]
pub fn unpack_head(entry: Ts<ArchiveEntry>, packed: &[u8], length: u32) -> Outcome<Vec<u8>> {
    Ok(entry.to_rust()?.head(packed, length.into()))
}

/// A file in an archive, from its packed form.
#[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
pub fn unpack(entry: Ts<ArchiveEntry>, packed: Vec<u8>) -> Outcome<Vec<u8>> {
    Ok(entry.to_rust()?.unpack(packed)?)
}

/// The bytes that go before, between and after `files` to make a ZIP archive of them.
#[wasm_bindgen(js_name = archiveFrames, unchecked_return_type = "Uint8Array<ArrayBuffer>[]")]
pub fn archive_frames(
    names: Vec<String>,
    #[wasm_bindgen(unchecked_param_type = "(index: number) => Uint8Array")] read: &js_sys::Function,
) -> Outcome<js_sys::Array> {
    let files = (0u32..).zip(names).map(|(index, name)| {
        let bytes = read
            .call1(&JsValue::NULL, &index.into())
            .map_err(|_| io::Error::other("a picture can no longer be read"))?;
        Ok((name, js_sys::Uint8Array::unchecked_from_js(bytes).to_vec()))
    });
    Ok(archive::frames(files)?.iter().map(|frame| js_sys::Uint8Array::from(&frame[..])).collect())
}

/// Reads a backup's manifest.
#[wasm_bindgen(js_name = readManifest, unchecked_return_type = "Manifest")]
pub fn read_manifest(json: &[u8]) -> Outcome<JsValue> {
    to_js(&Manifest::read(json)?)
}

/// A table as CSV.
#[wasm_bindgen(js_name = writeCsv, unchecked_return_type = "Uint8Array<ArrayBuffer>")]
pub fn write_csv(#[wasm_bindgen(unchecked_param_type = "Cell[][]")] rows: JsValue) -> Outcome<Vec<u8>> {
    Ok(spreadsheet::write(&from_js::<Vec<_>>(rows)?))
}

#[wasm_bindgen]
impl Core {
    /// The JSON of a backup's manifest. `reduced` are the pictures that have a working copy besides their original.
    pub fn manifest(&self, name: &str, reduced: Vec<Id>) -> Outcome<String> {
        let reduced: HashSet<Id> = reduced.into_iter().collect();
        Ok(serde_json::to_string_pretty(&Manifest::new(name, &self.0, |record| reduced.contains(&record.id)))?)
    }

    /// The labels that a spreadsheet gives.
    #[wasm_bindgen(js_name = readLabelSheet, unchecked_return_type = "LabelSheet")]
    pub fn read_label_sheet(&self, bytes: &[u8]) -> Outcome<JsValue> {
        to_js(&label_sheet::read(bytes, &self.0.records)?)
    }
}
