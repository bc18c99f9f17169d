//! Scenario files, their runner and the seeded crowds, in one binary so that it links once.

mod built_in;
mod checks;
mod crowd;
mod expectations;
mod includes;
mod network;
mod rollback;
mod support;
mod takes;
