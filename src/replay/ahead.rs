//! Iterators that work ahead on other threads and keep the order.

use std::collections::VecDeque;
use std::panic::resume_unwind;
use std::sync::{Arc, mpsc};
use std::thread;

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

/// As `for_each`, but the next item is made on another thread while `take` has this one.
pub fn for_each_ahead<T: Send>(mut items: impl Iterator<Item = T> + Send, take: impl FnMut(T)) {
    let (sender, receiver) = mpsc::sync_channel(0);
    thread::scope(|scope| {
        scope.spawn(move || items.try_for_each(|item| sender.send(item).ok()));
        receiver.into_iter().for_each(take);
    });
}
