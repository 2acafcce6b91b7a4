//! Sets whichever uniforms the driver says that a program has, loose or in blocks.

use glow::HasContext;

use super::cache::Object;
use super::refused;
use crate::Result;
use crate::gles::Layout;
use crate::program::Type;

enum Place {
    Loose(glow::UniformLocation),
    /// The byte offset of the first component, and the steps to the next element, column and row.
    Block {
        block: usize,
        offset: usize,
        strides: [usize; 3],
    },
}

struct Uniform {
    name: String,
    layout: Layout,
    elements: usize,
    place: Place,
}

pub(super) struct Uniforms {
    values: Vec<Uniform>,
    /// A buffer for each block, with its size.
    blocks: Vec<(glow::Buffer, usize)>,
    pub samplers: Vec<String>,
}

impl Uniforms {
    /// Lists the uniforms of a linked program, and gives each sampler its own unit.
    pub fn new(gl: &glow::Context, program: glow::Program) -> Result<Self> {
        let (mut values, mut blocks, mut samplers) = (Vec::new(), Vec::new(), Vec::new());
        // SAFETY: the context that made the program is current, and each index is under its count.
        unsafe {
            gl.use_program(Some(program));
            for block in
                0..gl.get_program_parameter_i32(program, glow::ACTIVE_UNIFORM_BLOCKS) as u32
            {
                gl.uniform_block_binding(program, block, block);
                let size = gl.get_active_uniform_block_parameter_i32(
                    program,
                    block,
                    glow::UNIFORM_BLOCK_DATA_SIZE,
                );
                blocks.push((gl.create_buffer().map_err(refused)?, size as usize));
            }
            for index in 0..gl.get_active_uniforms(program) {
                let Some(active) = gl.get_active_uniform(program, index) else { continue };
                let (array, elements) = (active.name.strip_suffix("[0]"), active.size as usize);
                let Some(layout) = Layout::of(active.utype) else {
                    for element in 0..elements {
                        let name = array
                            .map_or(active.name.clone(), |array| format!("{array}[{element}]"));
                        gl.uniform_1_i32(
                            gl.get_uniform_location(program, &name).as_ref(),
                            samplers.len() as i32,
                        );
                        samplers.push(name);
                    }
                    continue;
                };
                let query = |property| {
                    usize::try_from(
                        gl.get_active_uniforms_parameter(program, &[index], property)[0],
                    )
                    .ok()
                };
                let in_block = || {
                    let (element, major) =
                        (query(glow::UNIFORM_ARRAY_STRIDE)?, query(glow::UNIFORM_MATRIX_STRIDE)?);
                    let is_row_major =
                        layout.columns > 1 && query(glow::UNIFORM_IS_ROW_MAJOR)? != 0;
                    let strides =
                        if is_row_major { [element, 4, major] } else { [element, major, 4] };
                    Some(Place::Block {
                        block: query(glow::UNIFORM_BLOCK_INDEX)?,
                        offset: query(glow::UNIFORM_OFFSET)?,
                        strides,
                    })
                };
                if let Some(place) = gl
                    .get_uniform_location(program, &active.name)
                    .map(Place::Loose)
                    .or_else(in_block)
                {
                    values.push(Uniform {
                        name: array.unwrap_or(&active.name).to_owned(),
                        layout,
                        elements,
                        place,
                    });
                }
            }
        }
        Ok(Self { values, blocks, samplers })
    }

