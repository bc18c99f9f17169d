//! Telegraphs: what a clip announces, and the markers that players are shown.
//!
//! A window's tags are part of the state, on every peer. Viewers and markers are one peer's own, and are in no hash.

mod announce;
mod check;
mod def;
mod markers;
mod timing;

use fracas_kernel::Tag;

pub use announce::Announcement;
pub(crate) use announce::{Onlooker, Sign};
pub(crate) use check::check;
pub use def::{
    ConeDef, Describes, FacingViewer, Flash, Origin, Shape, SphereDef, Style, StyleSetDef, TelegraphDef, ViewRuleDef,
    WithinDistance,
};
pub(crate) use markers::Sights;
pub use markers::{Marker, MarkerHandle, MarkerId};

use crate::clips::{ClipDef, Swing};
use crate::content::{Key, Linked};
use crate::damage::DamageDef;
use crate::time::Time;

impl ClipDef {
    /// The first trace window from a time on that starts in the same section.
    fn swing_after(&self, time: Time) -> Option<(u8, &Swing)> {
        let section_end = self.sections.iter().map(|mark| mark.at).filter(|&at| at > time).min().unwrap_or(Time::NEVER);
        let swings =
            (0..=u8::MAX).zip(&self.windows).filter_map(|(n, window)| Some((window.start, n, window.swing()?)));
        swings.filter(|it| (time..section_end).contains(&it.0)).min_by_key(|it| it.0).map(|(_, n, swing)| (n, swing))
    }

    /// When the blow lands that an open telegraph counts down to by hand.
    pub(crate) fn countdown(&self, time: Time) -> Option<Time> {
        let open = self.windows.iter().filter(|window| window.holds(time));
        let blows = open.filter_map(|window| {
            let def = window.telegraph().filter(|def| def.describes == Describes::Damage)?;
            Some(window.start + def.time_to_impact?)
        });
        blows.filter(|&it| it > time).min()
    }
}

impl TelegraphDef {
    /// All that it announces from a time in a clip. `usual` gives the config of a trace window that names none.
    pub(crate) fn tags<'a, F: FnOnce(u8) -> Option<Key<DamageDef>>>(
        &'a self,
        (content, clip, start): (&'a Linked, &'a ClipDef, Time),
        usual: F,
    ) -> impl Iterator<Item = Tag> + use<'a, F> {
        self.attack_tags((content, clip, start), usual).chain(self.tags.iter().map(|name| name.tag()))
    }

    fn attack_tags<'a, F: FnOnce(u8) -> Option<Key<DamageDef>>>(
        &'a self,
        (content, clip, start): (&'a Linked, &'a ClipDef, Time),
        usual: F,
    ) -> impl Iterator<Item = Tag> + use<'a, F> {
        let (config, extra) = match (&self.describes, self.finds_attack) {
            (Describes::State, _) => (None, &[][..]),
            (Describes::Damage, false) => (self.attack.as_ref().and_then(|name| name.known()), &[][..]),
            (Describes::Damage, true) => clip.swing_after(start).map_or((None, &[][..]), |(n, swing)| {
                (swing.damage.as_ref().map_or_else(|| usual(n), |name| name.known()), &swing.tags[..])
            }),
        };
        config.into_iter().flat_map(|key| &content.damage[key].tags).chain(extra).map(|name| name.tag())
    }

    /// What it counts down to, in the clip's time.
    fn impact(&self, clip: &ClipDef, start: Time) -> Option<Time> {
        let next_trace = || clip.next_trace(start).filter(|_| self.describes == Describes::Damage);
        self.time_to_impact.map(|time| start + time).or_else(next_trace)
    }
}
