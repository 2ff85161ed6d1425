//! Splits a long secret over several entries, since one of Windows's holds only 1,280 UTF-16 units.
//!
//! The first entry then names the others. It is written last, so a write that fails leaves the old secret whole.

use keyring::{Entry, Error, Result};
use uuid::Uuid;

const SERVICE: &str = "headwater";
const PART_BYTES: usize = 1200;
/// The names of the parts follow this, with spaces between.
const MARK: &str = "\u{1}parts ";

pub(super) fn read(name: &str) -> Result<String> {
    let first = Entry::new(SERVICE, name)?.get_password()?;
    let Some(parts) = first.strip_prefix(MARK) else { return Ok(first) };
    parts.split(' ').map(|part| Entry::new(SERVICE, &format!("{name}/{part}"))?.get_password()).collect()
}

pub(super) fn write(name: &str, secret: &str) -> Result<()> {
    let first = Entry::new(SERVICE, name)?;
    let old = cfg!(windows).then(|| first.get_password().ok()).flatten();
    if !cfg!(windows) || secret.len() <= PART_BYTES {
        first.set_password(secret)?;
    } else {
        let (mut rest, mut parts) = (secret, Vec::new());
        while !rest.is_empty() {
            let (text, after) = rest.split_at(rest.floor_char_boundary(PART_BYTES));
            let part = format!("{:x}", Uuid::new_v4().as_fields().0);
            Entry::new(SERVICE, &format!("{name}/{part}"))?.set_password(text)?;
            parts.push(part);
            rest = after;
        }
        first.set_password(&format!("{MARK}{}", parts.join(" ")))?;
    }
    delete_parts(name, old)
}

pub(super) fn delete(name: &str) -> Result<()> {
    let first = Entry::new(SERVICE, name)?;
    delete_parts(name, cfg!(windows).then(|| first.get_password().ok()).flatten())?;
    first.delete_credential()
}

fn delete_parts(name: &str, first: Option<String>) -> Result<()> {
    let Some(parts) = first.as_deref().and_then(|first| first.strip_prefix(MARK)) else { return Ok(()) };
    parts.split(' ').try_for_each(|part| match Entry::new(SERVICE, &format!("{name}/{part}"))?.delete_credential() {
        Err(Error::NoEntry) => Ok(()),
        deleted => deleted,
    })
}
