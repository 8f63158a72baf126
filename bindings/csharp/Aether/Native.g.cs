// Generated from src/ffi by `cargo test --test suite committed`. Do not edit.

using System;
using System.Runtime.InteropServices;

namespace Aether
{
    /// <summary>The `AETHER_SIDE_` constants.</summary>
    public enum AetherSide : uint
    {
        /// <summary>A side of the body, as the avatar itself sees it.</summary>
        Left = 0,
        Right = 1,
    }

    /// <summary>The `AETHER_SPINE_LOCK_` constants.</summary>
    public enum AetherSpineLock : uint
    {
        /// <summary>Which end of the spine stays on its tracker when the torso cannot span both. It matters only while the hips are tracked.</summary>
        Head = 0,
        Hips = 1,
        /// <summary>Both ends stay on their trackers, and the spine stretches.</summary>
        Both = 2,
    }

    /// <summary>The `AETHER_CALIBRATION_` constants.</summary>
    public enum AetherCalibration : uint
    {
        /// <summary>How an avatar is sized to its user. By height, its eyes are as high as the user's, so the floors match.</summary>
        Height = 0,
        /// <summary>The avatar's arms are as long as the user's. The view is raised or lowered to fit.</summary>
        ArmSpan = 1,
        /// <summary>By arm span, for a user who sits while the avatar stands. Trackers below the chest are not followed.</summary>
        Seated = 2,
        /// <summary>By height, with no T-pose. The height is measured from the headset of a user who stands and looks ahead, and the rest is as in `aether_avatar_calibrate_by_height`.</summary>
        Headset = 3,
    }

    /// <summary>The `AETHER_VISEME_` constants.</summary>
    public enum AetherViseme : uint
    {
        /// <summary>The 15 Oculus visemes, as indices into `AetherVisemes.weights`. The first is silence.</summary>
        Sil = 0,
        Pp = 1,
        Ff = 2,
        Th = 3,
        Dd = 4,
        Kk = 5,
        Ch = 6,
        Ss = 7,
        Nn = 8,
        Rr = 9,
        Aa = 10,
        E = 11,
        Ih = 12,
        Oh = 13,
        Ou = 14,
    }

    /// <summary>The `AETHER_SHADER_` constants.</summary>
    public enum AetherShader : uint
    {
        /// <summary>The languages of the library's shaders. The SPIR-V is for Vulkan 1.1.</summary>
        SpirV = 0,
        /// <summary>Shader model 5.0.</summary>
        Hlsl = 1,
        /// <summary>Version 3.10.</summary>
        GlslEs = 2,
        /// <summary>Version 2.0.</summary>
        Msl = 3,
        Wgsl = 4,
    }

    /// <summary>The `AETHER_GAZE_` constants.</summary>
    public enum AetherGaze : uint
    {
        /// <summary>How a gaze is given. Ahead looks straight on, or where a clip or face tracking says, and takes no numbers.</summary>
        Ahead = 0,
        /// <summary>Looks at a point in the world: three floats.</summary>
        Target = 1,
        /// <summary>Looks along a direction for the left eye and one for the right, in the head's axes: six floats. Saccades stop.</summary>
        Eyes = 2,
    }

    /// <summary>The `AETHER_FACE_TRACKER_` constants.</summary>
    public enum AetherFaceTracker : uint
    {
        /// <summary>The layouts of face trackers' weights. ARKit has 52, in the alphabetical order of their names.</summary>
        Arkit = 0,
        /// <summary>The 70 weights of `XR_FB_face_tracking2`.</summary>
        Meta = 1,
        /// <summary>The 68 weights of `XR_ANDROID_face_tracking`.</summary>
        AndroidXr = 2,
        /// <summary>The 37 lip weights of `XR_HTC_facial_tracking`, and then its 14 eye weights.</summary>
        Htc = 3,
        /// <summary>The 52 weights of `XR_BD_facial_simulation`.</summary>
        Pico = 4,
        /// <summary>The 52 weights of MediaPipe's face landmarker, which start with `_neutral`.</summary>
        MediaPipe = 5,
    }

    /// <summary>The `AETHER_PROPERTY_` constants.</summary>
    public enum AetherProperty : uint
    {
        /// <summary>The properties of a material that expressions can change. The base colour's value is linear RGBA.</summary>
        BaseColor = 0,
        /// <summary>Linear RGB and a 1, as are the next four.</summary>
        Emissive = 1,
        ShadeColor = 2,
        MatcapColor = 3,
        RimColor = 4,
        OutlineColor = 5,
        /// <summary>The scale along U and V, then the offset along U and V, of every texture but the matcap.</summary>
        UvTransform = 6,
    }

    /// <summary>The `AETHER_TIER_` constants.</summary>
    public enum AetherTier : uint
    {
        /// <summary>The tiers, from most detail to least.</summary>
        FullMesh = 0,
        Simplified = 1,
        Billboard = 2,
        Dot = 3,
    }

    /// <summary>The `AETHER_SHADING_` constants.</summary>
    public enum AetherShading : uint
    {
        /// <summary>A material's lighting model. This one is glTF's metallic-roughness.</summary>
        Pbr = 0,
        /// <summary>The base colour alone.</summary>
        Unlit = 1,
        /// <summary>VRM's toon shading.</summary>
        Mtoon = 2,
    }

    /// <summary>The `AETHER_ALPHA_` constants.</summary>
    public enum AetherAlpha : uint
    {
        /// <summary>What a material does with alpha. An opaque one ignores it.</summary>
        Opaque = 0,
        /// <summary>Pixels whose alpha is below the cutoff are discarded.</summary>
        Mask = 1,
        /// <summary>The surface is blended by its alpha.</summary>
        Blend = 2,
    }

    /// <summary>The `AETHER_OUTLINE_` constants.</summary>
    public enum AetherOutline : uint
    {
        /// <summary>Whether an MToon material has an outline, and the unit of the outline's width.</summary>
        None = 0,
        /// <summary>The width is in world units.</summary>
        World = 1,
        /// <summary>The width is a fraction of the screen's height.</summary>
        Screen = 2,
    }

    /// <summary>The `AETHER_WRAP_` constants.</summary>
    public enum AetherWrap : uint
    {
        /// <summary>How a texture is sampled beyond its edges.</summary>
        Repeat = 0,
        Mirror = 1,
        Clamp = 2,
    }

    /// <summary>The `AETHER_SLOT_` constants.</summary>
    public enum AetherSlot : uint
    {
        /// <summary>The slots in which a material can have a texture. This one multiplies the base colour, and is sRGB.</summary>
        BaseColor = 0,
        /// <summary>Roughness in green and metalness in blue.</summary>
        MetallicRoughness = 1,
        /// <summary>Tangent-space normals, with green up.</summary>
        Normal = 2,
        /// <summary>Ambient occlusion, in red.</summary>
        Occlusion = 3,
        /// <summary>Multiplies the emission. sRGB.</summary>
        Emissive = 4,
        /// <summary>Multiplies MToon's shade colour. sRGB.</summary>
        Shade = 5,
        /// <summary>Its red is added to MToon's shading shift.</summary>
        ShadingShift = 6,
        /// <summary>MToon's matcap. sRGB.</summary>
        Matcap = 7,
        /// <summary>Multiplies MToon's rim light. sRGB.</summary>
        Rim = 8,
        /// <summary>Its green multiplies MToon's outline width.</summary>
        OutlineWidth = 9,
        /// <summary>Its blue multiplies MToon's UV animation.</summary>
        UvAnimationMask = 10,
    }

    /// <summary>The `AETHER_ATTRIBUTE_` constants.</summary>
    public enum AetherAttribute : uint
    {
        /// <summary>The vertex attributes that `aether_model_get_attribute` gives. A position is three floats, in the bind pose and in world units.</summary>
        Position = 0,
        /// <summary>Three floats.</summary>
        Normal = 1,
        /// <summary>Four floats. The bitangent is cross(normal, tangent.xyz) * tangent.w.</summary>
        Tangent = 2,
        /// <summary>Four `uint16_t` indices into the joints.</summary>
        Joints = 3,
        /// <summary>The joints' weights: four floats, largest first, that sum to 1.</summary>
        Weights = 4,
        /// <summary>Two floats.</summary>
        Uv = 5,
        /// <summary>Two floats. The count is 0 if no mesh has a second set.</summary>
        SecondUv = 6,
        /// <summary>Four floats of linear RGBA. The count is 0 if no mesh has colours.</summary>
        Color = 7,
    }

    /// <summary>The `AETHER_TEXT_` constants.</summary>
    public enum AetherText : uint
    {
        /// <summary>The texts that `aether_model_get_text` gives. From here to `AETHER_TEXT_OTHER_LICENSE_URL`, each belongs to an item of a list, and takes that item's index.</summary>
        BoneName = 0,
        MeshName = 1,
        MorphName = 2,
        MaterialName = 3,
        ImageName = 4,
        ImageMimeType = 5,
        ExpressionName = 6,
        ClipName = 7,
        /// <summary>Something that the load guessed, repaired or left out. Show it to whoever brought the file.</summary>
        Warning = 8,
        Author = 9,
        /// <summary>A work that the model derives from.</summary>
        Reference = 10,
        OtherLicenseUrl = 11,
        /// <summary>From here on, each text belongs to the model itself, and the index is ignored. A text that the file lacks is empty.</summary>
        Name = 12,
        Version = 13,
        Copyright = 14,
        Contact = 15,
        LicenseUrl = 16,
        ThirdPartyLicenses = 17,
    }

    /// <summary>The `AETHER_WEARERS_` constants.</summary>
    public enum AetherWearers : uint
    {
        /// <summary>Who may use a model as their avatar.</summary>
        OnlyAuthor = 0,
        /// <summary>People who have a separate licence.</summary>
        Licensed = 1,
        Everyone = 2,
    }

    /// <summary>The `AETHER_COMMERCIAL_USE_` constants.</summary>
    public enum AetherCommercialUse : uint
    {
        /// <summary>Who may profit from a model. This first value allows nobody to.</summary>
        PersonalNonProfit = 0,
        /// <summary>Individuals.</summary>
        PersonalProfit = 1,
        /// <summary>Individuals and companies.</summary>
        Corporation = 2,
    }

    /// <summary>The `AETHER_MODIFICATION_` constants.</summary>
    public enum AetherModification : uint
    {
        /// <summary>Whether a model may be modified.</summary>
        Prohibited = 0,
        /// <summary>For one's own use.</summary>
        Allowed = 1,
        AllowedWithRedistribution = 2,
    }

    /// <summary>The `AETHER_HUMAN_BONE_` constants.</summary>
    public enum AetherHumanBone : uint
    {
        /// <summary>The bones of the VRM 1.0 humanoid. Left and right are the avatar's own.</summary>
        Hips = 0,
        Spine = 1,
        Chest = 2,
        UpperChest = 3,
        Neck = 4,
        Head = 5,
        LeftEye = 6,
        RightEye = 7,
        Jaw = 8,
        LeftUpperLeg = 9,
        LeftLowerLeg = 10,
        LeftFoot = 11,
        LeftToes = 12,
        RightUpperLeg = 13,
        RightLowerLeg = 14,
        RightFoot = 15,
        RightToes = 16,
        LeftShoulder = 17,
        LeftUpperArm = 18,
        LeftLowerArm = 19,
        LeftHand = 20,
        RightShoulder = 21,
        RightUpperArm = 22,
        RightLowerArm = 23,
        RightHand = 24,
        LeftThumbMetacarpal = 25,
        LeftThumbProximal = 26,
        LeftThumbDistal = 27,
        LeftIndexProximal = 28,
        LeftIndexIntermediate = 29,
        LeftIndexDistal = 30,
        LeftMiddleProximal = 31,
        LeftMiddleIntermediate = 32,
        LeftMiddleDistal = 33,
        LeftRingProximal = 34,
        LeftRingIntermediate = 35,
        LeftRingDistal = 36,
        LeftLittleProximal = 37,
        LeftLittleIntermediate = 38,
        LeftLittleDistal = 39,
        RightThumbMetacarpal = 40,
        RightThumbProximal = 41,
        RightThumbDistal = 42,
        RightIndexProximal = 43,
        RightIndexIntermediate = 44,
        RightIndexDistal = 45,
        RightMiddleProximal = 46,
        RightMiddleIntermediate = 47,
        RightMiddleDistal = 48,
        RightRingProximal = 49,
        RightRingIntermediate = 50,
        RightRingDistal = 51,
        RightLittleProximal = 52,
        RightLittleIntermediate = 53,
        RightLittleDistal = 54,
    }

    /// <summary>The `AETHER_PACKET_QUALITY_` constants.</summary>
    public enum AetherPacketQuality : uint
    {
        /// <summary>How many bytes a packet spends on the pose. Optional parts, vehicles, seats and targets add to that. The lowest quality has the root and the body in up to 48 bytes.</summary>
        Lowest = 0,
        /// <summary>Adds the toes, in up to 64 bytes.</summary>
        Low = 1,
        /// <summary>Adds the fingers, in up to 96 bytes.</summary>
        Medium = 2,
        /// <summary>The same bones as medium, more exactly, in up to 128 bytes.</summary>
        Top = 3,
    }

    /// <summary>The `AETHER_RATING_` constants.</summary>
    public enum AetherRating : uint
    {
        /// <summary>The ratings, from worst to best, so a better one compares greater.</summary>
        OverBudget = 0,
        C = 1,
        B = 2,
        A = 3,
        S = 4,
    }

    /// <summary>The `AETHER_RELATIVE_TO_` constants.</summary>
    public enum AetherRelativeTo : uint
    {
        /// <summary>What a bone's transform is relative to: the avatar's root, or the bone's parent.</summary>
        Root = 0,
        Parent = 1,
    }

    /// <summary>The `AETHER_SPACE_` constants.</summary>
    public enum AetherSpace : uint
    {
        /// <summary>The coordinate conventions that a host can work in. glTF's is right-handed, Y up, forward +Z, metres, counter-clockwise front faces, UV origin top left.</summary>
        Gltf = 0,
        /// <summary>Left-handed, Y up, forward +Z, metres, clockwise front faces, UV origin bottom left.</summary>
        Unity = 1,
        /// <summary>Left-handed, Z up, forward +X, centimetres, counter-clockwise front faces, UV origin top left.</summary>
        Unreal = 2,
        /// <summary>Right-handed, Y up, forward -Z, metres, counter-clockwise front faces, UV origin top left.</summary>
        Openxr = 3,
    }

    /// <summary>The `AETHER_BACKEND_` constants.</summary>
    public enum AetherBackend : uint
    {
        /// <summary>Where vertices are skinned. On the CPU, they are skinned only on request, by the thread that asks for them.</summary>
        Cpu = 0,
        /// <summary>Every update ends by skinning the whole world on the library's own GPU device.</summary>
        Gpu = 1,
    }

    /// <summary>The `AETHER_SKINNING_` constants.</summary>
    public enum AetherSkinning : uint
    {
        /// <summary>How joints deform vertices. Linear blend skinning mixes matrices, as glTF specifies, and pinches twisted limbs.</summary>
        Linear = 0,
        /// <summary>Dual quaternion skinning keeps the volume of twisted limbs. A pose with non-uniform scale is skinned linearly.</summary>
        DualQuaternion = 1,
    }

    /// <summary>The `AETHER_WARNING_` constants.</summary>
    public enum AetherWarningKind : uint
    {
        /// <summary>The kinds of `AetherWarning`. This one means that no warning was waiting.</summary>
        None = 0,
        /// <summary>The GPU could not be opened, or has failed. The world skins on the CPU from now on.</summary>
        GpuUnavailable = 1,
        /// <summary>A tracker's pose became NaN or huge, or its rotation zero. The tracker counts as absent until it recovers.</summary>
        TrackerLost = 2,
        /// <summary>An input was accepted but has no effect, and the message says which. Each cause is raised once for an avatar.</summary>
        InputIgnored = 3,
        /// <summary>The GPU could not take one of an avatar's meshes, which is skinned on the CPU until the avatar's model is set again.</summary>
        SkinnedOnCpu = 4,
    }

    /// <summary>The `AETHER_ANCHOR_` constants.</summary>
    public enum AetherAnchor : uint
    {
        /// <summary>What the pose of a seat, a target or a grab is relative to. Lengths are in world units, whatever the size of the avatar. The first anchor is the world itself.</summary>
        World = 0,
        /// <summary>The avatar's root.</summary>
        Root = 1,
        /// <summary>A vehicle of `aether_world_set_vehicle`, which the avatar need not ride.</summary>
        Vehicle = 2,
    }

    /// <summary>The `AETHER_TARGET_` constants.</summary>
    public enum AetherTargetKind : uint
    {
        /// <summary>What a target moves. A hand's target takes the socket of the palm to its pose.</summary>
        LeftHand = 0,
        RightHand = 1,
        /// <summary>A foot's target takes the ankle to its pose.</summary>
        LeftFoot = 2,
        RightFoot = 3,
        /// <summary>Takes the hips joint to the pose. The feet stay where they are, as do a tracked head and tracked hands.</summary>
        Hips = 4,
        /// <summary>Takes the head joint to the pose. The spine bends toward it, and hips that have no target move the rest of the way.</summary>
        Head = 5,
        /// <summary>An elbow or a knee swings toward its target's position, while the hand or foot stays.</summary>
        LeftElbow = 6,
        RightElbow = 7,
        LeftKnee = 8,
        RightKnee = 9,
        /// <summary>Turns the eyes, head and chest toward the position.</summary>
        Look = 10,
        /// <summary>Points an arm and its index finger at the position.</summary>
        LeftPoint = 11,
        RightPoint = 12,
    }

    /// <summary>The `AETHER_SOCKET_` constants.</summary>
    public enum AetherSocket : uint
    {
        /// <summary>Points on an avatar to attach things to. A palm's socket is in its middle, and is what a hand's target moves.</summary>
        LeftPalm = 0,
        RightPalm = 1,
        /// <summary>The top of the head, for a hat.</summary>
        Head = 2,
        /// <summary>A point straight above the head. It stays upright, and faces the way that the body does.</summary>
        NameTag = 3,
    }

