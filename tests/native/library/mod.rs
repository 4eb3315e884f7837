//! The library's rules, on a store in memory that can fail or stop at any write.

mod crashes;
mod export;
mod files;
mod folders;
mod importing;
mod indexes;
mod model;
mod restoring;
mod sealing;
mod unreadable;
mod workers;
mod world;
