//! Checks what the user sets on a connector, and applies it.

use headwater_connectors::{Place, StreamOptions};
use headwater_document::{Error, Result, limits::MIB, wording};
use headwater_models::ocr;

use crate::{
    api::{Connector, ConnectorChange, ConnectorKind, ConnectorOptions, KeySource, ReadOptions, Schedule},
    checked_name,
    due::{checked_cron, checked_interval, milliseconds},
    secrets::variable_name,
};

/// A file is converted in memory, whole.
const LARGEST_FILE_LIMIT: u64 = 2048 * MIB;

impl ConnectorChange {
    /// Everything but the root, which the caller resolves.
    pub(crate) fn apply(&self, connector: &mut Connector) -> Result<()> {
        let name = self.name.as_deref().map(|text| checked_name("A connector’s name", text)).transpose()?;
        let collection =
            self.collection.as_deref().map(|text| checked_name("A collection’s name", text)).transpose()?;
        set(&mut connector.name, name.as_ref());
        set(&mut connector.collection, collection.as_ref());
        connector.root.belongs_to(&connector.name);
        connector.options = self.options(Some(connector.root.kind), &connector.options)?;
        Ok(())
    }

    /// Options of another kind of connector are passed over, since one command can add several kinds.
    pub(crate) fn options(&self, kind: Option<ConnectorKind>, before: &ConnectorOptions) -> Result<ConnectorOptions> {
        let mut options = ConnectorOptions { read: self.read_options(&before.read)?, ..before.clone() };
        set(&mut options.include, self.include.as_deref().map(filled).as_ref());
        set(&mut options.exclude, self.exclude.as_deref().map(filled).as_ref());
        let unwanted = filled(&self.remove_excludes);
        options.exclude.retain(|pattern| !unwanted.contains(pattern));
        options.add_excludes(filled(&self.add_excludes));
        options.followed_excludes.retain(|pattern| options.exclude.contains(pattern));
        set(&mut options.hidden, self.hidden.as_ref());
        set(&mut options.on_delete, self.on_delete.as_ref());
        set(&mut options.on_error, self.on_error.as_ref());
        set(&mut options.keep_originals, self.keep_originals.as_ref());
        if let Some(ttl) = self.dedup.as_deref().map(str::trim) {
            options.dedup = Some(ttl).filter(|ttl| !["", "off"].contains(ttl)).map(checked_ttl).transpose()?;
        }
        options.stream = self.stream_options(kind, &before.stream)?;
        options.schedule = self.schedule(kind, before, options.stream.queue.is_some())?;
        if kind.is_none_or(|kind| kind == ConnectorKind::Web) {
            let web = &mut options.web;
            set(&mut web.crawl, self.crawl.as_ref());
            set(&mut web.sitemap, self.sitemap.as_ref());
            set(&mut web.allow_private_networks, self.allow_private_networks.as_ref());
            web.max_pages = self.max_pages.or(web.max_pages).filter(|&pages| pages > 0);
            if let Some(pairs) = &self.header_env {
                web.header_env = filled(pairs).iter().map(|pair| header_and_variable(pair)).collect::<Result<_>>()?;
            }
        }
        if kind.is_none_or(|kind| kind == ConnectorKind::Bucket) {
            let bucket = &mut options.bucket;
            set_text(&mut bucket.endpoint, &self.endpoint);
            set_text(&mut bucket.region, &self.region);
            set_text(&mut bucket.profile, &self.profile);
            set_text(&mut bucket.account, &self.account);
            set_text(&mut bucket.project, &self.project);
        }
        Ok(options)
    }

