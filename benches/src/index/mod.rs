//! The sources of neighbours that the scalar rules run on.
//!
//! All index the ground alone, which is faster than three dimensions and still right: the rules measure height.

mod flat_spatial;
mod grid;
mod kiddo;
mod linear_scan;
mod rstar;

use fracas_scenarios::crowd::Crowd;
use rayon::ThreadPool;

pub use self::flat_spatial::FlatSpatial;
pub use self::grid::Grid;
pub use self::kiddo::Kiddo;
pub use self::linear_scan::LinearScan;
pub use self::rstar::Rstar;

/// What a search needs of a character, kept together so that it costs one cache miss.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Body {
    pub position: [f32; 3],
    pub id: u32,
    pub team: u32,
    pub tags: u32,
}

impl Body {
    #[inline]
    pub fn of(crowd: &Crowd, id: u32) -> Self {
        let at = id as usize;
        Self { position: crowd.positions[at], id, team: crowd.teams[at], tags: crowd.tags[at] }
    }

    pub fn all(crowd: &Crowd) -> impl ExactSizeIterator<Item = Self> {
        let columns = crowd.positions.iter().zip(&crowd.teams).zip(&crowd.tags).enumerate();
        columns.map(|(id, ((&position, &team), &tags))| Self { position, id: id as u32, team, tags })
    }
}

pub trait Index: Sync {
    const NAME: &'static str;

    /// Indexes a new frame, on the calling thread unless there is a pool.
    fn rebuild(&mut self, crowd: &Crowd, pool: Option<&ThreadPool>);

    /// Visits everyone within `radius` of `centre` on the ground, and perhaps others, in runs of any length.
    fn visit(&self, crowd: &Crowd, centre: [f32; 2], radius: f32, visitor: impl FnMut(&[Body]));

    /// Prepares [`sorted_bodies`](Self::sorted_bodies), which only `find` needs.
    fn sort_bodies(&mut self, crowd: &Crowd);

    /// Everyone, with neighbours close together as far as the index knows.
    fn sorted_bodies(&self) -> &[Body];
}
