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

        /// <summary>The compressed formats that this GPU takes. Call it on the main thread.</summary>
        public static AetherTextureFormat[] FindGpuFormats() =>
            Array.FindAll(new[] { AetherTextureFormat.Bc7, AetherTextureFormat.Astc }, format => SystemInfo.SupportsTextureFormat(ToUnity(format)));

        /// <summary>For a worker. The side is halved until they fit in <c>maxBytes</c>.</summary>
        public static TextureData[] ReadAll(AetherModel model, AetherTextureFormat[] gpuFormats, int maxSide, long maxBytes, CancellationToken cancellation)
        {
            while (maxSide > SmallestSide && CountBytes(model, gpuFormats, maxSide) > maxBytes) maxSide /= 2;
            AetherTextureUpload[] uploads = model.GetTextureUploads(maxSide);
            var textures = new TextureData[uploads.Length];
            for (int index = 0; index < uploads.Length; index++)
            {
                cancellation.ThrowIfCancellationRequested();
                textures[index] = new TextureData { upload = uploads[index] };
                textures[index].Read(model, index, gpuFormats, maxSide);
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
            AetherTexture sampler = pixels.Texture;
            var texture = new Texture2D((int)sampler.Width, (int)sampler.Height, TextureFormat.RGBA32, true, pixels.IsLinear);
            SetSampler(texture, sampler.Wrap[0], sampler.Wrap[1], sampler.Nearest != 0);
            texture.SetPixelData(pixels.Rgba, 0);
            texture.Apply(updateMipmaps: true, makeNoLongerReadable: true);
            pixels.Release();
            return texture;
        }

        private static long CountBytes(AetherModel model, AetherTextureFormat[] gpuFormats, int maxSide)
        {
            AetherTextureUpload[] uploads = model.GetTextureUploads(maxSide);
            long total = 0;
            for (int index = 0; index < uploads.Length; index++)
            {
                ulong compressed = Describe(model, index, gpuFormats, maxSide, out _).ByteCount;
                total += (long)(compressed > 0 ? compressed : uploads[index].ByteCount);
            }
            return total;
        }

        /// <summary>In the first format that the file has it in. Its byte count is 0 if there is none.</summary>
        private static AetherCompressedTexture Describe(AetherModel model, int index, AetherTextureFormat[] gpuFormats, int maxSide, out AetherTextureFormat found)
        {
            foreach (AetherTextureFormat format in gpuFormats)
            {
                AetherCompressedTexture compressed = model.GetCompressedTexture(index, found = format, maxSide);
                if (compressed.ByteCount > 0) return compressed;
            }
            found = default;
            return default;
        }

        private static TextureFormat ToUnity(AetherTextureFormat format) => format == AetherTextureFormat.Bc7 ? TextureFormat.BC7 : TextureFormat.ASTC_4x4;

        private void Read(AetherModel model, int index, AetherTextureFormat[] gpuFormats, int maxSide)
        {
            AetherCompressedTexture compressed = Describe(model, index, gpuFormats, maxSide, out AetherTextureFormat found);
            if (compressed.ByteCount == 0)
            {
                bytes = new byte[upload.ByteCount];
                AetherTextureReport report = model.DecodeTexture(index, maxSide, bytes);
                if (report.IsNeutral != 0) Warning = report.Message;
                return;
            }
            bytes = new byte[compressed.ByteCount];
            model.GetCompressedTexture(index, found, maxSide, bytes);
            format = ToUnity(found);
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
