//! Explanations in words.

use std::io::Write;

use fracas_kernel::{BodyReport, Error, Explanation, Kernel, Request, RowOutcome, RowRef, RowReport, Stage, Standing};
use serde::Serialize;

use crate::Failure;
use crate::table::{cast, plain, row_name};

/// An explanation as it is printed, and as `--json` holds it.
#[derive(Serialize)]
pub struct Worded {
    #[serde(skip_serializing_if = "Option::is_none")]
    obstacle: Option<String>,
    rows: Vec<WordedRow>,
}

#[derive(Serialize)]
struct WordedRow {
    row: String,
    action: String,
    outcome: String,
    bodies: Vec<WordedBody>,
}

#[derive(Serialize)]
struct WordedBody {
    id: u32,
    distance: Option<f32>,
    notes: Vec<String>,
}

pub fn word(kernel: &Kernel, explanation: &Explanation) -> Result<Worded, Error> {
    let mut rows = Vec::new();
    for report in &explanation.rows {
        let row = kernel.row(report.row)?;
        let bodies = report.bodies.iter().map(|body| word_body(row, body)).collect();
        rows.push(WordedRow {
            row: row_name(row),
            action: plain(&row.def().action),
            outcome: outcome(row, report),
            bodies,
        });
    }
    Ok(Worded { obstacle: explanation.obstacle.as_ref().map(|reason| format!("the asker {reason}")), rows })
}

fn outcome(row: RowRef, report: &RowReport) -> String {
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
    let role_name = |role: usize| plain(&row.action().roles[role].name);
    let findings = body.findings.iter().map(|finding| match finding.stage {
        Stage::Search => finding.reason.to_string(),
        Stage::Picker => format!("picker: {}", finding.reason),
        Stage::Role(role) if body.role == Some(role) => finding.reason.to_string(),
        Stage::Role(role) => format!("{}: {}", role_name(role), finding.reason),
    });
    let notes = body.role.map(|role| format!("seated as {}", role_name(role))).into_iter().chain(findings).collect();
    WordedBody { id: body.id, distance: body.distance, notes }
}

pub fn write(
    out: &mut impl Write,
    kernel: &Kernel,
    place: usize,
    request: &Request,
    explanation: &Explanation,
) -> Result<(), Failure> {
    write!(out, "request {place}, asker {}: ", request.asker)?;
    match explanation.answer {
        Ok(pick) => {
            let row = kernel.row(pick.row)?;
            let (action, members) = (plain(&row.def().action), cast(row, pick.cast));
            writeln!(out, "{action} from {}, {members}, fit {:.1} cm", row_name(row), pick.fit)?;
        }
        Err(refusal) => writeln!(out, "refused: {refusal}")?,
    }
    let Worded { obstacle, rows } = word(kernel, explanation)?;
    obstacle.iter().try_for_each(|obstacle| writeln!(out, "  {obstacle}"))?;
    for WordedRow { row, action, outcome, bodies } in rows {
        writeln!(out, "\n  {row} {action}: {outcome}")?;
        let width = bodies.iter().map(|body| body.id.to_string().len()).max().unwrap_or(0);
        for WordedBody { id, distance, notes } in bodies {
            let distance = distance.map_or_else(|| "?".to_owned(), |distance| format!("{distance:.0}"));
            writeln!(out, "    {id:width$} {distance:>6} cm  {}", notes.join("; "))?;
        }
    }
    Ok(writeln!(out)?)
}
