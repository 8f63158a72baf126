using System;
using System.Collections.Generic;

namespace Aether
{
    /// <summary>
    /// A decoded texture, as RGBA bytes. The first row is the bottom one in Unity's space, and the top one in the
    /// others.
    /// </summary>
    public sealed class AetherPixels
    {
        /// <summary>The texture's sampler, and its size after any shrinking.</summary>
        public AetherTexture Texture { get; }
        public byte[] Rgba { get; private set; }
        /// <summary>Whether the texture holds data, such as normals, and not sRGB colours.</summary>
        public bool IsLinear { get; internal set; }

        /// <summary>Drops <see cref="Rgba"/>, so that it can be collected once it has been uploaded.</summary>
        public void Release() => Rgba = null;

        internal AetherPixels(AetherTexture texture, byte[] rowsFromTop, AetherSpace space)
        {
            Texture = texture;
            Rgba = space == AetherSpace.Unity ? FlipRows(rowsFromTop, 4 * (int)texture.Width) : rowsFromTop;
        }

        private static byte[] FlipRows(byte[] image, int rowSize)
        {
            var flipped = new byte[image.Length];
            for (int offset = 0; offset < image.Length; offset += rowSize)
                Buffer.BlockCopy(image, offset, flipped, flipped.Length - rowSize - offset, rowSize);
            return flipped;
        }
    }

    /// <summary>
    /// A model with the meshes and textures that a renderer needs. <see cref="Load"/> is slow, and any thread may call
    /// it.
    /// </summary>
    public sealed class AetherModelData : IDisposable
    {
        private static readonly AetherSlot[] ColorSlots =
            { AetherSlot.BaseColor, AetherSlot.Emissive, AetherSlot.Shade, AetherSlot.Matcap, AetherSlot.Rim };

        public AetherModel Model { get; }
        /// <summary>The full mesh and the simplified one.</summary>
        public AetherMeshData[] Tiers { get; }
        /// <summary>
        /// One for each of the model's textures. It is null if nothing draws the texture, or it cannot be decoded.
        /// </summary>
        public AetherPixels[] Textures { get; }
        /// <summary>The billboard atlas.</summary>
        public AetherPixels Atlas { get; }

        private AetherModelData(AetherModel model, AetherSpace space, int maxSide, ICollection<AetherSlot> slots)
        {
            Model = model;
            Tiers = new[] { new AetherMeshData(model, AetherTier.FullMesh),
                new AetherMeshData(model, AetherTier.Simplified) };
            var atlas = new AetherTexture { Width = AetherNative.AtlasSize, Height = AetherNative.AtlasSize };
            Atlas = new AetherPixels(atlas, model.BakeAtlas(), space);

            Textures = new AetherPixels[model.GetInfo().TextureCount];
            DecodeTextures(space, maxSide, slots);
        }

        internal void DecodeTextures(AetherSpace space, int maxSide, ICollection<AetherSlot> slots)
        {
            AetherTexture[] textures = Model.GetTextures();
            // The rating counts an image's memory once, so each image is decoded once, however many textures use it.
            var decodedImages = new Dictionary<uint, AetherPixels>();
            var drawnMaterials = new SortedSet<int>();
            foreach (AetherSubmesh submesh in Model.GetSubmeshes())
                if (submesh.Material != AetherNative.None) drawnMaterials.Add((int)submesh.Material);
            foreach (int material in drawnMaterials)
            {
                foreach (AetherTextureBinding binding in Model.GetTextureBindings(material))
                {
                    if (!slots.Contains(binding.Slot)) continue;
                    AetherTexture texture = textures[binding.Texture];
                    bool isFirstUse = !decodedImages.ContainsKey(texture.Image);
                    if (isFirstUse) decodedImages[texture.Image] = Decode(texture, space, maxSide);
                    AetherPixels pixels = decodedImages[texture.Image];
                    Textures[binding.Texture] = pixels;
                    if (pixels == null) continue;
                    // An image that is used both as data and as colour counts as colour.
                    bool isDataSlot = Array.IndexOf(ColorSlots, binding.Slot) < 0;
                    pixels.IsLinear = (isFirstUse || pixels.IsLinear) && isDataSlot;
                }
            }
        }

        /// <summary>
        /// Loads a file, and decodes the textures in <c>slots</c>. A model that is rated below <c>minimum</c> throws
        /// before that, with the status <c>Blocked</c> and a message that says what to cut.
        /// </summary>
        public static AetherModelData Load(ReadOnlySpan<byte> file, AetherSpace space, AetherRating minimum,
            int maxTextureSide, params AetherSlot[] slots)
        {
            AetherModel model = AetherModel.Load(file, space);
            try
            {
                if (model.GetInfo().Rating < minimum)
                {
                    string advice = AetherStages.GetAdvice(model.GetStats(), AetherBudget.Default, minimum);
                    throw new AetherException(AetherStatus.Blocked, advice);
                }
                return new AetherModelData(model, space, maxTextureSide, slots);
            }
            catch
            {
                model.Dispose();
                throw;
            }
        }

        public void Dispose() => Model.Dispose();

        /// <summary>Returns null for an image that is damaged or in an unsupported format.</summary>
        private AetherPixels Decode(AetherTexture texture, AetherSpace space, int maxSide)
        {
            texture.Width = Math.Min(texture.Width, (uint)maxSide);
            texture.Height = Math.Min(texture.Height, (uint)maxSide);
            try
            {
                return new AetherPixels(texture, Model.DecodeImage((int)texture.Image, maxSide), space);
            }
            catch (AetherException cause)
                when (cause.Status == AetherStatus.InvalidData || cause.Status == AetherStatus.Unsupported)
            {
                return null;
            }
        }
    }
}
