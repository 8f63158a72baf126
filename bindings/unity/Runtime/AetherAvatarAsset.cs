using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Aether
{
    /// <summary>A loaded avatar file with its meshes and materials. Any number of avatars may share one.</summary>
    public sealed class AetherAvatarAsset : IDisposable
    {
        private static readonly HashSet<AetherAvatarAsset> LiveAssets = new HashSet<AetherAvatarAsset>();
        // Counts the calls of DisposeAll, so that a load that was under way during one can cancel itself.
        private static int disposeAllCount;

        private static readonly AetherSlot[] DefaultSlots = { AetherSlot.BaseColor, AetherSlot.Emissive };
        // The main thread's time budget for creating Unity's objects during a load.
        private const int MillisecondsPerFrame = 2;

        private readonly List<Object> ownedObjects = new List<Object>();
        private readonly int maxTextureSide;
        private TextureData[] uploads;
        private Texture2D[] textures;

        /// <summary>The most texture memory for one file. A file that needs more gets smaller textures.</summary>
        public static long MaxTextureBytes { get; set; } = 128 << 20;

        public AetherModelData Data { get; }
        /// <summary>
        /// The model's materials, followed by the default material. An entry is null if nothing draws it. An entry that
        /// is replaced before any avatar uses the asset is drawn with no outline. To use your own shaders throughout,
        /// set <see cref="AetherMaterials.Current"/> instead.
        /// </summary>
        public Material[] Materials => SharedMaterials.Surfaces;
        /// <summary>
        /// Textures for use in replaced <see cref="Materials"/>, indexed as the model's are, with the bottom row first.
        /// Only those in the <c>slots</c> that were passed to <see cref="LoadAsync"/> are here. If none were passed,
        /// the first use decodes base colour and emission, which takes a while.
        /// </summary>
        public Texture2D[] Textures => textures ?? DecodeDefaultTextures();

        internal AetherOutput Output { get; }
        internal AssetMaterials SharedMaterials { get; }
        /// <summary>The full mesh, and the simplified one if it has any vertex.</summary>
        internal TierData[] Tiers { get; }
        /// <summary>
        /// The mesh of each <see cref="AetherTier"/>. Only <see cref="AetherOutput.Bones"/> has these.
        /// </summary>
        internal Mesh[] Meshes { get; } = new Mesh[2];
        /// <summary>For each of <see cref="Meshes"/>, the model's morph index of each blend shape.</summary>
        internal List<int>[] Shapes { get; } = { new List<int>(), new List<int>() };
        internal Material BillboardMaterial { get; private set; }
        internal event Action Disposing;

        private AetherAvatarAsset(AetherModelData data, AetherOutput output, int maxTextureSide,
            IAetherMaterials factory)
        {
            Data = data;
            Output = output;
            this.maxTextureSide = maxTextureSide;
            SharedMaterials = new AssetMaterials(data.Model, factory);
            TierData[] tiers = { new TierData(data, AetherTier.FullMesh), new TierData(data, AetherTier.Simplified) };
            Tiers = Array.FindAll(tiers, tier => tier.VertexCount > 0);
        }

        /// <summary>
        /// Loads a file. Call it on the main thread. The file is parsed and decoded on a worker, and Unity's objects
        /// are then created over several frames. A file that is damaged, or rated too low, throws an
        /// <see cref="AetherException"/>. <c>slots</c> affects only <see cref="Textures"/>.
        /// </summary>
        public static async Task<AetherAvatarAsset> LoadAsync(byte[] file, AetherOutput output = AetherOutput.Bones,
            AetherRating minimumRating = AetherRating.C, int maxTextureSide = 2048, AetherSlot[] slots = null,
            CancellationToken cancellation = default)
        {
            DisposeAllOnShutdown();
            int disposeAllCountAtStart = disposeAllCount;
            if (output == AetherOutput.Compute && !SystemInfo.supportsComputeShaders) output = AetherOutput.CpuVertices;
            AetherTextureFormat[] gpuFormats = TextureData.FindGpuFormats();
            IAetherMaterials factory = AetherMaterials.Current;
            AetherAvatarAsset asset = await Task.Run(() =>
            {
                var data = AetherModelData.Load(file, AetherSpace.Unity, minimumRating, maxTextureSide,
                    slots ?? Array.Empty<AetherSlot>());
                try
                {
                    TextureData[] uploads =
                        TextureData.ReadAll(data.Model, gpuFormats, maxTextureSide, MaxTextureBytes, cancellation);
                    return new AetherAvatarAsset(data, output, maxTextureSide, factory) { uploads = uploads };
                }
                catch
                {
                    data.Dispose();
                    throw;
                }
            }, cancellation);
            LiveAssets.Add(asset);
            try
            {
                var watch = System.Diagnostics.Stopwatch.StartNew();
                using IEnumerator<Object> steps = asset.Build(hasSlots: slots != null);
                while (true)
                {
                    bool isCancelled =
                        disposeAllCountAtStart != disposeAllCount || cancellation.IsCancellationRequested;
                    if (isCancelled) throw new OperationCanceledException(cancellation);
                    if (!steps.MoveNext()) return asset;
                    if (steps.Current != null) asset.ownedObjects.Add(steps.Current);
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

        /// <summary>
        /// Removes the asset from every avatar that uses it, and destroys its meshes, materials and textures.
        /// </summary>
        public void Dispose()
        {
            if (!LiveAssets.Remove(this)) return;
            Disposing?.Invoke();
            foreach (Object ownedObject in ownedObjects) Object.DestroyImmediate(ownedObject);
            Data.Dispose();
        }

        /// <summary>
        /// Creates Unity's objects in small steps, so that a load can pause between any two. Each step yields the
        /// object that it created, for the asset to own, or null.
        /// </summary>
        private IEnumerator<Object> Build(bool hasSlots)
        {
            var uploaded = new Texture2D[uploads.Length];
            for (int index = 0; index < uploads.Length; index++)
            {
                if (uploads[index].Warning != null) Debug.LogWarning(uploads[index].Warning);
                foreach (Texture2D createdOrNull in uploads[index].Build())
                {
                    uploaded[index] ??= createdOrNull;
                    yield return createdOrNull;
                }
            }
            if (hasSlots)
                foreach (Texture2D texture in BuildTextures()) yield return texture;
            Texture2D atlas = TextureData.Create(Data.Atlas);
            yield return atlas;
            BillboardMaterial = AetherMaterials.CreateDistant(atlas);
            yield return BillboardMaterial;

            foreach (TierData tier in Tiers)
            {
                foreach (AetherDrawCall draw in tier.Draws) yield return SharedMaterials.Add(draw, uploaded);
                if (Output != AetherOutput.Bones) continue;
                Mesh mesh = MeshBuilder.Create(tier, Data.Model.GetJoints());
                Meshes[(int)tier.Tier] = mesh;
                yield return mesh;
                foreach (int morph in MeshBuilder.AddBlendShapes(mesh, tier.Mesh, Data.Model))
                {
                    Shapes[(int)tier.Tier].Add(morph);
                    yield return null;
                }
            }
        }

        /// <summary>
        /// Fills <see cref="Textures"/>, and yields each texture that it creates. Entries that share an image share a
        /// texture.
        /// </summary>
        private IEnumerable<Texture2D> BuildTextures()
        {
            textures = new Texture2D[Data.Textures.Length];
            var textureOfImage = new Dictionary<AetherPixels, Texture2D>();
            for (int index = 0; index < textures.Length; index++)
            {
                AetherPixels pixels = Data.Textures[index];
                if (pixels == null) continue;
                if (textureOfImage.TryGetValue(pixels, out textures[index])) continue;
                Texture2D texture = TextureData.Create(pixels);
                textureOfImage[pixels] = texture;
                textures[index] = texture;
                yield return texture;
            }
        }

        private Texture2D[] DecodeDefaultTextures()
        {
            Data.DecodeTextures(AetherSpace.Unity, maxTextureSide, DefaultSlots);
            ownedObjects.AddRange(BuildTextures());
            return textures;
        }

        private static void DisposeAllOnShutdown()
        {
            // The editor never unloads the native library, and may keep statics from one play session to the next, so
            // assets would leak. Removing each handler first keeps it from being added twice.
            Application.quitting -= DisposeAll;
            Application.quitting += DisposeAll;
#if UNITY_EDITOR
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload -= DisposeAll;
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload += DisposeAll;
#endif
        }

        private static void DisposeAll()
        {
            disposeAllCount++;
            foreach (AetherAvatarAsset asset in new List<AetherAvatarAsset>(LiveAssets)) asset.Dispose();
        }
    }
}
