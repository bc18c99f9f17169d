//! What a script can say.

use fracas_world::{Name, Time};
use serde::{Deserialize, Serialize};

part! {
    /// One line of a script.
    Deed {
        /// It is done just before the first tick that starts then or later.
        at: Time,
        /// A character's name. One of an army goes by its id, as in `#12`.
        who: Name,
        /// What it does, or has done to it.
        does: Act,
    }
}

/// What a script can have a character do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Act {
    /// A key goes down.
    Press(Name),
    /// A key comes up.
    Release(Name),
    /// A key goes down and comes up.
    Tap(Name),
    /// An input tag is pressed, with no key.
    Inject(Name),
    /// An input tag is released, with no key.
    InjectRelease(Name),
    /// Its presses are dropped, or no longer are.
    Suspend(bool),
    /// It walks this way on the ground until it is told otherwise. A length of 1 is its top speed.
    Steer([f64; 2]),
    /// It is put there at once.
    MoveTo([f64; 3]),
    /// It is turned to this yaw at once.
    TurnTo(f64),
    /// It starts a spot's action.
    Interact(Name),
    /// It starts the best paired action of one of the content's `searches`.
    Play(Name),
    /// Its running paired action is cancelled.
    CancelPlay,
    /// It takes a blow of this damage config, from nobody.
    Suffer(Name),
    /// It gets an effect.
    ApplyEffect(Name),
    /// It gets a tag of its own.
    AddTag(Name),
    /// It loses a tag of its own.
    RemoveTag(Name),
    /// It gets one of the content's `inputs`.
    AddInput(Name),
    /// It loses one.
    RemoveInput(Name),
    /// It gets a new item.
    Give(Name),
    /// It draws an item of this kind, with reaches. It prefers one that is not drawn.
    Draw(Name),
    /// It puts away the earliest drawn item of this kind, with a reach.
    Stow(Name),
    /// It drops an item of this kind, and prefers a drawn one.
    Drop(Name),
    /// It draws one at once.
    Equip(Name),
    /// It puts one away at once.
    Unequip(Name),
    /// It is shown telegraphs in one of the content's `style_sets`.
    SetStyles(Name),
    /// It is shown none.
    ClearStyles,
    /// A marker goes up over it.
    ShowMarker(ShownMarker),
    /// Those markers come down.
    HideMarkers,
    /// Its client's link takes this long from now on, there and back.
    RoundTrip(Time),
    /// Its mind drives it no more.
    StopMind,
    /// It is removed.
    Despawn,
}

part! {
    /// A marker that a script puts up.
    ShownMarker {
        /// What the styles match.
        tags: Vec<Name>,
        /// Where on the body.
        socket: Option<Name>,
        /// By default, until it is hidden.
        #[serde(default)]
        seconds: Time,
    }
}