    /// A warning for the options that none of these connectors has a use for.
    pub fn passed_over(&self, connectors: &[Connector]) -> Option<Error> {
        use ConnectorKind::{Bucket, Folder, Postgresql, Web, Webhook};
        let given: [(&str, bool, &[ConnectorKind]); 20] = [
            ("--include", self.include.is_some(), &[Folder, Web, Bucket, Webhook]),
            ("--exclude", self.exclude.is_some() || !self.add_excludes.is_empty(), &[Folder, Web, Bucket, Webhook]),
            ("--crawl", self.crawl.is_some(), &[Web]),
            ("--sitemap", self.sitemap.is_some(), &[Web]),
            ("--max-pages", self.max_pages.is_some(), &[Web]),
            ("--header-env", self.header_env.is_some(), &[Web]),
            ("--allow-private-networks", self.allow_private_networks.is_some(), &[Web]),
            ("--endpoint", self.endpoint.is_some(), &[Bucket]),
            ("--region", self.region.is_some(), &[Bucket]),
            ("--profile", self.profile.is_some(), &[Bucket]),
            ("--account", self.account.is_some(), &[Bucket]),
            ("--project", self.project.is_some(), &[Bucket]),
            ("--queue", self.queue.is_some(), &[Bucket]),
            ("--table", self.table.is_some(), &[Postgresql]),
            ("--slot", self.slot.is_some(), &[Postgresql]),
            ("--publication", self.publication.is_some(), &[Postgresql]),
            ("--secret-env", self.secret_env.is_some(), &[Postgresql, Webhook]),
            ("--ask-secret", self.secret.is_some(), &[Postgresql, Webhook]),
            ("--backpressure", self.backpressure.is_some(), &[Webhook]),
            ("--max-queue-bytes", self.max_queue_bytes.is_some(), &[Webhook]),
        ];
        let is_used = |kinds: &[ConnectorKind]| connectors.iter().any(|one| kinds.contains(&one.root.kind));
        let unused: Vec<&str> =
            given.into_iter().filter(|(_, is_given, kinds)| *is_given && !is_used(kinds)).map(|one| one.0).collect();
        (!unused.is_empty() && !connectors.is_empty()).then(|| {
            let message = format!("This kind of connector has no use for {}.", unused.join(", "));
            Error::invalid(message, "Leave that out, or check that the address is the one you meant.")
        })
    }

    fn stream_options(&self, kind: Option<ConnectorKind>, before: &StreamOptions) -> Result<StreamOptions> {
        let mut stream = before.clone();
        match kind {
            Some(ConnectorKind::Bucket) => set_text(&mut stream.queue, &self.queue),
            Some(ConnectorKind::Postgresql) => {
                set_text(&mut stream.slot, &self.slot);
                set_text(&mut stream.publication, &self.publication);
            }
            Some(ConnectorKind::Webhook) => {
                set(&mut stream.backpressure, self.backpressure.as_ref());
                stream.max_queue_bytes = self.max_queue_bytes.or(stream.max_queue_bytes).filter(|&bytes| bytes > 0);
            }
            _ => {}
        }
        if kind.is_some_and(ConnectorKind::is_only_stream) {
            let old = KeySource { key_env: stream.secret_env, key_in_keyring: stream.secret_in_keyring };
            let new = old.changed("--secret-env", self.secret_env.as_deref(), self.secret.as_deref())?;
            (stream.secret_env, stream.secret_in_keyring) = (new.key_env, new.key_in_keyring);
            stream.secret_serial += u32::from(self.new_secret().is_some());
        }
        Ok(stream)
    }

    /// A password in a URL counts as one that was given beside it.
    pub(crate) fn with_password_of(&self, place: &Place) -> Self {
        Self { secret: place.password.clone().or_else(|| self.secret.clone()), ..self.clone() }
    }

    pub(crate) fn new_secret(&self) -> Option<&str> {
        self.secret.as_deref().filter(|secret| !secret.is_empty())
    }

