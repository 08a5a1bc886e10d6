//! Runs experiments on the driver, and reads back what they left.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};

use super::attachments::{AttachedImage, Attachments};
use super::experiment::{Between, Draw, Experiment, Resolve, Tiles};
use super::fault::Fault;
use super::pipeline;
use crate::caps::{Caps, Format, Gpu};
use crate::features::{Feature, rate_image};
use crate::gpu::{Adapter, Binding, Buffer, Commands, Layout, Memory, Pipeline, Use};
use crate::shaders::{CHECK_FETCH_COMP, check_fetch_comp, check_record_frag};

/// Several times what any experiment needs.
const LOG_ENTRIES: usize = 1 << 15;

/// What one run of `shaders/check/record.frag` saw.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Invocation {
    pub pixel: UVec2,
    /// The probed position, in pixels.
    pub position: Vec2,
    /// Its triangle's index within the draw.
    pub triangle: u32,
    /// `gl_SampleMaskIn`, if the probe reads it.
    pub mask: u32,
    /// `gl_SampleID`, if the probe reads it.
    pub sample: u32,
    unused: u32,
}

/// Every sample of an image.
#[derive(Default)]
pub struct Samples {
    side: u32,
    count: u32,
    values: Vec<[f32; 4]>,
}

impl Samples {
    /// One sample. Depth, stencil and integers are in the first component.
    pub fn at(&self, pixel: UVec2, sample: u32) -> [f32; 4] {
        self.values[((pixel.y * self.side + pixel.x) * self.count + sample) as usize]
    }
}

/// What an experiment left. An attachment that it did not have, or that shaders cannot read, is empty.
pub struct Observed {
    pub color: Samples,
    pub depth_stencil: Samples,
    /// In no particular order.
    pub log: Vec<Invocation>,
}

impl Observed {
    /// The logged invocations by triangle and pixel.
    pub fn fragments(&self) -> HashMap<(usize, UVec2), Vec<Invocation>> {
        let mut fragments = HashMap::<_, Vec<_>>::new();
        for &invocation in &self.log {
            fragments.entry((invocation.triangle as usize, invocation.pixel)).or_default().push(invocation);
        }
        fragments
    }
}

/// A device to run experiments on.
pub struct Runner {
    /// What the driver advertises.
    pub caps: Caps,
    /// What the device was created with.
    pub enabled: BTreeSet<Feature>,
    /// Spoils every experiment while it is set.
    pub fault: Option<Fault>,
    commands: Commands,
    pipelines: Pipelines,
    log: Buffer,
}

/// Built once each, since compiling takes longer than all else that a check does.
struct Pipelines {
    layout: Arc<Layout>,
    by_description: HashMap<String, Pipeline>,
}

impl Pipelines {
    fn get(&mut self, key: String, build: impl FnOnce(&Arc<Layout>) -> Result<Pipeline>) -> Result<Pipeline> {
        if !self.by_description.contains_key(&key) {
            self.by_description.insert(key.clone(), build(&self.layout)?);
        }
        Ok(self.by_description[&key].clone())
    }
}

impl Runner {
    /// Creates a device with these features.
    pub fn open(gpu: &Gpu, enabled: BTreeSet<Feature>) -> Result<Self> {
        let device = gpu.open(&enabled, &[])?;
        Ok(Self {
            caps: gpu.caps.clone(),
            enabled,
            fault: None,
            commands: Commands::new(&device)?,
            pipelines: Pipelines {
                layout: Layout::new(&device, &[check_record_frag::SET0])?,
                by_description: HashMap::new(),
            },
            log: Buffer::new(&device, "log", (LOG_ENTRIES * size_of::<Invocation>()) as u64, Memory::GpuOnly)?,
        })
    }

    /// For properties that [`Caps`] does not hold.
    pub fn adapter(&self) -> &Adapter {
        &self.commands.device().adapter
    }

