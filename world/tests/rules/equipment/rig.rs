//! What the tests of equipment share: an armoury, a hero with a foe a metre ahead, and a short form of the events.

use std::sync::{Arc, Mutex};

use fracas_world::{
    Change, CharacterRef, Content, EventKind, Extensions, Id, ItemId, ItemRef, ItemRefusal, Moment, Pose, World,
};

pub use crate::support::{at, has, run};
use crate::support::{content, settings, world_with};

pub const HERO: Id = Id(1);
pub const FOE: Id = Id(2);
/// Every reach is this long, in ticks.
pub const REACH: u32 = 50;
/// And commits on this tick.
pub const COMMIT: u32 = 30;
pub const NOTHING: [&str; 0] = [];

const ARMOURY: &str = r#"(
    tags: ["State.Stagger.Heavy", "State.Menu", "Place.Tail"],
    items: {
        "Sword": (
            equippable: (
                hold_places: [(place: "Place.Main"), (place: "Place.Off", tags: ["Gear.OffHandBlade"], moves_to_earlier: true)],
                graph: "Sword", anim_layer: "OneHanded", tags: ["Gear.Blade.Sword"], drop_clip: "Drop",
            ),
            stow_places: [
                (place: "Place.Back.Left", draw_clip: "DrawLeft", stow_clip: "StowLeft",
                    overrides: [(hand: "Place.Off", draw_clip: "DrawAcross", stow_clip: "StowAcross")]),
                (place: "Place.Back.Right", draw_clip: "DrawRight", stow_clip: "StowRight"),
            ],
            weapon: (base_damage: 20), look: "Blade", stowed_look: "Sheathed", slot_tags: ["Slot.Weapon"], data: {"weight": 3},
        ),
        "Dagger": (
            equippable: (hold_places: [(place: "Place.Main"), (place: "Place.Off")], graph: "Sword", tags: ["Gear.Blade.Dagger"]),
            weapon: (base_damage: 5), slot_tags: ["Slot.Weapon"], data: {"weight": 1},
        ),
        "Maul": (
            equippable: (hold_places: [(place: "Place.Main"), (place: "Place.Off")], places_required: 2, graph: "Maul"),
            stow_places: [(place: "Place.Back", draw_clip: "DrawMaul", stow_clip: "StowMaul")],
            weapon: (base_damage: 40), slot_tags: ["Slot.Weapon.Heavy"],
        ),
        "Shield": (
            equippable: (hold_places: [(place: "Place.Off")], is_main_weapon: false, graph: "Shield", tags: ["Gear.Shield"]),
            guard: (block_scale: 0.1), data: {"weight": 6},
        ),
        "Torch": (equippable: (hold_places: [(place: "Place.Off")], is_main_weapon: false, tags: ["Gear.Torch"]), guard: (block_scale: 0.8)),
        "Ring": (equippable: (
            hold_places: [(place: "Place.Ring.Left"), (place: "Place.Ring.Right")], is_main_weapon: false, tags: ["State.Swift"],
        )),
        "Helmet": (
            equippable: (hold_places: [(place: "Place.Head")], is_main_weapon: false),
            armor: [(scale: 0.5)], worn_looks: ["Plume"], data: {"weight": 2},
        ),
        "Fists": (equippable: (graph: "Fists", anim_layer: "Unarmed", tags: ["Gear.Fists"]), weapon: (base_damage: 2)),
        "Potion": (),
        "Bag": (bag: 2),
    },
    graphs: {
        "Sword": (
            transitions: [(input: "Input.LightAttack", to: "Slash"), (input: "Input.HeavyAttack", to: "OffSlash")],
            sub_graphs: [(graph: "Torch", required_tags: ["Gear.Torch"])],
        ),
        "Torch": (transitions: [(input: "Input.Special", to: "Burn")]),
        "Maul": (transitions: [(input: "Input.LightAttack", to: "Smash")]),
        "Shield": (transitions: [(input: "Input.LightAttack", to: "Bash")]),
        "Fists": (transitions: [(input: "Input.LightAttack", to: "Punch")]),
    },
    moves: {
        "Slash": (clip: "Swing"), "Smash": (clip: "Swing"), "Bash": (clip: "Swing"), "Punch": (clip: "Swing"),
        "Burn": (clip: "Swing"), "OffSlash": (clip: "OffSwing"),
    },
    clips: {
        "Swing": (length: 0.5, windows: [(start: 0.1, end: 0.3, kind: trace(()))]),
        "OffSwing": (length: 0.5, windows: [(start: 0.1, end: 0.3, kind: trace((place: "Place.Off")))]),
    },
    damage: {"Cut": (damage: 50)},
)"#;

const REACHES: &str = "DrawLeft StowLeft DrawRight StowRight DrawAcross StowAcross DrawMaul StowMaul Drop";

const PLACES: &str = r#"places: [
    (place: "Place.Main", socket: "hand_r"), (place: "Place.Off", socket: "hand_l"), (place: "Place.Head", socket: "head"),
    (place: "Place.Ring.Left"), (place: "Place.Ring.Right"), (place: "Place.Back", socket: "spine"),
    (place: "Place.Back.Left", socket: "spine"), (place: "Place.Back.Right", socket: "spine"),
],"#;

/// Pieces of RON, each without its brackets.
#[derive(Clone, Copy)]
pub struct Rig<'a> {
    /// The hero's `places`, with its key and a comma.
    pub places: &'a str,
    /// The rest of its equipment.
    pub body: &'a str,
    /// Its other fields.
    pub hero: &'a str,
    /// More tables.
    pub more: &'a str,
}

