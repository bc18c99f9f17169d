//! Turns bytes into calls on a world, and checks what must hold whatever they are. The fuzzer shares it.

use std::collections::{BTreeMap, BTreeSet};

use arbitrary::{Arbitrary, Result, Unstructured};
use fracas_world::{Event, EventKind, Extensions, Id, ItemId, Snapshot, Storage, World};

use crate::calls::{Call, ItemCall, KEYS, Pick, SCENARIO, everyone, opens_or_closes, someone};

fn new_world() -> World {
    SCENARIO.clone().start(&Extensions::default()).unwrap().world
}

/// Two worlds that get the same calls. The second is also led astray and restored.
struct Twins {
    straight: World,
    restored: World,
    /// The last one that it was restored from, whose memory the next takes.
    spent: Option<Snapshot>,
    /// How many of each thing each character has begun and not ended.
    open: BTreeMap<(Id, EventKind), i32>,
    seen: BTreeMap<EventKind, u32>,
    /// The items that have been made and not destroyed, going by the events.
    items: BTreeSet<ItemId>,
}

impl Twins {
    fn call(&mut self, call: Call, who: Id) {
        assert_eq!(call.make(&mut self.straight, who), call.make(&mut self.restored, who));
        check_plays(&self.straight);
        check_gear(&self.straight);
    }

    fn step(&mut self) {
        assert_eq!(self.straight.step(), self.restored.step());
        check_plays(&self.straight);
        check_gear(&self.straight);
        for event in self.straight.events() {
            *self.seen.entry(event.kind()).or_default() += 1;
            match event {
                Event::ItemAdded { item, .. } => _ = self.items.insert(*item),
                Event::ItemRemoved { item, .. } => assert!(self.items.remove(item), "{event:?}"),
                _ => {}
            }
            let markers = [EventKind::MarkerShown, EventKind::MarkerHidden];
            let Some((began, change)) = opens_or_closes(event, markers) else { continue };
            let open = self.open.entry((event.who().unwrap(), began)).or_default();
            *open += change;
            assert!(*open >= 0, "{event:?} ends what never began");
        }
        assert_eq!(all_items(&self.straight), Vec::from_iter(self.items.iter().copied()), "an item is lost or doubled");
    }

    fn stray(&mut self, bytes: &mut Unstructured) -> Result<()> {
        let snapshot = self.restored.snapshot_reusing(self.spent.take()).unwrap();
        if bytes.ratio(1, 16)? {
            self.restored = new_world();
        }
        for _ in 0..bytes.int_in_range(0..=3)? {
            let (call, who) = (Call::arbitrary(bytes)?, someone(&self.restored, bytes)?);
            _ = call.make(&mut self.restored, who);
            (0..4).for_each(|_| _ = self.restored.step());
        }
        self.restored.restore(self.spent.insert(snapshot)).unwrap();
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
        for id in self.straight.ids() {
            self.call(Call::Fists(false), id);
            for n in 0..self.straight.character(id).unwrap().items().len() {
                self.call(Call::Item(Pick(n as u8), ItemCall::Unequip), id);
            }
        }
        self.step();
        assert_eq!(self.straight.hash(), self.restored.hash());
        assert_eq!(self.straight.plays().count(), 0);
        for it in everyone(&self.straight) {
            let of_death = ["State.Dead", "State.ActionsBlocked", "State.Intangible"];
            let is_own = |tag: &str| tag.starts_with("Kind.") || (it.has_tag("State.Dead") && of_death.contains(&tag));
            assert!(it.tags().iter().all(|tag| is_own(tag)), "{it:?} keeps {:?}", it.tags());
            assert!(it.reach().is_none() && it.actions_for("Input.Bash").is_empty(), "{it:?}");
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
    for it in everyone(world) {
        assert_eq!(it.has_tag("State.PairedAction"), live.contains_key(&it.id()), "{it:?}");
        assert!(it.play().is_none_or(|play| world.play(play).unwrap().roles().any(|role| role.who == Some(it.id()))));
        assert!(it.pose().position.iter().chain(&it.pose().facing).all(|it| it.is_finite()));
    }
}

/// Owned, on the ground, or in a bag there. They are sorted.
fn all_items(world: &World) -> Vec<ItemId> {
    let owned = everyone(world).flat_map(|it| it.items()).map(|(item, _)| item);
    let loose =
        world.loose_items().flat_map(|(item, _)| world.loose_contents(item.id).unwrap().into_iter().chain([item]));
    let mut all = Vec::from_iter(owned.chain(loose).map(|item| item.id));
    all.sort_unstable();
    all
}

/// No place holds two, no item is in two states, and a character has just the tags and keys of what is drawn.
fn check_gear(world: &World) {
    for it in everyone(world) {
        let (drawn, hanging, mut places) = (it.drawn(), it.hanging(), BTreeSet::new());
        let held = drawn.iter().flat_map(|item| it.places_of(item.id));
        assert!(held.chain(hanging.iter().map(|hung| hung.1)).all(|place| places.insert(place)), "{it:?}");
        assert!(
            hanging.iter().all(|(item, _)| !drawn.contains(item))
                && it.driver().is_none_or(|item| drawn.contains(&item))
        );
        let mut on_body = drawn.iter().filter(|item| item.name != "Fists").chain(hanging.iter().map(|hung| &hung.0));
        assert!(on_body.all(|item| it.storage_of(item.id).is_some_and(|storage| storage != Storage::Bank)), "{it:?}");
        let has = |name: &str| drawn.iter().any(|item| item.name == name);
        assert_eq!([has("Sword"), has("Ring")], [it.has_tag("Equipment.Sword"), it.has_tag("State.Swift")], "{it:?}");
        assert_eq!(has("Shield"), !it.actions_for("Input.Bash").is_empty(), "{it:?}");
    }
}

/// Returns how many events of each kind there were.
pub fn drive(bytes: &[u8]) -> Result<BTreeMap<EventKind, u32>> {
    let (bytes, (open, seen, items)) = (&mut Unstructured::new(bytes), Default::default());
    let mut twins = Twins { straight: new_world(), restored: new_world(), spent: None, open, seen, items };
    for n in 0..6 {
        twins.call(Call::Spawn(bytes.arbitrary()?, bytes.arbitrary()?, n % 2 == 0), Id(1));
    }
    while !bytes.is_empty() {
        let (call, who) = (Call::arbitrary(bytes)?, someone(&twins.straight, bytes)?);
        let is_crowded = twins.straight.ids().len() >= 12 || twins.items.len() >= 100;
        if !(is_crowded && matches!(call, Call::Spawn(..) | Call::Give(_))) {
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
