//! Turns bytes into calls on a world, and checks what must hold whatever they are. The fuzzer shares it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use arbitrary::{Arbitrary, Result, Unstructured};
use fracas_format::Source;
use fracas_scenarios::Scenario;
use fracas_world::{Blow, Error, Event, EventKind, Extensions, Id, Moment, PlayId, Pose, Spawn, World, seconds};

const KINDS: &[&str] = &["Hero", "Hero", "Soldier", "Soldier", "Brute", "Wrestler", "Wrestler", "Crate"];
const KEYS: &[&str] = &["MouseLeft", "MouseRight", "Q", "Space", "E", "Tab"];
const INPUTS: &[&str] =
    &["Input.HeavyAttack", "Input.Special", "Input.Guard", "Input.Execute", "Input.Fire", "Input.Dash"];
const SEARCHES: &[&str] = &["Execute", "Counter", "Grab", "Chain"];
const ROLES: &[&str] = &["Attacker", "Victim", "A", "B", "C"];

static SCENARIO: LazyLock<Scenario> =
    LazyLock::new(|| Scenario::read(Source::from_bytes("extras.ron", include_bytes!("extras.ron")).unwrap()).unwrap());

/// A number that picks one of a list.
#[derive(Arbitrary, Clone, Copy, Debug)]
struct Pick(u8);

impl Pick {
    fn of<T: Copy>(self, items: &[T]) -> T {
        items[usize::from(self.0) % items.len()]
    }
}

#[derive(Arbitrary, Clone, Copy, Debug)]
enum Call {
    Spawn(Pick, [i8; 2], bool),
    Despawn(Pick),
    Key(Pick, bool),
    Tap(Pick),
    Inject(Pick),
    Suspend(Pick),
    Steer([i8; 2]),
    Place([i8; 2]),
    Daze,
    Strike(Pick),
    TryPlay(Pick),
    CancelPlay(Pick),
    ReleaseRole(Pick, u8),
    CancelAbilities,
    Gloves(bool),
    Loan(bool),
    Team(Option<bool>),
    Spare(Pick),
}

impl Call {
    /// `who` may have gone, and a play may have ended.
    fn make(self, world: &mut World, who: Id) -> std::result::Result<(), Error> {
        let place = |[x, y]: [i8; 2]| [f64::from(x) * 2.0, f64::from(y) * 2.0, 0.0];
        let play = world.character(who).ok().and_then(|it| it.play()).unwrap_or(PlayId(1));
        match self {
            Self::Spawn(kind, at, team) => world
                .spawn(kind.of(KINDS), Spawn::at(place(at), [1.0, f64::from(at[0]), 0.0]).team(team.into()))
                .map(drop),
            Self::Despawn(Pick(..100)) => world.despawn(who),
            Self::Key(key, true) => world.key_down(who, key.of(KEYS)),
            Self::Key(key, false) => world.key_up(who, key.of(KEYS)),
            Self::Tap(key) => world.key_down(who, key.of(KEYS)).and_then(|()| world.key_up(who, key.of(KEYS))),
            Self::Inject(input) | Self::Despawn(input) => world.inject(who, input.of(INPUTS), Moment::Pressed),
            Self::Suspend(Pick(n)) => world.suspend_input(who, n < 64),
            Self::Steer(way) => world.steer(who, place(way).map(|it| it / 500.0)),
            Self::Place(at) => world.set_pose(who, Pose::new(place(at), [0.0, 1.0, 0.0])),
            Self::Daze => world.apply_effect(who, "Dazed"),
            Self::Strike(config) => world.strike(Blow::new(config.of(&["Cut", "Chop", "Smash"]), None, who)).map(drop),
            Self::TryPlay(search) => {
                world.try_play(who, &world.content().searches.named(search.of(SEARCHES))?.clone()).map(drop)
            }
            Self::CancelPlay(Pick(..128)) => world.cancel_play(play),
            Self::CancelPlay(_) => world.inject(who, "Input.Guard", Moment::Pressed),
            Self::ReleaseRole(role, delay) => {
                world.release_role(play, role.of(ROLES), seconds(f64::from(delay / 64) * 0.1))
            }
            Self::CancelAbilities => world.cancel_abilities(who, "Ability"),
            Self::Gloves(true) => world.add_input(who, "Gloves"),
            Self::Gloves(false) => world.remove_input(who, "Gloves"),
            Self::Loan(true) => world.grant(who, "Loan"),
            Self::Loan(false) => world.revoke(who, "Loan"),
            Self::Team(team) => world.set_team(who, team.map(u32::from)),
            Self::Spare(other) => world.set_never_enemies(who, &[Id(u32::from(other.0 % 8))]),
        }
    }
}

fn new_world() -> World {
    SCENARIO.clone().start(&Extensions::default()).unwrap().world
}

/// One of those who are there, or now and then one who is not.
fn someone(world: &World, bytes: &mut Unstructured) -> Result<Id> {
    Ok(Pick::arbitrary(bytes)?.of(&[&world.ids()[..], &[Id(1)]].concat()))
}

