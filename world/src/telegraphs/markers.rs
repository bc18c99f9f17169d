//! The markers that are up on this peer, and how each goes on and ends.

use std::collections::BTreeMap;

use fracas_kernel::Teams;
use serde::Serialize;

use super::announce::Notice;
use super::timing::{Life, Reading, Timing};
use super::{Shape, Style, StyleSetDef};
use crate::content::{Key, Name};
use crate::equipment::ItemId;
use crate::error::Error;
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
    /// Until its progress is 1, at the clip's present rate. It too stays 0 if that is unknown.
    pub time_to_impact: Time,
}

#[derive(Clone, Debug)]
struct Raised {
    marker: Marker,
    /// As its notice has it.
    source: Option<ItemId>,
    life: Life,
    timing: Timing,
    reading: Reading,
}

/// What only this peer's players see.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sights {
    /// Only local players with a style set.
    pub(super) viewers: BTreeMap<Id, Key<StyleSetDef>>,
    raised: Vec<Raised>,
    /// Those of `show_marker` that are running, for late viewers.
    calls: BTreeMap<MarkerHandle, Notice>,
    /// The item that each open window came from, for late viewers. By subject, track and window.
    pub(super) sources: BTreeMap<(Id, u32, usize), Option<ItemId>>,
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

impl Raised {
    /// Brings it up to date, and returns whether it is still up.
    fn follow(&mut self, world: &World) -> bool {
        let (content, now, marker) = (&*world.content, world.state.now, &mut self.marker);
        let Ok(subject) = world.roster.get(marker.subject) else { return false };
        self.reading = self.timing.read(self.life, subject, self.reading, now);
        (marker.progress, marker.time_to_impact) = (self.reading.progress, self.reading.left);
        // Its last position is on the item, and not wherever the body has a socket of that name.
        if self.source.is_some_and(|item| !subject.has_drawn(content, item)) {
            return false;
        }
        let point = subject.point(content, marker.item, marker.socket.as_ref());
        marker.position = point.to_host(&world.settings.frame).position;
        match self.life {
            Life::Window { track, window } => subject.is_announcing(track, window, self.source),
            life => !life.has_run_out(self.timing.began, now),
        }
    }

    fn updated(&self) -> Event {
        let Marker { id, viewer, progress, time_to_impact, position, ref presenter, .. } = self.marker;
        let presenter = presenter.clone();
        Event::MarkerUpdated { who: viewer, marker: id, presenter, position, progress, time_to_impact }
    }

    fn hidden(&self) -> Event {
        let Marker { id, viewer, subject, ref presenter, .. } = self.marker;
        Event::MarkerHidden { who: viewer, marker: id, subject, presenter: presenter.clone() }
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
        length.require_usable("a marker's length")?;
        self.roster.entity(id)?;
        let handle = MarkerHandle(self.sights.issue());
        let notice = Notice {
            subject: id,
            tags,
            source: None,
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
        // A hook may call this between a tick's announcements. The windows among those are offered below.
        self.scratch.onlookers.retain(|it| it.id != id);
        self.hide_where(|it| it.marker.viewer == id);
        self.sights.viewers.extend(styles.map(|styles| (id, styles)));
        if let Some(onlooker) = self.onlooker(id) {
            let running = self.open_notices(onlooker).into_iter().chain(self.sights.calls.values().cloned());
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
        self.events.extend(self.sights.raised.extract_if(.., |it| wanted(it)).map(|it| it.hidden()));
    }

    pub(super) fn raise_marker(&mut self, notice: &Notice, viewer: Id, style: &Style) {
        let life = if notice.life == Life::Flash(Time::ZERO) { Life::Flash(style.duration) } else { notice.life };
        let Ok(subject) = self.roster.get(notice.subject) else { return };
        let (socket, clip) =
            (notice.socket.as_ref().or(style.socket.as_ref()), subject.track.as_ref().map(|it| it.clip));
        let (item, tags) =
            (subject.bearer(&self.content, notice.source, socket), self.content.tags.sorted_names(&notice.tags));
        if let Some(clip) = clip.filter(|_| life == Life::Flash(Time::ZERO)) {
            let clip = self.content.clips.name(clip);
            return self.warn(format!(
                "a flash of {tags:?} in the clip {clip:?} shows nothing, as neither it nor its style has a duration"
            ));
        }
        let marker = Marker {
            id: MarkerId(self.sights.issue()),
            viewer,
            subject: notice.subject,
            tags,
            presenter: style.presenter.clone(),
            item,
            socket: socket.cloned(),
            position: [0.0; 3],
            progress: 0.0,
            time_to_impact: Time::ZERO,
        };
        let mut raised =
            Raised { marker, source: notice.source, life, timing: notice.timing, reading: Reading::default() };
        raised.follow(self);
        self.events.push(Event::MarkerShown(Box::new(raised.marker.clone())));
        self.sights.raised.push(raised);
    }

    /// Reads the clips before those that are over are taken away, so that a marker which ends with one reaches 1.
    pub(crate) fn time_markers(&mut self) {
        for it in &mut self.sights.raised {
            if let Ok(subject) = self.roster.get(it.marker.subject) {
                it.reading = it.timing.read(it.life, subject, it.reading, self.state.now);
            }
        }
    }

    /// The tick's last phase. A marker whose window has just closed gets a last update, so its progress reaches 1.
    pub(crate) fn follow_markers(&mut self) {
        let (now, mut raised) = (self.state.now, std::mem::take(&mut self.sights.raised));
        self.sights.calls.retain(|_, notice| !notice.life.has_run_out(notice.timing.began, now));
        let is_open = |&(id, track, n): &_| self.roster.get(id).is_ok_and(|it| it.is_announcing(track, n, None));
        // Nothing asks about a window that has closed, so they can wait.
        if self.state.tick.is_multiple_of(64) {
            self.sights.sources.retain(|window, _| is_open(window));
        }
        raised.retain_mut(|it| {
            let is_up = it.follow(self);
            self.events.push(it.updated());
            self.events.extend((!is_up).then(|| it.hidden()));
            is_up
        });
        self.sights.raised = raised;
    }
}
