//! Asking a device whether it can run a plan, and creating it.

use ash::vk;
use heck::ToSnakeCase;

use super::objects::image_descs;
use super::writer::Body;
use crate::caps::Caps;
use crate::explain::reflect::{c_name, chained, reflect_struct};
use crate::explain::value::{Struct, listed};
use crate::features::{Feature, resolve};
use crate::gpu::DeviceRequest;
use crate::mode::{Combiner, RateVia};
use crate::plan::{Drawing, Plan, Rates, Role};

const HAS_EXTENSION: &str = "\
static int has_extension(VkPhysicalDevice physical, const char *name) {
    uint32_t count = 0;
    vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL);
    VkExtensionProperties *listed = (VkExtensionProperties *)calloc(count, sizeof *listed);
    int found = 0;
    if (listed && vkEnumerateDeviceExtensionProperties(physical, NULL, &count, listed) >= 0)
        for (uint32_t i = 0; i < count; i++) found |= !strcmp(listed[i].extensionName, name);
    free(listed);
    return found;
}
";

const HAS_IMAGE: &str = "\
#define INSTANCE_FUNCTION(name) ((PFN_##name)vkGetInstanceProcAddr(instance, #name))

static int has_image(VkPhysicalDevice physical, VkFormat format, VkSampleCountFlagBits samples,
                     VkImageUsageFlags usage, VkImageCreateFlags flags) {
    VkImageFormatProperties limits;
    VkResult result = vkGetPhysicalDeviceImageFormatProperties(physical, format, VK_IMAGE_TYPE_2D,
                                                               VK_IMAGE_TILING_OPTIMAL, usage, flags, &limits);
    return result == VK_SUCCESS && (limits.sampleCounts & samples);
}
";

/// What the mode needs, and what the printed commands do. samplescope's own shaders need a little more.
pub fn device_request(plan: &Plan, caps: &Caps) -> DeviceRequest {
    // samplescope enables every source of rates that a device has. Asking for them would turn other devices away.
    let (mut caps, rates) = (caps.clone(), plan.picture.rates.as_ref());
    caps.rates.primitive &= rates.is_some_and(|rates| rates.primitive.is_some());
    caps.rates.tile.take_if(|_| rates.is_none_or(|rates| rates.tiles.is_none()));
    let mut request = caps.device_request(&plan.needs);
    request.chain.push(vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true));
    let several = plan.picture.passes(glam::Vec3::ZERO).iter().any(|pass| pass.colors.len() > 1);
    request.features.independent_blend = several.into();
    request
}

fn core_features(request: &DeviceRequest) -> Struct {
    // SAFETY: it holds no pointers.
    unsafe { reflect_struct(&request.features) }
}

fn count(samples: u32) -> String {
    c_name(vk::SampleCountFlags::from_raw(samples))
}

pub fn query(plan: &Plan, caps: &Caps, request: &DeviceRequest) -> String {
    let (mut body, drawing) = (Body::default(), &plan.picture);
    body.line(
        "(void)instance;
        VkPhysicalDeviceProperties core;
        vkGetPhysicalDeviceProperties(physical, &core);
        if (core.apiVersion < VK_API_VERSION_1_3) return 0;",
    );
    for name in &request.extensions {
        body.line(format!("if (!has_extension(physical, {name:?})) return 0;"));
    }
    features(&mut body, request);
    body.line("");
    for (_, desc) in image_descs(drawing) {
        let info = desc.create_info();
        let (format, samples, usage, flags) =
            (c_name(info.format), c_name(info.samples), c_name(info.usage), c_name(info.flags));
        body.line(format!("if (!has_image(physical, {format}, {samples}, {usage}, {flags})) return 0;"));
    }
    for (role, limit) in [(Role::Color, "Color"), (Role::Depth, if drawing.has_depth() { "Depth" } else { "Stencil" })]
    {
        let Some(image) = drawing.attached(role) else { continue };
        // Rendering to single-sampled hides the count from the images.
        let samples = count(if role == Role::Color && drawing.reduction.is_some() {
            image.samples
        } else {
            drawing.pass_samples()
        });
        body.line(format!("if (!(core.limits.framebuffer{limit}SampleCounts & {samples})) return 0;"));
    }
    if drawing.is_native() && drawing.has_custom_locations() {
        locations(&mut body, drawing);
    }
    if drawing.is_native() && drawing.reduction.is_some() && plan.needs.contains(&Feature::CoverageModulation) {
        mixed(&mut body, drawing, caps);
    }
    if let (Some(rates), Some(via)) = (&drawing.rates, drawing.driver().rates) {
        shading_rates(&mut body, drawing, rates, via);
    }
    if let Some(mode) = drawing.depth_resolve().filter(|_| drawing.driver().resolves_depth) {
        properties(&mut body, "DepthStencilResolveProperties");
        body.line(format!(
            "if (!(offered.supportedDepthResolveModes & {})) return 0;\n}}",
            c_name(resolve::flag(mode))
        ));
    }
    body.line("return 1;");
    let signature = "int is_supported(VkInstance instance, VkPhysicalDevice physical)";
    let function = body.finish("Whether a device can run all that follows.", signature);
    let has_extension = (!request.extensions.is_empty()).then_some(HAS_EXTENSION);
    Vec::from_iter(has_extension.into_iter().chain([HAS_IMAGE, &function])).join("\n")
}

