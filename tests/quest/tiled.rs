//! `quest import`, with maps made in Tiled.

use std::io::Write;

use base64::Engine;
use tickwright::{
    built_in_games,
    quest::{Quest, atlas::Meaning},
};

use crate::{
    sandbox::{Sandbox, assert_has},
    support::Play,
};

/// Green, a grey that collides, and a red that covers half its tile.
const TILESET: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<tileset name="t" tilewidth="2" tileheight="1" spacing="1" tilecount="3" columns="3">
 <image source="tiles.png" width="8" height="1"/>
 <tile id="1" type="rock"><properties><property name="collides" type="bool" value="true"/></properties></tile>
</tileset>"#;

const CAVE: &str = r#"{"orientation": "orthogonal", "infinite": true, "tilewidth": 16, "tileheight": 16,
 "tilesets": [{"firstgid": 1, "source": "tiles.tsx"}],
 "layers": [{"type": "tilelayer", "name": "ground", "chunks": [{"x": -2, "y": 0, "width": 3, "height": 1, "data": [1, 1, 2]}]},
  {"type": "objectgroup", "objects": [{"id": 1, "name": "mouth", "x": -8, "y": 8, "point": true}]}]}"#;

fn with_maps(data: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let (green, grey, gap) = ([0, 200, 0, 255], [90, 90, 90, 255], [255; 4]);
    let mut picture = Vec::new();
    let mut encoder = png::Encoder::new(&mut picture, 8, 1);
    encoder.set_color(png::ColorType::Rgba);
    let pixels = [green, green, gap, grey, grey, gap, [200, 0, 0, 255], [0; 4]];
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
    sandbox.write("tiles.png", picture);
    sandbox.write("tiles.tsx", TILESET);
    sandbox.write("cave.tmj", CAVE);
    let field = format!(
        r#"<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">
 <tileset firstgid="1" source="tiles.tsx"/>
 <layer name="ground" width="3" height="2">{data}</layer>
 <group name="Walls"><layer name="7" width="3" height="2"><data encoding="csv">0,0,0,3,0,0</data></layer></group>
 <objectgroup><object id="1" name="start" x="0" y="0" width="16" height="16"/>
  <object id="2" x="16" y="16" width="16" height="16"><properties>
   <property name="to" value="mouth"/><property name="direction" value="down"/></properties></object></objectgroup>
</map>"#
    );
    sandbox.write("field.tmx", field);
    sandbox
}

#[test]
fn every_form_of_layer_gives_the_same_playable_maps() {
    // The second tile is flipped.
    let gids = [1u32, 0x8000_0001, 2, 1, 1, 0];
    let bytes = gids.map(u32::to_le_bytes).concat();
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    zlib.write_all(&bytes).unwrap();
    let base64 = |bytes: &[u8]| base64::prelude::BASE64_STANDARD.encode(bytes);
    let forms = [
        format!(
            "<data encoding=\"csv\">\n{}\n</data>",
            gids.map(|gid| gid.to_string()).join(",\n")
        ),
        format!("<data>{}</data>", gids.map(|gid| format!("<tile gid=\"{gid}\"/>")).concat()),
        format!("<data encoding=\"base64\">\n {}\n</data>", base64(&bytes)),
        format!(
            "<data encoding=\"base64\" compression=\"zlib\">{}</data>",
            base64(&zlib.finish().unwrap())
        ),
    ];
    for data in forms {
        let sandbox = with_maps(&data);
        assert_eq!(sandbox.json(0, "quest import . -o new")["cells"], 9);
        let scenario = built_in_games().load(sandbox.path("new/quest.ron"), &[]).unwrap();
        let atlas = scenario.game::<Quest>().unwrap().atlas();
        let looks = atlas.maps[1]
            .cells
            .iter()
            .map(|&index| atlas.colour(index).map(|it| (it.rgb, it.meaning)));
        let (grass, rock) = (Some(([0, 200, 0], Meaning::Floor)), Some(([90; 3], Meaning::Wall)));
        assert_eq!(
            looks.collect::<Vec<_>>(),
            [grass, grass, rock, Some(([100, 100, 0], Meaning::Wall)), grass, None]
        );
        assert_eq!(Play::of(&scenario).walk("down, right, right, down, down"), "cave:1,0");
    }
}

#[test]
fn a_bad_map_is_refused_with_its_place() {
    let cases = [
        (
            "<data encoding=\"csv\">1,1,1,1</data>".to_owned(),
            "layer `ground`: it has 4 tiles, and not 3 by 2",
        ),
        (
            "<data encoding=\"csv\">1,1,1,1,9,1</data>".to_owned(),
            "row 2, column 2: no tileset has the tile 9",
        ),
        ("<data>".to_owned(), "at 3:"),
        ("<a>".repeat(100_000), "nests more than 64 deep"),
    ];
    for (data, message) in cases {
        let error = with_maps(&data).run(2, "quest import field.tmx cave.tmj -o new").err;
        assert_has(&error, "field.tmx");
        assert_has(&error, message);
    }
}

#[test]
fn two_doors_lead_to_each_other() {
    let map = |name: &str, to: &str, direction: &str, x: u32| {
        format!(
            r#"<map orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">
 <tileset firstgid="1" source="tiles.tsx"/>
 <layer name="ground" width="3" height="1"><data encoding="csv">1,1,1</data></layer>
 <objectgroup><object id="1" name="{name}" x="{x}" y="0" width="16" height="16"><properties>
  <property name="to" value="{to}"/><property name="direction" value="{direction}"/></properties></object></objectgroup>
</map>"#
        )
    };
    for (west, east) in [("out", "in"), ("door", "door")] {
        let sandbox = with_maps("");
        sandbox.write("west.tmx", map(west, east, "right", 32));
        sandbox.write("east.tmx", map(east, west, "left", 0));
        sandbox.run(0, "quest import west.tmx east.tmx -o new");
        let mut play =
            Play::of(&built_in_games().load(sandbox.path("new/quest.ron"), &[]).unwrap());
        assert_eq!(play.walk("right, right, right"), "east:0,0");
        assert_eq!(play.walk("left"), "west:2,0");
    }
}
