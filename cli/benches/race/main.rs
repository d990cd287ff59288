//! Races the release binary against its peers, and prints Markdown tables.
//!
//! `cargo bench --bench race` runs every job, and words after `--` choose jobs by name.
//! `docs/speed.md` has what it needs.

mod growth;
mod loops;
mod peers;
mod track;

use std::env;

use anyhow::Result;

use crate::track::Track;

fn main() -> Result<()> {
    let words: Vec<_> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_chosen = |job: &str| words.is_empty() || words.iter().any(|word| job.contains(word));
    let track = Track::new()?;
    peers::race(&track, &is_chosen)?;
    growth::measure(&track, &is_chosen)?;
    loops::measure(&track, &is_chosen)
}
