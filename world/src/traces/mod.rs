//! Swept melee traces: which of a trace window's touches count.

mod fan;
mod sweep;

use glam::DVec3;

use crate::clips::Strike;
use crate::content::Key;
use crate::damage::{Hit, Impact, MaterialDef};
use crate::equipment::Blade;
use crate::error::{Error, require};
use crate::event::Missed;
use crate::net::Notice;
use crate::space::{self, host_direction};
use crate::time::Time;
use crate::{Event, Id, World};
pub(crate) use sweep::{Sweep, Sweeper, Touched};

/// How far outside its window a client's report may be, as the server's copy of a clip is not quite the client's.
const LATENESS: Time = Time::from_millis(100);

/// What a host's own sweep has touched.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Touch<'a> {
    /// With none, scenery.
    pub target: Option<Id>,
    /// Where, in the host's frame. By default, on the near side of the target.
    pub point: Option<[f64; 3]>,
    /// Out of the surface there, of any length. By default, toward the attacker.
    pub normal: Option<[f64; 3]>,
    /// By default, the target's own.
    pub material: Option<&'a str>,
}

/// A [`Touch`] in the world's own terms.
#[derive(Clone, Copy, Default)]
pub(crate) struct Met {
    pub target: Option<Id>,
    pub point: Option<DVec3>,
    pub normal: Option<DVec3>,
    pub material: Option<Key<MaterialDef>>,
}

/// Why a touch does not count.
struct Passed {
    why: Missed,
    /// Whether this window has touched the same thing before.
    is_repeat: bool,
}

/// # Traces
impl World {
    /// Tells the world what a character's weapon has touched, for a host that sweeps it. It counts if a trace window is
    /// open, or was during the last tick of a clip that is still playing; if not, an event says why.
    pub fn report_contact(&mut self, attacker: Id, touch: Touch) -> Result<(), Error> {
        self.require_control(attacker)?;
        touch.target.map(|id| self.roster.entity(id)).transpose()?;
        let material = touch.material.map(|name| self.content.materials.find(name)).transpose()?;
        require(touch.normal.iter().flatten().all(|part| part.is_finite()), "a normal", "finite")?;
        let normal = touch.normal.and_then(|normal| space::direction(&self.settings.frame, normal).try_normalize());
        let met = Met { target: touch.target, point: self.point_from_host(touch.point)?, normal, material };
        self.act(|world| world.take_report(attacker, met, None));
        Ok(())
    }

    /// The contacts that clients have reported for this tick.
    pub(crate) fn land_reports(&mut self) {
        for (attacker, met) in std::mem::take(&mut self.scratch.reports) {
            if self.is_replaying() {
                self.slow_anyway(attacker, met, LATENESS);
            } else if met.target.is_none_or(|target| self.roster.contains(target)) {
                self.take_report(attacker, met, Some(self.slack_for(attacker, met.target)));
            }
        }
    }

    /// A client's report may be out of reach by its `slack`. The host's own has none, and is believed.
    fn take_report(&mut self, attacker: Id, met: Met, slack: Option<f64>) {
        let (lateness, mut why) = (slack.map_or(Time::ZERO, |_| LATENESS), Missed::NoWindow);
        // Of windows that overlap or meet, the first that can take it does.
        for sweep in self.open_windows(attacker, lateness) {
            match self.obstacle_to_report(&sweep, met.target, slack.unwrap_or(f64::INFINITY)) {
                Some(obstacle) => why = obstacle,
                None => match self.mark_struck(&sweep, met.target) {
                    Ok(()) => return self.land_sweep(&sweep, met),
                    Err(passed) => why = passed.why,
                },
            }
        }
        if slack.is_some() {
            self.slow_anyway(attacker, met, lateness);
            met.target.into_iter().for_each(|target| self.tell_player(attacker, || Notice::HitMissed { target, why }));
        }
        self.miss(attacker, met, why);
    }

    /// The client's swing has slowed, whatever becomes of its report, so this copy must too.
    fn slow_anyway(&mut self, attacker: Id, met: Met, lateness: Time) {
        if let Some(sweep) = self.open_windows(attacker, lateness).first() {
            self.run_slows(&self.hit_by(sweep, met));
        }
    }

    fn open_windows(&self, attacker: Id, lateness: Time) -> Vec<Sweep> {
        let Ok(character) = self.roster.get(attacker) else { return Vec::new() };
        let Some(track) = &character.track else { return Vec::new() };
        // A client's hit stop, which the server does not show, keeps a window open there.
        let may_be_held = lateness > Time::ZERO && track.struck.iter().any(|it| it.has_landed);
        let overtime = lateness + if may_be_held { self.settings.hit_stop_cap.times(track.rate) } else { Time::ZERO };
        let open = (0..).zip(&self.content.clips[track.clip].windows).filter(|(n, window)| {
            let is_open = window.start <= track.time + lateness && track.before - overtime < window.end;
            window.swing().is_some() && (is_open || track.lingering >> n & 1 == 1)
        });
        open.filter_map(|(window, def): (u8, _)| {
            let blade = character.blade(&self.content, def.swing()?)?;
            Some(Sweep { attacker, blade, track: track.number, clip: track.clip, window })
        })
        .collect()
    }

    fn obstacle_to_report(&self, sweep: &Sweep, target: Option<Id>, slack: f64) -> Option<Missed> {
        let (attacker, target) = (self.roster.get(sweep.attacker).ok()?, self.roster.get(target?).ok()?);
        let terms = sweep.terms(&self.content);
        if !self.may_hit(sweep, target.id) {
            return Some(Missed::Team);
        }
        let range = terms.reach + terms.weapon.half_width + self.content.characters[target.def].radius + slack;
        (target.stance.feet.distance(attacker.stance.feet) > range).then_some(Missed::OutOfRange)
    }

