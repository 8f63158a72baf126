#pragma once

#include "UObject/Object.h"

struct FSkeletalMeshLODGroupSettings {};

class USkeletalMeshLODSettings : public UObject {
  public:
    void SetLODSettingsFromMesh(class USkeletalMesh*) {}
    const FSkeletalMeshLODGroupSettings& GetSettingsForLODLevel(int32) const { return Group; }

  private:
    FSkeletalMeshLODGroupSettings Group;
};
