// Generated from src/ffi by `cargo test --test suite committed`. Do not edit.

using System;
using System.Runtime.InteropServices;

namespace Aether
{
    /// <summary>The `AETHER_SIDE_` constants.</summary>
    public enum AetherSide : uint
    {
        /// <summary>The avatar's own left and right.</summary>
        Left = 0,
        Right = 1,
    }

    /// <summary>The `AETHER_SPINE_LOCK_` constants.</summary>
    public enum AetherSpineLock : uint
    {
        /// <summary>Which end stays on its tracker where the torso cannot span both. With both, the spine stretches.</summary>
        Head = 0,
        Hips = 1,
        Both = 2,
    }

    /// <summary>The `AETHER_CALIBRATION_` constants.</summary>
    public enum AetherCalibration : uint
    {
        /// <summary>The avatar's eyes are as high as the user's, so the floor is where it feels to be.</summary>
        Height = 0,
        /// <summary>Its arms are as long as the user's. The view is raised or lowered to fit.</summary>
        ArmSpan = 1,
        /// <summary>By arm span, for a user who sits and an avatar that stands. Trackers below the chest are not followed.</summary>
        Seated = 2,
        /// <summary>By height with no T-pose: it is measured from the headset of a user who stands, and the rest is as in `aether_avatar_calibrate_by_height`.</summary>
        Headset = 3,
    }

    /// <summary>The `AETHER_VISEME_` constants.</summary>
    public enum AetherViseme : uint
    {
        /// <summary>The 15 Oculus visemes, as indices into `AetherVisemes.weights`.</summary>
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
        /// <summary>For Vulkan 1.1.</summary>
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
        /// <summary>Straight on, or where the clip or the face tracking says. No numbers are read.</summary>
        Ahead = 0,
        /// <summary>At a point of the world: three floats.</summary>
        Target = 1,
        /// <summary>Along the left eye's direction and the right's, in the head's axes: six floats. There are then no saccades.</summary>
        Eyes = 2,
    }

    /// <summary>The `AETHER_FACE_TRACKER_` constants.</summary>
    public enum AetherFaceTracker : uint
    {
        /// <summary>ARKit's 52 weights, in the alphabetical order of their names.</summary>
        Arkit = 0,
        /// <summary>The 70 of `XR_FB_face_tracking2`.</summary>
        Meta = 1,
        /// <summary>The 68 of `XR_ANDROID_face_tracking`.</summary>
        AndroidXr = 2,
        /// <summary>The 37 lip weights of `XR_HTC_facial_tracking`, and then its 14 eye weights.</summary>
        Htc = 3,
        /// <summary>The 52 of `XR_BD_facial_simulation`.</summary>
        Pico = 4,
        /// <summary>The 52 of MediaPipe's face landmarker, which start with `_neutral`.</summary>
        MediaPipe = 5,
    }

    /// <summary>The `AETHER_PROPERTY_` constants.</summary>
    public enum AetherProperty : uint
    {
        /// <summary>Linear RGBA.</summary>
        BaseColor = 0,
        /// <summary>Linear RGB and a 1, as are the four after it.</summary>
        Emissive = 1,
        ShadeColor = 2,
        MatcapColor = 3,
        RimColor = 4,
        OutlineColor = 5,
        /// <summary>The scale along U and V and then the offset, of every texture but the matcap.</summary>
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
        /// <summary>The lighting models.</summary>
        Pbr = 0,
        Unlit = 1,
        Mtoon = 2,
    }

    /// <summary>The `AETHER_ALPHA_` constants.</summary>
    public enum AetherAlpha : uint
    {
        /// <summary>What alpha means: nothing, a hole below the cutoff, or coverage.</summary>
        Opaque = 0,
        Mask = 1,
        Blend = 2,
    }

    /// <summary>The `AETHER_OUTLINE_` constants.</summary>
    public enum AetherOutline : uint
    {
        /// <summary>How an outline's width is measured: there is none, in the space's unit, or as a share of the screen's height.</summary>
        None = 0,
        World = 1,
        Screen = 2,
    }

    /// <summary>The `AETHER_WRAP_` constants.</summary>
    public enum AetherWrap : uint
    {
        /// <summary>What lies beyond a texture's edge.</summary>
        Repeat = 0,
        Mirror = 1,
        Clamp = 2,
    }

    /// <summary>The `AETHER_SLOT_` constants.</summary>
    public enum AetherSlot : uint
    {
        /// <summary>sRGB.</summary>
        BaseColor = 0,
        /// <summary>Roughness in green and metalness in blue.</summary>
        MetallicRoughness = 1,
        /// <summary>Tangent space, green up.</summary>
        Normal = 2,
        /// <summary>In red.</summary>
        Occlusion = 3,
        /// <summary>sRGB.</summary>
        Emissive = 4,
        /// <summary>MToon's shade colour. sRGB.</summary>
        Shade = 5,
        /// <summary>In red.</summary>
        ShadingShift = 6,
        /// <summary>sRGB.</summary>
        Matcap = 7,
        /// <summary>sRGB.</summary>
        Rim = 8,
        /// <summary>In green.</summary>
        OutlineWidth = 9,
        /// <summary>In blue.</summary>
        UvAnimationMask = 10,
    }

    /// <summary>The `AETHER_ATTRIBUTE_` constants.</summary>
    public enum AetherAttribute : uint
    {
        /// <summary>Three floats, in the bind pose.</summary>
        Position = 0,
        /// <summary>Three floats.</summary>
        Normal = 1,
        /// <summary>Four floats. The bitangent is cross(normal, tangent.xyz) * tangent.w.</summary>
        Tangent = 2,
        /// <summary>Four `uint16_t` indices into the joints.</summary>
        Joints = 3,
        /// <summary>Four floats, largest first, that sum to 1.</summary>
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
        /// <summary>Texts of the item with the given index.</summary>
        BoneName = 0,
        MeshName = 1,
        MorphName = 2,
        MaterialName = 3,
        ImageName = 4,
        ImageMimeType = 5,
        ExpressionName = 6,
        ClipName = 7,
        Warning = 8,
        Author = 9,
        Reference = 10,
        OtherLicenseUrl = 11,
        /// <summary>Texts of the model itself, for which the index is not read. One that is absent is empty.</summary>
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
        /// <summary>Who may wear an avatar.</summary>
        OnlyAuthor = 0,
        Licensed = 1,
        Everyone = 2,
    }

    /// <summary>The `AETHER_COMMERCIAL_USE_` constants.</summary>
    public enum AetherCommercialUse : uint
    {
        /// <summary>Who may profit from it.</summary>
        PersonalNonProfit = 0,
        PersonalProfit = 1,
        Corporation = 2,
    }

    /// <summary>The `AETHER_MODIFICATION_` constants.</summary>
    public enum AetherModification : uint
    {
        /// <summary>Whether it may be changed.</summary>
        Prohibited = 0,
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
        /// <summary>Body and root in 48 bytes, and in 64 with toes. With fingers too, in 96 and in 128.</summary>
        Lowest = 0,
        Low = 1,
        Medium = 2,
        Top = 3,
    }

    /// <summary>The `AETHER_RATING_` constants.</summary>
    public enum AetherRating : uint
    {
        /// <summary>The ratings. Better ones are greater.</summary>
        OverBudget = 0,
        C = 1,
        B = 2,
        A = 3,
        S = 4,
    }

    /// <summary>The `AETHER_RELATIVE_TO_` constants.</summary>
    public enum AetherRelativeTo : uint
    {
        /// <summary>What bones are relative to.</summary>
        Root = 0,
        Parent = 1,
    }

    /// <summary>The `AETHER_SPACE_` constants.</summary>
    public enum AetherSpace : uint
    {
        /// <summary>Right-handed, Y up, forward +Z, metres, counter-clockwise front faces, UV origin top left.</summary>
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
        /// <summary>Vertices are skinned on the thread that asks for them, and only then.</summary>
        Cpu = 0,
        /// <summary>The whole world is skinned on the library's own device at the end of each update.</summary>
        Gpu = 1,
    }

    /// <summary>The `AETHER_SKINNING_` constants.</summary>
    public enum AetherSkinning : uint
    {
        /// <summary>Mixes matrices, as glTF specifies. Twisted limbs pinch.</summary>
        Linear = 0,
        /// <summary>Twisted limbs keep their girth. A pose with non-uniform scale is skinned linearly.</summary>
        DualQuaternion = 1,
    }

    /// <summary>The `AETHER_WARNING_` constants.</summary>
    public enum AetherWarningKind : uint
    {
        /// <summary>No warning was waiting.</summary>
        None = 0,
        /// <summary>The GPU could not be opened, or has failed. The world skins on the CPU from now on.</summary>
        GpuUnavailable = 1,
        /// <summary>A tracker became NaN or had a zero rotation. It counts as absent until it recovers.</summary>
        TrackerLost = 2,
        /// <summary>An input has no effect, and the message says which. Each kind is raised once for an avatar.</summary>
        InputIgnored = 3,
        /// <summary>The GPU could not take one of an avatar's meshes. That is skinned on the CPU until the avatar's model is set again.</summary>
        SkinnedOnCpu = 4,
    }

    /// <summary>The `AETHER_ANCHOR_` constants.</summary>
    public enum AetherAnchor : uint
    {
        /// <summary>What a pose is relative to: the world, the avatar's root, or a vehicle, which the avatar need not ride.</summary>
        World = 0,
        Root = 1,
        Vehicle = 2,
    }

    /// <summary>The `AETHER_TARGET_` constants.</summary>
    public enum AetherTargetKind : uint
    {
        /// <summary>A palm's socket goes to the pose.</summary>
        LeftHand = 0,
        RightHand = 1,
        /// <summary>An ankle goes to the pose.</summary>
        LeftFoot = 2,
        RightFoot = 3,
        /// <summary>The hips' joint goes to the pose. The feet stay where they are, as do a tracked head and tracked hands.</summary>
        Hips = 4,
        /// <summary>The head's joint goes to the pose. The spine bends toward it, and hips that have no target make up the rest.</summary>
        Head = 5,
        /// <summary>An elbow or a knee swings toward the position, while its hand or foot stays.</summary>
        LeftElbow = 6,
        RightElbow = 7,
        LeftKnee = 8,
        RightKnee = 9,
        /// <summary>Eyes, head and chest turn toward the position.</summary>
        Look = 10,
        /// <summary>An arm and its index finger point at the position.</summary>
        LeftPoint = 11,
        RightPoint = 12,
    }

    /// <summary>The `AETHER_SOCKET_` constants.</summary>
    public enum AetherSocket : uint
    {
        /// <summary>The middle of a palm, which a hand's target moves.</summary>
        LeftPalm = 0,
        RightPalm = 1,
        /// <summary>The top of the head, for a hat.</summary>
        Head = 2,
        /// <summary>Straight above the head, upright, and facing as the body does.</summary>
        NameTag = 3,
    }

    /// <summary>The `AETHER_VOLUME_` constants.</summary>
    public enum AetherVolumeKind : uint
    {
        /// <summary>A capsule for each part of the body, fitted to its mesh. An avatar that is not posed, or is no humanoid, has one for all.</summary>
        Hit = 0,
        /// <summary>A capsule for each spring joint, from its bone to its tail, with its hit radius.</summary>
        Spring = 1,
        /// <summary>The model's own colliders for its springs.</summary>
        Collider = 2,
    }

    /// <summary>The `AETHER_SHAPE_` constants.</summary>
    public enum AetherVolumeShape : uint
    {
        /// <summary>All within the radius of the line from start to end. It is a sphere where those meet.</summary>
        Capsule = 0,
        /// <summary>The same, for a collider that keeps springs inside it.</summary>
        HollowCapsule = 1,
        /// <summary>A plane through the start. The end is one unit from there, on the side where springs stay.</summary>
        Plane = 2,
    }

    /// <summary>The `AETHER_NAME_` constants.</summary>
    public enum AetherNameKind : uint
    {
        /// <summary>The lists of a model whose entries have names.</summary>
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
        /// <summary>From a bone to its parent.</summary>
        Bone = 0,
        /// <summary>A joint that a tracker asks for, after calibration and any seat's offset.</summary>
        Tracker = 1,
        /// <summary>A target, a seat or a grab.</summary>
        Target = 2,
        /// <summary>A hit volume.</summary>
        Volume = 3,
        /// <summary>A spring joint.</summary>
        Spring = 4,
        /// <summary>One of the model's colliders, or of the host's.</summary>
        Collider = 5,
    }

    /// <summary>The `AETHER_TEXTURE_FORMAT_` constants.</summary>
    public enum AetherTextureFormat : uint
    {
        /// <summary>BC7, for PCs.</summary>
        Bc7 = 0,
        /// <summary>ASTC with blocks of 4 by 4, in its LDR profile, for standalone headsets and phones.</summary>
        Astc = 1,
    }

    /// <summary>The `AETHER_BVH_UP_` constants.</summary>
    public enum AetherBvhUp : uint
    {
        /// <summary>A BVH's up axis.</summary>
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
        /// <summary>What a BVH root's position channels do to its offset.</summary>
        Guess = 0,
        Replace = 1,
        Add = 2,
    }

    /// <summary>The `AETHER_BVH_REST_` constants.</summary>
    public enum AetherBvhRest : uint
    {
        /// <summary>The pose in which a BVH's body stands.</summary>
        Guess = 0,
        Offsets = 1,
        Frame = 2,
    }

    /// <summary>The `AETHER_GPU_FORMAT_` constants.</summary>
    [Flags]
    public enum AetherGpuFormat : uint
    {
        /// <summary>All positions, then all normals, then all tangents, in place of whole vertices one after the other.</summary>
        Planar = 1,
        /// <summary>Normals and tangents as four signed normalised bytes each, the bitangent's sign last in both.</summary>
        Packed = 2,
        /// <summary>The positions that were last written there follow all the rest, for motion vectors.</summary>
        PreviousPositions = 4,
    }

    /// <summary>The `AETHER_LOAD_` constants.</summary>
    [Flags]
    public enum AetherLoadFlags : ulong
    {
        /// <summary>Makes no simplified mesh, which is most of a load's time. That tier then has the full mesh, unless the file has one.</summary>
        SkipSimplifying = 1,
        /// <summary>Leaves a BVH's body where it is, although it is never on the floor, as for one that swims or stands on a stage.</summary>
        BvhKeepHeight = 2,
        /// <summary>For the host's own content, such as a game's skeleton: worlds admit it whatever its rating. A saved model does not keep this.</summary>
        Trusted = 4,
    }

    /// <summary>The `AETHER_PERMUTATION_` constants.</summary>
    [Flags]
    public enum AetherPermutation : uint
    {
        /// <summary>The parts of a shader permutation: the `AETHER_TIER_`, three switches, and above the shift, how many of a vertex's joints have weight, which is 1, 2 or 4, or with no mesh, 0.</summary>
        TierMask = 3,
        DualQuaternion = 4,
        Morphs = 8,
        Fading = 16,
        InfluencesShift = 5,
    }

