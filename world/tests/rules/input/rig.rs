//! One hero, driven by a short script, with the events of each tick as lines of text.

use fracas_world::{CharacterRef, Content, Dropped, Event, Extensions, Id, Moment, Outcome, Settings, World};

use crate::support::{at, content, world_with};

/// Four plain moves of half a second, a graph that leads to three of them, and keys for that.
const STOCK: &str = r#"(
    tags: ["State.Calm", "State.Angry", "Input.Other"],
    characters: {"Foe": ()},
    clips: {"Half": (length: 0.5)},
    moves: {"Slash": (clip: "Half"), "Smash": (clip: "Half"), "Spin": (clip: "Half"), "Roll": (clip: "Half")},
    graphs: {"Plain": (transitions: [
        (input: "Input.LightAttack", to: "Slash"), (input: "Input.HeavyAttack", to: "Smash"),
        (input: "Input.Special", to: "Spin"),
    ])},
    inputs: {"Pad": (
        keys: [(key: "L", action: "Light"), (key: "H", action: "Heavy"), (key: "G", action: "Guard")],
        mappings: [
            (action: "Light", input: "Input.LightAttack"), (action: "Heavy", input: "Input.HeavyAttack"),
            (action: "Guard", input: "Input.Guard"),
        ],
    )},
)"#;

pub const NOTHING: [&str; 0] = [];

pub struct Rig {
    pub world: World,
    pub id: Id,
}

/// A hero with some fields, in the stock content with some more tables, at 100 Hz.
#[track_caller]
pub fn rig(hero: &str, tables: &str) -> Rig {
    rig_with(hero, tables, Extensions::default(), 100)
}

#[track_caller]
pub fn rig_with(hero: &str, tables: &str, extensions: Extensions, tick_rate: u32) -> Rig {
    let mut all = content(STOCK);
    all.append(content(&format!(r#"(characters: {{"Hero": ({hero})}}, {tables})"#)));
    Rig::new(all, extensions, tick_rate)
}

impl Rig {
    /// The hero stands on the origin, faces +X and is on team 1.
    #[track_caller]
    pub fn new(content: Content, extensions: Extensions, tick_rate: u32) -> Self {
        let mut world = world_with(content, extensions, Settings { tick_rate, ..Settings::default() });
        let id = world.spawn("Hero", at(0.0, 0.0, 0.0).team(1).player()).unwrap();
        Self { world, id }
    }

    pub fn hero(&self) -> CharacterRef<'_> {
        self.world.character(self.id).unwrap()
    }

    pub fn current_move(&self) -> Option<&str> {
        self.hero().current_move().map(|name| &**name)
    }

    pub fn foe(&mut self, x: f64, y: f64) -> Id {
        self.world.spawn("Foe", at(x, y, 180.0).team(2)).unwrap()
    }

    pub fn tag(&mut self, tag: &str) {
        self.world.add_tag(self.id, tag).unwrap();
    }

    pub fn untag(&mut self, tag: &str) {
        self.world.remove_tag(self.id, tag).unwrap();
    }

    pub fn add_input(&mut self, input: &str) {
        self.world.add_input(self.id, input).unwrap();
    }

    pub fn remove_input(&mut self, input: &str) {
        self.world.remove_input(self.id, input).unwrap();
    }

    pub fn activate(&mut self, ability: &str) -> Result<(), String> {
        self.world.activate(self.id, ability).unwrap().map_err(|reason| reason.to_string())
    }

    /// Runs a script, and gives each event with its tick, counting from 0.
    ///
    /// `+K` and `-K` are a key going down and up, `!Dodge` and `^Dodge` inject a press and a release of `Input.Dodge`,
    /// `suspend` and `resume` do that, and a number is so many ticks.
    #[track_caller]
    pub fn events(&mut self, script: &str) -> Vec<(u64, Event)> {
        let (Self { world, id }, mut events) = (self, Vec::new());
        let first = world.ticks();
        for word in script.split_whitespace() {
            match word.split_at(1) {
                ("+", key) => world.key_down(*id, key).unwrap(),
                ("-", key) => world.key_up(*id, key).unwrap(),
                ("!", input) => world.inject(*id, &format!("Input.{input}"), Moment::Pressed).unwrap(),
                ("^", input) => world.inject(*id, &format!("Input.{input}"), Moment::Released).unwrap(),
                _ if word == "suspend" || word == "resume" => world.suspend_input(*id, word == "suspend").unwrap(),
                _ => (0..word.parse::<u32>().unwrap()).for_each(|_| {
                    let tick = world.ticks() - first;
                    events.extend(world.step().unwrap().iter().map(|event| (tick, event.clone())));
                }),
            }
        }
        events
    }

    /// Where each input went, such as `0 LightAttack: move Slash` or `3 lost Guard: Suspended`.
    #[track_caller]
    pub fn inputs(&mut self, script: &str) -> Vec<String> {
        self.lines(script, input_line)
    }

    /// What moves, clips, abilities and effects did, such as `49 Slash ended`.
    #[track_caller]
    pub fn story(&mut self, script: &str) -> Vec<String> {
        self.lines(script, story_line)
    }

    #[track_caller]
    fn lines(&mut self, script: &str, line: fn(&Event) -> Option<String>) -> Vec<String> {
        self.events(script).iter().filter_map(|(tick, event)| Some(format!("{tick} {}", line(event)?))).collect()
    }
}

fn input_line(event: &Event) -> Option<String> {
    let reason = |why: &Dropped| format!("{why:?}").replace('"', "");
    Some(match event {
        Event::InputDropped { input, why, .. } => {
            format!("lost {}: {}", input.trim_start_matches("Input."), reason(why))
        }
        Event::InputProcessed { input, moment, outcome, .. } => {
            let moment = match moment {
                Moment::Pressed => "",
                Moment::Released => " up",
                Moment::ReleasedEarly => " early",
            };
            let outcome = match outcome {
                Outcome::Move { name } => format!("move {name}"),
                Outcome::Searching { name } => format!("searching {name}"),
                Outcome::Ability { name } => format!("ability {name}"),
                Outcome::Buffered => "buffered".into(),
                Outcome::Cancelled => "cancelled".into(),
                Outcome::Item { name } => format!("item {name}"),
                Outcome::Dropped(why) => reason(why),
            };
            format!("{}{moment}: {outcome}", input.trim_start_matches("Input."))
        }
        _ => return None,
    })
}

fn story_line(event: &Event) -> Option<String> {
    Some(match event {
        Event::MoveStarted { name, .. }
        | Event::AbilityStarted { ability: name, .. }
        | Event::EffectStarted { effect: name, .. } => format!("{name} started"),
        Event::MoveEnded { name, is_cut: true, .. } | Event::AbilityEnded { ability: name, is_cancelled: true, .. } => {
            format!("{name} cut")
        }
        Event::MoveEnded { name, .. }
        | Event::AbilityEnded { ability: name, .. }
        | Event::EffectEnded { effect: name, .. } => format!("{name} ended"),
        Event::AbilityFailed { ability, reason, .. } => format!("{ability} failed: {reason}"),
        Event::InputForwarded { ability, moment, .. } => format!("{ability} heard {moment:?}"),
        Event::Notify { name, .. } => format!("notify {name}"),
        Event::Raised { tag, .. } => format!("raised {tag}"),
        Event::LockChanged { lock, .. } => format!("lock {}", lock.map_or("off".into(), |id| id.to_string())),
        _ => return None,
    })
}
