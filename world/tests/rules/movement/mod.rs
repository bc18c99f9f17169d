//! Tests of walking, root motion, walls, crowds and hosts that do their own moving.

mod crowd;
mod hosts;
mod walking;
mod walls;