    fn miss(&mut self, attacker: Id, met: Met, why: Missed) {
        self.events.extend(met.target.map(|target| Event::HitMissed { attacker: Some(attacker), target, why }));
    }

    /// Notes every touch before dealing any, so that two blows on one tick both land.
    pub(crate) fn land_touches(&mut self, touches: &mut [Touched]) {
        touches.sort_by(Touched::order);
        let mut contacts = Vec::new();
        let both = |sweep: &Sweep, met: &Met| met.target.into_iter().chain([sweep.attacker]);
        self.for_each_warm(
            &*touches,
            |it| both(&it.sweep, &it.met),
            |world, &Touched { ref sweep, met, .. }| {
                if met.target.is_none_or(|target| world.may_hit(sweep, target)) {
                    match world.mark_struck(sweep, met.target) {
                        Ok(()) => contacts.push((sweep, met)),
                        Err(Passed { is_repeat: true, .. }) => {}
                        Err(Passed { why, .. }) => world.miss(sweep.attacker, met, why),
                    }
                }
            },
        );
        self.for_each_warm(
            contacts,
            |(sweep, met)| both(sweep, met),
            |world, (sweep, met)| match world.is_spent(sweep) {
                true => world.miss(sweep.attacker, met, Missed::Spent),
                false => world.land_sweep(sweep, met),
            },
        );
    }

    fn may_hit(&self, sweep: &Sweep, target: Id) -> bool {
        let (teams, pair) = (
            sweep.blade.def(&self.content).teams,
            self.roster.get(sweep.attacker).ok().zip(self.roster.get(target).ok()),
        );
        pair.is_some_and(|(attacker, target)| target.id != attacker.id && target.counts_among(teams, attacker))
    }

    /// Notes that a window has touched something. One that was passed over can still be hit once the reason has gone.
    fn mark_struck(&mut self, sweep: &Sweep, target: Option<Id>) -> Result<(), Passed> {
        let (content, now, terms) = (&*self.content, self.state.now, sweep.terms(&self.content));
        let is_intangible = target
            .and_then(|id| self.roster.get(id).ok())
            .is_some_and(|it| content.tags.has(&it.tags, content.tags.known.intangible));
        let track = self.roster.get_mut(sweep.attacker).ok().and_then(|it| it.track_numbered_mut(sweep.track));
        let Some(track) = track else {
            return Err(Passed { why: Missed::NoWindow, is_repeat: false });
        };
        let hit_so_far =
            track.struck.iter().filter(|it| it.window == sweep.window && it.target.is_some() && it.has_landed).count();
        let earlier = track.struck.iter_mut().find(|it| it.window == sweep.window && it.target == target);
        let (is_repeat, landed_at) = (earlier.is_some(), earlier.as_ref().filter(|it| it.has_landed).map(|it| it.at));
        let obstacle = if track.spent >> sweep.window & 1 == 1 {
            Some(Missed::Spent)
        } else if landed_at.is_some_and(|at| terms.interval.is_none_or(|interval| now - at < interval)) {
            Some(Missed::AlreadyHit)
        } else if is_intangible {
            Some(Missed::Intangible)
        } else {
            let is_one_more = target.is_some() && landed_at.is_none();
            (is_one_more && hit_so_far >= terms.max_targets).then_some(Missed::TooManyTargets)
        };
        let strike = Strike { window: sweep.window, target, at: now, has_landed: obstacle.is_none() };
        match earlier {
            None => track.struck.push(strike),
            Some(earlier) if strike.has_landed => *earlier = strike,
            Some(_) => {}
        }
        obstacle.map_or(Ok(()), |why| Err(Passed { why, is_repeat }))
    }

    fn is_spent(&self, sweep: &Sweep) -> bool {
        let is_spent = |track: &crate::clips::Track| track.spent >> sweep.window & 1 == 1;
        self.roster
            .get(sweep.attacker)
            .is_ok_and(|it| it.track_numbered(sweep.track).is_some_and(is_spent) || !it.still_has(sweep.blade))
    }

    fn hit_by(&self, sweep: &Sweep, Met { target, point, normal, material }: Met) -> Hit {
        let content = &*self.content;
        let terms = sweep.terms(content);
        let mut hit = self.hit_of(Impact {
            config: terms.config,
            attacker: Some(sweep.attacker),
            target,
            from: None,
            point,
            material,
        });
        hit.damage = terms.config.map_or(terms.weapon.base_damage, |_| hit.damage);
        hit.tags.extend(terms.swing.tags.iter().map(|tag| tag.name.clone()));
        hit.normal = normal.map_or(hit.normal, |normal| host_direction(&self.settings.frame, normal));
        hit.mode = terms.weapon.mode.clone();
        if let Blade::Item(item, place) = sweep.blade {
            (hit.weapon, hit.place) = (Some(content.items.name(item).clone()), place.map(|it| content.tags.name(it)));
        }
        hit
    }

    fn land_sweep(&mut self, sweep: &Sweep, met: Met) {
        self.order_contact(sweep.attacker, met);
        let dealt = self.land(self.hit_by(sweep, met), self.is_played_by_client(sweep.attacker));
        if dealt.has_result(self.content.tags.text(self.content.tags.known.parried)) {
            let track = self.roster.get_mut(sweep.attacker).ok().and_then(|it| it.track_numbered_mut(sweep.track));
            track.into_iter().for_each(|track| track.spent |= 1 << sweep.window);
        }
    }
}
