//! What each answer means for the listing.

use std::{
    ops::ControlFlow::{self, Continue},
    sync::Arc,
};

use headwater_document::{Code, Diagnostic};
use url::Url;

use super::{Crawl, Target, Why};
use crate::{
    Change, Fingerprint, Item,
    web::{
        client::{Outcome, Visit},
        id, login,
        note::Note,
        page::Page,
        trouble,
    },
};

/// So many pages that are diverted to one place show that it is a login page, whatever its name.
const MANY: usize = 3;
/// Bodies that wait for that verdict are let go past this, and fetched again if they are wanted.
const HELD_BYTES: usize = 32 << 20;

#[derive(Default)]
pub(super) struct Landing {
    arrivals: usize,
    waiting: Vec<(Target, Visit)>,
}

impl Target {
    /// The source that it led to last time.
    fn last_key(&self) -> String {
        self.note.as_ref().map_or(&self.key, |note| &note.key).clone()
    }

    fn was_a_page_itself(&self) -> bool {
        self.note.as_ref().is_some_and(|note| note.key == self.key)
    }
}

impl Crawl<'_, '_> {
    pub(super) fn judge(&mut self, target: Target, mut visit: Visit) -> ControlFlow<()> {
        let became_a_form = match (&visit.outcome, &target.note) {
            (Outcome::Read(page), Some(note)) => !note.asks_for_password && login::is_only_a_form(page),
            _ => false,
        };
        if became_a_form || login::is_wall(&target.url, &visit) {
            self.fail(&target, trouble::login_page(&visit.url), true);
            return Continue(());
        }
        match &mut visit.outcome {
            Outcome::Read(page) if visit.diverted && page.outline.is_some() => {
                self.held_bytes += page.bytes.len();
                if self.held_bytes > HELD_BYTES {
                    page.bytes = Vec::new();
                }
            }
            Outcome::Barred if visit.diverted => {}
            _ => return self.accept(target, visit),
        }
        let landing = self.diverted.entry(login::landing(&target.url, &visit.url)).or_default();
        landing.arrivals += 1;
        landing.waiting.push((target, visit));
        Continue(())
    }

    pub(super) fn judge_diverted(&mut self) -> ControlFlow<()> {
        let mut diverted = std::mem::take(&mut self.diverted);
        for (place, landing) in &mut diverted {
            let waiting = std::mem::take(&mut landing.waiting);
            let is_a_page = self.listed.contains(&id::key(&self.web.location, place));
            if !is_a_page && landing.arrivals < MANY && waiting.iter().any(|(target, _)| target.was_a_page_itself()) {
                landing.arrivals += self.others_diverted_to(place)?;
            }
            for (target, visit) in waiting {
                if !is_a_page && landing.arrivals >= MANY {
                    self.fail(&target, trouble::login_page(&visit.url), true);
                } else {
                    self.accept(target, visit)?;
                }
            }
        }
        (self.diverted, self.held_bytes) = (diverted, 0);
        Continue(())
    }

    /// When a session has expired, the start page is the only one that a crawl gets to see.
    fn others_diverted_to(&mut self, place: &str) -> ControlFlow<(), usize> {
        let mut count = 0;
        for url in self.remembered().take(MANY + 1).collect::<Vec<Url>>() {
            let target = Target { url, key: String::new(), why: Why::Remembered, wants_links: false, note: None };
            let visit = self.wait(self.visit(&target))?;
            count += usize::from(visit.diverted && login::landing(&target.url, &visit.url) == place);
        }
        Continue(count)
    }

