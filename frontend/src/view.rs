//! `fracas view`: the window that the viewer draws in.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use fracas_format::wording::plain;
use fracas_viewer::{Options, Viewer};
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{conf::Conf, window};

use crate::Failure;
use crate::keyboard::Keyboard;
use crate::options::ViewOptions;

/// egui learns the sizes of things by laying them out, so its first frames are not yet right.
const SETTLING_FRAMES: u32 = 4;
/// In seconds. After a longer stall, as when the window is dragged, the fight goes on from where it was.
const LONGEST_FRAME: f64 = 0.25;
/// In points. A window that is larger both ways has everything drawn larger.
const ROOMY: [f32; 2] = [1600.0, 1000.0];
/// What miniquad reports for one notch of the wheel. egui-macroquad takes 90 to be a line on every system.
const NOTCH: f32 = if cfg!(windows) {
    120.0
} else if cfg!(target_os = "macos") {
    10.0
} else {
    1.0
};

pub fn view(options: ViewOptions) -> Result<(), Failure> {
    let viewer = Viewer::open(Options {
        adjustments: options.changes.with_length(None),
        at: options.at,
        select: options.select,
        span: options.span,
        executor: Arc::new(options.threads.executor()?),
        rewind_memory: (options.scrub_memory as usize).saturating_mul(1 << 20),
        ..Options::new(options.scenario)
    })?;
    let [window_width, window_height] = options.size;
    let high_dpi = options.screenshot.is_none();
    let conf = Conf { window_title: "Fracas".to_owned(), window_width, window_height, high_dpi, ..Conf::default() };

    // miniquad's only way to say that it has no window is to panic.
    let (usual_hook, outcome) = (panic::take_hook(), Rc::new(RefCell::new(None)));
    panic::set_hook(Box::new(|_| {}));
    let shared = outcome.clone();
    let opened = panic::catch_unwind(AssertUnwindSafe(|| {
        macroquad::Window::from_config(conf, async move {
            panic::set_hook(usual_hook);
            // A window that is closed drops this future, so `show` never returns.
            shared.replace(Some(Ok(())));
            shared.replace(Some(show(viewer, options.size, options.screenshot).await));
        });
    }));
    match (opened, outcome.take()) {
        (Ok(()), Some(outcome)) => outcome,
        (Err(bug), Some(_)) => panic::resume_unwind(bug),
        (failure, None) => {
            let said = failure
                .err()
                .and_then(|it| it.downcast_ref::<String>().cloned().or(it.downcast_ref::<&str>().map(|&it| it.into())));
            let cause = said.map(|said| format!(" ({said})")).unwrap_or_default();
            Err(format!(
                "there is no display to open a window on{cause}; `fracas run` prints a scenario's timeline instead"
            )
            .into())
        }
    }
}

async fn show(mut viewer: Viewer, size: [i32; 2], screenshot: Option<PathBuf>) -> Result<(), Failure> {
    let (subscriber, mut last) = (register_input_subscriber(), Instant::now());
    // On X11 a window opens with its size in pixels, whatever the DPI.
    if screenshot.is_none() && window::dpi_scale() > 1.0 && window::screen_size().0 == size[0] as f32 {
        let [width, height] = size.map(|side| (side as f32 * window::dpi_scale()) as u32);
        window::set_window_size(width, height);
    }
    egui_macroquad::cfg(|ctx| {
        ctx.options_mut(|options| {
            options.zoom_with_keyboard = false;
            options.line_scroll_speed *= 90.0 / NOTCH;
        });
    });
    for frame in 1_u32.. {
        let seconds = std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f64().min(LONGEST_FRAME);
        if screenshot.is_none() {
            repeat_all_miniquad_input(&mut Keyboard(&mut viewer), subscriber);
            viewer.advance(seconds);
        }
        egui_macroquad::ui(|ctx| {
            ctx.set_pixels_per_point(pixels_per_point(if screenshot.is_some() { 1.0 } else { window::dpi_scale() }));
            viewer.show(ctx);
        });
        egui_macroquad::draw();
        viewer.take_log().iter().for_each(|line| eprintln!("{}", plain(line)));
        if let Some(path) = screenshot.as_ref().filter(|_| frame == SETTLING_FRAMES) {
            return save_screen(path);
        }
        macroquad::window::next_frame().await;
    }
    Ok(())
}

/// egui-macroquad passes on a change of DPI, but not the DPI that a window opens with.
fn pixels_per_point(dpi: f32) -> f32 {
    let (width, height) = window::screen_size();
    let room = (width / dpi / ROOMY[0]).min(height / dpi / ROOMY[1]);
    dpi * ((room * 4.0).floor() / 4.0).max(1.0)
}

fn save_screen(path: &Path) -> Result<(), Failure> {
    let screen = macroquad::texture::get_screen_data();
    // Its rows run from the bottom up, and what was drawn translucent has left holes in its alpha.
    let rows = screen.bytes.chunks(usize::from(screen.width) * 4).rev();
    let pixels = Vec::from_iter(rows.flat_map(|row| row.chunks(4)).flat_map(|pixel| &pixel[..3]).copied());
    let (width, height) = (screen.width.into(), screen.height.into());
    image::save_buffer_with_format(path, &pixels, width, height, image::ColorType::Rgb8, image::ImageFormat::Png)
        .map_err(|error| format!("{} cannot be written: {error}", plain(&path.display().to_string())).into())
}
