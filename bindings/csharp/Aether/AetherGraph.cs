using System;
using System.Text;
using static Aether.AetherNative;

namespace Aether
{
    /// <summary>An animation graph. It never changes, and any avatars may share it.</summary>
    public sealed unsafe class AetherGraph : AetherHandle
    {
        private AetherGraph(AetherGraphId id) : base(id.Id) { }

        public AetherGraphId Id => new AetherGraphId { Id = Number };

        protected override bool ReleaseHandle() => aether_graph_destroy(Id) == AetherStatus.Ok;

        /// <summary>
        /// Builds a graph from its JSON and the clips that it names. Null JSON gives the built-in walking graph.
        /// </summary>
        public static AetherGraph Create(string json = null, params (string Name, AetherModel Model, int Clip)[] clips)
        {
            AetherGraphId id;
            using var pins = new Pins();
            var namedClips = new AetherNamedClip[clips.Length];
            for (int index = 0; index < clips.Length; index++)
            {
                var (name, model, clip) = clips[index];
                namedClips[index] = new AetherNamedClip { Name = pins.Pin(name), Model = model.Id, Clip = (uint)clip };
            }
            byte* text = json == null ? null : pins.Pin(json);
            int size = Encoding.UTF8.GetByteCount(json ?? "");
            AetherException.Check(aether_graph_create(text, (nuint)size, pins.Pin(namedClips), (nuint)namedClips.Length,
                &id));
            GC.KeepAlive(clips);
            return new AetherGraph(id);
        }

        /// <summary>Returns the parameter's index, or -1 if the graph has none of that name.</summary>
        public int FindParameter(string name)
        {
            uint index;
            fixed (byte* text = Utf8.Encode(name)) Check(aether_graph_find_parameter(Id, text, &index));
            return Interop.ToIndex(index);
        }

        /// <summary>Returns the event's index, or -1 if the graph has none of that name.</summary>
        public int FindEvent(string name)
        {
            uint index;
            fixed (byte* text = Utf8.Encode(name)) Check(aether_graph_find_event(Id, text, &index));
            return Interop.ToIndex(index);
        }
    }
}
