//! Divides the stencil buffer's bits between a pass's masks and its materials.
//!
//! A mask needs its bit to be zero when it starts, and leaves it zero when it ends. So if a material
//! uses the stencil before a mask, the masks' bits are removed from every material's state.

use crate::raster::{Draw, Stencil, StencilOp};

/// The low bits that a counting material is expected to need, as a carry cannot skip a bit.
const COUNTER_BITS: u8 = 0x0f;

/// Edits the stencil state of `draws`. `is_masked` is set for each draw whose state comes from a
/// mask, in which nesting level n uses bit 7 - n.
pub(super) fn reserve_mask_bits(draws: &mut [Draw], is_masked: &[bool]) {
    let (mut level_bits, mut material_bits, mut selected_bits) = (0_u8, 0, 0);
    let (mut has_material_stencil, mut has_conflict) = (false, false);
    for (draw, &is_masked) in draws.iter().zip(is_masked) {
        let Some(stencil) = draw.state.stencil else { continue };
        if is_masked {
            level_bits |= get_level_bits(stencil);
            has_conflict |= has_material_stencil;
        } else {
            material_bits |= get_significant_bits(stencil);
            selected_bits |= get_selected_bits(stencil);
            has_material_stencil = true;
        }
    }
    if !has_conflict {
        return;
    }

    // From the top down, starting with the bits that no material depends on.
    let mut assigned: [u8; 8] = std::array::from_fn(|level| 0x80 >> level);
    assigned.sort_by_key(|bit| (bit & material_bits != 0, bit & selected_bits != 0));
    let remap = |bits: u8| -> u8 {
        (0..8).filter(|level| bits & (0x80 >> level) != 0).map(|level| assigned[level]).sum()
    };
    let reserved = remap(level_bits);
    let lost_bits = reserved & (material_bits | selected_bits);
    if lost_bits != 0 {
        log::warn!(
            "warning: too few stencil bits are free for the masks, so materials neither read nor write \
             bits {lost_bits:#010b}; use fewer bits in `reference`, `read_mask` and `write_mask`"
        );
    }
    for (draw, &is_masked) in draws.iter_mut().zip(is_masked) {
        let Some(stencil) = &mut draw.state.stencil else { continue };
        for bits in [&mut stencil.reference, &mut stencil.read_mask, &mut stencil.write_mask] {
            *bits = if is_masked { remap(*bits) } else { *bits & !reserved };
        }
    }
}

/// The bit that a mask's own draw writes, or the bits that a draw under masks is tested against.
fn get_level_bits(stencil: Stencil) -> u8 {
    if stencil.on_pass == StencilOp::Keep { stencil.read_mask } else { stencil.write_mask }
}

/// The bits without which a material's stencil state would behave differently.
fn get_significant_bits(stencil: Stencil) -> u8 {
    use StencilOp::{Decrement, DecrementWrap, Increment, IncrementWrap};
    let is_counter =
        [stencil.on_fail, stencil.on_depth_fail, stencil.on_pass].iter().any(|operation| {
            matches!(operation, Increment | Decrement | IncrementWrap | DecrementWrap)
        });
    stencil.reference | if is_counter { stencil.write_mask & COUNTER_BITS } else { 0 }
}

/// The bits that a material selects with a `read_mask` or `write_mask` other than the default.
fn get_selected_bits(stencil: Stencil) -> u8 {
    let masks = [stencil.read_mask, stencil.write_mask];
    masks.into_iter().filter(|&mask| mask != u8::MAX).fold(0, |bits, mask| bits | mask)
}