    /// Draws an experiment, and waits for it.
    pub fn run(&mut self, mut experiment: Experiment) -> Result<Observed> {
        self.fault.inspect(|fault| fault.spoil(&mut experiment));
        let records = experiment.draws.iter().any(|draw| draw.probe.records());
        self.commands.begin()?;
        let targets = Attachments::new(&mut self.commands, &self.caps, &experiment)?;
        self.commands.fill_buffer(&self.log, 0);
        let draws_per_pass = if experiment.between == Between::Nothing { experiment.draws.len() } else { 1 };
        for (index, draws) in experiment.draws.chunks(draws_per_pass).enumerate() {
            self.record_pass(&experiment, &targets, draws, index == 0)?;
        }
        if let (Some(Resolve::Command), Some(AttachedImage { image, resolved: Some(resolved), .. })) =
            (experiment.resolve, &targets.color)
        {
            self.commands.resolve_image(image, resolved);
        }
        let color = self.fetch(targets.color.as_ref(), experiment.fragment_mask)?;
        let depth_stencil = self.fetch(targets.depth_stencil.as_ref(), false)?;
        let log = records.then(|| self.copy_log()).transpose()?;
        self.commands.submit(&[], &[])?;
        self.commands.wait()?;

        let read = |(shape, buffer): (Samples, Buffer)| Samples {
            values: buffer.read((shape.side * shape.side * shape.count) as usize),
            ..shape
        };
        Ok(Observed {
            color: color.map(read).unwrap_or_default(),
            depth_stencil: depth_stencil.map(read).unwrap_or_default(),
            log: log.as_ref().map(read_log).transpose()?.unwrap_or_default(),
        })
    }

    fn record_pass(
        &mut self,
        experiment: &Experiment,
        targets: &Attachments,
        draws: &[Draw],
        first: bool,
    ) -> Result<()> {
        let device = self.commands.device().clone();
        let mut prepared = Vec::new();
        for draw in draws {
            let build = |layout: &_| Pipeline::graphics(&device, layout, &pipeline::describe(experiment, draw));
            let built = self.pipelines.get(pipeline::key(experiment, draw), build)?;
            prepared.push((draw, built, self.commands.upload(&pipeline::vertices(&draw.triangles))?));
        }
        let set = check_record_frag::Set0 { log: Binding::Buffer(&self.log.whole()) };
        let set = self.commands.descriptors(&self.pipelines.layout, 0, &set.in_order())?;
        let pass = targets.pass(&mut self.commands, experiment, first)?;
        self.commands.render(&pass, |commands| {
            if let (Some(Tiles::Palette(_)), Some((image, _))) = (&experiment.tiles, &targets.tiles) {
                rate_image::bind(commands, image);
            }
            for (draw, built, vertices) in &prepared {
                commands.bind(built);
                commands.bind_sets(built, 0, &[set]);
                commands.push(built, &(experiment.side as f32));
                pipeline::set_dynamic_state(commands, draw);
                commands.bind_vertices(vertices);
                commands.draw(0..3 * draw.triangles.len() as u32, 0..1);
            }
        });
        Ok(())
    }

    /// Records a copy of a target's samples; returns their shape, and the buffer that will hold them.
    fn fetch(&mut self, target: Option<&AttachedImage>, fragment_mask: bool) -> Result<Option<(Samples, Buffer)>> {
        let Some((target, image)) = target.and_then(|target| Some((target, target.readable()?))) else {
            return Ok(None);
        };
        let (device, side, count) = (self.commands.device().clone(), image.size().x, image.desc().samples);
        let shader = CHECK_FETCH_COMP.select(&[
            ("MULTISAMPLED", count > 1),
            ("INTEGER", matches!(target.format, Format::R16Uint | Format::S8)),
            ("FRAGMENT_MASK", fragment_mask),
        ]);
        let build = |_: &_| Pipeline::compute(&device, shader, &Vec::new());
        let fetch = self.pipelines.get(format!("{shader:?}"), build)?;
        let bytes = u64::from(side * side * count) * size_of::<[f32; 4]>() as u64;
        let buffer = Buffer::new(&device, "samples", bytes, Memory::GpuToCpu)?;
        let set = check_fetch_comp::Set0 { source: Binding::Texture(image), values: Binding::Buffer(&buffer.whole()) };
        self.commands.dispatch(&fetch, &set.in_order(), &[side, count], image.size())?;
        self.commands.use_buffer(&buffer, Use::Host);
        Ok(Some((Samples { side, count, values: Vec::new() }, buffer)))
    }

    fn copy_log(&mut self) -> Result<Buffer> {
        let copy = Buffer::new(self.commands.device(), "log copy", self.log.size(), Memory::GpuToCpu)?;
        self.commands.copy_buffer(&self.log.whole(), &copy, 0);
        self.commands.use_buffer(&copy, Use::Host);
        Ok(copy)
    }
}

/// The first entry's room holds the count.
fn read_log(buffer: &Buffer) -> Result<Vec<Invocation>> {
    let count = buffer.read::<u32>(1)[0] as usize;
    ensure!(count < LOG_ENTRIES, "the fragment shader ran {count} times, far more than there are samples");
    Ok(buffer.read(1 + count).split_off(1))
}
