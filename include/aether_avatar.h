// aether-avatar: an avatar runtime for social VR. MIT OR Apache-2.0.
// Generated from src/ffi. Do not edit.
//
// This header is the reference, in C99 and C++. To learn the library, start with docs/guide.md.
//
// A program loads a *model* from a file's bytes, and adds *avatars* of it to a *world*. Each frame it sets their
// inputs, updates the world, and reads the results from a *snapshot*. The *host* is that program.
//
// UNITS
// - Positions, rotations and UVs are in the space of their model or world: an `AETHER_SPACE_`.
// - World units are that space's: metres, or centimetres in Unreal's.
// - Angles are radians, times are seconds, and quaternions are xyzw. A switch is 0 for off and 1 for on.
//
// PARAMETERS
// - A handle of zero is null.
// - A pointer may be null only where that is said, or where its count is 0. The library keeps no pointer after the
//   call, except for a job dispatcher with its user data, and a skinner's Vulkan handles.
// - Outputs come last and are written only on success. A needed count or size is always written.
// - Fill an input struct that begins with `struct_size` by its `_default(out, sizeof *out)`, and then change it.
// - An output struct is (out, size), where size is `sizeof *out`. Nothing past that size is written.
// - An output array is (out, capacity, stride, count), with capacity and count in elements and stride in bytes. A
//   stride of 0 means packed, except for structs with a `struct_size`. With a null `out`, only the count is
//   written. Otherwise `count` may be null.
// - Output bytes are (out, capacity, size), all in bytes, with the same rules for null.
// - Output text is output bytes of UTF-8 that end with a NUL, which the size counts.
// - A batch call does every item that it can, gives each a status, and returns the first failure.
//
// FAILURES
// Every call but `aether_abi_version` returns an `AetherStatus`. After a failure, `aether_error_message` names the
// cause. A call's "Fails:" line lists its particular statuses, without `AETHER_STATUS_`. The common failures are:
// - INVALID_HANDLE: a handle is null, destroyed or of the wrong kind, or an avatar is not in that world or snapshot.
// - INVALID_ARGUMENT: a null or misaligned pointer, a wrong struct size or stride, an unknown constant, or a number
//   that is not finite or is above 1e9.
// - BUFFER_TOO_SMALL: an output cannot hold the result.
// - BUSY: the call would break its thread rule, so it did nothing.
// - PANIC, POISONED: a fault in the library, in this call or in an earlier one on the same world, skinner or voice.
//
// THREADS
// Handles belong to no thread, and the library never calls the host from a thread of its own. A call's "Threads:"
// line gives its rule:
// - any: it may overlap with any other call.
// - avatar input: the same, but it waits while an update poses that avatar. What it sets during an update shows in
//   that update or the next.
// - world reader: it may overlap with anything but a writer of the same world.
// - world writer: it may overlap with anything but a reader or another writer of the same world.
// - one at a time for each skinner, or voice: it may overlap with anything but such a call on the same object.
//
// CONTENTS
//  1. Basics
//  2. Loading a model
//  3. Worlds and avatars
//  4. The body
//  5. The face
//  6. A frame's results
//  7. Drawing
//  8. Networking
//  9. Animation
// 10. Acting in the world
// 11. Crowds
// 12. Skinning on the GPU
// 13. Tools

#ifndef AETHER_AVATAR_H
#define AETHER_AVATAR_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// =====================================================================================================================
// 1. Basics
// =====================================================================================================================

// ---- 1.1 The ABI's version ------------------------------------------------------------------------------------------

// The version of this header. It rises with each release that adds to the header, and no release removes anything.
#define AETHER_ABI_VERSION 2

// Returns the `AETHER_ABI_VERSION` that the library was built with. The library serves a program if this is at least
// the version of the program's header.
//
// Fails: never.
// Threads: any.
uint32_t aether_abi_version(void);

// ---- 1.2 Statuses ---------------------------------------------------------------------------------------------------
//
// Every call but `aether_abi_version` returns a status. After a failure, `aether_error_message` gives the cause.

// The size in bytes of a buffer that holds any message from `aether_error_message`, with its NUL.
#define AETHER_MESSAGE_CAPACITY 1024

// How a call ended. Later releases may add failures.
enum AetherStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The call succeeded.
    AETHER_STATUS_OK = 0,
    // A pointer is null or misaligned, or a number, size or constant is out of range.
    AETHER_STATUS_INVALID_ARGUMENT = 1,
    // A handle is null, destroyed, of another kind, or from another world.
    AETHER_STATUS_INVALID_HANDLE = 2,
    // An output cannot hold the result. The needed count or size was written.
    AETHER_STATUS_BUFFER_TOO_SMALL = 3,
    // Another thread is using the world, skinner or voice. Nothing was done.
    AETHER_STATUS_BUSY = 4,
    // A file, or the arrays given in its place, is damaged or contradicts itself.
    AETHER_STATUS_INVALID_DATA = 5,
    // A file or a call needs something that this library lacks.
    AETHER_STATUS_UNSUPPORTED = 6,
    // A load limit or a world's limit was exceeded, or memory ran out.
    AETHER_STATUS_LIMIT_EXCEEDED = 7,
    // A model was loaded in a different space from the world or model that it is used with.
    AETHER_STATUS_SPACE_MISMATCH = 8,
    // A model is rated below the world's minimum, or the optimiser cannot bring it to its goal.
    AETHER_STATUS_BLOCKED = 9,
    // The GPU failed, or lacks something that is needed.
    AETHER_STATUS_GPU = 10,
    // A bug in the library stopped the call. The world, skinner or voice that it was changing is now poisoned.
    AETHER_STATUS_PANIC = 11,
    // An earlier `AETHER_STATUS_PANIC` poisoned this world, skinner or voice. Destroy it; nothing else is harmed.
    AETHER_STATUS_POISONED = 12,
    // The host cancelled the work.
    AETHER_STATUS_CANCELLED = 13,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AetherStatus AetherStatus;
#else
typedef int32_t AetherStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// ---- 1.3 Error messages ---------------------------------------------------------------------------------------------

// Copies out the cause of this thread's last failure, or empty text if there was none. Neither a successful call nor
// this one changes the message.
//
// - `out`, `capacity`, `size`: output text. `AETHER_MESSAGE_CAPACITY` bytes are always enough.
//
// Fails: common failures only.
// Threads: any. Each thread has its own message.
AetherStatus aether_error_message(char *out, size_t capacity, size_t *size);

// ---- 1.4 Handles and indices ----------------------------------------------------------------------------------------
//
// A handle names an object that the library owns. Pass it by value, from any thread. A null, stale or wrong-kind
// handle fails with `AETHER_STATUS_INVALID_HANDLE`. The parts of a model, such as its bones and meshes, have indices
// instead.

// The index that means "none".
#define AETHER_NONE 4294967295

// A handle to a loaded avatar file. A model never changes, and any threads and worlds may share it.
typedef struct AetherModel {
    // Opaque. Zero is null.
    uint64_t id;
} AetherModel;

// A handle to a world: a set of avatars that are updated together.
typedef struct AetherWorld {
    // Opaque. Zero is null.
    uint64_t id;
} AetherWorld;

// A handle to an avatar: an instance of a model in a world.
typedef struct AetherAvatar {
    // Opaque. Zero is null.
    uint64_t id;
} AetherAvatar;

// A handle to an animation graph of states, transitions and clips. A graph never changes, and avatars may share it.
typedef struct AetherGraph {
    // Opaque. Zero is null.
    uint64_t id;
} AetherGraph;

// A handle to work that a world hands to the host's job dispatcher.
typedef struct AetherJobs {
    // Opaque. Zero is null.
    uint64_t id;
} AetherJobs;

// A handle to a skinner, which skins the avatars of a snapshot into the host's GPU buffers.
typedef struct AetherSkinner {
    // Opaque. Zero is null.
    uint64_t id;
} AetherSkinner;

// A handle to a snapshot: the results of one update of a world, which never change.
typedef struct AetherSnapshot {
    // Opaque. Zero is null.
    uint64_t id;
} AetherSnapshot;

// ---- 1.5 Spaces, poses and transforms -------------------------------------------------------------------------------
//
// Give the host's space to both the load and the world. Every position, rotation, matrix, vertex and UV is then in
// that space. "World units" are its unit of length: centimetres in Unreal's space, and metres in the others.

// The coordinate conventions that a host can work in. glTF's is right-handed, Y up, forward +Z, metres,
// counter-clockwise front faces, UV origin top left.
#define AETHER_SPACE_GLTF 0

// Left-handed, Y up, forward +Z, metres, clockwise front faces, UV origin bottom left.
#define AETHER_SPACE_UNITY 1

// Left-handed, Z up, forward +X, centimetres, counter-clockwise front faces, UV origin top left.
#define AETHER_SPACE_UNREAL 2

// Right-handed, Y up, forward -Z, metres, counter-clockwise front faces, UV origin top left.
#define AETHER_SPACE_OPENXR 3

// A position and a rotation.
typedef struct AetherPose {
    // In world units.
    float position[3];
    // A quaternion, xyzw, which the library normalises when it reads one. The identity is {0, 0, 0, 1}.
    float rotation[4];
} AetherPose;

// A transform that applies its scale, then its rotation, then its translation.
typedef struct AetherTransform {
    // In world units.
    float translation[3];
    // A unit quaternion, xyzw.
    float rotation[4];
    // The factor along each axis.
    float scale[3];
} AetherTransform;

// An affine matrix of 3 rows and 4 columns.
typedef struct AetherMatrix {
    // Row after row, each ending with its translation: `x' = rows[0] x + rows[1] y + rows[2] z + rows[3]`.
    float rows[12];
} AetherMatrix;

// =====================================================================================================================
// 2. Loading a model
// =====================================================================================================================

// ---- 2.1 Loading and saving models ----------------------------------------------------------------------------------
//
// A model is an avatar's validated data, which never changes. It is loaded from a file's bytes, since the library
// never opens a file itself. `aether_model_create` makes one from the host's arrays instead.

// The flags of a load. This one makes no simplified mesh, which saves most of a load's time. The simplified tier then
// uses the full mesh, unless the file has a simplified one.
#define AETHER_LOAD_SKIP_SIMPLIFYING 1

// Keeps a BVH's body at the height that the file gives, as for one that swims or stands on a stage. Otherwise a body
// that is hardly ever on the floor is moved there.
#define AETHER_LOAD_BVH_KEEP_HEIGHT 2

// Makes worlds admit the model whatever its rating. It is for the host's own content, such as a game's skeleton. A
// saved model does not keep this flag.
#define AETHER_LOAD_TRUSTED 4

// The axis of a BVH file that points up. By default it is guessed from the body and its motion.
#define AETHER_BVH_UP_GUESS 0
#define AETHER_BVH_UP_X 1
#define AETHER_BVH_UP_Y 2
#define AETHER_BVH_UP_Z 3
#define AETHER_BVH_UP_NEGATIVE_X 4
#define AETHER_BVH_UP_NEGATIVE_Y 5
#define AETHER_BVH_UP_NEGATIVE_Z 6

// What the position channels of a BVH's root mean. By default, whichever puts the feet on the floor.
#define AETHER_BVH_ROOT_GUESS 0

// The channels replace the root's `OFFSET`.
#define AETHER_BVH_ROOT_REPLACE 1

// The channels are added to the root's `OFFSET`.
#define AETHER_BVH_ROOT_ADD 2

// Which pose of a BVH file is the standing one, from which its rest pose is made. By default it is guessed.
#define AETHER_BVH_REST_GUESS 0

// The joints' offsets, with no rotation.
#define AETHER_BVH_REST_OFFSETS 1

// The frame that `bvh_rest_frame` names.
#define AETHER_BVH_REST_FRAME 2

// A buffer or an image that a `.gltf` keeps in a separate file.
typedef struct AetherFile {
    // The file's name, as `aether_file_list_external` gives it.
    const char *name;
    // The file's contents.
    const void *bytes;
    // The length of `bytes`.
    size_t size;
} AetherFile;

// A correction to the humanoid map, which says which of a model's bones plays which human bone.
typedef struct AetherHumanBoneOverride {
    // An `AETHER_HUMAN_BONE_`.
    uint32_t human_bone;
    // The index of the bone that plays it, or `AETHER_NONE` to leave it out.
    uint32_t bone;
} AetherHumanBoneOverride;

// How to load a model. Each `max_` field is an inclusive limit that protects the host from a stranger's file. It is
// checked before the memory that it guards is allocated.
typedef struct AetherLoadOptions {
    // The size of this struct in bytes, as its `_default` call sets it.
    uint32_t struct_size;
    // The `AETHER_SPACE_` of the worlds that will use the model. Default: glTF's.
    uint32_t space;
    // The bytes of the file and of its external files together. Default: 256 MiB.
    uint64_t max_file_bytes;
    // The bytes of all that the load parses, decompresses or builds. It also limits the memory for decoding any one
    // image later. Default: 640 MiB.
    uint64_t max_decoded_bytes;
    // Nodes, each of which becomes a bone. Default: 16,384.
    uint64_t max_nodes;
    // Nodes on the longest path from a root. Default: 256.
    uint64_t max_depth;
    // Vertices, counting a mesh once for each node that draws it. Default: 1,000,000.
    uint64_t max_vertices;
    // Triangles, counted as the vertices are. Default: 2,000,000.
    uint64_t max_triangles;
    // Vertices moved, summed over the morph targets. Default: 6,000,000.
    uint64_t max_morph_deltas;
    // Texels along either side of an image. Default: 16,384.
    uint64_t max_image_size;
    // The external files of a `.gltf`. Default: null.
    const struct AetherFile *files;
    // The length of `files`. Default: 0.
    size_t file_count;
    // Corrections to the humanoid map that the file declares or the library guesses. Default: null.
    const struct AetherHumanBoneOverride *human_bones;
    // The length of `human_bones`. Default: 0.
    size_t human_bone_count;
    // `AETHER_LOAD_` flags. Default: none.
    uint64_t flags;
    // An `AETHER_BVH_UP_`. Default: guess.
    uint32_t bvh_up;
    // A BVH file's unit of length in metres, from 0.000001 to 1,000, or 0 to guess it. Default: 0.
    float bvh_unit;
    // An `AETHER_BVH_ROOT_`. Default: guess.
    uint32_t bvh_root;
    // An `AETHER_BVH_REST_`. Default: guess.
    uint32_t bvh_rest;
    // If `bvh_rest` asks for a frame, that frame's index from 0. Default: 0.
    uint32_t bvh_rest_frame;
    // Must be 0. Default: 0.
    uint32_t reserved;
} AetherLoadOptions;

// Fills `out`, of `size` bytes, with the defaults of `AetherLoadOptions`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_load_options_default(struct AetherLoadOptions *out, size_t size);

// Lists the buffers and images that a `.gltf` or `.glb` keeps in separate files, to be passed in the load's options.
//
// The names come from a stranger's file and may point anywhere, so check where each leads before you open it.
//
// - `bytes`, `byte_count`: the file's contents.
// - `options`: for its load limits. Null for the defaults.
// - `out`, `capacity`, `size`: output text, in which each name ends with a NUL and an empty name comes last.
//
// Fails: `INVALID_DATA` if the file is damaged; `UNSUPPORTED` if this library cannot read its format; `LIMIT_EXCEEDED`
// if it exceeds a load limit.
// Threads: any.
AetherStatus aether_file_list_external(const void *bytes,
                                       size_t byte_count,
                                       const struct AetherLoadOptions *options,
                                       char *out,
                                       size_t capacity,
                                       size_t *size);

// Loads and rates a VRM 0.x, VRM 1.0, `.glb`, `.gltf`, `.aavatar`, VRMA or BVH file, which is recognised by its
// content. It decodes no texture. What it guessed, repaired or left out is in the model's `AETHER_TEXT_WARNING` texts.
//
// - `bytes`, `byte_count`: the file's contents.
// - `options`: null for the defaults.
// - `out`: the new model. End it with `aether_model_destroy`.
//
// Fails: `INVALID_DATA` if the file is damaged, or a correction to the humanoid map names no bone; `UNSUPPORTED` if
// the file needs an extension or a version that this library lacks; `LIMIT_EXCEEDED` if it exceeds a load limit, or
// memory runs out; `INVALID_ARGUMENT` if a BVH's unit or rest frame is out of range.
// Threads: any. It is slow and touches no world, so call it on a loading thread.
AetherStatus aether_model_load(const void *bytes,
                               size_t byte_count,
                               const struct AetherLoadOptions *options,
                               struct AetherModel *out);

// Gives a model as the bytes of an `.aavatar` file, which loads into any space. To replace a file safely, write the
// new one beside it and rename that.
//
// - `out`, `capacity`, `size`: output bytes. Asking only for the size takes as long as saving.
//
// Fails: `LIMIT_EXCEEDED` if memory runs out.
// Threads: any.
AetherStatus aether_model_save(struct AetherModel model, void *out, size_t capacity, size_t *size);

// ---- 2.2 A model's counts, bones and names --------------------------------------------------------------------------

// The bones of the VRM 1.0 humanoid. Left and right are the avatar's own.
#define AETHER_HUMAN_BONE_HIPS 0
#define AETHER_HUMAN_BONE_SPINE 1
#define AETHER_HUMAN_BONE_CHEST 2
#define AETHER_HUMAN_BONE_UPPER_CHEST 3
#define AETHER_HUMAN_BONE_NECK 4
#define AETHER_HUMAN_BONE_HEAD 5
#define AETHER_HUMAN_BONE_LEFT_EYE 6
#define AETHER_HUMAN_BONE_RIGHT_EYE 7
#define AETHER_HUMAN_BONE_JAW 8
#define AETHER_HUMAN_BONE_LEFT_UPPER_LEG 9
#define AETHER_HUMAN_BONE_LEFT_LOWER_LEG 10
#define AETHER_HUMAN_BONE_LEFT_FOOT 11
#define AETHER_HUMAN_BONE_LEFT_TOES 12
#define AETHER_HUMAN_BONE_RIGHT_UPPER_LEG 13
#define AETHER_HUMAN_BONE_RIGHT_LOWER_LEG 14
#define AETHER_HUMAN_BONE_RIGHT_FOOT 15
#define AETHER_HUMAN_BONE_RIGHT_TOES 16
#define AETHER_HUMAN_BONE_LEFT_SHOULDER 17
#define AETHER_HUMAN_BONE_LEFT_UPPER_ARM 18
#define AETHER_HUMAN_BONE_LEFT_LOWER_ARM 19
#define AETHER_HUMAN_BONE_LEFT_HAND 20
#define AETHER_HUMAN_BONE_RIGHT_SHOULDER 21
#define AETHER_HUMAN_BONE_RIGHT_UPPER_ARM 22
#define AETHER_HUMAN_BONE_RIGHT_LOWER_ARM 23
#define AETHER_HUMAN_BONE_RIGHT_HAND 24
#define AETHER_HUMAN_BONE_LEFT_THUMB_METACARPAL 25
#define AETHER_HUMAN_BONE_LEFT_THUMB_PROXIMAL 26
#define AETHER_HUMAN_BONE_LEFT_THUMB_DISTAL 27
#define AETHER_HUMAN_BONE_LEFT_INDEX_PROXIMAL 28
#define AETHER_HUMAN_BONE_LEFT_INDEX_INTERMEDIATE 29
#define AETHER_HUMAN_BONE_LEFT_INDEX_DISTAL 30
#define AETHER_HUMAN_BONE_LEFT_MIDDLE_PROXIMAL 31
#define AETHER_HUMAN_BONE_LEFT_MIDDLE_INTERMEDIATE 32
#define AETHER_HUMAN_BONE_LEFT_MIDDLE_DISTAL 33
#define AETHER_HUMAN_BONE_LEFT_RING_PROXIMAL 34
#define AETHER_HUMAN_BONE_LEFT_RING_INTERMEDIATE 35
#define AETHER_HUMAN_BONE_LEFT_RING_DISTAL 36
#define AETHER_HUMAN_BONE_LEFT_LITTLE_PROXIMAL 37
#define AETHER_HUMAN_BONE_LEFT_LITTLE_INTERMEDIATE 38
#define AETHER_HUMAN_BONE_LEFT_LITTLE_DISTAL 39
#define AETHER_HUMAN_BONE_RIGHT_THUMB_METACARPAL 40
#define AETHER_HUMAN_BONE_RIGHT_THUMB_PROXIMAL 41
#define AETHER_HUMAN_BONE_RIGHT_THUMB_DISTAL 42
#define AETHER_HUMAN_BONE_RIGHT_INDEX_PROXIMAL 43
#define AETHER_HUMAN_BONE_RIGHT_INDEX_INTERMEDIATE 44
#define AETHER_HUMAN_BONE_RIGHT_INDEX_DISTAL 45
#define AETHER_HUMAN_BONE_RIGHT_MIDDLE_PROXIMAL 46
#define AETHER_HUMAN_BONE_RIGHT_MIDDLE_INTERMEDIATE 47
#define AETHER_HUMAN_BONE_RIGHT_MIDDLE_DISTAL 48
#define AETHER_HUMAN_BONE_RIGHT_RING_PROXIMAL 49
#define AETHER_HUMAN_BONE_RIGHT_RING_INTERMEDIATE 50
#define AETHER_HUMAN_BONE_RIGHT_RING_DISTAL 51
#define AETHER_HUMAN_BONE_RIGHT_LITTLE_PROXIMAL 52
#define AETHER_HUMAN_BONE_RIGHT_LITTLE_INTERMEDIATE 53
#define AETHER_HUMAN_BONE_RIGHT_LITTLE_DISTAL 54

// The lists of a model that `aether_model_find` can search.
#define AETHER_NAME_BONE 0
#define AETHER_NAME_MESH 1
#define AETHER_NAME_MORPH 2
#define AETHER_NAME_EXPRESSION 3
#define AETHER_NAME_MATERIAL 4
#define AETHER_NAME_CLIP 5

// A model's space, its rating, and the lengths of its lists.
typedef struct AetherModelInfo {
    // The bytes of this struct that the library wrote.
    uint32_t struct_size;
    // The `AETHER_SPACE_` that the model was loaded in.
    uint32_t space;
    // The model's `AETHER_RATING_` under the default budgets. A world rates it again under its own.
    uint32_t rating;
    // Bones: one for each glTF node.
    uint32_t bone_count;
    // Joints: the entries of the skinning palette.
    uint32_t joint_count;
    // Meshes.
    uint32_t mesh_count;
    // Submeshes, of all meshes.
    uint32_t submesh_count;
    // Vertices, of all meshes.
    uint32_t vertex_count;
    // Indices, of all submeshes: three for each triangle.
    uint32_t index_count;
    // Morph targets, of all meshes.
    uint32_t morph_count;
    // Materials, without the default one.
    uint32_t material_count;
    // Textures: images with samplers.
    uint32_t texture_count;
    // Encoded images.
    uint32_t image_count;
    // Expressions.
    uint32_t expression_count;
    // Animation clips.
    uint32_t clip_count;
    // Warnings from the load, which `aether_model_get_text` gives.
    uint32_t warning_count;
} AetherModelInfo;

// A bone of a model, at rest. Every glTF node is a bone, and keeps its index.
typedef struct AetherRigBone {
    // The parent's index, which may be lower or higher than this bone's. `AETHER_NONE` for a root.
    uint32_t parent;
    // The rest transform, relative to the parent.
    struct AetherTransform rest;
} AetherRigBone;

// An entry of the skinning palette. A bone that is bound with two different matrices has two joints.
typedef struct AetherJoint {
    // The index of the bone that moves this joint.
    uint32_t bone;
    // Takes a vertex from the bind pose into the bone's frame.
    struct AetherMatrix inverse_bind;
} AetherJoint;

// Gives a model's space, rating and counts.
//
// - `out`, `size`: an output `AetherModelInfo`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_get_info(struct AetherModel model, struct AetherModelInfo *out, size_t size);

// Gives every bone, at rest.
//
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherRigBone`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_get_bones(struct AetherModel model,
                                    struct AetherRigBone *out,
                                    size_t capacity,
                                    size_t stride,
                                    size_t *count);

// Gives the joints. Vertices refer to them by index, and a snapshot's palette is in their order.
//
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherJoint`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_get_joints(struct AetherModel model,
                                     struct AetherJoint *out,
                                     size_t capacity,
                                     size_t stride,
                                     size_t *count);

