//! A `map` that works ahead on other threads and keeps the order.

use std::collections::VecDeque;
use std::panic::resume_unwind;
use std::sync::Arc;

use tokio::runtime::Handle;

/// Bytes under way at once: enough to keep the workers busy, and no reason for memory to grow
/// with the log.
const AHEAD_BYTES: usize = 2 << 20;
/// What an item costs to hold, however little text it has.
const MIN_ITEM_BYTES: usize = 64 << 10;

/// Each item comes with its size in bytes.
pub fn map_ahead<T: Send + 'static, U: Send + 'static>(
    workers: &Handle,
    items: impl Iterator<Item = (T, usize)>,
    work: impl Fn(T) -> U + Send + Sync + 'static,
) -> impl Iterator<Item = U> {
    let (mut items, work) = (items.fuse(), Arc::new(work));
    let (mut tasks, mut held) = (VecDeque::new(), 0);
    std::iter::from_fn(move || {
        while held < AHEAD_BYTES
            && let Some((item, bytes)) = items.next()
        {
            let (work, bytes) = (Arc::clone(&work), bytes.max(MIN_ITEM_BYTES));
            tasks.push_back((workers.spawn_blocking(move || work(item)), bytes));
            held += bytes;
        }
        let (task, bytes) = tasks.pop_front()?;
        held -= bytes;
        Some(workers.block_on(task).unwrap_or_else(|error| resume_unwind(error.into_panic())))
    })
}
