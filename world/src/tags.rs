//! Counted, hierarchical tags.

use foldhash::HashMap;
use fracas_kernel::{Kernel, Tag};
use serde::Serialize;
use smallvec::SmallVec;

use crate::content::{Name, TagName};
use crate::error::Error;
use crate::{Id, World};

/// The input tags that every world has, after `Input.`.
const INPUTS: &str = "LightAttack HeavyAttack Guard Dodge Dash Special Execute LockOn Aim Fire Sprint Drop Interact \
                      Secondary Tertiary Quaternary";
const OTHERS: [&str; 3] = ["DamageType.Slash", "DamageType.Blunt", crate::abilities::NO_PAIRED_ACTION];

macro_rules! known {
    ($($field:ident = $name:literal,)*) => {
        /// The tags that the rules themselves read.
        pub(crate) struct Known {
            $(pub $field: Tag,)*
        }

        impl Known {
            fn new(mut tag: impl FnMut(&str) -> Tag) -> Self {
                Self { $($field: tag($name),)* }
            }
        }
    };
}

known! {
    paired = "State.PairedAction",
    actions_blocked = "State.ActionsBlocked",
    equipment_blocked = "State.EquipmentBlocked",
    drop = "Input.Drop",
    intangible = "State.Intangible",
    guarding = "State.Guarding",
    parrying = "State.Parrying",
    blocked = "Result.Blocked",
    parried = "Result.Parried",
    armored = "Result.Armored",
    interrupts_graph = "Ability.InterruptsActionGraph",
    forwards_input = "Ability.ForwardInputWhileActive",
}

/// Every tag of a world's content. Its handles are the kernel's.
pub struct TagRegistry {
    /// Each tag's name and parent, by its bits less one.
    entries: Vec<(Name, Option<Tag>)>,
    by_name: HashMap<String, Tag>,
    pub(crate) known: Known,
}

impl TagRegistry {
    pub(crate) fn new(kernel: &mut Kernel) -> Self {
        let mut built_in = |name: &str| kernel.tag(name).expect("a built-in tag is well formed");
        let known = Known::new(&mut built_in);
        for name in INPUTS.split_whitespace().map(|input| format!("Input.{input}")).chain(OTHERS.map(String::from)) {
            built_in(&name);
        }
        let all = (1..).map(Tag::from_bits).map_while(|tag| Some((kernel.tag_name(tag).ok()?, tag)));
        let by_name: HashMap<_, _> = all.clone().map(|(name, tag)| (name.to_owned(), tag)).collect();
        let parent = |name: &str| by_name.get(name.rsplit_once('.')?.0).copied();
        Self { entries: all.map(|(name, _)| (name.into(), parent(name))).collect(), by_name, known }
    }

    /// Whether the content has a tag.
    pub fn exists(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// Gives an error that suggests a near tag, unless the content has this one.
    pub fn require(&self, name: &str) -> Result<(), Error> {
        self.find(name).map(drop)
    }

    /// Every tag below one, sorted.
    pub fn descendants(&self, name: &str) -> Vec<&str> {
        let is_below = |other: &&str| other.strip_prefix(name).is_some_and(|rest| rest.starts_with('.'));
        let mut names: Vec<&str> = self.entries.iter().map(|(name, _)| &**name).filter(is_below).collect();
        names.sort_unstable();
        names
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|(name, _)| &**name)
    }

    pub(crate) fn get(&self, name: &str) -> Option<Tag> {
        self.by_name.get(name).copied()
    }

    pub(crate) fn find(&self, name: &str) -> Result<Tag, Error> {
        self.get(name).ok_or_else(|| Error::unknown("tag", name, self.all()))
    }

    pub(crate) fn holds(&self, tag: Tag) -> bool {
        (1..=self.entries.len()).contains(&(tag.to_bits() as usize))
    }

    pub(crate) fn name(&self, tag: Tag) -> Name {
        self.text(tag).clone()
    }

    pub(crate) fn text(&self, tag: Tag) -> &Name {
        &self.entries[tag.to_bits() as usize - 1].0
    }

