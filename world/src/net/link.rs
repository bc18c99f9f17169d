//! A connection in memory, for tests and scenarios.

use std::collections::VecDeque;

use crate::time::Time;

/// One direction of a reliable, ordered connection with a delay. The same calls always give the same delays.
#[derive(Clone, Debug)]
pub struct SimulatedLink {
    /// The least that a message takes.
    pub latency: Time,
    /// The most that one takes beyond that. A late message holds up those behind it.
    pub jitter: Time,
    seed: u64,
    sent: u64,
    bytes_sent: u64,
    /// Each with when it is due.
    on_the_way: VecDeque<(Time, Vec<u8>)>,
}

impl SimulatedLink {
    /// An empty one. The seed keys its jitter.
    pub fn new(latency: Time, jitter: Time, seed: u64) -> Self {
        Self { latency, jitter, seed, sent: 0, bytes_sent: 0, on_the_way: VecDeque::new() }
    }

    /// Puts a message on its way.
    pub fn send(&mut self, now: Time, bytes: Vec<u8>) {
        let share = (crate::snapshot::hash_of(&(self.seed, self.sent)) >> 11) as f64 / (1_u64 << 53) as f64;
        (self.sent, self.bytes_sent) = (self.sent + 1, self.bytes_sent + bytes.len() as u64);
        self.on_the_way.push_back((now + self.latency + self.jitter.times(share), bytes));
    }

    /// The next message, if it has arrived.
    pub fn receive(&mut self, now: Time) -> Option<Vec<u8>> {
        self.on_the_way.pop_front_if(|(due, _)| *due <= now).map(|(_, bytes)| bytes)
    }

    /// Of all the messages so far.
    pub fn bytes_sent(&self) -> u64 {
        self.bytes_sent
    }
}
