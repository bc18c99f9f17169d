//! A well-formed message that holds what cannot be is refused. These are written out here, field by field.

use fracas_world::{Address, Id, Rejection, Released, Storage, Time, World, seconds};
use serde::Serialize;

use super::rig::Online;
use crate::support::at;

/// A message names a definition by its place in its table.
const CONTENT: &str = r#"(
    characters: {
        "Fighter": (
            pools: [(pool: "Vital.Health")], sockets: {"spine": (-20, 0)},
            equipment: (
                places: [(place: "Place.Main", socket: "hand_r"), (place: "Place.Back", socket: "spine")],
                belt: [(input: "Do.Belt")],
            ),
        ),
        "Ogre": (),
    },
    clips: {"Long": (length: 1)},
    moves: {"Shrug": (clip: "Long")},
    actions: {"Huddle": (roles: [(name: "A"), (name: "B", offset: (110, 0)), (name: "C", offset: (0, 110))])},
    timelines: {"Huddle": (roles: {"A": (clip: "Long"), "B": (clip: "Long"), "C": (clip: "Long")})},
    items: {"Axe": (equippable: (), look: "Blade", stow_places: [(place: "Place.Back")]), "Potion": ()},
)"#;

/// Feet and facing.
type Stance = ([f64; 3], [f64; 2]);
/// Its id and kind.
type Item = (u64, u32);

const STANCE: Stance = ([0.0; 3], [1.0, 0.0]);
const AXE: u32 = 0;
const POTION: u32 = 1;
const UNKNOWN: u32 = 99;
const REFUSALS: u8 = fracas_world::kernel::Refusal::ALL.len() as u8;

#[derive(Default, Serialize)]
struct Update {
    clocks: [u8; 4],
    player: Option<u32>,
    own: Option<Own>,
    own_gear: Option<Gear>,
    others: Vec<Other>,
    gone: Vec<u32>,
    notices: Vec<Notice>,
    plays: Vec<(u64, Option<Play>)>,
    loose: Vec<(u64, Option<Loose>)>,
    walls: u8,
    spots: Option<Vec<Spot>>,
}

#[derive(Default, Serialize)]
struct Own {
    kind: u32,
    stance: Stance,
    steer: [f64; 2],
    aim: Option<[f64; 2]>,
    push: [f64; 2],
    retreat: Option<([f64; 2], Time)>,
    hosting_and_doing: [u8; 5],
    pools: Vec<f64>,
    standing_and_presses: [u8; 13],
}

#[derive(Default, Serialize)]
struct Other {
    id: u32,
    kind: Option<u32>,
    place: [u8; 7],
    doing: Option<(Option<Clip>, [u8; 2])>,
    pools_standing_and_gear: [u8; 3],
}

#[derive(Default, Serialize)]
struct Clip {
    clip_and_move: [u8; 3],
    number: u32,
    time: Time,
    advance_and_end: [u8; 2],
    rate: Option<f64>,
    slow: Option<(f64, Time)>,
    has_slowed_and_spent: [u8; 2],
}

#[derive(Default, Serialize)]
struct Gear {
    owned: Vec<(Item, Storage)>,
    belt: Vec<Option<u64>>,
    default_item: Option<Item>,
    drawn_and_drivers: [u8; 3],
    hanging: Vec<(Item, usize)>,
    tags: u8,
    change: Option<([u8; 2], Option<Reach>)>,
    told: [u8; 5],
}

#[derive(Serialize)]
struct Reach(u32, Time, bool);

#[derive(Default, Serialize)]
struct Play {
    action: u32,
    anchor: Stance,
    seats: Vec<(Option<u32>, Stance)>,
    rate: f64,
    roles: Vec<(u8, Time)>,
    clock: Time,
    hold_and_wait: [u8; 2],
    rush: Option<(f64, Time)>,
    events_and_spot: [u8; 2],
}

#[derive(Serialize)]
struct Loose(Vec<Item>, Stance);

#[derive(Default, Serialize)]
struct Spot {
    action: u32,
    instigator: usize,
    anchor: Option<Stance>,
    assigned: Vec<Option<u32>>,
    script: Option<u32>,
}

/// Each starts with its own place among the kinds of notice.
#[derive(Serialize)]
#[serde(untagged)]
enum Notice {
    Released(u8, u64, u8, Released),
    PlayRefused(u8, Option<u8>),
}

