//! One tick, phase by phase.

use fracas_kernel::{Crew, Kernel};
use glam::DVec3;

use crate::character::Character;
use crate::clips::{ClipDef, Owner, WindowKind};
use crate::content::{Key, Linked};
use crate::error::Error;
use crate::space::Stance;
use crate::time::Time;
use crate::traces::Sweep;
use crate::walls::Level;
use crate::{Control, Event, Id, World};

const CHARACTERS_PER_TASK: u32 = 1024;
/// Advancing fewer than this takes less time than waking a thread to do it.
const CHARACTERS_PER_THREAD: usize = 2048;

/// What characters' own advance has left for the world to do.
#[derive(Default)]
pub(crate) struct Intents {
    steps: Vec<(Id, Step)>,
    sweeps: Vec<Sweep>,
    /// Each with the number of its track.
    ended_clips: Vec<(Id, u32)>,
    /// Each with its radius.
    crowded: Vec<(Id, Stance, f64)>,
    /// The square of the farthest that anyone has gone without being carried.
    stride_squared: f64,
}

#[derive(Clone, Copy)]
enum Step {
    Expire,
    Notify(Key<ClipDef>, usize, Owner),
    OpenActionWindow,
    CheckLock,
    ChooseTarget,
}

/// What every character's advance reads.
#[derive(Clone, Copy)]
struct Shared<'a> {
    content: &'a Linked,
    level: Level<'a>,
    /// Where everyone stood as the tick opened.
    kernel: &'a Kernel,
    now: Time,
    tick: u64,
    tick_length: Time,
    separation_period: u32,
}

impl World {
    /// Runs one tick, and returns its events, after those of any calls since the last.
    pub fn step(&mut self) -> Result<&[Event], Error> {
        if self.is_acting {
            return Err(Error::MidTick);
        }
        self.act(|world| {
            world.serve_input();
            world.serve_asks();
            world.advance_plays();
            world.state.now += world.tick_length;
            let mut intents = world.advance_characters();
            world.take_steps(&intents.steps);
            world.sweep_all(&intents.sweeps, intents.stride_squared.sqrt());
            world.end_clips(&intents.ended_clips);
            world.settle_plays();
            world.separate(&intents.crowded);
            world.state.tick += 1;
            intents.clear();
            world.scratch.intents.push(intents);
        });
        self.scratch.delivered.clear();
        std::mem::swap(&mut self.events, &mut self.scratch.delivered);
        Ok(self.events())
    }

    /// What the last [`step`](Self::step) returned.
    pub fn events(&self) -> &[Event] {
        &self.scratch.delivered
    }

    /// Each character reads what is shared and writes only itself, so they can go in any order, on any thread.
    fn advance_characters(&mut self) -> Intents {
        self.sync_kernel();
        let shared = Shared {
            content: &self.content,
            level: Level::new(&self.state.walls, self.physics.as_deref(), &self.settings.frame),
            kernel: &self.kernel,
            now: self.state.now,
            tick: self.state.tick,
            tick_length: self.tick_length,
            separation_period: self.separation_period(),
        };
        let crew = Crew::for_items(&*self.executor, self.roster.len(), CHARACTERS_PER_THREAD);
        let mut all = self.scratch.intents.pop().unwrap_or_default();
        let batches: Vec<_> =
            self.roster.ecs.query_mut::<&mut Character>().into_iter_batched(CHARACTERS_PER_TASK).collect();
        let parts = &mut self.scratch.intents;
        parts.resize_with(parts.len().max(batches.len()), Intents::default);
        crew.for_each(batches.into_iter().zip(&mut *parts), |(batch, intents)| {
            batch.for_each(|character| character.advance(shared, intents))
        });
        self.roster.has_moved = true;

        parts.iter_mut().for_each(|part| all.append(part));
        all.steps.sort_by_key(|&(id, _)| id);
        all.sweeps.sort_unstable_by_key(|sweep| (sweep.attacker, sweep.window));
        all.ended_clips.sort_unstable();
        all
    }

    fn take_steps(&mut self, steps: &[(Id, Step)]) {
        for &(id, step) in steps {
            match step {
                Step::Expire => self.expire(id),
                Step::Notify(clip, notify, owner) => self.raise_notify(id, clip, notify, owner),
                Step::OpenActionWindow => self.open_action_window(id),
                Step::CheckLock => self.check_lock(id),
                Step::ChooseTarget => {
                    let target = self.fresh_target(id);
                    self.roster.change(id).into_iter().for_each(|character| character.target = target);
                }
            }
        }
    }

