//! A trace as text, in the order of the pipeline.

use std::fmt::{self, Display, Formatter};

use super::numbers::rounded;
use super::{Line, PixelTrace, Texel, TextureRead, TriangleTrace};

/// A program with more steps than this shows only the first passes of its loops.
const MOST_STEPS: usize = 120;
const PASSES_SHOWN: u32 = 2;

impl Line {
    /// The name, with the passes of any loops round it.
    pub fn title(&self) -> String {
        let passes: Vec<_> = self.passes.iter().map(u32::to_string).collect();
        if passes.is_empty() {
            return self.name.clone();
        }
        format!("{} (pass {})", self.name, passes.join("."))
    }

    fn write_value(&self, f: &mut Formatter<'_>, indent: &str) -> fmt::Result {
        write!(f, "{indent}{} = {}", self.title(), self.value)?;
        match self.value.leeway() {
            Some(leeway) => writeln!(f, "   [GPU: {leeway}]"),
            None => writeln!(f),
        }
    }

    fn write_step(&self, f: &mut Formatter<'_>, indent: &str) -> fmt::Result {
        self.write_value(f, indent)?;
        if let Some(source) = &self.source {
            writeln!(f, "{indent}    {}: {}", source.place(), source.text)?;
        }
        if let Some(formula) = &self.formula {
            writeln!(f, "{indent}    = {formula}")?;
        }
        for read in &self.reads {
            writeln!(f, "{indent}    {read}")?;
            read.texels.iter().try_for_each(|texel| writeln!(f, "{indent}        {texel}"))?;
        }
        self.hazard.iter().try_for_each(|hazard| writeln!(f, "{indent}    warning: {hazard}"))
    }
}

impl Display for TextureRead {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "reads `{}` at {}: {}", self.texture, self.uv, self.color)
    }
}

impl Display for Texel {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { level, position: [x, y], color, weight } = *self;
        write!(f, "{:5.1}% of texel {x},{y}", 100.0 * weight)?;
        if level > 0 {
            write!(f, " of level {level}")?;
        }
        write!(f, " {color:?}")
    }
}

impl TriangleTrace {
    /// Which triangle it is, and how far it got.
    pub fn title(&self) -> String {
        let Self { material, draw, triangle, .. } = self;
        let material = crate::diagnostic::escape_controls(material);
        let side = if self.is_front { "" } else { ", seen from behind" };
        format!("`{material}`, draw {draw}, triangle {triangle}{side}: {}", self.fate())
    }

    /// The steps worth reading in full: all, or else all but the later passes of loops. The first
    /// hazard is always among them.
    pub fn chief_steps(&self) -> Vec<&Line> {
        let hazard = self.steps.iter().position(|step| step.hazard.is_some());
        let is_chief = |&(index, step): &(usize, &Line)| {
            self.steps.len() <= MOST_STEPS
                || Some(index) == hazard
                || step.passes.iter().all(|&pass| pass <= PASSES_SHOWN)
        };
        self.steps.iter().enumerate().filter(is_chief).map(|(_, step)| step).collect()
    }
}

impl Display for TriangleTrace {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.title())?;
        if !self.is_shaded() {
            return Ok(());
        }
        for vertex in &self.vertices {
            writeln!(f, "  vertex {}, weight {}", vertex.index, rounded(vertex.weight.into(), 4))?;
            let is_step = |output: &&Line| vertex.steps.iter().any(|step| step.name == output.name);
            let outputs = vertex.outputs.iter().filter(|output| !is_step(output));
            for line in vertex.inputs.iter().chain(&vertex.steps).chain(outputs) {
                match line.hazard.is_some() || !line.reads.is_empty() {
                    true => line.write_step(f, "    ")?,
                    false => line.write_value(f, "    ")?,
                }
            }
        }
        for (heading, lines) in [("varyings", &self.varyings), ("uniforms", &self.uniforms)] {
            if !lines.is_empty() {
                writeln!(f, "  {heading}")?;
            }
            lines.iter().try_for_each(|line| line.write_value(f, "    "))?;
        }
        writeln!(f, "  steps")?;
        let steps = self.chief_steps();
        steps.iter().try_for_each(|step| step.write_step(f, "    "))?;
        if let left_out @ 1.. = self.steps.len() - steps.len() {
            writeln!(f, "    ({left_out} steps in later passes of loops are only in --json)")?;
        }
        if self.is_cut_short {
            writeln!(f, "    (the loops ran too long for all of their passes to be recorded)")?;
        }
        writeln!(f, "  then")?;
        self.outcome.iter().try_for_each(|line| writeln!(f, "    {line}"))
    }
}

impl Display for PixelTrace {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { pixel: [x, y], background, color, allowed: [low, high], .. } = self;
        writeln!(f, "pixel {x},{y} starts as {background:?}\n")?;
        if self.triangles.is_empty() {
            writeln!(f, "no triangle covers it\n")?;
        }
        self.triangles.iter().try_for_each(|triangle| writeln!(f, "{triangle}"))?;
        write!(f, "pixel {x},{y} is {color:?}; a correct GPU may draw {low:?} to {high:?}")
    }
}
