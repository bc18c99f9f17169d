//! `rstar`'s bulk-loaded R-tree. It has no parallel build.

use std::ops::ControlFlow;
use std::slice;

use fracas_scenarios::crowd::Crowd;
use rayon::ThreadPool;
use rstar::{AABB, RStarInsertionStrategy, RTree, RTreeObject, RTreeParams};

use super::{Body, Index};

pub struct Rstar<const NODE_SIZE: usize> {
    tree: RTree<Body, NodeSize<NODE_SIZE>>,
    sorted: Vec<Body>,
}

impl<const NODE_SIZE: usize> Default for Rstar<NODE_SIZE> {
    fn default() -> Self {
        Self { tree: RTree::new_with_params(), sorted: Vec::new() }
    }
}

struct NodeSize<const MAX: usize>;

impl<const MAX: usize> RTreeParams for NodeSize<MAX> {
    const MIN_SIZE: usize = MAX / 2;
    const MAX_SIZE: usize = MAX;
    const REINSERTION_COUNT: usize = 1;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

impl RTreeObject for Body {
    type Envelope = AABB<[f32; 2]>;

    #[inline]
    fn envelope(&self) -> Self::Envelope {
        AABB::from_point([self.position[0], self.position[1]])
    }
}

impl<const NODE_SIZE: usize> Index for Rstar<NODE_SIZE> {
    const NAME: &'static str = "rstar";

    fn rebuild(&mut self, crowd: &Crowd, _: Option<&ThreadPool>) {
        self.tree = RTree::bulk_load_with_params(Body::all(crowd).collect());
    }

    #[inline]
    fn visit(&self, _: &Crowd, [x, y]: [f32; 2], radius: f32, mut visitor: impl FnMut(&[Body])) {
        let square = AABB::from_corners([x - radius, y - radius], [x + radius, y + radius]);
        let _: ControlFlow<()> = self.tree.locate_in_envelope_int(square, |body| {
            visitor(slice::from_ref(body));
            ControlFlow::Continue(())
        });
    }

    fn sort_bodies(&mut self, _: &Crowd) {
        self.sorted.clear();
        self.sorted.extend(self.tree.iter());
    }

    fn sorted_bodies(&self) -> &[Body] {
        &self.sorted
    }
}
