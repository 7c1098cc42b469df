//! From an [`Atlas`] to the files of a `world` folder.

use std::fmt::Write;

use super::{Atlas, Colour, Map};

impl Atlas {
    /// Each file's path in the `world` folder, with its text. A file comes before those that
    /// refer to it, so that writing them in order and stopping anywhere leaves a readable folder.
    pub fn files(&self) -> Vec<(String, String)> {
        let colours = self.colours.iter().map(|colour| {
            let (index, meaning) = (colour.index.to_string(), colour.meaning.name().to_owned());
            [index, colour.name.clone(), colour.hex(), meaning, colour.says.clone()]
        });
        let maps = self.maps.iter().map(|map| {
            let light = if map.outdoors { "outdoors" } else { "indoors" };
            [map.name.clone(), map.title.clone(), light.to_owned()]
        });
        // By index, which outlasts a colour's being renamed between the writing of two files.
        let teleports = self.teleports.iter().map(|teleport| {
            [
                teleport.colour.to_string(),
                teleport.direction.map_or("none", crate::Direction::name).to_owned(),
                teleport.map.clone(),
                teleport.x.to_string(),
                teleport.y.to_string(),
                teleport.when.clone(),
                teleport.refusal.clone(),
            ]
        });
        let places = self.places.iter().map(|place| {
            let [x, y, width, height] =
                [place.x, place.y, place.width, place.height].map(|number| number.to_string());
            [place.name.clone(), place.map.clone(), x, y, width, height]
        });
        let matrices = self.maps.iter().map(|map| (format!("maps/{}.csv", map.name), map.matrix()));
        let mut files = vec![table("colours.csv", "index,name,rgb,meaning,says", colours)];
        files.extend(matrices);
        files.extend([
            table("maps.csv", "name,title,light", maps),
            table("teleports.csv", "colour,direction,map,x,y,when,refusal", teleports),
            table("places.csv", "name,map,x,y,width,height", places),
        ]);
        files
    }

    /// Adds a colour under the first index past the others, unless there is none left.
    pub fn add_colour(&mut self, colour: Colour) -> Option<i16> {
        let index = self.colours.last().map_or(Some(0), |last| last.index.checked_add(1))?;
        self.colours.push(Colour { index, ..colour });
        Some(index)
    }
}

impl Map {
    /// Its cells as CSV, with no headings.
    pub fn matrix(&self) -> String {
        let mut text = String::with_capacity(self.cells.len() * 3);
        for (cell, count) in self.cells.iter().zip(1usize..) {
            let end = if count.is_multiple_of(self.width.into()) { '\n' } else { ',' };
            write!(text, "{cell}{end}").expect("a String has room");
        }
        text
    }
}

fn table<const N: usize>(
    file: &str,
    headings: &str,
    rows: impl Iterator<Item = [String; N]>,
) -> (String, String) {
    let mut writer = csv::Writer::from_writer(format!("{headings}\n").into_bytes());
    for row in rows {
        // A spreadsheet would run such text as a formula. Reading drops the space again.
        let cells = row.map(|cell| match cell.starts_with(['=', '+', '-', '@']) {
            true => format!(" {cell}"),
            false => cell,
        });
        writer.write_record(&cells).expect("a Vec has room");
    }
    let bytes = writer.into_inner().expect("a Vec has room");
    (file.to_owned(), String::from_utf8(bytes).expect("only text was written"))
}
