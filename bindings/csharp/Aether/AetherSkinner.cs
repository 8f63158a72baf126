using System;
using static Aether.AetherNative;

namespace Aether
{
    /// <summary>
    /// The data that the host must upload this frame, and the compute dispatches that it must then make. Keep one from
    /// frame to frame, so that its memory is reused.
    /// </summary>
    public sealed class AetherPlan
    {
        // Neither array is ever empty: with a null pointer, the native call would write only the sizes.
        internal AetherGpuDispatch[] DispatchBuffer = new AetherGpuDispatch[1];
        internal int DispatchCount;

        /// <summary>
        /// The data to upload. Each dispatch names its range of bytes, and the array may be longer than they need.
        /// </summary>
        public uint[] Data { get; internal set; } = new uint[1];

        public ReadOnlySpan<AetherGpuDispatch> Dispatches => DispatchBuffer.AsSpan(0, DispatchCount);
    }

    /// <summary>Skins snapshots into the host's GPU buffers. One thread may use it at a time.</summary>
    public sealed unsafe class AetherSkinner : AetherHandle
    {
        private AetherSkinner(AetherSkinnerId id) : base(id.Id) { }

        public AetherSkinnerId Id => new AetherSkinnerId { Id = Number };

        protected override bool ReleaseHandle() => aether_skinner_destroy(Id) == AetherStatus.Ok;

        public static AetherSkinner Create(AetherSkinnerConfig config, AetherVulkanDevice? vulkan = null)
        {
            AetherSkinnerId id;
            AetherVulkanDevice device = vulkan.GetValueOrDefault();
            if (vulkan.HasValue) config.Vulkan = &device;
            AetherException.Check(aether_skinner_create(&config, &id));
            return new AetherSkinner(id);
        }

        public static byte[] GetShaderCode(AetherShader language) =>
            Interop.ReadBytes((bytes, capacity, size) => aether_shader_get_code((uint)language, bytes, capacity, size));

        /// <summary>
        /// Fills <c>plan</c>, and allocates only to grow it. The host must then carry the plan out, since the next plan
        /// skips the targets that have not changed.
        /// </summary>
        public void Plan(AetherSnapshot snapshot, ReadOnlySpan<AetherGpuTarget> targets, AetherPlan plan)
        {
            plan.DispatchCount = 0;
            while (true)
            {
                nuint size = 0, count = 0;
                AetherStatus status;
                fixed (AetherGpuTarget* first = targets.Writable())
                fixed (uint* data = plan.Data)
                fixed (AetherGpuDispatch* dispatches = plan.DispatchBuffer)
                    status = aether_skinner_plan(
                        Id, snapshot.Id, first, (nuint)targets.Length, (nuint)sizeof(AetherGpuTarget),
                        data, 4 * (nuint)plan.Data.Length, &size,
                        dispatches, (nuint)plan.DispatchBuffer.Length, (nuint)sizeof(AetherGpuDispatch), &count);
                int words = checked((int)(size / 4));
                // If either array was too small, grow it and plan again.
                if (words > plan.Data.Length) plan.Data = new uint[2 * words];
                else if ((int)count > plan.DispatchBuffer.Length)
                    plan.DispatchBuffer = new AetherGpuDispatch[2 * count];
                else
                {
                    Check(status);
                    plan.DispatchCount = (int)count;
                    return;
                }
            }
        }

        public void Submit(AetherSnapshot snapshot, ReadOnlySpan<AetherGpuTarget> targets)
        {
            fixed (AetherGpuTarget* first = targets.Writable())
                Check(aether_skinner_submit(Id, snapshot.Id, first, (nuint)targets.Length,
                    (nuint)sizeof(AetherGpuTarget)));
        }

        /// <summary>
        /// Returns the targets that the last plan or submit could not skin. It allocates only if there are any.
        /// </summary>
        public AetherGpuFailure[] GetFailures()
        {
            nuint count;
            Check(aether_skinner_get_failures(Id, null, 0, 0, &count));
            if (count == 0) return Array.Empty<AetherGpuFailure>();
            var failures = new AetherGpuFailure[count];
            fixed (AetherGpuFailure* first = failures)
                Check(aether_skinner_get_failures(Id, first, count, (nuint)sizeof(AetherGpuFailure), &count));
            return failures;
        }

        /// <summary>
        /// Prepares a model's meshes for a Vulkan device ahead of its first frame. Any thread may call it at any time.
        /// </summary>
        public void Upload(AetherModel model) =>
            Check(aether_skinner_upload_model(Id, Interop.NotNull(model).Id), model);

        /// <summary>
        /// Returns the layout with which CPU skinning writes the same bytes as the GPU, for a fallback into the same
        /// buffer. <c>format</c> is the format with which <c>gpu</c> was asked for.
        /// </summary>
        public static AetherVertexLayout GetVertexLayout(in AetherGpuLayout gpu, AetherGpuFormat format)
        {
            AetherVertexLayout layout = AetherVertexLayout.Default;
            layout.PositionOffset = gpu.PositionOffset;
            layout.PositionStride = gpu.PositionStride;
            layout.NormalOffset = gpu.NormalOffset;
            layout.NormalStride = gpu.NormalStride;
            layout.TangentOffset = gpu.TangentOffset;
            layout.TangentStride = gpu.TangentStride;
            layout.Packed = (format & AetherGpuFormat.Packed) != 0 ? 1u : 0u;
            return layout;
        }
    }

    /// <summary>
    /// A dispatch to make once at start-up, which shows whether the driver runs the skinning shader correctly.
    /// </summary>
    public sealed unsafe class AetherSelfTest
    {
        private readonly uint format;

        public AetherSelfTest(AetherGpuFormat format)
        {
            this.format = (uint)format;
            AetherGpuDispatch dispatch;
            AetherException.Check(aether_self_test_get_dispatch(this.format, &dispatch,
                (nuint)sizeof(AetherGpuDispatch)));
            Dispatch = dispatch;
            Meshes = GetInput(0);
            Data = GetInput(1);
        }

        /// <summary>The dispatch to make. Each of its three bindings is a whole buffer.</summary>
        public AetherGpuDispatch Dispatch { get; }

        /// <summary>The contents of the shader's first input buffer.</summary>
        public byte[] Meshes { get; }

        /// <summary>The contents of the shader's second input buffer.</summary>
        public byte[] Data { get; }

        /// <summary>
        /// Whether the dispatch wrote the right vertices to <c>output</c>. If not, <c>reason</c> says what was wrong,
        /// and the host should skin on the CPU.
        /// </summary>
        public bool Passes(ReadOnlySpan<byte> output, out string reason)
        {
            AetherStatus status;
            fixed (byte* first = output.Writable())
                status = aether_self_test_check(format, first, (nuint)output.Length);
            reason = status == AetherStatus.Gpu ? AetherException.LastMessage : null;
            if (reason == null) AetherException.Check(status);
            return reason == null;
        }

        private byte[] GetInput(uint binding) =>
            Interop.ReadBytes((bytes, capacity, size) =>
                aether_self_test_get_input(format, binding, bytes, capacity, size));
    }
}
