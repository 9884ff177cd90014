//! Flattens a model's node hierarchy into one mesh per material.

use std::f32::consts::FRAC_PI_2;

use glam::{DMat4, DVec2, DVec3, DVec4, Mat3, Mat4, Quat, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Node, Skin};

use super::material::{GltfMaterial, GltfMaterialState};
use super::{GltfDocument, MAX_TRIANGLES, invalid_model};
use crate::error::{Result, ensure};
use crate::formats::mesh::{Mesh, Vertex};

/// Many primitives may share one large vertex accessor, and each of them reads all of it.
const MAX_VERTICES: usize = 20 * MAX_TRIANGLES;

/// Each node's transform to the map's axes, or `None` if the node is not in the scene.
type NodeTransforms = Vec<Option<Mat4>>;

pub(super) fn parts(file: &GltfDocument) -> Result<Vec<(Mesh, GltfMaterialState)>> {
    let transforms = transforms(file)?;
    let mut instances = Vec::new();
    let (mut triangles, mut vertices) = (0, 0);
    for (node, transform) in file.root.nodes.iter().zip(&transforms) {
        let Some((mesh, transform)) = node.mesh.zip(*transform) else { continue };
        for primitive in &file.get(mesh)?.primitives {
            let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else { continue };
            let corners = file.count(primitive.indices.unwrap_or(positions))?;
            vertices += file.count(positions)?;
            let count = match primitive.mode {
                Valid(Mode::Triangles) => corners / 3,
                Valid(Mode::TriangleStrip | Mode::TriangleFan) => corners.saturating_sub(2),
                _ => 0,
            };
            triangles += count;
            ensure!(
                triangles <= MAX_TRIANGLES,
                "the model has more than the limit of {MAX_TRIANGLES} triangles"
            );
            ensure!(vertices <= MAX_VERTICES, "the model has more than the limit of {MAX_VERTICES} vertices");
            if count > 0 {
                instances.push((primitive, transform, node.skin));
            }
        }
    }
    ensure!(triangles > 0, "the model has no triangles");
    let mut parts: Vec<(Mesh, GltfMaterialState)> = Vec::new();
    for (primitive, transform, skin) in instances {
        let material = GltfMaterial::of(file, primitive.material)?;
        let joints = skin.map(|skin| joints(file, skin, &transforms));
        let mesh = read(file, primitive, &material, transform, joints.transpose()?)?;
        match parts.iter_mut().find(|part| part.1 == material.state) {
            Some(part) => part.0.append(&mesh),
            None => parts.push((mesh, material.state)),
        }
    }
    Ok(parts)
}

fn transforms(file: &GltfDocument) -> Result<NodeTransforms> {
    let nodes = &file.root.nodes;
    let roots = match file.root.scene.map(|scene| file.get(scene)).transpose()?.or(file.root.scenes.first()) {
        Some(scene) => scene.nodes.clone(),
        None => {
            let children: std::collections::HashSet<_> =
                nodes.iter().flat_map(|node| node.children.iter().flatten()).collect();
            (0..nodes.len() as u32).map(Index::new).filter(|node| !children.contains(node)).collect()
        }
    };
    let mut transforms = vec![None; nodes.len()];
    let mut stack: Vec<_> = roots.into_iter().map(|root| (root, Mat4::from_rotation_x(FRAC_PI_2))).collect();
    while let Some((index, parent)) = stack.pop() {
        let node: &Node = file.get(index)?;
        let transform = parent * local_transform(node);
        let is_new = transforms[index.value()].replace(transform).is_none();
        ensure!(
            is_new,
            "{}",
            invalid_model(format_args!("node {index} has two parents, or contains itself"))
        );
        stack.extend(node.children.iter().flatten().map(|&child| (child, transform)));
    }
    Ok(transforms)
}

fn local_transform(node: &Node) -> Mat4 {
    let rotation = node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0).normalize());
    let scale = node.scale.unwrap_or([1.0; 3]);
    let translation = node.translation.unwrap_or_default();
    node.matrix
        .map_or(Mat4::from_scale_rotation_translation(scale.into(), rotation, translation.into()), |matrix| {
            Mat4::from_cols_array(&matrix)
        })
}

