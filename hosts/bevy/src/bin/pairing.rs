//! Three heroes, three enemies and a wall in a headless Bevy app, paired from their `Transform`s.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::{DVec3, Vec3};
use bevy_tasks::ComputeTaskPool;
use bevy_transform::prelude::*;
use fracas_format::Source;
use fracas_kernel::{Answer, Body, Draw, Executor, Frame, Hooks, Kernel, Request, SetId, Walls};

const STAGGERED: u32 = 1 << 0;
const COUNTERABLE: u32 = 1 << 1;
const GLIDE_TICKS: u32 = 6;

/// The id is the game's own and the same on every peer, which an `Entity` is not.
#[derive(Component)]
struct Fighter {
    id: u32,
    team: u32,
    state: u32,
}

/// Pressed the button this tick.
#[derive(Component)]
struct Asking;

/// On its way to a slot, and busy until it is there.
#[derive(Component)]
struct Gliding {
    slot: Transform,
    ticks_left: u32,
}

#[derive(Resource)]
struct Pairing {
    kernel: Kernel,
    moves: SetId,
    tick: u64,
    /// Kept from tick to tick, so that none allocates. Sorted by id.
    roster: Vec<(Entity, Body<'static>)>,
    requests: Vec<Request>,
    answers: Vec<Answer>,
}

/// A real game would ask its physics world. This level has one wall, along an x.
#[derive(Resource)]
struct Level {
    wall_x: f64,
}

impl Walls for Level {
    fn blocks(&self, [x, _, _]: [f64; 3], radius_cm: f32) -> bool {
        (x - self.wall_x).abs() < f64::from(radius_cm) / 100.0
    }

    fn is_thread_safe(&self) -> bool {
        true
    }
}

/// Shares large batches with Bevy's own threads, in place of a second pool.
struct BevyTasks;

impl Executor for BevyTasks {
    fn threads(&self) -> usize {
        ComputeTaskPool::get().thread_num()
    }

    fn run(&self, threads: usize, work: &(dyn Fn() + Sync)) {
        ComputeTaskPool::get().scope(|scope| (0..threads).for_each(|_| scope.spawn(async move { work() })));
    }
}

fn main() {
    let mut app = App::new();
    app.add_plugins(TaskPoolPlugin::default())
        .insert_resource(Level { wall_x: -5.5 })
        .add_systems(Startup, (set_up_pairing, spawn_fighters))
        .add_systems(Update, (load_bodies, pair, glide).chain());
    (0..GLIDE_TICKS).for_each(|_| app.update());

    let world = app.world_mut();
    let (_, thrown) = world.query::<(&Fighter, &Transform)>().iter(world).find(|(it, _)| it.id == 5).unwrap();
    assert!(thrown.translation.abs_diff_eq(Vec3::new(6.9, 0.0, -0.4), 1e-4), "the countered enemy reached its slot");
    assert!(thrown.forward().abs_diff_eq(Vec3::NEG_X, 1e-4), "and faces the defender's left");
}

fn set_up_pairing(mut commands: Commands) -> Result {
    let mut kernel = Kernel::new(Frame::BEVY);
    kernel.set_executor(BevyTasks);
    Source::from_bytes("moves.ron", include_bytes!("../../../moves.ron"))?.add_to(&mut kernel)?;
    let flags = [kernel.tag("State.Staggered")?, kernel.tag("Attack.Counterable")?];
    kernel.set_flag_tags(&flags)?;
    let (moves, (roster, requests, answers)) = (kernel.set("Moves")?, Default::default());
    commands.insert_resource(Pairing { kernel, moves, tick: 0, roster, requests, answers });
    Ok(())
}

fn spawn_fighters(mut commands: Commands) {
    let standing = |x, z, forward| Transform::from_xyz(x, 0.0, z).looking_to(forward, Vec3::Y);
    for (id, x) in [(1, 0.0), (2, 6.0), (3, -5.3)] {
        commands.spawn((Fighter { id, team: 0, state: 0 }, standing(x, 0.0, Vec3::NEG_Z), Asking));
    }
    commands.spawn((Fighter { id: 4, team: 1, state: STAGGERED }, standing(0.4, -1.5, Vec3::Z)));
    commands.spawn((Fighter { id: 5, team: 1, state: COUNTERABLE }, standing(7.2, -0.3, Vec3::NEG_X)));
    commands.spawn((Fighter { id: 6, team: 1, state: STAGGERED }, standing(-5.0, -1.4, Vec3::Z)));
}

/// For fighters that have a parent, read `GlobalTransform` instead.
fn load_bodies(mut pairing: ResMut<Pairing>, fighters: Query<(Entity, &Fighter, &Transform, Has<Gliding>)>) -> Result {
    let Pairing { kernel, roster, .. } = &mut *pairing;
    roster.clear();
    roster.extend(fighters.iter().map(|(entity, fighter, transform, busy)| {
        let body = Body::new(fighter.id, transform.translation, *transform.forward());
        (entity, Body { team: Some(fighter.team), flags: fighter.state, busy, ..body })
    }));
    roster.sort_unstable_by_key(|(_, body)| body.id);
    kernel.load(roster.len(), |n| roster[n].1)?;
    Ok(())
}

fn pair(
    mut commands: Commands,
    mut pairing: ResMut<Pairing>,
    level: Res<Level>,
    askers: Query<(Entity, &Fighter), With<Asking>>,
) -> Result {
    let Pairing { kernel, moves, tick, roster, requests, answers } = &mut *pairing;
    requests.clear();
    for (entity, fighter) in &askers {
        requests.push(Request::new(fighter.id, *moves));
        commands.entity(entity).remove::<Asking>();
    }
    // The first to ask is served first, and a query's order may differ between peers.
    requests.sort_unstable_by_key(|request| request.asker);
    kernel.pair(&*requests, Draw { seed: 1, tick: *tick }, Hooks { walls: Some(&*level), ..Hooks::NONE }, answers)?;
    *tick += 1;

    for (request, answer) in requests.iter().zip(answers) {
        let pick = match answer {
            Ok(pick) => pick,
            Err(refusal) => {
                println!("{}: {refusal}", request.asker);
                continue;
            }
        };
        println!("{}: {}, fit {:.2} cm", request.asker, kernel.row(pick.row)?.def().action, pick.fit);
        let slots = kernel.slots(pick.row, pick.cast, request.anchor)?;
        for (role, id) in pick.cast.members() {
            let feet = DVec3::from(slots[role].position).as_vec3();
            println!("  {id} goes {:.2} m ahead, {:.2} m right", 0.0 - feet.z, feet.x);
            let slot = Transform::from_translation(feet).looking_to(Vec3::from(slots[role].facing), Vec3::Y);
            let (entity, _) = roster[roster.partition_point(|(_, body)| body.id < id)];
            commands.entity(entity).insert(Gliding { slot, ticks_left: GLIDE_TICKS });
        }
    }
    Ok(())
}

fn glide(mut commands: Commands, mut gliders: Query<(Entity, &mut Transform, &mut Gliding)>) {
    for (entity, mut transform, mut gliding) in &mut gliders {
        let share = 1.0 / gliding.ticks_left as f32;
        transform.translation = transform.translation.lerp(gliding.slot.translation, share);
        transform.rotation = transform.rotation.slerp(gliding.slot.rotation, share);
        gliding.ticks_left -= 1;
        if gliding.ticks_left == 0 {
            commands.entity(entity).remove::<Gliding>();
        }
    }
}
