//! Who is warned of an announcement, and in which style.

use fracas_kernel::Teams;
use glam::{DVec2, DVec3};

use super::timing::{Life, Timing};
use super::{ConeDef, Describes, Origin, Shape, SphereDef, Style, StyleSetDef, ViewRuleDef};
use crate::character::Character;
use crate::content::{Key, Linked, Name, Table};
use crate::equipment::ItemId;
use crate::space::{EDGE, Stance, degrees_between, heading};
use crate::tags::{self, TagList};
use crate::time::Time;
use crate::{CharacterRef, Id, World};

/// What a [`ViewRule`](crate::ViewRule) is asked about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Announcement<'a> {
    /// Whom it is about.
    pub subject: CharacterRef<'a>,
    /// Sorted.
    pub tags: Vec<Name>,
    /// The drawn item that it is on, if it is on one.
    pub item: Option<ItemId>,
    /// The socket that it names.
    pub socket: Option<Name>,
    /// If it counts down to a blow.
    pub time_to_impact: Option<Time>,
}

/// One of a clip's telegraphs.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Sign {
    Window(usize),
    Flash(usize),
}

/// An announcement in the world's own terms.
#[derive(Clone, Debug)]
pub(super) struct Notice {
    pub subject: Id,
    pub tags: TagList,
    /// The drawn item that it comes from. Its markers go with that, even those that are on the body.
    pub source: Option<ItemId>,
    pub socket: Option<Name>,
    pub life: Life,
    pub timing: Timing,
    pub shape: Shape,
    pub teams: Teams,
}

/// A viewer, with what rules most announcements out.
#[derive(Clone, Copy)]
pub(crate) struct Onlooker {
    pub(super) id: Id,
    pub(super) styles: Key<StyleSetDef>,
    pub(super) feet: DVec3,
}

fn is_within_arc(toward: DVec2, offset: DVec3, half_angle: f64) -> bool {
    half_angle >= 180.0
        || offset.truncate() == DVec2::ZERO
        || degrees_between(toward, offset.truncate()).abs() <= half_angle + EDGE
}

impl Shape {
    fn reaches(&self, origin: Stance, feet: DVec3) -> bool {
        let offset = feet - origin.feet;
        let is_near = |radius: f64| offset.length_squared() <= (radius + EDGE) * (radius + EDGE);
        match self {
            Self::Sphere(sphere) => is_near(sphere.radius),
            Self::Cone(cone) => {
                is_near(cone.radius) && is_within_arc(heading(cone.yaw).rotate(origin.facing), offset, cone.half_angle)
            }
            Self::Everywhere => true,
        }
    }
}

impl Linked {
    /// The most that a socket on a body, or on an item that it holds, can be from the body's middle.
    pub(crate) fn farthest_socket(&self) -> f64 {
        let farthest =
            |sockets: &Table<[f64; 2]>| sockets.iter().map(|(_, &at)| DVec2::from(at).length()).fold(0.0, f64::max);
        let on_body = self.characters.iter().map(|(_, kind)| farthest(&kind.sockets).max(kind.radius));
        on_body.fold(0.0, f64::max) + self.items.iter().map(|(_, item)| farthest(&item.sockets)).fold(0.0, f64::max)
    }
}

impl Character {
    pub(super) fn has_drawn(&self, content: &Linked, item: ItemId) -> bool {
        self.point_on_item(content, item, None).is_some()
    }

    /// An item, if a marker can sit on it at a socket.
    pub(super) fn bearer(&self, content: &Linked, item: Option<ItemId>, socket: Option<&Name>) -> Option<ItemId> {
        item.filter(|&item| self.point_on_item(content, item, socket).is_some())
    }

    /// Where a socket is, on an item or else on the body. With none, or an unknown one, it is the origin of that.
    pub(super) fn point(&self, content: &Linked, item: Option<ItemId>, socket: Option<&Name>) -> Stance {
        let on_item = item.and_then(|item| self.point_on_item(content, item, socket));
        let offset = on_item.or_else(|| content.characters[self.def].socket(socket?)).unwrap_or_default();
        Stance { feet: self.stance.feet + self.stance.facing.rotate(offset).extend(0.0), ..self.stance }
    }
}