    /// <summary>The `AETHER_VOLUME_` constants.</summary>
    public enum AetherVolumeKind : uint
    {
        /// <summary>The kinds of volume that an avatar has. Hit volumes are a capsule for each part of the body, fitted to the mesh. An avatar that is not posed, or is no humanoid, has one capsule for its whole body.</summary>
        Hit = 0,
        /// <summary>A capsule for each spring joint, from its bone to its tail, with the joint's hit radius.</summary>
        Spring = 1,
        /// <summary>The colliders that the model has for its springs.</summary>
        Collider = 2,
    }

    /// <summary>The `AETHER_SHAPE_` constants.</summary>
    public enum AetherVolumeShape : uint
    {
        /// <summary>The shapes of volumes. A capsule is every point within `radius` of the segment from `start` to `end`.</summary>
        Capsule = 0,
        /// <summary>A capsule that keeps springs inside it.</summary>
        HollowCapsule = 1,
        /// <summary>A plane through `start`. `end` is one unit along its normal, on the side where springs stay.</summary>
        Plane = 2,
    }

    /// <summary>The `AETHER_NAME_` constants.</summary>
    public enum AetherNameKind : uint
    {
        /// <summary>The lists of a model that `aether_model_find` can search.</summary>
        Bone = 0,
        Mesh = 1,
        Morph = 2,
        Expression = 3,
        Material = 4,
        Clip = 5,
    }

    /// <summary>The `AETHER_DEBUG_` constants.</summary>
    public enum AetherDebugKind : uint
    {
        /// <summary>What a debug line shows. A bone's line runs from the bone to its parent.</summary>
        Bone = 0,
        /// <summary>The joint pose that a tracker asks for, after calibration and any seat's offset.</summary>
        Tracker = 1,
        /// <summary>A target, a seat or a grab.</summary>
        Target = 2,
        /// <summary>A hit volume.</summary>
        Volume = 3,
        /// <summary>A spring joint.</summary>
        Spring = 4,
        /// <summary>A collider of the model or of the host.</summary>
        Collider = 5,
    }

    /// <summary>The `AETHER_TEXTURE_FORMAT_` constants.</summary>
    public enum AetherTextureFormat : uint
    {
        /// <summary>The block-compressed formats in which an optimised model can hold its textures. BC7 is for PCs.</summary>
        Bc7 = 0,
        /// <summary>ASTC with blocks of 4 by 4, in its LDR profile, for standalone headsets and phones.</summary>
        Astc = 1,
    }

    /// <summary>The `AETHER_BVH_UP_` constants.</summary>
    public enum AetherBvhUp : uint
    {
        /// <summary>The axis of a BVH file that points up. By default it is guessed from the body and its motion.</summary>
        Guess = 0,
        X = 1,
        Y = 2,
        Z = 3,
        NegativeX = 4,
        NegativeY = 5,
        NegativeZ = 6,
    }

    /// <summary>The `AETHER_BVH_ROOT_` constants.</summary>
    public enum AetherBvhRoot : uint
    {
        /// <summary>What the position channels of a BVH's root mean. By default, whichever puts the feet on the floor.</summary>
        Guess = 0,
        /// <summary>The channels replace the root's `OFFSET`.</summary>
        Replace = 1,
        /// <summary>The channels are added to the root's `OFFSET`.</summary>
        Add = 2,
    }

    /// <summary>The `AETHER_BVH_REST_` constants.</summary>
    public enum AetherBvhRest : uint
    {
        /// <summary>Which pose of a BVH file is the standing one, from which its rest pose is made. By default it is guessed.</summary>
        Guess = 0,
        /// <summary>The joints' offsets, with no rotation.</summary>
        Offsets = 1,
        /// <summary>The frame that `bvh_rest_frame` names.</summary>
        Frame = 2,
    }

    /// <summary>The `AETHER_GPU_FORMAT_` constants.</summary>
    [Flags]
    public enum AetherGpuFormat : uint
    {
        /// <summary>The flags of the vertex format that the GPU writes. With none, it writes an `AetherSkinnedVertex` for each vertex. With this one, it writes all positions, then all normals, then all tangents.</summary>
        Planar = 1,
        /// <summary>Normals and tangents are each `R8G8B8A8_SNORM`, with the bitangent's sign last in both.</summary>
        Packed = 2,
        /// <summary>The positions that the output held before follow all the other attributes, for motion vectors.</summary>
        PreviousPositions = 4,
    }

    /// <summary>The `AETHER_LOAD_` constants.</summary>
    [Flags]
    public enum AetherLoadFlags : ulong
    {
        /// <summary>The flags of a load. This one makes no simplified mesh, which saves most of a load's time. The simplified tier then uses the full mesh, unless the file has a simplified one.</summary>
        SkipSimplifying = 1,
        /// <summary>Keeps a BVH's body at the height that the file gives, as for one that swims or stands on a stage. Otherwise a body that is hardly ever on the floor is moved there.</summary>
        BvhKeepHeight = 2,
        /// <summary>Makes worlds admit the model whatever its rating. It is for the host's own content, such as a game's skeleton. A saved model does not keep this flag.</summary>
        Trusted = 4,
    }

    /// <summary>The `AETHER_PERMUTATION_` constants.</summary>
    [Flags]
    public enum AetherPermutation : uint
    {
        /// <summary>The parts of the shader permutation of an avatar's tier. This mask gives the `AETHER_TIER_`.</summary>
        TierMask = 3,
        /// <summary>Set if the avatar is skinned with dual quaternions, and clear if linearly.</summary>
        DualQuaternion = 4,
        /// <summary>Set if any morph moves the mesh.</summary>
        Morphs = 8,
        /// <summary>Set if the tier's weight is under 1.</summary>
        Fading = 16,
        /// <summary>A permutation shifted right by this is how many of a vertex's joints have weight: 1, 2 or 4, or 0 with no mesh.</summary>
        InfluencesShift = 5,
    }

    /// <summary>The `AETHER_PACKET_PART_` constants.</summary>
    [Flags]
    public enum AetherPacketPart : uint
    {
        /// <summary>The optional parts of a packet, as bits. The gaze takes about 4 bytes.</summary>
        Gaze = 1,
        /// <summary>Up to 15 active expressions, at 3 bytes each.</summary>
        Expressions = 2,
        /// <summary>ARKit's 52 weights, in 39 bytes.</summary>
        FaceTracking = 4,
    }

    /// <summary>The `AETHER_TRACKER_` constants.</summary>
    [Flags]
    public enum AetherTracker : uint
    {
        /// <summary>The trackers, as the bits of `AetherTrackingFrame.tracked`.</summary>
        Head = 1,
        LeftHand = 2,
        RightHand = 4,
        Hips = 8,
        LeftFoot = 16,
        RightFoot = 32,
        Chest = 64,
        LeftElbow = 128,
        RightElbow = 256,
        LeftKnee = 512,
        RightKnee = 1024,
    }

    /// <summary>The `AETHER_EMOTE_MASK_` constants.</summary>
    [Flags]
    public enum AetherEmoteMask : uint
    {
        /// <summary>The parts of an avatar that an emote moves, as bits. The legs include the hips.</summary>
        Legs = 1,
        Trunk = 2,
        /// <summary>The head and the neck.</summary>
        Head = 4,
        LeftArm = 8,
        RightArm = 16,
        LeftFingers = 32,
        RightFingers = 64,
        /// <summary>Expressions, morphs, eyes and jaw.</summary>
        Face = 128,
        /// <summary>Everything but the legs, which go on walking.</summary>
        UpperBody = 254,
        All = 255,
    }

    /// <summary>The `AETHER_DRAW_` constants.</summary>
    [Flags]
    public enum AetherDrawFlags : uint
    {
        /// <summary>The flags of a draw call's permutation. This one shades with the base colour alone. With neither this nor `AETHER_DRAW_MTOON`, the shading is glTF's PBR.</summary>
        Unlit = 1,
        Mtoon = 2,
        /// <summary>Discard pixels below the alpha cutoff.</summary>
        Mask = 4,
        /// <summary>Blend by source alpha and one minus source alpha.</summary>
        Blend = 8,
        /// <summary>Write depth. With or without this flag, test depth so that an equal depth passes.</summary>
        DepthWrite = 16,
        /// <summary>Cull back faces. With neither this nor `AETHER_DRAW_CULL_FRONT`, draw both sides.</summary>
        CullBack = 32,
        CullFront = 64,
        /// <summary>The draw is an outline whose width is in world units.</summary>
        WorldOutline = 128,
        /// <summary>The draw is an outline whose width is a fraction of the screen's height.</summary>
        ScreenOutline = 256,
        /// <summary>The UVs scroll or rotate with time.</summary>
        UvAnimation = 512,
        /// <summary>Shifted left by an `AETHER_SLOT_`, this is the flag that says that the slot has a texture.</summary>
        FirstTexture = 65536,
    }

    /// <summary>The `AETHER_OPTIMIZE_` constants.</summary>
    [Flags]
    public enum AetherOptimizeFlags : uint
    {
        /// <summary>The optimiser's flags. This one stores each texture as BC7 too, for PCs.</summary>
        Bc7 = 1,
        /// <summary>Stores each texture as ASTC too, for standalone headsets.</summary>
        Astc = 2,
        /// <summary>Thins spring chains to the goal's budget of spring joints. Otherwise a world whose minimum rating is the goal switches off the springs of a model that has too many.</summary>
        FitSprings = 4,
    }

    /// <summary>How a call ended. Later releases may add failures.</summary>
    public enum AetherStatus
    {
        /// <summary>The call succeeded.</summary>
        Ok = 0,
        /// <summary>A pointer is null or misaligned, or a number, size or constant is out of range.</summary>
        InvalidArgument = 1,
        /// <summary>A handle is null, destroyed, of another kind, or from another world.</summary>
        InvalidHandle = 2,
        /// <summary>An output cannot hold the result. The needed count or size was written.</summary>
        BufferTooSmall = 3,
        /// <summary>Another thread is using the world, skinner or voice. Nothing was done.</summary>
        Busy = 4,
        /// <summary>A file, or the arrays given in its place, is damaged or contradicts itself.</summary>
        InvalidData = 5,
        /// <summary>A file or a call needs something that this library lacks.</summary>
        Unsupported = 6,
        /// <summary>A load limit or a world's limit was exceeded, or memory ran out.</summary>
        LimitExceeded = 7,
        /// <summary>A model was loaded in a different space from the world or model that it is used with.</summary>
        SpaceMismatch = 8,
        /// <summary>A model is rated below the world's minimum, or the optimiser cannot bring it to its goal.</summary>
        Blocked = 9,
        /// <summary>The GPU failed, or lacks something that is needed.</summary>
        Gpu = 10,
        /// <summary>A bug in the library stopped the call. The world, skinner or voice that it was changing is now poisoned.</summary>
        Panic = 11,
        /// <summary>An earlier `AETHER_STATUS_PANIC` poisoned this world, skinner or voice. Destroy it; nothing else is harmed.</summary>
        Poisoned = 12,
        /// <summary>The host cancelled the work.</summary>
        Cancelled = 13,
    }

    /// <summary>A position and a rotation.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherPose
    {
        /// <summary>In world units.</summary>
        public AetherFloat3 Position;
        /// <summary>A quaternion, xyzw, which the library normalises when it reads one. The identity is {0, 0, 0, 1}.</summary>
        public AetherFloat4 Rotation;
    }

    /// <summary>Where and how an avatar sits.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherSeat
    {
        /// <summary>The size of this struct in bytes. Default: the `size` given to `aether_seat_default`.</summary>
        public uint StructSize;
        /// <summary>The pose of the hips joint. With an identity rotation, the body is upright and faces the anchor's forward. Default: identity.</summary>
        public AetherPose Pose;
        /// <summary>The `AETHER_ANCHOR_` that `pose` is relative to. Default: the world.</summary>
        public AetherAnchor Anchor;
        /// <summary>The vehicle's number, if the anchor is a vehicle. Default: 0.</summary>
        public uint Vehicle;
        /// <summary>1 if the position is on the surface that the thighs rest on, which suits avatars of any size, or 0 if it is the hips joint's. Default: 0.</summary>
        public uint IsSurface;
        /// <summary>1 to rotate the play space, so that the user faces the way that the seat does. Default: 1.</summary>
        public uint TurnsView;
        /// <summary>The seconds that sitting down and standing up each take, from 0 to 60. Default: 0.8.</summary>
        public float Fade;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherSeat Default { get { AetherSeat own; AetherException.Check(AetherNative.aether_seat_default(&own, (nuint)sizeof(AetherSeat))); return own; } }
    }

    /// <summary>A handle to an avatar: an instance of a model in a world.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherAvatarId
    {
        /// <summary>Opaque. Zero is null.</summary>
        public ulong Id;
    }

    /// <summary>Where to hold a part of the body, or what to look or point at.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherTarget
    {
        /// <summary>The size of this struct in bytes. Default: the `size` given to `aether_target_default`.</summary>
        public uint StructSize;
        /// <summary>The pose to reach. Its rotation is relative to a T-pose that faces forward with the palms down, on any rig. Default: identity.</summary>
        public AetherPose Pose;
        /// <summary>How strongly the position applies, clamped to the range from 0 to 1. Default: 1.</summary>
        public float PositionWeight;
        /// <summary>How strongly the rotation applies, clamped to the range from 0 to 1. At 0, a hand rotates with its forearm, and the feet, hips and head keep their rotations. Default: 0.</summary>
        public float RotationWeight;
        /// <summary>The `AETHER_ANCHOR_` that `pose` is relative to. Default: the world.</summary>
        public AetherAnchor Anchor;
        /// <summary>The vehicle's number, if the anchor is a vehicle. Default: 0.</summary>
        public uint Vehicle;
        /// <summary>The seconds that fading in and fading out each take, from 0 to 60. Default: 0.4.</summary>
        public float Fade;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherTarget Default { get { AetherTarget own; AetherException.Check(AetherNative.aether_target_default(&own, (nuint)sizeof(AetherTarget))); return own; } }
    }

    /// <summary>A handle to a world: a set of avatars that are updated together.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherWorldId
    {
        /// <summary>Opaque. Zero is null.</summary>
        public ulong Id;
    }

    /// <summary>A transform that applies its scale, then its rotation, then its translation.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherTransform
    {
        /// <summary>In world units.</summary>
        public AetherFloat3 Translation;
        /// <summary>A unit quaternion, xyzw.</summary>
        public AetherFloat4 Rotation;
        /// <summary>The factor along each axis.</summary>
        public AetherFloat3 Scale;
    }

    /// <summary>A bone of a model, at rest. Every glTF node is a bone, and keeps its index.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherRigBone
    {
        /// <summary>The parent's index, which may be lower or higher than this bone's. `AETHER_NONE` for a root.</summary>
        public uint Parent;
        /// <summary>The rest transform, relative to the parent.</summary>
        public AetherTransform Rest;
    }

    /// <summary>An affine matrix of 3 rows and 4 columns.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherMatrix
    {
        private fixed float rows[12];
        /// <summary>Row after row, each ending with its translation: `x' = rows[0] x + rows[1] y + rows[2] z + rows[3]`.</summary>
        public Span<float> Rows => MemoryMarshal.CreateSpan(ref rows[0], 12);
    }

    /// <summary>An entry of the skinning palette. A bone that is bound with two different matrices has two joints.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherJoint
    {
        /// <summary>The index of the bone that moves this joint.</summary>
        public uint Bone;
        /// <summary>Takes a vertex from the bind pose into the bone's frame.</summary>
        public AetherMatrix InverseBind;
    }

    /// <summary>A vertex of a host's mesh, in the bind pose.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherSkinVertex
    {
        /// <summary>In world units.</summary>
        public AetherFloat3 Position;
        /// <summary>The surface's normal, or zeros to have one generated.</summary>
        public AetherFloat3 Normal;
        /// <summary>The tangent, and then the bitangent's sign. Zeros to have one generated.</summary>
        public AetherFloat4 Tangent;
        private fixed ushort joints[4];
        /// <summary>Indices into the model's joints.</summary>
        public Span<ushort> Joints => MemoryMarshal.CreateSpan(ref joints[0], 4);
        /// <summary>The weight of each of `joints`, in any order. The library scales them to sum to 1.</summary>
        public AetherFloat4 Weights;
    }

    /// <summary>What a morph target adds to one vertex at a weight of 1.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherVertexDelta
    {
        /// <summary>The vertex's index.</summary>
        public uint Vertex;
        /// <summary>Added to its position, in world units.</summary>
        public AetherFloat3 Position;
        /// <summary>Added to its normal.</summary>
        public AetherFloat3 Normal;
        /// <summary>Added to its tangent's xyz.</summary>
        public AetherFloat3 Tangent;
    }

    /// <summary>A morph target of a host's mesh. An expression of the same name drives it, so one called "aa" follows visemes.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherMorphArrays
    {
        /// <summary>May be null. Morphs of different meshes may share a name.</summary>
        public byte* Name;
        /// <summary>The vertices that it moves, in any order, counting from the mesh's first vertex.</summary>
        public AetherVertexDelta* Deltas;
        /// <summary>The length of `deltas`. With 0, the library only computes the morph's weight, and the host deforms its own mesh.</summary>
        public nuint DeltaCount;
    }

    /// <summary>One of a host's meshes. It becomes one submesh, with the default material.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherMeshArrays
    {
        /// <summary>The size of this struct in bytes, as its `_default` call sets it.</summary>
        public uint StructSize;
        /// <summary>The length of `vertices`. Default: 0.</summary>
        public uint VertexCount;
        /// <summary>The length of `indices`, a multiple of 3. Default: 0.</summary>
        public uint IndexCount;
        /// <summary>The length of `morphs`. Default: 0.</summary>
        public uint MorphCount;
        /// <summary>The mesh's name, or null. Default: null.</summary>
        public byte* Name;
        /// <summary>The vertices. Default: null.</summary>
        public AetherSkinVertex* Vertices;
        /// <summary>Two floats for each vertex, or null. Default: null.</summary>
        public float* Uvs;
        /// <summary>Three for each triangle, counting from this mesh's first vertex. Default: null.</summary>
        public uint* Indices;
        /// <summary>The morph targets. Default: null.</summary>
        public AetherMorphArrays* Morphs;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherMeshArrays Default { get { AetherMeshArrays own; AetherException.Check(AetherNative.aether_mesh_arrays_default(&own, (nuint)sizeof(AetherMeshArrays))); return own; } }
    }

