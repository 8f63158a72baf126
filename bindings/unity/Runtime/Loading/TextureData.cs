using System;
using System.Collections.Generic;
using System.Threading;
using Unity.Collections;
using UnityEngine;

namespace Aether
{
    /// <summary>One of a model's texture uploads, with every mip: in the GPU's own format if the file has that, or else as RGBA.</summary>
    internal sealed class TextureData
    {
        private const int BytesPerStep = 1 << 20;
        private const int SmallestSide = 64;

        private AetherTextureUpload upload;
        private TextureFormat format = TextureFormat.RGBA32;
        private byte[] bytes;

        /// <summary>Why it is blank, or null.</summary>
        public string Warning { get; private set; }

        /// <summary>The format that this GPU takes, if any. Call it on the main thread.</summary>
        public static AetherTextureFormat? FindGpuFormat()
        {
            if (SystemInfo.SupportsTextureFormat(TextureFormat.BC7)) return AetherTextureFormat.Bc7;
            return SystemInfo.SupportsTextureFormat(TextureFormat.ASTC_4x4) ? AetherTextureFormat.Astc : (AetherTextureFormat?)null;
        }

        /// <summary>For a worker. The side is halved until they fit in <c>maxBytes</c>.</summary>
        public static TextureData[] ReadAll(AetherModel model, AetherTextureFormat? gpuFormat, int maxSide, long maxBytes, CancellationToken cancellation)
        {
            while (maxSide > SmallestSide && CountBytes(model, gpuFormat, maxSide) > maxBytes) maxSide /= 2;
            AetherTextureUpload[] uploads = model.GetTextureUploads(maxSide);
            var textures = new TextureData[uploads.Length];
            for (int index = 0; index < uploads.Length; index++)
            {
                cancellation.ThrowIfCancellationRequested();
                textures[index] = new TextureData { upload = uploads[index] };
                textures[index].Read(model, index, gpuFormat, maxSide);
            }
            return textures;
        }

        /// <summary>The first step gives the texture, and the others fill it.</summary>
        public IEnumerable<Texture2D> Build()
        {
            var texture = new Texture2D((int)upload.Width, (int)upload.Height, format, (int)upload.MipCount, upload.IsSrgb == 0, createUninitialized: true);
            SetSampler(texture, upload.Wrap[0], upload.Wrap[1], upload.Nearest != 0);
            yield return texture;
            for (int start = 0; start < bytes.Length; start += BytesPerStep)
            {
                NativeArray<byte>.Copy(bytes, start, texture.GetRawTextureData<byte>(), start, Math.Min(BytesPerStep, bytes.Length - start));
                yield return null;
            }
            texture.Apply(updateMipmaps: false, makeNoLongerReadable: true);
            bytes = null;
        }

        /// <summary>From an image alone, whose mips Unity makes.</summary>
        public static Texture2D Create(AetherPixels pixels)
        {
            AetherTexture own = pixels.Texture;
            var texture = new Texture2D((int)own.Width, (int)own.Height, TextureFormat.RGBA32, true, pixels.IsLinear);
            SetSampler(texture, own.Wrap[0], own.Wrap[1], own.Nearest != 0);
            texture.SetPixelData(pixels.Rgba, 0);
            texture.Apply(updateMipmaps: true, makeNoLongerReadable: true);
            pixels.Release();
            return texture;
        }

        private static long CountBytes(AetherModel model, AetherTextureFormat? gpuFormat, int maxSide)
        {
            AetherTextureUpload[] uploads = model.GetTextureUploads(maxSide);
            long total = 0;
            for (int index = 0; index < uploads.Length; index++)
            {
                ulong compressed = Describe(model, index, gpuFormat, maxSide).ByteCount;
                total += (long)(compressed > 0 ? compressed : uploads[index].ByteCount);
            }
            return total;
        }

        private static AetherCompressedTexture Describe(AetherModel model, int index, AetherTextureFormat? gpuFormat, int maxSide) =>
            gpuFormat.HasValue ? model.GetCompressedTexture(index, gpuFormat.Value, maxSide) : default;

        private void Read(AetherModel model, int index, AetherTextureFormat? gpuFormat, int maxSide)
        {
            AetherCompressedTexture compressed = Describe(model, index, gpuFormat, maxSide);
            if (compressed.ByteCount == 0)
            {
                bytes = new byte[upload.ByteCount];
                AetherTextureReport report = model.DecodeTexture(index, maxSide, bytes);
                if (report.IsNeutral != 0) Warning = report.Message;
                return;
            }
            bytes = new byte[compressed.ByteCount];
            model.GetCompressedTexture(index, gpuFormat.Value, maxSide, bytes);
            format = gpuFormat == AetherTextureFormat.Bc7 ? TextureFormat.BC7 : TextureFormat.ASTC_4x4;
            upload.Width = compressed.Width;
            upload.Height = compressed.Height;
            upload.MipCount = compressed.MipCount;
        }

        private static void SetSampler(Texture2D texture, AetherWrap alongU, AetherWrap alongV, bool isNearest)
        {
            texture.wrapModeU = Wrap(alongU);
            texture.wrapModeV = Wrap(alongV);
            texture.filterMode = isNearest ? FilterMode.Point : FilterMode.Trilinear;
        }

        private static TextureWrapMode Wrap(AetherWrap wrap) =>
            wrap == AetherWrap.Clamp ? TextureWrapMode.Clamp : wrap == AetherWrap.Mirror ? TextureWrapMode.Mirror : TextureWrapMode.Repeat;
    }
}
