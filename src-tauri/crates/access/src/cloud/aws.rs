//! Finds AWS credentials in the environment, `~/.aws` (keys, roles, SSO, `credential_process`), web identity, and a
//! container's or an instance's role.

use std::sync::Arc;

use aws_config::{
    BehaviorVersion, Region,
    ecs::EcsCredentialsProvider,
    environment::EnvironmentVariableCredentialsProvider,
    imds::credentials::ImdsCredentialsProvider,
    meta::credentials::CredentialsProviderChain,
    profile::{self, ProfileFileCredentialsProvider, ProfileSet},
    provider_config::ProviderConfig,
    web_identity_token::WebIdentityTokenCredentialsProvider,
};
use aws_credential_types::{
    Credentials,
    provider::{ProvideCredentials, SharedCredentialsProvider, error::CredentialsError},
};
use aws_types::service_config::ServiceConfigKey;
use headwater_document::{Error, Remedy, Result};
use object_store::aws::{AwsAuthorizer, AwsCredential};
use tokio::time::timeout;
use url::Url;

use super::{
    Cached, Expiring, METADATA_TIMEOUT, adapters, auth_error, endpoint, env_var, header_value, is_host_label, outage,
};
use crate::http::{Request, runtime};

const DEFAULT_REGION: &str = "us-east-1";

/// The user's choices, which override the environment and the profile.
#[derive(Clone, Copy, Debug, Default)]
pub struct AwsOptions<'a> {
    pub profile: Option<&'a str>,
    pub region: Option<&'a str>,
    pub endpoint: Option<&'a str>,
}

pub struct Aws {
    pub region: String,
    /// A custom endpoint. `None` means Amazon's own.
    pub endpoint: Option<Url>,
    /// The profile asks for the bucket to be named in the endpoint's host.
    pub virtual_hosts: bool,
    key_source: KeySource,
    keys: Option<(SharedCredentialsProvider, Cached<Arc<AwsCredential>>)>,
}

/// Where the credentials should come from, which decides the remedy when they fail.
enum KeySource {
    Environment,
    Keys(String),
    Sso(String),
    Process(String),
}

pub fn aws_profiles() -> Vec<String> {
    let profiles = runtime().block_on(profiles(None)).unwrap_or_default();
    let mut names: Vec<String> = profiles.profiles().map(str::to_owned).collect();
    names.sort();
    names
}

async fn profiles(selected: Option<&str>) -> Result<ProfileSet> {
    let selected = selected.map(|name| name.to_owned().into());
    profile::load(&Default::default(), &Default::default(), &Default::default(), selected).await.map_err(|_| {
        auth_error(
            "The AWS config or credentials file is not valid.",
            "Run `aws configure list` to see where, and mend it.",
        )
    })
}

impl Aws {
    /// `service` is the id that AWS's settings use, such as `S3` or `SQS`.
    pub async fn load(service: &str, options: AwsOptions<'_>) -> Result<Self> {
        let profiles = profiles(options.profile).await?;
        let name = profiles.selected_profile();
        if name != "default" && profiles.get_profile(name).is_none() {
            let remedy = format!("Choose another, or make it with `aws configure --profile {name}`.");
            return Err(auth_error(format!("There is no AWS profile named {name}."), remedy));
        }
        // The SDK's own lookup ends by asking the metadata service.
        let region = (options.region.map(str::to_owned))
            .or_else(|| env_var("AWS_REGION").or_else(|| env_var("AWS_DEFAULT_REGION")))
            .unwrap_or_else(|| profiles.get("region").unwrap_or(DEFAULT_REGION).to_owned());
        if !is_host_label(&region) {
            let remedy = "Set AWS_REGION, or the profile’s region, to a name such as eu-west-1.";
            return Err(Error::invalid("The AWS region is not valid.", remedy));
        }
        let address = match options.endpoint {
            Some(given) => Some(given.to_owned()),
            None => configured_endpoint(service, name, &region).await,
        };
        let endpoint = address.as_deref().map(endpoint).transpose()?;
        let key_source = KeySource::of(&profiles, options.profile.is_some());
        let keys = match find(name, options.profile.is_some(), &region).await {
            Ok(Some((provider, first))) => Some((provider, Cached::new(for_signing(&first)?))),
            Ok(None) => None,
            Err(cause) => return Err(key_source.failed(&cause)),
        };
        let virtual_hosts =
            profiles.get("s3").is_some_and(|s3| s3.replace(' ', "").contains("addressing_style=virtual"));
        Ok(Self { region, endpoint, virtual_hosts, key_source, keys })
    }

    /// Uses the given keys, and reads neither the environment nor `~/.aws`.
    pub fn with_keys(id: &str, secret: &str, endpoint: Url) -> Result<Self> {
        let keys = Credentials::new(id, secret, None, None, "given");
        let held = Cached::new(for_signing(&keys)?);
        let (region, keys) = (DEFAULT_REGION.to_owned(), Some((SharedCredentialsProvider::new(keys), held)));
        Ok(Self { region, endpoint: Some(endpoint), virtual_hosts: false, key_source: KeySource::Environment, keys })
    }

    pub fn is_anonymous(&self) -> bool {
        self.keys.is_none()
    }

    pub fn sign_in(&self) -> Remedy {
        self.key_source.remedy()
    }

    /// `service` is the signing name, such as `s3`, `sqs` or `bedrock`.
    pub async fn sign(&self, request: &mut Request, service: &str, region: &str) -> Result<()> {
        let Some((provider, held)) = &self.keys else { return Ok(()) };
        let renew =
            async { for_signing(&provider.provide_credentials().await.map_err(|why| self.key_source.failed(&why))?) };
        let keys = held.get(renew).await?;
        adapters::authorize(request, |request| AwsAuthorizer::new(&keys, service, region).try_authorize(request, None))
    }
}

