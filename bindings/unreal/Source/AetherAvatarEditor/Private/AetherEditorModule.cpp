#include "AetherMaterialGraph.h"
#include "AssetRegistry/AssetRegistryModule.h"
#include "Materials/Material.h"
#include "Misc/PackageName.h"
#include "Modules/ModuleManager.h"
#include "UObject/Package.h"
#include "UObject/SavePackage.h"

/** Saves the materials that the plugin's content lacks, as at its first start. One that a studio has edited stays. */
class FAetherEditorModule : public IModuleInterface
{
public:
	virtual void StartupModule() override
	{
		for (const FAetherMaterialKind& Kind : FAetherMaterialKind::GetAll())
		{
			if (!FPackageName::DoesPackageExist(Kind.GetPackageName()) && !Save(Kind))
			{
				UE_LOG(LogAether, Error, TEXT("%s could not be saved, so a packaged game will lack it. Is the plugin's folder read-only?"), *Kind.GetPackageName());
			}
		}
	}

private:
	static bool Save(const FAetherMaterialKind& Kind)
	{
		UPackage* Package = CreatePackage(*Kind.GetPackageName());
		UMaterial* Material = NewObject<UMaterial>(Package, FName(*Kind.GetName()), RF_Public | RF_Standalone);
		Aether::BuildMaterialGraph(*Material, Kind);
		Material->PostEditChange();
		FAssetRegistryModule::AssetCreated(Material);

		FSavePackageArgs Arguments;
		Arguments.TopLevelFlags = RF_Public | RF_Standalone;
		Arguments.SaveFlags = SAVE_NoError;
		const FString Path = FPackageName::LongPackageNameToFilename(Kind.GetPackageName(), FPackageName::GetAssetPackageExtension());
		return UPackage::SavePackage(Package, Material, *Path, Arguments);
	}
};

IMPLEMENT_MODULE(FAetherEditorModule, AetherAvatarEditor)
