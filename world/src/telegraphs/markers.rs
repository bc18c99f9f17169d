//! The markers that are up on this peer, and how each goes on and ends.

use std::collections::BTreeMap;

use fracas_kernel::Teams;
use serde::Serialize;

use super::announce::Notice;
use super::{Shape, Style, StyleSetDef};
use crate::character::Character;
use crate::content::{Key, Name};
use crate::equipment::ItemId;
use crate::error::{Error, require};
use crate::time::Time;
use crate::{Control, Event, Id, World};

/// Names one viewer's marker, on this peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct MarkerId(pub u64);

/// Names one call of [`World::show_marker`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MarkerHandle(u64);

/// One warning that one player is shown.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Marker {
    /// As its events name it.
    pub id: MarkerId,
    /// Who is shown it.
    pub viewer: Id,
    /// Whom it is about.
    pub subject: Id,
    /// What was announced, sorted.
    pub tags: Vec<Name>,
    /// Its style's.
    pub presenter: Option<Name>,
    /// The drawn item that it is on, if it is not on the body.
    pub item: Option<ItemId>,
    /// The one announced, or else its style's.
    pub socket: Option<Name>,
    /// Where that is, in the host's frame and at the height of the subject's feet.
    pub position: [f64; 3],
    /// From 0 to 1 over the windup, or with no blow over its own length. With neither it stays 0.
    pub progress: f64,
    /// Until its progress is 1, at the clip's present rate.
    pub time_to_impact: Time,
}

/// What takes a marker down, besides the loss of its subject, item or viewer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Life {
    Window {
        track: u32,
        window: usize,
    },
    /// After this long.
    Flash(Time),
    /// After this long, unless that is 0.
    Call(MarkerHandle, Time),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Timing {
    /// A track, and the stretch of its clip that progress follows.
    pub on_clip: Option<(u32, [Time; 2])>,
    /// Whether that ends with a blow.
    pub has_impact: bool,
    pub began: Time,
}

impl Timing {
    fn by_clip(self, subject: &Character) -> Option<(f64, Time)> {
        let (number, [start, end]) = self.on_clip?;
        let track = subject.track.as_ref().filter(|track| track.number == number)?;
        let progress = if track.time < end { (track.time - start).over(end - start) } else { 1.0 };
        Some((progress, (end - track.time).max(Time::ZERO).times(1.0 / track.present_rate())))
    }

    pub fn time_to_impact(self, subject: &Character) -> Option<Time> {
        self.by_clip(subject).filter(|_| self.has_impact).map(|(_, left)| left)
    }
}

#[derive(Clone, Debug)]
struct Raised {
    marker: Marker,
    life: Life,
    timing: Timing,
}

/// What only this peer's players see.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sights {
    /// Only local players with a style set.
    pub(super) viewers: BTreeMap<Id, Key<StyleSetDef>>,
    raised: Vec<Raised>,
    /// Those of `show_marker` that are running, for late viewers.
    calls: BTreeMap<MarkerHandle, Notice>,
    issued: u64,
}

impl Sights {
    pub fn has_viewers(&self) -> bool {
        !self.viewers.is_empty()
    }

    fn issue(&mut self) -> u64 {
        self.issued += 1;
        self.issued
    }
}

impl Life {
    fn length(self) -> Option<Time> {
        let (Self::Flash(length) | Self::Call(_, length)) = self else { return None };
        (length > Time::ZERO).then_some(length)
    }

    fn has_run_out(self, began: Time, now: Time) -> bool {
        self.length().is_some_and(|length| now - began >= length)
    }
}

impl Raised {
    /// Brings it up to date, and returns whether it is still up.
    fn follow(&mut self, world: &World) -> bool {
        let (Ok(subject), marker, now) = (world.roster.get(self.marker.subject), &mut self.marker, world.state.now)
        else {
            return false;
        };
        let point = subject.point(&world.content, marker.item, marker.socket.as_ref());
        marker.position = point.to_host(&world.settings.frame).position;
        let age = now - self.timing.began;
        match (self.timing.by_clip(&subject), self.life.length()) {
            (Some(timed), _) => (marker.progress, marker.time_to_impact) = timed,
            (None, Some(length)) if self.timing.on_clip.is_none() => {
                (marker.progress, marker.time_to_impact) = (age.over(length).min(1.0), (length - age).max(Time::ZERO));
            }
            // A flash that outlives its clip stays as it was.
            (None, _) => {}
        }
        let is_open = |number, window: usize| {
            subject.track.as_ref().is_some_and(|it| it.number == number && (it.holding & !it.spent) >> window & 1 == 1)
        };
        marker.item.is_none_or(|item| subject.point_on_item(&world.content, item, None).is_some())
            && !self.life.has_run_out(self.timing.began, now)
            && if let Life::Window { track, window } = self.life { is_open(track, window) } else { true }
    }

    fn hidden(self) -> Event {
        let Marker { id, viewer, subject, presenter, .. } = self.marker;
        Event::MarkerHidden { who: viewer, marker: id, subject, presenter }
    }
}

/// # Telegraphs
///
/// These affect only this peer.
impl World {
    /// Gives a local player a style set, or with none turns its warnings off. Its markers go, and it is offered those
    /// that are running. Anyone else is shown nothing, whatever it is given.
    pub fn set_styles(&mut self, id: Id, styles: Option<&str>) -> Result<(), Error> {
        let styles = styles.map(|name| self.content.style_sets.find(name)).transpose()?;
        self.roster.entity(id).map(|_| self.watch_with(id, styles))
    }

