//! `list`: the scenes, and a representative set of modes with their routes here.

use anyhow::Result;
use glam::UVec2;
use serde_json::json;

use crate::app::text::{heading, route, table};
use crate::app::{CapsSource, Options, Survey, print};
use crate::mode::EXAMPLES;
use crate::plan::{Plan, Request, Traits, plan};
use crate::tour::LESSONS;

pub(super) fn run(source: &CapsSource, options: &Options) -> Result<()> {
    let survey = Survey::new(source, options)?;
    let content = Traits { alpha: true, ..Traits::default() };
    let planned = |mode: &&str| Ok(plan(Request::new(mode.parse()?, UVec2::splat(256), content), &survey.caps)?);
    let plans: Vec<Plan> = EXAMPLES.iter().map(planned).collect::<Result<_>>()?;
    if options.json {
        let scenes = LESSONS.iter().map(|lesson| {
            json!({"name": lesson.name, "title": lesson.title, "chapter": lesson.chapter.to_string(), "mode": lesson.mode, "versus": lesson.versus})
        });
        let modes =
            plans.iter().map(|plan| json!({"name": plan.request.mode, "route": plan.route(), "reason": plan.reason()}));
        return survey.print_json(json!({"scenes": Vec::from_iter(scenes), "modes": Vec::from_iter(modes)}));
    }
    let scenes =
        table(LESSONS.iter().map(|lesson| [lesson.name.to_owned(), lesson.title.to_owned(), lesson.mode.to_owned()]));
    let modes = table(plans.iter().map(|plan| [plan.request.mode.to_string(), route(plan.route())]));
    print(format_args!(
        "{}\n{scenes}\n\n{}\n{modes}",
        heading("Scenes, and their featured modes"),
        heading("Some modes (a base, then any +options)")
    ))
}
