//! The CPU time to build a frame of the brawl, beside that of one tick of it. Both run on one thread.
//!
//! A frame is all from reading the world to the triangles that a GPU would be given, panels included.

use std::time::Instant;

use egui::{Context, RawInput, Rect, vec2};
use fracas_scenarios::{BuiltIn, Scenario};
use fracas_viewer::{Failure, Options, Viewer};
use fracas_world::{Extensions, seconds};

/// By then fighters are falling and being replaced.
const WARM_UP: f64 = 6.0;
const FRAMES: usize = 90;
/// The metres across the stage. With none, everyone is shown.
const SPANS: [Option<f64>; 6] = [None, Some(100.0), Some(50.0), Some(25.0), Some(15.0), Some(9.0)];

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() -> Result<(), Failure> {
    let folder = tempfile::tempdir()?;
    println!("fighters  layout  view    frame ms  tick ms  frame/tick  longest pause ms");
    for (size, layout) in [(10_000, "lines"), (10_000, "mixed"), (100_000, "lines"), (100_000, "mixed")] {
        let file = folder.path().join("brawl.ron");
        let armies = format!("size: {size}, mixed: {}", layout == "mixed");
        std::fs::write(&file, BuiltIn::named("brawl")?.text.replace("size: 2000", &armies))?;
        // The tick is timed without the viewer, so that none of its work counts for the tick.
        let mut run = Scenario::open(&file)?.start(&Extensions::default())?;
        run.world.set_executor(fracas_kernel::Serial);
        while run.world.now() < seconds(WARM_UP) {
            run.step()?;
        }
        let mut viewer = Viewer::open(Options { at: Some(seconds(WARM_UP)), ..Options::new(&file) })?;
        let ctx = Context::default();
        let input = || RawInput {
            screen_rect: Some(Rect::from_min_size([0.0; 2].into(), vec2(1280.0, 800.0))),
            ..RawInput::default()
        };
        for span in SPANS {
            viewer.show_span(span);
            let (mut frames, mut ticks, mut pause) = (Vec::new(), Vec::new(), 0.0_f64);
            for _ in 0..FRAMES {
                ticks.push(milliseconds(|| _ = run.step().expect("the brawl runs")));
                let step = milliseconds(|| viewer.key_down("Period", false));
                let frame = milliseconds(|| {
                    let output = ctx.run(input(), |ctx| viewer.show(ctx));
                    std::hint::black_box(ctx.tessellate(output.shapes, output.pixels_per_point));
                });
                frames.push(frame);
                pause = pause.max(step + frame);
            }
            let (frame, tick, view) =
                (median(frames), median(ticks), span.map_or("all".to_owned(), |span| format!("{span} m")));
            println!("{size:8}  {layout:6}  {view:6}  {frame:8.2}  {tick:7.2}  {:10.2}  {pause:16.0}", frame / tick);
        }
    }
    Ok(())
}
