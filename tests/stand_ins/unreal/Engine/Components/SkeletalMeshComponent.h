#pragma once

#include "Components/SkinnedMeshComponent.h"

class USkeletalMeshComponent : public USkinnedMeshComponent {
  public:
    USkeletalMesh* GetSkeletalMeshAsset() const { return GetSkinnedAsset(); }
};
