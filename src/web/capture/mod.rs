//! The page that draws a [`DrawList`] in WebGL 2, and saves the frame as a [`Capture`](crate::Capture).
//!
//! The list goes in as data, already in OpenGL's words. The scripts decide only what depends on the
//! driver's answers: which uniforms and attributes a program has, and where.

mod data;

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use self::data::Binding;
use super::{Base64, Packed, Page};
use crate::capture::{DRIVER, MEDIUMP_BITS, SUBPIXEL_BITS, TIME};
use crate::gles::{self, ALPHA_TEST, Layout, StateCalls, Variant};
use crate::raster::{Draw, DrawList, Mesh, Pass, TextureSource};
use crate::texture::{Sampler, Texture};
use crate::{Result, Size, memory};

const PAGE: Page = Page {
    style: include_str!("style.css"),
    body: include_str!("body.html"),
    scripts: &[
        include_str!("dialect.js"),
        include_str!("program.js"),
        include_str!("draw.js"),
        include_str!("png.js"),
        include_str!("main.js"),
    ],
};

/// Writes a page that draws `list`, which is the scene called `name` at `time` seconds, in any
/// browser with WebGL 2. Fails if the list is invalid, or a shader has no GLSL.
pub fn write_capture_page(
    path: impl AsRef<Path>,
    list: &DrawList,
    name: &str,
    time: f32,
) -> Result<()> {
    list.check()?;
    let draws = list.passes().flat_map(|pass| &pass.draws);
    memory::claim(draws.map(cost).fold(0, usize::saturating_add), "the page's draw calls")?;
    let mut shared = Shared::default();
    let passes = list.passes().enumerate();
    let passes = passes.map(|(index, pass)| shared.pass(pass, index < list.offscreen.len()));
    let passes: Vec<_> = passes.collect::<Result<_>>()?;
    let layouts: BTreeMap<_, _> = Layout::all()
        .map(|(code, Layout { scalar, columns, rows })| {
            (code, json!({ "scalar": format!("{scalar:?}"), "columns": columns, "rows": rows }))
        })
        .collect();
    let head = json!({
        "name": name, "time": time.to_string(), "fileName": crate::capture::file_name(name, time),
        "keywords": { "driver": DRIVER, "subpixelBits": SUBPIXEL_BITS, "mediumpBits": MEDIUMP_BITS, "time": TIME },
        "layouts": layouts,
    });
    let data = data::List {
        head,
        passes,
        empty_slot: shared.image(&Texture::unbound())?,
        programs: shared.programs.items,
        meshes: shared.meshes.items,
        textures: shared.textures.items,
        samplers: shared.samplers.items,
    };
    PAGE.write(path.as_ref(), &data)
}

/// About how many bytes describe `draw` and its mesh, with room for the lists to grow.
fn cost(draw: &Draw) -> usize {
    let items = draw.uniforms.iter().count() + draw.textures.len() + draw.mesh.attributes().len();
    1024 + 96 * items
}

/// Things of one kind, each written once however many draws use it.
struct Pool<K, V> {
    indices: HashMap<K, usize>,
    items: Vec<V>,
}

impl<K, V> Default for Pool<K, V> {
    fn default() -> Self {
        Self { indices: HashMap::new(), items: Vec::new() }
    }
}

impl<K: Eq + Hash, V> Pool<K, V> {
    fn index(&mut self, key: K, describe: impl FnOnce(&K) -> Result<V>) -> Result<usize> {
        if let Some(&index) = self.indices.get(&key) {
            return Ok(index);
        }
        self.items.push(describe(&key)?);
        Ok(*self.indices.entry(key).or_insert(self.items.len() - 1))
    }
}

/// What draws refer to by index.
#[derive(Default)]
struct Shared<'a> {
    programs: Pool<Variant, Value>,
    meshes: Pool<*const Mesh, data::Mesh<'a>>,
    textures: Pool<Texture, data::Texture>,
    samplers: Pool<Sampler, Value>,
}

impl<'a> Shared<'a> {
    fn pass(&mut self, pass: &'a Pass, is_offscreen: bool) -> Result<data::Pass<'a>> {
        let head = json!({
            "width": pass.size.width(), "height": pass.size.height(),
            "format": gles::format(pass.color_space), "samples": gles::sample_count(pass.samples),
            "hasTests": pass.has_tests(), "isFlipped": gles::is_flipped(pass, is_offscreen),
            "clear": gles::clear_color(pass), "plainState": StateCalls::new(&Default::default(), pass.size),
        });
        let draws = pass.draws.iter().map(|draw| self.draw(draw, pass));
        Ok(data::Pass { head, draws: draws.collect::<Result<_>>()? })
    }

    fn draw(&mut self, draw: &'a Draw, pass: &Pass) -> Result<data::Draw<'a>> {
        let program = self.programs.index(Variant::of(draw), |variant| {
            let [vertex, fragment] = variant.sources(&draw.material)?;
            Ok(json!({ "material": draw.material, "vertex": vertex, "fragment": fragment }))
        })?;
        let mesh = self.meshes.index(Arc::as_ptr(&draw.mesh), |_| Ok(mesh(&draw.mesh)))?;
        let limit = draw.state.alpha_test.map(|limit| f64::from(limit).to_ne_bytes().to_vec());
        let uniforms = draw.uniforms.iter().map(|(name, numbers)| (name, Base64::of(numbers)));
        let uniforms = uniforms.chain(limit.map(|bytes| (ALPHA_TEST, Base64(bytes.into()))));
        let textures =
            draw.textures.iter().map(|(name, source)| Ok((name.as_str(), self.binding(source)?)));
        Ok(data::Draw {
            program,
            mesh,
            uniforms: uniforms.collect(),
            textures: textures.collect::<Result<_>>()?,
            state: StateCalls::new(&draw.state, pass.size),
        })
    }

    fn binding(&mut self, source: &TextureSource) -> Result<Binding> {
        match *source {
            TextureSource::Image(ref texture) => self.image(texture),
            TextureSource::Pass(pass, sampler) => {
                Ok(Binding::Pass { pass, sampler: self.sampler(sampler)? })
            }
        }
    }

    /// With our own mipmaps, since OpenGL leaves it open how a driver would build them.
    fn image(&mut self, texture: &Texture) -> Result<Binding> {
        let index = self.textures.index(texture.clone(), |texture| {
            // The mipmaps, the steps between pixels, and those once packed.
            Size::of(texture.image())?.claim(3)?;
            let mipmaps = texture.mipmaps();
            let levels = std::iter::once(texture.image()).chain(&mipmaps).map(Packed::from);
            let format = gles::format(texture.sampler().color_space);
            Ok(data::Texture { format, levels: levels.collect() })
        })?;
        Ok(Binding::Image { texture: index, sampler: self.sampler(texture.sampler())? })
    }

    fn sampler(&mut self, sampler: Sampler) -> Result<usize> {
        self.samplers.index(sampler, |sampler| Ok(json!(gles::sampler_parameters(sampler))))
    }
}

fn mesh(mesh: &Mesh) -> data::Mesh<'_> {
    let attributes = mesh.attributes().iter().map(|attribute| data::Attribute {
        name: attribute.name(),
        width: attribute.width(),
        values: Base64::of(attribute.values()),
    });
    data::Mesh { indices: Base64::of(mesh.triangles()), attributes: attributes.collect() }
}
