using System;
using System.Collections.Generic;
using UnityEngine;

namespace Aether
{
    /// <summary>
    /// Hides meshes, and sets expressions and morphs, by name. <see cref="AetherPlayer"/> replicates them to other
    /// players.
    /// </summary>
    [AddComponentMenu("Aether/Appearance")]
    public sealed class AetherAppearance : AetherAction
    {
        public enum Kind { Expression, Morph, HiddenMesh }

        [Serializable]
        public struct Setting
        {
            public Kind kind;
            public string name;
            [Range(0, 1), Tooltip("A mesh is hidden if this is 0.5 or more.")] public float weight;
        }

        public List<Setting> settings = new List<Setting>();

        // Each setting when its name was last looked up, with the indices of the model's parts that have that name.
        private readonly List<(Setting Setting, int[] Indices)> applied = new List<(Setting, int[])>();

        /// <summary>Changes the setting of this kind and name, or adds it.</summary>
        public void Set(Kind kind, string name, float weight)
        {
            var setting = new Setting { kind = kind, name = name, weight = weight };
            int index = 0;
            while (index < settings.Count && !IsSameTarget(settings[index], setting)) index++;
            if (index < settings.Count) settings[index] = setting;
            else settings.Add(setting);
        }

        private protected override void ApplySetting(AetherAvatar nativeAvatar, bool isNew)
        {
            if (isNew) applied.Clear();
            if (!HasSameTargets())
            {
                RemoveSetting(nativeAvatar);
                foreach (Setting setting in settings)
                {
                    int[] indices = avatar.Model.Find(ToNameKind(setting.kind), setting.name ?? "");
                    applied.Add((setting, indices));
                }
            }
            for (int index = 0; index < settings.Count; index++)
                Apply(nativeAvatar, settings[index].kind, applied[index].Indices, settings[index].weight);
        }

        private protected override void RemoveSetting(AetherAvatar nativeAvatar)
        {
            foreach ((Setting setting, int[] indices) in applied) Apply(nativeAvatar, setting.kind, indices, 0);
            applied.Clear();
        }

        private bool HasSameTargets()
        {
            for (int index = 0; index < settings.Count && index < applied.Count; index++)
                if (!IsSameTarget(settings[index], applied[index].Setting)) return false;
            return settings.Count == applied.Count;
        }

        private static bool IsSameTarget(Setting first, Setting second) =>
            first.kind == second.kind && first.name == second.name;

        private static AetherNameKind ToNameKind(Kind kind) => kind switch
        {
            Kind.Expression => AetherNameKind.Expression,
            Kind.Morph => AetherNameKind.Morph,
            _ => AetherNameKind.Mesh,
        };

        private static void Apply(AetherAvatar nativeAvatar, Kind kind, int[] indices, float weight)
        {
            foreach (int index in indices)
            {
                if (kind == Kind.Expression) nativeAvatar.SetExpression(index, weight);
                else if (kind == Kind.Morph) nativeAvatar.SetMorph(index, weight);
                else nativeAvatar.SetMeshShown(index, weight < 0.5f);
            }
        }
    }
}
