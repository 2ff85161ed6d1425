//! Makes the four SQS requests that a follower needs. Errors quote only the server's error code, since its message can
//! hold a key id or a signature.

use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use headwater_access::{
    bucket::BucketOptions,
    cloud::{Aws, AwsOptions},
    http::{self, Failure, Method, Reach, Request, StatusCode, header},
    retry::{is_transient, retry},
};
use headwater_document::{Error, ErrorCode, Remedy, Result, limits::MIB};
use serde_json::{Value, json};

use super::{
    Address,
    event::{self, Event},
};

const MESSAGES_PER_REQUEST: usize = 10;
const REQUESTS_AT_ONCE: usize = 16;
const ATTEMPTS: u32 = 3;
/// Room for ten messages of 1 MiB each, escaped.
const ANSWER_BYTES: u64 = 64 * MIB;

pub(in crate::bucket) struct Sqs {
    aws: Aws,
    address: Address,
}

#[derive(Clone)]
pub(super) struct Message {
    pub(super) id: String,
    pub(super) receipt: String,
    /// The time of sending, since the Unix epoch.
    pub(super) sent: Option<Duration>,
    pub(super) events: Vec<Option<Event>>,
}

pub(in crate::bucket) struct Attributes {
    /// About how many messages can be received.
    pub(super) visible: u64,
    pub(super) visibility_secs: u64,
}

fn number(value: &Value) -> Option<u64> {
    value.as_str()?.parse().ok()
}

impl Sqs {
    pub(in crate::bucket) async fn connect(address: &Address, options: &BucketOptions) -> Result<Self> {
        let chosen = AwsOptions {
            profile: options.profile.as_deref(),
            region: address.region().or(options.region.as_deref()),
            endpoint: Some(address.url.as_str()),
        };
        Ok(Self { aws: Box::pin(Aws::load("SQS", chosen)).await?, address: address.clone() })
    }

    pub(in crate::bucket) async fn attributes(&self) -> Result<Attributes> {
        let names = ["ApproximateNumberOfMessages", "VisibilityTimeout"];
        let answer = self.call("GetQueueAttributes", json!({"AttributeNames": names})).await?;
        match names.map(|name| number(&answer["Attributes"][name])) {
            [Some(visible), Some(visibility_secs)] => Ok(Attributes { visible, visibility_secs }),
            _ => Err(self.bad_answer()),
        }
    }

    /// Waits up to `wait` seconds for the first message, and hides what it gets for `visibility_secs`.
    pub(super) async fn receive(&self, wait: u64, visibility_secs: u64) -> Result<Vec<Message>> {
        let asked = json!({
            "MaxNumberOfMessages": MESSAGES_PER_REQUEST,
            "WaitTimeSeconds": wait,
            "VisibilityTimeout": visibility_secs,
            "MessageSystemAttributeNames": ["SentTimestamp"],
        });
        let answer = self.call("ReceiveMessage", asked).await?;
        let message = |entry: &Value| {
            Some(Message {
                id: entry["MessageId"].as_str()?.to_owned(),
                receipt: entry["ReceiptHandle"].as_str()?.to_owned(),
                sent: number(&entry["Attributes"]["SentTimestamp"]).map(Duration::from_millis),
                events: event::read(entry["Body"].as_str().unwrap_or_default()),
            })
        };
        let entries = answer["Messages"].as_array().into_iter().flatten();
        entries.map(message).collect::<Option<_>>().ok_or_else(|| self.bad_answer())
    }

    pub(super) async fn delete(&self, receipts: &[String]) -> Result<()> {
        self.for_each("DeleteMessageBatch", receipts, json!({})).await
    }

    /// Hides the messages for `seconds` from now. Zero gives them back to the queue.
    pub(super) async fn hide(&self, receipts: &[String], seconds: u64) -> Result<()> {
        self.for_each("ChangeMessageVisibilityBatch", receipts, json!({"VisibilityTimeout": seconds})).await
    }

    /// Ignores the failure of a single entry: at worst its message comes again.
    async fn for_each(&self, action: &str, receipts: &[String], fields: Value) -> Result<()> {
        let entry = |(id, receipt): (usize, &String)| {
            let mut entry = fields.clone();
            (entry["Id"], entry["ReceiptHandle"]) = (id.to_string().into(), receipt.as_str().into());
            entry
        };
        let entries = |some: &[String]| json!({"Entries": some.iter().enumerate().map(entry).collect::<Value>()});
        let calls: Vec<_> =
            receipts.chunks(MESSAGES_PER_REQUEST).map(|some| self.call(action, entries(some))).collect();
        stream::iter(calls).buffer_unordered(REQUESTS_AT_ONCE).try_collect::<Vec<Value>>().await.map(drop)
    }

