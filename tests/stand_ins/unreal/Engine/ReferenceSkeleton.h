#pragma once

#include "CoreMinimal.h"

class USkeleton;
using FBoneIndexType = uint16;

struct FMeshBoneInfo {
    FName Name;
    int32 ParentIndex;
    FMeshBoneInfo(const FName& InName, const FString&, int32 InParentIndex) : Name(InName), ParentIndex(InParentIndex) {}
};

struct FReferenceSkeleton {
    int32 GetNum() const { return Names.Num(); }
    int32 GetParentIndex(int32 Bone) const { return Parents[Bone]; }
    FName GetBoneName(int32 Bone) const { return Names[Bone]; }
    const TArray<FTransform>& GetRefBonePose() const { return Pose; }

  private:
    friend struct FReferenceSkeletonModifier;
    TArray<FName> Names;
    TArray<int32> Parents;
    TArray<FTransform> Pose;
};

// There must be one root, parents first, and names that differ.
struct FReferenceSkeletonModifier {
    FReferenceSkeletonModifier(FReferenceSkeleton& InSkeleton, const USkeleton*) : Skeleton(InSkeleton) {}
    void Add(const FMeshBoneInfo& Bone, const FTransform& Pose) {
        check(Skeleton.GetNum() == 0 ? Bone.ParentIndex == INDEX_NONE : Skeleton.Names.IsValidIndex(Bone.ParentIndex));
        check(!Bone.Name.IsNone() && !Skeleton.Names.Contains(Bone.Name));
        Skeleton.Names.Add(Bone.Name);
        Skeleton.Parents.Add(Bone.ParentIndex);
        Skeleton.Pose.Add(Pose);
    }

  private:
    FReferenceSkeleton& Skeleton;
};
