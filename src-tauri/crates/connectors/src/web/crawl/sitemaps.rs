//! Finds a site's sitemaps, and the pages in them.

use std::{
    collections::{HashSet, VecDeque},
    ops::ControlFlow::{self, Continue},
    sync::Arc,
};

use headwater_access::http::StatusCode;
use headwater_document::{Code, Diagnostic};
use url::Url;

use super::Crawl;
use crate::{
    Admit, Change,
    web::{
        client::Outcome,
        errors, id, login,
        scope::is_same_site,
        sitemap::{self, Sitemap},
    },
};

const MOST_SITEMAPS: usize = 1000;

enum Miss {
    /// There is no sitemap at the URL where the request ended.
    Absent(Diagnostic, Url),
    Failed(Diagnostic),
}

impl Crawl<'_, '_> {
    pub(super) fn read_sitemaps(&mut self) -> ControlFlow<()> {
        let (mut seen, mut elsewhere) = (HashSet::new(), 0);
        for start in &self.web.starts {
            let (mut read, mut waiting) = (VecDeque::new(), VecDeque::new());
            let mut site = start.clone();
            match self.sitemap(start)? {
                // The user named the sitemap itself, which speaks for its whole site.
                Ok(map) => {
                    site.set_path("/");
                    read.push_back(map);
                }
                Err(Miss::Absent(why, _)) if is_sitemap_url(start) => self.miss(start, why),
                Err(Miss::Absent(_, ended)) => {
                    site = if ended.path().starts_with(start.path()) { site } else { ended };
                    self.look_for_sitemaps(start, &mut read, &mut waiting)?;
                }
                Err(Miss::Failed(why)) => self.miss(start, why),
            }
            seen.insert(id::source_id(start));
            loop {
                if let Some((url, map)) = read.pop_front() {
                    let entries = |list: Vec<sitemap::Entry>| -> Vec<Url> {
                        list.iter()
                            .filter(|entry| !entry.loc.trim().is_empty())
                            .filter_map(|entry| id::join(&url, &entry.loc))
                            .collect()
                    };
                    waiting.extend(entries(map.sitemaps));
                    for page in entries(map.pages) {
                        if is_same_site(&page, start) || is_same_site(&page, &url) {
                            let mut area = page.clone();
                            area.set_path(site.path());
                            Arc::make_mut(&mut self.scope).add(&area);
                            self.discover(page);
                        } else {
                            elsewhere += 1;
                        }
                    }
                }
                let Some(url) = waiting.pop_front() else { break };
                if seen.len() >= MOST_SITEMAPS || self.found.len() > self.web.options.page_cap() {
                    self.is_capped = true;
                    break;
                }
                if seen.insert(id::source_id(&url)) {
                    match self.sitemap(&url)? {
                        Ok(map) => read.push_back(map),
                        Err(Miss::Absent(why, _) | Miss::Failed(why)) => self.miss(&url, why),
                    }
                }
            }
        }
        if self.found.is_empty() && self.failed.is_empty() {
            let start = &self.web.starts[0];
            self.miss(start, errors::nothing_under(&id::source_id(start)));
        }
        if elsewhere > 0 { (self.sink)(Change::Warning(errors::outside_sitemap(elsewhere))) } else { Continue(()) }
    }

    /// Takes the sitemaps that robots.txt names, or else the one beside the start URL or at the top of the site.
    fn look_for_sitemaps(
        &mut self,
        start: &Url,
        read: &mut VecDeque<(Url, Sitemap)>,
        waiting: &mut VecDeque<Url>,
    ) -> ControlFlow<()> {
        let (robots, client) = (Arc::clone(&self.robots), Arc::clone(&self.client));
        let rules = self.wait(robots.of(&client, start))?;
        waiting.extend(rules.iter().flat_map(|rules| rules.sitemaps()).filter_map(|href| id::join(start, href)));
        let mut why = rules.err().unwrap_or_else(errors::no_sitemap);
        if !waiting.is_empty() {
            return Continue(());
        }
        for url in ["sitemap.xml", "/sitemap.xml", "/sitemap_index.xml"].iter().filter_map(|href| id::join(start, href))
        {
            match self.sitemap(&url)? {
                Ok(map) => {
                    read.push_back(map);
                    return Continue(());
                }
                Err(Miss::Absent(why, _)) => {
                    // Some hosts answer 403 for what they do not have, but it may also be there and closed.
                    self.has_gaps |= why == errors::status(StatusCode::FORBIDDEN);
                }
                // Reading another in its place could make most of the site look deleted.
                Err(Miss::Failed(failure)) => {
                    why = failure;
                    break;
                }
            }
        }
        self.miss(start, why);
        Continue(())
    }

    /// Returns the sitemap with the base URL of its relative entries.
    fn sitemap(&mut self, url: &Url) -> ControlFlow<(), Result<(Url, Sitemap), Miss>> {
        let admit: Admit = Arc::new(|_| Ok(sitemap::LARGEST));
        let visit = self.wait(Arc::clone(&self.client).get(url.clone(), &admit))?;
        Continue(match visit.outcome {
            _ if login::is_wall(url, &visit) => Err(Miss::Failed(errors::login_page(&visit.url))),
            Outcome::Read(page) => match sitemap::parse(&page.bytes) {
                Ok(map) => Ok((visit.url, map)),
                Err(cause) if page.outline.is_some() => Err(Miss::Absent(errors::bad_sitemap(&cause), visit.url)),
                Err(cause) => Err(Miss::Failed(errors::bad_sitemap(&cause))),
            },
            Outcome::Gone(status) => Err(Miss::Absent(errors::status(status), visit.url)),
            Outcome::Failed { why, outage: false } if why.code == Code::Unreadable => Err(Miss::Absent(why, visit.url)),
            Outcome::Failed { why, .. } => Err(Miss::Failed(why)),
            _ => Err(Miss::Absent(errors::no_sitemap(), visit.url)),
        })
    }

    fn miss(&mut self, url: &Url, why: Diagnostic) {
        self.has_gaps = true;
        self.needs_login |= why.code == Code::LoginRequired;
        self.failed.insert(self.web.key(url), why);
    }
}

fn is_sitemap_url(url: &Url) -> bool {
    [".xml", ".gz", ".txt"].iter().any(|extension| url.path().ends_with(extension))
}
