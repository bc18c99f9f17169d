//! The window's keys and mouse buttons, on their way to the viewer.

use fracas_viewer::Viewer;
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};

/// Hands over keys in the order that they came, which polling once a frame would lose.
pub struct Keyboard<'a>(pub &'a mut Viewer);

fn key_name(key: KeyCode) -> String {
    let name = format!("{key:?}");
    name.trim_prefix("Key").to_owned()
}

impl EventHandler for Keyboard<'_> {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn key_down_event(&mut self, key: KeyCode, _: KeyMods, is_repeat: bool) {
        self.0.key_down(&key_name(key), is_repeat);
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.0.key_up(&key_name(key));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, _: f32, _: f32) {
        self.0.key_down(&format!("Mouse{button:?}"), false);
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, _: f32, _: f32) {
        self.0.key_up(&format!("Mouse{button:?}"));
    }

    /// On X11 this is the loss of the keyboard's focus.
    fn window_minimized_event(&mut self) {
        self.0.release_keys();
    }
}
