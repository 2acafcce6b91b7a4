use glam::Vec2;

use super::*;

fn read_as(name: &str, text: &str) -> Result<Mesh> {
    let folder = tempfile::tempdir().unwrap();
    let square: [f32; 12] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.];
    let bytes: Vec<u8> = square.iter().flat_map(|number| number.to_le_bytes()).collect();
    std::fs::write(folder.path().join("a square.bin"), bytes).unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    read(folder.path().join(name))
}

fn values<'a>(mesh: &'a Mesh, name: &str) -> &'a [f32] {
    mesh.attribute(name).unwrap().values()
}

const OBJ: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0.25\nf 1/1 2/1 3/1 4/1\n";

#[test]
fn an_obj_is_cut_into_triangles_and_given_normals() {
    let mesh = read_as("a.obj", OBJ).unwrap();
    assert_eq!(mesh.triangles(), [[0, 1, 2], [0, 2, 3]]);
    assert_eq!(values(&mesh, attributes::NORMAL), [0.0, 0.0, 1.0].repeat(4));
    assert_eq!(values(&mesh, attributes::UV), [0.0, 0.75].repeat(4));
    let windows = format!("\u{feff}{OBJ}mtllib absent.mtl\n").replace('\n', "\r\n\r\n");
    assert_eq!(read_as("A.OBJ", &windows).unwrap(), mesh);
}

#[test]
fn a_bad_obj_is_refused_with_its_cause() {
    for (from, to, cause) in [
        ("v 1 1 0", "v 1 one 0", "line 3"),
        ("4/1", "9/1", "line 6: index 9 is out of bounds"),
        ("4/1", "4/2", "line 6: index 2 is out of bounds for 1 `vt`"),
        ("4/1", "0/1", "line 6: index 0"),
        ("4/1", "4.5", "line 6: face index \"4.5\""),
        ("v 1 0 0\nv 1 1 0", "v 1 \\\n0 0\n# note\nv 1 1", "line 5"),
        ("4/1", "4/-9", "line 6: index -9"),
        ("f 1/1", "vn 0 0 1\nf 1/1/6148914691236517206", "line 7: index 6"),
        ("v 1 1 0", "v 1 nan 0", "finite"),
        ("f 1", "# 1", "no triangles"),
    ] {
        let message = read_as("a.obj", &OBJ.replace(from, to)).unwrap_err().to_string();
        assert!(message.contains("a.obj") && message.contains(cause), "{message}");
    }
}

