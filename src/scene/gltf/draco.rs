//! Decompresses the primitives of `KHR_draco_mesh_compression` into ordinary accessors.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, anyhow, bail, ensure};
use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder, PointAttribute, PointIndex};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root};
use rayon::prelude::*;
use serde::Deserialize;

use super::container::Asset;
use super::hierarchy::Hierarchy;
use super::meshes::name;
use super::primitive::reserve;
use super::{extension, item, known, limits};

const NAME: &str = "KHR_draco_mesh_compression";
/// Room for attributes that the stream holds and the primitive does not list.
const SPARE_POINT_BYTES: u64 = 64;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Extension {
    buffer_view: Index<json::buffer::View>,
    /// Draco's own ID for each.
    attributes: BTreeMap<Checked<Semantic>, u32>,
}

/// A compressed primitive, with the sizes that its accessors declare.
struct Compressed {
    mesh: Index<json::Mesh>,
    primitive: usize,
    view: Index<json::buffer::View>,
    /// Each with Draco's ID and its accessor, which has no data.
    attributes: Vec<(Checked<Semantic>, u32, json::Accessor)>,
    points: u64,
    faces: u64,
}

/// An accessor with its bytes: an attribute's, or else the indices'.
type Decoded = (Option<Checked<Semantic>>, json::Accessor, Vec<u8>);

/// Gives each compressed primitive in the scene new accessors, since others may share its old ones.
pub fn expand(asset: &mut Asset, hierarchy: &Hierarchy) -> Result<()> {
    let mut all = Vec::new();
    for mesh in BTreeSet::from_iter(hierarchy.shown(&asset.root).filter_map(|(_, node)| node.mesh)) {
        for primitive in 0..item(&asset.root.meshes, mesh, "mesh")?.primitives.len() {
            all.extend(Compressed::of(&asset.root, mesh, primitive).with_context(|| name(mesh, primitive))?);
        }
    }
    limits::VERTICES.check(limits::sum(all.iter().map(|it| it.points)))?;
    limits::STORED.check(limits::sum(all.iter().map(|it| it.faces)))?;
    let declared = all.iter().map(|it| it.points * it.point_bytes() + 12 * it.faces);
    limits::BUFFER_BYTES.check(limits::sum(declared.chain([asset.size()])))?;

    let size = AtomicU64::new(asset.size());
    let decode = |it: &Compressed| it.decode(asset, &size).with_context(|| name(it.mesh, it.primitive));
    let decoded: Vec<_> = all.par_iter().map(decode).collect::<Result<_>>()?;
    for (compressed, accessors) in all.iter().zip(decoded) {
        for (semantic, accessor, bytes) in accessors {
            let buffer_view = Some(asset.add_view(bytes));
            let index = asset.root.push(json::Accessor { buffer_view, ..accessor });
            let primitive = &mut asset.root.meshes[compressed.mesh.value()].primitives[compressed.primitive];
            match semantic {
                Some(semantic) => drop(primitive.attributes.insert(semantic, index)),
                None => (primitive.indices, primitive.mode) = (Some(index), Checked::Valid(Mode::Triangles)),
            }
        }
    }
    Ok(())
}

impl Compressed {
    /// Gives `None` for a primitive that is not compressed, or that has an uncompressed copy, which is more exact.
    fn of(root: &Root, mesh: Index<json::Mesh>, primitive: usize) -> Result<Option<Self>> {
        let source = &root.meshes[mesh.value()].primitives[primitive];
        let found = extension::<Extension>(source.extensions.as_ref().map(|all| &all.others), NAME)?;
        let Some((found, &positions)) = found.zip(source.attributes.get(&Checked::Valid(Semantic::Positions))) else {
            return Ok(None);
        };
        let accessor = |index| item(&root.accessors, index, "accessor");
        if accessor(positions)?.buffer_view.is_some() && !root.extensions_required.iter().any(|name| name == NAME) {
            return Ok(None);
        }
        let listed = accessor(source.indices.unwrap_or(positions))?.count.0;
        let faces = match known(source.mode, "mode")? {
            Mode::Points => 0,
            Mode::Triangles => listed / 3,
            Mode::TriangleStrip => listed,
            _ => bail!("Draco holds only triangles and points"),
        };
        let mut attributes = Vec::new();
        // Application-specific attributes are all `Invalid`.
        for (semantic, id) in found.attributes.into_iter().filter(|(semantic, _)| *semantic != Checked::Invalid) {
            let Some(&index) = source.attributes.get(&semantic) else { continue };
            attributes.push((semantic, id, accessor(index)?.clone()));
        }
        let points = accessor(positions)?.count.0;
        Ok(Some(Self { mesh, primitive, view: found.buffer_view, attributes, points, faces }))
    }

