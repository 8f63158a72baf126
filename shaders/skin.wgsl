// Applies morph targets, and then linear blend or dual quaternion skinning, to a crowd.
//
// Each row of workgroups (y) does one batch: a range of one mesh's vertices, for a few avatars that share the mesh. A
// thread reads one vertex once, and skins it for each of those avatars.
//
// Indices are not checked here: the library validates every one when it loads a model.

const WORKGROUP_SIZE: u32 = 128u;
// Vertices in a block. A patch is one morph's deltas for one block.
const BLOCK: u32 = 16u;
// The morphs field of an avatar whose weights are all zero.
const NO_MORPHS: u32 = 0xffffffffu;

// Bits of a batch's output format. With neither, vertices are ten interleaved floats.
const PLANAR: u32 = 1u;
const PACKED: u32 = 2u;
// Bits of an avatar's flags. With neither SHIFT nor RESET, its previous positions are left as they are.
const DUAL: u32 = 1u; // The palette holds dual quaternions.
const SHIFT: u32 = 2u; // The positions that are in the output become the previous ones.
const RESET: u32 = 4u; // The new positions are also written as the previous ones.

// In the layouts below, | separates vec4s, and offsets count vec4s. A word is one u32.
//
// The meshes. Each has these sections, with offsets from the start of that mesh:
//   header:  fingerprint, offsets of starts, groups and patches | rows in a patch, vec4s in the active morphs' mask
//   planes:  four arrays with a vec4 for each vertex:
//              position.xyz normal.x | normal.yz tangent.xy | tangent.zw joints (4 x u16) | weights
//            The joints ascend, with unused ones last.
//   starts:  a word for each block, with the index of its first group, and one more for the end
//   groups:  mask word index, mask, first patch, unused. Bit b of the mask stands for morph 32 * index + b, and the
//            set bits' patches follow the first in order.
//   patches: each 3, 6 or 9 rows of BLOCK floats: position, normal and tangent deltas by component
@group(0) @binding(0) var<storage, read> meshes: array<vec4<u32>>;
// This dispatch's data: all the batches, then all the avatars, then their palettes and morphs.
//   batch:   first vertex, end vertex, offset of first avatar, avatar count |
//            offset of mesh, its vertex count, its fingerprint, output format
//   avatar:  offsets of palette, morphs and output, flags
//   palette: for each joint that the mesh uses, three rows of a matrix, or real part | dual part | scale
//   morphs:  a mask with a bit for each active morph, and then every morph's weight
// Vertex ranges and counts are multiples of four, so that every attribute fills whole vec4s.
@group(0) @binding(1) var<storage, read> frame: array<vec4<u32>>;
// Each avatar's vertices in the batch's format, and then its previous positions if it has them.
@group(0) @binding(2) var<storage, read_write> skinned: array<vec4<u32>>;

// Results are collected here so that neighbouring threads store neighbouring vec4s, which is several times faster than
// each thread storing its vertex's words. A thread has ten words for its vertex and three for its previous position.
var<workgroup> staged: array<u32, 13u * WORKGROUP_SIZE>;
// Word offsets in `staged`. Those of normals and tangents are for the planar formats.
const STAGED_NORMALS: u32 = 3u * WORKGROUP_SIZE;
const STAGED_TANGENTS: u32 = 6u * WORKGROUP_SIZE;
const STAGED_PREVIOUS: u32 = 10u * WORKGROUP_SIZE;

struct Vertex {
    position: vec3<f32>,
    normal: vec3<f32>,
    tangent: vec3<f32>,
}

fn mesh_word(word: u32) -> u32 {
    return meshes[word / 4u][word % 4u];
}

fn frame_word(word: u32) -> u32 {
    return frame[word / 4u][word % 4u];
}

// Reads one vertex's x, y and z from three consecutive rows of a patch.
fn read_delta(word: u32) -> vec3<f32> {
    return bitcast<vec3<f32>>(vec3(mesh_word(word), mesh_word(word + BLOCK), mesh_word(word + 2u * BLOCK)));
}

