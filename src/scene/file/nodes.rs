//! Reads the tree, and makes the copies that it asks for.

use glam::{Vec2, Vec3};

use super::tracks::animated;
use super::value::{Table, Value};
use super::{Reader, figures, looks, state};
use crate::Result;
use crate::raster::TextureSource;
use crate::scene::{Canvas, Figure, Mask, Node, NodeId, limits};

const KEYS: &[&str] = &[
    "name", "position", "rotation", "scale", "opacity", "visible", "order", "sway", "copies",
    "grid", "spacing", "child",
];

/// What a node is under.
#[derive(Clone, Copy, Default)]
struct Ancestry {
    parent: Option<NodeId>,
    stencil_masks: usize,
}

pub(super) fn point(value: Value) -> Result<Vec3> {
    value.shaped("[x, y] or [x, y, z]", |numbers| match *numbers {
        [x, y] => Some(Vec3::new(x, y, 0.0)),
        [x, y, z] => Some(Vec3::new(x, y, z)),
        _ => None,
    })
}

fn rotation(value: Value) -> Result<Vec3> {
    value.shaped("degrees about z, or [x, y, z]", |numbers| match *numbers {
        [z] => Some(Vec3::new(0.0, 0.0, z)),
        [x, y, z] => Some(Vec3::new(x, y, z)),
        _ => None,
    })
}

fn scale(value: Value) -> Result<Vec3> {
    value.shaped("a number, [x, y] or [x, y, z]", |numbers| match *numbers {
        [all] => Some(Vec3::splat(all)),
        [x, y] => Some(Vec3::new(x, y, 1.0)),
        [x, y, z] => Some(Vec3::new(x, y, z)),
        _ => None,
    })
}

/// The columns and rows of a node's copies.
fn layout(table: Table) -> Result<[usize; 2]> {
    Ok(match table.one_of(&["copies", "grid"])? {
        Some(grid) if grid.key == "grid" => {
            figures::counts(grid, limits::NODES as i64)?.map(|count| count as usize)
        }
        Some(copies) => [copies.whole(1..=limits::NODES as i64)?, 1],
        None => table.refuse(&["spacing"], "needs `copies` or `grid`").map(|()| [1, 1])?,
    })
}

impl Reader<'_> {
    /// Adds the trees in `list` to `canvas`, which can read the passes before number `pass`.
    pub(super) fn trees(&mut self, list: Value, canvas: &mut Canvas, pass: usize) -> Result<()> {
        let earlier = self.tally;
        self.count(list, 1)?;
        self.tally.claim_since(&earlier).map_err(|error| list.blame(error))?;
        self.siblings(list, Ancestry::default(), canvas, pass)
    }

    /// Tallies the nodes that `list` would make, `times` over, without making them.
    fn count(&mut self, list: Value, times: usize) -> Result<()> {
        for value in list.tables()? {
            let table =
                value.table(&[KEYS, figures::KEYS, looks::SOURCES, looks::KEYS, state::KEYS])?;
            let copies = layout(table)?.into_iter().fold(times, usize::saturating_mul);
            self.tally.add_nodes(copies, value)?;
            let inherited =
                if looks::has_changes(table) { self.inherited_weight(table) } else { 0 };
            let weight = table.weight_without("child") + inherited;
            self.tally.add_values(copies.saturating_mul(weight), value)?;
            table.read("child", |children| self.count(children, copies))?;
        }
        Ok(())
    }

    fn siblings(
        &mut self,
        list: Value,
        above: Ancestry,
        canvas: &mut Canvas,
        pass: usize,
    ) -> Result<()> {
        for table in list.tables()?.into_iter().filter_map(Value::as_table) {
            let [columns, rows] = layout(table)?;
            let spacing = table.read("spacing", figures::pair)?;
            if spacing.is_none() && table.has("grid") {
                table.need("spacing")?;
            }
            let source_position = table.value.get_source_position();
            for index in 0..columns * rows {
                let table = table.copy(index, columns * rows);
                let mut node = self.node(table, canvas)?;
                if let Some(spacing) = spacing {
                    let across = (index % columns) as f32 - (columns - 1) as f32 / 2.0;
                    let up = (rows - 1) as f32 / 2.0 - (index / columns) as f32;
                    let offset = (Vec2::new(across, up) * spacing).extend(0.0);
                    node.position.edit(|position| *position += offset);
                }
                let stencil_masks = match &node.figure {
                    Some(figure) => check(table, figure, above.stencil_masks, pass)?,
                    None => above.stencil_masks,
                };
                let parent = Some(canvas.add_under(above.parent, node));
                canvas.source_positions.push(source_position);
                if let Some(children) = table.get("child") {
                    self.siblings(children, Ancestry { parent, stencil_masks }, canvas, pass)?;
                }
            }
        }
        Ok(())
    }

    fn node(&mut self, table: Table, canvas: &Canvas) -> Result<Node> {
        let mut node = Node { figure: self.figure(table, &canvas.camera)?, ..Node::default() };
        let opacity = |value: Value| value.number_that("0 to 1", |n| (0.0..=1.0).contains(&n));
        table.fill("name", &mut node.name, |name| name.text().map(str::to_owned))?;
        table.fill("position", &mut node.position, animated(point))?;
        table.fill("rotation", &mut node.rotation, animated(rotation))?;
        table.fill("scale", &mut node.scale, animated(scale))?;
        table.fill("opacity", &mut node.opacity, animated(opacity))?;
        table.fill("visible", &mut node.visible, animated(Value::flag))?;
        table.fill("order", &mut node.order, |order| {
            order.whole(i32::MIN.into()..=i32::MAX.into())
        })?;
        table.fill("sway", &mut node.sways, Value::flag)?;
        Ok(node)
    }
}

/// Refuses a figure that cannot be drawn where it is. Returns how many stencil masks its node's
/// children are under.
fn check(table: Table, figure: &Figure, stencil_masks: usize, pass: usize) -> Result<usize> {
    let refuse = |keys: &[&str], message: String| {
        Err(table.first_of(keys).unwrap_or(table.value).error(message).into())
    };
    let material = &figure.look.material;
    for slot in material.effect().slots() {
        if matches!(material.texture(slot), TextureSource::Pass(index, _) if index >= pass) {
            let message = format!("`{}` reads a pass that is not drawn before this one", slot.name);
            return refuse(&["image", "textures", "material"], message);
        }
    }
    if figure.mask.is_some() && !table.has("child") {
        return refuse(&["mask"], "a mask cuts its node's children, but there are none".to_owned());
    }
    let depth = stencil_masks + usize::from(figure.mask.is_some_and(|mask| mask != Mask::Scissor));
    if depth > Mask::MAX_DEPTH {
        return refuse(&["mask"], format!("stencil masks nest more than {} deep", Mask::MAX_DEPTH));
    }
    if depth > 0 && figure.look.state.stencil.is_some() {
        let message = "`stencil` cannot be set under a mask, which sets it".to_owned();
        return refuse(&["stencil", "material"], message);
    }
    Ok(depth)
}
