//! Animations, read back by decoders that share no code with their writers.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use pixelproof::animation::{Animation, Output};
use pixelproof::image::codecs::png::PngDecoder;
use pixelproof::image::{AnimationDecoder, RgbaImage};
use pixelproof::scene::{Camera, Canvas, Ease, Figure, Flat, Node, Sprite, Track};
use pixelproof::{Error, Renderer, Scene, Size, effects, files};

/// A spinning ring that slides for half a second, and is gone after one.
fn scene(background: [u8; 4]) -> Scene {
    let slide =
        Track::new(0.0, [-9.0, 3.0, 0.0].into()).key(0.5, [9.0, -3.0, 0.0].into(), Ease::Linear);
    let visible = Track::new(0.0, true).key(1.0, false, Ease::Step).into();
    let ring = Figure::new(Sprite::new(30.0, 30.0), effects::by_name("ring").unwrap());
    let mut canvas = Canvas::new(Size::new(40, 30).unwrap());
    canvas.background = background;
    canvas.add(Node { position: slide.into(), visible, ..ring.into() });
    canvas.into()
}

fn alone(scene: &Scene, time: f32) -> RgbaImage {
    Renderer::default().render(&scene.draw_list(time).unwrap()).unwrap()
}

fn write(scene: &Scene, path: &Path, duration: f64, fps: f64) -> Animation {
    let animation = Animation::new(Output::from_path(path).unwrap(), duration, fps).unwrap();
    let mut done = 0;
    animation.write(scene, &mut Renderer::default(), |now| done = now).unwrap();
    assert_eq!(done, animation.frames());
    animation
}

/// What a viewer shows for each frame, and for how many hundredths of a second.
fn read_gif(path: &Path) -> Vec<(RgbaImage, u16)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(File::open(path).unwrap()).unwrap();
    let mut screen = RgbaImage::new(decoder.width().into(), decoder.height().into());
    let show = |frame: gif::Frame| {
        let (width, height) = (frame.width.into(), frame.height.into());
        let patch = RgbaImage::from_raw(width, height, frame.buffer.to_vec()).unwrap();
        pixelproof::image::imageops::overlay(
            &mut screen,
            &patch,
            frame.left.into(),
            frame.top.into(),
        );
        let shown = screen.clone();
        if frame.dispose == gif::DisposalMethod::Background {
            screen.fill(0);
        }
        (shown, frame.delay)
    };
    decoder.into_iter().map(Result::unwrap).map(show).collect()
}

#[test]
fn each_frame_of_an_apng_or_of_numbered_pngs_is_the_frame_drawn_alone() {
    let (folder, scene) = (tempfile::tempdir().unwrap(), scene([0, 0, 40, 100]));
    let numbered = write(&scene, &folder.path().join("f-##.png"), 1.3, 10.0);
    write(&scene, &folder.path().join("a.apng"), 1.3, 10.0);
    let file = BufReader::new(File::open(folder.path().join("a.apng")).unwrap());
    let frames =
        PngDecoder::new(file).unwrap().apng().unwrap().into_frames().collect_frames().unwrap();
    assert_eq!((frames.len(), numbered.paths().count()), (13, 13));
    for (number, (frame, path)) in frames.iter().zip(numbered.paths()).enumerate() {
        let expected = alone(&scene, format!("{}.{}", number / 10, number % 10).parse().unwrap());
        assert!(*frame.buffer() == expected && files::read_image(path).unwrap() == expected);
        assert_eq!(frame.delay().numer_denom_ms(), (100, 1));
    }
}

#[test]
fn a_gif_shows_each_frame_closely_and_leaves_no_trail() {
    let folder = tempfile::tempdir().unwrap();
    for background in [[0, 0, 40, 255], [0; 4]] {
        let (scene, path) = (scene(background), folder.path().join("a.gif"));
        let animation = write(&scene, &path, 1.3, 10.0);
        for (number, (shown, _)) in (0..).zip(read_gif(&path)) {
            for (shown, exact) in shown.pixels().zip(alone(&scene, animation.time(number)).pixels())
            {
                assert_eq!(shown[3] == 255, exact[3] >= 128);
                assert!(shown[3] == 0 || (0..3).all(|c| shown[c].abs_diff(exact[c]) <= 8));
            }
        }
    }
}

#[test]
fn a_gif_never_drifts_or_runs_too_quickly_for_browsers() {
    let folder = tempfile::tempdir().unwrap();
    for fps in [7.0, 29.97, 30.0, 60.0] {
        let animation = write(&scene([0, 0, 0, 255]), &folder.path().join("a.gif"), 5.0, fps);
        let mut hundredths = 0;
        for (number, (_, delay)) in (1..).zip(read_gif(&folder.path().join("a.gif"))) {
            hundredths += delay;
            assert!(
                delay >= 2 && (f32::from(hundredths) - 100.0 * animation.time(number)).abs() < 0.51
            );
        }
        assert!(hundredths.abs_diff(500) <= 1);
    }
}

#[test]
fn a_scene_that_fails_half_way_leaves_no_file() {
    let (folder, mut scene) = (tempfile::tempdir().unwrap(), scene([0; 4]));
    let zoom = Track::new(0.0, 1.0).key(0.5, 0.0, Ease::Linear).into();
    scene.frame.camera = Camera::Flat(Flat { zoom, ..Flat::new(scene.size()) });
    let animation = Animation::new(Output::Gif(folder.path().join("a.gif")), 1.0, 10.0).unwrap();
    let error = animation.write(&scene, &mut Renderer::default(), drop).unwrap_err();
    assert!(matches!(error, Error::Invalid(_)), "{error}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn frames_are_counted_in_decimals_and_nonsense_is_refused() {
    let frames = |duration, fps| {
        Animation::new(Output::Apng("a".into()), duration, fps).map(|a| a.frames()).ok()
    };
    assert_eq!([frames(0.28, 25.0), frames(0.29, 25.0), frames(1e-9, 1.0)], [7, 8, 1].map(Some));
    for (duration, fps) in [(0.0, 30.0), (f64::NAN, 30.0), (1.0, 0.0), (1.0, f64::NAN), (1e9, 30.0)]
    {
        assert_eq!(frames(duration, fps), None);
    }
}