    /// <summary>A host's skeleton and meshes, for `aether_model_create`.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherModelArrays
    {
        /// <summary>The size of this struct in bytes, as its `_default` call sets it.</summary>
        public uint StructSize;
        /// <summary>The length of `bones`. Default: 0.</summary>
        public uint BoneCount;
        /// <summary>The length of `joints`. With 0, there is a joint for each bone, bound in the rest pose. Default: 0.</summary>
        public uint JointCount;
        /// <summary>The length of `meshes`. With 0, the model can be posed but not skinned. Default: 0.</summary>
        public uint MeshCount;
        /// <summary>The skeleton at rest. Default: null.</summary>
        public AetherRigBone* Bones;
        /// <summary>A name for each bone, from which the humanoid map is guessed. The array, or any name, may be null. Default: null.</summary>
        public byte** BoneNames;
        /// <summary>The joints that the vertices are bound to. Default: null.</summary>
        public AetherJoint* Joints;
        /// <summary>The meshes. Default: null.</summary>
        public AetherMeshArrays* Meshes;
        /// <summary>The bytes from one of `meshes` to the next, usually `sizeof(AetherMeshArrays)`. Set it if there are meshes. Default: 0.</summary>
        public nuint MeshStride;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherModelArrays Default { get { AetherModelArrays own; AetherException.Check(AetherNative.aether_model_arrays_default(&own, (nuint)sizeof(AetherModelArrays))); return own; } }
    }

    /// <summary>A buffer or an image that a `.gltf` keeps in a separate file.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherFile
    {
        /// <summary>The file's name, as `aether_file_list_external` gives it.</summary>
        public byte* Name;
        /// <summary>The file's contents.</summary>
        public void* Bytes;
        /// <summary>The length of `bytes`.</summary>
        public nuint Size;
    }

    /// <summary>A correction to the humanoid map, which says which of a model's bones plays which human bone.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherHumanBoneOverride
    {
        /// <summary>An `AETHER_HUMAN_BONE_`.</summary>
        public AetherHumanBone HumanBone;
        /// <summary>The index of the bone that plays it, or `AETHER_NONE` to leave it out.</summary>
        public uint Bone;
    }

    /// <summary>How to load a model. Each `max_` field is an inclusive limit that protects the host from a stranger's file. It is checked before the memory that it guards is allocated.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherLoadOptions
    {
        /// <summary>The size of this struct in bytes, as its `_default` call sets it.</summary>
        public uint StructSize;
        /// <summary>The `AETHER_SPACE_` of the worlds that will use the model. Default: glTF's.</summary>
        public AetherSpace Space;
        /// <summary>The bytes of the file and of its external files together. Default: 256 MiB.</summary>
        public ulong MaxFileBytes;
        /// <summary>The bytes of all that the load parses, decompresses or builds. It also limits the memory for decoding any one image later. Default: 640 MiB.</summary>
        public ulong MaxDecodedBytes;
        /// <summary>Nodes, each of which becomes a bone. Default: 16,384.</summary>
        public ulong MaxNodes;
        /// <summary>Nodes on the longest path from a root. Default: 256.</summary>
        public ulong MaxDepth;
        /// <summary>Vertices, counting a mesh once for each node that draws it. Default: 1,000,000.</summary>
        public ulong MaxVertices;
        /// <summary>Triangles, counted as the vertices are. Default: 2,000,000.</summary>
        public ulong MaxTriangles;
        /// <summary>Vertices moved, summed over the morph targets. Default: 6,000,000.</summary>
        public ulong MaxMorphDeltas;
        /// <summary>Texels along either side of an image. Default: 16,384.</summary>
        public ulong MaxImageSize;
        /// <summary>The external files of a `.gltf`. Default: null.</summary>
        public AetherFile* Files;
        /// <summary>The length of `files`. Default: 0.</summary>
        public nuint FileCount;
        /// <summary>Corrections to the humanoid map that the file declares or the library guesses. Default: null.</summary>
        public AetherHumanBoneOverride* HumanBones;
        /// <summary>The length of `human_bones`. Default: 0.</summary>
        public nuint HumanBoneCount;
        /// <summary>`AETHER_LOAD_` flags. Default: none.</summary>
        public AetherLoadFlags Flags;
        /// <summary>An `AETHER_BVH_UP_`. Default: guess.</summary>
        public AetherBvhUp BvhUp;
        /// <summary>A BVH file's unit of length in metres, from 0.000001 to 1,000, or 0 to guess it. Default: 0.</summary>
        public float BvhUnit;
        /// <summary>An `AETHER_BVH_ROOT_`. Default: guess.</summary>
        public AetherBvhRoot BvhRoot;
        /// <summary>An `AETHER_BVH_REST_`. Default: guess.</summary>
        public AetherBvhRest BvhRest;
        /// <summary>If `bvh_rest` asks for a frame, that frame's index from 0. Default: 0.</summary>
        public uint BvhRestFrame;
        /// <summary>Must be 0. Default: 0.</summary>
        public uint Reserved;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherLoadOptions Default { get { AetherLoadOptions own; AetherException.Check(AetherNative.aether_load_options_default(&own, (nuint)sizeof(AetherLoadOptions))); return own; } }
    }

    /// <summary>A handle to a loaded avatar file. A model never changes, and any threads and worlds may share it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherModelId
    {
        /// <summary>Opaque. Zero is null.</summary>
        public ulong Id;
    }

    /// <summary>The trackers at one instant, in the play space: relative to the avatar's root, with the floor at height 0.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherTrackingFrame
    {
        /// <summary>The size of this struct in bytes. Default: the `size` given to `aether_tracking_frame_default`.</summary>
        public uint StructSize;
        /// <summary>The `AETHER_TRACKER_` bits of the poses that are present. The body follows none unless it has the head. Default: 0.</summary>
        public AetherTracker Tracked;
        /// <summary>The head joint, at the base of the skull. Default: identity.</summary>
        public AetherPose Head;
        /// <summary>The left wrist. Default: identity.</summary>
        public AetherPose LeftHand;
        /// <summary>The right wrist. Default: identity.</summary>
        public AetherPose RightHand;
        /// <summary>The hips joint. Default: identity.</summary>
        public AetherPose Hips;
        /// <summary>The left ankle. Default: identity.</summary>
        public AetherPose LeftFoot;
        /// <summary>The right ankle. Default: identity.</summary>
        public AetherPose RightFoot;
        /// <summary>The highest joint of the spine below the neck. Default: identity.</summary>
        public AetherPose Chest;
        /// <summary>The left elbow, which rotates with the forearm. Default: identity.</summary>
        public AetherPose LeftElbow;
        /// <summary>The right elbow, which rotates with the forearm. Default: identity.</summary>
        public AetherPose RightElbow;
        /// <summary>The left knee, which rotates with the shin. Default: identity.</summary>
        public AetherPose LeftKnee;
        /// <summary>The right knee, which rotates with the shin. Default: identity.</summary>
        public AetherPose RightKnee;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherTrackingFrame Default { get { AetherTrackingFrame own; AetherException.Check(AetherNative.aether_tracking_frame_default(&own, (nuint)sizeof(AetherTrackingFrame))); return own; } }
    }

    /// <summary>A mouth's shape, as a mix of visemes. All zeros is a closed mouth.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherVisemes
    {
        private fixed float weights[15];
        /// <summary>A weight from 0 to 1 for each `AETHER_VISEME_`. Other values are clamped, and NaN counts as 0.</summary>
        public Span<float> Weights => MemoryMarshal.CreateSpan(ref weights[0], 15);
    }

    /// <summary>The switches for what an avatar does by itself. Each is off at 0, and on at any other value.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherBehavior
    {
        /// <summary>The size of this struct in bytes. Default: the `size` given to `aether_behavior_default`.</summary>
        public uint StructSize;
        /// <summary>The avatar blinks every few seconds. Default: 1.</summary>
        public uint Blinks;
        /// <summary>The eyes dart a little around the direction of the gaze. Default: 1.</summary>
        public uint Saccades;
        /// <summary>The model's node constraints apply. Default: 1.</summary>
        public uint Constraints;
        /// <summary>Spring bones swing, unless the model has more of them than the world's minimum rating allows. Default: 1.</summary>
        public uint Springs;
        /// <summary>Other avatars' hands push this avatar's spring bones. Default: 1.</summary>
        public uint Touchable;
        /// <summary>The random seed of blinks, saccades and sway. With 0, the world gives each avatar a different one. Default: 0.</summary>
        public ulong Seed;
        /// <summary>The avatar's own hands push its spring bones. Default: 0.</summary>
        public uint SpringsHitOwnHands;
        /// <summary>Spring bones stay above the ground. Default: 0.</summary>
        public uint SpringsHitFloor;
        /// <summary>The brows rise on words that the avatar's voice stresses, unless the face is tracked. Default: 1.</summary>
        public uint SpeechBrows;
        /// <summary>The head nods and sways with the avatar's voice, unless the face is tracked, or trackers, packets, a target or an override place the head. Default: 1.</summary>
        public uint SpeechHead;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherBehavior Default { get { AetherBehavior own; AetherException.Check(AetherNative.aether_behavior_default(&own, (nuint)sizeof(AetherBehavior))); return own; } }
    }

    /// <summary>How a body follows its trackers. Each switch is off at 0, and on at any other value.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherBodyConfig
    {
        /// <summary>The size of this struct in bytes. Default: the `size` given to `aether_body_config_default`.</summary>
        public uint StructSize;
        /// <summary>The `AETHER_SPINE_LOCK_` that says which end of the spine stays on its tracker. Default: the head.</summary>
        public AetherSpineLock Lock;
        /// <summary>A neural network corrects the posture. With 0, rules alone decide it. Default: 1.</summary>
        public uint Learned;
        /// <summary>How much the trunk and head follow their trackers, from 0, which follows the animation, to 1. Default: 1.</summary>
        public float TrunkWeight;
        /// <summary>How much the left and the right arm follow their trackers, from 0 to 1. An arm with no tracker follows the animation anyway. Default: 1 for both.</summary>
        public AetherFloat2 ArmWeights;
        /// <summary>How much the left and the right leg follow the tracked body, from 0 to 1. At 0, the animation's feet are set down under the tracked body. Default: 1 for both.</summary>
        public AetherFloat2 LegWeights;
        /// <summary>The arms stay out of the trunk, the head and tracked thighs. Default: 1.</summary>
        public uint AvoidBody;
        /// <summary>The whole mesh stays above the floor. With 0, only the soles do. Default: 1.</summary>
        public uint AvoidFloor;
        /// <summary>Once calibrated, the avatar's palm goes to the user's palm. With 0, wrist goes to wrist. Default: 1.</summary>
        public uint MatchPalms;
        /// <summary>Once calibrated, the arms change their length so that they straighten when the user's do. Default: 1.</summary>
        public uint FitArms;
        /// <summary>A hand's roll and position guide its elbow, and the elbow cannot flip. Default: 1.</summary>
        public uint GuideElbows;
        /// <summary>The forearm takes part of the wrist's twist even with the thumb down. Default: 1.</summary>
        public uint RelaxWrists;
        /// <summary>Once calibrated, an arm falls to the side when its controller has been put down. Default: 1.</summary>
        public uint DropIdleHands;
        /// <summary>Finger curls go from a flat hand to a fist, whatever the hand's rest pose. With 0, the fingers bend from the rest pose. Default: 1.</summary>
        public uint FitFingers;
        /// <summary>Once calibrated, the trunk leans to keep the eyes of a large head at the headset. With 0, the eyes leave the headset as the head nods. Default: 1.</summary>
        public uint HoldView;
        /// <summary>Untracked feet stay planted while the user stands and sways, and the knees cannot flip. Default: 1.</summary>
        public uint SteadyFeet;
        /// <summary>Calibration corrects for rolled palms and drooping arms in the user's T-pose. Set it before calibrating. Default: 1.</summary>
        public uint StraightenTPose;
        /// <summary>1 to use `grip_angle`. With 0, the angle is measured in the T-pose, or is 60 degrees after a calibration with no T-pose. Default: 0.</summary>
        public uint HasGripAngle;
        /// <summary>The angle from the fingers to the forward axis of an OpenXR grip pose, from 0 to pi / 2 radians. Give 0 for OpenXR's `grip_surface`: the pose is then also taken to lie on the palm, and not inside a handle. Default: 0.</summary>
        public float GripAngle;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherBodyConfig Default { get { AetherBodyConfig own; AetherException.Check(AetherNative.aether_body_config_default(&own, (nuint)sizeof(AetherBodyConfig))); return own; } }
    }

    /// <summary>How far a joint may rotate from its rest pose. The axes are the joint's own, and are the same in every space: X is the hinge, about which a positive angle flexes, and Y runs along the bone. Y and Z are mirrored on the avatar's right, so the same limits serve both sides.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherJointConstraint
    {
        /// <summary>An index into the chain, or into the bones of an avatar's model.</summary>
        public uint Bone;
        /// <summary>The least angles about X, Y and Z, in radians.</summary>
        public AetherFloat3 MinAngle;
        /// <summary>The greatest angles about X, Y and Z, in radians. Each is at least its minimum.</summary>
        public AetherFloat3 MaxAngle;
        /// <summary>The greatest twist in either direction, in radians, 0 or more. The tighter of this and the Y range holds.</summary>
        public float TwistLimit;
    }

    /// <summary>The plane of the ground under one foot, relative to the avatar's root.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherGround
    {
        /// <summary>Any point of the plane, in world units.</summary>
        public AetherFloat3 Point;
        /// <summary>The plane's upward normal, of any length, within 75 degrees of the vertical.</summary>
        public AetherFloat3 Normal;
    }

    /// <summary>A foot's landing. Avatars that follow trackers raise footsteps, whether or not their feet are tracked, and so do avatars that play packets.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherFootstep
    {
        /// <summary>How many bytes of this struct the library wrote.</summary>
        public uint StructSize;
        /// <summary>The `AETHER_SIDE_` of the foot.</summary>
        public AetherSide Side;
        /// <summary>The avatar that stepped. Null if no footstep was waiting.</summary>
        public AetherAvatarId Avatar;
        /// <summary>The point on the ground under the ankle, in the world.</summary>
        public AetherFloat3 Position;
        /// <summary>Always 0.</summary>
        public uint Reserved;
    }

    /// <summary>What a calibration measured.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherCalibrationInfo
    {
        /// <summary>How many bytes of this struct the library wrote.</summary>
        public uint StructSize;
        /// <summary>The headset's height above the floor, in world units.</summary>
        public float EyeHeight;
        /// <summary>The distance from wrist to wrist, in world units.</summary>
        public float ArmSpan;
        private fixed uint roles[11];
        /// <summary>For each pose of an `AetherTrackingFrame`, in order, the `AETHER_TRACKER_` bit of the joint that its device is strapped to, or 0 if the calibration has no device there.</summary>
        public Span<AetherTracker> Roles => MemoryMarshal.Cast<uint, AetherTracker>(MemoryMarshal.CreateSpan(ref roles[0], 11));
    }

    /// <summary>What a host needs to place its camera rig. To make a tracked point relative to the avatar's root, raise it by `play_lift`, multiply it by `play_scale`, and then transform it by `seat_offset`. Lengths are in world units.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherViewpoint
    {
        /// <summary>How many bytes of this struct the library wrote.</summary>
        public uint StructSize;
        /// <summary>The point between the avatar's eyes as last solved, relative to the root.</summary>
        public AetherFloat3 Position;
        /// <summary>The height of the eyes when the avatar stands.</summary>
        public float EyeHeight;
        /// <summary>The scale of the play space about the root. It is 1 unless the avatar has been resized.</summary>
        public float PlayScale;
        /// <summary>How far the play space is raised. It is 0 unless the calibration is by arm span or seated.</summary>
        public float PlayLift;
        /// <summary>1 if the viewpoint was guessed from the model's shape, because the file has neither a viewpoint nor eye bones, and the host has set none. Otherwise 0.</summary>
        public uint IsGuessed;
        /// <summary>The viewpoint in the model's T-pose, at the model's own size, as `aether_avatar_set_viewpoint` takes it.</summary>
        public AetherFloat3 ModelPosition;
        /// <summary>Where a seat has moved the play space, relative to the root. It is identity while the avatar is not seated.</summary>
        public AetherPose SeatOffset;
    }

    /// <summary>One of a model's animation clips.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherClip
    {
        /// <summary>The bytes of this struct that the library wrote.</summary>
        public uint StructSize;
        /// <summary>The time of the clip's last key, in seconds.</summary>
        public float Duration;
    }

    /// <summary>A handle to a snapshot: the results of one update of a world, which never change.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherSnapshotId
    {
        /// <summary>Opaque. Zero is null.</summary>
        public ulong Id;
    }

    /// <summary>The cost of one pass of the last update.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherPassProfile
    {
        /// <summary>How many bytes of this struct the library wrote.</summary>
        public uint StructSize;
        /// <summary>The time that the pass took, summed over the threads that ran it.</summary>
        public float Seconds;
        /// <summary>How many avatars went through the pass.</summary>
        public uint Avatars;
        private fixed byte name[20];
        /// <summary>The pass's name, such as "animation" or "springs". Later releases may have other passes.</summary>
        public string Name => Utf8.Decode(MemoryMarshal.CreateSpan(ref name[0], 20));
    }

    /// <summary>A line for the host to draw.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherDebugLine
    {
        /// <summary>How many bytes of this struct the library wrote.</summary>
        public uint StructSize;
        /// <summary>The `AETHER_DEBUG_` that says what the line shows.</summary>
        public AetherDebugKind Kind;
        /// <summary>One end, in the world.</summary>
        public AetherFloat3 Start;
        /// <summary>The other end, in the world.</summary>
        public AetherFloat3 End;
        /// <summary>A colour for the line's kind, in linear RGB.</summary>
        public AetherFloat3 Color;
    }

