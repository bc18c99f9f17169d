//! How far a server believes a client, and how much it keeps for one.

use fracas_world::{
    Address, Blow, Error, Event, Id, NetSettings, Pose, Rejection, Request, Settings, Touch, World, seconds,
};

use super::arena::*;
use super::messages::frame;
use super::trust::{CLIENT, hosted, hosted_in, report};

/// Its dodge covers 30 cm on each of 30 ticks, where a walk covers 4.
fn with_a_fast_dodge() -> Arena {
    edited(&[("forward: -90", "forward: -900")])
}

#[test]
fn a_view_counts_as_half_a_second_old_at_most() {
    // The blade, its width and the body come to 170. The slack adds 50, and half a second's walk 200.
    for (x, health) in [(415.0, 75.0), (425.0, 100.0)] {
        let mut online = hosted();
        online.links[0][1].latency = seconds(5.0);
        online.run(40);
        online.put(FOE, x, 0.0);
        online.press("Cut", 32);
        report(&mut online, FOE, 20);
        assert_eq!(online.server.health(FOE), health, "{x}");
    }
}

#[test]
fn a_target_that_outruns_its_walk_is_allowed_for_at_that_speed() {
    // It is at most 450 away when the report comes, and 170, 50 and nine ticks of 30 come to 490.
    let mut online = hosted_in(with_a_fast_dodge());
    online.press("Cut", 28);
    online.server.world.activate(FOE, "Dodge").unwrap().unwrap();
    online.run(4);
    report(&mut online, FOE, 20);
    assert_eq!(online.server.health(FOE), 75.0);
}

#[test]
fn a_reported_point_is_shown_however_far_the_fight_is_from_the_origin() {
    let mut online = hosted();
    online.server.world.set_pose(HERO, at(9000.0, 0.0, 0.0).pose).unwrap();
    online.put(FOE, 9150.0, 0.0);
    online.run(10);
    online.press("Cut", 32);
    let point = [9140.0, 10.0, 160.0];
    online.own().report_contact(HERO, Touch { target: Some(FOE), point: Some(point), ..Touch::default() }).unwrap();
    online.run(10);
    assert_eq!(found!(online.server, Event::Hit(hit) => hit.point)[0].1, point);
}

#[test]
fn a_host_that_keeps_overstepping_gets_a_quarter_second_ahead_and_then_only_its_speed() {
    // On the ground 1.1 times 400 cm/s, and upward 6000. After the first step come 49 ticks.
    for (axis, step, end) in [(0, -20.0, -110.0 - 49.0 * 4.4), (2, 200.0, 1500.0 + 49.0 * 60.0)] {
        let mut online = hosted();
        for _ in 0..50 {
            let mut position = online.clients[0].of(HERO).pose().position;
            position[axis] += step;
            online.own().set_pose(HERO, Pose::new(position, [1.0, 0.0, 0.0])).unwrap();
            online.run(1);
        }
        online.run(10);
        let reached = online.server.of(HERO).pose().position[axis];
        assert!((reached - end).abs() < 0.01, "{reached}");
    }
}

#[test]
fn a_host_may_follow_root_motion_that_is_faster_than_a_walk() {
    let mut online = hosted_in(with_a_fast_dodge());
    online.press("Dodge", 0);
    for _ in 0..45 {
        online.run(1);
        let wanted = online.clients[0].of(HERO).wanted_pose();
        online.own().set_pose(HERO, wanted).unwrap();
    }
    assert_eq!((feet(&online.server.world, HERO), online.server.count(TooFast)), ([-900.0, 0.0], 0));
}

#[test]
fn a_hosts_steps_within_a_tick_add_up() {
    let mut online = hosted();
    [-30.0, -70.0].into_iter().for_each(|x| online.own().set_pose(HERO, at(x, 0.0, 0.0).pose).unwrap());
    online.run(20);
    assert_eq!(online.each(|it| feet(&it.world, HERO)), [[-70.0, 0.0]; 2]);
}

