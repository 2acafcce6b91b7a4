//! Drives headless Chromium through its DevTools protocol, over pipes so that no port is opened.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Only against hangs: nothing is timed.
const PATIENCE: Duration = Duration::from_secs(180);

/// Chromium reads descriptor 3 and writes 4. As root it starts only without its sandbox.
const LAUNCH: &str = r#"[ "$(id -u)" = 0 ] && set -- --no-sandbox "$@"
    exec "${CHROMIUM:-chromium}" --headless --remote-debugging-pipe --no-first-run --disable-quic \
    --disable-background-networking --disable-component-update --disable-sync \
    --use-angle=swiftshader --enable-unsafe-swiftshader "$@" 3<&0 4>&1 >/dev/null 2>&1"#;

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    /// What scripts have thrown, and what the page has asked the network for.
    pub faults: Vec<String>,
    folder: TempDir,
}

impl Browser {
    pub fn launch() -> Self {
        let folder = TempDir::new().unwrap();
        let profile = format!("--user-data-dir={}", folder.path().join("profile").display());
        let mut process = Command::new("sh")
            .args(["-c", LAUNCH, "sh", &profile])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let downloads = json!({ "behavior": "allow", "downloadPath": folder.path() });
        let mut browser =
            Self { process, replies, session: None, calls: 0, faults: Vec::new(), folder };
        browser.call("Browser.setDownloadBehavior", downloads);
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        browser.call("Runtime.enable", json!({}));
        browser.call("Network.enable", json!({}));
        browser
    }

    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let mut request = json!({ "id": self.calls, "method": method, "params": parameters });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        let requests = self.process.stdin.as_mut().unwrap();
        requests.write_all(format!("{request}\0").as_bytes()).expect("is Chromium installed?");
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium has ended. Is it installed?");
            let mut message: Value = serde_json::from_slice(&bytes).unwrap();
            let url = message["params"]["request"]["url"].as_str().unwrap_or("");
            if message["method"] == "Runtime.exceptionThrown" || url.starts_with("http") {
                self.faults.push(message["params"].to_string());
            }
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
        }
    }

    /// The value of a JavaScript expression, in which `$` finds an element by its id.
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let expression = format!("($ => {expression})(id => document.getElementById(id))");
        let request = json!({ "expression": expression, "returnByValue": true });
        let mut reply = self.call("Runtime.evaluate", request);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].take()
    }

    /// The text that an element shows.
    pub fn text(&mut self, id: &str) -> String {
        self.evaluate(&format!("$('{id}').innerText")).as_str().unwrap().to_owned()
    }

    pub fn wait_for(&mut self, condition: &str) {
        wait(condition, || {
            let is_true = self.evaluate(condition) == true;
            assert!(self.faults.is_empty(), "{:?}", self.faults);
            is_true
        });
    }

    pub fn open(&mut self, page: &Path) {
        self.evaluate("window.isOld = true");
        self.call("Page.navigate", json!({ "url": format!("file://{}", page.display()) }));
        self.wait_for("!window.isOld && document.readyState === 'complete'");
    }

    /// Clicks an element, at this share of its width and height.
    pub fn click_at(&mut self, selector: &str, [across, down]: [f64; 2]) {
        let point = self.evaluate(&format!(
            "{{ const target = document.querySelector('{selector}'); target.scrollIntoView();
                const box = target.getBoundingClientRect();
                return [box.x + {across} * box.width, box.y + {down} * box.height]; }}"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": point[0], "y": point[1], "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn click(&mut self, selector: &str) {
        self.click_at(selector, [0.5, 0.5]);
    }

    /// Does what a user does with a capture page. Gives the saved file, or the page's complaint.
    pub fn capture(&mut self, page: &Path) -> Result<PathBuf, String> {
        self.open(page);
        self.wait_for("$('progress').hidden && $('preview').complete");
        if self.evaluate("$('result').hidden") == true {
            return Err(self.text("reason"));
        }
        let name = self.evaluate("$('save').download");
        let saved = self.folder.path().join(name.as_str().unwrap());
        _ = std::fs::remove_file(&saved);
        self.click("#save");
        // The name is taken by an empty file until the download is whole.
        wait("the download", || saved.metadata().is_ok_and(|file| file.len() > 0));
        Ok(saved)
    }
}

fn wait(what: &str, mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium quits when its pipe closes.
        drop(self.process.stdin.take());
        _ = self.process.wait();
    }
}
