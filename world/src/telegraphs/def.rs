//! Telegraphs and their styles, as they are authored.

use std::sync::Arc;

use fracas_kernel::Teams;

use crate::content::{Name, Ref, TagName, choice, def};
use crate::damage::DamageDef;
use crate::extend::{OriginProvider, ViewRule};
use crate::time::Time;

def! {
    /// What a clip announces to the players nearby.
    TelegraphDef {
        /// By default, a blow.
        describes: Describes = Describes::Damage,
        /// Take the tags of the next trace window in this section of the clip, and of its damage config.
        finds_attack: bool,
        /// Otherwise take this config's, as for a grab. With none, it is a feint.
        attack: Option<Ref<DamageDef>>,
        /// Announced besides.
        tags: Vec<TagName>,
        /// From its start, in place of the time to the next trace window.
        time_to_impact: Option<Time>,
        /// What the marker is on. By default, the body.
        origin: Origin = Origin::Body,
        /// Where on that the marker is, and the shape is measured from.
        socket: Option<Name>,
        /// Who is near enough. By default, those within 500 cm.
        shape: Shape = Shape::Sphere(SphereDef::default()),
        /// Whom a shape warns. Default enemies.
        teams: Teams,
    }
}

def! {
    /// A telegraph of one frame. It holds no tags.
    Flash {
        /// From the clip's start.
        at: Time,
        /// Of its marker. With 0, that of the style.
        duration: Time,
        /// What it announces.
        shows: TelegraphDef,
    }
}

choice! {
    /// What a telegraph is about.
    Describes {
        /// A blow on its way, whose tags it announces too.
        Damage,
        /// A state, by its own tags alone.
        State,
    }
}

choice! {
    /// What a marker is on. If there is no such item, or that lacks the socket, it is on the body.
    Origin {
        /// The character.
        Body,
        /// The item that drives.
        Driver,
        /// The earliest drawn item with this equipment tag.
        Item(item: TagName),
        /// The item that is drawn in this place, as for one of a pair.
        Place(place: TagName),
        /// An item that the game's own code chooses.
        Custom(custom: Ref<Arc<dyn OriginProvider>>),
    }
}

choice! {
    /// The ground that a telegraph warns.
    Shape {
        /// All round.
        Sphere(sphere: SphereDef),
        /// Ahead.
        Cone(cone: ConeDef),
        /// Everyone, whatever their team.
        Everywhere,
    }
}

def! {
    /// All round a telegraph's origin.
    SphereDef {
        /// Default 500.
        radius: f64 = 500.0 => amount,
    }
}

def! {
    /// An arc from a telegraph's origin.
    ConeDef {
        /// Default 500.
        radius: f64 = 500.0 => amount,
        /// To each side. Default 60.
        half_angle: f64 = 60.0 => amount,
        /// Of its middle, to the right of the attacker's facing.
        yaw: f64,
    }
}

def! {
    /// What a player is shown.
    StyleSetDef {
        /// Of those that match, the highest wins, and then the first. With none there is no marker.
        styles: Vec<Style>,
        /// All must agree.
        view_rules: Vec<ViewRuleDef>,
    }
}

def! {
    /// The marker for some announcements.
    Style {
        /// All of these must be announced.
        required_tags: Vec<TagName>,
        /// None of these may be.
        blocked_tags: Vec<TagName>,
        /// Default 0.
        priority: i32,
        /// What the host draws. The events come without one too.
        presenter: Option<Name>,
        /// For an announcement that names none.
        socket: Option<Name>,
        /// For a flash that has none.
        duration: Time,
    }
}

choice! {
    /// A further condition on showing a marker.
    ViewRuleDef {
        /// The subject is near.
        WithinDistance(within_distance: WithinDistance),
        /// The subject faces the viewer.
        FacingViewer(facing_viewer: FacingViewer),
        /// The game's own code.
        Custom(custom: Ref<Arc<dyn ViewRule>>),
    }
}

def! {
    /// How near a subject must be.
    WithinDistance {
        /// Default 1500.
        distance: f64 = 1500.0 => amount,
    }
}

def! {
    /// How well a subject must face its viewer.
    FacingViewer {
        /// To each side of its facing. Default 75; 180 accepts all.
        half_angle: f64 = 75.0 => amount,
    }
}
