//! How paired actions play and are searched for, as that is authored.

use std::sync::Arc;

use fracas_kernel::{ActionDef, PickerDef, RowDef, Teams};

use crate::clips::ClipDef;
use crate::content::{Name, Ref, TagName, choice, def};
use crate::damage::DamageDef;
use crate::extend::{Hook, Rule, TimelineScript};
use crate::time::{Time, seconds};
use crate::{CharacterDef, CharacterRef, Table};

def! {
    /// A way to look for a paired action. It names `sets`, or else an `action` and an `owner_role`.
    SearchDef {
        /// Their rows are pooled, in order.
        sets: Vec<Ref<Vec<RowDef>>>,
        /// One action, with no gates.
        action: Option<Ref<ActionDef>>,
        /// The asker's role in that.
        owner_role: Option<Name>,
        /// The picker of every row that has none.
        picker: Option<PickerDef>,
        /// With no `picker`, use that of the asker's targeting.
        uses_targeting: bool,
        /// Have the current-target picker choose anew, whatever the attack's target or the lock.
        repicks: bool,
        /// Default 400.
        gather_radius: f64 = 400.0 => amount,
        /// To each side. Default 180, all round.
        gather_half_angle: f64 = 180.0 => amount,
        /// Default enemies.
        teams: Teams,
        /// Rows that fit at most this much worse than the best enter the draw. Default 25.
        fit_epsilon: f64 = 25.0 => amount,
        /// In place of the action's.
        play_rate: Option<f64> => rate,
        /// Let the asker quit its running play for the new one.
        cancels_active: bool,
    }
}

impl SearchDef {
    /// A search of some sets, with default settings.
    pub fn sets<'a>(sets: impl IntoIterator<Item = &'a str>) -> Self {
        Self { sets: sets.into_iter().map(Ref::from).collect(), ..Self::default() }
    }

    /// A search for one action, with default settings.
    pub fn action(action: &str, owner_role: &str) -> Self {
        Self { action: Some(action.into()), owner_role: Some(owner_role.into()), ..Self::default() }
    }
}

def! {
    /// A rule that a row can name, which lets it cast only some kinds of character.
    KindRuleDef {
        /// If there are any, a candidate must be one of these.
        allowed: Vec<Ref<CharacterDef>>,
        /// It must be none of these.
        blocked: Vec<Ref<CharacterDef>>,
    }
}

impl Rule for KindRuleDef {
    fn allows_candidate(&self, _asker: CharacterRef, candidate: CharacterRef) -> bool {
        let is_among = |kinds: &[Ref<CharacterDef>]| kinds.iter().any(|kind| kind.name == *candidate.kind());
        (self.allowed.is_empty() || is_among(&self.allowed)) && !is_among(&self.blocked)
    }
}

def! {
    /// How a paired action plays. Its times are on the action's own clock, which its rate scales.
    TimelineDef {
        /// By the roles' names. One that is not listed has no clip, and default settings.
        roles: Table<RoleTimeline>,
        /// When roles are let go.
        release: Release = Release::OnOwnEnd,
        /// What a role's despawn, cancellation or cut clip does to the others.
        on_abort: OnAbort = OnAbort::CancelAll,
        /// Default 1.
        play_rate: f64 = 1.0 => rate,
        /// It ends then. By default, when its last role is done.
        length: Option<Time>,
        /// The warp windows that clip-driven roles travel in. Default `PairedAction`.
        warp_target: Name = "PairedAction".into(),
        /// Things that happen along the way.
        events: Vec<TimelineEvent>,
    }
}

choice! {
    /// When the roles of an action are let go.
    Release {
        /// Each when its own clip is over, or with no clip its travel.
        OnOwnEnd,
        /// All when the whole action is over.
        WhenAllFinish,
    }
}

choice! {
    /// What one role's early end does to the others.
    OnAbort {
        /// It ends them too.
        CancelAll,
        /// They go on.
        Independent,
    }
}

