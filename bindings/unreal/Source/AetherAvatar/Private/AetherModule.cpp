#include "AetherConversions.h"
#include "HAL/PlatformProcess.h"
#include "Interfaces/IPluginManager.h"
#include "Modules/ModuleManager.h"

DEFINE_LOG_CATEGORY(LogAether);

static bool GIsAetherLibraryLoaded = false;

bool Aether::IsLibraryLoaded()
{
	return GIsAetherLibraryLoaded;
}

class FAetherAvatarModule : public IModuleInterface
{
public:
	// The library is never unloaded, since objects that own its handles may be collected after the module ends.
	virtual void StartupModule() override
	{
#if PLATFORM_WINDOWS
		const FString Path = IPluginManager::Get().FindPlugin(TEXT("AetherAvatar"))->GetBaseDir() / TEXT("Source/ThirdParty/AetherLibrary/Win64/aether_avatar.dll");
		if (!FPlatformProcess::GetDllHandle(*Path))
		{
			UE_LOG(LogAether, Error, TEXT("%s could not be loaded, so there will be no avatars"), *Path);
			return;
		}
#endif
		GIsAetherLibraryLoaded = aether::is_library_compatible();
		if (!GIsAetherLibraryLoaded)
		{
			UE_LOG(LogAether, Error, TEXT("The library is older than its headers, so there will be no avatars"));
		}
	}
};

IMPLEMENT_MODULE(FAetherAvatarModule, AetherAvatar)
