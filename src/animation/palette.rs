//! Reduces a frame to 255 colours, by cutting its colours in two where they vary most.
//!
//! Each pixel is touched twice and never searched for in the palette, which is what makes the usual
//! quantisers slower than drawing the frame. There is no dithering, since it crawls in motion.

/// Stands for a pixel that has no colour. It always gets index 0.
pub(super) const CLEAR: u32 = u32::MAX;

/// The most colours that are told apart; beyond that, low bits are dropped.
const MAX_BINS: usize = 1 << 15;

pub(super) struct Indexed {
    pub palette: Vec<[u8; 3]>,
    pub indices: Vec<u8>,
}

/// The pixels of one colour, or of a few that are very close.
#[derive(Clone, Copy)]
struct Bin {
    color: [u8; 3],
    id: u16,
    count: u32,
}

/// `pixels` hold red, green and blue from the low byte up.
pub(super) fn reduce(pixels: &[u32]) -> Indexed {
    // With three bits dropped there are just `MAX_BINS` colours.
    let masks = [0xff_ffff, 0xfc_fcfc, 0xf8_f8f8];
    let (mut bins, ids) =
        masks.into_iter().find_map(|mask| gather(pixels, mask)).expect("the last mask always fits");
    let mut index_of = vec![0; bins.len()];
    let mut groups = vec![Group::new(&mut bins[1..])];
    while groups.len() < 255 {
        let worst = (0..groups.len()).max_by(|&a, &b| groups[a].error.total_cmp(&groups[b].error));
        let Some(worst) = worst.filter(|&worst| groups[worst].bins.len() > 1) else { break };
        let halves = groups.swap_remove(worst).split();
        groups.extend(halves);
    }
    let mut palette = vec![[0; 3]];
    for group in groups {
        group.bins.iter().for_each(|bin| index_of[usize::from(bin.id)] = palette.len() as u8);
        palette.push(group.mean.map(|channel| channel.round() as u8));
    }
    Indexed { palette, indices: ids.iter().map(|&id| index_of[usize::from(id)]).collect() }
}

/// The bins, of which the first is for [`CLEAR`], and each pixel's. `None` if there are too many.
fn gather(pixels: &[u32], mask: u32) -> Option<(Vec<Bin>, Vec<u16>)> {
    const SLOT_BITS: u32 = 17;
    // An open hash table of bin ids, in which 0 is free.
    let mut slots = vec![0_u16; 1 << SLOT_BITS];
    let (mut keys, mut sums) = (vec![CLEAR], vec![[0_u64; 4]]);
    let mut ids = vec![0; pixels.len()];
    for (&pixel, id) in pixels.iter().zip(&mut ids).filter(|(pixel, _)| **pixel != CLEAR) {
        let key = pixel & mask;
        let mut slot = (key.wrapping_mul(0x9e37_79b1) >> (32 - SLOT_BITS)) as usize;
        while keys[usize::from(slots[slot])] != key {
            if slots[slot] != 0 {
                slot = (slot + 1) % (1 << SLOT_BITS);
            } else if keys.len() > MAX_BINS {
                return None;
            } else {
                slots[slot] = keys.len() as u16;
                keys.push(key);
                sums.push([0; 4]);
            }
        }
        *id = slots[slot];
        let ([r, g, b, _], sum) = (pixel.to_le_bytes(), &mut sums[usize::from(*id)]);
        *sum = [sum[0] + u64::from(r), sum[1] + u64::from(g), sum[2] + u64::from(b), sum[3] + 1];
    }
    let bin = |(id, [r, g, b, count]): (u16, [u64; 4])| {
        let color = [r, g, b].map(|sum| ((sum + count / 2) / count.max(1)) as u8);
        Bin { color, id, count: count as u32 }
    };
    Some(((0..).zip(sums).map(bin).collect(), ids))
}

/// Bins that will share an entry of the palette.
struct Group<'a> {
    bins: &'a mut [Bin],
    mean: [f64; 3],
    /// The channel that varies most, and the sum of its pixels' squared distances from the mean.
    channel: usize,
    error: f64,
}

impl<'a> Group<'a> {
    fn new(bins: &'a mut [Bin]) -> Self {
        let (mut count, mut sums, mut squares) = (0, [0_u64; 3], [0_u64; 3]);
        for bin in &*bins {
            count += u64::from(bin.count);
            for (channel, value) in bin.color.map(u64::from).into_iter().enumerate() {
                sums[channel] += u64::from(bin.count) * value;
                squares[channel] += u64::from(bin.count) * value * value;
            }
        }
        let mean = sums.map(|sum| sum as f64 / count.max(1) as f64);
        let errors = [0, 1, 2].map(|c| squares[c] as f64 - sums[c] as f64 * mean[c]);
        let channel = (0..3).max_by(|&a, &b| errors[a].total_cmp(&errors[b])).unwrap_or(0);
        Self { bins, mean, channel, error: errors[channel] }
    }

    /// The bins up to the mean, and those above it.
    fn split(self) -> [Self; 2] {
        let (limit, mut low) = (self.mean[self.channel] as u8, 0);
        for index in 0..self.bins.len() {
            // With no branch to mispredict: a high bin only trades places with another high one.
            let is_low = self.bins[index].color[self.channel] <= limit;
            self.bins.swap(low, index);
            low += usize::from(is_low);
        }
        let (low, high) = self.bins.split_at_mut(low);
        [Self::new(low), Self::new(high)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The root mean square of the error in each channel.
    fn error(pixels: &[u32]) -> f64 {
        let Indexed { palette, indices } = reduce(pixels);
        assert!(palette.len() <= 256);
        let squares = pixels.iter().zip(indices).flat_map(|(pixel, index)| {
            assert_eq!(index == 0, *pixel == CLEAR);
            let pairs = pixel.to_le_bytes().into_iter().zip(palette[usize::from(index)]);
            pairs.filter(move |_| index != 0).map(|(a, b)| u64::from(a.abs_diff(b)).pow(2))
        });
        (squares.sum::<u64>() as f64 / (3 * pixels.len()) as f64).sqrt()
    }

    #[test]
    fn up_to_255_colours_are_kept_exactly() {
        let mut random = fastrand::Rng::with_seed(5);
        for count in [0, 1, 2, 100, 255] {
            let mut colors: Vec<u32> = (0..count).map(|_| random.u32(..) & 0x07_0fff).collect();
            colors.push(CLEAR);
            let pixels: Vec<u32> = (0..5000).map(|_| colors[random.usize(..=count)]).collect();
            assert_eq!(error(&pixels), 0.0);
        }
    }

    #[test]
    fn noise_is_as_close_as_an_even_grid_would_be() {
        let mut random = fastrand::Rng::with_seed(6);
        let pixels: Vec<u32> = (0..100_000).map(|_| random.u32(..1 << 24)).collect();
        // A grid of 8x8x4 cells is off by 13.1.
        assert!(error(&pixels) < 13.5);
    }
}