// Adds the active morphs to a vertex. `group_range` is its block's groups, and `lane` is its index within the block.
fn apply_morphs(bind_pose: Vertex, mesh_offset: u32, group_range: vec2<u32>, lane: u32, morphs_offset: u32) -> Vertex {
    var vertex = bind_pose;
    let header = meshes[mesh_offset];
    // x: rows in a patch. y: vec4s in the mask of active morphs.
    let sizes = meshes[mesh_offset + 1u];
    for (var group_index = group_range.x; group_index < group_range.y; group_index++) {
        // x: mask word index. y: mask. z: first patch.
        let group = meshes[mesh_offset + header.z + group_index];
        var active_bits = group.y & frame_word(4u * morphs_offset + group.x);
        while active_bits != 0u {
            let bit = firstTrailingBit(active_bits);
            active_bits &= active_bits - 1u;
            let weight = bitcast<f32>(frame_word(4u * (morphs_offset + sizes.y) + 32u * group.x + bit));
            let patch_index = group.z + countOneBits(group.y & ((1u << bit) - 1u));
            let word = 4u * (mesh_offset + header.w) + patch_index * sizes.x * BLOCK + lane;
            vertex.position += weight * read_delta(word);
            if sizes.x > 3u {
                vertex.normal += weight * read_delta(word + 3u * BLOCK);
            }
            if sizes.x > 6u {
                vertex.tangent += weight * read_delta(word + 6u * BLOCK);
            }
        }
    }
    return vertex;
}

// One joint's entry in a palette, or a weighted sum of entries. For a dual quaternion, the rows are the real part, the
// dual part, and the scale in x.
struct PaletteEntry {
    row0: vec4<f32>,
    row1: vec4<f32>,
    row2: vec4<f32>,
}

fn read_entry(offset: u32) -> PaletteEntry {
    return PaletteEntry(
        bitcast<vec4<f32>>(frame[offset]),
        bitcast<vec4<f32>>(frame[offset + 1u]),
        bitcast<vec4<f32>>(frame[offset + 2u]),
    );
}

// Adds a weighted entry to the sum. A dual quaternion takes the sign that agrees with the sum so far, as on the CPU.
fn add_joint(sum: PaletteEntry, joint: PaletteEntry, weight: f32, is_dual: bool) -> PaletteEntry {
    let signed_weight = select(weight, -weight, is_dual && dot(sum.row0, joint.row0) < 0.0);
    return PaletteEntry(
        sum.row0 + signed_weight * joint.row0,
        sum.row1 + signed_weight * joint.row1,
        sum.row2 + weight * joint.row2,
    );
}

// The weighted sum of the palette entries at the four offsets.
fn blend_joints(entries: vec4<u32>, weights: vec4<f32>, is_dual: bool) -> PaletteEntry {
    let first = read_entry(entries.x);
    var sum = PaletteEntry(weights.x * first.row0, weights.x * first.row1, weights.x * first.row2);
    // Reading an unused joint costs less than waiting for one read before starting the next.
    sum = add_joint(sum, read_entry(entries.y), weights.y, is_dual);
    if weights.z > 0.0 {
        sum = add_joint(sum, read_entry(entries.z), weights.z, is_dual);
        sum = add_joint(sum, read_entry(entries.w), weights.w, is_dual);
    }
    return sum;
}