    /// <summary>A quad that shows a picture of an avatar from its model's atlas. It is in the world, in world units, and its corners are `center` plus or minus `right`, plus or minus `up`.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherBillboard
    {
        /// <summary>The bytes of this struct that the library wrote.</summary>
        public uint StructSize;
        /// <summary>The tier's weight: 1, or less during a fade.</summary>
        public float Weight;
        /// <summary>The avatar that the quad shows.</summary>
        public AetherAvatarId Avatar;
        /// <summary>The middle of the quad.</summary>
        public AetherFloat3 Center;
        /// <summary>From the middle to the right edge, as the camera sees it.</summary>
        public AetherFloat3 Right;
        /// <summary>From the middle to the top edge.</summary>
        public AetherFloat3 Up;
        /// <summary>The atlas's UV at the quad's top left corner.</summary>
        public AetherFloat2 UvTopLeft;
        /// <summary>The atlas's UV at the quad's bottom right corner.</summary>
        public AetherFloat2 UvBottomRight;
        /// <summary>How many times the avatar's model had been changed by this update, which tells a render thread whose atlas to use.</summary>
        public uint ModelSwaps;
    }

    /// <summary>A coloured disc that stands for a very distant avatar.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherDot
    {
        /// <summary>The bytes of this struct that the library wrote.</summary>
        public uint StructSize;
        /// <summary>The tier's weight: 1, or less during a fade.</summary>
        public float Weight;
        /// <summary>The avatar that the disc stands for.</summary>
        public AetherAvatarId Avatar;
        /// <summary>The disc's centre in the world, halfway up the body, in world units.</summary>
        public AetherFloat3 Position;
        /// <summary>The radius at which the disc covers about as much as the body, in world units.</summary>
        public float Radius;
        /// <summary>Linear RGB and a 1: the mean colour of the model's atlas, or without one, of its materials.</summary>
        public AetherFloat4 Color;
    }

    /// <summary>How a clip plays as an emote.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherEmote
    {
        /// <summary>The size of this struct in bytes. Default: the `size` given to `aether_emote_default`.</summary>
        public uint StructSize;
        /// <summary>1 to repeat the clip until the emote is stopped, or 0 to play it once. Default: 0.</summary>
        public uint Loops;
        /// <summary>The `AETHER_EMOTE_MASK_` bits of the parts to move, at least one. Bones that the clip has no track for are left alone. Default: all.</summary>
        public AetherEmoteMask Mask;
        /// <summary>The seconds that fading in takes, from 0 to 60. Default: 0.4.</summary>
        public float FadeIn;
        /// <summary>The seconds that fading out takes, as the clip ends or once it is stopped, from 0 to 60. Default: 0.4.</summary>
        public float FadeOut;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherEmote Default { get { AetherEmote own; AetherException.Check(AetherNative.aether_emote_default(&own, (nuint)sizeof(AetherEmote))); return own; } }
    }

    /// <summary>Where the GPU writes a mesh's vertices. An offset is the bytes from the start of the output to the first vertex's attribute, and a stride the bytes from one vertex's to the next.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherGpuLayout
    {
        /// <summary>The bytes of this struct that the library wrote.</summary>
        public uint StructSize;
        /// <summary>The bytes of the whole output, for the vertex count rounded up to a multiple of four.</summary>
        public uint Size;
        /// <summary>The offset of the positions. Each is three floats, in world units and relative to the avatar's root.</summary>
        public uint PositionOffset;
        /// <summary>The stride of the positions.</summary>
        public uint PositionStride;
        /// <summary>The offset of the normals. Each is three floats, or four bytes if packed.</summary>
        public uint NormalOffset;
        /// <summary>The stride of the normals.</summary>
        public uint NormalStride;
        /// <summary>The offset of the tangents. Each is four floats, or four bytes if packed.</summary>
        public uint TangentOffset;
        /// <summary>The stride of the tangents.</summary>
        public uint TangentStride;
        /// <summary>The offset of the previous positions, or 0 if the format has none.</summary>
        public uint PreviousPositionOffset;
        /// <summary>The stride of the previous positions, or 0 if the format has none.</summary>
        public uint PreviousPositionStride;
    }

    /// <summary>A clip, and the name by which a graph's JSON refers to it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherNamedClip
    {
        /// <summary>The name in the JSON. Never null.</summary>
        public byte* Name;
        /// <summary>The model that has the clip, in any space.</summary>
        public AetherModelId Model;
        /// <summary>An index into that model's clips.</summary>
        public uint Clip;
        /// <summary>Padding, which is not read.</summary>
        public uint Reserved;
    }

    /// <summary>A handle to an animation graph of states, transitions and clips. A graph never changes, and avatars may share it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherGraphId
    {
        /// <summary>Opaque. Zero is null.</summary>
        public ulong Id;
    }

    /// <summary>A state of a graph that is playing.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherStateWeight
    {
        /// <summary>The state's index in its layer's `states` in the JSON.</summary>
        public uint State;
        /// <summary>The state's weight in its layer, above 0 and up to 1.</summary>
        public float Weight;
    }

    /// <summary>An event that an avatar's graph has raised.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherAnimationEvent
    {
        /// <summary>How many bytes of this struct the library wrote.</summary>
        public uint StructSize;
        /// <summary>The event's index, as `aether_graph_find_event` gives it.</summary>
        public uint Event;
        /// <summary>The avatar that raised it. Null if no event was waiting.</summary>
        public AetherAvatarId Avatar;
    }

    /// <summary>A pose that fits any humanoid. Every rotation is identity in a T-pose that faces forward with the palms down.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherHumanoidPose
    {
        /// <summary>The size of this struct in bytes. Default: the `size` given to `aether_humanoid_pose_default`.</summary>
        public uint StructSize;
        /// <summary>The `AETHER_RELATIVE_TO_` of the rotations. A parent is the one that the bone has in a complete humanoid, as in the VMC protocol. Body tracking gives rotations relative to the root. Default: the parent.</summary>
        public AetherRelativeTo RelativeTo;
        /// <summary>The position of the hips joint, relative to the avatar's root, in world units. It is not scaled to the avatar's size. All zeros means missing, and leaves the hips at rest. Default: all zeros.</summary>
        public AetherFloat3 Hips;
        private fixed float rotations[220];
        /// <summary>A quaternion for each of the 55 human bones, in the order of `AETHER_HUMAN_BONE_`. All zeros means missing, and makes the bone follow its parent. Default: all zeros.</summary>
        public Span<float> Rotations => MemoryMarshal.CreateSpan(ref rotations[0], 220);
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherHumanoidPose Default { get { AetherHumanoidPose own; AetherException.Check(AetherNative.aether_humanoid_pose_default(&own, (nuint)sizeof(AetherHumanoidPose))); return own; } }
    }

    /// <summary>A joint, and the bone that starts at it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherIkBone
    {
        /// <summary>The joint's pose in model space, and not relative to its parent.</summary>
        public AetherPose Pose;
        /// <summary>For a bone with no child, the distance to its tip, in the space's unit.</summary>
        public float Length;
        /// <summary>The parent's index in the same array, or `AETHER_NONE`. `aether_fabrik_solve` does not read it.</summary>
        public uint Parent;
    }

    /// <summary>The settings of `aether_fabrik_solve`.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherFabrikConfig
    {
        /// <summary>The size of this struct in bytes. Default: the `size` given to `aether_fabrik_config_default`.</summary>
        public uint StructSize;
        /// <summary>The `AETHER_SPACE_` of the bones and the target. Default: glTF's.</summary>
        public AetherSpace Space;
        /// <summary>The most iterations, each of a forward and a backward pass. More than 1,000 counts as 1,000. Default: 10.</summary>
        public uint MaxIterations;
        /// <summary>The distance from the target that counts as reaching it, 0 or more, in metres in every space. Default: 0.001.</summary>
        public float Tolerance;
        /// <summary>The chain's bones in their rest pose, from which limits are measured, or null if the chain is at rest now. Default: null.</summary>
        public AetherIkBone* Rest;
        /// <summary>The limits on the chain's joints. A limit wins over reaching the target. Default: null.</summary>
        public AetherJointConstraint* Constraints;
        /// <summary>How many limits there are. Default: 0.</summary>
        public nuint ConstraintCount;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherFabrikConfig Default { get { AetherFabrikConfig own; AetherException.Check(AetherNative.aether_fabrik_config_default(&own, (nuint)sizeof(AetherFabrikConfig))); return own; } }
    }

    /// <summary>How close a solve came to its targets.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherIkResult
    {
        /// <summary>How many bytes of this struct the library wrote.</summary>
        public uint StructSize;
        /// <summary>1 if every target was reached within the tolerance, and otherwise 0.</summary>
        public uint Reached;
        /// <summary>The iterations that a chain took. It is 0 for a body, and for a chain that was solved in closed form.</summary>
        public uint Iterations;
        /// <summary>The largest distance left between a joint and its target, in the space's unit.</summary>
        public float Distance;
    }

    /// <summary>A user's measurements.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherProportions
    {
        /// <summary>How many bytes of this struct the library wrote.</summary>
        public uint StructSize;
        /// <summary>The height of the head joint above the floor, in the space's unit.</summary>
        public float Height;
        /// <summary>The distance from wrist to wrist, in the space's unit.</summary>
        public float ArmSpan;
    }

    /// <summary>A handle to work that a world hands to the host's job dispatcher.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherJobsId
    {
        /// <summary>Opaque. Zero is null.</summary>
        public ulong Id;
    }

    /// <summary>The distances at which detail changes. They are in metres in every space, and for an avatar whose eyes are 1.6 m high: a world scales them to each avatar's size.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherLodConfig
    {
        /// <summary>The size of this struct in bytes, as its `_default` call sets it.</summary>
        public uint StructSize;
        /// <summary>The distances within which an avatar becomes a full mesh, a simplified mesh and a billboard. Beyond the last it is a dot. They must rise from 0. Default: 5, 30 and 100.</summary>
        public AetherFloat3 Thresholds;
        /// <summary>How far past a threshold an avatar must go before it loses detail, 0 or more. Default: 2.</summary>
        public float Hysteresis;
        /// <summary>The seconds that a fade between tiers takes, 0 or more. Default: 0.3.</summary>
        public float TransitionDuration;
        /// <summary>The distance beyond which fingers stop moving and keep their shape. If it is negative, they stop where the full mesh ends. An avatar whose tier is pinned, or lowered by the world's budget, treats this and the next two as negative. Default: -1.</summary>
        public float FingerDistance;
        /// <summary>The distance beyond which gaze, blinks, speech and face tracking stop. If it is negative, only gaze and the gestures of speech stop, where the full mesh ends. Default: -1.</summary>
        public float FaceDistance;
        /// <summary>The distance beyond which spring bones stop. If it is negative, they stop where the full mesh ends. Default: -1.</summary>
        public float SpringDistance;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherLodConfig Default { get { AetherLodConfig own; AetherException.Check(AetherNative.aether_lod_config_default(&own, (nuint)sizeof(AetherLodConfig))); return own; } }
    }

    /// <summary>A material's parameters, with glTF's and VRM 1.0's meanings, to which those of VRM 0.x are converted. Colours are linear. The `mtoon_` fields apply only to MToon shading.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherMaterial
    {
        /// <summary>The bytes of this struct that the library wrote.</summary>
        public uint StructSize;
        /// <summary>An `AETHER_SHADING_`.</summary>
        public AetherShading Shading;
        /// <summary>RGBA.</summary>
        public AetherFloat4 BaseColor;
        /// <summary>PBR's metalness, 0 to 1.</summary>
        public float Metallic;
        /// <summary>PBR's roughness, 0 to 1.</summary>
        public float Roughness;
        /// <summary>The emitted colour times the emissive strength, so it may exceed 1.</summary>
        public AetherFloat3 Emissive;
        /// <summary>An `AETHER_ALPHA_`.</summary>
        public AetherAlpha AlphaMode;
        /// <summary>The alpha below which a masked material discards a pixel.</summary>
        public float AlphaCutoff;
        /// <summary>1 if back faces are drawn.</summary>
        public uint DoubleSided;
        /// <summary>1 if a blended surface writes depth.</summary>
        public uint MtoonTransparentWithZWrite;
        /// <summary>The draw order among blended materials, from -9, which is first, to 9.</summary>
        public int MtoonRenderQueueOffset;
        /// <summary>The colour of the side that faces away from the light.</summary>
        public AetherFloat3 MtoonShadeColor;
        /// <summary>Moves the border between lit and shaded. More gives more lit.</summary>
        public float MtoonShadingShift;
        /// <summary>The sharpness of that border, 0 to 1.</summary>
        public float MtoonShadingToony;
        /// <summary>How far ambient light is made the same from all directions, 0 to 1.</summary>
        public float MtoonGiEqualization;
        /// <summary>Multiplies the matcap texture.</summary>
        public AetherFloat3 MtoonMatcapColor;
        /// <summary>The colour of the rim light.</summary>
        public AetherFloat3 MtoonRimColor;
        /// <summary>How far the scene's light tints the rim, 0 to 1.</summary>
        public float MtoonRimLightingMix;
        /// <summary>The rim's Fresnel exponent. More gives a narrower rim.</summary>
        public float MtoonRimFresnelPower;
        /// <summary>Added to the rim's Fresnel term. More gives a wider rim.</summary>
        public float MtoonRimLift;
        /// <summary>An `AETHER_OUTLINE_`.</summary>
        public AetherOutline MtoonOutlineMode;
        /// <summary>The outline's width, in the unit that `mtoon_outline_mode` names.</summary>
        public float MtoonOutlineWidth;
        /// <summary>The colour of the outline.</summary>
        public AetherFloat3 MtoonOutlineColor;
        /// <summary>How far the surface's shading tints the outline, 0 to 1.</summary>
        public float MtoonOutlineLightingMix;
        /// <summary>How far the UVs scroll in a second, along U and along V.</summary>
        public AetherFloat2 MtoonUvScroll;
        /// <summary>How fast the UVs rotate about the middle of the texture, in radians a second.</summary>
        public float MtoonUvRotationSpeed;
    }

    /// <summary>A material's use of a texture in one slot. UVs are scaled, then rotated, then offset.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherTextureBinding
    {
        /// <summary>The bytes of this struct that the library wrote.</summary>
        public uint StructSize;
        /// <summary>An `AETHER_SLOT_`.</summary>
        public AetherSlot Slot;
        /// <summary>An index into the textures.</summary>
        public uint Texture;
        /// <summary>0 for the first UVs, 1 for the second.</summary>
        public uint UvSet;
        /// <summary>Multiplies U and V.</summary>
        public AetherFloat2 Scale;
        /// <summary>In radians: (u, v) becomes (u cos + v sin, v cos - u sin).</summary>
        public float Rotation;
        /// <summary>Added to U and V.</summary>
        public AetherFloat2 Offset;
        /// <summary>The normal scale, occlusion strength or shading shift scale. 1 in other slots.</summary>
        public float Strength;
    }

    /// <summary>An image with its sampler.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherTexture
    {
        /// <summary>The bytes of this struct that the library wrote.</summary>
        public uint StructSize;
        /// <summary>An index into the images, or `AETHER_NONE` if the file names none.</summary>
        public uint Image;
        private fixed uint wrap[2];
        /// <summary>An `AETHER_WRAP_` along U and along V.</summary>
        public Span<AetherWrap> Wrap => MemoryMarshal.Cast<uint, AetherWrap>(MemoryMarshal.CreateSpan(ref wrap[0], 2));
        /// <summary>1 if the texture is magnified with nearest-neighbour filtering, and 0 if with linear.</summary>
        public uint Nearest;
        /// <summary>The image's width in texels. 0 if the image is missing or its format is unknown.</summary>
        public uint Width;
        /// <summary>The image's height, likewise.</summary>
        public uint Height;
    }

    /// <summary>The present value of a material's property that expressions can change.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherMaterialValue
    {
        /// <summary>An index into the materials.</summary>
        public uint Material;
        /// <summary>An `AETHER_PROPERTY_`.</summary>
        public AetherProperty Property;
        /// <summary>The value, in the form that the property's constant describes.</summary>
        public AetherFloat4 Value;
    }

    /// <summary>The mesh of one glTF node, as ranges of the model's vertices, submeshes and morph targets.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherMesh
    {
        /// <summary>The bytes of this struct that the library wrote.</summary>
        public uint StructSize;
        /// <summary>The index of the mesh's first vertex among the model's.</summary>
        public uint FirstVertex;
        /// <summary>The number of its vertices.</summary>
        public uint VertexCount;
        /// <summary>The index of its first submesh among the model's.</summary>
        public uint FirstSubmesh;
        /// <summary>The number of its submeshes.</summary>
        public uint SubmeshCount;
        /// <summary>The index of its first morph target among the model's.</summary>
        public uint FirstMorph;
        /// <summary>The number of its morph targets.</summary>
        public uint MorphCount;
    }

    /// <summary>The triangles of a mesh that share a material.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherSubmesh
    {
        /// <summary>The bytes of this struct that the library wrote.</summary>
        public uint StructSize;
        /// <summary>Where the submesh starts in the model's indices.</summary>
        public uint FirstIndex;
        /// <summary>The number of its indices: three for each triangle.</summary>
        public uint IndexCount;
        /// <summary>An index into the materials, or `AETHER_NONE` for glTF's default material.</summary>
        public uint Material;
        /// <summary>How many indices to draw from `first_index` in the avatar's own first-person view. Unless the file says otherwise, those are the triangles that the head does not move.</summary>
        public uint FirstPersonCount;
        /// <summary>How many indices to draw in every other view: `index_count` or 0.</summary>
        public uint ThirdPersonCount;
    }

    /// <summary>A morph target, also called a blend shape.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherMorph
    {
        /// <summary>The bytes of this struct that the library wrote.</summary>
        public uint StructSize;
        /// <summary>The number of vertices that it moves.</summary>
        public uint DeltaCount;
        /// <summary>Its weight at rest.</summary>
        public float DefaultWeight;
    }