#[test]
fn obj_dialects_give_the_same_mesh() {
    let expected = read_as("a.obj", OBJ).unwrap();
    for (from, to) in [
        (" 3/1", " \\\n3/1"),
        (" 3/1", "\\  \r\n\t3/1\\\n"),
        ("v 1 1 0", "v 1 \\\n1 0"),
        ("\n", " # a comment\n"),
        ("\n", "#comment\r"),
        ("\n", "\r\r\n"),
        (" ", "\t "),
        ("v 1 1 0", "# C:\\models\\\nv 1 1 0"),
        ("f 1", "usemtl\nmtllib art\\\nf 1"),
        ("f 1", "  o\ng name\\\ns off\nl 1 2\np 1\nf 1"),
        ("0.25", "0,25"),
        ("0.25", "+2.5E-1 0"),
        ("v 1 1 0", "v 2 2 0 2"),
        ("1/1 2/1 3/1 4/1", "-4/-1/ -3/-1/ -2/-1/ -1/-1/"),
        ("f 1/1 2/1 3/1 4/1", "vn 1.#QNAN0 -1.#IND00 0\nf 1/1/1 2/1/1 3/1/1 4/1/1"),
        ("4/1\n", "4/1\x1a"),
    ] {
        assert_eq!(read_as("a.obj", &OBJ.replace(from, to)).unwrap(), expected, "{to:?}");
    }
    let directory = tempfile::tempdir().unwrap();
    let utf16 =
        format!("\u{feff}{OBJ}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    std::fs::write(directory.path().join("a.obj"), utf16).unwrap();
    assert_eq!(read(directory.path().join("a.obj")).unwrap(), expected);
}

#[test]
fn obj_attributes_may_be_missing_from_some_vertices() {
    let text = "v 0 0 0\nv 1 0 0 0 0.5 0\nv 1 1 0\nvt 0.5\nvn 1 0 0\nf 1/1/1 2/1/1 3/1/1\nf 1 2 3";
    let mesh = read_as("a.obj", text).unwrap();
    let colors = [[1.0; 4], [0.0, 0.5, 0.0, 1.0], [1.0; 4]].concat();
    assert_eq!(values(&mesh, attributes::COLOR), colors.repeat(2));
    assert_eq!(values(&mesh, attributes::UV), [[0.5, 1.0].repeat(3), vec![0.0; 6]].concat());
    let normals = [[1.0, 0.0, 0.0].repeat(3), [0.0, 0.0, 1.0].repeat(3)].concat();
    assert_eq!(values(&mesh, attributes::NORMAL), normals);
}

/// One face with this 2D `outline` along the two `axes`. Each vertex's UV is its 2D position.
fn read_face(outline: &[Vec2], [u, v]: [Vec3; 2]) -> Result<Mesh> {
    let mut text = String::new();
    for &Vec2 { x, y } in outline {
        let position = u * x + v * y;
        text += &format!("v {} {} {}\nvt {x} {}\n", position.x, position.y, position.z, 1.0 - y);
    }
    let face: String = (1..=outline.len()).map(|index| format!(" {index}/{index}")).collect();
    read_as("a.obj", &format!("{text}f{face}"))
}

/// The outline of a counter-clockwise bar chart, with collinear vertices along its bottom edge.
fn create_bar_outline(heights: &[f32]) -> Vec<Vec2> {
    let bottom = (0..=heights.len()).map(|x| Vec2::new(x as f32, 0.0));
    let top = heights.iter().enumerate().rev();
    let top = top.flat_map(|(x, &height)| [x + 1, x].map(|x| Vec2::new(x as f32, height)));
    let mut outline: Vec<_> = bottom.chain(top).collect();
    outline.dedup();
    outline
}

#[test]
fn concave_faces_are_covered_once_and_keep_their_winding() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..200 {
        let heights: Vec<_> =
            (0..random.usize(2..12)).map(|_| f32::from(random.u8(1..6))).collect();
        let mut outline = create_bar_outline(&heights);
        let start = random.usize(..outline.len());
        outline.rotate_left(start);
        let axes =
            [(); 2].map(|()| Vec3::from_array([(); 3].map(|()| f32::from(random.i8(-2..3)))));
        let normal = axes[0].cross(axes[1]);
        if normal == Vec3::ZERO {
            continue;
        }
        let mesh = read_face(&outline, axes).unwrap();
        let uvs: &[[f32; 2]] = values(&mesh, attributes::UV).as_chunks().0;
        let triangles: Vec<_> = mesh
            .triangles()
            .iter()
            .map(|triangle| triangle.map(|i| Vec2::from(uvs[i as usize])))
            .collect();
        assert!(triangles.iter().all(|&[a, b, c]| (b - a).perp_dot(c - a) >= 0.0), "{outline:?}");
        assert!(
            outline.iter().all(|point| triangles.as_flattened().contains(point)),
            "{outline:?}"
        );
        for (x, &height) in heights.iter().enumerate() {
            for y in 0..6 {
                let point = Vec2::new(x as f32 + 0.3137, y as f32 + 0.6421);
                let contains_point = |triangle: &&[Vec2; 3]| {
                    (0..3).all(|i| {
                        (triangle[(i + 1) % 3] - triangle[i]).perp_dot(point - triangle[i]) > 0.0
                    })
                };
                let count = triangles.iter().filter(contains_point).count();
                assert_eq!(count, usize::from(point.y < height), "{point} in {outline:?}");
            }
        }
    }
}

#[test]
fn convex_and_self_intersecting_faces_are_fans() {
    let convex = [[0.0, 0.0], [0.333_333, 0.1], [1.0, 0.3], [1.0, 1.0], [0.0, 1.0]];
    let crossed = [[0.0, 0.0], [3.0, 2.0], [3.0, 0.0], [0.0, 1.0], [-1.0, 0.5]];
    for outline in [convex, crossed] {
        let mesh = read_face(&outline.map(Vec2::from), [Vec3::X, Vec3::Y]).unwrap();
        assert_eq!(mesh.triangles(), [[0, 1, 2], [0, 2, 3], [0, 3, 4]]);
    }
}

#[test]
fn concave_face_size_is_limited() {
    let heights = [1.0, 2.0].repeat(limits::CONCAVE_FACE_VERTICES / 6 + 1);
    let error = read_face(&create_bar_outline(&heights), [Vec3::X, Vec3::Y]).unwrap_err();
    assert!(error.to_string().contains("exceeds the limit of 16384"), "{error}");
}

