#pragma once

#include "UObject/Object.h"

class USkeleton : public UObject {
  public:
    bool MergeAllBonesToBoneTree(const class USkeletalMesh*) { return true; }
};
