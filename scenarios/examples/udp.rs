//! A duel between two clients and a server, each a process of its own, over UDP with renet.
//!
//! ```sh
//! cargo run --example udp -- server   # then, twice:
//! cargo run --example udp -- client
//! ```
//!
//! Each takes an address after its word, by default 127.0.0.1:5000. Anyone who can reach the server may join: a real
//! game uses renet's connect tokens.

use std::error::Error;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant, SystemTime};

use fracas_scenarios::Scenario;
use fracas_world::{Address, Event, Extensions, Id, Peer, Settings, Spawn, World};
use renet::DefaultChannel::ReliableOrdered;
use renet::{ConnectionConfig, RenetClient, RenetServer, ServerEvent};
use renet_netcode::{
    ClientAuthentication, NetcodeClientTransport, NetcodeServerTransport, ServerAuthentication, ServerConfig,
};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// Tells this game from others to renet. The world checks its own version and content.
const GAME: u64 = 0xF4AC45;
const WEST: Id = Id(1);
const EAST: Id = Id(2);

fn main() -> Outcome {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let address = arguments.get(1).map_or("127.0.0.1:5000", |it| it).parse()?;
    match arguments.first().map(|word| &**word) {
        Some("server") => serve(address),
        Some("client") => play(address),
        _ => Err("say `server` or `client`, and then an address if not 127.0.0.1:5000".into()),
    }
}

fn new_world(peer: Peer) -> Outcome<World> {
    Ok(World::new(
        Scenario::open("game")?.def.content,
        Extensions::default(),
        Settings { peer, ..Settings::default() },
    )?)
}

/// Runs a tick, prints its highlights, and waits until the next is due.
fn tick(world: &mut World, start: Instant) -> Outcome {
    for event in world.step()? {
        if matches!(event, Event::PlayStarted { .. } | Event::Damaged { .. }) {
            let name = |id| if id == WEST { "west" } else { "east" }.to_owned();
            println!(
                "{} {} {}",
                event.who().map(name).unwrap_or_default(),
                event.kind(),
                event.phrases(name).join(", ")
            );
        }
    }
    std::thread::sleep((start + TICK * world.ticks() as u32).saturating_duration_since(Instant::now()));
    Ok(())
}

fn print_result(world: &World) -> Outcome {
    for it in [world.character(WEST)?, world.character(EAST)?] {
        println!("result: {} has {:?} health and {:?}", it.id(), it.health(), it.tags());
    }
    Ok(())
}

/// Until both clients have come and gone.
fn serve(address: SocketAddr) -> Outcome {
    let (mut world, socket) = (new_world(Peer::Server)?, UdpSocket::bind(address)?);
    println!("listening on {}", socket.local_addr()?);
    let config = ServerConfig {
        current_time: SystemTime::UNIX_EPOCH.elapsed()?,
        max_clients: 2,
        protocol_id: GAME,
        public_addresses: vec![socket.local_addr()?],
        authentication: ServerAuthentication::Unsecure,
    };
    let (mut renet, mut transport) =
        (RenetServer::new(ConnectionConfig::default()), NetcodeServerTransport::new(config, socket)?);
    let start = Instant::now();
    while world.character_count() < 2 || renet.connected_clients() > 0 {
        renet.update(TICK);
        transport.update(TICK, &mut renet)?;
        while let Some(event) = renet.get_event() {
            match event {
                ServerEvent::ClientConnected { client_id } => {
                    let side = if world.character_count() == 0 { -1.0 } else { 1.0 };
                    let hero = world.spawn("Hero", Spawn::at([70.0 * side, 0.0, 0.0], [-side, 0.0, 0.0]).player())?;
                    world.connect(client_id, Some(hero))?;
                }
                ServerEvent::ClientDisconnected { client_id, .. } => world.disconnect(client_id),
            }
        }
        for client in renet.clients_id() {
            while let Some(bytes) = renet.receive_message(client, ReliableOrdered) {
                if let Err(why) = world.receive(Address::Client(client), &bytes) {
                    eprintln!("dropping client {client}: {why}");
                    renet.disconnect(client);
                }
            }
        }
        tick(&mut world, start)?;
        // What death means is left to a game.
        for id in world.ids() {
            world.set_targetable(id, !world.character(id)?.has_tag("State.Dead"))?;
        }
        for message in world.take_messages() {
            if let Address::Client(client) = message.to {
                renet.send_message(client, ReliableOrdered, message.bytes);
            }
        }
        transport.send_packets(&mut renet);
    }
    print_result(&world)
}

/// Until one of them has been executed, and all is still.
fn play(server_addr: SocketAddr) -> Outcome {
    let own: SocketAddr = match server_addr.ip() {
        ip if ip.is_loopback() => (ip, 0).into(),
        ip if ip.is_ipv4() => (Ipv4Addr::UNSPECIFIED, 0).into(),
        _ => (Ipv6Addr::UNSPECIFIED, 0).into(),
    };
    let (mut world, now) = (new_world(Peer::Client)?, SystemTime::UNIX_EPOCH.elapsed()?);
    let client_id = now.as_nanos() as u64 ^ u64::from(std::process::id());
    let login = ClientAuthentication::Unsecure { server_addr, client_id, user_data: None, protocol_id: GAME };
    let (mut renet, mut transport) = (
        RenetClient::new(ConnectionConfig::default()),
        NetcodeClientTransport::new(now, login, UdpSocket::bind(own)?)?,
    );
    let start = Instant::now();
    while !is_decided(&world) {
        renet.update(TICK);
        transport.update(TICK, &mut renet)?;
        while let Some(bytes) = renet.receive_message(ReliableOrdered) {
            world.receive(Address::Server, &bytes)?;
        }
        if let Some((own, key)) = world.player().and_then(|own| Some((own, choose_key(&world, own)?))) {
            world.key_down(own, key)?;
            world.key_up(own, key)?;
        }
        tick(&mut world, start)?;
        if renet.is_connected() {
            world.take_messages().into_iter().for_each(|message| renet.send_message(ReliableOrdered, message.bytes));
            transport.send_packets(&mut renet)?;
        }
    }
    transport.disconnect();
    print_result(&world)
}

fn is_decided(world: &World) -> bool {
    let is_finished =
        |id| world.character(id).is_ok_and(|it| it.has_tag("State.Dead") && !it.has_tag("State.Staggered"));
    [WEST, EAST].into_iter().any(is_finished) && world.plays().count() == 0
}

/// East chops. West counters when it is warned, and executes when it can.
fn choose_key(world: &World, own: Id) -> Option<&'static str> {
    let (me, foe) = (world.character(own).ok()?, world.character(if own == WEST { EAST } else { WEST }).ok()?);
    let is_warned = world.markers().any(|marker| marker.presenter.as_deref() == Some("Counter"));
    match own {
        _ if me.playing().is_some() || me.has_tag("State.ActionsBlocked") || !world.ticks().is_multiple_of(12) => None,
        EAST => Some("MouseRight"),
        _ if foe.has_tag("State.Staggered") => Some("E"),
        _ => is_warned.then_some("Q"),
    }
}
