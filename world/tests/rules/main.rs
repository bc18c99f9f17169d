//! Every rule, through the public API.

mod damage;
mod equipment;
mod foundations;
mod input;
mod movement;
mod net;
mod paired;
mod state;
mod support;
mod telegraphs;
mod tools;
mod views;
