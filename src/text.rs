//! Decodes text files.

/// Decodes `bytes` in the encoding of their BOM, or else as UTF-8. Also returns whether any were
/// malformed; those become U+FFFD. A CR that ends a line by itself becomes LF.
pub(crate) fn decode_bytes(bytes: &[u8]) -> (String, bool) {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let mut parts = text.split('\r');
    let mut normalized = String::with_capacity(text.len());
    normalized.extend(parts.next());
    for part in parts {
        normalized.extend([if part.starts_with('\n') { "\r" } else { "\n" }, part]);
    }
    (normalized, is_malformed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decoding_keeps_the_lines_for_any_encoding_and_line_ends() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let lines: Vec<_> =
                (0..random.usize(1..6)).map(|_| ["a", "\\", "色 b"][random.usize(..3)]).collect();
            let mut text = "\u{feff}".to_owned();
            for line in &lines {
                text.extend([line, ["\n", "\r", "\r\n"][random.usize(..3)]]);
            }
            let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for (decoded, is_malformed) in [text.as_bytes(), &utf16].map(decode_bytes) {
                assert!(!is_malformed && decoded.lines().eq(lines.iter().copied()), "{text:?}");
            }
        }
    }
}
