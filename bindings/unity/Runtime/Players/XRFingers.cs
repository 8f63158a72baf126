using System;
using UnityEngine;
using UnityEngine.XR;
#if AETHER_XR_HANDS
using System.Collections.Generic;
using UnityEngine.XR.Hands;
#endif

namespace Aether
{
    /// <summary>Poses fingers from tracked hands, if the project has XR Hands, or else from the controllers' buttons.</summary>
    internal sealed class XRFingers
    {
        // How far a relaxed finger is curled.
        private const float RestingCurl = 0.15f, RestingThumb = 0.7f;
        private const int HandJoints = 26;

        private readonly AetherFloat3[] joints = new AetherFloat3[HandJoints];
        private readonly float[] curls = new float[5];
        private readonly bool[] hadJoints = new bool[2];

        /// <summary>For another avatar, or one whose tracking was cleared.</summary>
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
            bool isThumbDown = IsOn(CommonUsages.primaryTouch) || IsOn(CommonUsages.secondaryTouch) || IsOn(CommonUsages.primary2DAxisTouch);
            curls[0] = isThumbDown ? RestingThumb : 0;
            // With the grip held, an index finger that is off the trigger points.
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
            for (int index = 0; index < HandJoints; index++)
            {
                // OpenXR starts with the palm and then the wrist, and Unity the other way round.
                XRHandJointID id = index == 0 ? XRHandJointID.Palm : index == 1 ? XRHandJointID.Wrist : XRHandJointID.BeginMarker + index;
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
