//! The capture page and the report, in a real browser whose WebGL is SwiftShader.

mod browser;
mod capture;
mod report;
