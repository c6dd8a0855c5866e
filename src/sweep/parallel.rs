//! Sharing the chunks of a plane among the threads.

use std::convert::Infallible;
use std::sync::{Mutex, PoisonError};

/// Calls `work` with each of `items` and the `state` of the thread that took it. Gives the states.
///
/// Items are handed out in order, so the threads stay near each other in the plane. They then share
/// the rows in the cache, and a plane that is on disk goes by in one stream.
pub(crate) fn try_for_each<T, S: Send, E: Send>(
    items: impl Iterator<Item = T> + Send,
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) -> Result<(), E> + Sync,
) -> Result<Vec<S>, E> {
    let items = Mutex::new(Some(items));
    let items = || items.lock().unwrap_or_else(PoisonError::into_inner);
    let next = || items().as_mut()?.next();
    let states = rayon::broadcast(|_| {
        let mut own = None;
        while let Some(item) = next() {
            work(own.get_or_insert_with(&state), item).inspect_err(|_| *items() = None)?;
        }
        Ok(own)
    });
    states.into_iter().filter_map(Result::transpose).collect()
}

/// The same for work that cannot fail.
pub(crate) fn for_each<T, S: Send>(
    items: impl Iterator<Item = T> + Send,
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) + Sync,
) -> Vec<S> {
    let Ok(states) = try_for_each(items, state, |state, item| {
        work(state, item);
        Ok::<_, Infallible>(())
    });
    states
}

/// The next item of each iterator together, for as long as all have one.
pub(crate) fn in_step<I: Iterator>(
    iterators: impl IntoIterator<Item = I>,
) -> impl Iterator<Item = Vec<I::Item>> {
    let mut iterators: Vec<I> = iterators.into_iter().collect();
    std::iter::from_fn(move || iterators.iter_mut().map(Iterator::next).collect())
}
