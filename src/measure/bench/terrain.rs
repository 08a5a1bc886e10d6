//! A model of any size, to time loading with.

use anyhow::Result;
use bytemuck::cast_slice;
use draco_core::{DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute};
use glam::vec3;
use serde::Serialize;
use serde_json::{Value, json};

/// How the geometry is stored.
#[derive(Clone, Copy, Serialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Compression {
    None,
    Meshopt,
    Draco,
}

/// A position and a normal.
type Vertex = [[f32; 3]; 2];

/// A .glb of rolling ground: one indexed grid with normals, of at least this many triangles.
pub fn terrain(triangles: u32, compression: Compression) -> Result<Vec<u8>> {
    let (vertices, indices) = grid(triangles);
    let (vertex_bytes, index_bytes) = (size_of_val(&vertices[..]), size_of_val(&indices[..]));
    let mut root = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}, "indices": 2}]}],
        "buffers": [{"byteLength": vertex_bytes + index_bytes}],
        "bufferViews": [
            {"buffer": 0, "byteLength": vertex_bytes, "byteStride": 24},
            {"buffer": 0, "byteLength": index_bytes, "byteOffset": vertex_bytes},
        ],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": vertices.len(), "min": [0, -1, 0], "max": [20, 1, 20]},
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": vertices.len(), "byteOffset": 12},
            {"bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": indices.len()},
        ],
    });
    let mut binary = match compression {
        Compression::None => [cast_slice(&vertices), cast_slice::<_, u8>(&indices)].concat(),
        Compression::Meshopt => with_meshopt(&mut root, &vertices, &indices)?,
        Compression::Draco => with_draco(&mut root, &vertices, &indices)?,
    };
    binary.resize(binary.len().next_multiple_of(4), 0);
    root["buffers"][0]["byteLength"] = binary.len().into();
    let mut text = serde_json::to_vec(&root)?;
    text.resize(text.len().next_multiple_of(4), b' ');
    let [version, length, text_length, binary_length] =
        [2, 28 + text.len() + binary.len(), text.len(), binary.len()].map(|word| (word as u32).to_le_bytes());
    Ok([b"glTF", &version[..], &length, &text_length, b"JSON", &text, &binary_length, b"BIN\0", &binary].concat())
}

fn grid(triangles: u32) -> (Vec<Vertex>, Vec<u32>) {
    let columns = (triangles / 2).isqrt().clamp(1, 1000);
    let rows = triangles.div_ceil(2 * columns);
    let vertex = |row: u32, column: u32| {
        let (x, z) = (20.0 * column as f32 / columns as f32, 20.0 * row as f32 / rows as f32);
        [[x, x.sin() * z.sin(), z], vec3(-x.cos() * z.sin(), 1.0, -x.sin() * z.cos()).normalize().into()]
    };
    let quad = |corner: u32| {
        let below = corner + columns + 1;
        [corner, below, corner + 1, corner + 1, below, below + 1]
    };
    (
        (0..=rows).flat_map(|row| (0..=columns).map(move |column| vertex(row, column))).collect(),
        (0..rows).flat_map(|row| (0..columns).flat_map(move |column| quad(row * (columns + 1) + column))).collect(),
    )
}

fn with_meshopt(root: &mut Value, vertices: &[Vertex], indices: &[u32]) -> Result<Vec<u8>> {
    const NAME: &str = "KHR_meshopt_compression";
    let streams = [
        (meshopt::encode_vertex_buffer(vertices)?, "ATTRIBUTES", vertices.len(), 24),
        (meshopt::encode_index_buffer(indices, vertices.len())?, "TRIANGLES", indices.len(), 4),
    ];
    let mut binary = Vec::new();
    for (view, (bytes, mode, count, stride)) in streams.into_iter().enumerate() {
        root["bufferViews"][view]["buffer"] = 1.into();
        root["bufferViews"][view]["extensions"][NAME] = json!({
            "buffer": 0, "byteOffset": binary.len(), "byteLength": bytes.len(), "mode": mode, "count": count, "byteStride": stride,
        });
        binary.extend(bytes);
    }
    root["buffers"] = json!([{}, root["buffers"][0]]);
    root["extensionsRequired"] = json!([NAME]);
    Ok(binary)
}

fn with_draco(root: &mut Value, vertices: &[Vertex], indices: &[u32]) -> Result<Vec<u8>> {
    const NAME: &str = "KHR_draco_mesh_compression";
    let (mut mesh, mut options) = (Mesh::new(), EncoderOptions::new());
    mesh.set_num_points(vertices.len());
    mesh.set_num_faces(indices.len() / 3);
    mesh.set_faces_from_flat_indices(indices);
    // The precision is that of Blender's exporter.
    for (part, kind, bits) in [(0, GeometryAttributeType::Position, 14), (1, GeometryAttributeType::Normal, 10)] {
        let mut attribute = PointAttribute::new();
        attribute.init(kind, 3, DataType::Float32, false, vertices.len());
        attribute.buffer_mut().write(0, cast_slice(&Vec::from_iter(vertices.iter().map(|vertex| vertex[part]))));
        options.set_attribute_quantization(mesh.add_attribute(attribute), bits);
    }
    let (mut encoder, mut binary) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&options, &mut binary)?;
    root["bufferViews"] = json!([{"buffer": 0, "byteLength": binary.data().len()}]);
    (0..3).for_each(|accessor| root["accessors"][accessor]["bufferView"] = Value::Null);
    root["meshes"][0]["primitives"][0]["extensions"][NAME] =
        json!({"bufferView": 0, "attributes": {"POSITION": 0, "NORMAL": 1}});
    root["extensionsRequired"] = json!([NAME]);
    Ok(binary.data().to_vec())
}
