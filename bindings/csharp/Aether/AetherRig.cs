using System;
using System.Collections.Generic;

namespace Aether
{
    /// <summary>
    /// Describes a skeletal mesh that the engine owns and skins, so that the library can pose it. The model that
    /// <c>CreateModel</c> makes has no vertices, and its bones and morphs are indexed in the order in which they were
    /// added.
    /// </summary>
    public sealed class AetherRig
    {
        private readonly List<AetherRigBone> bones = new List<AetherRigBone>();
        private readonly List<string> boneNames = new List<string>(), morphNames = new List<string>();
        private readonly List<AetherHumanBoneOverride> humanBones = new List<AetherHumanBoneOverride>();

        /// <summary>
        /// Adds a bone and returns its index. A root's parent is -1, and <c>rest</c> is relative to the parent.
        /// </summary>
        public int AddBone(string name, int parent, AetherTransform rest)
        {
            bones.Add(new AetherRigBone { Parent = unchecked((uint)parent), Rest = rest });
            boneNames.Add(name);
            return bones.Count - 1;
        }

        /// <summary>Adds a morph. Expressions, visemes and blinks find their morphs by name.</summary>
        public void AddMorph(string name) => morphNames.Add(name);

        /// <summary>
        /// Maps a human bone to one of the rig's bones. Human bones that are not mapped are found by name.
        /// </summary>
        public void SetHumanBone(AetherHumanBone part, int bone) =>
            humanBones.Add(new AetherHumanBoneOverride { HumanBone = part, Bone = (uint)bone });

        /// <summary>
        /// Converts the name of one of Unity's <c>HumanBodyBones</c>. Unity's proximal and intermediate thumb bones are
        /// the metacarpal and the proximal here.
        /// </summary>
        public static bool TryParseUnityBone(string name, out AetherHumanBone part)
        {
            string renamed = name.Replace("ThumbProximal", "ThumbMetacarpal");
            renamed = renamed.Replace("ThumbIntermediate", "ThumbProximal");
            return Enum.TryParse(renamed, out part);
        }

        public AetherModel CreateModel(AetherSpace space) => CreateModel(space, default);

        public unsafe AetherModel CreateModel(AetherSpace space, AetherLoadFlags flags)
        {
            using var pins = new Pins();
            var morphs = new AetherMorphArrays[morphNames.Count];
            for (int index = 0; index < morphs.Length; index++) morphs[index].Name = pins.Pin(morphNames[index]);
            var mesh = AetherMeshArrays.Default;
            mesh.Morphs = pins.Pin(morphs);
            mesh.MorphCount = (uint)morphs.Length;

            var arrays = AetherModelArrays.Default;
            arrays.Bones = pins.Pin(bones.ToArray());
            arrays.BoneNames = pins.Pin(boneNames);
            arrays.BoneCount = (uint)bones.Count;
            arrays.Meshes = &mesh;
            arrays.MeshCount = 1;
            arrays.MeshStride = (nuint)sizeof(AetherMeshArrays);

            var options = AetherLoadOptions.Default;
            options.Space = space;
            options.Flags = flags;
            options.HumanBones = pins.Pin(humanBones.ToArray());
            options.HumanBoneCount = (nuint)humanBones.Count;
            return AetherModel.Create(arrays, options);
        }
    }
}
