//! The kernel through its public API, in one binary so that it links once.

mod reference;
