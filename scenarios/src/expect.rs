//! Whether one expectation is met, and what happened instead.

use std::collections::BTreeMap;

use fracas_world::{Event, EventKind, Id, Time, World};

use crate::check::{Problems, keys};
use crate::file::{ExpectedEvent, ExpectedState, ScenarioDef};
use crate::names::Names;
use crate::network::NO_CLIENT;
use crate::run::Line;

/// How many events a failure quotes.
const MOST_QUOTED: usize = 4;

/// How one expected event is getting on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    who: Option<Id>,
    matched: u64,
    /// The first few that matched.
    matches: Vec<Line>,
    /// The few others of its kind that differ least, each with how many ways it does.
    near_misses: Vec<(usize, Line)>,
    /// Its character's first few.
    refusals: Vec<Line>,
}

impl Tally {
    pub fn new(expected: &ExpectedEvent, names: &Names) -> Self {
        Self { who: expected.who.as_ref().and_then(|who| names.character(who).ok()), ..Self::default() }
    }

    pub fn is_met(&self, expected: &ExpectedEvent) -> bool {
        expected.count.map_or(self.matched > 0, |count| self.matched == count)
    }

    /// Whether no later event can change the verdict.
    pub fn is_settled(&self, expected: &ExpectedEvent) -> bool {
        expected.count.is_none() && self.matched > 0
    }

    pub fn see(&mut self, expected: &ExpectedEvent, event: &Event, now: Time, line: impl Fn(&Event) -> Line) {
        let is_about = self.who.is_none() || event.who() == self.who;
        if event.kind() != expected.event {
            if is_about && self.refusals.len() < MOST_QUOTED && is_refusal(event) {
                self.refusals.push(line(event));
            }
            return;
        }
        let line = line(event);
        let is_in_time = (expected.from.unwrap_or(Time::ZERO)..=expected.until.unwrap_or(now)).contains(&now);
        // Several may have been copied from the timeline as one.
        let is_said = |said: &String| {
            line.phrases.contains(said) || said.split(',').all(|part| line.phrases.iter().any(|it| it == part.trim()))
        };
        let unsaid = expected.says.iter().filter(|phrase| !is_said(phrase)).count();
        let differences = unsaid + usize::from(!is_about) + usize::from(!is_in_time);
        if differences == 0 {
            self.matched += 1;
            self.matches.extend((self.matches.len() < MOST_QUOTED).then_some(line));
        } else {
            self.near_misses.insert(self.near_misses.partition_point(|it| it.0 <= differences), (differences, line));
            self.near_misses.truncate(MOST_QUOTED);
        }
    }

    /// What was expected, and then what there was, line by line.
    pub fn complaint(&self, expected: &ExpectedEvent) -> (String, Vec<Line>) {
        let ExpectedEvent { event, who, seen_by, says, from, until, count } = expected;
        let parts = [
            Some(count.map_or(format!("expected {event}"), |count| format!("expected {count} × {event}"))),
            who.as_ref().map(|who| format!("for {who}")),
            seen_by.as_ref().map(|player| format!("on the client of {player}")),
            (!says.is_empty()).then(|| format!("saying {says:?}")),
            from.map(|from| format!("from {from}")),
            until.map(|until| format!("until {until}")),
        ];
        let wanted = Vec::from_iter(parts.into_iter().flatten()).join(" ");
        if self.matched > 0 {
            return (format!("{wanted}, and found {}:", self.matched), self.matches.clone());
        }
        let mut instead = Vec::from_iter(self.near_misses.iter().map(|(_, line)| line).chain(&self.refusals).cloned());
        instead.sort_by_key(|line| line.time);
        (format!("{wanted}, and found none{}", if instead.is_empty() { "" } else { ". Instead:" }), instead)
    }
}

fn is_refusal(event: &Event) -> bool {
    use fracas_world::{Moment, Outcome};
    matches!(event, Event::InputProcessed { moment: Moment::Pressed, outcome: Outcome::Dropped(_), .. })
        || [
            EventKind::InputDropped,
            EventKind::AbilityFailed,
            EventKind::PlayRefused,
            EventKind::HitMissed,
            EventKind::ItemRefused,
        ]
        .contains(&event.kind())
}

