//! How a person has chosen to look at things.

use fracas_kernel::RowId;
use fracas_world::{Id, Name};

use crate::camera::{Camera, DUEL_SPAN, ground};
use crate::subject::Subject;

/// What the opening view spans, in centimetres: of one who is alone, at most of a scene, and at most of two armies.
const SOLO_SPAN: f64 = 480.0;
const WHOLE_SCENE_SPAN: f64 = 2500.0;
const ARMY_SPAN: f64 = 4000.0;
/// It takes in everyone this near to the selected character.
const NEIGHBOURHOOD: f64 = 450.0;

/// Something on the stage that can be switched off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Names,
    Health,
    Items,
    Swings,
    Hits,
    Cues,
    Picks,
    Rings,
    Telegraphs,
    Walls,
}

impl Layer {
    pub const ALL: [Self; 10] = [
        Self::Names,
        Self::Health,
        Self::Items,
        Self::Swings,
        Self::Hits,
        Self::Cues,
        Self::Picks,
        Self::Rings,
        Self::Telegraphs,
        Self::Walls,
    ];
}

#[derive(Clone, Copy, Default)]
pub struct Layers {
    is_hidden: [bool; Layer::ALL.len()],
}

impl Layers {
    pub fn shows(self, layer: Layer) -> bool {
        !self.is_hidden[layer as usize]
    }

    pub fn toggle(&mut self, layer: Layer) {
        self.is_hidden[layer as usize] ^= true;
    }
}

/// Where the camera should go, once the stage's size is known.
#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    /// To the selected character, or else to everyone.
    Opening,
    Everyone,
    /// This many across, about the selected character or the middle.
    Metres(f64),
}

#[derive(Default)]
pub struct View {
    pub camera: Camera,
    pub framing: Option<Framing>,
    pub follows: bool,
    pub layers: Layers,
    pub selected: Option<Id>,
    /// The search to try for the selected character on every frame, in place of showing its last.
    pub live_search: Option<Name>,
    /// Which of its requests a scene shows.
    pub request: usize,
    /// The row to draw, in place of that which gave the answer.
    pub row: Option<RowId>,
}

impl View {
    /// Moves the camera as has been asked, if it has.
    pub fn frame(&mut self, subject: &Subject) {
        let Some((framing, bounds)) = self.framing.take().and_then(|it| Some((it, subject.bounds()?))) else { return };
        let camera = &mut self.camera;
        camera.fit(bounds);
        let lead = self.selected.and_then(|id| subject.pose(id)).map(|pose| ground(pose.position));
        let (followed, span) = match (framing, lead, subject) {
            (Framing::Everyone, ..) => (None, camera.span),
            (Framing::Metres(metres), ..) => (lead, metres * 100.0),
            (Framing::Opening, _, Subject::Scene(_)) if camera.span <= WHOLE_SCENE_SPAN => (None, camera.span),
            (Framing::Opening, Some(_), _) if bounds[0] == bounds[1] => (lead, SOLO_SPAN),
            (Framing::Opening, Some(centre), _) => (lead, span_around(subject, centre)),
            (Framing::Opening, None, Subject::Fight(fight)) if fight.run().scenario().def.armies.is_some() => {
                (None, camera.span.min(ARMY_SPAN))
            }
            (Framing::Opening, None, _) => (None, camera.span),
        };
        (camera.centre, camera.span, self.follows) = (followed.unwrap_or(camera.centre), span, followed.is_some());
    }

    pub fn select(&mut self, id: Option<Id>) {
        (self.selected, self.request, self.row) = (id, 0, None);
        self.follows &= id.is_some();
    }
}

fn span_around(subject: &Subject, [x, y]: [f64; 2]) -> f64 {
    let mut span = DUEL_SPAN;
    subject.figures(|it| {
        let distance = (it.position[0] - x).hypot(it.position[1] - y);
        span = if distance <= NEIGHBOURHOOD { span.max(2.0 * (distance + 2.0 * it.radius)) } else { span };
    });
    span
}
