//! Compiles small shaders and runs them on the machine, without a rasterizer in between.

mod control_flow;
mod refusals;
mod robustness;
mod values;

use image::{Rgba, RgbaImage};

use super::{Source, Stage, analyze, lower};
use crate::diagnostic::SourceMap;
use crate::math::lanes::Scalar;
use crate::math::range::Range;
use crate::program::{Bindings, Evaluator, Exact, Machine, Program, Tape};
use crate::texture::{Sampler, Texture};

fn program(text: &str, stage: Stage) -> crate::Result<Program> {
    let mut sources = SourceMap::default();
    let file = sources.add("test.glsl", text);
    let unit = analyze(&sources, &Source::verbatim(&sources, file), stage)?;
    Ok(lower::lower(&sources, &unit)?)
}

/// A GLSL ES 3.00 fragment shader that reads `float x` and writes `vec4 o`.
fn shader(globals: &str, main: &str) -> String {
    let header = "#version 300 es\nprecision highp float; in float x; out vec4 o;";
    format!("{header}\n{globals}\nvoid main() {{ {main} }}")
}

/// The colour for each value of the shader's one input. Texture `n` is 4x2, with the texel
/// (column, row, n, 255).
fn run_as<E: Evaluator>(
    evaluator: E,
    text: &str,
    inputs: &[f32],
) -> crate::Result<Vec<[Range<Scalar>; 4]>> {
    let program = program(text, Stage::Fragment)?;
    let texture = |n| RgbaImage::from_fn(4, 2, |x, y| Rgba([x as u8, y as u8, n as u8, 255]));
    let textures =
        (0..program.textures().len()).map(|n| Texture::new(texture(n), Sampler::default()));
    let tape = Tape::compile(&program, &program.outputs()[0].values);
    let uniforms = vec![&[][..]; program.uniforms().len()];
    let bindings = Bindings::new(evaluator, &tape, &uniforms, textures.collect::<Result<_, _>>()?);
    let mut machine = Machine::new(evaluator);
    machine.load(&tape, &bindings);
    for input in &tape.inputs {
        for (lane, &value) in inputs.iter().enumerate() {
            machine
                .registers()
                .write::<Scalar, 1>(input.slot, lane, |_| Range::point(Scalar(value)));
        }
    }
    machine.run::<Scalar>(&tape, &bindings, inputs.len(), None, None)?;
    Ok((0..inputs.len())
        .map(|lane| [0, 1, 2, 3].map(|c| machine.get(tape.outputs[c], lane)))
        .collect())
}

#[track_caller]
fn run(text: &str, inputs: &[f32]) -> Vec<[f32; 4]> {
    let colors = run_as(Exact, text, inputs).unwrap_or_else(|error| panic!("{error}"));
    colors.iter().map(|color| color.map(|channel| channel.low.0)).collect()
}

#[track_caller]
fn error(text: &str, stage: Stage) -> String {
    program(text, stage).map(drop).expect_err(text).to_string()
}