/// Two worlds that get the same calls. The second is also led astray and restored.
struct Twins {
    straight: World,
    restored: World,
    /// How many of each thing each character has begun and not ended.
    open: BTreeMap<(Id, EventKind), i32>,
    seen: BTreeMap<EventKind, u32>,
}

impl Twins {
    fn call(&mut self, call: Call, who: Id) {
        assert_eq!(call.make(&mut self.straight, who), call.make(&mut self.restored, who));
        check_plays(&self.straight);
    }

    fn step(&mut self) {
        assert_eq!(self.straight.step(), self.restored.step());
        check_plays(&self.straight);
        for event in self.straight.events() {
            *self.seen.entry(event.kind()).or_default() += 1;
            let (began, change) = match event {
                Event::CameraEntered { .. } | Event::AbilityStarted { .. } | Event::MoveStarted { .. } => {
                    (event.kind(), 1)
                }
                Event::CameraExited { .. } => (EventKind::CameraEntered, -1),
                Event::AbilityEnded { .. } => (EventKind::AbilityStarted, -1),
                Event::MoveEnded { .. } => (EventKind::MoveStarted, -1),
                _ => continue,
            };
            let open = self.open.entry((event.who().unwrap(), began)).or_default();
            *open += change;
            assert!(*open >= 0, "{event:?} ends what never began");
        }
    }

    fn stray(&mut self, bytes: &mut Unstructured) -> Result<()> {
        let snapshot = self.restored.snapshot().unwrap();
        if bytes.ratio(1, 16)? {
            self.restored = new_world();
        }
        for _ in 0..bytes.int_in_range(0..=3)? {
            let (call, who) = (Call::arbitrary(bytes)?, someone(&self.restored, bytes)?);
            _ = call.make(&mut self.restored, who);
            (0..4).for_each(|_| _ = self.restored.step());
        }
        self.restored.restore(&snapshot).unwrap();
        assert_eq!(self.straight.hash(), self.restored.hash());
        Ok(())
    }

    /// With every key up and time to finish, nobody holds anything but what its kind and its death give it.
    fn check_all_is_given_back(&mut self) {
        for id in self.straight.ids() {
            (0..KEYS.len() as u8).for_each(|key| self.call(Call::Key(Pick(key), false), id));
            self.call(Call::Loan(false), id);
        }
        (0..8 * 60).for_each(|_| self.step());
        assert_eq!(self.straight.hash(), self.restored.hash());
        assert_eq!(self.straight.plays().count(), 0);
        for it in self.straight.ids().into_iter().map(|id| self.straight.character(id).unwrap()) {
            let of_death = ["State.Dead", "State.ActionsBlocked", "State.Intangible"];
            let is_own = |tag: &str| tag.starts_with("Kind.") || (it.has_tag("State.Dead") && of_death.contains(&tag));
            assert!(it.tags().iter().all(|tag| is_own(tag)), "{it:?} keeps {:?}", it.tags());
            assert!(it.playing().is_none() && !it.ignores_crowd() && !it.is_held_by_hit_stop(), "{it:?}");
        }
        self.open.retain(|_, open| *open != 0);
        assert_eq!(self.open, BTreeMap::new());
    }
}

/// Nobody is live in two plays, and a character's own view of its play agrees with the play's.
fn check_plays(world: &World) {
    let mut live = BTreeMap::new();
    for play in world.plays() {
        for who in world.play(play).unwrap().roles().filter(|role| role.is_live).map(|role| role.who.unwrap()) {
            assert_eq!((live.insert(who, play), world.character(who).unwrap().play()), (None, Some(play)));
        }
    }
    for it in world.ids().into_iter().map(|id| world.character(id).unwrap()) {
        assert_eq!(it.has_tag("State.PairedAction"), live.contains_key(&it.id()), "{it:?}");
        assert!(it.play().is_none_or(|play| world.play(play).unwrap().roles().any(|role| role.who == Some(it.id()))));
        assert!(it.pose().position.iter().chain(&it.pose().facing).all(|it| it.is_finite()));
    }
}

/// Returns how many events of each kind there were.
pub fn drive(bytes: &[u8]) -> Result<BTreeMap<EventKind, u32>> {
    let (bytes, (open, seen)) = (&mut Unstructured::new(bytes), Default::default());
    let mut twins = Twins { straight: new_world(), restored: new_world(), open, seen };
    for n in 0..6 {
        twins.call(Call::Spawn(bytes.arbitrary()?, bytes.arbitrary()?, n % 2 == 0), Id(1));
    }
    while !bytes.is_empty() {
        let (call, who) = (Call::arbitrary(bytes)?, someone(&twins.straight, bytes)?);
        if !matches!(call, Call::Spawn(..)) || twins.straight.ids().len() < 12 {
            twins.call(call, who);
        }
        (0..Pick::arbitrary(bytes)?.of(&[0, 0, 0, 1, 1, 2, 5, 12])).for_each(|_| twins.step());
        if bytes.ratio(1, 8)? {
            twins.stray(bytes)?;
        }
    }
    twins.check_all_is_given_back();
    Ok(twins.seen)
}
