//! A trace as JSON. JSON has no NaN or infinity, so those are the strings `NaN`, `inf` and `-inf`.

use serde_json::{Value, json};

use super::{Line, Numbers, PixelTrace, TextureRead, TriangleTrace, VertexTrace};
use crate::program::Type;

pub(super) fn number(scalar: Type, number: f64) -> Value {
    match scalar {
        Type::Bool => json!(number != 0.0),
        Type::Int | Type::Uint => json!(number as i64),
        Type::Float => {
            // The shortest digits that name the float, and not those of the double that holds it.
            let digits = (number as f32).to_string();
            digits
                .parse()
                .ok()
                .and_then(serde_json::Number::from_f64)
                .map_or(json!(digits), Value::from)
        }
    }
}

impl Numbers {
    /// A scalar by itself, and anything else as a list.
    fn json(&self, components: impl Iterator<Item = f64>) -> Value {
        let mut all: Vec<_> = components.map(|component| number(self.scalar, component)).collect();
        if all.len() == 1 { all.remove(0) } else { all.into() }
    }

    fn exact_json(&self) -> Value {
        self.json(self.exact.iter().copied())
    }

    fn bound_json(&self, side: usize) -> Option<Value> {
        Some(self.json(self.allowed.as_ref()?.iter().map(|bounds| bounds[side])))
    }
}

fn read(TextureRead { texture, uv, texels, color }: &TextureRead) -> Value {
    json!({ "texture": texture, "uv": uv.exact_json(), "texels": texels, "value": color.exact_json() })
}

fn line(Line { name, value, formula, source, passes, reads, hazard }: &Line) -> Value {
    let mut object = json!({
        "name": name, "value": value.exact_json(),
        "low": value.bound_json(0), "high": value.bound_json(1),
        "formula": formula, "hazard": hazard, "passes": passes,
        "samples": reads.iter().map(read).collect::<Value>(),
        "file": source.as_ref().map(|source| &source.file),
        "line": source.as_ref().map(|source| source.line),
        "source": source.as_ref().map(|source| &source.text),
    });
    if let Value::Object(members) = &mut object {
        members.retain(|_, member| !member.is_null() && *member != json!([]));
    }
    object
}

fn lines(all: &[Line]) -> Value {
    all.iter().map(line).collect()
}

fn vertex(VertexTrace { index, weight, inputs, steps, outputs }: &VertexTrace) -> Value {
    json!({
        "index": index, "weight": number(Type::Float, (*weight).into()),
        "inputs": lines(inputs), "steps": lines(steps), "outputs": lines(outputs),
    })
}

fn triangle(trace: &TriangleTrace) -> Value {
    json!({
        "material": trace.material, "draw": trace.draw, "triangle": trace.triangle,
        "front": trace.is_front, "fate": trace.fate(), "outcome": trace.outcome,
        "vertices": trace.vertices.iter().map(vertex).collect::<Value>(),
        "uniforms": lines(&trace.uniforms), "varyings": lines(&trace.varyings),
        "steps": lines(&trace.steps), "cut_short": trace.is_cut_short,
    })
}

impl PixelTrace {
    /// The whole trace as one object. Its `steps` are those of the [main triangle](Self::main_triangle).
    pub fn to_json(&self) -> Value {
        let main = self.main_triangle().filter(|triangle| triangle.is_shaded());
        json!({
            "pixel": self.pixel, "background": self.background, "color": self.color,
            "low": self.allowed[0], "high": self.allowed[1],
            "steps": lines(main.map_or(&[], |triangle| &triangle.steps)),
            "triangles": self.triangles.iter().map(triangle).collect::<Value>(),
        })
    }
}
