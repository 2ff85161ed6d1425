//! Reads each site's robots.txt once a listing, by the rules of RFC 9309.

use std::{collections::HashMap, sync::Arc, time::Duration};

use headwater_access::http;
use headwater_document::{Diagnostic, limits::MIB};
use parking_lot::Mutex;
use texting_robots::Robot;
use tokio::sync::OnceCell;
use url::{Origin, Url};

use super::{
    client::{Client, Outcome},
    errors, id,
};
use crate::Admit;

const LARGEST: u64 = 2 * MIB;

#[derive(Clone, Default)]
pub(super) struct Rules(Option<Arc<Robot>>);

type Slot = Arc<OnceCell<Result<Rules, Diagnostic>>>;

#[derive(Default)]
pub(super) struct Robots(Mutex<HashMap<Origin, Slot>>);

impl Robots {
    /// While the server cannot say what its rules are, nothing may be crawled.
    pub(super) async fn of(&self, client: &Arc<Client>, url: &Url) -> Result<Rules, Diagnostic> {
        let slot = Arc::clone(self.0.lock().entry(url.origin()).or_default());
        slot.get_or_init(|| read(client, url)).await.clone()
    }
}

async fn read(client: &Arc<Client>, site: &Url) -> Result<Rules, Diagnostic> {
    let Some(url) = id::join(site, "/robots.txt") else { return Ok(Rules::default()) };
    let admit: Admit = Arc::new(|_| Ok(LARGEST));
    match Arc::clone(client).get(url, &admit).await.outcome {
        Outcome::Read(page) => {
            Robot::new(http::AGENT, &page.bytes).map(|robot| Rules(Some(Arc::new(robot)))).map_err(|_| {
                errors::no_robots(Diagnostic { message: "Its rules do not parse.".into(), ..errors::disallowed() })
            })
        }
        Outcome::Failed { why, outage: true } if why.cause.is_some() => Err(why),
        Outcome::Failed { why, outage: true } => Err(errors::no_robots(why)),
        _ => Ok(Rules::default()),
    }
}

impl Rules {
    pub(super) fn allow(&self, url: &Url) -> bool {
        self.0.as_ref().is_none_or(|robot| robot.allowed(url.as_str()))
    }

    pub(super) fn crawl_delay(&self) -> Duration {
        self.0.as_ref().and_then(|robot| Duration::try_from_secs_f32(robot.delay?).ok()).unwrap_or_default()
    }

    pub(super) fn sitemaps(&self) -> &[String] {
        self.0.as_ref().map_or(&[], |robot| &robot.sitemaps)
    }
}
