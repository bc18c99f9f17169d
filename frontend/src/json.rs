//! Answers as JSON.

use std::io::Write;

use fracas_format::wording::Worded;
use fracas_kernel::{Answer, Cast, Explanation, Kernel, Request, RowRef};
use serde::{Serialize, Serializer};

use crate::Failure;

#[derive(Serialize)]
struct Line<'a> {
    asker: u32,
    #[serde(flatten)]
    outcome: Outcome<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<Worded>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Outcome<'a> {
    Picked { set: Option<&'a str>, row: usize, action: &'a str, cast: Members<'a>, fit: f32 },
    Refused { refusal: &'static str },
}

/// An object from role names to ids, in role order.
struct Members<'a>(RowRef<'a>, Cast);

impl Serialize for Members<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.1.members().map(|(role, id)| (&self.0.action().roles[role].name, id)))
    }
}

/// Writes one request to a line. `explained` is in request order.
pub fn write(
    out: &mut impl Write,
    kernel: &Kernel,
    requests: &[Request],
    answers: &[Answer],
    explained: &[(usize, Explanation)],
) -> Result<(), Failure> {
    let mut explained = explained.iter().peekable();
    write!(out, "[")?;
    for (place, (request, answer)) in requests.iter().zip(answers).enumerate() {
        let outcome = match *answer {
            Ok(pick) => {
                let row = kernel.row(pick.row)?;
                let (set, action) = (row.set_name(), &row.def().action);
                Outcome::Picked { set, row: row.number(), action, cast: Members(row, pick.cast), fit: pick.fit }
            }
            Err(refusal) => Outcome::Refused { refusal: refusal.name() },
        };
        let explanation = explained.next_if(|(at, _)| *at == place).map(|(_, it)| Worded::new(kernel, it));
        write!(out, "{}\n  ", if place == 0 { "" } else { "," })?;
        let line = Line { asker: request.asker, outcome, explanation: explanation.transpose()? };
        serde_json::to_writer(&mut *out, &line).map_err(std::io::Error::from)?;
    }
    Ok(writeln!(out, "\n]")?)
}
