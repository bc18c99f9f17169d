//! Noticing that a file has been saved.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// In seconds.
const BETWEEN_LOOKS: f64 = 0.25;
/// Reading a broken file again takes at most one part in this many of the time.
const RETRY_SHARE: f64 = 20.0;

type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok()
}

/// It goes by path, as many editors save by putting a new file in the old one's place.
#[derive(Default)]
pub struct Watcher {
    files: Vec<(PathBuf, Stamp)>,
    since_look: f64,
    /// Until a broken file is read again, since the fix may be in a file that it has only now begun to include.
    until_retry: Option<f64>,
}

impl Watcher {
    /// One that changed after `read_at` may have been read in its older state, so it counts as changed.
    pub fn new(files: Vec<PathBuf>, read_at: SystemTime) -> Self {
        let is_settled = |(modified, _): &(SystemTime, u64)| !(read_at..=SystemTime::now()).contains(modified);
        let stamped = files.into_iter().map(|path| (stamp(&path).filter(is_settled), path));
        Self { files: stamped.map(|(stamp, path)| (path, stamp)).collect(), ..Self::default() }
    }

    pub fn note_failure(&mut self, took: Duration) {
        self.until_retry = Some((took.as_secs_f64() * RETRY_SHARE).max(1.0));
    }

    pub fn wants_reload(&mut self, seconds: f64) -> bool {
        self.since_look += seconds;
        self.until_retry.iter_mut().for_each(|left| *left -= seconds);
        let mut is_due = self.until_retry.take_if(|left| *left <= 0.0).is_some();
        if self.since_look >= BETWEEN_LOOKS {
            self.since_look = 0.0;
            for (path, seen) in &mut self.files {
                is_due |= std::mem::replace(seen, stamp(path)) != *seen;
            }
        }
        is_due
    }
}