    /// <summary>A model's thumbnail, the lengths of its lists of credits, and its licence terms. The terms are VRM 1.0's, to which those of VRM 0.x are converted. The library does not enforce them.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherMeta
    {
        /// <summary>The bytes of this struct that the library wrote.</summary>
        public uint StructSize;
        /// <summary>The thumbnail's index among the images, or `AETHER_NONE`.</summary>
        public uint Thumbnail;
        /// <summary>The number of authors, whom `aether_model_get_text` names.</summary>
        public uint AuthorCount;
        /// <summary>The number of works that the model derives from.</summary>
        public uint ReferenceCount;
        /// <summary>The number of addresses of further terms.</summary>
        public uint OtherLicenseUrlCount;
        /// <summary>1 if the model states terms. 0 for one that is not a VRM, and the fields below are then the most restrictive.</summary>
        public uint HasTerms;
        /// <summary>An `AETHER_WEARERS_`.</summary>
        public AetherWearers Wearers;
        /// <summary>An `AETHER_COMMERCIAL_USE_`.</summary>
        public AetherCommercialUse CommercialUse;
        /// <summary>An `AETHER_MODIFICATION_`.</summary>
        public AetherModification Modification;
        /// <summary>1 if the model may be passed on to others.</summary>
        public uint AllowsRedistribution;
        /// <summary>1 if its authors need not be credited.</summary>
        public uint AllowsNoCredit;
        /// <summary>1 if it may appear in very violent content.</summary>
        public uint AllowsViolence;
        /// <summary>1 if it may appear in very sexual content.</summary>
        public uint AllowsSexualUse;
        /// <summary>1 if it may appear in political or religious content.</summary>
        public uint AllowsPoliticalUse;
        /// <summary>1 if it may appear in antisocial or hateful content.</summary>
        public uint AllowsAntisocialUse;
    }

    /// <summary>A model's space, its rating, and the lengths of its lists.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherModelInfo
    {
        /// <summary>The bytes of this struct that the library wrote.</summary>
        public uint StructSize;
        /// <summary>The `AETHER_SPACE_` that the model was loaded in.</summary>
        public AetherSpace Space;
        /// <summary>The model's `AETHER_RATING_` under the default budgets. A world rates it again under its own.</summary>
        public AetherRating Rating;
        /// <summary>Bones: one for each glTF node.</summary>
        public uint BoneCount;
        /// <summary>Joints: the entries of the skinning palette.</summary>
        public uint JointCount;
        /// <summary>Meshes.</summary>
        public uint MeshCount;
        /// <summary>Submeshes, of all meshes.</summary>
        public uint SubmeshCount;
        /// <summary>Vertices, of all meshes.</summary>
        public uint VertexCount;
        /// <summary>Indices, of all submeshes: three for each triangle.</summary>
        public uint IndexCount;
        /// <summary>Morph targets, of all meshes.</summary>
        public uint MorphCount;
        /// <summary>Materials, without the default one.</summary>
        public uint MaterialCount;
        /// <summary>Textures: images with samplers.</summary>
        public uint TextureCount;
        /// <summary>Encoded images.</summary>
        public uint ImageCount;
        /// <summary>Expressions.</summary>
        public uint ExpressionCount;
        /// <summary>Animation clips.</summary>
        public uint ClipCount;
        /// <summary>Warnings from the load, which `aether_model_get_text` gives.</summary>
        public uint WarningCount;
    }

    /// <summary>For each cost in `AetherStats`, the most that still earns S, A, B and C, in that order.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherBudget
    {
        /// <summary>The size of this struct in bytes, as its `_default` call sets it.</summary>
        public uint StructSize;
        private fixed uint triangles[4];
        /// <summary>The most triangles. Default: 10,000; 25,000; 50,000; 75,000.</summary>
        public Span<uint> Triangles => MemoryMarshal.CreateSpan(ref triangles[0], 4);
        private fixed uint bones[4];
        /// <summary>The most bones. Default: 90; 150; 256; 400.</summary>
        public Span<uint> Bones => MemoryMarshal.CreateSpan(ref bones[0], 4);
        private fixed uint material_slots[4];
        /// <summary>The most material slots. Default: 2; 8; 16; 32.</summary>
        public Span<uint> MaterialSlots => MemoryMarshal.CreateSpan(ref material_slots[0], 4);
        private fixed uint texture_mib[4];
        /// <summary>The most MiB of textures. Default: 18; 40; 75; 150.</summary>
        public Span<uint> TextureMib => MemoryMarshal.CreateSpan(ref texture_mib[0], 4);
        private fixed uint vertices[4];
        /// <summary>The most vertices. Default: 30,000; 75,000; 150,000; 225,000.</summary>
        public Span<uint> Vertices => MemoryMarshal.CreateSpan(ref vertices[0], 4);
        private fixed uint morph_deltas[4];
        /// <summary>The most morph deltas. Default: 500,000; 1,000,000; 2,000,000; 4,000,000.</summary>
        public Span<uint> MorphDeltas => MemoryMarshal.CreateSpan(ref morph_deltas[0], 4);
        private fixed uint collision_checks[4];
        /// <summary>The most collision checks. Default: 4,096; 8,192; 16,384; 32,768.</summary>
        public Span<uint> CollisionChecks => MemoryMarshal.CreateSpan(ref collision_checks[0], 4);
        private fixed uint constraints[4];
        /// <summary>The most node constraints. Default: 64; 128; 256; 512.</summary>
        public Span<uint> Constraints => MemoryMarshal.CreateSpan(ref constraints[0], 4);
        private fixed uint nodes[4];
        /// <summary>The most nodes. Default: 512; 1,024; 2,048; 4,096.</summary>
        public Span<uint> Nodes => MemoryMarshal.CreateSpan(ref nodes[0], 4);
        private fixed uint size_mib[4];
        /// <summary>The most MiB of data. Default: 64; 128; 192; 256.</summary>
        public Span<uint> SizeMib => MemoryMarshal.CreateSpan(ref size_mib[0], 4);
        private fixed uint spring_joints[4];
        /// <summary>The most spring joints. A world switches off an avatar's springs if it has more than the world's minimum rating allows. Default: 16; 64; 128; 256.</summary>
        public Span<uint> SpringJoints => MemoryMarshal.CreateSpan(ref spring_joints[0], 4);
        private fixed uint extent[4];
        /// <summary>The most extent, in percent of the eye height. Default: 400; 600; 800; 1,200.</summary>
        public Span<uint> Extent => MemoryMarshal.CreateSpan(ref extent[0], 4);
        private fixed uint surface_area[4];
        /// <summary>The most surface area, divided by the eye height squared. Default: 48; 96; 192; 384.</summary>
        public Span<uint> SurfaceArea => MemoryMarshal.CreateSpan(ref surface_area[0], 4);
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherBudget Default { get { AetherBudget own; AetherException.Check(AetherNative.aether_budget_default(&own, (nuint)sizeof(AetherBudget))); return own; } }
    }

    /// <summary>How to optimise a model.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherOptimizeOptions
    {
        /// <summary>The size of this struct in bytes, as its `_default` call sets it.</summary>
        public uint StructSize;
        /// <summary>The `AETHER_RATING_` to earn. With over budget as the goal, nothing is given up. Default: S.</summary>
        public AetherRating Goal;
        /// <summary>`AETHER_OPTIMIZE_` flags. Default: BC7 and ASTC.</summary>
        public AetherOptimizeFlags Flags;
        /// <summary>How many threads do the work, from 1 to 64, counting the caller's. It does not change the result. Default: 1.</summary>
        public uint Threads;
        /// <summary>The budget by which the model is rated, or null for the default one. Default: null.</summary>
        public AetherBudget* Budget;
        /// <summary>The names of meshes that the host shows and hides. They are not merged, so each costs at least one material slot. Default: null.</summary>
        public byte** Toggles;
        /// <summary>The length of `toggles`. Default: 0.</summary>
        public nuint ToggleCount;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherOptimizeOptions Default { get { AetherOptimizeOptions own; AetherException.Check(AetherNative.aether_optimize_options_default(&own, (nuint)sizeof(AetherOptimizeOptions))); return own; } }
    }

    /// <summary>What the optimiser did to a model.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherOptimizeReport
    {
        /// <summary>The bytes of this struct that the library wrote.</summary>
        public uint StructSize;
        /// <summary>1 if nothing visible was given up.</summary>
        public uint IsLossless;
        /// <summary>1 if the model's licence forbids modification. The library optimises it all the same, so get its author's permission.</summary>
        public uint ForbidsModification;
        private fixed byte text[4096];
        /// <summary>Lines for the avatar's owner, each starting with "warning: ", "gave up: " or "saved: ". They are cut to fit.</summary>
        public string Text => Utf8.Decode(MemoryMarshal.CreateSpan(ref text[0], 4096));
    }

    /// <summary>A received packet, for `aether_world_receive_packets`.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherPacket
    {
        /// <summary>The packet's bytes.</summary>
        public void* Bytes;
        /// <summary>How many bytes there are.</summary>
        public nuint Size;
    }

    /// <summary>What an avatar costs. `aether_model_get_stats` gives a model's costs, and a host may fill in its own.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherStats
    {
        /// <summary>The size of this struct in bytes, as the call that fills it sets it.</summary>
        public uint StructSize;
        /// <summary>Triangles drawn. Default: 0.</summary>
        public uint Triangles;
        /// <summary>Distinct bones that skins list. Default: 0.</summary>
        public uint Bones;
        /// <summary>Submeshes, each of which is a draw call. Default: 0.</summary>
        public uint MaterialSlots;
        /// <summary>MiB of the images that are drawn, at one byte a texel with mips. Undrawn images and repeated uploads add to it, except for their first 32 MiB. Default: 0.</summary>
        public uint TextureMib;
        /// <summary>Vertices skinned. Default: 0.</summary>
        public uint Vertices;
        /// <summary>Vertices moved, summed over the morph targets. Morphs are stored in blocks of vertices, so widely scattered deltas raise this above the plain count. Default: 0.</summary>
        public uint MorphDeltas;
        /// <summary>Spring joints times the colliders that each is tested against. Default: 0.</summary>
        public uint CollisionChecks;
        /// <summary>Node constraints. An aim counts once more for each 32 ancestors of its two bones. Default: 0.</summary>
        public uint Constraints;
        /// <summary>Nodes, all of which are posed each frame, or an eighth of the palette's joints if that is more. Default: 0.</summary>
        public uint Nodes;
        /// <summary>MiB of meshes, materials, clips, and encoded and compressed images. If the load takes over 96 MiB, this is at least a third of what it takes. Default: 0.</summary>
        public uint SizeMib;
        /// <summary>Joints that springs move. They never lower the rating. Default: 0.</summary>
        public uint SpringJoints;
        /// <summary>The longest side of a box around the avatar, with its morphs and outlines, in percent of its eye height. A person has about 110. Default: 0.</summary>
        public uint Extent;
        /// <summary>The triangles' total area divided by the eye height squared, which estimates overdraw. A person has about 2. Default: 0.</summary>
        public uint SurfaceArea;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherStats Default { get { AetherStats own; AetherException.Check(AetherNative.aether_stats_default(&own, (nuint)sizeof(AetherStats))); return own; } }
    }

    /// <summary>A range of one of the host's buffers, to bind for a dispatch.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherGpuBinding
    {
        /// <summary>The host's number for the buffer, as a target gave it.</summary>
        public ulong Buffer;
        /// <summary>Where the range starts, in bytes: a multiple of 256.</summary>
        public ulong Offset;
        /// <summary>The range's length in bytes.</summary>
        public ulong Size;
    }

    /// <summary>One dispatch of the skinning shader, with its three bindings.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherGpuDispatch
    {
        /// <summary>The bytes of this struct that the library wrote.</summary>
        public uint StructSize;
        private fixed uint groups[3];
        /// <summary>The number of workgroups along x, y and z.</summary>
        public Span<uint> Groups => MemoryMarshal.CreateSpan(ref groups[0], 3);
        /// <summary>Binding 0, which the shader reads.</summary>
        public AetherGpuBinding Meshes;
        /// <summary>Where binding 1, which the shader reads, starts in the plan's data. In bytes, and a multiple of 256.</summary>
        public ulong DataOffset;
        /// <summary>The length of binding 1 in bytes.</summary>
        public ulong DataSize;
        /// <summary>Binding 2, which the shader reads and writes.</summary>
        public AetherGpuBinding Output;
    }

    /// <summary>A texture to create on the GPU, in RGBA8. An image has one for each way in which materials read it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherTextureUpload
    {
        /// <summary>The bytes of this struct that the library wrote.</summary>
        public uint StructSize;
        /// <summary>The largest mip's width in texels. Each further mip halves the width and height, rounding down but not to 0.</summary>
        public uint Width;
        /// <summary>The largest mip's height in texels.</summary>
        public uint Height;
        /// <summary>The number of mips, down to 1 by 1.</summary>
        public uint MipCount;
        /// <summary>1 if the colours are sRGB, which the sampler must decode, and 0 if they are linear.</summary>
        public uint IsSrgb;
        private fixed uint wrap[2];
        /// <summary>An `AETHER_WRAP_` along U and along V.</summary>
        public Span<AetherWrap> Wrap => MemoryMarshal.Cast<uint, AetherWrap>(MemoryMarshal.CreateSpan(ref wrap[0], 2));
        /// <summary>1 if the texture is magnified with nearest-neighbour filtering, and 0 if with linear.</summary>
        public uint Nearest;
        /// <summary>1 if the file's sampler asks for the largest mip alone. The other mips are given all the same, since the texture shimmers in a headset without them.</summary>
        public uint SkipsMips;
        /// <summary>Always 0.</summary>
        public uint Reserved;
        /// <summary>The bytes of all the mips, which is also what the texture takes on the GPU.</summary>
        public ulong ByteCount;
    }

    /// <summary>The size of a texture upload in a block-compressed format. The fields after `struct_size` are all 0 if the model has no such texture that fits.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherCompressedTexture
    {
        /// <summary>The bytes of this struct that the library wrote.</summary>
        public uint StructSize;
        /// <summary>The largest mip's width in texels, a multiple of 4. Each further mip halves the width and height, rounding down but not to 0.</summary>
        public uint Width;
        /// <summary>The largest mip's height in texels, a multiple of 4.</summary>
        public uint Height;
        /// <summary>The number of mips, down to 1 by 1.</summary>
        public uint MipCount;
        /// <summary>The bytes of all the mips: 16 for each block of 4 by 4 texels, whole or not.</summary>
        public ulong ByteCount;
    }

    /// <summary>Whether `aether_model_decode_texture` could use a texture's image.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherTextureReport
    {
        /// <summary>The bytes of this struct that the library wrote.</summary>
        public uint StructSize;
        /// <summary>1 if the image could not be used. The texels are then neutral, so the material shows its plain colours.</summary>
        public uint IsNeutral;
        private fixed byte message[256];
        /// <summary>Why the image could not be used, as a sentence for a log. Otherwise empty.</summary>
        public string Message => Utf8.Decode(MemoryMarshal.CreateSpan(ref message[0], 256));
    }

    /// <summary>One draw call: a submesh's surface, or its outline.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherDrawCall
    {
        /// <summary>The bytes of this struct that the library wrote.</summary>
        public uint StructSize;
        /// <summary>An index into the meshes. Skip the draw while this mesh is not shown.</summary>
        public uint Mesh;
        /// <summary>An index into the submeshes, which says what indices to draw.</summary>
        public uint Submesh;
        /// <summary>Which material constants to bind: those that start at this times `AETHER_MATERIAL_CONSTANTS_SIZE`. For the default material it is the model's `material_count`.</summary>
        public uint Material;
        /// <summary>`AETHER_DRAW_` flags. Set the pipeline's state from them, and pass them to the shading functions.</summary>
        public AetherDrawFlags Permutation;
        /// <summary>The render queue. Draw lower queues first, across all avatars. Those above 2,500 are blended.</summary>
        public int Queue;
        private fixed uint uploads[11];
        /// <summary>For each texture slot, an index into the texture uploads, or `AETHER_NONE`.</summary>
        public Span<uint> Uploads => MemoryMarshal.CreateSpan(ref uploads[0], 11);
    }

    /// <summary>The host's Vulkan device. It needs Vulkan 1.1, in the instance's `apiVersion` too, but no feature or extension. The handles must outlive the skinner.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherVulkanDevice
    {
        /// <summary>The size of this struct in bytes, as its `_default` call sets it.</summary>
        public uint StructSize;
        /// <summary>The index of the family of `queue`, which must support compute. Default: 0.</summary>
        public uint QueueFamily;
        /// <summary>`vkGetInstanceProcAddr`, through which the library finds every Vulkan function. Default: null.</summary>
        public IntPtr GetInstanceProcAddr;
        /// <summary>The `VkInstance`. Default: null.</summary>
        public void* Instance;
        /// <summary>The `VkPhysicalDevice`. Default: null.</summary>
        public void* PhysicalDevice;
        /// <summary>The `VkDevice`. Default: null.</summary>
        public void* Device;
        /// <summary>The `VkQueue` that `aether_skinner_submit` submits to. Default: null.</summary>
        public void* Queue;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherVulkanDevice Default { get { AetherVulkanDevice own; AetherException.Check(AetherNative.aether_vulkan_device_default(&own, (nuint)sizeof(AetherVulkanDevice))); return own; } }
    }

    /// <summary>The settings of a new skinner.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherSkinnerConfig
    {
        /// <summary>The size of this struct in bytes, as its `_default` call sets it.</summary>
        public uint StructSize;
        /// <summary>The vertex format to write, as `AETHER_GPU_FORMAT_` flags. Default: none.</summary>
        public AetherGpuFormat Format;
        /// <summary>The most vertices in one batch of the shader's work, at least 128. A larger mesh is split. Default: 4,096.</summary>
        public uint BatchVertices;
        /// <summary>The most bytes that the host's device can bind at once, at least 1 MiB. A Vulkan device's own limit is used if it is lower. Default: 128 MiB.</summary>
        public uint MaxBindingBytes;
        /// <summary>The device for the library to dispatch on, or null if the host makes the dispatches. Default: null.</summary>
        public AetherVulkanDevice* Vulkan;
        /// <summary>With 1, a target that is wrong or exceeds a limit is left out, and `aether_skinner_get_failures` lists it. With 0, it fails the whole call. Default: 0.</summary>
        public uint SkipFailedTargets;
        /// <summary>Must be 0. Default: 0.</summary>
        public uint Reserved;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherSkinnerConfig Default { get { AetherSkinnerConfig own; AetherException.Check(AetherNative.aether_skinner_config_default(&own, (nuint)sizeof(AetherSkinnerConfig))); return own; } }
    }

