// A humanoid animator, whose controller is whatever a test gives it.

using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public enum HumanBodyBones
    {
        Hips, LeftUpperLeg, RightUpperLeg, LeftLowerLeg, RightLowerLeg, LeftFoot, RightFoot, Spine, Chest, Neck, Head, LeftShoulder,
        RightShoulder, LeftUpperArm, RightUpperArm, LeftLowerArm, RightLowerArm, LeftHand, RightHand, LeftToes, RightToes, LeftEye,
        RightEye, Jaw, LastBone,
    }

    public struct SkeletonBone
    {
        public string name;
        public Vector3 position, scale;
        public Quaternion rotation;
    }

    public struct HumanDescription { public SkeletonBone[] skeleton; }
    public class Avatar : Object { public HumanDescription humanDescription { get; internal set; } }
    public class RuntimeAnimatorController : Object { internal Action Play; }

    public class Animator : Behaviour
    {
        internal readonly Dictionary<HumanBodyBones, Transform> Bones = new Dictionary<HumanBodyBones, Transform>();

        public bool isHuman => Bones.Count > 0;
        public bool hasBoundPlayables => false;
        public Avatar avatar { get; set; }
        public RuntimeAnimatorController runtimeAnimatorController { get; set; }

        public Animator() => Engine.Register(this);
        public Transform GetBoneTransform(HumanBodyBones part) => Bones.GetValueOrDefault(part);
    }
}
