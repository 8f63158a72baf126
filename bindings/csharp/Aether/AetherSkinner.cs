using System;
using static Aether.AetherNative;

namespace Aether
{
    /// <summary>What the host owes the GPU this frame. Keep one, so that its memory is reused.</summary>
    public sealed class AetherPlan
    {
        internal AetherGpuDispatch[] Items = new AetherGpuDispatch[1];
        internal int Count;

        /// <summary>The data, in which each dispatch has its range of bytes. It may be longer than they need.</summary>
        public uint[] Data { get; internal set; } = new uint[1];

        public ReadOnlySpan<AetherGpuDispatch> Dispatches => Items.AsSpan(0, Count);
    }

    /// <summary>It skins snapshots into the host's GPU buffers. One thread may use it at a time.</summary>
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
            Interop.Bytes((bytes, capacity, size) => aether_shader_get_code((uint)language, bytes, capacity, size));

        /// <summary>Fills a plan, which the host then owes. It allocates only to make that larger.</summary>
        public void Plan(AetherSnapshot snapshot, ReadOnlySpan<AetherGpuTarget> targets, AetherPlan plan)
        {
            plan.Count = 0;
            while (true)
            {
                nuint size = 0, count = 0;
                AetherStatus status;
                fixed (AetherGpuTarget* first = targets.Writable())
                fixed (uint* data = plan.Data)
                fixed (AetherGpuDispatch* dispatches = plan.Items)
                    status = aether_skinner_plan(
                        Id, snapshot.Id, first, (nuint)targets.Length, (nuint)sizeof(AetherGpuTarget),
                        data, 4 * (nuint)plan.Data.Length, &size,
                        dispatches, (nuint)plan.Items.Length, (nuint)sizeof(AetherGpuDispatch), &count);
                int words = checked((int)(size / 4));
                if (words > plan.Data.Length) plan.Data = new uint[2 * words];
                else if ((int)count > plan.Items.Length) plan.Items = new AetherGpuDispatch[2 * count];
                else
                {
                    Check(status);
                    plan.Count = (int)count;
                    return;
                }
            }
        }

        public void Submit(AetherSnapshot snapshot, ReadOnlySpan<AetherGpuTarget> targets)
        {
            fixed (AetherGpuTarget* first = targets.Writable())
                Check(aether_skinner_submit(Id, snapshot.Id, first, (nuint)targets.Length, (nuint)sizeof(AetherGpuTarget)));
        }

        /// <summary>The targets that the last plan or submit could not take. It allocates only if there are any.</summary>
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

        /// <summary>Prepares a model's meshes for a Vulkan device ahead of its first frame. Any thread may call it at any time.</summary>
        public void Upload(AetherModel model) => Check(aether_skinner_upload_model(Id, Interop.Given(model).Id), model);

        /// <summary>The layout in which the CPU stands in for the GPU. <c>format</c> is the one that <c>gpu</c> is of.</summary>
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

    /// <summary>A dispatch to make once at start-up, which shows whether the driver runs the skinning shader rightly.</summary>
    public sealed unsafe class AetherSelfTest
    {
        private readonly uint format;

        public AetherSelfTest(AetherGpuFormat format)
        {
            this.format = (uint)format;
            AetherGpuDispatch dispatch;
            AetherException.Check(aether_self_test_get_dispatch(this.format, &dispatch, (nuint)sizeof(AetherGpuDispatch)));
            Dispatch = dispatch;
            Meshes = GetInput(0);
            Data = GetInput(1);
        }

        /// <summary>Each of its three bindings is a whole buffer.</summary>
        public AetherGpuDispatch Dispatch { get; }

        public byte[] Meshes { get; }

        public byte[] Data { get; }

        /// <summary>Whether the dispatch left the right vertices in its output. If not, skin on the CPU.</summary>
        public bool Passes(ReadOnlySpan<byte> output, out string reason)
        {
            AetherStatus status;
            fixed (byte* first = output.Writable()) status = aether_self_test_check(format, first, (nuint)output.Length);
            reason = status == AetherStatus.Gpu ? AetherException.LastMessage : null;
            if (reason == null) AetherException.Check(status);
            return reason == null;
        }

        private byte[] GetInput(uint binding) =>
            Interop.Bytes((bytes, capacity, size) => aether_self_test_get_input(format, binding, bytes, capacity, size));
    }
}
