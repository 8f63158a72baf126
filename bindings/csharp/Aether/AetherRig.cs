using System;
using System.Collections.Generic;

namespace Aether
{
    /// <summary>
    /// An engine's own skeletal mesh, which the engine goes on skinning. The model that stands for it has the same
    /// indices for its bones and morphs.
    /// </summary>
    public sealed class AetherRig
    {
        private readonly List<AetherRigBone> bones = new List<AetherRigBone>();
        private readonly List<string> boneNames = new List<string>(), morphNames = new List<string>();
        private readonly List<AetherHumanBoneOverride> humanBones = new List<AetherHumanBoneOverride>();

        /// <summary>Gives its index. A root's parent is -1, and <c>rest</c> is relative to the parent.</summary>
        public int AddBone(string name, int parent, AetherTransform rest)
        {
            bones.Add(new AetherRigBone { Parent = unchecked((uint)parent), Rest = rest });
            boneNames.Add(name);
            return bones.Count - 1;
        }

        /// <summary>Expressions, visemes and blinks drive morphs by their names.</summary>
        public void AddMorph(string name) => morphNames.Add(name);

        /// <summary>Says which part a bone plays. The others are found by name.</summary>
        public void SetHumanBone(AetherHumanBone part, int bone) =>
            humanBones.Add(new AetherHumanBoneOverride { HumanBone = part, Bone = (uint)bone });

        /// <summary>The part that a name of Unity's <c>HumanBodyBones</c> means. Unity counts a thumb's bones from one later.</summary>
        public static bool TryParseUnityBone(string name, out AetherHumanBone part) =>
            Enum.TryParse(name.Replace("ThumbProximal", "ThumbMetacarpal").Replace("ThumbIntermediate", "ThumbProximal"), out part);

        public AetherModel CreateModel(AetherSpace space) => CreateModel(space, default);

        public unsafe AetherModel CreateModel(AetherSpace space, AetherLoadFlags flags)
        {
            using var pins = new Pins();
            var morphs = new AetherMorphArrays[morphNames.Count];
            for (int index = 0; index < morphs.Length; index++) morphs[index].Name = pins.Of(morphNames[index]);
            var mesh = AetherMeshArrays.Default;
            mesh.Morphs = pins.Of(morphs);
            mesh.MorphCount = (uint)morphs.Length;

            var arrays = AetherModelArrays.Default;
            arrays.Bones = pins.Of(bones.ToArray());
            arrays.BoneNames = pins.Of(boneNames);
            arrays.BoneCount = (uint)bones.Count;
            arrays.Meshes = &mesh;
            arrays.MeshCount = 1;
            arrays.MeshStride = (nuint)sizeof(AetherMeshArrays);

            var options = AetherLoadOptions.Default;
            options.Space = space;
            options.Flags = flags;
            options.HumanBones = pins.Of(humanBones.ToArray());
            options.HumanBoneCount = (nuint)humanBones.Count;
            return AetherModel.Create(arrays, options);
        }
    }
}