    fn schedule(&self, kind: Option<ConnectorKind>, old: &ConnectorOptions, has_queue: bool) -> Result<Schedule> {
        let (before, had_queue) = (&old.schedule, old.stream.queue.is_some());
        let paused = self.paused.unwrap_or(before.paused);
        if self.watch.is_none() && self.every.is_none() && self.cron.is_none() {
            let watch = if has_queue == had_queue { before.watch } else { has_queue };
            return Ok(Schedule { paused, watch, ..before.clone() });
        }
        let checked = |given: &Option<String>, check: fn(&str) -> Result<String>| {
            given.as_deref().map(str::trim).filter(|text| !["", "off"].contains(text)).map(check).transpose()
        };
        let (every, cron) = (checked(&self.every, checked_interval)?, checked(&self.cron, checked_cron)?);
        // Beside a queue, a schedule only times the listings.
        let watch = self.watch.unwrap_or(has_queue || kind == Some(ConnectorKind::Webhook));
        let announces = has_queue || kind.is_some_and(|kind| kind.is_local() || kind.is_only_stream());
        let (message, remedy) = if every.is_some() && cron.is_some() {
            ("A connector runs either at an interval or at set times.", "Give --every or --cron, not both.")
        } else if watch && !announces {
            (
                "Only a folder, a file or a source that announces its changes can be watched.",
                "Give it a schedule instead, such as --every 1h.",
            )
        } else {
            return Ok(Schedule { watch, every, cron, paused });
        };
        Err(Error::invalid(message, remedy))
    }

    pub(crate) fn read_options(&self, before: &ReadOptions) -> Result<ReadOptions> {
        if self.max_file_bytes.is_some_and(|bytes| bytes > LARGEST_FILE_LIMIT) {
            let message = format!("The size limit cannot be more than {}.", wording::size(LARGEST_FILE_LIMIT));
            return Err(Error::invalid(message, "Choose a smaller limit, and split larger files."));
        }
        let limit = |given: Option<u64>, before: Option<u64>| given.or(before).filter(|&limit| limit > 0);
        let text = |given: &Option<String>, before: &Option<String>, check: fn(&str) -> Result<String>| match given
            .as_deref()
            .map(str::trim)
        {
            None => Ok(before.clone()),
            Some("" | "off") => Ok(None),
            Some(given) => check(given).map(Some),
        };
        Ok(ReadOptions {
            ocr: text(&self.ocr, &before.ocr, ocr::checked_choice)?,
            ocr_languages: text(&self.ocr_languages, &before.ocr_languages, ocr::checked_languages)?,
            password_env: text(&self.password_env, &before.password_env, |name| variable_name("--password-env", name))?,
            vision_model: None,
            keyring_passwords: before.keyring_passwords,
            max_file_bytes: limit(self.max_file_bytes, before.max_file_bytes),
            max_convert_seconds: limit(self.max_convert_seconds, before.max_convert_seconds),
            max_convert_memory_mib: limit(self.max_convert_memory_mib, before.max_convert_memory_mib),
        })
    }
}

fn set<T: Clone>(field: &mut T, value: Option<&T>) {
    *field = value.unwrap_or(field).clone();
}

/// An empty text goes back to the default.
pub(crate) fn set_text(field: &mut Option<String>, given: &Option<String>) {
    *field = given.as_deref().or(field.as_deref()).map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
}

fn checked_ttl(text: &str) -> Result<String> {
    milliseconds(text).filter(|&length| length > 0).map(|_| text.to_owned()).ok_or_else(|| {
        let remedy = "Write a whole number and one of s, m, h or d, such as 30d, or off.";
        Error::invalid(format!("“{text}” is not a length of time."), remedy)
    })
}

fn filled(lines: &[String]) -> Vec<String> {
    lines.iter().map(|line| line.trim().to_owned()).filter(|line| !line.is_empty()).collect()
}

fn header_and_variable(pair: &str) -> Result<String> {
    let checked = pair
        .split_once('=')
        .and_then(|(name, variable)| Some((name.trim(), variable_name("--header-env", variable.trim()).ok()?)));
    checked.map(|(name, variable)| format!("{name}={variable}")).ok_or_else(|| {
        let message = "--header-env takes a header’s name and the name of an environment variable that is set.";
        Error::invalid(message, "Put the value in a variable, and write Authorization=WIKI_TOKEN with no $.")
    })
}
