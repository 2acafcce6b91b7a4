//! The fixed-function state of a draw, as OpenGL ES 3.0 defines it.

/// Which side of a triangle is dropped. The front is the side whose vertices run counter-clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Cull {
    /// Neither.
    #[default]
    None,
    /// The back.
    Back,
    /// The front.
    Front,
}

/// How an incoming value must compare with the stored one for a fragment to pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is the comparison that it names")]
pub enum Compare {
    Never,
    Less,
    Equal,
    LessEqual,
    Greater,
    NotEqual,
    GreaterEqual,
    Always,
}

/// The depth test. A pass starts with every depth at 1, the far plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Depth {
    /// The fragment's depth against the stored one.
    pub compare: Compare,
    /// Whether a fragment that passes stores its depth.
    pub write: bool,
}

impl Default for Depth {
    fn default() -> Self {
        Self { compare: Compare::Less, write: true }
    }
}

/// What happens to a stored stencil value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum StencilOp {
    /// Nothing.
    #[default]
    Keep,
    /// It becomes 0.
    Zero,
    /// It becomes the reference.
    Replace,
    /// It rises by one, stopping at 255.
    Increment,
    /// It falls by one, stopping at 0.
    Decrement,
    /// Its bits are flipped.
    Invert,
    /// It rises by one, and 255 becomes 0.
    IncrementWrap,
    /// It falls by one, and 0 becomes 255.
    DecrementWrap,
}

/// The stencil test, for both faces. A pass starts with every value at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stencil {
    /// The reference against the stored value.
    pub compare: Compare,
    /// What is compared, and what [`StencilOp::Replace`] stores.
    pub reference: u8,
    /// The bits that are compared.
    pub read_mask: u8,
    /// The bits that may change.
    pub write_mask: u8,
    /// When the stencil test fails.
    pub on_fail: StencilOp,
    /// When it passes, but the depth test fails.
    pub on_depth_fail: StencilOp,
    /// When both pass.
    pub on_pass: StencilOp,
}

impl Default for Stencil {
    fn default() -> Self {
        let keep = StencilOp::Keep;
        let (on_fail, on_depth_fail, on_pass) = (keep, keep, keep);
        Self {
            compare: Compare::Always,
            reference: 0,
            read_mask: 255,
            write_mask: 255,
            on_fail,
            on_depth_fail,
            on_pass,
        }
    }
}

/// What a colour is multiplied by in a blend. `Src` is the fragment and `Dst` the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is the OpenGL factor that it names")]
pub enum Factor {
    Zero,
    One,
    SrcColor,
    OneMinusSrcColor,
    DstColor,
    OneMinusDstColor,
    SrcAlpha,
    OneMinusSrcAlpha,
    DstAlpha,
    OneMinusDstAlpha,
    ConstantColor,
    OneMinusConstantColor,
    ConstantAlpha,
    OneMinusConstantAlpha,
    SrcAlphaSaturate,
}

/// How the two weighted colours are combined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Equation {
    /// Source plus destination.
    #[default]
    Add,
    /// Source minus destination.
    Subtract,
    /// Destination minus source.
    ReverseSubtract,
    /// The smaller, ignoring the factors.
    Min,
    /// The larger, ignoring the factors.
    Max,
}

/// The blend of either the colour channels or alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Formula {
    /// The weight of the fragment.
    pub source: Factor,
    /// The weight of what is in the frame.
    pub destination: Factor,
    /// What joins them.
    pub equation: Equation,
}

impl Formula {
    /// The sum of the two weighted colours.
    pub const fn add(source: Factor, destination: Factor) -> Self {
        Self { source, destination, equation: Equation::Add }
    }
}

/// How a fragment's colour joins the frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blend {
    /// For red, green and blue.
    pub color: Formula,
    /// For alpha.
    pub alpha: Formula,
    /// What the `Constant` factors read, clamped to [0, 1].
    pub constant: [f32; 4],
}

impl Blend {
    /// Ordinary transparency, for colours with straight alpha.
    pub const ALPHA: Self = Self::over(Factor::SrcAlpha, Factor::OneMinusSrcAlpha);
    /// Transparency for colours that are already multiplied by their alpha.
    pub const PREMULTIPLIED: Self = Self::over(Factor::One, Factor::OneMinusSrcAlpha);
    /// Adds light, weighted by alpha.
    pub const ADDITIVE: Self = Self::over(Factor::SrcAlpha, Factor::One);

    /// The same factors for colour and alpha, as `glBlendFunc` sets them.
    pub const fn new(source: Factor, destination: Factor) -> Self {
        let formula = Formula::add(source, destination);
        Self { color: formula, alpha: formula, constant: [0.0; 4] }
    }

    const fn over(source: Factor, destination: Factor) -> Self {
        let alpha = Formula::add(Factor::One, Factor::OneMinusSrcAlpha);
        Self { alpha, ..Self::new(source, destination) }
    }
}

/// A rectangle of pixels, counted from the top left of the frame. It may reach outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scissor {
    /// The first column.
    pub x: i32,
    /// The first row.
    pub y: i32,
    /// How many columns.
    pub width: u32,
    /// How many rows.
    pub height: u32,
}

/// Everything about a draw that is not in its shader. The default, like OpenGL's, has it all off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    /// Which triangles are dropped.
    pub cull: Cull,
    /// Nothing outside it is touched.
    pub scissor: Option<Scissor>,
    /// Fragments whose alpha is below this are discarded.
    pub alpha_test: Option<f32>,
    /// The stencil test.
    pub stencil: Option<Stencil>,
    /// The depth test.
    pub depth: Option<Depth>,
    /// Without one, a fragment replaces what is there.
    pub blend: Option<Blend>,
    /// Which of red, green, blue and alpha are written.
    pub color_mask: [bool; 4],
}

impl Default for State {
    fn default() -> Self {
        Self {
            cull: Cull::None,
            scissor: None,
            alpha_test: None,
            stencil: None,
            depth: None,
            blend: None,
            color_mask: [true; 4],
        }
    }
}

impl State {
    /// The default with `blend` on.
    pub fn blended(blend: Blend) -> Self {
        Self { blend: Some(blend), ..Self::default() }
    }

    pub(crate) fn has_tests(&self) -> bool {
        self.depth.is_some() || self.stencil.is_some()
    }
}
