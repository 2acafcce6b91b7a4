//! The limits of frames, pictures and animations.

use super::*;

/// A black PNG of one bit a pixel, with a compressed text of `text_length` bytes.
fn png([width, height]: [u32; 2], text_length: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_depth(png::BitDepth::One);
    encoder.set_compression(png::Compression::Fastest);
    let mut writer = encoder.write_header().unwrap();
    let mut text = png::text_metadata::ITXtChunk::new("Comment", "a".repeat(text_length));
    text.compressed = true;
    writer.write_text_chunk(&text).unwrap();
    writer.write_image_data(&vec![0; (width.div_ceil(8) * height) as usize]).unwrap();
    writer.finish().unwrap();
    bytes
}

#[test]
fn sides_texts_and_animations_are_limited() {
    let project = Project::new(&[]);
    project.write("wide.png", png([16384, 1], 4 << 20));
    project.write("wider.png", png([16385, 1], 0));
    project.write("wordy.png", png([16384, 1], (4 << 20) + 100));
    for (words, status, cause) in [
        ("render rotate --size 1x16384 --texture image=wide.png -o a.png", 0, "wrote"),
        ("render rotate --size 1x16385 -o a.png", 2, "1 to 16384"),
        ("render rotate --texture image=wider.png -o a.png", 2, "1 to 16384"),
        ("diff rotate wide.png --size 16384x1 --profile exact", 1, "mismatch"),
        ("diff rotate wordy.png --size 16384x1", 2, "4194304 bytes"),
        ("render ring --size 1x1 --duration 1 --fps 1000 -o a.apng", 0, "1000 frames"),
        ("render ring --duration 1 --fps 1001 -o a.apng", 2, "0.01 to 1000"),
        ("render ring --duration 40001 --fps 25 -o a.gif", 2, "1000000 frames"),
    ] {
        let (found, printed) = capped(&project, words);
        assert!(found == status && printed.contains(cause), "{words}: {found}, {printed}");
    }
}

#[test]
fn the_largest_frame_and_texture_are_refused_where_they_do_not_fit_in_memory() {
    let project = Project::new(&[]);
    project.write("huge.png", png([16384; 2], 0));
    for words in [
        "render ring --size 16384x16384 --duration 1 -o a.gif",
        "lint ring --size 16384x16384",
        "explain ring --size 16384x16384 --show hue -o a.png",
        "render rotate --texture image=huge.png -o a.png",
    ] {
        assert_refused(&project, words, "not enough memory");
    }
}

/// The limit is 2 GiB of texels, so under the cap it is reached only if nothing is decoded first.
#[test]
fn a_scene_with_too_many_texels_is_refused() {
    let nodes = numbered("[[node]]\nimage = '@.png'\n", 3);
    let project = Project::new(&[("a.toml", &format!("version = 1\n{nodes}"))]);
    project.write("b.toml", format!("version = 1\n{}", nodes.replace('3', "2")));
    let huge = png([16384; 2], 0);
    (1..=3).for_each(|n| project.write(&format!("{n}.png"), &huge));
    assert_refused(&project, "render a.toml -o a.png", "3.png: with it, the pictures have over");
    assert_refused(&project, "render b.toml -o a.png", "not enough memory");
}
