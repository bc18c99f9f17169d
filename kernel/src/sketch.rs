//! Searches and slots as plain shapes, so that every engine's debug view can show the same.

use crate::answer::{Cast, Refusal};
use crate::error::Error;
use crate::frame::STEPS_PER_CM;
use crate::handle::ActionId;
use crate::kernel::Kernel;
use crate::query::{RowOutcome, RowReport, Slot};
use crate::request::Request;
use crate::{Explanation, RowRef, Stage};

/// In centimetres.
const ANCHOR_ARROW: f64 = 30.0;
const EMPTY_SLOT_RADIUS: f32 = 25.0;
/// How much wider a verdict's circle is than its body, so that both can be seen.
const HALO: f32 = 8.0;

/// Something to draw on the ground. Its points are in the host's axes and units.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// How to draw it.
    pub form: Form,
    /// What it stands for, which suggests its colour.
    pub meaning: Meaning,
    /// Its middle, or where it starts.
    pub from: [f64; 3],
    /// The point of its edge that it faces, or where it ends.
    pub to: [f64; 3],
    /// The body that it is about.
    pub body: Option<u32>,
    /// What to write beside it. Most have none.
    pub label: String,
}

/// How to draw a [`Shape`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// About `from`, through `to`.
    Circle,
    /// The part of that circle's disc that lies near `to`.
    Sector {
        /// To each side, in degrees below 180.
        half_angle: f32,
    },
    /// From `from` to `to`.
    Line,
    /// The same, with a head at `to`.
    Arrow,
}

/// What a [`Shape`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// Where the request looked.
    Search,
    /// Where the row's picker looked.
    Picker,
    /// A body that has a role, and no fault in it. Usually green.
    Seated,
    /// A body that does not. Its label says why. Usually red.
    RuledOut,
    /// What the slots are measured from.
    Anchor,
    /// Where a role must stand, and the way that it must face.
    Slot,
    /// The way from a member to its slot.
    Travel,
}

impl Shape {
    /// From `from` to `to`: its radius or its length, in the host's units.
    pub fn size(&self) -> f64 {
        length([0, 1, 2].map(|n| self.to[n] - self.from[n]))
    }
}

fn length([x, y, z]: [f64; 3]) -> f64 {
    (x * x + y * y + z * z).sqrt()
}

impl Explanation {
    /// The row that gave the answer: the one that was picked, or else the first that got as far as any.
    pub fn deciding_row(&self) -> Option<&RowReport> {
        self.rows.iter().find(|report| match self.answer {
            Ok(pick) => report.row == pick.row,
            Err(refusal) => report.outcome == RowOutcome::Refused(refusal),
        })
    }
}

impl crate::BodyReport {
    /// Whether it has a role, and no fault in that.
    pub fn is_seated(&self) -> bool {
        self.role.is_some_and(|role| self.findings.iter().all(|finding| finding.stage != Stage::Role(role)))
    }

    /// Its role and its findings in words, with the names of the row that it is reported in.
    pub fn notes(&self, row: RowRef) -> Vec<String> {
        let role_name = |role: usize| row.action().roles.get(role).map_or("?", |role| &role.name);
        let findings = self.findings.iter().map(|finding| match finding.stage {
            Stage::Picker => format!("picker: {}", finding.reason),
            Stage::Role(role) if self.role != Some(role) => format!("{}: {}", role_name(role), finding.reason),
            Stage::Search | Stage::Role(_) => finding.reason.to_string(),
        });
        self.role.map(|role| format!("seated as {}", role_name(role))).into_iter().chain(findings).collect()
    }
}