// Finds the bone that plays a human bone.
//
// - `human_bone`: an `AETHER_HUMAN_BONE_`.
// - `bone`: gets the bone's index, or `AETHER_NONE` if the model lacks that human bone.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_find_human_bone(struct AetherModel model, uint32_t human_bone, uint32_t *bone);

// Finds an expression by name. If none has exactly that name, ASCII letter case is ignored.
//
// - `name`: such as "happy" or "blink".
// - `expression`: gets the expression's index, or `AETHER_NONE` if there is none.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_find_expression(struct AetherModel model, const char *name, uint32_t *expression);

// Finds all the bones, meshes or other parts that have a name. If none has exactly that name, ASCII letter case is
// ignored. Several meshes often have a morph of the same name, and all of those should be set.
//
// - `kind`: the `AETHER_NAME_` of the list to search.
// - `name`: the name to find.
// - `out`, `capacity`, `stride`, `count`: an output array of indices into that list, in rising order. It is empty if
//   nothing matches.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_find(struct AetherModel model,
                               uint32_t kind,
                               const char *name,
                               uint32_t *out,
                               size_t capacity,
                               size_t stride,
                               size_t *count);

// Ends a model's handle. Avatars and snapshots that use the model keep its data alive for as long as they need it.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_destroy(struct AetherModel model);

// ---- 2.3 A model's texts, credits and licence terms -----------------------------------------------------------------

// The texts that `aether_model_get_text` gives. From here to `AETHER_TEXT_OTHER_LICENSE_URL`, each belongs to an item
// of a list, and takes that item's index.
#define AETHER_TEXT_BONE_NAME 0
#define AETHER_TEXT_MESH_NAME 1
#define AETHER_TEXT_MORPH_NAME 2
#define AETHER_TEXT_MATERIAL_NAME 3
#define AETHER_TEXT_IMAGE_NAME 4
#define AETHER_TEXT_IMAGE_MIME_TYPE 5
#define AETHER_TEXT_EXPRESSION_NAME 6
#define AETHER_TEXT_CLIP_NAME 7

// Something that the load guessed, repaired or left out. Show it to whoever brought the file.
#define AETHER_TEXT_WARNING 8
#define AETHER_TEXT_AUTHOR 9

// A work that the model derives from.
#define AETHER_TEXT_REFERENCE 10
#define AETHER_TEXT_OTHER_LICENSE_URL 11

// From here on, each text belongs to the model itself, and the index is ignored. A text that the file lacks is empty.
#define AETHER_TEXT_NAME 12
#define AETHER_TEXT_VERSION 13
#define AETHER_TEXT_COPYRIGHT 14
#define AETHER_TEXT_CONTACT 15
#define AETHER_TEXT_LICENSE_URL 16
#define AETHER_TEXT_THIRD_PARTY_LICENSES 17

// Who may use a model as their avatar.
#define AETHER_WEARERS_ONLY_AUTHOR 0

// People who have a separate licence.
#define AETHER_WEARERS_LICENSED 1
#define AETHER_WEARERS_EVERYONE 2

// Who may profit from a model. This first value allows nobody to.
#define AETHER_COMMERCIAL_USE_PERSONAL_NON_PROFIT 0

// Individuals.
#define AETHER_COMMERCIAL_USE_PERSONAL_PROFIT 1

// Individuals and companies.
#define AETHER_COMMERCIAL_USE_CORPORATION 2

// Whether a model may be modified.
#define AETHER_MODIFICATION_PROHIBITED 0

// For one's own use.
#define AETHER_MODIFICATION_ALLOWED 1
#define AETHER_MODIFICATION_ALLOWED_WITH_REDISTRIBUTION 2

// A model's thumbnail, the lengths of its lists of credits, and its licence terms. The terms are VRM 1.0's, to which
// those of VRM 0.x are converted. The library does not enforce them.
typedef struct AetherMeta {
    // The bytes of this struct that the library wrote.
    uint32_t struct_size;
    // The thumbnail's index among the images, or `AETHER_NONE`.
    uint32_t thumbnail;
    // The number of authors, whom `aether_model_get_text` names.
    uint32_t author_count;
    // The number of works that the model derives from.
    uint32_t reference_count;
    // The number of addresses of further terms.
    uint32_t other_license_url_count;
    // 1 if the model states terms. 0 for one that is not a VRM, and the fields below are then the most restrictive.
    uint32_t has_terms;
    // An `AETHER_WEARERS_`.
    uint32_t wearers;
    // An `AETHER_COMMERCIAL_USE_`.
    uint32_t commercial_use;
    // An `AETHER_MODIFICATION_`.
    uint32_t modification;
    // 1 if the model may be passed on to others.
    uint32_t allows_redistribution;
    // 1 if its authors need not be credited.
    uint32_t allows_no_credit;
    // 1 if it may appear in very violent content.
    uint32_t allows_violence;
    // 1 if it may appear in very sexual content.
    uint32_t allows_sexual_use;
    // 1 if it may appear in political or religious content.
    uint32_t allows_political_use;
    // 1 if it may appear in antisocial or hateful content.
    uint32_t allows_antisocial_use;
} AetherMeta;

// Gives a model's thumbnail, the counts of its credits, and its licence terms.
//
// - `out`, `size`: an output `AetherMeta`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_get_meta(struct AetherModel model, struct AetherMeta *out, size_t size);

// Gives one of a model's names, warnings or credits. The text comes from a stranger's file: show it as plain text, and
// never use it as markup or a path.
//
// - `kind`: an `AETHER_TEXT_`.
// - `index`: the item's index in its list. It is ignored for a text of the model itself.
// - `out`, `capacity`, `size`: output text.
//
// Fails: `INVALID_ARGUMENT` if the list has no such item.
// Threads: any.
AetherStatus aether_model_get_text(struct AetherModel model,
                                   uint32_t kind,
                                   uint32_t index,
                                   char *out,
                                   size_t capacity,
                                   size_t *size);

// ---- 2.4 Costs, budgets and ratings ---------------------------------------------------------------------------------
//
// A load counts what a model costs. A budget sets the most of each cost for each rating, and the worst cost, other
// than spring joints, decides the model's rating. A world refuses a model that is rated below the world's minimum.

// The ratings, from worst to best, so a better one compares greater.
#define AETHER_RATING_OVER_BUDGET 0
#define AETHER_RATING_C 1
#define AETHER_RATING_B 2
#define AETHER_RATING_A 3
#define AETHER_RATING_S 4

// What an avatar costs. `aether_model_get_stats` gives a model's costs, and a host may fill in its own.
typedef struct AetherStats {
    // The size of this struct in bytes, as the call that fills it sets it.
    uint32_t struct_size;
    // Triangles drawn. Default: 0.
    uint32_t triangles;
    // Distinct bones that skins list. Default: 0.
    uint32_t bones;
    // Submeshes, each of which is a draw call. Default: 0.
    uint32_t material_slots;
    // MiB of the images that are drawn, at one byte a texel with mips. Undrawn images and repeated uploads add to
    // it, except for their first 32 MiB. Default: 0.
    uint32_t texture_mib;
    // Vertices skinned. Default: 0.
    uint32_t vertices;
    // Vertices moved, summed over the morph targets. Morphs are stored in blocks of vertices, so widely scattered
    // deltas raise this above the plain count. Default: 0.
    uint32_t morph_deltas;
    // Spring joints times the colliders that each is tested against. Default: 0.
    uint32_t collision_checks;
    // Node constraints. An aim counts once more for each 32 ancestors of its two bones. Default: 0.
    uint32_t constraints;
    // Nodes, all of which are posed each frame, or an eighth of the palette's joints if that is more. Default: 0.
    uint32_t nodes;
    // MiB of meshes, materials, clips, and encoded and compressed images. If the load takes over 96 MiB, this is at
    // least a third of what it takes. Default: 0.
    uint32_t size_mib;
    // Joints that springs move. They never lower the rating. Default: 0.
    uint32_t spring_joints;
    // The longest side of a box around the avatar, with its morphs and outlines, in percent of its eye height. A
    // person has about 110. Default: 0.
    uint32_t extent;
    // The triangles' total area divided by the eye height squared, which estimates overdraw. A person has about 2.
    // Default: 0.
    uint32_t surface_area;
} AetherStats;

// For each cost in `AetherStats`, the most that still earns S, A, B and C, in that order.
typedef struct AetherBudget {
    // The size of this struct in bytes, as its `_default` call sets it.
    uint32_t struct_size;
    // The most triangles. Default: 10,000; 25,000; 50,000; 75,000.
    uint32_t triangles[4];
    // The most bones. Default: 90; 150; 256; 400.
    uint32_t bones[4];
    // The most material slots. Default: 2; 8; 16; 32.
    uint32_t material_slots[4];
    // The most MiB of textures. Default: 18; 40; 75; 150.
    uint32_t texture_mib[4];
    // The most vertices. Default: 30,000; 75,000; 150,000; 225,000.
    uint32_t vertices[4];
    // The most morph deltas. Default: 500,000; 1,000,000; 2,000,000; 4,000,000.
    uint32_t morph_deltas[4];
    // The most collision checks. Default: 4,096; 8,192; 16,384; 32,768.
    uint32_t collision_checks[4];
    // The most node constraints. Default: 64; 128; 256; 512.
    uint32_t constraints[4];
    // The most nodes. Default: 512; 1,024; 2,048; 4,096.
    uint32_t nodes[4];
    // The most MiB of data. Default: 64; 128; 192; 256.
    uint32_t size_mib[4];
    // The most spring joints. A world switches off an avatar's springs if it has more than the world's minimum rating
    // allows. Default: 16; 64; 128; 256.
    uint32_t spring_joints[4];
    // The most extent, in percent of the eye height. Default: 400; 600; 800; 1,200.
    uint32_t extent[4];
    // The most surface area, divided by the eye height squared. Default: 48; 96; 192; 384.
    uint32_t surface_area[4];
} AetherBudget;

// Gives what a model costs, as counted when it was loaded.
//
// - `out`, `size`: an output `AetherStats`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_get_stats(struct AetherModel model, struct AetherStats *out, size_t size);

// Fills `out`, of `size` bytes, with the defaults of `AetherStats`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_stats_default(struct AetherStats *out, size_t size);

// Fills `out`, of `size` bytes, with the defaults of `AetherBudget`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_budget_default(struct AetherBudget *out, size_t size);

// Rates a set of costs against a budget.
//
// - `stats`: the costs.
// - `budget`: null for the default.
// - `rating`: gets the `AETHER_RATING_` that the costs earn.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_stats_rate(const struct AetherStats *stats, const struct AetherBudget *budget, uint32_t *rating);

// Says what to cut to earn a rating, with a line for each cost, such as "remove 2,752 triangles to reach A".
//
// - `stats`: the costs.
// - `budget`: null for the default.
// - `goal`: the `AETHER_RATING_` to earn.
// - `out`, `capacity`, `size`: output text. It is empty if the goal is met already.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_stats_get_advice(const struct AetherStats *stats,
                                     const struct AetherBudget *budget,
                                     uint32_t goal,
                                     char *out,
                                     size_t capacity,
                                     size_t *size);

// ---- 2.5 A model from the host's arrays -----------------------------------------------------------------------------
//
// An engine that has already imported an avatar passes its skeleton and meshes in place of a file.

// A vertex of a host's mesh, in the bind pose.
typedef struct AetherSkinVertex {
    // In world units.
    float position[3];
    // The surface's normal, or zeros to have one generated.
    float normal[3];
    // The tangent, and then the bitangent's sign. Zeros to have one generated.
    float tangent[4];
    // Indices into the model's joints.
    uint16_t joints[4];
    // The weight of each of `joints`, in any order. The library scales them to sum to 1.
    float weights[4];
} AetherSkinVertex;

// What a morph target adds to one vertex at a weight of 1.
typedef struct AetherVertexDelta {
    // The vertex's index.
    uint32_t vertex;
    // Added to its position, in world units.
    float position[3];
    // Added to its normal.
    float normal[3];
    // Added to its tangent's xyz.
    float tangent[3];
} AetherVertexDelta;

// A morph target of a host's mesh. An expression of the same name drives it, so one called "aa" follows visemes.
typedef struct AetherMorphArrays {
    // May be null. Morphs of different meshes may share a name.
    const char *name;
    // The vertices that it moves, in any order, counting from the mesh's first vertex.
    const struct AetherVertexDelta *deltas;
    // The length of `deltas`. With 0, the library only computes the morph's weight, and the host deforms its own mesh.
    size_t delta_count;
} AetherMorphArrays;

// One of a host's meshes. It becomes one submesh, with the default material.
typedef struct AetherMeshArrays {
    // The size of this struct in bytes, as its `_default` call sets it.
    uint32_t struct_size;
    // The length of `vertices`. Default: 0.
    uint32_t vertex_count;
    // The length of `indices`, a multiple of 3. Default: 0.
    uint32_t index_count;
    // The length of `morphs`. Default: 0.
    uint32_t morph_count;
    // The mesh's name, or null. Default: null.
    const char *name;
    // The vertices. Default: null.
    const struct AetherSkinVertex *vertices;
    // Two floats for each vertex, or null. Default: null.
    const float *uvs;
    // Three for each triangle, counting from this mesh's first vertex. Default: null.
    const uint32_t *indices;
    // The morph targets. Default: null.
    const struct AetherMorphArrays *morphs;
} AetherMeshArrays;

// A host's skeleton and meshes, for `aether_model_create`.
typedef struct AetherModelArrays {
    // The size of this struct in bytes, as its `_default` call sets it.
    uint32_t struct_size;
    // The length of `bones`. Default: 0.
    uint32_t bone_count;
    // The length of `joints`. With 0, there is a joint for each bone, bound in the rest pose. Default: 0.
    uint32_t joint_count;
    // The length of `meshes`. With 0, the model can be posed but not skinned. Default: 0.
    uint32_t mesh_count;
    // The skeleton at rest. Default: null.
    const struct AetherRigBone *bones;
    // A name for each bone, from which the humanoid map is guessed. The array, or any name, may be null. Default:
    // null.
    const char *const *bone_names;
    // The joints that the vertices are bound to. Default: null.
    const struct AetherJoint *joints;
    // The meshes. Default: null.
    const struct AetherMeshArrays *meshes;
    // The bytes from one of `meshes` to the next, usually `sizeof(AetherMeshArrays)`. Set it if there are meshes.
    // Default: 0.
    size_t mesh_stride;
} AetherModelArrays;

// Fills `out`, of `size` bytes, with the defaults of `AetherModelArrays`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_arrays_default(struct AetherModelArrays *out, size_t size);

// Fills `out`, of `size` bytes, with the defaults of `AetherMeshArrays`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_mesh_arrays_default(struct AetherMeshArrays *out, size_t size);

// Builds a model from the host's arrays, which it copies, and validates it as it would a file. The bones keep their
// order.
//
// - `arrays`: the skeleton and meshes, in the space that the options name.
// - `options`: null for the defaults.
// - `out`: the new model. End it with `aether_model_destroy`.
//
// Fails: `INVALID_DATA` if an index is out of range, a number is NaN or huge, or the bones' parents form a cycle;
// `LIMIT_EXCEEDED` if the arrays exceed a load limit, or memory runs out.
// Threads: any.
AetherStatus aether_model_create(const struct AetherModelArrays *arrays,
                                 const struct AetherLoadOptions *options,
                                 struct AetherModel *out);

// =====================================================================================================================
// 3. Worlds and avatars
// =====================================================================================================================

// ---- 3.1 Worlds -----------------------------------------------------------------------------------------------------
//
// A world holds avatars that are updated together. Each frame, set the avatars' inputs, call `aether_world_update`,
// and read the results from a snapshot. "World units" are the unit of length of the world's space: centimetres in
// Unreal's, and metres in the others.

// Where vertices are skinned. On the CPU, they are skinned only on request, by the thread that asks for them.
#define AETHER_BACKEND_CPU 0

// Every update ends by skinning the whole world on the library's own GPU device.
#define AETHER_BACKEND_GPU 1

// How joints deform vertices. Linear blend skinning mixes matrices, as glTF specifies, and pinches twisted limbs.
#define AETHER_SKINNING_LINEAR 0

// Dual quaternion skinning keeps the volume of twisted limbs. A pose with non-uniform scale is skinned linearly.
#define AETHER_SKINNING_DUAL_QUATERNION 1

// The kinds of `AetherWarning`. This one means that no warning was waiting.
#define AETHER_WARNING_NONE 0

// The GPU could not be opened, or has failed. The world skins on the CPU from now on.
#define AETHER_WARNING_GPU_UNAVAILABLE 1

// A tracker's pose became NaN or huge, or its rotation zero. The tracker counts as absent until it recovers.
#define AETHER_WARNING_TRACKER_LOST 2

// An input was accepted but has no effect, and the message says which. Each cause is raised once for an avatar.
#define AETHER_WARNING_INPUT_IGNORED 3

// The GPU could not take one of an avatar's meshes, which is skinned on the CPU until the avatar's model is set again.
#define AETHER_WARNING_SKINNED_ON_CPU 4

// The distances at which detail changes. They are in metres in every space, and for an avatar whose eyes are 1.6 m
// high: a world scales them to each avatar's size.
typedef struct AetherLodConfig {
    // The size of this struct in bytes, as its `_default` call sets it.
    uint32_t struct_size;
    // The distances within which an avatar becomes a full mesh, a simplified mesh and a billboard. Beyond the last it
    // is a dot. They must rise from 0. Default: 5, 30 and 100.
    float thresholds[3];
    // How far past a threshold an avatar must go before it loses detail, 0 or more. Default: 2.
    float hysteresis;
    // The seconds that a fade between tiers takes, 0 or more. Default: 0.3.
    float transition_duration;
    // The distance beyond which fingers stop moving and keep their shape. If it is negative, they stop where the full
    // mesh ends. An avatar whose tier is pinned, or lowered by the world's budget, treats this and the next two as
    // negative. Default: -1.
    float finger_distance;
    // The distance beyond which gaze, blinks, speech and face tracking stop. If it is negative, only gaze and the
    // gestures of speech stop, where the full mesh ends. Default: -1.
    float face_distance;
    // The distance beyond which spring bones stop. If it is negative, they stop where the full mesh ends. Default: -1.
    float spring_distance;
} AetherLodConfig;

// The settings of a new world.
typedef struct AetherWorldConfig {
    // The size of this struct in bytes. Default: the `size` given to `aether_world_config_default`.
    uint32_t struct_size;
    // The `AETHER_SPACE_` of all inputs and results. Models must be loaded in the same one. Default: glTF's.
    uint32_t space;
    // The `AETHER_BACKEND_` to try. Default: the CPU.
    uint32_t backend;
    // The `AETHER_SKINNING_` method, on either back end. Default: linear.
    uint32_t skinning_method;
    // Vertices in a GPU workgroup: 16, 32, 64, 128 or 256. Default: 128.
    uint32_t workgroup_size;
    // The most joints that a model may have to enter the world. Default: 4,096.
    uint32_t max_joints;
    // The most vertices in a GPU batch, at least `workgroup_size`. Larger meshes are split. Default: 4,096.
    uint32_t batch_vertices;
    // The lowest `AETHER_RATING_` with which a model may enter the world. Default: C.
    uint32_t minimum_rating;
    // The most morphs that are active on one avatar. The largest weights are kept. Default: no limit.
    uint32_t max_active_morphs;
    // Seconds in which the mouth covers 95% of a change of visemes, 0 or more. Default: 0.05.
    float viseme_smoothing;
    // The most avatars at full detail. Those that look smallest lose detail first. Default: no limit.
    uint32_t max_full_avatars;
    // The most vertices in all the full and simplified meshes that show. The avatars that look smallest lose detail
    // first. Default: no limit.
    uint32_t max_skinned_vertices;
    // How many threads run an update, from 1 to 64. The calling thread is one, and the world starts a pool with the
    // others. Default: 1.
    uint32_t threads;
    // Must be 0. Default: 0.
    uint32_t reserved;
    // The distances at which avatars lose detail, or null for the default distances. Default: null.
    const struct AetherLodConfig *lod;
    // The limits by which models are rated on entry, or null for the default limits. Default: null.
    const struct AetherBudget *budget;
    // The greatest eye height, above 0, in metres in every space. A taller avatar is shrunk, whether its model, its
    // calibration or its sender's packets made it so. Default: no limit.
    float max_eye_height;
    // Must be 0. Default: 0.
    uint32_t reserved_2;
} AetherWorldConfig;

// The back end and the GPU that a world runs on.
typedef struct AetherWorldInfo {
    // How many bytes of this struct the library wrote.
    uint32_t struct_size;
    // The `AETHER_BACKEND_` in use, which is the CPU once the GPU has failed.
    uint32_t backend;
    // The GPU's name and API, or empty if the world has no GPU.
    char adapter[128];
} AetherWorldInfo;

// Something that went wrong in a world without failing a call.
typedef struct AetherWarning {
    // How many bytes of this struct the library wrote.
    uint32_t struct_size;
    // The `AETHER_WARNING_` that says what happened. Later releases may add kinds.
    uint32_t kind;
    // The avatar concerned. Null if the warning is about no avatar, or the avatar has been destroyed.
    struct AetherAvatar avatar;
    // A sentence for a log.
    char message[256];
} AetherWarning;

// Fills `out`, of `size` bytes, with the defaults of `AetherWorldConfig`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_world_config_default(struct AetherWorldConfig *out, size_t size);

// Creates an empty world. If `config` asks for the GPU and none is usable, the world runs on the CPU and queues a
// warning.
//
// - `config`: the settings, or null for the defaults.
// - `out`: receives the world.
//
// Fails: `INVALID_ARGUMENT` if a setting is out of range; `LIMIT_EXCEEDED` if the pool's threads cannot be started.
// Threads: any. With the GPU back end, it waits for the GPU.
AetherStatus aether_world_create(const struct AetherWorldConfig *config, struct AetherWorld *out);

// Destroys a world and its avatars. It does not wait for a call that is running on another thread: that call keeps the
// world alive until it returns. Snapshots stay valid, and must still be released.
//
// Fails: common failures only.
// Threads: any. With the GPU back end, it waits for the GPU.
AetherStatus aether_world_destroy(struct AetherWorld world);

// Gives the back end and the GPU that the world is using.
//
// - `out`, `size`: receives an `AetherWorldInfo` of `size` bytes.
//
// Fails: common failures only.
// Threads: world reader.
AetherStatus aether_world_get_info(struct AetherWorld world, struct AetherWorldInfo *out, size_t size);

// Checks whether a model may enter the world, as `aether_avatar_create` would, without adding an avatar.
//
// - `model`: the model to check.
//
// Fails: `SPACE_MISMATCH` if the model was loaded in another space; `BLOCKED` if it is rated below `minimum_rating`
// and was not loaded with `AETHER_LOAD_TRUSTED`, and the message then says what to cut; `LIMIT_EXCEEDED` if it has
// more than `max_joints` joints.
// Threads: any.
AetherStatus aether_world_admit(struct AetherWorld world, struct AetherModel model);

// Uploads a model's full and simplified meshes to the world's GPU, and reserves room for one avatar's vertices, so
// that the avatar's first frame does neither. The call is optional: avatars can use the model even if it fails.
//
// - `model`: the model to upload.
//
// Fails: `GPU` if the world has no GPU, or the GPU is out of memory; `LIMIT_EXCEEDED` if a mesh is larger than the
// device can bind.
// Threads: any. It waits for the GPU, so call it on a loading thread.
AetherStatus aether_world_upload_model(struct AetherWorld world, struct AetherModel model);

// Replaces the cameras. An avatar's distance to the nearest camera picks its tier. With no camera, as at first,
// distance costs no avatar any detail.
//
// - `positions`, `count`: `count` positions in the world, of three floats each.
//
// Fails: common failures only.
// Threads: world writer.
AetherStatus aether_world_set_cameras(struct AetherWorld world, const float *positions, size_t count);

