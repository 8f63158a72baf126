using System;
using UnityEngine;

namespace Aether
{
    /// <summary>
    /// Estimates a user's standing eye height from the headset, with no action from them. The first upright pose gives
    /// a provisional height, and the first steady height corrects it. After that, only a steady height well above
    /// replaces it, as when someone who started in a chair gets up.
    /// </summary>
    internal struct EyeHeightMeter
    {
        // The plausible heights, in metres. The minimum is above a desk that a headset may lie on.
        private const float MinHeight = 0.9f, MaxHeight = 2.5f;
        // The headset is steady once it has stayed within this many metres of one height for this long.
        private const float SteadyRange = 0.02f, SteadySeconds = 1;
        // The rise in metres that replaces a settled height. It is more than standing on tiptoe gives.
        private const float MinRise = 0.1f;
        // The cosine of 20 degrees, the largest tilt at which the headset counts as upright.
        private const float MinTiltCosine = 0.94f;

        private float steadyHeight, steadyTime;
        // Whether the headset has ever been steady.
        private bool isSettled;

        /// <summary>The estimate in metres, or 0 until there has been an upright pose.</summary>
        public float Height { get; private set; }

        /// <summary>
        /// Takes a frame's headset pose and its duration in seconds. Returns whether <see cref="Height"/> has changed.
        /// </summary>
        public bool AddSample(in AetherPose headset, float dt)
        {
            float height = headset.Position.Y;
            bool isUpright = (headset.Rotation.ToQuaternion() * Vector3.up).y > MinTiltCosine;
            bool isUsable = height > MinHeight && height < MaxHeight && isUpright;
            if (!isUsable || Math.Abs(height - steadyHeight) > SteadyRange)
            {
                steadyHeight = height;
                steadyTime = 0;
            }
            if (!isUsable) return false;
            steadyTime += dt;
            bool isSteady = steadyTime >= SteadySeconds;
            bool isFirstSample = Height == 0;
            bool hasStoodUp = isSteady && height > Height + MinRise;
            bool correctsProvisional = isSteady && !isSettled && Math.Abs(height - Height) > SteadyRange;
            bool shouldReplace = isFirstSample || hasStoodUp || correctsProvisional;
            isSettled |= isSteady;
            if (shouldReplace) Height = height;
            return shouldReplace;
        }
    }
}
