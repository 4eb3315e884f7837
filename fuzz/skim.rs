//! The skim must neither panic nor hang on any bytes. docs/architecture.md has the command.
#![no_main]

// Taken by path, as instrumenting the whole crate would take minutes and slow every run.
#[allow(dead_code, reason = "only the way to the first scan is used")]
#[path = "../src/picture/jpeg_segments.rs"]
mod jpeg_segments;
#[path = "../src/picture/skim/mod.rs"]
mod skim;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Some((segments, coded)) = jpeg_segments::split_at_scan(file) {
        skim::skim(segments.into_iter(), coded);
    }
});
