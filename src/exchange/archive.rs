//! ZIP files, read and written without ever holding their contents.

use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom, Write};
use tsify::Tsify;
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// Why an archive, or a file in it, cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    /// Its directory cannot be read.
    #[error("The ZIP file is damaged or cut short ({0})")]
    Unreadable(#[from] ZipError),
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
    /// A number that is equal for equal modification times.
    pub modified: u32,
    /// Why it cannot be unpacked, if so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
}

/// The files of an archive.
pub fn list(reader: impl Read + Seek) -> Result<Vec<ArchiveEntry>, ArchiveError> {
    let mut archive = ZipArchive::new(reader)?;
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index)?;
        if !file.is_file() {
            continue;
        }
        let deflated = file.compression() == CompressionMethod::DEFLATE;
        let refusal = if file.encrypted() {
            Some("Protected by a password: unpack the ZIP file first")
        } else {
            (!deflated && file.compression() != CompressionMethod::Stored)
                .then_some("Compressed in an unusual way: unpack the ZIP file first")
        };
        let start = file.data_start().ok_or(ArchiveError::Damaged)?;
        entries.push(ArchiveEntry {
            path: file.name()?.replace('\\', "/"),
            start,
            end: start.saturating_add(file.compressed_size()),
            size: file.size(),
            checksum: file.crc32(),
            deflated,
            modified: file
                .last_modified()
                .map_or(0, |time| u32::from(time.datepart()) << 16 | u32::from(time.timepart())),
            refusal: refusal.map(String::from),
        });
    }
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

/// Keeps what a [`ZipWriter`] writes between files, and only counts the files' own bytes.
struct Frames<'a> {
    /// Each with its offset in the archive.
    frames: Vec<(u64, Vec<u8>)>,
    position: u64,
    length: u64,
    in_file: &'a Cell<bool>,
}

impl Write for Frames<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.in_file.get() {
            // The writer goes back to fill in a header once its file has ended.
            let place = self.frames.partition_point(|(offset, _)| *offset <= self.position);
            match place.checked_sub(1).map(|place| &mut self.frames[place]) {
                Some((offset, frame)) if self.position <= *offset + frame.len() as u64 => {
                    let mut cursor = io::Cursor::new(frame);
                    cursor.set_position(self.position - *offset);
                    cursor.write_all(bytes)?;
                }
                _ => self.frames.push((self.position, bytes.to_vec())),
            }
        }
        self.position += bytes.len() as u64;
        self.length = self.length.max(self.position);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Frames<'_> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.position = seek_target(target, self.position, self.length)?;
        Ok(self.position)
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

/// The bytes that go before, between and after some files, none of them empty, to make an uncompressed ZIP.
///
/// The caller joins frames and files, so that the archive can be composed of Blobs that stay on disk.
pub fn frames(files: impl Iterator<Item = io::Result<(String, Vec<u8>)>>) -> Result<Vec<Vec<u8>>, ZipError> {
    let in_file = Cell::new(false);
    let mut writer = ZipWriter::new(Frames { frames: Vec::new(), position: 0, length: 0, in_file: &in_file });
    for file in files {
        let (name, bytes) = file?;
        writer.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
        in_file.set(true);
        writer.write_all(&bytes)?;
        in_file.set(false);
    }
    Ok(writer.finish()?.frames.into_iter().map(|(_, frame)| frame).collect())
}