impl World {
    /// Offers a telegraph that a character's clip has reached to every viewer.
    pub(crate) fn announce(&mut self, subject: Id, track: u32, sign: Sign) {
        if self.roster.get(subject).is_ok_and(|it| self.may_be_seen(it, sign, &self.scratch.onlookers) == Some(true))
            && let Some(notice) = self.notice(subject, track, sign)
        {
            let onlookers = std::mem::take(&mut self.scratch.onlookers);
            self.offer(&notice, &onlookers);
            self.scratch.onlookers = onlookers;
        }
    }

    /// In a crowd most announcements are far from every viewer, whichever socket they come from.
    fn may_be_seen(&self, subject: &Character, sign: Sign, onlookers: &[Onlooker]) -> Option<bool> {
        let clip = &self.content.clips[subject.track.as_ref()?.clip];
        let def = match sign {
            Sign::Window(n) => clip.windows.get(n)?.telegraph()?,
            Sign::Flash(n) => &clip.flashes.get(n)?.shows,
        };
        let reach = match &def.shape {
            Shape::Sphere(SphereDef { radius }) | Shape::Cone(ConeDef { radius, .. }) => {
                radius + self.farthest_socket + 1.0
            }
            Shape::Everywhere => return Some(true),
        };
        Some(onlookers.iter().any(|it| it.feet.distance_squared(subject.stance.feet) <= reach * reach))
    }

    /// Notes where the viewers stand, for this tick's announcements.
    pub(crate) fn place_onlookers(&mut self) {
        let mut onlookers = std::mem::take(&mut self.scratch.onlookers);
        onlookers.clear();
        onlookers.extend(self.sights.viewers.keys().filter_map(|&id| self.onlooker(id)));
        self.scratch.onlookers = onlookers;
    }

    pub(super) fn onlooker(&self, id: Id) -> Option<Onlooker> {
        Some(Onlooker { id, styles: *self.sights.viewers.get(&id)?, feet: self.roster.get(id).ok()?.stance.feet })
    }

    /// Every window near a viewer that is open and has been announced, in order of id.
    pub(super) fn open_notices(&mut self, onlooker: Onlooker) -> Vec<Notice> {
        let mut open = Vec::new();
        for character in self.roster.ecs.query::<&Character>().iter() {
            let Some(track) = character.track.as_ref().filter(|track| !track.is_fresh && track.holding != 0) else {
                continue;
            };
            let held = (0..self.content.clips[track.clip].windows.len()).filter(|n| track.holding >> n & 1 == 1);
            let seen = held.filter(|&n| self.may_be_seen(character, Sign::Window(n), &[onlooker]) == Some(true));
            open.extend(seen.map(|n| (character.id, n, track.number)));
        }
        open.sort_unstable();
        open.into_iter().filter_map(|(id, n, track)| self.notice(id, track, Sign::Window(n))).collect()
    }

