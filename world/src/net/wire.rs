//! Messages as bytes, and why one may be refused.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::notices::Notice;
use super::orders::Order;
use super::portrait::{Own, Portrait};
use crate::equipment::{Gear, Loose};
use crate::paired::{SharedPlay, Spot};
use crate::time::Time;
use crate::walls::Wall;
use crate::{Id, ItemId, PlayId};

/// Peers of different versions refuse each other as they join.
pub const PROTOCOL_VERSION: u32 = 1;

pub(super) const MOST_BYTES_TO_SERVER: usize = 4096;
pub(super) const MOST_BYTES_TO_CLIENT: usize = 4 << 20;
/// No tick count gets this far, and no sum of two overflows.
pub(super) const LAST_TICK: u64 = 1 << 48;

/// Why a message was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message is the variant's documentation")]
pub enum Rejection {
    #[error("the other side speaks version {theirs} of the protocol, and this side version {PROTOCOL_VERSION}")]
    Version { theirs: u32 },
    #[error("the other side has different content, or another tick rate")]
    Content,
    #[error("the message has {bytes} bytes, and the limit is {limit}")]
    Oversized { bytes: usize, limit: usize },
    #[error("the client has sent more than any player could")]
    Flooding,
    #[error("the bytes are no message")]
    Malformed,
    #[error("the message is out of place: {0}")]
    Unexpected(&'static str),
    #[error("the message holds {0} that cannot be")]
    Impossible(&'static str),
}

pub(super) fn possible(is_possible: bool, what: &'static str) -> Result<(), Rejection> {
    if is_possible { Ok(()) } else { Err(Rejection::Impossible(what)) }
}

#[derive(Serialize, Deserialize)]
pub(super) enum Wire {
    /// It must stay first and keep its shape, so that any two versions can tell that they differ.
    Hello(Hello),
    Frame(Frame),
    Update(Box<Update>),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Hello {
    pub version: u32,
    pub content: u64,
}

impl Hello {
    pub fn check(self, theirs: Self) -> Result<(), Rejection> {
        if theirs.version != self.version {
            return Err(Rejection::Version { theirs: theirs.version });
        }
        if theirs.content == self.content { Ok(()) } else { Err(Rejection::Content) }
    }
}

/// What a client did in one tick. It names no character, so it can act for none but its own.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Frame {
    /// From 1 up.
    pub number: u64,
    /// The client's.
    pub tick: u64,
    /// The server's tick in the last update, which says how old the client's view is.
    pub saw: u64,
    pub orders: Vec<Order>,
}

/// What has changed near one client.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Update {
    pub tick: u64,
    pub now: Time,
    /// The last frame that has been obeyed, and the client's tick that this moment stands for.
    pub obeyed: u64,
    pub client_tick: Option<u64>,
    pub player: Option<Id>,
    pub own: Option<Box<Own>>,
    pub own_gear: Option<Arc<Gear>>,
    pub others: Vec<Portrait>,
    pub gone: Vec<Id>,
    pub notices: Vec<Notice>,
    pub plays: Vec<(PlayId, Option<SharedPlay>)>,
    pub loose: Vec<(ItemId, Option<Loose>)>,
    pub walls: Option<Arc<Vec<Wall>>>,
    pub spots: Option<Vec<Spot>>,
}

impl Wire {
    pub fn encode_through(&self, buffer: &mut Vec<u8>) -> Vec<u8> {
        buffer.clear();
        postcard::to_extend(self, buffer).expect("a message is plain data");
        buffer.clone()
    }

    pub fn decode(bytes: &[u8], limit: usize) -> Result<Self, Rejection> {
        if bytes.len() > limit {
            return Err(Rejection::Oversized { bytes: bytes.len(), limit });
        }
        match postcard::take_from_bytes(bytes) {
            // A later version may say more in its greeting.
            Ok((wire, [])) | Ok((wire @ Self::Hello(_), _)) => Ok(wire),
            _ => Err(Rejection::Malformed),
        }
    }
}
