//! `fracas offsets`, `mappings` and `tags`. They print, and never write to a file.

use std::io::Write;

use fracas_format::Syntax;
use fracas_scenarios::Scenario;
use fracas_world::{Content, TagNaming};
use serde::Serialize;

use crate::Failure;
use crate::options::{MappingTool, Naming, ToolOptions};
use crate::scenarios::report;

impl ToolOptions {
    fn content(&self) -> Result<Content, Failure> {
        Ok(Scenario::open(&self.file)?.def.content)
    }

    fn print(&self, value: &impl Serialize, out: &mut impl Write) -> Result<(), Failure> {
        Ok(out.write_all(if self.json { Syntax::Json } else { Syntax::Ron }.write(value).as_bytes())?)
    }
}

impl Naming {
    fn borrowed(&self) -> TagNaming<'_> {
        TagNaming { strip: &self.strip, prefix: &self.prefix }
    }
}

pub fn offsets(options: &ToolOptions, action: &str, out: &mut impl Write) -> Result<(), Failure> {
    options.print(&options.content()?.derive_offsets(action)?, out)
}

pub fn mappings(
    tool: MappingTool,
    options: &ToolOptions,
    item: &str,
    naming: &Naming,
    out: &mut impl Write,
) -> Result<(), Failure> {
    match tool {
        MappingTool::Populate => options.print(&options.content()?.populate_mappings(item, naming.borrowed())?, out),
        MappingTool::Sync => options.print(&options.content()?.sync_mappings(item, naming.borrowed())?, out),
        MappingTool::Validate if options.json => Err("--json: `validate` prints only text".into()),
        MappingTool::Validate => {
            let scenario = Scenario::open(&options.file)?;
            report(&scenario.place_content_problems(scenario.def.content.validate_mappings(item)?), out)
        }
    }
}

pub fn tags(options: &ToolOptions, naming: &Naming, out: &mut impl Write) -> Result<(), Failure> {
    #[derive(Serialize)]
    struct Tags {
        needed: usize,
        present: usize,
        missing: Vec<String>,
    }
    let needed = options.content()?.action_tags(naming.borrowed());
    let missing = Vec::from_iter(needed.iter().filter(|it| !it.exists).map(|it| it.tag.clone()));
    options.print(&Tags { needed: needed.len(), present: needed.len() - missing.len(), missing }, out)
}
