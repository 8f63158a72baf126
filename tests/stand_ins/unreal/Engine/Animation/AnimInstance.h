#pragma once

#include "Components/SkeletalMeshComponent.h"

class UAnimInstance : public UObject {
  public:
    AActor* GetOwningActor() const { return GetSkelMeshComponent()->GetOwner(); }
    USkeletalMeshComponent* GetSkelMeshComponent() const { return Cast<USkeletalMeshComponent>(GetOuter()); }
};
