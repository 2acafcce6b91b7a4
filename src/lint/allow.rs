//! Reads the comments that silence findings.

use super::{Finding, Kind};

/// Whether `pixelproof: allow(KIND)` is on the finding's line or in a comment of its own just above,
/// or `pixelproof: allow-file(KIND)` is anywhere in its file.
pub(super) fn is_allowed(finding: &Finding) -> bool {
    let (text, line) = (finding.diagnostic.file_text(), finding.location().line);
    if !text.contains("pixelproof:") {
        return false;
    }
    let allows = |text: &str, directive: &str| {
        let rests = text.split("pixelproof:").skip(1);
        let lists = rests.filter_map(|rest| rest.trim_start().strip_prefix(directive));
        let mut names =
            lists.filter_map(|list| list.split_once(')')).flat_map(|(list, _)| list.split(','));
        names.any(|name| name.trim().parse().is_ok_and(|kind: Kind| kind.covers(finding.kind)))
    };
    let is_comment = |text: &&str| {
        ["//", "/*", "#"].iter().any(|mark| text.trim_start_matches([' ', '\t']).starts_with(mark))
    };
    let above = line.checked_sub(2).and_then(|index| text.lines().nth(index)).filter(is_comment);
    allows(text, "allow-file(")
        || text.lines().nth(line - 1).into_iter().chain(above).any(|line| allows(line, "allow("))
}
