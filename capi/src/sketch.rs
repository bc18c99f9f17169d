//! Searches and slots as plain shapes, for a debug view.

use std::ffi::c_char;

use fracas_kernel::{Form, Meaning, Shape, Slot};

use crate::answers::FracasCast;
use crate::arguments::{Buffer, array, each, value};
use crate::handles::{FRACAS_NONE, FracasAction, FracasRow};
use crate::kernel::{FracasKernel, State, changing, reading};
use crate::requests::FracasRequest;
use crate::space::{FracasPoint, FracasPose};
use crate::status::{Failure, FracasStatus, Outcome, Within};

/// How to draw a shape.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FracasForm {
    /// About `from`, through `to`.
    Circle = 0,
    /// The part of that circle's disc that lies within `half_angle` of `to`.
    Sector = 1,
    /// From `from` to `to`.
    Line = 2,
    /// The same, with a head at `to`.
    Arrow = 3,
}

/// What a shape stands for, which suggests its colour.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FracasMeaning {
    /// Where the request looked.
    Search = 0,
    /// Where the row's picker looked.
    Picker = 1,
    /// A body that has a role, and no fault in it. Usually green.
    Seated = 2,
    /// A body that does not. Its label says why. Usually red.
    RuledOut = 3,
    /// What the slots are measured from.
    Anchor = 4,
    /// Where a role must stand, and the way that it must face.
    Slot = 5,
    /// The way from a member to its slot.
    Travel = 6,
}

/// Something to draw on the ground, in the host's axes and units.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FracasShape {
    /// Its middle, or where it starts.
    pub from: FracasPoint,
    /// The point of its edge that it faces, or where it ends.
    pub to: FracasPoint,
    /// The distance between those: its radius or its length.
    pub size: f64,
    /// A sector's, to each side. 180 for anything else.
    pub half_angle: f32,
    /// The body that it is about, or `FRACAS_NONE`.
    pub body: u32,
    /// How to draw it.
    pub form: FracasForm,
    /// What it stands for.
    pub meaning: FracasMeaning,
    /// What to write beside it, in UTF-8 with a closing zero. Most are empty, and one that was cut short ends in "...".
    pub label: [c_char; 158],
}

impl From<&Shape> for FracasShape {
    fn from(shape: &Shape) -> Self {
        let (form, half_angle) = match shape.form {
            Form::Circle => (FracasForm::Circle, 180.0),
            Form::Sector { half_angle } => (FracasForm::Sector, half_angle),
            Form::Line => (FracasForm::Line, 180.0),
            Form::Arrow => (FracasForm::Arrow, 180.0),
        };
        let meaning = match shape.meaning {
            Meaning::Search => FracasMeaning::Search,
            Meaning::Picker => FracasMeaning::Picker,
            Meaning::Seated => FracasMeaning::Seated,
            Meaning::RuledOut => FracasMeaning::RuledOut,
            Meaning::Anchor => FracasMeaning::Anchor,
            Meaning::Slot => FracasMeaning::Slot,
            Meaning::Travel => FracasMeaning::Travel,
        };
        let (from, to, body) = (shape.from.into(), shape.to.into(), shape.body.unwrap_or(FRACAS_NONE));
        Self { from, to, size: shape.size(), half_angle, body, form, meaning, label: cut_to_fit(&shape.label) }
    }
}

fn cut_to_fit<const N: usize>(text: &str) -> [c_char; N] {
    const MORE: &str = "...";
    let (kept, ending) =
        if text.len() < N { (text, "") } else { (&text[..text.floor_char_boundary(N - 1 - MORE.len())], MORE) };
    let mut bytes = kept.bytes().chain(ending.bytes());
    std::array::from_fn(|_| bytes.next().unwrap_or(0) as c_char)
}

/// Draws how `fracas_find` fares with one row of a request: where it looks, each body's verdict with its reason, and
/// the slots if it gets that far. A zeroed `row` means the one that gives the answer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_sketch_search(
    kernel: *mut FracasKernel,
    request: *const FracasRequest,
    row: FracasRow,
    shapes: *mut FracasShape,
    capacity: usize,
    count: *mut usize,
) -> FracasStatus {
    changing(kernel, |State { kernel, hooks, .. }| {
        let request = value(request, "request")?.checked(&kernel.frame()).within("request")?;
        let out = Buffer::new(shapes, capacity, count, "shapes")?;
        if row.id != 0 && !kernel.rows(request.set).within("request")?.contains(&row.into()) {
            return Err(Failure::bad("row", "it is not in the request's set"));
        }
        let why = hooks.lend(|hooks| kernel.explain_find(&request, hooks))?;
        let report = if row.id == 0 { why.deciding_row() } else { why.rows.iter().find(|it| it.row == row.into()) };
        write(&kernel.sketch_search(&request, report)?, out)
    })
}

/// Draws an action's anchor and slots, and the way to each from where its member is now. Keep what `fracas_slots` gave
/// as the action started, and call this on each frame. It makes at most 1 + 3 x `FRACAS_MAX_ROLES` shapes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_sketch_slots(
    kernel: *const FracasKernel,
    action: FracasAction,
    cast: *const FracasCast,
    origin: *const FracasPose,
    slots: *const FracasPose,
    slot_count: usize,
    shapes: *mut FracasShape,
    capacity: usize,
    count: *mut usize,
) -> FracasStatus {
    reading(kernel, |kernel| {
        let slot = |pose: &FracasPose, name| {
            pose.checked(&kernel.frame(), name)?;
            Ok(Slot { position: pose.position.into(), facing: pose.facing.into() })
        };
        let (cast, origin) = (value(cast, "cast")?.into(), slot(&value(origin, "origin")?, "origin")?);
        let slots = each(array(slots, slot_count, "slots")?, "slots", |pose| slot(pose, "pose"))?;
        let out = Buffer::new(shapes, capacity, count, "shapes")?;
        write(&kernel.sketch_slots(action.into(), cast, origin, &slots)?, out)
    })
}

fn write(shapes: &[Shape], out: Buffer<FracasShape>) -> Outcome {
    out.fill(shapes.len(), shapes.iter().map(FracasShape::from))
}
