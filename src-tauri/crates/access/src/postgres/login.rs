//! Logs a replication connection in, by the methods that tokio-postgres has for an ordinary one.

use bytes::{Buf, Bytes};
use headwater_document::Result;
use postgres_protocol::{
    authentication::{
        md5_hash,
        sasl::{self, SCRAM_SHA_256, SCRAM_SHA_256_PLUS, ScramSha256},
    },
    message::frontend,
};
use sha2::{Digest, Sha256, Sha384, Sha512};
use tokio_postgres::config::ChannelBinding;
use x509_cert::{
    Certificate,
    der::{Decode, oid::db::rfc5912 as oid},
};

use super::{
    Settings,
    failure::{disconnected, login_failed},
    wire::Wire,
};

const ACCEPTED: u32 = 0;
const CLEAR_TEXT: u32 = 3;
const MD5: u32 = 5;
const SASL: u32 = 10;
const SASL_CONTINUE: u32 = 11;
const SASL_FINAL: u32 = 12;
const UNBOUND: &str = "the server does not offer channel binding";

pub(super) async fn log_in(wire: &mut Wire, settings: &Settings, password: Option<&str>) -> Result<()> {
    let parameters = [
        ("user", settings.user.as_str()),
        ("database", &settings.database),
        ("application_name", &settings.application_name),
        ("options", settings.options.as_deref().unwrap_or_default()),
        ("client_encoding", "UTF8"),
        ("replication", "database"),
    ];
    wire.sender.send(|out| frontend::startup_message(parameters, out)).await?;
    let password = || password.map(str::as_bytes).ok_or_else(|| login_failed("password missing"));
    match request(wire).await? {
        (SASL, offered) => scram(wire, &offered, password()?, settings.channel_binding).await?,
        _ if settings.channel_binding == ChannelBinding::Require => return Err(login_failed(UNBOUND)),
        (ACCEPTED, _) => {}
        (CLEAR_TEXT, _) => {
            let password = password()?;
            wire.sender.send(|out| frontend::password_message(password, out)).await?;
        }
        (MD5, salt) => {
            let hash = md5_hash(settings.user.as_bytes(), password()?, salt[..].try_into().map_err(disconnected)?);
            wire.sender.send(|out| frontend::password_message(hash.as_bytes(), out)).await?;
        }
        _ => return Err(login_failed("the server asks for a method other than a password")),
    }
    wire.until(b'Z').await.map(drop)
}

async fn request(wire: &mut Wire) -> Result<(u32, Bytes)> {
    let mut body = wire.until(b'R').await?;
    Ok((body.try_get_u32().map_err(disconnected)?, body))
}

async fn step(wire: &mut Wire, expected: u32) -> Result<Bytes> {
    let (kind, body) = request(wire).await?;
    if kind == expected { Ok(body) } else { Err(login_failed("the server did not prove that it knows the password")) }
}

async fn scram(wire: &mut Wire, offered: &[u8], password: &[u8], wish: ChannelBinding) -> Result<()> {
    let can_bind = offered.split(|&byte| byte == 0).any(|name| name == SCRAM_SHA_256_PLUS.as_bytes());
    let digest = wire.certificate.as_deref().filter(|_| wish != ChannelBinding::Disable).and_then(certificate_hash);
    let (mechanism, binding) = match digest {
        Some(digest) if can_bind => (SCRAM_SHA_256_PLUS, sasl::ChannelBinding::tls_server_end_point(digest)),
        _ if wish == ChannelBinding::Require => return Err(login_failed(UNBOUND)),
        Some(_) => (SCRAM_SHA_256, sasl::ChannelBinding::unrequested()),
        None => (SCRAM_SHA_256, sasl::ChannelBinding::unsupported()),
    };
    let mut scram = ScramSha256::new(password, binding);
    wire.sender.send(|out| frontend::sasl_initial_response(mechanism, scram.message(), out)).await?;
    scram.update(&step(wire, SASL_CONTINUE).await?).map_err(login_failed)?;
    wire.sender.send(|out| frontend::sasl_response(scram.message(), out)).await?;
    scram.finish(&step(wire, SASL_FINAL).await?).map_err(login_failed)
}

/// Hashes the certificate for channel binding (RFC 5929). tokio-postgres-rustls keeps its own version private.
fn certificate_hash(certificate: &[u8]) -> Option<Vec<u8>> {
    Some(match Certificate::from_der(certificate).ok()?.signature_algorithm.oid {
        oid::SHA_1_WITH_RSA_ENCRYPTION | oid::SHA_256_WITH_RSA_ENCRYPTION | oid::ECDSA_WITH_SHA_256 => {
            Sha256::digest(certificate).to_vec()
        }
        oid::SHA_384_WITH_RSA_ENCRYPTION | oid::ECDSA_WITH_SHA_384 => Sha384::digest(certificate).to_vec(),
        oid::SHA_512_WITH_RSA_ENCRYPTION => Sha512::digest(certificate).to_vec(),
        _ => return None,
    })
}