// Sets the wind on all spring bones. At first there is none.
//
// - `wind`: a vector of three floats, in world units, that is added to each spring's gravity direction times its
//   power. A length of 0.2 m is a breeze, and 1 m is a gale.
//
// Fails: common failures only.
// Threads: world writer.
AetherStatus aether_world_set_wind(struct AetherWorld world, const float *wind);

// Shifts every position that has been set in the world, such as roots, targets, vehicles and cameras, for a host with
// a floating origin. The shift is a change of coordinates: springs and feet do not take it for motion.
//
// - `offset`: three floats, in world units, that are added to each position.
//
// Fails: common failures only.
// Threads: world writer.
AetherStatus aether_world_shift_origin(struct AetherWorld world, const float *offset);

// Advances and poses every avatar, and publishes a new snapshot. It gives the results of `aether_world_solve` followed
// by `aether_world_finish`, in less time.
//
// - `dt`: the seconds since the last update. More than 60 counts as 60.
//
// Fails: `INVALID_ARGUMENT` if `dt` is negative.
// Threads: world writer. It waits only for a GPU that is three submits behind.
AetherStatus aether_world_update(struct AetherWorld world, float dt);

// Runs the first half of an update: animation and IK. The host can then read and override bones, and ends the update
// with `aether_world_finish`.
//
// - `dt`: the seconds since the last update. More than 60 counts as 60.
//
// Fails: `INVALID_ARGUMENT` if `dt` is negative.
// Threads: world writer.
AetherStatus aether_world_solve(struct AetherWorld world, float dt);

// Runs the second half of an update: faces, constraints, springs and palettes. It publishes a new snapshot, and with
// the GPU back end, starts the GPU's work.
//
// Fails: common failures only.
// Threads: world writer. It waits only for a GPU that is three submits behind.
AetherStatus aether_world_finish(struct AetherWorld world);

// Takes the next waiting warning. The world keeps the latest 64.
//
// - `out`, `size`: receives an `AetherWarning` of `size` bytes, whose kind is `AETHER_WARNING_NONE` if none was
//   waiting.
//
// Fails: common failures only.
// Threads: world writer.
AetherStatus aether_world_poll_warning(struct AetherWorld world, struct AetherWarning *out, size_t size);

// ---- 3.2 Avatars ----------------------------------------------------------------------------------------------------
//
// An avatar is an instance of a model in a world. Each of its inputs holds until it is set again, and shows from the
// next update on. Its root is the origin of its play space, on the floor: trackers and results are relative to the
// root.

// Adds an avatar to a world, at the origin and in its rest pose. Snapshots have it from the next update on.
//
// - `model`: the avatar's model, which the avatar keeps alive.
// - `out`: receives the avatar.
//
// Fails: `SPACE_MISMATCH` if the model was loaded in another space; `BLOCKED` if it is rated below the world's
// `minimum_rating` and was not loaded with `AETHER_LOAD_TRUSTED`; `LIMIT_EXCEEDED` if it has more joints than the
// world's `max_joints`.
// Threads: world writer.
AetherStatus aether_avatar_create(struct AetherWorld world, struct AetherModel model, struct AetherAvatar *out);

// Removes an avatar from its world. Its handle is stale at once, except in snapshots of earlier updates.
//
// Fails: common failures only.
// Threads: world writer.
AetherStatus aether_avatar_destroy(struct AetherAvatar avatar);

// Changes an avatar's model. The avatar keeps its root, trackers, calibration and voice, and the expressions and the
// clip that the new model can show. All its meshes are shown and its morphs return to their defaults, unless it has
// received an appearance, which is applied again. Snapshots and vertices show the change from the avatar's next update
// or late update on, with `AetherAvatarState.model_swaps` one higher.
//
// - `model`: the new model, which the avatar keeps alive.
//
// Fails: `SPACE_MISMATCH`, `BLOCKED` or `LIMIT_EXCEEDED`, as `aether_avatar_create` does.
// Threads: world writer.
AetherStatus aether_avatar_set_model(struct AetherAvatar avatar, struct AetherModel model);

// Places the avatar's root. The whole body is carried along, as by a teleport or a moving platform. To make the avatar
// walk there, use `aether_avatar_move_root`.
//
// - `root`: the root's pose in the world, or in the vehicle that the avatar rides.
//
// Fails: `INVALID_ARGUMENT` if the rotation is zero.
// Threads: avatar input.
AetherStatus aether_avatar_set_root(struct AetherAvatar avatar, const struct AetherPose *root);

// The trackers at one instant, in the play space: relative to the avatar's root, with the floor at height 0.
//
// Until the avatar is calibrated, each pose is that of a joint, and its rotation is identity in a T-pose that faces
// the space's forward with the palms down. Once it is calibrated, the poses are those of devices: the headset, the
// grips and the body trackers.
typedef struct AetherTrackingFrame {
    // The size of this struct in bytes. Default: the `size` given to `aether_tracking_frame_default`.
    uint32_t struct_size;
    // The `AETHER_TRACKER_` bits of the poses that are present. The body follows none unless it has the head.
    // Default: 0.
    uint32_t tracked;
    // The head joint, at the base of the skull. Default: identity.
    struct AetherPose head;
    // The left wrist. Default: identity.
    struct AetherPose left_hand;
    // The right wrist. Default: identity.
    struct AetherPose right_hand;
    // The hips joint. Default: identity.
    struct AetherPose hips;
    // The left ankle. Default: identity.
    struct AetherPose left_foot;
    // The right ankle. Default: identity.
    struct AetherPose right_foot;
    // The highest joint of the spine below the neck. Default: identity.
    struct AetherPose chest;
    // The left elbow, which rotates with the forearm. Default: identity.
    struct AetherPose left_elbow;
    // The right elbow, which rotates with the forearm. Default: identity.
    struct AetherPose right_elbow;
    // The left knee, which rotates with the shin. Default: identity.
    struct AetherPose left_knee;
    // The right knee, which rotates with the shin. Default: identity.
    struct AetherPose right_knee;
} AetherTrackingFrame;

// Replaces the trackers that drive the avatar's body. A tracker that is no longer present fades out within a second,
// except that the head stays where it was.
//
// - `frame`: the trackers. One that is not finite or has a zero rotation counts as absent, and raises one warning.
//
// Fails: common failures only.
// Threads: avatar input.
AetherStatus aether_avatar_set_tracking(struct AetherAvatar avatar, const struct AetherTrackingFrame *frame);

// A mouth's shape, as a mix of visemes. All zeros is a closed mouth.
typedef struct AetherVisemes {
    // A weight from 0 to 1 for each `AETHER_VISEME_`. Other values are clamped, and NaN counts as 0.
    float weights[15];
} AetherVisemes;

// Sets the visemes that the mouth moves toward while the avatar has no voice.
//
// - `visemes`: the weights.
//
// Fails: common failures only.
// Threads: avatar input.
AetherStatus aether_avatar_set_visemes(struct AetherAvatar avatar, const struct AetherVisemes *visemes);

// Sets the weight of an expression.
//
// - `expression`: an index into the model's expressions.
// - `weight`: clamped to the range from 0 to 1. NaN counts as 0.
//
// Fails: `INVALID_ARGUMENT` if the model has no such expression.
// Threads: avatar input.
AetherStatus aether_avatar_set_expression(struct AetherAvatar avatar, uint32_t expression, float weight);

// Sets the weight of a morph, in place of the model's default. Expressions and visemes add to the weight, and a clip
// that animates the morph replaces it.
//
// - `morph`: an index into the model's morphs.
// - `weight`: 1 for the shape as it was authored. It is clamped to the range from -100 to 100, and NaN counts as 0.
//
// Fails: `INVALID_ARGUMENT` if the model has no such morph.
// Threads: avatar input.
AetherStatus aether_avatar_set_morph(struct AetherAvatar avatar, uint32_t morph, float weight);

// Shows or hides a mesh. A hidden mesh is not skinned, so do not draw its submeshes.
//
// - `mesh`: an index into the model's meshes.
// - `shown`: 0 hides the mesh, and any other value shows it.
//
// Fails: `INVALID_ARGUMENT` if the model has no such mesh.
// Threads: avatar input.
AetherStatus aether_avatar_set_mesh_shown(struct AetherAvatar avatar, uint32_t mesh, uint32_t shown);

// Holds the avatar at one tier, whatever its distance and the crowd's budget.
//
// - `tier`: an `AETHER_TIER_`, or `AETHER_NONE` to let the world choose again.
//
// Fails: common failures only.
// Threads: avatar input.
AetherStatus aether_avatar_pin_tier(struct AetherAvatar avatar, uint32_t tier);

// Gives one bone as it was last solved: for an attachment, or between `aether_world_solve` and `aether_world_finish`.
// Billboards, dots and unseen avatars are not solved.
//
// - `bone`: an index into the model's bones.
// - `out`: receives the bone's transform, relative to the avatar's root.
//
// Fails: `INVALID_ARGUMENT` if the model has no such bone.
// Threads: world reader.
AetherStatus aether_avatar_get_bone(struct AetherAvatar avatar, uint32_t bone, struct AetherTransform *out);

// Moves a bone and its descendants for this frame only, as for a grip or a ragdoll. Call it between
// `aether_world_solve` and `aether_world_finish`, for parents before their children. It has no effect on an avatar
// that is not posed.
//
// - `bone`: an index into the model's bones.
// - `transform`: the bone's new transform, relative to the avatar's root.
//
// Fails: `INVALID_ARGUMENT` if the call is not between solve and finish, the model has no such bone, or the rotation
// is zero.
// Threads: world writer.
AetherStatus aether_avatar_override_bone(struct AetherAvatar avatar,
                                         uint32_t bone,
                                         const struct AetherTransform *transform);

// Poses one avatar again from its newest inputs, and publishes a new snapshot. Call it for the local player just
// before rendering, to cut latency. No time passes, overridden bones are lost, and the next update gives what it would
// have given without this call.
//
// Fails: `INVALID_ARGUMENT` between `aether_world_solve` and `aether_world_finish`; `INVALID_HANDLE` before the
// avatar's first update.
// Threads: world writer. It waits only for a GPU that is three submits behind.
AetherStatus aether_avatar_update_late(struct AetherAvatar avatar);

// ---- 3.3 Automatic motion -------------------------------------------------------------------------------------------
//
// An avatar blinks, darts its eyes, gestures as it speaks and swings its spring bones with no input from the host.
// Each of these has a switch.

// The switches for what an avatar does by itself. Each is off at 0, and on at any other value.
typedef struct AetherBehavior {
    // The size of this struct in bytes. Default: the `size` given to `aether_behavior_default`.
    uint32_t struct_size;
    // The avatar blinks every few seconds. Default: 1.
    uint32_t blinks;
    // The eyes dart a little around the direction of the gaze. Default: 1.
    uint32_t saccades;
    // The model's node constraints apply. Default: 1.
    uint32_t constraints;
    // Spring bones swing, unless the model has more of them than the world's minimum rating allows. Default: 1.
    uint32_t springs;
    // Other avatars' hands push this avatar's spring bones. Default: 1.
    uint32_t touchable;
    // The random seed of blinks, saccades and sway. With 0, the world gives each avatar a different one. Default: 0.
    uint64_t seed;
    // The avatar's own hands push its spring bones. Default: 0.
    uint32_t springs_hit_own_hands;
    // Spring bones stay above the ground. Default: 0.
    uint32_t springs_hit_floor;
    // The brows rise on words that the avatar's voice stresses, unless the face is tracked. Default: 1.
    uint32_t speech_brows;
    // The head nods and sways with the avatar's voice, unless the face is tracked, or trackers, packets, a target or
    // an override place the head. Default: 1.
    uint32_t speech_head;
} AetherBehavior;

// Fills `out`, of `size` bytes, with the defaults of `AetherBehavior`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_behavior_default(struct AetherBehavior *out, size_t size);

// Sets what the avatar does by itself.
//
// - `behavior`: the switches, which replace all the earlier ones.
//
// Fails: common failures only.
// Threads: avatar input.
AetherStatus aether_avatar_set_behavior(struct AetherAvatar avatar, const struct AetherBehavior *behavior);

// =====================================================================================================================
// 4. The body
// =====================================================================================================================

// ---- 4.1 Trackers ---------------------------------------------------------------------------------------------------
//
// The head drives an avatar's body, and any of the hands, hips, feet, chest, elbows and knees may join it. Pass each
// frame's trackers to `aether_avatar_set_tracking`.

// The trackers, as the bits of `AetherTrackingFrame.tracked`.
#define AETHER_TRACKER_HEAD 1
#define AETHER_TRACKER_LEFT_HAND 2
#define AETHER_TRACKER_RIGHT_HAND 4
#define AETHER_TRACKER_HIPS 8
#define AETHER_TRACKER_LEFT_FOOT 16
#define AETHER_TRACKER_RIGHT_FOOT 32
#define AETHER_TRACKER_CHEST 64
#define AETHER_TRACKER_LEFT_ELBOW 128
#define AETHER_TRACKER_RIGHT_ELBOW 256
#define AETHER_TRACKER_LEFT_KNEE 512
#define AETHER_TRACKER_RIGHT_KNEE 1024

// Fills `out`, of `size` bytes, with the defaults of `AetherTrackingFrame`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_tracking_frame_default(struct AetherTrackingFrame *out, size_t size);

// ---- 4.2 Calibration, size and viewpoint ----------------------------------------------------------------------------
//
// Calibration measures a user, sizes the avatar to match, and finds how each device sits on the user's body. From then
// on, the poses in an `AetherTrackingFrame` are those of devices, and not of joints.

// How an avatar is sized to its user. By height, its eyes are as high as the user's, so the floors match.
#define AETHER_CALIBRATION_HEIGHT 0

// The avatar's arms are as long as the user's. The view is raised or lowered to fit.
#define AETHER_CALIBRATION_ARM_SPAN 1

// By arm span, for a user who sits while the avatar stands. Trackers below the chest are not followed.
#define AETHER_CALIBRATION_SEATED 2

// By height, with no T-pose. The height is measured from the headset of a user who stands and looks ahead, and the
// rest is as in `aether_avatar_calibrate_by_height`.
#define AETHER_CALIBRATION_HEADSET 3

// What a calibration measured.
typedef struct AetherCalibrationInfo {
    // How many bytes of this struct the library wrote.
    uint32_t struct_size;
    // The headset's height above the floor, in world units.
    float eye_height;
    // The distance from wrist to wrist, in world units.
    float arm_span;
    // For each pose of an `AetherTrackingFrame`, in order, the `AETHER_TRACKER_` bit of the joint that its device is
    // strapped to, or 0 if the calibration has no device there.
    uint32_t roles[11];
} AetherCalibrationInfo;

// What a host needs to place its camera rig. To make a tracked point relative to the avatar's root, raise it by
// `play_lift`, multiply it by `play_scale`, and then transform it by `seat_offset`. Lengths are in world units.
typedef struct AetherViewpoint {
    // How many bytes of this struct the library wrote.
    uint32_t struct_size;
    // The point between the avatar's eyes as last solved, relative to the root.
    float position[3];
    // The height of the eyes when the avatar stands.
    float eye_height;
    // The scale of the play space about the root. It is 1 unless the avatar has been resized.
    float play_scale;
    // How far the play space is raised. It is 0 unless the calibration is by arm span or seated.
    float play_lift;
    // 1 if the viewpoint was guessed from the model's shape, because the file has neither a viewpoint nor eye bones,
    // and the host has set none. Otherwise 0.
    uint32_t is_guessed;
    // The viewpoint in the model's T-pose, at the model's own size, as `aether_avatar_set_viewpoint` takes it.
    float model_position[3];
    // Where a seat has moved the play space, relative to the root. It is identity while the avatar is not seated.
    struct AetherPose seat_offset;
} AetherViewpoint;

// Calibrates the avatar from the devices of a user who holds a T-pose, with the feet under the hips. It replaces any
// earlier calibration. `AETHER_CALIBRATION_HEADSET` needs no T-pose, and reads only the headset.
//
// - `frame`: the devices' poses, with the headset as the head and the grips as the hands. Body trackers may be in any
//   of the other poses, provided that each stays in the same one afterwards.
// - `mode`: an `AETHER_CALIBRATION_`.
//
// Fails: `INVALID_ARGUMENT` if the head or a hand is missing, or the pose is no T. In the headset mode, if the headset
// is missing, under 0.5 m high, or tilted by over 32 degrees. The earlier calibration then stays.
// Threads: world writer.
AetherStatus aether_avatar_calibrate(struct AetherAvatar avatar,
                                     const struct AetherTrackingFrame *frame,
                                     uint32_t mode);

// Calibrates the avatar with no T-pose, for a user of average build. From now on, the trackers are the headset and
// OpenXR's two grip poses, and body trackers are not followed.
//
// - `eye_height`: the height of the headset when the user stands, in world units.
//
// Fails: `INVALID_ARGUMENT` if the height is not from about 0.05 m to 50 m.
// Threads: world writer.
AetherStatus aether_avatar_calibrate_by_height(struct AetherAvatar avatar, float eye_height);

// Gives what the avatar's calibration measured.
//
// - `out`, `size`: receives an `AetherCalibrationInfo` of `size` bytes.
//
// Fails: `INVALID_ARGUMENT` if the avatar is not calibrated.
// Threads: world reader.
AetherStatus aether_avatar_get_calibration(struct AetherAvatar avatar, struct AetherCalibrationInfo *out, size_t size);

// Writes the avatar's calibration as about 2 KB of JSON, with no NUL. Any avatar in any space can load it, in this
// release or a later one.
//
// - `out`, `capacity`, `size`: a buffer of `capacity` bytes, and the calibration's size. With a null `out`, only the
//   size is written.
//
// Fails: `INVALID_ARGUMENT` if the avatar is not calibrated.
// Threads: world reader.
AetherStatus aether_avatar_save_calibration(struct AetherAvatar avatar, void *out, size_t capacity, size_t *size);

// Restores a saved calibration, or removes the avatar's calibration.
//
// - `bytes`, `byte_count`: what `aether_avatar_save_calibration` wrote. With null and 0, the avatar is uncalibrated,
//   and its trackers are joints again.
//
// Fails: `INVALID_DATA` if the bytes are damaged or are no calibration; `UNSUPPORTED` if they are of a later version.
// Threads: world writer.
AetherStatus aether_avatar_load_calibration(struct AetherAvatar avatar, const void *bytes, size_t byte_count);

// Resizes the avatar, and its play space with it. An avatar that plays packets keeps its sender's size.
//
// - `height`: the height of the eyes when the avatar stands, in world units. With 0, a calibrated avatar has its
//   user's size, and any other has its model's.
//
// Fails: `INVALID_ARGUMENT` if `height` is negative.
// Threads: avatar input.
AetherStatus aether_avatar_set_eye_height(struct AetherAvatar avatar, float height);

// Gives the point that a humanoid sees from, and how its play space lies relative to its root.
//
// - `out`, `size`: receives an `AetherViewpoint` of `size` bytes.
//
// Fails: `INVALID_ARGUMENT` if the model is no humanoid.
// Threads: world reader.
AetherStatus aether_avatar_get_viewpoint(struct AetherAvatar avatar, struct AetherViewpoint *out, size_t size);

// Sets the point of the model that the headset goes to, until the avatar's model changes. A calibrated avatar is sized
// and fitted again.
//
// - `position`: three floats for a point between the eyes, in the model's T-pose, at the model's own size and in world
//   units. Null restores the model's own viewpoint.
//
// Fails: `INVALID_ARGUMENT` if the model is no humanoid, or the point is further from the head joint than that joint
// is high, or below half that height.
// Threads: world writer.
AetherStatus aether_avatar_set_viewpoint(struct AetherAvatar avatar, const float *position);

// ---- 4.3 The body: IK settings, walking, ground and fingers ---------------------------------------------------------
//
// Full-body IK poses a humanoid from its trackers. These calls tune it and give it its other inputs.

// A side of the body, as the avatar itself sees it.
#define AETHER_SIDE_LEFT 0
#define AETHER_SIDE_RIGHT 1

// Which end of the spine stays on its tracker when the torso cannot span both. It matters only while the hips are
// tracked.
#define AETHER_SPINE_LOCK_HEAD 0
#define AETHER_SPINE_LOCK_HIPS 1

// Both ends stay on their trackers, and the spine stretches.
#define AETHER_SPINE_LOCK_BOTH 2

// How a body follows its trackers. Each switch is off at 0, and on at any other value.
typedef struct AetherBodyConfig {
    // The size of this struct in bytes. Default: the `size` given to `aether_body_config_default`.
    uint32_t struct_size;
    // The `AETHER_SPINE_LOCK_` that says which end of the spine stays on its tracker. Default: the head.
    uint32_t lock;
    // A neural network corrects the posture. With 0, rules alone decide it. Default: 1.
    uint32_t learned;
    // How much the trunk and head follow their trackers, from 0, which follows the animation, to 1. Default: 1.
    float trunk_weight;
    // How much the left and the right arm follow their trackers, from 0 to 1. An arm with no tracker follows the
    // animation anyway. Default: 1 for both.
    float arm_weights[2];
    // How much the left and the right leg follow the tracked body, from 0 to 1. At 0, the animation's feet are set
    // down under the tracked body. Default: 1 for both.
    float leg_weights[2];
    // The arms stay out of the trunk, the head and tracked thighs. Default: 1.
    uint32_t avoid_body;
    // The whole mesh stays above the floor. With 0, only the soles do. Default: 1.
    uint32_t avoid_floor;
    // Once calibrated, the avatar's palm goes to the user's palm. With 0, wrist goes to wrist. Default: 1.
    uint32_t match_palms;
    // Once calibrated, the arms change their length so that they straighten when the user's do. Default: 1.
    uint32_t fit_arms;
    // A hand's roll and position guide its elbow, and the elbow cannot flip. Default: 1.
    uint32_t guide_elbows;
    // The forearm takes part of the wrist's twist even with the thumb down. Default: 1.
    uint32_t relax_wrists;
    // Once calibrated, an arm falls to the side when its controller has been put down. Default: 1.
    uint32_t drop_idle_hands;
    // Finger curls go from a flat hand to a fist, whatever the hand's rest pose. With 0, the fingers bend from the
    // rest pose. Default: 1.
    uint32_t fit_fingers;
    // Once calibrated, the trunk leans to keep the eyes of a large head at the headset. With 0, the eyes leave the
    // headset as the head nods. Default: 1.
    uint32_t hold_view;
    // Untracked feet stay planted while the user stands and sways, and the knees cannot flip. Default: 1.
    uint32_t steady_feet;
    // Calibration corrects for rolled palms and drooping arms in the user's T-pose. Set it before calibrating.
    // Default: 1.
    uint32_t straighten_t_pose;
    // 1 to use `grip_angle`. With 0, the angle is measured in the T-pose, or is 60 degrees after a calibration with no
    // T-pose. Default: 0.
    uint32_t has_grip_angle;
    // The angle from the fingers to the forward axis of an OpenXR grip pose, from 0 to pi / 2 radians. Give 0 for
    // OpenXR's `grip_surface`: the pose is then also taken to lie on the palm, and not inside a handle. Default: 0.
    float grip_angle;
} AetherBodyConfig;

// The plane of the ground under one foot, relative to the avatar's root.
typedef struct AetherGround {
    // Any point of the plane, in world units.
    float point[3];
    // The plane's upward normal, of any length, within 75 degrees of the vertical.
    float normal[3];
} AetherGround;

// A foot's landing. Avatars that follow trackers raise footsteps, whether or not their feet are tracked, and so do
// avatars that play packets.
typedef struct AetherFootstep {
    // How many bytes of this struct the library wrote.
    uint32_t struct_size;
    // The `AETHER_SIDE_` of the foot.
    uint32_t side;
    // The avatar that stepped. Null if no footstep was waiting.
    struct AetherAvatar avatar;
    // The point on the ground under the ankle, in the world.
    float position[3];
    // Always 0.
    uint32_t reserved;
} AetherFootstep;

// Fills `out`, of `size` bytes, with the defaults of `AetherBodyConfig`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_body_config_default(struct AetherBodyConfig *out, size_t size);

