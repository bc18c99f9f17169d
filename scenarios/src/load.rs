//! Reading a scenario, and the files that it includes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use fracas_format::{Error, Source};
use fracas_world::Content;
use serde::Deserialize;

use crate::built_in::{BUILT_IN_PREFIX, BuiltIn};
use crate::check::keys;
use crate::file::{SCENARIO_VERSION, ScenarioDef};

const DEEPEST_INCLUDE: usize = 64;

/// A scenario that has been read. Only its shape has been checked.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// With the content and the minds of all that it includes. It may be changed before it is started.
    pub def: ScenarioDef,
    /// Its own first, and then the included ones in the order that their content was added.
    pub(crate) files: Vec<File>,
}

#[derive(Clone, Debug)]
pub(crate) struct File {
    pub source: Source,
    /// How many of the content's `tags` it lists.
    pub tags: usize,
}

/// Tells one file from another, however it is named.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    BuiltIn(&'static str),
    OnDisk(PathBuf),
}

impl Scenario {
    /// Reads the built-in scenario of a name, or else a file. A file that has such a name is reached as `./brawl`.
    pub fn open(name_or_file: impl AsRef<Path>) -> Result<Self, Error> {
        let path = name_or_file.as_ref();
        let name = path.to_string_lossy();
        let is_bare_name = !name.contains(['.', '/', '\\']) && !path.exists();
        match BuiltIn::named(name.trim_prefix(BUILT_IN_PREFIX)) {
            Ok(built_in) => Self::read(read_built_in(built_in)),
            Err(unknown) if is_bare_name => {
                Err(Error::whole_file(&name, format_args!("there is no such file, and {unknown}")))
            }
            Err(_) => Self::read(Source::open(path)?),
        }
    }

    /// Reads a text. What it includes is looked for from the folder in the source's name.
    pub fn read(source: Source) -> Result<Self, Error> {
        let (def, identity) = (parse(&source)?, Identity::on_disk(source.name().as_ref()));
        let includes = def.include.clone();
        let mut scenario = Self { files: vec![File { tags: def.content.tags.len(), source }], def };
        scenario.include(&includes, &mut vec![(identity, 0)], &mut BTreeSet::new())?;
        Ok(scenario)
    }

    /// Each file that it was read from, its own first.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.files.iter().map(|file| &file.source)
    }

    /// `chain` leads from the top file to the one that lists these. A file that two others include is read once.
    fn include(
        &mut self,
        names: &[String],
        chain: &mut Vec<(Identity, usize)>,
        seen: &mut BTreeSet<Identity>,
    ) -> Result<(), Error> {
        let parent = chain[chain.len() - 1].1;
        for (n, name) in names.iter().enumerate() {
            let from = &self.files[parent].source;
            let refuse = |cause: String| from.locator().error(&keys!["include", n], cause);
            // Windows takes either slash, so a file that was written there works everywhere.
            let path = Path::new(from.name()).with_file_name(name.replace('\\', "/"));
            let built_in = name.strip_prefix(BUILT_IN_PREFIX).map(BuiltIn::named).transpose();
            let built_in = built_in.map_err(|unknown| refuse(unknown.to_string()))?;
            let identity = built_in.map_or_else(|| Identity::on_disk(&path), |it| Identity::BuiltIn(it.name));
            if let Some(first) = chain.iter().position(|(open, _)| *open == identity) {
                let circle = chain[first..].iter().chain([&chain[first]]).map(|&(_, it)| self.files[it].source.name());
                let circle = Vec::from_iter(circle).join(" → ");
                return Err(refuse(format!("these files include each other: {circle}; remove one of the includes")));
            }
            if chain.len() > DEEPEST_INCLUDE {
                return Err(refuse(format!("includes go more than {DEEPEST_INCLUDE} deep; list them in fewer files")));
            }
            if !seen.insert(identity.clone()) {
                continue;
            }
            let source = built_in.map_or_else(|| Source::open(&path), |it| Ok(read_built_in(it)));
            let hint = BuiltIn::named(name)
                .map(|_| format!("; the built-in one is \"{BUILT_IN_PREFIX}{name}\""))
                .unwrap_or_default();
            let source = source.map_err(|it| if it.place.is_some() { it } else { refuse(format!("{it}{hint}")) })?;
            let is_whole =
                |_| refuse("this is a whole scenario, and its content is in \"builtin:game\"; include that".into());
            let included = parse_included(&source);
            let ScenarioDef { include, content, minds, .. } =
                if built_in.is_some() { included.map_err(is_whole) } else { included }?;
            chain.push((identity, self.files.len()));
            self.files.push(File { source, tags: content.tags.len() });
            self.def.content.append(content);
            self.def.minds.append(minds);
            self.include(&include, chain, seen)?;
            chain.pop();
        }
        Ok(())
    }
}

impl ScenarioDef {
    /// Reads one text alone, and not what it includes. Only its shape is checked.
    // Not generic, so that the parsers, which are megabytes of code, are compiled once.
    pub fn read(source: &Source) -> Result<Self, Error> {
        source.parse_object()
    }
}

impl Identity {
    fn on_disk(path: &Path) -> Self {
        Self::OnDisk(path.canonicalize().unwrap_or_else(|_| path.to_owned()))
    }
}

fn read_built_in(built_in: &BuiltIn) -> Source {
    Source::from_bytes(&format!("{BUILT_IN_PREFIX}{}", built_in.name), built_in.text.as_bytes()).expect("it is text")
}

fn parse(source: &Source) -> Result<ScenarioDef, Error> {
    #[derive(Deserialize)]
    #[serde(rename = "ScenarioDef")]
    struct Versioned {
        version: Option<u32>,
    }
    let parsed = ScenarioDef::read(source);
    // A newer format may have keys that this build does not know, and then its version is the real cause.
    let version = parsed.as_ref().map_or_else(|_| source.parse::<Versioned>().ok()?.version, |def| def.version);
    if let Some(version) = version.filter(|version| !(1..=SCENARIO_VERSION).contains(version)) {
        let cause = format!("this build reads scenarios up to version {SCENARIO_VERSION}, and this is {version}");
        return Err(source.locator().error(&keys!["version"], cause));
    }
    parsed.map_err(|error| match source.scene() {
        Ok(_) => Error::whole_file(source.name(), "this is a scene and no scenario; give it to `fracas pair`"),
        Err(_) if source.parse_object::<Content>().is_ok() => Error::whole_file(
            source.name(),
            "this is bare content; put it under the key `content`, as in (content: (...))",
        ),
        Err(_) => error,
    })
}

fn parse_included(source: &Source) -> Result<ScenarioDef, Error> {
    const TOP_FILE_KEYS: [&str; 12] = [
        "seconds",
        "tick_rate",
        "seed",
        "characters",
        "armies",
        "network",
        "walls",
        "items",
        "spots",
        "script",
        "expect_events",
        "expect_states",
    ];
    let (def, mut locator) = (parse(source)?, source.locator());
    match TOP_FILE_KEYS.into_iter().find(|&key| locator.has(&[key.into()])) {
        Some(key) => {
            Err(locator.error(&keys![key], "an included file gives only content and minds; move this to the top file"))
        }
        None => Ok(def),
    }
}
