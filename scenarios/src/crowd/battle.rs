//! Hands crowds to a kernel, the way a game would each frame.

use fracas_kernel::{Body, Error, Kernel, Request, SetId};

use super::{Content, Crowd};

/// A kernel that knows some [`Content`].
#[derive(Debug)]
pub struct Battle {
    /// In the frame that crowds use.
    pub kernel: Kernel,
    /// In the content's order.
    pub sets: Vec<SetId>,
}

impl Battle {
    /// Registers the content with a new kernel.
    pub fn new(content: &Content) -> Result<Self, Error> {
        let mut kernel = Kernel::default();
        for (name, action) in &content.actions {
            kernel.add_action(name, action.clone())?;
        }
        let sets = content.sets.iter().map(|(name, rows)| kernel.add_set(name, rows.iter().cloned()));
        let sets = sets.collect::<Result<_, _>>()?;
        let tags: Vec<_> = content.tags.iter().map(|name| kernel.tag(name)).collect::<Result<_, _>>()?;
        kernel.set_flag_tags(&tags)?;
        Ok(Self { kernel, sets })
    }

    /// Replaces the bodies with a crowd's.
    ///
    /// # Panics
    ///
    /// If the crowd's arrays differ in length.
    pub fn load(&mut self, crowd: &Crowd) -> Result<(), Error> {
        let count = crowd.positions.len();
        let (positions, facings) = (&crowd.positions[..], &crowd.facings[..count]);
        let (teams, tags) = (&crowd.teams[..count], &crowd.tags[..count]);
        let body = move |n: usize| Body {
            team: Some(teams[n]),
            flags: tags[n],
            ..Body::new(n as u32, positions[n], facings[n])
        };
        if crowd.targets.is_empty() {
            self.kernel.load(count, body)?;
        } else {
            let (impacts, targets) = (&crowd.seconds_to_impact[..count], &crowd.targets[..count]);
            self.kernel.load(count, move |n| Body { seconds_to_impact: impacts[n], target: targets[n], ..body(n) })?;
        }
        Ok(())
    }
}

impl Crowd {
    /// Its requests, given a [`Battle`]'s sets.
    #[inline]
    pub fn requests<'a>(&'a self, sets: &'a [SetId]) -> impl Iterator<Item = Request> + 'a {
        self.asks.iter().map(|ask| Request::new(ask.asker, sets[ask.set as usize]))
    }
}
