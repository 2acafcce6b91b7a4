//! Masks in the same pass as materials that use the stencil buffer themselves.

use super::*;

/// A node that covers the left half of the frame, with this `stencil` table.
fn create_writer(stencil: &str) -> String {
    format!(
        "[[node]]\ncolor = '#000'\nsize = [4, 8]\nposition = [-2, 0]\nstencil = {{ {stencil} }}\n"
    )
}

/// A white node under `depth` masks of this `kind`, each 4x4.
fn create_masks(kind: &str, depth: usize) -> String {
    let header = |level| format!("[[node{}]]\n", ".child".repeat(level));
    let masks = (0..depth).map(|level| format!("{}mask = '{kind}'\nsize = 4\n", header(level)));
    masks.chain([header(depth), "color = '#fff'\n".to_owned()]).collect()
}

#[test]
fn material_writes_do_not_affect_later_masks() {
    for kind in ["inside", "outside"] {
        for depth in [1, 2, 5, 8] {
            let masks = create_masks(kind, depth);
            let expected = sketch(&scene(&masks), 0.0);
            assert_eq!(expected.matches('W').count(), if kind == "inside" { 16 } else { 48 });
            for stencil in [
                "reference = 255, on_pass = 'replace'",
                "reference = 192, on_pass = 'replace'",
                "on_pass = 'invert'",
                "on_pass = 'decrement_wrap'",
                "compare = 'never', reference = 170, on_fail = 'replace'",
            ] {
                let actual = sketch(&scene(&(create_writer(stencil) + &masks)), 0.0);
                assert_eq!(actual, expected, "{stencil} before {depth} {kind}");
            }
        }
    }
}

#[test]
fn material_values_survive_a_mask() {
    for (value, write) in
        [(1, "replace"), (128, "replace"), (255, "replace"), (255, "invert"), (1, "increment")]
    {
        let writer = create_writer(&format!("reference = {value}, on_pass = '{write}'"));
        let reader = format!(
            "[[node]]\ncolor = '#f00'\nstencil = {{ compare = 'equal', reference = {value} }}\n"
        );
        let actual = sketch(&scene(&(writer + &create_masks("inside", 2) + &reader)), 0.0);
        let (outer, inner) = ("RRRR....", "RRRRWW..");
        assert_eq!(
            actual,
            [outer, outer, inner, inner, inner, inner, outer, outer].join(" "),
            "{value}"
        );
    }
}

#[test]
fn materials_keep_all_bits_unless_a_mask_follows() {
    let writer = create_writer("reference = 255, on_pass = 'replace'");
    for body in [writer.clone(), create_masks("inside", 1) + &writer] {
        let stencil = draws(&scene(&body), 0.0).pop().unwrap().state.stencil.unwrap();
        assert_eq!([stencil.reference, stencil.read_mask, stencil.write_mask], [255; 3]);
    }
}

#[test]
fn cocos_pass_writes_do_not_affect_masks() {
    let effect = "CCEffect %{
  techniques:
  - passes:
    - vert: vs
      frag: fs
      rasterizerState: { cullMode: none }
      depthStencilState:
        stencilTest: true
        stencilRefFront: 255
        stencilWriteMaskFront: 255
        stencilPassOpFront: replace
        stencilZPassOpFront: replace
}%
CCProgram vs %{
  #include <cc-global>
  in vec3 a_position;
  void main() { gl_Position = cc_matViewProj * vec4(a_position, 1.0); }
}%
CCProgram fs %{
  precision highp float;
  void main() { gl_FragColor = vec4(0.0, 0.0, 0.0, 1.0); }
}%";
    let masks = create_masks("inside", 1);
    let (before, inside) =
        ("[[node]]\neffect = 'a.effect'\n", "effect = 'a.effect'\n[[node.child]]\ncolor");
    for body in [before.to_owned() + &masks, masks.replace("color", inside) + &masks] {
        let actual = open_with_sources(&small(&body), &[("a.effect", effect)]);
        assert_eq!(sketch(&actual, 0.0), sketch(&scene(&masks), 0.0), "{body}");
    }
}

#[test]
fn masks_avoid_the_bits_of_a_read_or_write_mask() {
    let writer = create_writer("on_pass = 'invert', write_mask = 128");
    let reader = "[[node]]\ncolor = '#f00'\nstencil = { compare = 'not_equal', read_mask = 128 }\n";
    let actual = sketch(&scene(&(writer + &create_masks("inside", 1) + reader)), 0.0);
    let (outer, inner) = ("RRRR....", "RRRRWW..");
    assert_eq!(actual, [outer, outer, inner, inner, inner, inner, outer, outer].join(" "));
}

#[cfg(feature = "cli")]
#[test]
fn mask_warns_if_no_bit_is_free() {
    for (reference, expected) in [(127, false), (255, true)] {
        let writer = create_writer(&format!("reference = {reference}, on_pass = 'replace'"));
        let text = small(&(writer + &create_masks("inside", 1)));
        let project = crate::project::Project::new(&[("s.toml", &text)]);
        let stderr = project.command("render s.toml -o a.png").output().unwrap().stderr;
        assert_eq!(String::from_utf8(stderr).unwrap().contains("too few stencil bits"), expected);
    }
}
