//! Bindings for spreadsheets and ZIP archives.

use super::{Outcome, from_js, to_js};
use crate::exchange::archive::{self, ArchiveEntry};
use crate::exchange::spreadsheet;
use js_sys::{Function, Uint8Array};
use std::io::{self, Read, Seek, SeekFrom};
use tsify::Ts;
use wasm_bindgen::prelude::*;

/// Every read is a round trip to the browser, so small ones are served from the last block.
const BLOCK_BYTES: u64 = 1 << 16;
/// Where one block follows another, the files are small, and the next ones will be wanted too.
const LONG_BLOCK_BYTES: u64 = 1 << 20;

/// A file that the shell reads for us, a block at a time.
struct BlockReader {
    read: Function,
    length: u64,
    position: u64,
    block_start: u64,
    block: Vec<u8>,
}

impl Read for BlockReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let block_end = self.block_start + self.block.len() as u64;
        if !(self.block_start..block_end).contains(&self.position) {
            let follows = (block_end..block_end + BLOCK_BYTES).contains(&self.position);
            let end = self.position + if follows { LONG_BLOCK_BYTES } else { BLOCK_BYTES };
            let block = self.read.call2(&JsValue::NULL, &(self.position as f64).into(), &(end as f64).into());
            self.block =
                Uint8Array::from(block.map_err(|_| io::Error::other("the file can no longer be read"))?).to_vec();
            self.block_start = self.position;
        }
        let length = (&self.block[(self.position - self.block_start) as usize..]).read(buffer)?;
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for BlockReader {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.position = archive::seek_target(target, self.position, self.length)?;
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
pub fn list_archive(
    length: f64,
    #[wasm_bindgen(unchecked_param_type = "(start: number, end: number) => Uint8Array")] read: Function,
) -> Outcome<JsValue> {
    to_js(&archive::list(BlockReader { read, length: length as u64, position: 0, block_start: 0, block: Vec::new() })?)
}

/// The first `length` bytes of a file in an archive, from the start of its packed form.
#[wasm_bindgen(js_name = unpackHead)]
pub fn unpack_head(entry: Ts<ArchiveEntry>, packed: &[u8], length: u32) -> Outcome<Vec<u8>> {
    Ok(from_js::<ArchiveEntry>(entry)?.head(packed, length.into()))
}

/// A file in an archive, from its packed form.
#[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
pub fn unpack(entry: Ts<ArchiveEntry>, packed: Vec<u8>) -> Outcome<Vec<u8>> {
    Ok(from_js::<ArchiveEntry>(entry)?.unpack(packed)?)
}

/// A text file, in whatever encoding it was saved.
#[wasm_bindgen(js_name = readText)]
pub fn read_text(bytes: &[u8]) -> Outcome<String> {
    spreadsheet::text_of(bytes).ok_or_else(|| crate::library::LibraryError::refused("This is not a text file."))
}

/// A table as CSV.
#[wasm_bindgen(js_name = writeCsv, unchecked_return_type = "Uint8Array<ArrayBuffer>")]
pub fn write_csv(#[wasm_bindgen(unchecked_param_type = "Cell[][]")] rows: JsValue) -> Outcome<Vec<u8>> {
    Ok(spreadsheet::write(&from_js::<Vec<_>>(rows)?))
}
