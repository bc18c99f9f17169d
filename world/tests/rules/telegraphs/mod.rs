//! Telegraphs, from a clip's announcement to the last marker.

mod announcing;
mod audience;
mod calls;
mod checks;
mod counters;
mod manual;
mod stage;
mod state;
mod styles;
mod timing;
mod weapons;
