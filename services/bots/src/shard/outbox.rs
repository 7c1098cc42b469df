//! What leaves a shard. Nothing leaves before the journal has the inputs that led to it, so a server
//! that comes back from a crash knows of every action that it has sent.

use std::{mem::take, sync::Arc};

use super::{Refusal, Reply};
use crate::{
    journal::{Batch, Record, Waiter},
    outbound::Post,
    shared::Shared,
};

pub(super) struct Outbox {
    shared: Arc<Shared>,
    /// The last generation of the journal that the shard has begun to write its boxes into.
    pub(super) generation: u64,
    batch: Batch,
    posts: Vec<Post>,
    replies: Vec<Box<dyn FnOnce() + Send>>,
    waiters: Vec<Waiter>,
}

impl Outbox {
    pub(super) fn new(shared: Arc<Shared>) -> Self {
        let (batch, posts, replies, waiters) = Default::default();
        Self { shared, generation: 0, batch, posts, replies, waiters }
    }

    pub(super) fn record(&mut self, record: &Record) {
        if self.shared.journal.is_some() {
            self.batch.push(record);
        }
    }

    pub(super) fn recorded_bytes(&self) -> usize {
        self.batch.len()
    }

    pub(super) fn post(&mut self, post: Post) {
        self.posts.push(post);
    }

    /// Replies once what has been recorded would outlive the process.
    pub(super) fn reply_once_written<T: Send + 'static>(
        &mut self,
        reply: Reply<T>,
        result: Result<T, Refusal>,
    ) {
        self.replies.push(Box::new(move || drop(reply.send(result))));
    }

    /// Replies once it would outlive a power cut.
    pub(super) fn reply_once_saved<T: Send + 'static>(&mut self, reply: Reply<T>, value: T) {
        self.waiters.push(Box::new(move |is_saved| {
            drop(reply.send(if is_saved { Ok(value) } else { Err(Refusal::NotSaved) }));
        }));
    }

    pub(super) fn flush(&mut self) {
        let (batch, waiters) = (take(&mut self.batch), take(&mut self.waiters));
        match &self.shared.journal {
            Some(_) if batch.len() == 0 && waiters.is_empty() => {}
            Some(journal) => journal.append(self.generation, batch, waiters),
            None => waiters.into_iter().for_each(|waiter| waiter(true)),
        }
        self.posts.drain(..).for_each(|post| self.shared.outbound.send(post));
        self.replies.drain(..).for_each(|reply| reply());
    }
}
