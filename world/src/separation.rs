//! Keeping a crowd apart. One that has moved looks for overlaps now and then, and is pushed out of them by its next look.

use fracas_kernel::{Neighbourhood, Probe};
use glam::{DVec2, I64Vec2};

use crate::character::Character;
use crate::content::Linked;
use crate::index::{Figure, Prober};
use crate::space::heading;
use crate::{Id, World};

const LOOKS_PER_SECOND: u32 = 10;
/// Pushes are summed in whole units, so that the order in which neighbours are met does not matter.
const UNITS_PER_CM: f64 = 1024.0;

/// Whose tick it is to look. Each character's id chooses its own.
#[derive(Clone, Copy)]
pub(crate) struct Turns {
    period: u32,
    due: u32,
}

impl Turns {
    pub fn new(tick_rate: u32, tick: u64) -> Self {
        let period = (tick_rate / LOOKS_PER_SECOND).max(1);
        Self { period, due: (period - (tick % u64::from(period)) as u32) % period }
    }

    pub fn per_tick(self, push: DVec2) -> DVec2 {
        push / f64::from(self.period)
    }
}

impl Character {
    /// Whether this is its tick to look for overlaps, which also ends its last push.
    pub(crate) fn takes_turn_to_separate(&mut self, turns: Turns) -> bool {
        if self.id.0 % turns.period != turns.due {
            return false;
        }
        self.motion.push = DVec2::ZERO;
        !self.host_moves && self.play.is_none() && std::mem::take(&mut self.motion.is_unsettled)
    }
}

/// Those of a run of characters who look on this tick.
#[derive(Default)]
pub(crate) struct Separator {
    probes: Vec<Probe>,
    pushes: Vec<I64Vec2>,
}

impl Separator {
    pub fn clear(&mut self) {
        self.probes.clear();
    }

    pub fn len(&self) -> usize {
        self.probes.len()
    }

    pub fn add(&mut self, figure: usize) {
        self.probes.push(Probe { body: figure, ..Probe::default() });
    }

    /// Gives the whole push of each who overlaps, by the index of its figure. Those whom it overlaps make way on their
    /// own turns, as it may be wedged between them, so any who have settled are listed.
    pub fn run(
        &mut self,
        (content, figures): (&Linked, &[Figure]),
        (near, prober): (Neighbourhood, &mut Prober),
        widest_radius: f64,
        jostled: &mut Vec<Id>,
    ) -> impl Iterator<Item = (usize, DVec2)> {
        let radius_of = |figure: &Figure| content.characters[figure.kind].radius;
        self.probes
            .iter_mut()
            .for_each(|probe| probe.radius = (radius_of(&figures[probe.body]) + widest_radius) as f32);
        self.pushes.clear();
        self.pushes.resize(self.probes.len(), I64Vec2::ZERO);
        for (n, other) in prober.meet(near, &self.probes, figures) {
            let own = &figures[self.probes[n].body];
            let depth = radius_of(own) + radius_of(other) - own.feet.distance(other.feet);
            if depth > 0.01 && content.characters[other.kind].is_pawn && !other.is_carried {
                // Two on one spot part along a line that their ids choose.
                let line = || {
                    heading(f64::from(own.id.0.wrapping_add(other.id.0) % 360) * 137.0)
                        * if own.id < other.id { -1.0 } else { 1.0 }
                };
                let away = (own.feet - other.feet).truncate().try_normalize().unwrap_or_else(line);
                self.pushes[n] += (away * depth * UNITS_PER_CM).as_i64vec2();
                jostled.extend((!other.is_unsettled).then_some(other.id));
            }
        }
        let pushed = self.probes.iter().zip(&self.pushes).filter(|(_, push)| **push != I64Vec2::ZERO);
        pushed.map(move |(probe, push)| {
            (probe.body, (push.as_dvec2() / UNITS_PER_CM).clamp_length_max(radius_of(&figures[probe.body])))
        })
    }
}

impl World {
    pub(crate) fn unsettle(&mut self, jostled: &[Id]) {
        for &id in jostled {
            self.roster.get_mut(id).into_iter().for_each(|character| character.motion.is_unsettled = true);
        }
    }
}
