//! Reads the render state of a pass. An effect writes words and a material numbers. A key or value
//! that the engine does not know leaves the default here, and `review` reports it.

use crate::cocos::Edition;
use crate::cocos::asset::data::Node;
use crate::cocos::asset::material::numbers;
use crate::raster::{
    Blend, Compare, Cull, Depth, Equation, Factor, Formula, State, Stencil, StencilOp,
};

/// Each value with its spellings and 2.x's number, which is OpenGL's. 3.x's number is the index.
type Words<T> = &'static [(&'static str, u16, T)];

const FACTORS: Words<Factor> = &[
    ("zero", 0, Factor::Zero),
    ("one", 1, Factor::One),
    ("src_alpha", 0x302, Factor::SrcAlpha),
    ("dst_alpha", 0x304, Factor::DstAlpha),
    ("one_minus_src_alpha", 0x303, Factor::OneMinusSrcAlpha),
    ("one_minus_dst_alpha", 0x305, Factor::OneMinusDstAlpha),
    ("src_color", 0x300, Factor::SrcColor),
    ("dst_color", 0x306, Factor::DstColor),
    ("one_minus_src_color", 0x301, Factor::OneMinusSrcColor),
    ("one_minus_dst_color", 0x307, Factor::OneMinusDstColor),
    ("src_alpha_saturate", 0x308, Factor::SrcAlphaSaturate),
    ("constant_color", 0x8001, Factor::ConstantColor),
    ("one_minus_constant_color", 0x8002, Factor::OneMinusConstantColor),
    ("constant_alpha", 0x8003, Factor::ConstantAlpha),
    ("one_minus_constant_alpha", 0x8004, Factor::OneMinusConstantAlpha),
];
const EQUATIONS: Words<Equation> = &[
    ("add", 0x8006, Equation::Add),
    ("sub subtract", 0x800a, Equation::Subtract),
    ("rev_sub reverse_subtract", 0x800b, Equation::ReverseSubtract),
    ("min", 0x8007, Equation::Min),
    ("max", 0x8008, Equation::Max),
];
const CULLS: Words<Cull> =
    &[("none", 0, Cull::None), ("front", 0x404, Cull::Front), ("back", 0x405, Cull::Back)];
const COMPARISONS: Words<Compare> = &[
    ("never", 0x200, Compare::Never),
    ("less", 0x201, Compare::Less),
    ("equal", 0x202, Compare::Equal),
    ("less_equal lequal", 0x203, Compare::LessEqual),
    ("greater", 0x204, Compare::Greater),
    ("not_equal notequal", 0x205, Compare::NotEqual),
    ("greater_equal gequal", 0x206, Compare::GreaterEqual),
    ("always", 0x207, Compare::Always),
];
const STENCIL_OPS: Words<StencilOp> = &[
    ("zero", 0, StencilOp::Zero),
    ("keep", 0x1e00, StencilOp::Keep),
    ("replace", 0x1e01, StencilOp::Replace),
    ("incr", 0x1e02, StencilOp::Increment),
    ("decr", 0x1e03, StencilOp::Decrement),
    ("invert", 0x150a, StencilOp::Invert),
    ("incr_wrap", 0x8507, StencilOp::IncrementWrap),
    ("decr_wrap", 0x8508, StencilOp::DecrementWrap),
];

/// The words for each value of 3.x's `blendColorMask`, by index. 3.x has no `rgba`, only `all`.
const COLOR_MASKS: &str = "none r g rg b rb gb rgb a ra ga rga ba rba gba all";

/// The value of 2.x's `stencilTest` that leaves the test to an enclosing mask.
const STENCIL_INHERIT: f64 = 2.0;

/// `key` without the face that a stencil key may end in.
pub fn strip_face(key: &str) -> &str {
    let stem = key.strip_suffix("Front").or(key.strip_suffix("Back"));
    stem.filter(|stem| stem.starts_with("stencil")).unwrap_or(key)
}

