//! Guesses which name was meant.

/// The one of `known` that a misspelt `name` most likely means. Letter case costs nothing, and
/// one slip is forgiven for every three characters.
pub fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// Nobody types more, and comparing takes the square of the length.
    const LONGEST: usize = 64;
    let name = Some(name).filter(|name| name.len() <= LONGEST)?.to_lowercase();
    let allowed_slips = name.chars().count() / 3;
    known
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= allowed_slips)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|&(slips, _)| slips <= allowed_slips)
        .min()
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggestions_forgive_case_and_small_slips_only() {
        let known = ["USE_TEXTURE", "radius", "x"];
        assert_eq!(closest("use_texture", known), Some("USE_TEXTURE"));
        assert_eq!(closest("raduis", known), Some("radius"));
        assert_eq!(closest("y", known), None);
        assert_eq!(closest("speed", known), None);
    }
}
