//! A whole melee fight on a fixed tick, from key press to execution, with the same bits on every machine.
//!
//! Build or load [`Content`], make a [`World`], [spawn](World::spawn) characters, feed them [input](World::key_down), and
//! read the [events](Event) of each [step](World::step). Whatever an engine would render is an event. The world has no
//! clock and does no I/O.
//!
//! Positions and directions are in the host's [frame](Settings::frame). Every other length is in centimetres, angles are
//! in degrees, and files give times in seconds.

mod abilities;
mod advance;
mod character;
mod clips;
mod content;
mod damage;
mod effects;
mod equipment;
mod error;
mod event;
mod extend;
mod graph;
mod index;
mod input;
mod movement;
mod net;
mod paired;
mod phrases;
mod request;
mod roster;
mod separation;
mod snapshot;
mod space;
mod tags;
mod targeting;
mod telegraphs;
mod tick;
mod time;
mod tools;
mod traces;
mod vitals;
mod walls;
mod world;

/// Runs the manual's example as a doctest.
#[cfg(doctest)]
#[doc = include_str!("../../docs/world.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/multiplayer.md")]
struct MultiplayerManual;

pub use fracas_kernel as kernel;
pub use hecs;

pub use abilities::{AbilityDef, AbilityRow, AbilitySetDef, Behaviour, Lasts, Policy};
pub use character::{CharacterDef, CharacterRef, Control, Glance, Id, Playing, Spawn, SpeedModifier, Stroke};
pub use clips::{ClipDef, Mark, MotionKey, StartPose, Swing, Window, WindowKind};
pub use content::{Content, CoverageRoot, Name, Problem, Ref, Table, TagName};
pub use damage::{
    Application, ArmorDef, Blow, Contact, CuesDef, DamageDef, Dealt, EffectRow, GuardDef, Hit, HitEffect, HitStopDef,
    ImpactSlowDef, MaterialDef, Quadrant, ReactionDef, Side, SurfaceScale, SurfaceSetDef, WeaponDef,
};
pub use effects::EffectDef;
pub use equipment::{
    Attachment, BeltSlot, BodyPlace, Change, EquipStep, EquipmentDef, Equippable, HoldPlace, ItemDef, ItemId, ItemRef,
    ItemRefusal, Offer, OptionDef, ReachOverride, Seat, Storage, StowPlace,
};
pub use error::Error;
pub use event::{Cue, Dropped, Event, EventKind, Missed, Outcome};
pub use extend::{
    Ability, Damageable, Extensions, HitScript, Hook, HookCall, HookState, ItemScript, Listener, OriginProvider,
    Physics, Planner, Rule, Scorer, SpotScript, TimelineScript, ViewRule,
};
pub use graph::{Condition, GraphDef, MoveDef, SubGraph, Transition};
pub use input::{ChordDef, InputDef, KeyDef, Mapping, MappingDef, Moment, Trigger};
pub use net::{Address, Message, NetSettings, PROTOCOL_VERSION, Peer, Rejection, SimulatedLink};
pub use paired::{
    ClearSpaceDef, Formation, Found, HookDef, Inquest, KindRuleDef, OnAbort, PlayId, PlayRef, PlayRefusal, Release,
    Released, RoleRef, RoleTimeline, SearchDef, Signal, Speed, SpotDef, SpotId, SpotStage, TimelineAct, TimelineDamage,
    TimelineDef, TimelineEvent, Travel,
};
pub use request::Request;
pub use snapshot::Snapshot;
pub use space::Pose;
pub use tags::TagRegistry;
pub use targeting::TargetingDef;
pub use telegraphs::{
    Announcement, ConeDef, Describes, FacingViewer, Flash, Marker, MarkerHandle, MarkerId, Origin, Shape, SphereDef,
    Style, StyleSetDef, TelegraphDef, ViewRuleDef, WithinDistance,
};
pub use tick::TickPhase;
pub use time::{Time, seconds};
pub use tools::{ActionTag, RoleOffset, TagNaming};
pub use traces::Touch;
pub use vitals::{PoolAmount, PoolDef};
pub use world::{Settings, World};
