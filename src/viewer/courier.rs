//! Carries finished pictures from the device that drew them to the one that shows them.
//!
//! On a GPU those are the same device. A software driver compiles and draws on its queue's thread, for seconds at a
//! time, so there the scene has a device of its own and the pictures cross through ordinary memory.

use std::sync::Arc;

use anyhow::Result;

use crate::gpu::{Buffer, Commands, Device, Image, ImageDesc, Memory, Use};

/// Serves one renderer.
pub struct Courier {
    window: Arc<Device>,
    /// Copies of the output, so that the window can show one while the next is drawn.
    pictures: Vec<Arc<Image>>,
    /// Between two devices: where the picture leaves one, and the batch that takes it to the other.
    crossing: Option<(Buffer, Commands)>,
}

impl Courier {
    pub fn new(drawing: &Arc<Device>, window: &Arc<Device>, output: &Image) -> Result<Self> {
        let bytes = 4 * output.size().as_u64vec2().element_product();
        let crossing = match Arc::ptr_eq(drawing, window) {
            true => None,
            false => Some((Buffer::new(drawing, "leaving picture", bytes, Memory::GpuToCpu)?, Commands::new(window)?)),
        };
        Ok(Self { window: window.clone(), pictures: Vec::new(), crossing })
    }

    /// Runs a batch that `draw` fills, and returns a copy of `output` as it then is. The copy is left alone for as
    /// long as anyone holds it, and so is never used by two threads at once.
    pub fn deliver(
        &mut self,
        commands: &mut Commands,
        output: &Image,
        draw: impl FnOnce(&mut Commands) -> Result<()>,
    ) -> Result<Arc<Image>> {
        let picture = self.spare_picture(output.desc())?;
        commands.run(|commands| {
            draw(commands)?;
            match &self.crossing {
                Some((buffer, _)) => commands.copy_to_host(output, buffer),
                None => {
                    commands.copy_image(output, &picture);
                    commands.use_image(&picture, Use::Read);
                }
            }
            Ok(())
        })?;
        if let Some((buffer, arriving)) = &mut self.crossing {
            arriving.run(|commands| {
                commands.write_image(&picture, 0, &buffer.read::<u32>(output.size().element_product() as usize))?;
                commands.use_image(&picture, Use::Read);
                Ok(())
            })?;
        }
        Ok(picture)
    }

    fn spare_picture(&mut self, like: &ImageDesc) -> Result<Arc<Image>> {
        if let Some(spare) = self.pictures.iter().find(|picture| Arc::strong_count(picture) == 1) {
            return Ok(spare.clone());
        }
        let picture = Image::new(&self.window, ImageDesc::storage("shown picture", like.size, like.format))?;
        Ok(self.pictures.push_mut(Arc::new(picture)).clone())
    }
}
