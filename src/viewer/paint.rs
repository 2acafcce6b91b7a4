//! Draws egui's triangles with our own rasterizer, as any game's UI would be drawn by a GPU.

use std::collections::HashMap;
use std::sync::Arc;

use egui::epaint::{ClippedPrimitive, ImageData, ImageDelta, Primitive};
use egui::{FullOutput, Rect, TextureId};
use image::RgbaImage;

use super::compose::{Backdrop, compose};
use crate::math::Simd;
use crate::port::{self, Vec2, Vec4};
use crate::program::{Shader, built_in};
use crate::raster::{Attribute, Blend, Draw, Mesh, Pass, Scissor, State};
use crate::texture::{Sampler, Texture};
use crate::{Error, Renderer, Result, Size};

/// Turns each frame of the interface into the window's pixels.
pub(super) struct Painter {
    /// Its own thread, so that it never queues behind the tiles of a slow scene.
    pool: rayon::ThreadPool,
    renderer: Renderer,
    shader: Arc<Shader>,
    textures: HashMap<TextureId, Texture>,
    /// The interface by itself, premultiplied, over nothing.
    layer: RgbaImage,
    pixels: Vec<u32>,
}

/// Vertices come in egui's points, and `to_clip` scales them.
fn shader() -> Result<Shader> {
    let vertex = port::record(|| {
        let (position, to_clip): (Vec2, Vec2) =
            (port::attribute("position"), port::uniform("to_clip"));
        let clip = position * to_clip + port::vec2(-1.0, 1.0);
        port::output(built_in::POSITION, clip.extend(0.0).extend(1.0));
        port::output::<2>("v_uv", port::attribute("uv"));
        port::output::<4>("v_color", port::attribute("color"));
    });
    let fragment = port::record(|| {
        let color: Vec4 = port::varying("v_color");
        let texel = port::texture(port::sampler("image"), port::varying("v_uv"));
        port::output(built_in::FRAG_COLOR, texel * color);
    });
    Shader::link(vertex, fragment)
}

impl Painter {
    pub fn new(simd: Simd) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        Ok(Self {
            pool: pool
                .map_err(|error| Error::Invalid(format!("cannot start a thread: {error}")))?,
            renderer: Renderer::default().with_simd(simd),
            shader: Arc::new(shader()?),
            textures: HashMap::new(),
            layer: RgbaImage::new(1, 1),
            pixels: vec![0],
        })
    }

    /// As minifb takes them, with their width and height.
    pub fn pixels(&self) -> (&[u32], [usize; 2]) {
        (&self.pixels, [self.layer.width() as usize, self.layer.height() as usize])
    }

    pub fn paint(
        &mut self,
        context: &egui::Context,
        output: FullOutput,
        size: Size,
        backdrop: Option<Backdrop>,
    ) -> Result<()> {
        let FullOutput { shapes, pixels_per_point: scale, mut textures_delta, .. } = output;
        let freed = std::mem::take(&mut textures_delta.free);
        for (id, deltas) in std::mem::take(&mut textures_delta.set) {
            deltas.iter().try_for_each(|delta| self.update_texture(id, delta))?;
        }
        let mut draws = Vec::new();
        for ClippedPrimitive { clip_rect, primitive } in context.tessellate(shapes, scale) {
            if let Primitive::Mesh(mesh) = primitive {
                let mut draw = self.draw(&mesh, clip_rect * scale)?;
                let to_clip = [2.0 / size.width() as f32, -2.0 / size.height() as f32];
                draw.uniforms.set("to_clip", to_clip.map(|factor| factor * scale));
                draws.push(draw);
            }
        }
        self.textures.retain(|id, _| !freed.contains(id));
        let list = Pass { clear: [0; 4], ..Pass::new(size, draws) }.into();
        self.pool.install(|| self.renderer.render_into(&list, &mut self.layer))?;
        compose(&mut self.pixels, backdrop, &self.layer);
        Ok(())
    }

    fn update_texture(&mut self, id: TextureId, delta: &ImageDelta) -> Result<()> {
        let ImageData::Color(patch) = &delta.image;
        let texel = |x: u32, y: u32| patch[(x as usize, y as usize)].to_array().into();
        let mut image = RgbaImage::from_fn(patch.width() as u32, patch.height() as u32, texel);
        if let (Some([x, y]), Some(old)) = (delta.pos, self.textures.get(&id)) {
            let patch = std::mem::replace(&mut image, old.image().clone());
            image::imageops::replace(&mut image, &patch, x as i64, y as i64);
        }
        self.textures.insert(id, Texture::new(image, Sampler::default())?);
        Ok(())
    }

    fn draw(&self, mesh: &egui::Mesh, clip: Rect) -> Result<Draw> {
        let vertices = || mesh.vertices.iter();
        let color = |vertex: &egui::epaint::Vertex| vertex.color.to_normalized_gamma_f32();
        let attributes = vec![
            Attribute::new("position", vertices().map(|vertex| [vertex.pos.x, vertex.pos.y])),
            Attribute::new("uv", vertices().map(|vertex| [vertex.uv.x, vertex.uv.y])),
            Attribute::new("color", vertices().map(color)),
        ];
        let triangles = Mesh::new(attributes, mesh.indices.as_chunks().0.to_vec())?;
        let mut draw = Draw::new("interface", Arc::clone(&self.shader), Arc::new(triangles));
        let texture = self.textures.get(&mesh.texture_id);
        draw.textures.extend(texture.map(|texture| ("image".to_owned(), texture.clone().into())));
        let (low, high) = (clip.min.round().max(egui::Pos2::ZERO), clip.max.round());
        let (width, height) = ((high.x - low.x) as u32, (high.y - low.y) as u32);
        let scissor = Some(Scissor { x: low.x as i32, y: low.y as i32, width, height });
        draw.state = State { scissor, ..State::blended(Blend::PREMULTIPLIED) };
        Ok(draw)
    }
}
