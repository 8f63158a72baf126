#pragma once

#include "UObject/Object.h"

struct FSavePackageArgs;

class UPackage : public UObject {
  public:
    static bool SavePackage(UPackage* Package, UObject* Asset, const TCHAR*, const FSavePackageArgs&) {
        return StandIn::Assets.emplace(StandIn::Narrow(*(Package->GetFName().ToString() + u"." + Asset->GetFName().ToString())), Asset).second;
    }
};

inline UPackage* CreatePackage(const TCHAR* Name) { return NewObject<UPackage>(nullptr, Name); }
