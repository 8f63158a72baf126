#pragma once

#include "CoreMinimal.h"

struct IModularFeatures {
    static inline TMap<FName, void*> Registered;
    static IModularFeatures& Get() { return *(Only ? Only : Only = new IModularFeatures); }
    bool IsModularFeatureAvailable(FName Name) { return Registered.Contains(Name); }
    template <class T> T& GetModularFeature(FName Name) { return *static_cast<T*>(Registered[Name]); }

  private:
    static inline IModularFeatures* Only;
};
