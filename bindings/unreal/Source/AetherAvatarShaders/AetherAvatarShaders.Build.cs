using UnrealBuildTool;

public class AetherAvatarShaders : ModuleRules
{
	public AetherAvatarShaders(ReadOnlyTargetRules Target) : base(Target)
	{
		PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
		PrivateDependencyModuleNames.AddRange(new[] { "Core", "Projects", "RenderCore" });
	}
}
