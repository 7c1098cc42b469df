//! What each tile looks like from afar, and what it means.

use std::{
    collections::BTreeMap,
    io::Cursor,
    path::{Path, PathBuf},
};

use tickwright_core::{Problem, Result, frame, text};
use tickwright_quest::atlas::{Colour, Meaning};

use super::model::{self, Properties, Tileset};
use crate::console;

/// The most bytes that a tileset's picture may decode to.
const PICTURE_BYTES_MAX: usize = 512 << 20;

#[derive(Clone, Default)]
pub(super) struct Look {
    /// The mean of its pixels.
    pub(super) colour: frame::Colour,
    /// How much of its cell it hides, in percent.
    pub(super) cover: u32,
    pub(super) meaning: Option<Meaning>,
    pub(super) name: String,
    pub(super) says: String,
}

/// What the properties of a tile or a layer say of it.
pub(super) fn meaning(properties: &Properties) -> Result<Option<Meaning>, String> {
    if let Some(word) = properties.get("meaning") {
        let known =
            Meaning::ALL.into_iter().find(|meaning| meaning.name().eq_ignore_ascii_case(&word));
        return known.map(Some).ok_or(format!(
            "the meaning `{word}` is not `floor`, `wall`, `lamp` or `transparent`"
        ));
    }
    let is_true = |name| {
        properties
            .get(name)
            .map(|word| matches!(word.to_lowercase().as_str(), "true" | "1" | "yes"))
    };
    let blocks = ["collides", "collision", "solid", "blocked"].into_iter().find_map(is_true);
    Ok(is_true("walkable")
        .map(|is| !is)
        .or(blocks)
        .map(|blocks| if blocks { Meaning::Wall } else { Meaning::Floor }))
}

struct Picture {
    width: usize,
    pixels: Vec<[u8; 4]>,
}

/// The tilesets of one map.
pub(super) struct Tiles {
    /// Each with the folder that its pictures are in.
    sets: Vec<(Tileset, PathBuf)>,
    pictures: BTreeMap<PathBuf, Option<Picture>>,
    looks: BTreeMap<u32, Look>,
}

impl Tiles {
    pub(super) fn new(sets: Vec<Tileset>, map: &Path) -> Result<Self> {
        let sets = sets.into_iter().map(|set| {
            match set.source.as_ref().map(|source| map.with_file_name("").join(source)) {
                Some(file) => Ok((
                    Tileset { firstgid: set.firstgid, ..model::read(&file)? },
                    file.with_file_name(""),
                )),
                None => Ok((set, map.with_file_name(""))),
            }
        });
        Ok(Self {
            sets: sets.collect::<Result<_>>()?,
            pictures: BTreeMap::new(),
            looks: BTreeMap::new(),
        })
    }

    pub(super) fn look(&mut self, gid: u32) -> Result<&Look, String> {
        if !self.looks.contains_key(&gid) {
            let look = self.find(gid)?;
            self.looks.insert(gid, look);
        }
        Ok(&self.looks[&gid])
    }

    fn find(&mut self, gid: u32) -> Result<Look, String> {
        let unknown = || format!("no tileset has the tile {gid}");
        let sets = self.sets.iter().filter(|(set, _)| set.firstgid <= gid);
        let (set, folder) = sets.max_by_key(|(set, _)| set.firstgid).ok_or_else(unknown)?;
        let id = gid - set.firstgid;
        let tile = set.tiles.iter().find(|tile| tile.id == id).cloned();
        if tile.is_none() && set.tilecount.is_some_and(|count| id >= count) {
            return Err(unknown());
        }
        let tile = tile.unwrap_or_default();
        let chosen =
            ["rgb", "colour", "color"].into_iter().find_map(|name| tile.properties.get(name));
        // Tiled writes a colour as #aarrggbb.
        let opaque = |text: &str| {
            Colour::parse_rgb(text.get(3..).filter(|_| text.len() == 9).unwrap_or(text))
        };
        let (colour, cover) = match (chosen, tile.image.as_ref().or(set.image.as_ref())) {
            (Some(text), _) => opaque(&text)
                .map(|[red, green, blue]| (frame::Colour::rgb(red, green, blue), 100))?,
            (None, file) => {
                let picture = file.and_then(|file| {
                    self.pictures
                        .entry(folder.join(file))
                        .or_insert_with_key(|file| load(file))
                        .as_ref()
                });
                let seen = picture
                    .map(|picture| picture.mean(set, tile.image.is_none().then_some(id as usize)));
                seen.unwrap_or((
                    frame::Colour::team(gid as usize)
                        .mix(frame::Colour::GROUND, 30 + gid / 10 % 5 * 10),
                    100,
                ))
            }
        };
        let has_shapes = tile.objectgroup.is_some_and(|shapes| !shapes.objects.is_empty());
        let name = tile.properties.get("name").unwrap_or(if tile.kind.is_empty() {
            tile.class
        } else {
            tile.kind
        });
        let by_name =
            Meaning::ALL.into_iter().find(|meaning| meaning.name().eq_ignore_ascii_case(&name));
        let meaning =
            meaning(&tile.properties)?.or(has_shapes.then_some(Meaning::Wall)).or(by_name);
        Ok(Look {
            colour,
            cover,
            meaning,
            name,
            says: tile.properties.get("says").unwrap_or_default(),
        })
    }
}

