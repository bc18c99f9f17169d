//! Scenarios with other settings than their files give.

use fracas_format::Error;
use fracas_world::Time;

use crate::Scenario;

/// What to put in place of a scenario's own settings.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Adjustments {
    /// Its seed.
    pub seed: Option<u64>,
    /// The size of its two armies together.
    pub crowd: Option<u32>,
    /// Its length.
    pub seconds: Option<Time>,
}

impl Scenario {
    /// The built-in brawl with `size` fighters all over one field, of whom `viewers` are players. It expects nothing.
    pub fn mixed_brawl(size: u32, viewers: u32) -> Self {
        let mut scenario = Self::open("brawl").expect("it is built in");
        let armies = scenario.def.armies.as_mut().expect("the brawl has armies");
        (armies.size, armies.mixed, armies.viewers) = (size, true, viewers);
        scenario.def.expect_events.clear();
        scenario
    }

    /// Makes it ready to run with other settings, or says why it cannot be. Another size or length drops its expectations.
    pub fn adjusted(mut self, Adjustments { seed, crowd, seconds }: Adjustments) -> Result<Self, Error> {
        let (def, file) = (&mut self.def, self.files[0].source.name());
        let refused = |cause| Error::whole_file(file, cause);
        if def.characters.is_empty() && def.armies.is_none() {
            return Err(refused(
                "it has no `characters` and no `armies`; run a scenario that includes it, or `check` it",
            ));
        }
        def.seed = seed.or(def.seed);
        if let Some(crowd) = crowd {
            def.armies.as_mut().ok_or_else(|| refused("it has no `armies` for --crowd; try `brawl`"))?.size = crowd;
        }
        if let Some(length) = seconds {
            def.seconds = Some(length);
            def.script.retain(|deed| deed.at <= length);
        }
        if crowd.is_some() || seconds.is_some() {
            (def.expect_events, def.expect_states) = Default::default();
        }
        Ok(self)
    }
}
