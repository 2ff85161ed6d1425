//! Checks the server's certificate as each `sslmode` requires. As in libpq, the weaker modes check the issuer too when
//! there is a file of issuers, and otherwise only encrypt.
//!
//! rustls reads only X.509 version 3. Where nothing but the key is needed, as with libpq, version 1 will do.

use std::{path::Path, sync::Arc};

use headwater_document::{Error, Result};
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{
        WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature, verify_tls13_signature_with_raw_key,
    },
    pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject},
    server::ParsedCertificate,
};
use x509_cert::{
    Certificate,
    der::{Decode, Encode},
    spki::SubjectPublicKeyInfoOwned,
};

use super::{Settings, SslMode, password::user_file};

impl Settings {
    pub fn tls(&self) -> Result<ClientConfig> {
        #[expect(deprecated, reason = "it is marked for having no post-quantum key exchange, which no server requires")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let usual = || user_file(".postgresql/root.crt", "root.crt").filter(|path| path.is_file());
        let file = self.ssl_root_cert.clone().or_else(usual).filter(|_| self.ssl_mode != SslMode::Disable);
        let verifier: Arc<dyn ServerCertVerifier> = match file {
            Some(file) if file == Path::new("system") => {
                Arc::new(rustls_platform_verifier::Verifier::new(provider.clone()).map_err(|cause| no_issuers(&cause))?)
            }
            None if matches!(self.ssl_mode, SslMode::VerifyCa | SslMode::VerifyFull) => {
                return Err(no_issuers(&"the address names none"));
            }
            file => Arc::new(Verifier {
                trusted: file.as_deref().map(read).transpose()?,
                checks_name: self.ssl_mode == SslMode::VerifyFull,
                algorithms: provider.signature_verification_algorithms,
            }),
        };
        let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
        let builder = builder.map_err(Error::internal)?.dangerous().with_custom_certificate_verifier(verifier);
        Ok(builder.with_no_client_auth())
    }
}

fn read(file: &Path) -> Result<Vec<CertificateDer<'static>>> {
    match CertificateDer::pem_file_iter(file).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(certificates) if certificates.is_empty() => Err(no_issuers(&format!("{} holds none", file.display()))),
        read => read.map_err(|cause| no_issuers(&format!("{}: {cause}", file.display()))),
    }
}

fn no_issuers(cause: &dyn std::fmt::Display) -> Error {
    Error::invalid(
        format!("There is no issuer to check PostgreSQL’s certificate against: {cause}."),
        "Set sslrootcert in the address to the issuer’s PEM file, or to system.",
    )
}

/// The key of a certificate that rustls cannot read.
fn bare_key(certificate: &CertificateDer<'_>) -> Option<SubjectPublicKeyInfoOwned> {
    ParsedCertificate::try_from(certificate).err()?;
    Some(Certificate::from_der(certificate).ok()?.tbs_certificate.subject_public_key_info)
}

#[derive(Debug)]
struct Verifier {
    trusted: Option<Vec<CertificateDer<'static>>>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let Some(trusted) = &self.trusted else { return Ok(ServerCertVerified::assertion()) };
        let parsed = || ParsedCertificate::try_from(certificate);
        // A self-signed certificate may be its own issuer, which rustls would refuse.
        if !trusted.contains(certificate) {
            let mut issuers = RootCertStore::empty();
            issuers.add_parsable_certificates(trusted.iter().cloned());
            verify_server_cert_signed_by_trust_anchor(&parsed()?, &issuers, chain, now, self.algorithms.all)?;
        }
        if self.checks_name {
            verify_server_name(&parsed()?, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let Some(key) = bare_key(certificate) else {
            return verify_tls12_signature(message, certificate, signature, &self.algorithms);
        };
        let (kind, bits) =
            (key.algorithm.to_der().map_err(|_| CertificateError::BadEncoding)?, key.subject_public_key.raw_bytes());
        // Here a scheme does not name the key's curve, so it stands for several algorithms.
        let of_scheme = self.algorithms.mapping.iter().filter(|(scheme, _)| *scheme == signature.scheme);
        let is_signed = of_scheme.flat_map(|(_, algorithms)| algorithms.iter()).any(|algorithm| {
            kind.ends_with(&algorithm.public_key_alg_id())
                && algorithm.verify_signature(bits, message, signature.signature()).is_ok()
        });
        if is_signed { Ok(HandshakeSignatureValid::assertion()) } else { Err(CertificateError::BadSignature.into()) }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let Some(key) = bare_key(certificate) else {
            return verify_tls13_signature(message, certificate, signature, &self.algorithms);
        };
        let key = key.to_der().map_err(|_| CertificateError::BadEncoding)?;
        verify_tls13_signature_with_raw_key(message, &key.into(), signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
