#pragma once

#include "Components/SkinnedMeshComponent.h"

class UPoseableMeshComponent : public USkinnedMeshComponent {
  public:
    using Super = UPoseableMeshComponent;
    TArray<FTransform> BoneSpaceTransforms;
    int32 RefreshCount = 0;

    explicit UPoseableMeshComponent(const FObjectInitializer&) {}
    void SetSkinnedAssetAndUpdate(USkeletalMesh* Mesh) override;
    void RefreshBoneTransforms(FActorComponentTickFunction*);
};
