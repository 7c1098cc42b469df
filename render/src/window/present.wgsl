// Copies the canvas to the window, whose surface takes linear light.

@group(0) @binding(0) var canvas: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(2.0 * vec2(f32(index & 1u), f32(index >> 1u)) - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
    let srgb = textureLoad(canvas, vec2<i32>(at.xy), 0).rgb;
    let curved = pow((srgb + 0.055) / 1.055, vec3(2.4));
    return vec4(select(curved, srgb / 12.92, srgb <= vec3(0.04045)), 1.0);
}