/// A map is worth having without its pictures, since its colours can be changed afterwards.
fn load(file: &Path) -> Option<Picture> {
    let decode = || -> Result<Picture> {
        let fail = |cause: String| {
            Problem::new(format!("cannot be read as a PNG picture: {cause}"))
                .in_file(file.display())
        };
        let mut decoder = png::Decoder::new(Cursor::new(text::read_file(file)?));
        decoder.set_transformations(
            png::Transformations::normalize_to_color8() | png::Transformations::ALPHA,
        );
        let mut reader = decoder.read_info().map_err(|cause| fail(cause.to_string()))?;
        let size = reader.output_buffer_size().filter(|size| *size <= PICTURE_BYTES_MAX);
        let mut bytes = vec![0; size.ok_or_else(|| fail("it is too large".to_owned()))?];
        let info = reader.next_frame(&mut bytes).map_err(|cause| fail(cause.to_string()))?;
        let pixels =
            bytes[..info.buffer_size()].chunks_exact(info.color_type.samples()).map(|pixel| {
                match *pixel {
                    [red, green, blue, alpha] => [red, green, blue, alpha],
                    [red, green, blue] => [red, green, blue, 255],
                    _ => [pixel[0], pixel[0], pixel[0], pixel.get(1).copied().unwrap_or(255)],
                }
            });
        Ok(Picture { width: info.width as usize, pixels: pixels.collect() })
    };
    decode()
        .map_err(|error| console::note(format!("warning: {error}; its tiles get made-up colours")))
        .ok()
}

impl Picture {
    /// The colour and the cover of one tile of a sheet, or else of the whole picture.
    fn mean(&self, set: &Tileset, tile: Option<usize>) -> (frame::Colour, u32) {
        let [width, height, margin, spacing] =
            [set.tilewidth.max(1), set.tileheight, set.margin, set.spacing].map(usize::from);
        let columns = ((self.width + spacing).saturating_sub(margin) / (width + spacing)).max(1);
        let (left, top, width, height) = tile.map_or((0, 0, self.width, usize::MAX), |tile| {
            (
                margin + tile % columns * (width + spacing),
                margin + tile / columns * (height + spacing),
                width,
                height,
            )
        });
        let key = set.transparentcolor.as_deref().and_then(|text| Colour::parse_rgb(text).ok());
        let rows = self.pixels.chunks(self.width.max(1)).skip(top).take(height);
        let (mut sums, mut weight, mut count) = ([0u64; 3], 0, 0);
        for &[red, green, blue, alpha] in rows.flat_map(|row| row.iter().skip(left).take(width)) {
            let alpha = if key == Some([red, green, blue]) { 0 } else { u64::from(alpha) };
            sums.iter_mut()
                .zip([red, green, blue])
                .for_each(|(sum, channel)| *sum += u64::from(channel) * alpha);
            (weight, count) = (weight + alpha, count + 255);
        }
        let [red, green, blue] = sums.map(|sum| (sum / weight.max(1)) as u8);
        (frame::Colour::rgb(red, green, blue), (weight * 100 / count.max(1)) as u32)
    }
}
