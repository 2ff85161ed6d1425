//! What a Linux desktop offers, as its session bus tells. With no bus it offers nothing.

use std::{sync::LazyLock, time::Duration};

use zbus::{
    blocking::{Connection, connection::Builder},
    zvariant::OwnedValue,
};

const WATCHER: &str = "org.kde.StatusNotifierWatcher";
const NOTIFICATIONS: &str = "org.freedesktop.Notifications";
const TIMEOUT: Duration = Duration::from_secs(5);

static BUS: LazyLock<Option<Connection>> =
    LazyLock::new(|| Builder::session().ok()?.method_timeout(TIMEOUT).build().ok());

pub(crate) fn has_tray_host() -> bool {
    let ask = || {
        let (properties, question) = ("org.freedesktop.DBus.Properties", (WATCHER, "IsStatusNotifierHostRegistered"));
        let reply =
            BUS.as_ref()?.call_method(Some(WATCHER), "/StatusNotifierWatcher", Some(properties), "Get", &question);
        bool::try_from(reply.ok()?.body().deserialize::<OwnedValue>().ok()?).ok()
    };
    ask().unwrap_or(false)
}

/// A server that does not answer is assumed to read markup.
pub(crate) fn notifications_read_markup() -> bool {
    let ask = || {
        let path = "/org/freedesktop/Notifications";
        let reply = BUS.as_ref()?.call_method(Some(NOTIFICATIONS), path, Some(NOTIFICATIONS), "GetCapabilities", &());
        reply.ok()?.body().deserialize::<Vec<String>>().ok()
    };
    ask().is_none_or(|abilities| abilities.iter().any(|ability| ability == "body-markup"))
}
