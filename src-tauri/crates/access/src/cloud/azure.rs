//! Finds Azure credentials: a connection string, a key, a SAS or a service principal in the environment; then the Azure
//! CLI; then a managed identity.

use std::sync::Arc;

use headwater_document::{Error, Remedy, Result};
use object_store::{
    StaticCredentialProvider,
    azure::{
        AzureAccessKey, AzureAuthorizer, AzureConfigKey, AzureCredential, AzureCredentialProvider,
        MicrosoftAzureBuilder, split_sas,
    },
};
use tokio::time::timeout;
use url::Url;

use super::{
    METADATA_TIMEOUT,
    adapters::{self, SharedClient},
    auth_error, endpoint, env_var, header_value, is_host_label, outage,
};
use crate::http::{Request, header::HeaderValue};

const API_VERSION: &str = "2023-11-03";
/// What `UseDevelopmentStorage=true` stands for. Microsoft publishes this key.
const EMULATOR: &str = "AccountName=devstoreaccount1;BlobEndpoint=http://127.0.0.1:10000/devstoreaccount1;\
    AccountKey=Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq/K1SZFPTOtr/KBHBeksoGMGw==";
const SECRET_REMEDY: &str =
    "Set AZURE_STORAGE_CONNECTION_STRING, AZURE_STORAGE_KEY or AZURE_STORAGE_SAS_TOKEN to a current value.";
const PRINCIPAL_REMEDY: &str = "Check AZURE_TENANT_ID, AZURE_CLIENT_ID and the service principal’s secret.";
const LOGIN_REMEDY: &str = "Run `az login`, or set AZURE_STORAGE_CONNECTION_STRING.";

pub struct Azure {
    /// The URL of the account's blob service.
    pub endpoint: Url,
    account: String,
    provider: Option<AzureCredentialProvider>,
    remedy: &'static str,
}

/// This struct holds secrets, so it must not derive `Debug`.
#[derive(Default)]
struct Settings {
    account: Option<String>,
    endpoint: Option<String>,
    key: Option<String>,
    sas: Option<String>,
}

impl Settings {
    fn of_connection_string(text: &str) -> Self {
        let get = |name: &str| {
            let mut fields = text.split(';').filter_map(|field| field.trim().split_once('='));
            fields.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.to_owned())
        };
        if get("UseDevelopmentStorage").is_some_and(|value| value.eq_ignore_ascii_case("true")) {
            return Self::of_connection_string(EMULATOR);
        }
        let account = get("AccountName");
        let endpoint = get("BlobEndpoint").or_else(|| {
            let scheme = get("DefaultEndpointsProtocol").unwrap_or_else(|| "https".to_owned());
            Some(format!("{scheme}://{}.blob.{}", account.as_ref()?, get("EndpointSuffix")?))
        });
        let account = account.or_else(|| account_in(endpoint.as_deref()?));
        Self { account, endpoint, key: get("AccountKey"), sas: get("SharedAccessSignature") }
    }

    /// Reads the environment, and ignores settings for another account than the chosen one.
    fn gather(account: Option<&str>, endpoint: Option<&str>, env_var: impl Fn(&str) -> Option<String>) -> Self {
        let any = |names: &[&str]| names.iter().find_map(|name| env_var(&format!("AZURE_STORAGE_{name}")));
        let loose = Self {
            account: any(&["ACCOUNT", "ACCOUNT_NAME"]),
            endpoint: any(&["SERVICE_ENDPOINT", "ENDPOINT"]),
            key: any(&["KEY", "ACCOUNT_KEY", "ACCESS_KEY"]),
            sas: any(&["SAS_TOKEN", "SAS_KEY"]),
        };
        let fits = |found: &Self| account.is_none() || found.account.is_none() || found.account.as_deref() == account;
        let whole = any(&["CONNECTION_STRING"]).map(|text| Self::of_connection_string(&text));
        let found = whole.into_iter().chain([loose]).find(fits).unwrap_or_default();
        let endpoint = endpoint.map(str::to_owned).or(found.endpoint);
        let account = account.map(str::to_owned).or(found.account).or_else(|| account_in(endpoint.as_deref()?));
        Self { account, endpoint, ..found }
    }

    fn credential(&self) -> Result<Option<AzureCredential>> {
        let invalid = |what| auth_error(format!("The Azure {what} in the environment is not valid."), SECRET_REMEDY);
        Ok(match (&self.key, &self.sas) {
            (Some(key), _) => {
                Some(AzureCredential::AccessKey(AzureAccessKey::try_new(key).map_err(|_| invalid("key"))?))
            }
            (_, Some(sas)) => Some(AzureCredential::SASToken(split_sas(sas).map_err(|_| invalid("SAS"))?)),
            _ => None,
        })
    }
}

