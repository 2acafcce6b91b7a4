//! The real window, on a virtual X server of its own, driven by xdotool and read from its screen.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use pixelproof::files;

/// Places in a window of the default size.
const STAGE: [u32; 2] = [590, 300];
const FIRST_SLIDER: [[u32; 2]; 2] = [[16, 115], [250, 115]];

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Desktop {
    _server: Running,
    display: String,
    folder: tempfile::TempDir,
}

fn pixelproof() -> Command {
    Command::new(env!("CARGO_BIN_EXE_pixelproof"))
}

impl Desktop {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -nolisten tcp -noreset -screen 0 1280x720x24 -fbdir".split(' '));
        let server = server.arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let (mut server, mut number) = (Running(server.expect("Xvfb is installed")), String::new());
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self { _server: server, display: format!(":{}", number.trim()), folder }
    }

    fn view(&self, arguments: &[&str]) -> Running {
        let mut command = pixelproof();
        command
            .arg("view")
            .args(arguments)
            .env("DISPLAY", &self.display)
            .current_dir(self.folder.path());
        Running(command.spawn().unwrap())
    }

    fn xdotool(&self, commands: &str) -> String {
        let output = Command::new("xdotool")
            .args(commands.split(' '))
            .env("DISPLAY", &self.display)
            .output();
        String::from_utf8(output.expect("xdotool is installed").stdout).unwrap()
    }

    fn title(&self) -> String {
        self.xdotool("search --name pixelproof getwindowname")
    }

    /// The window only polls the buttons, so each is held for a while.
    fn drag(&self, [x, y]: [u32; 2], [to_x, to_y]: [u32; 2]) {
        self.xdotool(&format!(
            "mousemove {x} {y} sleep 0.1 mousedown 1 sleep 0.15 mousemove {to_x} {to_y} sleep 0.15 mouseup 1 sleep 0.1"
        ));
    }

    /// The screen's pixels, from the server's XWD file.
    fn screen(&self) -> Vec<[u8; 3]> {
        let file = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let pixels = file[file.len() - 4 * 1280 * 720..].as_chunks().0.iter();
        pixels.map(|&[blue, green, red, _]| [red, green, blue]).collect()
    }

    fn color(&self, [x, y]: [u32; 2]) -> [u8; 3] {
        self.screen()[(y * 1280 + x) as usize]
    }

    /// Does `action` until `holds`. The limit only keeps a failure from hanging.
    #[track_caller]
    fn repeat(&self, action: impl Fn(), holds: impl Fn() -> bool) {
        let start = Instant::now();
        while !holds() {
            let is_late = start.elapsed() > Duration::from_secs(60);
            assert!(
                !is_late,
                "the title is {:?}, and the stage {:?}",
                self.title(),
                self.color(STAGE)
            );
            action();
            std::thread::sleep(Duration::from_millis(30));
        }
    }

    #[track_caller]
    fn expect(&self, holds: impl Fn() -> bool) {
        self.repeat(|| {}, holds);
    }
}

/// Red follows the slider, and green counts the frames.
fn write_shader(path: &Path, blue: &str) {
    let text = format!(
        "precision highp float; uniform float level, u_time;\nvoid main() {{\n\
         float frame = mod(floor(u_time * 60.0 + 0.5), 256.0);\n\
         gl_FragColor = vec4(level, frame / 255.0, {blue}, 1.0);\n}}"
    );
    files::write_whole(path, |file| Ok(file.write_all(text.as_bytes())?)).unwrap();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_window_plays_pauses_steps_traces_and_reloads() {
    let desktop = Desktop::start();
    let shader = desktop.folder.path().join("live.frag");
    write_shader(&shader, "0.0");
    let _window = desktop.view(&["live.frag"]);
    let stage = || desktop.color(STAGE);
    desktop.expect(|| matches!(stage(), [0, 5..=255, 0]));

    desktop.xdotool("mousemove 600 400 key space Home");
    desktop.expect(|| desktop.title().contains("paused at 0.000 s") && stage() == [0; 3]);
    desktop.xdotool("key Right Right Right Right Left");
    desktop.expect(|| desktop.title().contains("paused at 0.050 s") && stage() == [0, 3, 0]);

    desktop.repeat(|| desktop.drag(FIRST_SLIDER[0], FIRST_SLIDER[1]), || stage() == [255, 3, 0]);

    // The first step is `frame`, which is 3 and so white on a scale that is fitted to it.
    desktop.xdotool("key Down");
    desktop.expect(|| stage() == [255; 3]);
    desktop.xdotool("key Up");

    let pixel = [STAGE[0] + 40, STAGE[1] + 40];
    desktop
        .repeat(|| desktop.drag(pixel, pixel), || desktop.title().contains("is [255, 3, 0, 255]"));

    let error_text = || {
        desktop
            .screen()
            .iter()
            .filter(|&&[r, g, b]| r > 200 && g > 80 && g < 110 && b > 100 && b < 130)
            .count()
    };
    assert_eq!(error_text(), 0);
    write_shader(&shader, "oops");
    desktop.expect(|| desktop.title().contains("error") && error_text() > 100);
    assert_eq!(stage(), [255, 3, 0], "the last good frame stays");
    write_shader(&shader, "1.0");
    desktop.expect(|| !desktop.title().contains("error") && stage() == [255, 3, 255]);

    desktop.xdotool("key ctrl+s");
    let saved = desktop.folder.path().join("live-1.png");
    desktop.expect(|| {
        files::read_image(&saved).is_ok_and(|picture| picture[(9, 9)].0 == [255, 3, 255, 255])
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_gallery_opens_an_effect() {
    let desktop = Desktop::start();
    let _window = desktop.view(&[]);
    desktop.repeat(|| desktop.drag([150, 140], [150, 140]), || desktop.title().starts_with("ring"));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_so_and_suggests_render() {
    let output = pixelproof().args(["view", "ring"]).env_remove("DISPLAY").output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(message.contains("no display") && message.contains("pixelproof render"), "{message}");
}
