//! Sets a scenario's world up, and notes everything that is wrong on the way.

use fracas_world::{Error, Extensions, Peer, Settings, Spawn, SpotDef, Time, World};

use crate::check::{Problems, keys};
use crate::file::{Actor, PlacedSpot, ScenarioDef, pose};
use crate::names::Names;
use crate::{armies, expect, minds, network, script};

/// The world with its walls, named characters and spots, unless something is an error.
pub(crate) fn stage(def: &ScenarioDef, extensions: &Extensions, problems: &mut Problems) -> Option<(World, Names)> {
    let length = def.length();
    problems.require(
        length > Time::ZERO && length.is_usable(),
        keys!["seconds"],
        "it must be above 0, and at most 86400",
    );
    let names = Names::new(def, problems);
    let mut world = make_world(def, extensions, problems);
    minds::check(def, problems);
    armies::check(def, problems);
    network::check(def, problems);
    expect::check(def, &names, world.as_ref(), problems);
    script::check(def, &names, problems);

    let before = problems.0.len();
    if let Some(world) = &mut world {
        minds::check_tags(def, world, problems);
        for (n, wall) in def.walls.iter().enumerate() {
            let [from, to] = [wall.from, wall.to].map(|[x, y]| [x, y, 0.0]);
            problems.note(keys!["walls", n], world.add_wall(from, to, wall.thickness, wall.material.as_deref()));
        }
        def.characters.iter().enumerate().for_each(|(n, actor)| _ = spawn(world, actor, n, problems));
        for (n, loose) in def.items.iter().enumerate() {
            problems.note(keys!["items", n], world.place_item(&loose.item, pose(loose.position, 0.0)));
        }
        let has_everyone = world.character_count() == def.characters.len();
        for (n, spot) in def.spots.iter().enumerate() {
            place_spot(world, spot, n, has_everyone.then_some(&names), problems);
        }
    } else {
        for (n, actor) in def.characters.iter().enumerate() {
            problems.note(keys!["characters", n, "kind"], def.content.characters.named(&actor.kind));
        }
    }
    // Names stand for ids only if all that came before them is in place.
    let mut world = world.filter(|_| problems.0.len() == before)?;
    script::rehearse(def, &names, &mut world, problems);
    (!problems.has_errors()).then_some((world, names))
}

fn make_world(def: &ScenarioDef, extensions: &Extensions, problems: &mut Problems) -> Option<World> {
    let usual = Settings::default();
    let mut settings =
        Settings { tick_rate: def.tick_rate.unwrap_or(usual.tick_rate), seed: def.seed.unwrap_or(0), ..usual };
    if let Some(network) = &def.network {
        settings.peer = Peer::Server;
        settings.net.update_interval = network.update_interval.unwrap_or(usual.net.update_interval);
        settings.net.near_radius = network.near_radius.unwrap_or(usual.net.near_radius);
    }
    // This links the content a second time, since a world that starts does not give its content's warnings.
    problems.add_of_content(def.content.check(extensions));
    match World::new(def.content.clone(), extensions.clone(), settings) {
        Err(Error::Content(_)) => None,
        made @ Err(Error::OutOfRange { what: "the tick rate", .. }) => problems.note(keys!["tick_rate"], made),
        made => problems.note(keys!["network"], made),
    }
}

fn spawn(world: &mut World, actor: &Actor, n: usize, problems: &mut Problems) -> Option<()> {
    let pose = pose(actor.position, actor.yaw);
    let spawn = Spawn { team: actor.team, control: actor.control, ..Spawn::at(pose.position, pose.facing) };
    let spawned = world.spawn(&actor.kind, spawn);
    let key = match spawned {
        Err(Error::UnknownName { .. }) => "kind",
        _ if actor.yaw.is_finite() => "position",
        _ => "yaw",
    };
    let id = problems.note(keys!["characters", n, key], spawned)?;
    for (place, tag) in actor.tags.iter().enumerate() {
        problems.note(keys!["characters", n, "tags", place], world.add_tag(id, tag));
    }
    for (place, item) in actor.items.iter().enumerate() {
        let path = keys!["characters", n, "items", place];
        if let Some(added) = problems.note(path.clone(), world.add_item(id, item)) {
            problems.require(added.is_ok(), path, "there is no room for it; raise its kind's `capacity`");
        }
    }
    for (pool, &amount) in actor.pools.iter() {
        let (path, held) = (keys!["characters", n, "pools", &**pool], world.character(id).ok()?.pool(pool));
        let change = amount - held.unwrap_or(0.0);
        if let Some(changed) = problems.note(path.clone(), world.change_pool(id, pool, change)) {
            problems.require((changed - change).abs() < 1e-6, path, "it must be from 0 to the pool's `max`");
        }
    }
    Some(())
}

fn place_spot(
    world: &mut World,
    spot: &PlacedSpot,
    n: usize,
    names: Option<&Names>,
    problems: &mut Problems,
) -> Option<()> {
    let def = SpotDef {
        action: &spot.action,
        instigator: &spot.instigator,
        anchor: spot.anchors.then(|| pose(spot.position, spot.yaw)),
        script: None,
    };
    let (id, names) = (problems.note(keys!["spots", n], world.add_spot(def))?, names?);
    for (role, who) in spot.cast.iter() {
        let assigned = names.character(who).and_then(|who| world.assign(id, role, Some(who)));
        problems.note(keys!["spots", n, "cast", &**role], assigned);
    }
    Some(())
}
