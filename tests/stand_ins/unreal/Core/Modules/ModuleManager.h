#pragma once

#include "CoreMinimal.h"

class IModuleInterface {
  public:
    virtual ~IModuleInterface() = default;
    virtual void StartupModule() {}
};
class FDefaultModuleImpl : public IModuleInterface {};

#define IMPLEMENT_MODULE(Class, Name) void Start##Name() { Class().StartupModule(); }
