//! Decodes which keys have changed, from version 1 of the `pgoutput` protocol.

use std::{
    collections::HashMap,
    time::{Duration, SystemTime},
};

use headwater_access::postgres::Lsn;

use super::{key, table::Table};

/// PostgreSQL's epoch, the year 2000, in Unix time.
const EPOCH: Duration = Duration::from_secs(946_684_800);
const IN_IDENTITY: u8 = 1;

pub(super) enum Message {
    Begin {
        xid: u32,
        committed_at: SystemTime,
    },
    Commit {
        end: Lsn,
    },
    /// A row's key, and its old one if the log has that.
    Keys(Vec<String>),
    /// A truncate, or a change whose key cannot be told.
    Anything,
    Irrelevant,
}

#[derive(Default)]
pub(super) struct Decoder {
    /// The names of each relation's columns, in the order of its tuples. Those outside its replica identity have none,
    /// since their old values are not logged.
    relations: HashMap<u32, Vec<Option<String>>>,
}

struct Reader<'a>(&'a [u8]);

impl Decoder {
    pub(super) fn decode(&mut self, message: &[u8], table: &Table) -> Message {
        self.read(&mut Reader(message), table).unwrap_or(Message::Anything)
    }

    fn read(&mut self, reader: &mut Reader<'_>, table: &Table) -> Option<Message> {
        Some(match reader.byte()? {
            b'B' => {
                let (_commit, time) = (reader.u64()?, Duration::from_micros(reader.u64()?));
                Message::Begin { xid: reader.u32()?, committed_at: SystemTime::UNIX_EPOCH.checked_add(EPOCH + time)? }
            }
            b'C' => {
                let (_flags, _commit) = (reader.byte()?, reader.u64()?);
                Message::Commit { end: reader.u64()?.into() }
            }
            b'R' => {
                let (oid, _schema, _name, _identity) = (reader.u32()?, reader.name()?, reader.name()?, reader.byte()?);
                let names = (0..reader.u16()?).map(|_| {
                    let (flags, name, _type) = (reader.byte()?, reader.name()?, reader.u64()?);
                    Some((flags & IN_IDENTITY != 0).then_some(name))
                });
                self.relations.insert(oid, names.collect::<Option<_>>()?);
                Message::Irrelevant
            }
            b'I' | b'U' | b'D' => match reader.u32()? {
                oid if table.oids.contains(&oid) => Message::Keys(keys(reader, self.relations.get(&oid)?, table)?),
                _ => Message::Irrelevant,
            },
            b'T' => {
                let (count, _options) = (reader.u32()?, reader.byte()?);
                let is_ours = (0..count).map_while(|_| reader.u32()).any(|oid| table.oids.contains(&oid));
                if is_ours { Message::Anything } else { Message::Irrelevant }
            }
            _ => Message::Irrelevant,
        })
    }
}

fn keys(reader: &mut Reader<'_>, names: &[Option<String>], table: &Table) -> Option<Vec<String>> {
    let place = |name: &String| names.iter().position(|found| found.as_ref() == Some(name));
    let places: Vec<usize> = table.key.iter().map(|column| place(&column.name)).collect::<Option<_>>()?;
    let (mut keys, mut values) = (Vec::new(), vec![None; names.len()]);
    while let Some(kind) = reader.byte() {
        let count = usize::from(reader.u16()?);
        // The new tuple comes last, so what follows its key need not be there.
        let wanted = if kind == b'N' { places.iter().max()? + 1 } else { count };
        for value in values.iter_mut().take(wanted) {
            match reader.byte()? {
                // A large value that was left alone, so the old tuple's stands.
                b'u' => {}
                b'n' => *value = None,
                _ => *value = Some(reader.counted()?),
            }
        }
        let key: Option<Vec<&[u8]>> = places.iter().map(|&at| values[at]).collect();
        keys.push(key::join(key?));
        if kind == b'N' {
            break;
        }
    }
    Some(keys)
}

impl<'a> Reader<'a> {
    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    fn byte(&mut self) -> Option<u8> {
        self.array().map(u8::from_be_bytes)
    }

    fn u16(&mut self) -> Option<u16> {
        self.array().map(u16::from_be_bytes)
    }

    fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_be_bytes)
    }

    fn u64(&mut self) -> Option<u64> {
        self.array().map(u64::from_be_bytes)
    }

    fn counted(&mut self) -> Option<&'a [u8]> {
        let length = self.u32()? as usize;
        self.0.split_off(..length)
    }

    fn name(&mut self) -> Option<String> {
        let end = self.0.iter().position(|&byte| byte == 0)?;
        Some(String::from_utf8_lossy(&self.0.split_off(..=end)?[..end]).into_owned())
    }
}