    /// <summary>The `AETHER_PACKET_PART_` constants.</summary>
    [Flags]
    public enum AetherPacketPart : uint
    {
        /// <summary>The optional parts of a packet, as bits: about 4 bytes, 3 for each of up to 15 expressions that are on, and 39.</summary>
        Gaze = 1,
        Expressions = 2,
        FaceTracking = 4,
    }

    /// <summary>The `AETHER_TRACKER_` constants.</summary>
    [Flags]
    public enum AetherTracker : uint
    {
        /// <summary>The bits of `AetherTrackingFrame.tracked`.</summary>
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
        /// <summary>The parts of an avatar that an emote moves, as bits. The legs include the hips, and the head the neck.</summary>
        Legs = 1,
        Trunk = 2,
        Head = 4,
        LeftArm = 8,
        RightArm = 16,
        LeftFingers = 32,
        RightFingers = 64,
        /// <summary>Expressions, morphs, eyes and jaw.</summary>
        Face = 128,
        /// <summary>All but the legs, which go on walking.</summary>
        UpperBody = 254,
        All = 255,
    }

    /// <summary>The `AETHER_DRAW_` constants.</summary>
    [Flags]
    public enum AetherDrawFlags : uint
    {
        /// <summary>The base colour alone. With neither this nor `AETHER_DRAW_MTOON`, it is glTF's PBR.</summary>
        Unlit = 1,
        Mtoon = 2,
        /// <summary>Pixels below the alpha cutoff are discarded.</summary>
        Mask = 4,
        /// <summary>Blend by source alpha and one minus source alpha.</summary>
        Blend = 8,
        /// <summary>Write depth. Every draw tests it, and passes where it is equal.</summary>
        DepthWrite = 16,
        /// <summary>Which faces to cull. With neither, both sides are drawn.</summary>
        CullBack = 32,
        CullFront = 64,
        /// <summary>It is an outline, whose width is a length or a fraction of the screen's height.</summary>
        WorldOutline = 128,
        ScreenOutline = 256,
        /// <summary>UVs scroll or rotate with time.</summary>
        UvAnimation = 512,
        /// <summary>Shifted left by an `AETHER_SLOT_`, it says that the slot has a texture.</summary>
        FirstTexture = 65536,
    }

    /// <summary>The `AETHER_OPTIMIZE_` constants.</summary>
    [Flags]
    public enum AetherOptimizeFlags : uint
    {
        /// <summary>Stores textures as BC7, for PCs, beside their images.</summary>
        Bc7 = 1,
        /// <summary>Stores them as ASTC, for standalone headsets.</summary>
        Astc = 2,
        /// <summary>Also thins spring chains to the goal's spring joints, so that they swing in a world whose minimum is the goal.</summary>
        FitSprings = 4,
    }

    /// <summary>How a call ended. Later releases may add failures.</summary>
    public enum AetherStatus
    {
        /// <summary>It did what was asked.</summary>
        Ok = 0,
        /// <summary>A pointer is null or misaligned, or a number, size or constant is out of range.</summary>
        InvalidArgument = 1,
        /// <summary>A handle is null, destroyed, of another kind, or from another world.</summary>
        InvalidHandle = 2,
        /// <summary>An output cannot hold the result. The needed count or size was written.</summary>
        BufferTooSmall = 3,
        /// <summary>Another thread is using the world. Nothing was done.</summary>
        Busy = 4,
        /// <summary>A file, or the arrays given in its place, is damaged or contradicts itself.</summary>
        InvalidData = 5,
        /// <summary>A file needs something that this library lacks.</summary>
        Unsupported = 6,
        /// <summary>A load limit or a world's limit was passed, or memory ran out.</summary>
        LimitExceeded = 7,
        /// <summary>A model was loaded in another space than the world's.</summary>
        SpaceMismatch = 8,
        /// <summary>A model is rated below the world's minimum, or the optimiser cannot bring it to its goal.</summary>
        Blocked = 9,
        /// <summary>The GPU failed.</summary>
        Gpu = 10,
        /// <summary>A fault in the library. A world that was being written to is poisoned.</summary>
        Panic = 11,
        /// <summary>An earlier fault poisoned this world. Destroy it; other worlds and all models are unharmed.</summary>
        Poisoned = 12,
        /// <summary>The host cancelled the work.</summary>
        Cancelled = 13,
    }

    /// <summary>A position and a rotation.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherPose
    {
        /// <summary>In the space's unit of length.</summary>
        public AetherFloat3 Position;
        /// <summary>Normalised on the way in. Identity is {0, 0, 0, 1}.</summary>
        public AetherFloat4 Rotation;
    }

    /// <summary>Where an avatar sits.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherSeat
    {
        public uint StructSize;
        /// <summary>Of the hips' joint. With no rotation the body is upright, and faces as its root would.</summary>
        public AetherPose Pose;
        /// <summary>The `AETHER_ANCHOR_` that the pose is relative to: the world by default.</summary>
        public AetherAnchor Anchor;
        /// <summary>Its number, if that is a vehicle.</summary>
        public uint Vehicle;
        /// <summary>1 if the position is on the surface that the thighs rest on, which suits avatars of any size. 0 by default.</summary>
        public uint IsSurface;
        /// <summary>With 1, the default, the view turns so that the way that the user faces becomes the seat's.</summary>
        public uint TurnsView;
        /// <summary>The seconds in which it sits down, and stands up: 0.8.</summary>
        public float Fade;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherSeat Default { get { AetherSeat own; AetherException.Check(AetherNative.aether_seat_default(&own, (nuint)sizeof(AetherSeat))); return own; } }
    }

