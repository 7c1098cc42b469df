//! Whom an https crawl trusts.

use std::{path::Path, sync::Arc};

use rustls::{
    RootCertStore,
    pki_types::{CertificateDer, pem::PemObject},
};
use tickwright_core::{Problem, Result};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

/// Trusts the certificates in `ca_file`, or without one Mozilla's authorities.
pub(super) fn config(ca_file: Option<&Path>) -> Result<TlsConfig> {
    #[allow(deprecated, reason = "the other provider needs a long C build, for public pages")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let roots = ca_file.map_or(Ok(RootCerts::WebPki), roots)?;
    Ok(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).root_certs(roots).build())
}

fn roots(path: &Path) -> Result<RootCerts> {
    let fail = |cause: String| Problem::new(cause).in_file(path.display());
    let certificates = CertificateDer::pem_file_iter(path)
        .and_then(Iterator::collect::<Result<Vec<_>, _>>)
        .map_err(|cause| fail(format!("cannot read certificates: {cause}")))?;
    if RootCertStore::empty().add_parsable_certificates(certificates.iter().cloned()).0 == 0 {
        return Err(fail("it holds no certificate in PEM".to_owned()).into());
    }
    Ok(certificates.iter().map(|der| Certificate::from_der(der).to_owned()).into())
}

/// What is wrong with the site's certificate, if that is why a request failed.
pub(super) fn distrust(failure: &ureq::Error) -> Option<String> {
    let cause = match failure {
        ureq::Error::Rustls(cause) => cause,
        ureq::Error::Io(cause) => cause.get_ref()?.downcast_ref()?,
        _ => return None,
    };
    matches!(cause, rustls::Error::InvalidCertificate(_)).then(|| cause.to_string())
}
