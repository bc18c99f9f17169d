//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, ValueEnum, value_parser};
use fracas_kernel::{Backend, Error, MAX_BODIES, Rayon};
use fracas_scenarios::Adjustments;
use fracas_world::{TagNaming, Time};

const MOST_THREADS: i64 = 1024;

/// Melee combat for any engine: whole fights, and who can execute, counter or grab whom.
#[derive(Parser)]
#[command(name = "fracas", version)]
pub enum Command {
    /// Show each request's top-ranked row, as if it were the only request.
    Find(PairingOptions),
    /// Serve the requests in order, so that nobody is in two casts.
    Pair(PairingOptions),
    /// Name the built-in scenarios.
    List,
    /// Run a scenario, print its timeline, and judge its expectations.
    Run(RunOptions),
    /// Watch and play a scenario in a window, or study a scene file there.
    View(ViewOptions),
    /// Report every problem of a scenario or of a file that one includes.
    Check {
        /// A built-in scenario's name, or a file in JSON or RON.
        #[arg(value_name = "NAME|FILE")]
        scenario: PathBuf,
    },
    /// Print a built-in scenario's file, or the sample game's, to read or to start from.
    Show {
        /// A name from `fracas list`, or `game`.
        name: String,
    },
    /// Print a JSON Schema of the scenario file, for editors.
    Schema,
    /// Print a paired action's offsets, as its clips' start poses give them.
    Offsets {
        #[command(flatten)]
        options: ToolOptions,
        /// One of its actions.
        action: String,
    },
    /// Print an item's input mappings, brought into line with its keys, or their problems.
    Mappings {
        tool: MappingTool,
        #[command(flatten)]
        options: ToolOptions,
        /// One of its items.
        item: String,
        #[command(flatten)]
        naming: Naming,
    },
    /// List the tags that input actions need and the content lacks.
    Tags {
        #[command(flatten)]
        options: ToolOptions,
        #[command(flatten)]
        naming: Naming,
    },
}

#[derive(Args)]
pub struct ToolOptions {
    /// A scenario or a file that one includes, or a built-in one's name.
    #[arg(value_name = "NAME|FILE")]
    pub file: PathBuf,
    /// Print JSON in place of RON.
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum MappingTool {
    /// Add a mapping for each action that has none.
    Populate,
    /// Do that, and remove each whose action has no key.
    Sync,
    /// Report what is wrong.
    Validate,
}

#[derive(Args)]
pub struct Naming {
    /// Taken off the front of an action's name.
    #[arg(long, value_name = "TEXT", default_value = TagNaming::default().strip)]
    pub strip: String,
    /// Put in its place, to make the tag.
    #[arg(long, value_name = "TEXT", default_value = TagNaming::default().prefix)]
    pub prefix: String,
}

#[derive(Args)]
pub struct RunOptions {
    /// A built-in scenario's name, or a file in JSON or RON.
    #[arg(value_name = "NAME|FILE")]
    pub scenario: PathBuf,
    /// Print one object in place of the timeline.
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub changes: Changes,
    /// In a scenario with a network, print the timeline of this player's client in place of the server's.
    #[arg(long, value_name = "NAME", conflicts_with = "json")]
    pub client: Option<String>,
    /// How long to run. The expectations are then not judged.
    #[arg(long, value_name = "S", value_parser = length)]
    pub seconds: Option<Time>,
    #[command(flatten)]
    pub threads: Threads,
}

#[derive(Args)]
pub struct Changes {
    /// In place of the scenario's own seed.
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The size of its two armies together. The expectations are then not judged.
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=MAX_BODIES as i64))]
    crowd: Option<u32>,
}

impl Changes {
    pub fn with_length(&self, seconds: Option<Time>) -> Adjustments {
        Adjustments { seed: self.seed, crowd: self.crowd, seconds }
    }
}

