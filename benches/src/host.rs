//! A contender in another language, which runs as a child process and times itself.
//!
//! They talk through its standard streams, in 32-bit words of this machine's byte order. A list or a text is its length
//! and then its items. The host gets the content as JSON, the flags' tags, and the sets' names and radii; whether to
//! pair, whether there are pickers and hooks, and the numbers of characters, asks and frames; and each frame's 64-byte
//! structs and asks. It gives the first frame's answers. From then on it gets the milliseconds of a turn, and gives each
//! run's seconds as a double, and then a negative one.

use std::io::{self, BufReader, BufWriter, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use fracas_kernel::scene::Scene;
use fracas_kernel::{MAX_ROLES, Refusal};
use fracas_scenarios::crowd::{Content, Crowd};

use crate::{Fit, Operation, Outcome, Workload};

/// A running host that has a workload's frames.
pub struct Host {
    child: Child,
    to: BufWriter<ChildStdin>,
    from: BufReader<ChildStdout>,
}

impl Host {
    /// Starts a program and its arguments, and returns its answers to the first frame too.
    pub fn start(command: &[String], workload: Workload, frames: &[Crowd]) -> io::Result<(Self, Vec<Outcome>)> {
        let (program, arguments) = command.split_first().ok_or(io::Error::other("the command is empty"))?;
        let mut child = Command::new(program).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (to, from) = child.stdin.take().zip(child.stdout.take()).expect("both streams are piped");
        let mut host = Self { child, to: BufWriter::new(to), from: BufReader::new(from) };

        let Content { actions, sets, tags } = (workload.content)();
        let set_names: Vec<_> = sets.keys().cloned().collect();
        host.send_text(&serde_json::to_string(&Scene { actions, sets, ..Scene::default() })?)?;
        for names in [&tags, &set_names] {
            host.send([names.len() as u32])?;
            names.iter().try_for_each(|name| host.send_text(name))?;
        }
        host.send((0..set_names.len() as u32).map(|set| workload.radius_of(set).to_bits()))?;
        let first = &frames[0];
        host.send(
            [workload.operation == Operation::Pair, !first.targets.is_empty(), workload.has_hooks].map(u32::from),
        )?;
        host.send([first.positions.len(), first.asks.len(), frames.len()].map(|count| count as u32))?;
        frames.iter().try_for_each(|frame| host.send_frame(frame))?;
        host.to.flush()?;
        let outcomes = first.asks.iter().map(|_| host.receive_outcome()).collect::<Result<_, _>>()?;
        Ok((host, outcomes))
    }

    /// Has it go round its frames for a while, and adds the seconds of each run.
    pub fn take_turn(&mut self, turn: Duration, runs: &mut Vec<f64>) -> io::Result<()> {
        self.send([turn.as_millis() as u32])?;
        self.to.flush()?;
        loop {
            match f64::from_ne_bytes(self.receive()?) {
                ..0.0 => return Ok(()),
                seconds => runs.push(seconds),
            }
        }
    }

    fn send(&mut self, words: impl IntoIterator<Item = u32>) -> io::Result<()> {
        words.into_iter().try_for_each(|word| self.to.write_all(&word.to_ne_bytes()))
    }

    fn send_text(&mut self, text: &str) -> io::Result<()> {
        self.send([text.len() as u32])?;
        self.to.write_all(text.as_bytes())
    }

    fn send_frame(&mut self, crowd: &Crowd) -> io::Result<()> {
        for n in 0..crowd.positions.len() {
            let target = crowd.targets.get(n).copied().flatten().unwrap_or(u32::MAX);
            let impact = crowd.seconds_to_impact.get(n).copied().flatten().unwrap_or(-1.0);
            self.send([n as u32])?;
            self.send(crowd.positions[n].into_iter().chain(crowd.facings[n]).map(f32::to_bits))?;
            self.send([crowd.teams[n], crowd.tags[n], target, impact.to_bits(), 0, 0, 0, 0, 0])?;
        }
        self.send(crowd.asks.iter().flat_map(|ask| [ask.asker, ask.set]))
    }

    fn receive<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.from.read_exact(&mut bytes).map(|()| bytes)
    }

    fn receive_outcome(&mut self) -> io::Result<Outcome> {
        let mut words = [0; 3 + MAX_ROLES];
        for word in &mut words {
            *word = u32::from_ne_bytes(self.receive()?);
        }
        let [refusal, row, fit, cast @ ..] = words;
        let cast = cast.map(|id| (id != u32::MAX).then_some(id));
        Ok(match Refusal::ALL.get((refusal as usize).wrapping_sub(1)) {
            Some(&refusal) => Err(refusal),
            None => Ok(Fit { row: row as usize, cast, fit: f32::from_bits(fit) }),
        })
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        // It has nothing to save, and an error here means that it has ended already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