// Sets how the avatar's body follows its trackers.
//
// - `config`: the settings, which replace all the earlier ones.
//
// Fails: `INVALID_ARGUMENT` if `has_grip_angle` is set and `grip_angle` is out of range.
// Threads: avatar input.
AetherStatus aether_avatar_set_body_config(struct AetherAvatar avatar, const struct AetherBodyConfig *config);

// How far a joint may rotate from its rest pose. The axes are the joint's own, and are the same in every space: X is
// the hinge, about which a positive angle flexes, and Y runs along the bone. Y and Z are mirrored on the avatar's
// right, so the same limits serve both sides.
typedef struct AetherJointConstraint {
    // An index into the chain, or into the bones of an avatar's model.
    uint32_t bone;
    // The least angles about X, Y and Z, in radians.
    float min_angle[3];
    // The greatest angles about X, Y and Z, in radians. Each is at least its minimum.
    float max_angle[3];
    // The greatest twist in either direction, in radians, 0 or more. The tighter of this and the Y range holds.
    float twist_limit;
} AetherJointConstraint;

// Sets angle limits on joints of the trunk and limbs. They replace all the limits that were set before, and the
// built-in limits of those joints. A limit wins over reaching a tracker. The limits carry over to later models.
//
// - `constraints`, `count`: the limits, with angles measured from the T-pose. A count of 0 restores the built-in
//   limits.
//
// Fails: `INVALID_ARGUMENT` if a bone is the hips or is no joint of the humanoid's trunk or limbs, a minimum is above
// its maximum, or a twist limit is negative.
// Threads: world writer.
AetherStatus aether_avatar_set_joint_constraints(struct AetherAvatar avatar,
                                                 const struct AetherJointConstraint *constraints,
                                                 size_t count);

// Moves the avatar's root as a walk, for stick locomotion. Untracked feet stay on the ground and step, where
// `aether_avatar_set_root` would carry them along. The motion also drives the speed and velocity parameters of the
// avatar's graph.
//
// - `root`: the root's new pose in the world, or in the vehicle that the avatar rides.
//
// Fails: `INVALID_ARGUMENT` if the rotation is zero.
// Threads: avatar input.
AetherStatus aether_avatar_move_root(struct AetherAvatar avatar, const struct AetherPose *root);

// Sets the ground under each foot, for stairs and slopes. At first the ground is level, at the height of the root.
//
// - `left`, `right`: the plane under each foot. Both may point to the same struct.
//
// Fails: `INVALID_ARGUMENT` if a normal is zero, or more than 75 degrees from the vertical.
// Threads: avatar input.
AetherStatus aether_avatar_set_ground(struct AetherAvatar avatar,
                                      const struct AetherGround *left,
                                      const struct AetherGround *right);

// Curls the fingers of one hand, as from a controller's buttons.
//
// - `side`: the hand's `AETHER_SIDE_`.
// - `curls`: five floats, from the thumb to the little finger, each from 0 for straight to 1 for a fist.
//   NaN counts as 0.
//
// Fails: common failures only.
// Threads: avatar input.
AetherStatus aether_avatar_set_finger_curls(struct AetherAvatar avatar, uint32_t side, const float *curls);

// Spreads the fingers of one hand that its curls leave straight. A hand whose fingers have not been set yet is opened.
// A hand that follows `aether_avatar_set_hand_joints` uses the spread only once curls are set.
//
// - `side`: the hand's `AETHER_SIDE_`.
// - `spread`: clamped to the range from 0 for together, as at first, to 1 for wide apart, as in a V. NaN counts as 0.
//
// Fails: common failures only.
// Threads: avatar input.
AetherStatus aether_avatar_set_finger_spread(struct AetherAvatar avatar, uint32_t side, float spread);

// Poses one hand from hand tracking. The wrist joint stands in for that hand's tracker until curls are set or the hand
// is lost. The fingers of a lost hand keep their shape.
//
// - `side`: the hand's `AETHER_SIDE_`.
// - `positions`: OpenXR's 26 hand joints in its order, as three floats each, in the play space. Null, or a number that
//   is not finite, says that the hand is lost.
//
// Fails: common failures only.
// Threads: avatar input.
AetherStatus aether_avatar_set_hand_joints(struct AetherAvatar avatar, uint32_t side, const float *positions);

// Drops all of the avatar's trackers and finger inputs at once. The avatar returns to its animation, or to its rest
// pose.
//
// Fails: common failures only.
// Threads: avatar input.
AetherStatus aether_avatar_clear_tracking(struct AetherAvatar avatar);

// Takes the oldest waiting footstep, skipping those of destroyed avatars. The world keeps the latest 256.
//
// - `out`, `size`: receives an `AetherFootstep` of `size` bytes, whose avatar is null if none was waiting.
//
// Fails: common failures only.
// Threads: world writer.
AetherStatus aether_world_poll_footstep(struct AetherWorld world, struct AetherFootstep *out, size_t size);

// =====================================================================================================================
// 5. The face
// =====================================================================================================================

// ---- 5.1 Voices and lip-sync ----------------------------------------------------------------------------------------
//
// A voice turns one speaker's audio into visemes. Push samples to it on the audio thread, and give it to the avatars
// whose mouths should follow it.

// A handle to one speaker's audio, which any number of avatars in any worlds can follow.
typedef struct AetherVoice {
    // Opaque. Zero is null.
    uint64_t id;
} AetherVoice;

// How loud a voice is and whether it is speaking, as of the end of the last chunk that was pushed.
typedef struct AetherVoiceActivity {
    // How many bytes of this struct the library wrote.
    uint32_t struct_size;
    // The root mean square of any sound, after the gain, with 1 as full scale. It rises at once, and falls by about 9
    // dB in 0.1 seconds.
    float level;
    // 1 if the sound is speech or song, and otherwise 0. It stays 1 for 0.3 seconds after a word.
    uint32_t is_speaking;
} AetherVoiceActivity;

// Creates a voice.
//
// - `sample_rate`: from 8,000 to 192,000 Hz.
// - `channels`: from 1 to 8 interleaved channels.
// - `out`: receives the voice.
//
// Fails: `INVALID_ARGUMENT` if the rate or the number of channels is out of range; `LIMIT_EXCEEDED` if 4,096 voices
// exist already.
// Threads: any.
AetherStatus aether_voice_create(uint32_t sample_rate, uint32_t channels, struct AetherVoice *out);

// Destroys a voice. The mouths that followed it close.
//
// Fails: common failures only.
// Threads: any. It waits for a push that is running on this voice.
AetherStatus aether_voice_destroy(struct AetherVoice voice);

// Makes the avatar's mouth follow the audio that is pushed to a voice from now on, 30 ms behind it.
//
// - `voice`: the voice, or a null handle to follow `aether_avatar_set_visemes` again.
//
// Fails: common failures only.
// Threads: avatar input.
AetherStatus aether_avatar_set_voice(struct AetherAvatar avatar, struct AetherVoice voice);

// Analyses a chunk of audio, as it is captured or played. Avatars play a chunk back over its own length, so a long
// chunk adds that much delay. Only the last two seconds are kept.
//
// - `samples`, `count`: interleaved samples from -1 to 1. `count` includes those of every channel. A sample that is
//   not finite counts as 0.
//
// Fails: common failures only.
// Threads: one at a time for each voice. It never blocks or allocates, so call it on the audio thread.
AetherStatus aether_voice_push(struct AetherVoice voice, const float *samples, size_t count);

// Does `aether_voice_push` for 16-bit samples.
//
// - `samples`, `count`: interleaved samples. `count` includes those of every channel.
//
// Fails: common failures only.
// Threads: one at a time for each voice. It never blocks or allocates, so call it on the audio thread.
AetherStatus aether_voice_push_i16(struct AetherVoice voice, const int16_t *samples, size_t count);

// Sets the gain on the audio that is pushed from now on. It changes what the voice analyses, and not the host's
// samples.
//
// - `gain`: a factor from 0, which mutes, to 100. At first it is 1.
//
// Fails: `INVALID_ARGUMENT` if `gain` is out of range.
// Threads: any.
AetherStatus aether_voice_set_gain(struct AetherVoice voice, float gain);

// Gives a voice's level and whether it is speaking, for a name tag or a noise gate. Both become 0 once the next chunk
// is half a second overdue.
//
// - `out`, `size`: receives an `AetherVoiceActivity` of `size` bytes.
//
// Fails: common failures only.
// Threads: any, the audio thread included.
AetherStatus aether_voice_get_activity(struct AetherVoice voice, struct AetherVoiceActivity *out, size_t size);

// ---- 5.2 The face: gaze, face tracking and visemes ------------------------------------------------------------------

// The 15 Oculus visemes, as indices into `AetherVisemes.weights`. The first is silence.
#define AETHER_VISEME_SIL 0
#define AETHER_VISEME_PP 1
#define AETHER_VISEME_FF 2
#define AETHER_VISEME_TH 3
#define AETHER_VISEME_DD 4
#define AETHER_VISEME_KK 5
#define AETHER_VISEME_CH 6
#define AETHER_VISEME_SS 7
#define AETHER_VISEME_NN 8
#define AETHER_VISEME_RR 9
#define AETHER_VISEME_AA 10
#define AETHER_VISEME_E 11
#define AETHER_VISEME_IH 12
#define AETHER_VISEME_OH 13
#define AETHER_VISEME_OU 14

// How a gaze is given. Ahead looks straight on, or where a clip or face tracking says, and takes no numbers.
#define AETHER_GAZE_AHEAD 0

// Looks at a point in the world: three floats.
#define AETHER_GAZE_TARGET 1

// Looks along a direction for the left eye and one for the right, in the head's axes: six floats. Saccades stop.
#define AETHER_GAZE_EYES 2

// The layouts of face trackers' weights. ARKit has 52, in the alphabetical order of their names.
#define AETHER_FACE_TRACKER_ARKIT 0

// The 70 weights of `XR_FB_face_tracking2`.
#define AETHER_FACE_TRACKER_META 1

// The 68 weights of `XR_ANDROID_face_tracking`.
#define AETHER_FACE_TRACKER_ANDROID_XR 2

// The 37 lip weights of `XR_HTC_facial_tracking`, and then its 14 eye weights.
#define AETHER_FACE_TRACKER_HTC 3

// The 52 weights of `XR_BD_facial_simulation`.
#define AETHER_FACE_TRACKER_PICO 4

// The 52 weights of MediaPipe's face landmarker, which start with `_neutral`.
#define AETHER_FACE_TRACKER_MEDIA_PIPE 5

// Sets where the avatar looks. The eyes turn only as far as the model allows.
//
// - `kind`: an `AETHER_GAZE_`.
// - `numbers`: as many floats as `kind` takes. May be null for `AETHER_GAZE_AHEAD`.
//
// Fails: common failures only.
// Threads: avatar input.
AetherStatus aether_avatar_set_gaze(struct AetherAvatar avatar, uint32_t kind, const float *numbers);

// Drives the face from ARKit's blend shapes, or stops face tracking. Automatic blinks and saccades stop while the face
// is tracked. A model that lacks the shapes uses the blinks, gaze and vowels that it has.
//
// - `weights`: 52 floats, in the alphabetical order of ARKit's names, from browDownLeft to tongueOut, as docs/face.md
//   lists them. Each is clamped to the range from 0 to 1, and NaN counts as 0. Null stops face tracking.
//
// Fails: common failures only.
// Threads: avatar input.
AetherStatus aether_avatar_set_face_tracking(struct AetherAvatar avatar, const float *weights);

// Does `aether_avatar_set_face_tracking` with the weights of another tracker, which it converts to ARKit's. To stop
// face tracking, pass null to `aether_avatar_set_face_tracking`.
//
// - `tracker`: an `AETHER_FACE_TRACKER_`.
// - `weights`, `count`: the weights in that tracker's order. Never null.
//
// Fails: `INVALID_ARGUMENT` if `count` is not the number of weights that the tracker has.
// Threads: avatar input.
AetherStatus aether_avatar_set_face_tracker_weights(struct AetherAvatar avatar,
                                                    uint32_t tracker,
                                                    const float *weights,
                                                    size_t count);

// Gives the visemes that the avatar's mouth shows, after smoothing.
//
// - `out`: receives the weights, which are those of silence if the avatar is not posed.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_snapshot_get_visemes(struct AetherSnapshot snapshot,
                                         struct AetherAvatar avatar,
                                         struct AetherVisemes *out);

// Gives the weight of each of the model's expressions, after VRM's `isBinary` and overrides have applied.
//
// - `out`, `capacity`, `stride`, `count`: an output array of floats, which is empty if the avatar is not posed.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_snapshot_get_expression_weights(struct AetherSnapshot snapshot,
                                                    struct AetherAvatar avatar,
                                                    float *out,
                                                    size_t capacity,
                                                    size_t stride,
                                                    size_t *count);

// Does one step of the smoothing that a world applies to visemes, for a host that uses no world. The result is the
// same at any frame rate. Lips that close do so five times as fast.
//
// - `previous`, `target`: the last step's result, and the weights to move toward.
// - `elapsed`: the seconds since the last step.
// - `interpolation_time`: the seconds in which 95% of a change is done. With 0, there is no smoothing.
// - `out`: receives the weights. It may be the same as `previous`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_visemes_smooth(const struct AetherVisemes *previous,
                                   const struct AetherVisemes *target,
                                   float elapsed,
                                   float interpolation_time,
                                   struct AetherVisemes *out);

// Caps the number of active morphs as a world's `max_active_morphs` does, for a host that uses no world. It zeroes all
// but the weights of the largest magnitudes. The smallest weight that is kept fades out as the largest one that is
// dropped nears it, so the two can swap without a pop.
//
// - `max_active`: how many weights to keep.
// - `weights`, `count`: the weights, changed in place. Each is first clamped to the range from -100 to 100, and NaN
//   becomes 0.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_morph_weights_limit(uint32_t max_active, float *weights, size_t count);

// =====================================================================================================================
// 6. A frame's results
// =====================================================================================================================

// ---- 6.1 Snapshots: poses, palettes and morph weights ---------------------------------------------------------------
//
// A snapshot holds the results of one update and never changes, so any threads can read it while the world runs the
// next. Billboards, dots and unseen avatars are not posed: their arrays of bones, matrices, weights and meshes are
// empty.

// What a bone's transform is relative to: the avatar's root, or the bone's parent.
#define AETHER_RELATIVE_TO_ROOT 0
#define AETHER_RELATIVE_TO_PARENT 1

// An avatar's position, level of detail and bounds after an update.
typedef struct AetherAvatarState {
    // How many bytes of this struct the library wrote.
    uint32_t struct_size;
    // The root's pose in the world.
    struct AetherPose root;
    // The `AETHER_TIER_` that is showing, or fading in.
    uint32_t tier;
    // The tier that is fading out. It equals `tier` once the fade is over.
    uint32_t previous_tier;
    // The weight of `tier` in the fade, from 0 to 1.
    float tier_blend;
    // The `AETHER_PERMUTATION_` bits of the shader that draws `tier`.
    uint32_t permutation;
    // The permutation of the shader that draws `previous_tier`.
    uint32_t previous_permutation;
    // 0 if `aether_world_set_seen` marked the avatar unseen, and otherwise 1. An unseen avatar is not skinned, and
    // none of its tiers shows.
    uint32_t seen;
    // 1 if the avatar has bones, a palette and weights. 0 for a billboard, a dot, or an unseen avatar whose tier is
    // not pinned.
    uint32_t posed;
    // The minimum corner of a box around the avatar, relative to the root, in world units.
    float bounds_min[3];
    // The maximum corner of that box.
    float bounds_max[3];
    // How many times `aether_avatar_set_model` had changed the model before this update. It tells a render thread
    // which model the results are for.
    uint32_t model_swaps;
} AetherAvatarState;

// Acquires the results of the world's last update or late update. During an update, those are the results of the one
// before. Holding more than two snapshots at once makes updates allocate.
//
// - `out`: receives the snapshot, which must be released.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_snapshot_acquire(struct AetherWorld world, struct AetherSnapshot *out);

// Releases a snapshot. That is needed even after its world has been destroyed.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_snapshot_release(struct AetherSnapshot snapshot);

// Gives the root, tier and bounds of many avatars, as a batch.
//
// - `avatars`, `count`: the avatars to read.
// - `out`, `stride`: receives `count` of `AetherAvatarState`, `stride` bytes apart. The element of an avatar that
//   fails is left as it was.
// - `statuses`: receives `count` statuses. May be null.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_snapshot_get_states(struct AetherSnapshot snapshot,
                                        const struct AetherAvatar *avatars,
                                        size_t count,
                                        struct AetherAvatarState *out,
                                        size_t stride,
                                        AetherStatus *statuses);

// Gives the transform of each of the model's bones.
//
// - `relative_to`: an `AETHER_RELATIVE_TO_`.
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherTransform`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_snapshot_get_bones(struct AetherSnapshot snapshot,
                                       struct AetherAvatar avatar,
                                       uint32_t relative_to,
                                       struct AetherTransform *out,
                                       size_t capacity,
                                       size_t stride,
                                       size_t *count);

// Gives the skinning matrix of each of the model's joints. A matrix takes a bind-pose vertex to its posed position,
// relative to the avatar's root.
//
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherMatrix`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_snapshot_get_palette(struct AetherSnapshot snapshot,
                                         struct AetherAvatar avatar,
                                         struct AetherMatrix *out,
                                         size_t capacity,
                                         size_t stride,
                                         size_t *count);

// Gives the matrices of `aether_snapshot_get_palette` with the head and its descendants shrunk to a point, for the
// camera of the avatar's own user.
//
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherMatrix`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_snapshot_get_first_person_palette(struct AetherSnapshot snapshot,
                                                      struct AetherAvatar avatar,
                                                      struct AetherMatrix *out,
                                                      size_t capacity,
                                                      size_t stride,
                                                      size_t *count);

// Gives the final weight of each of the model's morphs.
//
// - `out`, `capacity`, `stride`, `count`: an output array of floats.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_snapshot_get_morph_weights(struct AetherSnapshot snapshot,
                                               struct AetherAvatar avatar,
                                               float *out,
                                               size_t capacity,
                                               size_t stride,
                                               size_t *count);

// Says which of the model's meshes are shown.
//
// - `out`, `capacity`, `stride`, `count`: an output array with a byte for each mesh: 1 if it is shown, and 0 if
//   hidden.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_snapshot_get_shown_meshes(struct AetherSnapshot snapshot,
                                              struct AetherAvatar avatar,
                                              uint8_t *out,
                                              size_t capacity,
                                              size_t stride,
                                              size_t *count);

// ---- 6.2 Skinning on the CPU ----------------------------------------------------------------------------------------
//
// These calls write an avatar's morphed and skinned vertices into the host's memory, relative to the avatar's root and
// in the order of the model's vertices. The bytes of a mesh that is not shown are left as they are.

// A skinned vertex in the default layout.
typedef struct AetherSkinnedVertex {
    // In world units, relative to the avatar's root.
    float position[3];
    // Of unit length, or zero where the surface has collapsed.
    float normal[3];
    // Its xyz are of unit length, or zero as the normal is. The bitangent is cross(normal, tangent.xyz) * tangent.w.
    float tangent[4];
} AetherSkinnedVertex;

// Where skinned vertices go in a host's buffer. An offset is the bytes from the start of the buffer to the first
// vertex's attribute, and a stride the bytes from one vertex's to the next. Neither needs any alignment.
//
// An attribute whose stride is 0 is neither computed nor written. Bytes between the attributes are left as they are.
// The defaults describe an array of `AetherSkinnedVertex`.
typedef struct AetherVertexLayout {
    // The size of this struct in bytes, as its `_default` call sets it.
    uint32_t struct_size;
    // The offset of the positions, each three floats. Default: 0.
    uint32_t position_offset;
    // The stride of the positions. Default: 40.
    uint32_t position_stride;
    // The offset of the normals, each three floats unless packed. Default: 12.
    uint32_t normal_offset;
    // The stride of the normals. Default: 40.
    uint32_t normal_stride;
    // The offset of the tangents, each four floats unless packed. Default: 24.
    uint32_t tangent_offset;
    // The stride of the tangents. Default: 40.
    uint32_t tangent_stride;
    // 1 to write each normal and tangent as `R8G8B8A8_SNORM`, with the bitangent's sign last in both. Default: 0.
    uint32_t packed;
} AetherVertexLayout;

// A request to `aether_world_skin` to skin one tier of one avatar, and where its vertices go.
typedef struct AetherCpuTarget {
    // An avatar of that world.
    struct AetherAvatar avatar;
    // `AETHER_TIER_FULL_MESH` or `AETHER_TIER_SIMPLIFIED`.
    uint32_t tier;
    // The size of `out` in bytes.
    uint32_t capacity;
    // The buffer for the vertices.
    void *out;
} AetherCpuTarget;

// Fills `out`, of `size` bytes, with the defaults of `AetherVertexLayout`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_vertex_layout_default(struct AetherVertexLayout *out, size_t size);

// Morphs and skins one of an avatar's meshes on this thread, whatever the world's back end.
//
// - `tier`: `AETHER_TIER_FULL_MESH` or `AETHER_TIER_SIMPLIFIED`.
// - `layout`: null for the default.
// - `out`, `capacity`, `size`: output bytes, which end with the last vertex's last attribute.
//
// Fails: `INVALID_ARGUMENT` if the avatar was not posed, being a billboard, a dot or unseen, or if the layout's
// attributes overlap or are longer than their strides. Asking only for the size succeeds with no pose.
// Threads: any.
AetherStatus aether_snapshot_skin(struct AetherSnapshot snapshot,
                                  struct AetherAvatar avatar,
                                  uint32_t tier,
                                  const struct AetherVertexLayout *layout,
                                  void *out,
                                  size_t capacity,
                                  size_t *size);

// Skins many avatars as of the world's last update, on the world's pool or the host's jobs. It skins every target that
// it can, and returns the first failure.
//
// - `layout`: for all the targets. Null for the default.
// - `targets`, `count`: an array of `AetherCpuTarget`. No two of their buffers may overlap.
// - `statuses`: gets a status for each target. May be null.
//
// Fails: `INVALID_ARGUMENT` if a target's avatar was not posed or the layout is wrong, as in `aether_snapshot_skin`.
// Threads: world reader.
AetherStatus aether_world_skin(struct AetherWorld world,
                               const struct AetherVertexLayout *layout,
                               const struct AetherCpuTarget *targets,
                               size_t count,
                               AetherStatus *statuses);

// Gives an avatar's vertices as of the last update, from the world's back end. The GPU's are read back. On the CPU
// back end, or if the GPU cannot give them, they are skinned now.
//
// - `tier`: `AETHER_TIER_FULL_MESH` or `AETHER_TIER_SIMPLIFIED`.
// - `layout`: null for the default.
// - `out`, `capacity`, `size`: output bytes.
//
// Fails: `INVALID_ARGUMENT` if the avatar was not posed or the layout is wrong, as in `aether_snapshot_skin`.
// Threads: world reader. It waits for the GPU, and an update meanwhile fails as busy, so call it on the thread that
// updates.
AetherStatus aether_avatar_read_vertices(struct AetherAvatar avatar,
                                         uint32_t tier,
                                         const struct AetherVertexLayout *layout,
                                         void *out,
                                         size_t capacity,
                                         size_t *size);

// Reads an avatar's vertices back from the GPU without waiting. It writes the vertices that an earlier call asked for,
// if they have arrived, and asks for the next. On the CPU back end it skins them now.
//
// - `tier`: `AETHER_TIER_FULL_MESH` or `AETHER_TIER_SIMPLIFIED`.
// - `layout`: null for the default.
// - `out`, `capacity`: the buffer and its size in bytes. It may not be null: `aether_avatar_read_vertices` gives the
//   size that is needed.
// - `age`: gets how many updates old the vertices are, or `AETHER_NONE` if none were written.
//
// Fails: `INVALID_ARGUMENT` if the avatar was not posed or the layout is wrong, as in `aether_snapshot_skin`.
// Threads: world writer.
AetherStatus aether_avatar_poll_vertices(struct AetherAvatar avatar,
                                         uint32_t tier,
                                         const struct AetherVertexLayout *layout,
                                         void *out,
                                         size_t capacity,
                                         uint32_t *age);

// =====================================================================================================================
// 7. Drawing
// =====================================================================================================================

// ---- 7.1 A model's geometry -----------------------------------------------------------------------------------------
//
// All of a model's meshes share one array of vertices and one of indices. A mesh is a range of the vertices, and a
// submesh a range of the indices.

// The vertex attributes that `aether_model_get_attribute` gives. A position is three floats, in the bind pose and in
// world units.
#define AETHER_ATTRIBUTE_POSITION 0

// Three floats.
#define AETHER_ATTRIBUTE_NORMAL 1

// Four floats. The bitangent is cross(normal, tangent.xyz) * tangent.w.
#define AETHER_ATTRIBUTE_TANGENT 2

// Four `uint16_t` indices into the joints.
#define AETHER_ATTRIBUTE_JOINTS 3

// The joints' weights: four floats, largest first, that sum to 1.
#define AETHER_ATTRIBUTE_WEIGHTS 4

// Two floats.
#define AETHER_ATTRIBUTE_UV 5

// Two floats. The count is 0 if no mesh has a second set.
#define AETHER_ATTRIBUTE_SECOND_UV 6

// Four floats of linear RGBA. The count is 0 if no mesh has colours.
#define AETHER_ATTRIBUTE_COLOR 7

// The mesh of one glTF node, as ranges of the model's vertices, submeshes and morph targets.
typedef struct AetherMesh {
    // The bytes of this struct that the library wrote.
    uint32_t struct_size;
    // The index of the mesh's first vertex among the model's.
    uint32_t first_vertex;
    // The number of its vertices.
    uint32_t vertex_count;
    // The index of its first submesh among the model's.
    uint32_t first_submesh;
    // The number of its submeshes.
    uint32_t submesh_count;
    // The index of its first morph target among the model's.
    uint32_t first_morph;
    // The number of its morph targets.
    uint32_t morph_count;
} AetherMesh;

// The triangles of a mesh that share a material.
typedef struct AetherSubmesh {
    // The bytes of this struct that the library wrote.
    uint32_t struct_size;
    // Where the submesh starts in the model's indices.
    uint32_t first_index;
    // The number of its indices: three for each triangle.
    uint32_t index_count;
    // An index into the materials, or `AETHER_NONE` for glTF's default material.
    uint32_t material;
    // How many indices to draw from `first_index` in the avatar's own first-person view. Unless the file says
    // otherwise, those are the triangles that the head does not move.
    uint32_t first_person_count;
    // How many indices to draw in every other view: `index_count` or 0.
    uint32_t third_person_count;
} AetherSubmesh;

// A morph target, also called a blend shape.
typedef struct AetherMorph {
    // The bytes of this struct that the library wrote.
    uint32_t struct_size;
    // The number of vertices that it moves.
    uint32_t delta_count;
    // Its weight at rest.
    float default_weight;
} AetherMorph;

// Gives the meshes.
//
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherMesh`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_get_meshes(struct AetherModel model,
                                     struct AetherMesh *out,
                                     size_t capacity,
                                     size_t stride,
                                     size_t *count);