def! {
    /// One role's part in a timeline.
    RoleTimeline {
        /// When it gains its tags, enters its hooks and begins to travel. It is reserved from the very start.
        start: Time,
        /// It is let go then, or under `on_own_end` at its clip's end if that is sooner.
        end: Option<Time>,
        /// What it plays.
        clip: Option<Ref<ClipDef>>,
        /// The section of the clip that `play_from` and `play_to` count from.
        section: Option<Name>,
        /// From its start until its clip's.
        delay: Time,
        /// Where the clip starts.
        play_from: Time,
        /// Where the clip stops. By default, at its end.
        play_to: Option<Time>,
        /// How it gets to its slot.
        travel: Travel = Travel::DataDriven,
        /// How long a data-driven glide takes. Default 0.4.
        approach: Time = seconds(0.4),
        /// With a limit it may stop short.
        speed: Speed = Speed::Unlimited,
        /// Held along with `State.PairedAction`. By default `State.ActionsBlocked` and `State.EquipmentBlocked`.
        held_tags: Vec<TagName> = vec!["State.ActionsBlocked".into(), "State.EquipmentBlocked".into()],
        /// As it joins, its abilities that have any of these are cancelled.
        cancel_tags: Vec<TagName>,
        /// As it joins, its move is cut. If not, that runs until the role's own clip starts.
        stands_down: bool,
        /// Time the action so that this role's clip takes over from its live swing at their markers.
        syncs: bool,
        /// The notify that both clips have. Default `Sync`.
        sync_marker: Name = "Sync".into(),
        /// They last as long as the role does.
        hooks: Vec<HookDef>,
    }
}

choice! {
    /// How a role gets to its slot. Walls stop it, and characters do not.
    Travel {
        /// In a straight line over its approach time, during which its clip's root motion is dropped.
        DataDriven,
        /// Only in its clip's approach windows, and the warp windows with the action's warp target.
        ClipDriven,
        /// It does not.
        InPlace,
    }
}

choice! {
    /// How fast a role may travel.
    Speed {
        /// It always arrives on time.
        Unlimited,
        /// In centimetres a second. 600 is usual.
        Fixed(fixed: f64),
        /// Its own top walking speed.
        OwnMax,
    }
}

choice! {
    /// Something that lasts as long as a role.
    HookDef {
        /// Keeps bystanders off.
        ClearSpace(clear_space: ClearSpaceDef),
        /// Events that tell the host to enter and leave a camera of this name.
        Camera(camera: Name),
        /// The game's own code.
        Custom(custom: Ref<Arc<dyn Hook>>),
    }
}

def! {
    /// Stops those around a role from attacking while it lasts. It looks once, as the role joins.
    ClearSpaceDef {
        /// They get `State.ActionsBlocked`. Default 500.
        radius: f64 = 500.0 => amount,
        /// Those who are closer back off to this. Default 300.
        keep_out: f64 = 300.0 => amount,
        /// How long that takes. Default 0.4.
        retreat: Time = seconds(0.4),
        /// Relative to the role's character. Default enemies.
        teams: Teams,
        /// Cut their moves. Default `true`.
        stops_moves: bool = true,
        /// Anyone with one of these is left alone.
        ignored_tags: Vec<TagName>,
    }
}

def! {
    /// Something that happens at a moment of an action.
    TimelineEvent {
        /// On the action's clock.
        at: Time,
        /// Whom it happens to. If that role is empty, it does not.
        role: Name,
        /// What happens.
        does: TimelineAct = TimelineAct::Release,
    }
}

choice! {
    /// What a timeline event does to its role.
    TimelineAct {
        /// Lets it go.
        Release,
        /// Deals it a blow, even if it is intangible.
        Damage(damage: TimelineDamage),
        /// Tells its listener.
        Signal(signal: Signal),
        /// The game's own code.
        Custom(custom: Ref<Arc<dyn TimelineScript>>),
    }
}

def! {
    /// A blow from one role to another.
    TimelineDamage {
        /// What it is worth.
        config: Ref<DamageDef>,
        /// The role that gets the credit.
        from: Name,
    }
}

def! {
    /// A message for a character's listener.
    Signal {
        /// Whatever the game wants.
        name: Name,
        /// Likewise.
        numbers: Vec<f64>,
        /// Likewise.
        strings: Vec<Name>,
    }
}
