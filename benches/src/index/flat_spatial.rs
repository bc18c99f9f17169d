//! `flat_spatial`'s hashed grid. It has no parallel build.

use std::slice;

use flat_spatial::{Grid, Vec2};
use fracas_scenarios::crowd::Crowd;
use rayon::ThreadPool;

use super::{Body, Index};

pub struct FlatSpatial {
    /// Cells hold positions but not objects, so a body poses as its own position and saves a look-up for each visit.
    grid: Grid<(), Body>,
    sorted: Vec<Body>,
}

impl FlatSpatial {
    pub fn new(cell_size: i32) -> Self {
        Self { grid: Grid::new(cell_size), sorted: Vec::new() }
    }
}

impl From<[f32; 2]> for Body {
    fn from([x, y]: [f32; 2]) -> Self {
        Self { position: [x, y, 0.0], ..Self::default() }
    }
}

impl Vec2 for Body {
    fn x(&self) -> f32 {
        self.position[0]
    }

    fn y(&self) -> f32 {
        self.position[1]
    }
}

impl Index for FlatSpatial {
    const NAME: &'static str = "flat_spatial";

    fn rebuild(&mut self, crowd: &Crowd, _: Option<&ThreadPool>) {
        drop(self.grid.clear());
        for body in Body::all(crowd) {
            self.grid.insert(body, ());
        }
    }

    #[inline]
    fn visit(&self, _: &Crowd, [x, y]: [f32; 2], radius: f32, mut visitor: impl FnMut(&[Body])) {
        let (low, high) = ([x - radius, y - radius], [x + radius, y + radius]);
        self.grid.query_visitor(low.into(), high.into(), |(_, body)| visitor(slice::from_ref(&body)));
    }

    fn sort_bodies(&mut self, _: &Crowd) {
        self.sorted.clear();
        self.sorted.extend(self.grid.storage().cells.values().flat_map(|cell| &cell.objs).map(|&(_, body)| body));
    }

    fn sorted_bodies(&self) -> &[Body] {
        &self.sorted
    }
}