// Gives the submeshes of all meshes.
//
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherSubmesh`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_get_submeshes(struct AetherModel model,
                                        struct AetherSubmesh *out,
                                        size_t capacity,
                                        size_t stride,
                                        size_t *count);

// Gives one attribute of every vertex of the model.
//
// - `attribute`: an `AETHER_ATTRIBUTE_`, whose comment gives the type of an element.
// - `out`, `capacity`, `stride`, `count`: an output array of an element for each vertex. A stride can interleave
//   several attributes in one buffer.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_get_attribute(struct AetherModel model,
                                        uint32_t attribute,
                                        void *out,
                                        size_t capacity,
                                        size_t stride,
                                        size_t *count);

// Gives the indices of all submeshes: three for each triangle, wound as the model's space expects. They count from the
// model's first vertex, not from the mesh's.
//
// - `out`, `capacity`, `stride`, `count`: an output array of indices.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_get_indices(struct AetherModel model,
                                      uint32_t *out,
                                      size_t capacity,
                                      size_t stride,
                                      size_t *count);

// Gives the triangles that close the neck in the first-person view, so that the player does not look into a hollow
// body. Draw them with a submesh, after its `first_person_count` indices. Most submeshes have none.
//
// - `submesh`: an index into the submeshes.
// - `out`, `capacity`, `stride`, `count`: an output array of indices, which count from the model's first vertex.
//
// Fails: `INVALID_ARGUMENT` if there is no such submesh.
// Threads: any. The first call for a model computes its caps, so make that one on a loading thread.
AetherStatus aether_model_get_first_person_cap(struct AetherModel model,
                                               uint32_t submesh,
                                               uint32_t *out,
                                               size_t capacity,
                                               size_t stride,
                                               size_t *count);

// Gives the morph targets of all meshes.
//
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherMorph`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_get_morphs(struct AetherModel model,
                                     struct AetherMorph *out,
                                     size_t capacity,
                                     size_t stride,
                                     size_t *count);

// Gives one morph target's deltas, in rising order of vertex. Their indices count from the model's first vertex.
//
// - `morph`: an index into the morph targets.
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherVertexDelta`.
//
// Fails: `INVALID_ARGUMENT` if there is no such morph target.
// Threads: any.
AetherStatus aether_model_get_morph_deltas(struct AetherModel model,
                                           uint32_t morph,
                                           struct AetherVertexDelta *out,
                                           size_t capacity,
                                           size_t stride,
                                           size_t *count);

// ---- 7.2 A model's materials, textures and images -------------------------------------------------------------------
//
// These are the file's own parameters, for a host that maps them to its engine's materials. To draw with the library's
// shading instead, start from `aether_model_get_draws`.

// A material's lighting model. This one is glTF's metallic-roughness.
#define AETHER_SHADING_PBR 0

// The base colour alone.
#define AETHER_SHADING_UNLIT 1

// VRM's toon shading.
#define AETHER_SHADING_MTOON 2

// What a material does with alpha. An opaque one ignores it.
#define AETHER_ALPHA_OPAQUE 0

// Pixels whose alpha is below the cutoff are discarded.
#define AETHER_ALPHA_MASK 1

// The surface is blended by its alpha.
#define AETHER_ALPHA_BLEND 2

// Whether an MToon material has an outline, and the unit of the outline's width.
#define AETHER_OUTLINE_NONE 0

// The width is in world units.
#define AETHER_OUTLINE_WORLD 1

// The width is a fraction of the screen's height.
#define AETHER_OUTLINE_SCREEN 2

// How a texture is sampled beyond its edges.
#define AETHER_WRAP_REPEAT 0
#define AETHER_WRAP_MIRROR 1
#define AETHER_WRAP_CLAMP 2

// The slots in which a material can have a texture. This one multiplies the base colour, and is sRGB.
#define AETHER_SLOT_BASE_COLOR 0

// Roughness in green and metalness in blue.
#define AETHER_SLOT_METALLIC_ROUGHNESS 1

// Tangent-space normals, with green up.
#define AETHER_SLOT_NORMAL 2

// Ambient occlusion, in red.
#define AETHER_SLOT_OCCLUSION 3

// Multiplies the emission. sRGB.
#define AETHER_SLOT_EMISSIVE 4

// Multiplies MToon's shade colour. sRGB.
#define AETHER_SLOT_SHADE 5

// Its red is added to MToon's shading shift.
#define AETHER_SLOT_SHADING_SHIFT 6

// MToon's matcap. sRGB.
#define AETHER_SLOT_MATCAP 7

// Multiplies MToon's rim light. sRGB.
#define AETHER_SLOT_RIM 8

// Its green multiplies MToon's outline width.
#define AETHER_SLOT_OUTLINE_WIDTH 9

// Its blue multiplies MToon's UV animation.
#define AETHER_SLOT_UV_ANIMATION_MASK 10

// The properties of a material that expressions can change. The base colour's value is linear RGBA.
#define AETHER_PROPERTY_BASE_COLOR 0

// Linear RGB and a 1, as are the next four.
#define AETHER_PROPERTY_EMISSIVE 1
#define AETHER_PROPERTY_SHADE_COLOR 2
#define AETHER_PROPERTY_MATCAP_COLOR 3
#define AETHER_PROPERTY_RIM_COLOR 4
#define AETHER_PROPERTY_OUTLINE_COLOR 5

// The scale along U and V, then the offset along U and V, of every texture but the matcap.
#define AETHER_PROPERTY_UV_TRANSFORM 6

// A material's parameters, with glTF's and VRM 1.0's meanings, to which those of VRM 0.x are converted. Colours are
// linear. The `mtoon_` fields apply only to MToon shading.
typedef struct AetherMaterial {
    // The bytes of this struct that the library wrote.
    uint32_t struct_size;
    // An `AETHER_SHADING_`.
    uint32_t shading;
    // RGBA.
    float base_color[4];
    // PBR's metalness, 0 to 1.
    float metallic;
    // PBR's roughness, 0 to 1.
    float roughness;
    // The emitted colour times the emissive strength, so it may exceed 1.
    float emissive[3];
    // An `AETHER_ALPHA_`.
    uint32_t alpha_mode;
    // The alpha below which a masked material discards a pixel.
    float alpha_cutoff;
    // 1 if back faces are drawn.
    uint32_t double_sided;
    // 1 if a blended surface writes depth.
    uint32_t mtoon_transparent_with_z_write;
    // The draw order among blended materials, from -9, which is first, to 9.
    int32_t mtoon_render_queue_offset;
    // The colour of the side that faces away from the light.
    float mtoon_shade_color[3];
    // Moves the border between lit and shaded. More gives more lit.
    float mtoon_shading_shift;
    // The sharpness of that border, 0 to 1.
    float mtoon_shading_toony;
    // How far ambient light is made the same from all directions, 0 to 1.
    float mtoon_gi_equalization;
    // Multiplies the matcap texture.
    float mtoon_matcap_color[3];
    // The colour of the rim light.
    float mtoon_rim_color[3];
    // How far the scene's light tints the rim, 0 to 1.
    float mtoon_rim_lighting_mix;
    // The rim's Fresnel exponent. More gives a narrower rim.
    float mtoon_rim_fresnel_power;
    // Added to the rim's Fresnel term. More gives a wider rim.
    float mtoon_rim_lift;
    // An `AETHER_OUTLINE_`.
    uint32_t mtoon_outline_mode;
    // The outline's width, in the unit that `mtoon_outline_mode` names.
    float mtoon_outline_width;
    // The colour of the outline.
    float mtoon_outline_color[3];
    // How far the surface's shading tints the outline, 0 to 1.
    float mtoon_outline_lighting_mix;
    // How far the UVs scroll in a second, along U and along V.
    float mtoon_uv_scroll[2];
    // How fast the UVs rotate about the middle of the texture, in radians a second.
    float mtoon_uv_rotation_speed;
} AetherMaterial;

// A material's use of a texture in one slot. UVs are scaled, then rotated, then offset.
typedef struct AetherTextureBinding {
    // The bytes of this struct that the library wrote.
    uint32_t struct_size;
    // An `AETHER_SLOT_`.
    uint32_t slot;
    // An index into the textures.
    uint32_t texture;
    // 0 for the first UVs, 1 for the second.
    uint32_t uv_set;
    // Multiplies U and V.
    float scale[2];
    // In radians: (u, v) becomes (u cos + v sin, v cos - u sin).
    float rotation;
    // Added to U and V.
    float offset[2];
    // The normal scale, occlusion strength or shading shift scale. 1 in other slots.
    float strength;
} AetherTextureBinding;

// An image with its sampler.
typedef struct AetherTexture {
    // The bytes of this struct that the library wrote.
    uint32_t struct_size;
    // An index into the images, or `AETHER_NONE` if the file names none.
    uint32_t image;
    // An `AETHER_WRAP_` along U and along V.
    uint32_t wrap[2];
    // 1 if the texture is magnified with nearest-neighbour filtering, and 0 if with linear.
    uint32_t nearest;
    // The image's width in texels. 0 if the image is missing or its format is unknown.
    uint32_t width;
    // The image's height, likewise.
    uint32_t height;
} AetherTexture;

// The present value of a material's property that expressions can change.
typedef struct AetherMaterialValue {
    // An index into the materials.
    uint32_t material;
    // An `AETHER_PROPERTY_`.
    uint32_t property;
    // The value, in the form that the property's constant describes.
    float value[4];
} AetherMaterialValue;

// Gives the materials.
//
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherMaterial`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_get_materials(struct AetherModel model,
                                        struct AetherMaterial *out,
                                        size_t capacity,
                                        size_t stride,
                                        size_t *count);

// Gives a binding for each slot of a material that has a texture.
//
// - `material`: an index into the materials.
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherTextureBinding`.
//
// Fails: `INVALID_ARGUMENT` if there is no such material.
// Threads: any.
AetherStatus aether_model_get_texture_bindings(struct AetherModel model,
                                               uint32_t material,
                                               struct AetherTextureBinding *out,
                                               size_t capacity,
                                               size_t stride,
                                               size_t *count);

// Gives the textures.
//
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherTexture`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_get_textures(struct AetherModel model,
                                       struct AetherTexture *out,
                                       size_t capacity,
                                       size_t stride,
                                       size_t *count);

// Gives an image's encoded bytes, as the file stored them, whatever their format.
//
// - `image`: an index into the images.
// - `out`, `capacity`, `size`: output bytes. The size is 0 if the image is missing.
//
// Fails: `INVALID_ARGUMENT` if there is no such image.
// Threads: any.
AetherStatus aether_model_get_image(struct AetherModel model, uint32_t image, void *out, size_t capacity, size_t *size);

// Decodes a PNG, JPEG, WebP or KTX2 image, such as a thumbnail. A renderer should use `aether_model_decode_texture`,
// which keeps the aspect ratio and gives mips.
//
// - `image`: an index into the images.
// - `max_side`: in texels, at least 1. Each side that is longer is shrunk to this, whatever the other side does.
// - `out`, `capacity`, `size`: output bytes, RGBA8 with straight alpha, in rows from the top. Asking only for the size
//   decodes nothing.
//
// Fails: `INVALID_ARGUMENT` if there is no such image, or `max_side` is 0; `UNSUPPORTED` if the image is missing, is
// in another format or has an unreadable header; `INVALID_DATA` if it is damaged; `LIMIT_EXCEEDED` if decoding it
// would exceed the load limits, or memory runs out.
// Threads: any. It takes milliseconds, so call it on a worker.
AetherStatus aether_model_decode_image(struct AetherModel model,
                                       uint32_t image,
                                       uint32_t max_side,
                                       void *out,
                                       size_t capacity,
                                       size_t *size);

// Gives the present value of each material property that one of an avatar's expressions can change. A model always has
// the same properties, in the same order.
//
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherMaterialValue`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_snapshot_get_material_values(struct AetherSnapshot snapshot,
                                                 struct AetherAvatar avatar,
                                                 struct AetherMaterialValue *out,
                                                 size_t capacity,
                                                 size_t stride,
                                                 size_t *count);

// ---- 7.3 Drawing with the library's shading -------------------------------------------------------------------------
//
// The library exports MToon, PBR and unlit shading as source text for the host's own shader to call. These calls give
// that text and what it needs: a model's textures, draw calls and material constants. The text, the constants and the
// permutations suit only one another, so take them from the same release and store none of them.

// The bytes of one material's constants. It is a multiple of every device's alignment for uniform buffers.
#define AETHER_MATERIAL_CONSTANTS_SIZE 512

// The flags of a draw call's permutation. This one shades with the base colour alone. With neither this nor
// `AETHER_DRAW_MTOON`, the shading is glTF's PBR.
#define AETHER_DRAW_UNLIT 1
#define AETHER_DRAW_MTOON 2

// Discard pixels below the alpha cutoff.
#define AETHER_DRAW_MASK 4

// Blend by source alpha and one minus source alpha.
#define AETHER_DRAW_BLEND 8

// Write depth. With or without this flag, test depth so that an equal depth passes.
#define AETHER_DRAW_DEPTH_WRITE 16

// Cull back faces. With neither this nor `AETHER_DRAW_CULL_FRONT`, draw both sides.
#define AETHER_DRAW_CULL_BACK 32
#define AETHER_DRAW_CULL_FRONT 64

// The draw is an outline whose width is in world units.
#define AETHER_DRAW_WORLD_OUTLINE 128

// The draw is an outline whose width is a fraction of the screen's height.
#define AETHER_DRAW_SCREEN_OUTLINE 256

// The UVs scroll or rotate with time.
#define AETHER_DRAW_UV_ANIMATION 512

// Shifted left by an `AETHER_SLOT_`, this is the flag that says that the slot has a texture.
#define AETHER_DRAW_FIRST_TEXTURE 65536

// The block-compressed formats in which an optimised model can hold its textures. BC7 is for PCs.
#define AETHER_TEXTURE_FORMAT_BC7 0

// ASTC with blocks of 4 by 4, in its LDR profile, for standalone headsets and phones.
#define AETHER_TEXTURE_FORMAT_ASTC 1

// A texture to create on the GPU, in RGBA8. An image has one for each way in which materials read it.
typedef struct AetherTextureUpload {
    // The bytes of this struct that the library wrote.
    uint32_t struct_size;
    // The largest mip's width in texels. Each further mip halves the width and height, rounding down but not to 0.
    uint32_t width;
    // The largest mip's height in texels.
    uint32_t height;
    // The number of mips, down to 1 by 1.
    uint32_t mip_count;
    // 1 if the colours are sRGB, which the sampler must decode, and 0 if they are linear.
    uint32_t is_srgb;
    // An `AETHER_WRAP_` along U and along V.
    uint32_t wrap[2];
    // 1 if the texture is magnified with nearest-neighbour filtering, and 0 if with linear.
    uint32_t nearest;
    // 1 if the file's sampler asks for the largest mip alone. The other mips are given all the same, since the texture
    // shimmers in a headset without them.
    uint32_t skips_mips;
    // Always 0.
    uint32_t reserved;
    // The bytes of all the mips, which is also what the texture takes on the GPU.
    uint64_t byte_count;
} AetherTextureUpload;

// Whether `aether_model_decode_texture` could use a texture's image.
typedef struct AetherTextureReport {
    // The bytes of this struct that the library wrote.
    uint32_t struct_size;
    // 1 if the image could not be used. The texels are then neutral, so the material shows its plain colours.
    uint32_t is_neutral;
    // Why the image could not be used, as a sentence for a log. Otherwise empty.
    char message[256];
} AetherTextureReport;

// The size of a texture upload in a block-compressed format. The fields after `struct_size` are all 0 if the model has
// no such texture that fits.
typedef struct AetherCompressedTexture {
    // The bytes of this struct that the library wrote.
    uint32_t struct_size;
    // The largest mip's width in texels, a multiple of 4. Each further mip halves the width and height, rounding down
    // but not to 0.
    uint32_t width;
    // The largest mip's height in texels, a multiple of 4.
    uint32_t height;
    // The number of mips, down to 1 by 1.
    uint32_t mip_count;
    // The bytes of all the mips: 16 for each block of 4 by 4 texels, whole or not.
    uint64_t byte_count;
} AetherCompressedTexture;

// One draw call: a submesh's surface, or its outline.
typedef struct AetherDrawCall {
    // The bytes of this struct that the library wrote.
    uint32_t struct_size;
    // An index into the meshes. Skip the draw while this mesh is not shown.
    uint32_t mesh;
    // An index into the submeshes, which says what indices to draw.
    uint32_t submesh;
    // Which material constants to bind: those that start at this times `AETHER_MATERIAL_CONSTANTS_SIZE`. For the
    // default material it is the model's `material_count`.
    uint32_t material;
    // `AETHER_DRAW_` flags. Set the pipeline's state from them, and pass them to the shading functions.
    uint32_t permutation;
    // The render queue. Draw lower queues first, across all avatars. Those above 2,500 are blended.
    int32_t queue;
    // For each texture slot, an index into the texture uploads, or `AETHER_NONE`.
    uint32_t uploads[11];
} AetherDrawCall;

// Gives the source of the MToon, PBR and unlit shading, for the host's own shader to include and call. It is the same
// as `shaders/shade.*` of this release.
//
// - `language`: an `AETHER_SHADER_`.
// - `out`, `capacity`, `size`: output text.
//
// Fails: `UNSUPPORTED` for SPIR-V, which cannot be included.
// Threads: any.
AetherStatus aether_shading_get_source(uint32_t language, char *out, size_t capacity, size_t *size);

// Lists the textures that a model's draw calls sample. It decodes nothing.
//
// - `max_side`: in texels, at least 1. A texture with a longer side is shrunk to fit, keeping its aspect ratio.
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherTextureUpload`.
//
// Fails: `INVALID_ARGUMENT` if `max_side` is 0 and the model has a texture to upload.
// Threads: any.
AetherStatus aether_model_get_texture_uploads(struct AetherModel model,
                                              uint32_t max_side,
                                              struct AetherTextureUpload *out,
                                              size_t capacity,
                                              size_t stride,
                                              size_t *count);

// Gives a texture upload in a block-compressed format, if the optimiser has stored it so. It decodes nothing. If the
// `byte_count` comes back as 0, use `aether_model_decode_texture` instead. Take the sampler and the colour space from
// the upload, and the size and mips from this call.
//
// - `upload`: an index into `aether_model_get_texture_uploads`.
// - `format`: an `AETHER_TEXTURE_FORMAT_`.
// - `max_side`: in texels, at least 1. Mips with a longer side are left out.
// - `blocks`, `capacity`: gets every mip, largest first, in rows from the top. It needs `byte_count` bytes. With null,
//   only `out` is written.
// - `out`, `size`: an output `AetherCompressedTexture`. It is written even if `blocks` is too small.
//
// Fails: `INVALID_ARGUMENT` if there is no such upload, or `max_side` is 0.
// Threads: any.
AetherStatus aether_model_get_compressed_texture(struct AetherModel model,
                                                 uint32_t upload,
                                                 uint32_t format,
                                                 uint32_t max_side,
                                                 void *blocks,
                                                 size_t capacity,
                                                 struct AetherCompressedTexture *out,
                                                 size_t size);

// Decodes a texture upload with all its mips. An image that is missing, damaged or beyond the load limits is not a
// failure: the texels are then neutral, and the report says why.
//
// - `upload`, `max_side`: an index into `aether_model_get_texture_uploads`, and the `max_side` that was given there.
// - `texels`, `capacity`: gets RGBA8 with straight alpha: every mip, largest first, in rows from the top, with no
//   padding. It needs the upload's `byte_count` bytes, and may not be null.
// - `out`, `size`: an output `AetherTextureReport`.
//
// Fails: `INVALID_ARGUMENT` if there is no such upload, or `max_side` is 0.
// Threads: any. It takes tens of milliseconds, so call it on a worker.
AetherStatus aether_model_decode_texture(struct AetherModel model,
                                         uint32_t upload,
                                         uint32_t max_side,
                                         void *texels,
                                         size_t capacity,
                                         struct AetherTextureReport *out,
                                         size_t size);