#[derive(Args)]
pub struct ViewOptions {
    /// A built-in scenario's name, a scenario file or a scene file.
    #[arg(value_name = "NAME|FILE", default_value = "arena")]
    pub scenario: PathBuf,
    #[command(flatten)]
    pub changes: Changes,
    /// Open at this moment, paused.
    #[arg(long, value_name = "SECONDS", value_parser = moment)]
    pub at: Option<Time>,
    /// Save a picture of the window, and exit.
    #[arg(long, value_name = "FILE.png", value_parser = picture)]
    pub screenshot: Option<PathBuf>,
    /// The character to select and follow. By default, the first player or asker.
    #[arg(long, value_name = "NAME|ID")]
    pub select: Option<String>,
    /// How much ground the stage's shorter side shows.
    #[arg(long, value_name = "METRES", value_parser = span)]
    pub span: Option<f64>,
    /// The window's size, which a high DPI enlarges unless it is for a screenshot.
    #[arg(long, value_name = "WxH", default_value = "1280x800", value_parser = size)]
    pub size: [i32; 2],
    /// The most memory to keep for scrubbing. With less, going back takes longer.
    #[arg(long, value_name = "MiB", default_value_t = 512)]
    pub scrub_memory: u32,
    #[command(flatten)]
    pub threads: Threads,
}

fn moment(text: &str) -> Result<Time, &'static str> {
    let time = text.parse().ok().map(Time::from_seconds).filter(|time| time.is_usable());
    time.ok_or("it must be a number from 0 to 86400")
}

/// So that a slip such as `--screenshot fight.ron` writes over no scenario.
fn picture(text: &str) -> Result<PathBuf, &'static str> {
    text.to_lowercase().ends_with(".png").then(|| text.into()).ok_or("its name must end in .png")
}

fn span(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|metres| (1.5..=1e6).contains(metres)).ok_or("it must be a number from 1.5 to 1000000")
}

fn size(text: &str) -> Result<[i32; 2], &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (200..=8192).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("it must be a width and a height from 200 to 8192, as in 1280x800")
}

fn length(text: &str) -> Result<Time, &'static str> {
    let time = text.parse().ok().map(Time::from_seconds).filter(|&time| time > Time::ZERO && time.is_usable());
    time.ok_or("it must be a number above 0, and at most 86400")
}

#[derive(Args)]
pub struct Threads {
    /// The most threads to use. By default one for each core. Results never depend on it.
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
}

impl Threads {
    pub fn executor(&self) -> Result<Rayon, Error> {
        let wanted = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        Ok(wanted.map(Rayon::with_threads).transpose()?.unwrap_or_default())
    }
}

#[derive(Clone, Copy)]
pub enum Operation {
    Find,
    Pair,
}

#[derive(Args)]
pub struct PairingOptions {
    /// A scene file, in JSON or RON. With none, a battle is generated.
    pub file: Option<PathBuf>,
    /// The size of the generated battle.
    #[arg(long, value_name = "N", default_value_t = 10_000, conflicts_with = "file")]
    #[arg(value_parser = value_parser!(u32).range(..=MAX_BODIES as i64))]
    pub crowd: u32,
    /// The seed of the generated battle and of its draws. A file has its own.
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "file")]
    pub seed: u64,
    /// Print an array with one object for each request.
    #[arg(long)]
    pub json: bool,
    /// Say why this character's requests got their answers, row by row and body by body.
    #[arg(long, value_name = "ID")]
    pub explain: Option<u32>,
    #[command(flatten)]
    pub threads: Threads,
    /// The instruction set. Answers never depend on it.
    #[arg(long, value_enum, default_value_t = Simd::Auto)]
    pub simd: Simd,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Simd {
    Auto,
    Portable,
    Avx2,
    Avx512,
}

impl From<Simd> for Backend {
    fn from(simd: Simd) -> Self {
        match simd {
            Simd::Auto => Self::best(),
            Simd::Portable => Self::Portable,
            Simd::Avx2 => Self::Avx2,
            Simd::Avx512 => Self::Avx512,
        }
    }
}