/// The words that `key` takes, and whether `value` is one or its number. None for other keys.
pub fn check_enum(key: &str, value: &Node, edition: Edition) -> Option<(Vec<&'static str>, bool)> {
    fn check_enum_values<T: Copy>(
        words: Words<T>,
        node: &Node,
        edition: Edition,
    ) -> (Vec<&'static str>, bool) {
        let spellings = words.iter().flat_map(|(spellings, ..)| spellings.split(' '));
        (spellings.collect(), parse_enum(node, words, edition).is_some())
    }
    Some(match strip_face(key) {
        "blendSrc" | "blendDst" | "blendSrcAlpha" | "blendDstAlpha" => {
            check_enum_values(FACTORS, value, edition)
        }
        "blendEq" | "blendAlphaEq" => check_enum_values(EQUATIONS, value, edition),
        "blendColorMask" => (COLOR_MASKS.split(' ').collect(), parse_color_mask(value).is_some()),
        "cullMode" => check_enum_values(CULLS, value, edition),
        "depthFunc" | "stencilFunc" => check_enum_values(COMPARISONS, value, edition),
        "stencilFailOp" | "stencilZFailOp" | "stencilPassOp" | "stencilZPassOp" => {
            check_enum_values(STENCIL_OPS, value, edition)
        }
        _ => return None,
    })
}

fn parse_enum<T: Copy>(node: &Node, words: Words<T>, edition: Edition) -> Option<T> {
    let (text, number) = (node.text()?, node.number());
    let matches = |&(index, &(spellings, gl_enum, _)): &(usize, &(&str, u16, T))| {
        let code = if edition == Edition::Two { gl_enum.into() } else { index as f64 };
        number == Some(code) || spellings.split(' ').any(|word| word.eq_ignore_ascii_case(text))
    };
    words.iter().enumerate().find(matches).map(|(_, &(.., value))| value)
}

fn parse_color_mask(node: &Node) -> Option<usize> {
    let text = node.text()?;
    let index = COLOR_MASKS.split(' ').position(|word| word.eq_ignore_ascii_case(text));
    index.or(node.number().map(|bits| bits as usize))
}

/// A color, a list of 3 or 4 channels, or the number `0xRRGGBBAA`.
pub fn parse_blend_color(node: &Node) -> Option<[f32; 4]> {
    match numbers(node)?[..] {
        [packed] => Some((packed as u32).to_be_bytes().map(|byte| f32::from(byte) / 255.0)),
        [r, g, b] => Some([r as f32, g as f32, b as f32, 1.0]),
        [r, g, b, a] => Some([r, g, b, a].map(|channel| channel as f32)),
        _ => None,
    }
}

/// A pass's `priority`: a number, or `min`, `default` or `max` with an optional offset.
pub fn parse_priority(node: &Node) -> Option<u8> {
    let text = node.text()?.to_lowercase().replace(' ', "");
    let named = [("min", 0), ("default", DEFAULT_PRIORITY), ("max", 255)]
        .into_iter()
        .find_map(|(name, base)| Some((base, text.strip_prefix(name)?)));
    match named {
        Some((base, "")) => Some(base),
        Some((base, offset)) => {
            (i32::from(base) + i32::from(offset.parse::<i16>().ok()?)).try_into().ok()
        }
        None => u8::try_from(node.number()? as i64).ok(),
    }
}

pub const DEFAULT_PRIORITY: u8 = 128;

/// One group of settings: the material's if it has them, and then the effect's.
#[derive(Clone, Copy)]
struct Group<'a> {
    nodes: [Option<&'a Node>; 2],
    edition: Edition,
}