    /// <summary>A handle to a skinner, which skins the avatars of a snapshot into the host's GPU buffers.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherSkinnerId
    {
        /// <summary>Opaque. Zero is null.</summary>
        public ulong Id;
    }

    /// <summary>A request to skin one tier of one avatar, and where its vertices go.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherGpuTarget
    {
        /// <summary>The size of this struct in bytes, as its `_default` call sets it.</summary>
        public uint StructSize;
        /// <summary>`AETHER_TIER_FULL_MESH` or `AETHER_TIER_SIMPLIFIED`. Default: the full mesh.</summary>
        public AetherTier Tier;
        /// <summary>The avatar, which must be in the snapshot. Default: null.</summary>
        public AetherAvatarId Avatar;
        /// <summary>The buffer for the vertices. If the host makes the dispatches, any number by which it knows the buffer. Otherwise a `VkBuffer` with storage usage. Default: 0.</summary>
        public ulong OutputBuffer;
        /// <summary>Where the vertices start in that buffer, in bytes: a multiple of 16. Default: 0.</summary>
        public ulong OutputOffset;
        /// <summary>The host's number for the buffer that holds `aether_model_get_gpu_mesh` of this tier. Unused if the library makes the dispatches. Default: 0.</summary>
        public ulong MeshBuffer;
        /// <summary>Where the mesh starts in that buffer, in bytes: a multiple of 16. Default: 0.</summary>
        public ulong MeshOffset;
        /// <summary>The bytes available from `output_offset` on: at least the `size` of the mesh's `AetherGpuLayout`. Default: 0.</summary>
        public uint OutputSize;
        /// <summary>1 to skin the avatar even if it is unchanged, because the output may no longer hold what the last call wrote there. Default: 0.</summary>
        public uint Force;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherGpuTarget Default { get { AetherGpuTarget own; AetherException.Check(AetherNative.aether_gpu_target_default(&own, (nuint)sizeof(AetherGpuTarget))); return own; } }
    }

    /// <summary>A target that the last plan or submit could not skin. Its output was not written.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherGpuFailure
    {
        /// <summary>The bytes of this struct that the library wrote.</summary>
        public uint StructSize;
        /// <summary>The target's index among that call's targets.</summary>
        public uint Target;
        /// <summary>An `AetherStatus`. After `AETHER_STATUS_LIMIT_EXCEEDED` or `AETHER_STATUS_GPU`, skin the target with `aether_snapshot_skin`. Any other status means that the target itself is wrong.</summary>
        public int Status;
        private fixed byte message[256];
        /// <summary>The cause, as a sentence for a log.</summary>
        public string Message => Utf8.Decode(MemoryMarshal.CreateSpan(ref message[0], 256));
    }

    /// <summary>An avatar's position, level of detail and bounds after an update.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherAvatarState
    {
        /// <summary>How many bytes of this struct the library wrote.</summary>
        public uint StructSize;
        /// <summary>The root's pose in the world.</summary>
        public AetherPose Root;
        /// <summary>The `AETHER_TIER_` that is showing, or fading in.</summary>
        public AetherTier Tier;
        /// <summary>The tier that is fading out. It equals `tier` once the fade is over.</summary>
        public AetherTier PreviousTier;
        /// <summary>The weight of `tier` in the fade, from 0 to 1.</summary>
        public float TierBlend;
        /// <summary>The `AETHER_PERMUTATION_` bits of the shader that draws `tier`.</summary>
        public AetherPermutation Permutation;
        /// <summary>The permutation of the shader that draws `previous_tier`.</summary>
        public AetherPermutation PreviousPermutation;
        /// <summary>0 if `aether_world_set_seen` marked the avatar unseen, and otherwise 1. An unseen avatar is not skinned, and none of its tiers shows.</summary>
        public uint Seen;
        /// <summary>1 if the avatar has bones, a palette and weights. 0 for a billboard, a dot, or an unseen avatar whose tier is not pinned.</summary>
        public uint Posed;
        /// <summary>The minimum corner of a box around the avatar, relative to the root, in world units.</summary>
        public AetherFloat3 BoundsMin;
        /// <summary>The maximum corner of that box.</summary>
        public AetherFloat3 BoundsMax;
        /// <summary>How many times `aether_avatar_set_model` had changed the model before this update. It tells a render thread which model the results are for.</summary>
        public uint ModelSwaps;
    }

    /// <summary>A capsule in the world. It is a sphere if its two ends are the same point.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherCapsule
    {
        /// <summary>The centre of one end.</summary>
        public AetherFloat3 Start;
        /// <summary>The centre of the other end.</summary>
        public AetherFloat3 End;
        /// <summary>The radius in world units, 0 or more.</summary>
        public float Radius;
    }

    /// <summary>One of an avatar's volumes, in the world.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherVolume
    {
        /// <summary>How many bytes of this struct the library wrote.</summary>
        public uint StructSize;
        /// <summary>The `AETHER_SHAPE_` that says how to read `capsule`.</summary>
        public AetherVolumeShape Shape;
        /// <summary>The volume's position and size.</summary>
        public AetherCapsule Capsule;
        /// <summary>The index of the bone that the volume moves with, or `AETHER_NONE` if it stands for the whole body.</summary>
        public uint Bone;
        /// <summary>For a spring joint, the index of the top bone of its strand. Otherwise `AETHER_NONE`.</summary>
        public uint ChainRoot;
    }

    /// <summary>A ray or a swept sphere in the world, such as a pointer, a shot or a fingertip.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherRay
    {
        /// <summary>The size of this struct in bytes. Default: the `size` given to `aether_ray_default`.</summary>
        public uint StructSize;
        /// <summary>The `AETHER_VOLUME_` to test against. The ray passes through planes and hollow capsules. Default: hit volumes.</summary>
        public AetherVolumeKind VolumeKind;
        /// <summary>An avatar that the ray passes through, such as the one who points. A handle that is not in the snapshot counts as null. Default: null.</summary>
        public AetherAvatarId Ignored;
        /// <summary>Where the ray starts. Default: (0, 0, 0).</summary>
        public AetherFloat3 Origin;
        /// <summary>The ray's direction, of any length but 0. Default: (0, 0, 1).</summary>
        public AetherFloat3 Direction;
        /// <summary>The ray's length in world units, 0 or more. With 0, it tests only what its origin touches. Default: no limit.</summary>
        public float MaxDistance;
        /// <summary>The radius of a sphere that is swept along the ray, in world units, 0 or more. Default: 0.</summary>
        public float Radius;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherRay Default { get { AetherRay own; AetherException.Check(AetherNative.aether_ray_default(&own, (nuint)sizeof(AetherRay))); return own; } }
    }

    /// <summary>The first volume that a ray hits.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherRayHit
    {
        /// <summary>How many bytes of this struct the library wrote.</summary>
        public uint StructSize;
        /// <summary>The index of the volume's bone. `AETHER_NONE` for a miss, or a volume that stands for the whole body.</summary>
        public uint Bone;
        /// <summary>The avatar that was hit. Null for a miss.</summary>
        public AetherAvatarId Avatar;
        /// <summary>The distance from the ray's origin, in world units. It is 0 if the origin is inside the volume, and for a miss.</summary>
        public float Distance;
        /// <summary>The point of the ray at that distance, in the world.</summary>
        public AetherFloat3 Position;
    }

    /// <summary>A pull on a spring bone.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherGrab
    {
        /// <summary>The size of this struct in bytes. Default: the `size` given to `aether_grab_default`.</summary>
        public uint StructSize;
        /// <summary>The index of a bone that is a spring joint. The grab holds its tail. Default: 0.</summary>
        public uint Bone;
        /// <summary>Where to pull the tail, in world units. Default: (0, 0, 0).</summary>
        public AetherFloat3 Position;
        /// <summary>The `AETHER_ANCHOR_` that `position` is relative to. Default: the world.</summary>
        public AetherAnchor Anchor;
        /// <summary>The vehicle's number, if the anchor is a vehicle. Default: 0.</summary>
        public uint Vehicle;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherGrab Default { get { AetherGrab own; AetherException.Check(AetherNative.aether_grab_default(&own, (nuint)sizeof(AetherGrab))); return own; } }
    }

    /// <summary>Where skinned vertices go in a host's buffer. An offset is the bytes from the start of the buffer to the first vertex's attribute, and a stride the bytes from one vertex's to the next. Neither needs any alignment.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherVertexLayout
    {
        /// <summary>The size of this struct in bytes, as its `_default` call sets it.</summary>
        public uint StructSize;
        /// <summary>The offset of the positions, each three floats. Default: 0.</summary>
        public uint PositionOffset;
        /// <summary>The stride of the positions. Default: 40.</summary>
        public uint PositionStride;
        /// <summary>The offset of the normals, each three floats unless packed. Default: 12.</summary>
        public uint NormalOffset;
        /// <summary>The stride of the normals. Default: 40.</summary>
        public uint NormalStride;
        /// <summary>The offset of the tangents, each four floats unless packed. Default: 24.</summary>
        public uint TangentOffset;
        /// <summary>The stride of the tangents. Default: 40.</summary>
        public uint TangentStride;
        /// <summary>1 to write each normal and tangent as `R8G8B8A8_SNORM`, with the bitangent's sign last in both. Default: 0.</summary>
        public uint Packed;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherVertexLayout Default { get { AetherVertexLayout own; AetherException.Check(AetherNative.aether_vertex_layout_default(&own, (nuint)sizeof(AetherVertexLayout))); return own; } }
    }

    /// <summary>A request to `aether_world_skin` to skin one tier of one avatar, and where its vertices go.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherCpuTarget
    {
        /// <summary>An avatar of that world.</summary>
        public AetherAvatarId Avatar;
        /// <summary>`AETHER_TIER_FULL_MESH` or `AETHER_TIER_SIMPLIFIED`.</summary>
        public AetherTier Tier;
        /// <summary>The size of `out` in bytes.</summary>
        public uint Capacity;
        /// <summary>The buffer for the vertices.</summary>
        public void* Out;
    }

    /// <summary>A handle to one speaker's audio, which any number of avatars in any worlds can follow.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherVoiceId
    {
        /// <summary>Opaque. Zero is null.</summary>
        public ulong Id;
    }

    /// <summary>How loud a voice is and whether it is speaking, as of the end of the last chunk that was pushed.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherVoiceActivity
    {
        /// <summary>How many bytes of this struct the library wrote.</summary>
        public uint StructSize;
        /// <summary>The root mean square of any sound, after the gain, with 1 as full scale. It rises at once, and falls by about 9 dB in 0.1 seconds.</summary>
        public float Level;
        /// <summary>1 if the sound is speech or song, and otherwise 0. It stays 1 for 0.3 seconds after a word.</summary>
        public uint IsSpeaking;
    }

    /// <summary>The settings of a new world.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherWorldConfig
    {
        /// <summary>The size of this struct in bytes. Default: the `size` given to `aether_world_config_default`.</summary>
        public uint StructSize;
        /// <summary>The `AETHER_SPACE_` of all inputs and results. Models must be loaded in the same one. Default: glTF's.</summary>
        public AetherSpace Space;
        /// <summary>The `AETHER_BACKEND_` to try. Default: the CPU.</summary>
        public AetherBackend Backend;
        /// <summary>The `AETHER_SKINNING_` method, on either back end. Default: linear.</summary>
        public AetherSkinning SkinningMethod;
        /// <summary>Vertices in a GPU workgroup: 16, 32, 64, 128 or 256. Default: 128.</summary>
        public uint WorkgroupSize;
        /// <summary>The most joints that a model may have to enter the world. Default: 4,096.</summary>
        public uint MaxJoints;
        /// <summary>The most vertices in a GPU batch, at least `workgroup_size`. Larger meshes are split. Default: 4,096.</summary>
        public uint BatchVertices;
        /// <summary>The lowest `AETHER_RATING_` with which a model may enter the world. Default: C.</summary>
        public AetherRating MinimumRating;
        /// <summary>The most morphs that are active on one avatar. The largest weights are kept. Default: no limit.</summary>
        public uint MaxActiveMorphs;
        /// <summary>Seconds in which the mouth covers 95% of a change of visemes, 0 or more. Default: 0.05.</summary>
        public float VisemeSmoothing;
        /// <summary>The most avatars at full detail. Those that look smallest lose detail first. Default: no limit.</summary>
        public uint MaxFullAvatars;
        /// <summary>The most vertices in all the full and simplified meshes that show. The avatars that look smallest lose detail first. Default: no limit.</summary>
        public uint MaxSkinnedVertices;
        /// <summary>How many threads run an update, from 1 to 64. The calling thread is one, and the world starts a pool with the others. Default: 1.</summary>
        public uint Threads;
        /// <summary>Must be 0. Default: 0.</summary>
        public uint Reserved;
        /// <summary>The distances at which avatars lose detail, or null for the default distances. Default: null.</summary>
        public AetherLodConfig* Lod;
        /// <summary>The limits by which models are rated on entry, or null for the default limits. Default: null.</summary>
        public AetherBudget* Budget;
        /// <summary>The greatest eye height, above 0, in metres in every space. A taller avatar is shrunk, whether its model, its calibration or its sender's packets made it so. Default: no limit.</summary>
        public float MaxEyeHeight;
        /// <summary>Must be 0. Default: 0.</summary>
        public uint Reserved2;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherWorldConfig Default { get { AetherWorldConfig own; AetherException.Check(AetherNative.aether_world_config_default(&own, (nuint)sizeof(AetherWorldConfig))); return own; } }
    }

    /// <summary>The back end and the GPU that a world runs on.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherWorldInfo
    {
        /// <summary>How many bytes of this struct the library wrote.</summary>
        public uint StructSize;
        /// <summary>The `AETHER_BACKEND_` in use, which is the CPU once the GPU has failed.</summary>
        public AetherBackend Backend;
        private fixed byte adapter[128];
        /// <summary>The GPU's name and API, or empty if the world has no GPU.</summary>
        public string Adapter => Utf8.Decode(MemoryMarshal.CreateSpan(ref adapter[0], 128));
    }

    /// <summary>Something that went wrong in a world without failing a call.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherWarning
    {
        /// <summary>How many bytes of this struct the library wrote.</summary>
        public uint StructSize;
        /// <summary>The `AETHER_WARNING_` that says what happened. Later releases may add kinds.</summary>
        public AetherWarningKind Kind;
        /// <summary>The avatar concerned. Null if the warning is about no avatar, or the avatar has been destroyed.</summary>
        public AetherAvatarId Avatar;
        private fixed byte message[256];
        /// <summary>A sentence for a log.</summary>
        public string Message => Utf8.Decode(MemoryMarshal.CreateSpan(ref message[0], 256));
    }

    /// <summary>A skinned vertex in the default layout.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherSkinnedVertex
    {
        /// <summary>In world units, relative to the avatar's root.</summary>
        public AetherFloat3 Position;
        /// <summary>Of unit length, or zero where the surface has collapsed.</summary>
        public AetherFloat3 Normal;
        /// <summary>Its xyz are of unit length, or zero as the normal is. The bitangent is cross(normal, tangent.xyz) * tangent.w.</summary>
        public AetherFloat4 Tangent;
    }

    /// <summary>The C functions and constants, as aether_avatar.h has them.</summary>
    public static unsafe class AetherNative
    {
#if (UNITY_IOS || UNITY_VISIONOS) && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "aether_avatar";
#endif
        /// <summary>The size in bytes of a buffer that holds any message from `aether_error_message`, with its NUL.</summary>
        public const int MessageCapacity = 1024;
        /// <summary>The index that means "none".</summary>
        public const uint None = 4294967295;
        /// <summary>The version of this header. It rises with each release that adds to the header, and no release removes anything.</summary>
        public const int AbiVersion = 2;
        /// <summary>The width and the height of a billboard atlas, in pixels.</summary>
        public const int AtlasSize = 512;
        /// <summary>The bytes that hold any packet.</summary>
        public const int PacketCapacity = 256;
        /// <summary>The bytes of one material's constants. It is a multiple of every device's alignment for uniform buffers.</summary>
        public const int MaterialConstantsSize = 512;
        /// <summary>How many grabs one avatar can have at once.</summary>
        public const int GrabSlots = 4;
        /// <summary>The most colliders that a world takes from the host.</summary>
        public const int MaxColliders = 256;

        /// <summary>Copies out the cause of this thread's last failure, or empty text if there was none. Neither a successful call nor this one changes the message.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_error_message(byte* @out, nuint capacity, nuint* size);

        /// <summary>Returns the `AETHER_ABI_VERSION` that the library was built with. The library serves a program if this is at least the version of the program's header.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern uint aether_abi_version();

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherSeat`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_seat_default(AetherSeat* @out, nuint size);

        /// <summary>Seats a humanoid, or stands it up. The seat holds the hips and the feet, while trackers keep the head and the hands. The play space moves until the user's head is at the seated avatar's, whether the user really sits or stands, so move the camera by `AetherViewpoint.seat_offset`. Setting a seat while seated moves the body at once.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_seat(AetherAvatarId avatar, AetherSeat* seat);

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherTarget`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_target_default(AetherTarget* @out, nuint size);

        /// <summary>Sets or clears an IK target of a humanoid. A target wins over trackers, animation and emotes. No bone stretches, and calibration does not apply. Setting an active target again moves it at once, so set it each frame to follow a prop.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_target(AetherAvatarId avatar, uint kind, AetherTarget* target);

        /// <summary>Adds, moves or removes a vehicle, such as a car, a lift or a prop.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_set_vehicle(AetherWorldId world, uint vehicle, AetherPose* pose);

        /// <summary>Makes the avatar board or leave a vehicle, without moving it in the world. While it rides, the vehicle carries it, and both the roots that the host sets and the avatar's packets are relative to the vehicle.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_ride(AetherAvatarId avatar, uint vehicle);

        /// <summary>Gives a number that changes whenever the avatar's model, shown meshes, morph weights or expression weights do. Send a new appearance when it changes.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_get_appearance_revision(AetherAvatarId avatar, ulong* @out);

        /// <summary>Writes the avatar's appearance as a message. It takes 20 bytes, and 6 more for each mesh, morph and expression that differs from the model's default.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_write_appearance(AetherAvatarId avatar, void* @out, nuint capacity, nuint* size);

