//! The kernel as the world's one spatial index: keeping it up to date, and lending it the game's rules.

use fracas_kernel::{Area, Body, BodyRef, CastRef, Frame, Gathered, Hooks, Kernel, Picker, RowRule, Walls};
use smallvec::SmallVec;

use crate::character::Character;
use crate::content::Linked;
use crate::extend::{Rule, Scorer};
use crate::roster::Roster;
use crate::space::Stance;
use crate::walls::Level;
use crate::{CharacterRef, Id, World};

fn body<'a>(content: &Linked, character: &'a Character) -> Body<'a> {
    let (def, Stance { feet, facing }) = (&content.characters[character.def], character.stance);
    Body {
        radius: def.radius as f32,
        team: character.team,
        tags: &character.tags,
        targetable: character.targetable && def.is_pawn && !character.is_leaving,
        // So it can be targeted, but never cast.
        busy: character.play.is_some() || !def.has_abilities,
        seconds_to_impact: character.time_to_impact(content).map(|time| time.seconds() as f32),
        target: character.target.or(character.lock).map(|id| id.0),
        ..Body::new(character.id.0, feet, facing.extend(0.0))
    }
}

impl World {
    /// Brings the kernel's bodies up to date. What it then holds depends on the world's state alone.
    pub(crate) fn sync_kernel(&mut self) {
        const SOUND: &str = "the world checks what it gives the kernel";
        let (content, kernel) = (&*self.content, &mut self.kernel);
        let mut changed = std::mem::take(&mut self.roster.changed);
        if std::mem::take(&mut self.roster.has_moved) {
            let mut sparing = Vec::new();
            let all = self.roster.ecs.query_mut::<&mut Character>().into_iter().map(|character| {
                if std::mem::take(&mut character.is_changed) || !character.never_enemies.is_empty() {
                    sparing.push(&*character);
                }
                body(content, character)
            });
            let bodies: Vec<Body> = all.collect();
            kernel.load(bodies.len(), |n| bodies[n]).expect(SOUND);
            sparing.iter().try_for_each(|it| kernel.set_never_enemies(it.id.0, &it.never_enemies)).expect(SOUND);
            changed.clear();
        }
        for id in changed.drain(..) {
            let Ok(character) = self.roster.get_mut(id) else { continue };
            character.is_changed = false;
            refresh(kernel, body(content, character), &character.never_enemies).expect(SOUND);
        }
        self.roster.changed = changed;
    }

    /// Asks the kernel something, with the game's rules, scorers and walls at hand.
    pub(crate) fn ask_kernel<R>(&mut self, ask: impl FnOnce(&mut Kernel, Hooks) -> R) -> R {
        self.sync_kernel();
        let onlooker = Onlooker { roster: &self.roster, content: &self.content, frame: &self.settings.frame };
        let extensions = &self.content.extensions;
        let own = extensions.rules.iter().map(|(name, rule)| (name, &**rule));
        let rules = self.content.kind_rules.iter().map(|(name, rule)| (name, rule as &dyn Rule)).chain(own);
        let rules: SmallVec<[_; 8]> = rules.map(|(name, rule)| (&**name, Lent(onlooker, rule))).collect();
        let scorers = extensions.scorers.iter().map(|(name, scorer)| (&**name, Lent(onlooker, &**scorer)));
        let scorers: SmallVec<[_; 8]> = scorers.collect();
        let rules: SmallVec<[_; 8]> = rules.iter().map(|(name, rule)| (*name, rule as &dyn RowRule)).collect();
        let pickers: SmallVec<[_; 8]> = scorers.iter().map(|(name, it)| (*name, it as &dyn Picker)).collect();
        let level = Level::new(&self.state.walls, self.physics.as_deref(), &self.settings.frame);
        ask(&mut self.kernel, Hooks { rules: &rules, pickers: &pickers, walls: Some(&level) })
    }

    /// Lists who stands within each of some radii, the one at its middle too. The caller must put the list back.
    pub(crate) fn gather(&mut self, circles: impl IntoIterator<Item = (Stance, f64)>) -> Gathered {
        // Someone out of the kernel's range finds nobody but whoever is on the very origin.
        let nowhere = || Area {
            pose: Frame::UNREAL.pose([0.0; 3], [1.0; 3]).expect("it is a pose"),
            radius: 0.0,
            half_angle: 0.0,
        };
        let area = |(stance, radius): (Stance, f64)| {
            stance.checked().map_or_else(|_| nowhere(), |pose| Area { pose, radius: radius as f32, half_angle: 180.0 })
        };
        self.scratch.areas.clear();
        self.scratch.areas.extend(circles.into_iter().map(area));
        self.sync_kernel();
        let mut gathered = std::mem::take(&mut self.scratch.gathered);
        self.kernel.gather(&self.scratch.areas, &mut gathered).expect("each radius is finite and not negative");
        gathered
    }
}

fn refresh(kernel: &mut Kernel, body: Body, never_enemies: &[u32]) -> Result<(), fracas_kernel::Error> {
    let known = kernel.body(body.id)?;
    let is_same = (known.team(), known.is_targetable(), known.is_busy(), known.target(), known.seconds_to_impact())
        == (body.team, body.targetable, body.busy, body.target, body.seconds_to_impact);
    if !is_same {
        kernel.set_team(body.id, body.team)?;
        kernel.set_targetable(body.id, body.targetable)?;
        kernel.set_busy(body.id, body.busy)?;
        kernel.set_target(body.id, body.target)?;
        kernel.set_seconds_to_impact(body.id, body.seconds_to_impact)?;
    }
    kernel.set_tags(body.id, body.tags)?;
    kernel.set_never_enemies(body.id, never_enemies)
}

#[derive(Clone, Copy)]
struct Onlooker<'a> {
    roster: &'a Roster,
    content: &'a Linked,
    frame: &'a Frame,
}

impl<'a> Onlooker<'a> {
    fn see(self, body: BodyRef) -> CharacterRef<'a> {
        self.roster.view(self.content, self.frame, Id(body.id())).expect("the kernel's bodies are the world's")
    }
}

/// A game's rule or scorer, as the kernel's.
struct Lent<'a, T: ?Sized>(Onlooker<'a>, &'a T);

impl RowRule for Lent<'_, dyn Rule> {
    fn allows_candidate(&self, asker: BodyRef, body: BodyRef) -> bool {
        self.1.allows_candidate(self.0.see(asker), self.0.see(body))
    }

    fn allows_cast(&self, cast: CastRef) -> bool {
        let roles = 0..cast.row().action().roles.len();
        let members: SmallVec<[_; 8]> = roles.map(|role| cast.member(role).map(|body| self.0.see(body))).collect();
        self.1.allows_cast(self.0.see(cast.asker()), &cast.row().def().action, &members)
    }
}

impl Picker for Lent<'_, dyn Scorer> {
    fn score(&self, asker: BodyRef, body: BodyRef) -> Option<f32> {
        self.1.score(self.0.see(asker), self.0.see(body))
    }
}

impl Walls for Level<'_> {
    fn blocks(&self, slot: [f64; 3], radius: f32) -> bool {
        self.overlaps(slot.into(), radius.into())
    }
}
