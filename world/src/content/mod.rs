//! Everything that a designer authors, and its linked form that a world plays with.

mod link;
mod names;
mod report;
#[cfg(feature = "schema")]
mod schema;
mod typos;

use std::ops::Deref;

use fracas_kernel::{ActionDef, Kernel, RowDef, Serial};

pub(crate) use link::{Link, Linker, bounds, choice, def, named};
pub(crate) use names::Key;
pub use names::{Name, Named, Ref, Table, TagName};
pub use report::Problem;
pub(crate) use report::Report;

use crate::abilities::{AbilityDef, AbilitySetDef};
use crate::character::CharacterDef;
use crate::clips::ClipDef;
use crate::damage::{DamageDef, MaterialDef, SurfaceSetDef};
use crate::effects::EffectDef;
use crate::equipment::ItemDef;
use crate::extend::Extensions;
use crate::graph::{GraphDef, MoveDef};
use crate::input::{InputDef, Trigger};
use crate::paired::{KindRuleDef, SearchDef, TimelineDef};
use crate::tags::TagRegistry;
use crate::telegraphs::StyleSetDef;
use crate::{abilities, clips, damage, equipment, graph, input, paired, telegraphs, vitals};

/// Declares the content's tables, each of which can be named, linked and merged.
macro_rules! tables {
    ($($(#[$doc:meta])* $table:ident: $ty:ty = $kind:literal,)*) => {
        def! {
            /// All of a game's definitions. Lengths are in centimetres, angles in degrees and times in seconds.
            Content {
                /// Tags that only the game's code uses. Those that a definition names need not be listed.
                tags: Vec<TagName>,
                $($(#[$doc])* $table: Table<$ty>,)*
            }
        }

        named!($($ty = $kind),*);

        impl Content {
            /// Adds all of another content's definitions.
            pub fn append(&mut self, mut other: Self) {
                self.tags.append(&mut other.tags);
                $(self.$table.append(other.$table);)*
            }

            fn declare(&mut self, linker: &mut Linker) {
                $(linker.declare(&mut self.$table);)*
            }
        }
    };
}

tables! {
    /// Kinds of character, to spawn.
    characters: CharacterDef = "kind of character",
    /// Timed tracks, standing in for animations.
    clips: ClipDef = "clip",
    /// What a graph can do.
    moves: MoveDef = "move",
    /// Which input starts which move.
    graphs: GraphDef = "graph",
    /// What a character can do outside its graph.
    abilities: AbilityDef = "ability",
    /// Abilities and effects that are granted together.
    ability_sets: AbilitySetDef = "ability set",
    /// Tags and changes that last a while.
    effects: EffectDef = "effect",
    /// Keys, mappings and chords that come and go together.
    inputs: InputDef = "input",
    /// The trigger of an input action, wherever its key gives none. An action that is not listed fires on the press.
    triggers: Trigger = "trigger",
    /// What attacks are worth.
    damage: DamageDef = "damage config",
    /// What bodies and walls are made of.
    materials: MaterialDef = "material",
    /// The endings that cues get on each surface.
    surface_sets: SurfaceSetDef = "surface set",
    /// Kinds of item.
    items: ItemDef = "item",
    /// What players are shown of telegraphs.
    style_sets: StyleSetDef = "style set",
    /// Paired actions' roles and slots, as in a scene file.
    actions: ActionDef = "action",
    /// Rows that offer paired actions, as in a scene file.
    sets: Vec<RowDef> = "set",
    /// How each paired action plays, under the action's name.
    timelines: TimelineDef = "timeline",
    /// Ways to look for a paired action.
    searches: SearchDef = "search",
    /// Rules that rows can name, which test a character's kind.
    kind_rules: KindRuleDef = "kind rule",
    /// For a set, the tag whose every descendant some row should handle.
    coverage: CoverageRoot = "coverage root",
}

/// A tag whose every descendant a set should handle.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct CoverageRoot(pub TagName);

impl Link for CoverageRoot {
    fn link(&mut self, linker: &mut Linker) {
        self.0.link(linker);
    }
}

// The kernel checks these.
impl Link for ActionDef {}
impl Link for RowDef {}

impl Content {
    /// Every problem, errors and warnings alike.
    pub fn check(&self, extensions: &Extensions) -> Vec<Problem> {
        Linked::new(self.clone(), extensions.clone()).1
    }
}

/// Content that has no errors, with all its names resolved.
pub(crate) struct Linked {
    content: Content,
    pub extensions: Extensions,
    pub tags: TagRegistry,
    pub pairing: paired::Registered,
    /// The buttons of all items' options.
    pub option_inputs: foldhash::HashSet<fracas_kernel::Tag>,
}

impl Linked {
    /// It, and a kernel that knows its actions, unless some problem is an error.
    pub fn new(content: Content, extensions: Extensions) -> (Option<(Self, Kernel)>, Vec<Problem>) {
        let (linked, kernel, report) = Self::despite_errors(content, extensions);
        ((!report.has_errors()).then_some((linked, kernel)), report.problems)
    }

    /// With errors, it is fit only for its tags.
    pub fn despite_errors(mut content: Content, mut extensions: Extensions) -> (Self, Kernel, Report) {
        let mut kernel = Kernel::default();
        kernel.set_executor(Serial);
        let mut linker = Linker::new(kernel);
        content.declare(&mut linker);
        extensions.declare(&mut linker);
        content.link(&mut linker);
        let mut usual_role = paired::RoleTimeline::default();
        usual_role.link(&mut linker);
        let Linker { mut report, mut kernel, mut mentions, .. } = linker;
        let bad_values = report.problems.len();

        let pairing = paired::Registered::new(&content, &usual_role, &extensions, &mut kernel, &mut report);
        let option_inputs = content.items.iter().flat_map(|(_, item)| &item.options).map(|it| it.input.tag()).collect();
        let linked = Self { tags: TagRegistry::new(&mut kernel), content, extensions, pairing, option_inputs };
        for check in [
            clips::check,
            graph::check,
            abilities::check,
            input::check,
            damage::check,
            vitals::check,
            paired::check,
            equipment::check,
            telegraphs::check,
        ] {
            check(&linked, &mut report);
        }
        mentions.note_pairing(&linked, &mut report);
        mentions.check(&linked, &mut report);
        report.drop_echoes(bad_values);
        (linked, kernel, report)
    }
}

impl Deref for Linked {
    type Target = Content;

    fn deref(&self) -> &Content {
        &self.content
    }
}