    /// Sets every uniform of the current program, to zero where `value_of` has too few numbers.
    pub fn set<'a>(&self, gl: &glow::Context, value_of: impl Fn(&str) -> &'a [f64]) {
        let mut contents: Vec<_> =
            self.blocks.iter().map(|&(_, size)| vec![0_u32; size.div_ceil(4)]).collect();
        for Uniform { name, layout, elements, place } in &self.values {
            let mut words: Vec<u32> =
                value_of(name).iter().map(|&number| layout.scalar.encode(number)).collect();
            words.resize(elements * layout.columns * layout.rows, 0);
            match place {
                Place::Loose(location) => set_loose(gl, Some(location), *layout, &words),
                Place::Block { block, offset, strides } => {
                    for (index, word) in words.into_iter().enumerate() {
                        let (column, row) = (index / layout.rows, index % layout.rows);
                        let (element, column) = (column / layout.columns, column % layout.columns);
                        contents[*block][(offset
                            + element * strides[0]
                            + column * strides[1]
                            + row * strides[2])
                            / 4] = word;
                    }
                }
            }
        }
        for (binding, (&(buffer, _), words)) in self.blocks.iter().zip(contents).enumerate() {
            // SAFETY: the context that made the buffer is current, and the driver copies the slice.
            unsafe {
                gl.bind_buffer_base(glow::UNIFORM_BUFFER, binding as u32, Some(buffer));
                gl.buffer_data_u8_slice(
                    glow::UNIFORM_BUFFER,
                    bytemuck::cast_slice(&words),
                    glow::STREAM_DRAW,
                );
            }
        }
    }
}

fn set_loose(
    gl: &glow::Context,
    at: Option<&glow::UniformLocation>,
    layout: Layout,
    words: &[u32],
) {
    let (floats, ints): (&[f32], &[i32]) =
        (bytemuck::cast_slice(words), bytemuck::cast_slice(words));
    // SAFETY: the program is current, and glow derives each count from the slice that it passes.
    unsafe {
        match (layout.scalar, layout.columns, layout.rows) {
            (Type::Float, 1, 1) => gl.uniform_1_f32_slice(at, floats),
            (Type::Float, 1, 2) => gl.uniform_2_f32_slice(at, floats),
            (Type::Float, 1, 3) => gl.uniform_3_f32_slice(at, floats),
            (Type::Float, 1, _) => gl.uniform_4_f32_slice(at, floats),
            (Type::Float, 2, 2) => gl.uniform_matrix_2_f32_slice(at, false, floats),
            (Type::Float, 2, 3) => gl.uniform_matrix_2x3_f32_slice(at, false, floats),
            (Type::Float, 2, _) => gl.uniform_matrix_2x4_f32_slice(at, false, floats),
            (Type::Float, 3, 2) => gl.uniform_matrix_3x2_f32_slice(at, false, floats),
            (Type::Float, 3, 3) => gl.uniform_matrix_3_f32_slice(at, false, floats),
            (Type::Float, 3, _) => gl.uniform_matrix_3x4_f32_slice(at, false, floats),
            (Type::Float, _, 2) => gl.uniform_matrix_4x2_f32_slice(at, false, floats),
            (Type::Float, _, 3) => gl.uniform_matrix_4x3_f32_slice(at, false, floats),
            (Type::Float, _, _) => gl.uniform_matrix_4_f32_slice(at, false, floats),
            (Type::Uint, _, 1) => gl.uniform_1_u32_slice(at, words),
            (Type::Uint, _, 2) => gl.uniform_2_u32_slice(at, words),
            (Type::Uint, _, 3) => gl.uniform_3_u32_slice(at, words),
            (Type::Uint, _, _) => gl.uniform_4_u32_slice(at, words),
            (Type::Int | Type::Bool, _, 1) => gl.uniform_1_i32_slice(at, ints),
            (Type::Int | Type::Bool, _, 2) => gl.uniform_2_i32_slice(at, ints),
            (Type::Int | Type::Bool, _, 3) => gl.uniform_3_i32_slice(at, ints),
            (Type::Int | Type::Bool, _, _) => gl.uniform_4_i32_slice(at, ints),
        }
    }
}

impl Object for Uniforms {
    fn delete(&self, gl: &glow::Context) {
        // SAFETY: the context that made the buffers is current.
        self.blocks.iter().for_each(|&(buffer, _)| unsafe { gl.delete_buffer(buffer) });
    }
}
