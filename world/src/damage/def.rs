//! Damage, defense and hit effects as they are authored.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::content::{Link, Name, Ref, Table, TagName, choice, def};
use crate::effects::EffectDef;
use crate::extend::HitScript;
use crate::time::{Time, seconds};
use crate::vitals::PoolAmount;

def! {
    /// What an attack is worth.
    DamageDef {
        /// Out of the target's health, before its defense. Default 10.
        damage: f64 = 10.0 => amount,
        /// What guards and armor see, such as `DamageType.Slash` or `Attack.Unblockable`.
        tags: Vec<TagName>,
        /// Out of other pools. Blocks and armor leave these whole, and a parry cancels them.
        pools: Vec<PoolAmount>,
        /// Run in order, each if its gates pass.
        effects: Vec<EffectRow>,
        /// In place of the weapon's.
        multi_hit_interval: Option<Time>,
        /// In place of the weapon's.
        max_targets: Option<u32>,
        /// The blow's way, as forward, right and up of the attacker, in place of the bearing to the target. With no
        /// attacker, forward is that bearing.
        direction: Option<[f64; 3]>,
        /// For the point-damage event.
        damage_type: Option<Name>,
    }
}

def! {
    /// What a character's trace windows sweep: a blade that points away from its middle.
    WeaponDef {
        /// From its middle to the tip. Default 130.
        reach: f64 = 130.0 => amount,
        /// Of the blade, to each side. Default 5.
        half_width: f64 = 5.0 => amount,
        /// Whom it can hit. Default enemies.
        teams: fracas_kernel::Teams,
        /// For a window that names none.
        damage: Option<Ref<DamageDef>>,
        /// For when there is no config at all. Default 10.
        base_damage: f64 = 10.0 => amount,
        /// How soon one window can hit one target again. By default it cannot.
        multi_hit_interval: Option<Time>,
        /// How many characters one window can hit, the nearest first. By default, any number.
        max_targets: Option<u32>,
        /// How its hits are applied.
        mode: Application = Application::Damageable,
    }
}

choice! {
    /// How a hit is applied.
    Application {
        /// Through defense to health. A target that is not damageable gets point damage.
        Damageable,
        /// Only as a point-damage event.
        PointDamage,
        /// Not at all: the hit event is left to the game.
        None,
    }
}

def! {
    /// What a character's guard does. It blocks while it holds `State.Guarding`, and parries while it holds `State.Parrying`.
    GuardDef {
        /// To each side of its facing. Default 90.
        half_angle: f64 = 90.0 => amount,
        /// The share of damage that gets through a block. Default 0.
        block_scale: f64 => amount,
        /// It cannot block a hit with any of these. Default `Attack.Unblockable`.
        unblockable: Vec<TagName> = vec!["Attack.Unblockable".into()],
        /// It cannot parry a hit with any of these. Default `Attack.Unparryable`.
        unparryable: Vec<TagName> = vec!["Attack.Unparryable".into()],
    }
}

def! {
    /// One way of taking less damage.
    ArmorDef {
        /// It answers a hit with any of these, or one below them. With none, it answers all.
        damage_tags: Vec<TagName>,
        /// Its wearer needs all of these.
        required_tags: Vec<TagName>,
        /// The share that gets through. Default 1.
        scale: f64 = 1.0 => amount,
        /// Taken off after that.
        flat: f64 => amount,
    }
}

def! {
    /// What a body or a wall is made of.
    MaterialDef {
        /// Its broader kind, such as `Metal`.
        surface_type: Option<Name>,
        /// For scaling hit stop. Default 1.
        density: f64 = 1.0 => amount,
    }
}

def! {
    /// The last part that a cue's tag gets on each surface.
    SurfaceSetDef {
        /// By material, which is looked up first.
        materials: Table<Name>,
        /// By surface type.
        types: Table<Name>,
    }
}

/// What a blow met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Contact {
    /// A pawn that can be damaged.
    Damageable,
    /// A pawn that cannot.
    Inert,
    /// A wall, or anything else.
    Scenery,
}

/// One of the two in a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Side {
    Attacker,
    Target,
}

impl Link for Contact {}
impl Link for Side {}

