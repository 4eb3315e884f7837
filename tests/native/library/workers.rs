//! A job whose workers are this thread.

use crate::tests::library::world::{Bytes, pause};
use lookalike::collection::content_hash;
use lookalike::exchange::archive::{self, ArchiveEntry};
use lookalike::library::{Arrival, Data, Describing, Job, LibraryError, Preparation, Progress, Ready, Region, Result};
use lookalike::library::{Runner, Task};
use lookalike::methods::Kind;
use rand::{Rng, SeedableRng};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;

#[derive(Default)]
pub struct Workers {
    /// It is cancelled once it has reported so many steps of a stage.
    pub cancels_at: Option<usize>,
    is_cancelled: Cell<bool>,
}

thread_local! {
    // The same few pictures and graphs come up in thousands of runs.
    static PREPARED: RefCell<HashMap<String, Ready<Bytes>>> = RefCell::default();
    static COMPUTED: RefCell<HashMap<String, Bytes>> = RefCell::default();
}

impl Workers {
    pub fn cancelled_at(steps: usize) -> Self {
        Self { cancels_at: Some(steps), ..Self::default() }
    }
}

/// Stands in for the real descriptors, which are slow and need weights. It too depends on the working copy alone.
fn made_up_descriptors(working_copy: &[u8], kinds: &[Kind]) -> Vec<u8> {
    let one = |kind: &Kind| {
        let seed = xxhash_rust::xxh3::xxh3_64(&[working_copy, kind.key().as_bytes()].concat());
        let mut random = rand_pcg::Pcg32::seed_from_u64(seed);
        // Small bytes make finite numbers too.
        (0..kind.bytes()).map(|_| random.random_range(1..64)).collect::<Vec<u8>>()
    };
    kinds.iter().flat_map(one).collect()
}

fn prepare(
    Arrival { source, known_hashes, wants_bytes }: Arrival<Bytes>,
    kinds: &[Kind],
) -> Result<Preparation<Bytes>> {
    let packed = source.data.get()?;
    let bytes = match source.entry {
        Some(entry) => entry.unpack(packed)?,
        None => packed,
    };
    let hash = content_hash(&bytes);
    if bytes.starts_with(b"PK") {
        return Ok(Preparation::Archive);
    }
    if known_hashes.contains(&hash) {
        return Ok(Preparation::Known(hash));
    }
    let mut ready = match PREPARED.with_borrow(|known| known.get(&hash).cloned()) {
        Some(ready) => ready,
        None => Runner::default().prepare(bytes.as_slice().into(), hash.clone(), &[])?,
    };
    PREPARED.with_borrow_mut(|known| known.insert(hash, ready.clone()));
    let working_copy = ready.working_copy.as_ref().map_or(Ok(bytes.clone()), Bytes::get)?;
    ready.descriptors = made_up_descriptors(&working_copy, kinds);
    ready.original = (wants_bytes || ready.working_copy.is_none()).then(|| Bytes::of(&bytes));
    Ok(Preparation::Ready(Box::new(ready)))
}

impl Job<Bytes> for Workers {
    fn lanes(&self) -> usize {
        2
    }

    fn check(&self) -> Result<()> {
        if self.is_cancelled.get() { Err(LibraryError::Cancelled) } else { Ok(()) }
    }

    fn report(&self, progress: Progress) {
        self.is_cancelled.update(|before| before || self.cancels_at.is_some_and(|steps| progress.done >= steps));
    }

    async fn run(&self, task: Task, inputs: Vec<Bytes>) -> Result<Bytes> {
        pause().await;
        let inputs = inputs.iter().map(Bytes::get).collect::<Result<Vec<_>>>()?;
        if let Task::Describe { kinds, spans } = &task {
            let row = |span: &std::ops::Range<u32>| {
                [vec![1], made_up_descriptors(&inputs[0][span.start as usize..span.end as usize], kinds)].concat()
            };
            return Ok(Bytes::of(&spans.iter().flat_map(row).collect::<Vec<u8>>()));
        }
        let name = format!("{task:?} {}", content_hash(&inputs.concat()));
        if let Some(output) = COMPUTED.with_borrow(|known| known.get(&name).cloned()) {
            return Ok(output);
        }
        let output = Bytes::of(&Runner::default().run(task, inputs.into_iter(), &mut |_| ())?);
        COMPUTED.with_borrow_mut(|known| known.insert(name, output.clone()));
        Ok(output)
    }

    async fn prepare(
        &self,
        arrivals: Vec<Arrival<Bytes>>,
        describing: &Describing<Bytes>,
    ) -> Result<Vec<Preparation<Bytes>>> {
        pause().await;
        let failed = |error: LibraryError| Preparation::Failed(error.to_string());
        Ok(arrivals.into_iter().map(|arrival| prepare(arrival, &describing.kinds).unwrap_or_else(failed)).collect())
    }

    async fn describe(&self, picture: Bytes, _: Option<Region>, describing: &Describing<Bytes>) -> Result<Vec<u8>> {
        Ok(made_up_descriptors(&picture.get()?, &describing.kinds))
    }

    async fn list(&self, archive: &Bytes) -> Result<Vec<ArchiveEntry>> {
        Ok(archive::list(std::io::Cursor::new(archive.get()?))?)
    }
}
