//! Checks a scene and sets it up in a kernel.

use foldhash::{HashMap, HashSet};

use super::replay::Replay;
use super::{CharacterDef, RequestDef, SCENE_VERSION, Scene};
use crate::answer::Answer;
use crate::batch::check_terms;
use crate::bodies::{Body, OneByOne};
use crate::defs::PickerDef;
use crate::error::{At, Cause, Error, Flaw, amount, finite};
use crate::executor::Crew;
use crate::geometry::heading;
use crate::handle::{PickerId, SetId};
use crate::hooks::Hooks;
use crate::kernel::Kernel;
use crate::path::near_name;
use crate::request::{Draw, Request};
use crate::simd::Portable;

/// Every character has a bit for every tag, so this keeps them within 500 MB.
const MOST_TAG_BITS: usize = 4_000_000_000;
/// Each distinct list of sets, with each distinct picker, is planned apart.
const MOST_COMBINED_ROWS: usize = 2_000_000;

/// A scene, checked and ready to answer.
pub struct Staged {
    /// It holds the scene's definitions and characters, in the scene's own frame.
    pub kernel: Kernel,
    /// In the scene's order.
    pub requests: Vec<Request>,
    /// The scene's seed and tick.
    pub draw: Draw,
    replay: Replay,
}

impl Staged {
    /// [`Kernel::find`] for the scene's requests.
    pub fn find(&mut self) -> Result<Vec<Answer>, Error> {
        let mut answers = Vec::new();
        self.run(|kernel, requests, hooks| kernel.find(requests, hooks, &mut answers)).map(|()| answers)
    }

    /// [`Kernel::pair`] for the scene's requests.
    pub fn pair(&mut self) -> Result<Vec<Answer>, Error> {
        let (mut answers, draw) = (Vec::new(), self.draw);
        self.run(|kernel, requests, hooks| kernel.pair(requests, draw, hooks, &mut answers)).map(|()| answers)
    }

    /// Runs anything else, with the scene's verdicts as its hooks.
    pub fn run<R>(&mut self, run: impl FnOnce(&mut Kernel, &[Request], Hooks) -> R) -> R {
        self.replay.with_hooks(|hooks| run(&mut self.kernel, &self.requests, hooks))
    }
}

impl Scene {
    /// Checks the whole scene and sets it up in a new kernel. An error's path is its place in the scene.
    pub fn stage(&self) -> Result<Staged, Error> {
        let mut kernel = Kernel::default();
        kernel.add_definitions(self)?;
        let replay = Replay::new(&self.verdicts).at("verdicts")?;
        let requests = replay.with_hooks(|hooks| {
            self.check_verdicts(&kernel, &hooks)?;
            add_characters(&mut kernel, &self.characters).at("characters")?;
            let mut planner = Planner { kernel: &mut kernel, hooks, pickers: HashMap::default(), rows: 0 };
            let requests = self.requests.iter().enumerate().map(|(n, request)| planner.request(request).at(n));
            requests.collect::<Result<_, _>>().at("requests")
        })?;
        Ok(Staged { kernel, requests, draw: Draw { seed: self.seed, tick: self.tick }, replay })
    }

    pub(crate) fn check_version(&self) -> Result<(), Error> {
        let is_known = (1..=SCENE_VERSION).contains(&self.version);
        if is_known { Ok(()) } else { Err(Cause::SceneVersion(self.version).into()).at("version") }
    }

