using System;
using UnityEngine;

namespace Aether
{
    /// <summary>
    /// Finds a user's standing eye height with no help from them. The first level pose serves until the headset has been steady.
    /// After that, only a steady height well above replaces it, as when someone who started in a chair gets up.
    /// </summary>
    internal struct EyeHeightMeter
    {
        // In metres. The least is above a desk that a headset may lie on.
        private const float LeastHeight = 0.9f, GreatestHeight = 2.5f;
        private const float SteadyRange = 0.02f, SteadySeconds = 1;
        // More than standing on tiptoe gives.
        private const float LeastRise = 0.1f;
        // The cosine of the most tilt, which is 20 degrees.
        private const float LeastUprightness = 0.94f;

        private float steadyHeight, steadyTime;
        private bool isSettled;

        /// <summary>0 until there has been a level pose.</summary>
        public float Height { get; private set; }

        /// <summary>Gives whether <see cref="Height"/> has changed.</summary>
        public bool Take(in AetherPose headset, float dt)
        {
            float height = headset.Position.Y;
            bool isUsable = height > LeastHeight && height < GreatestHeight && (headset.Rotation.ToQuaternion() * Vector3.up).y > LeastUprightness;
            if (!isUsable || Math.Abs(height - steadyHeight) > SteadyRange)
            {
                steadyHeight = height;
                steadyTime = 0;
            }
            if (!isUsable) return false;
            steadyTime += dt;
            bool isSteady = steadyTime >= SteadySeconds;
            bool replaces = Height == 0 || (isSteady && height > Height + LeastRise) || (isSteady && !isSettled && Math.Abs(height - Height) > SteadyRange);
            isSettled |= isSteady;
            if (replaces) Height = height;
            return replaces;
        }
    }
}
