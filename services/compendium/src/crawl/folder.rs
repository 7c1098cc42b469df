//! Pages that were saved to disk.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use url::Url;
use walkdir::WalkDir;

use super::{Progress, read_page, sort, too_large};
use crate::read::{self, Page};

/// Reads every HTML file under `root`, which may be one file. Links in the pages are not followed,
/// and nor are symbolic links.
pub(crate) fn crawl(root: &Path, saved_from: Option<&Url>) -> Vec<(String, Page)> {
    let mut pages = Vec::new();
    let mut files = Vec::<PathBuf>::new();
    for entry in WalkDir::new(root).sort_by_file_name() {
        match entry {
            Ok(entry) if entry.depth() == 0 && entry.path().is_file() => {
                files.push(entry.into_path())
            }
            Ok(entry) if entry.file_type().is_dir() || !is_html(entry.path()) => {}
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(entry) => {
                let page = Page::skipped("it is a link or a device, not a file");
                pages.push((entry.path().display().to_string(), page));
            }
            Err(failure) => {
                let place = failure.path().unwrap_or(root).display().to_string();
                let cause = failure.io_error().map_or(failure.to_string(), ToString::to_string);
                pages.push((place, Page::skipped(cause)));
            }
        }
    }
    let mut progress = Progress::new();
    for (done, path) in files.iter().enumerate() {
        let url = saved_from.and_then(|base| address(base, path.strip_prefix(root).ok()?));
        let page = match File::open(path).and_then(read_page) {
            Ok(Some(bytes)) => {
                let (mut page, links) = read::page(&bytes, None, url.as_ref());
                if let Some(target) = &links.refresh {
                    page.leave_refresh(target, "and a folder's links are not followed");
                }
                page
            }
            Ok(None) => Page::skipped(too_large()),
            Err(cause) => Page::skipped(cause.to_string()),
        };
        let place = path.display().to_string();
        progress.advance(&place, &page, files.len() - done - 1);
        pages.push((place, page));
    }
    sort(&mut pages);
    pages
}

fn is_html(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["html", "htm", "xhtml"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

fn address(base: &Url, relative: &Path) -> Option<Url> {
    let mut url = base.clone();
    if relative != Path::new("") {
        let segments = relative.iter().map(|segment| segment.to_string_lossy());
        url.path_segments_mut().ok()?.pop_if_empty().extend(segments);
    }
    Some(url)
}
