using System;
using System.Collections.Generic;
using System.Text;
using static Aether.AetherNative;

namespace Aether
{
    /// <summary>A loaded avatar, VRMA or BVH file. It never changes, and any threads and worlds may share it.</summary>
    public sealed unsafe partial class AetherModel : AetherHandle
    {
        private AetherModel(AetherModelId id) : base(id.Id) { }

        public AetherModelId Id => new AetherModelId { Id = Number };

        protected override bool ReleaseHandle() => aether_model_destroy(Id) == AetherStatus.Ok;

        /// <summary>Loads and rates a file. It touches no world, so call it on a worker.</summary>
        public static AetherModel Load(ReadOnlySpan<byte> file, AetherSpace space)
        {
            var options = AetherLoadOptions.Default;
            options.Space = space;
            return Load(file, options);
        }

        /// <summary>
        /// Loads a file with options. <c>external</c> holds the files that <see cref="ListExternal"/> names, and
        /// <c>humanBones</c> overrides the mapping of human bones.
        /// </summary>
        public static AetherModel Load(ReadOnlySpan<byte> file, AetherLoadOptions options,
            IReadOnlyDictionary<string, byte[]> external = null, AetherHumanBoneOverride[] humanBones = null)
        {
            AetherModelId id;
            using var pins = new Pins();
            if (external != null)
            {
                var files = new List<AetherFile>();
                foreach (var (name, bytes) in external)
                    files.Add(new AetherFile { Name = pins.Pin(name), Bytes = pins.Pin(bytes),
                        Size = (nuint)bytes.Length });
                options.Files = pins.Pin(files.ToArray());
                options.FileCount = (nuint)files.Count;
            }
            if (humanBones != null)
            {
                options.HumanBones = pins.Pin(humanBones);
                options.HumanBoneCount = (nuint)humanBones.Length;
            }
            fixed (byte* first = file.Writable())
                AetherException.Check(aether_model_load(first, (nuint)file.Length, &options, &id));
            return new AetherModel(id);
        }

        /// <summary>
        /// Builds a model from arrays, which the caller must pin for the call. For a skeleton alone,
        /// <see cref="AetherRig"/> is simpler.
        /// </summary>
        public static AetherModel Create(AetherModelArrays arrays, AetherLoadOptions options)
        {
            AetherModelId id;
            AetherException.Check(aether_model_create(&arrays, &options, &id));
            return new AetherModel(id);
        }

        /// <summary>
        /// Returns the names of the files that a .gltf refers to. The names are untrusted, and may point anywhere.
        /// </summary>
        public static string[] ListExternal(byte[] file)
        {
            byte[] names = Interop.ReadBytes((bytes, capacity, size) =>
            {
                fixed (byte* first = file)
                    return aether_file_list_external(first, (nuint)file.Length, null, bytes, capacity, size);
            });
            return Encoding.UTF8.GetString(names).Split('\0', StringSplitOptions.RemoveEmptyEntries);
        }

        public AetherModel CreateSimplifiedView()
        {
            AetherModelId id;
            Check(aether_model_create_simplified_view(Id, &id));
            return new AetherModel(id);
        }

        public AetherModel CreateWithSimplified(AetherModel simplified)
        {
            AetherModelId id;
            Check(aether_model_create_with_simplified(Id, Interop.NotNull(simplified).Id, &id), simplified);
            return new AetherModel(id);
        }

        public byte[] Save() =>
            Interop.ReadBytes((bytes, capacity, size) => aether_model_save(Id, bytes, capacity, size));

        public byte[] BakeAtlas() =>
            Interop.ReadBytes((bytes, capacity, size) => aether_model_bake_atlas(Id, bytes, capacity, size));

        public AetherModelInfo GetInfo()
        {
            AetherModelInfo value;
            Check(aether_model_get_info(Id, &value, (nuint)sizeof(AetherModelInfo)));
            return value;
        }

