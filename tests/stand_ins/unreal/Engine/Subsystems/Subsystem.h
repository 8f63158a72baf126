#pragma once

#include "UObject/Object.h"

class FSubsystemCollectionBase {};

class USubsystem : public UObject {
  public:
    using Super = USubsystem;
    virtual bool ShouldCreateSubsystem(UObject*) const { return true; }
    virtual void Initialize(FSubsystemCollectionBase&) {}
    virtual void Deinitialize() {}
};
