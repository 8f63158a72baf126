using UnrealBuildTool;

public class AetherAvatar : ModuleRules
{
	public AetherAvatar(ReadOnlyTargetRules Target) : base(Target)
	{
		PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
		PublicDependencyModuleNames.AddRange(new[] { "Core", "CoreUObject", "Engine", "AnimGraphRuntime", "AetherLibrary" });
		PrivateDependencyModuleNames.AddRange(new[]
		{
			"AudioCapture", "AudioMixer", "EyeTracker", "HeadMountedDisplay", "InputCore", "LiveLinkInterface", "NetCore",
			"ProceduralMeshComponent", "Projects", "RenderCore", "RHI",
		});
		if (Target.bBuildEditor)
		{
			PrivateDependencyModuleNames.AddRange(new[] { "MeshDescription", "SkeletalMeshDescription", "StaticMeshDescription" });
		}
	}
}
