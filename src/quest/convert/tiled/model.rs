//! The parts of Tiled's files that a quest needs. The XML forms are read as the JSON forms.

use std::{io::Read, path::Path};

use base64::Engine;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map as Fields, Value, json};
use tickwright_core::{Problem, Result, text};

/// Deeper than any nesting of groups.
const DEPTH_MAX: usize = 64;

#[derive(Deserialize)]
pub(super) struct Map {
    #[serde(default)]
    pub(super) orientation: String,
    pub(super) tilewidth: f64,
    pub(super) tileheight: f64,
    #[serde(default)]
    pub(super) tilesets: Vec<Tileset>,
    #[serde(default)]
    pub(super) layers: Vec<Layer>,
    #[serde(default)]
    pub(super) properties: Properties,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub(super) firstgid: u32,
    pub(super) source: Option<String>,
    pub(super) image: Option<String>,
    pub(super) transparentcolor: Option<String>,
    pub(super) tilewidth: u16,
    pub(super) tileheight: u16,
    pub(super) margin: u16,
    pub(super) spacing: u16,
    pub(super) tilecount: Option<u32>,
    pub(super) tiles: Vec<Tile>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    pub(super) id: u32,
    #[serde(rename = "type")]
    pub(super) kind: String,
    pub(super) class: String,
    pub(super) image: Option<String>,
    /// Its collision shapes.
    pub(super) objectgroup: Option<Layer>,
    pub(super) properties: Properties,
}

/// A layer of any kind, or a chunk of an infinite one.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    pub(super) name: String,
    pub(super) visible: Option<bool>,
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) width: u16,
    pub(super) height: u16,
    pub(super) compression: String,
    pub(super) data: Option<Value>,
    pub(super) chunks: Vec<Layer>,
    pub(super) layers: Vec<Layer>,
    pub(super) objects: Vec<Object>,
    pub(super) properties: Properties,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub(super) id: u32,
    pub(super) name: String,
    /// A tile object hangs from its bottom left corner.
    pub(super) gid: Option<u32>,
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) width: f64,
    pub(super) height: f64,
    pub(super) properties: Properties,
}

#[derive(Clone, Default, Deserialize)]
pub(super) struct Properties(Vec<Property>);

#[derive(Clone, Deserialize)]
struct Property {
    name: String,
    #[serde(default)]
    value: Value,
}

impl Properties {
    pub(super) fn get(&self, name: &str) -> Option<String> {
        let value = &self.0.iter().find(|property| property.name.eq_ignore_ascii_case(name))?.value;
        Some(value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned()))
    }
}

impl Layer {
    /// The tile of each cell, row by row, without the bits that flip it.
    pub(super) fn gids(&self, compression: &str) -> Result<Vec<u32>, String> {
        let count = usize::from(self.width) * usize::from(self.height);
        let gids: Vec<u32> = match &self.data {
            Some(Value::Array(cells)) => {
                let gids = cells.iter().enumerate().map(|(position, cell)| {
                    let gid = cell.as_u64().and_then(|gid| gid.try_into().ok());
                    gid.ok_or_else(|| format!("{}: {cell} is not a tile", self.cell(position)))
                });
                gids.collect::<Result<_, _>>()?
            }
            Some(Value::String(text)) => {
                let text: String = text.split_whitespace().collect();
                let packed = base64::prelude::BASE64_STANDARD
                    .decode(text)
                    .map_err(|cause| format!("its data is not base64: {cause}"))?;
                let reader: Box<dyn Read> = match compression {
                    "" => Box::new(&packed[..]),
                    "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
                    "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
                    other => {
                        return Err(format!(
                            "`{other}` compression is not read: set the map's tile layer format to CSV or zlib"
                        ));
                    }
                };
                let mut bytes = Vec::new();
                reader
                    .take(count as u64 * 4 + 4)
                    .read_to_end(&mut bytes)
                    .map_err(|cause| format!("its data is damaged: {cause}"))?;
                bytes.as_chunks().0.iter().map(|gid| u32::from_le_bytes(*gid)).collect()
            }
            _ => Vec::new(),
        };
        if gids.len() != count {
            return Err(format!(
                "it has {} tiles, and not {} by {}",
                gids.len(),
                self.width,
                self.height
            ));
        }
        Ok(gids.into_iter().map(|gid| gid & 0x0fff_ffff).collect())
    }

