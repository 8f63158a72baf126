#pragma once

#include "Components/ActorComponent.h"

class USceneComponent : public UActorComponent {
  public:
    FBoxSphereBounds Bounds;

    const FTransform& GetComponentTransform() const { return ToWorld = AttachParent ? Relative * AttachParent->GetComponentTransform() : Relative; }
    FTransform GetRelativeTransform() const { return Relative; }
    USceneComponent* GetAttachParent() const { return AttachParent; }
    bool GetVisibleFlag() const { return bVisible; }
    void SetVisibility(bool bNewVisibility) { bVisible = bNewVisibility; }
    void SetupAttachment(USceneComponent* Parent) { AttachParent = Parent; }
    void SetRelativeTransform(const FTransform& NewTransform) { Relative = NewTransform; }
    void SetWorldLocationAndRotation(FVector NewLocation, const FQuat& NewRotation) {
        Relative = FTransform(NewRotation, NewLocation).GetRelativeTransform(AttachParent ? AttachParent->GetComponentTransform() : FTransform());
    }
    void UpdateBounds() { Bounds = CalcBounds(GetComponentTransform()); }
    virtual FBoxSphereBounds CalcBounds(const FTransform&) const { return {}; }

  private:
    USceneComponent* AttachParent = nullptr;
    FTransform Relative;
    mutable FTransform ToWorld;
    bool bVisible = true;
};
