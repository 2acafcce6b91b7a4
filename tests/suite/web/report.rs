//! The report, clicked through as a user would.

use pixelproof::files;
use serde_json::json;

use super::browser::Browser;
use crate::project::{Project, WAVES};

fn open(project: &Project) -> Browser {
    let mut browser = Browser::launch();
    browser.open(&project.path("report.html"));
    browser.wait_for("$('pixel').textContent !== ''");
    browser
}

/// The colour on the stage, at this share of its width and half way down.
fn color_at(browser: &mut Browser, across: f64) -> serde_json::Value {
    let place = format!("{across} * $('stage').width, $('stage').height / 2");
    browser.evaluate(&format!("[...$('stage').getContext('2d').getImageData({place}, 1, 1).data]"))
}

#[test]
#[ignore = "needs Chromium"]
fn it_shows_each_frame_and_each_pixel_beside_its_range() {
    let grey = "void main() { gl_FragColor = vec4(0.401, 0.4, 0.4, 1.0); }";
    let project = Project::new(&[("a.frag", grey)]);
    let mut frame = pixelproof::image::RgbaImage::from_pixel(400, 100, [102, 102, 120, 255].into());
    frame[(300, 20)] = [200, 102, 102, 3].into();
    files::write_png(project.path("frame.png"), &frame, &[]).unwrap();
    let worst =
        &project.run("diff a.frag frame.png --size 400x100 --report report.html", 1)["worst"];
    let mut browser = open(&project);

    assert_eq!(browser.text("outcome"), "mismatch");
    assert_eq!([browser.text("pixel"), browser.text("ruling")], ["Pixel 300, 20", "outside"]);
    // Through a canvas, a pixel this transparent would not keep its red.
    let red = format!("R\t102\t200\t{}–{}", worst["low"][0], worst["high"][0]);
    assert_eq!(browser.text("values").lines().nth(1), Some(&*red));

    let (exact, captured) = (json!([102, 102, 102, 255]), json!([102, 102, 120, 255]));
    assert_eq!([0.3, 0.6].map(|across| color_at(&mut browser, across)), [exact.clone(), captured]);
    browser.click_at("#wipe", [0.9, 0.5]);
    assert_eq!(color_at(&mut browser, 0.6), exact);
    browser.click("#views button:last-child");
    assert_eq!(color_at(&mut browser, 0.6), json!([255, 0, 40, 255]));

    browser.click("#worst");
    assert_eq!(browser.text("zoom"), "2400%");
    browser.click_at("#stage", [0.1, 0.5]);
    assert_ne!(browser.text("pixel"), "Pixel 300, 20");
    browser.click("#stage");
    assert_eq!(browser.text("pixel"), "Pixel 300, 20");
    assert!(browser.faults.is_empty(), "{:?}", browser.faults);
}

#[test]
#[ignore = "needs Chromium"]
fn a_test_run_lists_the_gravest_first_keeps_names_as_text_and_fits_a_phone() {
    let odd = "<img src=x onerror=alert(1)>.frag";
    let project = Project::new(&[("a.frag", WAVES), (odd, WAVES)]);
    project.run("test --accept --size 32x32 --time 0", 0);
    project.write(odd, WAVES.replace("0.25", "0.5"));
    project.run("test --size 32x32 --time 0 --report report.html", 1);
    let mut browser = open(&project);
    let phone = json!({ "width": 360, "height": 740, "deviceScaleFactor": 3, "mobile": true });
    browser.call("Emulation.setDeviceMetricsOverride", phone);

    assert_eq!(browser.text("summary"), "2 checked: 1 pass, 1 changed");
    assert_eq!(browser.text("title"), format!("{odd}@0"));
    assert_eq!(
        browser.evaluate("[document.images.length, document.documentElement.scrollWidth]"),
        json!([0, 360])
    );
    browser.click("#entries button:last-child");
    assert_eq!([browser.text("title"), browser.text("outcome")], ["a.frag@0", "pass"]);
    assert_eq!(browser.evaluate("$('evidence').hidden"), true);
}
