#pragma once

#include "CoreMinimal.h"
#include "AetherConversions.h"
#include "UObject/Object.h"
#include "AetherModelAsset.generated.h"

class UAetherModelAsset;
class UMaterialInstanceDynamic;
class UMaterialInterface;
class USkeletalMesh;
class UTexture2D;

DECLARE_DYNAMIC_DELEGATE_TwoParams(FAetherLoaded, UAetherModelAsset*, Asset, const FString&, Error);

/** A loaded avatar or clip. Any number of avatars may wear one. On a dedicated server it has nothing to draw. */
UCLASS(BlueprintType)
class AETHERAVATAR_API UAetherModelAsset : public UObject
{
	GENERATED_BODY()

public:
	/**
	 * Queues a file to be loaded, mostly on a worker. A relative path is in the project's Content folder. A file that is damaged,
	 * or rated too low for the world, gives no asset and an error, which may hold a stranger's words.
	 */
	UFUNCTION(BlueprintCallable, Category = "Aether", meta = (WorldContext = "WorldContext"))
	static void LoadFile(UObject* WorldContext, const FString& Path, FAetherLoaded OnLoaded);

	/** The same for a file that has been downloaded. */
	UFUNCTION(BlueprintCallable, Category = "Aether", meta = (WorldContext = "WorldContext"))
	static void LoadBytes(UObject* WorldContext, const TArray<uint8>& Bytes, FAetherLoaded OnLoaded);

	/**
	 * As LoadFile, but it takes the path as it is, and also fills all of Drawable. With a BaseMaterial, each material is an instance of
	 * that, with the parameters BaseTexture, BaseColor and AlphaCutoff.
	 */
	UFUNCTION(BlueprintCallable, Category = "Aether", meta = (WorldContext = "WorldContext"))
	static void LoadAsync(UObject* WorldContext, const FString& Path, UMaterialInterface* BaseMaterial, FAetherLoaded OnLoaded);

	/** By the model's material. Replace them before the asset is worn, to use your own, which get no outline, fade or expression. */
	UPROPERTY(BlueprintReadWrite, Transient, Category = "Aether")
	TArray<TObjectPtr<UMaterialInterface>> Materials;

	/** By the model's texture upload. */
	UPROPERTY(BlueprintReadOnly, Transient, Category = "Aether")
	TArray<TObjectPtr<UTexture2D>> Textures;

	/** It always has the model and its info. */
	aether::Drawable Drawable;

private:
	friend class UAetherAvatarComponent;
	friend class UAetherAvatarView;
	friend class UAetherDistantCrowd;
	friend class UAetherLoader;
	friend class UAetherMeshComponent;

	/** Equal for the draws that can share an instance. */
	static int64 GetMaterialKey(const AetherDrawCall& Draw, bool bFades);
	static void SetConstants(UMaterialInstanceDynamic& Instance, const uint8* Bytes);

	void CreateMaterials(UMaterialInterface* BaseMaterial, UTexture2D* Atlas);
	UMaterialInstanceDynamic* CreateBaseInstance(UMaterialInterface* BaseMaterial, const AetherDrawCall* Draw, const AetherMaterial& Source);
	/** With the model's constants. Null if its parent is missing. */
	UMaterialInstanceDynamic* CreateInstance(const AetherDrawCall& Draw, bool bFades, UObject* Outer) const;
	UMaterialInstanceDynamic* GetSharedInstance(const AetherDrawCall& Draw, bool bFades);
	/** The game's material for it, or null. */
	UMaterialInterface* GetReplacement(const AetherDrawCall& Draw) const;

	UPROPERTY(Transient)
	TObjectPtr<USkeletalMesh> Mesh;
	UPROPERTY(Transient)
	TObjectPtr<UMaterialInstanceDynamic> BillboardMaterial;
	UPROPERTY(Transient)
	TMap<int64, TObjectPtr<UMaterialInstanceDynamic>> SharedInstances;
	/** Materials, as the plugin filled it with its own. */
	UPROPERTY(Transient)
	TArray<TObjectPtr<UMaterialInterface>> PluginMaterials;

	/** Its bones and sections. The vertices are freed once the engine has them. */
	aether::SkeletalMesh Layout;
	/** For each of the mesh's morph targets, the model's morph. */
	TArray<uint32> MorphOfTarget;
	/** Every material's, with no expression. */
	std::vector<uint8> Constants;
};
