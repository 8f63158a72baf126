using System;
using System.Collections.Generic;

namespace Aether
{
    /// <summary>A decoded texture, as RGBA bytes. Its first row is at its space's UV origin.</summary>
    public sealed class AetherPixels
    {
        /// <summary>Its sampler, and the size that is left after shrinking.</summary>
        public AetherTexture Texture { get; }
        public byte[] Rgba { get; private set; }
        /// <summary>Whether it holds data, such as normals, and not sRGB colours.</summary>
        public bool IsLinear { get; internal set; }

        /// <summary>Lets the bytes go, once they have been uploaded.</summary>
        public void Release() => Rgba = null;

        internal AetherPixels(AetherTexture texture, byte[] fromTop, AetherSpace space)
        {
            (Texture, Rgba) = (texture, space == AetherSpace.Unity ? new byte[fromTop.Length] : fromTop);
            int row = 4 * (int)texture.Width;
            for (int at = 0; Rgba != fromTop && at < fromTop.Length; at += row)
                Buffer.BlockCopy(fromTop, at, Rgba, Rgba.Length - row - at, row);
        }
    }

    /// <summary>A model with all that a renderer needs of it. Making one is the slow part of a load, and any thread can do it.</summary>
    public sealed class AetherModelData : IDisposable
    {
        private static readonly AetherSlot[] ColorSlots =
            { AetherSlot.BaseColor, AetherSlot.Emissive, AetherSlot.Shade, AetherSlot.Matcap, AetherSlot.Rim };

        public AetherModel Model { get; }
        /// <summary>The full mesh and the simplified one.</summary>
        public AetherMeshData[] Tiers { get; }
        /// <summary>By texture: null for one that nothing draws or that cannot be decoded.</summary>
        public AetherPixels[] Textures { get; }
        public AetherPixels Atlas { get; }

        private AetherModelData(AetherModel model, AetherSpace space, int maxSide, ICollection<AetherSlot> slots)
        {
            Model = model;
            Tiers = new[] { new AetherMeshData(model, AetherTier.FullMesh), new AetherMeshData(model, AetherTier.Simplified) };
            var atlas = new AetherTexture { Width = AetherNative.AtlasSize, Height = AetherNative.AtlasSize };
            Atlas = new AetherPixels(atlas, model.BakeAtlas(), space);

            Textures = new AetherPixels[model.GetInfo().TextureCount];
            DecodeTextures(space, maxSide, slots);
        }

        internal void DecodeTextures(AetherSpace space, int maxSide, ICollection<AetherSlot> slots)
        {
            AetherTexture[] textures = Model.GetTextures();
            // A rating counts an image once, however many textures use it, so it is decoded once.
            var images = new Dictionary<uint, AetherPixels>();
            var drawn = new SortedSet<int>();
            foreach (AetherSubmesh submesh in Model.GetSubmeshes())
                if (submesh.Material != AetherNative.None) drawn.Add((int)submesh.Material);
            foreach (int material in drawn)
                foreach (AetherTextureBinding binding in Model.GetTextureBindings(material))
                {
                    if (!slots.Contains(binding.Slot)) continue;
                    AetherTexture texture = textures[binding.Texture];
                    bool isNew = !images.ContainsKey(texture.Image);
                    if (isNew) images[texture.Image] = Decode(texture, space, maxSide);
                    AetherPixels pixels = Textures[binding.Texture] = images[texture.Image];
                    // An image that has both uses counts as colour.
                    if (pixels != null) pixels.IsLinear = (isNew || pixels.IsLinear) && Array.IndexOf(ColorSlots, binding.Slot) < 0;
                }
        }

        /// <summary>
        /// Decodes the textures in <c>slots</c>. A model that is rated under <c>minimum</c> is refused before that, with the
        /// status <c>Blocked</c> and what to cut.
        /// </summary>
        public static AetherModelData Load(ReadOnlySpan<byte> file, AetherSpace space, AetherRating minimum,
            int maxTextureSide, params AetherSlot[] slots)
        {
            AetherModel model = AetherModel.Load(file, space);
            try
            {
                if (model.GetInfo().Rating < minimum)
                    throw new AetherException(AetherStatus.Blocked, AetherStages.GetAdvice(model.GetStats(), AetherBudget.Default, minimum));
                return new AetherModelData(model, space, maxTextureSide, slots);
            }
            catch
            {
                model.Dispose();
                throw;
            }
        }

        public void Dispose() => Model.Dispose();

        private AetherPixels Decode(AetherTexture texture, AetherSpace space, int maxSide)
        {
            (texture.Width, texture.Height) = (Math.Min(texture.Width, (uint)maxSide), Math.Min(texture.Height, (uint)maxSide));
            try
            {
                return new AetherPixels(texture, Model.DecodeImage((int)texture.Image, maxSide), space);
            }
            catch (AetherException cause) when (cause.Status == AetherStatus.InvalidData || cause.Status == AetherStatus.Unsupported)
            {
                return null;
            }
        }
    }
}