/// A strip of two triangles, mirrored in x, under a parent that turns a quarter about z and moves.
const GLTF: &str = r#"{
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0]}],
    "nodes": [
        {"translation": [5, 0, 0], "rotation": [0, 0, 0.70710678, 0.70710678], "children": [1]},
        {"scale": [-2, 1, 1], "mesh": 0}
    ],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3",
        "min": [0, 0, 0], "max": [1, 1, 0]}],
    "bufferViews": [{"buffer": 0, "byteLength": 48}],
    "buffers": [{"uri": "a%20square.bin", "byteLength": 48}]
}"#;

#[test]
fn gltf_nodes_are_placed_and_keep_their_front_faces() {
    let mesh = read_as("a.gltf", GLTF).unwrap();
    let expected = [5., 0., 0., 5., -2., 0., 4., 0., 0., 4., -2., 0.];
    approx::assert_abs_diff_eq!(values(&mesh, attributes::POSITION), &expected[..], epsilon = 1e-5);
    assert_eq!(mesh.triangles().len(), 2);
    assert_eq!(values(&mesh, attributes::NORMAL), [0.0, 0.0, 1.0].repeat(4));
}

#[test]
fn a_gltf_may_have_a_bom_and_animations_of_any_kind() {
    let animations = r#""extensionsUsed": ["KHR_animation_pointer"], "animations": [{"samplers": [],
        "channels": [{"sampler": 0, "target": {"path": "pointer"}}]}], "asset""#;
    let animated = GLTF.replace(r#""asset""#, animations);
    // Lengths whose bytes are ASCII let the binary form be written as text.
    let binary = format!("glTF\x02\0\0\0\x14\x04\0\0\0\x04\0\0JSON{animated:1024}");
    for text in [format!("\u{feff}{GLTF}"), animated, binary] {
        assert_eq!(read_as("a.gltf", &text).unwrap(), read_as("a.gltf", GLTF).unwrap());
    }
}

#[test]
fn a_bad_gltf_is_refused_with_its_cause() {
    let draco = r#""extensionsRequired": ["KHR_draco_mesh_compression"], "asset""#;
    for (from, to, cause) in [
        (r#""count": 4"#, r#""count": 0"#, "accessor 0"),
        (r#""count": 4"#, r#""count": 5"#, "accessor 0"),
        ("VEC3", "VEC2", "accessor 0"),
        (r#""POSITION": 0"#, r#""POSITION": 7"#, "accessor 7"),
        (r#""mesh": 0"#, r#""children": [0]"#, "more than one parent"),
        ("a%20square", "absent", "buffer"),
        (r#""asset""#, draco, "KHR_draco_mesh_compression"),
        (r#""scenes""#, "scenes", "line 3"),
    ] {
        let message = read_as("a.gltf", &GLTF.replace(from, to)).unwrap_err().to_string();
        assert!(message.contains("a.gltf") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_glb_that_claims_to_be_shorter_than_its_header_is_refused() {
    let message = read_as("a.glb", "glTF\x02\0\0\0\x0b\0\0\0").unwrap_err().to_string();
    assert!(message.contains("shorter than the header"), "{message}");
}

#[test]
fn no_number_in_a_gltf_can_cause_a_panic() {
    let sparse = r#""byteOffset": 0, "sparse": {"count": 1, "values": {"bufferView": 1, "byteOffset": 0},
        "indices": {"bufferView": 0, "byteOffset": 0, "componentType": 5121}}, "min""#;
    let views = r#"48}, {"buffer": 0, "byteOffset": 0, "byteStride": 12, "byteLength": 48}],"#;
    let whole = GLTF.replace(r#""min""#, sparse).replacen("48}],", views, 1);
    read_as("a.gltf", &whole).unwrap();
    let is_digit = |c: char| c.is_ascii_digit();
    let starts = whole.match_indices(is_digit).filter(|&(at, _)| !whole[..at].ends_with(is_digit));
    let mut refused = 0;
    for (start, _) in starts {
        let (before, after) = (&whole[..start], whole[start..].trim_start_matches(is_digit));
        for number in [0, 1, 4, 5125, u32::MAX.into(), u64::MAX] {
            refused += usize::from(read_as("a.gltf", &format!("{before}{number}{after}")).is_err());
        }
    }
    assert!(refused > 80, "only {refused} were refused");
}
