//! What can be wrong with a damage config and its hit effects.

use super::{DamageDef, EffectRow, HitEffect, Side, SurfaceScale};
use crate::clips::ClipDef;
use crate::content::{Key, Linked, Ref, Report};
use crate::graph::GraphDef;

pub(crate) fn check(content: &Linked, report: &mut Report) {
    report.each_named("damage", &content.damage, |report, _, def| {
        if def.direction == Some([0.0; 3]) {
            report.error_at("direction", "no_direction", "it has no length; give a way, or remove it");
        }
        report.each("effects", &def.effects, check_row);
    });
    let slows = |config: &Ref<DamageDef>| {
        config.known().is_some_and(|key| content.damage[key].effects.iter().any(EffectRow::is_slow))
    };
    let slowed = content.characters.iter().filter(|(_, def)| def.weapon.damage.as_ref().is_some_and(slows));
    let slowed_by_weapon: Vec<_> =
        slowed.filter_map(|(_, def)| def.graph.as_ref()?.known()).flat_map(|graph| clips_of(content, graph)).collect();
    report.each_named("clips", &content.clips, |report, name, clip| {
        let by_weapon = || slowed_by_weapon.iter().any(|&key| content.clips.name(key) == name);
        report.each("windows", &clip.windows, |report, window| {
            let Some(swing) = window.swing().filter(|_| clip.is_stretched) else { return };
            if swing.damage.as_ref().map_or_else(by_weapon, slows) {
                report.warn_at(
                    "kind",
                    "stretched_slow",
                    "a stretched clip cannot be slowed; remove the impact slow or the stretch",
                );
            }
        });
    });
}

/// The clips of every move that a graph can reach.
fn clips_of(content: &Linked, graph: Key<GraphDef>) -> Vec<Key<ClipDef>> {
    fn reach<T, I: Iterator<Item = Key<T>>>(
        first: impl Iterator<Item = Key<T>>,
        next: impl Fn(Key<T>) -> I,
    ) -> Vec<Key<T>> {
        let (mut seen, mut reached, mut open) = (foldhash::HashSet::default(), Vec::new(), Vec::from_iter(first));
        while let Some(key) = open.pop() {
            if seen.insert(key.0) {
                reached.push(key);
                open.extend(next(key));
            }
        }
        reached
    }
    let graphs =
        reach([graph].into_iter(), |key| content.graphs[key].sub_graphs.iter().filter_map(|sub| sub.graph.known()));
    let first = graphs.iter().flat_map(|&key| &content.graphs[key].transitions).filter_map(|it| it.to.known());
    let moves = reach(first, |key| {
        let def = &content.moves[key];
        def.transitions.iter().map(|it| &it.to).chain(&def.on_failure).filter_map(Ref::known)
    });
    moves.into_iter().filter_map(|key| content.moves[key].clip.as_ref()?.known()).collect()
}

fn check_row(report: &mut Report, row: &EffectRow) {
    let Some(effect) = &row.effect else {
        return report.warn_at("effect", "empty_row", "the row has no effect; give one, or remove the row");
    };
    let [_, possible] = effect.sides();
    if let Some(side) = row.sides.iter().flatten().find(|side| !possible.contains(side)) {
        report.warn_at(
            "sides",
            "unreachable_side",
            format_args!("this effect never touches the {side:?}; remove that side"),
        );
    } else if row.sides.as_ref().is_some_and(Vec::is_empty) {
        report.warn_at("sides", "unreachable_side", "with no side it does nothing; list one, or remove the key");
    }
    match effect {
        HitEffect::ImpactSlow(_) if row.needs_result() => {
            report.error(
                "slow_gated_on_result",
                "the slow begins before the target responds; gate it on the target's tags instead",
            );
        }
        HitEffect::Cues(def) if row.sides.as_ref().is_some_and(|sides| !sides.is_empty()) => {
            for (side, cues) in [(Side::Attacker, &def.attacker), (Side::Target, &def.target)] {
                if !cues.is_empty() && !row.touches(side) {
                    let message = format!("the {side:?}'s cues never play; list that side, or remove them");
                    report.warn_at("sides", "unreachable_side", message);
                }
            }
        }
        HitEffect::HitStop(def) => {
            if def.duration > super::USUAL_HIT_STOP_CAP {
                report.warn_at(
                    "effect",
                    "hold_over_cap",
                    "the hold is longer than the usual cap of 0.3 s; shorten it, or raise the world's cap",
                );
            }
            if matches!(&def.surface_scale, Some(SurfaceScale::Density(points)) if !points.is_sorted_by(|a, b| a[0] < b[0]))
            {
                report.error_at("effect", "unordered_keys", "the densities must rise; reorder the points");
            }
        }
        _ => {}
    }
}