async fn configured_endpoint(service: &str, profile: &str, region: &str) -> Option<String> {
    let loader = aws_config::defaults(BehaviorVersion::latest()).http_client(adapters::for_aws()).no_credentials();
    let config = loader.profile_name(profile).region(Region::new(region.to_owned())).load().await;
    let key = ServiceConfigKey::builder().service_id(service).env("AWS_ENDPOINT_URL").profile("endpoint_url");
    config.service_config()?.load_config(key.build().ok()?).filter(|address| !address.is_empty())
}

/// Follows the SDK's default chain, except that a `chosen` profile goes before the environment, as it does for the AWS
/// command, and that any trouble with the metadata service means no credentials.
async fn find(
    profile: &str,
    chosen: bool,
    region: &str,
) -> Result<Option<(SharedCredentialsProvider, Credentials)>, CredentialsError> {
    let config = ProviderConfig::without_region()
        .with_region(Some(Region::new(region.to_owned())))
        .with_behavior_version(Some(BehaviorVersion::latest()))
        .with_http_client(adapters::for_aws());
    let files = ProfileFileCredentialsProvider::builder().configure(&config).profile_name(profile).build();
    let environment = EnvironmentVariableCredentialsProvider::new();
    let chain = if chosen {
        CredentialsProviderChain::first_try("Profile", files).or_else("Environment", environment)
    } else {
        CredentialsProviderChain::first_try("Environment", environment).or_else("Profile", files)
    };
    let chain = chain
        .or_else("WebIdentityToken", WebIdentityTokenCredentialsProvider::builder().configure(&config).build())
        .or_else("EcsContainer", EcsCredentialsProvider::builder().configure(&config).build());
    match chain.provide_credentials().await {
        Ok(first) => Ok(Some((SharedCredentialsProvider::new(chain), first))),
        Err(CredentialsError::CredentialsNotLoaded(_)) => {
            let instance = ImdsCredentialsProvider::builder().configure(&config).build();
            let first = timeout(METADATA_TIMEOUT, instance.provide_credentials()).await.ok().and_then(Result::ok);
            Ok(first.map(|first| (SharedCredentialsProvider::new(instance), first)))
        }
        Err(cause) => Err(cause),
    }
}

fn for_signing(keys: &Credentials) -> Result<Expiring<Arc<AwsCredential>>> {
    header_value(keys.access_key_id())?;
    keys.session_token().map(header_value).transpose()?;
    let credential = AwsCredential {
        key_id: keys.access_key_id().to_owned(),
        secret_key: keys.secret_access_key().to_owned(),
        token: keys.session_token().map(str::to_owned),
    };
    Ok((Arc::new(credential), keys.expiry()))
}

impl KeySource {
    fn of(profiles: &ProfileSet, chosen: bool) -> Self {
        if !chosen && env_var("AWS_ACCESS_KEY_ID").is_some() {
            return Self::Environment;
        }
        let selected = profiles.selected_profile();
        let name = profiles.get("source_profile").unwrap_or(selected);
        let has = |setting| profiles.get_profile(name).is_some_and(|profile| profile.get(setting).is_some());
        match name.to_owned() {
            name if has("sso_session") || has("sso_start_url") => Self::Sso(name),
            name if has("credential_process") => Self::Process(name),
            name => Self::Keys(name),
        }
    }

    fn remedy(&self) -> Remedy {
        match self {
            Self::Environment => {
                "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY to a valid key, and AWS_SESSION_TOKEN \
                if it is a temporary one."
                    .into()
            }
            Self::Keys(name) if name == "default" => {
                Remedy::by("Run `aws configure` or `aws configure sso`, or choose a profile", "--profile")
            }
            Self::Keys(name) => format!("Run `aws configure --profile {name}`.").into(),
            Self::Sso(name) => format!("Run `aws sso login --profile {name}`.").into(),
            Self::Process(name) => format!("Run `aws sts get-caller-identity --profile {name}` to see why.").into(),
        }
    }

    fn failed(&self, cause: &CredentialsError) -> Error {
        let message = match self {
            Self::Environment => "The AWS credentials in the environment could not be used.".to_owned(),
            Self::Keys(name) => format!("The AWS profile {name} gave no credentials that could be used."),
            Self::Sso(name) => format!("The SSO session of the AWS profile {name} has expired, or was never started."),
            Self::Process(name) => format!("The credential_process of the AWS profile {name} failed."),
        };
        outage(cause).unwrap_or_else(|| auth_error(message, self.remedy()))
    }
}

#[cfg(test)]
mod tests {
    use std::{env, fs, process::Command};

    use super::*;

    /// The test runs itself again, since only a new process can safely be given another environment.
    #[test]
    fn the_profiles_of_both_files_are_offered() {
        if env_var("PROFILES_ARE_SET_UP").is_some() {
            return assert_eq!(aws_profiles(), ["default", "keys", "work"]);
        }
        let home = tempfile::tempdir().unwrap();
        let (config, credentials) = (home.path().join("config"), home.path().join("credentials"));
        fs::write(&config, "[profile work]\n[sso-session acme]\n[default]\n").unwrap();
        fs::write(&credentials, "[work]\n[keys]\n").unwrap();
        let mut again = Command::new(env::current_exe().unwrap());
        again.arg("the_profiles_of_both_files_are_offered").env("PROFILES_ARE_SET_UP", "1");
        let output = again.env("AWS_CONFIG_FILE", config).env("AWS_SHARED_CREDENTIALS_FILE", credentials).output();
        let printed = String::from_utf8(output.unwrap().stdout).unwrap();
        assert!(printed.contains("ok. 1 passed"), "{printed}");
    }
}
