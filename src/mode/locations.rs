//! Sample positions: how they are written, and the patterns that they stand for.

use std::fmt::{self, Display};

use glam::{UVec2, Vec2};

use super::values::{Value, words};

words! {
    /// A pattern that exists at every sample count.
    NamedLayout {
        /// Vulkan's standard locations.
        Standard,
        /// Rows and columns.
        Ordered,
        /// A turned grid, in which no two samples share a row or a column.
        Rotated,
        /// Irregular, and no two samples share a row or a column.
        Scattered,
    }
}

/// Positions by name or by number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Layout {
    /// In a grid, each pixel gets its own turn, mirror image or draw of it.
    Named(NamedLayout),
    /// Sixteenths from each pixel's top left: every sample of the first pixel, then of the next in its row.
    Listed(Vec<[u8; 2]>),
}

/// The value of `locations=`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Locations {
    /// The pixels after which the pattern repeats: 1, 2 or 4 each way.
    pub grid: UVec2,
    /// The positions.
    pub layout: Layout,
}

/// Sample positions for a grid of pixels.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Pattern {
    /// The pixels after which it repeats.
    pub grid: UVec2,
    /// In 0..1 from each pixel's top left, ordered as in [`Layout::Listed`].
    pub positions: Vec<Vec2>,
}

impl Pattern {
    /// Vulkan's standard locations for 1, 2, 4, 8 or 16 samples.
    pub fn standard(samples: u32) -> Self {
        Locations { grid: UVec2::ONE, layout: Layout::Named(NamedLayout::Standard) }.pattern(samples)
    }

    /// Any number of well-spread positions: Hammersley's set, moved to the middle of its strata.
    pub fn spread(samples: u32) -> Self {
        let half_stratum = 0.5 / samples.next_power_of_two() as f32;
        let position = |i: u32| {
            Vec2::new((i as f32 + 0.5) / samples as f32, i.reverse_bits() as f32 / 2f32.powi(32) + half_stratum)
        };
        Self { grid: UVec2::ONE, positions: (0..samples).map(position).collect() }
    }

    /// Samples per pixel.
    pub fn samples(&self) -> u32 {
        self.positions.len() as u32 / self.grid.element_product()
    }

    /// The positions in one pixel.
    pub fn at(&self, pixel: UVec2) -> &[Vec2] {
        let (cell, samples) = (pixel % self.grid, self.samples() as usize);
        &self.positions[(cell.y * self.grid.x + cell.x) as usize * samples..][..samples]
    }

    /// Whether it can differ from pixel to pixel.
    pub fn is_grid(&self) -> bool {
        self.grid != UVec2::ONE
    }

    /// For each of another pattern's positions, the nearest of the first pixel's samples that is not yet taken.
    pub fn nearest_to(&self, other: &Self) -> Vec<u32> {
        let mut free = Vec::from_iter((0..).zip(self.at(UVec2::ZERO)));
        let take_nearest = |&wanted: &Vec2| {
            free.sort_by(|(_, a), (_, b)| b.distance_squared(wanted).total_cmp(&a.distance_squared(wanted)));
            free.pop().map(|(sample, _)| sample)
        };
        other.positions.iter().filter_map(take_nearest).collect()
    }

    /// The pixels of its grid, row by row.
    pub fn cells(&self) -> impl Iterator<Item = UVec2> {
        (0..self.grid.y).flat_map(|y| (0..self.grid.x).map(move |x| UVec2::new(x, y)))
    }

    /// Splits the first pixel's samples into equal groups of neighbours, as masks.
    /// Each group gathers round one of the standard locations for that number of groups.
    pub fn groups(&self, count: u32) -> Vec<u32> {
        let (samples, centres) = (self.at(UVec2::ZERO), Self::standard(count).positions);
        let mut pairs =
            Vec::from_iter((0..samples.len()).flat_map(|sample| (0..centres.len()).map(move |group| (sample, group))));
        let distance = |&(sample, group): &(usize, usize)| samples[sample].distance_squared(centres[group]);
        pairs.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let (mut groups, mut placed) = (vec![0u32; centres.len()], 0u32);
        for (sample, group) in pairs {
            if placed >> sample & 1 == 0 && groups[group].count_ones() < self.samples() / count {
                groups[group] |= 1 << sample;
                placed |= 1 << sample;
            }
        }
        groups
    }
}

impl Locations {
    /// The positions at a sample count, which a list must already match.
    pub fn pattern(&self, samples: u32) -> Pattern {
        let sixteenths = match &self.layout {
            Layout::Listed(positions) => positions.clone(),
            Layout::Named(name) => {
                (0..self.grid.element_product()).flat_map(|cell| name.in_cell(samples, cell)).collect()
            }
        };
        Pattern {
            grid: self.grid,
            positions: sixteenths.iter().map(|&[x, y]| Vec2::new(x.into(), y.into()) / 16.0).collect(),
        }
    }
}

