//! Events in words, for logs and timelines. Scenario files match these phrases, so a released one must stay as it is.

use crate::{Contact, Dropped, Event, EventKind, Id, Missed, Moment, Name, Outcome, Released, SpotStage, Storage};

/// Lists anything that displays. A phrase may have a condition, and an iterator of more may follow a semicolon.
macro_rules! phrases {
    ($($phrase:expr $(=> if $wanted:expr)?),* $(; $rest:expr)?) => {{
        let phrases = [$((true $(&& $wanted)?).then(|| $phrase.to_string())),*].into_iter().flatten();
        phrases $(.chain($rest))? .collect()
    }};
}

impl Event {
    /// Which it is.
    pub fn kind(&self) -> EventKind {
        self.into()
    }

    /// The character that it is about: for a hit or a cue the attacker, for a marker its viewer, and for a play's start its first member.
    pub fn who(&self) -> Option<Id> {
        match self {
            Self::Spawned { who, .. }
            | Self::Despawned { who }
            | Self::InputProcessed { who, .. }
            | Self::InputDropped { who, .. }
            | Self::InputForwarded { who, .. }
            | Self::MoveStarted { who, .. }
            | Self::MoveEnded { who, .. }
            | Self::Notify { who, .. }
            | Self::LockChanged { who, .. }
            | Self::AbilityStarted { who, .. }
            | Self::AbilityEnded { who, .. }
            | Self::AbilityFailed { who, .. }
            | Self::EffectStarted { who, .. }
            | Self::EffectEnded { who, .. }
            | Self::Raised { who, .. }
            | Self::Damaged { who, .. }
            | Self::PointDamage { who, .. }
            | Self::Impulse { who, .. }
            | Self::Reaction { who, .. }
            | Self::HitStop { who, .. }
            | Self::ImpactSlow { who, .. }
            | Self::PlayRefused { who, .. }
            | Self::RoleJoined { who, .. }
            | Self::RoleReleased { who, .. }
            | Self::Signal { who, .. }
            | Self::Spot { who, .. }
            | Self::CameraEntered { who, .. }
            | Self::ItemAdded { who, .. }
            | Self::ItemMoved { who, .. }
            | Self::ItemDropped { who, .. }
            | Self::ItemRemoved { who, .. }
            | Self::ItemRefused { who, .. }
            | Self::OptionChosen { who, .. }
            | Self::Equipped { who, .. }
            | Self::Unequipped { who, .. }
            | Self::DriverChanged { who, .. }
            | Self::EquipmentSettled { who, .. }
            | Self::ItemDetached { who, .. }
            | Self::ReachStarted { who, .. }
            | Self::ReachEnded { who, .. }
            | Self::RequestFailed { who, .. }
            | Self::Corrected { who, .. }
            | Self::TooFast { who, .. }
            | Self::MarkerUpdated { who, .. }
            | Self::MarkerHidden { who, .. }
            | Self::CameraExited { who, .. } => Some(*who),
            Self::ItemAttached(it) => Some(it.who),
            Self::MarkerShown(marker) => Some(marker.viewer),
            Self::Hit(hit) => hit.attacker,
            Self::HitMissed { attacker, .. } => *attacker,
            Self::Cue(cue) => cue.by,
            Self::PlayStarted { cast, .. } => cast.iter().flatten().next().copied(),
            Self::PlayEnded { .. } | Self::Warning { .. } => None,
        }
    }

