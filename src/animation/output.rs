//! Tells the kind of animation from the name that a user gives it.

use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Where an animation goes, and in what form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output {
    /// A looping GIF, with up to 255 colours a frame. It is a preview, and not exact.
    Gif(PathBuf),
    /// A looping animated PNG, which is exact.
    Apng(PathBuf),
    /// A PNG for each frame.
    Numbered(Numbering),
}

/// The names of numbered PNGs, which count from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Numbering {
    folder: PathBuf,
    prefix: String,
    digits: usize,
    suffix: String,
}

impl Numbering {
    /// The file of frame number `frame`.
    pub fn path(&self, frame: u32) -> PathBuf {
        let Self { folder, prefix, digits, suffix } = self;
        // A format's own padding panics past a width of 65,535.
        let number = frame.to_string();
        let zeros = "0".repeat(digits.saturating_sub(number.len()));
        folder.join(format!("{prefix}{zeros}{number}{suffix}"))
    }

    /// Identifies frame `index` of this pattern. The separator cannot occur in a file name.
    pub(super) fn format_marker(&self, index: u32) -> String {
        let [prefix, suffix] = [&self.prefix, &self.suffix].map(|text| text.escape_default());
        format!("{prefix}/{}/{suffix}/{index}", self.digits.max(1))
    }

    /// The frame numbers of the files in the directory that have these names, in ascending order.
    pub(super) fn list_existing_indices(&self) -> Result<Vec<u32>> {
        let directory = Path::new(".").join(&self.folder);
        if !directory.is_dir() {
            return Ok(Vec::new());
        }
        let parse_index = |name: &str| {
            let index =
                name.strip_prefix(&self.prefix)?.strip_suffix(&self.suffix)?.parse().ok()?;
            self.path(index).ends_with(name).then_some(index)
        };
        let entries = directory.read_dir().map_err(|cause| Error::read(&self.folder, cause))?;
        let mut indices: Vec<_> = entries
            .flatten()
            .filter_map(|entry| parse_index(entry.file_name().to_str()?))
            .collect();
        indices.sort_unstable();
        Ok(indices)
    }

    /// Looks for `####`, or for `%04d` or `%d` as in FFmpeg.
    fn in_name(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let hashes = || {
            let (ahead, suffix) = name.split_at(name.rfind('#')? + 1);
            let prefix = ahead.trim_end_matches('#');
            Some((prefix, ahead.len() - prefix.len(), suffix))
        };
        let percent = || {
            let (prefix, rest) = name.rsplit_once('%')?;
            let (digits, suffix) = rest.split_once('d')?;
            Some((prefix, format!("0{digits}").parse::<u8>().ok()?.into(), suffix))
        };
        let (prefix, digits, suffix) = percent().or_else(hashes)?;
        let folder = path.parent()?.to_owned();
        Some(Self { folder, prefix: prefix.to_owned(), digits, suffix: suffix.to_owned() })
    }
}

impl Output {
    /// A GIF for `a.gif`, an APNG for `a.apng` or `a.png`, and numbered PNGs for `a-####.png`,
    /// `a-%04d.png` or a folder such as `frames/`.
    pub fn from_path(path: impl Into<PathBuf>) -> Result<Self> {
        let path = path.into();
        let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        if is_folder {
            let (prefix, suffix) = (String::new(), ".png".to_owned());
            return Ok(Self::Numbered(Numbering { folder: path, prefix, digits: 4, suffix }));
        }
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "gif" => Ok(Self::Gif(path)),
            "apng" => Ok(Self::Apng(path)),
            "png" => Ok(Numbering::in_name(&path).map_or(Self::Apng(path), Self::Numbered)),
            _ => Err(Error::Invalid(format!(
                "`{}` is not a name for an animation, such as a.gif, a.apng, a-####.png or frames/",
                path.display()
            ))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_picks_the_form() {
        for (name, seventh) in [
            ("out/a-###.png", "out/a-007.png"),
            ("a%04d.PNG", "a0007.PNG"),
            ("#1/%d.png", "#1/7.png"),
            (&format!("{}.png", "#".repeat(66_000)), &format!("{}7.png", "0".repeat(65_999))),
            ("frames/", "frames/0007.png"),
        ] {
            let Ok(Output::Numbered(numbering)) = Output::from_path(name) else { panic!("{name}") };
            assert_eq!(numbering.path(7), Path::new(seventh));
        }
        assert_eq!(Output::from_path("a.GIF").unwrap(), Output::Gif("a.GIF".into()));
        assert_eq!(Output::from_path("50% red.png").unwrap(), Output::Apng("50% red.png".into()));
        assert!(Output::from_path("a.mp4").is_err());
    }
}
