// The signatures of Unreal's build tool that the plugin uses. Nothing here runs.

using System.Collections.Generic;

namespace UnrealBuildTool
{
    public enum UnrealTargetPlatform { Win64, Mac, Linux, Android, IOS }

    public class ReadOnlyTargetRules
    {
        public UnrealTargetPlatform Platform { get; }
        public bool bBuildEditor { get; }
    }

    public class ModuleRules
    {
        public enum ModuleType { CPlusPlus, External }
        public enum PCHUsageMode { UseExplicitOrSharedPCHs }

        public ModuleRules(ReadOnlyTargetRules Target) { }

        public string ModuleDirectory { get; }
        public ModuleType Type;
        public PCHUsageMode PCHUsage;
        public List<string> PublicDependencyModuleNames, PrivateDependencyModuleNames, PublicSystemIncludePaths,
            PublicAdditionalLibraries, PublicDelayLoadDLLs, PublicFrameworks, RuntimeDependencies;
    }
}
