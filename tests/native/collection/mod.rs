//! Collections in memory: searching, scoring, duplicates, labels and archives.

mod archives;
mod building;
mod dates;
mod duplicates;
mod label_sheets;
mod scoring;
mod searching;
mod vectors;