    fn notice(&mut self, subject: Id, number: u32, sign: Sign) -> Option<Notice> {
        let (content, character) = (self.content.clone(), self.roster.get(subject).ok()?);
        let track = character.track_numbered(number)?;
        let (clip, clip_name) = (&content.clips[track.clip], content.clips.name(track.clip));
        let (def, start, end, life, window) = match sign {
            // A role's share of the clip ends here.
            Sign::Window(n) if clip.windows[n].start >= track.end => return None,
            Sign::Window(n) => {
                let (it, life) = (&clip.windows[n], Life::Window { track: number, window: n });
                (it.telegraph()?, it.start, Some(it.end), life, Some((subject, number, n)))
            }
            Sign::Flash(n) => {
                let it = &clip.flashes[n];
                (&it.shows, it.at, None, Life::Flash(it.duration), None)
            }
        };
        // A late viewer is shown nothing of an item that has been put away since the window opened.
        let is_spent = window.is_some_and(|(.., n)| track.spent >> n & 1 == 1);
        let source = match window.and_then(|window| self.sights.sources.get(&window)) {
            Some(None) => None,
            Some(&Some(item)) if !is_spent && character.has_drawn(&content, item) => Some(item),
            None if !is_spent => self.source(subject, &def.origin),
            _ => return None,
        };
        let attack = TagList::from_iter(def.attack_tags((&content, clip, start), |n| track.usual_damage(n)));
        self.sights.sources.extend(window.filter(|_| def.origin != Origin::Body).map(|window| (window, source)));

        // The content's check cannot know which weapon will swing.
        let swing = clip.swing_after(start).filter(|_| def.finds_attack && def.describes == Describes::Damage);
        if swing.is_some_and(|(_, it)| it.damage.is_none()) {
            for tag in def.tags.iter().filter(|name| !content.tags.has(&attack, name.tag())) {
                self.warn(format!("the clip {clip_name:?} announces {tag:?}, which the weapon that it swings lacks"));
            }
        }
        let impact = def.impact(clip, start);
        Some(Notice {
            subject,
            tags: attack.into_iter().chain(tags::list(&def.tags)).collect(),
            source,
            socket: def.socket.clone(),
            life,
            timing: Timing {
                on_clip: impact.or(end).map(|end| (number, [start, end])),
                has_impact: impact.is_some() && def.describes == Describes::Damage,
                began: self.state.now,
            },
            shape: def.shape.clone(),
            teams: def.teams,
        })
    }

    /// The drawn item that an origin means now.
    fn source(&self, subject: Id, origin: &Origin) -> Option<ItemId> {
        let (content, subject) = (&*self.content, self.character(subject).ok()?);
        let item = match origin {
            Origin::Custom(code) => content.extensions.origin_providers[code.key()].origin(subject),
            origin => subject.state.gear.as_ref()?.origin(content, origin),
        };
        item.filter(|&item| subject.state.has_drawn(content, item))
    }

    pub(super) fn offer(&mut self, notice: &Notice, onlookers: &[Onlooker]) {
        let (content, subject) = (self.content.clone(), self.roster.get(notice.subject));
        let Ok(origin) = subject.map(|it| it.point(&content, notice.source, notice.socket.as_ref())) else { return };
        for onlooker in onlookers.iter().filter(|it| it.id != notice.subject && notice.shape.reaches(origin, it.feet)) {
            if let Some(style) = self.style_for(&content, notice, onlooker) {
                self.raise_marker(notice, onlooker.id, style);
            }
        }
    }

    fn style_for<'a>(&self, content: &'a Linked, notice: &Notice, onlooker: &Onlooker) -> Option<&'a Style> {
        let (subject, viewer) = (self.character(notice.subject).ok()?, self.character(onlooker.id).ok()?);
        if notice.shape != Shape::Everywhere && !viewer.state.counts_among(notice.teams, subject.state) {
            return None;
        }
        let set = &content.style_sets[onlooker.styles];
        let matching =
            set.styles.iter().filter(|it| content.tags.passes(&notice.tags, &it.required_tags, &it.blocked_tags));
        let (style, stance) = (matching.min_by_key(|it| std::cmp::Reverse(it.priority))?, subject.state.stance);
        let agrees = |rule: &ViewRuleDef| match rule {
            ViewRuleDef::WithinDistance(it) => stance.feet.distance(onlooker.feet) <= it.distance + EDGE,
            ViewRuleDef::FacingViewer(it) => is_within_arc(stance.facing, onlooker.feet - stance.feet, it.half_angle),
            ViewRuleDef::Custom(code) => {
                let (socket, tags) = (notice.socket.clone(), content.tags.sorted_names(&notice.tags));
                let item = subject.state.bearer(content, notice.source, socket.as_ref());
                let time_to_impact = notice.timing.time_to_impact(subject.state);
                content.extensions.view_rules[code.key()]
                    .shows(&Announcement { subject, tags, item, socket, time_to_impact }, viewer)
            }
        };
        set.view_rules.iter().all(agrees).then_some(style)
    }
}
