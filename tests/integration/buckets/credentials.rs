//! Each cloud's chain. The token services and the clouds' commands are stand-ins, written from their references.

use std::process::Command;

use headwater_services::{AZURE_KEY, KEY_ID, Reply, SECRET, Server};
use serde_json::{Value, json};

use super::{User, assert_error};
use crate::support::assert_has;

const GCLOUD_FILE: &str = ".config/gcloud/application_default_credentials.json";

fn stranger(server: Server) -> User {
    User::stranger(server).holding(&["a.txt"])
}

fn temporary_keys() -> [String; 3] {
    Server::Minio.limited_keys(&json!([{"Effect": "Allow", "Action": "s3:*", "Resource": "arn:aws:s3:::*"}]))
}

fn grant(user: &User, when: &'static str, answer: Value) {
    user.outside.answer(move |asked| {
        format!("{} {}", asked.target, asked.body).contains(when).then(|| Reply::new(200, &[], &answer.to_string()))
    });
}

/// The emulators take no token, so this shows only that it was sent.
#[track_caller]
fn assert_bearer(user: &User, token: &str) {
    let asked = user.relay.take();
    assert!(!asked.is_empty() && asked.iter().all(|asked| asked.header("authorization") == format!("Bearer {token}")));
    assert!(!user.scratch.library_holds(token.as_bytes()));
}

fn ingest_with_google_chain(user: &User) -> Value {
    user.ingest(&["--endpoint", &user.relay.url()])
}

#[test]
fn with_no_credentials_the_error_names_the_command() {
    for (server, command) in [(Server::Minio, "aws configure"), (Server::Azurite, "az login")] {
        assert_error(&stranger(server).ingest(&[]), "credentials", command);
    }
    let user = stranger(Server::Gcs);
    user.relay.answer(|_| Some(Reply::new(401, &[], "")));
    assert_error(&ingest_with_google_chain(&user), "credentials", "gcloud auth application-default login");
}

#[test]
fn a_public_bucket_needs_no_credentials_even_when_the_metadata_service_is_silent() {
    for server in [Server::Minio, Server::Azurite, Server::Gcs] {
        let user = stranger(server);
        if server != Server::Gcs {
            user.bucket.publish();
        }
        user.outside.answer(|_| {
            loop {
                std::thread::park();
            }
        });
        assert_has!(user.ingest(&["--endpoint", &server.endpoint()]), error: null, imported: 1);
        assert_eq!(user.outside.take().len(), 1, "{server:?}");
    }
}

#[test]
fn the_metadata_service_can_be_turned_off() {
    for (server, switch) in [(Server::Minio, "AWS_EC2_METADATA_DISABLED"), (Server::Gcs, "NO_GCE_CHECK")] {
        let mut user = stranger(server);
        user.set(&[(switch, "true")]);
        user.ingest(&["--endpoint", &user.relay.url()]);
        assert!(user.outside.take().is_empty() && !user.relay.take().is_empty());
    }
}

#[test]
fn a_wrong_secret_is_one_error_and_is_never_stored() {
    let wrong = "d3Jvbmcgc2VjcmV0";
    for (server, code, words) in
        [(Server::Minio, "credentials", "SignatureDoesNotMatch"), (Server::Azurite, "access_denied", "key")]
    {
        let mut user = User::owner(server);
        user.set(&[("AWS_SECRET_ACCESS_KEY", wrong), ("AZURE_STORAGE_KEY", wrong)]);
        assert_error(&user.ingest(&[]), code, words);
        // Azure's code may mean no right to tags, so a listing without them is tried.
        assert_eq!(user.relay.take().len(), if server == Server::Minio { 1 } else { 2 });
        assert!(!user.scratch.library_holds(wrong.as_bytes()));
    }
}

#[test]
fn a_secret_in_an_address_is_refused_and_not_repeated() {
    let user = User::owner(Server::Minio);
    let endpoint = user.relay.url().replace("//", "//me:hunter2@");
    for arguments in [&["add", "s3://docs", "--endpoint", &endpoint][..], &["add", "s3://me:hunter2@docs"]] {
        let ran = user.run(arguments);
        assert!(ran.status != 0 && ran.stderr.contains("invalid_argument") && !ran.stderr.contains("hunter2"));
    }
    assert!(user.run(&["connectors"]).rows.is_empty() && !user.scratch.library_holds(b"hunter2"));
}

