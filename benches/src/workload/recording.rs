//! Reads a recorded crowd from CSV.

use std::collections::BTreeMap;

use csv::{ReaderBuilder, StringRecord, Trim};

const COLUMNS: [&str; 4] = ["frame", "x_cm", "y_cm", "yaw_deg"];

pub(super) struct Person {
    pub x_cm: f32,
    pub y_cm: f32,
    pub yaw_deg: f32,
}

/// Who is in each frame, in order of the frames' numbers. There is at least one, and none is empty.
pub(super) fn frames(bytes: &[u8]) -> Result<Vec<Vec<Person>>, String> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let at_line = |row: &StringRecord, cause: String| {
        // A row's position is where the one before it ended.
        let from_row = text[row.position().map_or(0, |it| it.byte() as usize)..].trim_start_matches(['\r', '\n']);
        format!("line {}: {cause}", text[..text.len() - from_row.len()].lines().count() + 1)
    };
    let (header, rows) = b",;\t"
        .iter()
        .find_map(|&separator| table(&text, separator))
        .ok_or("no line names the columns frame, x_cm, y_cm and yaw_deg; save it as UTF-8 CSV with those at the top")?;
    let mut places = [0; COLUMNS.len()];
    for (place, column) in places.iter_mut().zip(COLUMNS) {
        *place = match Vec::from_iter(places_of(column, &header))[..] {
            [only] => only,
            ref all => return Err(at_line(&header, format!("it needs one column {column}, and has {}", all.len()))),
        };
    }
    let mut frames = BTreeMap::<_, Vec<_>>::new();
    for row in rows {
        if row.len() != header.len() {
            return Err(at_line(&row, format!("the header has {} cells, and this has {}", header.len(), row.len())));
        }
        let (frame, person) = person(places.map(|place| &row[place])).map_err(|cause| at_line(&row, cause))?;
        frames.entry(frame).or_default().push(person);
    }
    if frames.is_empty() { Err("it has nobody in it".into()) } else { Ok(frames.into_values().collect()) }
}

/// The first row that names some of the columns, and the rows below it that are not blank.
fn table(text: &str, separator: u8) -> Option<(StringRecord, impl Iterator<Item = StringRecord>)> {
    let mut builder = ReaderBuilder::new();
    let reader = builder.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
    let rows = reader.from_reader(text.as_bytes()).into_records().map(|row| row.expect("any text splits into rows"));
    let mut rows = rows.filter(|row| row.iter().any(|cell| !cell.is_empty()));
    Some((rows.find(|row| COLUMNS.iter().flat_map(|column| places_of(column, row)).count() > 1)?, rows))
}

fn places_of(column: &str, row: &StringRecord) -> impl Iterator<Item = usize> {
    (0..row.len()).filter(move |&place| row[place].eq_ignore_ascii_case(column))
}

/// From a row's cells in the order of [`COLUMNS`], with its frame's number.
fn person(cells: [&str; 4]) -> Result<(u32, Person), String> {
    let wrong = |n: usize, wanted: &str| format!("{} is {:?}, and must be {wanted}", COLUMNS[n], cells[n]);
    let number = |n: usize| {
        let number = cells[n].parse().ok().filter(|number: &f32| number.abs() <= 1e4);
        number.ok_or_else(|| wrong(n, "a plain number such as -12.5, within 10000 of zero"))
    };
    // A table that has been through floats writes 900 as 900.0.
    let frame = cells[0].trim_suffix(".0").parse();
    let frame = frame.map_err(|_| wrong(0, "a plain whole number such as 1500"))?;
    Ok((frame, Person { x_cm: number(1)?, y_cm: number(2)?, yaw_deg: number(3)? }))
}
