//! The mouse on the stage: selecting, panning, zooming, and moving a character while all is still.

use egui::{PointerButton, Pos2, Response, Vec2};
use fracas_scenarios::file::Act;
use fracas_world::{Id, Name, Pose, SearchDef};

use crate::Failure;
use crate::fight::Fight;
use crate::recent::PICK_SECONDS;
use crate::stage::Pawn;
use crate::subject::Subject;
use crate::view::View;

/// In points. A dot in a crowd is smaller than anyone can aim.
const LEAST_TARGET: f32 = 7.0;
/// The points of scrolling that double the zoom.
const SCROLL_TO_DOUBLE: f64 = 140.0;

/// A character in the mouse's grip.
struct Grip {
    who: Id,
    /// From the pointer to its middle, unless it is being turned.
    offset: Option<Vec2>,
}

#[derive(Default)]
pub struct Pointer {
    grip: Option<Grip>,
    pub is_on_stage: bool,
}

fn pawn_at(pawns: &[Pawn], point: Pos2) -> Option<&Pawn> {
    let touched = pawns.iter().filter(|it| it.at.distance_sq(point) <= it.radius.max(LEAST_TARGET).powi(2));
    touched.min_by(|a, b| a.at.distance_sq(point).total_cmp(&b.at.distance_sq(point)))
}

/// The one that a character has just made, or else the one that gets farthest.
fn likeliest_search(fight: &mut Fight, asker: Id) -> Option<Name> {
    fight.side = fight.home_of(Some(asker));
    let last = fight.recent().last_search_of(asker).filter(|(at, _)| fight.shown_time() - at.seconds() < PICK_SECONDS);
    last.and_then(|(_, inquest)| inquest.search.clone()).or_else(|| {
        let searches = fight.world().content().searches.clone();
        let reach = |(_, def): &(&Name, &SearchDef)| {
            let answer = fight.world_mut().inquire(asker, def).ok().map(|it| it.explanation.answer);
            std::cmp::Reverse(answer.map(|answer| (answer.is_ok(), answer.err())))
        };
        searches.iter().min_by_key(reach).map(|(name, _)| name.clone())
    })
}

impl Pointer {
    /// `pawns` are as they were last drawn.
    pub fn handle(
        &mut self,
        stage: &Response,
        pawns: &[Pawn],
        subject: &mut Subject,
        view: &mut View,
    ) -> Result<(), Failure> {
        let (scroll, pressed_at) = stage.ctx.input(|it| (it.smooth_scroll_delta.y, it.pointer.press_origin()));
        if let Some(point) = stage.hover_pos().filter(|_| scroll != 0.0) {
            let about = if view.follows { view.camera.stage.center() } else { point };
            view.camera.zoom((f64::from(scroll) / SCROLL_TO_DOUBLE).exp2(), about);
        }
        let is_fighting = subject.fight().is_some_and(Fight::is_being_played);
        let Some(point) = stage.interact_pointer_pos() else { return Ok(()) };
        if stage.clicked_by(PointerButton::Primary) && !is_fighting {
            view.select(pawn_at(pawns, point).map(|pawn| pawn.id));
        }
        if let Some(origin) = pressed_at.filter(|_| stage.drag_started() && !stage.dragged_by(PointerButton::Middle))
            && let Some(pawn) = pawn_at(pawns, origin).filter(|_| subject.is_still())
        {
            let offset = stage.dragged_by(PointerButton::Primary).then_some(pawn.at - origin);
            self.grab(Grip { who: pawn.id, offset }, subject, view)?;
        }
        if let Some(grip) = &self.grip {
            grip.carry(point, subject, view)?;
        } else if stage.dragged() && (!is_fighting || stage.dragged_by(PointerButton::Middle)) {
            view.camera.pan(stage.drag_delta());
            view.follows = false;
        }
        Ok(())
    }

    /// The selection stays, as it is that character's pick that should be seen to change.
    fn grab(&mut self, grip: Grip, subject: &mut Subject, view: &mut View) -> Result<(), Failure> {
        let asker = *view.selected.get_or_insert(grip.who);
        if let Some(fight) = subject.fight_mut() {
            fight.take.catch_up()?;
            view.live_search = view.live_search.take().or_else(|| likeliest_search(fight, asker));
        }
        // Or the ground would slide away under it as it is put down.
        view.follows &= asker != grip.who;
        self.grip = Some(grip);
        Ok(())
    }

    pub fn is_gripping(&self) -> bool {
        self.grip.is_some()
    }

    /// Writes where it was left into the take. Both its place and its yaw are given, so the way there leaves no trace.
    pub fn put_down(&mut self, subject: &mut Subject) -> Result<(), Failure> {
        let Some(Grip { who, .. }) = self.grip.take() else { return Ok(()) };
        if let (Some(Pose { position, facing }), Some(fight)) = (subject.pose(who), subject.fight_mut()) {
            let yaw = (facing[1].atan2(facing[0]).to_degrees() * 100.0).round() / 100.0;
            [Act::MoveTo(position), Act::TurnTo(yaw)].into_iter().try_for_each(|act| fight.take.play(who, act))?;
        }
        Ok(())
    }
}

impl Grip {
    fn carry(&self, point: Pos2, subject: &mut Subject, view: &View) -> Result<(), Failure> {
        let Some(was) = subject.pose(self.who) else { return Ok(()) };
        let ([x, y], [own_x, own_y, z]) =
            (view.camera.to_ground(point + self.offset.unwrap_or_default()), was.position);
        let pose = match self.offset {
            Some(_) => Pose { position: [x.round(), y.round(), z], ..was },
            None => Pose { facing: [x - own_x, y - own_y, 0.0], ..was },
        };
        // It stays put while the pointer is on its very middle, or off the edge of the world.
        if pose == was || fracas_kernel::Frame::UNREAL.pose(pose.position, pose.facing).is_err() {
            return Ok(());
        }
        match subject {
            Subject::Fight(fight) => Ok(fight.take.run.world.set_pose(self.who, pose)?),
            Subject::Scene(scene) => Ok(scene.put(self.who, pose)?),
        }
    }
}
