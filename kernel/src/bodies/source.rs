//! Where loading gets its bodies from.

use std::ops::Range;

use super::Body;

/// Bodies that are fetched a block at a time, for [`Kernel::load_from`](crate::Kernel::load_from).
///
/// It suits memory whose layout is known only at run time: `fetch` can branch on the layout once for a whole block,
/// which leaves `body` simple enough to vectorise.
pub trait BodySource<'a>: Copy + Sync {
    /// What `fetch` leaves for `body`. It lives on the stack.
    type Block;

    /// A block for one thread to use over and over.
    fn block(self) -> Self::Block;

    /// Readies the bodies with these indices, of which there are at most [`BODIES_PER_BLOCK`].
    fn fetch(self, indices: Range<usize>, block: &mut Self::Block);

    /// The body at `place` in the block, whose index is `first + place`.
    fn body(self, block: &Self::Block, first: usize, place: usize) -> Body<'a>;
}

/// The most bodies that a [`BodySource`] is asked for at once.
// Small enough to stay in the first-level cache. A vectorised loop that may panic leaves at least one turn to scalar
// code, and with one more than a round number it leaves no others.
pub const BODIES_PER_BLOCK: usize = 257;

/// A function from an index to a body.
#[derive(Clone, Copy)]
pub(crate) struct OneByOne<F>(pub F);

impl<'a, F: Fn(usize) -> Body<'a> + Copy + Sync> BodySource<'a> for OneByOne<F> {
    type Block = ();

    #[inline(always)]
    fn block(self) {}

    #[inline(always)]
    fn fetch(self, _: Range<usize>, (): &mut ()) {}

    #[inline(always)]
    fn body(self, (): &(), first: usize, place: usize) -> Body<'a> {
        (self.0)(first + place)
    }
}
