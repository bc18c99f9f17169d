//! Moves and the graphs that lead to them, as they are authored.

use fracas_kernel::PickerDef;

use crate::clips::ClipDef;
use crate::content::{Linked, Ref, Report, TagName, choice, def};
use crate::input::Moment;
use crate::paired::SearchDef;
use crate::vitals::PoolAmount;

def! {
    /// What a character can start while it is in no move.
    GraphDef {
        /// From the root.
        transitions: Vec<Transition>,
        /// Other graphs whose transitions join these while their tags are held.
        sub_graphs: Vec<SubGraph>,
        /// Any of these shuts the graph, but stops no move that is running. Default `State.ActionsBlocked`.
        block_tags: Vec<TagName> = vec!["State.ActionsBlocked".into()],
    }
}

def! {
    /// A graph within another.
    SubGraph {
        /// Its own block tags shut just this part.
        graph: Ref<GraphDef>,
        /// The character needs all of these.
        required_tags: Vec<TagName>,
    }
}

def! {
    /// A node of a graph. It has either a clip or a search.
    MoveDef {
        /// Played to its end, and then the graph is at its root again.
        clip: Option<Ref<ClipDef>>,
        /// The move is over as soon as the paired action that this finds begins.
        paired: Option<Ref<SearchDef>>,
        /// A move with a clip, for when the search finds nothing. With none, or one that cannot be paid for, the press
        /// goes to the next that wants it.
        on_failure: Option<Ref<MoveDef>>,
        /// From this move. If its clip has action windows, they are taken only in those.
        transitions: Vec<Transition>,
        /// Inputs that stop it and go to the root.
        cancels: Vec<TagName>,
        /// Paid as it starts. A transition to a move that cannot be paid for fails as a condition does.
        cost: Vec<PoolAmount>,
        /// The rate of its clip. Default 1.
        rate: f64 = 1.0 => rate,
        /// Whether a character with targeting chooses a target as it starts, and turns to that. Default `true`.
        aims: bool = true,
    }
}

def! {
    /// A way into a move.
    Transition {
        /// It must be this very tag, not one below it.
        input: TagName,
        /// Default pressed.
        moment: Moment = Moment::Pressed,
        /// The move.
        to: Ref<MoveDef>,
        /// Without all of these, the transition is as good as absent.
        required_tags: Vec<TagName>,
        /// With any of these, likewise.
        blocked_tags: Vec<TagName>,
        /// If one fails, a lower transition is tried. If all of those fail too, the input is lost.
        conditions: Vec<Condition>,
        /// The highest that passes is taken, and of equals the first.
        priority: i32,
    }
}

choice! {
    /// What a transition can ask.
    Condition {
        /// A pool holds at least this much.
        PoolAtLeast(pool_at_least: PoolAmount),
        /// A pool holds at most this much.
        PoolAtMost(pool_at_most: PoolAmount),
        /// A search would find a paired action.
        PairedAvailable(paired_available: Ref<SearchDef>),
        /// A picker finds at least its `min_targets` among the enemies.
        Picker(picker: PickerDef),
        /// The current target has all of these tags.
        TargetHas(target_has: Vec<TagName>),
        /// There is a current target, and it has none of these tags.
        TargetLacks(target_lacks: Vec<TagName>),
        /// The current target is no farther than this.
        TargetWithin(target_within: f64),
        /// The current target is at least this far.
        TargetBeyond(target_beyond: f64),
    }
}

pub(crate) fn check(content: &Linked, report: &mut Report) {
    report.each_named("moves", &content.moves, |report, _, def| {
        if def.clip.is_some() == def.paired.is_some() {
            report.error("clip_or_search", "a move plays a `clip` or starts a `paired` search; give exactly one");
        }
        match &def.on_failure {
            Some(_) if def.paired.is_none() => {
                report.error_at("on_failure", "cannot_fail", "only a search can fail; remove this")
            }
            Some(other) if other.known().is_some_and(|other| content.moves[other].clip.is_none()) => {
                report.error_at(
                    "on_failure",
                    "failure_searches",
                    "it must name a move with a clip; to search more widely, list more sets",
                );
            }
            _ => {}
        }
    });
    report.each_named("graphs", &content.graphs, |report, name, _| {
        let top = content.graphs.key(name).expect("it is in the table");
        let (mut reached, mut open) = (vec![top], vec![top]);
        while let Some(graph) = open.pop() {
            for inner in content.graphs[graph].sub_graphs.iter().filter_map(|sub| sub.graph.known()) {
                if reached.contains(&inner) {
                    let inner = content.graphs.name(inner);
                    return report.error_at(
                        "sub_graphs",
                        "repeated_graph",
                        format_args!("they reach {inner:?} twice, or in a circle; remove one way to it"),
                    );
                }
                reached.push(inner);
                open.push(inner);
            }
        }
    });
}
