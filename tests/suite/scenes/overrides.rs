//! `--set`, `--texture` and `--define` on a scene.

use super::*;

fn pair(name: &str, text: &str) -> Vec<(String, String)> {
    vec![(name.to_owned(), text.to_owned())]
}

fn with_value(body: &str, name: &str, text: &str) -> Result<Scene> {
    open_file(&small(body), |_| Overrides { values: pair(name, text), ..Overrides::default() })
}

#[test]
fn a_value_reaches_every_material_or_just_the_one_named() {
    let body = "material.spin = { effect = 'rotate', values.speed = { from = 1, to = 3, duration = 2 } }
        node = [{ material = 'spin' }, { effect = 'ring', name = 'left' }, { effect = 'ring', values.speed = 4 }]";
    let speeds = |address| {
        let draws = draws(&with_value(body, address, "9").unwrap(), 1.0);
        draws.iter().map(|draw| draw.uniforms.get("speed")[0]).collect::<Vec<_>>()
    };
    assert_eq!(speeds("spin.speed"), [9.0, 0.5, 4.0]);
    assert_eq!(speeds("left.speed"), [2.0, 9.0, 4.0]);
    assert_eq!(speeds("speed"), [9.0, 9.0], "the rings have become one draw");
    for (address, meant) in [("Speed", "speed"), ("spim.speed", "spin.speed")] {
        let message = with_value(body, address, "9").unwrap_err().to_string();
        assert!(message.ends_with(&format!("did you mean `{meant}`?")), "{message}");
    }
}

#[test]
fn a_value_outranks_a_controller() {
    let body = "node = [{ effect = 'wind', sway = true }]";
    let uniform = |name, text, read| {
        draws(&with_value(body, name, text).unwrap(), 1.0)[0].uniforms.get(read)[0]
    };
    assert_eq!(uniform("bend", "0.5", "bend"), 0.5);
    assert_eq!(uniform("wind", "0", "angle"), 0.0);
    assert!(with_value(body, "wind", "6").is_err());
}

#[test]
fn a_picture_replaces_a_named_texture_or_fills_slots() {
    let body = "texture.skin = { image = 'emblem', filter = 'nearest', flip = true }
        node = [{ image = 'skin', size = 8 }]";
    let corner = |name: &str| {
        let overrides = |folder: &Path| Overrides {
            textures: vec![(name.to_owned(), folder.join("art/quarters.png"))],
            ..Overrides::default()
        };
        open_file(&small(body), overrides).map(|scene| frame(&scene, 0.0)[(0, 0)].0)
    };
    assert_eq!([corner("skin").unwrap(), corner("image").unwrap()], [BLUE, RED]);
    assert!(corner("imgae").unwrap_err().to_string().contains("did you mean `image`?"));
}

#[test]
fn a_define_reaches_the_effects_that_have_it() {
    let text =
        small("node = [{ effect = 'ring' }, { effect = 'shield', defines.hit_ring = false }]");
    let define =
        |name| open_file(&text, |_| Overrides { defines: pair(name, "1"), ..Overrides::default() });
    let shader = draws(&define("hit_ring").unwrap(), 0.0).swap_remove(1).shader;
    assert!(shader.glsl().unwrap().fragment.contains("#define HIT_RING 1"));
    assert!(define("hit_rnig").unwrap_err().to_string().contains("did you mean `hit_ring`?"));
}

#[test]
fn shader_files_are_effects_and_take_the_macros_that_they_mention() {
    let text = small(
        "[[node]]\neffect = 'art/flat.frag'\ndefines.RED = 1.0\nvalues.green = 1\nsize = [4, 8]\nanchor = [1, 0.5]
         [[node]]\neffect = { vertex = 'art/shift.vert', fragment = 'art/blue.frag' }",
    );
    let rows = |defines: Vec<(String, String)>| {
        let overrides = |folder: &Path| {
            let write =
                |name, text: &str| std::fs::write(folder.join("art").join(name), text).unwrap();
            write(
                "flat.frag",
                "uniform lowp float green; void main() { gl_FragColor = vec4(RED * 1.0, green * (1.0 - RED), 0, 1); }",
            );
            write("blue.frag", "void main() { gl_FragColor = vec4(0, 0, 1, 1); }");
            write("shift.vert", "attribute vec3 a_position; uniform mat4 u_view_projection;
                void main() { gl_Position = u_view_projection * vec4(a_position + vec3(6, 0, 0), 1); }");
            Overrides { defines, ..Overrides::default() }
        };
        open_file(&text, overrides).map(|scene| sketch(&scene, 0.0)[..8].to_owned())
    };
    assert_eq!(rows(Vec::new()).unwrap(), "RRRR..BB");
    assert_eq!(rows(pair("RED", "0.0")).unwrap(), "GGGG..BB");
    assert!(rows(pair("PINK", "1")).unwrap_err().to_string().contains("`PINK`"));
}