/// Asks for each struct that the device will be created with, and tests what that turns on.
fn features(body: &mut Body, request: &DeviceRequest) {
    let (mut last, mut tests) = ("NULL".to_owned(), Vec::new());
    body.line("");
    for link in chained(&request.chain) {
        let variable = body.declare(&Struct { name: link.name, fields: link.fields[..1].to_vec() });
        body.line(format!("{variable}.pNext = {last};"));
        tests.extend(link.enabled().iter().map(|feature| format!("{variable}.{feature}")));
        last = format!("&{variable}");
    }
    body.line(format!(
        "ZEROED(VkPhysicalDeviceFeatures2, features);
        features.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
        features.pNext = {last};
        vkGetPhysicalDeviceFeatures2(physical, &features);"
    ));
    tests.extend(core_features(request).enabled().iter().map(|feature| format!("features.features.{feature}")));
    tests.iter().for_each(|test| body.line(format!("if (!{test}) return 0;")));
}

/// Opens a block in which `offered` is one of the device's property structs.
fn properties(body: &mut Body, name: &str) {
    let tag = name.to_snake_case().to_uppercase();
    body.line(format!(
        "{{
        ZEROED(VkPhysicalDevice{name}, offered);
        offered.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_{tag};
        ZEROED(VkPhysicalDeviceProperties2, properties);
        properties.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2;
        properties.pNext = &offered;
        vkGetPhysicalDeviceProperties2(physical, &properties);"
    ));
}

fn locations(body: &mut Body, drawing: &Drawing) {
    let (samples, grid) = (count(drawing.samples()), drawing.patterns[0].grid);
    let sides = [("width", grid.x), ("height", grid.y)];
    properties(body, "SampleLocationsPropertiesEXT");
    body.line(format!(
        "if (!(offered.sampleLocationSampleCounts & {samples})) return 0;
        // The grid must divide the largest for this count, which can exceed the one in the properties.
        ZEROED(VkMultisamplePropertiesEXT, largest);
        largest.sType = VK_STRUCTURE_TYPE_MULTISAMPLE_PROPERTIES_EXT;
        INSTANCE_FUNCTION(vkGetPhysicalDeviceMultisamplePropertiesEXT)(physical, {samples}, &largest);
        VkExtent2D grid = largest.maxSampleLocationGridSize;
        if (!grid.width{}) return 0;
        }}",
        String::from_iter(
            sides.into_iter().filter(|(_, side)| *side > 1).map(|(name, side)| format!(" || grid.{name} % {side}"))
        )
    ));
}

fn mixed(body: &mut Body, drawing: &Drawing, caps: &Caps) {
    if !caps.has(Feature::CoverageReduction) {
        return;
    }
    let (raster, color) = (count(drawing.samples()), count(drawing.colors()));
    let mode = if drawing.driver().names_truncation { "TRUNCATE" } else { "MERGE" };
    let depth = match drawing.attached(Role::Depth) {
        Some(_) => format!("(listed[i].depthStencilSamples & {raster})"),
        None => "!listed[i].depthStencilSamples".to_owned(),
    };
    body.line(format!(
        "// The list can offer counts that no depth format has, so the images are tested too.
        if (has_extension(physical, \"VK_NV_coverage_reduction_mode\")) {{
        VkFramebufferMixedSamplesCombinationNV listed[256];
        uint32_t count = 256;
        memset(listed, 0, sizeof listed);
        for (uint32_t i = 0; i < count; i++) listed[i].sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_MIXED_SAMPLES_COMBINATION_NV;
        INSTANCE_FUNCTION(vkGetPhysicalDeviceSupportedFramebufferMixedSamplesCombinationsNV)(physical, &count, listed);
        int found = 0;
        for (uint32_t i = 0; i < count; i++) {{
        if (listed[i].coverageReductionMode != VK_COVERAGE_REDUCTION_MODE_{mode}_NV) continue;
        if (listed[i].rasterizationSamples != {raster}) continue;
        found |= (listed[i].colorSamples & {color}) && {depth};
        }}
        if (!found) return 0;
        }}"
    ));
}

