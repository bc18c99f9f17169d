//! Clips as they are authored.

use glam::DVec2;

use crate::content::{Linked, Name, Ref, Report, TagName, choice, def};
use crate::damage::DamageDef;
use crate::telegraphs::{Flash, TelegraphDef};
use crate::time::{Time, seconds};

/// A track keeps one bit for each window.
pub(crate) const MOST_WINDOWS: usize = 32;

def! {
    /// What the rules need to know of an animation.
    ClipDef {
        /// More than 0.
        length: Time,
        /// Named places to start from.
        sections: Vec<Mark>,
        /// Named moments, each raised as an event when the clip crosses it.
        notifies: Vec<Mark>,
        /// Up to 32.
        windows: Vec<Window>,
        /// Where the character is at each time, from where it started. It moves evenly from one key to the next.
        root_motion: Vec<MotionKey>,
        /// How long the host takes to blend it in. The rules only check that a syncing role's is 0.
        blend_in: Time,
        /// Whether the host stretches its time, so that it cannot be slowed.
        is_stretched: bool,
        /// Telegraphs of one frame.
        flashes: Vec<Flash>,
        /// For a reach: how long the item's look takes to move, from its notify `Commit`. Default 0.15.
        commit_blend: Time = seconds(0.15),
        /// Where it was animated to start, in a space that the clips of a paired action share. Only tools read it.
        start_pose: Option<StartPose>,
    }
}

def! {
    /// Where a clip's character stands on its first frame.
    StartPose {
        /// Along the animation's forward axis.
        forward: f64,
        /// To the right of that.
        right: f64,
        /// Its turn to the right.
        yaw: f64,
    }
}

def! {
    /// A named moment of a clip.
    Mark {
        /// What others call it.
        name: Name,
        /// From the clip's start.
        at: Time,
    }
}

def! {
    /// A stretch of a clip. It includes its start and excludes its end.
    Window {
        /// From the clip's start.
        start: Time,
        /// After its start, and within the clip.
        end: Time,
        /// What it does.
        kind: WindowKind = WindowKind::Action,
    }
}

choice! {
    /// What a window does.
    WindowKind {
        /// The character's weapon sweeps.
        Trace(trace: Swing),
        /// The character holds these tags, such as `Attack.Counterable` or `State.Parrying`.
        Tags(tags: Vec<TagName>),
        /// It warns players, and the character holds all that it announces.
        Telegraph(telegraph: TelegraphDef),
        /// The move's own transitions can be taken.
        Action,
        /// A clip-driven role travels to its slot.
        Approach,
        /// The same, for an action with this warp target.
        Warp(warp: Name),
    }
}

def! {
    /// A blade that turns about its wielder while a window is open.
    Swing {
        /// Where it starts, in degrees to the right of the wielder's facing. Default -60.
        from: f64 = -60.0,
        /// Where it ends, at most a full turn from there. Default 60.
        to: f64 = 60.0,
        /// In place of the weapon's own.
        reach: Option<f64> => amount,
        /// In place of the weapon's default.
        damage: Option<Ref<DamageDef>>,
        /// Added to the damage's tags.
        tags: Vec<TagName>,
        /// Sweep the weapon that is held here, if there is one, and not that which drives.
        place: Option<TagName>,
    }
}

def! {
    /// Where root motion has taken a character by some time.
    MotionKey {
        /// Later than the key before it. The clip starts at no offset.
        at: Time,
        /// Along the facing that it started with.
        forward: f64,
        /// To the right of that facing.
        right: f64,
        /// Its turn to the right.
        yaw: f64,
    }
}

impl Window {
    pub(crate) fn swing(&self) -> Option<&Swing> {
        if let WindowKind::Trace(swing) = &self.kind { Some(swing) } else { None }
    }

    pub(crate) fn telegraph(&self) -> Option<&TelegraphDef> {
        if let WindowKind::Telegraph(def) = &self.kind { Some(def) } else { None }
    }

    pub(crate) fn is_for_travel(&self, warp_target: &Name) -> bool {
        matches!(&self.kind, WindowKind::Approach)
            || matches!(&self.kind, WindowKind::Warp(name) if name == warp_target)
    }

    pub(crate) fn holds(&self, time: Time) -> bool {
        (self.start..self.end).contains(&time)
    }
}

impl ClipDef {
    /// Root motion's offset and yaw at a time.
    pub(crate) fn root_at(&self, time: Time) -> (DVec2, f64) {
        let next = self.root_motion.partition_point(|key| key.at <= time);
        let from = next.checked_sub(1).map_or(&MotionKey::START, |before| &self.root_motion[before]);
        let to = self.root_motion.get(next).unwrap_or(from);
        let share = if to.at > from.at { (time - from.at).over(to.at - from.at) } else { 0.0 };
        let blend = |from: f64, to: f64| from + (to - from) * share;
        (DVec2::new(blend(from.forward, to.forward), blend(from.right, to.right)), blend(from.yaw, to.yaw))
    }

    pub(crate) fn moves_between(&self, from: Time, to: Time) -> bool {
        let keys = self.root_motion.iter().map(|key| key.at).filter(|at| (from..to).contains(at));
        from < to && keys.chain([to]).any(|at| self.root_at(at) != self.root_at(from))
    }

    pub(crate) fn notify(&self, name: &str) -> Option<Time> {
        self.notifies.iter().find(|mark| mark.name == name).map(|mark| mark.at)
    }

    /// The first trace window that starts at or after a time.
    pub(crate) fn next_trace(&self, time: Time) -> Option<Time> {
        self.windows
            .iter()
            .filter(|window| window.swing().is_some() && window.start >= time)
            .map(|window| window.start)
            .min()
    }
}

impl MotionKey {
    const START: Self = Self { at: Time::ZERO, forward: 0.0, right: 0.0, yaw: 0.0 };
}

pub(crate) fn check(content: &Linked, report: &mut Report) {
    report.each_named("clips", &content.clips, |report, _, clip| {
        if clip.length == Time::ZERO {
            return report.error_at("length", "empty_clip", "a clip needs a length; give one above 0");
        }
        let inside = |report: &mut Report, key: &str, time: Time| {
            if time > clip.length {
                report.error_at(
                    key,
                    "past_the_end",
                    format_args!("{time:?} is past the clip's end; make it at most {:?}", clip.length),
                );
            }
        };
        report.each("sections", &clip.sections, |report, mark| inside(report, "at", mark.at));
        report.each("notifies", &clip.notifies, |report, mark| inside(report, "at", mark.at));
        if clip.windows.len() > MOST_WINDOWS {
            report.error_at("windows", "too_many", "a clip has at most 32 windows; split it");
        }
        report.each("windows", &clip.windows, |report, window| {
            inside(report, "end", window.end);
            if window.end <= window.start {
                report.error_at(
                    "end",
                    "empty_window",
                    "the window ends before it opens; make its end later than its start",
                );
            }
            if window.swing().is_some_and(|swing| (swing.to - swing.from).abs() > 360.0) {
                report.error_at("kind", "long_swing", "a swing turns at most 360 degrees; use two windows");
            }
        });
        let mut before = Time::ZERO;
        report.each("root_motion", &clip.root_motion, |report, key| {
            inside(report, "at", key.at);
            if key.at <= std::mem::replace(&mut before, key.at) {
                report.error_at(
                    "at",
                    "unordered_keys",
                    "each key must be later than the one before, and than 0; reorder them",
                );
            }
        });
    });
}
