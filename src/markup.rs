//! Keeps users' text as text in the XML and HTML that is written without a script.

/// `text` for the inside of an element, or of an attribute in double quotes.
pub(crate) fn escape(text: &str) -> String {
    // XML 1.0 has no way at all to write these.
    let is_forbidden = |c: char| c < ' ' && !"\t\n\r".contains(c) || "\u{fffe}\u{ffff}".contains(c);
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace('"', "&quot;").replace(is_forbidden, "\u{fffd}")
}