/// An emulator has the account's name in the path, and Azure has it in the host.
fn account_in(address: &str) -> Option<String> {
    let url = Url::parse(address).ok()?;
    let in_path = url.path_segments()?.next().filter(|first| !first.is_empty());
    in_path.or_else(|| Some(url.domain()?.split_once(".blob.")?.0)).map(str::to_owned)
}

impl Azure {
    pub async fn load(account: Option<&str>, endpoint: Option<&str>) -> Result<Self> {
        let mut azure = Self::with(Settings::gather(account, endpoint, env_var))?;
        if azure.provider.is_some() {
            return Ok(azure);
        }
        let principal = [("AZURE_CLIENT_SECRET", "client_secret"), ("AZURE_FEDERATED_TOKEN_FILE", "workload_identity")];
        if let Some((_, kind)) = principal.into_iter().find(|(name, _)| env_var(name).is_some()) {
            let incomplete =
                || auth_error("The Azure service principal in the environment is incomplete.", PRINCIPAL_REMEDY);
            (azure.provider, azure.remedy) = (Some(provider(kind).ok_or_else(incomplete)?), PRINCIPAL_REMEDY);
            return Ok(azure);
        }
        azure.remedy = LOGIN_REMEDY;
        azure.provider = match working("azure_cli").await {
            None => timeout(METADATA_TIMEOUT, working("managed_identity")).await.ok().flatten(),
            found => found,
        };
        Ok(azure)
    }

    /// Looks nothing up.
    pub fn with_connection_string(text: &str) -> Result<Self> {
        Self::with(Settings::of_connection_string(text))
    }

    fn with(settings: Settings) -> Result<Self> {
        let fixed = |credential| Arc::new(StaticCredentialProvider::new(credential)) as AzureCredentialProvider;
        let provider = settings.credential()?.map(fixed);
        let account = settings.account.filter(|name| is_host_label(name)).ok_or_else(|| {
            let remedy = Remedy::by("Give its name", "--account").then(", or set AZURE_STORAGE_ACCOUNT.");
            Error::invalid("It is not known which Azure storage account is meant.", remedy)
        })?;
        let address = settings.endpoint.unwrap_or_else(|| format!("https://{account}.blob.core.windows.net"));
        Ok(Self { endpoint: endpoint(&address)?, account, provider, remedy: SECRET_REMEDY })
    }

    pub fn is_anonymous(&self) -> bool {
        self.provider.is_none()
    }

    pub fn sign_in(&self) -> Remedy {
        self.remedy.into()
    }

    /// A request with a body must already have its `Content-Length`, which is signed.
    pub async fn sign(&self, request: &mut Request) -> Result<()> {
        request.headers_mut().insert("x-ms-version", HeaderValue::from_static(API_VERSION));
        let Some(provider) = &self.provider else { return Ok(()) };
        let credential = provider.get_credential().await.map_err(|cause| {
            outage(&cause).unwrap_or_else(|| auth_error("Azure gave no token for these credentials.", self.remedy))
        })?;
        if let AzureCredential::BearerToken(token) = &*credential {
            header_value(token)?;
        }
        adapters::authorize(request, |request| AzureAuthorizer::new(&credential, &self.account).try_authorize(request))
    }
}

/// `object_store` hands out its providers only as part of a store, whose names do not matter here.
fn provider(kind: &str) -> Option<AzureCredentialProvider> {
    let store = MicrosoftAzureBuilder::from_env()
        .with_account("any")
        .with_container_name("any")
        .with_config(AzureConfigKey::CredentialType, kind)
        .with_http_connector(SharedClient)
        .with_retry(adapters::few_retries());
    Some(store.build().ok()?.credentials().clone())
}

async fn working(kind: &str) -> Option<AzureCredentialProvider> {
    let provider = provider(kind)?;
    provider.get_credential().await.is_ok().then_some(provider)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gathered(account: Option<&str>, connection_string: &str) -> Settings {
        Settings::gather(account, None, |name| {
            name.ends_with("CONNECTION_STRING").then(|| connection_string.to_owned())
        })
    }

    #[test]
    fn a_connection_string_gives_the_account_and_its_endpoint() {
        for (text, endpoint) in [
            ("AccountName=acme;AccountKey=a2V5", "https://acme.blob.core.windows.net/"),
            ("AccountName=acme;EndpointSuffix=core.chinacloudapi.cn", "https://acme.blob.core.chinacloudapi.cn/"),
            (
                "BlobEndpoint=https://acme.blob.example.org;SharedAccessSignature=sv=1&sig=a",
                "https://acme.blob.example.org/",
            ),
        ] {
            let azure = Azure::with(gathered(None, text)).unwrap();
            assert_eq!((azure.account.as_str(), azure.endpoint.as_str()), ("acme", endpoint));
        }
    }

    #[test]
    fn the_key_of_another_account_is_not_used() {
        let text = "AccountName=acme;AccountKey=a2V5";
        assert!(gathered(Some("acme"), text).key.is_some() && gathered(Some("other"), text).key.is_none());
    }
}
