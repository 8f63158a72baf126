#pragma once

#include "Engine/EngineBaseTypes.h"
#include "Subsystems/Subsystem.h"

class UWorldSubsystem : public USubsystem {
  protected:
    virtual bool DoesSupportWorldType(const EWorldType::Type) const { return true; }
};
