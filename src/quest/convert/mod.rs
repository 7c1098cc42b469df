//! `quest import` and `quest export`: to and from other programs' files.

mod folder;
mod prose;
mod tiled;

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use clap::Args;
use serde_json::json;
use tickwright_core::{Games, Problem, Result, text::suggest};
use tickwright_quest::atlas::{Atlas, CELLS_MAX, Place};

use super::{disk, play::quest_of};
use crate::{
    console::{self, Console, counted},
    failure::{Fallible, Status},
};

/// Make a quest from a folder of CSV tables (0-colors.csv, maps/...), or from Tiled maps
#[derive(Args)]
#[command(after_help = "Example: tickwright quest import tables -o island")]
pub(super) struct Import {
    /// The folder of tables; or .tmx and .tmj files, or a folder of them
    #[arg(value_name = "DIR|MAP", required = true)]
    sources: Vec<PathBuf>,

    /// The folder to write quest.ron and its world in
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,

    /// Where the hero begins [default: where the source has it, or else on the first floor]
    #[arg(long, value_name = "MAP:X,Y")]
    start: Option<String>,
}

/// Write a quest's maps, colours and teleports as a folder of CSV tables (0-colors.csv, maps/...)
#[derive(Args)]
#[command(after_help = "Example: tickwright quest export quest/sample -o tables")]
pub(super) struct Export {
    /// The quest's .ron file
    #[arg(value_name = "SCENARIO", value_parser = crate::shelf::file_or_name())]
    scenario: PathBuf,

    /// The folder to write
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
}

impl Import {
    pub(super) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        let sources = self.sources.iter().map(|source| match source.is_dir() {
            true => Ok(listing(source)?.into_iter().filter(|file| tiled::is_map(file)).collect()),
            false => Ok(vec![source.clone()]),
        });
        let maps = sources.collect::<Result<Vec<_>>>()?.concat();
        let (mut atlas, fields) = match &self.sources[..] {
            [folder] if maps.is_empty() || folder::is_one(folder) => {
                if fs::canonicalize(self.out.join("world"))
                    .is_ok_and(|out| fs::canonicalize(folder).is_ok_and(|it| it == out))
                {
                    return Err(Problem::new("the output would replace the files that are read")
                        .in_file(self.out.display())
                        .into());
                }
                let atlas = folder::read(folder)?;
                let fields = prose::read(folder, &atlas)?;
                (atlas, fields)
            }
            _ => (tiled::read(&maps)?, "    calendar: (time: \"09:00\", days: 0),\n".to_owned()),
        };
        self.place_start(&mut atlas)?;
        let source = fs::canonicalize(&self.out).unwrap_or_else(|_| self.out.clone());
        let title = tickwright_quest::atlas::Map::filled(
            &source.file_name().unwrap_or_default().to_string_lossy(),
            0,
            0,
            0,
        )
        .title;
        let story = format!(
            "Quest(\n    title: {},\n    world: \"world\",\n{fields})\n",
            disk::ron_text(&title)
        );
        let mut files: Vec<_> =
            atlas.files().into_iter().map(|(name, text)| (format!("world/{name}"), text)).collect();
        // Nothing is written that would not load.
        let data: Vec<_> =
            files.iter().map(|(name, text)| (name.as_str(), text.as_bytes())).collect();
        let warnings = games.parse(&story, &data, &[])?.warnings().len();
        files.push(("quest.ron".to_owned(), story));
        write(&self.out, &files)?;
        note_other_maps(&self.out.join("world/maps"), &atlas);
        let written = self.out.join("quest.ron");
        if warnings > 0 {
            let warnings = counted(warnings as u64, "warning");
            console::note(format!(
                "note: `tickwright check {}` shows {warnings}",
                written.display()
            ));
        }
        report(&atlas, &written, console)
    }

    fn place_start(&self, atlas: &mut Atlas) -> Result<(), Problem> {
        let is_start = |place: &Place| place.name.eq_ignore_ascii_case("start");
        let start = match &self.start {
            Some(text) => parse_start(text, atlas).map_err(|mut problem| {
                problem.message = format!("--start {text}: {}", problem.message);
                problem
            })?,
            None if atlas.places.iter().any(is_start) => return Ok(()),
            None => {
                let floor = atlas.maps.iter().find_map(|map| {
                    let offset = map.cells.iter().position(|&colour| atlas.is_walkable(colour))?;
                    let width = usize::from(map.width);
                    Some(Place::cell(
                        "start",
                        &map.name,
                        (offset % width) as u16,
                        (offset / width) as u16,
                    ))
                });
                floor.unwrap_or_else(|| Place::cell("start", &atlas.maps[0].name, 0, 0))
            }
        };
        atlas.places.retain(|place| !is_start(place));
        atlas.places.insert(0, start);
        Ok(())
    }
}