    /// The verdicts name known actions, and cover every hook that a row names.
    fn check_verdicts(&self, kernel: &Kernel, hooks: &Hooks) -> Result<(), Error> {
        for (name, vetoes) in &self.verdicts.rules {
            let mut actions =
                vetoes.casts.iter().enumerate().map(|(n, veto)| kernel.action(&veto.action).at("action").at(n));
            actions.try_for_each(|known| known.map(drop)).at("casts").at(name.as_str()).at("rules").at("verdicts")?;
        }
        for (name, rows) in &self.sets {
            let placed = |error: Error| error.at(name.as_str()).at("sets");
            for (n, row) in rows.iter().enumerate() {
                let rules = row
                    .rules
                    .iter()
                    .enumerate()
                    .try_for_each(|(n, name)| hooks.rule(name).map(drop).map_err(unrecorded("rules")).at(n));
                rules.at("rules").and(check_hook(row.picker.as_ref(), hooks)).at(n).map_err(placed)?;
            }
        }
        Ok(())
    }
}

/// In a file, a missing hook is a missing verdict.
fn unrecorded(section: &'static str) -> impl Fn(Error) -> Error {
    move |error| match error.cause().clone() {
        Cause::UnknownName { name, near, .. } => Cause::NoVerdicts { section, name, near }.into(),
        _ => error,
    }
}

fn check_hook(picker: Option<&PickerDef>, hooks: &Hooks) -> Result<(), Error> {
    let name = picker.and_then(PickerDef::hook);
    name.map_or(Ok(()), |name| hooks.picker(name).map(drop).map_err(unrecorded("pickers")))
        .at("name")
        .at("custom")
        .at("picker")
}

fn add_characters(kernel: &mut Kernel, characters: &[CharacterDef]) -> Result<(), Error> {
    let mut ids = HashSet::with_capacity_and_hasher(characters.len(), Default::default());
    let (mut tags, mut bodies) = (Vec::new(), Vec::with_capacity(characters.len()));
    for (n, character) in characters.iter().enumerate() {
        if !ids.insert(character.id) {
            return Err(Cause::RepeatedId(character.id).into()).at("id").at(n);
        }
        let first_tag = tags.len();
        for (place, name) in character.tags.iter().enumerate() {
            tags.push(kernel.tag(name).at(place).at("tags").at(n)?);
        }
        bodies.push((checked_facing(kernel, character).at(n)?, first_tag..tags.len()));
    }
    if (kernel.bodies.tags.words() * 32).saturating_mul(characters.len()) > MOST_TAG_BITS {
        return Err(Cause::TooMany { what: "characters times distinct tags", limit: MOST_TAG_BITS }.into());
    }

    // A scene must not start threads before its owner has had the chance to choose them.
    kernel.bodies.load(
        Portable,
        Crew::ALONE,
        characters.len(),
        OneByOne(|n: usize| {
            let (it, (facing, own_tags)) = (&characters[n], bodies[n].clone());
            let CharacterDef { radius, team, targetable, busy, seconds_to_impact, target, .. } = *it;
            let body = Body::new(it.id, it.position, facing);
            Body { radius, team, tags: &tags[own_tags], targetable, busy, seconds_to_impact, target, ..body }
        }),
    )?;
    for (slot, flaw) in characters.iter().enumerate().filter_map(|(slot, it)| Some((slot, it.left_out?))) {
        kernel.bodies.leave_out(slot, flaw);
    }
    let mut sparing = characters.iter().filter(|it| !it.never_enemies.is_empty());
    sparing.try_for_each(|it| kernel.set_never_enemies(it.id, &it.never_enemies))
}

/// Checks a character's numbers, since in a file a flawed one is a mistake to report, not a body to leave out.
fn checked_facing(kernel: &Kernel, it: &CharacterDef) -> Result<[f32; 3], Error> {
    amount(it.radius).at("radius")?;
    it.seconds_to_impact.map(amount).transpose().at("seconds_to_impact")?;
    let facing = facing(it.yaw, it.facing)?;
    pose(kernel, it.position, facing).map(|_| facing)
}

fn facing(yaw: f32, facing: Option<[f32; 2]>) -> Result<[f32; 3], Error> {
    let [x, y] = facing.unwrap_or(heading(finite(yaw).at("yaw")?));
    Ok([x, y, 0.0])
}

