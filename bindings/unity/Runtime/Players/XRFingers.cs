using System;
using UnityEngine;
using UnityEngine.XR;
#if AETHER_XR_HANDS
using System.Collections.Generic;
using UnityEngine.XR.Hands;
#endif

namespace Aether
{
    /// <summary>
    /// Poses fingers from tracked hands, if the project has XR Hands, or else from the controllers' buttons.
    /// </summary>
    internal sealed class XRFingers
    {
        // Curls from 0 for straight to 1 for a fist: of a relaxed finger, and of a thumb that rests on a button.
        private const float RestingCurl = 0.15f, RestingThumbCurl = 0.7f;
        private const int HandJointCount = 26;

        private readonly AetherFloat3[] joints = new AetherFloat3[HandJointCount];
        private readonly float[] curls = new float[5];
        // For each side, whether the last frame had tracked joints, which must be cleared when the hand is lost.
        private readonly bool[] hadJoints = new bool[2];

        /// <summary>
        /// Forgets the tracked hands. Call it for a new avatar, and after clearing an avatar's tracking.
        /// </summary>
        public void Reset() => Array.Clear(hadJoints, 0, hadJoints.Length);

        public void Apply(AetherAvatar avatar, Vector3 floorOffset)
        {
            Apply(avatar, AetherSide.Left, XRNode.LeftHand, floorOffset);
            Apply(avatar, AetherSide.Right, XRNode.RightHand, floorOffset);
        }

        private void Apply(AetherAvatar avatar, AetherSide side, XRNode node, Vector3 floorOffset)
        {
            bool hasJoints = TryReadJoints(side, floorOffset);
            if (hasJoints) avatar.SetHandJoints(side, joints);
            else if (TryReadCurls(InputDevices.GetDeviceAtXRNode(node))) avatar.SetFingerCurls(side, curls);
            else if (hadJoints[(int)side]) avatar.SetHandJoints(side, default);
            hadJoints[(int)side] = hasJoints;
        }

        private bool TryReadCurls(InputDevice controller)
        {
            if (!controller.TryGetFeatureValue(CommonUsages.grip, out float grip)) return false;
            controller.TryGetFeatureValue(CommonUsages.trigger, out float trigger);
            bool IsOn(InputFeatureUsage<bool> usage) => controller.TryGetFeatureValue(usage, out bool isOn) && isOn;
            bool isThumbDown = IsOn(CommonUsages.primaryTouch) || IsOn(CommonUsages.secondaryTouch) ||
                IsOn(CommonUsages.primary2DAxisTouch);
            curls[0] = isThumbDown ? RestingThumbCurl : 0;
            // With the grip held, the index finger straightens to point unless it pulls the trigger.
            curls[1] = Mathf.Lerp(RestingCurl * (1 - grip), 1, trigger);
            curls[2] = curls[3] = curls[4] = Mathf.Lerp(RestingCurl, 1, grip);
            return true;
        }

#if AETHER_XR_HANDS
        private readonly List<XRHandSubsystem> subsystems = new List<XRHandSubsystem>();

        private bool TryReadJoints(AetherSide side, Vector3 floorOffset)
        {
            SubsystemManager.GetSubsystems(subsystems);
            foreach (XRHandSubsystem subsystem in subsystems)
            {
                XRHand hand = side == AetherSide.Left ? subsystem.leftHand : subsystem.rightHand;
                if (subsystem.running && hand.isTracked) return TryReadJoints(hand, floorOffset);
            }
            return false;
        }

        private bool TryReadJoints(XRHand hand, Vector3 floorOffset)
        {
            for (int index = 0; index < HandJointCount; index++)
            {
                // OpenXR starts with the palm and then the wrist, and Unity the other way round.
                XRHandJointID id = index switch
                {
                    0 => XRHandJointID.Palm,
                    1 => XRHandJointID.Wrist,
                    _ => XRHandJointID.BeginMarker + index,
                };
                if (!hand.GetJoint(id).TryGetPose(out Pose pose)) return false;
                joints[index] = (pose.position + floorOffset).ToAether();
            }
            return true;
        }
#else
        private bool TryReadJoints(AetherSide side, Vector3 floorOffset) => false;
#endif
    }
}