/// # Shapes for a debug view
impl Kernel {
    /// Draws how one row of an [explanation](Self::explain_find) fared: where it looked, each body's verdict, and the
    /// slots if it got that far. With no row, it draws only the request's reach. Call it before anyone moves.
    pub fn sketch_search(&self, request: &Request, report: Option<&RowReport>) -> Result<Vec<Shape>, Error> {
        let asker = self.stand(request.asker)?;
        let area = |meaning, radius: f32, half_angle: f32| {
            let form = if half_angle < 180.0 { Form::Sector { half_angle } } else { Form::Circle };
            asker.map(|asker| Shape { body: Some(request.asker), ..self.shape(form, meaning, asker, radius.into()) })
        };
        let search = area(Meaning::Search, request.gather_radius, request.gather_half_angle);
        let Some(report) = report else { return Ok(Vec::from_iter(search)) };

        let row = self.library.row(report.row)?;
        // The request's own search plays no part when a picker fills the only other role.
        let mut shapes = Vec::from_iter(search.filter(|_| row.picker.is_none() || row.action.roles.len() > 2));
        let scan = row.picker.as_ref().and_then(|picker| picker.scan.as_ref());
        shapes.extend(scan.and_then(|scan| area(Meaning::Picker, scan.radius / STEPS_PER_CM, scan.half_angle)));
        for body in &report.bodies {
            let Some(stand) = self.stand(body.id)? else { continue };
            let meaning = if body.is_seated() { Meaning::Seated } else { Meaning::RuledOut };
            let circle = self.shape(Form::Circle, meaning, stand, (self.body(body.id)?.radius() + HALO).into());
            shapes.push(Shape { body: Some(body.id), label: body.notes(RowRef(row)).join("; "), ..circle });
        }
        if matches!(report.outcome, RowOutcome::Fits { .. })
            || matches!(report.outcome, RowOutcome::Refused(refusal) if refusal >= Refusal::PickRule)
        {
            let slots = self.slots(report.row, report.cast, request.anchor)?;
            shapes.extend(self.sketch_slots(RowRef(row).action_id(), report.cast, slots.anchor, &slots)?);
        }
        Ok(shapes)
    }

    /// Draws an action's anchor and [slots](Self::slots), and the way to each from where its member is now. Keep the
    /// slots from the action's start, and call this on each frame. A member that has gone counts as none.
    pub fn sketch_slots(
        &self,
        action: ActionId,
        cast: Cast,
        anchor: Slot,
        slots: &[Slot],
    ) -> Result<Vec<Shape>, Error> {
        let roles = &self.library.action(action)?.def.roles;
        if slots.len() != roles.len() {
            return Err(Error::out_of_range(slots.len(), "one for each of the action's roles").at("slots"));
        }
        let mut shapes = vec![self.shape(Form::Arrow, Meaning::Anchor, anchor, ANCHOR_ARROW)];
        for (n, (role, &slot)) in roles.iter().zip(slots).enumerate() {
            let member = cast.get(n).and_then(|id| self.body(id).ok()).filter(|body| body.flaw().is_none());
            let (body, radius) = (member.map(|it| it.id()), member.map_or(EMPTY_SLOT_RADIUS, |it| it.radius()));
            let ring = Shape { body, ..self.shape(Form::Circle, Meaning::Slot, slot, radius.into()) };
            let facing = Shape { body, ..self.shape(Form::Arrow, Meaning::Slot, slot, (radius + 2.0 * HALO).into()) };
            let travel = member.map(|it| Shape {
                form: Form::Line,
                meaning: Meaning::Travel,
                from: it.position(),
                to: slot.position,
                ..ring.clone()
            });
            shapes.extend([Shape { label: role.name.clone(), ..ring }, facing].into_iter().chain(travel));
        }
        Ok(shapes)
    }

    /// One that is left out has no place to be drawn at.
    fn stand(&self, id: u32) -> Result<Option<Slot>, Error> {
        let body = self.body(id)?;
        Ok(body.flaw().is_none().then(|| Slot { position: body.position(), facing: body.facing() }))
    }

    fn shape(&self, form: Form, meaning: Meaning, at: Slot, centimetres: f64) -> Shape {
        let facing = at.facing.map(f64::from);
        let scale = centimetres / self.frame().centimetres_per_unit() / length(facing).max(f64::MIN_POSITIVE);
        let to = [0, 1, 2].map(|n| at.position[n] + facing[n] * scale);
        Shape { form, meaning, from: at.position, to, body: None, label: String::new() }
    }
}