        /// <summary>Sets all of the avatar's meshes, morphs and expressions from an appearance, matching them by name. The appearance is applied again after a change of model. A message that is older than the last one received is ignored.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_receive_appearance(AetherAvatarId avatar, void* bytes, nuint byte_count);

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherModelArrays`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_arrays_default(AetherModelArrays* @out, nuint size);

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherMeshArrays`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_mesh_arrays_default(AetherMeshArrays* @out, nuint size);

        /// <summary>Builds a model from the host's arrays, which it copies, and validates it as it would a file. The bones keep their order.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_create(AetherModelArrays* arrays, AetherLoadOptions* options, AetherModelId* @out);

        /// <summary>Adds an avatar to a world, at the origin and in its rest pose. Snapshots have it from the next update on.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_create(AetherWorldId world, AetherModelId model, AetherAvatarId* @out);

        /// <summary>Removes an avatar from its world. Its handle is stale at once, except in snapshots of earlier updates.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_destroy(AetherAvatarId avatar);

        /// <summary>Changes an avatar's model. The avatar keeps its root, trackers, calibration and voice, and the expressions and the clip that the new model can show. All its meshes are shown and its morphs return to their defaults, unless it has received an appearance, which is applied again. Snapshots and vertices show the change from the avatar's next update or late update on, with `AetherAvatarState.model_swaps` one higher.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_model(AetherAvatarId avatar, AetherModelId model);

        /// <summary>Places the avatar's root. The whole body is carried along, as by a teleport or a moving platform. To make the avatar walk there, use `aether_avatar_move_root`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_root(AetherAvatarId avatar, AetherPose* root);

        /// <summary>Replaces the trackers that drive the avatar's body. A tracker that is no longer present fades out within a second, except that the head stays where it was.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_tracking(AetherAvatarId avatar, AetherTrackingFrame* frame);

        /// <summary>Sets the visemes that the mouth moves toward while the avatar has no voice.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_visemes(AetherAvatarId avatar, AetherVisemes* visemes);

        /// <summary>Sets the weight of an expression.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_expression(AetherAvatarId avatar, uint expression, float weight);

        /// <summary>Sets the weight of a morph, in place of the model's default. Expressions and visemes add to the weight, and a clip that animates the morph replaces it.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_morph(AetherAvatarId avatar, uint morph, float weight);

        /// <summary>Shows or hides a mesh. A hidden mesh is not skinned, so do not draw its submeshes.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_mesh_shown(AetherAvatarId avatar, uint mesh, uint shown);

        /// <summary>Holds the avatar at one tier, whatever its distance and the crowd's budget.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_pin_tier(AetherAvatarId avatar, uint tier);

        /// <summary>Gives one bone as it was last solved: for an attachment, or between `aether_world_solve` and `aether_world_finish`. Billboards, dots and unseen avatars are not solved.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_get_bone(AetherAvatarId avatar, uint bone, AetherTransform* @out);

        /// <summary>Moves a bone and its descendants for this frame only, as for a grip or a ragdoll. Call it between `aether_world_solve` and `aether_world_finish`, for parents before their children. It has no effect on an avatar that is not posed.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_override_bone(AetherAvatarId avatar, uint bone, AetherTransform* transform);

        /// <summary>Poses one avatar again from its newest inputs, and publishes a new snapshot. Call it for the local player just before rendering, to cut latency. No time passes, overridden bones are lost, and the next update gives what it would have given without this call.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_update_late(AetherAvatarId avatar);

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherBehavior`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_behavior_default(AetherBehavior* @out, nuint size);

        /// <summary>Sets what the avatar does by itself.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_behavior(AetherAvatarId avatar, AetherBehavior* behavior);

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherBodyConfig`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_body_config_default(AetherBodyConfig* @out, nuint size);

        /// <summary>Sets how the avatar's body follows its trackers.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_body_config(AetherAvatarId avatar, AetherBodyConfig* config);

        /// <summary>Sets angle limits on joints of the trunk and limbs. They replace all the limits that were set before, and the built-in limits of those joints. A limit wins over reaching a tracker. The limits carry over to later models.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_joint_constraints(AetherAvatarId avatar, AetherJointConstraint* constraints, nuint count);

        /// <summary>Moves the avatar's root as a walk, for stick locomotion. Untracked feet stay on the ground and step, where `aether_avatar_set_root` would carry them along. The motion also drives the speed and velocity parameters of the avatar's graph.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_move_root(AetherAvatarId avatar, AetherPose* root);

        /// <summary>Sets the ground under each foot, for stairs and slopes. At first the ground is level, at the height of the root.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_ground(AetherAvatarId avatar, AetherGround* left, AetherGround* right);

        /// <summary>Curls the fingers of one hand, as from a controller's buttons.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_finger_curls(AetherAvatarId avatar, uint side, float* curls);

        /// <summary>Spreads the fingers of one hand that its curls leave straight. A hand whose fingers have not been set yet is opened. A hand that follows `aether_avatar_set_hand_joints` uses the spread only once curls are set.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_finger_spread(AetherAvatarId avatar, uint side, float spread);

        /// <summary>Poses one hand from hand tracking. The wrist joint stands in for that hand's tracker until curls are set or the hand is lost. The fingers of a lost hand keep their shape.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_hand_joints(AetherAvatarId avatar, uint side, float* positions);

        /// <summary>Drops all of the avatar's trackers and finger inputs at once. The avatar returns to its animation, or to its rest pose.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_clear_tracking(AetherAvatarId avatar);

        /// <summary>Takes the oldest waiting footstep, skipping those of destroyed avatars. The world keeps the latest 256.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_poll_footstep(AetherWorldId world, AetherFootstep* @out, nuint size);

        /// <summary>Calibrates the avatar from the devices of a user who holds a T-pose, with the feet under the hips. It replaces any earlier calibration. `AETHER_CALIBRATION_HEADSET` needs no T-pose, and reads only the headset.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_calibrate(AetherAvatarId avatar, AetherTrackingFrame* frame, uint mode);

        /// <summary>Calibrates the avatar with no T-pose, for a user of average build. From now on, the trackers are the headset and OpenXR's two grip poses, and body trackers are not followed.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_calibrate_by_height(AetherAvatarId avatar, float eye_height);

        /// <summary>Gives what the avatar's calibration measured.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_get_calibration(AetherAvatarId avatar, AetherCalibrationInfo* @out, nuint size);

        /// <summary>Writes the avatar's calibration as about 2 KB of JSON, with no NUL. Any avatar in any space can load it, in this release or a later one.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_save_calibration(AetherAvatarId avatar, void* @out, nuint capacity, nuint* size);

        /// <summary>Restores a saved calibration, or removes the avatar's calibration.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_load_calibration(AetherAvatarId avatar, void* bytes, nuint byte_count);

        /// <summary>Resizes the avatar, and its play space with it. An avatar that plays packets keeps its sender's size.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_eye_height(AetherAvatarId avatar, float height);

        /// <summary>Gives the point that a humanoid sees from, and how its play space lies relative to its root.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_get_viewpoint(AetherAvatarId avatar, AetherViewpoint* @out, nuint size);

        /// <summary>Sets the point of the model that the headset goes to, until the avatar's model changes. A calibrated avatar is sized and fitted again.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_viewpoint(AetherAvatarId avatar, float* position);

        /// <summary>Gives a model's clips.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_clips(AetherModelId model, AetherClip* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Poses an avatar at one moment of a clip, in place of its graph, pose, packets or other clip. To play the clip, call this each frame with a later time. Trackers apply on top, by the weights of `AetherBodyConfig`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_clip(AetherAvatarId avatar, AetherModelId source, uint clip, float time);

        /// <summary>Stops the clip, graph, pose or packets that animate an avatar. Trackers still apply.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_clear_animation(AetherAvatarId avatar);

        /// <summary>Does `aether_avatar_set_root` for many avatars, as a batch.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_set_roots(AetherWorldId world, AetherAvatarId* avatars, AetherPose* roots, nuint count, AetherStatus* statuses);

        /// <summary>Does `aether_avatar_move_root` for many avatars, as a batch.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_move_roots(AetherWorldId world, AetherAvatarId* avatars, AetherPose* roots, nuint count, AetherStatus* statuses);

        /// <summary>Does `aether_avatar_set_tracking` for many avatars, as a batch.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_set_tracking(AetherWorldId world, AetherAvatarId* avatars, AetherTrackingFrame* frames, nuint count, nuint stride, AetherStatus* statuses);

        /// <summary>Does `aether_avatar_set_visemes` for many avatars, as a batch.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_set_visemes(AetherWorldId world, AetherAvatarId* avatars, AetherVisemes* visemes, nuint count, AetherStatus* statuses);

        /// <summary>Passes on the host's culling, as a batch. An unseen avatar keeps its tier and its position. It is not skinned, and unless its tier is pinned, it is not posed. At first, every avatar is seen.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_set_seen(AetherWorldId world, AetherAvatarId* avatars, byte* seen, nuint count, AetherStatus* statuses);

        /// <summary>Does `aether_snapshot_get_palette` for many avatars, as a batch, and packs the palettes end to end.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_crowd_palettes(AetherSnapshotId snapshot, AetherAvatarId* avatars, nuint count, AetherMatrix* @out, nuint capacity, nuint* starts, AetherStatus* statuses);

        /// <summary>Does `aether_snapshot_get_morph_weights` for many avatars, as a batch, and packs the weights end to end.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_crowd_morph_weights(AetherSnapshotId snapshot, AetherAvatarId* avatars, nuint count, float* @out, nuint capacity, nuint* starts, AetherStatus* statuses);

        /// <summary>Does `aether_snapshot_get_bones` for many avatars, as a batch, and packs the bones end to end.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_crowd_bones(AetherSnapshotId snapshot, AetherAvatarId* avatars, nuint count, uint relative_to, AetherTransform* @out, nuint capacity, nuint* starts, AetherStatus* statuses);

        /// <summary>Switches the timing of each update's passes on or off. It costs a few clock readings for each posed avatar.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_set_profiling(AetherWorldId world, uint on);

        /// <summary>Gives the cost of each pass of the last update, in the order in which they run. Late updates are not counted.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_get_profile(AetherWorldId world, AetherPassProfile* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives lines that show the avatar's bones, trackers, targets, hit volumes, springs and colliders as of the last update, and the host's colliders.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_get_debug_lines(AetherAvatarId avatar, AetherDebugLine* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Makes a second handle to a model, through which the vertices, indices, submeshes, morph deltas and draw calls are those of its simplified mesh. A model that has none gives its full mesh.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_create_simplified_view(AetherModelId model, AetherModelId* @out);

        /// <summary>Makes a copy of a model that has an artist's simplified mesh in place of the generated one.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_create_with_simplified(AetherModelId model, AetherModelId simplified, AetherModelId* @out);

        /// <summary>Gives a model's billboard atlas, and first draws it on the CPU if the model has none. Until a model has an atlas, its avatars show as dots where they would be billboards. The model keeps the atlas, and saving stores it.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_bake_atlas(AetherModelId model, byte* @out, nuint capacity, nuint* size);

        /// <summary>Gives a quad that faces a camera for each avatar that shows as a billboard.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_billboards(AetherSnapshotId snapshot, float* camera, AetherBillboard* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives a disc for each avatar that shows as a dot. That includes a billboard whose model has no atlas.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_dots(AetherSnapshotId snapshot, AetherDot* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherEmote`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_emote_default(AetherEmote* @out, nuint size);

        /// <summary>Plays a clip over whatever poses the avatar. The clip's travel is taken out, so the body stays where it stands. An emote that is already playing fades out.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_play_emote(AetherAvatarId avatar, AetherModelId source, uint clip, AetherEmote* emote);

        /// <summary>Fades out the avatar's emote, if one is playing.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_stop_emote(AetherAvatarId avatar);

        /// <summary>Says whether the avatar has an emote.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_is_emoting(AetherAvatarId avatar, uint* @out);

        /// <summary>Makes a humanoid blend between poses whenever its clip, graph, pose or packets are replaced, and when tracking starts or is cleared. Set it at least one update before the first such change.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_cross_fade(AetherAvatarId avatar, float seconds);

        /// <summary>Sets where the avatar looks. The eyes turn only as far as the model allows.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_gaze(AetherAvatarId avatar, uint kind, float* numbers);

        /// <summary>Drives the face from ARKit's blend shapes, or stops face tracking. Automatic blinks and saccades stop while the face is tracked. A model that lacks the shapes uses the blinks, gaze and vowels that it has.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_face_tracking(AetherAvatarId avatar, float* weights);

        /// <summary>Does `aether_avatar_set_face_tracking` with the weights of another tracker, which it converts to ARKit's. To stop face tracking, pass null to `aether_avatar_set_face_tracking`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_face_tracker_weights(AetherAvatarId avatar, uint tracker, float* weights, nuint count);

        /// <summary>Gives the visemes that the avatar's mouth shows, after smoothing.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_visemes(AetherSnapshotId snapshot, AetherAvatarId avatar, AetherVisemes* @out);

        /// <summary>Gives the weight of each of the model's expressions, after VRM's `isBinary` and overrides have applied.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_expression_weights(AetherSnapshotId snapshot, AetherAvatarId avatar, float* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Does one step of the smoothing that a world applies to visemes, for a host that uses no world. The result is the same at any frame rate. Lips that close do so five times as fast.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_visemes_smooth(AetherVisemes* previous, AetherVisemes* target, float elapsed, float interpolation_time, AetherVisemes* @out);

        /// <summary>Caps the number of active morphs as a world's `max_active_morphs` does, for a host that uses no world. It zeroes all but the weights of the largest magnitudes. The smallest weight that is kept fades out as the largest one that is dropped nears it, so the two can swap without a pop.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_morph_weights_limit(uint max_active, float* weights, nuint count);

        /// <summary>Gives the code of the skinning shader, whose entry point is `skin`, or in GLSL `main`. It suits only the plans and meshes of the same release.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_shader_get_code(uint language, void* @out, nuint capacity, nuint* size);

        /// <summary>Gives a model's mesh as the skinning shader reads it, for a host that makes the dispatches itself to upload once. Do not store the bytes: another release may lay them out differently.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_gpu_mesh(AetherModelId model, uint tier, void* @out, nuint capacity, nuint* size);

        /// <summary>Gives the size and layout of the vertices that the GPU writes for a model's mesh.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_gpu_layout(AetherModelId model, uint tier, uint format, AetherGpuLayout* @out, nuint size);

        /// <summary>Builds a graph, which any number of avatars can share.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_graph_create(void* json, nuint byte_count, AetherNamedClip* clips, nuint clip_count, AetherGraphId* @out);

        /// <summary>Destroys a graph's handle. Avatars that play the graph keep it alive.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_graph_destroy(AetherGraphId graph);

        /// <summary>Finds a parameter of a graph by its name.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_graph_find_parameter(AetherGraphId graph, byte* name, uint* parameter);

        /// <summary>Finds an event of a graph by its name.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_graph_find_event(AetherGraphId graph, byte* name, uint* @event);

        /// <summary>Plays a graph from its start, in place of the avatar's source of animation. A model that is no humanoid takes only the graph's expressions, and the tracks of its own clips.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_graph(AetherAvatarId avatar, AetherGraphId graph);

        /// <summary>Sets a parameter of the avatar's graph. Every graph has `speed`, `velocity_x` and `velocity_z`, which follow `aether_avatar_move_root` until the host sets one of them. In every space, x is to the avatar's left and z is forward, in metres a second for a person whose hips are 0.95 m high.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_parameter(AetherAvatarId avatar, uint parameter, float value);

        /// <summary>Gives the states that are playing in one layer of the avatar's graph. Their weights sum to 1.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_get_state_weights(AetherAvatarId avatar, uint layer, AetherStateWeight* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Takes the motion that states with `root_motion` have built up since the last call, for the host to apply to the root.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_take_root_motion(AetherAvatarId avatar, AetherTransform* @out);

        /// <summary>Takes the oldest waiting event of any avatar's graph, skipping those of destroyed avatars. The world keeps the latest 256.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_poll_animation_event(AetherWorldId world, AetherAnimationEvent* @out, nuint size);

        /// <summary>Poses the avatar from the host's own animator, in place of its source of animation. Call it again for each new pose.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_base_pose(AetherAvatarId avatar, AetherTransform* bones, nuint count);

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherHumanoidPose`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_humanoid_pose_default(AetherHumanoidPose* @out, nuint size);

        /// <summary>Poses a humanoid, as from the VMC protocol or body tracking, in place of any clip, graph, base pose or packets. Trackers apply on top. Call it again for each new pose.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_humanoid_pose(AetherAvatarId avatar, AetherHumanoidPose* pose);

        /// <summary>Gives the avatar's pose in a form that any other humanoid can take.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_humanoid_pose(AetherSnapshotId snapshot, AetherAvatarId avatar, uint relative_to, AetherHumanoidPose* @out, nuint size);

        /// <summary>Gives a socket's transform in the world. Every avatar has the head's and the name tag's, which are estimates if the avatar is not posed.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_socket(AetherSnapshotId snapshot, AetherAvatarId avatar, uint socket, AetherTransform* @out);

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherFabrikConfig`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_fabrik_config_default(AetherFabrikConfig* @out, nuint size);

        /// <summary>Moves a chain of bones with FABRIK until its last joint is at a target. The first joint stays, and no bone stretches. A target that is out of reach is no failure: the chain takes the nearest pose that was found.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_fabrik_solve(AetherFabrikConfig* config, float* target, float* rotation, AetherIkBone* chain, nuint count, AetherIkResult* @out, nuint size);

        /// <summary>Poses a humanoid skeleton from one frame of trackers, with every switch of `AetherBodyConfig` off. The floor is at height 0.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_skeleton_solve(uint space, AetherTrackingFrame* tracking, byte** names, AetherIkBone* bones, nuint count, AetherIkResult* @out, nuint size);

        /// <summary>Measures a user who stands in a T-pose, and scales a skeleton's bone lengths to fit. Shoulders, arms and hands are scaled by the arm span, and the other bones by the height.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_skeleton_calibrate(uint space, AetherTrackingFrame* tracking, byte** names, AetherIkBone* bones, nuint count, float* lengths, AetherProportions* @out, nuint size);