#[test]
fn a_client_may_send_a_burst_of_64_kib_and_then_256_bytes_a_tick() {
    // Even what is refused counts, and each message for a little more than its length.
    let server = &mut arena().played_by(&[HERO]).server.world;
    let read = |server: &mut World| {
        (0..99).take_while(|_| server.receive(CLIENT, &[255; 4096]) == Err(Rejection::Malformed)).count()
    };
    assert_eq!(read(server), 15);
    crate::support::run(server, 16);
    assert_eq!((read(server), server.receive(CLIENT, &[255; 4096])), (1, Err(Rejection::Flooding)));
}

#[test]
fn a_server_keeps_only_so_many_frames_that_are_not_yet_due() {
    let (server, mut kept) = (&mut arena().played_by(&[HERO]).server.world, 0);
    server.receive(CLIENT, &frame::<u8>(0, &[])).unwrap();
    for _ in 0..90 {
        server.step().unwrap();
        kept += (0..5000).take_while(|_| server.receive(CLIENT, &frame::<u8>(100, &[])).is_ok()).count();
    }
    assert_eq!(kept, 2048);
}

#[test]
fn each_clients_backlog_gets_the_same_share_of_a_tick_and_none_is_lost() {
    let mut online = arena().watched();
    let locks = frame(0, &vec![(1_u8, Request::Lock(Some(Id(99)))); 8]);
    for client in (0..10).flat_map(|_| [0, 1]) {
        online.server.world.receive(Address::Client(client), &locks).unwrap();
    }
    let served = [(); 2].map(|()| {
        online.run(1);
        let failures = found!(online.server, Event::RequestFailed { who, .. } => *who);
        [HERO, ONLOOKER].map(|id| failures.iter().filter(|it| it.1 == id).count())
    });
    assert_eq!(served, [[64; 2], [80; 2]]);
}

#[test]
fn a_snapshot_counts_what_is_kept_for_each_client_which_a_fight_does_not_grow() {
    let bytes = |online: &Online| online.server.world.snapshot().unwrap().bytes();
    let mut online = arena().played_by(&[HERO]);
    (0..40).for_each(|n| _ = online.server.world.spawn("Fighter", at(900.0, 100.0 * f64::from(n - 20), 0.0)).unwrap());
    online.run(1);
    let alone = bytes(&online);
    online.join(ONLOOKER);
    let joined = bytes(&online);
    assert!((1 << 10..16 << 10).contains(&(joined - alone)), "{alone} {joined}");

    (0..3).for_each(|_| online.press("Cut", 70));
    assert!(bytes(&online) < joined + 1024);
    for _ in 0..200 {
        online.server.world.strike(Blow::new("Cut", HERO, FOE)).unwrap();
    }
    online.run(60);
    assert!(bytes(&online) < joined + 1024);
    online.server.world.step().unwrap();
    let with_messages = bytes(&online);
    let sent: usize = online.server.world.take_messages().iter().map(|it| it.bytes.len()).sum();
    assert_eq!(with_messages, bytes(&online) + sent);
}

#[test]
fn the_delay_that_a_slow_link_called_for_is_given_back_gradually() {
    // Of 31 ticks, 26 are then to spare. Each whole four seconds takes off half of what is left.
    let mut online = Arena { net: NetSettings::default(), ..arena() }.played_by(&[HERO]);
    online.lag(0.3, 0.0);
    online.run(30);
    online.lag(0.04, 0.0);
    online.run(320);
    [500, 1650, 10].into_iter().for_each(|ticks| online.press("Flick", ticks));
    assert_eq!(online.server.ticks_of(MoveStarted), [350 + 31, 850 + 18, 2500 + 5]);
}

#[test]
fn net_settings_are_checked() {
    let usual = NetSettings::default();
    for (net, is_good) in [
        (NetSettings { update_interval: seconds(1.0), most_near: 4096, ..usual }, true),
        (NetSettings { update_interval: seconds(1.01), ..usual }, false),
        (NetSettings { near_radius: f64::NAN, ..usual }, false),
        (NetSettings { most_near: 0, ..usual }, false),
        (NetSettings { most_near: 4097, ..usual }, false),
    ] {
        let made = World::new(Default::default(), Default::default(), Settings { net, ..Settings::default() });
        assert_eq!(matches!(made, Err(Error::OutOfRange { .. })), !is_good, "{net:?}");
    }
}
