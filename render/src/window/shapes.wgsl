// Draws the instances that quads.rs makes. Edges are smoothed by their distance from each pixel.

const BOX: u32 = 0u;
const GLYPH: u32 = 1u;
// A triangle's kind also has a bit for each edge that it shares with another triangle.
const TRIANGLE: u32 = 8u;

@group(0) @binding(0) var atlas: texture_2d<f32>;
// x and y are the size of the canvas.
@group(0) @binding(1) var<uniform> canvas: vec4<f32>;

struct Quad {
    @location(0) ab: vec4<f32>,
    @location(1) cd: vec4<f32>,
    @location(2) colour: vec4<f32>,
    @location(3) kind: u32,
}

struct Corner {
    @builtin(position) at: vec4<f32>,
    @location(0) @interpolate(flat) ab: vec4<f32>,
    @location(1) @interpolate(flat) cd: vec4<f32>,
    @location(2) @interpolate(flat) colour: vec4<f32>,
    @location(3) @interpolate(flat) kind: u32,
}

fn across(axis: vec2<f32>) -> vec2<f32> {
    return vec2(-axis.y, axis.x);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, quad: Quad) -> Corner {
    let corner = vec2(f32(index & 1u), f32(index >> 1u));
    let a = quad.ab.xy;
    let b = quad.ab.zw;
    let c = quad.cd.xy;
    var at: vec2<f32>;
    if quad.kind == BOX {
        let reach = (2.0 * corner - 1.0) * (b + 0.5 * quad.cd.w + 0.5);
        at = a + reach.x * c + reach.y * across(c);
    } else if quad.kind == GLYPH {
        at = a + corner * b;
    } else {
        at = mix(min(a, min(b, c)) - 0.5, max(a, max(b, c)) + 0.5, corner);
    }
    let clip = (2.0 * at / canvas.xy - 1.0) * vec2(1.0, -1.0);
    return Corner(vec4(clip, 0.0, 1.0), quad.ab, quad.cd, quad.colour, quad.kind);
}

// How much of a pixel is inside an edge, when its middle is this far outside.
fn inside(outside: f32) -> f32 {
    return saturate(0.5 - outside);
}

fn rounded_box(offset: vec2<f32>, extent: vec2<f32>, radius: f32, stroke: f32) -> f32 {
    let past = abs(offset) - extent + radius;
    let outside = length(max(past, vec2(0.0))) + min(max(past.x, past.y), 0.0) - radius;
    // Taking the far edge away keeps what is thinner than a pixel faint.
    let depth = select(2.0 * min(extent.x, extent.y), stroke, stroke > 0.0);
    let outer = outside - 0.5 * stroke;
    return inside(outer) - inside(outer + depth);
}

fn edge(at: vec2<f32>, start: vec2<f32>, end: vec2<f32>, is_shared: bool) -> f32 {
    let outside = -dot(at - start, across(normalize(end - start)));
    return select(inside(outside), f32(outside < 0.001), is_shared);
}

@fragment
fn fragment(quad: Corner) -> @location(0) vec4<f32> {
    let at = quad.at.xy;
    let a = quad.ab.xy;
    let b = quad.ab.zw;
    let c = quad.cd.xy;
    var coverage: f32;
    if quad.kind == BOX {
        let offset = vec2(dot(at - a, c), dot(at - a, across(c)));
        coverage = rounded_box(offset, b, quad.cd.z, quad.cd.w);
    } else if quad.kind == GLYPH {
        coverage = textureLoad(atlas, vec2<i32>(at - a + c), 0).r;
    } else {
        let seams = quad.kind - TRIANGLE;
        coverage = edge(at, a, b, (seams & 1u) != 0u)
            * edge(at, b, c, false)
            * edge(at, c, a, (seams & 2u) != 0u);
    }
    return vec4(quad.colour.rgb, quad.colour.a * coverage);
}
