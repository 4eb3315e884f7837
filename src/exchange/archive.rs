//! ZIP files, read and written without ever holding their contents.

use super::spreadsheet::guess_encoding;
use oem_cp::code_table::DECODING_TABLE_CP850;
use rawzip::extra_fields::ExtraFieldId;
use rawzip::time::UtcDateTime;
use rawzip::{ZipArchive, ZipFileHeaderRecord};
use serde::{Deserialize, Serialize};
use std::io::{self, Read, Seek, SeekFrom};
use tsify::Tsify;

/// Why an archive, or a file in it, cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    /// Its directory cannot be read.
    #[error("The ZIP file is damaged or cut short ({0})")]
    Unreadable(#[from] rawzip::Error),
    /// A file's bytes do not match its checksum.
    #[error("Damaged inside the ZIP file")]
    Damaged,
}

/// Where a file lies in an archive.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ArchiveEntry {
    /// Its path.
    pub path: String,
    /// The offset of its first byte.
    pub start: u64,
    /// The offset past its last byte.
    pub end: u64,
    /// Its length once unpacked.
    pub size: u64,
    /// Its CRC-32 once unpacked.
    pub checksum: u32,
    /// Whether it is compressed.
    pub deflated: bool,
    /// When it was last changed, in milliseconds since 1970. A time without a zone is taken as UTC.
    pub modified: f64,
    /// Why it cannot be unpacked, if so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
}

fn modified(header: &ZipFileHeaderRecord) -> f64 {
    let time = header.last_modified();
    let time = UtcDateTime::from_components(
        time.year(),
        time.month(),
        time.day(),
        time.hour(),
        time.minute(),
        time.second(),
        0,
    );
    time.map_or(0.0, |time| 1000.0 * time.to_unix() as f64)
}

/// The name as stored, or its Unicode form where the archive has that too.
fn name(header: &ZipFileHeaderRecord) -> Vec<u8> {
    let stored = header.file_path().as_bytes();
    let unicode = header.extra_fields().find(|(id, _)| *id == ExtraFieldId::INFO_ZIP_UNICODE_PATH);
    // The field holds a version, the checksum of the name that it stands for, and the text.
    let unicode = unicode.and_then(|(_, field)| field.get(1..)?.strip_prefix(&crc32fast::hash(stored).to_le_bytes()));
    unicode.unwrap_or(stored).to_vec()
}

/// Whether most bytes beyond ASCII lead on to two small Latin letters, as no other script's do.
fn has_accented_words(text: &[u8]) -> bool {
    let accents = text.windows(3).filter(|run| !run[0].is_ascii() && run[1..].iter().all(u8::is_ascii_lowercase));
    2 * accents.count() > text.iter().filter(|byte| !byte.is_ascii()).count()
}

/// Names that are not UTF-8 are in the code page of the computer that made the archive, which it does not record.
fn decode_names(names: &[Vec<u8>]) -> Vec<String> {
    let local: Vec<&[u8]> = names.iter().map(Vec::as_slice).filter(|name| str::from_utf8(name).is_err()).collect();
    let local = local.join(&b'\n');
    let encoding = guess_encoding(&local);
    // Western Windows writes its DOS code page, which the detector does not know: it may take "Zürich" for Japanese.
    let is_western = encoding == encoding_rs::WINDOWS_1252 || has_accented_words(&local);
    let decode = |name: &Vec<u8>| match str::from_utf8(name) {
        Ok(name) => name.to_owned(),
        Err(_) if is_western => oem_cp::decode_string_complete_table(name, &DECODING_TABLE_CP850),
        Err(_) => encoding.decode_without_bom_handling(name).0.into_owned(),
    };
    names.iter().map(decode).collect()
}

/// The files of an archive, those that share a name included. One that cannot be unpacked has a `refusal`.
pub fn list(reader: impl Read + Seek) -> Result<Vec<ArchiveEntry>, ArchiveError> {
    let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_seekable(reader, &mut buffer)?;
    let (mut names, mut entries) = (Vec::new(), Vec::new());
    let mut headers = archive.entries(&mut buffer);
    while let Some(header) = headers.next_entry()? {
        if header.mode().is_symlink() {
            continue;
        }
        let deflated = header.compression_method() == rawzip::CompressionMethod::DEFLATE;
        let range = archive.get_entry(header.wayfinder()).map(|entry| entry.compressed_data_range());
        let refusal = if range.is_err() {
            Some(ArchiveError::Damaged.to_string())
        } else if header.flags().is_encrypted() {
            Some("Protected by a password: unpack the ZIP file first".into())
        } else {
            (!deflated && header.compression_method() != rawzip::CompressionMethod::STORE)
                .then(|| "Compressed in an unusual way: unpack the ZIP file first".into())
        };
        let (start, end) = range.unwrap_or_default();
        let (size, checksum, modified) = (header.uncompressed_size_hint(), header.crc32(), modified(&header));
        names.push(name(&header));
        entries.push(ArchiveEntry { path: String::new(), start, end, size, checksum, deflated, modified, refusal });
    }
    // Only a decoded name shows its separators: in Shift JIS, the backslash's byte is also half of some letters.
    entries.iter_mut().zip(decode_names(&names)).for_each(|(entry, name)| entry.path = name.replace('\\', "/"));
    entries.retain(|entry| !entry.path.ends_with('/'));
    Ok(entries)
}

impl ArchiveEntry {
    /// The file, from the archive's bytes between `start` and `end`. It never grows past the stated size.
    pub fn unpack(&self, packed: Vec<u8>) -> Result<Vec<u8>, ArchiveError> {
        let bytes = if self.deflated { self.head(&packed, self.size) } else { packed };
        let intact = bytes.len() as u64 == self.size && crc32fast::hash(&bytes) == self.checksum;
        if intact { Ok(bytes) } else { Err(ArchiveError::Damaged) }
    }

    /// As many of the file's first `length` bytes as the start of its packed form gives.
    pub fn head(&self, packed: &[u8], length: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        let reader: &mut dyn Read =
            if self.deflated { &mut flate2::bufread::DeflateDecoder::new(packed) } else { &mut &*packed };
        // An error only ends the head early. `unpack` checks what it gets.
        drop(reader.take(length).read_to_end(&mut bytes));
        bytes
    }
}

/// Where a seek leads in something `length` bytes long.
pub fn seek_target(target: SeekFrom, position: u64, length: u64) -> io::Result<u64> {
    let offset = match target {
        SeekFrom::Start(offset) => Some(offset),
        SeekFrom::Current(step) => position.checked_add_signed(step),
        SeekFrom::End(step) => length.checked_add_signed(step),
    };
    offset.ok_or(io::ErrorKind::InvalidInput.into())
}