fn huddle() -> Play {
    let (seats, roles) = ([2, 3, 4].map(|id| (Some(id), STANCE)).into(), vec![(1, Time::ZERO); 3]);
    Play { anchor: STANCE, seats, rate: 1.0, roles, clock: seconds(0.5), ..Play::default() }
}

impl Update {
    /// With a little of everything.
    fn sound() -> Self {
        Self {
            player: Some(1),
            own: Some(Own { stance: STANCE, pools: vec![100.0], ..Own::default() }),
            own_gear: Some(Gear { owned: vec![((1, AXE), Storage::Pack)], ..Gear::default() }),
            others: vec![Other { id: 2, doing: Some((Some(Clip::default()), [0; 2])), ..Other::default() }],
            plays: vec![(1, Some(huddle()))],
            loose: vec![(5, Some(Loose(vec![(5, POTION)], STANCE)))],
            spots: Some(vec![Spot { instigator: 2, anchor: Some(STANCE), assigned: vec![None; 3], ..Spot::default() }]),
            ..Self::default()
        }
    }

    fn own(&mut self) -> &mut Own {
        self.own.as_mut().unwrap()
    }

    fn gear(&mut self) -> &mut Gear {
        self.own_gear.as_mut().unwrap()
    }

    fn clip(&mut self) -> &mut Clip {
        self.others[0].doing.as_mut().unwrap().0.as_mut().unwrap()
    }

    fn play(&mut self) -> &mut Play {
        self.plays[0].1.as_mut().unwrap()
    }

    fn loose(&mut self) -> &mut Loose {
        self.loose[0].1.as_mut().unwrap()
    }

    fn spot(&mut self) -> &mut Spot {
        &mut self.spots.as_mut().unwrap()[0]
    }
}

/// Four fighters, of whom a client plays the first.
fn joined() -> Online {
    let mut online = Online::new(CONTENT);
    (0..4).for_each(|n| _ = online.server.world.spawn("Fighter", at(200.0 * f64::from(n), 0.0, 0.0)).unwrap());
    online.join(Id(1));
    online
}

type Edit = fn(&mut Update);

fn tell(client: &mut World, edit: Edit) -> Result<(), Rejection> {
    let mut update = Update::sound();
    edit(&mut update);
    client.receive(Address::Server, &postcard::to_vec(&(2_u8, update)).unwrap())
}

fn potions(count: u64) -> Vec<(Item, Storage)> {
    Vec::from_iter((10..10 + count).map(|id| ((id, POTION), Storage::Bank)))
}

