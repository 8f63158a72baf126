using UnrealBuildTool;

public class AetherAvatarEditor : ModuleRules
{
	public AetherAvatarEditor(ReadOnlyTargetRules Target) : base(Target)
	{
		PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
		PrivateDependencyModuleNames.AddRange(new[] { "Core", "CoreUObject", "Engine", "AssetRegistry", "AetherAvatar", "AetherLibrary" });
	}
}
