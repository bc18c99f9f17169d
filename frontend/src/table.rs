//! Answers as a table.

use std::io::Write;

use fracas_format::wording::{cast_names, plain, row_name};
use fracas_kernel::{Answer, Kernel, Request};
use unicode_width::UnicodeWidthStr;

use crate::Failure;

/// One long name must not widen every line.
const WIDEST_COLUMN: usize = 40;

pub fn write_answers(
    out: &mut impl Write,
    kernel: &Kernel,
    requests: &[Request],
    answers: &[Answer],
) -> Result<(), Failure> {
    let mut lines = vec![["asker", "result", "row", "fit", "cast"].map(str::to_owned)];
    for (request, answer) in requests.iter().zip(answers) {
        let asker = request.asker.to_string();
        lines.push(match answer {
            Ok(pick) => {
                let row = kernel.row(pick.row)?;
                [asker, plain(&row.def().action), row_name(row), format!("{:.1}", pick.fit), cast_names(row, pick.cast)]
            }
            Err(refusal) => [asker, format!("refused: {refusal}"), String::new(), String::new(), String::new()],
        });
    }
    let widths = [0, 1, 2, 3].map(|n| lines.iter().map(|line| line[n].width()).max().unwrap_or(0).min(WIDEST_COLUMN));
    for line in &lines {
        let [before_asker, after_result, after_row, before_fit] =
            [0, 1, 2, 3].map(|n| " ".repeat(widths[n].saturating_sub(line[n].width())));
        let [asker, result, row, fit, cast] = line;
        let text =
            format!("{before_asker}{asker}  {result}{after_result}  {row}{after_row}  {before_fit}{fit}  {cast}");
        writeln!(out, "{}", text.trim_end())?;
    }
    Ok(writeln!(out)?)
}
