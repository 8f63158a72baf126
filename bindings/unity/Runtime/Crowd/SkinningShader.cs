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
        // The shader's only kernel.
        private const int Kernel = 0;
        private static readonly int MeshesId = Shader.PropertyToID("meshes");
        private static readonly int DataId = Shader.PropertyToID("frame");
        private static readonly int OutputId = Shader.PropertyToID("skinned");

        private readonly ComputeShader shader = Resources.Load<ComputeShader>("Aether/Skinning");
        // Unity cannot bind a buffer from an offset, so each of a plan's dispatches has a separate data buffer.
        private readonly List<GraphicsBuffer> dataBuffers = new List<GraphicsBuffer>();

        public static GraphicsBuffer CreateBuffer(int words) =>
            new GraphicsBuffer(GraphicsBuffer.Target.Raw, words, WordSize);

        /// <summary>
        /// Whether the shader, as Unity has translated it for this driver, gives correct vertices. It waits for the
        /// GPU.
        /// </summary>
        public bool PassesSelfTest(out string reason)
        {
            reason = "the skinning shader did not compile";
            if (shader == null || !shader.IsSupported(Kernel)) return false;
            var test = new AetherSelfTest(default);
            var outputWords = new uint[test.Dispatch.Output.Size / WordSize];
            using GraphicsBuffer meshes = CreateBuffer(test.Meshes.Length / WordSize), output =
                CreateBuffer(outputWords.Length);
            meshes.SetData(MemoryMarshal.Cast<byte, uint>(test.Meshes).ToArray());
            output.SetData(outputWords);
            Dispatch(0, test.Dispatch, MemoryMarshal.Cast<byte, uint>(test.Data).ToArray(), meshes, output);
            output.GetData(outputWords);
            return test.Passes(MemoryMarshal.AsBytes(outputWords.AsSpan()), out reason);
        }

        /// <summary>
        /// Uploads one dispatch's part of <c>data</c>, which is the whole plan's, and runs it. <c>index</c> is the
        /// dispatch's position in the plan.
        /// </summary>
        public void Dispatch(int index, AetherGpuDispatch dispatch, uint[] data, GraphicsBuffer meshes,
            GraphicsBuffer output)
        {
            int words = (int)(dispatch.DataSize / WordSize);
            if (index == dataBuffers.Count) dataBuffers.Add(null);
            if (dataBuffers[index] == null || dataBuffers[index].count < words)
            {
                dataBuffers[index]?.Dispose();
                dataBuffers[index] = CreateBuffer(2 * words);
            }
            dataBuffers[index].SetData(data, (int)(dispatch.DataOffset / WordSize), 0, words);
            shader.SetBuffer(Kernel, MeshesId, meshes);
            shader.SetBuffer(Kernel, DataId, dataBuffers[index]);
            shader.SetBuffer(Kernel, OutputId, output);
            shader.Dispatch(Kernel, (int)dispatch.Groups[0], (int)dispatch.Groups[1], (int)dispatch.Groups[2]);
        }

        public void Dispose()
        {
            foreach (GraphicsBuffer buffer in dataBuffers) buffer.Dispose();
        }
    }
}
