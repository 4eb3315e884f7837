//! Writing an uncompressed ZIP without holding its files.
//!
//! A [`Framer`] sees each file once, for its checksum, and keeps only the *frames*: the bytes that go before, between
//! and after the files. The caller joins frames and files, so the archive can be composed of Blobs that stay on disk.

use super::archive::seek_target;
use crate::collection::dates::{Zone, wall_clock};
use std::cell::Cell;
use std::io::{self, Seek, SeekFrom, Write};
use std::rc::Rc;
use zip::result::ZipResult;
use zip::write::FullFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

/// Keeps what a [`ZipWriter`] writes between files, and only counts the files' own bytes.
struct Frames {
    /// Each with its offset in the archive.
    frames: Vec<(u64, Vec<u8>)>,
    position: u64,
    length: u64,
    in_file: Rc<Cell<bool>>,
}

impl Write for Frames {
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

impl Seek for Frames {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.position = seek_target(target, self.position, self.length)?;
        Ok(self.position)
    }
}

/// Makes the frames of a ZIP of files, none of them empty.
pub struct Framer {
    writer: ZipWriter<Frames>,
    in_file: Rc<Cell<bool>>,
}

impl Default for Framer {
    fn default() -> Self {
        let in_file = Rc::new(Cell::new(false));
        let frames = Frames { frames: Vec::new(), position: 0, length: 0, in_file: in_file.clone() };
        Self { writer: ZipWriter::new(frames), in_file }
    }
}

impl Framer {
    /// Begins the next file, which has no date.
    pub fn start_file(&mut self, name: &str) -> ZipResult<()> {
        self.start_dated_file(name, 0.0, |_| 0.0)
    }

    /// Begins the next file, which was last changed at `modified`, in milliseconds since 1970.
    pub fn start_dated_file(&mut self, name: &str, modified: f64, zone: Zone) -> ZipResult<()> {
        let mut options = FullFileOptions::default().compression_method(CompressionMethod::Stored);
        if let Some(time) = wall_clock(modified, zone) {
            // Windows reads the local time, which begins in 1980. Other systems prefer the exact one.
            let local = DateTime::from_date_and_time(
                time.year(),
                time.month(),
                time.day(),
                time.hour(),
                time.minute(),
                time.second(),
            );
            options = options.last_modified_time(local.unwrap_or_default());
            options = options.with_extended_timestamp(Some((modified / 1000.0) as u32), None, None)?;
        }
        self.writer.start_file(name, options)
    }

    /// Takes the next bytes of the file.
    pub fn pass(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.in_file.set(true);
        let outcome = self.writer.write_all(bytes);
        self.in_file.set(false);
        outcome
    }

    /// One frame before each file, and one after the last.
    pub fn finish(self) -> ZipResult<Vec<Vec<u8>>> {
        Ok(self.writer.finish()?.frames.into_iter().map(|(_, frame)| frame).collect())
    }
}
