//! Screenshots that carry a color profile, with converted or unconverted pixels.

use pixelproof::image::RgbaImage;
use pixelproof::math::exact;
use pixelproof::oracle::{CauseKind, Judgement, Oracle, Verdict};
use pixelproof::{Capture, Renderer, Scene, effects};

/// From linear sRGB to each color space, derived from the primaries' chromaticities.
const TO_DISPLAY_P3: [[f32; 3]; 3] =
    [[0.822_462, 0.177_538, 0.0], [0.033_194, 0.966_806, 0.0], [0.017_083, 0.072_397, 0.910_520]];
const TO_ADOBE_RGB: [[f32; 3]; 3] =
    [[0.715_126, 0.284_874, 0.0], [0.0, 1.0, 0.0], [0.0, 0.041_162, 0.958_838]];

enum Tag {
    None,
    Icc(Vec<u8>),
    Cicp([u8; 4]),
}

fn create_icc_tag(profile: moxcms::ColorProfile) -> Tag {
    Tag::Icc(profile.encode().unwrap())
}

fn create_scene() -> Scene {
    Scene::of(effects::by_name("tint").unwrap()).unwrap().with_size("32x24".parse().unwrap())
}

fn render_frame() -> RgbaImage {
    Renderer::default().render(&create_scene().draw_list(0.0).unwrap()).unwrap()
}

fn convert_image(mut image: RgbaImage, matrix: [[f32; 3]; 3], encode: fn(f32) -> f32) -> RgbaImage {
    for pixel in image.pixels_mut() {
        let light =
            [0, 1, 2].map(|channel| exact::srgb_to_linear(f32::from(pixel[channel]) / 255.0));
        for (channel, row) in matrix.iter().enumerate() {
            let value = row.iter().zip(light).map(|(weight, light)| weight * light).sum();
            pixel[channel] = (encode(value) * 255.0).round() as u8;
        }
    }
    image
}

fn convert_to_p3(image: RgbaImage) -> RgbaImage {
    convert_image(image, TO_DISPLAY_P3, exact::linear_to_srgb)
}

fn read_screenshot(image: &RgbaImage, tag: Tag) -> Capture {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut info = png::Info::with_size(image.width(), image.height());
    info.color_type = png::ColorType::Rgba;
    if let Tag::Icc(bytes) = &tag {
        info.icc_profile = Some(bytes.into());
    }
    let mut writer = png::Encoder::with_info(file.as_file(), info).unwrap().write_header().unwrap();
    if let Tag::Cicp(codes) = &tag {
        writer.write_chunk(png::chunk::cICP, codes).unwrap();
    }
    writer.write_image_data(image).unwrap();
    writer.finish().unwrap();
    Capture::read(file.path()).unwrap()
}

fn judge_screenshot(image: &RgbaImage, tag: Tag) -> Judgement {
    Oracle::default().diagnose(&create_scene(), 0.0, &read_screenshot(image, tag)).unwrap()
}

#[track_caller]
fn assert_profile_cause(judgement: Judgement, expected: &str) {
    assert_eq!(judgement.verdict, Verdict::Mismatch, "{expected}");
    let [cause] = &judgement.causes[..] else { panic!("{expected}: {:?}", judgement.causes) };
    assert_eq!(cause.kind, CauseKind::ColorProfile, "{cause}");
    assert!(
        cause.message.contains(expected) && cause.message.contains("set the display"),
        "{cause}"
    );
}

#[test]
fn converted_pixels_are_a_mismatch_that_names_the_profile() {
    let p3 = convert_to_p3(render_frame());
    for tag in [
        create_icc_tag(moxcms::ColorProfile::new_display_p3()),
        Tag::Cicp([12, 13, 0, 1]),
        Tag::None,
    ] {
        assert_profile_cause(
            judge_screenshot(&p3, tag),
            "converted from sRGB to the color profile `Display P3`",
        );
    }
    let adobe =
        convert_image(render_frame(), TO_ADOBE_RGB, |light| exact::pow(light, 256.0 / 563.0));
    let mut profile = moxcms::ColorProfile::new_adobe_rgb();
    let name = moxcms::LocalizableString::new("en".into(), "US".into(), "Studio\npass".into());
    profile.description = Some(moxcms::ProfileText::Localizable(vec![name]));
    assert_profile_cause(
        judge_screenshot(&adobe, create_icc_tag(profile)),
        "to the color profile `Studio\\npass`",
    );
}

#[test]
fn unconverted_pixels_pass_whatever_the_tag() {
    for tag in [
        create_icc_tag(moxcms::ColorProfile::new_display_p3()),
        Tag::Cicp([9, 16, 0, 1]),
        Tag::Icc(vec![7; 200]),
    ] {
        assert_eq!(judge_screenshot(&render_frame(), tag).verdict, Verdict::Pass);
    }
}

#[test]
fn srgb_profiles_are_ignored() {
    for tag in [create_icc_tag(moxcms::ColorProfile::new_srgb()), Tag::Cicp([1, 13, 0, 1])] {
        assert_eq!(read_screenshot(&render_frame(), tag).color_profile, None);
    }
}

#[test]
fn profile_does_not_explain_a_rendering_fault() {
    let mut faulty = render_frame();
    (0..12).for_each(|x| faulty[(x, 0)].0 = [255, 0, 255, 255]);
    let only_tagged = judge_screenshot(&faulty, Tag::Cicp([12, 13, 0, 1]));
    assert_eq!((only_tagged.verdict, only_tagged.causes), (Verdict::Mismatch, vec![]));
    let converted = convert_to_p3(faulty);
    assert_profile_cause(
        judge_screenshot(&converted, Tag::Cicp([12, 13, 0, 1])),
        "12 pixels are outside even after",
    );
    for tag in [Tag::Icc(vec![7; 200]), Tag::Cicp([2, 2, 0, 1])] {
        assert_profile_cause(judge_screenshot(&converted, tag), "cannot be checked");
    }
}
