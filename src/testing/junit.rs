//! The results as JUnit XML: a suite for each file.

use std::io;

use quick_xml::{
    Writer,
    events::{BytesDecl, BytesText, Event},
};

use super::{FileReport, report::counts};
use crate::console::printable;

type Xml = Writer<Vec<u8>>;

pub(crate) fn write(reports: &[FileReport]) -> Vec<u8> {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    let written =
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None))).and_then(|()| {
            group(&mut xml, "testsuites", "tickwright", reports, |xml| {
                reports.iter().try_for_each(|report| suite(xml, report))
            })
        });
    written.expect("memory takes any write");
    let mut bytes = xml.into_inner();
    bytes.push(b'\n');
    bytes
}

/// XML has no way to write control characters, or these two.
fn legal(text: &str) -> String {
    let lines =
        text.lines().map(|line| printable(line).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"));
    Vec::from_iter(lines).join("\n")
}

fn group(
    xml: &mut Xml,
    element: &str,
    name: &str,
    reports: &[FileReport],
    content: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let [passed, failed, broken] = counts(reports);
    let cases = reports.iter().flat_map(|report| &report.cases);
    let attributes = [
        ("name", legal(name)),
        ("tests", (passed + failed + broken).to_string()),
        ("failures", failed.to_string()),
        ("errors", broken.to_string()),
        (
            "time",
            format!(
                "{:.3}",
                cases.map(|case| case.time).sum::<std::time::Duration>().as_secs_f64()
            ),
        ),
    ];
    let attributes = attributes.iter().map(|(key, value)| (*key, value.as_str()));
    xml.create_element(element).with_attributes(attributes).write_inner_content(content).map(drop)
}

fn suite(xml: &mut Xml, report: &FileReport) -> io::Result<()> {
    let file = legal(&report.path.display().to_string());
    let case = |xml: &mut Xml, name: &str, seconds: f64, fault: Option<(&str, &str, String)>| {
        let (name, time) = (legal(name), format!("{seconds:.3}"));
        let attributes = [("name", &*name), ("classname", &file), ("file", &file), ("time", &time)];
        let case = xml.create_element("testcase").with_attributes(attributes);
        let Some((element, message, text)) = fault else { return case.write_empty().map(drop) };
        let fault = |xml: &mut Xml| {
            let fault = xml.create_element(element).with_attribute(("message", &*legal(message)));
            fault.write_text_content(BytesText::new(&legal(&text))).map(drop)
        };
        case.write_inner_content(fault).map(drop)
    };
    group(xml, "testsuite", &file, std::slice::from_ref(report), |xml| {
        for one in &report.cases {
            let text =
                Vec::from_iter(one.failures.iter().map(|failed| failed.to_text())).join("\n");
            let fault =
                one.failures.first().map(|first| ("failure", &*first.problem.message, text));
            case(xml, &report.title(one), one.time.as_secs_f64(), fault)?;
        }
        report.error.iter().try_for_each(|error| {
            case(xml, &file, 0.0, Some(("error", &error.problems()[0].message, error.to_string())))
        })
    })
}