fn shading_rates(body: &mut Body, drawing: &Drawing, rates: &Rates, via: RateVia) {
    let (samples, [width, height]) = (count(drawing.samples()), rates.tile.to_array());
    let mut require = |name: &str, tests: &[(bool, String)]| {
        if tests.iter().any(|(needed, _)| *needed) {
            properties(body, name);
            tests
                .iter()
                .filter(|(needed, _)| *needed)
                .for_each(|(_, fails)| body.line(format!("if ({fails}) return 0;")));
            body.line("}");
        }
    };
    let tile = |field: &str, comparison: &str| {
        format!("offered.{field}.width {comparison} {width} || offered.{field}.height {comparison} {height}")
    };
    match via {
        RateVia::Image => {
            return require("ShadingRateImagePropertiesNV", &[(true, tile("shadingRateTexelSize", "!="))]);
        }
        RateVia::Density => {
            return require("FragmentDensityMapPropertiesEXT", &[(true, tile("minFragmentDensityTexelSize", ">"))]);
        }
        RateVia::Khr => {}
    }
    let uses = |combiners: &[Combiner]| rates.combiners.iter().any(|combiner| combiners.contains(combiner));
    let lacks = |property: &str| format!("!offered.fragmentShadingRate{property}");
    let invocations = format!("offered.maxFragmentShadingRateInvocationCount < {samples}");
    require("FragmentShadingRateEnumsPropertiesNV", &[(rates.supersamples(), invocations)]);
    let tests = [
        (rates.tiles.is_some(), tile("minFragmentShadingRateAttachmentTexelSize", ">")),
        (rates.tiles.is_some(), tile("maxFragmentShadingRateAttachmentTexelSize", "<")),
        (uses(&[Combiner::Min, Combiner::Max, Combiner::Mul]), lacks("NonTrivialCombinerOps")),
        (uses(&[Combiner::Mul]), lacks("StrictMultiplyCombiner")),
        (drawing.coverage.static_mask.is_some(), lacks("WithSampleMask")),
        (drawing.has_custom_locations(), lacks("WithCustomSampleLocations")),
    ];
    require("FragmentShadingRatePropertiesKHR", &tests);
    let Some(rate) = rates.viewports.iter().find(|rate| rate.0 * rate.1 > 1) else { return };
    body.line(format!(
        "// A rate that is not listed at this count would silently become a finer one.
        VkPhysicalDeviceFragmentShadingRateKHR rates[9];
        uint32_t rate_count = 9;
        memset(rates, 0, sizeof rates);
        for (uint32_t i = 0; i < rate_count; i++) rates[i].sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_KHR;
        INSTANCE_FUNCTION(vkGetPhysicalDeviceFragmentShadingRatesKHR)(physical, &rate_count, rates);
        VkSampleCountFlags rate_samples = 0;
        for (uint32_t i = 0; i < rate_count; i++) {{
        if (rates[i].fragmentSize.width == {} && rates[i].fragmentSize.height == {}) rate_samples = rates[i].sampleCounts;
        }}
        if (!(rate_samples & {samples})) return 0;",
        rate.0, rate.1
    ));
}

pub fn create_device(request: &DeviceRequest) -> String {
    let mut body = Body::default();
    let chain = chained(&request.chain).last().map_or("NULL".to_owned(), |head| format!("&{}", body.declare(head)));
    let features = body.declare(&core_features(request));
    body.line(format!(
        "ZEROED(VkDeviceCreateInfo, info);
        info.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO;
        info.pNext = {chain};
        info.queueCreateInfoCount = 1;
        info.pQueueCreateInfos = queue;
        info.pEnabledFeatures = &{features};"
    ));
    if !request.extensions.is_empty() {
        body.line(format!(
            "const char *const extensions[] = {{{}}};
            info.enabledExtensionCount = {};
            info.ppEnabledExtensionNames = extensions;",
            listed(request.extensions.iter().map(|name| format!("{name:?}"))),
            request.extensions.len()
        ));
    }
    body.line("return vkCreateDevice(physical, &info, NULL, device);");
    body.finish(
        "Add what else your engine needs, and VK_KHR_portability_subset where the device lists it.",
        "VkResult create_device(VkPhysicalDevice physical, const VkDeviceQueueCreateInfo *queue, VkDevice *device)",
    )
}
