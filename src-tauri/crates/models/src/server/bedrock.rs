//! Bedrock names the model in the path, and takes either an API key or a signature.

use std::env;

use headwater_access::{
    bucket::api::encoded,
    cloud::{self, Aws, AwsOptions},
    http::Request,
};
use headwater_document::{Error, ErrorCode, Remedy, Result};
use tokio::sync::OnceCell;

use crate::ModelSetting;

#[derive(Default)]
pub(super) struct Bedrock(OnceCell<Aws>);

impl Bedrock {
    pub(super) async fn model_url(&self, setting: &ModelSetting, has_key: bool) -> Result<String> {
        // With an API key there are no credentials to look for, and the search may end at a metadata service.
        let (endpoint, region) = if has_key {
            let from_environment = ["AWS_REGION", "AWS_DEFAULT_REGION"].iter().filter_map(|name| env::var(name).ok());
            let region =
                setting.region.clone().into_iter().chain(from_environment).find(|name| cloud::is_host_label(name));
            (setting.url.clone(), region.unwrap_or_else(|| "us-east-1".to_owned()))
        } else {
            let aws = self.aws(setting).await?;
            (aws.endpoint.clone().map(String::from), aws.region.clone())
        };
        let base = endpoint.unwrap_or_else(|| format!("https://bedrock-runtime.{region}.amazonaws.com"));
        Ok(format!("{}/model/{}", base.trim_end_matches('/'), encoded(&setting.model)))
    }

    pub(super) async fn sign(&self, setting: &ModelSetting, request: &mut Request) -> Result<()> {
        let aws = self.aws(setting).await?;
        aws.sign(request, "bedrock", &aws.region).await
    }

    /// How to fix the credentials, if any were used.
    pub(super) fn sign_in(&self) -> Option<Remedy> {
        self.0.get().map(Aws::sign_in)
    }

    async fn aws(&self, setting: &ModelSetting) -> Result<&Aws> {
        let load = || async {
            let (profile, region) = (setting.profile.as_deref(), setting.region.as_deref());
            let aws =
                Aws::load("Bedrock Runtime", AwsOptions { profile, region, endpoint: setting.url.as_deref() }).await?;
            if aws.is_anonymous() {
                return Err(Error::new(
                    ErrorCode::Credentials,
                    "There are no AWS credentials for Bedrock.",
                    aws.sign_in(),
                ));
            }
            Ok(aws)
        };
        self.0.get_or_try_init(load).await
    }
}
