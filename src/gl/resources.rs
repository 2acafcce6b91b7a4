//! Meshes and textures in the driver's memory.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glow::HasContext;

use super::cache::Object;
use super::program::Input;
use super::refused;
use crate::gles::format;
use crate::program::Type;
use crate::raster::Mesh;
use crate::texture::{ColorSpace, Texture};
use crate::{Error, Result, Size};

/// A mesh, known by its address, as one program reads it.
pub(super) struct MeshKey(Arc<Mesh>, Vec<Input>);

impl MeshKey {
    pub fn new(mesh: &Arc<Mesh>, inputs: &[Input]) -> Self {
        Self(Arc::clone(mesh), inputs.to_vec())
    }
}

impl PartialEq for MeshKey {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) && self.1 == other.1
    }
}

impl Eq for MeshKey {}

impl Hash for MeshKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

pub(super) struct UploadedMesh {
    array: glow::VertexArray,
    buffers: Vec<glow::Buffer>,
    indices: i32,
}

impl UploadedMesh {
    pub fn new(gl: &glow::Context, MeshKey(mesh, inputs): &MeshKey) -> Result<Self> {
        // SAFETY: the context is current, and the driver copies each slice.
        unsafe {
            let (array, mut buffers) = (gl.create_vertex_array().map_err(refused)?, Vec::new());
            gl.bind_vertex_array(Some(array));
            let mut upload = |binding: u32, words: &[u32]| -> Result<()> {
                buffers.push(gl.create_buffer().map_err(refused)?);
                gl.bind_buffer(binding, buffers.last().copied());
                gl.buffer_data_u8_slice(binding, bytemuck::cast_slice(words), glow::STATIC_DRAW);
                Ok(())
            };
            upload(glow::ELEMENT_ARRAY_BUFFER, mesh.triangles().as_flattened())?;
            for &Input { ref name, location, scalar } in inputs {
                let Some(attribute) = mesh.attribute(name) else { continue };
                let words: Vec<_> =
                    attribute.values().iter().map(|&value| scalar.encode(value.into())).collect();
                upload(glow::ARRAY_BUFFER, &words)?;
                gl.enable_vertex_attrib_array(location);
                let width = attribute.width() as i32;
                match scalar {
                    Type::Float => {
                        gl.vertex_attrib_pointer_f32(location, width, glow::FLOAT, false, 0, 0)
                    }
                    Type::Uint => {
                        gl.vertex_attrib_pointer_i32(location, width, glow::UNSIGNED_INT, 0, 0)
                    }
                    Type::Int | Type::Bool => {
                        gl.vertex_attrib_pointer_i32(location, width, glow::INT, 0, 0)
                    }
                }
            }
            Ok(Self { array, buffers, indices: 3 * mesh.triangles().len() as i32 })
        }
    }

    pub fn draw(&self, gl: &glow::Context) {
        // SAFETY: the context is current, and a `Mesh` has no index past the end of its attributes.
        unsafe {
            gl.bind_vertex_array(Some(self.array));
            gl.draw_elements(glow::TRIANGLES, self.indices, glow::UNSIGNED_INT, 0);
        }
    }
}

impl Object for UploadedMesh {
    fn delete(&self, gl: &glow::Context) {
        // SAFETY: the context that made them is current.
        unsafe {
            gl.delete_vertex_array(self.array);
            self.buffers.iter().for_each(|&buffer| gl.delete_buffer(buffer));
        }
    }
}

/// A new texture, left bound.
pub(super) fn allocate(
    gl: &glow::Context,
    size: Size,
    levels: usize,
    color_space: ColorSpace,
) -> Result<glow::Texture> {
    // SAFETY: the context is current, and no memory of ours is passed.
    unsafe {
        let limit = gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE) as u32;
        if size.width().max(size.height()) > limit {
            return Err(Error::Driver(format!(
                "{size} is over the driver's limit of {limit} pixels a side"
            )));
        }
        let texture = gl.create_texture().map_err(refused)?;
        gl.bind_texture(glow::TEXTURE_2D, Some(texture));
        gl.tex_storage_2d(
            glow::TEXTURE_2D,
            levels as i32,
            format(color_space),
            size.width() as i32,
            size.height() as i32,
        );
        Ok(texture)
    }
}

pub(super) struct UploadedTexture(pub glow::Texture);

impl UploadedTexture {
    /// Uploads our own mipmaps, since OpenGL leaves it open how a driver would build them.
    pub fn new(gl: &glow::Context, texture: &Texture) -> Result<Self> {
        let mipmaps = texture.mipmaps();
        let handle = allocate(
            gl,
            Size::of(texture.image())?,
            1 + mipmaps.len(),
            texture.sampler().color_space,
        )?;
        for (level, image) in (0..).zip(std::iter::once(texture.image()).chain(&mipmaps)) {
            let (width, height, texels) = (
                image.width() as i32,
                image.height() as i32,
                glow::PixelUnpackData::Slice(Some(image)),
            );
            // SAFETY: the context is current, and the slice holds four bytes for each texel named.
            unsafe {
                gl.tex_sub_image_2d(
                    glow::TEXTURE_2D,
                    level,
                    0,
                    0,
                    width,
                    height,
                    glow::RGBA,
                    glow::UNSIGNED_BYTE,
                    texels,
                )
            };
        }
        Ok(Self(handle))
    }
}

impl Object for UploadedTexture {
    fn delete(&self, gl: &glow::Context) {
        // SAFETY: the context that made it is current.
        unsafe { gl.delete_texture(self.0) };
    }
}
