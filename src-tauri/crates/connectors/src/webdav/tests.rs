use std::{fs, sync::Arc};

use headwater_services::{Rclone, SECRET};
use tempfile::TempDir;

use crate::{
    Connector, Owner, Place, Setup,
    conformance::{Backend, conformance},
};

struct Served {
    server: Rclone,
    folder: TempDir,
}

impl Default for Served {
    fn default() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir_all(folder.path().join("share/guides")).unwrap();
        Self { server: Rclone::serve("webdav", folder.path()), folder }
    }
}

impl Backend for Served {
    const KEY: &str = "guides/é +100%#?.txt";

    fn connector(&self) -> Box<dyn Connector> {
        let owner = Owner { secret: Arc::new(|| Ok(Some(SECRET.into()))), ..Owner::default() };
        let place = Place::resolve(&format!("webdav+http://{}/share", self.server.login()), &Default::default());
        place.unwrap().root.open(&Setup { owner, ..Setup::default() }).unwrap()
    }

    fn put(&self, bytes: &[u8]) {
        fs::write(self.folder.path().join("share").join(Self::KEY), bytes).unwrap();
    }

    fn delete(&self) {
        fs::remove_file(self.folder.path().join("share").join(Self::KEY)).unwrap();
    }

    fn take_root_away(&self) {
        fs::remove_dir_all(self.folder.path().join("share")).unwrap();
    }
}

conformance!(on_rclone, Served);