    async fn call(&self, action: &str, mut body: Value) -> Result<Value> {
        body["QueueUrl"] = self.address.url.as_str().into();
        let is_down =
            |outcome: &Result<Value>| outcome.as_ref().is_err_and(|error| error.code == ErrorCode::Unreachable);
        retry(ATTEMPTS, || self.attempt(action, &body), |outcome| is_down(outcome).then(Default::default)).await
    }

    async fn attempt(&self, action: &str, body: &Value) -> Result<Value> {
        let mut request = Request::new(Method::POST, self.address.url.join("/").map_err(Error::internal)?);
        let headers = request.headers_mut();
        headers.insert(header::CONTENT_TYPE, header::HeaderValue::from_static("application/x-amz-json-1.0"));
        headers.insert("x-amz-target", format!("AmazonSQS.{action}").parse().map_err(Error::internal)?);
        *request.body_mut() = Some(body.to_string().into());
        self.aws.sign(&mut request, "sqs", &self.aws.region).await?;
        let response = http::send(request, Reach::Anywhere).await.map_err(|why| self.unreachable(&why))?;
        let status = response.status();
        let bytes = http::body(response, ANSWER_BYTES).await.map_err(|why| self.unreachable(&why))?;
        let answer: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        if !status.is_success() {
            return Err(self.refused(status, answer["__type"].as_str().unwrap_or_default()));
        }
        if answer.is_object() { Ok(answer) } else { Err(self.bad_answer()) }
    }

    fn unreachable(&self, why: &Failure) -> Error {
        let message = format!("The queue {} gave no answer. {why}", self.address.name);
        Error::new(ErrorCode::Unreachable, message, "Check the queue’s URL, and your network, VPN or proxy.")
    }

    fn bad_answer(&self) -> Error {
        let message = format!("The server of the queue {} does not answer as SQS does.", self.address.name);
        Error::new(ErrorCode::BadAnswer, message, "Give the URL that `aws sqs get-queue-url` prints.")
    }

    fn refused(&self, status: StatusCode, kind: &str) -> Error {
        let name = &self.address.name;
        let code = kind.rsplit(['#', '.']).next().filter(|code| (1..=64).contains(&code.len()));
        let code = code.filter(|code| code.chars().all(|c| c.is_ascii_alphanumeric()));
        let said = code.map_or_else(|| format!("status {}", status.as_u16()), str::to_owned);
        let is = |words: &[&str]| words.iter().any(|word| said.contains(word));
        let is_denied = matches!(status.as_u16(), 401 | 403) || is(&["AccessDenied"]);
        let (code, what, remedy): (_, _, Remedy) = if is(&["QueueDoesNotExist", "NonExistentQueue"]) {
            let remedy = "Check the region, the account and the name in its URL, and that you may use it.";
            (ErrorCode::NotSetUp, format!("There is no queue named {name}"), remedy.into())
        } else if is_transient(status) || is(&["Throttl", "OverLimit"]) {
            (ErrorCode::Unreachable, format!("The queue {name} is busy or in trouble"), "Try again later.".into())
        } else if is(&["Token", "Signature", "InvalidSecurity", "UnrecognizedClient"])
            || (is_denied && self.aws.is_anonymous())
        {
            let what = format!("The AWS credentials for the queue {name} are missing, wrong or have expired");
            (ErrorCode::Credentials, what, self.aws.sign_in())
        } else if is_denied || is(&["Kms"]) {
            let remedy = "Use credentials that have sqs:ReceiveMessage, sqs:DeleteMessage, sqs:ChangeMessageVisibility \
                and sqs:GetQueueAttributes on it, and kms:Decrypt if it is encrypted.";
            (ErrorCode::AccessDenied, format!("Access to the queue {name} is denied"), remedy.into())
        } else {
            (ErrorCode::BadAnswer, format!("The queue {name} refused a request"), self.bad_answer().remedy)
        };
        Error::new(code, format!("{what} ({said})."), remedy)
    }
}