def! {
    /// A hit effect and its gates, all of which must pass.
    EffectRow {
        /// What happens.
        effect: Option<HitEffect>,
        /// Whom it touches. By default both for cues, the attacker for impact slow, and otherwise the target.
        sides: Option<Vec<Side>>,
        /// By default inert and scenery for impact slow, and otherwise damageable.
        contacts: Option<Vec<Contact>>,
        /// If there are any, the target must report one, such as `Result.Parried`.
        required_results: Vec<TagName>,
        /// The target must report none of these.
        blocked_results: Vec<TagName>,
        /// If there are any, the target must have had one when it was hit.
        required_target_tags: Vec<TagName>,
        /// The target must have had none of these.
        blocked_target_tags: Vec<TagName>,
        /// Health must have gone down.
        requires_damage: bool,
    }
}

choice! {
    /// What a hit does besides damage.
    HitEffect {
        /// Events for the host to show and sound.
        Cues(cues: CuesDef),
        /// An event that pushes the target along the blow, this hard.
        Impulse(impulse: f64),
        /// Starts a gameplay effect.
        Effect(effect: Ref<EffectDef>),
        /// Holds the shown pose.
        HitStop(hit_stop: HitStopDef),
        /// Raises a gameplay event.
        Raise(raise: TagName),
        /// Slows the attacker's swing.
        ImpactSlow(impact_slow: ImpactSlowDef),
        /// An event for the host's physical animation.
        Reaction(reaction: ReactionDef),
        /// Adds to a pool.
        Refill(refill: PoolAmount),
        /// The game's own code.
        Custom(custom: Ref<Arc<dyn HitScript>>),
    }
}

def! {
    /// Cues at the point of impact.
    CuesDef {
        /// These alone play on scenery.
        attacker: Vec<TagName>,
        /// These attach to the victim.
        target: Vec<TagName>,
        /// Extends each by the surface that was hit, where the longer tag is registered.
        surfaces: Option<Ref<SurfaceSetDef>>,
        /// Whether the attacker's client may play the attacker's cues at contact, with no damage in them. Default `true`.
        allows_predicted: bool = true,
    }
}

def! {
    /// A hold of the shown pose. Clips, movement and combos go on.
    HitStopDef {
        /// Default 0.05.
        duration: Time = seconds(0.05),
        /// For a fatal hit. Default 1.5.
        fatal_scale: f64 = 1.5 => amount,
        /// For what was hit.
        surface_scale: Option<SurfaceScale>,
    }
}

choice! {
    /// How a surface scales a hit stop. What is not listed gives 1.
    SurfaceScale {
        /// Points of density and scale, in rising order of density. It is level beyond their ends.
        Density(density: Vec<[f64; 2]>),
        /// By surface type.
        Types(types: Table<f64>),
    }
}

def! {
    /// A swing biting into something.
    ImpactSlowDef {
        /// The share of its rate that is left. Default 0.4.
        rate: f64 = 0.4 => rate,
        /// In world time. Default 0.12.
        duration: Time = seconds(0.12),
    }
}

def! {
    /// A flinch for the host to play.
    ReactionDef {
        /// The host's name for it.
        name: Name,
        /// Default 1.
        strength: f64 = 1.0 => amount,
    }
}

impl HitEffect {
    /// The sides that it touches by default, and those that it can.
    pub(super) fn sides(&self) -> [&'static [Side]; 2] {
        const BOTH: &[Side] = &[Side::Attacker, Side::Target];
        match self {
            Self::Cues(_) => [BOTH; 2],
            Self::ImpactSlow(_) => [&[Side::Attacker]; 2],
            Self::Impulse(_) | Self::Reaction(_) => [&[Side::Target]; 2],
            _ => [&[Side::Target], BOTH],
        }
    }
}

impl EffectRow {
    pub(crate) fn touches(&self, side: Side) -> bool {
        let Some([usual, possible]) = self.effect.as_ref().map(HitEffect::sides) else { return false };
        possible.contains(&side) && self.sides.as_deref().unwrap_or(usual).contains(&side)
    }

    pub(crate) fn is_slow(&self) -> bool {
        matches!(self.effect, Some(HitEffect::ImpactSlow(_)))
    }

    /// Whether it depends on how the target responded.
    pub(crate) fn needs_result(&self) -> bool {
        self.requires_damage || !self.required_results.is_empty() || !self.blocked_results.is_empty()
    }
}