#[test]
fn a_client_refuses_an_update_that_cannot_be_and_says_what_is_wrong() {
    let cases: &[(&str, Edit)] = &[
        ("a crowd", |it| it.plays = Vec::from_iter((0..=1 << 16).map(|_| (1, None)))),
        ("a character", |it| it.others[0].kind = Some(1)),
        ("a character", |it| (it.others[0].id, it.others[0].kind) = (9, Some(UNKNOWN))),
        ("a player", |it| it.player = Some(3)),
        ("a clip", |it| it.clip().number = u32::MAX),
        ("a clip's time", |it| it.clip().time = seconds(1.1)),
        ("a clip's time", |it| it.clip().rate = Some(0.0)),
        ("a clip's time", |it| it.clip().slow = Some((f64::NAN, seconds(0.1)))),
        ("a clip's time", |it| it.clip().slow = Some((0.5, seconds(-0.1)))),
        ("a pool", |it| it.own().pools.clear()),
        ("a pool", |it| it.own().pools = vec![101.0]),
        ("a movement", |it| it.own().stance.0[0] = f64::NAN),
        ("a movement", |it| it.own().aim = Some([2.0, 0.0])),
        ("a movement", |it| it.own().steer = [1.1, 0.0]),
        ("a movement", |it| it.own().push = [1e9, 0.0]),
        ("a movement", |it| it.own().retreat = Some(([1e9, 0.0], seconds(0.1)))),
        ("a movement", |it| it.own().retreat = Some(([1.0, 0.0], seconds(-0.1)))),
        ("equipment", |it| it.gear().owned = potions(1026)),
        ("equipment", |it| it.gear().belt = vec![None; 2]),
        ("equipment", |it| it.gear().owned.push(((2, UNKNOWN), Storage::Pack))),
        ("equipment", |it| it.gear().owned.push(((1, POTION), Storage::Pack))),
        ("equipment", |it| it.gear().default_item = Some((1, AXE))),
        ("equipment", |it| it.gear().default_item = Some((2, POTION))),
        ("equipment", |it| it.gear().hanging = vec![((1, AXE), 1)]),
        ("equipment", |it| it.gear().hanging = vec![((2, AXE), 0)]),
        ("equipment", |it| it.gear().change = Some(([0; 2], Some(Reach(0, seconds(1.1), false))))),
        ("equipment", |it| it.gear().change = Some(([0; 2], Some(Reach(UNKNOWN, Time::ZERO, false))))),
        ("an event", |it| it.notices = vec![Notice::PlayRefused(3, Some(REFUSALS))]),
        ("a play", |it| it.play().seats[1].0 = Some(2)),
        ("a play", |it| it.play().seats[1].1.1 = [0.0; 2]),
        ("a play", |it| it.play().rush = Some((0.0, seconds(0.6)))),
        ("a play", |it| it.play().rush = Some((2.0, seconds(0.4)))),
        ("a spot", |it| it.spot().action = UNKNOWN),
        ("a spot", |it| it.spot().assigned.push(None)),
        ("a spot", |it| it.spot().instigator = 3),
        ("a spot", |it| it.spot().anchor = Some(([f64::NAN; 3], STANCE.1))),
        ("a spot", |it| it.spot().script = Some(0)),
        ("an item", |it| it.loose[0].0 = 6),
        ("an item", |it| it.loose().0 = vec![(5, POTION); 1025]),
        ("an item", |it| it.loose().0.push((6, UNKNOWN))),
        ("an item", |it| it.loose().1.0[2] = f64::INFINITY),
    ];
    let client = &mut joined().clients[0].world;
    let before = client.hash();
    for (n, &(what, edit)) in cases.iter().enumerate() {
        assert_eq!((tell(client, edit), client.hash()), (Err(Rejection::Impossible(what)), before), "case {n}");
    }
    assert_eq!(tell(client, |it| it.gear().owned = potions(1024)), Ok(()));
}

#[test]
fn a_client_ignores_the_release_of_a_role_that_a_play_lacks() {
    let client = &mut joined().clients[0].world;
    tell(client, |_| {}).unwrap();
    tell(client, |it| it.notices = [3, 200].map(|role| Notice::Released(1, 1, role, Released::Finished)).into())
        .unwrap();
    assert_eq!(client.plays().count(), 1);
}

#[test]
fn one_whom_an_update_casts_in_a_second_play_leaves_the_first() {
    let client = &mut joined().clients[0].world;
    tell(client, |it| it.plays.push((2, Some(huddle())))).unwrap();
    assert_eq!(Vec::from_iter(client.plays().map(Some)), [client.character(Id(2)).unwrap().play()]);
}

/// A frame of the client's tick `tick`.
pub fn frame<T: Serialize>(tick: u64, orders: &[T]) -> Vec<u8> {
    let (kind, number, saw) = (1_u8, 1_u64, 0_u64);
    postcard::to_vec(&(kind, number, tick, saw, orders)).unwrap()
}

fn steering(speed: f64) -> (u8, [f64; 2]) {
    (3, [speed, 0.0])
}

fn step(by: f64, facing: [f64; 2]) -> (u8, [f64; 3], [f64; 2]) {
    (4, [by, 0.0, 0.0], facing)
}

#[test]
fn a_server_refuses_orders_that_cannot_be() {
    let server = &mut joined().server.world;
    for (bytes, what) in [
        (frame(u64::MAX, &[steering(1.0)]), "a tick"),
        (frame(0, &[steering(1.0); 13]), "a tick"),
        (frame(0, &[steering(1.01)]), "a speed"),
        (frame(0, &[step(f64::NAN, [1.0, 0.0])]), "a step"),
        (frame(0, &[step(1.0, [0.0; 2])]), "a step"),
    ] {
        assert_eq!(server.receive(Address::Client(0), &bytes), Err(Rejection::Impossible(what)));
    }
}

#[test]
fn a_step_may_cross_the_world_but_does_nothing_to_one_whom_no_host_moves() {
    let server = &mut joined().server.world;
    server.receive(Address::Client(0), &frame(0, &[step(6e7, [0.0, 1.0])])).unwrap();
    server.step().unwrap();
    assert_eq!(server.character(Id(1)).unwrap().pose(), at(0.0, 0.0, 0.0).pose);
}
