//! A mistake in a file is shown at its place, with what was probably meant.

use pixelproof::Error;

use super::*;

/// Each text has a `^` before its mistake, and is followed by words that the report must have.
const MISTAKES: &[(&str, &str)] = &[
    ("^backgruond = '#fff'", "did you mean `background`?"),
    ("background = ^'white'", "a colour such as"),
    ("background = ^[255, 128, 0]", "from 0 to 1"),
    ("msaa = ^2", "1 or 4"),
    ("wind = ^9", "-5 to 5"),
    ("^size = [4, 4]", "duplicate key"),
    ("^[node]\neffect = 'ring'", "double the brackets"),
    ("[[node]]\n^colour = '#fff'", "did you mean `color`?"),
    ("[[node]]\n[[node.child]]\n^postion = [1, 2]", "did you mean `position`?"),
    ("[[node]]\n^size = 4", "needs something to draw"),
    ("[[node]]\n^color = '#f00'\nchild = [{ effect = 'ring' }]", "not inherited"),
    ("[[node]]\nposition = ^[1]", "[x, y] or [x, y, z]"),
    ("[[node]]\nposition = [1, ^nan]", "finite"),
    ("[[node]]\nopacity = ^255", "0 to 1"),
    ("[[node]]\neffect = ^'disolve'", "did you mean `dissolve`?"),
    ("[[node]]\nmaterial = ^'ring'", "write `effect = \"ring\"`"),
    ("material.glow.effect = 'ring'\n[[node]]\nmaterial = ^'glwo'", "did you mean `glow`?"),
    ("[material.unused]\neffect = 'ring'\nvalues.^Speed = 1", "did you mean `speed`?"),
    ("[material.m]\neffect = 'ring'\nvalues.speed = ^[1, 2]", "one finite number"),
    ("[material.m]\neffect = 'ring'\nblend = ^'multipy'", "did you mean `multiply`?"),
    ("[material.m]\neffect = 'dissolve'\ntextures.^nosie = 'noise'", "did you mean `noise`?"),
    ("[[node]]\nimage = ^'emblme'", "did you mean `emblem`?"),
    ("[[node]]\nimage = ^'art/absent.png'", "cannot read"),
    ("texture.unused = { image = 'noise', wrap = ^'repaet' }", "did you mean `repeat`?"),
    ("[[node]]\nimage = 'art/quarters.png'\nregion = ^[1, 1, 2, 1]", "within its 2x2 texture"),
    ("[[node]]\neffect = 'shield'\n^anchor = 0", "not for a sphere"),
    ("[[node]]\neffect = 'shield'\nmesh = ^'art/quarters.png'", ".obj, .gltf or .glb"),
    ("[[node]]\nscale = { from = 0, to = 1, duration = 1, ease = ^'sineIn' }", "`sine_in`?"),
    ("[[node]]\nscale = ^{ from = 0, to = 1 }", "`duration` is missing"),
    ("[[node]]\nscale.keys = [[1, 0], [^0.5, 1]]", "earlier than"),
    ("[[node]]\nscale.keys = [[0, 0], [1, ^'big']]", "`scale` takes"),
    ("[[node]]\neffect = 'ring'\nevents = [{ time = 1, ^hit = [0, 0, 1] }]", "`hit_radius`"),
    ("[[node]]\nmask = ^'inside'", "there are none"),
    ("[[node]]\ncopies = 2000\n^[[node.child]]\ncopies = 2000", "over 1000000 nodes"),
    ("[[pass]]\nname = 'p'\nnode = [{ image = ^'p' }]", "not drawn before"),
    ("pass = [{ name = 'p' }]\ntexture.t = { image = 'p', ^mipmaps = true }", "is for pictures"),
    ("camera.^target = [0, 0, 0]", "perspective"),
    ("camera = ^{ type = 'perspective', position = [0, 5, 0] }", "looks along"),
];

fn report(text: &str) -> pixelproof::diagnostic::Diagnostic {
    match open_file(text, |_| Overrides::default()) {
        Err(Error::Source(report)) => report,
        other => panic!("{text}\ngave {other:?}"),
    }
}

#[test]
fn each_mistake_is_shown_at_its_place() {
    for (body, words) in MISTAKES {
        let text = small(body);
        let report = report(&text.replace('^', ""));
        assert_eq!(Some(report.span().range().start), text.find('^'), "{report}");
        assert!(report.to_string().contains(words), "{report}");
    }
}

#[test]
fn the_version_is_checked_before_anything_else() {
    assert!(report("").to_string().contains("version = 1"));
    assert!(report("fog = 1\nversion = 2").to_string().contains("upgrade"));
}

#[test]
fn stencil_masks_nest_eight_deep() {
    let nested = |depth| {
        "{ mask = 'inside', child = [".repeat(depth) + "{ color = '#fff' }" + &"] }".repeat(depth)
    };
    assert_eq!(frame(&scene(&format!("node = [{}]", nested(8))), 0.0)[(0, 0)].0, WHITE);
    assert!(report(&small(&format!("node = [{}]", nested(9)))).message().contains("8 deep"));
}
