//! A plan as C that also compiles as C++: the query, the device, the images, the pipelines, the commands and the GLSL.
//!
//! The structs are those that the renderer hands to the driver, read back by `reflect`.

mod commands;
mod glsl;
mod objects;
mod support;
mod writer;

use super::pipelines::surface_pipelines;
use crate::caps::Caps;
use crate::features::Route;
use crate::plan::Plan;

const PREAMBLE: &str = "\
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define ZEROED(Type, name) Type name; memset(&name, 0, sizeof name)
";

/// Writes a plan that was made for these capabilities.
pub fn code(plan: &Plan, caps: &Caps) -> String {
    let (request, pipelines) = (support::device_request(plan, caps), surface_pipelines(plan));
    let mut parts = vec![
        heading(plan, caps),
        PREAMBLE.to_owned(),
        support::query(plan, caps, &request),
        support::create_device(&request),
        objects::images(&plan.picture),
    ];
    parts.extend(objects::pipelines(&plan.picture, &pipelines));
    parts.extend(commands::functions(plan, &pipelines));
    parts.extend(glsl::shaders(plan, &pipelines));
    parts.join("\n")
}

fn heading(plan: &Plan, caps: &Caps) -> String {
    let (mode, size) = (&plan.request.mode, plan.request.size);
    let mut lines = vec![format!("{mode} at {}x{}, on {}: {}", size.x, size.y, caps.device.name, plan.route())];
    lines.extend(plan.decisions.iter().map(|part| format!("  {} is {}: {}", part.name, part.route, part.reason)));
    if plan.route() != Route::Native {
        lines.push("This is the state of a FALLBACK, much of whose work is in samplescope's own shaders".to_owned());
    }
    lines.push("Depth is reversed: 1 at the near plane and 0 at the far one".to_owned());
    // The full stop also keeps a backslash in a device's name from joining two lines.
    lines.iter().map(|line| format!("// {line}.\n")).collect()
}
