//! The first part of a mode, which sets its sample counts.

use std::fmt;

use strum::IntoEnumIterator;

use crate::error::BadInput;

const COUNTS: [u32; 4] = [2, 4, 8, 16];
const MOST_ACCUMULATED: u32 = 4096;

/// The vendors' modes that store fewer colours than they have coverage samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
#[expect(missing_docs, reason = "`counts` says what each is")]
pub enum CoverageStorage {
    Csaa8,
    Csaa8q,
    Csaa16,
    Csaa16q,
    Eqaa2f4,
    Eqaa4f8,
    Eqaa4f16,
    Eqaa8f16,
}

impl CoverageStorage {
    /// Coverage samples, and stored colours and depths.
    pub fn counts(self) -> (u32, u32) {
        match self {
            Self::Eqaa2f4 => (4, 2),
            Self::Csaa8 | Self::Eqaa4f8 => (8, 4),
            Self::Csaa8q => (8, 8),
            Self::Csaa16 | Self::Eqaa4f16 => (16, 4),
            Self::Csaa16q | Self::Eqaa8f16 => (16, 8),
        }
    }
}

/// How many samples there are, and of what.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Base {
    /// One sample.
    #[default]
    None,
    /// N samples, shaded per pixel.
    Msaa(u32),
    /// N samples, each shaded.
    Ssaa(u32),
    /// N raster samples and M colour samples.
    Mixed(u32, u32),
    /// N raster samples, one colour sample and no depth.
    Over(u32),
    /// CSAA or EQAA.
    Coverage(CoverageStorage),
    /// The average of N jittered frames.
    Accum(u32),
    /// Exact area coverage.
    Area,
    /// Half the pixels each frame.
    Checkerboard,
    /// Supersampling only where it pays.
    Adaptive,
}

impl Base {
    /// Every base, with `accum16` standing for all of its kind.
    pub fn all() -> impl Iterator<Item = Self> {
        let mixed = COUNTS
            .into_iter()
            .flat_map(|n| [1, 2, 4, 8].into_iter().filter(move |&m| m < n).map(move |m| Self::Mixed(n, m)));
        let counted = [Self::Msaa, Self::Ssaa, Self::Over].into_iter().flat_map(|base| COUNTS.map(base));
        let rest = [Self::Accum(16), Self::Area, Self::Checkerboard, Self::Adaptive];
        [Self::None]
            .into_iter()
            .chain(counted)
            .chain(mixed)
            .chain(CoverageStorage::iter().map(Self::Coverage))
            .chain(rest)
    }

    /// `None` if the text does not even look like a base.
    pub(super) fn parse(text: &str) -> Option<Result<Self, BadInput>> {
        if let Some(base) = Self::all().find(|base| base.to_string() == text) {
            return Some(Ok(base));
        }
        let (family, count) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
        let expected = match (family, count.parse()) {
            ("accum", Ok(count @ 2..=MOST_ACCUMULATED)) => return Some(Ok(Self::Accum(count))),
            ("accum", _) => format!("a count from 2 to {MOST_ACCUMULATED}, as in accum16"),
            ("msaa" | "ssaa" | "over", _) => format!("a count of 2, 4, 8 or 16, as in {family}4"),
            ("mixed", _) => "N/M, with N of 2, 4, 8 or 16 and a smaller M of 1, 2, 4 or 8, as in mixed8/2".to_owned(),
            _ => return None,
        };
        Some(Err(BadInput(format!("bad mode {text:?}: {family} takes {expected}"))))
    }

    /// Raster samples per pixel. The planner chooses those of `adaptive`, which has at least this many.
    pub fn samples(self) -> u32 {
        match self {
            Self::None => 1,
            Self::Msaa(n) | Self::Ssaa(n) | Self::Mixed(n, _) | Self::Over(n) | Self::Accum(n) => n,
            Self::Coverage(storage) => storage.counts().0,
            // Only to tell how fragments overlap.
            Self::Area => 16,
            Self::Checkerboard => 2,
            Self::Adaptive => 4,
        }
    }
}

impl fmt::Display for Base {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => write!(formatter, "none"),
            Self::Msaa(n) => write!(formatter, "msaa{n}"),
            Self::Ssaa(n) => write!(formatter, "ssaa{n}"),
            Self::Mixed(n, m) => write!(formatter, "mixed{n}/{m}"),
            Self::Over(n) => write!(formatter, "over{n}"),
            Self::Coverage(storage) => write!(formatter, "{storage}"),
            Self::Accum(n) => write!(formatter, "accum{n}"),
            Self::Area => write!(formatter, "area"),
            Self::Checkerboard => write!(formatter, "checkerboard"),
            Self::Adaptive => write!(formatter, "adaptive"),
        }
    }
}
