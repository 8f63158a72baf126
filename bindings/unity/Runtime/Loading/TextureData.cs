using System;
using System.Collections.Generic;
using System.Threading;
using Unity.Collections;
using UnityEngine;

namespace Aether
{
    /// <summary>
    /// One of a model's textures with every mip, ready to upload. It is in a compressed format if both the file and the
    /// GPU have one, and else RGBA.
    /// </summary>
    internal sealed class TextureData
    {
        // Build copies this much at a time, so that a load can pause between copies.
        private const int BytesPerStep = 1 << 20;
        // ReadAll stops halving textures at this size in pixels, even if they do not fit yet.
        private const int SmallestSide = 64;

        private AetherTextureUpload upload;
        private TextureFormat format = TextureFormat.RGBA32;
        private byte[] bytes;

        /// <summary>If the image could not be decoded, the reason. The texture is then blank.</summary>
        public string Warning { get; private set; }

        /// <summary>Returns the compressed formats that this GPU supports. Call it on the main thread.</summary>
        public static AetherTextureFormat[] FindGpuFormats()
        {
            AetherTextureFormat[] formats = { AetherTextureFormat.Bc7, AetherTextureFormat.Astc };
            return Array.FindAll(formats, format => SystemInfo.SupportsTextureFormat(ToUnity(format)));
        }

        /// <summary>
        /// Reads all of a model's textures. <c>maxSide</c> is halved until they fit in <c>maxBytes</c>. Call it on a
        /// worker.
        /// </summary>
        public static TextureData[] ReadAll(AetherModel model, AetherTextureFormat[] gpuFormats, int maxSide,
            long maxBytes, CancellationToken cancellation)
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

        /// <summary>
        /// Creates the Unity texture in steps. The first step yields the texture, and the steps that fill it yield
        /// null.
        /// </summary>
        public IEnumerable<Texture2D> Build()
        {
            bool isLinear = upload.IsSrgb == 0;
            var texture = new Texture2D((int)upload.Width, (int)upload.Height, format, (int)upload.MipCount, isLinear,
                createUninitialized: true);
            SetSampler(texture, upload.Wrap[0], upload.Wrap[1], upload.Nearest != 0);
            yield return texture;
            for (int start = 0; start < bytes.Length; start += BytesPerStep)
            {
                int length = Math.Min(BytesPerStep, bytes.Length - start);
                NativeArray<byte>.Copy(bytes, start, texture.GetRawTextureData<byte>(), start, length);
                yield return null;
            }
            texture.Apply(updateMipmaps: false, makeNoLongerReadable: true);
            bytes = null;
        }

        /// <summary>
        /// Creates a texture from one image, has Unity make its mips, and releases the image's bytes.
        /// </summary>
        public static Texture2D Create(AetherPixels pixels)
        {
            AetherTexture sampler = pixels.Texture;
            var texture =
                new Texture2D((int)sampler.Width, (int)sampler.Height, TextureFormat.RGBA32, true, pixels.IsLinear);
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
                ulong compressed = FindCompressed(model, index, gpuFormats, maxSide, out _).ByteCount;
                total += (long)(compressed > 0 ? compressed : uploads[index].ByteCount);
            }
            return total;
        }

        /// <summary>
        /// Describes a texture in the first of <c>gpuFormats</c> in which the file stores it. The byte count is 0 if
        /// there is none.
        /// </summary>
        private static AetherCompressedTexture FindCompressed(AetherModel model, int index,
            AetherTextureFormat[] gpuFormats, int maxSide, out AetherTextureFormat foundFormat)
        {
            foreach (AetherTextureFormat format in gpuFormats)
            {
                foundFormat = format;
                AetherCompressedTexture compressed = model.GetCompressedTexture(index, format, maxSide);
                if (compressed.ByteCount > 0) return compressed;
            }
            foundFormat = default;
            return default;
        }

        private static TextureFormat ToUnity(AetherTextureFormat format) =>
            format == AetherTextureFormat.Bc7 ? TextureFormat.BC7 : TextureFormat.ASTC_4x4;

        private void Read(AetherModel model, int index, AetherTextureFormat[] gpuFormats, int maxSide)
        {
            AetherCompressedTexture compressed =
                FindCompressed(model, index, gpuFormats, maxSide, out AetherTextureFormat foundFormat);
            if (compressed.ByteCount == 0)
            {
                bytes = new byte[upload.ByteCount];
                AetherTextureReport report = model.DecodeTexture(index, maxSide, bytes);
                if (report.IsNeutral != 0) Warning = report.Message;
                return;
            }
            bytes = new byte[compressed.ByteCount];
            model.GetCompressedTexture(index, foundFormat, maxSide, bytes);
            format = ToUnity(foundFormat);
            upload.Width = compressed.Width;
            upload.Height = compressed.Height;
            upload.MipCount = compressed.MipCount;
        }

        private static void SetSampler(Texture2D texture, AetherWrap alongU, AetherWrap alongV, bool isNearest)
        {
            texture.wrapModeU = ToUnity(alongU);
            texture.wrapModeV = ToUnity(alongV);
            texture.filterMode = isNearest ? FilterMode.Point : FilterMode.Trilinear;
        }

        private static TextureWrapMode ToUnity(AetherWrap wrap) => wrap switch
        {
            AetherWrap.Clamp => TextureWrapMode.Clamp,
            AetherWrap.Mirror => TextureWrapMode.Mirror,
            _ => TextureWrapMode.Repeat,
        };
    }
}