        public AetherMeta GetMeta()
        {
            AetherMeta value;
            Check(aether_model_get_meta(Id, &value, (nuint)sizeof(AetherMeta)));
            return value;
        }

        public AetherStats GetStats()
        {
            AetherStats value;
            Check(aether_model_get_stats(Id, &value, (nuint)sizeof(AetherStats)));
            return value;
        }

        /// <summary>
        /// Returns a name or other text from the file. It is untrusted: show it as plain text, never as markup or a
        /// path.
        /// </summary>
        public string GetText(AetherText kind, int index = 0) =>
            Utf8.Decode(Interop.ReadBytes((bytes, capacity, size) =>
                aether_model_get_text(Id, (uint)kind, (uint)index, bytes, capacity, size)));

        /// <summary>Returns the index of the bone that is mapped to a human bone, or -1 if none is.</summary>
        public int FindHumanBone(AetherHumanBone bone)
        {
            uint index;
            Check(aether_model_find_human_bone(Id, (uint)bone, &index));
            return Interop.ToIndex(index);
        }

        /// <summary>Returns the expression's index, or -1 if the model has none of that name.</summary>
        public int FindExpression(string name)
        {
            uint index;
            fixed (byte* text = Utf8.Encode(name)) Check(aether_model_find_expression(Id, text, &index));
            return Interop.ToIndex(index);
        }

        /// <summary>Returns the indices of all the model's parts of one kind that have this name.</summary>
        public int[] Find(AetherNameKind kind, string name)
        {
            fixed (byte* text = Utf8.Encode(name))
            {
                nuint count;
                Check(aether_model_find(Id, (uint)kind, text, null, 0, 0, &count));
                var indices = new int[(int)count];
                fixed (int* first = indices)
                    Check(aether_model_find(Id, (uint)kind, text, (uint*)first, count, 0, &count));
                return indices;
            }
        }

        public AetherRigBone[] GetBones() => ReadArray<AetherRigBone>(aether_model_get_bones);

        public AetherJoint[] GetJoints() => ReadArray<AetherJoint>(aether_model_get_joints);

        public AetherClip[] GetClips() => ReadArray<AetherClip>(aether_model_get_clips);

        public AetherMesh[] GetMeshes() => ReadArray<AetherMesh>(aether_model_get_meshes);

        public AetherSubmesh[] GetSubmeshes() => ReadArray<AetherSubmesh>(aether_model_get_submeshes);

        public uint[] GetIndices() => ReadArray<uint>(aether_model_get_indices);

        /// <summary>Returns the indices that close the neck, to draw with a submesh in first person.</summary>
        public uint[] GetFirstPersonCap(int submesh) =>
            ReadArray<uint>((id, first, capacity, stride, count) =>
                aether_model_get_first_person_cap(id, (uint)submesh, first, capacity, stride, count));

        public AetherMorph[] GetMorphs() => ReadArray<AetherMorph>(aether_model_get_morphs);

        public AetherMaterial[] GetMaterials() => ReadArray<AetherMaterial>(aether_model_get_materials);

        public AetherTexture[] GetTextures() => ReadArray<AetherTexture>(aether_model_get_textures);

        /// <summary>
        /// Returns one attribute of every vertex. <c>T</c> is the attribute's type, such as <see cref="AetherFloat3"/>.
        /// </summary>
        public T[] GetAttribute<T>(AetherAttribute attribute) where T : unmanaged =>
            ReadArray<T>((id, first, capacity, stride, count) =>
                aether_model_get_attribute(id, (uint)attribute, first, capacity, stride, count));

        public AetherVertexDelta[] GetMorphDeltas(int morph) =>
            ReadArray<AetherVertexDelta>((id, first, capacity, stride, count) =>
                aether_model_get_morph_deltas(id, (uint)morph, first, capacity, stride, count));

        public AetherTextureBinding[] GetTextureBindings(int material) =>
            ReadArray<AetherTextureBinding>((id, first, capacity, stride, count) =>
                aether_model_get_texture_bindings(id, (uint)material, first, capacity, stride, count));

