using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Aether
{
    /// <summary>A loaded avatar file with its meshes and materials. Any number of avatars may wear one.</summary>
    public sealed class AetherAvatarAsset : IDisposable
    {
        private static readonly HashSet<AetherAvatarAsset> Live = new HashSet<AetherAvatarAsset>();
        // How many times all were disposed, so that a load that was under way can tell.
        private static int era;

        private static readonly AetherSlot[] DefaultSlots = { AetherSlot.BaseColor, AetherSlot.Emissive };
        private const int MillisecondsPerFrame = 2;

        private readonly List<Object> owned = new List<Object>();
        private readonly int maxTextureSide;
        private TextureData[] uploads;
        private Texture2D[] textures;

        /// <summary>A file whose textures would take more memory than this gets smaller ones.</summary>
        public static long MaxTextureBytes { get; set; } = 128 << 20;

        public AetherModelData Data { get; }
        /// <summary>
        /// The model's, and then a default. Null for one that nothing draws. One that is replaced before the asset is worn is drawn with
        /// no outline. <see cref="AetherMaterials.Current"/> is the fuller way to use your own shaders.
        /// </summary>
        public Material[] Materials => SharedMaterials.Surfaces;
        /// <summary>
        /// For replaced materials, by the model's texture, with the bottom row first. Those in the load's <c>slots</c> are here. If it had
        /// none, the first use decodes base colour and emission, which takes a while.
        /// </summary>
        public Texture2D[] Textures => textures ?? DecodeDefaultTextures();

        internal AetherOutput Output { get; }
        internal AssetMaterials SharedMaterials { get; }
        /// <summary>The full mesh, and the simplified one if it has any vertex.</summary>
        internal TierData[] Tiers { get; }
        /// <summary>For each tier, if Unity skins it.</summary>
        internal Mesh[] Meshes { get; } = new Mesh[2];
        /// <summary>For each tier, the morph of each of its blend shapes.</summary>
        internal List<int>[] Shapes { get; } = { new List<int>(), new List<int>() };
        internal Material Billboard { get; private set; }
        internal event Action Disposing;

        private AetherAvatarAsset(AetherModelData data, AetherOutput output, int maxTextureSide, IAetherMaterials factory)
        {
            Data = data;
            Output = output;
            this.maxTextureSide = maxTextureSide;
            SharedMaterials = new AssetMaterials(data.Model, factory);
            TierData[] both = { new TierData(data, AetherTier.FullMesh), new TierData(data, AetherTier.Simplified) };
            Tiers = Array.FindAll(both, tier => tier.VertexCount > 0);
        }

        /// <summary>
        /// Call it on the main thread. The file is parsed and decoded on a worker, and Unity's objects are made a few
        /// milliseconds' worth a frame. A file that is damaged, or rated too low, throws an <see cref="AetherException"/>.
        /// <c>slots</c> is only for <see cref="Textures"/>.
        /// </summary>
        public static async Task<AetherAvatarAsset> LoadAsync(byte[] file, AetherOutput output = AetherOutput.Bones,
            AetherRating minimumRating = AetherRating.C, int maxTextureSide = 2048, AetherSlot[] slots = null,
            CancellationToken cancellation = default)
        {
            WatchForTheEnd();
            int started = era;
            if (output == AetherOutput.Compute && !SystemInfo.supportsComputeShaders) output = AetherOutput.CpuVertices;
            AetherTextureFormat[] gpuFormats = TextureData.FindGpuFormats();
            IAetherMaterials factory = AetherMaterials.Current;
            AetherAvatarAsset asset = await Task.Run(() =>
            {
                var data = AetherModelData.Load(file, AetherSpace.Unity, minimumRating, maxTextureSide, slots ?? Array.Empty<AetherSlot>());
                try
                {
                    TextureData[] uploads = TextureData.ReadAll(data.Model, gpuFormats, maxTextureSide, MaxTextureBytes, cancellation);
                    return new AetherAvatarAsset(data, output, maxTextureSide, factory) { uploads = uploads };
                }
                catch
                {
                    data.Dispose();
                    throw;
                }
            }, cancellation);
            Live.Add(asset);
            try
            {
                var watch = System.Diagnostics.Stopwatch.StartNew();
                using IEnumerator<Object> steps = asset.Build(hasSlots: slots != null);
                while (true)
                {
                    if (started != era || cancellation.IsCancellationRequested) throw new OperationCanceledException(cancellation);
                    if (!steps.MoveNext()) return asset;
                    if (steps.Current != null) asset.owned.Add(steps.Current);
                    if (watch.ElapsedMilliseconds < MillisecondsPerFrame) continue;
                    await Task.Yield();
                    watch.Restart();
                }
            }
            catch
            {
                asset.Dispose();
                throw;
            }
        }

        /// <summary>The avatars that wear it take it off.</summary>
        public void Dispose()
        {
            if (!Live.Remove(this)) return;
            Disposing?.Invoke();
            foreach (Object made in owned) Object.DestroyImmediate(made);
            Data.Dispose();
        }

        /// <summary>Each step gives the object that it made, if any.</summary>
        private IEnumerator<Object> Build(bool hasSlots)
        {
            var uploaded = new Texture2D[uploads.Length];
            for (int index = 0; index < uploads.Length; index++)
            {
                if (uploads[index].Warning != null) Debug.LogWarning(uploads[index].Warning);
                foreach (Texture2D step in uploads[index].Build())
                {
                    uploaded[index] ??= step;
                    yield return step;
                }
            }
            if (hasSlots)
                foreach (Texture2D texture in BuildTextures()) yield return texture;
            Texture2D atlas = TextureData.Create(Data.Atlas);
            yield return atlas;
            yield return Billboard = AetherMaterials.CreateDistant(atlas);

            foreach (TierData tier in Tiers)
            {
                foreach (AetherDrawCall draw in tier.Draws) yield return SharedMaterials.Add(draw, uploaded);
                if (Output != AetherOutput.Bones) continue;
                Mesh mesh = Meshes[(int)tier.Tier] = MeshBuilder.Create(tier, Data.Model.GetJoints());
                yield return mesh;
                foreach (int morph in MeshBuilder.AddBlendShapes(mesh, tier.Mesh, Data.Model))
                {
                    Shapes[(int)tier.Tier].Add(morph);
                    yield return null;
                }
            }
        }

        private IEnumerable<Texture2D> BuildTextures()
        {
            textures = new Texture2D[Data.Textures.Length];
            var made = new Dictionary<AetherPixels, Texture2D>();
            for (int index = 0; index < textures.Length; index++)
            {
                AetherPixels pixels = Data.Textures[index];
                if (pixels == null || made.TryGetValue(pixels, out textures[index])) continue;
                yield return textures[index] = made[pixels] = TextureData.Create(pixels);
            }
        }

        private Texture2D[] DecodeDefaultTextures()
        {
            Data.DecodeTextures(AetherSpace.Unity, maxTextureSide, DefaultSlots);
            owned.AddRange(BuildTextures());
            return textures;
        }

        private static void WatchForTheEnd()
        {
            // The editor never unloads the library, and may keep these statics from one play to the next.
            Application.quitting -= DisposeAll;
            Application.quitting += DisposeAll;
#if UNITY_EDITOR
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload -= DisposeAll;
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload += DisposeAll;
#endif
        }

        private static void DisposeAll()
        {
            era++;
            foreach (AetherAvatarAsset asset in new List<AetherAvatarAsset>(Live)) asset.Dispose();
        }
    }
}
