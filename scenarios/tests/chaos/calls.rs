//! Calls on a world, as bytes choose them, and what both drivers read back from it.

use std::sync::LazyLock;

use arbitrary::{Arbitrary, Result, Unstructured};
use fracas_format::Source;
use fracas_scenarios::Scenario;
use fracas_world::{
    Blow, CharacterRef, Error, Event, EventKind, Id, ItemId, Moment, PlayId, Pose, Spawn, Storage, World, seconds,
};

const KINDS: &[&str] =
    &["Hero", "Hero", "Soldier", "Soldier", "Brute", "Wrestler", "Wrestler", "Porter", "Porter", "Crate"];
pub const KEYS: &[&str] = &["MouseLeft", "MouseRight", "Q", "Space", "E", "Tab", "1", "2", "3", "F", "G", "R", "T"];
const INPUTS: &[&str] =
    &["Input.HeavyAttack", "Input.Special", "Input.Guard", "Input.Execute", "Input.Fire", "Input.Dash"];
const ITEMS: &[&str] = &["Sword", "Sword", "Shield", "Greatsword", "Ring", "Maul", "Sack", "Torch"];
const SEARCHES: &[&str] = &["Execute", "Counter", "Grab", "Chain"];
const ROLES: &[&str] = &["Attacker", "Victim", "A", "B", "C"];

pub static SCENARIO: LazyLock<Scenario> =
    LazyLock::new(|| Scenario::read(Source::from_bytes("extras.ron", include_bytes!("extras.ron")).unwrap()).unwrap());

/// A number that picks one of a list.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub struct Pick(pub u8);

impl Pick {
    pub fn of<T: Copy>(self, items: &[T]) -> T {
        items[usize::from(self.0) % items.len()]
    }
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Call {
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
    Give(Pick),
    /// For one of the character's items.
    Item(Pick, ItemCall),
    /// The same, so that it comes up twice as often.
    OtherItem(Pick, ItemCall),
    PickUp(Pick),
    Belt(Pick),
    CancelChange,
    Fists(bool),
    Styles(bool),
    Mark(Option<Pick>),
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum ItemCall {
    Draw(bool),
    Request,
    Stow,
    Drop,
    Equip(bool),
    Unequip,
    Drive,
    Remove(bool),
    Move(Pick),
    Slot(Pick),
}

impl ItemCall {
    fn make(self, world: &mut World, who: Id, item: ItemId) -> std::result::Result<(), Error> {
        match self {
            Self::Draw(is_off) => world.draw(who, item, is_off.then_some("Place.Off")).map(drop),
            Self::Request => world.request_equip(who, item, None).map(drop),
            Self::Stow | Self::Remove(false) => world.stow(who, item).map(drop),
            Self::Drop => world.drop_item(who, item).map(drop),
            Self::Equip(is_off) => world.equip(who, item, is_off.then_some("Place.Off")).map(drop),
            Self::Unequip => world.unequip(who, item),
            Self::Drive => world.set_driver(who, Some(item)).map(drop),
            Self::Remove(true) => world.remove_item(who, item),
            Self::Move(to) => {
                let bags = world.character(who)?.items().into_iter().map(|(it, _)| Storage::Bag(it.id));
                world.move_item(who, item, to.of(&Vec::from_iter(bags.chain([Storage::Pack, Storage::Bank])))).map(drop)
            }
            Self::Slot(slot) => world.set_belt_slot(who, slot.of(&[0, 1, 2]), Some(item)).map(drop),
        }
    }
}

impl Call {
    /// `who` may have gone, and a play may have ended.
    pub fn make(self, world: &mut World, who: Id) -> std::result::Result<(), Error> {
        let place = |[x, y]: [i8; 2]| [f64::from(x) * 2.0, f64::from(y) * 2.0, 0.0];
        let play = world.character(who).ok().and_then(|it| it.play()).unwrap_or(PlayId(1));
        match self {
            Self::Spawn(kind, at, team) => {
                let spawn = Spawn::at(place(at), [1.0, f64::from(at[0]), 0.0]).team(team.into());
                world.spawn(kind.of(KINDS), if team { spawn.player() } else { spawn }).map(drop)
            }
            Self::Give(item) => world.add_item(who, item.of(ITEMS)).map(drop),
            Self::Item(item, call) | Self::OtherItem(item, call) => {
                let owned = world.character(who)?.items().into_iter().map(|(it, _)| it.id);
                call.make(world, who, item.of(&Vec::from_iter(owned.chain([ItemId(1)]))))
            }
            Self::PickUp(item) => {
                let loose = world.loose_items().map(|(it, _)| it.id);
                world.pick_up(who, item.of(&Vec::from_iter(loose.chain([ItemId(1)])))).map(drop)
            }
            Self::Belt(slot) => world.press_belt(who, slot.of(&[0, 1, 2])).map(drop),
            Self::CancelChange => world.cancel_change(who),
            Self::Fists(has_them) => world.set_default_item(who, has_them.then_some("Fists")),
            Self::Styles(is_on) => world.set_styles(who, is_on.then_some("Warnings")),
            Self::Mark(None) => world.hide_markers(who),
            Self::Mark(Some(length)) => world.show_marker(who, &[], None, seconds(length.of(&[0.1, 2.0]))).map(drop),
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

/// One of those who are there, or now and then one who is not.
pub fn someone(world: &World, bytes: &mut Unstructured) -> Result<Id> {
    Ok(Pick::arbitrary(bytes)?.of(&[&world.ids()[..], &[Id(1)]].concat()))
}

pub fn everyone(world: &World) -> impl Iterator<Item = CharacterRef<'_>> {
    world.ids().into_iter().map(|id| world.character(id).unwrap())
}

/// For one of a pair of events: the kind that opens the pair, with 1 if this is that and -1 if it closes it.
pub fn opens_or_closes(event: &Event, extra_pair: [EventKind; 2]) -> Option<(EventKind, i32)> {
    use EventKind::*;
    let pairs = [
        [MoveStarted, MoveEnded],
        [AbilityStarted, AbilityEnded],
        [Equipped, Unequipped],
        [ReachStarted, ReachEnded],
        [CameraEntered, CameraExited],
        extra_pair,
    ];
    let [opens, _] = pairs.into_iter().find(|pair| pair.contains(&event.kind()))?;
    Some((opens, if event.kind() == opens { 1 } else { -1 }))
}
