//! From a file's names to the world's ids.

use std::collections::BTreeMap;

use fracas_world::{Error, Id, Name, SpotId};

use crate::check::{Problems, keys};
use crate::file::ScenarioDef;

/// The file's names for its characters and spots. A character's id is one more than its place in the file.
#[derive(Default)]
pub(crate) struct Names {
    characters: BTreeMap<Name, usize>,
    spots: BTreeMap<Name, usize>,
    has_armies: bool,
}

impl Names {
    pub fn new(def: &ScenarioDef, problems: &mut Problems) -> Self {
        let mut list = |key: &str, names: &mut dyn Iterator<Item = &Name>| {
            let mut places = BTreeMap::new();
            for (n, name) in names.enumerate() {
                if *places.entry(name.clone()).or_insert(n) != n {
                    problems.add(keys![key, n, "name"], "repeated_name", "this name is used twice; rename one");
                }
            }
            places
        };
        Self {
            characters: list("characters", &mut def.characters.iter().map(|it| &it.name)),
            spots: list("spots", &mut def.spots.iter().map(|it| &it.name)),
            has_armies: def.armies.is_some(),
        }
    }

    pub fn character(&self, name: &Name) -> Result<Id, Error> {
        find("character", &self.characters, name).map(|place| Id(place as u32 + 1))
    }

    /// A script may also name one of an army, by its id.
    pub fn doer(&self, name: &Name) -> Result<Id, Error> {
        let soldier = || name.strip_prefix('#').filter(|_| self.has_armies)?.parse().ok().map(Id);
        let soldier = || soldier().filter(|id: &Id| id.0 as usize > self.characters.len());
        self.character(name).or_else(|unknown| soldier().ok_or(unknown))
    }

    pub fn spot(&self, name: &Name) -> Result<SpotId, Error> {
        find("spot", &self.spots, name).map(|place| SpotId(place as u64 + 1))
    }
}

fn find(kind: &'static str, places: &BTreeMap<Name, usize>, name: &Name) -> Result<usize, Error> {
    places.get(name).copied().ok_or_else(|| Error::unknown(kind, name, places.keys().map(|name| &**name)))
}
