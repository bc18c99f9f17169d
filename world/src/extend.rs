//! A game's own code. It lives with the definitions and keeps no state of its own, so that snapshots stay whole.

use std::sync::Arc;

use crate::content::{Linker, Name, Table, named};
use crate::damage::{Dealt, Hit};
use crate::input::Moment;
use crate::paired::{Signal, SpotStage};
use crate::{Announcement, CharacterRef, EquipStep, Id, ItemId, PlayId, SpotId, World};

/// Vetoes candidates or casts for the rows that name it. It must be pure.
pub trait Rule: Send + Sync {
    /// Whether `asker` may cast a character that has passed the tag tests.
    fn allows_candidate(&self, _asker: CharacterRef, _candidate: CharacterRef) -> bool {
        true
    }

    /// Whether a cast, in its action's order, may go on to placement.
    fn allows_cast(&self, _asker: CharacterRef, _action: &str, _cast: &[Option<CharacterRef>]) -> bool {
        true
    }
}

/// Scores the characters that a custom picker finds. It must be pure.
pub trait Scorer: Send + Sync {
    /// Higher is better. `None` passes over the candidate.
    fn score(&self, asker: CharacterRef, candidate: CharacterRef) -> Option<f32>;
}

/// A hook's own numbers, for one role of one play. It starts empty.
pub type HookState = Vec<i64>;

/// What a [`Hook`] is given.
pub struct HookCall<'a> {
    /// To read and change.
    pub world: &'a mut World,
    /// On exit it may have ended.
    pub play: PlayId,
    /// Who has the role.
    pub who: Id,
    /// Kept from call to call.
    pub state: &'a mut HookState,
}

/// Lasts as long as a role. Every enter gets exactly one exit, however the role ends.
pub trait Hook: Send + Sync {
    /// The role has joined.
    fn enter(&self, _call: HookCall) {}

    /// The role has been let go.
    fn exit(&self, _call: HookCall) {}

    /// The role's clip has crossed a notify.
    fn notify(&self, _call: HookCall, _name: &str) {}

    /// Whether to call [`tick`](Self::tick).
    fn wants_ticks(&self) -> bool {
        false
    }

    /// A tick has passed.
    fn tick(&self, _call: HookCall) {}
}

/// A timeline event of the game's own.
pub trait TimelineScript: Send + Sync {
    /// `who` has the event's role.
    fn run(&self, world: &mut World, play: PlayId, who: Id);
}

/// Hears the signals that timelines send to a character.
pub trait Listener: Send + Sync {
    /// A timeline has reached a signal for `who`.
    fn hear(&self, world: &mut World, who: Id, play: PlayId, signal: &Signal);
}

/// Follows a spot's play, on the server.
pub trait SpotScript: Send + Sync {
    /// The play has reached a stage. `who` is the one who interacted, and by the end may have gone.
    fn run(&self, world: &mut World, spot: SpotId, who: Id, stage: SpotStage);
}

/// Resolves the hits that a kind of character takes, on the server.
pub trait Damageable: Send + Sync {
    /// It may call [`World::resolve`] for the standard way, with the hit as it is or changed.
    fn take_hit(&self, world: &mut World, hit: &Hit) -> Dealt;
}

/// A hit effect of the game's own. It runs on the server, after its row's gates.
pub trait HitScript: Send + Sync {
    /// It is called once for each side that the row touches, with who is on that side.
    fn run(&self, world: &mut World, who: Id, hit: &Hit, dealt: &Dealt);
}

/// What an ability does beyond its definition.
pub trait Ability: Send + Sync {
    /// Why it cannot start, if so, as a tag such as `Ability.Fail.NoAmmo`. Its other checks have passed.
    fn obstacle(&self, _owner: CharacterRef) -> Option<Name> {
        None
    }

    /// It has started.
    fn started(&self, _world: &mut World, _owner: Id) {}

    /// A press or a release has been forwarded to it.
    fn input(&self, _world: &mut World, _owner: Id, _moment: Moment) {}

    /// It has ended.
    fn ended(&self, _world: &mut World, _owner: Id, _is_cancelled: bool) {}