    fn end_clips(&mut self, ended: &[(Id, u32)]) {
        for &(id, number) in ended {
            if self.roster.get(id).is_ok_and(|it| it.track.as_ref().is_some_and(|track| track.number == number)) {
                self.end_clip(id, false);
            }
        }
    }
}

impl Intents {
    fn append(&mut self, other: &mut Self) {
        self.steps.append(&mut other.steps);
        self.sweeps.append(&mut other.sweeps);
        self.ended_clips.append(&mut other.ended_clips);
        self.crowded.append(&mut other.crowded);
        self.stride_squared = self.stride_squared.max(std::mem::take(&mut other.stride_squared));
    }

    fn clear(&mut self) {
        self.steps.clear();
        self.sweeps.clear();
        self.ended_clips.clear();
        self.crowded.clear();
        self.stride_squared = 0.0;
    }
}

impl Character {
    fn advance(&mut self, shared: Shared, intents: &mut Intents) {
        let Shared { content, now, tick_length, .. } = shared;
        let def = &content.characters[self.def];
        if self.wake <= now {
            intents.steps.push((self.id, Step::Expire));
        }
        if self.lock.is_some_and(|lock| !shared.kernel.body(lock.0).is_ok_and(|body| body.is_targetable())) {
            intents.steps.push((self.id, Step::CheckLock));
        }
        if def.targeting.as_ref().is_some_and(|targeting| targeting.is_continuous) {
            intents.steps.push((self.id, Step::ChooseTarget));
        }
        for (pool, def) in self.pools.iter_mut().zip(&def.pools).filter(|(_, def)| def.regen > 0.0) {
            *pool = (*pool + def.regen * tick_length.seconds()).min(def.max);
        }
        self.hold.take_if(|hold| hold.until <= now);
        self.track.iter_mut().for_each(|track| track.advance(tick_length));
        self.travel(content, shared.level, tick_length, |id| {
            shared.kernel.body(id.0).ok().map(|body| DVec3::from(body.position()).truncate())
        });
        if def.is_pawn && self.takes_turn_to_separate(shared.tick, shared.separation_period) {
            intents.crowded.push((self.id, self.stance, def.radius));
        }
        if !self.motion.is_carried {
            let stride_squared = self.motion.before.feet.distance_squared(self.stance.feet);
            intents.stride_squared = intents.stride_squared.max(stride_squared);
        }
        self.cross_clip(content, intents);
    }

    /// Notes all that its clip has crossed in this tick.
    fn cross_clip(&mut self, content: &Linked, intents: &mut Intents) {
        let (id, Some(track)) = (self.id, &mut self.track) else { return };
        let clip = &content.clips[track.clip];
        track.hold_window_tags(clip, &mut self.tags);

        let first = intents.steps.len();
        let crossed = clip.notifies.iter().enumerate().filter(|(_, mark)| track.crossed(mark.at));
        intents.steps.extend(crossed.map(|(n, _)| (id, Step::Notify(track.clip, n, track.owner))));
        intents.steps[first..]
            .sort_by_key(|(_, step)| if let Step::Notify(_, n, _) = step { Some(clip.notifies[*n].at) } else { None });

        let is_held = self.hold.is_some();
        for (n, window) in clip.windows.iter().enumerate() {
            let (bit, is_open) = (1 << n, window.start <= track.time && track.before < window.end);
            match window.kind {
                WindowKind::Action if self.waiting.is_some() && track.entered(window) => {
                    intents.steps.push((id, Step::OpenActionWindow))
                }
                // One that would close during a hit stop stays open at its last pose, until the shown pose catches up.
                WindowKind::Trace(_) if is_open || track.lingering & bit != 0 => {
                    track.lingering = if is_held { track.lingering | bit } else { track.lingering & !bit };
                    if (is_open || is_held)
                        && track.spent & bit == 0
                        && !self.host_sweeps
                        && self.control != Control::Remote
                    {
                        let times = [track.before, track.time];
                        let stances = [self.motion.before, self.stance];
                        intents.sweeps.push(Sweep {
                            attacker: id,
                            kind: self.def,
                            track: track.number,
                            clip: track.clip,
                            window: n as u8,
                            times,
                            stances,
                        });
                    }
                }
                _ => {}
            }
        }
        track.is_fresh = false;
        if track.time >= track.end {
            intents.ended_clips.push((id, track.number));
        }
    }
}
