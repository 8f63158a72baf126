using System;
using System.Collections.Generic;
using UnityEngine;

namespace Aether
{
    /// <summary>Hides meshes, and sets expressions and morphs, by name. A player sends them on to the others.</summary>
    [AddComponentMenu("Aether/Appearance")]
    public sealed class AetherAppearance : AetherAction
    {
        public enum Kind { Expression, Morph, HiddenMesh }

        [Serializable]
        public struct Setting
        {
            public Kind kind;
            public string name;
            [Range(0, 1), Tooltip("A mesh is hidden from a half on.")] public float weight;
        }

        public List<Setting> settings = new List<Setting>();

        // Each setting as it was last applied, with the indices that its name has.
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

        private protected override void Hold(AetherAvatar held, bool isNew)
        {
            if (isNew) applied.Clear();
            if (!HasSameTargets())
            {
                Release(held);
                foreach (Setting setting in settings) applied.Add((setting, avatar.Model.Find(NameKind(setting.kind), setting.name ?? "")));
            }
            for (int index = 0; index < settings.Count; index++) Apply(held, settings[index].kind, applied[index].Indices, settings[index].weight);
        }

        private protected override void Release(AetherAvatar held)
        {
            foreach ((Setting setting, int[] indices) in applied) Apply(held, setting.kind, indices, 0);
            applied.Clear();
        }

        private bool HasSameTargets()
        {
            for (int index = 0; index < settings.Count && index < applied.Count; index++)
                if (!IsSameTarget(settings[index], applied[index].Setting)) return false;
            return settings.Count == applied.Count;
        }

        private static bool IsSameTarget(Setting first, Setting second) => first.kind == second.kind && first.name == second.name;

        private static AetherNameKind NameKind(Kind kind) =>
            kind == Kind.Expression ? AetherNameKind.Expression : kind == Kind.Morph ? AetherNameKind.Morph : AetherNameKind.Mesh;

        private static void Apply(AetherAvatar held, Kind kind, int[] indices, float weight)
        {
            foreach (int index in indices)
                if (kind == Kind.Expression) held.SetExpression(index, weight);
                else if (kind == Kind.Morph) held.SetMorph(index, weight);
                else held.SetMeshShown(index, weight < 0.5f);
        }
    }
}