#[test]
fn a_chosen_profile_gives_keys_region_and_endpoint_and_goes_before_the_environment() {
    let mut user = stranger(Server::Minio);
    user.env.remove("AWS_ENDPOINT_URL");
    user.set(&[("AWS_ACCESS_KEY_ID", "other"), ("AWS_SECRET_ACCESS_KEY", "other")]);
    let (home, endpoint) = (&user.scratch, user.relay.url());
    home.write(".aws/credentials", format!("[work]\naws_access_key_id={KEY_ID}\naws_secret_access_key={SECRET}"));
    home.write(".aws/config", format!("[profile work]\nregion = eu-west-3\nendpoint_url = {endpoint}"));
    assert_has!(user.ingest(&["--profile", "work"]), error: null, imported: 1);
    assert!(user.relay.take()[0].header("authorization").contains("/eu-west-3/"));
    assert!(!home.library_holds(SECRET.as_bytes()));
}

#[test]
fn a_profile_that_does_not_exist_is_named() {
    let user = User::owner(Server::Minio);
    assert_error(&user.ingest(&["--profile", "wrok"]), "credentials", "no AWS profile named wrok");
}

#[test]
fn a_credential_process_is_run_once_and_its_output_is_never_shown() {
    let mut user = stranger(Server::Minio);
    user.scratch.write(".aws/config", "[profile vault]\ncredential_process = vault");
    user.set(&[("AWS_PROFILE", "vault")]);
    let keys = json!({"Version": 1, "AccessKeyId": KEY_ID, "SecretAccessKey": SECRET});
    user.install("vault", &format!("echo run >> $HOME/runs; echo '{keys}'"));
    assert_has!(user.ingest(&[]), imported: 1);
    assert_eq!(std::fs::read_to_string(user.scratch.path("runs")).unwrap(), "run\n");
    user.install("vault", "echo hunter2 >&2; exit 1");
    assert_error(&user.sync(), "credentials", "credential_process");
    assert!(!user.scratch.library_holds(b"hunter2"));
}

#[test]
fn an_sso_session_works_until_it_expires_and_then_names_the_login_command() {
    let mut user = stranger(Server::Minio);
    let services = user.outside.url();
    user.set(&[("AWS_ENDPOINT_URL_SSO", &services), ("AWS_ENDPOINT_URL_SSO_OIDC", &services)]);
    let session = "[sso-session acme]\nsso_region = us-east-1\nsso_start_url = https://acme.invalid/start";
    let profile = "[profile work]\nsso_session = acme\nsso_account_id = 111122223333\nsso_role_name = Reader";
    user.scratch.write(".aws/config", format!("{session}\n{profile}"));
    // The file is named for the SHA-1 of the session's name.
    let cache = ".aws/sso/cache/293abb6b76d7791c0732cc517d38c4b5c734b87f.json";
    let log_in = |until| user.scratch.write(cache, json!({"accessToken": "mine", "expiresAt": until}).to_string());
    let [id, secret, token] = temporary_keys();
    let keys = json!({"accessKeyId": id, "secretAccessKey": secret, "sessionToken": token, "expiration": 32e12 as u64});
    grant(&user, "role_name=Reader", json!({"roleCredentials": keys}));
    log_in("2999-01-01T00:00:00Z");
    assert_has!(user.ingest(&["--profile", "work"]), error: null, imported: 1);
    log_in("2020-01-01T00:00:00Z");
    assert_error(&user.sync(), "credentials", "aws sso login --profile work");
}

#[test]
fn a_profile_can_assume_a_role() {
    let user = stranger(Server::Moto);
    let base = "[profile base]\naws_access_key_id = base\naws_secret_access_key = base";
    let role = "[profile reader]\nsource_profile = base\nrole_arn = arn:aws:iam::123456789012:role/Reader";
    user.scratch.write(".aws/config", format!("{base}\n{role}"));
    assert_has!(user.ingest(&["--profile", "reader"]), error: null, imported: 1);
    let asked = user.relay.take();
    assert!(asked[0].body.contains("AssumeRole") && !asked[1].header("x-amz-security-token").is_empty());
}

#[test]
fn an_instance_role_is_the_last_resort() {
    let user = stranger(Server::Minio);
    let [id, secret, token] = temporary_keys();
    let expiry = "2999-01-01T00:00:00Z";
    let keys = json!({"AccessKeyId": id, "SecretAccessKey": secret, "Token": token, "Expiration": expiry}).to_string();
    user.outside.answer(move |asked| {
        let body = if asked.target.ends_with("/reader") { &keys } else { "reader" };
        Some(Reply::new(200, &[("x-aws-ec2-metadata-token-ttl-seconds", "21600")], body))
    });
    assert_has!(user.ingest(&[]), error: null, imported: 1);
}

#[test]
fn an_azure_connection_string_is_enough() {
    let mut user = stranger(Server::Azurite);
    user.env.remove("AZURE_STORAGE_SERVICE_ENDPOINT");
    user.set(&[("AZURE_STORAGE_CONNECTION_STRING", &Server::Azurite.connection_string())]);
    assert_has!(user.ingest(&[]), error: null, imported: 1);
    assert!(!user.scratch.library_holds(AZURE_KEY.as_bytes()));
}

