//! A recorded crowd reads the same however it was saved, or is refused by line and cause.

use fracas_benches::Workload;

const CLEAN: &str = "frame,person,x_cm,y_cm,yaw_deg\n20,1,5,6,0\n10,1,-12.5,40,0\n10,2,75,0.25,0\n";

/// Where the first two stand in the first two frames.
fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<[f32; 3]>, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let [find, _] = Workload::measured(file.path()).map_err(|error| error.to_string())?;
    Ok(find.frames(2).into_iter().take(2).flat_map(|crowd| crowd.positions).collect())
}

#[test]
fn a_file_reads_as_people_save_it() {
    let expected = Ok(vec![[-12.5, 40.0, 0.0], [75.0, 0.25, 0.0], [5.0, 6.0, 0.0], [5.0, 106.0, 0.0]]);
    for text in [
        CLEAN.to_owned(),
        CLEAN.to_uppercase().replace(',', " , "),
        format!("\u{feff}sep=;\r\n{}", CLEAN.replace(',', ";").replace('\n', "\r\n")),
        format!("A corridor, at noon\n\n{},,,,\n", CLEAN.replace('\n', "\n  \n")),
        CLEAN.replace("10,", "10.0,"),
    ] {
        assert_eq!(read(&text), expected, "{text}");
    }
    let with_tabs = format!("\u{feff}{}", CLEAN.replace(',', "\t"));
    assert_eq!(read(Vec::from_iter(with_tabs.encode_utf16().flat_map(u16::to_le_bytes))), expected);
}

#[test]
fn a_file_that_could_be_misread_is_refused_by_cause() {
    for (text, start) in [
        (CLEAN.replace(",yaw_deg", ""), "line 1: it needs one column yaw_deg, and has 0"),
        (CLEAN.replace("person", "x_cm"), "line 1: it needs one column x_cm, and has 2"),
        (CLEAN.replace('.', ","), "line 3: the header has 5 cells, and this has 6"),
        (CLEAN.replace(',', ";").replace('.', ","), r#"line 3: x_cm is "-12,5", and must be a plain number"#),
        (CLEAN.replace("0.25", "NaN").replace('\n', "\r\n\r\n"), r#"line 7: y_cm is "NaN""#),
        (CLEAN.replace("75", "75000"), r#"line 4: x_cm is "75000""#),
        (CLEAN.replace("20,", "1.200,"), r#"line 2: frame is "1.200""#),
        (CLEAN.replace(',', " "), "no line names the columns"),
        ("frame,x_cm,y_cm,yaw_deg".to_owned(), "it has nobody in it"),
    ] {
        let error = read(&text).unwrap_err();
        assert!(error.starts_with(start), "{error}");
    }
}