impl<'a> Group<'a> {
    fn inner(self, step: impl Fn(&'a Node) -> Option<&'a Node>) -> Self {
        Self { nodes: self.nodes.map(|node| step(node?)), ..self }
    }

    /// A stencil key with no face sets both faces.
    fn find<T>(self, key: &str, read: impl Fn(&Node) -> Option<T>) -> Option<T> {
        let mut nodes = self.nodes.into_iter().flatten();
        nodes.find_map(|node| read(node.get(strip_face(key)).or(node.get(key))?))
    }

    fn flag(self, key: &str, default: bool) -> bool {
        self.find(key, Node::number).map_or(default, |number| number != 0.0)
    }

    fn byte(self, key: &str, default: u8) -> u8 {
        self.find(key, Node::number).map_or(default, |number| number as u32 as u8)
    }

    fn word<T: Copy>(self, key: &str, words: Words<T>, default: T) -> T {
        self.find(key, |node| parse_enum(node, words, self.edition)).unwrap_or(default)
    }
}

/// The render state of a pass, with the parts that a [`State`] cannot hold.
#[derive(Clone, Copy)]
pub struct PassState {
    /// With the stencil state of front faces.
    pub front: State,
    pub back_stencil: Option<Stencil>,
    /// Whether front faces are wound clockwise.
    pub is_clockwise: bool,
}

impl PassState {
    /// The state of each draw call. Faces with different stencil states need one call each.
    pub fn split_by_face(self) -> Vec<State> {
        let (front, back) = (self.front, State { stencil: self.back_stencil, ..self.front });
        match front.cull {
            Cull::None if front != back => {
                vec![State { cull: Cull::Front, ..back }, State { cull: Cull::Back, ..front }]
            }
            Cull::Front => vec![back],
            _ => vec![front],
        }
    }
}

pub fn read(pass: &Node, changes: Option<&Node>, edition: Edition) -> PassState {
    let group = |key| Group { nodes: [changes, Some(pass)], edition }.inner(|node| node.get(key));
    let (blending, tests) = (group("blendState"), group("depthStencilState"));
    let rasterizer = group("rasterizerState");
    let target = blending.inner(|node| node.get("targets")?.one_or_many().first());
    let is_three = edition == Edition::Three;
    let mask = target.find("blendColorMask", parse_color_mask).filter(|_| is_three).unwrap_or(15);
    let front = State {
        cull: rasterizer.word("cullMode", CULLS, Cull::Back),
        depth: read_depth(tests),
        stencil: read_stencil(tests, "Front"),
        blend: target.flag("blend", false).then(|| blend(blending, target)),
        color_mask: [0, 1, 2, 3].map(|channel| mask >> channel & 1 == 1),
        ..State::default()
    };
    let is_clockwise = is_three && !rasterizer.flag("isFrontFaceCCW", true);
    PassState { front, back_stencil: read_stencil(tests, "Back"), is_clockwise }
}

fn read_depth(tests: Group) -> Option<Depth> {
    let is_three = tests.edition == Edition::Three;
    let write = tests.flag("depthWrite", is_three);
    if tests.flag("depthTest", is_three) {
        return Some(Depth { compare: tests.word("depthFunc", COMPARISONS, Compare::Less), write });
    }
    // OpenGL writes no depth with the test off, so 2.x substitutes a test that always passes.
    (write && !is_three).then_some(Depth { compare: Compare::Always, write })
}

/// The factors for alpha have their own defaults: they do not follow those for color.
fn blend(blending: Group, target: Group) -> Blend {
    let (source, destination, constant_group, constant) = match target.edition {
        Edition::Two => (Factor::SrcAlpha, Factor::OneMinusSrcAlpha, target, [1.0; 4]),
        Edition::Three => (Factor::One, Factor::Zero, blending, [0.0; 4]),
    };
    let formula = |[source_key, destination_key, equation_key]: [&str; 3]| Formula {
        source: target.word(source_key, FACTORS, source),
        destination: target.word(destination_key, FACTORS, destination),
        equation: target.word(equation_key, EQUATIONS, Equation::Add),
    };
    Blend {
        color: formula(["blendSrc", "blendDst", "blendEq"]),
        alpha: formula(["blendSrcAlpha", "blendDstAlpha", "blendAlphaEq"]),
        constant: constant_group.find("blendColor", parse_blend_color).unwrap_or(constant),
    }
}

/// `face` is `Front` or `Back`. The test is on or off for both.
fn read_stencil(tests: Group, face: &str) -> Option<Stencil> {
    let (is_on, reference, read_mask_key, pass_key) = match tests.edition {
        Edition::Two => {
            let mode = tests.find("stencilTest", Node::number).unwrap_or(STENCIL_INHERIT);
            (mode != 0.0 && mode != STENCIL_INHERIT, 0, "Mask", "ZPassOp")
        }
        Edition::Three => {
            let is_on =
                tests.flag("stencilTestFront", false) || tests.flag("stencilTestBack", false);
            (is_on, 1, "ReadMask", "PassOp")
        }
    };
    let key = |name: &str| format!("stencil{name}{face}");
    let operation = |name| tests.word(&key(name), STENCIL_OPS, StencilOp::Keep);
    is_on.then(|| Stencil {
        compare: tests.word(&key("Func"), COMPARISONS, Compare::Always),
        reference: tests.byte(&key("Ref"), reference),
        read_mask: tests.byte(&key(read_mask_key), 255),
        write_mask: tests.byte(&key("WriteMask"), 255),
        on_fail: operation("FailOp"),
        on_depth_fail: operation("ZFailOp"),
        on_pass: operation(pass_key),
    })
}
