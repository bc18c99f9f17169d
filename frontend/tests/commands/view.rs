//! All of `fracas view` that needs no window. The script `tests/window` opens a real one.

use crate::support::{command, complaint};

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_so_and_points_to_run() {
    let output = command(&["view"]).env_remove("DISPLAY").output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), said.lines().count()), (Some(1), 1), "{said}");
    assert!(said.contains("no display") && said.contains("`fracas run`"), "{said}");
}

#[test]
fn mistakes_are_refused_before_a_window_opens() {
    assert!(complaint(&["view", "arna"]).contains("did you mean \"arena\""));
    assert!(complaint(&["view", "arena", "--crowd", "9"]).contains("no `armies`"));
    assert!(complaint(&["view", "examples/duel.json", "--at", "1"]).contains("a scene is one moment"));
    for (option, value, cause) in
        [("--screenshot", "a.ron", ".png"), ("--size", "9", "1280x800"), ("--at", "soon", "number")]
    {
        let output = command(&["view", option, value]).output().unwrap();
        assert!(output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains(cause), "{option}");
    }
}
