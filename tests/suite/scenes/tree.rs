//! Transforms, order, masks, textures, passes and batching.

use pixelproof::glam::{Vec2, Vec3};
use pixelproof::raster::{Blend, Compare, Cull, Depth, Equation, Factor, StencilOp};
use pixelproof::scene::{Canvas, Curve, Ease, Figure, Node, Repeat, Sprite, Track};
use pixelproof::{Size, effects};

use super::*;

const QUARTERS: &str = "texture.q = { image = 'art/quarters.png', filter = 'nearest' }\n";

/// The sketch of a 4x4 frame.
fn tiny(body: &str) -> String {
    let text = format!("version = 1\nsize = '4x4'\n{QUARTERS}{body}");
    sketch(&open_file(&text, |_| Overrides::default()).unwrap_or_else(|e| panic!("{e}")), 0.0)
}

#[test]
fn children_are_scaled_turned_and_moved_by_their_parents() {
    let scene = scene(
        "[[node]]\nposition = [1, -2]\nrotation = 90\nscale = [2, 1]
         [[node.child]]\ncolor = '#f00'\nsize = [2, 1]\nanchor = [0, 0]\nposition = [0, 2]",
    );
    let expected = "........ ........ ..R..... ..R..... ..R..... ..R..... ........ ........";
    assert_eq!(sketch(&scene, 0.0), expected);
}

#[test]
fn order_sorts_siblings_and_puts_negatives_behind_their_parent() {
    let body = "[[node]]\ncolor = '#f00'\nsize = [3, 4]\nposition = [0.5, 0]\nchild = [
        { color = '#fff', size = [1, 2], position = [1, 0], order = 2 },
        { color = '#00f', size = [4, 2], position = [1, 1] },
        { color = '#0f0', size = [4, 2], position = [-1.5, -1], order = -1 },
        { color = '#fff', size = 4, visible = false, child = [{ color = '#fff' }] },
    ]";
    assert_eq!(tiny(body), ".BBB .BBW GRRW GRRR");
}

#[test]
fn opacity_is_inherited_and_colour_is_not() {
    let scene = scene(
        "node = [{ color = '#f00', size = 0, opacity = 0.5, child = [{ color = '#0f0', opacity = 0.4 }] }]",
    );
    assert_eq!(frame(&scene, 0.0)[(4, 4)].0, [0, 51, 0, 255]);
}

#[test]
fn textures_are_upright_flipped_or_cut_from_an_atlas() {
    assert_eq!(tiny("node = [{ image = 'q' }]"), ".... .RG. .BW. ....");
    assert_eq!(tiny("node = [{ image = { image = 'q', flip = true } }]"), ".... .BW. .RG. ....");
    let column = "node = [{ image = 'q', region = [1, 0, 1, 2], scale = 2 }]";
    assert_eq!(tiny(column), ".GG. .GG. .WW. .WW.");
    // Turned clockwise into the atlas, a picture's left end is at the top.
    let packed = "node = [{ image = 'q', region = [0, 0, 2, 1], rotated = true, scale = 2 }]";
    assert_eq!(tiny(packed), ".... RRBB RRBB ....");
    let whole = "node = [{ image = 'q', region = [0, 0, 2, 2], rotated = true }]";
    assert_eq!(tiny(whole), ".... .GW. .RB. ....");
}

#[test]
fn masks_nest_and_leave_nothing_behind() {
    for kind in ["inside", "scissor"] {
        let body = format!(
            "[[node]]\nmask = '{kind}'\nsize = [4, 2]\nposition = [0, 1]\nchild = [
                {{ color = '#f00', size = 9 }},
                {{ mask = 'outside', size = [2, 9], child = [{{ color = '#0f0', size = 9 }}] }},
                {{ mask = '{kind}', size = [1, 9], position = [0.5, 0], child = [{{ color = '#00f', size = 9 }}] }},
            ]
            [[node]]\nmask = '{kind}'\nsize = 1\nposition = [-1.5, -1.5]\nchild = [{{ color = '#fff', size = 9 }}]"
        );
        assert_eq!(tiny(&body), "GRBG GRBG .... W...", "{kind}");
    }
}

#[test]
fn a_scissor_follows_the_size_of_the_frame() {
    let scene =
        scene("node = [{ mask = 'scissor', size = 4, anchor = 0, child = [{ color = '#f00' }] }]");
    assert_eq!(sketch(&scene.with_size(Size::new(4, 4).unwrap()), 0.0), "..RR ..RR .... ....");
}

