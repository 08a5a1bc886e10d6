//! The 4× patterns of six devices.
//!
//! The thresholds and masks were measured through WebGPU by the alpha-to-coverage-emulator project
//! (<https://github.com/kainino0x/alpha-to-coverage-emulator>), each on the device named here. That project steps
//! alpha by 1/25,000, so a threshold is good to about that. Other devices of a vendor may differ.

use crate::features::alpha_to_coverage::{AlphaPattern, Step};
use crate::mode::PatternName;

/// One device's figures.
struct Measured {
    device: &'static str,
    /// The side of its square block.
    side: u32,
    /// What the thresholds are fractions of.
    scale: f32,
    /// Whether an alpha exactly on a threshold still belongs to the step below.
    ties_fall: bool,
    /// Where each step after the empty one begins, and its masks as one hexadecimal digit per pixel.
    steps: &'static [(f32, u64)],
}

const NVIDIA: Measured = Measured {
    device: "NVIDIA GeForce RTX 3070",
    side: 1,
    scale: 2048.0,
    ties_fall: false,
    steps: &[(253.0, 0x8), (767.0, 0x9), (1281.5, 0xb), (1795.5, 0xf)],
};

const INTEL: Measured = Measured {
    device: "Intel HD Graphics 4400",
    side: 1,
    scale: 4.0,
    ties_fall: true,
    steps: &[(0.5, 0x1), (1.5, 0x3), (2.5, 0x7), (3.5, 0xf)],
};

#[rustfmt::skip]
const APPLE: Measured = Measured {
    device: "Apple M1 Pro",
    side: 2,
    scale: 255.0,
    ties_fall: false,
    steps: &[
        (7.5, 0x1000), (23.5, 0x1001), (39.5, 0x1101), (55.5, 0x1111), (71.5, 0x9111), (87.5, 0x9119),
        (103.5, 0x9919), (119.5, 0x9999), (135.5, 0xb999), (151.5, 0xb99b), (167.5, 0xbb9b), (183.5, 0xbbbb),
        (199.5, 0xfbbb), (215.5, 0xfbbf), (231.5, 0xffbf), (247.5, 0xffff),
    ],
};

#[rustfmt::skip]
const ARM: Measured = Measured {
    device: "Arm Mali-G78",
    side: 2,
    scale: 16.0,
    ties_fall: false,
    steps: &[
        (0.5, 0x0800), (1.5, 0x1800), (2.5, 0x1801), (3.5, 0x1881), (4.5, 0x1a81), (5.5, 0x5a81),
        (6.5, 0x5a85), (7.5, 0x5aa5), (8.5, 0x5ea5), (9.5, 0x7ea5), (10.5, 0x7ea7), (11.5, 0x7ee7),
        (12.5, 0x7fe7), (13.5, 0xffe7), (14.5, 0xffef), (15.5, 0xffff),
    ],
};

#[rustfmt::skip]
const AMD: Measured = Measured {
    device: "AMD Radeon RX 580",
    side: 2,
    scale: 32.0,
    ties_fall: false,
    steps: &[
        (1.0, 0x4000), (2.0, 0x2000), (3.0, 0x2004), (4.0, 0x1004), (5.0, 0x1404), (6.0, 0x1402),
        (7.0, 0x1442), (9.0, 0x5442), (10.0, 0x5242), (11.0, 0x5246), (12.0, 0x5245), (13.0, 0x5645),
        (14.0, 0x5625), (15.0, 0x5665), (17.0, 0xd665), (18.0, 0x7665), (19.0, 0x766d), (20.0, 0x756d),
        (21.0, 0x7d6d), (22.0, 0x7d67), (23.0, 0x7de7), (25.0, 0xfde7), (26.0, 0xf7e7), (27.0, 0xf7ef),
        (28.0, 0xf7df), (29.0, 0xffdf), (30.0, 0xff7f), (31.0, 0xffff),
    ],
};

#[rustfmt::skip]
const QUALCOMM: Measured = Measured {
    device: "Qualcomm Adreno 630",
    side: 4,
    scale: 255.0,
    ties_fall: false,
    steps: &[
        (0.5, 0x0000_0000_0010_0000), (15.5, 0x1080_0000_0001_0100), (31.5, 0x2010_0201_4180_0408),
        (47.5, 0x0281_1428_4202_2014), (63.5, 0x4128_8214_2841_1483), (79.5, 0x4925_1492_6168_8214),
        (95.5, 0x2946_96a1_6849_9496), (111.5, 0x1696_6969_9616_6969), (127.5, 0x6969_d699_696d_9696),
        (143.5, 0x79e9_9796_e979_9696), (159.5, 0xe9e5_7edb_679d_9e7e), (175.5, 0xb6d7_ed7b_d7be_7bed),
        (191.5, 0x7efd_b7de_ed7f_fbe7), (207.5, 0xdffb_f7ef_fbfe_ed7f), (223.5, 0xfffe_feff_7fff_ffdf),
        (239.5, 0xffff_ffff_ffbf_ffff), (254.5, 0xffff_ffff_ffff_ffff),
    ],
};

fn measured(name: PatternName) -> Option<Measured> {
    match name {
        PatternName::Nvidia => Some(NVIDIA),
        PatternName::Intel => Some(INTEL),
        PatternName::Apple => Some(APPLE),
        PatternName::Arm => Some(ARM),
        PatternName::Amd => Some(AMD),
        PatternName::Qualcomm => Some(QUALCOMM),
        PatternName::File => None,
    }
}

/// A vendor's 4× pattern; `None` for [`PatternName::File`].
pub fn built_in(name: PatternName) -> Option<AlphaPattern> {
    let Measured { side, scale, ties_fall, steps, .. } = measured(name)?;
    let masks = |digits: u64| (0..side * side).rev().map(|place| (digits >> (4 * place)) as u32 & 0xf).collect();
    let step = |&(numerator, digits): &(f32, u64)| {
        let threshold = numerator / scale;
        Step { alpha: if ties_fall { threshold.next_up() } else { threshold }, masks: masks(digits) }
    };
    let steps = [Step { alpha: 0.0, masks: masks(0) }].into_iter().chain(steps.iter().map(step)).collect();
    Some(AlphaPattern { samples: 4, block: [side; 2], steps })
}

/// The device on which a built-in pattern was measured.
pub fn built_in_device(name: PatternName) -> Option<&'static str> {
    measured(name).map(|measured| measured.device)
}