    /// Whether impact slow may slow its clip.
    fn can_be_slowed(&self) -> bool {
        false
    }
}

/// What an item does as it comes and goes.
pub trait ItemScript: Send + Sync {
    /// It has been drawn, and its keys and abilities given.
    fn equipped(&self, _world: &mut World, _holder: Id, _item: ItemId) {}

    /// It has been put away, dropped or destroyed. Its abilities are taken back next.
    fn unequipped(&self, _world: &mut World, _holder: Id, _item: ItemId) {}
}

/// A game's own say in a character's draws and stows. All but [`committed`](Self::committed) must be pure.
pub trait Planner: Send + Sync {
    /// Whether a change may start, once the usual conditions hold.
    fn allows_change(&self, _who: CharacterRef) -> bool {
        true
    }

    /// The steps that draw an item, or none to refuse. It is asked only about an item that fits.
    fn plan_draw(&self, who: CharacterRef, item: ItemId, place: Option<&str>) -> Option<Vec<EquipStep>> {
        who.usual_draw_plan(item, place).ok()
    }

    /// The steps that put an item away, or none to refuse.
    fn plan_stow(&self, who: CharacterRef, item: ItemId) -> Option<Vec<EquipStep>> {
        Some(who.usual_stow_plan(item))
    }

    /// A step with a note has made its change, on the server.
    fn committed(&self, _world: &mut World, _who: Id, _note: &Name) {}
}

/// Decides whether a player is shown an announcement. It must be pure.
pub trait ViewRule: Send + Sync {
    /// It is asked once the shape, the team and a style have passed.
    fn shows(&self, announcement: &Announcement, viewer: CharacterRef) -> bool;
}

/// Chooses the item that a telegraph comes from. It must be pure.
pub trait OriginProvider: Send + Sync {
    /// With none, or one that is not drawn, it comes from the body.
    fn origin(&self, subject: CharacterRef) -> Option<ItemId>;
}

/// A host's own walls. Positions are in its frame. Any thread may call it.
pub trait Physics: Send + Sync {
    /// Whether a character with its feet there would overlap something solid.
    fn blocks(&self, feet: [f64; 3], radius_cm: f64) -> bool;

    /// Where a character ends up when it tries to move. By default it stays put if the place is blocked.
    fn slide(&self, from: [f64; 3], to: [f64; 3], radius_cm: f64) -> [f64; 3] {
        if self.blocks(to, radius_cm) { from } else { to }
    }
}

macro_rules! extensions {
    ($($(#[$doc:meta])* $table:ident: $code:ident = $kind:literal,)*) => {
        /// A game's own code, under the names that its content uses.
        #[derive(Clone, Default)]
        pub struct Extensions {
            $($(#[$doc])* pub $table: Table<Arc<dyn $code>>,)*
        }

        named!($(Arc<dyn $code> = $kind),*);

        impl Extensions {
            pub(crate) fn declare(&mut self, linker: &mut Linker) {
                $(
                    linker.declare(&mut self.$table);
                    linker.report.at("extensions", |it| it.at(stringify!($table), |it| it.repeats(&self.$table)));
                )*
            }
        }
    };
}

extensions! {
    /// For a row's `rules`.
    rules: Rule = "rule",
    /// For custom pickers.
    scorers: Scorer = "scorer",
    /// For a role's `hooks`.
    hooks: Hook = "hook",
    /// For a timeline's `events`.
    timeline_scripts: TimelineScript = "timeline script",
    /// For a character's `listener`.
    listeners: Listener = "listener",
    /// For spots.
    spot_scripts: SpotScript = "spot script",
    /// For a character's `damageable`.
    damageables: Damageable = "damageable",
    /// For a damage config's `effects`.
    hit_scripts: HitScript = "hit script",
    /// For an ability's `does`.
    abilities: Ability = "ability script",
    /// For an item's `script`.
    item_scripts: ItemScript = "item script",
    /// For an equipment's `planner`.
    planners: Planner = "planner",
    /// For a style set's `view_rules`.
    view_rules: ViewRule = "view rule",
    /// For a telegraph's `origin`.
    origin_providers: OriginProvider = "origin provider",
}
