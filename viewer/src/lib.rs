//! What `fracas view` shows and does. It reads state and events, and holds no rules.
//!
//! It has no window. Whoever has one gives it keys and an egui context, so its tests and its benchmark need no display.

mod camera;
mod command;
mod fight;
mod hands;
mod paint;
mod panels;
mod pointer;
mod recent;
mod scene;
mod stage;
mod subject;
mod theme;
mod view;
mod viewer;
mod watcher;

pub use subject::Options;
pub use viewer::Viewer;

/// Anything that is shown, or that ends the command, as a message.
pub type Failure = Box<dyn std::error::Error>;
