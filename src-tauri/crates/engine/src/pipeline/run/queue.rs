//! Passes work from converting to committing. The queue's limit is in bytes, since a document can be any size.

use std::{collections::VecDeque, time::Duration};

use parking_lot::{Condvar, Mutex};

pub(super) struct Queue<T> {
    limit: usize,
    state: Mutex<State<T>>,
    room: Condvar,
    ready: Condvar,
}

struct State<T> {
    items: VecDeque<(usize, T)>,
    weight: usize,
    /// The weight at which the consumer wants waking.
    wanted: usize,
    producers: usize,
    abandoned: bool,
}

/// The queue ends when its last producer is dropped.
pub(super) struct Producer<'a, T>(&'a Queue<T>);

/// Dropping the consumer releases any producer that waits for room.
pub(super) struct Consumer<'a, T>(&'a Queue<T>);

impl<T> Queue<T> {
    pub(super) fn new(limit: usize) -> Self {
        let state = State { items: VecDeque::new(), weight: 0, wanted: 0, producers: 0, abandoned: false };
        Self { limit, state: Mutex::new(state), room: Condvar::new(), ready: Condvar::new() }
    }

    pub(super) fn producers(&self, count: usize) -> Vec<Producer<'_, T>> {
        self.state.lock().producers += count;
        (0..count).map(|_| Producer(self)).collect()
    }

    pub(super) fn consumer(&self) -> Consumer<'_, T> {
        Consumer(self)
    }
}

impl<T> Producer<'_, T> {
    /// Waits while the queue is at its limit, so it never holds more than that and one item.
    pub(super) fn push(&self, weight: usize, item: T) {
        let queue = self.0;
        let full = |state: &mut State<T>| state.weight >= queue.limit && !state.abandoned;
        let mut state = queue.state.lock();
        queue.room.wait_while(&mut state, full);
        state.items.push_back((weight, item));
        state.weight += weight;
        if state.weight >= state.wanted {
            queue.ready.notify_one();
        }
    }
}

impl<T> Consumer<'_, T> {
    /// Waits until there is `weight` to take, or for `timeout`. Returns `None` once the queue has ended.
    pub(super) fn take(&self, weight: usize, timeout: Duration) -> Option<Vec<T>> {
        let queue = self.0;
        let mut state = queue.state.lock();
        state.wanted = weight;
        let filling = |state: &mut State<T>| state.weight < weight && state.producers > 0;
        queue.ready.wait_while_for(&mut state, filling, timeout);
        let (mut batch, mut taken) = (Vec::new(), 0);
        while taken < weight
            && let Some((item_weight, item)) = state.items.pop_front()
        {
            taken += item_weight;
            batch.push(item);
        }
        state.weight -= taken;
        state.wanted = usize::MAX;
        queue.room.notify_all();
        (!batch.is_empty() || state.producers > 0).then_some(batch)
    }
}

impl<T> Drop for Producer<'_, T> {
    fn drop(&mut self) {
        self.0.state.lock().producers -= 1;
        self.0.ready.notify_one();
    }
}

impl<T> Drop for Consumer<'_, T> {
    fn drop(&mut self) {
        self.0.state.lock().abandoned = true;
        self.0.room.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn bounded_a_fast_producer_waits_for_room() {
        let queue = Queue::new(100);
        let mut received = Vec::new();
        thread::scope(|scope| {
            let producer = queue.producers(1).remove(0);
            scope.spawn(move || (0..200).for_each(|n| producer.push(30, n)));
            let consumer = queue.consumer();
            while let Some(batch) = consumer.take(usize::MAX, Duration::from_millis(1)) {
                assert!(batch.len() <= 4, "the queue held {} items of 30 bytes", batch.len());
                received.extend(batch);
            }
        });
        assert_eq!(received, (0..200).collect::<Vec<_>>());
    }

    #[test]
    fn a_producer_is_let_go_when_the_consumer_gives_up() {
        let queue = Queue::new(1);
        thread::scope(|scope| {
            let producer = queue.producers(1).remove(0);
            scope.spawn(move || (0..3).for_each(|n| producer.push(5, n)));
            drop(queue.consumer());
        });
        assert_eq!(queue.state.lock().items.len(), 3);
    }
}
