//! `kiddo`'s immutable k-d tree.

use std::slice;

use fracas_scenarios::crowd::Crowd;
use kiddo::{Eytzinger, FlatVec, KdTree, SquaredEuclidean};
use rayon::ThreadPool;

use super::{Body, Index};

/// A smaller tree takes longer to hand to threads than to build.
const LEAST_PARALLEL_BUILD: usize = 8192;

/// Flat leaves measure about a tenth faster than the default arenas, and holding the body saves fetching it.
type Tree<const BUCKET: usize> = KdTree<f32, Body, Eytzinger, FlatVec<f32, Body, 2, BUCKET>, 2, BUCKET>;

#[derive(Default)]
pub struct Kiddo<const BUCKET: usize> {
    tree: Option<Tree<BUCKET>>,
    sorted: Vec<Body>,
}

impl<const BUCKET: usize> Index for Kiddo<BUCKET> {
    const NAME: &'static str = "kiddo";

    fn rebuild(&mut self, crowd: &Crowd, pool: Option<&ThreadPool>) {
        let coordinate = |position: &[f32; 3], axis: usize| position[axis];
        let item = |id: usize, _: &[f32; 3]| Body::of(crowd, id as u32);
        // Freed first, so that the new tree reuses its warm memory.
        self.tree = None;
        let tree = match pool.filter(|_| crowd.positions.len() >= LEAST_PARALLEL_BUILD) {
            Some(pool) => pool.install(|| {
                Tree::builder().with_parallel_construction().build_from_source(&crowd.positions, coordinate, item)
            }),
            // The default builder would start threads of its own for a large crowd.
            None => Tree::builder().with_serial_construction().build_from_source(&crowd.positions, coordinate, item),
        };
        self.tree = Some(tree.expect("an immutable tree takes any points"));
    }

    #[inline]
    fn visit(&self, _: &Crowd, centre: [f32; 2], radius: f32, mut visitor: impl FnMut(&[Body])) {
        let Some(tree) = &self.tree else { return };
        // The tree's pruning rounds differently from the rules' own test.
        let radius = radius + 0.1;
        let query = tree.query(&centre).within::<SquaredEuclidean<f32>>(radius * radius).unsorted();
        query.visit(|found| visitor(slice::from_ref(&found.item)));
    }

    fn sort_bodies(&mut self, _: &Crowd) {
        self.sorted.clear();
        self.sorted.extend(self.tree.iter().flat_map(|tree| tree.iter()).map(|(body, _)| body));
    }

    fn sorted_bodies(&self) -> &[Body] {
        &self.sorted
    }
}
