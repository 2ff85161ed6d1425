//! Cleans a library in which an earlier release stored URLs with secrets that it did not recognise.
//!
//! Each step can be repeated, and the library records how far it has come, so a kill loses nothing.

use std::{collections::HashSet, fs, path::Path};

use headwater_access::address::{holds_secret, text_without_secrets, without_secrets};
use headwater_connectors::stored_form;
use headwater_document::{CancellationToken, Error, OrLog, Result};

use super::Backups;
use crate::{
    api::free_name,
    delivery::{DeliveryScope, Reach},
    secrets::web_secrets,
    store::{
        self, Connection, connectors, connectors::Record, destinations, locks, outbox, outbox::Mark, scrub,
        url_secrets, url_secrets::Stage,
    },
};

const LOCK: &str = "url-secrets";
const LOG_PREFIX: &str = "headwater.log";

impl Backups {
    /// Once the cleaning is done, a call reads only one row.
    pub(super) fn clean_url_secrets(&self) -> Result<()> {
        let store = &self.store;
        if store.read(url_secrets::stage)?.is_none() {
            return Ok(());
        }
        let _lock = locks::wait_for(store.folder(), LOCK)?;
        if store.read(url_secrets::stage)? == Some(Stage::Unchecked) {
            self.rewrite_urls()?;
        }
        if store.read(url_secrets::stage)?.is_none() {
            return Ok(());
        }
        let is_last = !store.read(url_secrets::are_archives_behind)?;
        if is_last {
            store.write(scrub::ask)?;
        }
        // A scrub needs room for a second copy of the library. If it fails, the next sync tries again and says why.
        scrub::scrub(store).or_log("clear old secrets from the library’s free pages");
        if is_last { store.write(|db| url_secrets::set_stage(db, None)) } else { Ok(()) }
    }

    fn rewrite_urls(&self) -> Result<()> {
        // The keyring comes first, so that a secret is never in neither place.
        let sites = self.cleaned_sites()?;
        clean_logs(self.store.folder())?;
        let (archive_ids, after) = self.store.write(|db| {
            let before = (up_to_date_folder_archives(db)?, outbox::mark(db)?);
            let found_secret = url_secrets::rewrite(db, &sites)?;
            if found_secret {
                scrub::ask(db)?;
            }
            url_secrets::set_stage(db, found_secret.then_some(Stage::Rewritten)).map(|()| before)
        })?;
        // An archive that fails records its own error, and its outbox entries stay queued.
        for id in archive_ids {
            let scope = DeliveryScope { after, reach: Reach::Destination(id) };
            self.delivery.catch_up(scope, &CancellationToken::default(), &|_| {})?;
        }
        Ok(())
    }

    /// Returns the web connectors without their secrets, after storing their full URLs in the keyring.
    fn cleaned_sites(&self) -> Result<Vec<Record>> {
        let mut all = self.store.read(connectors::all)?;
        let mut names: HashSet<String> = all.iter().map(|record| record.connector.name.clone()).collect();
        all.retain(|record| record.connector.root.kind.can.secret_urls);
        for Record { connector, removed, .. } in &mut all {
            let (root, more) = (&mut connector.root.location, &mut connector.options.more_urls);
            let full: Vec<String> = [&*root].into_iter().chain(&*more).cloned().collect();
            if full.iter().all(|url| stored_form(url) == *url) {
                continue;
            }
            *root = stored_form(root);
            let mut seen = HashSet::from([root.clone()]);
            *more = more.iter().map(|url| stored_form(url)).filter(|url| seen.insert(url.clone())).collect();
            // A connector is named after its path, which can hold a session.
            if holds_secret(&connector.name) {
                connector.name = free_name(&without_secrets(&connector.name), |name| names.contains(name));
                names.insert(connector.name.clone());
            }
            let secret: Vec<String> = full.into_iter().filter(|url| holds_secret(url)).collect();
            if !*removed && !secret.is_empty() {
                connector.options.secrets = web_secrets::adopt(connector, secret);
            }
        }
        Ok(all)
    }
}

/// Lists the folder archives that are up to date. Waiting for any other destination would delay the opening of the
/// library, and one that was just restored has none.
fn up_to_date_folder_archives(db: &Connection) -> store::Result<Vec<i64>> {
    let mut ids = Vec::new();
    for destinations::Record { id, destination, .. } in destinations::all(db)? {
        let is_folder = destination.kind.can.archive && destination.url.starts_with("file:");
        if is_folder && !outbox::has_work(db, id, Mark::default())? {
            ids.push(id);
        }
    }
    Ok(ids)
}

fn clean_logs(library: &Path) -> Result<()> {
    let _lock = locks::wait_for(library, locks::LOG)?;
    let files = library.read_dir().into_iter().flatten().flatten();
    for path in files.filter(|file| file.file_name().to_string_lossy().starts_with(LOG_PREFIX)).map(|file| file.path())
    {
        let Ok(bytes) = fs::read(&path) else { continue };
        let old = String::from_utf8_lossy(&bytes);
        let clean = text_without_secrets(&old);
        if clean != old {
            fs::write(&path, clean.as_bytes())
                .map_err(|cause| Error::io(format_args!("take secrets out of {}", path.display()), &cause))?;
        }
    }
    Ok(())
}