// Gives a model's draw calls, in the order in which to make them. They never change, so ask once for the model and
// once for its simplified view.
//
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherDrawCall`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_get_draws(struct AetherModel model,
                                    struct AetherDrawCall *out,
                                    size_t capacity,
                                    size_t stride,
                                    size_t *count);

// Gives the contents of a uniform buffer: the shading's `AetherMaterialConstants` for each material, and then for the
// default material. Do not store them: another release may lay them out differently.
//
// - `out`, `capacity`, `size`: output bytes, `AETHER_MATERIAL_CONSTANTS_SIZE` for each material.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_get_material_constants(struct AetherModel model, void *out, size_t capacity, size_t *size);

// Gives the material constants of an avatar's model with the avatar's expressions applied. They can differ from
// `aether_model_get_material_constants` only if `aether_snapshot_get_material_values` gives any values.
//
// - `out`, `capacity`, `size`: output bytes, as many as the model's constants have.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_snapshot_get_material_constants(struct AetherSnapshot snapshot,
                                                    struct AetherAvatar avatar,
                                                    void *out,
                                                    size_t capacity,
                                                    size_t *size);

// =====================================================================================================================
// 8. Networking
// =====================================================================================================================

// ---- 8.1 Replicating poses ------------------------------------------------------------------------------------------
//
// A pose travels as a packet that needs no other packet, so the host's transport may lose, repeat and reorder them.
// Write one 10 to 30 times a second. An avatar that receives packets is a remote copy of their sender, and
// interpolates between them.

// How many bytes a packet spends on the pose. Optional parts, vehicles, seats and targets add to that. The lowest
// quality has the root and the body in up to 48 bytes.
#define AETHER_PACKET_QUALITY_LOWEST 0

// Adds the toes, in up to 64 bytes.
#define AETHER_PACKET_QUALITY_LOW 1

// Adds the fingers, in up to 96 bytes.
#define AETHER_PACKET_QUALITY_MEDIUM 2

// The same bones as medium, more exactly, in up to 128 bytes.
#define AETHER_PACKET_QUALITY_TOP 3

// The optional parts of a packet, as bits. The gaze takes about 4 bytes.
#define AETHER_PACKET_PART_GAZE 1

// Up to 15 active expressions, at 3 bytes each.
#define AETHER_PACKET_PART_EXPRESSIONS 2

// ARKit's 52 weights, in 39 bytes.
#define AETHER_PACKET_PART_FACE_TRACKING 4

// The bytes that hold any packet.
#define AETHER_PACKET_CAPACITY 256

// A received packet, for `aether_world_receive_packets`.
typedef struct AetherPacket {
    // The packet's bytes.
    const void *bytes;
    // How many bytes there are.
    size_t size;
} AetherPacket;

// Writes the avatar's pose in the latest snapshot as a packet, which any humanoid in any space can play. Pin the tier
// of a sender that may be far away or unseen, so that it is always posed.
//
// - `quality`: an `AETHER_PACKET_QUALITY_`.
// - `parts`: any `AETHER_PACKET_PART_` bits, or 0.
// - `out`, `capacity`, `size`: a buffer of `capacity` bytes, and the packet's size. `AETHER_PACKET_CAPACITY` is always
//   enough. With a null `out`, only the size is written.
//
// Fails: `INVALID_ARGUMENT` if the model is no humanoid, or the last update did not pose the avatar.
// Threads: any.
AetherStatus aether_avatar_write_packet(struct AetherAvatar avatar,
                                        uint32_t quality,
                                        uint32_t parts,
                                        void *out,
                                        size_t capacity,
                                        size_t *size);

// Queues a packet for playback. Pass packets as they arrive, in any order. From the first one on, packets replace the
// avatar's source of animation, and set its root, size and pose.
//
// - `bytes`, `byte_count`: a packet from `aether_avatar_write_packet`.
//
// Fails: `INVALID_DATA` if the bytes are damaged or are no packet; `UNSUPPORTED` if they are of a later version.
// Playback goes on without the packet.
// Threads: avatar input.
AetherStatus aether_avatar_receive_packet(struct AetherAvatar avatar, const void *bytes, size_t byte_count);

// Does `aether_avatar_receive_packet` for many avatars, as a batch.
//
// - `avatars`, `packets`, `count`: `count` avatars of this world, and a packet for each. An avatar may be listed more
//   than once.
// - `statuses`: receives `count` statuses. May be null.
//
// Fails: `INVALID_DATA` or `UNSUPPORTED` for an item, as `aether_avatar_receive_packet` does.
// Threads: avatar input.
AetherStatus aether_world_receive_packets(struct AetherWorld world,
                                          const struct AetherAvatar *avatars,
                                          const struct AetherPacket *packets,
                                          size_t count,
                                          AetherStatus *statuses);

// Gives how long the slowest recent packets wait in the jitter buffer before they play. Delay the avatar's audio by as
// much, to keep it in step with the pose.
//
// - `seconds`: receives the delay.
//
// Fails: `INVALID_ARGUMENT` if the avatar plays no packets.
// Threads: avatar input.
AetherStatus aether_avatar_get_packet_delay(struct AetherAvatar avatar, float *seconds);

// ---- 8.2 Replicating appearance -------------------------------------------------------------------------------------
//
// An appearance is a message that carries an avatar's hidden meshes, morph weights and expression weights to its
// remote copies. Send it reliably, whenever it changes and to each player who joins.

// Gives a number that changes whenever the avatar's model, shown meshes, morph weights or expression weights do. Send
// a new appearance when it changes.
//
// - `out`: receives the number, which is never 0.
//
// Fails: common failures only.
// Threads: avatar input.
AetherStatus aether_avatar_get_appearance_revision(struct AetherAvatar avatar, uint64_t *out);

// Writes the avatar's appearance as a message. It takes 20 bytes, and 6 more for each mesh, morph and expression that
// differs from the model's default.
//
// - `out`, `capacity`, `size`: a buffer of `capacity` bytes, and the message's size. With a null `out`, only the size
//   is written.
//
// Fails: `INVALID_ARGUMENT` if more than 65,535 meshes, morphs or expressions differ from their defaults.
// Threads: avatar input.
AetherStatus aether_avatar_write_appearance(struct AetherAvatar avatar, void *out, size_t capacity, size_t *size);

// Sets all of the avatar's meshes, morphs and expressions from an appearance, matching them by name. The appearance is
// applied again after a change of model. A message that is older than the last one received is ignored.
//
// - `bytes`, `byte_count`: a message from `aether_avatar_write_appearance`.
//
// Fails: `INVALID_DATA` if the bytes are damaged or are no appearance; `UNSUPPORTED` if they are of a later version.
// Threads: avatar input.
AetherStatus aether_avatar_receive_appearance(struct AetherAvatar avatar, const void *bytes, size_t byte_count);

// =====================================================================================================================
// 9. Animation
// =====================================================================================================================

// ---- 9.1 Animation clips --------------------------------------------------------------------------------------------
//
// A model holds its file's clips. A VRMA or BVH file loads as a model that has a skeleton and clips but no meshes.

// One of a model's animation clips.
typedef struct AetherClip {
    // The bytes of this struct that the library wrote.
    uint32_t struct_size;
    // The time of the clip's last key, in seconds.
    float duration;
} AetherClip;

// Gives a model's clips.
//
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherClip`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_get_clips(struct AetherModel model,
                                    struct AetherClip *out,
                                    size_t capacity,
                                    size_t stride,
                                    size_t *count);

// Poses an avatar at one moment of a clip, in place of its graph, pose, packets or other clip. To play the clip, call
// this each frame with a later time. Trackers apply on top, by the weights of `AetherBodyConfig`.
//
// - `source`: the model that holds the clip: the avatar's own, or any humanoid, loaded in any space.
// - `clip`: an index into the clips of `source`.
// - `time`: seconds from the clip's start. The clip does not loop: beyond its ends, it holds its first or last pose.
//
// Fails: `INVALID_ARGUMENT` if there is no such clip, or if the clip is another model's, either model is not a
// humanoid, and the clip drives none of the avatar's expressions.
// Threads: avatar input.
AetherStatus aether_avatar_set_clip(struct AetherAvatar avatar, struct AetherModel source, uint32_t clip, float time);

// Stops the clip, graph, pose or packets that animate an avatar. Trackers still apply.
//
// Fails: common failures only.
// Threads: avatar input.
AetherStatus aether_avatar_clear_animation(struct AetherAvatar avatar);

// ---- 9.2 Animation graphs and base poses ----------------------------------------------------------------------------
//
// A graph is a state machine over clips, described in JSON as docs/animation.md explains. An avatar has one source of
// animation: a clip, a graph, a base pose, a humanoid pose or packets. Setting one replaces the last, and trackers
// apply on top of it.

// A clip, and the name by which a graph's JSON refers to it.
typedef struct AetherNamedClip {
    // The name in the JSON. Never null.
    const char *name;
    // The model that has the clip, in any space.
    struct AetherModel model;
    // An index into that model's clips.
    uint32_t clip;
    // Padding, which is not read.
    uint32_t reserved;
} AetherNamedClip;

// A state of a graph that is playing.
typedef struct AetherStateWeight {
    // The state's index in its layer's `states` in the JSON.
    uint32_t state;
    // The state's weight in its layer, above 0 and up to 1.
    float weight;
} AetherStateWeight;

// An event that an avatar's graph has raised.
typedef struct AetherAnimationEvent {
    // How many bytes of this struct the library wrote.
    uint32_t struct_size;
    // The event's index, as `aether_graph_find_event` gives it.
    uint32_t event;
    // The avatar that raised it. Null if no event was waiting.
    struct AetherAvatar avatar;
} AetherAnimationEvent;

// Builds a graph, which any number of avatars can share.
//
// - `json`, `byte_count`: the graph's JSON, with no NUL. Null and 0 give the built-in graph, which idles, walks and
//   runs to match `aether_avatar_move_root`.
// - `clips`, `clip_count`: the clips that the JSON names, other than built-in ones. Their models may be destroyed
//   after the call.
// - `out`: receives the graph.
//
// Fails: `INVALID_ARGUMENT` if a model has no such clip; `INVALID_DATA` if the JSON is malformed or contradicts
// itself, and the message then names the layer and the state or transition; `LIMIT_EXCEEDED` if the JSON is over 1
// MiB, the graph has over 1,024 parameters, events or expressions, or its clips last over about 40 minutes.
// Threads: any.
AetherStatus aether_graph_create(const void *json,
                                 size_t byte_count,
                                 const struct AetherNamedClip *clips,
                                 size_t clip_count,
                                 struct AetherGraph *out);

// Destroys a graph's handle. Avatars that play the graph keep it alive.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_graph_destroy(struct AetherGraph graph);

// Finds a parameter of a graph by its name.
//
// - `name`: the parameter's name in the JSON.
// - `parameter`: receives its index, or `AETHER_NONE` if the graph has no such parameter.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_graph_find_parameter(struct AetherGraph graph, const char *name, uint32_t *parameter);

// Finds an event of a graph by its name.
//
// - `name`: the event's name in the JSON.
// - `event`: receives its index, or `AETHER_NONE` if the graph has no such event.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_graph_find_event(struct AetherGraph graph, const char *name, uint32_t *event);

// Plays a graph from its start, in place of the avatar's source of animation. A model that is no humanoid takes only
// the graph's expressions, and the tracks of its own clips.
//
// - `graph`: the graph, which the avatar keeps alive.
//
// Fails: common failures only.
// Threads: world writer.
AetherStatus aether_avatar_set_graph(struct AetherAvatar avatar, struct AetherGraph graph);

// Sets a parameter of the avatar's graph. Every graph has `speed`, `velocity_x` and `velocity_z`, which follow
// `aether_avatar_move_root` until the host sets one of them. In every space, x is to the avatar's left and z is
// forward, in metres a second for a person whose hips are 0.95 m high.
//
// - `parameter`: an index from `aether_graph_find_parameter`.
// - `value`: the new value. Anything but 0 makes a bool true, and fires a trigger. NaN counts as 0.
//
// Fails: `INVALID_ARGUMENT` if the avatar plays no graph, or the graph has no such parameter.
// Threads: avatar input.
AetherStatus aether_avatar_set_parameter(struct AetherAvatar avatar, uint32_t parameter, float value);

// Gives the states that are playing in one layer of the avatar's graph. Their weights sum to 1.
//
// - `layer`: the layer's index in the JSON. A layer that does not exist has no states.
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherStateWeight`.
//
// Fails: `INVALID_ARGUMENT` if the avatar plays no graph.
// Threads: world reader.
AetherStatus aether_avatar_get_state_weights(struct AetherAvatar avatar,
                                             uint32_t layer,
                                             struct AetherStateWeight *out,
                                             size_t capacity,
                                             size_t stride,
                                             size_t *count);

// Takes the motion that states with `root_motion` have built up since the last call, for the host to apply to the
// root.
//
// - `out`: receives the motion, relative to the avatar's root. It is identity if the avatar plays no graph.
//
// Fails: common failures only.
// Threads: world writer.
AetherStatus aether_avatar_take_root_motion(struct AetherAvatar avatar, struct AetherTransform *out);

// Takes the oldest waiting event of any avatar's graph, skipping those of destroyed avatars. The world keeps the
// latest 256.
//
// - `out`, `size`: receives an `AetherAnimationEvent` of `size` bytes, whose avatar is null if none was waiting.
//
// Fails: common failures only.
// Threads: world writer.
AetherStatus aether_world_poll_animation_event(struct AetherWorld world, struct AetherAnimationEvent *out, size_t size);

// Poses the avatar from the host's own animator, in place of its source of animation. Call it again for each new pose.
//
// - `bones`, `count`: a transform for each of the model's bones, relative to its parent.
//
// Fails: `INVALID_ARGUMENT` if `count` is not the model's number of bones, or a rotation is zero.
// Threads: avatar input.
AetherStatus aether_avatar_set_base_pose(struct AetherAvatar avatar, const struct AetherTransform *bones, size_t count);

// ---- 9.3 Emotes and cross-fades -------------------------------------------------------------------------------------
//
// An emote is a clip that plays over an avatar's animation and trackers, on some or all of its body.

// The parts of an avatar that an emote moves, as bits. The legs include the hips.
#define AETHER_EMOTE_MASK_LEGS 1
#define AETHER_EMOTE_MASK_TRUNK 2

// The head and the neck.
#define AETHER_EMOTE_MASK_HEAD 4
#define AETHER_EMOTE_MASK_LEFT_ARM 8
#define AETHER_EMOTE_MASK_RIGHT_ARM 16
#define AETHER_EMOTE_MASK_LEFT_FINGERS 32
#define AETHER_EMOTE_MASK_RIGHT_FINGERS 64

// Expressions, morphs, eyes and jaw.
#define AETHER_EMOTE_MASK_FACE 128

// Everything but the legs, which go on walking.
#define AETHER_EMOTE_MASK_UPPER_BODY 254
#define AETHER_EMOTE_MASK_ALL 255

// How a clip plays as an emote.
typedef struct AetherEmote {
    // The size of this struct in bytes. Default: the `size` given to `aether_emote_default`.
    uint32_t struct_size;
    // 1 to repeat the clip until the emote is stopped, or 0 to play it once. Default: 0.
    uint32_t loops;
    // The `AETHER_EMOTE_MASK_` bits of the parts to move, at least one. Bones that the clip has no track for are left
    // alone. Default: all.
    uint32_t mask;
    // The seconds that fading in takes, from 0 to 60. Default: 0.4.
    float fade_in;
    // The seconds that fading out takes, as the clip ends or once it is stopped, from 0 to 60. Default: 0.4.
    float fade_out;
} AetherEmote;

// Fills `out`, of `size` bytes, with the defaults of `AetherEmote`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_emote_default(struct AetherEmote *out, size_t size);

// Plays a clip over whatever poses the avatar. The clip's travel is taken out, so the body stays where it stands. An
// emote that is already playing fades out.
//
// - `source`, `clip`: a model, and an index into its clips. The model is the avatar's own, or any humanoid in any
//   space.
// - `emote`: how to play the clip, or null for the defaults.
//
// Fails: `INVALID_ARGUMENT` if `source` has no such clip, the mask is empty, a fade is out of range, or the clip is
// another model's and cannot be retargeted because either model is no humanoid.
// Threads: avatar input.
AetherStatus aether_avatar_play_emote(struct AetherAvatar avatar,
                                      struct AetherModel source,
                                      uint32_t clip,
                                      const struct AetherEmote *emote);

// Fades out the avatar's emote, if one is playing.
//
// Fails: common failures only.
// Threads: avatar input.
AetherStatus aether_avatar_stop_emote(struct AetherAvatar avatar);

// Says whether the avatar has an emote.
//
// - `out`: receives 1 while an emote is playing or fading out, and otherwise 0.
//
// Fails: common failures only.
// Threads: avatar input.
AetherStatus aether_avatar_is_emoting(struct AetherAvatar avatar, uint32_t *out);

// Makes a humanoid blend between poses whenever its clip, graph, pose or packets are replaced, and when tracking
// starts or is cleared. Set it at least one update before the first such change.
//
// - `seconds`: how long a blend takes, from 0 to 60. With 0, as at first, the pose cuts.
//
// Fails: `INVALID_ARGUMENT` if `seconds` is out of range, or is above 0 for a model that is no humanoid.
// Threads: avatar input.
AetherStatus aether_avatar_set_cross_fade(struct AetherAvatar avatar, float seconds);

// ---- 9.4 Humanoid poses and sockets ---------------------------------------------------------------------------------
//
// Both are independent of a rig's bone axes: on every model, a rotation is identity in a T-pose that faces forward
// with the palms down.

// Points on an avatar to attach things to. A palm's socket is in its middle, and is what a hand's target moves.
#define AETHER_SOCKET_LEFT_PALM 0
#define AETHER_SOCKET_RIGHT_PALM 1

// The top of the head, for a hat.
#define AETHER_SOCKET_HEAD 2

// A point straight above the head. It stays upright, and faces the way that the body does.
#define AETHER_SOCKET_NAME_TAG 3

// A pose that fits any humanoid. Every rotation is identity in a T-pose that faces forward with the palms down.
typedef struct AetherHumanoidPose {
    // The size of this struct in bytes. Default: the `size` given to `aether_humanoid_pose_default`.
    uint32_t struct_size;
    // The `AETHER_RELATIVE_TO_` of the rotations. A parent is the one that the bone has in a complete humanoid, as in
    // the VMC protocol. Body tracking gives rotations relative to the root. Default: the parent.
    uint32_t relative_to;
    // The position of the hips joint, relative to the avatar's root, in world units. It is not scaled to the avatar's
    // size. All zeros means missing, and leaves the hips at rest. Default: all zeros.
    float hips[3];
    // A quaternion for each of the 55 human bones, in the order of `AETHER_HUMAN_BONE_`. All zeros means missing, and
    // makes the bone follow its parent. Default: all zeros.
    float rotations[220];
} AetherHumanoidPose;

// Fills `out`, of `size` bytes, with the defaults of `AetherHumanoidPose`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_humanoid_pose_default(struct AetherHumanoidPose *out, size_t size);

// Poses a humanoid, as from the VMC protocol or body tracking, in place of any clip, graph, base pose or packets.
// Trackers apply on top. Call it again for each new pose.
//
// - `pose`: the pose.
//
// Fails: `INVALID_ARGUMENT` if the model is no humanoid.
// Threads: avatar input.
AetherStatus aether_avatar_set_humanoid_pose(struct AetherAvatar avatar, const struct AetherHumanoidPose *pose);

// Gives the avatar's pose in a form that any other humanoid can take.
//
// - `relative_to`: the `AETHER_RELATIVE_TO_` in which to give the rotations.
// - `out`, `size`: receives an `AetherHumanoidPose` of `size` bytes.
//
// Fails: `INVALID_ARGUMENT` if the avatar is not posed, or is no humanoid.
// Threads: any.
AetherStatus aether_snapshot_get_humanoid_pose(struct AetherSnapshot snapshot,
                                               struct AetherAvatar avatar,
                                               uint32_t relative_to,
                                               struct AetherHumanoidPose *out,
                                               size_t size);

// Gives a socket's transform in the world. Every avatar has the head's and the name tag's, which are estimates if the
// avatar is not posed.
//
// - `socket`: an `AETHER_SOCKET_`.
// - `out`: receives the transform. Its scale is the factor by which the avatar is larger than its model.
//
// Fails: `INVALID_ARGUMENT` for a palm, if the avatar is not posed or has no such hand.
// Threads: any.
AetherStatus aether_snapshot_get_socket(struct AetherSnapshot snapshot,
                                        struct AetherAvatar avatar,
                                        uint32_t socket,
                                        struct AetherTransform *out);

// =====================================================================================================================
// 10. Acting in the world
// =====================================================================================================================

// ---- 10.1 Seats, targets and vehicles -------------------------------------------------------------------------------
//
// A seat or a target holds part of a humanoid in place, over its animation and trackers. A vehicle is a moving frame
// of reference that can carry avatars, seats and targets.

// What the pose of a seat, a target or a grab is relative to. Lengths are in world units, whatever the size of the
// avatar. The first anchor is the world itself.
#define AETHER_ANCHOR_WORLD 0

// The avatar's root.
#define AETHER_ANCHOR_ROOT 1

// A vehicle of `aether_world_set_vehicle`, which the avatar need not ride.
#define AETHER_ANCHOR_VEHICLE 2

// What a target moves. A hand's target takes the socket of the palm to its pose.
#define AETHER_TARGET_LEFT_HAND 0
#define AETHER_TARGET_RIGHT_HAND 1

// A foot's target takes the ankle to its pose.
#define AETHER_TARGET_LEFT_FOOT 2
#define AETHER_TARGET_RIGHT_FOOT 3

// Takes the hips joint to the pose. The feet stay where they are, as do a tracked head and tracked hands.
#define AETHER_TARGET_HIPS 4

// Takes the head joint to the pose. The spine bends toward it, and hips that have no target move the rest of the way.
#define AETHER_TARGET_HEAD 5

// An elbow or a knee swings toward its target's position, while the hand or foot stays.
#define AETHER_TARGET_LEFT_ELBOW 6
#define AETHER_TARGET_RIGHT_ELBOW 7
#define AETHER_TARGET_LEFT_KNEE 8
#define AETHER_TARGET_RIGHT_KNEE 9

// Turns the eyes, head and chest toward the position.
#define AETHER_TARGET_LOOK 10

// Points an arm and its index finger at the position.
#define AETHER_TARGET_LEFT_POINT 11
#define AETHER_TARGET_RIGHT_POINT 12

// Where and how an avatar sits.
typedef struct AetherSeat {
    // The size of this struct in bytes. Default: the `size` given to `aether_seat_default`.
    uint32_t struct_size;
    // The pose of the hips joint. With an identity rotation, the body is upright and faces the anchor's forward.
    // Default: identity.
    struct AetherPose pose;
    // The `AETHER_ANCHOR_` that `pose` is relative to. Default: the world.
    uint32_t anchor;
    // The vehicle's number, if the anchor is a vehicle. Default: 0.
    uint32_t vehicle;
    // 1 if the position is on the surface that the thighs rest on, which suits avatars of any size, or 0 if it is the
    // hips joint's. Default: 0.
    uint32_t is_surface;
    // 1 to rotate the play space, so that the user faces the way that the seat does. Default: 1.
    uint32_t turns_view;
    // The seconds that sitting down and standing up each take, from 0 to 60. Default: 0.8.
    float fade;
} AetherSeat;

// Where to hold a part of the body, or what to look or point at.
typedef struct AetherTarget {
    // The size of this struct in bytes. Default: the `size` given to `aether_target_default`.
    uint32_t struct_size;
    // The pose to reach. Its rotation is relative to a T-pose that faces forward with the palms down, on any rig.
    // Default: identity.
    struct AetherPose pose;
    // How strongly the position applies, clamped to the range from 0 to 1. Default: 1.
    float position_weight;
    // How strongly the rotation applies, clamped to the range from 0 to 1. At 0, a hand rotates with its forearm, and
    // the feet, hips and head keep their rotations. Default: 0.
    float rotation_weight;
    // The `AETHER_ANCHOR_` that `pose` is relative to. Default: the world.
    uint32_t anchor;
    // The vehicle's number, if the anchor is a vehicle. Default: 0.
    uint32_t vehicle;
    // The seconds that fading in and fading out each take, from 0 to 60. Default: 0.4.
    float fade;
} AetherTarget;

// Fills `out`, of `size` bytes, with the defaults of `AetherSeat`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_seat_default(struct AetherSeat *out, size_t size);

// Seats a humanoid, or stands it up. The seat holds the hips and the feet, while trackers keep the head and the hands.
// The play space moves until the user's head is at the seated avatar's, whether the user really sits or stands, so
// move the camera by `AetherViewpoint.seat_offset`. Setting a seat while seated moves the body at once.
//
// - `seat`: the seat, or null to stand up.
//
// Fails: `INVALID_ARGUMENT` if a seat is given and the model is no humanoid, the rotation is zero, or `fade` is out of
// range.
// Threads: avatar input.
AetherStatus aether_avatar_set_seat(struct AetherAvatar avatar, const struct AetherSeat *seat);

// Fills `out`, of `size` bytes, with the defaults of `AetherTarget`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_target_default(struct AetherTarget *out, size_t size);

// Sets or clears an IK target of a humanoid. A target wins over trackers, animation and emotes. No bone stretches, and
// calibration does not apply. Setting an active target again moves it at once, so set it each frame to follow a prop.
//
// - `kind`: the `AETHER_TARGET_` to set.
// - `target`: the target, or null to fade it out.
//
// Fails: `INVALID_ARGUMENT` if a target is given and the model is no humanoid, the rotation is zero, or `fade` is out
// of range.
// Threads: avatar input.
AetherStatus aether_avatar_set_target(struct AetherAvatar avatar, uint32_t kind, const struct AetherTarget *target);

// Adds, moves or removes a vehicle, such as a car, a lift or a prop.
//
// - `vehicle`: a number that the host chooses. It must mean the same vehicle in every world that exchanges packets.
// - `pose`: the vehicle's pose in the world, or null to remove it.
//
// Fails: `INVALID_ARGUMENT` if `vehicle` is `AETHER_NONE`, or the rotation is zero.
// Threads: world writer.
AetherStatus aether_world_set_vehicle(struct AetherWorld world, uint32_t vehicle, const struct AetherPose *pose);

// Makes the avatar board or leave a vehicle, without moving it in the world. While it rides, the vehicle carries it,
// and both the roots that the host sets and the avatar's packets are relative to the vehicle.
//
// - `vehicle`: a number that was given to `aether_world_set_vehicle`, or `AETHER_NONE` to leave.
//
// Fails: `INVALID_ARGUMENT` if the vehicle has not been set, or the avatar plays packets, which say what it rides.
// Threads: world writer.
AetherStatus aether_avatar_ride(struct AetherAvatar avatar, uint32_t vehicle);

// ---- 10.2 Touch: volumes, ray casts, grabs and colliders ------------------------------------------------------------
//
// These calls find what is hit on an avatar, and push and pull its spring bones. None of it is replicated.

// The kinds of volume that an avatar has. Hit volumes are a capsule for each part of the body, fitted to the mesh. An
// avatar that is not posed, or is no humanoid, has one capsule for its whole body.
#define AETHER_VOLUME_HIT 0

// A capsule for each spring joint, from its bone to its tail, with the joint's hit radius.
#define AETHER_VOLUME_SPRING 1

// The colliders that the model has for its springs.
#define AETHER_VOLUME_COLLIDER 2

// The shapes of volumes. A capsule is every point within `radius` of the segment from `start` to `end`.
#define AETHER_SHAPE_CAPSULE 0

// A capsule that keeps springs inside it.
#define AETHER_SHAPE_HOLLOW_CAPSULE 1

// A plane through `start`. `end` is one unit along its normal, on the side where springs stay.
#define AETHER_SHAPE_PLANE 2

// How many grabs one avatar can have at once.
#define AETHER_GRAB_SLOTS 4

// The most colliders that a world takes from the host.
#define AETHER_MAX_COLLIDERS 256

// A capsule in the world. It is a sphere if its two ends are the same point.
typedef struct AetherCapsule {
    // The centre of one end.
    float start[3];
    // The centre of the other end.
    float end[3];
    // The radius in world units, 0 or more.
    float radius;
} AetherCapsule;

// One of an avatar's volumes, in the world.
typedef struct AetherVolume {
    // How many bytes of this struct the library wrote.
    uint32_t struct_size;
    // The `AETHER_SHAPE_` that says how to read `capsule`.
    uint32_t shape;
    // The volume's position and size.
    struct AetherCapsule capsule;
    // The index of the bone that the volume moves with, or `AETHER_NONE` if it stands for the whole body.
    uint32_t bone;
    // For a spring joint, the index of the top bone of its strand. Otherwise `AETHER_NONE`.
    uint32_t chain_root;
} AetherVolume;

// A ray or a swept sphere in the world, such as a pointer, a shot or a fingertip.
typedef struct AetherRay {
    // The size of this struct in bytes. Default: the `size` given to `aether_ray_default`.
    uint32_t struct_size;
    // The `AETHER_VOLUME_` to test against. The ray passes through planes and hollow capsules. Default: hit volumes.
    uint32_t volume_kind;
    // An avatar that the ray passes through, such as the one who points. A handle that is not in the snapshot counts
    // as null. Default: null.
    struct AetherAvatar ignored;
    // Where the ray starts. Default: (0, 0, 0).
    float origin[3];
    // The ray's direction, of any length but 0. Default: (0, 0, 1).
    float direction[3];
    // The ray's length in world units, 0 or more. With 0, it tests only what its origin touches. Default: no limit.
    float max_distance;
    // The radius of a sphere that is swept along the ray, in world units, 0 or more. Default: 0.
    float radius;
} AetherRay;

// The first volume that a ray hits.
typedef struct AetherRayHit {
    // How many bytes of this struct the library wrote.
    uint32_t struct_size;
    // The index of the volume's bone. `AETHER_NONE` for a miss, or a volume that stands for the whole body.
    uint32_t bone;
    // The avatar that was hit. Null for a miss.
    struct AetherAvatar avatar;
    // The distance from the ray's origin, in world units. It is 0 if the origin is inside the volume, and for a miss.
    float distance;
    // The point of the ray at that distance, in the world.
    float position[3];
} AetherRayHit;

// A pull on a spring bone.
typedef struct AetherGrab {
    // The size of this struct in bytes. Default: the `size` given to `aether_grab_default`.
    uint32_t struct_size;
    // The index of a bone that is a spring joint. The grab holds its tail. Default: 0.
    uint32_t bone;
    // Where to pull the tail, in world units. Default: (0, 0, 0).
    float position[3];
    // The `AETHER_ANCHOR_` that `position` is relative to. Default: the world.
    uint32_t anchor;
    // The vehicle's number, if the anchor is a vehicle. Default: 0.
    uint32_t vehicle;
} AetherGrab;

// Gives the avatar's volumes of one kind. An avatar that is not posed has no spring volumes and no colliders.
//
// - `kind`: an `AETHER_VOLUME_`.
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherVolume`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_snapshot_get_volumes(struct AetherSnapshot snapshot,
                                         struct AetherAvatar avatar,
                                         uint32_t kind,
                                         struct AetherVolume *out,
                                         size_t capacity,
                                         size_t stride,
                                         size_t *count);

