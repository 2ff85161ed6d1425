//! Finds Google's Application Default Credentials: the file that the environment names, gcloud's own file, and then a
//! virtual machine's service account.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::{Duration, SystemTime},
};

use headwater_document::{Error, Remedy, Result};
use object_store::gcp::{GcpCredentialProvider, GoogleCloudStorageBuilder};
use serde::Deserialize;
use tokio::{task::spawn_blocking, time::timeout};
use url::form_urlencoded::Serializer;

use super::{
    Cached, Expiring, METADATA_TIMEOUT,
    adapters::{self, SharedClient},
    auth_error, env_var, header_value, outage, sign_in_outage,
};
use crate::{
    http::{
        Failure, Request,
        header::{AUTHORIZATION, CONTENT_TYPE},
    },
    retry::is_transient,
};

const TOKEN_URI: &str = "https://oauth2.googleapis.com/token";
const LOGIN_REMEDY: &str =
    "Run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS to a key file.";
/// gcloud does not say how long its token lasts.
const GCLOUD_TOKEN_LIFE: Duration = Duration::from_secs(600);

pub struct Google(Option<Tokens>);

enum Tokens {
    /// A service account's key, or the metadata service.
    Provided(GcpCredentialProvider),
    User(User, Cached<String>),
    /// Impersonation and federation, whose many forms gcloud knows.
    Gcloud(Cached<String>),
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum File {
    ServiceAccount {},
    AuthorizedUser(User),
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct User {
    client_id: String,
    client_secret: String,
    refresh_token: String,
    token_uri: Option<String>,
}

#[derive(Deserialize)]
struct TokenResponse {
    access_token: String,
    expires_in: u32,
}

impl Google {
    pub async fn load() -> Result<Self> {
        let named = env_var("GOOGLE_APPLICATION_CREDENTIALS").map(PathBuf::from);
        Ok(Self(match named.or_else(|| gcloud_file().filter(|path| path.exists())) {
            Some(path) => Some(from_file(&path).await?),
            None => timeout(METADATA_TIMEOUT, from_metadata()).await.ok().flatten(),
        }))
    }

    pub fn anonymous() -> Self {
        Self(None)
    }

    pub fn is_anonymous(&self) -> bool {
        self.0.is_none()
    }

    pub fn sign_in(&self) -> Remedy {
        LOGIN_REMEDY.into()
    }

    pub async fn sign(&self, request: &mut Request) -> Result<()> {
        let token = match &self.0 {
            None => return Ok(()),
            Some(Tokens::User(user, held)) => held.get(user.refresh()).await?,
            Some(Tokens::Gcloud(held)) => held.get(ask_gcloud()).await?,
            Some(Tokens::Provided(provider)) => {
                let credential = provider.get_credential().await;
                credential.map_err(|cause| outage(&cause).unwrap_or_else(no_token))?.bearer.clone()
            }
        };
        request.headers_mut().insert(AUTHORIZATION, header_value(&format!("Bearer {token}"))?);
        Ok(())
    }
}

fn no_token() -> Error {
    auth_error("Google gave no token for these credentials, which may have expired or been revoked.", LOGIN_REMEDY)
}

fn gcloud_file() -> Option<PathBuf> {
    let folder = match env_var("CLOUDSDK_CONFIG") {
        Some(folder) => PathBuf::from(folder),
        None if cfg!(windows) => PathBuf::from(env_var("APPDATA")?).join("gcloud"),
        None => env::home_dir()?.join(".config/gcloud"),
    };
    Some(folder.join("application_default_credentials.json"))
}

async fn from_file(path: &Path) -> Result<Tokens> {
    // Some people put the key itself in the variable, so its value is not shown.
    let invalid = |how| auth_error(format!("The file of Google credentials {how}."), LOGIN_REMEDY);
    let text = fs::read_to_string(path).map_err(|cause| invalid(format!("could not be read: {}", cause.kind())))?;
    Ok(match serde_json::from_str(&text).map_err(|_| invalid("is not valid".to_owned()))? {
        File::ServiceAccount {} => {
            let provider = provider(GoogleCloudStorageBuilder::new().with_service_account_key(text));
            Tokens::Provided(provider.ok_or_else(|| invalid("holds no valid key".to_owned()))?)
        }
        File::AuthorizedUser(user) => {
            let first = user.refresh().await?;
            Tokens::User(user, Cached::new(first))
        }
        File::Other => Tokens::Gcloud(Cached::new(ask_gcloud().await?)),
    })
}

async fn from_metadata() -> Option<Tokens> {
    if env_var("NO_GCE_CHECK").is_some_and(|value| value.eq_ignore_ascii_case("true")) {
        return None;
    }
    let provider = provider(GoogleCloudStorageBuilder::new())?;
    provider.get_credential().await.is_ok().then_some(Tokens::Provided(provider))
}

/// `object_store` hands out its providers only as part of a store, whose name does not matter here.
fn provider(store: GoogleCloudStorageBuilder) -> Option<GcpCredentialProvider> {
    let store = store.with_bucket_name("any").with_http_connector(SharedClient).with_retry(adapters::few_retries());
    Some(store.build().ok()?.credentials().clone())
}

impl User {
    /// `object_store` can refresh a token too, but ignores the file's `token_uri`.
    async fn refresh(&self) -> Result<Expiring<String>> {
        let form = Serializer::new(String::new())
            .append_pair("grant_type", "refresh_token")
            .append_pair("client_id", &self.client_id)
            .append_pair("client_secret", &self.client_secret)
            .append_pair("refresh_token", &self.refresh_token)
            .finish();
        let request = http::Request::post(self.token_uri.as_deref().unwrap_or(TOKEN_URI))
            .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
            .body(form.into_bytes());
        let response = adapters::exchange(request.map_err(|_| no_token())?).await.map_err(sign_in_outage)?;
        if is_transient(response.status()) {
            return Err(sign_in_outage(Failure::Broken(format!("status {}", response.status()))));
        }
        let granted: TokenResponse = serde_json::from_slice(response.body()).map_err(|_| no_token())?;
        Ok((granted.access_token, Some(SystemTime::now() + Duration::from_secs(granted.expires_in.into()))))
    }
}

async fn ask_gcloud() -> Result<Expiring<String>> {
    let mut gcloud = Command::new(if cfg!(windows) { "gcloud.cmd" } else { "gcloud" });
    gcloud.args(["auth", "application-default", "print-access-token", "--quiet"]).stdin(Stdio::null());
    match spawn_blocking(move || gcloud.output()).await.map_err(Error::internal)? {
        Ok(output) if output.status.success() => {
            let token = String::from_utf8_lossy(&output.stdout).trim().to_owned();
            Ok((token, Some(SystemTime::now() + GCLOUD_TOKEN_LIFE)))
        }
        Ok(_) => Err(no_token()),
        Err(_) => Err(auth_error(
            "Google credentials of this kind need the gcloud command, which could not be started.",
            "Install the Google Cloud CLI and put it on the PATH, or use a service account’s key file.",
        )),
    }
}
