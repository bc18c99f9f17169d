//! A hit, a counter and an execution in a headless Bevy app that has its own movement, wall, animation and hit volumes.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::{DVec3, Vec3};
use bevy_transform::prelude::*;
use fracas_format::Source;
use fracas_world::kernel::Frame;
use fracas_world::{Event, EventKind, Extensions, Id, Moment, Pose, Settings, Spawn, Touch, seconds};

const TICK_RATE: u32 = 60;
const RADIUS: f32 = 0.35;
/// The level is one wall, across the hero's path.
const WALL_Z: f32 = -1.8;
/// The host's chop is a little quicker than its clip says.
const ANIMATION_RATE: f64 = 1.25;

#[derive(Resource)]
struct Combat(fracas_world::World);

#[derive(Component)]
struct Fighter(Id);

/// Stands in for a player or an AI: which input it presses on which tick.
#[derive(Component)]
struct Presses(&'static [(u64, &'static str)]);

/// Stands in for an animation player.
#[derive(Component)]
struct Chopping {
    seconds: f64,
    has_touched: bool,
}

fn main() {
    let mut app = App::new();
    app.add_systems(Startup, set_up).add_systems(Update, (press, animate, step, walk).chain());
    (0..5 * TICK_RATE).for_each(|_| app.update());
}

fn set_up(mut commands: Commands) -> Result {
    let content = Source::from_bytes("fight.ron", include_bytes!("../../fight.ron"))?.parse()?;
    let settings = Settings { frame: Frame::BEVY, tick_rate: TICK_RATE, ..Settings::default() };
    let mut combat = fracas_world::World::new(content, Extensions::default(), settings)?;
    let hero = (0.0, Vec3::NEG_Z, Presses(&[(100, "Input.Guard"), (200, "Input.Execute")]));
    let enemy = (-1.2, Vec3::Z, Presses(&[(0, "Input.HeavyAttack"), (90, "Input.HeavyAttack")]));
    for (z, forward, presses) in [hero, enemy] {
        let transform = Transform::from_xyz(0.0, 0.0, z).looking_to(forward, Vec3::Y);
        let spawn = Spawn { host_moves: true, host_sweeps: true, ..Spawn::at(transform.translation, forward) };
        commands.spawn((Fighter(combat.spawn("Fighter", spawn)?), transform, presses));
    }
    commands.insert_resource(Combat(combat));
    Ok(())
}

fn press(mut combat: ResMut<Combat>, fighters: Query<(&Fighter, &Presses)>) -> Result {
    let now = combat.0.ticks();
    for (&Fighter(id), Presses(presses)) in &fighters {
        presses
            .iter()
            .filter(|(tick, _)| *tick == now)
            .try_for_each(|(_, it)| combat.0.inject(id, it, Moment::Pressed))?;
    }
    Ok(())
}

/// The host says how far each chop has got, and what its blade has touched. The world decides whether that counts.
fn animate(
    mut combat: ResMut<Combat>,
    mut choppers: Query<(&Fighter, &Transform, &mut Chopping)>,
    bodies: Query<(&Fighter, &Transform)>,
) -> Result {
    for (&Fighter(id), transform, mut chopping) in &mut choppers {
        let (is_blade_out, tip) = (chopping.seconds > 0.55, transform.translation + transform.forward() * 1.1);
        let touched = bodies.iter().find(|(_, body)| is_blade_out && body.translation.distance(tip) < RADIUS);
        if let Some((&Fighter(target), _)) = touched.filter(|_| !chopping.has_touched) {
            chopping.has_touched = true;
            combat.0.report_contact(
                id,
                Touch { target: Some(target), point: Some(tip.as_dvec3().into()), ..Touch::default() },
            )?;
        }
        chopping.seconds += ANIMATION_RATE / f64::from(TICK_RATE);
        combat.0.set_clip_time(id, seconds(chopping.seconds))?;
    }
    Ok(())
}

fn step(mut commands: Commands, mut combat: ResMut<Combat>, fighters: Query<(Entity, &Fighter, &Transform)>) -> Result {
    combat.0.step()?;
    let name_of = |id| if id == Id(1) { "hero" } else { "enemy" }.to_owned();
    for event in combat.0.events() {
        let Some((entity, &Fighter(who), transform)) = fighters.iter().find(|it| Some(it.1.0) == event.who()) else {
            continue;
        };
        match event {
            Event::MoveStarted { name, .. } if name == "Chop" => {
                commands.entity(entity).insert(Chopping { seconds: 1.0 / f64::from(TICK_RATE), has_touched: false });
            }
            Event::MoveEnded { .. } => _ = commands.entity(entity).remove::<Chopping>(),
            _ if [EventKind::PlayStarted, EventKind::Damaged].contains(&event.kind()) => {
                let (phrases, ahead) = (event.phrases(name_of).join(", "), 0.0 - transform.translation.z);
                println!("tick {}: {} at {ahead:.2} m, {}: {phrases}", combat.0.ticks(), name_of(who), event.kind());
            }
            _ => {}
        }
    }
    Ok(())
}

/// The world says where it wants everyone. The host goes as far as its own physics allows, and says where that is.
fn walk(mut combat: ResMut<Combat>, mut fighters: Query<(&Fighter, &mut Transform)>) -> Result {
    for (&Fighter(id), mut transform) in &mut fighters {
        let Pose { position, facing } = combat.0.character(id)?.wanted_pose();
        let wanted = DVec3::from(position).as_vec3();
        transform.translation = wanted.with_z(wanted.z.max(WALL_Z + RADIUS));
        transform.look_to(DVec3::from(facing).as_vec3(), Vec3::Y);
        combat.0.set_pose(id, Pose::new(transform.translation, *transform.forward()))?;
    }
    Ok(())
}