    /// The most that one point's listed attributes take.
    fn point_bytes(&self) -> u64 {
        16 * self.attributes.len() as u64
    }

    /// `size` is that of all buffers so far.
    fn decode(&self, asset: &Asset, size: &AtomicU64) -> Result<Vec<Decoded>> {
        // Encoders split points along seams, and not all exporters count them again.
        let points = self.points.max((3 * self.faces).min(4 * self.points));
        let limits = DecodeLimits::default().with_max_points(points).with_max_faces(self.faces);
        let bytes = (points * (self.point_bytes() + SPARE_POINT_BYTES)).min(limits::BUFFER_BYTES.most());
        let mut stream = DecoderBuffer::new(asset.view(self.view)?.0).with_limits(limits.with_max_decoded_bytes(bytes));
        let mut mesh = Mesh::new();
        MeshDecoder::new().decode(&mut stream, &mut mesh).map_err(|error| match error.kind() {
            ErrorKind::LimitExceeded => anyhow!("its Draco data holds more than its accessors declare"),
            _ => anyhow!("its Draco data is damaged: {}", error.message()),
        })?;
        let (points, faces) = (mesh.num_points(), mesh.num_faces());
        ensure!(points > 0 && (faces > 0 || self.faces == 0), "its Draco data is empty");
        let taken = points as u64 * self.point_bytes() + 12 * faces as u64;
        limits::BUFFER_BYTES.check(size.fetch_add(taken, Ordering::Relaxed) + taken)?;

        let mut decoded = Vec::new();
        for (semantic, id, declared) in &self.attributes {
            let attribute = mesh.attribute_by_unique_id(*id).context("it is not there");
            let unpacked = attribute.and_then(|attribute| unpack(attribute, declared, points));
            let (accessor, bytes) = unpacked.with_context(|| format!("Draco attribute {id}"))?;
            decoded.push((Some(semantic.clone()), accessor, bytes));
        }
        if faces > 0 {
            let mut bytes = reserve(12 * faces)?;
            bytes.extend(mesh.faces().iter().flatten().flat_map(|point| point.0.to_le_bytes()));
            decoded.push((None, accessor(Type::Scalar, ComponentType::U32, 3 * faces), bytes));
        }
        Ok(decoded)
    }
}

/// An attribute's value for each point. Draco stores equal values once.
fn unpack(attribute: &PointAttribute, declared: &json::Accessor, points: usize) -> Result<(json::Accessor, Vec<u8>)> {
    let component = match attribute.data_type() {
        DataType::Int8 => ComponentType::I8,
        DataType::Uint8 => ComponentType::U8,
        DataType::Int16 => ComponentType::I16,
        DataType::Uint16 => ComponentType::U16,
        DataType::Uint32 => ComponentType::U32,
        DataType::Float32 => ComponentType::F32,
        other => bail!("its type, {other:?}, is not one that glTF defines"),
    };
    let width = usize::from(attribute.num_components());
    let kind = [Type::Scalar, Type::Vec2, Type::Vec3, Type::Vec4].into_iter().find(|it| it.multiplicity() == width);
    let kind = kind.with_context(|| format!("it has {width} components"))?;
    let (size, stride) = (width * component.size(), attribute.byte_stride() as usize);
    let mut bytes = reserve(size * points)?;
    for point in 0..points as u32 {
        let start = attribute.mapped_index(PointIndex(point)).0 as usize * stride;
        bytes.extend_from_slice(attribute.buffer().data().get(start..start + size).context("it lacks a value")?);
    }
    Ok((json::Accessor { normalized: declared.normalized, ..accessor(kind, component, points) }, bytes))
}

fn accessor(kind: Type, component: ComponentType, count: usize) -> json::Accessor {
    json::Accessor {
        buffer_view: None,
        byte_offset: None,
        count: count.into(),
        component_type: Checked::Valid(GenericComponentType(component)),
        type_: Checked::Valid(kind),
        normalized: false,
        sparse: None,
        min: None,
        max: None,
        name: None,
        extensions: None,
        extras: Default::default(),
    }
}