        /// <summary>Makes the host's threads share the world's updates and `aether_world_skin`, in place of any pool. The results are the same on any number of threads.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_set_job_dispatcher(AetherWorldId world, IntPtr dispatcher, void* user);

        /// <summary>Runs jobs on the calling thread until none is left.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_jobs_run(AetherJobsId jobs);

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherLoadOptions`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_load_options_default(AetherLoadOptions* @out, nuint size);

        /// <summary>Lists the buffers and images that a `.gltf` or `.glb` keeps in separate files, to be passed in the load's options.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_file_list_external(void* bytes, nuint byte_count, AetherLoadOptions* options, byte* @out, nuint capacity, nuint* size);

        /// <summary>Loads and rates a VRM 0.x, VRM 1.0, `.glb`, `.gltf`, `.aavatar`, VRMA or BVH file, which is recognised by its content. It decodes no texture. What it guessed, repaired or left out is in the model's `AETHER_TEXT_WARNING` texts.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_load(void* bytes, nuint byte_count, AetherLoadOptions* options, AetherModelId* @out);

        /// <summary>Gives a model as the bytes of an `.aavatar` file, which loads into any space. To replace a file safely, write the new one beside it and rename that.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_save(AetherModelId model, void* @out, nuint capacity, nuint* size);

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherLodConfig`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_lod_config_default(AetherLodConfig* @out, nuint size);

        /// <summary>Picks the tier for a distance, without a world. Detail is gained as soon as a threshold is crossed, and lost only past the threshold plus the hysteresis.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_lod_select(float distance, uint previous_tier, AetherLodConfig* config, uint* tier);

        /// <summary>Gives the materials.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_materials(AetherModelId model, AetherMaterial* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives a binding for each slot of a material that has a texture.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_texture_bindings(AetherModelId model, uint material, AetherTextureBinding* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives the textures.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_textures(AetherModelId model, AetherTexture* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives an image's encoded bytes, as the file stored them, whatever their format.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_image(AetherModelId model, uint image, void* @out, nuint capacity, nuint* size);

        /// <summary>Decodes a PNG, JPEG, WebP or KTX2 image, such as a thumbnail. A renderer should use `aether_model_decode_texture`, which keeps the aspect ratio and gives mips.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_decode_image(AetherModelId model, uint image, uint max_side, void* @out, nuint capacity, nuint* size);

        /// <summary>Gives the present value of each material property that one of an avatar's expressions can change. A model always has the same properties, in the same order.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_material_values(AetherSnapshotId snapshot, AetherAvatarId avatar, AetherMaterialValue* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives the meshes.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_meshes(AetherModelId model, AetherMesh* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives the submeshes of all meshes.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_submeshes(AetherModelId model, AetherSubmesh* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives one attribute of every vertex of the model.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_attribute(AetherModelId model, uint attribute, void* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives the indices of all submeshes: three for each triangle, wound as the model's space expects. They count from the model's first vertex, not from the mesh's.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_indices(AetherModelId model, uint* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives the triangles that close the neck in the first-person view, so that the player does not look into a hollow body. Draw them with a submesh, after its `first_person_count` indices. Most submeshes have none.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_first_person_cap(AetherModelId model, uint submesh, uint* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives the morph targets of all meshes.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_morphs(AetherModelId model, AetherMorph* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives one morph target's deltas, in rising order of vertex. Their indices count from the model's first vertex.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_morph_deltas(AetherModelId model, uint morph, AetherVertexDelta* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives a model's thumbnail, the counts of its credits, and its licence terms.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_meta(AetherModelId model, AetherMeta* @out, nuint size);

        /// <summary>Gives one of a model's names, warnings or credits. The text comes from a stranger's file: show it as plain text, and never use it as markup or a path.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_text(AetherModelId model, uint kind, uint index, byte* @out, nuint capacity, nuint* size);

        /// <summary>Gives a model's space, rating and counts.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_info(AetherModelId model, AetherModelInfo* @out, nuint size);

        /// <summary>Gives every bone, at rest.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_bones(AetherModelId model, AetherRigBone* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives the joints. Vertices refer to them by index, and a snapshot's palette is in their order.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_joints(AetherModelId model, AetherJoint* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Finds the bone that plays a human bone.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_find_human_bone(AetherModelId model, uint human_bone, uint* bone);

        /// <summary>Finds an expression by name. If none has exactly that name, ASCII letter case is ignored.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_find_expression(AetherModelId model, byte* name, uint* expression);

        /// <summary>Finds all the bones, meshes or other parts that have a name. If none has exactly that name, ASCII letter case is ignored. Several meshes often have a morph of the same name, and all of those should be set.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_find(AetherModelId model, uint kind, byte* name, uint* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Ends a model's handle. Avatars and snapshots that use the model keep its data alive for as long as they need it.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_destroy(AetherModelId model);

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherOptimizeOptions`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_optimize_options_default(AetherOptimizeOptions* @out, nuint size);

        /// <summary>Makes a copy of a model that earns a rating, giving up as little as it can. The copy's meshes, morphs, materials and joints have new indices, and it has no billboard atlas yet. The same model and options give the same bytes.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_optimize(AetherModelId model, AetherOptimizeOptions* options, IntPtr progress, void* user, AetherModelId* @out, AetherOptimizeReport* report, nuint size);

        /// <summary>Writes the avatar's pose in the latest snapshot as a packet, which any humanoid in any space can play. Pin the tier of a sender that may be far away or unseen, so that it is always posed.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_write_packet(AetherAvatarId avatar, uint quality, uint parts, void* @out, nuint capacity, nuint* size);

        /// <summary>Queues a packet for playback. Pass packets as they arrive, in any order. From the first one on, packets replace the avatar's source of animation, and set its root, size and pose.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_receive_packet(AetherAvatarId avatar, void* bytes, nuint byte_count);

        /// <summary>Does `aether_avatar_receive_packet` for many avatars, as a batch.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_receive_packets(AetherWorldId world, AetherAvatarId* avatars, AetherPacket* packets, nuint count, AetherStatus* statuses);

        /// <summary>Gives how long the slowest recent packets wait in the jitter buffer before they play. Delay the avatar's audio by as much, to keep it in step with the pose.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_get_packet_delay(AetherAvatarId avatar, float* seconds);

        /// <summary>Gives what a model costs, as counted when it was loaded.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_stats(AetherModelId model, AetherStats* @out, nuint size);

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherStats`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_stats_default(AetherStats* @out, nuint size);

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherBudget`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_budget_default(AetherBudget* @out, nuint size);

        /// <summary>Rates a set of costs against a budget.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_stats_rate(AetherStats* stats, AetherBudget* budget, uint* rating);

        /// <summary>Says what to cut to earn a rating, with a line for each cost, such as "remove 2,752 triangles to reach A".</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_stats_get_advice(AetherStats* stats, AetherBudget* budget, uint goal, byte* @out, nuint capacity, nuint* size);

        /// <summary>Gives the self-test's dispatch: its workgroups and the sizes of its three buffers, each of which is bound whole. The output buffer may start with any contents.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_self_test_get_dispatch(uint format, AetherGpuDispatch* @out, nuint size);

        /// <summary>Gives the contents of one of the self-test's two input buffers.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_self_test_get_input(uint format, uint binding, void* @out, nuint capacity, nuint* size);

        /// <summary>Compares the self-test's output with what the CPU computes.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_self_test_check(uint format, void* bytes, nuint count);

        /// <summary>Gives the source of the MToon, PBR and unlit shading, for the host's own shader to include and call. It is the same as `shaders/shade.*` of this release.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_shading_get_source(uint language, byte* @out, nuint capacity, nuint* size);

        /// <summary>Lists the textures that a model's draw calls sample. It decodes nothing.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_texture_uploads(AetherModelId model, uint max_side, AetherTextureUpload* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives a texture upload in a block-compressed format, if the optimiser has stored it so. It decodes nothing. If the `byte_count` comes back as 0, use `aether_model_decode_texture` instead. Take the sampler and the colour space from the upload, and the size and mips from this call.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_compressed_texture(AetherModelId model, uint upload, uint format, uint max_side, void* blocks, nuint capacity, AetherCompressedTexture* @out, nuint size);

        /// <summary>Decodes a texture upload with all its mips. An image that is missing, damaged or beyond the load limits is not a failure: the texels are then neutral, and the report says why.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_decode_texture(AetherModelId model, uint upload, uint max_side, void* texels, nuint capacity, AetherTextureReport* @out, nuint size);

        /// <summary>Gives a model's draw calls, in the order in which to make them. They never change, so ask once for the model and once for its simplified view.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_draws(AetherModelId model, AetherDrawCall* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives the contents of a uniform buffer: the shading's `AetherMaterialConstants` for each material, and then for the default material. Do not store them: another release may lay them out differently.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_material_constants(AetherModelId model, void* @out, nuint capacity, nuint* size);

        /// <summary>Gives the material constants of an avatar's model with the avatar's expressions applied. They can differ from `aether_model_get_material_constants` only if `aether_snapshot_get_material_values` gives any values.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_material_constants(AetherSnapshotId snapshot, AetherAvatarId avatar, void* @out, nuint capacity, nuint* size);

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherSkinnerConfig`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_skinner_config_default(AetherSkinnerConfig* @out, nuint size);

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherVulkanDevice`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_vulkan_device_default(AetherVulkanDevice* @out, nuint size);

        /// <summary>Creates a skinner. It takes the snapshots of any world, whatever that world's back end.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_skinner_create(AetherSkinnerConfig* config, AetherSkinnerId* @out);

        /// <summary>Prepares both of a model's meshes for a skinner that has a Vulkan device, so that the model's first frame need not. The next submit copies them to the device. If one tier fails, the other is still prepared.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_skinner_upload_model(AetherSkinnerId skinner, AetherModelId model);

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherGpuTarget`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_gpu_target_default(AetherGpuTarget* @out, nuint size);

        /// <summary>Plans a frame's skinning for a host that makes the dispatches itself. The host must then upload the data and make every dispatch, in order, because the next call assumes that it did. If it drops a plan, it must set `force` on those targets.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_skinner_plan(AetherSkinnerId skinner, AetherSnapshotId snapshot, AetherGpuTarget* targets, nuint target_count, nuint target_stride, void* data, nuint data_capacity, nuint* data_size, AetherGpuDispatch* dispatches, nuint capacity, nuint stride, nuint* count);

        /// <summary>Skins a frame on the host's Vulkan device, with one `vkQueueSubmit`. Call it before you submit the draws, which on the same queue need no barrier.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_skinner_submit(AetherSkinnerId skinner, AetherSnapshotId snapshot, AetherGpuTarget* targets, nuint count, nuint stride);

        /// <summary>Gives the targets that the last plan or submit could not skin, in the order in which they were passed.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_skinner_get_failures(AetherSkinnerId skinner, AetherGpuFailure* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Destroys a skinner. Do so before you destroy its Vulkan device.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_skinner_destroy(AetherSkinnerId skinner);

        /// <summary>Acquires the results of the world's last update or late update. During an update, those are the results of the one before. Holding more than two snapshots at once makes updates allocate.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_acquire(AetherWorldId world, AetherSnapshotId* @out);

        /// <summary>Releases a snapshot. That is needed even after its world has been destroyed.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_release(AetherSnapshotId snapshot);

        /// <summary>Gives the root, tier and bounds of many avatars, as a batch.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_states(AetherSnapshotId snapshot, AetherAvatarId* avatars, nuint count, AetherAvatarState* @out, nuint stride, AetherStatus* statuses);

        /// <summary>Gives the transform of each of the model's bones.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_bones(AetherSnapshotId snapshot, AetherAvatarId avatar, uint relative_to, AetherTransform* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives the skinning matrix of each of the model's joints. A matrix takes a bind-pose vertex to its posed position, relative to the avatar's root.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_palette(AetherSnapshotId snapshot, AetherAvatarId avatar, AetherMatrix* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives the matrices of `aether_snapshot_get_palette` with the head and its descendants shrunk to a point, for the camera of the avatar's own user.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_first_person_palette(AetherSnapshotId snapshot, AetherAvatarId avatar, AetherMatrix* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives the final weight of each of the model's morphs.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_morph_weights(AetherSnapshotId snapshot, AetherAvatarId avatar, float* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Says which of the model's meshes are shown.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_shown_meshes(AetherSnapshotId snapshot, AetherAvatarId avatar, byte* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives the avatar's volumes of one kind. An avatar that is not posed has no spring volumes and no colliders.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_volumes(AetherSnapshotId snapshot, AetherAvatarId avatar, uint kind, AetherVolume* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherRay`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_ray_default(AetherRay* @out, nuint size);

        /// <summary>Finds the nearest volume that a ray hits, among all of the snapshot's avatars, at any tier and seen or not.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_cast_ray(AetherSnapshotId snapshot, AetherRay* ray, AetherRayHit* @out, nuint size);

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherGrab`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_grab_default(AetherGrab* @out, nuint size);

        /// <summary>Pulls a spring bone toward a point, as far as its chain reaches. Call it each frame to follow a hand. A grab does nothing while the avatar's springs are off or held by distance, and ends when the model changes.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_grab_spring(AetherAvatarId avatar, uint slot, AetherGrab* grab);

        /// <summary>Replaces the host's colliders, which push every avatar's spring bones. Each avatar collides with the nearest 8.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_set_colliders(AetherWorldId world, AetherCapsule* colliders, nuint count);

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherTrackingFrame`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_tracking_frame_default(AetherTrackingFrame* @out, nuint size);

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherVertexLayout`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_vertex_layout_default(AetherVertexLayout* @out, nuint size);

        /// <summary>Morphs and skins one of an avatar's meshes on this thread, whatever the world's back end.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_skin(AetherSnapshotId snapshot, AetherAvatarId avatar, uint tier, AetherVertexLayout* layout, void* @out, nuint capacity, nuint* size);

        /// <summary>Skins many avatars as of the world's last update, on the world's pool or the host's jobs. It skins every target that it can, and returns the first failure.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_skin(AetherWorldId world, AetherVertexLayout* layout, AetherCpuTarget* targets, nuint count, AetherStatus* statuses);

        /// <summary>Gives an avatar's vertices as of the last update, from the world's back end. The GPU's are read back. On the CPU back end, or if the GPU cannot give them, they are skinned now.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_read_vertices(AetherAvatarId avatar, uint tier, AetherVertexLayout* layout, void* @out, nuint capacity, nuint* size);

        /// <summary>Reads an avatar's vertices back from the GPU without waiting. It writes the vertices that an earlier call asked for, if they have arrived, and asks for the next. On the CPU back end it skins them now.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_poll_vertices(AetherAvatarId avatar, uint tier, AetherVertexLayout* layout, void* @out, nuint capacity, uint* age);

        /// <summary>Creates a voice.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_voice_create(uint sample_rate, uint channels, AetherVoiceId* @out);

        /// <summary>Destroys a voice. The mouths that followed it close.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_voice_destroy(AetherVoiceId voice);

        /// <summary>Makes the avatar's mouth follow the audio that is pushed to a voice from now on, 30 ms behind it.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_voice(AetherAvatarId avatar, AetherVoiceId voice);

        /// <summary>Analyses a chunk of audio, as it is captured or played. Avatars play a chunk back over its own length, so a long chunk adds that much delay. Only the last two seconds are kept.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_voice_push(AetherVoiceId voice, float* samples, nuint count);

        /// <summary>Does `aether_voice_push` for 16-bit samples.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_voice_push_i16(AetherVoiceId voice, short* samples, nuint count);

        /// <summary>Sets the gain on the audio that is pushed from now on. It changes what the voice analyses, and not the host's samples.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_voice_set_gain(AetherVoiceId voice, float gain);

        /// <summary>Gives a voice's level and whether it is speaking, for a name tag or a noise gate. Both become 0 once the next chunk is half a second overdue.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_voice_get_activity(AetherVoiceId voice, AetherVoiceActivity* @out, nuint size);

        /// <summary>Fills `out`, of `size` bytes, with the defaults of `AetherWorldConfig`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_config_default(AetherWorldConfig* @out, nuint size);

        /// <summary>Creates an empty world. If `config` asks for the GPU and none is usable, the world runs on the CPU and queues a warning.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_create(AetherWorldConfig* config, AetherWorldId* @out);

        /// <summary>Destroys a world and its avatars. It does not wait for a call that is running on another thread: that call keeps the world alive until it returns. Snapshots stay valid, and must still be released.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_destroy(AetherWorldId world);

        /// <summary>Gives the back end and the GPU that the world is using.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_get_info(AetherWorldId world, AetherWorldInfo* @out, nuint size);

        /// <summary>Checks whether a model may enter the world, as `aether_avatar_create` would, without adding an avatar.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_admit(AetherWorldId world, AetherModelId model);

        /// <summary>Uploads a model's full and simplified meshes to the world's GPU, and reserves room for one avatar's vertices, so that the avatar's first frame does neither. The call is optional: avatars can use the model even if it fails.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_upload_model(AetherWorldId world, AetherModelId model);

        /// <summary>Replaces the cameras. An avatar's distance to the nearest camera picks its tier. With no camera, as at first, distance costs no avatar any detail.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_set_cameras(AetherWorldId world, float* positions, nuint count);

        /// <summary>Sets the wind on all spring bones. At first there is none.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_set_wind(AetherWorldId world, float* wind);

        /// <summary>Shifts every position that has been set in the world, such as roots, targets, vehicles and cameras, for a host with a floating origin. The shift is a change of coordinates: springs and feet do not take it for motion.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_shift_origin(AetherWorldId world, float* offset);

        /// <summary>Advances and poses every avatar, and publishes a new snapshot. It gives the results of `aether_world_solve` followed by `aether_world_finish`, in less time.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_update(AetherWorldId world, float dt);

        /// <summary>Runs the first half of an update: animation and IK. The host can then read and override bones, and ends the update with `aether_world_finish`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_solve(AetherWorldId world, float dt);

        /// <summary>Runs the second half of an update: faces, constraints, springs and palettes. It publishes a new snapshot, and with the GPU back end, starts the GPU's work.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_finish(AetherWorldId world);

        /// <summary>Takes the next waiting warning. The world keeps the latest 64.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_poll_warning(AetherWorldId world, AetherWarning* @out, nuint size);
    }
}