        public byte[] GetImage(int image) =>
            Interop.ReadBytes((bytes, capacity, size) =>
                aether_model_get_image(Id, (uint)image, bytes, capacity, size));

        public byte[] DecodeImage(int image, int maxSide) =>
            Interop.ReadBytes((bytes, capacity, size) =>
                aether_model_decode_image(Id, (uint)image, (uint)maxSide, bytes, capacity, size));

        /// <summary>Returns the source of MToon, PBR and unlit shading, for a host's shader to include.</summary>
        public static string GetShadingSource(AetherShader language) =>
            Utf8.Decode(Interop.ReadBytes((bytes, capacity, size) =>
                aether_shading_get_source((uint)language, bytes, capacity, size)));

        /// <summary>Returns the draw calls, in the order in which to make them.</summary>
        public AetherDrawCall[] GetDraws() => ReadArray<AetherDrawCall>(aether_model_get_draws);

        /// <summary>
        /// Returns the bytes of a uniform buffer: each material's constants, and then the default material's.
        /// </summary>
        public byte[] GetMaterialConstants() =>
            Interop.ReadBytes((bytes, capacity, size) =>
                aether_model_get_material_constants(Id, bytes, capacity, size));

        public AetherTextureUpload[] GetTextureUploads(int maxSide) =>
            ReadArray<AetherTextureUpload>((id, first, capacity, stride, count) =>
                aether_model_get_texture_uploads(id, (uint)maxSide, first, capacity, stride, count));

        /// <summary>
        /// Decodes every mip of one of <see cref="GetTextureUploads"/> to RGBA. <c>texels</c> must hold that upload's
        /// <c>ByteCount</c>. Call it on a worker.
        /// </summary>
        public AetherTextureReport DecodeTexture(int upload, int maxSide, Span<byte> texels)
        {
            AetherTextureReport report;
            fixed (byte* first = texels)
                Check(aether_model_decode_texture(Id, (uint)upload, (uint)maxSide, first, (nuint)texels.Length, &report,
                    (nuint)sizeof(AetherTextureReport)));
            return report;
        }

        /// <summary>
        /// Copies one of <see cref="GetTextureUploads"/> in a compressed format to <c>blocks</c>. Without
        /// <c>blocks</c>, it only describes the texture. The result's <c>ByteCount</c> is 0 if the model does not store
        /// that format.
        /// </summary>
        public AetherCompressedTexture GetCompressedTexture(int upload, AetherTextureFormat format, int maxSide,
            Span<byte> blocks = default)
        {
            AetherCompressedTexture texture;
            fixed (byte* first = blocks)
                Check(aether_model_get_compressed_texture(Id, (uint)upload, (uint)format, (uint)maxSide, first,
                    (nuint)blocks.Length,
                    &texture, (nuint)sizeof(AetherCompressedTexture)));
            return texture;
        }

        public byte[] GetGpuMesh(AetherTier tier) =>
            Interop.ReadBytes((bytes, capacity, size) =>
                aether_model_get_gpu_mesh(Id, (uint)tier, bytes, capacity, size));

        public AetherGpuLayout GetGpuLayout(AetherTier tier, AetherGpuFormat format)
        {
            AetherGpuLayout value;
            Check(aether_model_get_gpu_layout(Id, (uint)tier, (uint)format, &value, (nuint)sizeof(AetherGpuLayout)));
            return value;
        }

        private delegate AetherStatus ArrayGetter<T>(AetherModelId id, T* first, nuint capacity, nuint stride,
            nuint* count)
            where T : unmanaged;

        /// <summary>Calls a native getter once for the count, and again for the items.</summary>
        private T[] ReadArray<T>(ArrayGetter<T> getter) where T : unmanaged
        {
            nuint count;
            Check(getter(Id, null, 0, 0, &count));
            var items = new T[checked((int)count)];
            fixed (T* first = items) Check(getter(Id, first, count, (nuint)sizeof(T), &count));
            return items;
        }
    }
}
