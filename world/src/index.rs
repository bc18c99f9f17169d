//! The kernel as the world's one spatial index: keeping it up to date, and lending it the game's rules.

use fracas_kernel::{
    Area, Body, BodyRef, CastRef, Frame, Gathered, Hooks, Kernel, Neighbourhood, Picker, Probe, ProbeBuffers, RowRule,
    Tag, Walls,
};
use glam::{DVec2, DVec3};
use smallvec::SmallVec;

use crate::character::Character;
use crate::content::{Key, Linked};
use crate::extend::{Rule, Scorer};
use crate::roster::{Roster, prefetch};
use crate::space::Stance;
use crate::walls::Level;
use crate::{CharacterDef, CharacterRef, Id, World};

/// Most characters hold no more tags than this.
const FIGURE_TAGS: usize = 8;

/// What the kernel and a character's neighbours read of it, copied close together as it moves.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Figure {
    pub feet: DVec3,
    /// Where it stood as the tick opened.
    pub before: DVec2,
    pub id: Id,
    pub kind: Key<CharacterDef>,
    pub is_carried: bool,
    pub is_unsettled: bool,
    targetable: bool,
    busy: bool,
    radius: f32,
    facing: [f32; 2],
    team: Option<u32>,
    target: Option<u32>,
    seconds_to_impact: Option<f32>,
    tag_count: u32,
    tags: [Tag; FIGURE_TAGS],
}

impl Figure {
    pub const NOBODY: Self = Self {
        feet: DVec3::ZERO,
        before: DVec2::ZERO,
        id: Id(0),
        kind: Key::new(0),
        is_carried: false,
        is_unsettled: false,
        targetable: false,
        busy: false,
        radius: 0.0,
        facing: [0.0; 2],
        team: None,
        target: None,
        seconds_to_impact: None,
        tag_count: 0,
        tags: [Tag::from_bits(0); FIGURE_TAGS],
    };

    #[inline(always)]
    fn body(&self) -> Body<'_> {
        let Self { radius, team, targetable, busy, seconds_to_impact, target, facing: [x, y], .. } = *self;
        let tags = &self.tags[..FIGURE_TAGS.min(self.tag_count as usize)];
        Body {
            radius,
            team,
            tags,
            targetable,
            busy,
            seconds_to_impact,
            target,
            ..Body::new(self.id.0, self.feet, [x, y, 0.0])
        }
    }
}

impl Character {
    #[inline(always)]
    pub(crate) fn figure(&self, def: &CharacterDef) -> Figure {
        Figure {
            feet: self.stance.feet,
            before: self.motion.before.ground(),
            id: self.id,
            kind: self.def,
            is_carried: self.motion.is_carried,
            is_unsettled: self.motion.is_unsettled,
            targetable: self.targetable && def.is_pawn && !self.is_leaving,
            // So it can be targeted, but never cast.
            busy: self.play.is_some() || !def.has_abilities,
            radius: def.radius as f32,
            facing: self.stance.facing.as_vec2().into(),
            team: self.team,
            target: self.target.or(self.lock).map(|id| id.0),
            seconds_to_impact: self.time_to_impact().map(|time| time.seconds() as f32),
            tag_count: self.tags.len() as u32,
            tags: self.tags.first_few(),
        }
    }
}

/// Finds who stands in each of some circles.
#[derive(Default)]
pub(crate) struct Prober {
    buffers: ProbeBuffers,
    pairs: Vec<(usize, usize)>,
}

impl Prober {
    /// Each probe's place with a figure that it met. All are listed first, so that their figures are fetched together.
    pub fn meet<'a>(
        &'a mut self,
        near: Neighbourhood,
        probes: &[Probe],
        figures: &'a [Figure],
    ) -> impl Iterator<Item = (usize, &'a Figure)> + use<'a> {
        self.pairs.clear();
        let note = |n, other: usize| {
            prefetch(&figures[other].feet);
            self.pairs.push((n, other));
        };
        near.probe(probes, &mut self.buffers, note).expect(SOUND);
        self.pairs.iter().map(|&(n, other)| (n, &figures[other]))
    }
}

const SOUND: &str = "the world checks what it gives the kernel";

