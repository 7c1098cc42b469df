//! Bevy's render world: draws the quads on a canvas, and copies that to the window.
//!
//! The canvas blends in sRGB, as exported images do, and is what a screenshot reads.

use std::sync::mpsc;

use bevy::{
    app::{App, Plugin},
    color::LinearRgba,
    ecs::prelude::*,
    render::{
        ExtractSchedule, MainWorld, Render, RenderApp, RenderSystems,
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
        view::{ExtractedWindows, prepare_windows},
    },
};

use super::{
    atlas,
    quads::{QUAD_BYTES, Quads},
    screenshot::Screenshot,
};

const CANVAS_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// The rows of a texture are read back in multiples of this many bytes.
const ROW_ALIGNMENT: u32 = 256;

/// A picture on its way from the main world to the screen.
#[derive(Resource, Default)]
pub(super) struct Order {
    pub quads: Option<Quads>,
    /// Where to send its pixels.
    pub copy_to: Option<mpsc::Sender<Screenshot>>,
    /// Whether any pixels have been sent.
    pub was_copied: bool,
}

pub(super) struct GpuPlugin;

impl Plugin for GpuPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Order>();
        let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
        render_app.init_resource::<Order>().add_systems(ExtractSchedule, take_order).add_systems(
            Render,
            (ask_for_surface.before(prepare_windows), draw.in_set(RenderSystems::Render)),
        );
    }
}

fn take_order(mut main: ResMut<MainWorld>, mut order: ResMut<Order>) {
    let mut next = main.resource_mut::<Order>();
    next.was_copied |= order.was_copied;
    order.copy_to = next.copy_to.take();
    // The atlas never repeats a patch, so one that was not drawn is passed on.
    if let Some(mut quads) = next.quads.take() {
        quads.patches.splice(..0, order.quads.take().into_iter().flat_map(|old| old.patches));
        order.quads = Some(quads);
    }
}

/// No camera draws here, and without one Bevy lends a window's surface only for a first picture.
fn ask_for_surface(order: Res<Order>, mut windows: ResMut<ExtractedWindows>) {
    windows.values_mut().for_each(|window| window.needs_initial_present = order.quads.is_some());
}

fn draw(
    mut order: ResMut<Order>,
    mut windows: ResMut<ExtractedWindows>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    mut painter: Local<Option<Painter>>,
    mut presenter: Local<Option<RenderPipeline>>,
) {
    let Some(quads) = order.quads.take() else { return };
    let painter = painter.get_or_insert_with(|| Painter::new(&device));
    let mut encoder = device.create_command_encoder(&CommandEncoderDescriptor::default());
    let canvas = painter.paint(&quads, &device, &queue, &mut encoder);
    for window in windows.values() {
        let surface = window.swap_chain_texture_view.as_ref();
        let Some((surface, format)) = surface.zip(window.swap_chain_texture_view_format) else {
            continue;
        };
        let presenter = presenter
            .get_or_insert_with(|| pipeline(&device, include_str!("present.wgsl"), &[], format));
        let view = canvas.create_view(&TextureViewDescriptor::default());
        let mut pass = begin(&mut encoder, surface, LinearRgba::BLACK);
        bind(&mut pass, &device, presenter, &BindGroupEntries::single(&view));
        pass.draw(0..4, 0..1);
    }
    queue.submit([encoder.finish()]);
    windows.values_mut().for_each(|window| window.present());
    if let Some(asker) = order.copy_to.take().filter(|_| !order.was_copied) {
        let screenshot = read_back(&canvas, &device, &queue);
        order.was_copied = screenshot.is_some_and(|screenshot| asker.send(screenshot).is_ok());
    }
}

struct Painter {
    pipeline: RenderPipeline,
    atlas: Texture,
    canvas: Texture,
}

impl Painter {
    fn new(device: &RenderDevice) -> Self {
        let attribute = |(shader_location, (offset, format))| VertexAttribute {
            format,
            offset,
            shader_location,
        };
        let fields = [
            (0, VertexFormat::Float32x4),
            (16, VertexFormat::Float32x4),
            (32, VertexFormat::Unorm8x4),
            (36, VertexFormat::Uint32),
        ];
        let quad = RawVertexBufferLayout {
            array_stride: QUAD_BYTES as u64,
            step_mode: VertexStepMode::Instance,
            attributes: &(0..).zip(fields).map(attribute).collect::<Vec<_>>(),
        };
        Self {
            pipeline: pipeline(device, include_str!("shapes.wgsl"), &[quad], CANVAS_FORMAT),
            atlas: texture(
                device,
                [atlas::SIDE; 2],
                TextureFormat::R8Unorm,
                TextureUsages::COPY_DST,
            ),
            canvas: canvas(device, [1, 1]),
        }
    }

