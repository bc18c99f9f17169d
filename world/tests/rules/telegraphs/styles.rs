//! Which style answers an announcement, and where its marker goes.

use fracas_world::kernel::Frame;
use fracas_world::{Event, Extensions, Pose, Settings, Spawn};

use super::stage::*;
use crate::support::{settings, world_with};

const FLARE: &str = r#"(blocked_tags: ["Attack.Counterable"], presenter: "Flare")"#;

/// The presenter for some tags under `Attack`, or nothing.
fn chosen(styles: &str, tags: &[&str]) -> String {
    let tags = Vec::from_iter(tags.iter().map(|tag| format!("Attack.{tag}")));
    let mut world = styled(&windup(&format!("tags: {tags:?}")), &format!("styles: [{styles}]"));
    midway(&mut world);
    presenters(&world).concat()
}

#[test]
fn a_cross_is_for_the_unblockable_and_a_flare_for_the_rest_but_the_counterable() {
    let styles = format!(r#"{FLARE}, (required_tags: ["Attack.Unblockable"], priority: 10, presenter: "Cross")"#);
    for (tags, presenter) in [
        (&[][..], "Flare"),
        (&["Unparryable"], "Flare"),
        (&["Unblockable"], "Cross"),
        (&["Unblockable", "Unparryable"], "Cross"),
        (&["Unblockable", "Counterable"], "Cross"),
        (&["Counterable"], ""),
    ] {
        assert_eq!(chosen(&styles, tags), presenter, "{tags:?}");
    }
}

#[test]
fn a_style_needs_all_of_its_required_tags() {
    let styles = format!(
        r#"{FLARE}, (required_tags: ["Attack.Unblockable", "Attack.Unparryable"], priority: 10, presenter: "Cross")"#
    );
    assert_eq!(chosen(&styles, &["Unblockable"]), "Flare");
    assert_eq!(chosen(&styles, &["Unblockable", "Unparryable"]), "Cross");
}

#[test]
fn of_equal_styles_the_first_wins() {
    assert_eq!(chosen(r#"(priority: -1, presenter: "Low"), (presenter: "One"), (presenter: "Two")"#, &[]), "One");
}

#[test]
fn a_tag_matches_those_above_it_and_not_those_below() {
    for (style, tag, presenter) in [
        (r#"required_tags: ["Attack.Heavy"]"#, "Heavy.Slam", "none"),
        (r#"required_tags: ["Attack.Heavy.Slam"]"#, "Heavy", ""),
        (r#"blocked_tags: ["Other", "Attack.Heavy"]"#, "Heavy.Slam", ""),
        (r#"blocked_tags: ["Attack.Heavy.Slam"]"#, "Heavy", "none"),
    ] {
        assert_eq!(chosen(&format!("({style})"), &[tag]), presenter, "{style}");
    }
}

#[test]
fn another_set_replaces_the_markers_and_none_turns_them_off() {
    let mut world = stage(&windup(""), "");
    midway(&mut world);
    for (set, lines) in
        [(Some("Plain"), &[][..]), (Some("Other"), &["52 hidden Flare", "52 shown Glow"]), (None, &["53 hidden Glow"])]
    {
        world.set_styles(HERO, set).unwrap();
        assert_eq!(log(&mut world, 1), lines);
        assert_eq!(world.styles_of(HERO).map(|name| &**name), set);
    }
    run(&mut world, 50);
    assert_eq!(midway(&mut world), []);
}

#[test]
fn a_marker_is_on_the_announced_socket_or_else_its_styles_or_else_the_origin() {
    for (telegraph, style, socket, x) in [
        (r#"socket: "head""#, r#"socket: "tail""#, Some("head"), 10.0),
        ("", r#"socket: "tail""#, Some("tail"), -200.0),
        (r#"socket: "wing""#, r#"socket: "tail""#, Some("wing"), 0.0),
        ("", "", None, 0.0),
    ] {
        let shown = midway(&mut styled(&windup(telegraph), &format!("styles: [({style})]"))).remove(0);
        assert_eq!((shown.socket.as_deref(), shown.position), (socket, [x, 0.0, 0.0]));
    }
}

#[test]
fn a_marker_follows_its_socket_in_the_hosts_frame() {
    let settings = Settings { frame: Frame::GODOT, ..settings() };
    let mut world = world_with(content_of(&windup(r#"socket: "tail""#), ""), Extensions::default(), settings);
    world.spawn("Foe", Spawn::at([1.0, 2.0, 3.0], [0.0, 0.0, -1.0])).unwrap();
    world.spawn("Hero", Spawn::at([1.0, 2.0, 0.5], [0.0, 0.0, 1.0]).player()).unwrap();
    assert_eq!(midway(&mut world)[0].position.map(rounded), [1.0, 2.0, 5.0]);
    world.set_pose(FOE, Pose::new([7.0, 1.0, 3.0], [1.0, 0.0, 0.0])).unwrap();
    let [Event::MarkerUpdated { position, .. }] = run(&mut world, 1)[..] else { panic!("{:?}", world.events()) };
    assert_eq!(position.map(rounded), [5.0, 1.0, 3.0]);
}
