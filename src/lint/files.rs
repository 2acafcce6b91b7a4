//! Finds the files to lint in a folder, and the other stage for a file of GLSL.

use std::path::{Path, PathBuf};

use crate::files::{Entry, Folder};
use crate::glsl::{File, GlslEffect, lexer};
use crate::input::looks_drawable;
use crate::{Material, Result};

/// The most files beside a fragment shader that are tried as its vertex shader.
const MOST_PARTNERS: usize = 16;

pub(super) fn ending(path: impl AsRef<Path>) -> String {
    path.as_ref().extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The shaders, Cocos effects and scenes under `folder`, in order, less what is hidden or what
/// `.gitignore` names. Cocos materials are left out, since their effects are in.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    files_under(&Folder::open(folder)?)
}

fn files_under(folder: &Folder) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for Entry { name, is_folder } in folder.list()? {
        if is_folder {
            found.extend(files_under(&folder.inner(&name))?);
            continue;
        }
        let path = folder.path.join(name);
        let is_wanted = match ending(&path).as_str() {
            // With a fragment shader of its name, it is linted as a part of that.
            "vert" => !path.with_extension("frag").is_file(),
            "mtl" => false,
            _ => path.is_file() && looks_drawable(&path),
        };
        found.extend(is_wanted.then_some(path));
    }
    Ok(found)
}

/// A file of GLSL with the stage that it lacks. For a fragment shader, that is the `.vert` of its
/// name, or else the usual one for a sprite, or else any `.vert` beside it that fits.
pub(super) fn open_glsl(path: &Path, defines: &[(String, String)]) -> Result<Material> {
    let (file, namesake) = (File::read(path)?, path.with_extension("vert"));
    if ending(path) == "vert" {
        let fragment = path.with_extension("frag");
        let fragment =
            if fragment.is_file() { File::read(fragment)? } else { plain_fragment(&file) };
        return GlslEffect::pair(&file, &fragment, defines).map(Material::new);
    }
    let with = |vertex: &PathBuf| GlslEffect::pair(&File::read(vertex)?, &file, defines);
    if namesake.is_file() {
        return with(&namesake).map(Material::new);
    }
    let effect = GlslEffect::bare(&file, defines).or_else(|error| {
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let beside = entries.map(|entry| path.with_file_name(entry.file_name()));
        let mut vertices: Vec<_> = beside.filter(|other| ending(other) == "vert").collect();
        vertices.sort();
        vertices.iter().take(MOST_PARTNERS).find_map(|vertex| with(vertex).ok()).ok_or(error)
    });
    effect.map(Material::new)
}

fn plain_fragment(vertex: &File) -> File {
    let is_version_300 = lexer::scan(&vertex.text, |tokens| {
        tokens.iter().map(|token| token.text).take(3).eq(["#", "version", "300"])
    });
    let text = match is_version_300 {
        true => "#version 300 es\nout lowp vec4 color; void main() { color = vec4(1.0); }",
        false => "void main() { gl_FragColor = vec4(1.0); }",
    };
    File { name: "<fragment shader>".to_owned(), text: text.to_owned() }
}
