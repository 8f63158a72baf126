#include "CoreMinimal.h"
#include "Interfaces/IPluginManager.h"
#include "Modules/ModuleManager.h"
#include "ShaderCore.h"

/** Lets materials include the plugin's shaders. It is a module of its own, since that must be done before any UObject exists. */
class FAetherShadersModule : public IModuleInterface
{
public:
	virtual void StartupModule() override
	{
		const FString Folder = IPluginManager::Get().FindPlugin(TEXT("AetherAvatar"))->GetBaseDir() / TEXT("Shaders");
		AddShaderSourceDirectoryMapping(TEXT("/Plugin/AetherAvatar"), Folder);
	}
};

IMPLEMENT_MODULE(FAetherShadersModule, AetherAvatarShaders)
