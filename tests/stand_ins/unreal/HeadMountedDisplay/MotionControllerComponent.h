#pragma once

#include "Components/PrimitiveComponent.h"

class UMotionControllerComponent : public UPrimitiveComponent {
  public:
    FName MotionSource;

    UMotionControllerComponent() { PrimaryComponentTick = {true, TG_PrePhysics, 0}; }
    bool IsTracked() const { return bTracked; }
    void TickComponent(float, ELevelTick, FActorComponentTickFunction*) override;

  private:
    bool bTracked = false;
};