impl ExpectedState {
    /// Each way in which its character is not as expected, with the key that says so.
    pub(crate) fn differences(&self, world: &World, names: &Names) -> Vec<(&'static str, String)> {
        let Ok(it) = names.character(&self.who).and_then(|id| world.character(id)) else {
            return vec![("who", if world.is_authority() { "has despawned" } else { "is not known there" }.into())];
        };
        let (pose, mut found) = (it.pose(), Vec::new());
        for tag in self.has.iter().filter(|tag| !it.has_tag(tag)) {
            found.push(("has", format!("lacks {tag}; it has {:?}", it.tags())));
        }
        found.extend(self.lacks.iter().filter(|tag| it.has_tag(tag)).map(|tag| ("lacks", format!("has {tag}"))));
        for (pool, wanted) in self.pools.iter() {
            match it.pool(pool) {
                Some(held) if (held - wanted).abs() <= 0.01 => {}
                Some(held) => found.push(("pools", format!("has {held:.2} of {pool}, not {wanted}"))),
                None => found.push(("pools", format!("has no pool {pool}"))),
            }
        }
        let is_near =
            |wanted: &[f64; 3]| (0..3).map(|axis| (wanted[axis] - pose.position[axis]).powi(2)).sum::<f64>() <= 1.0;
        if let Some(wanted) = self.position.filter(|wanted| !is_near(wanted)) {
            found.push(("position", format!("stands at {:.1?}, not {wanted:?}", pose.position)));
        }
        let yaw = libm::atan2(pose.facing[1], pose.facing[0]).to_degrees();
        let faces = |wanted: &f64| ((wanted - yaw + 180.0).rem_euclid(360.0) - 180.0).abs() <= 1.0;
        found.extend(
            self.yaw.filter(|wanted| !faces(wanted)).map(|wanted| ("yaw", format!("faces {yaw:.1}, not {wanted}"))),
        );
        let clip = it.playing().map(|playing| playing.clip);
        if let Some(wanted) = self.clip.as_ref().filter(|&wanted| clip != Some(wanted)) {
            found.push(("clip", format!("plays {}, not {wanted}", clip.map_or("nothing", |clip| clip))));
        }
        if let Some(wanted) = self.is_paired.filter(|&wanted| wanted != it.play().is_some()) {
            found.push(("is_paired", format!("is in {} paired action", if wanted { "no" } else { "a" })));
        }
        let driver = it.driver().map(|item| item.name);
        if let Some(wanted) = self.driver.as_ref().filter(|&wanted| driver != Some(wanted)) {
            found.push(("driver", format!("is driven by {}, not {wanted}", driver.map_or("nothing", |name| name))));
        }
        if let Some(wanted) = &self.places {
            let held =
                it.drawn().into_iter().flat_map(|item| it.places_of(item.id).into_iter().map(move |at| (item, at)));
            let places = BTreeMap::from_iter(held.chain(it.hanging()).map(|(item, place)| (place, item.name)));
            found.extend((places != wanted.iter().collect()).then(|| ("places", format!("has {places:?}"))));
        }
        found
    }
}

pub(crate) fn check(def: &ScenarioDef, names: &Names, world: Option<&World>, problems: &mut Problems) {
    let on_events = def.expect_events.iter().enumerate().map(|(n, it)| (("expect_events", n), &it.seen_by));
    let on_states = def.expect_states.iter().enumerate().map(|(n, it)| (("expect_states", n), &it.seen_by));
    for ((list, n), player) in on_events.chain(on_states).filter_map(|(at, player)| Some((at, player.as_ref()?))) {
        if problems.note(keys![list, n, "seen_by"], names.character(player)).is_some() {
            problems.require(def.has_client(player), keys![list, n, "seen_by"], NO_CLIENT);
        }
    }
    for (n, expected) in def.expect_events.iter().enumerate() {
        let at = |key: &str| keys!["expect_events", n, key];
        expected.who.iter().for_each(|who| _ = problems.note(at("who"), names.character(who)));
        problems.require_within(expected.from, def.length(), at("from"));
        problems.require(
            expected.until.is_none_or(|until| until >= expected.from.unwrap_or(Time::ZERO)),
            at("until"),
            "it is before `from`, so nothing can count; make it later",
        );
    }
    for (n, expected) in def.expect_states.iter().enumerate() {
        problems.note(keys!["expect_states", n, "who"], names.character(&expected.who));
        problems.require_within(expected.at, def.length(), keys!["expect_states", n, "at"]);
        expected
            .clip
            .iter()
            .for_each(|it| _ = problems.note(keys!["expect_states", n, "clip"], def.content.clips.named(it)));
        // A misspelt tag would always be lacked.
        for ((key, tags), world) in
            [("has", &expected.has), ("lacks", &expected.lacks)].into_iter().zip(world.iter().cycle())
        {
            for (place, tag) in tags.iter().enumerate() {
                problems.note(keys!["expect_states", n, key, place], world.tags().require(tag));
            }
        }
    }
}