    pub(crate) fn names(&self, tags: &[Tag]) -> Vec<Name> {
        tags.iter().map(|&tag| self.name(tag)).collect()
    }

    /// Each once.
    pub(crate) fn sorted_names(&self, tags: &[Tag]) -> Vec<Name> {
        let mut names = self.names(tags);
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Whether any of some tags is `wanted`, or below it.
    pub(crate) fn has(&self, tags: &[Tag], wanted: Tag) -> bool {
        // A check may be given a malformed tag, which has no entry.
        let parent = |tag: &Tag| self.entries.get((tag.to_bits() as usize).wrapping_sub(1))?.1;
        let lineage = |&tag: &Tag| std::iter::successors(Some(tag), parent);
        tags.iter().flat_map(lineage).any(|tag| tag == wanted)
    }

    pub(crate) fn first_missing<'a>(&self, tags: &[Tag], required: &'a [TagName]) -> Option<&'a TagName> {
        required.iter().find(|name| !self.has(tags, name.tag()))
    }

    pub(crate) fn first_held<'a>(&self, tags: &[Tag], listed: &'a [TagName]) -> Option<&'a TagName> {
        listed.iter().find(|name| self.has(tags, name.tag()))
    }

    pub(crate) fn has_any(&self, tags: &[Tag], listed: &[TagName]) -> bool {
        self.first_held(tags, listed).is_some()
    }

    pub(crate) fn passes(&self, tags: &[Tag], required: &[TagName], blocked: &[TagName]) -> bool {
        self.first_missing(tags, required).is_none() && !self.has_any(tags, blocked)
    }
}

pub(crate) type TagList = SmallVec<Tag, 8>;

pub(crate) fn list(names: &[TagName]) -> TagList {
    names.iter().map(TagName::tag).collect()
}

/// A tag is here once for each source that supplies it, so it stays until the last has ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct HeldTags(TagList);

impl HeldTags {
    pub fn add(&mut self, tag: Tag) {
        self.0.insert(self.0.partition_point(|&held| held < tag), tag);
    }

    pub fn remove(&mut self, tag: Tag) {
        if let Ok(place) = self.0.binary_search(&tag) {
            self.0.remove(place);
        }
    }

    /// Padded with what is no tag.
    pub fn first_few<const N: usize>(&self) -> [Tag; N] {
        std::array::from_fn(|n| self.0.get(n).copied().unwrap_or(Tag::from_bits(0)))
    }

    pub fn add_all(&mut self, names: &[TagName]) {
        names.iter().for_each(|name| self.add(name.tag()));
    }

    pub fn remove_all(&mut self, names: &[TagName]) {
        names.iter().for_each(|name| self.remove(name.tag()));
    }
}

impl FromIterator<Tag> for HeldTags {
    fn from_iter<I: IntoIterator<Item = Tag>>(tags: I) -> Self {
        let mut tags = TagList::from_iter(tags);
        tags.sort_unstable();
        Self(tags)
    }
}

impl std::ops::Deref for HeldTags {
    type Target = [Tag];

    fn deref(&self) -> &[Tag] {
        &self.0
    }
}

/// # Tags
impl World {
    /// Every tag of the content.
    pub fn tags(&self) -> &TagRegistry {
        &self.content.tags
    }

    /// Gives a character a tag of its own. Each call counts, and needs its own [`remove_tag`](Self::remove_tag).
    pub fn add_tag(&mut self, id: Id, tag: &str) -> Result<(), Error> {
        self.require_say(id)?;
        let (tag, character) = (self.content.tags.find(tag)?, self.roster.change(id)?);
        character.own_tags.push(tag);
        character.tags.add(tag);
        self.heed_cancel_tags(id);
        Ok(())
    }

    /// Takes back one of a character's own tags, if it has that. What a role, window or effect supplies stays.
    pub fn remove_tag(&mut self, id: Id, tag: &str) -> Result<(), Error> {
        self.require_say(id)?;
        let (tag, character) = (self.content.tags.find(tag)?, self.roster.change(id)?);
        if let Some(place) = character.own_tags.iter().position(|&own| own == tag) {
            character.own_tags.remove(place);
            character.tags.remove(tag);
        }
        Ok(())
    }
}
