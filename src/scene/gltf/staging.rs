//! The model's lights and cameras, or good ones where it has none.

use std::f32::consts::{FRAC_PI_2, PI};

use anyhow::{Context, Result, ensure};
use glam::{Mat4, Vec2, Vec3, vec3};
use gltf::json::extensions::scene::khr_lights_punctual as punctual;
use gltf::json::{self, Root};

use super::hierarchy::Hierarchy;
use super::{Notes, item, known, label, limits};
use crate::scene::extent::Extent;
use crate::scene::{Camera, Lamp, Light, LightKind, Mesh, Mount, Node, Projection, Scene, Shot, Sky};

/// Towards a framing camera: in front, to the right and above.
const VANTAGE: Vec3 = vec3(0.48, 0.36, 0.8);
const FOV_DEGREES: f32 = 35.0;
/// An animated model is framed to hold it at this many moments.
const MOMENTS: usize = 24;
/// The share of the picture that a framed model spans.
const FILL: f32 = 0.92;
/// Framing looks at no more vertices than this.
const EXACT_POINTS: usize = 500_000;

pub fn add(root: &Root, hierarchy: &Hierarchy, scene: &mut Scene, notes: &mut Notes) -> Result<()> {
    let lights = root.extensions.as_ref().and_then(|all| all.khr_lights_punctual.as_ref());
    for (node, source) in hierarchy.shown(root) {
        if let Some(index) = source.extensions.as_ref().and_then(|all| Some(all.khr_lights_punctual.as_ref()?.light)) {
            let source = item(lights.map_or(&[], |all| &all.lights), index, "light")?;
            scene.lamps.push(Lamp { light: light(source).with_context(|| format!("light {index}"))?, node });
        }
    }
    limits::LIGHTS.check(scene.lamps.len() as u64)?;

    for light in scene.pose(0.0).lights {
        limits::check_numbers(&light.position.to_array(), "the position of a light")?;
    }
    scene.metered = !scene.lamps.is_empty();
    if !scene.metered {
        add_studio_light(scene);
    }

    let bounds = Bounds::of(scene)?;
    (scene.camera, scene.framing) = (bounds.framing(), Some(bounds.framing()));
    add_cameras(root, hierarchy, &bounds, scene, notes)?;
    if let Some((label, first)) = scene.cameras.first() {
        let (eye, _) = scene.camera_in(Shot { camera: Some(*first), ..Shot::default() });
        // From outside, a picture of culled faces may be the point. From inside a closed mesh it never is.
        if scene.shows_anything(Some(*first), bounds.extent.holds(eye.as_vec3())) {
            (scene.camera, scene.camera_node) = (first.camera, first.node);
        } else {
            notes.insert(format!("Camera {label} sees nothing, so by default the whole model is framed instead."));
        }
    }
    Ok(())
}

/// Lists each node that has a camera, under the camera's index. Further nodes with the same camera get the indices
/// that follow the file's. Only the first camera has to be sound, since it is the default.
fn add_cameras(
    root: &Root,
    hierarchy: &Hierarchy,
    bounds: &Bounds,
    scene: &mut Scene,
    notes: &mut Notes,
) -> Result<()> {
    let mut placed = Vec::from_iter(hierarchy.shown(root).filter_map(|(node, it)| Some((it.camera?, node, &it.name))));
    placed.sort();
    let (world, mut spare) = (scene.world_transforms(0.0), root.cameras.len() - usize::from(!root.cameras.is_empty()));
    for (place, &(index, node, node_name)) in placed.iter().enumerate() {
        let is_repeat = place > 0 && placed[place - 1].0 == index;
        spare += usize::from(is_repeat);
        let read = || {
            let source = item(&root.cameras, index, "camera")?;
            let lens = lens(source).with_context(|| format!("camera {index}"))?;
            let transform = lens.carried_by(world[node].as_mat4()).transform;
            limits::check_numbers(&transform.w_axis.to_array(), "the position of a camera")?;
            let depth = -transform.inverse().transform_point3(bounds.centre).z;
            let camera = Camera { focus: depth.max(bounds.radius / 4.0).clamp(lens.near, lens.far), ..lens };
            let label = label(if is_repeat { spare } else { index.value() }, [node_name, &source.name]);
            anyhow::Ok((label, Mount::new(camera, Some(node))))
        };
        match read() {
            Ok(camera) => scene.cameras.push(camera),
            Err(error) if place == 0 => return Err(error),
            Err(error) => _ = notes.insert(format!("A camera is left out: {error:#}.")),
        }
    }
    scene.cameras.sort_by_key(|(label, _)| label.index);
    Ok(())
}

fn light(source: &punctual::Light) -> Result<Light> {
    let color = (Vec3::from(source.color) * source.intensity).max(Vec3::ZERO);
    limits::check_numbers(&color.to_array(), "its intensity")?;
    let range = source.range.filter(|&range| range > 0.0 && range < limits::MAGNITUDE).unwrap_or(f32::INFINITY);
    let point = Light::point(Vec3::ZERO, color, range);
    Ok(match known(source.type_, "type")? {
        punctual::Type::Directional => Light::directional(Vec3::NEG_Z, color),
        punctual::Type::Point => point,
        punctual::Type::Spot => {
            let cone = source.spot.as_ref().context("it is a spot light without a cone")?;
            let outer = cone.outer_cone_angle.clamp(1e-3, FRAC_PI_2);
            Light { kind: LightKind::Spot { inner: cone.inner_cone_angle.clamp(0.0, outer), outer }, ..point }
        }
    })
}

