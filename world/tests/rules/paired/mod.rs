//! Paired actions, from the search to the last release.

mod casting;
mod checks;
mod endings;
mod hooks;
mod manual;
mod ranking;
mod reading;
mod spots;
mod stage;
mod starting;
mod syncing;
mod timeline;
mod travel;