impl NamedLayout {
    fn in_cell(self, samples: u32, cell: u32) -> Vec<[u8; 2]> {
        let count = samples as u8;
        // The middle of stratum `index` of `strata`.
        let middle = |index: u8, strata: u8| 16 / strata * index + 8 / strata;
        let positions: Vec<[u8; 2]> = match self {
            Self::Standard => standard(samples).to_vec(),
            Self::Ordered => {
                let columns = 1 << count.ilog2().div_ceil(2);
                (0..count).map(|i| [middle(i % columns, columns), middle(i / columns, count / columns)]).collect()
            }
            Self::Rotated => {
                let columns: &[u8] = match samples {
                    1 => &[0],
                    2 => &[1, 0],
                    4 => &[2, 0, 3, 1],
                    8 => &[1, 4, 7, 2, 5, 0, 3, 6],
                    _ => &[3, 7, 11, 15, 2, 6, 10, 14, 1, 5, 9, 13, 0, 4, 8, 12],
                };
                (0..).zip(columns).map(|(row, &column)| [middle(column, count), middle(row, count)]).collect()
            }
            Self::Scattered => {
                // A hash rather than a generator, so that a mode means the same positions in every release.
                let draw = |index: u8, axis: u8| xxhash_rust::xxh3::xxh3_64(&[count, cell as u8, index, axis]);
                let within = |stratum: u8, axis: u8| 16 / count * stratum + draw(stratum, axis) as u8 % (16 / count);
                let mut columns = Vec::from_iter(0..count);
                columns.sort_by_key(|&column| draw(column, 2));
                return (0..).zip(columns).map(|(row, column)| [within(column, 0), within(row, 1)]).collect();
            }
        };
        let mirror = |value: u8, bit: u32| if cell >> bit & 1 == 1 { (16 - value).min(15) } else { value };
        let turn = |[x, y]: [u8; 2]| if cell & 4 == 0 { [x, y] } else { [y, x] };
        positions.into_iter().map(|[x, y]| turn([mirror(x, 0), mirror(y, 1)])).collect()
    }
}

/// From the Vulkan specification's table of standard sample locations.
#[rustfmt::skip]
fn standard(samples: u32) -> &'static [[u8; 2]] {
    match samples {
        1 => &[[8, 8]],
        2 => &[[12, 12], [4, 4]],
        4 => &[[6, 2], [14, 6], [2, 10], [10, 14]],
        8 => &[[9, 5], [7, 11], [13, 9], [5, 3], [3, 13], [1, 7], [11, 15], [15, 1]],
        _ => &[
            [9, 9], [7, 5], [5, 10], [12, 7], [3, 6], [10, 13], [13, 11], [11, 3],
            [6, 14], [8, 1], [4, 2], [2, 12], [0, 8], [15, 4], [14, 15], [1, 0],
        ],
    }
}

impl Value for Locations {
    fn parse(text: &str) -> Result<Self, String> {
        let pair = |text: &str, separator: char, allowed: fn(u8) -> bool| -> Option<[u8; 2]> {
            let (x, y) = text.split_once(separator)?;
            Some([x.parse().ok()?, y.parse().ok()?]).filter(|pair| pair.iter().all(|&value| allowed(value)))
        };
        let (grid, layout) = text.split_once('/').unwrap_or(("1x1", text));
        let [width, height] = pair(grid, 'x', |side| matches!(side, 1 | 2 | 4))
            .ok_or("a grid whose sides are 1, 2 or 4, as in 2x2/rotated")?;
        let listed: Option<Vec<[u8; 2]>> =
            layout.split(':').map(|position| pair(position, ',', |value| value < 16)).collect();
        let layout = match listed {
            Some(positions) => Layout::Listed(positions),
            None => Layout::Named(
                NamedLayout::parse(layout).map_err(|names| format!("{names}, or x,y:x,y:… with each from 0 to 15"))?,
            ),
        };
        Ok(Self { grid: UVec2::new(width.into(), height.into()), layout })
    }
}

impl Display for Locations {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.grid != UVec2::ONE {
            write!(formatter, "{}x{}/", self.grid.x, self.grid.y)?;
        }
        match &self.layout {
            Layout::Named(name) => name.fmt(formatter),
            Layout::Listed(positions) => {
                formatter.write_str(&Vec::from_iter(positions.iter().map(|[x, y]| format!("{x},{y}"))).join(":"))
            }
        }
    }
}