fn lens(source: &json::Camera) -> Result<Camera> {
    let (projection, near, far) = match known(source.type_, "type")? {
        json::camera::Type::Perspective => {
            let lens = source.perspective.as_ref().context("it has no perspective properties")?;
            ensure!(lens.yfov > 1e-6 && lens.yfov < PI, "its yfov of {} is not between 0 and π", lens.yfov);
            ensure!(lens.znear > 0.0, "its znear is not above 0");
            let far = lens.zfar.filter(|&far| far < limits::MAGNITUDE).unwrap_or(f32::INFINITY);
            (Projection::Perspective { fov_y: lens.yfov, least_aspect: 0.0 }, lens.znear, far)
        }
        json::camera::Type::Orthographic => {
            let lens = source.orthographic.as_ref().context("it has no orthographic properties")?;
            let half_size = Vec2::new(lens.xmag, lens.ymag).abs();
            limits::check_numbers(&[lens.xmag, lens.ymag, lens.zfar], "its extent")?;
            ensure!(half_size.min_element() > 1.0 / limits::MAGNITUDE, "its xmag or ymag is 0");
            (Projection::Orthographic { half_size }, lens.znear, lens.zfar)
        }
    };
    limits::check_numbers(&[near], "its znear")?;
    ensure!(far - near > 1.0 / limits::MAGNITUDE, "its zfar is not beyond its znear");
    Ok(Camera { transform: Mat4::IDENTITY, projection, near, far, focus: 1.0 })
}

/// A key light, a rim light and a bright sky, under which white stays just short of clipping.
fn add_studio_light(scene: &mut Scene) {
    let node = scene.nodes.len();
    scene.nodes.push(Node::default());
    let key = Light::directional(vec3(0.25, -0.85, -0.6), vec3(1.75, 1.7, 1.6));
    let rim = Light::directional(vec3(-0.8, -0.2, 0.55), vec3(0.7, 0.75, 0.85));
    scene.lamps = vec![Lamp { light: key, node }, Lamp { light: rim, node }];
    scene.sky = Sky { zenith: vec3(0.44, 0.46, 0.5), horizon: Vec3::splat(0.32), ground: vec3(0.14, 0.13, 0.12) };
}

/// Where the model is, over all its animation.
struct Bounds {
    extent: Extent,
    centre: Vec3,
    radius: f32,
    /// The distance from the centre at which the framing camera holds it in a square picture.
    distance: f32,
}

impl Bounds {
    /// Also refuses a hierarchy whose transforms multiply past the limit.
    fn of(scene: &Scene) -> Result<Self> {
        let outline = Outline::of(scene);
        let (mut whole, mut usable) = (Extent::EMPTY, true);
        outline.visit(|point| {
            usable &= limits::usable(&point.to_array());
            whole = whole.with(point);
        });
        ensure!(usable, "its transforms place something beyond {:e}", limits::MAGNITUDE);

        let centre = whole.low.midpoint(whole.high);
        // A single point still needs a picture, and a distance that survives being added to its coordinates.
        let mut radius = (centre.abs().max_element() * 1e-5).max(1e-15);
        let mut distance = 0f32;
        let view = Camera::aim(Vec3::ZERO, -VANTAGE, Vec3::Y).transpose();
        let slope = (FOV_DEGREES.to_radians() / 2.0).tan() * FILL;
        outline.visit(|point| {
            let seen = view.transform_vector3(point - centre);
            radius = radius.max(seen.length());
            distance = distance.max(seen.z + seen.x.abs().max(seen.y.abs()) / slope);
        });
        // Between the moments that were tried, an animated model may reach further.
        radius *= if scene.period > 0.0 { 1.15 } else { 1.01 };
        Ok(Self { extent: whole, centre, radius, distance: distance.max(radius * 1.2) })
    }

    fn framing(&self) -> Camera {
        let Self { centre, radius, distance, .. } = *self;
        Camera::perspective(centre + VANTAGE * distance, centre, FOV_DEGREES, [distance - radius, distance + radius])
    }
}

/// Points that enclose each mesh: its vertices, or in a large model the corners of its box.
struct Outline<'a> {
    scene: &'a Scene,
    meshes: Vec<Vec<Vec3>>,
}

impl<'a> Outline<'a> {
    fn of(scene: &'a Scene) -> Self {
        let moments = scene.moments(MOMENTS).len();
        let placed: usize = scene.instances.iter().map(|instance| scene.meshes[instance.mesh].vertices.len()).sum();
        let points = |mesh: &Mesh| match placed * moments <= EXACT_POINTS {
            true => mesh.vertices.iter().map(|vertex| vertex.position.into()).collect(),
            false => Extent::of(mesh).corners().to_vec(),
        };
        Self { scene, meshes: scene.meshes.iter().map(points).collect() }
    }

    /// Visits every instance's points in world space, at each moment from the animation's start to just before its end.
    fn visit(&self, mut visit: impl FnMut(Vec3)) {
        for pose in self.scene.moments(MOMENTS).map(|time| self.scene.pose(time)) {
            for (instance, transform) in self.scene.instances.iter().zip(&pose.transforms) {
                self.meshes[instance.mesh].iter().for_each(|&point| visit(transform.transform_point3(point)));
            }
        }
    }
}