pub const RIG: Rig = Rig { places: PLACES, body: "", hero: "", more: "" };

impl Rig<'_> {
    #[track_caller]
    pub fn content(self) -> Content {
        let Self { places, body, hero, more } = self;
        let reach = |name| format!(r#"{name:?}: (length: 0.5, notifies: [(name: "Commit", at: 0.3)]),"#);
        let mut all = content(ARMOURY);
        all.append(content(&format!(
            r#"(clips: {{{}}}, characters: {{"Foe": (), "Hero": (
                sockets: {{"spine": (-20, 0)}}, speed_modifiers: [(tag: "State.Swift", scale: 1.05)],
                equipment: ({places} {body}), {hero}
            )}})"#,
            String::from_iter(REACHES.split(' ').map(reach)),
        )));
        all.append(content(&format!("({more})")));
        all
    }

    /// One tick has passed, to clear the events of spawning.
    #[track_caller]
    pub fn coded(self, add: impl FnOnce(&mut Extensions)) -> World {
        let mut extensions = Extensions::default();
        add(&mut extensions);
        let mut world = world_with(self.content(), extensions, settings());
        world.spawn("Hero", at(0.0, 0.0, 0.0).team(1)).unwrap();
        world.spawn("Foe", at(100.0, 0.0, 180.0).team(2)).unwrap();
        run(&mut world, 1);
        world
    }

    #[track_caller]
    pub fn world(self) -> World {
        self.coded(|_| {})
    }
}

#[track_caller]
pub fn body(body: &str) -> World {
    Rig { body, ..RIG }.world()
}

/// All that the hero carries hangs, so its changes play reaches.
pub const SHOWN: &str = r#"shows_carried: true, default_item: "Fists","#;

pub fn hero(world: &World) -> CharacterRef<'_> {
    world.character(HERO).unwrap()
}

#[track_caller]
pub fn give<const N: usize>(world: &mut World, items: [&str; N]) -> [ItemId; N] {
    items.map(|item| world.add_item(HERO, item).unwrap().unwrap())
}

/// Gives each item, and equips it at once.
#[track_caller]
pub fn arm<const N: usize>(world: &mut World, items: [&str; N]) -> [ItemId; N] {
    let items = give(world, items);
    items.iter().for_each(|&item| equip(world, item));
    items
}

#[track_caller]
pub fn equip(world: &mut World, item: ItemId) {
    world.equip(HERO, item, None).unwrap().unwrap();
}

#[track_caller]
pub fn draw(world: &mut World, item: ItemId) -> Change {
    world.draw(HERO, item, None).unwrap()
}

#[track_caller]
pub fn stow(world: &mut World, item: ItemId) -> Change {
    world.stow(HERO, item).unwrap()
}

pub fn refused(why: ItemRefusal) -> Change {
    Change::Refused(why)
}

/// Puts a new item on the ground, this far behind the hero.
pub fn lay(world: &mut World, item: &str, distance: f64) -> ItemId {
    world.place_item(item, Pose::new([-distance, 0.0, 0.0], [1.0, 0.0, 0.0])).unwrap()
}

pub fn in_place(world: &World, place: &str) -> Option<ItemId> {
    hero(world).drawn_in(place).map(|it| it.id)
}

/// Main, and then off.
pub fn hands(world: &World) -> [Option<ItemId>; 2] {
    ["Place.Main", "Place.Off"].map(|place| in_place(world, place))
}

pub fn names<'a>(items: impl IntoIterator<Item = ItemRef<'a>>) -> Vec<String> {
    items.into_iter().map(|it| it.name.to_string()).collect()
}

pub fn drawn(world: &World) -> Vec<String> {
    names(hero(world).drawn())
}

pub fn owned(world: &World) -> Vec<String> {
    names(hero(world).items().into_iter().map(|(item, _)| item))
}

pub fn loose(world: &World) -> Vec<String> {
    names(world.loose_items().map(|(item, _)| item))
}

/// Its kind, or nothing.
pub fn driver(world: &World) -> String {
    names(hero(world).driver()).concat()
}

#[track_caller]
pub fn press(world: &mut World, input: &str) {
    world.inject(HERO, input, Moment::Pressed).unwrap();
}

/// The move that a press starts, or nothing. The move is played out.
pub fn move_on(world: &mut World, input: &str) -> String {
    press(world, input);
    run(world, 1);
    let name = hero(world).current_move().map(|name| name.to_string());
    run(world, if name.is_some() { 50 } else { 0 });
    name.unwrap_or_default()
}

pub fn health(world: &World, id: Id) -> f64 {
    world.character(id).unwrap().health().unwrap()
}

/// Runs a tick, and gives a line for each event whose kind holds one of the words.
pub fn said(world: &mut World, words: &[&str]) -> Vec<String> {
    let mut lines = Vec::new();
    for event in run(world, 1) {
        let kind = EventKind::from(&event).to_string();
        if words.iter().any(|word| kind.contains(word)) {
            lines.push([vec![kind], event.phrases(|id| id.to_string())].concat().join(" "));
        }
    }
    lines
}

/// The same for some ticks, each line after its tick, counted from 1.
pub fn log(world: &mut World, ticks: u32, words: &[&str]) -> Vec<String> {
    (1..=ticks).flat_map(|tick| said(world, words).into_iter().map(move |line| format!("{tick} {line}"))).collect()
}

/// Where a game's code writes down its calls.
#[derive(Clone, Default)]
pub struct Diary(Arc<Mutex<Vec<String>>>);

impl Diary {
    pub fn write(&self, line: impl Into<String>) {
        self.0.lock().unwrap().push(line.into());
    }

    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}
