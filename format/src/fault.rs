//! The parsers' errors, in words that a designer can act on.

use fracas_kernel::near_name;

use crate::error::Place;

pub(crate) fn json_fault(text: &str, error: &serde_json::Error) -> (Place, String) {
    // serde_json counts columns in bytes.
    let offset = text.floor_char_boundary(line_start(text, error.line()) + error.column().saturating_sub(1));
    let place = Place::of(text, offset);
    let cause = match text[offset..].chars().next().filter(|_| error.is_syntax()) {
        Some('/') => Some("JSON has no comments; RON does".to_owned()),
        next => next.and_then(pasted),
    };
    if let Some(cause) = cause {
        return (place, cause);
    }

    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    // serde gives the unknown name and the known ones only as prose, each in backticks.
    let unknown = |prefix, kind| {
        let (name, known) = message.strip_prefix(prefix)?.rsplit_once("`, expected ")?;
        Some(unknown_name(kind, name, &known.split('`').skip(1).step_by(2).collect::<Vec<_>>()))
    };
    let cause = unknown("unknown field `", "key").or_else(|| unknown("unknown variant `", "choice"));
    (place, cause.unwrap_or_else(|| in_plain_words(message)))
}

pub(crate) fn ron_fault(text: &str, error: ron::error::SpannedError) -> (Place, String) {
    let place = Place { line: error.span.start.line, column: error.span.start.col };
    let mut onwards = text[line_start(text, place.line)..].chars().skip(place.column.saturating_sub(1));
    let next = onwards.find(|letter| !letter.is_ascii_whitespace());
    (place, next.and_then(pasted).unwrap_or_else(|| ron_cause(error.code, next)))
}

fn line_start(text: &str, line: usize) -> usize {
    text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum()
}

/// Text from a chat, a terminal or a word processor brings characters that look right, or cannot be seen.
fn pasted(letter: char) -> Option<String> {
    let (name, advice) = match letter {
        '`' => ("a backtick", "remove the Markdown marks around the text"),
        '\u{1b}' => ("a terminal's escape code", "save the text without colours"),
        '‘'..='‟' => ("a curly quote", "use a straight double one"),
        '‐'..='―' | '−' => ("a typeset dash", "use a plain -"),
        _ if letter.is_ascii_graphic() || letter.is_ascii_whitespace() || letter.is_alphanumeric() => return None,
        _ if letter.is_whitespace() => ("a special space", "use a plain one"),
        _ => ("a stray character", "remove it, or type it again in ASCII"),
    };
    Some(format!("found {name}, U+{:04X}; {advice}", u32::from(letter)))
}

/// `next` is the first character at the fault.
fn ron_cause(error: ron::Error, next: Option<char>) -> String {
    match error {
        ron::Error::NoSuchStructField { expected, found, .. } => unknown_name("key", &found, expected),
        ron::Error::NoSuchEnumVariant { expected, found, .. } => unknown_name("choice", &found, expected),
        ron::Error::MissingStructField { field, .. } => format!("the key {field:?} is missing"),
        ron::Error::DuplicateStructField { field, .. } => {
            format!("the key {field:?} is given twice; or a closing bracket is missing before here")
        }
        ron::Error::ExpectedDifferentStructName { found, .. } if found == "true" || found == "false" => {
            format!("expected settings and found `{found}`; `()` gives the defaults")
        }
        ron::Error::ExpectedDifferentStructName { found, .. } if found.starts_with(char::is_lowercase) => {
            format!(
                "expected `(` and found `{found}`; a choice's settings go in double brackets, as in proximity_scan((radius: 250))"
            )
        }
        ron::Error::ExpectedIdentifier => {
            "expected a key or a choice, with no quotes; or a bracket is missing before here, or a comment lacks its //"
                .to_owned()
        }
        ron::Error::ExpectedComma => {
            "expected a comma; or a bracket or a quote is unmatched, or a number has a unit".to_owned()
        }
        ron::Error::ExpectedStructLike | ron::Error::ExpectedNamedStructLike(_) if next == Some('{') => {
            "expected `(`; settings go in ( ), and only a table of names in { }".to_owned()
        }
        ron::Error::ExpectedStructLike | ron::Error::ExpectedNamedStructLike(_) => {
            "expected `(`; a choice's value goes in brackets, as in tap(\"E\"), and a vector or settings in two pairs"
                .to_owned()
        }
        ron::Error::ExpectedStructLikeEnd => {
            "expected `)`; there are too many values here, or a bracket is missing".to_owned()
        }
        ron::Error::SuggestRawIdentifier(found) => {
            format!("expected a key and found `{found}`; decimals take a point, not a comma")
        }
        ron::Error::ExpectedString => "expected a name or a text in double quotes".to_owned(),
        ron::Error::ExpectedBoolean => "expected true or false, in lower case and with no quotes".to_owned(),
        ron::Error::ExpectedArray => "expected a list in [ ], even for one item".to_owned(),
        ron::Error::ExpectedMap => "expected a table of names in { }, as in {\"Name\": ..}".to_owned(),
        ron::Error::ExpectedMapColon => "expected `:` after the key".to_owned(),
        other => in_plain_words(&other.to_string()),
    }
}

/// serde's messages end in Rust's name for what it wanted, which a designer need not know.
fn in_plain_words(message: &str) -> String {
    const WORDS: &[(&str, &str)] = &[
        ("expected newtype variant", "settings after the name, as in {\"proximity_scan\": {}}"),
        ("expected unit", "the name alone, as in \"current_target\""),
        ("expected a sequence", "a list in [ ], even for one item"),
        ("expected f32", "a number"),
        ("expected f64", "a number"),
        ("expected u32", "a whole number from 0 to 4294967295, with no decimal point"),
        ("expected u64", "a whole number that is not negative, with no decimal point"),
        ("expected i32", "a whole number from -2147483648 to 2147483647, with no decimal point"),
        ("expected value", "a number, a string in double quotes, a list, an object, true, false or null"),
    ];
    if let Some((start, _)) = message.rsplit_once(", expected struct ").filter(|(_, name)| !name.contains(' ')) {
        return format!("{start}, expected settings in {{ }}");
    }
    let reworded =
        WORDS.iter().find_map(|(ending, words)| Some(format!("{}expected {words}", message.strip_suffix(ending)?)));
    reworded.unwrap_or_else(|| message.to_owned())
}

fn unknown_name(kind: &str, name: &str, known: &[&str]) -> String {
    match near_name(name, known.iter().copied()) {
        Some(near) => format!("unknown {kind} {name:?}; did you mean {near:?}?"),
        None => format!("unknown {kind} {name:?}; it must be one of {}", known.join(", ")),
    }
}