impl World {
    /// Brings the kernel's bodies up to date. What it then holds depends on the world's state alone.
    pub(crate) fn sync_kernel(&mut self) {
        if self.roster.is_replaced || self.roster.changed.len() > self.roster.len() / 4 {
            let (figures, mut sparing) = (&mut self.scratch.figures, Vec::new());
            figures.clear();
            for character in self.roster.ecs.query_mut::<&mut Character>() {
                figures.push(character.figure(&self.content.characters[character.def]));
                sparing.extend(std::mem::take(&mut character.is_changed).then_some(character.id));
            }
            (self.roster.is_replaced, self.roster.changed) = (false, Vec::new());
            self.load_figures();
            for id in sparing {
                self.kernel.set_never_enemies(id.0, &self.roster.get(id).expect(SOUND).never_enemies).expect(SOUND);
            }
        }
        let mut changed = std::mem::take(&mut self.roster.changed);
        self.for_each_warm(
            changed.drain(..),
            |&id| [id],
            |world, id| {
                if world.roster.contains(id) {
                    world.tell_kernel(id);
                }
            },
        );
        self.roster.changed = changed;
    }

    /// Gives the kernel everyone's figure, so that a body's index there is that of its figure.
    pub(crate) fn load_figures(&mut self) {
        let (figures, kernel) = (&self.scratch.figures[..], &mut self.kernel);
        kernel.load(figures.len(), |n| figures[n].body()).expect(SOUND);
        for figure in figures.iter().filter(|figure| figure.tag_count as usize > FIGURE_TAGS) {
            kernel.set_tags(figure.id.0, &self.roster.get(figure.id).expect(SOUND).tags).expect(SOUND);
        }
    }

    /// Copies one character to the kernel, or removes one that has gone. Telling it of each coming and going at once
    /// keeps its bodies in the entities' order, which makes the next load cheaper.
    pub(crate) fn tell_kernel(&mut self, id: Id) {
        if self.roster.is_replaced {
            return self.roster.change(id).map(drop).unwrap_or_default();
        }
        let Ok(character) = self.roster.get_mut(id) else { return self.kernel.remove(id.0).expect(SOUND) };
        character.is_changed = false;
        let figure = character.figure(&self.content.characters[character.def]);
        self.kernel.insert(Body { tags: &character.tags, ..figure.body() }).expect(SOUND);
        self.kernel.set_never_enemies(id.0, &character.never_enemies).expect(SOUND);
    }

    /// Asks the kernel something, with the game's rules, scorers and walls at hand.
    pub(crate) fn ask_kernel<R>(&mut self, ask: impl FnOnce(&mut Kernel, Hooks) -> R) -> R {
        self.sync_kernel();
        let onlooker = Onlooker { roster: &self.roster, content: &self.content, frame: &self.settings.frame };
        let extensions = &self.content.extensions;
        let own = extensions.rules.iter().map(|(name, rule)| (name, &**rule));
        let rules = self.content.kind_rules.iter().map(|(name, rule)| (name, rule as &dyn Rule)).chain(own);
        let rules: SmallVec<_, 8> = rules.map(|(name, rule)| (&**name, Lent(onlooker, rule))).collect();
        let scorers = extensions.scorers.iter().map(|(name, scorer)| (&**name, Lent(onlooker, &**scorer)));
        let scorers: SmallVec<_, 8> = scorers.collect();
        let rules: SmallVec<_, 8> = rules.iter().map(|(name, rule)| (*name, rule as &dyn RowRule)).collect();
        let pickers: SmallVec<_, 8> = scorers.iter().map(|(name, it)| (*name, it as &dyn Picker)).collect();
        let level = Level::new(&self.state.walls, self.physics.as_deref(), &self.settings.frame);
        ask(&mut self.kernel, Hooks { rules: &rules, pickers: &pickers, walls: Some(&level) })
    }

    /// Who stands within a radius, in order of id.
    pub(crate) fn gather(&mut self, middle: Stance, radius: f64) -> Vec<Id> {
        let area = Area { pose: middle.checked().expect(SOUND), radius: radius as f32, half_angle: 180.0 };
        let mut gathered = Gathered::default();
        self.sync_kernel();
        self.kernel.gather(&[area], &mut gathered).expect(SOUND);
        gathered.ids().iter().copied().map(Id).collect()
    }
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
        let members: SmallVec<_, 8> = roles.map(|role| cast.member(role).map(|body| self.0.see(body))).collect();
        self.1.allows_cast(self.0.see(cast.asker()), &cast.row().def().action, &members)
    }

    fn is_thread_safe(&self) -> bool {
        true
    }
}

impl Picker for Lent<'_, dyn Scorer> {
    fn score(&self, asker: BodyRef, body: BodyRef) -> Option<f32> {
        self.1.score(self.0.see(asker), self.0.see(body))
    }

    fn is_thread_safe(&self) -> bool {
        true
    }
}

impl Walls for Level<'_> {
    fn blocks(&self, slot: [f64; 3], radius: f32) -> bool {
        self.overlaps(slot.into(), radius.into())
    }

    fn is_thread_safe(&self) -> bool {
        true
    }
}