#[test]
fn a_2d_camera_fits_pans_and_zooms() {
    let wide = |camera: &str| {
        let scene = scene(&format!(
            "{QUARTERS}camera = {{ {camera} }}\nnode = [{{ image = 'q', size = 8 }}]"
        ));
        sketch(&scene.with_size(Size::new(8, 2).unwrap()), 0.0)
    };
    assert_eq!(wide(""), "...RG... ...BW...");
    assert_eq!(wide("fit = 'stretch', zoom = 0.75"), ".RRRGGG. .BBBWWW.");
    assert_eq!(wide("fit = 'cover', position = [2, 2]"), "RRGGGG.. RRGGGG..");
}

#[test]
fn passes_feed_later_ones() {
    let body = "node = [{ image = { image = 'second', filter = 'nearest' }, size = 4 }]
        [[pass]]\nname = 'first'\nsize = [2, 2]\nflip = true\nnode = [{ image = 'q' }]
        [[pass]]\nname = 'second'\nsize = [2, 2]\nnode = [{ image = 'first', scale = [-1, 1] }]";
    assert_eq!(tiny(body), "WWBB WWBB GGRR GGRR");
    let scene = scene("pass = [{ name = 'whole' }, { name = 'fixed', size = [2, 2] }]");
    let list = scene.with_size(Size::new(32, 16).unwrap()).draw_list(0.0).unwrap();
    let sizes: Vec<_> = list.passes().map(|pass| pass.size.to_string()).collect();
    assert_eq!(sizes, ["16x16", "2x2", "32x16"]);
}

#[test]
fn every_part_of_the_render_state_reaches_the_draw() {
    let scene = scene(
        "[material.m]\neffect = 'ring'\ncull = 'front'\nalpha_test = 0.25\ncolor_mask = 'ra'
         depth = { compare = 'greater', write = false }
         stencil = { compare = 'not_equal', reference = 3, write_mask = 0x0f, on_pass = 'invert' }
         blend = { source = 'dst_color', destination = 'zero', alpha_equation = 'max' }
         [[node]]\nmaterial = 'm'\n[[node]]\nmaterial = 'm'\nblend = 'add'\ndepth = false",
    );
    let [own, changed] = [0, 1].map(|index| draws(&scene, 0.0)[index].state);
    assert_eq!((own.cull, own.alpha_test), (Cull::Front, Some(0.25)));
    assert_eq!(own.color_mask, [true, false, false, true]);
    assert_eq!(own.depth, Some(Depth { compare: Compare::Greater, write: false }));
    let stencil = own.stencil.unwrap();
    assert_eq!((stencil.compare, stencil.on_pass), (Compare::NotEqual, StencilOp::Invert));
    assert_eq!([stencil.reference, stencil.read_mask, stencil.write_mask], [3, 255, 15]);
    let mut blend = Blend::new(Factor::DstColor, Factor::Zero);
    blend.alpha.equation = Equation::Max;
    assert_eq!(own.blend, Some(blend));
    assert_eq!(
        (changed.blend, changed.depth, changed.cull),
        (Some(Blend::ADDITIVE), None, own.cull)
    );
}

#[test]
fn copies_are_laid_out_spread_and_seeded() {
    let grid = "node = [{ grid = [2, 2], spacing = [3, 1], size = 1, color = { spread = ['#f00', '#00f'] } }]";
    assert_eq!(tiny(grid), ".... R..? ?..B ....");
    let speeds = |head: &str, other_key: &str| {
        let body = format!(
            "{head}\n[[node]]\neffect = 'ring'\n{other_key}\ncopies = 50\nvalues.speed.random = [2, 3]"
        );
        draws(&scene(&body), 0.0)
            .iter()
            .map(|draw| draw.uniforms.get("speed")[0])
            .collect::<Vec<_>>()
    };
    let rolled = speeds("", "");
    assert!(rolled.len() == 50 && rolled.iter().all(|speed| (2.0..3.0).contains(speed)));
    assert_eq!(rolled, speeds("", "scale.random = [1, 2]"));
    assert_ne!(rolled, speeds("seed = 1", ""));
    // Files rely on these very rolls.
    assert_eq!(rolled[0] as f32, 2.645_606);
}