    fn accept(&mut self, target: Target, visit: Visit) -> ControlFlow<()> {
        let Visit { url, outcome, .. } = visit;
        let (key, is_start) = (self.web.key(&url), target.why == Why::Named);
        if is_start && matches!(outcome, Outcome::Read(_) | Outcome::NotModified) {
            Arc::make_mut(&mut self.scope).add_redirected(&target.url, &url);
        }
        let item = match outcome {
            Outcome::Read(page) => self.read(&target, key, *page)?,
            Outcome::NotModified => {
                let Some(note) = &target.note else { return Continue(()) };
                for link in note.links.iter().flatten().filter(|_| target.wants_links) {
                    self.url_of(link).into_iter().for_each(|url| self.discover(url));
                }
                listed_as(note)
            }
            Outcome::Refused(label, why) => Item { label: Some(Box::new(label)), ..Item::refused(key, why) },
            Outcome::Gone(status) if self.web.secrets_are_missing => {
                self.fail(&target, trouble::not_found_without_secrets(status), true);
                return Continue(());
            }
            Outcome::Gone(status) => {
                // A start page that is gone says nothing of the pages behind it.
                self.has_gaps |= is_start && target.wants_links;
                self.failures_in_a_row = 0;
                self.gone.insert(target.last_key(), is_start.then(|| trouble::status(status)));
                return if target.note.is_some() { (self.sink)(Change::Note(target.key, None)) } else { Continue(()) };
            }
            Outcome::Barred if is_start => {
                self.fail(&target, trouble::disallowed(), true);
                return Continue(());
            }
            Outcome::Barred => return Continue(()),
            Outcome::Failed { why, outage } => {
                self.fail(&target, why, outage);
                return Continue(());
            }
        };
        self.failures_in_a_row = 0;
        self.visited.insert(item.key.clone());
        if !self.takes(&url) {
            Continue(())
        } else if self.listed.insert(item.key.clone()) {
            (self.sink)(Change::Seen(Item { exact: Some(target.url.as_str().into()), ..item }))
        } else {
            (self.sink)(Change::Duplicate(item.key, trouble::duplicate(&id::source_id(&target.url))))
        }
    }

    fn read(&mut self, target: &Target, key: String, mut page: Page) -> ControlFlow<(), Item> {
        let outline = page.outline.take().unwrap_or_default();
        let needs_secrets = outline.links.iter().any(|url| id::has_secret(url) && self.may_follow(url));
        let keeps_links = self.web.options.crawl > 0 && !needs_secrets;
        let note = Note {
            key,
            validators: page.validators.clone(),
            fingerprint: page.fingerprint.0.clone(),
            bytes: page.bytes.len() as u64,
            label: page.label.clone(),
            links: keeps_links.then(|| outline.links.iter().map(|url| self.web.key(url)).collect()),
            asks_for_password: outline.asks_for_password,
        };
        if target.note.as_ref() != Some(&note) {
            (self.sink)(Change::Note(target.key.clone(), note.to_bytes()))?;
        }
        outline.links.into_iter().filter(|_| target.wants_links).for_each(|url| self.discover(url));
        let in_hand = (!page.bytes.is_empty()).then(|| Box::new(page.into_fetched()));
        Continue(Item { in_hand, ..listed_as(&note) })
    }

    fn fail(&mut self, target: &Target, why: Diagnostic, outage: bool) {
        let wants_login = why.code == Code::LoginRequired;
        self.needs_login |= wants_login;
        // A link that has always been forbidden hides nothing that is known.
        let may_hide_pages = target.wants_links && (outage || target.why == Why::Named || target.note.is_some());
        // With no note, there is no telling which source it would have led to.
        self.has_gaps |= wants_login || may_hide_pages || (outage && target.note.is_none());
        // A public site may well have a part that is behind a login.
        if if wants_login { target.why == Why::Remembered } else { outage } {
            self.failures_in_a_row += 1;
            self.has_gaps |= self.has_given_up();
        }
        if target.why == Why::Named || self.takes(&target.url) {
            self.failed.insert(target.last_key(), why);
        }
    }
}

fn listed_as(note: &Note) -> Item {
    Item {
        key: note.key.clone(),
        bytes: note.bytes,
        fingerprint: Fingerprint(note.fingerprint.clone()),
        label: Some(Box::new(note.label.clone())),
        ..Item::default()
    }
}