    /// <summary>An instance of a model in a world.</summary>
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
        public uint StructSize;
        /// <summary>Its rotation is the turn away from a T-pose that faces forward with the palms down.</summary>
        public AetherPose Pose;
        /// <summary>Clamped to 0 to 1: 1 by default.</summary>
        public float PositionWeight;
        /// <summary>From 0 to 1. With 0, the default, a hand turns with its forearm, and feet, hips and head keep their rotation.</summary>
        public float RotationWeight;
        /// <summary>The `AETHER_ANCHOR_` that the pose is relative to: the world by default.</summary>
        public AetherAnchor Anchor;
        /// <summary>Its number, if that is a vehicle.</summary>
        public uint Vehicle;
        /// <summary>The seconds in which it takes hold, and lets go: 0.4.</summary>
        public float Fade;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherTarget Default { get { AetherTarget own; AetherException.Check(AetherNative.aether_target_default(&own, (nuint)sizeof(AetherTarget))); return own; } }
    }

    /// <summary>Avatars that are updated together.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherWorldId
    {
        /// <summary>Opaque. Zero is null.</summary>
        public ulong Id;
    }

    /// <summary>A loaded avatar file. It never changes, and any threads and worlds may share it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherModelId
    {
        /// <summary>Opaque. Zero is null.</summary>
        public ulong Id;
    }

    /// <summary>The trackers at one instant, in the play space: relative to the avatar's root, with the floor at height 0. Until the avatar is calibrated, each pose is a joint's own, and its rotation is identity in a T-pose that faces the space's forward, palms down. After that they are the devices' poses: the headset, the grips and the body trackers.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherTrackingFrame
    {
        public uint StructSize;
        /// <summary>The `AETHER_TRACKER_` bits of the poses that are present. None by default. The body needs the head.</summary>
        public AetherTracker Tracked;
        /// <summary>The head joint, at the base of the skull.</summary>
        public AetherPose Head;
        /// <summary>The wrists.</summary>
        public AetherPose LeftHand;
        public AetherPose RightHand;
        public AetherPose Hips;
        /// <summary>The ankles.</summary>
        public AetherPose LeftFoot;
        public AetherPose RightFoot;
        /// <summary>The highest joint of the spine below the neck.</summary>
        public AetherPose Chest;
        /// <summary>They turn with the forearms.</summary>
        public AetherPose LeftElbow;
        public AetherPose RightElbow;
        /// <summary>They turn with the shins.</summary>
        public AetherPose LeftKnee;
        public AetherPose RightKnee;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherTrackingFrame Default { get { AetherTrackingFrame own; AetherException.Check(AetherNative.aether_tracking_frame_default(&own, (nuint)sizeof(AetherTrackingFrame))); return own; } }
    }

    /// <summary>A mouth's shape. All zeros is a closed mouth.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherVisemes
    {
        private fixed float weights[15];
        /// <summary>From 0 to 1, by `AETHER_VISEME_` index. Others are clamped, and NaN counts as 0.</summary>
        public Span<float> Weights => MemoryMarshal.CreateSpan(ref weights[0], 15);
    }

    /// <summary>Scale, then rotation, then translation.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherTransform
    {
        /// <summary>In the space's unit of length.</summary>
        public AetherFloat3 Translation;
        /// <summary>A unit quaternion.</summary>
        public AetherFloat4 Rotation;
        /// <summary>Along each axis.</summary>
        public AetherFloat3 Scale;
    }

    /// <summary>What an avatar does by itself. Each switch but `own_hands` and `floor` is 1 by default.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherBehavior
    {
        public uint StructSize;
        /// <summary>It blinks every few seconds.</summary>
        public uint Blinks;
        /// <summary>Its eyes dart a little around where it looks.</summary>
        public uint Saccades;
        /// <summary>Its node constraints apply.</summary>
        public uint Constraints;
        /// <summary>Its spring bones swing, unless there are more of them than the world's minimum rating allows.</summary>
        public uint Springs;
        /// <summary>Other avatars' hands push its spring bones.</summary>
        public uint Touchable;
        /// <summary>For blinks, saccades and sway. With 0, the world gives each avatar its own.</summary>
        public ulong Seed;
        /// <summary>Its own hands push its spring bones.</summary>
        public uint OwnHands;
        /// <summary>Its spring bones stay above the ground.</summary>
        public uint Floor;
        /// <summary>Its brows rise on the words that its voice stresses, unless its face is tracked.</summary>
        public uint SpeechBrows;
        /// <summary>Its head nods and sways with its voice, unless its face is tracked, or trackers, packets, a target or an override place the head.</summary>
        public uint SpeechHead;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherBehavior Default { get { AetherBehavior own; AetherException.Check(AetherNative.aether_behavior_default(&own, (nuint)sizeof(AetherBehavior))); return own; } }
    }

    /// <summary>How a body follows its trackers.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherBodyConfig
    {
        public uint StructSize;
        /// <summary>An `AETHER_SPINE_LOCK_`. The head by default.</summary>
        public AetherSpineLock Lock;
        /// <summary>1, the default, lets the learned model correct the posture. With 0, rules alone decide.</summary>
        public uint Learned;
        /// <summary>How far the trunk and head follow their trackers and not the animation, from 0 to 1. These are all 1 by default.</summary>
        public float TrunkWeight;
        /// <summary>The same for the left and the right arm. An arm with no tracker follows the animation anyway.</summary>
        public AetherFloat2 ArmWeights;
        /// <summary>The same for each leg. At 0 the animation's feet are set down under the tracked body.</summary>
        public AetherFloat2 LegWeights;
        /// <summary>Arms stay out of the trunk, the head and tracked thighs. This and the switches below are 1 by default.</summary>
        public uint AvoidBody;
        /// <summary>The mesh stays above the floor.</summary>
        public uint AvoidFloor;
        /// <summary>Once calibrated, the avatar's palm goes to the user's palm. With 0, wrist goes to wrist.</summary>
        public uint MatchPalms;
        /// <summary>Once calibrated, the arms change their length so as to straighten when the user's do.</summary>
        public uint FitArms;
        /// <summary>A hand's roll and position guide its elbow, and the elbow cannot flip.</summary>
        public uint GuideElbows;
        /// <summary>The forearm takes its part of the wrist's twist even with the thumb down.</summary>
        public uint RelaxWrists;
        /// <summary>Once calibrated, the arm of a controller that has been put down falls to the side.</summary>
        public uint DropIdleHands;
        /// <summary>Finger curls go from a flat hand to a fist, whatever the hand's rest pose. With 0 they bend from that pose.</summary>
        public uint FitFingers;
        /// <summary>Once calibrated, the trunk leans to keep the eyes of a large head at the headset. With 0 they part as it nods.</summary>
        public uint HoldView;
        /// <summary>Untracked feet stay planted while the user stands and sways, and knees cannot flip.</summary>
        public uint SteadyFeet;
        /// <summary>Calibrating takes out the roll of the palms and the droop of the arms. It is read only when calibrating.</summary>
        public uint StraightenTPose;
        /// <summary>1 if `grip_angle` is given. With 0, the default, it is measured in the T-pose, or is 60 degrees where there was none.</summary>
        public uint HasGripAngle;
        /// <summary>The radians from the fingers to the forward axis of an OpenXR grip pose, up to pi / 2, or 0 for `grip_surface`. With 0 the pose is also taken to lie on the palm, and not in a handle.</summary>
        public float GripAngle;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherBodyConfig Default { get { AetherBodyConfig own; AetherException.Check(AetherNative.aether_body_config_default(&own, (nuint)sizeof(AetherBodyConfig))); return own; } }
    }

    /// <summary>How far a joint may turn from its rest pose, whatever the space. X is the hinge, and a positive angle flexes; Y runs along the bone. Y and Z are mirrored on the avatar's right.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherJointConstraint
    {
        /// <summary>An index into the chain, or into an avatar's bones.</summary>
        public uint Bone;
        public AetherFloat3 MinAngle;
        public AetherFloat3 MaxAngle;
        /// <summary>The greatest twist either way. The tighter of this and the Y range holds.</summary>
        public float TwistLimit;
    }

    /// <summary>The ground under a foot, relative to the avatar's root.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherGround
    {
        /// <summary>Any point of it.</summary>
        public AetherFloat3 Point;
        /// <summary>Up from it, within 75 degrees of the vertical.</summary>
        public AetherFloat3 Normal;
    }

    /// <summary>A foot that has come down, tracked or not.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherFootstep
    {
        public uint StructSize;
        /// <summary>An `AETHER_SIDE_`.</summary>
        public AetherSide Side;
        /// <summary>Null if no footstep was waiting.</summary>
        public AetherAvatarId Avatar;
        /// <summary>On the ground under the ankle, in the world.</summary>
        public AetherFloat3 Position;
        /// <summary>Zero.</summary>
        public uint Reserved;
    }

    /// <summary>What a calibration found.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherCalibrationInfo
    {
        public uint StructSize;
        /// <summary>The headset's height above the floor.</summary>
        public float EyeHeight;
        /// <summary>From wrist to wrist.</summary>
        public float ArmSpan;
        private fixed uint roles[11];
        /// <summary>For each pose of a frame, in order, the `AETHER_TRACKER_` bit of the joint that it is worn on, or 0.</summary>
        public Span<AetherTracker> Roles => MemoryMarshal.Cast<uint, AetherTracker>(MemoryMarshal.CreateSpan(ref roles[0], 11));
    }

    /// <summary>What a host needs to place its camera rig. A tracked point, raised by `play_lift` and then multiplied by `play_scale`, is relative to the avatar's root.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherViewpoint
    {
        public uint StructSize;
        /// <summary>Between the avatar's eyes as last solved, relative to the root.</summary>
        public AetherFloat3 Position;
        /// <summary>The height of that point when the avatar stands.</summary>
        public float EyeHeight;
        /// <summary>1 unless the avatar has been resized.</summary>
        public float PlayScale;
        /// <summary>0 unless the calibration is by arm span or seated.</summary>
        public float PlayLift;
        /// <summary>1 if it was guessed from the model's shape, since the file has no viewpoint or eyes and the host has set none.</summary>
        public uint Guessed;
        /// <summary>The point in the model's T-pose and its own size, as `aether_avatar_set_viewpoint` takes it.</summary>
        public AetherFloat3 ModelPosition;
        /// <summary>Where a seat has taken the play space, relative to the root. It applies last, and is identity off a seat.</summary>
        public AetherPose SeatOffset;
    }

    /// <summary>An animation that a model holds.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherClip
    {
        public uint StructSize;
        /// <summary>The time of its last key.</summary>
        public float Duration;
    }

    /// <summary>The results of one update of a world.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherSnapshotId
    {
        /// <summary>Opaque. Zero is null.</summary>
        public ulong Id;
    }

    /// <summary>An affine matrix.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherMatrix
    {
        private fixed float rows[12];
        /// <summary>Three rows of four, each ending with its translation: x' = rows[0] x + rows[1] y + rows[2] z + rows[3].</summary>
        public Span<float> Rows => MemoryMarshal.CreateSpan(ref rows[0], 12);
    }

    /// <summary>One pass of the last frame.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherPassProfile
    {
        public uint StructSize;
        /// <summary>Summed over the threads that ran it.</summary>
        public float Seconds;
        /// <summary>How many avatars went through it.</summary>
        public uint Avatars;
        private fixed byte name[20];
        /// <summary>Such as "animation" or "springs". Later releases may have other passes.</summary>
        public string Name => Utf8.Decode(MemoryMarshal.CreateSpan(ref name[0], 20));
    }

    /// <summary>A line in the world.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherDebugLine
    {
        public uint StructSize;
        /// <summary>The `AETHER_DEBUG_` that it shows.</summary>
        public AetherDebugKind Kind;
        public AetherFloat3 Start;
        public AetherFloat3 End;
        /// <summary>Linear RGB, by its kind.</summary>
        public AetherFloat3 Color;
    }

    /// <summary>A square in the world. Its corners are center, plus or minus right, plus or minus up.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherBillboard
    {
        public uint StructSize;
        /// <summary>Under 1 during a fade.</summary>
        public float Weight;
        /// <summary>Whose model's atlas it shows.</summary>
        public AetherAvatarId Avatar;
        public AetherFloat3 Center;
        /// <summary>From there to its right edge as the camera sees it, and to its top.</summary>
        public AetherFloat3 Right;
        public AetherFloat3 Up;
        public AetherFloat2 UvTopLeft;
        public AetherFloat2 UvBottomRight;
        /// <summary>As `AetherAvatarState` has it.</summary>
        public uint ModelSwaps;
    }

    /// <summary>A spot of colour in the world.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherDot
    {
        public uint StructSize;
        /// <summary>Under 1 during a fade.</summary>
        public float Weight;
        public AetherAvatarId Avatar;
        /// <summary>Halfway up the body.</summary>
        public AetherFloat3 Position;
        /// <summary>Of a disc that covers about as much as the body.</summary>
        public float Radius;
        /// <summary>Linear RGB and a 1: the mean of its model's atlas, or with none, of its materials' colours.</summary>
        public AetherFloat4 Color;
    }

    /// <summary>How a clip plays as an emote.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherEmote
    {
        public uint StructSize;
        /// <summary>With 1 it repeats until it is stopped. By default it plays once.</summary>
        public uint Loops;
        /// <summary>The `AETHER_EMOTE_MASK_` bits of what it moves: by default, all. It leaves out each bone that its clip has no track for.</summary>
        public AetherEmoteMask Mask;
        /// <summary>The seconds in which it takes over: 0.4.</summary>
        public float FadeIn;
        /// <summary>The seconds in which it lets go, as it ends or once it is stopped: 0.4.</summary>
        public float FadeOut;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherEmote Default { get { AetherEmote own; AetherException.Check(AetherNative.aether_emote_default(&own, (nuint)sizeof(AetherEmote))); return own; } }
    }

    /// <summary>Where the GPU puts a mesh's first vertex, and how far on the next, in bytes from the start of its output.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherGpuLayout
    {
        public uint StructSize;
        /// <summary>Of the whole, for the vertices rounded up to a multiple of four.</summary>
        public uint Size;
        public uint PositionOffset;
        public uint PositionStride;
        public uint NormalOffset;
        public uint NormalStride;
        public uint TangentOffset;
        public uint TangentStride;
        /// <summary>Both 0 unless the format has previous positions.</summary>
        public uint PreviousPositionOffset;
        public uint PreviousPositionStride;
    }

    /// <summary>A clip, under the name by which a graph's JSON knows it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherNamedClip
    {
        public byte* Name;
        public AetherModelId Model;
        /// <summary>An index into that model's clips.</summary>
        public uint Clip;
        /// <summary>Padding.</summary>
        public uint Reserved;
    }

    /// <summary>States, transitions and clips. It never changes, and any avatars may share it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherGraphId
    {
        /// <summary>Opaque. Zero is null.</summary>
        public ulong Id;
    }

    /// <summary>A state that is playing.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherStateWeight
    {
        /// <summary>Its place in its layer's JSON.</summary>
        public uint State;
        public float Weight;
    }

    /// <summary>An event of a graph that an avatar has passed.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherAnimationEvent
    {
        public uint StructSize;
        /// <summary>As `aether_graph_find_event` numbers them.</summary>
        public uint Event;
        /// <summary>Null if no event was waiting.</summary>
        public AetherAvatarId Avatar;
    }

    /// <summary>A pose that fits any humanoid. Every rotation is identity in a T-pose that faces forward with the palms down.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherHumanoidPose
    {
        public uint StructSize;
        /// <summary>The `AETHER_RELATIVE_TO_` of the rotations: the parent in a complete humanoid, as in VMC and by default, or the root, as body tracking gives them.</summary>
        public AetherRelativeTo RelativeTo;
        /// <summary>The hips' joint, relative to the avatar's root. With all zeros it is missing, and the hips stay at rest.</summary>
        public AetherFloat3 Hips;
        private fixed float rotations[220];
        /// <summary>A quaternion for each of the 55 human bones, in their order. One that is all zeros, as by default, is missing, and its bone goes with its parent.</summary>
        public Span<float> Rotations => MemoryMarshal.CreateSpan(ref rotations[0], 220);
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherHumanoidPose Default { get { AetherHumanoidPose own; AetherException.Check(AetherNative.aether_humanoid_pose_default(&own, (nuint)sizeof(AetherHumanoidPose))); return own; } }
    }

    /// <summary>A joint and the bone that starts at it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherIkBone
    {
        /// <summary>In model space.</summary>
        public AetherPose Pose;
        /// <summary>To the tip of a bone that has no child.</summary>
        public float Length;
        /// <summary>An index into the same array, or `AETHER_NONE`. A chain does not read it.</summary>
        public uint Parent;
    }

    /// <summary>How to solve a chain.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherFabrikConfig
    {
        public uint StructSize;
        /// <summary>An `AETHER_SPACE_`.</summary>
        public AetherSpace Space;
        /// <summary>10 by default. At most 1,000 are run.</summary>
        public uint MaxIterations;
        /// <summary>The metres from the target that count as reaching it, in every space: 0.001.</summary>
        public float Tolerance;
        /// <summary>The same bones at rest, from which limits are measured. Null if the chain is at rest now.</summary>
        public AetherIkBone* Rest;
        /// <summary>A limit wins over reach.</summary>
        public AetherJointConstraint* Constraints;
        public nuint ConstraintCount;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherFabrikConfig Default { get { AetherFabrikConfig own; AetherException.Check(AetherNative.aether_fabrik_config_default(&own, (nuint)sizeof(AetherFabrikConfig))); return own; } }
    }

    /// <summary>What a solve achieved.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherIkResult
    {
        public uint StructSize;
        /// <summary>1 if every target was reached within the tolerance, else 0.</summary>
        public uint Reached;
        /// <summary>The passes that a chain took. 0 for a body.</summary>
        public uint Iterations;
        /// <summary>The largest gap left between a joint and its target.</summary>
        public float Distance;
    }

    /// <summary>A user's measurements.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherProportions
    {
        public uint StructSize;
        /// <summary>Of the head joint above the floor.</summary>
        public float Height;
        /// <summary>From wrist to wrist.</summary>
        public float ArmSpan;
    }

    /// <summary>Work that a world has to share out.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherJobsId
    {
        /// <summary>Opaque. Zero is null.</summary>
        public ulong Id;
    }

    /// <summary>A buffer or an image that a `.gltf` keeps outside itself.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherFile
    {
        /// <summary>As `aether_file_list_external` gives it.</summary>
        public byte* Name;
        public void* Bytes;
        public nuint Size;
    }

    /// <summary>A correction to the humanoid map.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherHumanBoneOverride
    {
        /// <summary>An `AETHER_HUMAN_BONE_`.</summary>
        public AetherHumanBone HumanBone;
        /// <summary>The index of the bone that plays it, or `AETHER_NONE` to leave it out.</summary>
        public uint Bone;
    }

    /// <summary>How to load a model. Each `max_` is a load limit, which is checked before the memory that it guards is allocated.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherLoadOptions
    {
        public uint StructSize;
        /// <summary>The `AETHER_SPACE_` of the worlds that will use it.</summary>
        public AetherSpace Space;
        /// <summary>256 MiB.</summary>
        public ulong MaxFileBytes;
        /// <summary>Of all that is parsed, decompressed or built: 640 MiB.</summary>
        public ulong MaxDecodedBytes;
        /// <summary>16,384.</summary>
        public ulong MaxNodes;
        /// <summary>Of the node tree: 256.</summary>
        public ulong MaxDepth;
        /// <summary>1,000,000.</summary>
        public ulong MaxVertices;
        /// <summary>2,000,000.</summary>
        public ulong MaxTriangles;
        /// <summary>6,000,000.</summary>
        public ulong MaxMorphDeltas;
        /// <summary>Texels along either side: 16,384.</summary>
        public ulong MaxImageSize;
        /// <summary>The library never opens a file itself.</summary>
        public AetherFile* Files;
        public nuint FileCount;
        public AetherHumanBoneOverride* HumanBones;
        public nuint HumanBoneCount;
        /// <summary>`AETHER_LOAD_` bits. None by default.</summary>
        public AetherLoadFlags Flags;
        /// <summary>An `AETHER_BVH_UP_`. This and the next three are guessed by default.</summary>
        public AetherBvhUp BvhUp;
        /// <summary>Metres, or 0 to guess.</summary>
        public float BvhUnit;
        /// <summary>An `AETHER_BVH_ROOT_`.</summary>
        public AetherBvhRoot BvhRoot;
        /// <summary>An `AETHER_BVH_REST_`.</summary>
        public AetherBvhRest BvhRest;
        /// <summary>If that is a frame, which, from 0.</summary>
        public uint BvhRestFrame;
        /// <summary>Must be 0.</summary>
        public uint Reserved;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherLoadOptions Default { get { AetherLoadOptions own; AetherException.Check(AetherNative.aether_load_options_default(&own, (nuint)sizeof(AetherLoadOptions))); return own; } }
    }

    /// <summary>A vertex in the bind pose. Weights are normalised, and a zero normal or tangent is generated.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherSkinVertex
    {
        public AetherFloat3 Position;
        public AetherFloat3 Normal;
        public AetherFloat4 Tangent;
        private fixed ushort joints[4];
        public Span<ushort> Joints => MemoryMarshal.CreateSpan(ref joints[0], 4);
        public AetherFloat4 Weights;
    }

    /// <summary>What a morph target adds to one vertex at weight 1.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherVertexDelta
    {
        public uint Vertex;
        public AetherFloat3 Position;
        public AetherFloat3 Normal;
        public AetherFloat3 Tangent;
    }

    /// <summary>A morph target of a host's mesh. An expression of the same name drives it, so one called "aa" follows visemes.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherMorphArrays
    {
        /// <summary>May be null.</summary>
        public byte* Name;
        /// <summary>In any order, counting from the mesh's first vertex.</summary>
        public AetherVertexDelta* Deltas;
        public nuint DeltaCount;
    }

    /// <summary>One of a host's meshes.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherMeshArrays
    {
        public uint StructSize;
        public uint VertexCount;
        public uint IndexCount;
        public uint MorphCount;
        /// <summary>May be null.</summary>
        public byte* Name;
        public AetherSkinVertex* Vertices;
        /// <summary>Two floats for each vertex, or null.</summary>
        public float* Uvs;
        /// <summary>Three for each triangle, counting from this mesh's first vertex.</summary>
        public uint* Indices;
        public AetherMorphArrays* Morphs;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherMeshArrays Default { get { AetherMeshArrays own; AetherException.Check(AetherNative.aether_mesh_arrays_default(&own, (nuint)sizeof(AetherMeshArrays))); return own; } }
    }

    /// <summary>A bone of a model. Every glTF node is one, and keeps its index.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherRigBone
    {
        /// <summary>It may come before or after this bone. `AETHER_NONE` for a root.</summary>
        public uint Parent;
        /// <summary>Relative to the parent.</summary>
        public AetherTransform Rest;
    }

    /// <summary>An entry of the skinning palette. A bone bound in two ways has two.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherJoint
    {
        /// <summary>The bone that moves it.</summary>
        public uint Bone;
        /// <summary>Takes a vertex into the bone's frame.</summary>
        public AetherMatrix InverseBind;
    }

    /// <summary>A host's skeleton and meshes. With no meshes the model can be posed but not skinned.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherModelArrays
    {
        public uint StructSize;
        public uint BoneCount;
        /// <summary>With none, there is a joint for each bone, bound in the rest pose.</summary>
        public uint JointCount;
        public uint MeshCount;
        public AetherRigBone* Bones;
        /// <summary>One for each bone, by which the humanoid is found, or null.</summary>
        public byte** BoneNames;
        public AetherJoint* Joints;
        public AetherMeshArrays* Meshes;
        public nuint MeshStride;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherModelArrays Default { get { AetherModelArrays own; AetherException.Check(AetherNative.aether_model_arrays_default(&own, (nuint)sizeof(AetherModelArrays))); return own; } }
    }

    /// <summary>Where tiers change. Its distances are metres in every space, for an avatar whose eyes are 1.6 m high.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherLodConfig
    {
        public uint StructSize;
        /// <summary>Below these an avatar becomes a full mesh, simplified and a billboard: 5, 30 and 100.</summary>
        public AetherFloat3 Thresholds;
        /// <summary>How far past a threshold an avatar must go before it loses detail: 2.</summary>
        public float Hysteresis;
        /// <summary>Seconds that a fade between tiers takes: 0.3.</summary>
        public float TransitionDuration;
        /// <summary>Where an avatar's fingers stop, and keep the shape that they have. With a negative one, the default, that is where the full mesh ends. So it is for an avatar whose tier is pinned, or has been lowered by the crowd's budget.</summary>
        public float FingerDistance;
        /// <summary>The same for gaze, blinks, speech and face tracking. With a negative one, only gaze stops.</summary>
        public float FaceDistance;
        /// <summary>The same for spring bones.</summary>
        public float SpringDistance;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherLodConfig Default { get { AetherLodConfig own; AetherException.Check(AetherNative.aether_lod_config_default(&own, (nuint)sizeof(AetherLodConfig))); return own; } }
    }

    /// <summary>How a surface looks, with glTF's and VRM 1.0's meanings, to which VRM 0.x is migrated. Colours are linear.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherMaterial
    {
        public uint StructSize;
        /// <summary>An `AETHER_SHADING_`.</summary>
        public AetherShading Shading;
        public AetherFloat4 BaseColor;
        public float Metallic;
        public float Roughness;
        /// <summary>With the emissive strength multiplied in.</summary>
        public AetherFloat3 Emissive;
        /// <summary>An `AETHER_ALPHA_`.</summary>
        public AetherAlpha AlphaMode;
        public float AlphaCutoff;
        /// <summary>1 if back faces are drawn.</summary>
        public uint DoubleSided;
        /// <summary>1 if a blended surface writes depth.</summary>
        public uint MtoonTransparentWithZWrite;
        /// <summary>Draw order among blended materials, -9 to 9.</summary>
        public int MtoonRenderQueueOffset;
        public AetherFloat3 MtoonShadeColor;
        public float MtoonShadingShift;
        public float MtoonShadingToony;
        public float MtoonGiEqualization;
        public AetherFloat3 MtoonMatcapColor;
        public AetherFloat3 MtoonRimColor;
        public float MtoonRimLightingMix;
        public float MtoonRimFresnelPower;
        public float MtoonRimLift;
        /// <summary>An `AETHER_OUTLINE_`.</summary>
        public AetherOutline MtoonOutlineMode;
        public float MtoonOutlineWidth;
        public AetherFloat3 MtoonOutlineColor;
        public float MtoonOutlineLightingMix;
        /// <summary>U and V a second.</summary>
        public AetherFloat2 MtoonUvScroll;
        /// <summary>Radians a second.</summary>
        public float MtoonUvRotationSpeed;
    }

    /// <summary>A material's use of a texture. UVs are scaled, then rotated, then offset.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherTextureBinding
    {
        public uint StructSize;
        /// <summary>An `AETHER_SLOT_`.</summary>
        public AetherSlot Slot;
        public uint Texture;
        /// <summary>0 for the first UVs, 1 for the second.</summary>
        public uint UvSet;
        public AetherFloat2 Scale;
        /// <summary>(u, v) becomes (u cos + v sin, v cos - u sin).</summary>
        public float Rotation;
        public AetherFloat2 Offset;
        /// <summary>The normal scale, occlusion strength or shading shift scale. 1 in other slots.</summary>
        public float Strength;
    }

    /// <summary>An image with its sampler.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherTexture
    {
        public uint StructSize;
        /// <summary>`AETHER_NONE` if the file names none.</summary>
        public uint Image;
        private fixed uint wrap[2];
        /// <summary>An `AETHER_WRAP_` along U and along V.</summary>
        public Span<AetherWrap> Wrap => MemoryMarshal.Cast<uint, AetherWrap>(MemoryMarshal.CreateSpan(ref wrap[0], 2));
        /// <summary>1 if magnified texels stay square.</summary>
        public uint Nearest;
        /// <summary>The image's, in texels. 0 if it is missing or its format unknown.</summary>
        public uint Width;
        public uint Height;
    }

    /// <summary>The value that a part of a material has now.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherMaterialValue
    {
        public uint Material;
        /// <summary>An `AETHER_PROPERTY_`.</summary>
        public AetherProperty Property;
        public AetherFloat4 Value;
    }

    /// <summary>One glTF node's mesh, as its parts of the model's arrays.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherMesh
    {
        public uint StructSize;
        public uint FirstVertex;
        public uint VertexCount;
        public uint FirstSubmesh;
        public uint SubmeshCount;
        public uint FirstMorph;
        public uint MorphCount;
    }

    /// <summary>Triangles that share a material: one draw call.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherSubmesh
    {
        public uint StructSize;
        public uint FirstIndex;
        public uint IndexCount;
        /// <summary>`AETHER_NONE` asks for glTF's default material.</summary>
        public uint Material;
        /// <summary>How many of the first indices the wearer sees: as the file says, or else all that the head does not move.</summary>
        public uint FirstPersonCount;
        /// <summary>How many others see, which is all or none.</summary>
        public uint ThirdPersonCount;
    }

    /// <summary>A morph target.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherMorph
    {
        public uint StructSize;
        /// <summary>The vertices that it moves.</summary>
        public uint DeltaCount;
        /// <summary>Its weight at rest.</summary>
        public float DefaultWeight;
    }

    /// <summary>A model's credits and VRM 1.0's permissions, to which those of 0.x are migrated. Each `allows_` is 1 or 0.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherMeta
    {
        public uint StructSize;
        /// <summary>An index into the images, or `AETHER_NONE`.</summary>
        public uint Thumbnail;
        public uint AuthorCount;
        public uint ReferenceCount;
        public uint OtherLicenseUrlCount;
        /// <summary>0 for a model that is not a VRM and states no terms. The fields below are then the most restrictive.</summary>
        public uint HasTerms;
        /// <summary>An `AETHER_WEARERS_`.</summary>
        public AetherWearers Wearers;
        /// <summary>An `AETHER_COMMERCIAL_USE_`.</summary>
        public AetherCommercialUse CommercialUse;
        /// <summary>An `AETHER_MODIFICATION_`.</summary>
        public AetherModification Modification;
        public uint AllowsRedistribution;
        public uint AllowsNoCredit;
        public uint AllowsViolence;
        public uint AllowsSexualUse;
        public uint AllowsPoliticalUse;
        public uint AllowsAntisocialUse;
    }

    /// <summary>A model's space, rating and counts.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherModelInfo
    {
        public uint StructSize;
        /// <summary>The `AETHER_SPACE_` that it was loaded in.</summary>
        public AetherSpace Space;
        /// <summary>Its `AETHER_RATING_` under the default budgets.</summary>
        public AetherRating Rating;
        public uint BoneCount;
        public uint JointCount;
        public uint MeshCount;
        public uint SubmeshCount;
        public uint VertexCount;
        public uint IndexCount;
        public uint MorphCount;
        public uint MaterialCount;
        public uint TextureCount;
        public uint ImageCount;
        public uint ExpressionCount;
        public uint ClipCount;
        public uint WarningCount;
    }

    /// <summary>The inclusive maximum of each of `AetherStats`' counts for S, A, B and C. The worst count decides.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherBudget
    {
        public uint StructSize;
        private fixed uint triangles[4];
        public Span<uint> Triangles => MemoryMarshal.CreateSpan(ref triangles[0], 4);
        private fixed uint bones[4];
        public Span<uint> Bones => MemoryMarshal.CreateSpan(ref bones[0], 4);
        private fixed uint material_slots[4];
        public Span<uint> MaterialSlots => MemoryMarshal.CreateSpan(ref material_slots[0], 4);
        private fixed uint texture_mib[4];
        public Span<uint> TextureMib => MemoryMarshal.CreateSpan(ref texture_mib[0], 4);
        private fixed uint vertices[4];
        public Span<uint> Vertices => MemoryMarshal.CreateSpan(ref vertices[0], 4);
        private fixed uint morph_deltas[4];
        public Span<uint> MorphDeltas => MemoryMarshal.CreateSpan(ref morph_deltas[0], 4);
        private fixed uint collision_checks[4];
        public Span<uint> CollisionChecks => MemoryMarshal.CreateSpan(ref collision_checks[0], 4);
        private fixed uint constraints[4];
        public Span<uint> Constraints => MemoryMarshal.CreateSpan(ref constraints[0], 4);
        private fixed uint nodes[4];
        public Span<uint> Nodes => MemoryMarshal.CreateSpan(ref nodes[0], 4);
        private fixed uint size_mib[4];
        public Span<uint> SizeMib => MemoryMarshal.CreateSpan(ref size_mib[0], 4);
        private fixed uint spring_joints[4];
        public Span<uint> SpringJoints => MemoryMarshal.CreateSpan(ref spring_joints[0], 4);
        private fixed uint extent[4];
        public Span<uint> Extent => MemoryMarshal.CreateSpan(ref extent[0], 4);
        private fixed uint surface_area[4];
        public Span<uint> SurfaceArea => MemoryMarshal.CreateSpan(ref surface_area[0], 4);
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherBudget Default { get { AetherBudget own; AetherException.Check(AetherNative.aether_budget_default(&own, (nuint)sizeof(AetherBudget))); return own; } }
    }

    /// <summary>How to optimise a model.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherOptimizeOptions
    {
        public uint StructSize;
        /// <summary>The `AETHER_RATING_` to earn. S by default. With over budget as the goal, nothing is given up.</summary>
        public AetherRating Goal;
        /// <summary>`AETHER_OPTIMIZE_` bits. Both texture formats by default.</summary>
        public AetherOptimizeFlags Flags;
        /// <summary>The threads that do the work, from 1, the default, to 64. The calling thread is one. The result is the same.</summary>
        public uint Threads;
        /// <summary>Null for the default.</summary>
        public AetherBudget* Budget;
        /// <summary>The names of meshes that the host switches on and off. They stay apart, at a material slot or more each.</summary>
        public byte** Toggles;
        public nuint ToggleCount;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherOptimizeOptions Default { get { AetherOptimizeOptions own; AetherException.Check(AetherNative.aether_optimize_options_default(&own, (nuint)sizeof(AetherOptimizeOptions))); return own; } }
    }

    /// <summary>What optimising did.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherOptimizeReport
    {
        public uint StructSize;
        /// <summary>1 if nothing that shows was given up.</summary>
        public uint IsLossless;
        /// <summary>1 if the model's licence forbids modification. The library optimises it all the same: get its author's permission.</summary>
        public uint ForbidsModification;
        private fixed byte text[4096];
        /// <summary>Lines for the avatar's owner, each starting with "warning: ", "gave up: " or "saved: ".</summary>
        public string Text => Utf8.Decode(MemoryMarshal.CreateSpan(ref text[0], 4096));
    }

    /// <summary>A packet as it arrived.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherPacket
    {
        public void* Bytes;
        public nuint Size;
    }

    /// <summary>What an avatar costs.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherStats
    {
        public uint StructSize;
        /// <summary>Triangles drawn.</summary>
        public uint Triangles;
        /// <summary>Distinct bones that skins list.</summary>
        public uint Bones;
        /// <summary>Submeshes, each a draw call.</summary>
        public uint MaterialSlots;
        /// <summary>Images at one byte a texel with mips. A thumbnail and a few that nothing draws are free.</summary>
        public uint TextureMib;
        /// <summary>Vertices skinned.</summary>
        public uint Vertices;
        /// <summary>Vertices moved, summed over morph targets. Widely scattered ones count several times.</summary>
        public uint MorphDeltas;
        /// <summary>Spring joints times the colliders that each is tested against.</summary>
        public uint CollisionChecks;
        /// <summary>Node constraints.</summary>
        public uint Constraints;
        /// <summary>Nodes, all of which are posed each frame.</summary>
        public uint Nodes;
        /// <summary>Meshes, encoded images and clips in memory.</summary>
        public uint SizeMib;
        /// <summary>Joints that springs move. They never lower the rating.</summary>
        public uint SpringJoints;
        /// <summary>The longest side of a box around it, with its morphs and outlines, in percent of its eye height.</summary>
        public uint Extent;
        /// <summary>The area of its triangles, in squares of its eye height.</summary>
        public uint SurfaceArea;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherStats Default { get { AetherStats own; AetherException.Check(AetherNative.aether_stats_default(&own, (nuint)sizeof(AetherStats))); return own; } }
    }

    /// <summary>Part of one of the host's buffers, in bytes. The offset is a multiple of 256.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherGpuBinding
    {
        public ulong Buffer;
        public ulong Offset;
        public ulong Size;
    }

    /// <summary>One dispatch of the shader.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherGpuDispatch
    {
        public uint StructSize;
        private fixed uint groups[3];
        /// <summary>Workgroups along x, y and z.</summary>
        public Span<uint> Groups => MemoryMarshal.CreateSpan(ref groups[0], 3);
        /// <summary>Binding 0, which is read.</summary>
        public AetherGpuBinding Meshes;
        /// <summary>Binding 1, which is read: these bytes of the plan's data. The offset is a multiple of 256.</summary>
        public ulong DataOffset;
        public ulong DataSize;
        /// <summary>Binding 2, which is read and written.</summary>
        public AetherGpuBinding Output;
    }

    /// <summary>One draw call: a submesh's surface, or its outline.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherDrawCall
    {
        public uint StructSize;
        /// <summary>Skip the draw while this mesh is not shown.</summary>
        public uint Mesh;
        public uint Submesh;
        /// <summary>Its constants start at this times `AETHER_MATERIAL_CONSTANTS_SIZE`.</summary>
        public uint Material;
        /// <summary>`AETHER_DRAW_` flags: the pipeline's state, and what the shading functions take.</summary>
        public AetherDrawFlags Permutation;
        /// <summary>Lower queues are drawn first, across all avatars. Those above 2,500 are blended.</summary>
        public int Queue;
        private fixed uint uploads[11];
        /// <summary>For each texture slot, an index among the texture uploads, or `AETHER_NONE`.</summary>
        public Span<uint> Uploads => MemoryMarshal.CreateSpan(ref uploads[0], 11);
    }

    /// <summary>What to make on the GPU for a texture of RGBA bytes.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherTextureUpload
    {
        public uint StructSize;
        /// <summary>Of the largest mip. Each further mip halves both, rounding down but not to 0.</summary>
        public uint Width;
        public uint Height;
        /// <summary>Down to 1 by 1.</summary>
        public uint MipCount;
        /// <summary>1 if its colours are sRGB, which the sampler must decode, and 0 if they are linear.</summary>
        public uint IsSrgb;
        private fixed uint wrap[2];
        /// <summary>An `AETHER_WRAP_` along U and along V.</summary>
        public Span<AetherWrap> Wrap => MemoryMarshal.Cast<uint, AetherWrap>(MemoryMarshal.CreateSpan(ref wrap[0], 2));
        /// <summary>1 if magnified texels stay square.</summary>
        public uint Nearest;
        /// <summary>1 if the file asks for the largest mip alone. The others are there too, since a headset shimmers without them.</summary>
        public uint SkipsMips;
        /// <summary>0.</summary>
        public uint Reserved;
        /// <summary>The bytes of all its mips, which is also what it takes on the GPU.</summary>
        public ulong ByteCount;
    }

    /// <summary>How decoding a texture went.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherTextureReport
    {
        public uint StructSize;
        /// <summary>1 if the image could not be used. The texels are then neutral: the material shows its plain colours.</summary>
        public uint IsNeutral;
        private fixed byte message[256];
        /// <summary>Why, as a sentence for a log. Otherwise empty.</summary>
        public string Message => Utf8.Decode(MemoryMarshal.CreateSpan(ref message[0], 256));
    }

    /// <summary>A texture upload in a GPU's own format. All is 0 if the model has none that fits.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherCompressedTexture
    {
        public uint StructSize;
        /// <summary>Of the largest mip: multiples of 4. Each further mip halves both, rounding down but not to 0.</summary>
        public uint Width;
        public uint Height;
        /// <summary>Down to 1 by 1.</summary>
        public uint MipCount;
        /// <summary>Of all its mips: 16 for each block of 4 by 4 texels, whole or not.</summary>
        public ulong ByteCount;
    }

    /// <summary>A host's Vulkan 1.1 device, which needs no feature or extension. Its instance's `apiVersion` is at least 1.1.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherVulkanDevice
    {
        public uint StructSize;
        /// <summary>Of `queue`. It must be able to compute.</summary>
        public uint QueueFamily;
        /// <summary>`vkGetInstanceProcAddr`, through which every call is made.</summary>
        public IntPtr GetInstanceProcAddr;
        /// <summary>The `VkInstance`, `VkPhysicalDevice`, `VkDevice` and `VkQueue`. They must outlive the skinner.</summary>
        public void* Instance;
        public void* PhysicalDevice;
        public void* Device;
        public void* Queue;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherVulkanDevice Default { get { AetherVulkanDevice own; AetherException.Check(AetherNative.aether_vulkan_device_default(&own, (nuint)sizeof(AetherVulkanDevice))); return own; } }
    }

    /// <summary>What a skinner is created with.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherSkinnerConfig
    {
        public uint StructSize;
        /// <summary>`AETHER_GPU_FORMAT_` flags. None by default.</summary>
        public AetherGpuFormat Format;
        /// <summary>Vertices in a batch: 4,096. Larger meshes are split.</summary>
        public uint BatchVertices;
        /// <summary>The most bytes that the host's device can bind, from 1 MiB: 128 MiB. A Vulkan device's own is used if it is less.</summary>
        public uint MaxBindingBytes;
        /// <summary>The device that the library dispatches on. Null, the default, if the host dispatches.</summary>
        public AetherVulkanDevice* Vulkan;
        /// <summary>1 if a target that is wrong or passes a limit is only left out, and `aether_skinner_get_failures` names it. With 0, the default, it fails the whole call.</summary>
        public uint SkipFailedTargets;
        /// <summary>Must be 0.</summary>
        public uint Reserved;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherSkinnerConfig Default { get { AetherSkinnerConfig own; AetherException.Check(AetherNative.aether_skinner_config_default(&own, (nuint)sizeof(AetherSkinnerConfig))); return own; } }
    }

    /// <summary>One tier of one avatar, and where its vertices go. Offsets are bytes, and multiples of 16.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherGpuTarget
    {
        public uint StructSize;
        /// <summary>`AETHER_TIER_FULL_MESH`, the default, or `AETHER_TIER_SIMPLIFIED`.</summary>
        public AetherTier Tier;
        public AetherAvatarId Avatar;
        /// <summary>If the host dispatches, any number by which it knows the buffer. Otherwise a `VkBuffer` with storage usage.</summary>
        public ulong OutputBuffer;
        public ulong OutputOffset;
        /// <summary>Where the host has put `aether_model_get_gpu_mesh` of that tier. Unused if the library dispatches.</summary>
        public ulong MeshBuffer;
        public ulong MeshOffset;
        /// <summary>The bytes that there are from `output_offset` on: at least `AetherGpuLayout`'s size.</summary>
        public uint OutputSize;
        /// <summary>1 if that memory may no longer hold what the last call had written there.</summary>
        public uint Force;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherGpuTarget Default { get { AetherGpuTarget own; AetherException.Check(AetherNative.aether_gpu_target_default(&own, (nuint)sizeof(AetherGpuTarget))); return own; } }
    }

    /// <summary>It skins snapshots into the host's GPU buffers. One thread may use it at a time.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherSkinnerId
    {
        /// <summary>Opaque. Zero is null.</summary>
        public ulong Id;
    }

    /// <summary>A target that the last plan or submit could not take. Its output was not written.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherGpuFailure
    {
        public uint StructSize;
        /// <summary>Its index among the call's targets.</summary>
        public uint Target;
        /// <summary>An `AetherStatus`. After `AETHER_STATUS_LIMIT_EXCEEDED` or `AETHER_STATUS_GPU`, skin the target with `aether_snapshot_skin`. Any other means that the target itself is wrong.</summary>
        public int Status;
        private fixed byte message[256];
        /// <summary>A sentence for a log.</summary>
        public string Message => Utf8.Decode(MemoryMarshal.CreateSpan(ref message[0], 256));
    }

    /// <summary>An avatar after an update.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherAvatarState
    {
        public uint StructSize;
        /// <summary>Where its root is in the world.</summary>
        public AetherPose Root;
        /// <summary>The `AETHER_TIER_` that is showing, or fading in.</summary>
        public AetherTier Tier;
        /// <summary>The tier that is fading out. The same as `tier` once the fade is over.</summary>
        public AetherTier PreviousTier;
        /// <summary>The weight of `tier`, from 0 to 1.</summary>
        public float TierBlend;
        /// <summary>The `AETHER_PERMUTATION_` of the shader for each of those two.</summary>
        public AetherPermutation Permutation;
        public AetherPermutation PreviousPermutation;
        /// <summary>0 if it was marked unseen. It is then not skinned, and none of its tiers shows.</summary>
        public uint Seen;
        /// <summary>0 for a billboard, a dot or an unseen avatar, which has no bones, palette or weights.</summary>
        public uint Posed;
        /// <summary>A box around it, relative to the root.</summary>
        public AetherFloat3 BoundsMin;
        public AetherFloat3 BoundsMax;
        /// <summary>The calls of `aether_avatar_set_model` before this update, which tell a render thread which model it has.</summary>
        public uint ModelSwaps;
    }

    /// <summary>The centres of two ends, and a radius. It is a sphere where the ends meet.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherCapsule
    {
        public AetherFloat3 Start;
        public AetherFloat3 End;
        public float Radius;
    }

    /// <summary>One of an avatar's shapes, in the world.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherVolume
    {
        public uint StructSize;
        /// <summary>The `AETHER_SHAPE_` that the capsule's numbers describe.</summary>
        public AetherVolumeShape Shape;
        public AetherCapsule Capsule;
        /// <summary>The bone that it moves with, or `AETHER_NONE` for one that stands for a whole body.</summary>
        public uint Bone;
        /// <summary>For a spring joint, the top bone of the strand that it belongs to. Else `AETHER_NONE`.</summary>
        public uint Chain;
    }

    /// <summary>A pointer, a shot or a fingertip, in the world.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherRay
    {
        public uint StructSize;
        /// <summary>The `AETHER_VOLUME_` that it meets: the hit volumes by default. It passes through planes and hollow colliders.</summary>
        public AetherVolumeKind Kind;
        /// <summary>An avatar that it passes through, such as the one who points, or null.</summary>
        public AetherAvatarId Ignored;
        public AetherFloat3 Origin;
        /// <summary>Of any length but 0.</summary>
        public AetherFloat3 Direction;
        /// <summary>How far it goes: by default, for ever. With 0 it only tests what its origin touches.</summary>
        public float MaxDistance;
        /// <summary>Of a ball that is swept along it: 0 by default.</summary>
        public float Radius;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherRay Default { get { AetherRay own; AetherException.Check(AetherNative.aether_ray_default(&own, (nuint)sizeof(AetherRay))); return own; } }
    }

    /// <summary>The first volume that a ray meets.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherRayHit
    {
        public uint StructSize;
        /// <summary>As the volume's.</summary>
        public uint Bone;
        /// <summary>Null if it meets none.</summary>
        public AetherAvatarId Avatar;
        /// <summary>From the ray's origin. It is 0 if that is inside the volume.</summary>
        public float Distance;
        /// <summary>The point of the ray at that distance.</summary>
        public AetherFloat3 Position;
    }

    /// <summary>A spring bone that is being pulled.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherGrab
    {
        public uint StructSize;
        /// <summary>A bone that swings. Its far end is what is held.</summary>
        public uint Bone;
        /// <summary>Where to pull that.</summary>
        public AetherFloat3 Position;
        /// <summary>The `AETHER_ANCHOR_` that the position is relative to: the world by default.</summary>
        public AetherAnchor Anchor;
        /// <summary>Its number, if that is a vehicle.</summary>
        public uint Vehicle;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherGrab Default { get { AetherGrab own; AetherException.Check(AetherNative.aether_grab_default(&own, (nuint)sizeof(AetherGrab))); return own; } }
    }

    /// <summary>Where the first vertex's floats go in a host's buffer, and how far on the next vertex's go, in bytes. A stride of 0 leaves an attribute out. It is then not computed. Other bytes are left as they are. The default is `AetherSkinnedVertex`'s.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherVertexLayout
    {
        public uint StructSize;
        public uint PositionOffset;
        public uint PositionStride;
        public uint NormalOffset;
        public uint NormalStride;
        public uint TangentOffset;
        public uint TangentStride;
        /// <summary>1 for normals and tangents of four signed normalised bytes each, the bitangent's sign last in both. 0 by default.</summary>
        public uint Packed;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherVertexLayout Default { get { AetherVertexLayout own; AetherException.Check(AetherNative.aether_vertex_layout_default(&own, (nuint)sizeof(AetherVertexLayout))); return own; } }
    }

    /// <summary>A mesh to skin, and where to.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherCpuTarget
    {
        public AetherAvatarId Avatar;
        /// <summary>`AETHER_TIER_FULL_MESH` or `AETHER_TIER_SIMPLIFIED`.</summary>
        public AetherTier Tier;
        /// <summary>Bytes.</summary>
        public uint Capacity;
        public void* Out;
    }

    /// <summary>One speaker's audio, which any number of avatars in any worlds can follow.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherVoiceId
    {
        /// <summary>Opaque. Zero is null.</summary>
        public ulong Id;
    }

    /// <summary>What a voice hears, as of the end of the last chunk.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherVoiceActivity
    {
        public uint StructSize;
        /// <summary>The root-mean-square of any sound, after the gain, with 1 as full scale. It rises at once and falls as a meter does.</summary>
        public float Level;
        /// <summary>1 if that is speech or song. It stays so for 0.3 s after a word.</summary>
        public uint IsSpeaking;
    }

    /// <summary>What a world is created with.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherWorldConfig
    {
        public uint StructSize;
        /// <summary>An `AETHER_SPACE_`. Models must be loaded in the same one.</summary>
        public AetherSpace Space;
        /// <summary>The `AETHER_BACKEND_` to try. The CPU by default.</summary>
        public AetherBackend Backend;
        /// <summary>An `AETHER_SKINNING_`. Linear by default.</summary>
        public AetherSkinning SkinningMethod;
        /// <summary>Vertices in a GPU workgroup: 16, 32, 64, 128 (the default) or 256.</summary>
        public uint WorkgroupSize;
        /// <summary>Models with more joints than this are refused: 4,096.</summary>
        public uint MaxJoints;
        /// <summary>Vertices in a GPU batch: 4,096. Larger meshes are split.</summary>
        public uint BatchVertices;
        /// <summary>Models rated below this `AETHER_RATING_` are refused. C by default.</summary>
        public AetherRating MinimumRating;
        /// <summary>The most morphs that are active on one avatar. No limit by default.</summary>
        public uint MaxActiveMorphs;
        /// <summary>Seconds in which the mouth follows a change of visemes: 0.05.</summary>
        public float VisemeSmoothing;
        /// <summary>The most avatars at full detail, and vertices of full and simplified meshes. Those that look smallest lose detail first. No limit by default.</summary>
        public uint MaxFullAvatars;
        public uint MaxSkinnedVertices;
        /// <summary>The threads that update it, from 1, the default, to 64. The calling thread is one, and a pool has the others.</summary>
        public uint Threads;
        /// <summary>Must be 0.</summary>
        public uint Reserved;
        /// <summary>Null for the default.</summary>
        public AetherLodConfig* Lod;
        /// <summary>Null for the default.</summary>
        public AetherBudget* Budget;
        /// <summary>Metres in every space. An avatar whose eyes would be higher is shrunk, whatever its model, its calibration or its sender's packets say. No limit by default.</summary>
        public float MaxEyeHeight;
        /// <summary>Must be 0.</summary>
        public uint Reserved2;
        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>
        public static AetherWorldConfig Default { get { AetherWorldConfig own; AetherException.Check(AetherNative.aether_world_config_default(&own, (nuint)sizeof(AetherWorldConfig))); return own; } }
    }

    /// <summary>What a world runs on.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherWorldInfo
    {
        public uint StructSize;
        /// <summary>The `AETHER_BACKEND_` in use, which is the CPU once the GPU has failed.</summary>
        public AetherBackend Backend;
        private fixed byte adapter[128];
        /// <summary>The GPU's name and API, or empty.</summary>
        public string Adapter => Utf8.Decode(MemoryMarshal.CreateSpan(ref adapter[0], 128));
    }

    /// <summary>Something that went wrong without stopping the world.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherWarning
    {
        public uint StructSize;
        /// <summary>An `AETHER_WARNING_`. Later releases may add kinds.</summary>
        public AetherWarningKind Kind;
        /// <summary>The avatar concerned. Null if there is none, or it has been destroyed.</summary>
        public AetherAvatarId Avatar;
        private fixed byte message[256];
        /// <summary>A sentence for a log.</summary>
        public string Message => Utf8.Decode(MemoryMarshal.CreateSpan(ref message[0], 256));
    }

    /// <summary>A vertex in the default layout, relative to the avatar's root.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AetherSkinnedVertex
    {
        public AetherFloat3 Position;
        /// <summary>Of unit length, or zero where the surface has collapsed.</summary>
        public AetherFloat3 Normal;
        /// <summary>The same. The bitangent is cross(normal, tangent.xyz) * tangent.w.</summary>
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
        /// <summary>Bytes that hold any message.</summary>
        public const int MessageCapacity = 1024;
        /// <summary>An index that names nothing.</summary>
        public const uint None = 4294967295;
        /// <summary>The version of this header. It rises with each release that adds to it, and nothing is ever taken away.</summary>
        public const int AbiVersion = 2;
        /// <summary>Pixels along each side of an atlas.</summary>
        public const int AtlasSize = 512;
        /// <summary>No packet is longer.</summary>
        public const int PacketCapacity = 256;
        /// <summary>The bytes of one material's constants. It is a multiple of every device's alignment for uniform buffers.</summary>
        public const int MaterialConstantsSize = 512;
        /// <summary>How many grabs one avatar can have at once.</summary>
        public const int GrabSlots = 4;
        /// <summary>The most colliders that a world takes from the host.</summary>
        public const int MaxColliders = 256;

        /// <summary>Copies out the cause of this thread's last failure. It is empty if there was none. This call never changes it.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_error_message(byte* @out, nuint capacity, nuint* size);

        /// <summary>Returns the library's `AETHER_ABI_VERSION`. It serves any program whose header's is no greater.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern uint aether_abi_version();

        /// <summary>Fills in the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_seat_default(AetherSeat* @out, nuint size);

        /// <summary>Seats a humanoid, or with null stands it up. The seat holds the hips and the feet, and trackers keep the head and the hands. The play space moves until the user's head is where the seated avatar's is, whether they really sit or stand, so move the camera by the viewpoint's `seat_offset`. Setting a seat again moves it at once.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_seat(AetherAvatarId avatar, AetherSeat* seat);

        /// <summary>Fills in the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_target_default(AetherTarget* @out, nuint size);

        /// <summary>Sets one `AETHER_TARGET_` of a humanoid, over trackers, animation and emotes alike. Null lets go. No bone stretches, and calibration does not apply. Setting a target again moves it at once.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_target(AetherAvatarId avatar, uint kind, AetherTarget* target);

        /// <summary>Names a moving frame, such as a car, a lift or a prop, and sets its pose in the world. Null forgets it. The number is the host's own, any but `AETHER_NONE`, and must mean the same in every world that exchanges packets.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_set_vehicle(AetherWorldId world, uint vehicle, AetherPose* pose);

        /// <summary>Has a vehicle carry the avatar, or with `AETHER_NONE`, no longer. The avatar stays where it is in the world. While it rides, its root is set relative to the vehicle, and its packets are relative to it too. It is refused for a vehicle that has not been set, and for an avatar that plays packets.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_ride(AetherAvatarId avatar, uint vehicle);

        /// <summary>Gives a number that changes whenever a mesh, a morph or an expression of the avatar does, or its model: when to send an appearance. It is never 0.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_get_appearance_revision(AetherAvatarId avatar, ulong* @out);

        /// <summary>Gives the avatar's meshes, morphs and expressions as a message for its copies. It takes 20 bytes, and 6 for each that is not as the model has it. With a null `out`, only the size is written. Send it reliably, when it changes and to whoever joins.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_write_appearance(AetherAvatarId avatar, void* @out, nuint capacity, nuint* size);

        /// <summary>Sets all the avatar's meshes, morphs and expressions from such a message, by their names, and again after a change of model. One that is older than the last is ignored. Garbage is `AETHER_STATUS_INVALID_DATA`, and changes nothing.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_receive_appearance(AetherAvatarId avatar, void* bytes, nuint byte_count);

        /// <summary>Adds an avatar at the origin, at rest. Snapshots have it from the next update on. It keeps the model alive. A model rated below the world's minimum is `AETHER_STATUS_BLOCKED`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_create(AetherWorldId world, AetherModelId model, AetherAvatarId* @out);

        /// <summary>Removes an avatar. Its handle is stale at once, except in snapshots of earlier updates.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_destroy(AetherAvatarId avatar);

        /// <summary>Changes the model that an avatar wears, if the world admits it. The avatar keeps its root, trackers, calibration and voice, and the expressions and the clip that the new model can show. Its meshes are all on, and its morphs at their defaults. Snapshots and vertices show it from its next update on, whole or late, with `model_swaps` one higher.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_model(AetherAvatarId avatar, AetherModelId model);

        /// <summary>Places the avatar's root in the world, or in the vehicle that it rides. The root is the origin of the play space, on the floor. The whole body is carried along, as by a teleport or a moving platform.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_root(AetherAvatarId avatar, AetherPose* root);

        /// <summary>Replaces the trackers that drive the avatar from the next update on. A tracker that goes fades out within a second, but the head stays where it was. One that is NaN or has a zero rotation counts as absent, with one warning.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_tracking(AetherAvatarId avatar, AetherTrackingFrame* frame);

        /// <summary>Sets the visemes that the mouth moves toward while it has no voice.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_visemes(AetherAvatarId avatar, AetherVisemes* visemes);

        /// <summary>Sets the weight of one of the model's expressions, clamped to 0 to 1.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_expression(AetherAvatarId avatar, uint expression, float weight);

        /// <summary>Sets the weight of one of the model's morphs, within -100 to 100, in place of its default. Expressions and visemes add to it, and a clip that animates it replaces it.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_morph(AetherAvatarId avatar, uint morph, float weight);

        /// <summary>Switches one of the model's meshes off with 0, or on. One that is off is not skinned, so do not draw its submeshes.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_mesh_shown(AetherAvatarId avatar, uint mesh, uint shown);

        /// <summary>Holds the avatar at an `AETHER_TIER_`, whatever its distance and the crowd's budget. `AETHER_NONE` lets go.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_pin_tier(AetherAvatarId avatar, uint tier);

        /// <summary>Gives a bone as last solved, relative to the root. Use it for an attachment, or between solve and finish.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_get_bone(AetherAvatarId avatar, uint bone, AetherTransform* @out);

        /// <summary>Moves a bone, with all below it, to a transform relative to the root, for this frame: a grip or a ragdoll. Call it between solve and finish, parents before children.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_override_bone(AetherAvatarId avatar, uint bone, AetherTransform* transform);

        /// <summary>Poses one avatar again with its newest inputs, after an update and just before rendering. No time passes, its overridden bones are lost, and the next update gives what it would have without this call. It publishes a new snapshot. It is refused between solve and finish, and before the avatar's first update.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_update_late(AetherAvatarId avatar);

        /// <summary>Fills in the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_behavior_default(AetherBehavior* @out, nuint size);

        /// <summary>Changes what an avatar does by itself.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_behavior(AetherAvatarId avatar, AetherBehavior* behavior);

        /// <summary>Fills in the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_body_config_default(AetherBodyConfig* @out, nuint size);

        /// <summary>Changes how the body follows its trackers.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_body_config(AetherAvatarId avatar, AetherBodyConfig* config);

        /// <summary>Limits `count` joints of the trunk and limbs, in place of any earlier limits and of the built-in ones on those joints. Angles are from the T-pose, and a limit wins over reach.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_joint_constraints(AetherAvatarId avatar, AetherJointConstraint* constraints, nuint count);

        /// <summary>Lets go of trackers and fingers at once. The avatar returns to its animation, or to rest.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_clear_tracking(AetherAvatarId avatar);

        /// <summary>As `aether_avatar_set_root`, but the avatar walks there: its feet stay on the ground and step. For stick locomotion.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_move_root(AetherAvatarId avatar, AetherPose* root);

        /// <summary>Sets the ground under each foot. Both may be the same. At first it is level, at the root's height.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_ground(AetherAvatarId avatar, AetherGround* left, AetherGround* right);

        /// <summary>Curls the fingers of an `AETHER_SIDE_`: five floats, from the thumb on, with 0 for straight and 1 for a fist.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_finger_curls(AetherAvatarId avatar, uint side, float* curls);

        /// <summary>Spreads the fingers of an `AETHER_SIDE_` that curls leave straight: 0, the default, is together and 1 wide apart, as in a V. A hand that has no curls yet is opened. Any thread may call it.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_finger_spread(AetherAvatarId avatar, uint side, float spread);

        /// <summary>Poses a hand from OpenXR's 26 joints, in its order: three floats of position each, in the play space. The wrist takes the place of that hand's tracker until curls are set or the hand is lost, which null and NaN both say.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_hand_joints(AetherAvatarId avatar, uint side, float* positions);

        /// <summary>Takes the oldest waiting footstep of an avatar that still exists. The latest 256 are kept.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_poll_footstep(AetherWorldId world, AetherFootstep* @out, nuint size);

        /// <summary>Calibrates by an `AETHER_CALIBRATION_` from the devices of a user who stands in a T-pose with the feet under the hips, and forgets any earlier calibration. From now on, trackers are those devices. Body trackers may be in any of the frame's other poses, if each keeps its place. A pose that is no T is `AETHER_STATUS_INVALID_ARGUMENT`. `AETHER_CALIBRATION_HEADSET` needs no T-pose, and reads only the headset.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_calibrate(AetherAvatarId avatar, AetherTrackingFrame* frame, uint mode);

        /// <summary>Calibrates with no T-pose, for a user of average build whose headset is this high when they stand. From now on, trackers are the headset and OpenXR's two grip poses.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_calibrate_by_height(AetherAvatarId avatar, float eye_height);

        /// <summary>Gives what the calibration in use found. It is refused if there is none.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_get_calibration(AetherAvatarId avatar, AetherCalibrationInfo* @out, nuint size);

        /// <summary>Gives the calibration in use as bytes, which serve any avatar and space, in this or any later release. It is refused if there is none.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_save_calibration(AetherAvatarId avatar, void* @out, nuint capacity, nuint* size);

        /// <summary>Restores a saved calibration. With null and 0 there is none, and trackers are joints again.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_load_calibration(AetherAvatarId avatar, void* bytes, nuint byte_count);

        /// <summary>Resizes the avatar, and the play space with it, so that its eyes are this high when it stands. With 0 it has its user's size once calibrated, and else its own.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_eye_height(AetherAvatarId avatar, float height);

        /// <summary>Sets where the headset goes: three floats for a point between the eyes of the model in its T-pose, in the model's own size. With null it is the model's own again, as it is after a change of model. A calibrated avatar is sized and fitted anew. It is refused for a model that is no humanoid, and for a point that is far from the head.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_viewpoint(AetherAvatarId avatar, float* position);

        /// <summary>Gives where a humanoid sees from, and how its play space lies in the world. It is refused for other models.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_get_viewpoint(AetherAvatarId avatar, AetherViewpoint* @out, nuint size);

        /// <summary>Gives the clips. A VRMA or BVH file loads as a model that has clips and no meshes.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_clips(AetherModelId model, AetherClip* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Holds the avatar at `time` in a clip of `source`, which is its own model or any humanoid, loaded in any space. Call it each frame to play the clip. Trackers apply on top, by the weights of `AetherBodyConfig`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_clip(AetherAvatarId avatar, AetherModelId source, uint clip, float time);

        /// <summary>Takes the avatar out of its clip, graph, pose or packets.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_clear_animation(AetherAvatarId avatar);

        /// <summary>`aether_avatar_set_root` for `count` avatars of one world. Like every batch, it does all the items that it can, gives each a status unless `statuses` is null, and returns the first failure. If the world or an array is refused, no item is done and no status is written.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_set_roots(AetherWorldId world, AetherAvatarId* avatars, AetherPose* roots, nuint count, AetherStatus* statuses);

        /// <summary>`aether_avatar_move_root` for `count` avatars of one world, as a batch.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_move_roots(AetherWorldId world, AetherAvatarId* avatars, AetherPose* roots, nuint count, AetherStatus* statuses);

        /// <summary>Says of `count` avatars, as a batch, whether any camera sees them. One with a 0 keeps its tier and its place, but is not skinned, and unless its tier is pinned, not posed.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_set_seen(AetherWorldId world, AetherAvatarId* avatars, byte* seen, nuint count, AetherStatus* statuses);

        /// <summary>`aether_avatar_set_tracking` for `count` avatars of one world, as a batch.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_set_tracking(AetherWorldId world, AetherAvatarId* avatars, AetherTrackingFrame* frames, nuint count, nuint stride, AetherStatus* statuses);

        /// <summary>`aether_avatar_set_visemes` for `count` avatars of one world, as a batch.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_set_visemes(AetherWorldId world, AetherAvatarId* avatars, AetherVisemes* visemes, nuint count, AetherStatus* statuses);

        /// <summary>`aether_snapshot_get_palette` for `count` avatars, as a batch, with the palettes end to end in `out`. `starts` is never null, and has room for `count` + 1 numbers: avatar i has the elements from `starts[i]` up to `starts[i + 1]`. One that is not posed, or that fails, has none. A null `out` asks for the starts alone. If the total is over `capacity`, which is `AETHER_STATUS_BUFFER_TOO_SMALL`, `starts` is written and `statuses` is not.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_crowd_palettes(AetherSnapshotId snapshot, AetherAvatarId* avatars, nuint count, AetherMatrix* @out, nuint capacity, nuint* starts, AetherStatus* statuses);

        /// <summary>`aether_snapshot_get_morph_weights` for `count` avatars, laid out as `aether_snapshot_get_crowd_palettes` does.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_crowd_morph_weights(AetherSnapshotId snapshot, AetherAvatarId* avatars, nuint count, float* @out, nuint capacity, nuint* starts, AetherStatus* statuses);

        /// <summary>`aether_snapshot_get_bones` for `count` avatars, laid out as `aether_snapshot_get_crowd_palettes` does.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_crowd_bones(AetherSnapshotId snapshot, AetherAvatarId* avatars, nuint count, uint relative_to, AetherTransform* @out, nuint capacity, nuint* starts, AetherStatus* statuses);

        /// <summary>With 1, each update times its passes. That costs a few clock readings for each posed avatar. At first it is off.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_set_profiling(AetherWorldId world, uint on);

        /// <summary>Gives each pass of the last update, in order. Late updates are not counted. There are none unless profiling is on.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_get_profile(AetherWorldId world, AetherPassProfile* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives lines for an avatar's bones, trackers, targets, volumes, springs and colliders as of the last update, and for the host's colliders.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_get_debug_lines(AetherAvatarId avatar, AetherDebugLine* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives a new handle to the same model, through which its vertices, indices, submeshes and morph deltas are those of its simplified mesh, or of the full one if it has no other. Destroy it like any model.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_create_simplified_view(AetherModelId model, AetherModelId* @out);

        /// <summary>Makes a copy of `model` whose simplified mesh is that of `simplified`: the same meshes and submeshes in the same order, bound alike to bones of the same names, and no larger. Morphs go by name, and may be missing.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_create_with_simplified(AetherModelId model, AetherModelId simplified, AetherModelId* @out);

        /// <summary>Gives a model's billboard atlas: `AETHER_ATLAS_SIZE` rows from the top, of as many sRGB pixels with straight alpha. Unless the model's file had one, the first call draws it, which takes a few tenths of a second and no GPU, so make it on a worker. Until then the model's billboards are dots.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_bake_atlas(AetherModelId model, byte* @out, nuint capacity, nuint* size);

        /// <summary>Gives a quad that faces `camera`, three floats, for each avatar that shows as a billboard.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_billboards(AetherSnapshotId snapshot, float* camera, AetherBillboard* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives each avatar that shows as a dot, as does a billboard whose model has no atlas.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_dots(AetherSnapshotId snapshot, AetherDot* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Fills in the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_emote_default(AetherEmote* @out, nuint size);

        /// <summary>Plays a clip of `source` over whatever poses the avatar, where it stands. The clip is as for `aether_avatar_set_clip`, and a null `emote` is the default. An emote that is playing fades out.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_play_emote(AetherAvatarId avatar, AetherModelId source, uint clip, AetherEmote* emote);

        /// <summary>Fades the avatar's emote out, if it has one.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_stop_emote(AetherAvatarId avatar);

        /// <summary>Gives 1 while an emote is playing or fading out, else 0.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_is_emoting(AetherAvatarId avatar, uint* @out);

        /// <summary>Sets the seconds, up to 60, in which the avatar blends to another source of animation, and as trackers start or are cleared. At first it is 0, which cuts. The avatar must have had an update with this set before the change.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_cross_fade(AetherAvatarId avatar, float seconds);

        /// <summary>Moves `previous` toward `target` by `elapsed` seconds. 95% of a change takes `interpolation_time` seconds.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_visemes_smooth(AetherVisemes* previous, AetherVisemes* target, float elapsed, float interpolation_time, AetherVisemes* @out);

        /// <summary>Zeroes all but the `max_active` largest weights, in place. The last one in fades as the first one out nears it.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_morph_weights_limit(uint max_active, float* weights, nuint count);

        /// <summary>Sets where an avatar looks, by an `AETHER_GAZE_` and its numbers. The eyes turn as far as the model's author allows.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_gaze(AetherAvatarId avatar, uint kind, float* numbers);

        /// <summary>Sets ARKit's 52 weights, from 0 to 1, in the alphabetical order of their names, from browDownLeft to tongueOut. That stops blinks and saccades until null is set. docs/face.md lists them.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_face_tracking(AetherAvatarId avatar, float* weights);

        /// <summary>As `aether_avatar_set_face_tracking`, with the weights in the order in which an `AETHER_FACE_TRACKER_` gives them. A `count` that is not that tracker's is refused, and so is null: only `aether_avatar_set_face_tracking` stops tracking.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_face_tracking_from(AetherAvatarId avatar, uint tracker, float* weights, nuint count);

        /// <summary>Gives the visemes that the mouth shows, after smoothing.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_visemes(AetherSnapshotId snapshot, AetherAvatarId avatar, AetherVisemes* @out);

        /// <summary>Gives a weight for each of the model's expressions, after `isBinary` and overrides.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_expression_weights(AetherSnapshotId snapshot, AetherAvatarId avatar, float* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Copies out the skinning shader in an `AETHER_SHADER_` language. All but SPIR-V are text. It suits only the plans and meshes of the same library. Its entry point is `skin`, or in GLSL `main`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_shader_get_code(uint language, void* @out, nuint capacity, nuint* size);

        /// <summary>Gives the bytes that the shader reads for the mesh of an `AETHER_TIER_`, a multiple of 16, for a host that dispatches to upload once. They are not for storing: another release may lay them out differently.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_gpu_mesh(AetherModelId model, uint tier, void* @out, nuint capacity, nuint* size);

        /// <summary>Gives the layout of the GPU's output for the mesh of an `AETHER_TIER_`, with `AETHER_GPU_FORMAT_` flags.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_gpu_layout(AetherModelId model, uint tier, uint format, AetherGpuLayout* @out, nuint size);

        /// <summary>Builds a graph from its JSON and the clips that it names, which need not outlive it. A fault's message names the state or the transition. With null and 0 for the JSON, it is the built-in graph, which walks as `aether_avatar_move_root` does.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_graph_create(void* json, nuint byte_count, AetherNamedClip* clips, nuint clip_count, AetherGraphId* @out);

        /// <summary>Gives up a graph. Avatars that play it keep it alive.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_graph_destroy(AetherGraphId graph);

        /// <summary>Gives the index of a parameter, or `AETHER_NONE`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_graph_find_parameter(AetherGraphId graph, byte* name, uint* parameter);

        /// <summary>Gives the index of an event, or `AETHER_NONE`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_graph_find_event(AetherGraphId graph, byte* name, uint* @event);

        /// <summary>Plays a graph from its start, in place of any clip, base pose or packets.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_graph(AetherAvatarId avatar, AetherGraphId graph);

        /// <summary>Sets a parameter of the avatar's graph. Any value but 0 is true, and fires a trigger. `speed`, `velocity_x` and `velocity_z` follow `aether_avatar_move_root` until one of them is set. In every space they are to the avatar's left and forward, in metres a second for hips that are 0.95 m high.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_parameter(AetherAvatarId avatar, uint parameter, float value);

        /// <summary>Gives the states that are playing in a layer of the avatar's graph. Their weights sum to 1.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_get_state_weights(AetherAvatarId avatar, uint layer, AetherStateWeight* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives how far states with root motion have moved the avatar since the last call, relative to its root.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_take_root_motion(AetherAvatarId avatar, AetherTransform* @out);

        /// <summary>Takes the pose of the host's own animator: each of the model's `count` bones, relative to its parent.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_base_pose(AetherAvatarId avatar, AetherTransform* bones, nuint count);

        /// <summary>Takes the oldest waiting event of an avatar that still exists. The latest 256 are kept.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_poll_animation_event(AetherWorldId world, AetherAnimationEvent* @out, nuint size);

        /// <summary>Fills in the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_humanoid_pose_default(AetherHumanoidPose* @out, nuint size);

        /// <summary>Poses a humanoid, as from VMC or body tracking. Call it again for each new pose. It replaces any clip, graph, base pose or packets, and trackers apply on top.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_humanoid_pose(AetherAvatarId avatar, AetherHumanoidPose* pose);

        /// <summary>Gives an avatar's pose for any other humanoid, with its rotations by an `AETHER_RELATIVE_TO_`. It is refused for an avatar that is not posed, or is no humanoid.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_humanoid_pose(AetherSnapshotId snapshot, AetherAvatarId avatar, uint relative_to, AetherHumanoidPose* @out, nuint size);

        /// <summary>Gives an `AETHER_SOCKET_` in the world. Its rotation is identity in a T-pose that faces forward with the palms down, and its scale is the factor by which the model is enlarged. The head and the name tag are always there, roughly if the avatar is not posed. A palm is refused unless the avatar is posed and has that hand.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_socket(AetherSnapshotId snapshot, AetherAvatarId avatar, uint socket, AetherTransform* @out);

        /// <summary>Fills in the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_fabrik_config_default(AetherFabrikConfig* @out, nuint size);

        /// <summary>Moves a chain, root first, in place, until its last bone is at `target`: three floats. `rotation` is four floats for the last bone, or null. A null `config` is the default.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_fabrik_solve(AetherFabrikConfig* config, float* target, float* rotation, AetherIkBone* chain, nuint count, AetherIkResult* @out, nuint size);

        /// <summary>Poses a skeleton at rest, in place, from a head and any other trackers. Its bones are found by their `names`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_skeleton_solve(uint space, AetherTrackingFrame* tracking, byte** names, AetherIkBone* bones, nuint count, AetherIkResult* @out, nuint size);

        /// <summary>Measures a user who stands in a T-pose, and gives the `count` bones' `lengths` scaled to them. `lengths` may be null. A pose that is no T is `AETHER_STATUS_INVALID_ARGUMENT`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_skeleton_calibrate(uint space, AetherTrackingFrame* tracking, byte** names, AetherIkBone* bones, nuint count, float* lengths, AetherProportions* @out, nuint size);

        /// <summary>Has the host's threads share a world's updates and `aether_world_skin`, in place of any pool. With null, the calling thread does all the work. The results are the same either way.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_set_job_dispatcher(AetherWorldId world, IntPtr dispatcher, void* user);

        /// <summary>Takes jobs until none is left. A thread that comes after all are done gets `AETHER_STATUS_INVALID_HANDLE`, which is harmless.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_jobs_run(AetherJobsId jobs);

        /// <summary>Fills in the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_load_options_default(AetherLoadOptions* @out, nuint size);

        /// <summary>Fills in an empty mesh.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_mesh_arrays_default(AetherMeshArrays* @out, nuint size);

        /// <summary>Fills in an empty model.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_arrays_default(AetherModelArrays* @out, nuint size);

        /// <summary>Gives the names of the buffers and images that a file keeps outside itself, each ended by a NUL, with an empty name last. They are a stranger's words, and may point anywhere. A null `options` is the default.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_file_list_external(void* bytes, nuint byte_count, AetherLoadOptions* options, byte* @out, nuint capacity, nuint* size);

        /// <summary>Gives a model as an `.aavatar` file, which loads into any space. To replace a file safely, write beside it and rename.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_save(AetherModelId model, void* @out, nuint capacity, nuint* size);

        /// <summary>Loads and rates a VRM 0.x, VRM 1.0, `.glb`, `.gltf`, `.aavatar`, VRMA or BVH file, recognised by its content. A null `options` is the default. It touches no world, so it can run on a worker thread while frames go on.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_load(void* bytes, nuint byte_count, AetherLoadOptions* options, AetherModelId* @out);

        /// <summary>Builds a model from a host's arrays, in the options' space, and validates it as it would a file. Its bones keep their order. A null `options` is the default.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_create(AetherModelArrays* arrays, AetherLoadOptions* options, AetherModelId* @out);

        /// <summary>Fills in the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_lod_config_default(AetherLodConfig* @out, nuint size);

        /// <summary>Picks the `AETHER_TIER_` for `distance` metres. NaN keeps the previous tier. A null `config` is the default.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_lod_select(float distance, uint previous_tier, AetherLodConfig* config, uint* tier);

        /// <summary>Gives the materials.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_materials(AetherModelId model, AetherMaterial* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives the slots of one material that have a texture.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_texture_bindings(AetherModelId model, uint material, AetherTextureBinding* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives the textures.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_textures(AetherModelId model, AetherTexture* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives an image's bytes as the file stored them, whatever their format. The size is 0 if it is missing.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_image(AetherModelId model, uint image, void* @out, nuint capacity, nuint* size);

        /// <summary>Decodes a PNG, JPEG, WebP or KTX2 image to RGBA bytes with straight alpha, in rows from the top. Each side that is longer than `max_side` is shrunk to it. It takes milliseconds, so call it on a worker. Any other image is `AETHER_STATUS_UNSUPPORTED`, and a damaged one `AETHER_STATUS_INVALID_DATA`. A renderer wants `aether_model_decode_texture`, which keeps the shape and gives mips.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_decode_image(AetherModelId model, uint image, uint max_side, void* @out, nuint capacity, nuint* size);

        /// <summary>Gives each part of a material that some expression binds. A model always has the same ones, in the same order.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_material_values(AetherSnapshotId snapshot, AetherAvatarId avatar, AetherMaterialValue* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives one `AETHER_ATTRIBUTE_` of every vertex. All meshes share one array of vertices.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_attribute(AetherModelId model, uint attribute, void* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives three indices for each triangle, wound as the space expects. They count from the model's first vertex.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_indices(AetherModelId model, uint* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives indices to draw with a submesh in the wearer's own view, after its first `first_person_count`. They close the neck, so that the wearer does not look into a hollow trunk. Most submeshes have none. The first call for a model works them out, so make it on a loading thread. It is refused if the model has no such submesh.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_first_person_cap(AetherModelId model, uint submesh, uint* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives the meshes.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_meshes(AetherModelId model, AetherMesh* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives the submeshes.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_submeshes(AetherModelId model, AetherSubmesh* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives the morph targets of all meshes.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_morphs(AetherModelId model, AetherMorph* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives one morph target's deltas, in rising order of vertex, counting from the model's first vertex.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_morph_deltas(AetherModelId model, uint morph, AetherVertexDelta* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives one `AETHER_TEXT_`. It comes from a stranger's file: show it as plain text, never as markup or a path.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_text(AetherModelId model, uint kind, uint index, byte* @out, nuint capacity, nuint* size);

        /// <summary>Gives the thumbnail and the licence terms.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_meta(AetherModelId model, AetherMeta* @out, nuint size);

        /// <summary>Gives up a model. Avatars and snapshots that use it keep it alive until they go.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_destroy(AetherModelId model);

        /// <summary>Gives a model's space, rating and counts.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_info(AetherModelId model, AetherModelInfo* @out, nuint size);

        /// <summary>Gives every bone at rest.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_bones(AetherModelId model, AetherRigBone* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives the joints, which vertices and the palette are indexed by.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_joints(AetherModelId model, AetherJoint* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives the index of the bone that plays an `AETHER_HUMAN_BONE_`, or `AETHER_NONE`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_find_human_bone(AetherModelId model, uint human_bone, uint* bone);

        /// <summary>Gives the index of an expression such as "happy" or "blink", in any letter case, or `AETHER_NONE`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_find_expression(AetherModelId model, byte* name, uint* expression);

        /// <summary>Gives the indices of all the model's bones, meshes or other `AETHER_NAME_` parts that have this name, or if none has, this name in another letter case. Several meshes often have a morph of the same name, and all of them should be set.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_find(AetherModelId model, uint kind, byte* name, uint* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Fills in the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_optimize_options_default(AetherOptimizeOptions* @out, nuint size);

        /// <summary>Makes a copy of a model that earns a rating, having given up as little as it can. Its meshes, morphs, materials and joints have new indices, and it has no billboard yet. The same model and options give the same bytes. It takes seconds, so call it on a worker; any threads may at once. Null `options` are the default, and `progress` may be null. It fails with `AETHER_STATUS_BLOCKED` if the goal cannot be met, and the message names the metric; with `AETHER_STATUS_CANCELLED`; and with `AETHER_STATUS_UNSUPPORTED` in a library that was built without the optimiser.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_optimize(AetherModelId model, AetherOptimizeOptions* options, IntPtr progress, void* user, AetherModelId* @out, AetherOptimizeReport* report, nuint size);

        /// <summary>Gives the avatar's pose as of the last update as a packet that stands alone, at an `AETHER_PACKET_QUALITY_` and with any `AETHER_PACKET_PART_` bits. Any humanoid in any space can play it. It is refused for a model that is no humanoid, and for an avatar that the last update did not pose, so pin the tier of one that may be far or unseen.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_write_packet(AetherAvatarId avatar, uint quality, uint parts, void* @out, nuint capacity, nuint* size);

        /// <summary>Takes a packet as it arrives, in any order. From the first on, packets set the avatar's root, size and pose. Garbage is `AETHER_STATUS_INVALID_DATA`, and playback goes on without it.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_receive_packet(AetherAvatarId avatar, void* bytes, nuint byte_count);

        /// <summary>`aether_avatar_receive_packet` for `count` avatars of one world, as a batch. An avatar may be listed more than once.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_receive_packets(AetherWorldId world, AetherAvatarId* avatars, AetherPacket* packets, nuint count, AetherStatus* statuses);

        /// <summary>Gives the seconds for which playback holds the tardiest recent packets: how long to hold the avatar's audio back. It is refused for an avatar that plays none.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_get_packet_delay(AetherAvatarId avatar, float* seconds);

        /// <summary>Fills in zeros.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_stats_default(AetherStats* @out, nuint size);

        /// <summary>Fills in the default budgets.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_budget_default(AetherBudget* @out, nuint size);

        /// <summary>Gives what a model costs, as counted when it was loaded.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_stats(AetherModelId model, AetherStats* @out, nuint size);

        /// <summary>Gives the `AETHER_RATING_` that `stats` earn. A null `budget` is the default.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_stats_rate(AetherStats* stats, AetherBudget* budget, uint* rating);

        /// <summary>Gives the cuts that earn the rating `goal`, a line each: "remove 2,752 triangles to reach A". A null `budget` is the default.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_stats_get_advice(AetherStats* stats, AetherBudget* budget, uint goal, byte* @out, nuint capacity, nuint* size);

        /// <summary>Gives a small dispatch of the skinning shader, with `AETHER_GPU_FORMAT_` flags, for a host to make once at start-up. Each of its three bindings is a whole buffer. The output may start with any contents.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_self_test_get_dispatch(uint format, AetherGpuDispatch* @out, nuint size);

        /// <summary>Copies out the contents of that dispatch's `binding`: 0, the meshes, or 1, the data.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_self_test_get_input(uint format, uint binding, void* @out, nuint capacity, nuint* size);

        /// <summary>Checks the `count` bytes that the dispatch left in its output. If a vertex is wrong the status is `AETHER_STATUS_GPU`, and the host should skin on the CPU.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_self_test_check(uint format, void* bytes, nuint count);

        /// <summary>Copies out MToon, PBR and unlit shading as text, for a host's own shader to include and call. It is the same as `shaders/shade.*`, and suits only the constants and permutations of the same library. `language` is an `AETHER_SHADER_`. SPIR-V cannot be included, and is `AETHER_STATUS_UNSUPPORTED`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_shading_get_source(uint language, byte* @out, nuint capacity, nuint* size);

        /// <summary>Gives a model's draw calls, in the order in which to make them. They never change, so ask once for the model and once for its simplified view.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_draws(AetherModelId model, AetherDrawCall* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives the bytes of a uniform buffer: the shading's `AetherMaterialConstants` for each material, and then for the default material. They are not for storing: another release may lay them out differently.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_material_constants(AetherModelId model, void* @out, nuint capacity, nuint* size);

        /// <summary>Gives the same bytes as `aether_model_get_material_constants`, with what the avatar's expressions have done to them. They differ from the model's only if `aether_snapshot_get_material_values` gives any.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_material_constants(AetherSnapshotId snapshot, AetherAvatarId avatar, void* @out, nuint capacity, nuint* size);

        /// <summary>Gives the textures that a model's draws sample. One whose longer side is above `max_side` is shrunk to it, keeping its shape. It decodes nothing. A `max_side` of 0 is refused.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_texture_uploads(AetherModelId model, uint max_side, AetherTextureUpload* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Decodes one of `aether_model_get_texture_uploads`, with the same `max_side`, into `texels`: RGBA bytes with straight alpha, every mip, largest first, with no padding. Rows start at the top. `capacity` must be at least the upload's `byte_count`. It takes tens of milliseconds, so call it on a worker; any threads may at once. An image that is missing, damaged or past the load limits is no failure: its texels are neutral, and `out` says why.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_decode_texture(AetherModelId model, uint upload, uint max_side, void* texels, nuint capacity, AetherTextureReport* @out, nuint size);

        /// <summary>Gives one of `aether_model_get_texture_uploads` in an `AETHER_TEXTURE_FORMAT_`, if the optimiser has stored it so, without the mips that are longer than `max_side`. It decodes nothing. If `out` has a `byte_count` of 0, use `aether_model_decode_texture`. Unless `blocks` is null, it gets every mip, largest first, in rows from the top, and `capacity` must be at least that `byte_count`. The sampler and the colour space are the upload's.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_model_get_compressed_texture(AetherModelId model, uint upload, uint format, uint max_side, void* blocks, nuint capacity, AetherCompressedTexture* @out, nuint size);

        /// <summary>Fills in the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_skinner_config_default(AetherSkinnerConfig* @out, nuint size);

        /// <summary>Fills in nulls.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_vulkan_device_default(AetherVulkanDevice* @out, nuint size);

        /// <summary>Fills in zeros.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_gpu_target_default(AetherGpuTarget* @out, nuint size);

        /// <summary>Creates a skinner, which serves any world's snapshots, whatever its back end. A null `config` is the default. A Vulkan device that lacks what is needed is `AETHER_STATUS_GPU`. It does not use the queue.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_skinner_create(AetherSkinnerConfig* config, AetherSkinnerId* @out);

        /// <summary>Destroys a skinner. On a Vulkan device it waits for an upload that is under way, and for the work that it has submitted, without using the queue. After 30 seconds it gives up, and leaks what that work uses.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_skinner_destroy(AetherSkinnerId skinner);

        /// <summary>Gives the data to upload and the dispatches to make, which the host then owes. Pass every target that is to be drawn: those that are as the last call left them, and avatars that are unseen or not posed, are left out. With a null `data` or `dispatches`, or one that is too small, both sizes are written and nothing is owed.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_skinner_plan(AetherSkinnerId skinner, AetherSnapshotId snapshot, AetherGpuTarget* targets, nuint target_count, nuint target_stride, void* data, nuint data_capacity, nuint* data_size, AetherGpuDispatch* dispatches, nuint capacity, nuint stride, nuint* count);

        /// <summary>As `aether_skinner_plan`, but the library uploads and dispatches, in one `vkQueueSubmit`. This is the only call that uses the queue, and no other thread may meanwhile. It waits only for a device that is three calls behind. A lost device or exhausted memory is `AETHER_STATUS_GPU`. The world is unharmed, and `aether_snapshot_skin` still works.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_skinner_submit(AetherSkinnerId skinner, AetherSnapshotId snapshot, AetherGpuTarget* targets, nuint count, nuint stride);

        /// <summary>Gives the targets that the last plan or submit could not take, in their order.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_skinner_get_failures(AetherSkinnerId skinner, AetherGpuFailure* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>For a skinner with a Vulkan device, prepares the meshes of both of a model's tiers, so that its first frame need not. The next submit copies them. It does not use the queue, so a loading thread may call it during any other call. A mesh that is more than the device can bind gives `AETHER_STATUS_LIMIT_EXCEEDED`, and exhausted memory `AETHER_STATUS_GPU`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_skinner_upload_model(AetherSkinnerId skinner, AetherModelId model);

        /// <summary>Takes the results of the world's last update. They stay unchanged until released. This and every call on a snapshot may run on any number of threads, during an update too.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_acquire(AetherWorldId world, AetherSnapshotId* @out);

        /// <summary>Gives a snapshot back, which is needed even after its world is destroyed.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_release(AetherSnapshotId snapshot);

        /// <summary>Gives the root, tier and bounds of `count` avatars, as a batch.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_states(AetherSnapshotId snapshot, AetherAvatarId* avatars, nuint count, AetherAvatarState* @out, nuint stride, AetherStatus* statuses);

        /// <summary>Gives a transform for each of the model's bones. `relative_to` is an `AETHER_RELATIVE_TO_`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_bones(AetherSnapshotId snapshot, AetherAvatarId avatar, uint relative_to, AetherTransform* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives a matrix for each of the model's joints, which takes a bind-pose vertex to its place relative to the root.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_palette(AetherSnapshotId snapshot, AetherAvatarId avatar, AetherMatrix* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>As `aether_snapshot_get_palette`, with the head and all that hangs from it shrunk away, for the wearer's own view.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_first_person_palette(AetherSnapshotId snapshot, AetherAvatarId avatar, AetherMatrix* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives a weight for each of the model's morphs.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_morph_weights(AetherSnapshotId snapshot, AetherAvatarId avatar, float* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives 1 for each of the model's meshes that is on, and 0 for each that is off.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_shown_meshes(AetherSnapshotId snapshot, AetherAvatarId avatar, byte* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Gives an avatar's volumes of one `AETHER_VOLUME_`. One that is not posed has no springs and no colliders.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_get_volumes(AetherSnapshotId snapshot, AetherAvatarId avatar, uint kind, AetherVolume* @out, nuint capacity, nuint stride, nuint* count);

        /// <summary>Fills in the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_ray_default(AetherRay* @out, nuint size);

        /// <summary>Gives the nearest hit among all the snapshot's avatars, whatever their tiers, and seen or not.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_cast_ray(AetherSnapshotId snapshot, AetherRay* ray, AetherRayHit* @out, nuint size);

        /// <summary>Fills in the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_grab_default(AetherGrab* @out, nuint size);

        /// <summary>Pulls a spring bone toward a point, as far as its chain reaches. Null lets go. `slot` is below `AETHER_GRAB_SLOTS`. It is refused for a bone that is no spring joint.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_grab_spring(AetherAvatarId avatar, uint slot, AetherGrab* grab);

        /// <summary>Replaces the host's colliders, up to `AETHER_MAX_COLLIDERS`. They are in the world, and push every avatar's spring bones. An avatar feels the nearest 8.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_set_colliders(AetherWorldId world, AetherCapsule* colliders, nuint count);

        /// <summary>Fills a frame with no trackers and identity poses.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_tracking_frame_default(AetherTrackingFrame* @out, nuint size);

        /// <summary>Fills in the layout of `AetherSkinnedVertex`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_vertex_layout_default(AetherVertexLayout* @out, nuint size);

        /// <summary>Morphs and skins an avatar's full or simplified mesh, by its `AETHER_TIER_`, into `capacity` bytes, on this thread, whatever the back end. A null `layout` is the default. With a null `out`, only the size is written.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_snapshot_skin(AetherSnapshotId snapshot, AetherAvatarId avatar, uint tier, AetherVertexLayout* layout, void* @out, nuint capacity, nuint* size);

        /// <summary>`aether_snapshot_skin` on the last update for `count` targets, as a batch, on the world's pool or the host's jobs. No two targets' memory may overlap.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_skin(AetherWorldId world, AetherVertexLayout* layout, AetherCpuTarget* targets, nuint count, AetherStatus* statuses);

        /// <summary>As `aether_snapshot_skin` on the last update, but from the world's back end: the GPU's vertices are read back, which waits for it. Call it on the thread that updates, since an update that overlaps it is refused as busy.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_read_vertices(AetherAvatarId avatar, uint tier, AetherVertexLayout* layout, void* @out, nuint capacity, nuint* size);

        /// <summary>As `aether_avatar_read_vertices`, but it never waits, and is a writer of the world. It writes the vertices that an earlier call asked the GPU for, if they have arrived, and asks for the next. `age` is how many updates old they are, or `AETHER_NONE` if none were written. On the CPU back end it skins at once. `out` may not be null: the other call gives the size.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_poll_vertices(AetherAvatarId avatar, uint tier, AetherVertexLayout* layout, void* @out, nuint capacity, uint* age);

        /// <summary>Creates a voice for audio of 8,000 to 192,000 samples a second, with 1 to 8 interleaved channels. There may be 4,096.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_voice_create(uint sample_rate, uint channels, AetherVoiceId* @out);

        /// <summary>Destroys a voice, once any push that is running has returned. The mouths that followed it close.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_voice_destroy(AetherVoiceId voice);

        /// <summary>Takes `count` samples from -1 to 1, counting every channel's, as they are captured or played. It never blocks or allocates, so call it on the audio thread. Avatars play a chunk out over its own length, up to two seconds.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_voice_push(AetherVoiceId voice, float* samples, nuint count);

        /// <summary>As `aether_voice_push`, for 16-bit samples.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_voice_push_i16(AetherVoiceId voice, short* samples, nuint count);

        /// <summary>Gives the level and whether someone is speaking, for a name tag or a gate. Both are 0 once the next chunk is half a second overdue. It may be called from any thread, the audio thread too.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_voice_get_activity(AetherVoiceId voice, AetherVoiceActivity* @out, nuint size);

        /// <summary>Multiplies the audio that is pushed from now on, as the voice hears it. The gain is from 0, which mutes, to 100, and is 1 at first. It may be called from any thread.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_voice_set_gain(AetherVoiceId voice, float gain);

        /// <summary>Makes the mouth follow what a voice hears from now on, 30 ms behind it. With a null voice it follows the visemes that were set.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_avatar_set_voice(AetherAvatarId avatar, AetherVoiceId voice);

        /// <summary>Fills in the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_config_default(AetherWorldConfig* @out, nuint size);

        /// <summary>Creates an empty world. A null `config` is the default. If it asks for the GPU and none is usable, the world runs on the CPU and queues a warning.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_create(AetherWorldConfig* config, AetherWorldId* @out);

        /// <summary>Destroys a world and its avatars. It does not wait for a call that is running on another thread, which keeps the world alive until it returns.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_destroy(AetherWorldId world);

        /// <summary>Gives the back end in use.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_get_info(AetherWorldId world, AetherWorldInfo* @out, nuint size);

        /// <summary>Checks whether a model may enter, as `aether_avatar_create` would. If it is blocked, the message says what to cut. Any thread may ask, during an update too.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_admit(AetherWorldId world, AetherModelId model);

        /// <summary>Puts the meshes of both of a model's tiers on the world's GPU, and makes room for one avatar's vertices, so that its first frame need not. It waits for the device, so call it on a loading thread. It may overlap with any other call. A world with no GPU, or one that is out of memory, gives `AETHER_STATUS_GPU`, and a mesh that is more than the device can bind gives `AETHER_STATUS_LIMIT_EXCEEDED`. The model can be worn all the same.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_upload_model(AetherWorldId world, AetherModelId model);

        /// <summary>Sets the `count` cameras, three floats each, whose nearest picks each avatar's tier. With none, all is full detail.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_set_cameras(AetherWorldId world, float* positions, nuint count);

        /// <summary>Sets the wind on all spring bones: three floats, added to each spring's gravity direction times its power. A length of 0.2 m, in the world's unit, is a breeze, and 1 m a gale.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_set_wind(AetherWorldId world, float* wind);

        /// <summary>Adds `offset`, three floats, to all that was set in the world, such as roots, targets, vehicles and cameras, as a change of coordinates and not as motion.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_shift_origin(AetherWorldId world, float* offset);

        /// <summary>Advances every avatar by `dt` seconds: `aether_world_solve`, then `aether_world_finish`. A `dt` above 60 counts as 60, and one that is negative or not finite is refused.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_update(AetherWorldId world, float dt);

        /// <summary>The first half of an update, up to IK. After it, bones can be read and overridden.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_solve(AetherWorldId world, float dt);

        /// <summary>The second half of an update. It publishes a new snapshot, and starts the GPU's work. It waits only for a GPU that is three frames behind.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_finish(AetherWorldId world);

        /// <summary>Takes the oldest waiting warning. Its kind is `AETHER_WARNING_NONE` once there is none. The latest 64 are kept.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern AetherStatus aether_world_poll_warning(AetherWorldId world, AetherWarning* @out, nuint size);
    }
}
