use headwater_document::{Error, Result};

const MAX_NAME_CHARS: usize = 100;

pub(crate) fn checked_name(what: &str, text: &str) -> Result<String> {
    let text = text.trim();
    if text.is_empty() || text.chars().count() > MAX_NAME_CHARS || text.contains(char::is_control) {
        let message = format!("{what} must be one line of 1 to {MAX_NAME_CHARS} characters.");
        return Err(Error::invalid(message, "Choose another name."));
    }
    Ok(text.to_owned())
}

/// Returns the wanted name, with a number if that is taken.
pub(crate) fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let printable: String = wanted.chars().filter(|c| !c.is_control()).take(MAX_NAME_CHARS - 10).collect();
    let base = Some(printable.trim()).filter(|name| !name.is_empty()).unwrap_or("folder");
    let (mut name, mut number) = (base.to_owned(), 1);
    while is_taken(&name) {
        number += 1;
        name = format!("{base}-{number}");
    }
    name
}
