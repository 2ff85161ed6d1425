use headwater_access::http::is_on_this_link;
use headwater_document::{
    Error, ErrorCode, Result, Time,
    options::{OptionSet, Values},
    provider::{About, AddressField, Icon, Scheme, SecretField},
};

use super::{Share, address::Address};
use crate::{Capabilities, Connector, Driver, Fingerprint, Place, Provider, Root, Setup};

pub(crate) static WEBDAV: Provider = Provider {
    about: About {
        name: "webdav",
        label: "WebDAV",
        icon: Icon::Server,
        summary: "A folder in Nextcloud, in ownCloud or on a NAS. Headwater only reads it, and changes nothing there.",
        schemes: &[Scheme::named("webdav+https"), Scheme::named("webdav+http")],
        address: AddressField {
            label: "Folder’s address",
            example: "webdav+https://USER@HOST/remote.php/dav/files/USER",
            hint: "Put your user name and @ before the host. Nextcloud shows the address under “Files settings”.",
        },
        secret: SecretField::named("Password"),
        options: OptionSet::NONE,
    },
    item: "file",
    gone: "no longer on the server",
    id_prefix: None,
    can: Capabilities { links: true, ..Capabilities::FILE_SERVER },
    driver: &Shares,
};

struct Shares;

impl Driver for Shares {
    fn resolve(&self, address: &str, _: &Values) -> Result<Place> {
        let (address, password) = Address::parse(address)?;
        Ok(Place { password, ..Root::new(&WEBDAV, address.location()).into() })
    }

    fn open(&self, root: &Root, setup: &Setup) -> Result<Box<dyn Connector>> {
        Ok(Box::new(Share::new(&root.location, setup)?))
    }

    fn link(&self, root: &Root, key: &str) -> Option<String> {
        Some(Address::parse(&root.location).ok()?.0.url(key).into())
    }

    fn modified(&self, fingerprint: &Fingerprint) -> Option<Time> {
        Time::parse(str::from_utf8(&fingerprint.0).ok()?.lines().next()?)
    }

    fn default_name(&self, root: &Root) -> String {
        Address::parse(&root.location).map(|(address, _)| address.name()).unwrap_or_default()
    }

    fn caution(&self, root: &Root) -> Option<Error> {
        let (address, _) = Address::parse(&root.location).ok()?;
        let url = address.url("");
        (url.scheme() == "http" && !is_on_this_link(&url)).then(|| {
            let message =
                "This address is plain HTTP, so the password and the documents cross the network unencrypted.";
            Error::new(ErrorCode::Credentials, message, "Use webdav+https:// unless you trust the whole network.")
        })
    }
}