    pub(super) fn cell(&self, position: usize) -> String {
        let width = usize::from(self.width.max(1));
        format!("row {}, column {}", position / width + 1, position % width + 1)
    }
}

pub(super) fn read<T: DeserializeOwned>(file: &Path) -> Result<T> {
    let fail = |cause: String| {
        Problem::new(format!("cannot be read as a file of Tiled: {cause}")).in_file(file.display())
    };
    let text =
        text::decode(&text::read_file(file)?).map_err(|error| error.in_file(file.display()))?;
    let read = if text.trim_start().starts_with('<') {
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        check_depth(&text).map_err(fail)?;
        let document = roxmltree::Document::parse_with_options(text.trim_start(), options)
            .map_err(|cause| fail(cause.to_string()))?;
        serde_json::from_value(as_json(document.root_element()))
    } else {
        serde_json::from_str(&text)
    };
    Ok(read.map_err(|cause| fail(cause.to_string()))?)
}

/// Both the parser and [`as_json`] recurse.
fn check_depth(text: &str) -> Result<(), String> {
    let mut depth = 0usize;
    for tag in text.split('<').skip(1).filter(|tag| !tag.starts_with(['?', '!'])) {
        let is_empty = tag.rsplit_once('>').is_some_and(|(inside, _)| inside.ends_with('/'));
        depth = if tag.starts_with('/') {
            depth.saturating_sub(1)
        } else {
            depth + usize::from(!is_empty)
        };
        if depth > DEPTH_MAX {
            return Err(format!("it nests more than {DEPTH_MAX} deep"));
        }
    }
    Ok(())
}

fn as_json(element: roxmltree::Node) -> Value {
    let mut fields = Fields::new();
    for attribute in element.attributes() {
        let (name, text) = (attribute.name(), attribute.value());
        let value = match name {
            "name" | "value" | "type" | "class" | "source" => text.into(),
            "visible" => (text != "0").into(),
            _ => text.parse().map_or_else(|_| text.into(), Value::Number),
        };
        fields.insert(name.to_owned(), value);
    }
    if element.has_tag_name("property") {
        fields.entry("value").or_insert_with(|| element.text().into());
    }
    for child in element.children().filter(roxmltree::Node::is_element) {
        let mut set = |name: &str, value: Value| _ = fields.insert(name.to_owned(), value);
        let list = match child.tag_name().name() {
            "objectgroup" if element.has_tag_name("tile") => {
                set("objectgroup", as_json(child));
                continue;
            }
            "layer" | "group" | "objectgroup" => "layers",
            "tileset" => "tilesets",
            "tile" => "tiles",
            "object" => "objects",
            other => {
                let parts = || child.children().filter(roxmltree::Node::is_element);
                match other {
                    "properties" => set("properties", parts().map(as_json).collect()),
                    "image" => {
                        set("image", child.attribute("source").into());
                        set("transparentcolor", child.attribute("trans").into());
                    }
                    "data" => {
                        let encoding = child.attribute("encoding");
                        let chunks =
                            parts().filter(|part| part.has_tag_name("chunk")).map(|chunk| {
                                let mut fields = as_json(chunk);
                                fields["data"] = data(chunk, encoding);
                                fields
                            });
                        set(
                            "compression",
                            child.attribute("compression").unwrap_or_default().into(),
                        );
                        set("chunks", chunks.collect());
                        set("data", data(child, encoding));
                    }
                    _ => {}
                }
                continue;
            }
        };
        if let Value::Array(items) = fields.entry(list).or_insert(json!([])) {
            items.push(as_json(child));
        }
    }
    fields.into()
}

fn data(element: roxmltree::Node, encoding: Option<&str>) -> Value {
    let number =
        |text: &str| text.trim().parse().map_or_else(|_| text.trim().into(), Value::Number);
    let text = element.text().unwrap_or_default().trim();
    match encoding {
        Some("csv") => text.split_terminator(',').map(number).collect(),
        Some(_) => text.into(),
        None => {
            let tiles = element.children().filter(|child| child.has_tag_name("tile"));
            tiles.map(|tile| number(tile.attribute("gid").unwrap_or("0"))).collect()
        }
    }
}
