//! Naming a tag registers it, so a misspelt one is a new tag that nothing matches. This looks for those.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{Content, Link, Linked, Linker, Report};
use crate::{CharacterDef, TagRegistry};

/// How often each tag is named, and where it first was.
#[derive(Default)]
pub(crate) struct Mentions(BTreeMap<String, (u32, Vec<fracas_kernel::Step>)>);

impl Mentions {
    pub fn note(&mut self, tag: &str, report: &Report) {
        match self.0.get_mut(tag) {
            Some((count, _)) => *count += 1,
            None => drop(self.0.insert(tag.to_owned(), (1, report.path.clone()))),
        }
    }

    /// The kernel's definitions hold their tags as plain text.
    pub fn note_pairing(&mut self, content: &Content, report: &mut Report) {
        let mut note =
            |report: &mut Report, key, tags: &[String]| report.each(key, tags, |report, tag| self.note(tag, report));
        report.each_named("actions", &content.actions, |report, _, action| {
            report.each("roles", &action.roles, |report, role| {
                note(report, "required_tags", &role.required_tags);
                note(report, "blocked_tags", &role.blocked_tags);
            });
        });
        report.each_named("sets", &content.sets, |report, _, rows| {
            for (n, row) in rows.iter().enumerate() {
                report.at(n, |report| {
                    note(report, "required_owner_tags", &row.required_owner_tags);
                    note(report, "blocked_owner_tags", &row.blocked_owner_tags);
                    note(report, "required_target_tags", &row.required_target_tags);
                    note(report, "blocked_target_tags", &row.blocked_target_tags);
                });
            }
        });
    }

    /// Warns of each tag that is named once, is none of the built-in or listed ones, and is a slip away from another.
    pub fn check(&self, content: &Linked, report: &mut Report) {
        let (mut by_outline, usual) = (HashMap::<String, Vec<&str>>::default(), usual_tags());
        content
            .tags
            .all()
            .for_each(|tag| outlines(tag).for_each(|outline| by_outline.entry(outline).or_default().push(tag)));
        let listed = foldhash::HashSet::from_iter(content.content.tags.iter().map(|tag| &**tag).chain(usual.all()));
        for (tag, (_, path)) in self.0.iter().filter(|(tag, (count, _))| *count == 1 && !listed.contains(&***tag)) {
            let near = outlines(tag).filter_map(|outline| by_outline.get(&outline)?.iter().find(|other| *other != tag));
            if let Some(other) = near.min() {
                let outer = std::mem::replace(&mut report.path, path.clone());
                let fix = "if not, list it in the content's `tags`";
                report.warn("similar_tag", format_args!("{tag:?} is named only here; did you mean {other:?}? {fix}"));
                report.path = outer;
            }
        }
    }
}

/// Those that the rules read, and those that defaults name.
fn usual_tags() -> TagRegistry {
    let mut linker = Linker::new(Default::default());
    CharacterDef { equipment: Some(Default::default()), ..CharacterDef::default() }.link(&mut linker);
    TagRegistry::new(&mut linker.kernel)
}

/// A tag in lower case, whole and with each letter left out. Two that differ by one slip share an outline.
fn outlines(tag: &str) -> impl Iterator<Item = String> {
    let (tag, mut start, mut outlines) = (tag.to_lowercase(), 0, Vec::new());
    // `Belt.1` and `Belt.2`, or `Hand.L` and `Hand.R`, are meant to differ.
    for word in tag.split('.') {
        for (at, letter) in word.char_indices().filter(|(_, letter)| word.len() > 2 && !letter.is_numeric()) {
            outlines.push([&tag[..start + at], &tag[start + at + letter.len_utf8()..]].concat());
        }
        start += word.len() + 1;
    }
    outlines.into_iter().chain([tag])
}
