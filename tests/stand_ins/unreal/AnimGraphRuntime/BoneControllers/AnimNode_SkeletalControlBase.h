#pragma once

#include "UObject/Object.h"

class UAnimInstance;
class USkeleton;

struct FCompactPoseBoneIndex {
    int32 Index;
};
struct FMeshPoseBoneIndex {
    int32 Index;
    int32 GetInt() const { return Index; }
};
struct FBoneContainer {
    FMeshPoseBoneIndex MakeMeshPoseIndex(const FCompactPoseBoneIndex& Bone) const { return {Bone.Index}; }
};
struct FCompactPose {
    TArray<FCompactPoseBoneIndex> Bones;
    FBoneContainer GetBoneContainer() const { return {}; }
    const TArray<FCompactPoseBoneIndex>& ForEachBoneIndex() const { return Bones; }
};
struct FComponentSpacePoseContext {
    struct {
        FCompactPose Compact;
        const FCompactPose& GetPose() const { return Compact; }
    } Pose;
    struct {
        TMap<FName, float> Values;
        void Set(FName Name, float Value) { Values.Add(Name, Value); }
    } Curve;
};
struct FBoneTransform {
    FCompactPoseBoneIndex BoneIndex;
    FTransform Transform;
    FBoneTransform(FCompactPoseBoneIndex InBoneIndex, const FTransform& InTransform) : BoneIndex(InBoneIndex), Transform(InTransform) {}
};

struct FAnimNode_SkeletalControlBase {
    float ActualAlpha = 1;
    virtual ~FAnimNode_SkeletalControlBase() = default;
    virtual bool HasPreUpdate() const = 0;
    virtual void PreUpdate(const UAnimInstance* InAnimInstance) = 0;

  protected:
    virtual bool IsValidToEvaluate(const USkeleton* Skeleton, const FBoneContainer& RequiredBones) = 0;
    virtual void EvaluateSkeletalControl_AnyThread(FComponentSpacePoseContext& Output, TArray<FBoneTransform>& OutBoneTransforms) = 0;
};