#[test]
fn sprites_merge_into_one_draw_without_changing_a_byte() {
    let crowd = |values: &str| {
        let body = format!(
            "[[node]]\ncopies = 200\neffect = 'rotate'\n{values}\nsize.random = [1, 5]
             color.random = ['#f008', '#0ff']\nposition = [{{ random = [-4, 4] }}, {{ random = [-4, 4] }}]
             rotation = {{ from = 0, to.random = [-90, 90], duration = 1 }}"
        );
        scene(&body)
    };
    // The alpha tests differ, which keeps the draws apart, but are too low to discard anything seen.
    let (merged, apart) =
        (crowd("values.speed = 2"), crowd("values.speed = 2\nalpha_test.spread = [0, 1e-9]"));
    assert_eq!([&merged, &apart].map(|scene| draws(scene, 0.5).len()), [1, 200]);
    assert_eq!(frame(&merged, 0.5), frame(&apart, 0.5));
}

#[test]
fn an_effect_that_scales_its_node_does_so_in_place() {
    let halo = |position: &str| {
        let body = format!(
            "camera.position = {position}\nnode = [{{ effect = 'halo', values.width = 0.5, position = {position} }}]"
        );
        frame(&scene(&body), 0.15)
    };
    assert!(halo("[0, 0]").pixels().any(|pixel| pixel.0 != BLACK));
    assert_eq!(halo("[16, 8]"), halo("[0, 0]"));
}

#[test]
fn what_does_not_move_is_not_built_again() {
    let mut scene = scene(
        "node = [{ effect = 'ring', copies = 3 }, { effect = 'wind', scale = { from = 0, to = 1, duration = 2 } }]",
    );
    let (early, late) = (draws(&scene, 0.5), draws(&scene, 1.0));
    assert!(std::sync::Arc::ptr_eq(&early[0].mesh, &late[0].mesh));
    assert_ne!(early[1].mesh, late[1].mesh);
    scene.frame.nodes_mut().for_each(|node| node.position = Vec3::X.into());
    assert_ne!(draws(&scene, 0.5)[0].mesh, early[0].mesh);
}

#[test]
fn code_builds_the_scene_that_a_file_does() {
    let written = scene(
        "[[node]]\nrotation = { keys = [[0, 0], [1, 50, 'back_out']], repeat = 'mirror', delay = 0.1 }
         [[node.child]]\neffect = 'dissolve'\nsize = [7, 6]\nanchor = [0.4, 0.3]
         values.threshold = { from = 0, to = 0.5, duration = 2, ease = 'sine_in' }",
    );
    let mut look = pixelproof::scene::Look::from(effects::by_name("dissolve").unwrap());
    look.animate(
        "threshold",
        Track::new(0.0, vec![0.0]).key(2.0, vec![0.5], Ease::In(Curve::Sine)),
    )
    .unwrap();
    let turn = Track::new(0.0, Vec3::ZERO).key(1.0, Vec3::Z * 50.0, Ease::Out(Curve::Back));
    let mut canvas = Canvas::new(Size::new(8, 8).unwrap());
    let parent = canvas
        .add(Node { rotation: turn.repeat(Repeat::Mirror).delay(0.1).into(), ..Node::default() });
    let sprite = Sprite { anchor: Vec2::new(0.4, 0.3).into(), ..Sprite::new(7.0, 6.0) };
    canvas.add_under(Some(parent), Figure::new(sprite, look));
    let built = Scene::from(canvas);
    for time in [0.0, 0.6, 1.7] {
        assert_eq!(frame(&built, time), frame(&written, time));
    }
    assert_ne!(frame(&built, 0.6), frame(&built, 1.7));
}

#[test]
fn a_file_from_windows_reads_the_same() {
    let text = small("# 风\n[[node]]\nimage = 'art/quarters.png'\nsize = 8\n");
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n\r\n").replace('/', "\\"));
    let [clean, windows] =
        [text, windows].map(|text| open_file(&text, |_| Overrides::default()).unwrap());
    assert_eq!(frame(&clean, 0.0), frame(&windows, 0.0));
}

#[test]
fn a_palette_may_be_a_list_of_colours_with_alpha() {
    let painted = |palette: &str| {
        let node =
            format!("effect = 'paint', image = 'art/quarters.png', values.palette = {palette}");
        frame(&scene(&format!("node = [{{ {node} }}]")), 3.0)
    };
    assert!(painted("['#ff0000ff', '#00ff00ff', '#0000ffff']") == painted("'#f00, #0f0, #00f'"));
    assert!(painted("['#f00', '#0f0', '#00f']") != painted("['#00f', '#0f0', '#f00']"));
}