// Fills `out`, of `size` bytes, with the defaults of `AetherRay`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_ray_default(struct AetherRay *out, size_t size);

// Finds the nearest volume that a ray hits, among all of the snapshot's avatars, at any tier and seen or not.
//
// - `ray`: the ray.
// - `out`, `size`: receives an `AetherRayHit` of `size` bytes. A miss is no failure, and has a null avatar.
//
// Fails: `INVALID_ARGUMENT` if the direction is zero, or `max_distance` or `radius` is negative.
// Threads: any.
AetherStatus aether_snapshot_cast_ray(struct AetherSnapshot snapshot,
                                      const struct AetherRay *ray,
                                      struct AetherRayHit *out,
                                      size_t size);

// Fills `out`, of `size` bytes, with the defaults of `AetherGrab`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_grab_default(struct AetherGrab *out, size_t size);

// Pulls a spring bone toward a point, as far as its chain reaches. Call it each frame to follow a hand. A grab does
// nothing while the avatar's springs are off or held by distance, and ends when the model changes.
//
// - `slot`: which of the avatar's grabs to set, below `AETHER_GRAB_SLOTS`.
// - `grab`: the grab, or null to let go over 0.2 seconds.
//
// Fails: `INVALID_ARGUMENT` if there is no such slot, or the bone is no spring joint.
// Threads: avatar input.
AetherStatus aether_avatar_grab_spring(struct AetherAvatar avatar, uint32_t slot, const struct AetherGrab *grab);

// Replaces the host's colliders, which push every avatar's spring bones. Each avatar collides with the nearest 8.
//
// - `colliders`, `count`: up to `AETHER_MAX_COLLIDERS` capsules in the world.
//
// Fails: `INVALID_ARGUMENT` if there are too many, or a radius is negative.
// Threads: world writer.
AetherStatus aether_world_set_colliders(struct AetherWorld world, const struct AetherCapsule *colliders, size_t count);

// =====================================================================================================================
// 11. Crowds
// =====================================================================================================================

// ---- 11.1 Levels of detail ------------------------------------------------------------------------------------------
//
// An avatar's tier is how much of it is posed and drawn. A world picks each tier from the distance to its nearest
// camera, and fades from one tier to the next.

// The tiers, from most detail to least.
#define AETHER_TIER_FULL_MESH 0
#define AETHER_TIER_SIMPLIFIED 1
#define AETHER_TIER_BILLBOARD 2
#define AETHER_TIER_DOT 3

// The parts of the shader permutation of an avatar's tier. This mask gives the `AETHER_TIER_`.
#define AETHER_PERMUTATION_TIER_MASK 3

// Set if the avatar is skinned with dual quaternions, and clear if linearly.
#define AETHER_PERMUTATION_DUAL_QUATERNION 4

// Set if any morph moves the mesh.
#define AETHER_PERMUTATION_MORPHS 8

// Set if the tier's weight is under 1.
#define AETHER_PERMUTATION_FADING 16

// A permutation shifted right by this is how many of a vertex's joints have weight: 1, 2 or 4, or 0 with no mesh.
#define AETHER_PERMUTATION_INFLUENCES_SHIFT 5

// Fills `out`, of `size` bytes, with the defaults of `AetherLodConfig`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_lod_config_default(struct AetherLodConfig *out, size_t size);

// Picks the tier for a distance, without a world. Detail is gained as soon as a threshold is crossed, and lost only
// past the threshold plus the hysteresis.
//
// - `distance`: in metres. NaN keeps the previous tier.
// - `previous_tier`: the `AETHER_TIER_` that the avatar has now.
// - `config`: null for the defaults.
// - `tier`: gets the new `AETHER_TIER_`.
//
// Fails: `INVALID_ARGUMENT` if the thresholds do not rise from 0, or the hysteresis or the fade's duration is
// negative.
// Threads: any.
AetherStatus aether_lod_select(float distance,
                               uint32_t previous_tier,
                               const struct AetherLodConfig *config,
                               uint32_t *tier);

// ---- 11.2 Simplified meshes, billboards and dots --------------------------------------------------------------------
//
// These calls give what a host draws for the three tiers beyond the full mesh.

// The width and the height of a billboard atlas, in pixels.
#define AETHER_ATLAS_SIZE 512

// A quad that shows a picture of an avatar from its model's atlas. It is in the world, in world units, and its corners
// are `center` plus or minus `right`, plus or minus `up`.
typedef struct AetherBillboard {
    // The bytes of this struct that the library wrote.
    uint32_t struct_size;
    // The tier's weight: 1, or less during a fade.
    float weight;
    // The avatar that the quad shows.
    struct AetherAvatar avatar;
    // The middle of the quad.
    float center[3];
    // From the middle to the right edge, as the camera sees it.
    float right[3];
    // From the middle to the top edge.
    float up[3];
    // The atlas's UV at the quad's top left corner.
    float uv_top_left[2];
    // The atlas's UV at the quad's bottom right corner.
    float uv_bottom_right[2];
    // How many times the avatar's model had been changed by this update, which tells a render thread whose atlas to
    // use.
    uint32_t model_swaps;
} AetherBillboard;

// A coloured disc that stands for a very distant avatar.
typedef struct AetherDot {
    // The bytes of this struct that the library wrote.
    uint32_t struct_size;
    // The tier's weight: 1, or less during a fade.
    float weight;
    // The avatar that the disc stands for.
    struct AetherAvatar avatar;
    // The disc's centre in the world, halfway up the body, in world units.
    float position[3];
    // The radius at which the disc covers about as much as the body, in world units.
    float radius;
    // Linear RGB and a 1: the mean colour of the model's atlas, or without one, of its materials.
    float color[4];
} AetherDot;

// Makes a second handle to a model, through which the vertices, indices, submeshes, morph deltas and draw calls are
// those of its simplified mesh. A model that has none gives its full mesh.
//
// - `out`: the new handle. End it with `aether_model_destroy`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_create_simplified_view(struct AetherModel model, struct AetherModel *out);

// Makes a copy of a model that has an artist's simplified mesh in place of the generated one.
//
// - `simplified`: the same avatar with fewer triangles. It needs the same meshes and submeshes in the same order, and
//   the same bind matrices on bones of the same names. Morphs are matched by name, and may be missing.
// - `out`: the new model. End it with `aether_model_destroy`.
//
// Fails: `SPACE_MISMATCH` if the two were loaded in different spaces; `INVALID_DATA` if `simplified` does not match,
// has more vertices, triangles or morph deltas, or reaches well beyond the full mesh; `LIMIT_EXCEEDED` if memory runs
// out.
// Threads: any.
AetherStatus aether_model_create_with_simplified(struct AetherModel model,
                                                 struct AetherModel simplified,
                                                 struct AetherModel *out);

// Gives a model's billboard atlas, and first draws it on the CPU if the model has none. Until a model has an atlas,
// its avatars show as dots where they would be billboards. The model keeps the atlas, and saving stores it.
//
// - `out`, `capacity`, `size`: output bytes: `AETHER_ATLAS_SIZE` rows from the top, each of as many sRGB RGBA8 pixels
//   with straight alpha. Asking only for the size draws the atlas too.
//
// Fails: `LIMIT_EXCEEDED` if the triangles cover the picture too many times over, or memory runs out.
// Threads: any. Drawing takes a few tenths of a second, so make the first call on a worker.
AetherStatus aether_model_bake_atlas(struct AetherModel model, uint8_t *out, size_t capacity, size_t *size);

// Gives a quad that faces a camera for each avatar that shows as a billboard.
//
// - `camera`: three floats, the camera's position in the world.
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherBillboard`.
//
// Fails: `INVALID_ARGUMENT` if a coordinate of `camera` is NaN or its magnitude exceeds 1e9.
// Threads: any.
AetherStatus aether_snapshot_get_billboards(struct AetherSnapshot snapshot,
                                            const float *camera,
                                            struct AetherBillboard *out,
                                            size_t capacity,
                                            size_t stride,
                                            size_t *count);

// Gives a disc for each avatar that shows as a dot. That includes a billboard whose model has no atlas.
//
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherDot`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_snapshot_get_dots(struct AetherSnapshot snapshot,
                                      struct AetherDot *out,
                                      size_t capacity,
                                      size_t stride,
                                      size_t *count);

// ---- 11.3 Setting a crowd's inputs ----------------------------------------------------------------------------------
//
// These calls are batches over avatars of one world. A batch does every item that it can, gives each a status, and
// returns the first failure. If the world or a whole array is refused, no item is done and no status is written.

// Does `aether_avatar_set_root` for many avatars, as a batch.
//
// - `avatars`, `roots`, `count`: `count` avatars of this world, and a root for each.
// - `statuses`: receives `count` statuses. May be null.
//
// Fails: `INVALID_ARGUMENT` for an item whose rotation is zero.
// Threads: avatar input.
AetherStatus aether_world_set_roots(struct AetherWorld world,
                                    const struct AetherAvatar *avatars,
                                    const struct AetherPose *roots,
                                    size_t count,
                                    AetherStatus *statuses);

// Does `aether_avatar_move_root` for many avatars, as a batch.
//
// - `avatars`, `roots`, `count`: `count` avatars of this world, and a root for each.
// - `statuses`: receives `count` statuses. May be null.
//
// Fails: `INVALID_ARGUMENT` for an item whose rotation is zero.
// Threads: avatar input.
AetherStatus aether_world_move_roots(struct AetherWorld world,
                                     const struct AetherAvatar *avatars,
                                     const struct AetherPose *roots,
                                     size_t count,
                                     AetherStatus *statuses);

// Does `aether_avatar_set_tracking` for many avatars, as a batch.
//
// - `avatars`, `frames`, `count`: `count` avatars of this world, and a frame of trackers for each.
// - `stride`: the bytes from one frame to the next, at least each frame's `struct_size`.
// - `statuses`: receives `count` statuses. May be null.
//
// Fails: common failures only.
// Threads: avatar input.
AetherStatus aether_world_set_tracking(struct AetherWorld world,
                                       const struct AetherAvatar *avatars,
                                       const struct AetherTrackingFrame *frames,
                                       size_t count,
                                       size_t stride,
                                       AetherStatus *statuses);

// Does `aether_avatar_set_visemes` for many avatars, as a batch.
//
// - `avatars`, `visemes`, `count`: `count` avatars of this world, and the weights for each.
// - `statuses`: receives `count` statuses. May be null.
//
// Fails: common failures only.
// Threads: avatar input.
AetherStatus aether_world_set_visemes(struct AetherWorld world,
                                      const struct AetherAvatar *avatars,
                                      const struct AetherVisemes *visemes,
                                      size_t count,
                                      AetherStatus *statuses);

// Passes on the host's culling, as a batch. An unseen avatar keeps its tier and its position. It is not skinned, and
// unless its tier is pinned, it is not posed. At first, every avatar is seen.
//
// - `avatars`, `seen`, `count`: `count` avatars of this world, and a byte for each, which is 0 if no camera sees it.
// - `statuses`: receives `count` statuses. May be null.
//
// Fails: common failures only.
// Threads: avatar input.
AetherStatus aether_world_set_seen(struct AetherWorld world,
                                   const struct AetherAvatar *avatars,
                                   const uint8_t *seen,
                                   size_t count,
                                   AetherStatus *statuses);

// ---- 11.4 Reading a crowd's results ---------------------------------------------------------------------------------
//
// These batches pack many avatars' results end to end in one buffer, ready for one upload. Avatar i has the elements
// from `starts[i]` up to `starts[i + 1]`, so `starts[count]` is the total. An avatar that is not posed, or that fails,
// has no elements. If the buffer is too small, `starts` is written and `statuses` is not.

// Does `aether_snapshot_get_palette` for many avatars, as a batch, and packs the palettes end to end.
//
// - `avatars`, `count`: the avatars to read.
// - `out`, `capacity`: a packed buffer of `capacity` matrices. With a null `out`, no matrix is written.
// - `starts`: receives `count` + 1 indices into `out`. Never null.
// - `statuses`: receives `count` statuses. May be null.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_snapshot_get_crowd_palettes(struct AetherSnapshot snapshot,
                                                const struct AetherAvatar *avatars,
                                                size_t count,
                                                struct AetherMatrix *out,
                                                size_t capacity,
                                                size_t *starts,
                                                AetherStatus *statuses);

// Does `aether_snapshot_get_morph_weights` for many avatars, as a batch, and packs the weights end to end.
//
// - `avatars`, `count`: the avatars to read.
// - `out`, `capacity`: a packed buffer of `capacity` floats. With a null `out`, no weight is written.
// - `starts`: receives `count` + 1 indices into `out`. Never null.
// - `statuses`: receives `count` statuses. May be null.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_snapshot_get_crowd_morph_weights(struct AetherSnapshot snapshot,
                                                     const struct AetherAvatar *avatars,
                                                     size_t count,
                                                     float *out,
                                                     size_t capacity,
                                                     size_t *starts,
                                                     AetherStatus *statuses);

// Does `aether_snapshot_get_bones` for many avatars, as a batch, and packs the bones end to end.
//
// - `avatars`, `count`: the avatars to read.
// - `relative_to`: an `AETHER_RELATIVE_TO_`.
// - `out`, `capacity`: a packed buffer of `capacity` transforms. With a null `out`, no bone is written.
// - `starts`: receives `count` + 1 indices into `out`. Never null.
// - `statuses`: receives `count` statuses. May be null.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_snapshot_get_crowd_bones(struct AetherSnapshot snapshot,
                                             const struct AetherAvatar *avatars,
                                             size_t count,
                                             uint32_t relative_to,
                                             struct AetherTransform *out,
                                             size_t capacity,
                                             size_t *starts,
                                             AetherStatus *statuses);

// ---- 11.5 The host's job system -------------------------------------------------------------------------------------
//
// A world can share its work among the host's threads, in place of a pool of its own.

// The host's function that hands out work. A thread that updates the world or calls `aether_world_skin` calls it
// whenever there is work to share. It passes `jobs` to any number of the host's threads, which each call
// `aether_jobs_run`, and need not wait for them. It must not call the world, throw or unwind.
typedef void (*AetherJobDispatcher)(void *user, struct AetherJobs jobs);

// Makes the host's threads share the world's updates and `aether_world_skin`, in place of any pool. The results are
// the same on any number of threads.
//
// - `dispatcher`: the function that hands out work. With null, the calling thread does all the work.
// - `user`: passed to `dispatcher`, and may be null. Both must stay valid until they are replaced or the world is
//   gone.
//
// Fails: common failures only.
// Threads: world writer.
AetherStatus aether_world_set_job_dispatcher(struct AetherWorld world, AetherJobDispatcher dispatcher, void *user);

// Runs jobs on the calling thread until none is left.
//
// Fails: `INVALID_HANDLE` if all the jobs were done before this thread came, which is harmless.
// Threads: any.
AetherStatus aether_jobs_run(struct AetherJobs jobs);

// =====================================================================================================================
// 12. Skinning on the GPU
// =====================================================================================================================

// ---- 12.1 Setting up GPU skinning -----------------------------------------------------------------------------------
//
// One compute shader morphs and skins a whole crowd into the host's buffers. These calls give what a host prepares
// once: the layout of the shader's output and, for a host that makes the dispatches itself, the shader's code and each
// model's meshes.

// The flags of the vertex format that the GPU writes. With none, it writes an `AetherSkinnedVertex` for each vertex.
// With this one, it writes all positions, then all normals, then all tangents.
#define AETHER_GPU_FORMAT_PLANAR 1

// Normals and tangents are each `R8G8B8A8_SNORM`, with the bitangent's sign last in both.
#define AETHER_GPU_FORMAT_PACKED 2

// The positions that the output held before follow all the other attributes, for motion vectors.
#define AETHER_GPU_FORMAT_PREVIOUS_POSITIONS 4

// The languages of the library's shaders. The SPIR-V is for Vulkan 1.1.
#define AETHER_SHADER_SPIR_V 0

// Shader model 5.0.
#define AETHER_SHADER_HLSL 1

// Version 3.10.
#define AETHER_SHADER_GLSL_ES 2

// Version 2.0.
#define AETHER_SHADER_MSL 3
#define AETHER_SHADER_WGSL 4

// Where the GPU writes a mesh's vertices. An offset is the bytes from the start of the output to the first vertex's
// attribute, and a stride the bytes from one vertex's to the next.
typedef struct AetherGpuLayout {
    // The bytes of this struct that the library wrote.
    uint32_t struct_size;
    // The bytes of the whole output, for the vertex count rounded up to a multiple of four.
    uint32_t size;
    // The offset of the positions. Each is three floats, in world units and relative to the avatar's root.
    uint32_t position_offset;
    // The stride of the positions.
    uint32_t position_stride;
    // The offset of the normals. Each is three floats, or four bytes if packed.
    uint32_t normal_offset;
    // The stride of the normals.
    uint32_t normal_stride;
    // The offset of the tangents. Each is four floats, or four bytes if packed.
    uint32_t tangent_offset;
    // The stride of the tangents.
    uint32_t tangent_stride;
    // The offset of the previous positions, or 0 if the format has none.
    uint32_t previous_position_offset;
    // The stride of the previous positions, or 0 if the format has none.
    uint32_t previous_position_stride;
} AetherGpuLayout;

// Gives the code of the skinning shader, whose entry point is `skin`, or in GLSL `main`. It suits only the plans and
// meshes of the same release.
//
// - `language`: an `AETHER_SHADER_`.
// - `out`, `capacity`, `size`: output bytes for SPIR-V, and output text for the other languages.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_shader_get_code(uint32_t language, void *out, size_t capacity, size_t *size);

// Gives a model's mesh as the skinning shader reads it, for a host that makes the dispatches itself to upload once. Do
// not store the bytes: another release may lay them out differently.
//
// - `tier`: `AETHER_TIER_FULL_MESH` or `AETHER_TIER_SIMPLIFIED`.
// - `out`, `capacity`, `size`: output bytes. Their size is a multiple of 16.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_model_get_gpu_mesh(struct AetherModel model,
                                       uint32_t tier,
                                       void *out,
                                       size_t capacity,
                                       size_t *size);

