//! How wide the bodies are, which is how far from a slot a bystander can be.

use crate::bodies::Bodies;
use crate::simd::{Lanes, vectorized};

/// A body wider than this is a *giant*, in centimetres.
const GIANT: f32 = 150.0;
/// With more giants than this, searching widely is no slower than testing each.
const MOST_GIANTS: usize = 32;

/// In centimetres.
#[derive(Default)]
pub(crate) struct Radii {
    pub largest: f32,
    /// Nobody is wider, but for the `giants`.
    pub usual: f32,
    /// Their slots. Each is tested apart, so that it does not widen the search round every slot.
    pub giants: Vec<usize>,
}

impl Radii {
    pub fn measure<S: Lanes>(&mut self, s: S, bodies: &Bodies) {
        // Bits order as the radii do, and those of a flawed one are below zero.
        let bits = vectorized!(s, { bodies.radii.iter().fold(0, |most, radius| most.max(radius.to_bits() as i32)) });
        self.largest = f32::from_bits(bits as u32);
        self.giants.clear();
        if self.largest > GIANT {
            self.giants.extend((0..bodies.len()).filter(|&slot| bodies.radii[slot] > GIANT).take(MOST_GIANTS + 1));
        }
        if self.giants.len() > MOST_GIANTS {
            self.giants.clear();
        }
        self.usual = if self.giants.is_empty() { self.largest } else { GIANT };
    }

    /// Allows for one body's new radius.
    pub fn note(&mut self, slot: usize, radius: f32) {
        self.largest = self.largest.max(radius);
        if !self.giants.contains(&slot) {
            self.usual = self.usual.max(radius);
        }
    }
}
