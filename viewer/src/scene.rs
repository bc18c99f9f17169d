//! A kernel's scene: one moment, with its requests paired.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use fracas_kernel::scene::Staged;
use fracas_kernel::{Answer, Error};
use fracas_world::{Id, Inquest, Pose};

use crate::stage::Figure;

pub struct Scene {
    pub staged: Staged,
    pub answers: Vec<Answer>,
    pub took: Duration,
    cast: HashSet<u32>,
    /// With its request's place. Explaining one pairs all before it, which is too much for every frame.
    explained: Option<(usize, Inquest)>,
}

impl Scene {
    pub fn new(staged: Staged) -> Result<Self, Error> {
        let mut scene =
            Self { staged, answers: Vec::new(), took: Duration::ZERO, cast: HashSet::new(), explained: None };
        scene.pair().map(|()| scene)
    }

    pub fn put(&mut self, id: Id, pose: Pose) -> Result<(), Error> {
        self.staged.kernel.set_pose(id.0, pose.position, pose.facing)?;
        self.pair()
    }

    fn pair(&mut self) -> Result<(), Error> {
        let start = Instant::now();
        self.answers = self.staged.pair()?;
        (self.took, self.explained) = (start.elapsed(), None);
        self.cast = self.answers.iter().flatten().flat_map(|pick| pick.cast.members()).map(|(_, id)| id).collect();
        Ok(())
    }

    /// The places of a character's requests.
    pub fn requests_of(&self, id: Id) -> impl Iterator<Item = usize> {
        self.staged.requests.iter().enumerate().filter(move |(_, it)| it.asker == id.0).map(|(place, _)| place)
    }

    pub fn inquest(&mut self, id: Id, nth: usize) -> Option<Inquest> {
        let (place, draw) = (self.requests_of(id).nth(nth)?, self.staged.draw);
        if self.explained.as_ref().is_none_or(|(known, _)| *known != place) {
            let inquest = self.staged.run(|kernel, requests, hooks| {
                let explanation = kernel.explain_pair(requests, place, draw, hooks).ok()?;
                Inquest::new(kernel, &requests[place], explanation).ok()
            });
            self.explained = Some((place, inquest?));
        }
        self.explained.as_ref().map(|(_, inquest)| inquest.clone())
    }

    pub fn figures(&self, mut look: impl FnMut(Figure)) {
        for body in self.staged.kernel.bodies().filter(|body| body.flaw().is_none()) {
            let [x, y, _] = body.facing();
            look(Figure {
                id: Id(body.id()),
                position: body.position(),
                facing: egui::vec2(x, y),
                radius: body.radius().into(),
                team: body.team(),
                health: None,
                is_paired: body.is_busy() || self.cast.contains(&body.id()),
            });
        }
    }
}