// Gives the size and layout of the vertices that the GPU writes for a model's mesh.
//
// - `tier`: `AETHER_TIER_FULL_MESH` or `AETHER_TIER_SIMPLIFIED`.
// - `format`: `AETHER_GPU_FORMAT_` flags.
// - `out`, `size`: an output `AetherGpuLayout`.
//
// Fails: `LIMIT_EXCEEDED` if the vertices need 4 GiB or more.
// Threads: any.
AetherStatus aether_model_get_gpu_layout(struct AetherModel model,
                                         uint32_t tier,
                                         uint32_t format,
                                         struct AetherGpuLayout *out,
                                         size_t size);

// ---- 12.2 Skinning on the GPU ---------------------------------------------------------------------------------------
//
// A skinner skins the avatars of a snapshot into the host's own GPU buffers. Each frame, give it a target for each
// mesh that will be drawn. With `aether_skinner_plan` the host makes the dispatches, in any graphics API. With
// `aether_skinner_submit` the library makes them, on the host's Vulkan device.
//
// A skinner remembers its last call, and does not skin again what is unchanged. So give each world, camera or
// alternating buffer a skinner of its own.

// The host's Vulkan device. It needs Vulkan 1.1, in the instance's `apiVersion` too, but no feature or extension. The
// handles must outlive the skinner.
typedef struct AetherVulkanDevice {
    // The size of this struct in bytes, as its `_default` call sets it.
    uint32_t struct_size;
    // The index of the family of `queue`, which must support compute. Default: 0.
    uint32_t queue_family;
    // `vkGetInstanceProcAddr`, through which the library finds every Vulkan function. Default: null.
    void (*get_instance_proc_addr)(void);
    // The `VkInstance`. Default: null.
    void *instance;
    // The `VkPhysicalDevice`. Default: null.
    void *physical_device;
    // The `VkDevice`. Default: null.
    void *device;
    // The `VkQueue` that `aether_skinner_submit` submits to. Default: null.
    void *queue;
} AetherVulkanDevice;

// The settings of a new skinner.
typedef struct AetherSkinnerConfig {
    // The size of this struct in bytes, as its `_default` call sets it.
    uint32_t struct_size;
    // The vertex format to write, as `AETHER_GPU_FORMAT_` flags. Default: none.
    uint32_t format;
    // The most vertices in one batch of the shader's work, at least 128. A larger mesh is split. Default: 4,096.
    uint32_t batch_vertices;
    // The most bytes that the host's device can bind at once, at least 1 MiB. A Vulkan device's own limit is used if
    // it is lower. Default: 128 MiB.
    uint32_t max_binding_bytes;
    // The device for the library to dispatch on, or null if the host makes the dispatches. Default: null.
    const struct AetherVulkanDevice *vulkan;
    // With 1, a target that is wrong or exceeds a limit is left out, and `aether_skinner_get_failures` lists it. With
    // 0, it fails the whole call. Default: 0.
    uint32_t skip_failed_targets;
    // Must be 0. Default: 0.
    uint32_t reserved;
} AetherSkinnerConfig;

// A request to skin one tier of one avatar, and where its vertices go.
typedef struct AetherGpuTarget {
    // The size of this struct in bytes, as its `_default` call sets it.
    uint32_t struct_size;
    // `AETHER_TIER_FULL_MESH` or `AETHER_TIER_SIMPLIFIED`. Default: the full mesh.
    uint32_t tier;
    // The avatar, which must be in the snapshot. Default: null.
    struct AetherAvatar avatar;
    // The buffer for the vertices. If the host makes the dispatches, any number by which it knows the buffer.
    // Otherwise a `VkBuffer` with storage usage. Default: 0.
    uint64_t output_buffer;
    // Where the vertices start in that buffer, in bytes: a multiple of 16. Default: 0.
    uint64_t output_offset;
    // The host's number for the buffer that holds `aether_model_get_gpu_mesh` of this tier. Unused if the library
    // makes the dispatches. Default: 0.
    uint64_t mesh_buffer;
    // Where the mesh starts in that buffer, in bytes: a multiple of 16. Default: 0.
    uint64_t mesh_offset;
    // The bytes available from `output_offset` on: at least the `size` of the mesh's `AetherGpuLayout`. Default: 0.
    uint32_t output_size;
    // 1 to skin the avatar even if it is unchanged, because the output may no longer hold what the last call wrote
    // there. Default: 0.
    uint32_t force;
} AetherGpuTarget;

// A range of one of the host's buffers, to bind for a dispatch.
typedef struct AetherGpuBinding {
    // The host's number for the buffer, as a target gave it.
    uint64_t buffer;
    // Where the range starts, in bytes: a multiple of 256.
    uint64_t offset;
    // The range's length in bytes.
    uint64_t size;
} AetherGpuBinding;

// One dispatch of the skinning shader, with its three bindings.
typedef struct AetherGpuDispatch {
    // The bytes of this struct that the library wrote.
    uint32_t struct_size;
    // The number of workgroups along x, y and z.
    uint32_t groups[3];
    // Binding 0, which the shader reads.
    struct AetherGpuBinding meshes;
    // Where binding 1, which the shader reads, starts in the plan's data. In bytes, and a multiple of 256.
    uint64_t data_offset;
    // The length of binding 1 in bytes.
    uint64_t data_size;
    // Binding 2, which the shader reads and writes.
    struct AetherGpuBinding output;
} AetherGpuDispatch;

// A target that the last plan or submit could not skin. Its output was not written.
typedef struct AetherGpuFailure {
    // The bytes of this struct that the library wrote.
    uint32_t struct_size;
    // The target's index among that call's targets.
    uint32_t target;
    // An `AetherStatus`. After `AETHER_STATUS_LIMIT_EXCEEDED` or `AETHER_STATUS_GPU`, skin the target with
    // `aether_snapshot_skin`. Any other status means that the target itself is wrong.
    int32_t status;
    // The cause, as a sentence for a log.
    char message[256];
} AetherGpuFailure;

// Fills `out`, of `size` bytes, with the defaults of `AetherSkinnerConfig`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_skinner_config_default(struct AetherSkinnerConfig *out, size_t size);

// Fills `out`, of `size` bytes, with the defaults of `AetherVulkanDevice`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_vulkan_device_default(struct AetherVulkanDevice *out, size_t size);

// Creates a skinner. It takes the snapshots of any world, whatever that world's back end.
//
// - `config`: null for the defaults.
// - `out`: the new skinner. End it with `aether_skinner_destroy`.
//
// Fails: `INVALID_ARGUMENT` if a setting is out of range, or a Vulkan handle is null; `GPU` if the Vulkan device lacks
// something that is needed.
// Threads: any. It does not use the Vulkan queue.
AetherStatus aether_skinner_create(const struct AetherSkinnerConfig *config, struct AetherSkinner *out);

// Prepares both of a model's meshes for a skinner that has a Vulkan device, so that the model's first frame need not.
// The next submit copies them to the device. If one tier fails, the other is still prepared.
//
// - `model`: the model. Its meshes stay on the device until it is freed.
//
// Fails: `INVALID_ARGUMENT` if the skinner has no Vulkan device; `LIMIT_EXCEEDED` if a mesh is larger than the device
// can bind; `GPU` if the device's memory runs out.
// Threads: any. It does not use the queue, so a loading thread may call it during a submit.
AetherStatus aether_skinner_upload_model(struct AetherSkinner skinner, struct AetherModel model);

// Fills `out`, of `size` bytes, with the defaults of `AetherGpuTarget`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_gpu_target_default(struct AetherGpuTarget *out, size_t size);

// Plans a frame's skinning for a host that makes the dispatches itself. The host must then upload the data and make
// every dispatch, in order, because the next call assumes that it did. If it drops a plan, it must set `force` on
// those targets.
//
// If `data` or `dispatches` is null or too small, the call only writes both sizes, and the skinner assumes nothing.
//
// - `snapshot`: the frame to skin.
// - `targets`, `target_count`, `target_stride`: an array of `AetherGpuTarget`, one for every mesh that will be drawn.
//   Those that are unchanged since the last call, and those whose avatar is unseen or not posed, are left out.
// - `data`, `data_capacity`, `data_size`: output bytes, to upload for binding 1. They are only written, so `data` may
//   be mapped memory.
// - `dispatches`, `capacity`, `stride`, `count`: an output array of `AetherGpuDispatch`.
//
// Fails: `INVALID_ARGUMENT` if the skinner has a Vulkan device, or two targets' outputs overlap. Without
// `skip_failed_targets`, also `INVALID_ARGUMENT` if a target's offset or `output_size` is wrong; `LIMIT_EXCEEDED` if
// its mesh or output is larger than a binding.
// Threads: one at a time for each skinner.
AetherStatus aether_skinner_plan(struct AetherSkinner skinner,
                                 struct AetherSnapshot snapshot,
                                 const struct AetherGpuTarget *targets,
                                 size_t target_count,
                                 size_t target_stride,
                                 void *data,
                                 size_t data_capacity,
                                 size_t *data_size,
                                 struct AetherGpuDispatch *dispatches,
                                 size_t capacity,
                                 size_t stride,
                                 size_t *count);

// Skins a frame on the host's Vulkan device, with one `vkQueueSubmit`. Call it before you submit the draws, which on
// the same queue need no barrier.
//
// - `snapshot`: the frame to skin.
// - `targets`, `count`, `stride`: an array of `AetherGpuTarget`, as for `aether_skinner_plan`. Keep each output buffer
//   until the work that writes it is done.
//
// Fails: `INVALID_ARGUMENT` if the skinner has no Vulkan device, or two targets' outputs overlap; `GPU` if the device
// is lost or out of memory, after which `aether_snapshot_skin` still works. Without `skip_failed_targets`, also
// `INVALID_ARGUMENT` if a target's buffer, offset or `output_size` is wrong; `LIMIT_EXCEEDED` if its mesh or output is
// larger than a binding.
// Threads: one at a time for each skinner. This is the only call that uses the queue, and no other thread may use the
// queue meanwhile. It waits for the GPU only if that is three submits behind.
AetherStatus aether_skinner_submit(struct AetherSkinner skinner,
                                   struct AetherSnapshot snapshot,
                                   const struct AetherGpuTarget *targets,
                                   size_t count,
                                   size_t stride);

// Gives the targets that the last plan or submit could not skin, in the order in which they were passed.
//
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherGpuFailure`.
//
// Fails: common failures only.
// Threads: one at a time for each skinner.
AetherStatus aether_skinner_get_failures(struct AetherSkinner skinner,
                                         struct AetherGpuFailure *out,
                                         size_t capacity,
                                         size_t stride,
                                         size_t *count);

// Destroys a skinner. Do so before you destroy its Vulkan device.
//
// Fails: common failures only.
// Threads: any. With a Vulkan device it waits for an upload that is under way, and for the work that it has submitted,
// without using the queue. After 30 seconds it gives up, and leaks what that work uses.
AetherStatus aether_skinner_destroy(struct AetherSkinner skinner);

// ---- 12.3 The GPU self-test -----------------------------------------------------------------------------------------
//
// A driver can compile a shader wrongly. A host that makes the dispatches itself should run this small one once at
// start-up, in the format that it uses: create the three buffers, dispatch, read the output back and check it.

// Gives the self-test's dispatch: its workgroups and the sizes of its three buffers, each of which is bound whole. The
// output buffer may start with any contents.
//
// - `format`: `AETHER_GPU_FORMAT_` flags.
// - `out`, `size`: an output `AetherGpuDispatch`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_self_test_get_dispatch(uint32_t format, struct AetherGpuDispatch *out, size_t size);

// Gives the contents of one of the self-test's two input buffers.
//
// - `format`: the flags that were given to `aether_self_test_get_dispatch`.
// - `binding`: 0 for the meshes, or 1 for the dispatch's data, which has its palettes and morph weights.
// - `out`, `capacity`, `size`: output bytes.
//
// Fails: `INVALID_ARGUMENT` if `binding` is neither 0 nor 1.
// Threads: any.
AetherStatus aether_self_test_get_input(uint32_t format, uint32_t binding, void *out, size_t capacity, size_t *size);

// Compares the self-test's output with what the CPU computes.
//
// - `format`: the flags that were given to `aether_self_test_get_dispatch`.
// - `bytes`, `count`: the contents of the output buffer after the dispatch, and their length in bytes.
//
// Fails: `GPU` if a vertex is wrong, and the host should then skin on the CPU; `INVALID_ARGUMENT` if `count` is less
// than the output's size.
// Threads: any.
AetherStatus aether_self_test_check(uint32_t format, const void *bytes, size_t count);

// =====================================================================================================================
// 13. Tools
// =====================================================================================================================

// ---- 13.1 Optimising a model to fit a rating ------------------------------------------------------------------------

// The optimiser's flags. This one stores each texture as BC7 too, for PCs.
#define AETHER_OPTIMIZE_BC7 1

// Stores each texture as ASTC too, for standalone headsets.
#define AETHER_OPTIMIZE_ASTC 2

// Thins spring chains to the goal's budget of spring joints. Otherwise a world whose minimum rating is the goal
// switches off the springs of a model that has too many.
#define AETHER_OPTIMIZE_FIT_SPRINGS 4

// Hears the optimiser's progress, on the thread that called `aether_model_optimize`. `fraction` is how much is done,
// from 0 to 1. Return 1 to go on, or 0 to cancel. It must not throw or unwind.
typedef uint32_t (*AetherProgressCallback)(void *user, float fraction);

// How to optimise a model.
typedef struct AetherOptimizeOptions {
    // The size of this struct in bytes, as its `_default` call sets it.
    uint32_t struct_size;
    // The `AETHER_RATING_` to earn. With over budget as the goal, nothing is given up. Default: S.
    uint32_t goal;
    // `AETHER_OPTIMIZE_` flags. Default: BC7 and ASTC.
    uint32_t flags;
    // How many threads do the work, from 1 to 64, counting the caller's. It does not change the result. Default: 1.
    uint32_t threads;
    // The budget by which the model is rated, or null for the default one. Default: null.
    const struct AetherBudget *budget;
    // The names of meshes that the host shows and hides. They are not merged, so each costs at least one material
    // slot. Default: null.
    const char *const *toggles;
    // The length of `toggles`. Default: 0.
    size_t toggle_count;
} AetherOptimizeOptions;

// What the optimiser did to a model.
typedef struct AetherOptimizeReport {
    // The bytes of this struct that the library wrote.
    uint32_t struct_size;
    // 1 if nothing visible was given up.
    uint32_t is_lossless;
    // 1 if the model's licence forbids modification. The library optimises it all the same, so get its author's
    // permission.
    uint32_t forbids_modification;
    // Lines for the avatar's owner, each starting with "warning: ", "gave up: " or "saved: ". They are cut to fit.
    char text[4096];
} AetherOptimizeReport;

// Fills `out`, of `size` bytes, with the defaults of `AetherOptimizeOptions`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_optimize_options_default(struct AetherOptimizeOptions *out, size_t size);

// Makes a copy of a model that earns a rating, giving up as little as it can. The copy's meshes, morphs, materials and
// joints have new indices, and it has no billboard atlas yet. The same model and options give the same bytes.
//
// - `options`: null for the defaults.
// - `progress`, `user`: a callback that hears the progress and can cancel, or null; and the pointer to pass to it.
// - `out`: the new model. End it with `aether_model_destroy`.
// - `report`, `size`: an output `AetherOptimizeReport`.
//
// Fails: `BLOCKED` if the goal cannot be met, and the message names the cost; `CANCELLED` if `progress` returns 0;
// `INVALID_ARGUMENT` if a toggle names no mesh, or `threads` is out of range; `LIMIT_EXCEEDED` if memory or threads
// run out; `UNSUPPORTED` if the library was built without the optimiser.
// Threads: any. It takes seconds, so call it on a worker.
AetherStatus aether_model_optimize(struct AetherModel model,
                                   const struct AetherOptimizeOptions *options,
                                   AetherProgressCallback progress,
                                   void *user,
                                   struct AetherModel *out,
                                   struct AetherOptimizeReport *report,
                                   size_t size);

// ---- 13.2 Profiling and debug drawing -------------------------------------------------------------------------------

// What a debug line shows. A bone's line runs from the bone to its parent.
#define AETHER_DEBUG_BONE 0

// The joint pose that a tracker asks for, after calibration and any seat's offset.
#define AETHER_DEBUG_TRACKER 1

// A target, a seat or a grab.
#define AETHER_DEBUG_TARGET 2

// A hit volume.
#define AETHER_DEBUG_VOLUME 3

// A spring joint.
#define AETHER_DEBUG_SPRING 4

// A collider of the model or of the host.
#define AETHER_DEBUG_COLLIDER 5

// The cost of one pass of the last update.
typedef struct AetherPassProfile {
    // How many bytes of this struct the library wrote.
    uint32_t struct_size;
    // The time that the pass took, summed over the threads that ran it.
    float seconds;
    // How many avatars went through the pass.
    uint32_t avatars;
    // The pass's name, such as "animation" or "springs". Later releases may have other passes.
    char name[20];
} AetherPassProfile;

// A line for the host to draw.
typedef struct AetherDebugLine {
    // How many bytes of this struct the library wrote.
    uint32_t struct_size;
    // The `AETHER_DEBUG_` that says what the line shows.
    uint32_t kind;
    // One end, in the world.
    float start[3];
    // The other end, in the world.
    float end[3];
    // A colour for the line's kind, in linear RGB.
    float color[3];
} AetherDebugLine;

// Switches the timing of each update's passes on or off. It costs a few clock readings for each posed avatar.
//
// - `on`: 0 for off, as at first, or any other value for on.
//
// Fails: common failures only.
// Threads: world writer.
AetherStatus aether_world_set_profiling(struct AetherWorld world, uint32_t on);

// Gives the cost of each pass of the last update, in the order in which they run. Late updates are not counted.
//
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherPassProfile`, which is empty while profiling is
//   off.
//
// Fails: common failures only.
// Threads: world reader.
AetherStatus aether_world_get_profile(struct AetherWorld world,
                                      struct AetherPassProfile *out,
                                      size_t capacity,
                                      size_t stride,
                                      size_t *count);

// Gives lines that show the avatar's bones, trackers, targets, hit volumes, springs and colliders as of the last
// update, and the host's colliders.
//
// - `out`, `capacity`, `stride`, `count`: an output array of `AetherDebugLine`.
//
// Fails: `INVALID_HANDLE` before the avatar's first update.
// Threads: world reader.
AetherStatus aether_avatar_get_debug_lines(struct AetherAvatar avatar,
                                           struct AetherDebugLine *out,
                                           size_t capacity,
                                           size_t stride,
                                           size_t *count);

// ---- 13.3 IK without a world ----------------------------------------------------------------------------------------
//
// These calls solve a chain, solve a body or measure a user on plain arrays of bones, and keep no state. Lengths are
// in the unit of the `AETHER_SPACE_` that is given.

// A joint, and the bone that starts at it.
typedef struct AetherIkBone {
    // The joint's pose in model space, and not relative to its parent.
    struct AetherPose pose;
    // For a bone with no child, the distance to its tip, in the space's unit.
    float length;
    // The parent's index in the same array, or `AETHER_NONE`. `aether_fabrik_solve` does not read it.
    uint32_t parent;
} AetherIkBone;

// The settings of `aether_fabrik_solve`.
typedef struct AetherFabrikConfig {
    // The size of this struct in bytes. Default: the `size` given to `aether_fabrik_config_default`.
    uint32_t struct_size;
    // The `AETHER_SPACE_` of the bones and the target. Default: glTF's.
    uint32_t space;
    // The most iterations, each of a forward and a backward pass. More than 1,000 counts as 1,000. Default: 10.
    uint32_t max_iterations;
    // The distance from the target that counts as reaching it, 0 or more, in metres in every space. Default: 0.001.
    float tolerance;
    // The chain's bones in their rest pose, from which limits are measured, or null if the chain is at rest now.
    // Default: null.
    const struct AetherIkBone *rest;
    // The limits on the chain's joints. A limit wins over reaching the target. Default: null.
    const struct AetherJointConstraint *constraints;
    // How many limits there are. Default: 0.
    size_t constraint_count;
} AetherFabrikConfig;

// How close a solve came to its targets.
typedef struct AetherIkResult {
    // How many bytes of this struct the library wrote.
    uint32_t struct_size;
    // 1 if every target was reached within the tolerance, and otherwise 0.
    uint32_t reached;
    // The iterations that a chain took. It is 0 for a body, and for a chain that was solved in closed form.
    uint32_t iterations;
    // The largest distance left between a joint and its target, in the space's unit.
    float distance;
} AetherIkResult;

// A user's measurements.
typedef struct AetherProportions {
    // How many bytes of this struct the library wrote.
    uint32_t struct_size;
    // The height of the head joint above the floor, in the space's unit.
    float height;
    // The distance from wrist to wrist, in the space's unit.
    float arm_span;
} AetherProportions;

// Fills `out`, of `size` bytes, with the defaults of `AetherFabrikConfig`.
//
// Fails: common failures only.
// Threads: any.
AetherStatus aether_fabrik_config_default(struct AetherFabrikConfig *out, size_t size);

// Moves a chain of bones with FABRIK until its last joint is at a target. The first joint stays, and no bone
// stretches. A target that is out of reach is no failure: the chain takes the nearest pose that was found.
//
// - `config`: the settings, or null for the defaults.
// - `target`: three floats for the position of the last joint.
// - `rotation`: four floats for the rotation of the last joint, or null to leave it free.
// - `chain`, `count`: the bones, from the root to the end. Their poses are changed in place.
// - `out`, `size`: receives an `AetherIkResult` of `size` bytes.
//
// Fails: `INVALID_ARGUMENT` if there are fewer than two bones, a rotation is zero, the tolerance is negative, or a
// limit names no bone of the chain or allows no angle.
// Threads: any.
AetherStatus aether_fabrik_solve(const struct AetherFabrikConfig *config,
                                 const float *target,
                                 const float *rotation,
                                 struct AetherIkBone *chain,
                                 size_t count,
                                 struct AetherIkResult *out,
                                 size_t size);

// Poses a humanoid skeleton from one frame of trackers, with every switch of `AetherBodyConfig` off. The floor is at
// height 0.
//
// - `space`: the `AETHER_SPACE_` of the trackers and the bones.
// - `tracking`: the poses of the head joint and of any other joints.
// - `names`, `bones`, `count`: the skeleton in its rest pose, and a name for each bone, by which the human bones are
//   found. The bones' poses are changed in place.
// - `out`, `size`: receives an `AetherIkResult` of `size` bytes.
//
// Fails: `INVALID_ARGUMENT` if the head is not tracked, a rotation is zero, the parents do not make a tree, or the
// names do not make a humanoid.
// Threads: any.
AetherStatus aether_skeleton_solve(uint32_t space,
                                   const struct AetherTrackingFrame *tracking,
                                   const char *const *names,
                                   struct AetherIkBone *bones,
                                   size_t count,
                                   struct AetherIkResult *out,
                                   size_t size);

// Measures a user who stands in a T-pose, and scales a skeleton's bone lengths to fit. Shoulders, arms and hands are
// scaled by the arm span, and the other bones by the height.
//
// - `space`: the `AETHER_SPACE_` of the trackers, the bones and the results.
// - `tracking`: the poses of the user's head joint and wrists.
// - `names`, `bones`, `count`: the skeleton in its rest pose, and a name for each bone, by which the human bones are
//   found.
// - `lengths`: receives `count` scaled lengths. May be null.
// - `out`, `size`: receives an `AetherProportions` of `size` bytes.
//
// Fails: `INVALID_ARGUMENT` if the head or a hand is not tracked, the pose is no T, or the skeleton is no humanoid
// with a head above the floor and two hands.
// Threads: any.
AetherStatus aether_skeleton_calibrate(uint32_t space,
                                       const struct AetherTrackingFrame *tracking,
                                       const char *const *names,
                                       const struct AetherIkBone *bones,
                                       size_t count,
                                       float *lengths,
                                       struct AetherProportions *out,
                                       size_t size);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* AETHER_AVATAR_H */
