using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using UnityEngine;

namespace Aether
{
    /// <summary>The library's compute shader, and the buffers for its dispatches' data.</summary>
    internal sealed class SkinningShader : IDisposable
    {
        private const int WordSize = sizeof(uint);
        private static readonly int MeshesName = Shader.PropertyToID("meshes");
        private static readonly int DataName = Shader.PropertyToID("frame");
        private static readonly int OutputName = Shader.PropertyToID("skinned");

        private readonly ComputeShader shader = Resources.Load<ComputeShader>("Aether/Skinning");
        // Unity cannot bind from an offset, so each of a plan's dispatches has its own.
        private readonly List<GraphicsBuffer> dataBuffers = new List<GraphicsBuffer>();

        public static GraphicsBuffer CreateBuffer(int words) => new GraphicsBuffer(GraphicsBuffer.Target.Raw, words, WordSize);

        /// <summary>Whether this driver, and Unity's translation for it, give right vertices. It waits for the GPU.</summary>
        public bool PassesSelfTest(out string reason)
        {
            reason = "the skinning shader did not compile";
            if (shader == null || !shader.IsSupported(0)) return false;
            var test = new AetherSelfTest(default);
            var written = new uint[test.Dispatch.Output.Size / WordSize];
            using GraphicsBuffer meshes = CreateBuffer(test.Meshes.Length / WordSize), output = CreateBuffer(written.Length);
            meshes.SetData(MemoryMarshal.Cast<byte, uint>(test.Meshes).ToArray());
            output.SetData(written);
            Dispatch(0, test.Dispatch, MemoryMarshal.Cast<byte, uint>(test.Data).ToArray(), meshes, output);
            output.GetData(written);
            return test.Passes(MemoryMarshal.AsBytes(written.AsSpan()), out reason);
        }

        /// <summary><c>index</c> counts a plan's dispatches, and <c>data</c> is the whole plan's.</summary>
        public void Dispatch(int index, AetherGpuDispatch dispatch, uint[] data, GraphicsBuffer meshes, GraphicsBuffer output)
        {
            int words = (int)(dispatch.DataSize / WordSize);
            if (index == dataBuffers.Count) dataBuffers.Add(null);
            if (dataBuffers[index] == null || dataBuffers[index].count < words)
            {
                dataBuffers[index]?.Dispose();
                dataBuffers[index] = CreateBuffer(2 * words);
            }
            dataBuffers[index].SetData(data, (int)(dispatch.DataOffset / WordSize), 0, words);
            shader.SetBuffer(0, MeshesName, meshes);
            shader.SetBuffer(0, DataName, dataBuffers[index]);
            shader.SetBuffer(0, OutputName, output);
            shader.Dispatch(0, (int)dispatch.Groups[0], (int)dispatch.Groups[1], (int)dispatch.Groups[2]);
        }

        public void Dispose()
        {
            foreach (GraphicsBuffer buffer in dataBuffers) buffer.Dispose();
        }
    }
}
