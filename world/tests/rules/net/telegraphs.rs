//! Each peer works out its own player's warnings.

use fracas_world::{Moment, seconds};

use super::arena::*;

fn wind_up(online: &mut Online) {
    online.server.world.inject(FOE, "Do.Cut", Moment::Pressed).unwrap();
    online.run(70);
}

#[test]
fn a_client_works_out_a_warning_from_the_clip_and_a_dedicated_server_shows_none() {
    let mut online = arena().watched();
    wind_up(&mut online);
    assert_eq!([MarkerShown, MarkerHidden].map(|it| online.ticks(it)), ["- | 8 | -", "- | 33 | -"]);
}

#[test]
fn a_window_that_opened_between_updates_is_shown_once() {
    let mut online = Arena { net: Default::default(), ..arena() }.played_by(&[HERO]);
    wind_up(&mut online);
    assert_eq!(online.ticks(MarkerShown), "- | 14");
}

#[test]
fn a_listen_server_warns_its_own_player() {
    let mut online = Arena { hero: at(0.0, 0.0, 0.0).player(), ..arena() }.played_by(&[FOE]);
    online.press("Cut", 60);
    assert_eq!(online.ticks(MarkerShown), "9 | -");
}

#[test]
fn a_marker_is_shown_only_on_the_peer_that_calls_for_it() {
    let mut online = arena().watched();
    for world in [&mut online.server.world, &mut online.clients[1].world] {
        world.show_marker(FOE, &["State.Marked"], None, seconds(1.0)).unwrap();
    }
    online.run(20);
    assert_eq!(online.each(|it| it.world.markers().count()), [0, 0, 1]);
}

#[test]
fn the_servers_changes_of_team_and_exclusions_reach_the_team_test() {
    for is_exclusion in [false, true] {
        let mut online = arena().played_by(&[HERO]);
        let server = &mut online.server.world;
        if is_exclusion { server.set_never_enemies(FOE, &[HERO]) } else { server.set_team(FOE, Some(1)) }.unwrap();
        wind_up(&mut online);
        assert_eq!(online.ticks(MarkerShown), "- | -");
    }
}
