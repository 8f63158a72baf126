#pragma once

#include "CoreMinimal.h"

struct IPlugin {
    FString GetBaseDir() const { return u"Plugins/AetherAvatar"; }
};

struct IPluginManager {
    static IPluginManager Get() { return {}; }
    TSharedPtr<IPlugin> FindPlugin(const TCHAR*) { return MakeShared<IPlugin>(); }
};