    fn paint(
        &mut self,
        quads: &Quads,
        device: &RenderDevice,
        queue: &RenderQueue,
        encoder: &mut CommandEncoder,
    ) -> Texture {
        for patch in &quads.patches {
            let [x, y] = patch.slot.at;
            queue.write_texture(
                TexelCopyTextureInfo {
                    origin: Origin3d { x, y, z: 0 },
                    ..self.atlas.as_image_copy()
                },
                &patch.coverage,
                rows_of(patch.slot.size[0]),
                extent(patch.slot.size),
            );
        }
        if self.canvas.size() != extent(quads.size) {
            self.canvas = canvas(device, quads.size);
        }
        let buffer = |contents: &[u8], usage| {
            device.create_buffer_with_data(&BufferInitDescriptor { label: None, contents, usage })
        };
        let size = [quads.size[0], quads.size[1], 0, 0].map(|n| (n as f32).to_ne_bytes());
        let size = buffer(size.as_flattened(), BufferUsages::UNIFORM);
        let [atlas, target] = [&self.atlas, &self.canvas]
            .map(|texture| texture.create_view(&TextureViewDescriptor::default()));
        // The canvas holds sRGB numbers as they are, so they must pass through unconverted.
        let [red, green, blue, _] = quads.background.map(|part| f32::from(part) / 255.0);
        let mut pass = begin(encoder, &target, LinearRgba::rgb(red, green, blue));
        if !quads.bytes.is_empty() {
            let entries = BindGroupEntries::sequential((&atlas, size.as_entire_binding()));
            bind(&mut pass, device, &self.pipeline, &entries);
            pass.set_vertex_buffer(0, *buffer(&quads.bytes, BufferUsages::VERTEX).slice(..));
        }
        for &([x, y, width, height], ref instances) in &quads.draws {
            pass.set_scissor_rect(x, y, width, height);
            pass.draw(0..4, instances.clone());
        }
        self.canvas.clone()
    }
}

fn pipeline(
    device: &RenderDevice,
    source: &str,
    buffers: &[RawVertexBufferLayout],
    format: TextureFormat,
) -> RenderPipeline {
    let source = ShaderSource::Wgsl(source.into());
    let module =
        &device.create_and_validate_shader_module(ShaderModuleDescriptor { label: None, source });
    let blend = (!buffers.is_empty()).then_some(BlendState::ALPHA_BLENDING);
    device.create_render_pipeline(&RawRenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: RawVertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers,
        },
        primitive: PrimitiveState {
            topology: PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(RawFragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(ColorTargetState { format, blend, write_mask: ColorWrites::ALL })],
        }),
        multiview_mask: None,
        cache: None,
    })
}

fn begin<'a>(
    encoder: &'a mut CommandEncoder,
    view: &WgpuTextureView,
    background: LinearRgba,
) -> wgpu::RenderPass<'a> {
    let ops = Operations { load: LoadOp::Clear(background.into()), store: StoreOp::Store };
    let target = RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    encoder.begin_render_pass(&RenderPassDescriptor {
        color_attachments: &[Some(target)],
        ..Default::default()
    })
}

fn bind(
    pass: &mut wgpu::RenderPass,
    device: &RenderDevice,
    pipeline: &RenderPipeline,
    entries: &[BindGroupEntry],
) {
    let group = device.create_bind_group(None, &pipeline.get_bind_group_layout(0).into(), entries);
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, &*group, &[]);
}

fn canvas(device: &RenderDevice, size: [u32; 2]) -> Texture {
    texture(device, size, CANVAS_FORMAT, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC)
}

fn texture(
    device: &RenderDevice,
    size: [u32; 2],
    format: TextureFormat,
    usage: TextureUsages,
) -> Texture {
    device.create_texture(&TextureDescriptor {
        label: None,
        size: extent(size),
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    })
}

fn extent([width, height]: [u32; 2]) -> Extent3d {
    Extent3d { width, height, depth_or_array_layers: 1 }
}

fn rows_of(bytes: u32) -> TexelCopyBufferLayout {
    TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(bytes), rows_per_image: None }
}

/// Waits for the graphics card. `None` if it fails.
fn read_back(canvas: &Texture, device: &RenderDevice, queue: &RenderQueue) -> Option<Screenshot> {
    let (width, height) = (canvas.width(), canvas.height());
    let row_bytes = (4 * width).next_multiple_of(ROW_ALIGNMENT);
    let buffer = device.create_buffer(&BufferDescriptor {
        label: None,
        size: u64::from(row_bytes) * u64::from(height),
        usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&CommandEncoderDescriptor::default());
    let target = TexelCopyBufferInfo { buffer: &buffer, layout: rows_of(row_bytes) };
    encoder.copy_texture_to_buffer(canvas.as_image_copy(), target, canvas.size());
    queue.submit([encoder.finish()]);
    let (sender, mapped) = mpsc::channel();
    buffer.slice(..).map_async(MapMode::Read, move |result| _ = sender.send(result));
    device.poll(PollType::wait_indefinitely()).ok()?;
    mapped.recv().ok()?.ok()?;
    let padded = buffer.slice(..).get_mapped_range();
    let rows: Vec<&[u8]> =
        padded.chunks(row_bytes as usize).map(|row| &row[..4 * width as usize]).collect();
    Some(Screenshot { size: [width, height], bytes: rows.concat() })
}
