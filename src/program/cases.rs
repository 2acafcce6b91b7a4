//! Runs fragments on ranges once for each way that their jumps can fall.
//!
//! Each fragment first takes the low side of every fork. That tells how many forks it met, and each
//! of those starts another path, which may meet others.

use super::fork::{MOST_FORKS, Texels, forked};
use super::{BATCH, Bindings, Machine, Program, Ranges, Tape, built_in};
use crate::math::lanes::{Lanes, Scalar};
use crate::math::range::Range;
use crate::texture::{Filter, Texture};

const PATHS: u32 = 1 << MOST_FORKS;

/// What a fragment does along one path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Case {
    pub color: [Range<Scalar>; 4],
    pub is_discarded: Range<Scalar>,
}

/// Gives a component of one of the program's inputs, in a lane of the original batch.
type Inputs<'a> = &'a dyn Fn((usize, usize), usize) -> Range<Scalar>;

/// A fragment program, forked for one way of sampling its textures.
pub(crate) struct Cases {
    /// Its outputs are the stride, the colour, and any discard.
    tape: Tape,
    nearest: Vec<Option<Texels>>,
    /// Which input is the path.
    steering: usize,
    ranges: Ranges,
}

/// A path to follow, of which the first `settled` bits are those of a path already followed.
#[derive(Clone, Copy)]
struct Trial {
    fragment: usize,
    path: u32,
    settled: u32,
}

fn nearest(textures: &[Texture], Ranges(accuracy): Ranges) -> Vec<Option<Texels>> {
    let texels = |texture: &Texture| {
        let (sampler, (width, height)) = (texture.sampler(), texture.image().dimensions());
        (sampler.magnify == Filter::Nearest && !sampler.needs_detail()).then_some(Texels {
            size: [width as f32, height as f32],
            slack: accuracy.texel_position,
        })
    };
    textures.iter().map(texels).collect()
}

impl Cases {
    pub fn new(program: &Program, textures: &[Texture], ranges: Ranges) -> Self {
        let color = program.output(built_in::FRAG_COLOR).expect("a linked shader has a colour");
        let (mut outputs, nearest) = (color.to_vec(), nearest(textures, ranges));
        outputs.extend(program.discard);
        let (forked, stride) = forked(&program.bypass_markers(true), &outputs, &nearest);
        outputs.insert(0, stride);
        Self {
            tape: Tape::compile(&forked, &outputs),
            nearest,
            steering: program.inputs.len(),
            ranges,
        }
    }

    /// Whether it serves a draw of the same program with these `textures`.
    pub fn suits(&self, textures: &[Texture]) -> bool {
        self.nearest == nearest(textures, self.ranges)
    }

    /// As [`Bindings::new`].
    pub fn bind(&self, uniforms: &[&[f64]], textures: Vec<Texture>) -> Bindings {
        Bindings::new(self.ranges, &self.tape, uniforms, textures)
    }

    /// The cases of the fragment in each of `lanes`, which between them hold all that it may do. It
    /// gets none if one of them `is_hopeless`, or cannot be followed to its end.
    pub fn of<L: Lanes>(
        &self,
        (machine, bindings): (&mut Machine<Ranges>, &Bindings),
        lanes: &[usize],
        inputs: Inputs,
        is_hopeless: &dyn Fn(&Case) -> bool,
    ) -> Vec<Option<Vec<Case>>> {
        // The rest of a quad comes along for its derivatives, and never forks.
        let width = if bindings.needs_quads { 4 } else { 1 };
        let mut found = vec![Some(Vec::new()); lanes.len()];
        let first = |fragment| Trial { fragment, path: 0, settled: 0 };
        let mut pending: Vec<_> = (0..lanes.len()).map(first).collect();
        machine.load(&self.tape, bindings);
        while !pending.is_empty() {
            let trials = pending.split_off(pending.len().saturating_sub(BATCH / width));
            for (index, trial) in trials.iter().enumerate() {
                let own = lanes[trial.fragment];
                for mate in 0..width {
                    let source = own - own % width + mate;
                    let stride = if source == own { 1 } else { PATHS };
                    let steering = [trial.path as f32 / PATHS as f32, stride as f32];
                    self.write(machine, index * width + mate, steering, &|input| {
                        inputs(input, source)
                    });
                }
            }
            // A path that no GPU takes may loop for ever.
            let ended = machine.run::<L>(&self.tape, bindings, trials.len() * width, None, None);
            for (index, &Trial { fragment, path, settled }) in trials.iter().enumerate() {
                let result = self.read(machine, index * width + lanes[fragment] % width);
                match result.filter(|(_, case)| ended.is_ok() && !is_hopeless(case)) {
                    Some((forks, case)) => {
                        found[fragment].iter_mut().for_each(|cases| cases.push(case));
                        pending.extend((settled + 1..=forks).map(|settled| Trial {
                            fragment,
                            path: path | PATHS >> settled,
                            settled,
                        }));
                    }
                    None => found[fragment] = None,
                }
            }
            pending.retain(|trial| found[trial.fragment].is_some());
        }
        found
    }

    fn write(
        &self,
        machine: &mut Machine<Ranges>,
        lane: usize,
        steering: [f32; 2],
        inputs: &dyn Fn((usize, usize)) -> Range<Scalar>,
    ) {
        let mut registers = machine.registers();
        for input in &self.tape.inputs {
            let value = match input.variable == self.steering {
                true => Range::point(Scalar(steering[input.component])),
                false => inputs((input.variable, input.component)),
            };
            registers.fill::<Scalar, 1>(input.slot, lane, value);
        }
    }

    /// How many forks a lane met, and where they led. None if a loop was given up, with the count.
    fn read(&self, machine: &Machine<Ranges>, lane: usize) -> Option<(u32, Case)> {
        let output =
            |index: usize| Some(machine.get::<Scalar>(*self.tape.outputs.get(index)?, lane));
        let stride = output(0).filter(|stride| stride.is_point().any())?;
        let color = [output(1)?, output(2)?, output(3)?, output(4)?];
        let is_discarded = output(5).unwrap_or(Range::point(Scalar::splat_mask(false)));
        Some(((stride.low.0 as u32).checked_ilog2()?, Case { color, is_discarded }))
    }
}
