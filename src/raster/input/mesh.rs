//! Indexed triangles with named vertex attributes.

use glam::Vec4;

use crate::{Error, Result};

/// One named value for every vertex.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    name: String,
    width: usize,
    values: Vec<f32>,
}

impl Attribute {
    /// An attribute of one to four components. A shader that reads more sees (0, 0, 0, 1).
    pub fn new<const WIDTH: usize>(
        name: &str,
        values: impl IntoIterator<Item = [f32; WIDTH]>,
    ) -> Self {
        const { assert!(WIDTH >= 1 && WIDTH <= 4, "an attribute has one to four components") };
        Self {
            name: name.to_owned(),
            width: WIDTH,
            values: values.into_iter().collect::<Vec<_>>().into_flattened(),
        }
    }

    /// The vertex input that it feeds.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Components per vertex.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The components of each vertex in turn.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// Each vertex's value as a shader that reads four components sees it.
    pub(crate) fn widened(&self) -> impl Iterator<Item = Vec4> {
        self.values.chunks_exact(self.width).map(|given| Self::widen(given.iter().copied()))
    }

    /// Missing components are those of (0, 0, 0, 1), as in OpenGL.
    pub(crate) fn widen(components: impl Iterator<Item = f32>) -> Vec4 {
        let mut value = Vec4::W;
        components.take(4).enumerate().for_each(|(place, component)| value[place] = component);
        value
    }

    /// The values of the vertices at these indices.
    pub(crate) fn select(&self, indices: &[u32]) -> Self {
        let row = |&index: &u32| &self.values[index as usize * self.width..][..self.width];
        let values = indices.iter().flat_map(row).copied().collect();
        Self { name: self.name.clone(), width: self.width, values }
    }

    fn vertex_count(&self) -> usize {
        self.values.len() / self.width
    }
}

/// Triangles whose indices are known to be valid.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    attributes: Vec<Attribute>,
    triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// Fails if the attributes differ in length, or an index is past their end.
    pub fn new(attributes: Vec<Attribute>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        let mesh = Self { attributes, triangles };
        let count = mesh.vertex_count();
        if let Some(odd) =
            mesh.attributes.iter().find(|attribute| attribute.vertex_count() != count)
        {
            let (name, first) = (&odd.name, &mesh.attributes[0].name);
            return Err(Error::Invalid(format!(
                "`{name}` has {} vertices, but `{first}` has {count}",
                odd.vertex_count()
            )));
        }
        let indices = mesh.triangles.as_flattened();
        if let Some(place) = indices.iter().position(|&index| index as usize >= count) {
            let (triangle, index) = (place / 3, indices[place]);
            return Err(Error::Invalid(format!(
                "triangle {triangle} uses vertex {index}, but there are only {count}"
            )));
        }
        Ok(mesh)
    }

    /// Every attribute.
    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes
    }

    /// The attribute called `name`.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// The vertex indices of each triangle, in draw order.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// How many vertices there are.
    pub fn vertex_count(&self) -> usize {
        self.attributes.first().map_or(0, Attribute::vertex_count)
    }
}
