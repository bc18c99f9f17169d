//! Crowds that were recorded elsewhere, laid side by side until they are large enough.

use std::error::Error;
use std::path::Path;

use fracas_scenarios::crowd::{Content, Crowd};

use super::headline::{melee, shuffled};
use super::recording::{self, Person};
use super::{Hint, Workload};

/// The ground between two copies, in centimetres.
const GAP: f32 = 100.0;

impl Workload {
    /// `find/measured` and `pair/measured`, from a CSV file with the columns `frame`, `x_cm`, `y_cm` and `yaw_deg`.
    /// Teams and tags are drawn as in the melee.
    pub fn measured(file: &Path) -> Result<[Self; 2], Box<dyn Error>> {
        // Workloads are constants, and these last as long as the run.
        let frames = &*Vec::leak(recording::frames(&std::fs::read(file)?)?);
        let workload = |name, base: fn(usize, u64) -> Crowd| {
            let crowd = move |n, seed| tiled(base(n, seed), &frames[seed as usize % frames.len()]);
            Self { hint: Hint::Dense, ..Self::new(name, Content::melee, Box::leak(Box::new(crowd))) }
        };
        Ok([workload("find/measured", melee), workload("pair/measured", shuffled)])
    }
}

fn tiled(mut crowd: Crowd, people: &[Person]) -> Crowd {
    let extent = |along: fn(&Person) -> f32| {
        people.iter().map(along).fold(f32::MIN, f32::max) - people.iter().map(along).fold(f32::MAX, f32::min) + GAP
    };
    let (width, depth) = (extent(|it| it.x_cm), extent(|it| it.y_cm));
    let columns = crowd.positions.len().div_ceil(people.len()).isqrt();
    for (n, (feet, facing)) in crowd.positions.iter_mut().zip(&mut crowd.facings).enumerate() {
        let (tile, person) = (n / people.len(), &people[n % people.len()]);
        let ground = [person.x_cm + (tile % columns) as f32 * width, person.y_cm + (tile / columns) as f32 * depth];
        let ([x, y], (sin, cos)) =
            (ground.map(|cm| (cm * 64.0).round() / 64.0), libm::sincosf(person.yaw_deg.to_radians()));
        (*feet, *facing) = ([x, y, 0.0], [cos, sin, 0.0]);
    }
    crowd
}
