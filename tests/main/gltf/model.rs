//! Writes small glTF files.

use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use samplescope::scene::{Scene, gltf};
use serde_json::{Value, json};

pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const U32: u32 = 5125;
pub const F32: u32 = 5126;

#[derive(Clone)]
pub struct Model {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Model {
    /// One node with one mesh of these positions, which are accessor 0.
    pub fn of(positions: &[[f32; 3]]) -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}}]}],
            "accessors": [],
            "bufferViews": [],
        });
        let mut model = Self { json, binary: Vec::new() };
        model.attribute("POSITION", "VEC3", F32, positions);
        model
    }

    pub fn from_glb(bytes: &[u8]) -> Self {
        let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        Self { json: serde_json::from_slice(&bytes[20..end]).unwrap(), binary: bytes[end + 8..].to_vec() }
    }

    pub fn triangle() -> Self {
        Self::of(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]])
    }

    /// Sets the value at a JSON pointer, whose parent must exist.
    pub fn with(mut self, pointer: &str, value: Value) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        self.json.pointer_mut(parent).unwrap()[key] = value;
        self
    }

    pub fn view<T: bytemuck::Pod>(&mut self, data: &[T]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": size_of_val(data)});
        self.binary.extend(bytemuck::cast_slice::<_, u8>(data));
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: bytemuck::Pod>(&mut self, kind: &str, component: u32, data: &[T]) -> usize {
        let view = self.view(data);
        self.push(
            "accessors",
            json!({"bufferView": view, "type": kind, "componentType": component, "count": data.len()}),
        )
    }

    pub fn attribute<T: bytemuck::Pod>(&mut self, name: &str, kind: &str, component: u32, data: &[T]) -> &mut Value {
        let accessor = self.accessor(kind, component, data);
        self.primitive()["attributes"][name] = accessor.into();
        &mut self.json["accessors"][accessor]
    }

    pub fn indexed(mut self, indices: &[u32]) -> Self {
        self.primitive()["indices"] = self.accessor("SCALAR", U32, indices).into();
        self
    }

    /// Gives the primitive a material, and the file one texture from this URI.
    pub fn textured(mut self, uri: &str, material: Value) -> Self {
        self.primitive()["material"] = 0.into();
        self.with("/images", json!([{"uri": uri}]))
            .with("/textures", json!([{"source": 0}]))
            .with("/materials", json!([material]))
    }

    /// Adds an animation of node 0.
    pub fn animated<const N: usize>(
        mut self,
        path: &str,
        interpolation: &str,
        times: &[f32],
        values: &[[f32; N]],
    ) -> Self {
        let (input, output) = (self.accessor("SCALAR", F32, times), self.accessor(&format!("VEC{N}"), F32, values));
        let samplers = json!([{"input": input, "output": output, "interpolation": interpolation}]);
        self.push(
            "animations",
            json!({"samplers": samplers, "channels": [{"sampler": 0, "target": {"node": 0, "path": path}}]}),
        );
        self
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let items = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let length = word(28 + text.len() + self.binary.len());
        [
            b"glTF",
            &word(2)[..],
            &length,
            &word(text.len()),
            b"JSON",
            &text,
            &word(self.binary.len()),
            b"BIN\0",
            &self.binary,
        ]
        .concat()
    }

    pub fn load(&self) -> Scene {
        load(&self.glb()).unwrap()
    }
}

pub fn load(bytes: &[u8]) -> anyhow::Result<Scene> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.glb");
    std::fs::write(&path, bytes).unwrap();
    gltf::load(&path, &|_| {})
}

pub fn png(width: u32, height: u32) -> Vec<u8> {
    encoded(RgbaImage::from_pixel(width, height, Rgba([10, 20, 30, 40])), ImageFormat::Png)
}

pub fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}
