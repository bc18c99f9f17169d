//! The same rules run on a server and on its clients: they predict and report, and it decides.

mod basics;
pub mod rig;
