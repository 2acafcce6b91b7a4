//! Finds the keys and values of a pass that have no effect. The engine skips them in silence.

use super::{DiagnosticKind, DiagnosticSink};
use crate::cocos::Edition;
use crate::cocos::asset::data::Node;
use crate::cocos::pass::{check_enum, parse_blend_color, parse_priority, strip_face};
use crate::diagnostic::closest;

/// The keys of one map: those of both editions, those of 2.x only, and those of 3.x only.
type Keys = [&'static str; 3];

const PASS: Keys = [
    "vert frag name properties blendState depthStencilState rasterizerState priority primitive \
    phase pass stage switch propertyIndex embeddedMacros migrations dynamicStates",
    "",
    "",
];
const PROPERTY: Keys = ["value target editor inspector type", "", "linear sampler"];
const SAMPLER: Keys =
    ["minFilter magFilter mipFilter addressU addressV addressW maxAnisotropy cmpFunc", "", ""];
const BLENDING: Keys = ["targets", "", "blendColor isA2C isIndepend"];
const TARGET: Keys = [
    "blend blendSrc blendDst blendEq blendSrcAlpha blendDstAlpha blendAlphaEq",
    "blendColor",
    "blendColorMask",
];
const TESTS: Keys = [
    "depthTest depthWrite depthFunc stencilTest stencilFunc stencilRef stencilWriteMask \
    stencilFailOp stencilZFailOp",
    "stencilMask stencilZPassOp",
    "stencilReadMask stencilPassOp",
];
const RASTERIZER: Keys = [
    "cullMode",
    "",
    "isFrontFaceCCW polygonMode shadeModel lineWidth isDiscard isDepthClip isMultisample \
    depthBias depthBiasClamp depthBiasSlop depthBiasEnabled",
];

/// The keys whose value is a number or a boolean.
const NUMERIC: &str = "blend depthTest depthWrite stencilTest stencilRef stencilMask \
    stencilReadMask stencilWriteMask isFrontFaceCCW propertyIndex linear";

/// The keys that are not drawn, each with the spellings of its default.
const UNSUPPORTED: &[(&str, &str)] = &[
    ("isA2C", "false 0"),
    ("isDiscard", "false 0"),
    ("isDepthClip", "true 1"),
    ("polygonMode", "fill 0"),
    ("shadeModel", "gourand 0"),
    ("depthBiasEnabled", "false 0"),
];

fn contains_word(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

impl DiagnosticSink {
    /// `pass` is a pass of the effect, or a material's state overrides for one.
    pub(super) fn spelling(&mut self, pass: &Node) {
        self.check_map("passes", pass, PASS);
        for (key, keys) in [
            ("blendState", BLENDING),
            ("depthStencilState", TESTS),
            ("rasterizerState", RASTERIZER),
        ] {
            pass.get(key).into_iter().for_each(|state| self.check_map(key, state, keys));
        }
        let targets = pass.get("blendState").and_then(|state| state.get("targets"));
        for target in targets.map_or(&[][..], Node::one_or_many) {
            self.check_map("targets", target, TARGET);
        }
        for key in ["properties", "embeddedMacros"] {
            pass.get(key).into_iter().for_each(|map| self.require_map(key, map));
        }
        for (name, property) in pass.get("properties").into_iter().flat_map(Node::entries) {
            self.check_map(name, property, PROPERTY);
            property
                .get("sampler")
                .into_iter()
                .for_each(|map| self.check_map("sampler", map, SAMPLER));
        }
    }

    /// Reports `node`, the value of the key `name`, unless it is a map or null.
    pub(super) fn require_map(&mut self, name: &str, node: &Node) {
        if !node.is_map() && !node.is_null() {
            let message = format!("this value of `{name}` is ignored, because it is not a map");
            self.add(DiagnosticKind::Ignored, node.span, message, "write it as `{ key: value }`");
        }
    }

    fn check_map(&mut self, name: &str, map: &Node, keys: Keys) {
        self.require_map(name, map);
        for (key, value) in map.entries() {
            if self.check_key(key, value, keys) {
                self.check_value(key, value);
            }
        }
    }

    /// Returns whether the engine reads `key`. Versions add keys, so an unknown one is misspelt
    /// only if it is close to one of `keys`.
    fn check_key(&mut self, key: &str, value: &Node, keys: Keys) -> bool {
        let (edition, stem) = (self.edition, strip_face(key));
        let own_keys = [keys[0], if edition == Edition::Two { keys[1] } else { keys[2] }];
        // 2.x has one `stencilTest` for both faces.
        let has_extra_face = edition == Edition::Two && stem == "stencilTest" && stem != key;
        if own_keys.iter().any(|words| contains_word(words, stem)) && !has_extra_face {
            return true;
        }
        let is_other_edition = keys.iter().any(|words| contains_word(words, stem));
        let meant = closest(stem, own_keys.iter().flat_map(|words| words.split_whitespace()));
        let face = if has_extra_face { "" } else { &key[stem.len()..] };
        let fix =
            meant.map_or("remove it".to_owned(), |meant| format!("did you mean `{meant}{face}`?"));
        let (kind, message) = match meant {
            _ if is_other_edition => {
                (DiagnosticKind::Ignored, format!("{edition} ignores the key `{key}` here"))
            }
            Some(_) => (DiagnosticKind::Misspelt, format!("the engine ignores the key `{key}`")),
            None => (DiagnosticKind::Ignored, format!("the unknown key `{key}` is ignored")),
        };
        self.add(kind, value.key_span, message, &fix);
        false
    }

    fn check_value(&mut self, key: &str, value: &Node) {
        let text = value.text().unwrap_or_default();
        let is_one_of = |words: &str| contains_word(words, &text.to_lowercase());
        if let Some((words, false)) = check_enum(key, value, self.edition) {
            let fix = match closest(text, words.iter().copied()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("write one of {}", words.join(", ")),
            };
            let message = format!("`{key}` cannot be {}", value.format_value());
            return self.add(DiagnosticKind::Misspelt, value.get_error_span(), message, &fix);
        }
        if UNSUPPORTED.iter().any(|&(name, default)| name == key && !is_one_of(default)) {
            let message = format!("`{key}` is not supported, so its default is drawn");
            return self.add(
                DiagnosticKind::Ignored,
                value.key_span,
                message,
                "remove it, if possible",
            );
        }
        let expected = match strip_face(key) {
            stem if contains_word(NUMERIC, stem) && value.number().is_none() => {
                "a number, true or false"
            }
            "blendColor" if parse_blend_color(value).is_none() => "a list of 4 numbers",
            "priority" if parse_priority(value).is_none() => {
                "0 to 255, or a sum such as default + 1"
            }
            "minFilter" | "magFilter" | "mipFilter"
                if !is_one_of("none point linear anisotropic") =>
            {
                "none, point or linear"
            }
            "addressU" | "addressV" if !is_one_of("wrap mirror clamp border") => {
                "wrap, mirror, clamp or border"
            }
            _ => return,
        };
        let message = format!("`{key}` cannot be {}", value.format_value());
        self.add(
            DiagnosticKind::Ignored,
            value.get_error_span(),
            message,
            &format!("write {expected}"),
        );
    }
}