fn pose(kernel: &Kernel, position: [f64; 3], facing: [f32; 3]) -> Result<crate::Pose, Error> {
    kernel.frame().convert_host(position, facing).checked().map_err(|flaw| match flaw {
        Flaw::Position => Error::out_of_range(position, "within 300 km of the origin on each axis").at("position"),
        _ => Error::from(Cause::BadPose(flaw)).at("facing"),
    })
}

/// Turns requests' names into handles.
struct Planner<'a> {
    kernel: &'a mut Kernel,
    hooks: Hooks<'a>,
    /// By their `Debug` text, as definitions that hold floats have no hash.
    pickers: HashMap<String, PickerId>,
    /// In all the sets made so far.
    rows: usize,
}

impl Planner<'_> {
    fn request(&mut self, def: &RequestDef) -> Result<Request, Error> {
        let known_sets = self.kernel.library.sets.len();
        let mut set = self.set(def)?;
        if let Some(picker) = &def.picker {
            check_hook(Some(picker), &self.hooks)?;
            let picker = self.picker(picker).at("picker")?;
            set = self.kernel.with_picker(set, picker)?;
        }
        self.rows += self.kernel.library.sets[known_sets..].iter().map(|set| set.rows.len()).sum::<usize>();
        self.check_rows(0)?;

        if self.kernel.bodies.slot(def.asker).is_none() {
            return Err(self.unknown_id(def.asker).at("asker"));
        }
        let anchor = def.anchor.as_ref().map(|it| pose(self.kernel, it.position, facing(it.yaw, it.facing)?));
        let RequestDef { asker, gather_radius, gather_half_angle, teams, fit_epsilon, excuse_busy, .. } = *def;
        let anchor = anchor.transpose().at("anchor")?;
        let request = Request { asker, set, gather_radius, gather_half_angle, teams, fit_epsilon, anchor, excuse_busy };
        check_terms(&self.kernel.library, &self.hooks, &request).map(|()| request)
    }

    fn set(&mut self, def: &RequestDef) -> Result<SetId, Error> {
        match (&def.sets, &def.action, &def.owner_role) {
            (Some(names), None, None) => {
                let sets = names.iter().enumerate().map(|(n, name)| self.kernel.set(name).at(n));
                let sets: Vec<_> = sets.collect::<Result<_, _>>().at("sets")?;
                self.check_rows(sets.iter().map(|set| self.kernel.library.sets[set.0 as usize].rows.len()).sum())?;
                self.kernel.join_sets(&sets)
            }
            (Some(_), ..) => Err(Cause::Conflict("`sets`, or `action` and `owner_role`").into()),
            (None, Some(action), Some(role)) => self.kernel.solo_set(self.kernel.action(action).at("action")?, role),
            (None, Some(_), None) => Err(Cause::Missing("`owner_role`").into()),
            (None, None, Some(_)) => Err(Cause::Missing("`action`").into()),
            (None, None, None) => Err(Cause::Missing("`sets`").into()),
        }
    }

    fn picker(&mut self, def: &PickerDef) -> Result<PickerId, Error> {
        let key = format!("{def:?}");
        if let Some(&known) = self.pickers.get(&key) {
            return Ok(known);
        }
        let id = self.kernel.add_picker(def)?;
        Ok(*self.pickers.entry(key).or_insert(id))
    }

    fn check_rows(&self, more: usize) -> Result<(), Error> {
        if self.rows.max(more) <= MOST_COMBINED_ROWS {
            return Ok(());
        }
        Err(Cause::TooMany { what: "rows in the requests' distinct combinations of sets", limit: MOST_COMBINED_ROWS }
            .into())
    }

    fn unknown_id(&self, id: u32) -> Error {
        let known: Vec<String> = self.kernel.bodies.ids.iter().map(u32::to_string).collect();
        let near = near_name(&id.to_string(), known.iter().map(String::as_str)).and_then(|near| near.parse().ok());
        Cause::UnknownId { id, near }.into()
    }
}
