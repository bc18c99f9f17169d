//! Answers and explanations in words.

use std::fmt;

use fracas_kernel::{Answer, BodyReport, Cast, Error, Explanation, Kernel, RowOutcome, RowRef, RowReport, Standing};
use serde::Serialize;

/// An explanation in words. It displays as the report that `fracas pair --explain` prints, and serialises as what
/// `--json` holds.
#[derive(Clone, Debug, Serialize)]
pub struct Worded {
    answer: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    obstacle: Option<String>,
    rows: Vec<WordedRow>,
}

#[derive(Clone, Debug, Serialize)]
struct WordedRow {
    row: String,
    action: String,
    outcome: String,
    bodies: Vec<WordedBody>,
}

#[derive(Clone, Debug, Serialize)]
struct WordedBody {
    id: u32,
    distance: Option<f32>,
    notes: Vec<String>,
}

impl Worded {
    /// Words an explanation, with the names that its kernel has registered.
    pub fn new(kernel: &Kernel, explanation: &Explanation) -> Result<Self, Error> {
        let rows = explanation.rows.iter().map(|report| Ok(word_row(kernel.row(report.row)?, report)));
        Ok(Self {
            answer: word_answer(kernel, explanation.answer)?,
            obstacle: explanation.obstacle.as_ref().map(|reason| format!("the asker {reason}")),
            rows: rows.collect::<Result<_, Error>>()?,
        })
    }
}

fn word_answer(kernel: &Kernel, answer: Answer) -> Result<String, Error> {
    Ok(match answer {
        Ok(pick) => {
            let row = kernel.row(pick.row)?;
            let (action, members) = (plain(&row.def().action), cast_names(row, pick.cast));
            format!("{action} from {}, {members}, fit {:.1} cm", row_name(row), pick.fit)
        }
        Err(refusal) => format!("refused: {refusal}"),
    })
}

fn word_row(row: RowRef, report: &RowReport) -> WordedRow {
    let bodies = report.bodies.iter().map(|body| word_body(row, body)).collect();
    WordedRow { row: row_name(row), action: plain(&row.def().action), outcome: outcome(row, report), bodies }
}

/// Where a row ended, such as `refused: too_far`.
pub fn outcome(row: RowRef, report: &RowReport) -> String {
    match report.outcome {
        RowOutcome::Disabled => "disabled".to_owned(),
        RowOutcome::Refused(refusal) => match report.unfilled {
            Some(role) => format!("refused: {refusal}, with nobody left for {}", plain(&row.action().roles[role].name)),
            None => format!("refused: {refusal}"),
        },
        RowOutcome::Fits { fit, standing } => match standing {
            Standing::Contends { chance } => {
                format!("fits at {fit:.1} cm; pair would draw it {:.0}% of the time", chance * 100.0)
            }
            Standing::WorseFit { limit } => format!("fits at {fit:.1} cm, but near ties end at {limit:.1}"),
            Standing::Outranked { priority } => {
                format!("fits at {fit:.1} cm, but so does a row of priority {priority}")
            }
        },
    }
}

fn word_body(row: RowRef, body: &BodyReport) -> WordedBody {
    WordedBody { id: body.id, distance: body.distance, notes: body.notes(row).iter().map(|note| plain(note)).collect() }
}

impl fmt::Display for Worded {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.answer)?;
        self.obstacle.iter().try_for_each(|obstacle| writeln!(f, "  {obstacle}"))?;
        for WordedRow { row, action, outcome, bodies } in &self.rows {
            writeln!(f, "\n  {row} {action}: {outcome}")?;
            let width = bodies.iter().map(|body| body.id.to_string().len()).max().unwrap_or(0);
            for WordedBody { id, distance, notes } in bodies {
                let distance = distance.map_or_else(|| "?".to_owned(), |distance| format!("{distance:.0}"));
                writeln!(f, "    {id:width$} {distance:>6} cm  {}", notes.join("; "))?;
            }
        }
        Ok(())
    }
}

/// A row's set and number, such as `Finishers[2]`.
pub fn row_name(row: RowRef) -> String {
    row.set_name().map_or_else(|| "(action)".to_owned(), |set| format!("{}[{}]", plain(set), row.number()))
}

/// Who takes each role, such as `Attacker=1 Victim=2`.
pub fn cast_names(row: RowRef, cast: Cast) -> String {
    let members = cast.members().map(|(role, id)| format!("{}={id}", plain(&row.action().roles[role].name)));
    members.collect::<Vec<_>>().join(" ")
}

/// A name from a file, with nothing in it that a terminal would act on.
pub fn plain(name: &str) -> String {
    name.chars()
        .map(|letter| if letter.is_control() { letter.escape_debug().to_string() } else { letter.into() })
        .collect()
}