    /// A viewer's style set. One who is shown nothing has none.
    pub fn styles_of(&self, id: Id) -> Option<&Name> {
        self.sights.viewers.get(&id).map(|&key| self.content.style_sets.name(key))
    }

    /// Every marker that is up, the oldest first.
    pub fn markers(&self) -> impl Iterator<Item = &Marker> {
        self.sights.raised.iter().map(|it| &it.marker)
    }

    /// Announces tags over a character, for a time or with 0 until hidden. Styles and view rules apply, and no range or team.
    pub fn show_marker(
        &mut self,
        id: Id,
        tags: &[&str],
        socket: Option<&str>,
        length: Time,
    ) -> Result<MarkerHandle, Error> {
        let tags = tags.iter().map(|tag| self.content.tags.find(tag)).collect::<Result<_, _>>()?;
        require(length.is_usable(), "a marker's length", "from 0 to 86400 seconds")?;
        self.roster.entity(id)?;
        let handle = MarkerHandle(self.sights.issue());
        let notice = Notice {
            subject: id,
            tags,
            item: None,
            socket: socket.map(Name::from),
            life: Life::Call(handle, length),
            timing: Timing { on_clip: None, has_impact: false, began: self.state.now },
            shape: Shape::Everywhere,
            teams: Teams::Any,
        };
        self.offer(&notice, &Vec::from_iter(self.sights.viewers.keys().filter_map(|&id| self.onlooker(id))));
        self.sights.calls.insert(handle, notice);
        Ok(handle)
    }

    /// Takes down what one call put up, if that is still running.
    pub fn hide_marker(&mut self, handle: MarkerHandle) {
        self.sights.calls.remove(&handle);
        self.hide_where(|it| matches!(it.life, Life::Call(other, _) if other == handle));
    }

    /// Takes down all that [`show_marker`](Self::show_marker) put over a character.
    pub fn hide_markers(&mut self, id: Id) -> Result<(), Error> {
        self.roster.entity(id)?;
        self.sights.calls.retain(|_, notice| notice.subject != id);
        self.hide_where(|it| it.marker.subject == id && matches!(it.life, Life::Call(..)));
        Ok(())
    }

    pub(crate) fn watch_with(&mut self, id: Id, styles: Option<Key<StyleSetDef>>) {
        let styles = styles.filter(|_| self.roster.get(id).is_ok_and(|it| it.control == Control::Player));
        if self.sights.viewers.get(&id) == styles.as_ref() {
            return;
        }
        self.sights.viewers.remove(&id);
        self.hide_where(|it| it.marker.viewer == id);
        self.sights.viewers.extend(styles.map(|styles| (id, styles)));
        if let Some(onlooker) = self.onlooker(id) {
            let running = self.open_notices().into_iter().chain(self.sights.calls.values().cloned());
            Vec::from_iter(running).iter().for_each(|notice| self.offer(notice, &[onlooker]));
        }
    }

    /// Takes down all that a leaving character is shown, and all that is shown of it.
    pub(crate) fn forget_sights_of(&mut self, id: Id) {
        self.sights.viewers.remove(&id);
        self.sights.calls.retain(|_, notice| notice.subject != id);
        self.hide_where(|it| it.marker.viewer == id || it.marker.subject == id);
    }

    fn hide_where(&mut self, wanted: impl Fn(&Raised) -> bool) {
        self.events.extend(self.sights.raised.extract_if(.., |it| wanted(it)).map(Raised::hidden));
    }

    pub(super) fn raise_marker(&mut self, notice: &Notice, viewer: Id, style: &Style) {
        let (life, tags) = (notice.life, self.content.tags.sorted_names(&notice.tags));
        let life = if life == Life::Flash(Time::ZERO) { Life::Flash(style.duration) } else { life };
        if life == Life::Flash(Time::ZERO) {
            return self.warn(format!("a flash of {tags:?} shows nothing, as neither it nor its style has a duration"));
        }
        // A viewer who came during this tick has been offered it already.
        let is_same =
            |it: &Raised| it.life == life && (it.marker.viewer, it.marker.subject) == (viewer, notice.subject);
        if matches!(life, Life::Window { .. }) && self.sights.raised.iter().any(is_same) {
            return;
        }
        let marker = Marker {
            id: MarkerId(self.sights.issue()),
            viewer,
            subject: notice.subject,
            tags,
            presenter: style.presenter.clone(),
            item: notice.item,
            socket: notice.socket.clone().or_else(|| style.socket.clone()),
            position: [0.0; 3],
            progress: 0.0,
            time_to_impact: Time::ZERO,
        };
        let mut raised = Raised { marker, life, timing: notice.timing };
        raised.follow(self);
        self.events.push(Event::MarkerShown(Box::new(raised.marker.clone())));
        self.sights.raised.push(raised);
    }

    /// The tick's last phase. A marker whose window has just closed gets a last update, so its progress reaches 1.
    pub(crate) fn follow_markers(&mut self) {
        let (now, mut raised) = (self.state.now, std::mem::take(&mut self.sights.raised));
        self.sights.calls.retain(|_, notice| !notice.life.has_run_out(notice.timing.began, now));
        raised.retain_mut(|it| {
            let is_up = it.follow(self);
            let Marker { id, viewer, progress, time_to_impact, position, ref presenter, .. } = it.marker;
            self.events.push(Event::MarkerUpdated {
                who: viewer,
                marker: id,
                presenter: presenter.clone(),
                position,
                progress,
                time_to_impact,
            });
            self.events.extend((!is_up).then(|| it.clone().hidden()));
            is_up
        });
        self.sights.raised = raised;
    }
}
