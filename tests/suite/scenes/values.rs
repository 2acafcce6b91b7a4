//! The `values` of choices and palettes.

use super::*;

const CHOICES: &str =
    "CCEffect %{ techniques: [{ passes: [{ vert: 'vs:vert', frag: 'fs:frag' }] }] }%
CCProgram vs %{
  in vec3 a_position;
  vec4 vert() { return vec4(a_position, 1.0); }
}%
CCProgram fs %{
  precision highp float;
  #pragma define-meta N range([2, 8])
  #pragma define-meta CHANNEL options([r, g, b])
  vec4 frag() { return vec4(vec3(N).CHANNEL); }
}%";

#[test]
fn a_number_is_an_index_only_where_the_names_of_a_choice_are_words() {
    let folder = tempfile::tempdir().unwrap();
    let effect = folder.path().join("a.effect");
    std::fs::write(&effect, CHOICES).unwrap();
    let chosen = |name: &str, value: &str| -> Result<String> {
        let body = format!("[[node]]\neffect = '{}'\nvalues.{name} = {value}", effect.display());
        let scene = open_file(&small(&body), |_| Overrides::default())?;
        let material = scene.materials().next().unwrap();
        Ok(material.parameter(name)?.format(material.value(name)?))
    };
    for (name, value, meant) in [
        ("N", "4", "4"),
        ("N", "'4'", "4"),
        ("N", "'4.0'", "4"),
        ("N", "8", "8"),
        ("CHANNEL", "1", "g"),
    ] {
        assert_eq!(chosen(name, value).unwrap(), meant);
    }
    assert!(chosen("N", "1").unwrap_err().to_string().contains("one of 2, 3"));
}

#[test]
fn palettes_blend_within_their_range_and_jump_between_lengths() {
    let painted = |palette: &str, time| {
        frame(&scene(&format!("[[node]]\neffect = 'paint'\nvalues.palette = {palette}")), time)
    };
    let (three, one) = ("['#f00', '#0f0', '#00f']", "['#fff']");
    let keys = format!("{{ from = {three}, to = {one}, duration = 2 }}");
    assert!(painted(&keys, 1.0) == painted(three, 1.0));
    assert!(painted(&keys, 2.0) == painted(one, 2.0));
    let overshoot = "{ from = ['#000'], to = ['#fff'], duration = 1, ease = 'back_out' }";
    assert!(painted(overshoot, 0.7) == painted(one, 0.7));
}
