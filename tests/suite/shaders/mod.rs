//! Random valid shaders, which must draw the same however they are compiled and run, and inside
//! their envelopes on a driver. docs/fuzzing.md says how to run more of them.

mod case;
mod code;
mod found;
mod grammar;
mod writer;

use std::ops::Range;

use pixelproof::image::RgbaImage;
use pixelproof::math::Simd;
use pixelproof::oracle::{Judgement, Oracle};
use pixelproof::program::PrecisionMode;
use pixelproof::raster::DrawList;
use pixelproof::{Capture, Error, Renderer, Size};

use self::case::{Case, Spelling};

enum Fault {
    /// The shader does not compile.
    Refused(String),
    /// A promise is broken, in the shader with this spelling.
    Broken(&'static str, Spelling, String),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Refused(error.to_string())
    }
}

/// `PIXELPROOF_SEEDS`, such as `0..10000`, or else the first `usual` ones.
fn seeds(usual: u64) -> Range<u64> {
    let Ok(text) = std::env::var("PIXELPROOF_SEEDS") else { return 0..usual };
    let (first, end) = text.split_once("..").expect("PIXELPROOF_SEEDS is FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

/// Prints each shader that fails `check`, cut down to what it takes to fail in that way.
fn check_all(seeds: Range<u64>, mut check: impl FnMut(&Case) -> Result<Judgement, Fault>) {
    let (mut failed, mut drawn, mut undecided) = (Vec::new(), 0, 0);
    for seed in seeds.clone() {
        let mut case = Case::new(seed);
        match check(&case) {
            Ok(judgement) => {
                (drawn, undecided) = (drawn + judgement.drawn, undecided + judgement.undecided);
                continue;
            }
            Err(Fault::Refused(error)) => println!("seed {seed}: {error}"),
            Err(Fault::Broken(promise, spelling, mut details)) => {
                let whole = case.clone();
                case.code.shrink(|code| {
                    let mut trial = whole.clone();
                    trial.code = code.clone();
                    let Err(Fault::Broken(broken, _, new)) = check(&trial) else { return false };
                    (broken == promise).then(|| details = new).is_some()
                });
                println!("seed {seed}: {promise}: {details}\n{}", case.text(spelling));
            }
        }
        failed.push(seed);
    }
    let decided = drawn - undecided;
    println!("seeds {seeds:?}: {decided} of {drawn} drawn pixels were decided");
    assert_eq!(failed, [0; 0], "these seeds failed");
    assert!(seeds.count() < 50 || decided > drawn / 2, "too little was judged");
}

fn not_drawn(spelling: Spelling) -> impl Fn(Error) -> Fault {
    move |error| Fault::Broken("it cannot be drawn", spelling, error.to_string())
}

fn drawn(list: &DrawList, spelling: Spelling, mut renderer: Renderer) -> Result<RgbaImage, Fault> {
    renderer.render(list).map_err(not_drawn(spelling))
}

fn judged(list: &DrawList, spelling: Spelling, frame: &Capture) -> Result<Judgement, Fault> {
    let judgement = Oracle::default().judge(list, frame).map_err(not_drawn(spelling))?;
    let Some(worst) = judgement.worst else { return Ok(judgement) };
    let details = format!("{} pixels, such as {worst:?}", judgement.outside);
    Err(Fault::Broken("the frame is outside the envelope", spelling, details))
}

/// Each seed leads with another spelling.
fn spelling_for(case: &Case) -> Spelling {
    Spelling::ALL[case.seed as usize % Spelling::ALL.len()]
}

#[test]
fn random_shaders_draw_the_same_on_all_lanes_and_however_they_are_specialised() {
    check_all(seeds(200), |case| {
        let (first, random) = (spelling_for(case), &mut fastrand::Rng::with_seed(case.seed));
        let scalar =
            |list: &DrawList| drawn(list, first, Renderer::default().with_simd(Simd::Scalar));
        let list = case.draw_list(first)?;
        let expected = scalar(&list)?;
        for spelling in Spelling::ALL.into_iter().filter(|&spelling| spelling != first) {
            if drawn(&case.draw_list(spelling)?, spelling, Renderer::default())? != expected {
                let details = format!("{spelling:?} differs from {first:?}");
                return Err(Fault::Broken("specialising changes the frame", spelling, details));
            }
        }
        let halved = list.clone().with_precision(PrecisionMode::Mediump);
        for (list, expected) in [(&list, &expected), (&halved, &scalar(&halved)?)] {
            for simd in &Simd::ALL[1..] {
                let tile = Size::new(random.u32(1..40), random.u32(1..20))?;
                let renderer = Renderer::default().with_simd(*simd).with_tile_size(tile);
                if drawn(list, first, renderer)? != *expected {
                    let details = format!("{simd:?} with {tile} tiles");
                    return Err(Fault::Broken("SIMD differs from scalar", first, details));
                }
            }
        }
        judged(&list, first, &expected.into())
    });
}

#[cfg(feature = "gl")]
#[test]
#[ignore = "needs an OpenGL ES driver"]
fn random_shaders_on_a_driver_are_inside_their_envelopes() {
    let mut driver = pixelproof::gl::Driver::open().unwrap();
    check_all(seeds(60), |case| {
        let spelling = spelling_for(case);
        let list = case.draw_list(spelling)?;
        judged(&list, spelling, &driver.capture_list(&list)?)
    });
}
