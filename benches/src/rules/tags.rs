//! Turns each distinct test of tags into one bit.

/// A set of tests, one bit each.
pub type Tests = u32;

pub struct TagTests {
    tags: Vec<String>,
    /// The tests passed, for every combination of held tags.
    passed: Vec<Tests>,
    count: u32,
}

impl TagTests {
    pub fn new(tags: &[String]) -> Self {
        assert!(tags.len() <= 12, "the baselines tabulate every combination of tags");
        Self { tags: tags.to_vec(), passed: vec![0; 1 << tags.len()], count: 0 }
    }

    /// The bit for holding everything in the `required` lists and nothing in the `blocked` ones.
    pub fn add(&mut self, required: &[&[String]], blocked: &[&[String]]) -> Tests {
        let masks =
            |lists: &[&[String]]| lists.concat().iter().map(|name| satisfying(&self.tags, name)).collect::<Vec<_>>();
        let (required, blocked) = (masks(required), masks(blocked));
        let passes =
            |held: usize| required.iter().all(|mask| held & mask != 0) && blocked.iter().all(|mask| held & mask == 0);

        let is_same =
            |test: &Tests| self.passed.iter().enumerate().all(|(held, passed)| (passed & test != 0) == passes(held));
        if let Some(test) = (0..self.count).map(|bit| 1 << bit).find(is_same) {
            return test;
        }
        let test = Tests::checked_shl(1, self.count).expect("the tests fit in a word");
        self.count += 1;
        for (_, passed) in self.passed.iter_mut().enumerate().filter(|&(held, _)| passes(held)) {
            *passed |= test;
        }
        test
    }

    #[inline]
    pub fn passed_by(&self, held: u32) -> Tests {
        self.passed[held as usize]
    }
}

/// The tags that are `name` or its descendants.
fn satisfying(tags: &[String], name: &str) -> usize {
    let satisfies = |tag: &str| tag.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    tags.iter().enumerate().map(|(bit, tag)| usize::from(satisfies(tag)) << bit).sum()
}