#[test]
fn an_azure_sas_is_enough() {
    let mut user = stranger(Server::Azurite);
    let script = "import base64, hmac, sys, urllib.parse\n\
        text = 'testacct\\nrl\\nb\\nco\\n\\n2999-01-01\\n\\n\\n2019-12-12\\n'\n\
        signature = base64.b64encode(hmac.digest(base64.b64decode(sys.argv[1]), text.encode(), 'sha256'))\n\
        print(urllib.parse.quote(signature, safe=''), end='')";
    let signature = Command::new("python3").args(["-c", script, AZURE_KEY]).output().unwrap().stdout;
    let sas = format!("?sv=2019-12-12&ss=b&srt=co&sp=rl&se=2999-01-01&sig={}", str::from_utf8(&signature).unwrap());
    user.set(&[("AZURE_STORAGE_SAS_TOKEN", &sas)]);
    assert_has!(user.ingest(&["--account", "testacct"]), error: null, imported: 1);
    assert!(!user.scratch.library_holds(&signature));
}

#[test]
fn azure_tokens_come_from_a_principal_then_the_cli_then_a_managed_identity() {
    let mut user = stranger(Server::Azurite);
    grant(&user, "resource=", json!({"access_token": "of-identity", "expires_on": "32000000000"}));
    user.ingest(&[]);
    assert_bearer(&user, "of-identity");

    let token = json!({"accessToken": "of-cli", "expiresOn": "2999-01-01 00:00:00.000000", "tokenType": "Bearer"});
    user.install("az", &format!("echo '{token}'"));
    user.sync();
    assert_bearer(&user, "of-cli");

    user.set(&[("AZURE_TENANT_ID", "acme"), ("AZURE_CLIENT_ID", "app"), ("AZURE_CLIENT_SECRET", "hunter2")]);
    assert_error(&user.sync(), "credentials", "AZURE_CLIENT_ID");
    grant(&user, "client_secret=hunter2", json!({"access_token": "of-principal", "expires_in": 3600}));
    user.sync();
    assert_bearer(&user, "of-principal");
}

#[test]
fn google_tokens_come_from_a_named_file_then_gclouds_then_the_metadata_service() {
    let mut user = stranger(Server::Gcs);
    grant(&user, "computeMetadata", json!({"access_token": "of-machine", "expires_in": 3600}));
    assert_has!(ingest_with_google_chain(&user), imported: 1);
    assert_bearer(&user, "of-machine");

    let login = json!({"type": "authorized_user", "client_id": "app", "client_secret": "shh", "refresh_token": "mine",
        "token_uri": user.outside.url()});
    user.scratch.write(GCLOUD_FILE, login.to_string());
    assert_error(&user.sync(), "credentials", "gcloud auth application-default login");
    grant(&user, "refresh_token=mine", json!({"access_token": "of-user", "expires_in": 3600}));
    assert_has!(user.sync(), unchanged: 1);
    assert_bearer(&user, "of-user");

    user.scratch.write("federated.json", json!({"type": "external_account"}).to_string());
    let path = user.scratch.path("federated.json");
    user.set(&[("GOOGLE_APPLICATION_CREDENTIALS", path.to_str().unwrap())]);
    assert_error(&user.sync(), "credentials", "Google Cloud CLI");
    user.install("gcloud", "echo of-gcloud");
    assert_has!(user.sync(), unchanged: 1);
    assert_bearer(&user, "of-gcloud");
}

#[test]
fn a_google_service_account_signs_its_own_token() {
    let user = stranger(Server::Gcs);
    let key = Command::new("openssl").args(["genpkey", "-algorithm", "RSA"]).output().unwrap().stdout;
    let file = json!({"type": "service_account", "client_email": "reader@acme.invalid", "private_key_id": "1",
        "private_key": String::from_utf8(key).unwrap()});
    user.scratch.write(GCLOUD_FILE, file.to_string());
    assert_has!(ingest_with_google_chain(&user), error: null, imported: 1);
    assert!(user.relay.take()[0].header("authorization").starts_with("Bearer eyJ") && user.outside.take().is_empty());
}

#[test]
fn a_token_service_that_is_down_is_not_taken_for_bad_credentials() {
    let mut user = stranger(Server::Azurite);
    user.set(&[("AZURE_TENANT_ID", "acme"), ("AZURE_CLIENT_ID", "app"), ("AZURE_CLIENT_SECRET", "hunter2")]);
    user.outside.answer(|_| Some(Reply(String::new())));
    assert_error(&user.ingest(&[]), "unreachable", "Could not sign in");
}