/// The skinning matrix of each joint in the rest pose.
fn joints(file: &GltfDocument, skin: Index<Skin>, transforms: &NodeTransforms) -> Result<Vec<Mat4>> {
    let skin = file.get(skin)?;
    let inverse_binds =
        skin.inverse_bind_matrices.map_or(Ok(Vec::new()), |matrices| file.read_accessor::<16>(matrices))?;
    let joint = |(number, node): (usize, &Index<Node>)| {
        let transform = transforms.get(node.value()).copied().flatten();
        let transform = transform
            .ok_or_else(|| invalid_model(format_args!("the joint at node {node} is not in its scene")))?;
        Ok(transform
            * inverse_binds
                .get(number)
                .map_or(Mat4::IDENTITY, |matrix| DMat4::from_cols_array(matrix).as_mat4()))
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

/// Reads a vertex attribute, if the primitive has it.
fn attribute<const N: usize>(
    file: &GltfDocument,
    primitive: &Primitive,
    semantic: Semantic,
    count: usize,
) -> Result<Option<Vec<[f64; N]>>> {
    let Some(&accessor) = primitive.attributes.get(&Valid(semantic)) else { return Ok(None) };
    let values = file.read_accessor(accessor)?;
    ensure!(
        values.len() >= count,
        "{}",
        invalid_model(format_args!("accessor {accessor} has too few values"))
    );
    Ok(Some(values))
}

/// The weighted sum of each vertex's joint matrices, or `None` for a vertex with no weights.
fn skinning(
    file: &GltfDocument,
    primitive: &Primitive,
    joints: &[Mat4],
    count: usize,
) -> Result<Vec<Option<Mat4>>> {
    let mut sums = vec![(Mat4::ZERO, 0.0); count];
    for set in 0.. {
        let [joint_indices, weights] = [Semantic::Joints(set), Semantic::Weights(set)]
            .map(|semantic| attribute::<4>(file, primitive, semantic, count));
        let Some((joint_indices, weights)) = joint_indices?.zip(weights?) else { break };
        for ((sum, total), (joint_indices, weights)) in
            sums.iter_mut().zip(joint_indices.into_iter().zip(weights))
        {
            for (joint, weight) in joint_indices.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0)
            {
                *sum += *joints
                    .get(joint as usize)
                    .ok_or_else(|| invalid_model("a vertex names a joint that its skin lacks"))?
                    * weight as f32;
                *total += weight as f32;
            }
        }
    }
    Ok(sums.into_iter().map(|(sum, total)| (total > 0.0).then(|| sum / total)).collect())
}

fn read(
    file: &GltfDocument,
    primitive: &Primitive,
    material: &GltfMaterial,
    transform: Mat4,
    joints: Option<Vec<Mat4>>,
) -> Result<Mesh> {
    let positions = attribute::<3>(file, primitive, Semantic::Positions, 0)?.unwrap_or_default();
    let count = positions.len();
    let normals = attribute::<3>(file, primitive, Semantic::Normals, count)?;
    let uvs = attribute::<2>(file, primitive, Semantic::TexCoords(material.uv_set), count)?;
    let colours = attribute::<4>(file, primitive, Semantic::Colors(0), count)?;
    let skinned = joints.map_or(Ok(Vec::new()), |joints| skinning(file, primitive, &joints, count))?;
    let transform_of = |index: usize| skinned.get(index).copied().flatten().unwrap_or(transform);
    let vertex = |index: usize| {
        let transform = transform_of(index);
        let colour = colours.as_ref().map_or(DVec4::ONE, |all| all[index].into()).as_vec4();
        let normal = normals.as_ref().map_or(DVec3::Z, |all| all[index].into()).as_vec3();
        let uv = uvs.as_ref().map_or(DVec2::ZERO, |all| all[index].into()).as_vec2();
        Vertex {
            opacity: colour.w * material.opacity,
            ..Vertex::new(
                transform.transform_point3(DVec3::from(positions[index]).as_vec3()),
                (Mat3::from_mat4(transform).inverse().transpose() * normal).normalize_or(Vec3::Z),
                material.uv_transform.transform_point2(uv),
                (colour.truncate() * material.colour).max(Vec3::ZERO).min(Vec3::ONE),
            )
        }
    };
    let corners: Vec<u32> = match primitive.indices {
        Some(indices) => file.read_accessor(indices)?.into_iter().map(|[index]| index as u32).collect(),
        None => (0..count as u32).collect(),
    };
    ensure!(
        corners.iter().all(|&index| (index as usize) < count),
        "{}",
        invalid_model("a triangle names a vertex that its mesh lacks")
    );
    let mut triangles: Vec<[u32; 3]> = match primitive.mode {
        Valid(Mode::TriangleFan) => {
            corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]).collect()
        }
        Valid(Mode::TriangleStrip) => {
            corners.windows(3).enumerate().map(|(i, run)| [run[0], run[1 + i % 2], run[2 - i % 2]]).collect()
        }
        _ => corners.as_chunks().0.to_vec(),
    };
    // A mirroring transform reverses the winding order.
    for triangle in &mut triangles {
        if transform_of(triangle[0] as usize).determinant() < 0.0 {
            triangle.reverse();
        }
    }
    let mesh = Mesh { vertices: (0..count).map(vertex).collect(), triangles }.compacted();
    ensure!(
        mesh.vertices.iter().all(|vertex| vertex.position.is_finite()),
        "{}",
        invalid_model("a vertex position is NaN or infinite")
    );
    Ok(if normals.is_some() { mesh } else { mesh.flat_shaded() })
}
