//! The instance and the validation layer.

use std::ffi::{CStr, CString, c_void};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use ash::{ext, khr, vk};
use parking_lot::Mutex;

use super::Adapter;

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
const DRIVER_REMEDY: &str = "install your GPU's Vulkan driver, or lavapipe (Debian: mesa-vulkan-drivers)";

/// Process-wide, so that errors reported while the instance is being destroyed are seen too.
static VALIDATION_ERRORS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// A Vulkan instance.
pub struct Instance {
    /// The loader.
    pub entry: ash::Entry,
    /// The handle and its functions.
    pub raw: ash::Instance,
    extensions: Vec<CString>,
    /// Present under validation.
    pub(super) messenger: Option<vk::DebugUtilsMessengerEXT>,
}

impl Instance {
    /// Creates an instance with those of the `wanted` extensions that the loader offers. `validate` adds the validation
    /// layer and its synchronization checks.
    pub fn new(validate: bool, wanted: &[&CStr]) -> Result<Arc<Self>> {
        let entry = super::loader::load()?;
        // SAFETY: a query with no preconditions.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }
            .context("cannot list Vulkan's instance extensions")?;
        // SAFETY: likewise.
        let layers = unsafe { entry.enumerate_instance_layer_properties() }.context("cannot list Vulkan's layers")?;
        let offers = |name: &CStr| offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
        if validate && !layers.iter().any(|layer| layer.layer_name_as_c_str() == Ok(VALIDATION_LAYER)) {
            bail!("--validate needs the Khronos validation layer; install it (Debian: vulkan-validationlayers)");
        }

        // Without this the loader hides MoltenVK.
        let portability = offers(khr::portability_enumeration::NAME);
        let mut names = Vec::from_iter(wanted.iter().copied().filter(|name| offers(name)));
        names.extend((validate || offers(ext::debug_utils::NAME)).then_some(ext::debug_utils::NAME));
        names.extend(portability.then_some(khr::portability_enumeration::NAME));
        names.extend(validate.then_some(ext::validation_features::NAME));
        let extensions = Vec::from_iter(names.iter().map(|&name| name.to_owned()));
        let names = Vec::from_iter(names.iter().map(|name| name.as_ptr()));

        let application =
            vk::ApplicationInfo::default().application_name(c"samplescope").api_version(vk::API_VERSION_1_3);
        let layer_names = [VALIDATION_LAYER.as_ptr()];
        let mut checks = vk::ValidationFeaturesEXT::default()
            .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(&names);
        if portability {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        if validate {
            info = info.enabled_layer_names(&layer_names).push_next(&mut checks);
        }
        // SAFETY: everything that `info` points to outlives the call.
        let raw = unsafe { entry.create_instance(&info, None) }.map_err(|error| match error {
            vk::Result::ERROR_LAYER_NOT_PRESENT if validate => {
                anyhow!("the validation layer does not load; set VK_LOADER_DEBUG=error to see why")
            }
            _ => anyhow!("no usable Vulkan driver ({error}); {DRIVER_REMEDY}"),
        })?;

        let mut instance = Self { entry, raw, extensions, messenger: None };
        if validate {
            let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
                .message_severity(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR)
                .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
                .pfn_user_callback(Some(record_error));
            // SAFETY: the extension is enabled, and the callback uses only a static.
            instance.messenger = Some(
                unsafe { instance.debug_utils().create_debug_utils_messenger(&info, None) }
                    .context("cannot listen to the validation layer")?,
            );
        }
        Ok(Arc::new(instance))
    }

    /// Whether it was created with an extension.
    pub fn has(&self, name: &CStr) -> bool {
        self.extensions.iter().any(|extension| **extension == *name)
    }

    /// Every physical device, in the loader's order. There is at least one.
    pub fn adapters(self: &Arc<Self>) -> Result<Vec<Adapter>> {
        // SAFETY: the instance is alive.
        let devices = unsafe { self.raw.enumerate_physical_devices() }.ok().filter(|devices| !devices.is_empty());
        let devices = devices.with_context(|| format!("no Vulkan device; {DRIVER_REMEDY}"))?;
        devices.into_iter().map(|raw| Adapter::new(self.clone(), raw)).collect()
    }

    /// Takes the errors that the validation layer has reported in this process since the last call.
    pub fn take_validation_errors() -> Vec<String> {
        std::mem::take(&mut VALIDATION_ERRORS.lock())
    }

    fn debug_utils(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: every child holds an `Arc` of this instance, so none is left.
        unsafe {
            if let Some(messenger) = self.messenger {
                self.debug_utils().destroy_debug_utils_messenger(messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

unsafe extern "system" fn record_error(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    /// A fault that repeats every frame must not fill memory.
    const MOST_KEPT: usize = 100;
    // SAFETY: the layer passes valid data for the length of the call.
    let message = unsafe { (*data).message_as_c_str() }.unwrap_or_default().to_string_lossy().into_owned();
    let mut errors = VALIDATION_ERRORS.lock();
    if errors.len() < MOST_KEPT && !errors.contains(&message) {
        errors.push(message);
    }
    vk::FALSE
}