fn parse_start(text: &str, atlas: &Atlas) -> Result<Place, Problem> {
    let parts = text.rsplit_once(':').and_then(|(name, cell)| {
        let (x, y) = cell.split_once(',')?;
        Some((name.trim(), x.trim().parse().ok()?, y.trim().parse().ok()?))
    });
    let (name, x, y) = parts.ok_or_else(|| Problem::new("expected MAP:X,Y, as in `hall:3,4`"))?;
    let map = atlas.find_map(name).map(|position| &atlas.maps[position]).ok_or_else(|| {
        let names = atlas.maps.iter().map(|map| map.name.as_str());
        Problem::new(format!("there is no map `{name}`")).with_help(suggest(name, names))
    })?;
    let outside = || Problem::new(format!("the map is {} by {}", map.width, map.height));
    map.get(x, y).map(|_| Place::cell("start", &map.name, x, y)).ok_or_else(outside)
}

impl Export {
    pub(super) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        let scenario = games.load(&self.scenario, &[])?;
        let atlas =
            quest_of(&scenario).map_err(|error| error.in_file(self.scenario.display()))?.atlas();
        let files =
            folder::files(atlas).map_err(|problem| problem.in_file(self.scenario.display()))?;
        let real = |path: PathBuf| fs::canonicalize(path).ok();
        let read: Vec<_> = scenario
            .source()
            .files
            .keys()
            .filter_map(|file| real(self.scenario.with_file_name("").join(file)))
            .collect();
        if let Some(own) = files
            .iter()
            .filter_map(|(name, _)| real(self.out.join(name)))
            .find(|out| read.contains(out))
        {
            return Err(Problem::new("the output would replace a file of the quest")
                .in_file(own.display())
                .into());
        }
        write(&self.out, &files)?;
        note_other_maps(&self.out.join("maps"), atlas);
        let guarded = atlas.teleports.iter().filter(|teleport| !teleport.when.is_empty()).count();
        if guarded > 0 {
            let guarded = counted(guarded as u64, "teleport");
            console::note(format!(
                "note: the format has no conditions, so it leaves out those of {guarded}"
            ));
        }
        report(atlas, &self.out, console)
    }
}

fn write(folder: &Path, files: &[(String, String)]) -> Result<()> {
    for copy in disk::replace_all(folder, files, |_, _| false)? {
        console::note(format!("note: a file that was replaced is kept as {}", copy.display()));
    }
    Ok(())
}

/// Names the maps that were in `folder` before, and are not of `atlas`.
fn note_other_maps(folder: &Path, atlas: &Atlas) {
    const NAMED_MAX: usize = 20;
    let own: BTreeSet<String> = atlas.maps.iter().map(|map| format!("{}.csv", map.name)).collect();
    let files = listing(folder).unwrap_or_default();
    let tables = files.iter().filter(|file| name_of(file).ends_with(".csv"));
    let names = tables.filter_map(|file| file.file_name()).map(|name| name.to_string_lossy());
    let others: Vec<_> = names.filter(|name| !own.contains(&**name)).collect();
    if !others.is_empty() {
        console::note(format!(
            "note: {} still holds {} that this quest does not have: {}{}",
            folder.display(),
            counted(others.len() as u64, "map"),
            others[..others.len().min(NAMED_MAX)].join(", "),
            if others.len() > NAMED_MAX { ", ..." } else { "" },
        ));
    }
}

fn report(atlas: &Atlas, written: &Path, console: &mut Console) -> Fallible<Status> {
    let cells = || atlas.maps.iter().flat_map(|map| &map.cells);
    let walkable = cells().filter(|&&colour| atlas.is_walkable(colour)).count();
    let sizes = [atlas.maps.len(), cells().count(), atlas.colours.len(), atlas.teleports.len()];
    let ([maps, cells, colours, teleports], file) =
        (sizes.map(|size| size as u64), written.display().to_string());
    if console.json {
        console.json_line(&json!({
            "file": file, "maps": maps, "cells": cells, "walkable": walkable, "colours": colours, "teleports": teleports,
        }))?;
    } else {
        let [maps, cells, colours, teleports] =
            [(maps, "map"), (cells, "cell"), (colours, "colour"), (teleports, "teleport")]
                .map(|(count, noun)| counted(count, noun));
        console.line(format!(
            "{file}: {maps}, {cells} ({walkable} walkable), {colours}, {teleports}"
        ))?;
    }
    Ok(Status::Done)
}

/// What is in a folder, in order of name, without hidden files.
fn listing(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|cause| {
        Problem::new(format!("cannot read the folder: {cause}")).in_file(folder.display())
    })?;
    files.retain(|file| !name_of(file).starts_with('.'));
    files.sort();
    Ok(files)
}

/// In lower case, since copies from other systems may have any.
fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The name that a file's map would have in `atlas`, if there is room for it.
fn map_name(file: &Path, atlas: &Atlas) -> Result<String, Problem> {
    let name = file.file_stem().unwrap_or_default().to_string_lossy().trim().to_owned();
    let checked = match atlas.find_map(&name) {
        Some(_) => Err(format!("an earlier map is named `{name}` too")),
        None if atlas.maps.iter().map(|map| map.cells.len()).sum::<usize>() > CELLS_MAX => {
            Err(format!("the maps are over the limit of {CELLS_MAX} cells together"))
        }
        None => tickwright_quest::atlas::Map::check_name(&name),
    };
    checked.map(|()| name).map_err(|cause| Problem::new(cause).in_file(file.display()))
}