// Rotates `v` by the unit quaternion `q`.
fn rotate(q: vec4<f32>, v: vec3<f32>) -> vec3<f32> {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

fn transform_direction(m: PaletteEntry, v: vec3<f32>) -> vec3<f32> {
    return vec3(dot(m.row0.xyz, v), dot(m.row1.xyz, v), dot(m.row2.xyz, v));
}

// Normalises `v`. A zero vector stays zero, and an enormous one stays finite.
fn safe_normalize(v: vec3<f32>) -> vec3<f32> {
    return v * inverseSqrt(clamp(dot(v, v), 1e-30, 1e30));
}

fn skin_linear(vertex: Vertex, m: PaletteEntry) -> Vertex {
    let position = transform_direction(m, vertex.position) + vec3(m.row0.w, m.row1.w, m.row2.w);
    return Vertex(
        position,
        safe_normalize(transform_direction(m, vertex.normal)),
        safe_normalize(transform_direction(m, vertex.tangent)),
    );
}

fn skin_dual_quaternion(vertex: Vertex, sum: PaletteEntry) -> Vertex {
    let inverse_norm = inverseSqrt(dot(sum.row0, sum.row0));
    let real = sum.row0 * inverse_norm;
    let dual_part = sum.row1 * inverse_norm;
    let translation = 2.0 * (real.w * dual_part.xyz - dual_part.w * real.xyz + cross(real.xyz, dual_part.xyz));
    let position = rotate(real, vertex.position * sum.row2.x) + translation;
    return Vertex(position, safe_normalize(rotate(real, vertex.normal)), safe_normalize(rotate(real, vertex.tangent)));
}

// Packs a unit vector into three signed normalised bytes, with the bitangent's sign in the fourth. Adding 1.5 * 2^23 to
// a small float leaves it, rounded to an integer, in the low bits.
fn pack_snorm(v: vec3<f32>, sign_bits: u32) -> u32 {
    let bytes = bitcast<vec3<u32>>(v * 127.0 + 12582912.0) & vec3(0xffu);
    return bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | select(0x7f000000u, 0x81000000u, sign_bits >= 0x80000000u);
}

fn stage_vec3(offset: u32, v: vec3<f32>) {
    let words = bitcast<vec3<u32>>(v);
    staged[offset] = words.x;
    staged[offset + 1u] = words.y;
    staged[offset + 2u] = words.z;
}

// Writes this thread's vertex to `staged`, in the output's format.
fn stage_vertex(thread: u32, vertex: Vertex, sign_bits: u32, format: u32) {
    if format == 0u {
        stage_vec3(10u * thread, vertex.position);
        stage_vec3(10u * thread + 3u, vertex.normal);
        stage_vec3(10u * thread + 6u, vertex.tangent);
        staged[10u * thread + 9u] = sign_bits;
    } else if format == PLANAR {
        stage_vec3(3u * thread, vertex.position);
        stage_vec3(STAGED_NORMALS + 3u * thread, vertex.normal);
        stage_vec3(STAGED_TANGENTS + 4u * thread, vertex.tangent);
        staged[STAGED_TANGENTS + 4u * thread + 3u] = sign_bits;
    } else {
        // The word offsets of the position, normal and tangent: planar, or else interleaved in five words.
        let offsets = select(
            vec3(3u * thread, STAGED_NORMALS + thread, STAGED_TANGENTS + thread),
            5u * thread + vec3(0u, 3u, 4u),
            format == PACKED,
        );
        stage_vec3(offsets.x, vertex.position);
        staged[offsets.y] = pack_snorm(vertex.normal, sign_bits);
        staged[offsets.z] = pack_snorm(vertex.tangent, sign_bits);
    }
}

// Copies vec4 number `index`, if it is below `count`, from word `source` of `staged` to vec4 `first` of `skinned`.
fn store_vec4(source: u32, first: u32, index: u32, count: u32) {
    if index < count {
        let offset = source + 4u * index;
        skinned[first + index] = vec4(staged[offset], staged[offset + 1u], staged[offset + 2u], staged[offset + 3u]);
    }
}

// Copies the workgroup's vertices from `staged` to an avatar's output. A quad is four vertices, so an attribute of n
// words takes n vec4s for each quad. `quads` is the workgroup's first quad, its quad count, and the mesh's quad count.
fn store_vertices(thread: u32, output_start: u32, quads: vec3<u32>, format: u32) {
    // The words in a normal, in a tangent, and in a whole vertex.
    let words = select(vec3(3u, 4u, 10u), vec3(1u, 1u, 5u), (format & PACKED) != 0u);
    if (format & PLANAR) == 0u {
        let first = output_start + quads.x * words.z;
        store_vec4(0u, first, thread, quads.y * words.z);
        store_vec4(0u, first, thread + WORKGROUP_SIZE, quads.y * words.z);
        store_vec4(0u, first, thread + 2u * WORKGROUP_SIZE, quads.y * words.z);
    } else {
        store_vec4(0u, output_start + quads.x * 3u, thread, quads.y * 3u);
        store_vec4(STAGED_NORMALS, output_start + quads.z * 3u + quads.x * words.x, thread, quads.y * words.x);
        store_vec4(
            STAGED_TANGENTS,
            output_start + quads.z * (3u + words.x) + quads.x * words.y,
            thread,
            quads.y * words.y,
        );
    }
}

// Reads one float of the output, as an earlier dispatch left it.
fn skinned_float(word: u32) -> f32 {
    return bitcast<f32>(skinned[word / 4u][word % 4u]);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn skin(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    // x: first vertex. y: end vertex. z: offset of the first avatar. w: avatar count.
    let batch = frame[2u * group.y];
    // x: offset of the mesh. y: its vertex count. z: its fingerprint. w: output format.
    let mesh = frame[2u * group.y + 1u];
    let header = meshes[mesh.x];
    let first_vertex = min(batch.x + group.x * WORKGROUP_SIZE, batch.y);
    // See store_vertices. This divides by shifting, since HLSL 2021 refuses naga's translation of a vector division.
    let quads = vec3(first_vertex, min(batch.y - first_vertex, WORKGROUP_SIZE), mesh.y) >> vec3(2u);
    let words_per_vertex = select(10u, 5u, (mesh.w & PACKED) != 0u);
    // Nothing is written by a workgroup past the batch's end, or if the host has bound the wrong mesh.
    let avatar_count = select(0u, batch.w, header.x == mesh.z && quads.y > 0u);

    // Threads past the end repeat the last vertex, and their results are not stored.
    let vertex_index = select(0u, min(first_vertex + thread, batch.y - 1u), avatar_count > 0u);
    let plane_length = select(0u, mesh.y, avatar_count > 0u);
    let plane0 = bitcast<vec4<f32>>(meshes[mesh.x + 2u + vertex_index]);
    let plane1 = bitcast<vec4<f32>>(meshes[mesh.x + 2u + vertex_index + plane_length]);
    let plane2 = meshes[mesh.x + 2u + vertex_index + 2u * plane_length];
    let weights = bitcast<vec4<f32>>(meshes[mesh.x + 2u + vertex_index + 3u * plane_length]);
    let bind_pose = Vertex(plane0.xyz, vec3(plane0.w, plane1.xy), vec3(plane1.zw, bitcast<f32>(plane2.x)));
    // Each joint's offset within a palette.
    let joints = 3u * vec4(plane2.z & 0xffffu, plane2.z >> 16u, plane2.w & 0xffffu, plane2.w >> 16u);
    let start_word = 4u * (mesh.x + select(0u, header.y, avatar_count > 0u)) + vertex_index / BLOCK;
    let group_range = vec2(mesh_word(start_word), mesh_word(start_word + 1u));

    // Each avatar's record is read one iteration early, to hide the latency. The read past the last record is in
    // bounds, since a palette follows the records.
    var next_avatar = frame[batch.z];
    for (var next = 0u; next < avatar_count; next++) {
        // x: offset of the palette. y: offset of the morphs. z: offset of the output. w: flags.
        let avatar = next_avatar;
        next_avatar = frame[batch.z + next + 1u];
        var vertex = bind_pose;
        if avatar.y != NO_MORPHS && group_range.x < group_range.y {
            vertex = apply_morphs(bind_pose, mesh.x, group_range, vertex_index % BLOCK, avatar.y);
        }
        if (avatar.w & DUAL) != 0u {
            vertex = skin_dual_quaternion(vertex, blend_joints(avatar.x + joints, weights, true));
        } else {
            vertex = skin_linear(vertex, blend_joints(avatar.x + joints, weights, false));
        }
        // Wait until every thread has stored the previous avatar's vertices from `staged`.
        workgroupBarrier();
        stage_vertex(thread, vertex, plane2.y, mesh.w);
        if (avatar.w & RESET) != 0u {
            stage_vec3(STAGED_PREVIOUS + 3u * thread, vertex.position);
        }
        if (avatar.w & SHIFT) != 0u {
            let word = 4u * avatar.z + vertex_index * select(words_per_vertex, 3u, (mesh.w & PLANAR) != 0u);
            stage_vec3(
                STAGED_PREVIOUS + 3u * thread,
                vec3(skinned_float(word), skinned_float(word + 1u), skinned_float(word + 2u)),
            );
            // Every thread must read its old position before any thread overwrites it.
            storageBarrier();
        }
        workgroupBarrier();
        store_vertices(thread, avatar.z, quads, mesh.w);
        if (avatar.w & (SHIFT | RESET)) != 0u {
            store_vec4(STAGED_PREVIOUS, avatar.z + quads.z * words_per_vertex + quads.x * 3u, thread, quads.y * 3u);
        }
    }
}
