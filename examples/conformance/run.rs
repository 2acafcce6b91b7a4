//! Compiles, links and draws one case.

use std::sync::Arc;

use pixelproof::diagnostic::SourceMap;
use pixelproof::glsl::{self, Source, Stage};
use pixelproof::program::Shader;
use pixelproof::raster::{Attribute, Draw, Mesh, Pass};
use pixelproof::{Renderer, Size};

use super::generate::{POSITION, generate_sources};
use super::parse::{Case, Expectation, Storage, Templates};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Returns an error that describes how `case` differs from its expectation, if it does.
pub fn run_case(case: &Case, renderer: &mut Renderer) -> Result<()> {
    let mut sources = SourceMap::default();
    let [vertex, fragment] = generate_sources(case);
    let files = [sources.add("vertex", vertex), sources.add("fragment", fragment)];
    let [vertex, fragment] = files.map(|file| Source::verbatim(&sources, file));
    let vertex_result = glsl::validate(&sources, &vertex, Stage::Vertex);
    let fragment_result = glsl::validate(&sources, &fragment, Stage::Fragment);
    // An error in a generated stage never satisfies an expectation.
    let compiled = match case.templates {
        Templates::Vertex(_) => fragment_result.map(|()| vertex_result)?,
        Templates::Fragment(_) => vertex_result.map(|()| fragment_result)?,
        Templates::Program { .. } => vertex_result.and(fragment_result),
    };
    match (case.expectation, compiled) {
        (Expectation::CompileFail | Expectation::CompileOrLinkFail, Err(_)) => return Ok(()),
        (Expectation::CompileFail, Ok(())) => return Err("expected a compile error".into()),
        (_, compiled) => compiled?,
    }
    match (case.expectation, glsl::compile(&sources, &vertex, &fragment)) {
        (Expectation::Pass, linked) => check_outputs(case, &Arc::new(linked?), renderer),
        (Expectation::BuildSuccessful, linked) => Ok(linked.map(drop)?),
        (_, Ok(_)) => Err("expected a link error".into()),
        (_, Err(_)) => Ok(()),
    }
}

/// Draws a quad for each row of values. Every pixel must be white.
fn check_outputs(case: &Case, shader: &Arc<Shader>, renderer: &mut Renderer) -> Result<()> {
    let row_count = case.values.iter().map(|value| value.rows.len()).max().unwrap_or(1);
    for index in 0..row_count {
        let pass = Pass::new(Size::new(4, 4)?, vec![create_draw(case, shader, index)?]);
        let frame = renderer.render(&pass.into())?;
        if let Some(pixel) = frame.pixels().find(|pixel| pixel.0[..3] != [255; 3]) {
            let (row, color) = (index + 1, pixel.0);
            return Err(format!("value row {row} of {row_count} drew {color:?}, not white").into());
        }
    }
    Ok(())
}

fn create_draw(case: &Case, shader: &Arc<Shader>, row_index: usize) -> Result<Draw> {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];
    let (mut attributes, mut uniforms) = (vec![Attribute::new(POSITION, corners)], Vec::new());
    for value in &*case.values {
        let row = &value.rows[row_index.min(value.rows.len() - 1)];
        match value.storage {
            Storage::Uniform => uniforms.push((value.name.clone(), row)),
            Storage::Output => uniforms.push((format!("ref_{}", value.name), row)),
            Storage::Input => {
                let names = value.list_attributes(&case.templates);
                for (name, column) in names.iter().zip(row.chunks(value.get_column_size())) {
                    let padded: [f32; 4] =
                        std::array::from_fn(|index| column.get(index).map_or(0.0, |&x| x as f32));
                    attributes.push(Attribute::new(name, [padded; 4]));
                }
            }
        }
    }
    let mesh = Mesh::new(attributes, vec![[0, 1, 2], [2, 1, 3]])?;
    let mut draw = Draw::new(&case.name, Arc::clone(shader), Arc::new(mesh));
    for (name, row) in uniforms {
        draw.uniforms.set(&name, row.iter().copied());
    }
    Ok(draw)
}
