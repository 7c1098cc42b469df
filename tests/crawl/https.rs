//! A site that is served over TLS.

use crate::{
    pages::{block, links, sandbox, stored},
    sandbox::{assert_has, repository},
    site::{CERTIFICATE, Site, html, redirect, status},
};

fn site() -> Site {
    Site::over_tls(|path, _| match path {
        "/" => html(links(&["old"])),
        "/old" => redirect("/newt"),
        "/newt" => html(block("Newt", &[]) + &"<p>Newts live in bogs.</p>".repeat(1500)),
        _ => status(404),
    })
}

#[test]
fn a_trusted_site_is_crawled() {
    let (site, sandbox) = (site(), sandbox());
    sandbox.write("ca.pem", std::fs::read(repository(CERTIFICATE)).unwrap());
    let report = sandbox.json(0, &site.crawl("--ca-file ca.pem"));
    assert_eq!(site.remarks(&report), [""; 0]);
    assert_eq!(site.paths(), ["/robots.txt", "/", "/old", "/newt"]);
    assert_eq!(stored(&sandbox, "monster")[0]["url"], site.url("/newt"));
}

#[test]
fn an_unknown_certificate_ends_the_crawl_at_once() {
    let site = site();
    let errors = sandbox().run(2, &site.crawl("")).err;
    assert_has(&errors, "the site is not trusted");
    assert_has(&errors, "--ca-file");
    assert!(!errors.contains("trying again"), "{errors}");
    assert_eq!(site.paths(), [""; 0]);
}

#[test]
fn a_file_without_certificates_is_refused() {
    let (site, sandbox) = (site(), sandbox());
    sandbox.write("ca.pem", "newt");
    assert_has(&sandbox.run(2, &site.crawl("--ca-file ca.pem")).err, "holds no certificate");
    assert_has(&sandbox.run(2, &site.crawl("--ca-file no.pem")).err, "cannot read certificates");
}