    /// The rest of it in short phrases, such as `25 lost`, `by hero` and `fatal`. `name_of` names a character.
    pub fn phrases(&self, name_of: impl Fn(Id) -> String) -> Vec<String> {
        let with = |word: &str, id: Option<Id>| id.map(|id| format!("{word} {}", name_of(id)));
        let words = |names: &[Name]| Vec::from_iter(names.iter().map(Name::to_string));
        let presented = |name: &Option<Name>| name.as_deref().unwrap_or("no presenter").to_owned();
        let round = |amount: &f64| (amount * 100.0).round() / 100.0;
        match self {
            Self::Despawned { .. } | Self::EquipmentSettled { .. } | Self::Corrected { .. } => Vec::new(),
            Self::Spawned { name, .. }
            | Self::MoveStarted { name, .. }
            | Self::AbilityStarted { ability: name, .. }
            | Self::EffectStarted { effect: name, .. }
            | Self::EffectEnded { effect: name, .. }
            | Self::Raised { tag: name, .. }
            | Self::Reaction { name, .. }
            | Self::RoleJoined { role: name, .. }
            | Self::CameraEntered { name, .. }
            | Self::ItemDropped { name, .. }
            | Self::ItemRemoved { name, .. }
            | Self::Equipped { name, .. }
            | Self::Unequipped { name, .. }
            | Self::ItemDetached { name, .. }
            | Self::ReachStarted { clip: name, .. }
            | Self::CameraExited { name, .. } => phrases![name],
            Self::InputProcessed { chord, input, moment, outcome, .. } => {
                phrases![input, moment.word(), outcome.phrase(); chord.iter().map(|chord| format!("chord {chord}"))]
            }
            Self::InputDropped { input, why, .. } => phrases![input, why.phrase()],
            Self::InputForwarded { ability, moment, .. } => phrases![ability, moment.word()],
            Self::MoveEnded { name, is_cut, .. } | Self::ReachEnded { clip: name, is_cut, .. } => {
                phrases![name, "cut" => if *is_cut]
            }
            Self::Notify { clip, name, .. } => phrases![name, format!("in {clip}")],
            Self::LockChanged { lock, .. } => phrases![with("on", *lock).unwrap_or("cleared".into())],
            Self::AbilityEnded { ability, is_cancelled, .. } => phrases![ability, "cancelled" => if *is_cancelled],
            Self::AbilityFailed { ability, reason, .. } => phrases![ability, reason],
            Self::Hit(hit) => phrases![
                hit.config.as_deref().unwrap_or("base damage"),
                with("on", hit.target).unwrap_or("on a wall".into()),
                "inert" => if hit.contact == Contact::Inert;
                hit.material.iter().map(Name::to_string)
            ],
            Self::HitMissed { target, why, .. } => phrases![why.phrase(); with("on", Some(*target))],
            Self::Damaged { by, damage, is_fatal, results, .. } => phrases![
                format!("{} lost", round(damage)), "fatal" => if *is_fatal;
                with("by", *by).into_iter().chain(words(results))
            ],
            Self::PointDamage { by, damage, damage_type, .. } => {
                phrases![round(damage); with("by", *by).into_iter().chain(words(damage_type.as_slice()))]
            }
            Self::Cue(cue) => phrases![cue.tag; with("on", cue.attached_to)],
            Self::Impulse { strength, .. } => phrases![round(strength)],
            Self::HitStop { duration, .. } => phrases![duration],
            Self::ImpactSlow { rate, duration, .. } => phrases![format!("rate {}", round(rate)), duration],
            Self::PlayStarted { action, cast, .. } => {
                phrases![action; cast.iter().filter_map(|&id| with("with", id)).skip(1)]
            }
            Self::PlayRefused { why, .. } => phrases![why],
            Self::RoleReleased { role, why, .. } => phrases![
                role,
                match why {
                    Released::Finished => "finished",
                    Released::Interrupted => "interrupted",
                    Released::Cancelled => "cancelled",
                }
            ],
            Self::PlayEnded { action, is_aborted, .. } => phrases![action, "aborted" => if *is_aborted],
            Self::Signal { signal, .. } => phrases![signal.name; words(&signal.strings)],
            Self::Spot { spot, stage, .. } => phrases![
                format!("spot {spot}"),
                match stage {
                    SpotStage::Prepare => "prepare",
                    SpotStage::Started => "started",
                    SpotStage::Ended => "ended",
                }
            ],
            Self::ItemAdded { name, storage, .. } | Self::ItemMoved { name, storage, .. } => phrases![
                name,
                match storage {
                    Storage::Pack => "in the pack",
                    Storage::Bag(_) => "in a bag",
                    Storage::Bank => "in the bank",
                }
            ],
            Self::ItemRefused { name, why, .. } => phrases![name, why],
            Self::OptionChosen { name, option, .. } => phrases![name, option],
            Self::DriverChanged { name, .. } => phrases![name.as_deref().unwrap_or("nothing")],
            Self::ItemAttached(it) => phrases![it.name, it.place, "stowed" => if it.is_stowed],
            Self::MarkerShown(it) => phrases![
                presented(&it.presenter), format!("over {}", name_of(it.subject)), "on an item" => if it.item.is_some();
                it.socket.iter().map(|socket| format!("at {socket}")).chain(words(&it.tags))
            ],
            Self::MarkerUpdated { presenter, progress, .. } => {
                phrases![presented(presenter), format!("at {}", round(progress))]
            }
            Self::MarkerHidden { presenter, subject, .. } => {
                phrases![presented(presenter), format!("over {}", name_of(*subject))]
            }
            Self::TooFast { excess, .. } => phrases![format!("by {} cm", round(excess))],
            Self::Warning { message } | Self::RequestFailed { why: message, .. } => phrases![message],
        }
    }
}

impl Moment {
    fn word(self) -> &'static str {
        match self {
            Self::Pressed => "pressed",
            Self::Released => "released",
            Self::ReleasedEarly => "released early",
        }
    }
}

impl Outcome {
    fn phrase(&self) -> String {
        match self {
            Self::Move { name } => format!("starts {name}"),
            Self::Searching { name } => format!("tries {name}"),
            Self::Ability { name } | Self::Item { name } => format!("goes to {name}"),
            Self::Buffered => "buffered".into(),
            Self::Cancelled => "cancels the move".into(),
            Self::Dropped(why) => why.phrase(),
        }
    }
}

impl Dropped {
    fn phrase(&self) -> String {
        match self {
            Self::Unbound => "unbound".into(),
            Self::Unmapped => "unmapped".into(),
            Self::Suspended => "suspended".into(),
            Self::Gated { tag } => format!("needs {tag}"),
            Self::Unclaimed => "unclaimed".into(),
            Self::GraphBlocked { tag } => format!("blocked by {tag}"),
            Self::Reaching => "blocked by a reach".into(),
            Self::ConditionFailed { name, condition } => format!("{name} fails condition {condition}"),
            Self::Unaffordable { name, pool } => format!("{name} costs too much {pool}"),
            Self::AbilityFailed { name, reason } => format!("{name} fails with {reason}"),
            Self::Replaced => "replaced in the buffer".into(),
            Self::WindowOpened => "lost as the action window opened".into(),
            Self::MoveCut => "lost as the move was cut".into(),
        }
    }
}

impl Missed {
    fn phrase(self) -> &'static str {
        match self {
            Self::Intangible => "intangible",
            Self::Spent => "spent",
            Self::TooManyTargets => "too many targets",
            Self::AlreadyHit => "already hit",
            Self::NoWindow => "no window",
            Self::Team => "wrong team",
            Self::OutOfRange => "out of range",
        }
    }
}
